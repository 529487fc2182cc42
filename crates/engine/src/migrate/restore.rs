//! The way back with a residue: the original, with the edits made to the output since.
//!
//! Each edited record is taken back twice, without and with its edits, and the difference between
//! the two is merged into the original. Whatever the output could not hold is in neither, and so
//! stays as it was.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_diff::{Pairing, Summary, are_versions};
use loreport_ir::entry::{Entry, Ledger, MappedRecord};
use loreport_ir::map::{Map, MapTable};
use loreport_ir::{DOCUMENT, Dataset, Node, Result};
use loreport_report::losses::{Loss, Outcome};

use super::records::identified;
use super::residue::Residue;
use super::route::Route;
use super::{edits, graft, ties};
use crate::{Input, OnConflict};

pub(super) struct Restored {
    pub(super) dataset: Dataset,
    /// How it differs from the original.
    pub(super) edits: Summary,
    /// The old and new label of each record that was recognised by its place or content alone.
    pub(super) renames: Vec<[String; 2]>,
    /// What the edits lost on the way.
    pub(super) losses: Vec<Loss>,
}

/// `input` is the output that `residue` was written for, as it is now, and `route` leads back.
pub(super) fn restore(
    route: Route,
    residue: &Residue,
    input: &Input,
    on_conflict: OnConflict,
    ledger: &mut Ledger<'_>,
) -> Result<Restored> {
    let edited = &input.dataset;
    let Residue { original, converted, .. } = residue;
    if converted.format != edited.format {
        return Err(residue.foreign(&format!("it was written for {} data", converted.format)));
    }
    if !are_versions(converted, edited) {
        return Err(residue.foreign("most of the records are different ones"));
    }
    let ties = ties::tie(converted, input, on_conflict)?;
    if loreport_diff::diff(converted, edited, route.source.schema(edited).as_ref()).is_empty() {
        return Ok(Restored {
            dataset: original.clone(),
            edits: Summary::default(),
            renames: Vec::new(),
            losses: Vec::new(),
        });
    }
    let mut map = ledger.map.clone();
    for &table in residue.way_back.tables.keys() {
        residue.way_back.pairs(table).for_each(|(key, word)| map.decide(table, key, &word.text));
    }
    let mut parts = vec![Vec::new(); original.records.len()];
    for (index, origin) in residue.origins.iter().enumerate() {
        origin.iter().for_each(|&origin| parts[origin].push(index));
    }
    let records = ties.pairs().map(|(was, now)| [&converted.records[was], &edited.records[now]]);
    let guesses = records.filter(|[was, now]| ties::is_guess(was, now));
    let renames =
        guesses.map(|versions| versions.map(|record| record.label().to_owned())).collect();
    let way = WayBack { route, residue, edited, ties, parts, map: &map };
    let versions = if route.is_between_games() {
        way.through_entries(ledger)
    } else {
        way.through_dialect(ledger)?
    };

    let mut mapped = way.assemble(versions);
    let kept = way.keep_required(&mut mapped);
    route.target.migration().fill_in(&mut mapped, original.dialect, ledger);
    // The original's books are the user's own choice.
    ledger.questions.remove(&MapTable::Books);
    mapped.sort_by_key(|record| record.fields.name == DOCUMENT);
    let dataset =
        identified(route.target, original, mapped.into_iter().map(|record| record.fields));
    let mut losses = way.new_losses()?;
    losses.extend(kept);
    losses.extend(way.lost_parts(&dataset));
    losses.extend(Loss::fills(ledger));
    let edits = loreport_diff::diff(original, &dataset, route.target.schema(original).as_ref());
    Ok(Restored { dataset, edits: edits.summary(), renames, losses })
}

struct WayBack<'a> {
    route: Route,
    residue: &'a Residue,
    edited: &'a Dataset,
    /// From the output as written to the output as edited.
    ties: Pairing,
    /// For each original record, the records of the output as written that stand for it.
    parts: Vec<Vec<usize>>,
    map: &'a Map,
}

/// Records in the original's format. A `from` past the original's records counts on through
/// those of the edited output, and is a new record.
struct RestoredVersions {
    unedited: Vec<MappedRecord>,
    edited: Vec<MappedRecord>,
}

impl WayBack<'_> {
    fn ledger(&self) -> Ledger<'_> {
        Ledger::new(self.map, Some(&self.residue.original))
    }

    /// A ledger for taking back records that stand for these of the original.
    fn ledger_for(&self, origins: impl Iterator<Item = Option<usize>>) -> Ledger<'_> {
        let records = &self.residue.original.records;
        let originals = origins.map(|origin| Some(&records.get(origin?)?.fields)).collect();
        Ledger { originals, ..self.ledger() }
    }

    /// What the record at `index` of the edited output stands for, as a `from` of [`RestoredVersions`].
    fn origin(&self, index: usize) -> Option<usize> {
        match self.ties.old_of[index] {
            Some(was) => self.residue.origins[was],
            None => Some(self.parts.len() + index),
        }
    }

    fn through_dialect(&self, ledger: &mut Ledger<'_>) -> Result<RestoredVersions> {
        let Route { target, dialect, .. } = self.route;
        let mut before = self.ledger_for(self.residue.origins.iter().copied());
        let mut unedited =
            target.migration().to_dialect(&self.residue.converted, dialect, &mut before)?;
        let mut after = self.ledger_for((0..self.edited.records.len()).map(|at| self.origin(at)));
        let mut edited = target.migration().to_dialect(self.edited, dialect, &mut after)?;
        pass_on_undecided([&before, &after], ledger);
        unedited
            .iter_mut()
            .for_each(|record| record.from = record.from.and_then(|at| self.residue.origins[at]));
        edited
            .iter_mut()
            .for_each(|record| record.from = record.from.and_then(|at| self.origin(at)));
        Ok(RestoredVersions { unedited, edited })
    }

    fn through_entries(&self, open: &mut Ledger<'_>) -> RestoredVersions {
        let Route { target, dialect, .. } = self.route;
        let [before, after] = [&self.residue.converted, self.edited].map(|dataset| {
            let mut by_record = vec![None; dataset.records.len()];
            for entry in self.route.entries(dataset, &mut self.ledger()) {
                let record = entry.record;
                by_record[record] = Some(entry);
            }
            by_record
        });
        let mut entries = target.migration().to_entries(&self.residue.original, &mut self.ledger());
        // Only an image that has the options as text can say that one was added or removed.
        let shows_options =
            |was: &usize| before[*was].as_ref().is_some_and(|image| !image.options.is_empty());
        for entry in &mut entries {
            if !self.parts[entry.record].iter().any(shows_options) {
                entry.options.clear();
            }
        }
        let aliases = super::route::round_trip(self.route, self.map);
        let ledger = || self.ledger_for((0..self.parts.len()).map(Some));
        let (mut earlier, mut later) = (ledger(), ledger());
        let unedited = target.migration().to_records(&entries, dialect, &mut earlier);
        let originals = entries.clone();
        for entry in &mut entries {
            let image = self.parts[entry.record].iter().filter_map(|&was| {
                Some((
                    before[was].as_ref()?,
                    self.ties.new_of[was].and_then(|now| after[now].as_ref()),
                ))
            });
            edits::carry(entry, &image.collect::<Vec<_>>(), &aliases);
        }
        let written = target.migration().to_records(&entries, dialect, &mut ledger());
        let mut held = HashMap::new();
        for entry in
            target.migration().to_entries(&self.route.dataset(&written), &mut self.ledger())
        {
            held.entry(written[entry.record].from).or_insert(entry);
        }
        for (entry, original) in entries.iter_mut().zip(&originals) {
            if let Some(held) = held.get(&Some(entry.record)) {
                edits::keep_displaced(entry, original, held);
            }
        }
        let new =
            after.into_iter().flatten().filter(|entry| self.ties.old_of[entry.record].is_none());
        entries.extend(new.map(|entry| Entry { record: self.parts.len() + entry.record, ..entry }));
        let edited = target.migration().to_records(&entries, dialect, &mut later);
        pass_on_undecided([&earlier, &later], open);
        RestoredVersions { unedited, edited }
    }

    /// The original's records, less the deleted, with the edits merged in and the new in place.
    fn assemble(&self, versions: RestoredVersions) -> Vec<MappedRecord> {
        let original = &self.residue.original;
        let schema = self.route.target.schema(original);
        let (unedited, mut edited) = (by_origin(versions.unedited), by_origin(versions.edited));

        // A new record follows the one that it follows in the output.
        let mut newcomers: HashMap<Option<usize>, Vec<Node>> = HashMap::new();
        let mut previous = None;
        for (index, record) in self.edited.records.iter().enumerate() {
            match self.origin(index) {
                _ if record.is_document() => {}
                Some(new) if new >= self.parts.len() => {
                    newcomers
                        .entry(previous)
                        .or_default()
                        .extend(edited.remove(&Some(new)).into_iter().flatten());
                }
                origin => previous = origin.or(previous),
            }
        }
        let mut after =
            |origin| newcomers.remove(&origin).into_iter().flatten().map(MappedRecord::supporting);
        let mut mapped: Vec<_> = after(None).collect();
        for (index, record) in original.records.iter().enumerate() {
            let is_deleted =
                self.parts[index].first().is_some_and(|&was| self.ties.new_of[was].is_none());
            if record.is_document() || !is_deleted {
                let [base, theirs] =
                    [&unedited, &edited].map(|version| version.get(&Some(index))?.first());
                let fields = match base.zip(theirs).filter(|(base, theirs)| base != theirs) {
                    Some((base, theirs)) => {
                        graft::merge(original, record, [base, theirs], schema.as_ref())
                    }
                    None => record.fields.clone(),
                };
                mapped.push(MappedRecord {
                    from: Some(index),
                    is_settled: fields == record.fields,
                    fields,
                });
                let companions = edited.get(&Some(index)).into_iter().flatten().skip(1);
                mapped.extend(companions.cloned().map(MappedRecord::supporting));
            }
            mapped.extend(after(Some(index)));
        }
        let known: HashSet<_> = unedited.get(&None).into_iter().flatten().collect();
        let supporting = edited.remove(&None).into_iter().flatten();
        mapped.extend(
            supporting
                .filter(|fields| fields.name != DOCUMENT && !known.contains(fields))
                .map(MappedRecord::supporting),
        );
        mapped
    }

    /// Puts back each field that an edit removed and that would get a placeholder, and says so.
    fn keep_required(&self, mapped: &mut [MappedRecord]) -> Vec<Loss> {
        let original = &self.residue.original;
        let mut filled = mapped.to_vec();
        self.route.target.migration().fill_in(&mut filled, original.dialect, &mut self.ledger());
        let filled = by_origin(filled);
        let mut losses = Vec::new();
        for MappedRecord { from, fields, .. } in
            mapped.iter_mut().filter(|record| !record.is_settled)
        {
            let Some((from, filled)) = from.zip(filled.get(from)) else { continue };
            let record = &original.records[from];
            let [present, required] = [&*fields, &filled[0]].map(|version| {
                version.children().iter().map(|field| field.name.clone()).collect::<HashSet<_>>()
            });
            for (at, field) in record.fields.children().iter().enumerate() {
                if required.contains(&field.name) && !present.contains(&field.name) {
                    let children = fields.children_mut();
                    children.insert(at.min(children.len()), field.clone());
                    losses.push(Loss {
                        record: record.label().to_owned(),
                        path: field.name.to_string(),
                        outcome: Outcome::Filled,
                        reason: "it is required, so the original's value stays".to_owned(),
                        value: field.text().to_owned(),
                        field: field.name.to_string(),
                    });
                }
            }
        }
        losses
    }

    /// The edits to choices' and conditions' own records that did not reach `restored`.
    fn lost_parts(&self, restored: &Dataset) -> Vec<Loss> {
        let mut lost: Vec<_> =
            self.parts.iter().flat_map(|parts| self.lost_with_parts(parts)).collect();
        let forward = self.route.reversed(self.edited.dialect);
        if !lost.is_empty()
            && let Ok(again) = forward.run(restored, &mut Ledger::new(&Map::default(), None))
        {
            let labels: HashSet<_> = again.dataset.items().map(|record| record.label()).collect();
            lost.retain(|loss| !labels.contains(&*loss.record));
        }
        lost
    }

    /// The edits to a choice's or a condition's own record that its modifiers do not carry.
    fn lost_with_parts(&self, parts: &[usize]) -> Vec<Loss> {
        let labels = |&was: &usize| {
            let now = self.ties.new_of[was].map(|now| self.edited.records[now].label());
            (self.residue.converted.records[was].label(), now)
        };
        let Some((main_was, main_now)) = parts.first().map(labels) else { return Vec::new() };
        let lost = parts[1..].iter().map(labels).filter_map(|(was, now)| {
            let now = now?;
            let (field, reason) = match main_now {
                None => ("", format!("it is a part of \"{main_was}\", which was deleted")),
                Some(main) if now == was || now == was.replacen(main_was, main, 1) => return None,
                Some(main) => (
                    "name",
                    format!("it is a part of \"{main}\", and this name does not carry back"),
                ),
            };
            Some(Loss {
                record: now.to_owned(),
                path: field.to_owned(),
                outcome: Outcome::Dropped,
                reason,
                value: now.to_owned(),
                field: "choices and conditions".to_owned(),
            })
        });
        lost.collect()
    }

    /// What converting the edited output loses, and converting the unedited one would not.
    fn new_losses(&self) -> Result<Vec<Loss>> {
        let of = |dataset| {
            self.route.run(dataset, &mut self.ledger()).map(|conversion| conversion.losses)
        };
        let (before, mut after) = (of(&self.residue.converted)?, of(self.edited)?);
        let renamed: HashMap<_, _> = (self.ties.pairs())
            .map(|(was, now)| {
                (self.edited.records[now].label(), self.residue.converted.records[was].label())
            })
            .collect();
        let known: HashSet<_> =
            before.iter().map(|loss| (&*loss.record, &*loss.field, &*loss.value)).collect();
        after.retain(|loss| {
            let label = renamed.get(&*loss.record).copied().unwrap_or(&loss.record);
            // `#` fields, which writing the output may have added, only say where things stand.
            let is_placement = loss.path.starts_with('#');
            let is_known = known.contains(&(label, &*loss.field, &*loss.value));
            loss.outcome != Outcome::Filled && !is_placement && !is_known
        });
        Ok(after)
    }
}

/// Gives `ledger` the stand-ins that the records need after their edits, and did not before.
fn pass_on_undecided([before, after]: [&Ledger<'_>; 2], ledger: &mut Ledger<'_>) {
    for (table, key) in after.undecided.difference(&before.undecided) {
        let advice = after.questions.get(table).and_then(|questions| questions.get(key));
        ledger.ask(*table, key, advice.map_or("", String::as_str));
        ledger.undecided.insert((*table, key.clone()));
    }
}

fn by_origin(mapped: Vec<MappedRecord>) -> HashMap<Option<usize>, Vec<Node>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    mapped
        .into_iter()
        .for_each(|record| groups.entry(record.from).or_default().push(record.fields));
    groups
}
