//! Converts a homemade file of records to a game's format, by reading it as anyone's sheet.

use loreport_import::Goal;
use std::sync::Arc;

use loreport_ir::{Dataset, Diagnostic, Result};
use loreport_report::notes::Note;
use loreport_sheet::{Book, Origins};

use super::{Request, Sourced};
use crate::files::has_own_tables;
use crate::read::{ColumnMatching, Opened, Sheet, Unclaimed, open_any_if};
use crate::{Destination, Input, Plan};

/// A file whose records were made into rows.
pub(super) struct FileOfRecords {
    input: Input,
    origins: Origins,
}

impl FileOfRecords {
    /// Points each finding into the file, since the user has no cells.
    pub(super) fn relocate_all(&self, planned: Result<Plan>) -> Result<Plan> {
        let mut plan = planned.map_err(|error| error.map(|problem| self.relocate(problem)))?;
        for note in &mut plan.notes {
            if let Note::Findings(findings) = note {
                *findings = findings.drain(..).map(|finding| self.relocate(finding)).collect();
            }
        }
        Ok(plan)
    }

    fn relocate(&self, problem: Diagnostic) -> Diagnostic {
        match self.origins.of(problem.span) {
            Some(span) => self.input.locate(Diagnostic { span, cell: None, file: None, ..problem }),
            None => problem,
        }
    }
}

impl Request<'_> {
    /// Opens the input. A map's `[fields]` are those of the game that `--to` names, if it names one.
    pub(super) fn open_input(self) -> Result<Opened> {
        let is_import =
            self.to.is_some_and(|to| !to.format.about().is_fallback && !has_own_tables(to.format));
        let unclaimed = if is_import { Unclaimed::Import } else { Unclaimed::Read };
        open_any_if(unclaimed, self.context, self.input, &self.options.read)
    }

    /// Whether `input` is a file of records that is to become a game's.
    pub(super) fn imports_records(self, input: &Input) -> bool {
        input.format.about().is_fallback && !self.format_for(input.format).about().is_fallback
    }

    /// The records of `input` as sheets.
    pub(super) fn as_sheet(self, input: &Input) -> Result<(Arc<Sheet>, Origins)> {
        let (book, origins) = Book::from_records(&input.dataset)?;
        let map = self.options.read.map(self.context)?;
        Ok((
            Sheet::of_records(self.context.formats, &input.path, book, map, input.notes.clone())?,
            origins,
        ))
    }

    pub(super) fn read_records(
        self,
        destination: &Destination<'_>,
        source: Sourced,
        matching: &mut ColumnMatching,
    ) -> Result<Sourced> {
        let (sheet, origins) = self.as_sheet(&source.input)?;
        if let Some(input) = self.claimed_by_map(&source.input, &sheet) {
            return Ok(Sourced { input, rows: None, ..source });
        }
        let records = FileOfRecords { input: source.input, origins };
        let source = self
            .read_rows(destination, &sheet, matching)
            .map_err(|error| error.map(|problem| records.relocate(problem)))?;
        Ok(Sourced { records: Some(records), ..source })
    }

    /// `input` as a file of the format whose fields the map names, if they are not the target's.
    fn claimed_by_map(self, input: &Input, sheet: &Sheet) -> Option<Input> {
        let target = self.format_for(input.format);
        let (empty, kind) = (Dataset::empty(target.about(), None), self.options.kind.as_deref());
        if sheet
            .propose(Goal {
                kind,
                file: target.migration().file_named(self.output),
                ..sheet.target(target, &empty)
            })
            .is_ok()
        {
            return None;
        }
        let (file, hints) = (input.files().first()?, sheet.hints());
        let mut games = self.context.formats.iter().filter(|format| !format.about().is_fallback);
        let format = games.find(|format| format.recognises(&file.document(), &hints))?;
        Input::from_files(&input.path, format, vec![file.clone()], &hints).ok()
    }
}
