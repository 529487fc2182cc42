//! The library's workspace.

use std::path::PathBuf;

use loreport::workspace::{RecordId, address};
use pyo3::prelude::*;
use serde_json::json;

use crate::jobs::Options;
use crate::{changes, outcome, parse, refusal};

#[pyclass]
pub(crate) struct Workspace(loreport::Workspace);

#[pymethods]
impl Workspace {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, options: &str) -> PyResult<Self> {
        let options = parse::<Options>(options)?.open();
        py.detach(|| loreport::Workspace::open(path, &options)).map(Self).map_err(refusal)
    }

    #[staticmethod]
    fn from_json(json: &str) -> PyResult<Self> {
        loreport::Workspace::from_json(loreport::Disk, json).map(Self).map_err(refusal)
    }

    #[staticmethod]
    fn address(path: &str) -> String {
        json!(address(path)).to_string()
    }

    fn to_json(&self) -> PyResult<String> {
        self.0.to_json().map_err(refusal)
    }

    /// The id and the kind of every record.
    fn kinds(&self) -> Vec<(u32, String)> {
        self.0.records().map(|(id, _, record)| (id.0, record.kind().to_owned())).collect()
    }

    fn find(&self, name: &str, kind: Option<&str>) -> PyResult<u32> {
        Ok(self.0.find(name, kind).map_err(refusal)?.0)
    }

    /// A record's kind, key and label.
    fn names(&self, id: u32) -> PyResult<[&str; 3]> {
        let record = self.0.record(RecordId(id)).map_err(refusal)?;
        Ok([record.kind(), record.key(), record.label()])
    }

    fn get(&self, id: u32, path: &str) -> PyResult<Option<&str>> {
        Ok(self.0.record(RecordId(id)).map_err(refusal)?.get(&Vec::from_iter(path.split('/'))))
    }

    fn apply(&mut self, edits: &str) -> PyResult<String> {
        Ok(json!(self.0.apply(parse(edits)?).map_err(refusal)?).to_string())
    }

    fn undo(&mut self) -> bool {
        self.0.undo()
    }

    fn redo(&mut self) -> bool {
        self.0.redo()
    }

    fn common(&self) -> String {
        self.0.common().to_json()
    }

    fn tables(&self) -> String {
        json!(self.0.tables()).to_string()
    }

    fn form(&self, id: u32) -> PyResult<String> {
        Ok(json!(self.0.form(RecordId(id)).map_err(refusal)?).to_string())
    }

    fn uses(&self, id: u32) -> PyResult<Vec<String>> {
        self.0.uses(RecordId(id)).map_err(refusal)
    }

    fn findings(&self) -> PyResult<String> {
        Ok(json!(self.0.findings().map_err(refusal)?).to_string())
    }

    fn changes(&self) -> PyResult<String> {
        Ok(changes(&self.0.changes().map_err(refusal)?).to_string())
    }

    fn save(&mut self, options: &str) -> PyResult<(String, Vec<u8>)> {
        self.0.save(&parse::<Options>(options)?.save()).map(outcome).map_err(refusal)
    }
}
