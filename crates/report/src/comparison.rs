//! Everything that a report on two versions of a dataset can draw on.

use loreport_diff::Diff;
use loreport_ir::Schema;

/// Two versions of one dataset, compared.
pub struct Comparison {
    /// What differs in the data.
    pub diff: Diff,
    /// What else differs.
    pub presentation: Presentation,
    /// The knowledge of the fields, for showing whole records.
    pub schema: Box<dyn Schema>,
}

impl Comparison {
    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.diff.is_empty() && self.presentation.is_empty()
    }

    /// The counts, or that there is nothing to count.
    pub(crate) fn verdict(&self) -> String {
        if !self.diff.is_empty() {
            self.diff.summary().to_string()
        } else if self.presentation.is_empty() {
            "no differences".to_owned()
        } else {
            "the data is the same".to_owned()
        }
    }
}

/// The differences that the data does not explain.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Presentation {
    /// The comments that were added, removed or reworded.
    pub comments: Vec<CommentChange>,
    /// All the rest in a few phrases, such as `line ends LF -> CRLF`.
    pub summary: Vec<String>,
}

impl Presentation {
    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.comments.is_empty() && self.summary.is_empty()
    }
}

/// One comment's difference. The texts have their delimiters, and runs of white space are one
/// space.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct CommentChange {
    /// Where it is, as `line 12`, with the file's name if the dataset has several.
    pub place: String,
    /// The comment as it was.
    pub old: Option<String>,
    /// The comment as it is.
    pub new: Option<String>,
}
