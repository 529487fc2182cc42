//! The edited copy that a layer is made from, and the data file that it is a copy of.

use std::path::Path;
use std::rc::Rc;

use loreport_chummer::Chummer;
use loreport_chummer::layer::{LayerName, table_of};
use loreport_ir::{Diagnostic, Format, Hints, Node, Result};
use loreport_sheet::Import;

use super::base::{Base, data_file};
use super::folder::name_of;
use crate::ReadOptions;
use crate::input::{Input, Opened};
use crate::native::NativeFile;
use crate::store::FileSystem;

pub(super) struct Edited<'a> {
    pub(super) input: Input,
    pub(super) root: Node,
    pub(super) table: &'a str,
    pub(super) original: Rc<NativeFile>,
}

impl<'a> Edited<'a> {
    pub(super) fn open(path: &Path, base: &'a Base) -> Result<Self> {
        let (mut input, sheet) = match Opened::read(&FileSystem, path, &ReadOptions::default())? {
            Opened::Data(input) => (input, None),
            Opened::Sheet(sheet) => (sheet.clone().open()?, Some(sheet)),
        };
        let (table, mut root) = data_file(&input)?;
        let (table, original) = counterpart(base, &table, &input, &root)?;
        let original = base.files.open(original)?;
        if let Some(sheet) = sheet {
            let data = Chummer.read(&[original.document()], &Hints::default())?;
            match &sheet.exported {
                Some(exported) if !exported.dataset.items().eq(data.items()) => {
                    let (path, original) = (path.display(), original.path.display());
                    input.notes.push(format!(
                        "{path} was exported from other data than {original}; the layer holds \
                         those differences too"
                    ));
                }
                Some(_) => {}
                // A plain table says nothing of the columns and the kinds of record that it lacks.
                None => {
                    let imported = sheet.import(Import::onto(&Chummer, &data))?;
                    input =
                        Input { notes: imported.notes, ..sheet.input(&Chummer, imported.dataset) };
                    (_, root) = data_file(&input)?;
                }
            }
        }
        Ok(Self { input, root, table, original })
    }
}

/// The table of `base` that `edited`, which looks like `table`, is a copy of.
fn counterpart<'a>(
    base: &'a Base,
    table: &str,
    edited: &Input,
    root: &Node,
) -> Result<(&'a str, &'a Path)> {
    // A copy may be called anything, so only a data file's exact name or content counts against a
    // sole base.
    let name = name_of(&edited.path).to_lowercase();
    let is_surely = LayerName::parse(&format!("custom_{name}")).and_then(|it| it.table());
    let content = |root: &Node| Some(table_of("", root)).filter(|table| !table.is_empty());
    let sole = base.named().next().filter(|_| base.sole.is_some());
    let sole = sole.map(|(_, path)| base.files.open(path)).transpose()?;
    let may_be_any = sole.is_some_and(|sole| {
        let contents = content(&sole.parsed.root).zip(content(root));
        contents.is_none_or(|(own, copy)| own == copy)
            && is_surely.is_none_or(|it| name != format!("{it}.xml"))
    });
    base.named().find(|(own, _)| may_be_any || *own == table).ok_or_else(|| {
        let message = format!("this looks like a copy of {table}.xml, which is not the base");
        let problem = Diagnostic::error("not-a-base", message).in_file(edited.path.display());
        problem.help("name the data file that it was copied from as the base").into()
    })
}
