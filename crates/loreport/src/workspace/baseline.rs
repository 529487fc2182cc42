//! The version that a workspace is compared with: the data as it was read, or that in other files.

use loreport_engine::native::NativeFile;
use loreport_engine::read::open;
use loreport_ir::{Dataset, Diagnostic, Node, Record};
use loreport_sheet::notation;

use super::{Edit, RecordId, Step, Workspace};
use crate::{Error, Files, Result, Session};

impl Workspace {
    /// Has the tables and [`new_findings`](Self::new_findings) compare the data with that at the same paths in
    /// `files`, such as the game's own beside its house rules. Without any, that is the data as it was read.
    pub fn compare_with(&mut self, files: Option<impl Files + Send + 'static>) {
        self.earlier = files.map(|files| Box::new(files) as _);
        for open in &mut self.open {
            (open.baseline, open.origins) = Default::default();
        }
    }

    /// The edit that gives the record called `label` the field at `path` as it is in the version compared with.
    pub fn reversal(&self, label: &str, path: &[&str]) -> Result<Edit> {
        let (name, parents) = path.split_last().unwrap_or((&"", &[]));
        let fields = |record: &Record| -> Vec<Node> {
            record
                .fields
                .find(parents)
                .into_iter()
                .flat_map(|parent| parent.all(name))
                .cloned()
                .collect()
        };
        let mut edits = Vec::new();
        for (file, open) in self.open.iter().enumerate() {
            for (id, record) in open
                .ids
                .iter()
                .zip(&open.input.dataset.records)
                .filter(|(_, record)| record.label() == label)
            {
                let Some(earlier) =
                    self.origin(file, *id).map(fields).filter(|earlier| *earlier != fields(record))
                else {
                    continue;
                };
                edits.push(Edit::SetFields {
                    record: *id,
                    parent: parents.iter().map(|name| Step::first(name)).collect(),
                    name: (*name).to_owned(),
                    fields: notation::entries(&earlier, "\n", open.input.schema().model()),
                });
            }
        }
        let problem = match <[Edit; 1]>::try_from(edits) {
            Ok([edit]) => return Ok(edit),
            Err(edits) if edits.is_empty() => Diagnostic::error(
                "not-found",
                format!("no record \"{label}\" has another `{name}`"),
            ),
            Err(_) => Diagnostic::error(
                "ambiguous",
                format!("several records called \"{label}\" have another `{name}`"),
            )
            .help("change the one that you mean in its table"),
        };
        Err(Error::new(problem))
    }

    /// The dataset at `file` in the version compared with, if that has it.
    pub(super) fn baseline(&self, file: usize) -> Option<&Dataset> {
        let as_read = &self.open[file].as_read;
        let read = || {
            let Some(earlier) = &self.earlier else { return Some(as_read.dataset.clone()) };
            let is_same = |own: &NativeFile| {
                earlier
                    .read(&own.path)
                    .is_ok_and(|old| self.files.read(&own.path).is_ok_and(|new| old == new))
            };
            if matches!(as_read.files(), [only] if only.path == as_read.path && is_same(only)) {
                return Some(as_read.dataset.clone());
            }
            Some(
                open(Session::new(earlier.as_ref()).context(), &as_read.path, &self.options.read)
                    .ok()?
                    .dataset,
            )
        };
        self.open[file].baseline.get_or_init(read).as_ref()
    }

    /// What the record `id` of `file` is in the version compared with.
    pub(super) fn origin(&self, file: usize, id: RecordId) -> Option<&Record> {
        let (open, baseline) = (&self.open[file], self.baseline(file)?);
        let origins = open.origins.get_or_init(|| {
            if *baseline == open.as_read.dataset {
                return open.first_ids.iter().copied().zip(0..).collect();
            }
            let pairing =
                loreport_diff::align_records(&baseline.records, &open.input.dataset.records);
            pairing.pairs().map(|(was, now)| (open.ids[now], was)).collect()
        });
        Some(&baseline.records[*origins.get(&id)?])
    }
}
