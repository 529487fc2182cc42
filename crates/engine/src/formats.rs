//! The formats that an operation can choose from. The caller supplies them.

use loreport_ir::{Diagnostic, Error, Flag, Format, Result, wording};

/// The code of the error for a file that is sound but is no data of ours.
pub const UNRECOGNISED: &str = "unrecognised";

/// A table of formats, in the order in which they are asked to recognise a file.
#[derive(Clone, Copy)]
pub struct Formats(pub &'static [&'static dyn Format]);

/// A format and perhaps a dialect, written `chummer` or `chummer:sr4`.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The format.
    pub format: &'static dyn Format,
    /// The dialect, if one was named.
    pub dialect: Option<&'static str>,
}

impl Formats {
    /// Every format.
    pub fn iter(self) -> impl Iterator<Item = &'static dyn Format> {
        self.0.iter().copied()
    }

    /// The chosen format, or every format if there is no choice.
    pub fn candidates(self, choice: Option<Choice>) -> impl Iterator<Item = &'static dyn Format> {
        self.iter().filter(move |format| {
            choice.is_none_or(|choice| choice.format.about().name == format.about().name)
        })
    }

    /// The formats that may claim a folder's files together. With `choice` of the fallback format,
    /// each file stands alone.
    pub(crate) fn for_search(self, choice: Option<Choice>) -> Self {
        let chosen = self.0.iter().find(|format| {
            format.about().is_fallback
                && choice.is_some_and(|choice| choice.format.about().is_fallback)
        });
        chosen.map_or(self, |format| Self(std::slice::from_ref(format)))
    }

    /// The format of this name.
    pub fn named(self, name: &str) -> Result<&'static dyn Format> {
        self.iter().find(|format| format.about().name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let message = format!("there is no format `{name}`");
            Diagnostic::error("unknown-format", message)
                .help(format!("use {}", self.names()))
                .into()
        })
    }

    /// Reads `FORMAT` or `FORMAT:DIALECT`.
    pub fn choice(self, text: &str) -> Result<Choice> {
        let Some((name, dialect)) = text.split_once(':') else {
            return Ok(Choice { format: self.named(text)?, dialect: None });
        };
        let format = self.named(name)?;
        Ok(Choice { format, dialect: Some(format.about().dialect(dialect)?) })
    }

    /// The error for an input that no format recognises, which `message` describes.
    pub fn unrecognised(self, message: impl Into<String>) -> Error {
        let remedy = Flag::From.which(format!("FORMAT reads it as {}", self.names()));
        Diagnostic::error(UNRECOGNISED, message).remedy(remedy).into()
    }

    /// The error for a file that no format recognises.
    pub fn unknown_file(self) -> Error {
        self.unrecognised("this is not a file of any format that loreport knows")
    }

    fn names(self) -> String {
        wording::series(self.iter().map(|format| format.about().name), "or")
    }
}
