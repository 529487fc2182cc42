//! The optolith format, which is not implemented yet.

mod columns;
mod migrate;

use loreport_ir::{About, Checker, Dataset, Diagnostic, Document, Format, Hints, Result, Schema};

static ABOUT: About = About {
    name: "optolith",
    title: "not implemented",
    dialects: &[("v2", "")],
    extensions: &["yml", "yaml", "json"],
};

/// The format.
pub struct Optolith;

impl Format for Optolith {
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
