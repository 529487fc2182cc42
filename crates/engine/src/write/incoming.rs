//! Data on its way to an output, and what it does to the data that it finds there.

use loreport_ir::{Dataset, Format, Str};

use crate::check::Cells;
use crate::native::{NativeFile, StoredLayout, regroup};
use crate::read::Input;
use crate::write::edits::Author;

/// Data on its way to a [`Slot`](super::Slot).
pub struct Incoming<'a> {
    /// What it was read from.
    pub source: &'a Input,
    /// The format to write.
    pub format: &'static dyn Format,
    /// The data, in that format.
    pub dataset: Dataset,
    /// What it does to the data that it finds.
    pub manner: Manner,
    /// The data to start from, in place of what the slot holds.
    pub onto: Option<Input>,
    /// Who answers for how it differs from the data that it finds, if that is to be checked.
    pub author: Option<Author>,
    /// The layout of the original files, if a residue restored them.
    pub layout: Option<StoredLayout>,
    /// The version that a carrier's edits are to count from, if it is not the source.
    pub ancestor: Option<Ancestor<'a>>,
    /// The old and the new key of each record that has another now, if stamps have told that.
    pub renames: Option<Vec<(Str, Str)>>,
    /// The edits that a program made to the data after it was read, as the data before and after.
    pub later_edits: Option<[&'a Dataset; 2]>,
}

/// What some data came from.
#[derive(Clone, Copy)]
pub enum Ancestor<'a> {
    /// An earlier version, such as the base of a merge.
    Version(&'a Input),
    /// Data that goes on existing beside it, as the game's does beside the layered data.
    Source(&'a Dataset),
}

/// What incoming data does to the data that it finds.
pub enum Manner {
    /// It replaces the records, and leaves what its own files have no place for. With a baseline,
    /// only what it changes from that is changed.
    Replace(Option<Dataset>),
    /// It adds and changes records, and removes none.
    Update(Option<Dataset>),
    /// It is what it finds, with a carrier's edits.
    Edit,
    /// It is what a patch or a merge made of its source, in these files.
    Result(Vec<NativeFile>),
}

impl<'a> Incoming<'a> {
    /// The data of `source` as it is.
    pub fn of(source: &'a Input, manner: Manner) -> Self {
        Self {
            source,
            format: source.format,
            dataset: source.dataset.clone(),
            manner,
            onto: None,
            author: None,
            layout: None,
            ancestor: None,
            renames: None,
            later_edits: None,
        }
    }

    /// The data that the input and the output last had in common, if a residue knows it.
    pub(super) fn baseline(&mut self) -> Option<&mut Dataset> {
        match &mut self.manner {
            Manner::Replace(baseline) | Manner::Update(baseline) => baseline.as_mut(),
            Manner::Edit | Manner::Result(_) => None,
        }
    }

    pub(super) fn cells(&self) -> Option<&Cells> {
        if let Some(Author::Sheet(cells)) = &self.author { Some(cells) } else { None }
    }

    /// Whether the data has gone to another format or dialect.
    pub(super) fn is_translated(&self) -> bool {
        let source = &self.source.dataset;
        (source.format, source.dialect) != (self.dataset.format, self.dataset.dialect)
    }

    /// Divides the data and `others` into records alike.
    pub(super) fn regroup(&mut self, others: [&mut Option<Input>; 2], is_overwrite: bool) {
        let others = others.into_iter().flatten().map(|input| &mut input.dataset);
        let (format, mut dataset) = (self.format, self.dataset.clone());
        let is_overwrite = is_overwrite && !matches!(self.manner, Manner::Edit);
        match self.baseline() {
            // What an overwrite removes is counted in the output's own records.
            None if is_overwrite => regroup(format, others.chain([&mut dataset])),
            baseline => {
                regroup(format, std::iter::once(&mut dataset).chain(baseline).chain(others))
            }
        }
        self.dataset = dataset;
    }
}
