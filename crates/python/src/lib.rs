//! The compiled part of the Python package. Values cross as JSON, and `python/loreport` gives them types.

#![cfg(feature = "python")]

mod jobs;
mod workspace;

use std::ffi::OsString;
use std::path::PathBuf;

use loreport::workspace::PlacedFinding;
use loreport::{Colour, Diff, Outcome};
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pyo3::create_exception!(_native, Refusal, PyException, "A job that was not done, as JSON.");

fn refusal(error: loreport::Error) -> PyErr {
    let findings: Vec<_> = error.findings().map(PlacedFinding::from).collect();
    let parts = json!({ "text": error.to_text(Colour::Off), "findings": findings, "is_verdict": error.is_verdict() });
    Refusal::new_err(parts.to_string())
}

fn parse<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|error| PyValueError::new_err(error.to_string()))
}

/// The outcome, and what it has for standard output.
fn outcome(outcome: Outcome) -> (String, Vec<u8>) {
    let notes = &outcome.notes;
    let parts = json!({
        "changed": Vec::from_iter(outcome.changed.iter().map(|path| path.to_string_lossy())),
        "notes": Vec::from_iter(notes.iter().map(ToString::to_string)),
        "findings": Vec::from_iter(notes.iter().flat_map(|note| note.findings()).map(PlacedFinding::from)),
        "losses": Vec::from_iter(notes.iter().filter_map(|note| note.losses()).flatten()),
        "needs_attention": outcome.needs_attention,
    });
    (parts.to_string(), outcome.output)
}

fn changes(diff: &Diff) -> Value {
    let change = |change: loreport::Change<'_>| {
        let text = |field: Option<loreport::Field<'_>>| field.map(|field| field.to_string());
        let values = change.values().map(
            |value| json!({ "path": value.path, "old": text(value.old), "new": text(value.new) }),
        );
        json!({
            "op": format!("{:?}", change.op()).to_lowercase(),
            "dataset": change.dataset(),
            "kind": change.kind(),
            "key": change.key(),
            "label": change.label(),
            "values": Vec::from_iter(values),
            "breaking": change.breaking(),
        })
    };
    diff.changes().map(change).collect()
}

/// Runs the `loreport` program.
#[pyfunction]
fn run(arguments: Vec<OsString>, own_path: PathBuf) -> u8 {
    loreport_cli::run(arguments, own_path)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("Refusal", module.py().get_type::<Refusal>())?;
    module.add_class::<workspace::Workspace>()?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(jobs::look, module)?)?;
    module.add_function(wrap_pyfunction!(jobs::write, module)?)
}
