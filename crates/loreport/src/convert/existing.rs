//! The rules for an output that exists already.

use std::path::Path;

use loreport_diff::{Change, Diff, Op};
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Error, Result, Schema, wording};

use super::Job;
use crate::ReadOptions;
use crate::input::Input;
use crate::store::{FileSystem, is_standard_stream};

impl Job<'_> {
    /// What the output holds now, if it is data of the format being written. Anything else that
    /// is there needs `--force`.
    pub(super) fn existing(&self) -> Result<Option<Input>> {
        let gathered = self.format.gather(self.output, &FileSystem);
        let has_content =
            |path: &Path| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        let start = match gathered.first() {
            _ if is_standard_stream(self.output) => return Ok(None),
            _ if has_content(self.output) => self.output,
            Some(_) if self.output.is_dir() => self.output,
            // The file named is new, but a companion of it would be overwritten.
            Some(companion) if has_content(companion) => companion,
            _ => return Ok(None),
        };
        let format = self.dataset.format;
        let options = ReadOptions { from: None, ..self.options.read.clone() };
        let reason = match Input::open(start, &options) {
            Ok(existing) if existing.dataset.format == format => return Ok(Some(existing)),
            Ok(other) => format!("it holds {} data, not {format}", other.dataset.format),
            Err(error) => {
                format!("it cannot be read as {format} data: {}", error.diagnostics[0].message)
            }
        };
        self.require_force(&reason, "").map(|()| None)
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

    pub(super) fn require_force(&self, reason: &str, other_way: &str) -> Result<()> {
        if self.options.force {
            return Ok(());
        }
        let problem = Diagnostic::error("needs-force", format!("not overwritten: {reason}"))
            .help(format!("{other_way}--force overwrites it; or name another output"));
        Err(Error::from(problem.in_file(self.output.display())))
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
    records.sort_by_key(loreport_ir::Record::is_document);
    Ok(start.with_records(records))
}
