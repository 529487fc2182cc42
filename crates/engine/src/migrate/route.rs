//! One conversion, there and back again: the way back shows what did not arrive.

use foldhash::HashMap;
use loreport_import::{Goal, supply_defaults};
use loreport_ir::entry::{Entry, Ledger, MappedRecord, NOT_RESCALED};
use loreport_ir::map::{DEFAULTS, Map, MapTable};
use loreport_ir::{DOCUMENT, Dataset, Format, Record, Result};
use loreport_report::losses::{Arrivals, Loss};

use super::records::{as_written, identified};
use super::{measure, vocabulary};
use crate::stored::map_file::built_in_map;

/// From one format to a dialect of the same or another.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub(super) source: &'static dyn Format,
    pub(super) target: &'static dyn Format,
    pub(super) dialect: &'static str,
}

/// What a [`Route`] makes of a dataset.
pub(super) struct Conversion {
    pub(super) dataset: Dataset,
    /// For each record, the position of the source's record that it stands for.
    pub(super) origins: Vec<Option<usize>>,
    pub(super) losses: Vec<Loss>,
    pub(super) arrivals: Arrivals,
}

impl Route {
    pub(super) fn is_between_games(self) -> bool {
        self.source.about().name != self.target.about().name
    }

    /// The way back, to the source's `dialect`.
    pub(super) fn reversed(self, dialect: &'static str) -> Self {
        Self { source: self.target, target: self.source, dialect }
    }

    pub(super) fn run(self, source: &Dataset, ledger: &mut Ledger<'_>) -> Result<Conversion> {
        let (mut mapped, returned) = if self.is_between_games() {
            self.between_games(source, ledger)
        } else {
            self.between_dialects(source, ledger)?
        };
        self.target.migration().fill_in(&mut mapped, self.dialect, ledger);
        self.supply_defaults(&mut mapped, ledger)?;
        let documents = self.documents(source, &returned);
        let schema = self.source.schema(source);
        let target = if self.is_between_games() { self.target.about().name } else { self.dialect };
        let (mut losses, mut arrivals) =
            measure::losses(source, returned, documents, schema.as_ref(), ledger, target);
        arrivals.fillers = ledger.fills.iter().filter(|fill| fill.path != "id").count();
        losses.extend(Loss::fills(ledger));
        mapped.sort_by_key(|record| record.fields.name == DOCUMENT);
        let origins = mapped.iter().map(|record| record.from).collect();
        Ok(Conversion { dataset: self.dataset(&mapped), origins, losses, arrivals })
    }

    /// Gives `mapped` the map's defaults for fields of the target. The defaults that serve every
    /// format only stand in for what another game requires, which filling in has seen to.
    fn supply_defaults(self, mapped: &mut [MappedRecord], ledger: &mut Ledger<'_>) -> Result<()> {
        if ledger.home.is_some() || !ledger.map.tables.contains_key(&MapTable::Defaults) {
            return Ok(());
        }
        let mut map = ledger.map.clone();
        if self.is_between_games() {
            let defaults = map.tables.entry(MapTable::Defaults).or_default();
            defaults.retain(|key, _| DEFAULTS.iter().all(|(shared, _)| shared != key));
        }
        let model = &Dataset::empty(self.target.about(), Some(self.dialect));
        let target = Goal::new(self.target, model, &map);
        let mut records: Vec<_> = mapped.iter_mut().map(|record| &mut record.fields).collect();
        for supplied in supply_defaults(target, &mut records)? {
            let reason = "the map's [defaults] has it";
            ledger.fill(&supplied.record, &supplied.field, &supplied.value, reason);
        }
        Ok(())
    }

    /// The entries of `source` in the map's vocabulary.
    pub(super) fn entries(self, source: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
        let mut entries = self.source.migration().to_entries(source, ledger);
        let built_in = built_in_map(self.target);
        entries.iter_mut().for_each(|entry| vocabulary::reword_entry(entry, &built_in, ledger));
        entries
    }

    /// `mapped` as a dataset of the target.
    pub(super) fn dataset(self, mapped: &[MappedRecord]) -> Dataset {
        let format = self.target.about().name;
        let empty = Dataset { format, dialect: self.dialect, records: Vec::new() };
        identified(self.target, &empty, mapped.iter().map(|record| record.fields.clone()))
    }

    /// Returns the `document` records that come back. They include what any fresh file has, such
    /// as the element around the records, so that this is not reported as lost.
    fn documents(self, source: &Dataset, returned: &[MappedRecord]) -> Vec<Record> {
        if source.document().is_none() {
            return Vec::new();
        }
        let documents =
            returned.iter().map(|record| &record.fields).filter(|fields| fields.name == DOCUMENT);
        let records = source.items().map(|record| &record.fields).chain(documents).cloned();
        let written = as_written(self.source, &identified(self.source, source, records));
        written
            .into_iter()
            .flat_map(|dataset| dataset.records)
            .filter(Record::is_document)
            .collect()
    }

    /// The target's records, and what they come back as.
    fn between_games(
        self,
        source: &Dataset,
        ledger: &mut Ledger<'_>,
    ) -> (Vec<MappedRecord>, Vec<MappedRecord>) {
        let entries = self.entries(source, ledger);
        for cost in entries.iter().flat_map(|entry| [&entry.cost, &entry.level_cost]).flatten() {
            ledger.caveat(cost.place, NOT_RESCALED);
        }
        let mapped = self.target.migration().to_records(&entries, self.dialect, ledger);

        let way_back = ledger.way_back.clone();
        let mut scratch = Ledger::new(&way_back, Some(source));
        let back = self.reversed(source.dialect);
        let mut awaited = vec![None; source.records.len()];
        entries.iter().for_each(|entry| awaited[entry.record] = Some(entry));
        let mut returned = back.entries(&self.dataset(&mapped), &mut scratch);
        returned.retain_mut(|entry| {
            let Some(sent) = mapped[entry.record].from.and_then(|from| awaited[from].take()) else {
                return false;
            };
            entry.record = sent.record;
            // Each modifier that arrived has been declared approximated, and the rest are drops.
            entry.modifiers.clear();
            restore_locale(entry, sent, ledger);
            keep_rules_text(entry, sent, ledger);
            // Of one prerequisite, "all" and "any" say the same.
            if let Some((own, sent)) = entry.prerequisites.as_mut().zip(sent.prerequisites.as_ref())
                && own.value.needs.len() == 1
            {
                own.value.is_any = sent.value.is_any;
            }
            true
        });
        (mapped, self.source.migration().to_records(&returned, source.dialect, &mut scratch))
    }

    fn between_dialects(
        self,
        source: &Dataset,
        ledger: &mut Ledger<'_>,
    ) -> Result<(Vec<MappedRecord>, Vec<MappedRecord>)> {
        let mapped = self.source.migration().to_dialect(source, self.dialect, ledger)?;
        let mut scratch = Ledger::new(&ledger.way_back, Some(source));
        let mut returned = self.source.migration().to_dialect(
            &self.dataset(&mapped),
            source.dialect,
            &mut scratch,
        )?;
        returned
            .iter_mut()
            .for_each(|record| record.from = record.from.and_then(|at| mapped[at].from));
        Ok((mapped, returned))
    }
}

/// Marks rules text as kept if its words come back, in whatever field or markup.
fn keep_rules_text(returned: &Entry, sent: &Entry, ledger: &mut Ledger<'_>) {
    if let Some((returned, text)) = returned.rules_text().zip(sent.rules_text())
        && returned.split_whitespace().eq(text.split_whitespace())
    {
        let labels = sent.options.iter().map(|option| &option.label);
        let texts = sent.description.iter().chain(&sent.drawback).chain(labels);
        texts.for_each(|text| ledger.keep(text.place));
    }
}

/// Gives a name its language back, after a trip through a format that has no languages.
fn restore_locale(returned: &mut Entry, sent: &Entry, ledger: &mut Ledger<'_>) {
    let ([name], Some(sent)) = (returned.names.as_mut_slice(), sent.name()) else { return };
    if name.locale.is_none() && sent.locale.is_some() {
        name.locale.clone_from(&sent.locale);
        if !sent.is_english() {
            ledger.caveat(sent.text.place, "the target does not say which language a name is in");
        }
    }
}

/// Maps each skill of the built-in map to the name that it has after a round trip. If `Blades` and
/// `Clubs` have both become `Fighting`, both come back as the one that was used first.
pub(super) fn round_trip(way_back: Route, map: &Map) -> HashMap<String, String> {
    let there = built_in_map(way_back.source);
    let pairs = there.pairs(MapTable::Skills).filter_map(|(old, new)| {
        Some((old.to_owned(), map.word(MapTable::Skills, &new.text)?.text.clone()))
    });
    pairs.collect()
}
