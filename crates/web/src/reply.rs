//! What the page gets back from a job.

use std::path::Path;

use loreport::describe::with_slashes;
use loreport::workspace::PlacedFinding;
use loreport::{Loss, MemoryFiles, Plan, Topic};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// A job's result, and the changes that it would make to the files.
#[derive(Serialize)]
pub(crate) struct Reply {
    value: Box<RawValue>,
    notes: Vec<String>,
    /// Findings that did not stop the job.
    warnings: Vec<PlacedFinding>,
    /// What a conversion lost. `None` if nothing was translated.
    losses: Option<Vec<Loss>>,
    writes: Vec<String>,
    removals: Vec<String>,
    /// The bytes of `writes`, which do not travel as JSON.
    #[serde(skip)]
    pub(crate) written: MemoryFiles,
}

impl Reply {
    /// The reply to a job that changes no file.
    pub(crate) fn of(value: impl Serialize) -> Self {
        let value = serde_json::value::to_raw_value(&value).expect("every reply serialises");
        let (notes, warnings, losses, writes, removals, written) = Default::default();
        Self { value, notes, warnings, losses, writes, removals, written }
    }

    pub(crate) fn with_file(mut self, path: &Path, bytes: Vec<u8>) -> Self {
        self.writes.push(with_slashes(path));
        self.written.insert(path, bytes);
        self
    }

    pub(crate) fn with_warnings(mut self, findings: &loreport::Findings) -> Self {
        self.warnings.extend(findings.iter().map(PlacedFinding::from));
        self
    }

    pub(crate) fn with_plan(mut self, plan: &Plan) -> Self {
        self =
            plan.writes().fold(self, |reply, (path, bytes)| reply.with_file(path, bytes.to_vec()));
        self.removals.extend(plan.removals().map(with_slashes));
        for note in plan.notes() {
            self.notes.extend(note.remarks());
            self.warnings.extend(
                note.findings()
                    .filter(|_| note.topic() == Topic::Findings)
                    .map(PlacedFinding::from),
            );
            self.losses = note.losses().or(self.losses);
        }
        self
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every reply serialises")
    }
}

/// The reply to a job that was not done.
#[derive(Serialize)]
pub(crate) struct Refusal {
    problems: Vec<Value>,
}

impl Refusal {
    /// A refusal of the page's own, in the form of a finding.
    pub(crate) fn of(code: &str, message: &str) -> Self {
        let problem = json!({
            "code": code, "severity": "error", "message": message, "help": null, "place": null, "file": null, "line": null,
            "cell": null, "flags": [], "label": null, "field": null, "arguments": [], "record": null, "address": [],
        });
        Self { problems: vec![problem] }
    }
}

impl From<loreport::Error> for Refusal {
    fn from(error: loreport::Error) -> Self {
        Self {
            problems: error.findings().map(|finding| json!(PlacedFinding::from(finding))).collect(),
        }
    }
}
