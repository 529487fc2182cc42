//! The uniforge format, which is not implemented yet.

mod columns;
mod migrate;

use loreport_ir::{About, Checker, Dataset, Diagnostic, Document, Format, Hints, Result, Schema};

static ABOUT: About = About {
    name: "uniforge",
    title: "not implemented",
    dialects: &[("xml", "")],
    extensions: &["xml", "csv", "tsv"],
};

/// The format.
pub struct UniForge;

impl Format for UniForge {
    fn about(&self) -> &'static About {
        &ABOUT
    }
    fn recognises(&self, _: &Document) -> bool {
        false
    }
    fn read(&self, _: &[Document], _: &Hints) -> Result<Dataset> {
        unimplemented!()
    }
    fn write(&self, _: &Dataset) -> Result<Vec<Document>> {
        unimplemented!()
    }
    fn schema(&self, _: &Dataset) -> Box<dyn Schema> {
        unimplemented!()
    }
    fn check(&self, _: &Dataset, _: &dyn Checker) -> Vec<Diagnostic> {
        unimplemented!()
    }
}
