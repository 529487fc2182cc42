//! Says what a map could do about a conversion that failed, or writes that map.

use loreport_ir::entry::Ledger;
use loreport_ir::{Diagnostic, Error, Flag, Result};
use loreport_report::notes::{Companion, Importing, Migrating, Note};

use super::Request;
use crate::migrate::UNDECIDED;
use crate::migrate::starter_map::Starter;
use crate::read::ColumnMatching;
use crate::stored::map_file::read_map;
use crate::write::{Delivery, Writes};
use crate::{Destination, Plan};

impl Request<'_> {
    /// Adds to `error` what `matching` left open. With `--write-map`, the result is a plan that
    /// writes only the map, since that is how such an error is corrected.
    pub(super) fn offer_map(self, matching: &ColumnMatching, mut error: Error) -> Result<Plan> {
        if (matching.tables.is_empty() && !error.has_code(UNDECIDED))
            || error.has_code("needs-force")
        {
            return Err(error);
        }
        let open_points = matching.open_points();
        let (Some(path), false) = (self.options.write_map.as_deref(), self.options.dry_run) else {
            let lines: Vec<_> = open_points.iter().map(Importing::line).collect();
            let has_questions = matching.questions.values().any(|keys| !keys.is_empty());
            if !error.has_code(UNDECIDED) && (!lines.is_empty() || has_questions) {
                let message = if lines.is_empty() {
                    "a map can translate the sheet's words".into()
                } else {
                    lines.join("; ")
                };
                let remedy =
                    Flag::WriteMap.which("FILE writes a map with the guesses, to correct and use");
                error
                    .diagnostics
                    .push(Diagnostic::note("unmatched-columns", message).remedy(remedy));
            }
            return Err(error);
        };

        let map = read_map(self.context, self.options.read.map.as_deref())?;
        let mut ledger = Ledger::new(&map, None);
        matching.add_to(&mut ledger);
        let to = matching.tables.first().map(|table| table.format.to_string());
        let to =
            to.or(self.options.to.clone()).unwrap_or_else(|| self.output.display().to_string());
        let starter = Starter {
            title: format!("{} to {to}", self.input.display()),
            tables: &matching.tables,
            ledger: &ledger,
        };
        let destination = Destination::open(self.context, self.input, path, self.options.into());
        let mut delivery =
            Delivery::of(Writes::file(path, starter.text_for(&destination, path)?.into_bytes()));
        error.diagnostics.iter_mut().for_each(|problem| {
            problem.remedies.retain(|remedy| remedy.flag() != Some(Flag::WriteMap))
        });
        delivery.needs_attention = true;
        delivery.notes.push(Note::Findings(error.diagnostics));
        delivery.notes.extend(open_points.into_iter().map(Note::from));
        delivery
            .notes
            .push(Migrating::Saved(Companion::Map(starter.open_count()), path.to_owned()).into());
        delivery.notes.push(Importing::OnlyMap(self.output.to_owned()).into());
        destination.plan_of([delivery])
    }
}
