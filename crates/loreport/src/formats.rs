//! The one table of formats.

use loreport_ir::{About, Diagnostic, Format, Result, wording};

/// In the order in which they are asked to recognise a file: the least guessing first.
pub(crate) static FORMATS: &[&dyn Format] = &[
    &loreport_chummer::Chummer,
    &loreport_optolith::Optolith,
    &loreport_poi::Poi,
    &loreport_effects::Effects,
    &loreport_uniforge::UniForge,
];

/// A format that loreport reads and writes.
#[derive(Clone, Copy, Debug)]
pub struct FormatInfo(&'static About);

impl FormatInfo {
    /// The name used on the command line and in stored files.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// What it is, in a few words.
    pub fn title(&self) -> &'static str {
        self.0.title
    }

    /// The name of each dialect and what it is, the default first.
    pub fn dialects(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.dialects.iter().copied()
    }
}

/// Every format.
pub fn formats() -> impl Iterator<Item = FormatInfo> {
    FORMATS.iter().map(|format| FormatInfo(format.about()))
}

pub(crate) fn names() -> String {
    wording::series(formats().map(|format| format.name()), "or")
}

pub(crate) fn named(name: &str) -> Result<&'static dyn Format> {
    let found = FORMATS.iter().find(|format| format.about().name.eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| {
        let problem = Diagnostic::error("unknown-format", format!("there is no format `{name}`"));
        problem.help(format!("use {}", names())).into()
    })
}

/// A format and perhaps a dialect, written `chummer` or `chummer:sr4`.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) format: &'static dyn Format,
    pub(crate) dialect: Option<&'static str>,
}

impl Choice {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let (name, dialect) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        let format = named(name)?;
        Ok(Self { format, dialect: dialect.map(|name| format.about().dialect(name)).transpose()? })
    }
}
