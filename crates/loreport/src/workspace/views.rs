//! What a workspace shows of its data.

use loreport_engine::check::catalog::name_in_catalog;
use loreport_engine::check::{check_input, new_findings};
use loreport_engine::compare::{Differences, Pair};
use loreport_engine::files::Overlay;
use loreport_engine::{Context, Input};
use loreport_ir::wording::series;
use loreport_ir::{Diagnostic, Record};

use super::editor::{Editor, names};
use super::{Form, Open, PlacedFinding, RecordId, Step, Table, Workspace};
use crate::error::public;
use crate::{Data, Diff, Result, Session};

/// How many namesakes an error spells out.
const MOST_LISTED: usize = 8;

/// The one record among `inputs` that has `name` as its id, or else as its name: its dataset's position and its own.
pub(crate) fn position_of(
    inputs: &[&Input],
    name: &str,
    kind: Option<&str>,
) -> loreport_ir::Result<(usize, usize)> {
    let mut found: Vec<(usize, usize, &Record)> = Vec::new();
    let is_of_kind = |record: &Record| kind.is_none_or(|kind| record.kind() == kind);
    for (file, input) in inputs.iter().enumerate() {
        let schema = input.schema();
        // The records of an amend or a language file only point at others.
        if inputs.len() == 1 || schema.has_whole_records() {
            let is_called = |record: &Record| {
                record.key() == name
                    || (!name.is_empty()
                        && names(record, schema.as_ref()).iter().any(|own| own == name))
            };
            let records = input
                .dataset
                .records
                .iter()
                .enumerate()
                .filter(|(_, record)| is_of_kind(record) && is_called(record));
            found.extend(records.map(|(index, record)| (file, index, record)));
        }
    }
    if found.iter().any(|(.., record)| record.identity.id == name) {
        found.retain(|(.., record)| record.identity.id == name);
    }
    let problem = match found[..] {
        [(file, index, _)] => return Ok((file, index)),
        [] => {
            let labels = inputs
                .iter()
                .flat_map(|input| input.dataset.items())
                .filter(|record| is_of_kind(record))
                .map(Record::label);
            Diagnostic::error(
                "not-found",
                format!("there is no {} \"{name}\"", kind.unwrap_or("record")),
            )
            .suggest(name, labels)
        }
        _ => {
            let each = found.iter().take(MOST_LISTED).map(|(file, _, record)| {
                let id = if record.identity.id.is_empty() {
                    String::new()
                } else {
                    format!(" {}", record.identity.id)
                };
                format!("the {}{id} in {}", record.kind(), inputs[*file].path.display())
            });
            let problem = Diagnostic::error(
                "ambiguous",
                format!("\"{name}\" is the name of {}", series(each, "and")),
            );
            problem.help("give its kind, its own file or its id")
        }
    };
    Err(problem.about([name]).into())
}

impl Workspace {
    /// Every record with its id and its dataset's path, in order.
    pub fn records(&self) -> impl Iterator<Item = (RecordId, &std::path::Path, crate::Record<'_>)> {
        self.open.iter().flat_map(|Open { input, ids, .. }| {
            ids.iter()
                .zip(&input.dataset.records)
                .map(|(id, record)| (*id, input.path.as_path(), crate::Record(record)))
        })
    }

    /// The record with this id, unless it has been deleted.
    pub fn record(&self, id: RecordId) -> Result<crate::Record<'_>> {
        public(|| Ok(crate::Record(self.place(id)?.2)))
    }

    /// The record that has `name` as its id or its name. It is an error if several do.
    pub fn find(&self, name: &str, kind: Option<&str>) -> Result<RecordId> {
        let inputs: Vec<_> = self.open.iter().map(|open| &open.input).collect();
        public(|| position_of(&inputs, name, kind)).map(|(file, index)| self.open[file].ids[index])
    }

    /// The records as programs read them, which is what `show --format json` prints.
    pub fn common(&self) -> crate::common::Records {
        crate::common::Records::of(self.open.iter().map(|open| &open.input), |_| true)
    }

    /// A table for each kind of record in each dataset.
    pub fn tables(&self) -> Vec<Table> {
        (0..self.open.len())
            .flat_map(|file| self.editor(file).tables(&self.open[file].ids))
            .collect()
    }

    /// All the fields of a record, and the usual ones that it lacks.
    pub fn form(&self, id: RecordId) -> Result<Form> {
        let (file, _, record) = public(|| self.place(id))?;
        Ok(self.editor(file).form(record, id))
    }

    /// The field at `address` in plain words, were it set to `text`.
    pub fn explain(&self, id: RecordId, address: &[Step], text: &str) -> Result<Option<String>> {
        let (file, _, record) = public(|| self.place(id))?;
        let editor = self.editor(file);
        Ok(editor.hint(&public(|| editor.set(record, address, text))?, address))
    }

    /// The places that name a record, in the workspace and in the files around it.
    pub fn uses(&self, id: RecordId) -> Result<Vec<String>> {
        let (file, _, record) = public(|| self.place(id))?;
        let uses = self.catalog(file).uses(&name_in_catalog(&self.open[file].input), record);
        Ok(uses.iter().map(ToString::to_string).collect())
    }

    /// What the edits have changed since the data was read or saved.
    pub fn changes(&self) -> Result<Diff> {
        let mut found = Differences::from(public(|| {
            Pair::new(None, Some(self.open[0].as_read.clone()), Some(self.open[0].as_read.clone()))
        })?);
        found.pairs.clear();
        for open in self.open.iter().filter(|open| open.is_edited()) {
            let name = (self.open.len() > 1)
                .then(|| open.input.path.strip_prefix(&self.path).unwrap_or(&open.input.path));
            let name = name.map(|name| name.to_string_lossy().replace('\\', "/"));
            let edited = || crate::data::as_if_saved(&open.input);
            found
                .pairs
                .push(public(|| Pair::new(name, Some(open.as_read.clone()), Some(edited()?)))?);
        }
        found.is_one_dataset = self.open.len() == 1;
        Ok(Diff {
            versions: [self.path.display().to_string(), loreport_engine::save::EDITS.to_owned()],
            found,
            breakage: Vec::new(),
        })
    }

    /// What a check finds in the data as it is now.
    pub fn findings(&self) -> Result<Vec<PlacedFinding>> {
        self.check(check_input)
    }

    /// The errors and warnings that `old`, an earlier version of the workspace's one dataset, lacks.
    pub fn findings_since(&self, old: &Data) -> Result<Vec<PlacedFinding>> {
        self.check(|context, input| {
            new_findings(
                [context; 2],
                input.format,
                Some(&old.input.dataset),
                &input.dataset,
                &input.path,
            )
        })
    }

    /// What `find` finds in each dataset, among the files as they would be if they held the data.
    fn check(
        &self,
        find: impl Fn(Context<'_>, &Input) -> Vec<Diagnostic>,
    ) -> Result<Vec<PlacedFinding>> {
        let (mut inputs, mut contents) = (Vec::new(), Vec::new());
        for open in &self.open {
            if !open.is_edited() && self.options.layer.is_none() {
                inputs.push(open.as_read.clone());
                continue;
            }
            let input = public(|| crate::data::rendered(&open.input))?;
            if let [only] = input.files() {
                contents.push((&open.input.path, public(|| only.parsed.source.bytes())?));
            }
            inputs.push(input);
        }
        let files = Overlay::new(
            self.files.as_ref(),
            contents.iter().map(|(path, bytes)| (path.as_path(), Some(&bytes[..]))),
        );
        let (session, mut found) = (Session::new(&files), Vec::new());
        for (file, (open, input)) in self.open.iter().zip(&inputs).enumerate() {
            // Files may hold the records in another order than the one that they were given in.
            let pairing =
                loreport_diff::align_records(&open.input.dataset.records, &input.dataset.records);
            let ids: Vec<_> = pairing.old_of.iter().map(|old| Some(open.ids[(*old)?])).collect();
            let editor = Editor { input, ..self.editor(file) };
            found.extend(
                find(session.context(), input).iter().map(|finding| editor.placed(finding, &ids)),
            );
        }
        Ok(found)
    }
}
