//! Stops at conflicts between the output and the input, unless the user has said which side wins.

use std::path::Path;

use loreport_diff::Conflict;
use loreport_ir::{DOCUMENT, Diagnostic, Error, Flag, Result, Span, wording};
use loreport_report::notes::{Merging, Note};

use crate::Destination;
use crate::check::Cells;
use crate::read::Sheet;

impl Destination<'_> {
    /// Refuses to go on with `conflicts` between the data at `path` and the input, which may have come
    /// from `cells`. If a side is to win, gives a note on each.
    pub fn settled(
        &self,
        conflicts: &[Conflict],
        path: &Path,
        cells: Option<&Cells>,
    ) -> Result<Vec<Note>> {
        let span = |conflict: &Conflict| {
            let record = cells?
                .imported
                .dataset
                .of_kind(&conflict.kind)
                .find(|record| record.label() == conflict.label)?;
            Some(
                conflict
                    .field
                    .as_ref()
                    .and_then(|name| record.fields.child(name))
                    .unwrap_or(&record.fields)
                    .span,
            )
        };
        let placed: Vec<_> = conflicts
            .iter()
            .map(|conflict| (conflict.clone(), span(conflict).unwrap_or_default()))
            .collect();
        self.settled_at(&placed, path, cells.map(|cells| &*cells.sheet))
    }

    /// As [`settled`](Self::settled), for the conflicts that `cells` met in the data at `path`.
    pub(super) fn settled_cells(&self, cells: &Cells, path: &Path) -> Result<Vec<Note>> {
        self.settled_at(&cells.imported.conflicts, path, Some(&cells.sheet))
    }

    fn settled_at(
        &self,
        conflicts: &[(Conflict, Span)],
        path: &Path,
        sheet: Option<&Sheet>,
    ) -> Result<Vec<Note>> {
        let [file, input] = [path, self.input].map(|path| path.display().to_string());
        if let Some(winner) = self.settings.on_conflict.winner() {
            return Ok(conflicts
                .iter()
                .map(|(conflict, _)| Merging::Settled(conflict.clone(), winner).into())
                .collect());
        }
        let problem = |(conflict, span): &(Conflict, Span)| {
            let problem = Diagnostic::error(
                "conflict",
                conflict.message([&file, sheet.map_or(&input, |sheet| sheet.noun())]),
            );
            let record = (conflict.kind != DOCUMENT).then(|| conflict.label.to_string());
            let problem = Diagnostic {
                record,
                field: conflict.field.clone(),
                ..problem.about(&conflict.actions)
            };
            match sheet {
                Some(sheet) => sheet.places.locate(problem.at(*span)).in_file(sheet.path.display()),
                None => problem.in_file(&file),
            }
        };
        let mut problems: Vec<_> = conflicts.iter().map(problem).collect();
        let Some(last) = problems.pop() else { return Ok(Vec::new()) };
        let help = format!(
            "nothing was written, because of {}; make the two agree",
            wording::count(conflicts.len(), "conflict")
        );
        problems.push(
            last.help(help)
                .remedy(Flag::Ours.which(format!("keeps what {file} has")))
                .remedy(Flag::Theirs.which(format!("takes what {input} has"))),
        );
        Err(Error::verdict(problems))
    }
}
