//! Chummer's data files: mentors, paragons, their layer files, and every other file of the shape
//! `chummer/section/item`.
//!
//! This crate is internal: only the `loreport` crate has a stable interface.

pub mod bonuses;
mod books;
mod check;
mod columns;
mod file_name;
mod game_data;
pub mod labels;
pub mod language;
pub mod layer;
mod migrate;
mod neighbours;
mod records;
mod references;
mod renames;
mod schema;
mod sr4;
mod tables;

use loreport_ir::columns::Tabular;
use loreport_ir::entry::Migrate;
use loreport_ir::{
    About, Checker, Dataset, Diagnostic, Document, Flag, Format, Hints, HouseStyle, Neighbour,
    Node, Result, Schema, Syntax,
};

pub use self::game_data::GameData;

const SR5: &str = "sr5";
/// The dialect of the original Chummer.
pub const SR4: &str = "sr4";
const CHUMMER2: &str = "chummer2";

/// The kind of both mentor spirits and paragons. Only the file's name tells them apart.
const MENTOR: &str = "mentor";

const ROOT: &str = "chummer";

static ABOUT: About = About {
    name: "chummer",
    title: "Chummer mentors, paragons and other data files (Shadowrun)",
    dialects: &[
        (SR5, "Chummer5a, and the documented form: records have ids"),
        (SR4, "the original Chummer: categories and no ids"),
        (CHUMMER2, "a 2013 rewrite with magician and adept fields"),
    ],
    extensions: &["xml"],
    archive_extension: None,
    is_fallback: false,
};

/// The Chummer format.
pub struct Chummer;

/// Whether `root` is that of a saved character. It is recognised only to be refused by name.
fn is_character(root: &Node) -> bool {
    root.name == "character"
        && ["appversion", "gameedition", "metatype"].iter().any(|name| root.child(name).is_some())
}

impl Format for Chummer {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn recognises(&self, document: &Document, _: &Hints) -> bool {
        let root = &document.root;
        let is_manifest = root.name == "manifest" && root.child("guid").is_some();
        document.syntax == Syntax::Xml
            && (root.name.eq_ignore_ascii_case(ROOT) || is_manifest || is_character(root))
    }

    fn read(&self, documents: &[Document], hints: &Hints) -> Result<Dataset> {
        let document = Document::sole(documents, Syntax::Xml, &ABOUT)?;
        if is_character(&document.root) && hints.dialect.is_none() {
            let message = "this is a Chummer character, which loreport does not read";
            let help = "loreport works on the game's data files, such as mentors.xml";
            return Err(Diagnostic::error("unrecognised", message).help(help).into());
        }
        records::read(document, hints)
    }

    fn notes(&self, documents: &[Document], hints: &Hints) -> Vec<Diagnostic> {
        match documents {
            [document] if hints.dialect.is_none() && sr4::is_old_custom_file(document) => {
                let message = "no record has an id, so this is read as a custom file for SR4";
                vec![
                    Diagnostic::note("read-as", message)
                        .remedy(Flag::To.which("chummer:sr5 migrates it")),
                ]
            }
            _ => Vec::new(),
        }
    }

    fn write(&self, dataset: &Dataset) -> Result<Vec<Document>> {
        Ok(vec![records::write(dataset)?])
    }

    fn schema(&self, dataset: &Dataset) -> Box<dyn Schema> {
        Box::new(schema::ChummerSchema::of(dataset))
    }

    fn check(&self, dataset: &Dataset, checker: &dyn Checker) -> Vec<Diagnostic> {
        check::check(dataset, checker)
    }

    fn neighbours(&self, dataset: &Dataset, checker: &dyn Checker) -> Vec<Neighbour> {
        neighbours::around(dataset, checker)
    }

    fn is_common_neighbour(&self, dataset: &Dataset, path: &std::path::Path) -> bool {
        neighbours::is_common(dataset, path)
    }

    fn house_style(&self, dialect: &str) -> HouseStyle {
        HouseStyle { indent: if dialect == SR5 { "  " } else { "\t" }, ..HouseStyle::default() }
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
