//! The edited copy that a layer is made from, and the data that the layer is to give.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use loreport_chummer::Chummer;
use loreport_chummer::layer::{LayerName, table_of};
use loreport_diff::Side;
use loreport_engine::carrier::{Exported, Sheet};
use loreport_engine::convert::conflicts_in_sheet;
use loreport_engine::differences::differences;
use loreport_engine::native::NativeFile;
use loreport_engine::open::{Opened, open_any};
use loreport_engine::settle::{self, Baseline, Policy, Settlement, settle};
use loreport_engine::{Context, Input, Origin, ReadOptions, sheets};
use loreport_ir::{Dataset, Diagnostic, Error, Format, Node, Result};
use loreport_report::notes::{Converting, Layering, Note};
use loreport_sheet::{Import, Imported};

use crate::base::{Base, data_file};
use crate::folder::name_of;

/// A copy of one of the game's data files.
pub(crate) struct Edited<'a> {
    pub(crate) input: Input,
    pub(crate) table: &'a str,
    pub(crate) original: Rc<NativeFile>,
}

/// One table before the new layer is made.
#[derive(Clone, Copy)]
pub(crate) struct Versions<'a> {
    /// The game's own data.
    pub(crate) game: &'a Dataset,
    /// That data with the rules that the folder has now.
    pub(crate) layered: &'a Dataset,
}

impl<'a> Edited<'a> {
    /// The copy at `path`, or each of those in the workbook of a folder that a layer can be about.
    pub(crate) fn open_each(path: &Path, base: &'a Base<'_>) -> Result<Vec<Self>> {
        let context = base.sources.context;
        let inputs = match open_any(context, path, &ReadOptions::default())? {
            Opened::Sheet(sheet) => match Self::plain_table(&sheet, base)? {
                Some(copy) => return Ok(vec![copy]),
                None => sheets::read_each(context, &sheet),
            },
            Opened::Data(input) => vec![Ok(input)],
        };
        let mut copies = Vec::new();
        for input in inputs {
            let input = input?;
            let is_unedited_part = match &input.origin {
                Origin::Sheet(sheet) if sheet.path_in_folder.is_some() => sheet
                    .exported
                    .as_ref()
                    .is_some_and(|exported| exported.dataset == input.dataset),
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
    fn plain_table(sheet: &Arc<Sheet>, base: &'a Base<'_>) -> Result<Option<Self>> {
        let name = sheet.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_meant = |table: &str| base.sole.is_some() || name.rsplit('_').next() == Some(table);
        match base.named().find(|(table, _)| is_meant(table)) {
            Some((table, original)) if sheet.is_plain() => {
                let input =
                    Input::from_sheet(sheet, &Chummer, Dataset::empty(Chummer.about(), None));
                Ok(Some(Self { input, table, original: base.sources.open(original)? }))
            }
            _ => Ok(None),
        }
    }

    fn new(input: Input, base: &'a Base<'_>) -> Result<Self> {
        let (table, root) = data_file(&input)?;
        let (table, original) = counterpart(base, &table, &input, &root)?;
        Ok(Self { input, table, original: base.sources.open(original)? })
    }

    /// Replaces the copy's data with the data that the layer is to give. With `update`, that keeps
    /// every record and the folder's earlier rules.
    pub(crate) fn settle(
        &mut self,
        context: Context<'_>,
        versions: Versions<'_>,
        update: bool,
        policy: Policy<'_>,
    ) -> Result<()> {
        let Versions { game, layered } = versions;
        let schema = Chummer.schema(game);
        let sheet = match &self.input.origin {
            Origin::Sheet(sheet) => Some(Arc::clone(sheet)),
            _ => None,
        };
        let wanted = match sheet.as_ref().map(|sheet| (sheet, &sheet.exported)) {
            Some((sheet, Some(exported))) => {
                self.settle_workbook(context, (sheet, exported), versions, update, policy)?
            }
            // A plain table says nothing of the columns and the kinds of record that it lacks.
            Some((sheet, None)) => {
                let onto = Import::onto(&Chummer, if update { layered } else { game });
                let added_to =
                    sheets::import(context, sheet, Import { keep_missing: true, ..onto })?;
                let replacing = sheets::import(context, sheet, onto)?;
                // Rows that are all new are house rules to add, and no copy of the game's table.
                let is_all_new = replacing.kinds.iter().all(|kind| {
                    let count = |dataset: &Dataset| dataset.of_kind(kind).count();
                    count(&added_to.dataset) == count(game) + count(&replacing.dataset)
                });
                let imported =
                    if update || (is_all_new && !policy.force) { added_to } else { replacing };
                require_aligned(sheet, &imported, policy)?;
                self.input.notes = imported.notes.into_iter().map(Note::Reading).collect();
                settle::replace(game, &imported.dataset, schema.as_ref(), policy)?;
                imported.dataset
            }
            None if update => {
                let copy = settle::update(game, &self.input.dataset, schema.as_ref())?;
                with_changes([game, layered, &copy])
            }
            None => {
                // The dialect is inferred from the fields, and a layer may change any of those.
                let copy = game.with_records(self.input.dataset.records.clone());
                settle::replace(game, &copy, schema.as_ref(), policy)?;
                self.input.dataset.clone()
            }
        };
        if !update && layered != game {
            let with_rules = with_changes([game, layered, &wanted]);
            let names = ["the folder", "your copy"];
            let lost = differences([&with_rules, &wanted], names, schema.as_ref(), None);
            if !lost.is_empty() {
                self.input.notes.push(Layering::RulesLost(lost).into());
            }
        }
        self.input.dataset = wanted;
        Ok(())
    }

    /// The game's data with a workbook's edits, and with the folder's rules that it shows.
    fn settle_workbook(
        &mut self,
        context: Context<'_>,
        (sheet, exported): (&Arc<Sheet>, &Exported),
        Versions { game, layered }: Versions<'_>,
        update: bool,
        policy: Policy<'_>,
    ) -> Result<Dataset> {
        let how = Import {
            keep_missing: update,
            locates_all: true,
            others: &game.records,
            ..exported.import()
        };
        let imported = sheets::import(context, sheet, how)?;
        require_aligned(sheet, &imported, policy)?;
        let cells = imported.dataset;
        // A workbook from `layer apply` was exported with rules in it. A baseline without them makes
        // them count as edits, and any other difference from the game is the workbook's age. One
        // that does not say what it was made from has the rules of this folder, if any.
        let without_own_rules = || with_changes([layered, &exported.dataset, game]);
        let baseline = Baseline::from(exported.source.clone().unwrap_or_else(without_own_rules));
        let schema = Chummer.schema(game);
        let settled = match settle(Some(&baseline), game, cells.clone(), schema.as_ref(), policy)? {
            Settlement::Write(settled) => settled.dataset,
            Settlement::Conflicts(conflicts) => {
                return Err(conflicts_in_sheet(&conflicts, sheet, &self.original.path, &cells));
            }
        };
        let names = ["the workbook", "the game's data"];
        let stale = differences([&cells, &settled], names, schema.as_ref(), Some(&sheet.places));
        if !stale.is_empty() {
            let (output, workbook) = (self.original.path.clone(), sheet.path.clone());
            let newer = Converting::NewerWorkStays { output, workbook, was_imported: false };
            self.input.notes.extend([newer.into(), Converting::StillDiffers(stale).into()]);
        }
        if !update {
            return Ok(settled);
        }
        // An edit that sets a rule back to the game's value is still an edit.
        Ok(with_changes([&exported.dataset, &with_changes([game, layered, &settled]), &cells]))
    }
}

/// Refuses, unless forced, a sheet whose columns have slipped against each other.
fn require_aligned(sheet: &Sheet, imported: &Imported, policy: Policy<'_>) -> Result<()> {
    let slips = imported.findings.iter().filter(|finding| finding.code == "slipped-rows");
    let mut slips: Vec<_> =
        slips.map(|slip| sheet.places.locate(slip.clone()).in_file(sheet.path.display())).collect();
    if slips.is_empty() || policy.force {
        return Ok(());
    }
    let refusal = Diagnostic::note("edits-refused", "nothing was written");
    slips.push(refusal.help("if the values are where you want them, give --force"));
    Err(Error::verdict(slips))
}

/// `target` with the changes that lead from `from` to `to`. Where the two disagree, those win.
fn with_changes([from, target, to]: [&Dataset; 3]) -> Dataset {
    loreport_diff::merge([from, target, to], Chummer.schema(target).as_ref(), Side::Theirs).dataset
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
