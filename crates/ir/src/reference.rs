//! How records name each other: what a format declares of it, and the places where they do.

use std::fmt;

use crate::Span;

/// A format's declaration that a field names records.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reference {
    /// Where the names are defined. Without the first of these, no name is reported as unknown.
    /// With none at all, the field is no reference, whatever its values suggest.
    pub targets: &'static [NameList],
    /// Whether the field holds several names, with commas between them.
    pub is_comma_list: bool,
}

impl Reference {
    /// `text` with what `renamed` makes of each name in it, if that changes any. Blanks and details stay.
    pub fn respell<'n>(
        &self,
        text: &str,
        renamed: impl Fn(&str) -> Option<&'n str>,
    ) -> Option<String> {
        let takes_detail = self.targets.iter().any(|target| target.takes_detail);
        let respell = |item: &str| {
            let name = if self.is_comma_list { item.trim() } else { item };
            let stem = name.split_once(" (").filter(|_| takes_detail).map(|(stem, _)| stem);
            let change = [name].into_iter().chain(stem).find_map(|old| Some((old, renamed(old)?)));
            let fits = |(_, new): &(&str, &str)| !(self.is_comma_list && new.contains(','));
            change
                .filter(fits)
                .map_or_else(|| item.to_owned(), |(old, new)| item.replacen(old, new, 1))
        };
        let items = text.split(|letter| self.is_comma_list && letter == ',');
        Some(items.map(respell).collect::<Vec<_>>().join(",")).filter(|new| new != text)
    }
}

/// A list that defines names, and how a finding speaks of it.
#[derive(Clone, Copy, Debug)]
pub struct NameList {
    /// The file, in lower case: `qualities.xml`.
    pub table: &'static str,
    /// The kind of the records, or the section of plain words: `quality`, `categories`.
    pub list: &'static str,
    /// What one of its items is called.
    pub noun: &'static str,
    /// The code of the finding for an unknown name.
    pub code: &'static str,
    /// How the game is known to fail on an unknown name, which makes the finding an error.
    pub failure: Option<&'static str>,
    /// Whether a detail in brackets may follow a name: `Exotic Melee Weapon (Whip)`.
    pub takes_detail: bool,
    /// A list whose names are often used in place of this one's, and what to do about that.
    pub lookalike: Option<(&'static NameList, &'static str)>,
}

impl NameList {
    /// A list with nothing special about it.
    pub const fn new(table: &'static str, list: &'static str, noun: &'static str) -> Self {
        let code = "unknown-name";
        Self { table, list, noun, code, failure: None, takes_detail: false, lookalike: None }
    }
}

/// One place that names a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    /// The file, as it was named when it was added.
    pub file: String,
    /// The title of the record that holds the name: `quality "Marsh Born"`.
    pub holder: String,
    /// The way to the field within that record: `required > oneof > quality`.
    pub field: String,
    /// Where the field stands in its file.
    pub span: Span,
    /// Whether nothing has that name any more.
    pub is_dangling: bool,
}

impl fmt::Display for Use {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} in {} ({})", self.holder, self.file, self.field)
    }
}
