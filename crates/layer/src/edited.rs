//! The edited copy that a layer is made from.

use std::path::Path;
use std::sync::Arc;

use loreport_chummer::Chummer;
use loreport_chummer::layer::{LayerName, table_of};
use loreport_engine::files::folder_of;
use loreport_engine::read::{Aim, Opened, Sheet, has_edits, open_any, read_each};
use loreport_engine::{Input, Origin, ReadOptions};
use loreport_ir::{Dataset, Diagnostic, Format, Node, Result};

use crate::base::{Base, data_file};
use crate::sources::name_of;

/// A copy of one of the game's data files.
pub(crate) struct Edited<'a> {
    pub(crate) input: Input,
    pub(crate) table: &'a str,

    /// Which of its tables are meant, if it is someone's own sheet.
    pub(crate) aim: Aim,
}

impl<'a> Edited<'a> {
    /// The copy at `path`, or each of those in the workbook of a folder that a layer can be about.
    pub(crate) fn open_each(
        path: &Path,
        base: &'a Base<'_>,
        options: &ReadOptions,
    ) -> Result<Vec<Self>> {
        let context = base.sources.context;
        let inputs = match open_any(context, path, options)? {
            Opened::Sheet(sheet) if sheet.is_plain() && !sheet.is_own() => {
                return Self::own_tables(&sheet, base);
            }
            Opened::Sheet(sheet) => match Self::named_table(&sheet, base) {
                Some(copy) => return Ok(vec![copy]),
                None => read_each(&sheet),
            },
            Opened::Data(input) => vec![Ok(input)],
        };
        let mut copies = Vec::new();
        for input in inputs {
            let input = input?;
            let is_unedited_part = match &input.origin {
                Origin::Sheet(sheet) if sheet.path_in_folder.is_some() => !has_edits(sheet),
                _ => false,
            };
            match Self::new(input, base) {
                // The folder may have held other things than the game's tables.
                Err(_) if is_unedited_part => {}
                copy => copies.push(copy?),
            }
        }
        Ok(copies)
    }

    /// `sheet` as rows of the table that the base or the sheet's name points to, if it does not say
    /// itself what it holds. Its rows are read once that table's data is at hand.
    fn named_table(sheet: &Arc<Sheet>, base: &'a Base<'_>) -> Option<Self> {
        let name = sheet.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_meant = |table: &str| base.sole.is_some() || name.rsplit('_').next() == Some(table);
        let table = base.named().find(|(table, _)| sheet.is_plain() && is_meant(table));
        let aim = |path| Aim::new(base.sources.context, &Chummer, path, Some(path));
        table.map(|table| Self::rows_for(sheet, table.0, aim(table.1)))
    }

    /// Someone's own sheet, as rows for each of the game's files that it has a table for.
    fn own_tables(sheet: &Arc<Sheet>, base: &'a Base<'_>) -> Result<Vec<Self>> {
        if let Some(copy) = Self::named_table(sheet, base) {
            return Ok(vec![copy]);
        }
        let data = base.tables.values().next().map(|file| folder_of(file));
        let aims =
            sheet.aims(&Chummer, &Aim::new(base.sources.context, &Chummer, Path::new(""), data))?;
        let lacks =
            |what: String| Diagnostic::error("not-a-base", what).in_file(sheet.path.display());
        if aims.is_empty() {
            return Err(lacks("this holds no table".to_owned()).into());
        }
        let copies = aims.into_iter().map(|aim| {
            let file = aim.file.unwrap_or_default();
            let table = base.named().find(|(table, _)| *table == file).ok_or_else(|| {
                lacks(format!("this has a table for {file}.xml, which the base lacks"))
                    .help("name Chummer's whole `data` folder as the base")
            })?;
            Ok(Self::rows_for(sheet, table.0, aim))
        });
        copies.collect()
    }

    fn rows_for(sheet: &Arc<Sheet>, table: &'a str, aim: Aim) -> Self {
        let input = Input::from_sheet(sheet, &Chummer, Dataset::empty(Chummer.about(), None));
        Self { input, table, aim }
    }

    fn new(input: Input, base: &'a Base<'_>) -> Result<Self> {
        let (table, root) = data_file(&input)?;
        let (table, _) = counterpart(base, &table, &input, &root)?;
        Ok(Self { input, table, aim: Aim::default() })
    }
}

/// The table of `base` that `edited`, which looks like `table`, is a copy of.
fn counterpart<'a>(
    base: &'a Base<'_>,
    table: &str,
    edited: &Input,
    root: &Node,
) -> Result<(&'a str, &'a Path)> {
    // A copy may be called anything, so only a data file's exact name or content counts against a
    // sole base.
    let name = name_of(edited.own_name()).to_lowercase();
    let is_surely = LayerName::parse(&format!("custom_{name}")).and_then(|layer| layer.table());
    let content = |root: &Node| Some(table_of("", root)).filter(|table| !table.is_empty());
    let sole =
        base.sole.as_ref().map(|table| base.sources.open(&base.tables[table])).transpose()?;
    let may_be_any = edited.own_name() == edited.path
        && sole.is_some_and(|sole| {
            let contents = content(&sole.parsed.root).zip(content(root));
            contents.is_none_or(|(own, copy)| own == copy)
                && is_surely.is_none_or(|stem| name != format!("{stem}.xml"))
        });
    base.named().find(|(own, _)| may_be_any || *own == table).ok_or_else(|| {
        let message = format!("this looks like a copy of {table}.xml, which is not the base");
        let problem = Diagnostic::error("not-a-base", message).in_file(edited.path.display());
        problem.help("name the data file that it was copied from as the base").into()
    })
}
