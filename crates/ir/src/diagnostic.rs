//! Problems as data. Libraries return them, and only the report crate renders them.

use std::fmt;

use crate::{Node, Record, Remedy, Span, Str};

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// Probably a mistake.
    Warning,
    /// The game would reject or ignore the data, or the job cannot be done.
    Error,
}

/// Where a [`Diagnostic`] points, once its span has been looked up in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
    /// The line's text. A very long line is cut down to the part around the place.
    pub excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub marked: std::ops::Range<usize>,
}

/// One problem or remark, with a stable code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// A stable name such as `duplicate-id`.
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong, without a full stop.
    pub message: String,
    /// What to do about it, in words that suit any front end.
    pub help: Option<String>,
    /// What to do about it with a flag or a command.
    pub remedies: Vec<Remedy>,
    /// The correction, if there is no doubt about it.
    pub fix: Option<Box<crate::Fix>>,
    /// The label of the record concerned.
    pub record: Option<String>,
    /// The name of the field concerned.
    pub field: Option<Str>,
    /// The values or names that are at fault. With the code, the record and the field, they tell
    /// this finding from any other.
    pub arguments: Vec<Str>,
    /// The file concerned.
    pub file: Option<String>,
    /// The cell concerned, as `mentors!F12`.
    pub cell: Option<String>,
    /// The source range concerned. Whoever holds the text turns it into `file` and `location`.
    pub span: Span,
    /// The line and column.
    pub location: Option<Location>,
    /// How many later findings with this code were counted and not kept.
    pub more: usize,
}

impl Diagnostic {
    /// A diagnostic that points nowhere yet.
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            severity,
            message: message.into(),
            help: None,
            remedies: Vec::new(),
            fix: None,
            record: None,
            field: None,
            arguments: Vec::new(),
            file: None,
            cell: None,
            span: Span::default(),
            location: None,
            more: 0,
        }
    }

    /// An error.
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// A warning.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// A note.
    pub fn note(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    /// How many findings this stands for, itself included.
    pub fn count(&self) -> usize {
        1 + self.more
    }

    /// Says what to do.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds a flag or a command that would help.
    #[must_use]
    pub fn remedy(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// Names what is at fault, where that is not simply the value of the field.
    #[must_use]
    pub fn about(self, arguments: impl IntoIterator<Item = impl Into<Str>>) -> Self {
        Self { arguments: arguments.into_iter().map(Into::into).collect(), ..self }
    }

    /// The help and the remedies, as a terminal says them.
    pub fn advice(&self) -> Option<String> {
        let remedies = self.remedies.iter().map(Remedy::to_string);
        let parts: Vec<_> = self.help.iter().cloned().chain(remedies).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    /// Asks "did you mean" where one of `known` could be meant by `word`.
    #[must_use]
    pub fn suggest<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        match crate::slips::meant(word, known.iter().copied()) {
            Some(near) => self
                .help(format!("did you mean `{near}`?"))
                .fixed_by(crate::Fix::of_spelling(word, known)),
            None => self,
        }
    }

    /// Gives it the correction that is certain, if there is one.
    #[must_use]
    pub fn fixed_by(self, fix: Option<crate::Fix>) -> Self {
        Self { fix: fix.map(Box::new), ..self }
    }

    /// Points at a range of the source.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    /// Points at `node` in `record`, or at the record if the node has no place of its own.
    #[must_use]
    pub fn on(mut self, record: &Record, node: &Node) -> Self {
        let span = if node.span.is_known() { node.span } else { record.fields.span };
        if self.arguments.is_empty() {
            self.arguments.extend(node.value.scalar().map(Str::from));
        }
        let field = (!std::ptr::eq(node, &record.fields)).then(|| node.name.clone());
        Self { record: Some(record.label().to_owned()), field, span, ..self }
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Looks the span up in `text`, given the number and start of the line that it is on.
    pub fn locate(&mut self, text: &str, line: usize, line_start: usize) {
        // Enough to see the context, and little enough for a file that is one long line.
        const CONTEXT: usize = 400;
        let start = text.floor_char_boundary(self.span.range().start).max(line_start);
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT).max(line_start));
        let limit = text.floor_char_boundary(start + CONTEXT);
        let to = text[start..limit].find(['\r', '\n']).map_or(limit, |length| start + length);
        let end = text.floor_char_boundary(self.span.range().end).clamp(start, to);
        // Counting characters from the start of a huge line for each finding would be quadratic.
        let far = from - line_start;
        let skipped = if far > 1 << 16 { far } else { text[line_start..from].chars().count() };
        self.location = Some(Location {
            line,
            column: skipped + text[from..start].chars().count() + 1,
            excerpt: text[from..to].to_owned(),
            marked: start - from..end - from,
        });
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(out, "{file}:")?;
            if let Some(location) = &self.location {
                write!(out, "{}:{}:", location.line, location.column)?;
            }
            out.write_str(" ")?;
        }
        if let Some(cell) = &self.cell {
            write!(out, "{cell}: ")?;
        }
        write!(out, "{} [{}]", self.message, self.code)
    }
}

/// Why a job was not done: one or more diagnostics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The problems, in the order found.
    pub diagnostics: Vec<Diagnostic>,
    /// The job ran, and what it found in the data stopped the write: a conflict, say.
    pub is_verdict: bool,
}

impl Error {
    /// The job could not be done.
    pub fn failure(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, is_verdict: false }
    }

    /// The job ran, and what it found stopped the write.
    pub fn verdict(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, is_verdict: true }
    }

    /// Changes every diagnostic.
    #[must_use]
    pub fn map(self, change: impl FnMut(Diagnostic) -> Diagnostic) -> Self {
        Self { diagnostics: self.diagnostics.into_iter().map(change).collect(), ..self }
    }

    /// Names the file in each diagnostic that names none.
    #[must_use]
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        self.map(|diagnostic| diagnostic.in_file(&file))
    }

    /// The errors of several jobs as one, so that all can be corrected at once.
    pub fn join(errors: impl IntoIterator<Item = Self>) -> Self {
        let mut joined = Self::verdict(Vec::new());
        for error in errors {
            joined.is_verdict &= error.is_verdict;
            joined.diagnostics.extend(error.diagnostics);
        }
        joined
    }

    /// Whether a diagnostic has this code.
    pub fn has_code(&self, code: &str) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code == code)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::failure(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.diagnostics.iter().map(ToString::to_string).collect();
        out.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}

/// A result whose error is a list of diagnostics.
pub type Result<T> = std::result::Result<T, Error>;

/// All the values, or else the problems of all that failed.
pub fn all_or_errors<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error) => errors.push(error),
        }
    }
    if errors.is_empty() { Ok(values) } else { Err(Error::join(errors)) }
}
