//! The rules for an output that exists already.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use loreport_diff::{Change, Diff, Op};
use loreport_ir::{
    DOCUMENT, Dataset, Diagnostic, Error, Format, Hints, Record, Result, Schema, Str, wording,
};

use super::Job;
use crate::input::{self, Input, UNRECOGNISED};
use crate::store::{FileSystem, is_standard_stream};
use crate::{ConvertOptions, ReadOptions};

impl Job<'_> {
    /// What the output holds now, if it is data of the format being written. Anything else that
    /// is there needs `--force`.
    pub(super) fn existing(&self) -> Result<Option<Input>> {
        let Some(start) = &occupied(Some(self.format), self.output) else { return Ok(None) };
        let format = self.dataset.format;
        let options = ReadOptions { from: None, ..self.options.read.clone() };
        let opened = Input::open(start, &options).or_else(|error| {
            let again = error.has_code(UNRECOGNISED).then(|| self.read_as_own(start));
            again.flatten().ok_or(error)
        });
        let reason = match opened {
            Ok(existing) if existing.dataset.format == format => return Ok(Some(existing)),
            Ok(other) => format!("it holds {} data, not {format}", other.dataset.format),
            Err(error) => {
                format!("it cannot be read as {format} data: {}", error.diagnostics[0].message)
            }
        };
        self.require_force(&reason, "").map(|()| None)
    }

    /// The file at `path`, read with the names that the new data has for its fields.
    fn read_as_own(&self, path: &Path) -> Option<Input> {
        let hints = Hints { dialect: None, ..self.format.hints_for(&self.dataset) };
        let file = input::parse(&FileSystem, path, 0).ok().filter(|_| !hints.map.fields.is_empty());
        let own = Input::from_files(path, self.format, vec![file?], &hints).ok()?;
        Some(own).filter(|own| own.dataset.items().next().is_some())
    }

    /// Keeps, unless forced, each file of `start` that the new data has nothing in place of.
    pub(super) fn keep_lacking_files(&mut self, start: &Dataset) -> Result<()> {
        let present: HashSet<_> = self.dataset.of_kind(DOCUMENT).map(Record::key).collect();
        let keys = start.of_kind(DOCUMENT).map(Record::key).filter(|key| !present.contains(key));
        let keys: Vec<_> = keys.collect();
        if self.options.force || present.is_empty() || keys.is_empty() {
            return Ok(());
        }
        let Some(folded) = self.format.fold(start, &keys) else { return Ok(()) };
        let kept = folded.of_kind(DOCUMENT).filter(|record| keys.contains(&record.key()));
        self.dataset.records.extend(kept.cloned());
        let documents = self.format.write(&self.dataset)?;
        self.dataset = self.format.read(&documents, &self.format.hints_for(&self.dataset))?;
        let note =
            |key| format!("kept the file `{key}`, which the input lacks; --force removes it");
        self.extras.notes.extend(keys.iter().map(note));
        Ok(())
    }

    /// Keeps, unless forced, what the new data's own files had no place for.
    pub(super) fn reconcile(&mut self, start: &Dataset) {
        let ConvertOptions { force, update, .. } = *self.options;
        if start.dialect == self.dataset.dialect
            && (update || !force)
            && let Some((dataset, kept)) = self.format.reconcile(&self.dataset, start, update)
        {
            self.dataset = dataset;
            self.extras.notes.extend((!update).then(|| format!("{kept}; --force replaces all")));
        }
    }

    /// Refuses, unless forced, to replace `existing` with data that looks unrelated to it.
    pub(super) fn require_related(&self, existing: &Dataset, diff: &Diff) -> Result<()> {
        let (was, now) = (existing.dialect, self.dataset.dialect);
        if was != now {
            let format = existing.format;
            let reason = format!("it is in the {was} dialect, and the new data in {now}");
            return self
                .require_force(&reason, &format!("--to {format}:{was} converts the data; "));
        }
        let is_loss = |it: &&Change| it.op() == Op::Removed && it.kind != DOCUMENT;
        let (lost, total) = (diff.changes.iter().filter(is_loss).count(), existing.items().count());
        if 2 * lost <= total {
            return Ok(());
        }
        let reason = format!("it would lose {lost} of its {}", wording::count(total, "record"));
        self.require_force(&reason, "--update adds and changes records and removes none; ")
    }

    /// Refuses, unless forced, to put a table's records among records of quite other kinds.
    pub(super) fn require_same_kinds(&self, existing: &Dataset, kinds: &[Str]) -> Result<()> {
        let is_shared = existing.records.iter().any(|record| kinds.contains(&record.fields.name));
        let Some(stranger) = existing.items().next().filter(|_| !is_shared) else { return Ok(()) };
        let brought = wording::series(kinds.iter().map(|kind| wording::plural(kind)), "or");
        let reason = format!("it holds {}, and no {brought}", wording::plural(stranger.kind()));
        self.require_force(&reason, "--update adds them; ")
    }

    pub(super) fn require_force(&self, reason: &str, other_way: &str) -> Result<()> {
        if self.options.force {
            return Ok(());
        }
        let problem = Diagnostic::error("needs-force", format!("not overwritten: {reason}"))
            .help(format!("{other_way}--force overwrites it; or name another output"));
        Err(Error::from(problem.in_file(self.output.display())))
    }
}

/// The path that opens whatever writing `output` would replace.
pub(super) fn occupied(format: Option<&dyn Format>, output: &Path) -> Option<PathBuf> {
    let gathered = format.map(|it| it.gather(output, &FileSystem)).unwrap_or_default();
    let has_content = |path: &Path| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    match gathered.into_iter().next() {
        _ if is_standard_stream(output) => None,
        _ if has_content(output) => Some(output.to_owned()),
        first if output.is_dir() => (first.is_some() || format.is_none()).then(|| output.into()),
        // The file named is new, but a companion of it would be overwritten.
        companion => companion.filter(|companion| has_content(companion)),
    }
}

/// `start` with the records of `new` added or changed, and nothing removed.
pub(super) fn update(start: &Dataset, new: &Dataset, schema: &dyn Schema) -> Result<Dataset> {
    // Likeness is no evidence here: a record that was left out must not pass for a renamed one.
    let pairing = loreport_diff::align_records(&start.records, &new.records);
    let mut records = start.records.clone();
    let mut additions = Vec::new();
    for (record, was) in new.records.iter().zip(pairing.old_of) {
        let is_same = |&was: &usize| {
            let (old, new) = (&records[was].identity, &record.identity);
            old.key() == new.key() || (old.name == new.name && !new.name.is_empty())
        };
        match was.filter(is_same) {
            Some(was) if record.is_document() => {
                let [old, new] =
                    [&records[was], record].map(|it| start.with_records(vec![it.clone()]));
                let mut changes = loreport_diff::diff(&old, &new, schema).changes;
                changes.iter_mut().for_each(|it| it.fields.retain(|it| it.op() != Op::Removed));
                records[was] =
                    loreport_diff::patch(&old, &changes, schema)?.dataset.records.remove(0);
            }
            Some(was) => records[was] = record.clone(),
            None => additions.push(record.clone()),
        }
    }
    records.extend(additions);
    records.sort_by_key(Record::is_document);
    Ok(start.with_records(records))
}
