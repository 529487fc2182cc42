//! Migrates each dataset of a folder, with one map and one report.
//!
//! The result is a folder to give to others, so it gets no residue.

use loreport_ir::Disk;
use loreport_ir::entry::Ledger;
use loreport_ir::{Diagnostic, Result};
use loreport_report::losses::Losses;
use loreport_report::notes::{Companion, Migrating, Note};

use super::Request;
use crate::ConvertOptions;
use crate::files::may_be_data;
use crate::migrate::report_format;
use crate::migrate::starter_map::Starter;
use crate::read::ColumnMatching;
use crate::write::{Delivery, Destination, Plan, Writes};

impl Request<'_> {
    /// Plans the migration of the input, which is a folder, to a folder with the same files.
    pub(super) fn migrate_folder(self, destination: Destination<'_>) -> Result<Plan> {
        let Self { context, input, output, options, .. } = self;
        if context.is_stream(output)
            || context.is_file(output)
            || (!context.is_folder(output) && may_be_data(context.formats, output))
            || self.onto.is_some()
        {
            let problem = Diagnostic::error("several-files", "this is a whole folder of files");
            return Err(problem
                .help("name only a folder as the output, or convert one file")
                .in_file(input.display())
                .into());
        }
        let each =
            ConvertOptions { no_residue: true, report: None, write_map: None, ..options.clone() };
        let (mut deliveries, mut losses, mut matching) =
            (Vec::new(), Losses::default(), ColumnMatching::default());
        for (file, dataset) in self.datasets_under(input)? {
            let (from, to) = (input.join(&file), output.join(&file));
            let request = Request { input: &from, output: &to, options: &each, ..self };
            let mut delivery = request.deliver(
                &destination,
                request.as_it_is(&destination, dataset)?,
                &mut matching,
            )?;
            for note in std::mem::take(&mut delivery.notes) {
                match note {
                    Note::Migrating(Migrating::Losses(own)) => {
                        losses = Losses { items: [losses.items, own.items].concat(), ..own }
                    }
                    Note::Migrating(Migrating::OpenQuestions(_)) => {}
                    note => delivery.notes.push(note),
                }
            }
            deliveries.push(delivery);
        }
        let mut last = Delivery::default();
        let mut save = |companion, path: &std::path::Path, text: String| {
            last.writes.append(Writes::file(path, text.into_bytes()));
            Note::from(Migrating::Saved(companion, path.to_owned()))
        };
        let map = options.read.map(context)?;
        let mut ledger = Ledger::new(&map, None);
        matching.add_to(&mut ledger);
        let starter = Starter {
            title: format!("{} to {}", losses.from, losses.to),
            tables: &[],
            ledger: &ledger,
        };
        let mut notes = Vec::from_iter(
            (!losses.to.is_empty()).then(|| Migrating::Losses(losses.clone()).into()),
        );
        if let Some(path) = &options.report {
            notes.push(save(Companion::Report, path, losses.report(report_format(path)?)));
        }
        match (&options.write_map, starter.open_count()) {
            (Some(path), open) => {
                notes.push(save(Companion::Map(open), path, starter.text_for(&destination, path)?))
            }
            (None, 0) => {}
            (None, open) => notes.push(Migrating::OpenQuestions(open).into()),
        }
        last.notes = notes;
        destination.plan_of(deliveries.into_iter().chain([last]))
    }
}
