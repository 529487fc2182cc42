//! The part of a format that compares a language file with what it translates.

use std::path::{Path, PathBuf};

use crate::{Dataset, Disk, Document, Node, Result, Span, Str};

/// A format's language files, as the texts that a translator works on.
pub trait Translations: Sync {
    /// Whether `dataset`, which was read from `path`, is a language file.
    fn is_language(&self, dataset: &Dataset, path: &Path) -> bool;

    /// The files that the language file at `path` translates, when the user names `base`.
    fn originals(
        &self,
        language: &Dataset,
        path: &Path,
        base: &Path,
        disk: &dyn Disk,
    ) -> Vec<PathBuf>;

    /// Every text that `language` translates or should, table by table and record by record.
    fn phrases(&self, language: &Dataset, originals: &[Document]) -> Result<Vec<Phrase>>;

    /// `language` with `edits` made. An entry is added with its first text, and goes with its last.
    fn translate(&self, language: &Dataset, edits: &[PhraseEdit]) -> Result<Dataset>;
}

/// One text and its translation.
#[derive(Clone, Debug)]
pub struct Phrase {
    /// The file of the original, such as `mentors.xml`.
    pub file: Str,
    /// The table in that file, such as `mentors`.
    pub table: Str,
    /// The record's kind.
    pub kind: Str,
    /// What the record is called in the original.
    pub record: Str,
    /// The record's position among those of its table, which tells namesakes apart.
    pub number: usize,
    /// Which of the record's texts this is: `name`, `advantage` or `choice`.
    pub part: Str,
    /// The text to translate, as far as it is known.
    pub original: Str,
    /// The translation, which is empty if there is none.
    pub translation: Str,
    /// What a translator has to do about it.
    pub state: State,
    /// Whether the language file has further entries for the text, which the game does not use.
    pub is_repeated: bool,
    /// The way to the translation in the language file. Each step holds what identifies it.
    pub address: Vec<Node>,
    /// The nearest thing that the language file has on that way.
    pub span: Span,
}

/// How a [`Phrase`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It has a translation.
    Translated,
    /// It has none.
    Missing,
    /// It has none, and may need none, as a page number.
    Optional,
    /// What it translates is gone.
    Orphaned,
    /// The file that it translates is not at hand.
    Unchecked,
}

/// A translation to set, or to remove if its text is empty.
#[derive(Clone, Debug)]
pub struct PhraseEdit {
    /// The [`Phrase::address`].
    pub address: Vec<Node>,
    /// The new translation.
    pub text: Str,
    /// Where the edit was made, for an error to point at.
    pub span: Span,
}
