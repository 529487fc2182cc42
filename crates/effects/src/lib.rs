//! The effects format, which is not implemented yet.

mod columns;
mod migrate;

use loreport_ir::{About, Checker, Dataset, Diagnostic, Document, Format, Hints, Result, Schema};

static ABOUT: About = About {
    name: "effects",
    title: "not implemented",
    dialects: &[("list", "")],
    extensions: &["txt", "xml"],
};

/// The format.
pub struct Effects;

impl Format for Effects {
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
