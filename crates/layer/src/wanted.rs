//! Decides what Chummer is to load with the new layer, from the copy and the folder's earlier rules.
//!
//! A workbook knows what it was exported with, so only its edits count. Any other copy can say only
//! how it differs from the game's data.

use foldhash::HashSet;
use loreport_engine::read::Aim;
use loreport_ir::{Diagnostic, Error, Flag, Record};
use std::sync::Arc;

use loreport_chummer::Chummer;
use loreport_diff::Side;
use loreport_engine::check::Cells;
use loreport_engine::read::{Exported, Sheet};
use loreport_engine::write::{
    Author, Delivery, Incoming, Manner, RowTarget, Rows, differences, update,
};
use loreport_engine::{Destination, Input, Origin};
use loreport_ir::{Dataset, Format, Result};
use loreport_report::notes::{Layering, Note, Risk};
use loreport_sheet::Import;

/// One table before the new layer is made.
#[derive(Clone, Copy)]
pub(crate) struct LoadedTable<'a> {
    pub(crate) destination: &'a Destination<'a>,
    /// The game's own data.
    pub(crate) game: &'a Dataset,
    /// That data with the rules that the folder has now.
    pub(crate) layered: &'a Input,
    /// Whether the folder has files for the table.
    pub(crate) has_rules: bool,
    /// Whether all those rules came from the copy at hand, which may then change them freely.
    pub(crate) are_own_rules: bool,
    /// Whether to remove no record.
    pub(crate) update: bool,
    /// Whether to keep the rules that the copy lacks.
    pub(crate) keeps_rules: bool,
}

/// What Chummer is to load.
pub(crate) struct Wanted {
    pub(crate) dataset: Dataset,
    pub(crate) author: Author,
    /// Whether every rule is one that the copy has by itself.
    pub(crate) is_copy_alone: bool,
}

impl LoadedTable<'_> {
    /// What is wanted with `copy`. `delivery` gets the notes, and the record of an import.
    pub(crate) fn wanted(self, copy: &Input, aim: &Aim, delivery: &mut Delivery) -> Result<Wanted> {
        let Origin::Sheet(sheet) = &copy.origin else {
            delivery.notes.extend(copy.notes.iter().cloned());
            // The dialect is inferred from the fields, and a layer may change any of those.
            let mut dataset = self.game.with_records(copy.dataset.records.clone());
            if self.update {
                let schema = Chummer.schema(self.game);
                let prefer = self.destination.settings.on_conflict.winner().unwrap_or(Side::Ours);
                let (updated, conflicts) = update(self.game, &dataset, schema.as_ref(), prefer)?;
                delivery.notes.extend(self.destination.settled(
                    &conflicts,
                    &self.layered.path,
                    None,
                )?);
                dataset = updated;
            }
            return self.with_copy(dataset, Author::Copy(Box::new(copy.clone())), delivery);
        };
        match &sheet.exported {
            Some(exported) => self.with_workbook((sheet, exported), delivery),
            None => {
                delivery.notes.extend(sheet.notes.iter().cloned());
                self.with_table(sheet, aim, delivery)
            }
        }
    }

    fn with_workbook(
        self,
        workbook: (&Arc<Sheet>, &Exported),
        delivery: &mut Delivery,
    ) -> Result<Wanted> {
        let (destination, folder) = (self.destination, self.destination.output);
        // A folder that has lost its files has lost the imports too.
        let target = RowTarget {
            data: self.layered,
            imported_to: self.has_rules.then_some(folder),
            is_update: self.update,
            is_at_risk: true,
        };
        let rows = destination.rows_of_workbook(workbook, Some(target), folder)?;
        let mut input = rows.input(&Chummer);
        // The dialect is inferred from the fields, and a layer may change any of those.
        input.dataset.dialect = self.layered.dataset.dialect;
        let Rows { cells, is_applied, notes, record } = rows;
        delivery.notes.extend(input.notes.drain(..).chain(notes));
        delivery.import = record;
        let manner = if self.update && !is_applied { Manner::Update(None) } else { Manner::Edit };
        let mut incoming = Incoming {
            author: Some(Author::Sheet(Box::new(cells))),
            ..Incoming::of(&input, manner)
        };
        destination.settle(&mut incoming, self.layered, true, &mut delivery.notes)?;
        let author = incoming.author.expect("settling leaves the author");
        Ok(Wanted { dataset: incoming.dataset, author, is_copy_alone: false })
    }

    /// A plain table says nothing of the columns and the kinds of record that it lacks.
    fn with_table(self, sheet: &Arc<Sheet>, aim: &Aim, delivery: &mut Delivery) -> Result<Wanted> {
        // Rows that update the folder's own records are no copy of anything else.
        let base = if self.update { &self.layered.dataset } else { self.game };
        let onto = Import::onto(&Chummer, base);
        let read = |how| Cells::import(self.destination.context, sheet, how, aim);
        let (Cells { mut imported, .. }, notes, is_foreign) =
            read(Import { keep_missing: true, ..onto })?;
        delivery.notes.extend(notes);
        if is_foreign && !self.update {
            require_all_new(self.game, &imported.dataset).map_err(|error| {
                error.map(|problem| sheet.places.locate(problem)).in_file(sheet.path.display())
            })?;
        } else if !self.update {
            // Rows that are all new are house rules to add, and no copy of the game's table.
            let replacing = read(onto)?.0.imported;
            let is_all_new = replacing.kinds.iter().all(|kind| {
                let count = |dataset: &Dataset| dataset.of_kind(kind).count();
                count(&imported.dataset) == count(base) + count(&replacing.dataset)
            });
            imported = if is_all_new { imported } else { replacing };
        }
        delivery.notes.extend(imported.notes.iter().cloned().map(Note::Reading));
        let dataset = imported.dataset.clone();
        self.with_copy(
            dataset,
            Author::Sheet(Box::new(Cells { sheet: Arc::clone(sheet), imported })),
            delivery,
        )
    }

    /// Settles `copy`, in which every difference from the game's data is a rule.
    fn with_copy(self, copy: Dataset, author: Author, delivery: &mut Delivery) -> Result<Wanted> {
        let (destination, folder, schema) =
            (self.destination, self.destination.output, self.layered.schema());
        destination.permit_replacing(
            &Input::unsaved(folder, &Chummer, self.game.clone()),
            &copy,
            false,
        )?;
        let winner = if self.are_own_rules {
            Some(Side::Theirs)
        } else {
            destination.settings.on_conflict.winner()
        };
        let merged = loreport_diff::merge(
            [self.game, &self.layered.dataset, &copy],
            schema.as_ref(),
            winner.unwrap_or(Side::Ours),
        );
        if !self.are_own_rules {
            let cells = if let Author::Sheet(cells) = &author { Some(&**cells) } else { None };
            delivery.notes.extend(destination.settled(&merged.conflicts, folder, cells)?);
        }
        let lacking =
            differences([&merged.dataset, &copy], ["the folder", "your copy"], schema.as_ref());
        if lacking.is_empty() {
            return Ok(Wanted {
                dataset: copy,
                author,
                is_copy_alone: !self.update || self.are_own_rules || !self.has_rules,
            });
        }
        if self.keeps_rules {
            return Ok(Wanted {
                dataset: merged.dataset,
                author,
                is_copy_alone: self.are_own_rules,
            });
        }
        if !self.are_own_rules {
            destination.permit(folder, Risk::RulesLost(lacking.clone()))?;
        }
        delivery.notes.push(Layering::RulesLost(lacking).into());
        Ok(Wanted { dataset: copy, author, is_copy_alone: true })
    }
}

/// Refuses the rows of someone's own table that would change a record of the `game`'s by having its name.
fn require_all_new(game: &Dataset, result: &Dataset) -> Result<()> {
    let own: HashSet<_> = game.items().map(|record| &record.fields).collect();
    let names: HashSet<_> = game.items().map(|record| (record.kind(), record.label())).collect();
    let changed = result.items().filter(|record| {
        !own.contains(&record.fields) && names.contains(&(record.kind(), record.label()))
    });
    let problem = |record: &Record| {
        let problem =
            Diagnostic::error("taken-name", format!("the game has the {} already", record.title()));
        problem
            .at(record.fields.span)
            .help("give yours another name")
            .remedy(Flag::Update.which("changes the game's record"))
    };
    let problems: Vec<_> = changed.map(problem).collect();
    if problems.is_empty() { Ok(()) } else { Err(Error::verdict(problems)) }
}
