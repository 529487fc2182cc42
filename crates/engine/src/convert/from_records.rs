//! Converts a homemade file of records to a game's format, by reading it as anyone's sheet.

use std::sync::Arc;

use loreport_ir::{Dataset, Diagnostic, Result};
use loreport_report::notes::Note;
use loreport_sheet::{Book, Origins};

use super::Request;
use crate::carrier::{Sheet, has_own_tables};
use crate::input::Input;
use crate::map_file::read_map;
use crate::open::{Opened, Unclaimed, open_any_if};
use crate::plan::Plan;

impl Request<'_> {
    /// Opens the input. A map's `[fields]` are those of the game that `--to` names, if it names one.
    pub(super) fn open_input(self) -> Result<Opened> {
        let is_import = self
            .target
            .choice
            .is_some_and(|choice| !choice.format.is_fallback() && !has_own_tables(choice.format));
        let unclaimed = if is_import { Unclaimed::Import } else { Unclaimed::Read };
        open_any_if(unclaimed, self.context, self.policy.input, &self.options.read)
    }

    /// Whether `input` is a file of records that is to become a game's.
    pub(super) fn imports_records(self, input: &Input) -> bool {
        input.format.is_fallback() && !self.target.format(input.format).is_fallback()
    }

    /// The records of `input` as sheets.
    pub(super) fn as_sheet(self, input: &Input) -> Result<(Arc<Sheet>, Origins)> {
        let (book, origins) = Book::from_records(&input.dataset)?;
        let map = read_map(self.context, self.options.read.map.as_deref())?;
        Ok((
            Sheet::of_records(self.context.formats, &input.path, book, map, input.notes.clone())?,
            origins,
        ))
    }

    pub(super) fn run_for_records(self, input: &Input) -> Result<Plan> {
        let (sheet, origins) = self.as_sheet(input)?;
        if let Some(claimed) = self.claimed_by_map(input, &sheet) {
            return self.run(&claimed, None);
        }
        // The user has no cells, so a finding points into the file.
        let relocate = |problem: Diagnostic| match origins.of(problem.span) {
            Some(span) => input.locate(Diagnostic { span, cell: None, file: None, ..problem }),
            None => problem,
        };
        let mut plan = self.run_for_sheet(&sheet, None).map_err(|error| error.map(relocate))?;
        for note in &mut plan.notes {
            if let Note::Findings(findings) = note {
                *findings = findings.drain(..).map(relocate).collect();
            }
        }
        Ok(plan)
    }

    /// `input` as a file of the format whose fields the map names, if they are not the target's.
    fn claimed_by_map(self, input: &Input, sheet: &Sheet) -> Option<Input> {
        let target = self.target.format(input.format);
        let (empty, kind) = (Dataset::empty(target.about(), None), self.options.kind.as_deref());
        let kind = kind.or_else(|| target.migration().kind_in(self.output));
        if sheet.match_columns(target, &empty, kind).is_ok() {
            return None;
        }
        let (file, hints) = (input.files().first()?, sheet.hints());
        let mut games = self.context.formats.iter().filter(|format| !format.is_fallback());
        let format = games.find(|format| format.recognises(&file.document(), &hints))?;
        Input::from_files(&input.path, format, vec![file.clone()], &hints).ok()
    }
}
