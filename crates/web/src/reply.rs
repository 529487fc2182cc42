//! What the page gets back from a job.

use std::path::Path;

use loreport::{MemoryFiles, internal};
use loreport_ir::Error;
use loreport_report::losses::{Arrivals, Loss};
use loreport_report::notes::{Converting, Importing, Layering, Migrating, Note};
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::finding::Finding;

/// A job's result, and the changes that it would make to the files.
#[derive(Serialize)]
pub(crate) struct Reply {
    value: Box<RawValue>,
    notes: Vec<String>,
    /// Findings that did not stop the job.
    warnings: Vec<Finding>,
    /// What a conversion lost. `None` if nothing was translated.
    losses: Option<Vec<LostValue>>,
    writes: Vec<String>,
    removals: Vec<String>,
    /// The bytes of `writes`, which do not travel as JSON.
    #[serde(skip)]
    pub(crate) written: MemoryFiles,
}

#[derive(Serialize)]
struct LostValue {
    /// The heading to count it under, which the stored report leaves out.
    field: String,
    #[serde(flatten)]
    loss: Loss,
}

impl Reply {
    /// The reply to a job that changes no file.
    pub(crate) fn of(value: impl Serialize) -> Self {
        Self {
            value: serde_json::value::to_raw_value(&value).expect("every reply serialises"),
            notes: Vec::new(),
            warnings: Vec::new(),
            losses: None,
            writes: Vec::new(),
            removals: Vec::new(),
            written: MemoryFiles::new(),
        }
    }

    pub(crate) fn with_file(mut self, path: &Path, bytes: Vec<u8>) -> Self {
        self.writes.push(page_path(path));
        self.written.insert(path, bytes);
        self
    }

    pub(crate) fn with_plan(mut self, plan: loreport::Plan) -> Self {
        let plan = internal::engine_plan(plan);
        for step in plan.steps {
            match step.content {
                Some(bytes) => self = self.with_file(&step.path, bytes),
                None => self.removals.push(page_path(&step.path)),
            }
        }
        for note in &plan.notes {
            match note {
                Note::Findings(findings) => {
                    self.warnings.extend(findings.iter().map(Finding::from))
                }
                Note::Migrating(Migrating::Losses(losses)) => {
                    self.notes.extend(losses.arrivals.iter().flat_map(Arrivals::lines));
                    let lost =
                        |loss: &Loss| LostValue { field: loss.field.clone(), loss: loss.clone() };
                    self.losses = Some(losses.items.iter().map(lost).collect());
                }
                _ => self.notes.extend(note_lines(note)),
            }
        }
        self
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every reply serialises")
    }
}

/// The reply to a job that was not done.
pub(crate) fn refusal(error: &Error) -> String {
    let problems: Vec<_> = error.diagnostics.iter().map(Finding::from).collect();
    json!({ "problems": problems }).to_string()
}

/// A note's lines, unless the page shows the same in its own way.
pub(crate) fn note_lines(note: &Note) -> Vec<String> {
    match note {
        Note::Converting(
            Converting::Wrote(..)
            | Converting::Removed(_)
            | Converting::UpToDate(_)
            | Converting::EarlierEditsSkipped(_),
        )
        | Note::Migrating(
            Migrating::BuiltInWords(_) | Migrating::OpenQuestions(_) | Migrating::Saved(..),
        )
        | Note::Importing(Importing::OnlyMap(_))
        | Note::Layering(Layering::Wrote(..)) => Vec::new(),
        _ => note.lines(),
    }
}

/// `path` as the page spells it, with `/` on every platform.
pub(crate) fn page_path(path: &Path) -> String {
    let path = loreport_engine::files::without_dots(path);
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
