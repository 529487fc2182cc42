//! Savage Worlds effects for Fantasy Grounds, such as `Off Balance [Parry -2]`: in a text list, or
//! in the XML of a campaign, a module or a character.
//!
//! The notation is read in two steps. `expression` parses its shape, which is what records hold.
//! `meaning` matches that shape to the documented forms, for explaining and checking only.
//!
//! This crate is internal: only the `loreport` crate has a stable interface.

mod bracket;
mod check;
mod columns;
mod database;
mod dialect;
mod expression;
mod identity;
mod label;
mod list;
mod meaning;
mod migrate;
mod module;
mod prose;
mod renames;
mod respell;
mod schema;

pub use self::database::owners::{OwnList, own_list};
use loreport_ir::columns::Tabular;
use loreport_ir::entry::Migrate;
use loreport_ir::{
    About, Checker, Dataset, Diagnostic, Document, FileSet, Format, Grouping, Hints, HouseStyle,
    Kept, Node, Result, Schema, Syntax, Use,
};
use loreport_syntax::spelling::{self, Template};

const LIST: &str = "list";
const XML: &str = "xml";

/// The kind of a named effect, and the field that holds one pair of brackets within prose.
const EFFECT: &str = "effect";
const EDGE: &str = "edge";

const TYPE: &str = "@type";

const ID_FIELD: &str = "#id";

static ABOUT: About = About {
    name: "effects",
    title: "Savage Worlds effects (Fantasy Grounds)",
    dialects: &[
        (LIST, "a text file with one `Name [expressions]` a line"),
        (XML, "a module (.mod or a folder), a campaign's db.xml, or a character"),
    ],
    extensions: &["txt", "xml", module::EXTENSION],
    archive_extension: Some(module::EXTENSION),
    is_fallback: false,
};

/// The Savage Worlds effects format.
pub struct Effects;

impl Format for Effects {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognises(&self, document: &Document, _: &Hints) -> bool {
        match document.syntax {
            Syntax::Lines => list::recognises(&document.root),
            Syntax::Xml => database::recognises(&document.root),
            _ => false,
        }
    }

    fn read(&self, documents: &[Document], _: &Hints) -> Result<Dataset> {
        let (dialect, records) = match documents {
            [Document { syntax: Syntax::Lines, root, .. }] => (LIST, list::read(root)),
            [Document { syntax: Syntax::Xml, root, .. }] => (XML, database::read(root)),
            _ => {
                let message = "effects are stored in a text list or in XML, and this is neither";
                let help = "a list has one `Name [expressions]` a line";
                return Err(Diagnostic::error("wrong-format", message).help(help).into());
            }
        };
        Ok(Dataset { format: ABOUT.name, dialect, records })
    }

    fn write(&self, dataset: &Dataset) -> Result<Vec<Document>> {
        let (path, syntax, root) = match dataset.dialect {
            LIST => ("effects.txt", Syntax::Lines, list::write(dataset)?),
            _ => ("db.xml", Syntax::Xml, database::write(dataset)?),
        };
        Ok(vec![Document { path: path.into(), syntax, root }])
    }

    fn schema(&self, dataset: &Dataset) -> Box<dyn Schema> {
        Box::new(schema::EffectsSchema::of(dataset))
    }

    fn check(&self, dataset: &Dataset, _: &dyn Checker) -> Vec<Diagnostic> {
        check::check(dataset)
    }

    fn conform(&self, wanted: &mut Document, template: &Document, hints: &Hints) {
        if wanted.syntax == Syntax::Lines {
            wanted.root.name = template.root.name.clone();
        }
        let read = self.read(std::slice::from_ref(template), hints);
        if let Ok([canonical]) = read.and_then(|dataset| self.write(&dataset)).as_deref() {
            let template = Template { original: &template.root, canonical: &canonical.root };
            spelling::restore(&mut wanted.root, template, &respell::respell);
        }
    }

    fn reconcile(
        &self,
        new: &Dataset,
        existing: &Dataset,
        is_update: bool,
    ) -> Option<(Dataset, Kept)> {
        (is_update && existing.dialect == XML)
            .then(|| (database::guest::admit(new, existing), Kept::Ids))
    }

    fn number_after(&self, new: &Dataset, earlier: &[&Dataset]) -> Option<Dataset> {
        (new.dialect == XML).then(|| database::number_after(new, earlier))?
    }

    fn uses_elsewhere(&self, dataset: &Dataset, checker: &dyn Checker) -> Vec<(String, Use)> {
        let mut links = database::links::all(dataset);
        links.iter_mut().for_each(|(_, place)| place.file = checker.path().display().to_string());
        links
    }

    fn hints_for(&self, dataset: &Dataset) -> Hints {
        // Stating any grouping tells a patch from one of the first release.
        let grouping = (dataset.dialect == XML).then(|| Node::leaf("", "every list"));
        Hints { dialect: Some(dataset.dialect), grouping, ..Hints::default() }
    }

    fn dialect_for(&self, extension: &str, current: &'static str) -> &'static str {
        match extension {
            "txt" => LIST,
            "xml" | module::EXTENSION => XML,
            _ => current,
        }
    }

    fn house_style(&self, dialect: &str) -> HouseStyle {
        HouseStyle { indent: "\t", final_newline: dialect == LIST, ..HouseStyle::default() }
    }

    fn file_set(&self) -> &dyn FileSet {
        self
    }

    fn grouping(&self) -> Option<&dyn Grouping> {
        Some(self)
    }

    fn tabular(&self) -> &dyn Tabular {
        self
    }

    fn renaming(&self) -> Option<&dyn loreport_ir::Renaming> {
        Some(self)
    }

    fn migration(&self) -> &dyn Migrate {
        self
    }
}
