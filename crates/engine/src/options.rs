//! The options that several operations share. The `loreport` crate exports them as they are.

use std::path::PathBuf;

use loreport_diff::Side;
use loreport_ir::Result;
use loreport_report::Paint;
use loreport_syntax::Encoding;

use crate::{Choice, Formats};

/// How to read an input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// `FORMAT` or `FORMAT:DIALECT`, to insist on it. Otherwise the content decides.
    pub from: Option<String>,
    /// A TOML file that names fields and translates vocabulary.
    pub map: Option<PathBuf>,
    /// The encoding of a text file that has no byte order mark, such as `windows-1250`.
    pub encoding: Option<String>,
    /// The one sheet to read of someone's own workbook.
    pub sheet: Option<String>,
}

impl ReadOptions {
    /// The format and dialect that `from` names.
    pub(crate) fn choice(&self, formats: Formats) -> Result<Option<Choice>> {
        self.from.as_deref().map(|from| formats.choice(from)).transpose()
    }

    pub(crate) fn stated_encoding(&self) -> Result<Option<Encoding>> {
        self.encoding.as_deref().map(Encoding::named).transpose()
    }

    /// These options for another file than the input, which is read as `format` if that is given.
    pub(crate) fn for_other_file(&self, format: Option<&str>) -> Self {
        Self { from: format.map(str::to_owned), encoding: None, sheet: None, ..self.clone() }
    }
}

/// How to convert.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// How to read the input.
    pub read: ReadOptions,
    /// `FORMAT` or `FORMAT:DIALECT` to convert to, or a carrier for an output that has no name.
    pub to: Option<String>,
    /// Start from this file, and keep its layout, instead of the output.
    pub onto: Option<PathBuf>,
    /// The game's own data file, or its folder, whose records show what the output's should be like.
    /// The sheet of a language file is then laid out for a translator.
    pub base: Option<PathBuf>,
    /// Add and change records, and remove none.
    pub update: bool,
    /// Use no layout at all.
    pub fresh: bool,
    /// The kind of record that a sheet holds, or that a csv or tsv output is to hold.
    pub kind: Option<String>,
    /// What separates the cells of a csv output: `,`, `;` or `|`.
    pub delimiter: Option<char>,
    /// Write every approximated, dropped and filled value here, as JSON, Markdown or HTML.
    pub report: Option<PathBuf>,
    /// Write a starter map here, listing every value that needs a decision.
    pub write_map: Option<PathBuf>,
    /// Write nothing if anything would be approximated, dropped or filled.
    pub strict: bool,
    /// Neither write nor use a residue.
    pub no_residue: bool,
    /// Write even if edits made in a spreadsheet introduce errors.
    pub allow_errors: bool,
    /// Write nothing, and return the diff that writing would make.
    pub dry_run: bool,
    /// Overwrite what looks unrelated, or holds edits that are saved nowhere else.
    pub force: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
    /// What to do where the input and the output have changed the same value. Ours is the output.
    pub on_conflict: OnConflict,
    /// With [`OnConflict::Ours`], the conflicts that an exported sheet wins all the same: each by its cell, as
    /// `mentors!F12`, or for a deleted row by its record's label.
    pub taken_cells: Vec<String>,
}

/// What to do where two sides disagree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnConflict {
    /// List the conflicts and write nothing.
    #[default]
    Stop,
    /// Take our side.
    Ours,
    /// Take their side.
    Theirs,
    /// Write git-style markers around the disputed lines. Only a merge can, and no game can load
    /// such a file.
    Markers,
}

impl OnConflict {
    /// The side that settles conflicts, if one does.
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::Ours => Some(Side::Ours),
            Self::Theirs => Some(Side::Theirs),
            Self::Stop | Self::Markers => None,
        }
    }
}

/// Whether text for a person is coloured with terminal escapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colour {
    /// Plain text.
    #[default]
    Off,
    /// ANSI colours.
    On,
}

impl From<Colour> for Paint {
    fn from(colour: Colour) -> Self {
        match colour {
            Colour::Off => Self::Plain,
            Colour::On => Self::Colour,
        }
    }
}
