//! The one editor: open datasets under stable record ids, batches of edits with undo, and saving.
//!
//! ```
//! use loreport::workspace::{Edit, address};
//! use loreport::{MemoryFiles, Workspace};
//!
//! let mut files = MemoryFiles::new();
//! files.insert("effects.txt", "Dim [Notice -2]\nTorch [Ignore #Dim]\n");
//!
//! let mut workspace = Workspace::open_in(files.clone(), "effects.txt", &Default::default())?;
//! let record = workspace.find("Dim", None)?;
//! workspace.apply(vec![Edit::Set { record, address: address("name"), text: "Dusk".into() }])?;
//! workspace.plan(&Default::default())?.commit_to_memory(&mut files)?;
//! assert_eq!(files.get("effects.txt"), Some(&b"Dusk [Notice -2]\nTorch [Ignore #Dusk]\n"[..]));
//! # Ok::<(), loreport::Error>(())
//! ```

pub(crate) mod address;
mod baseline;
mod edit;
pub(crate) mod editor;
mod entities;
mod findings;
mod following;
mod saving;
mod stored;
mod views;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use loreport_engine::Input;
use loreport_engine::check::catalog::{self, name_in_catalog};
use loreport_ir::{Diagnostic, Record};
use loreport_shape::{Catalog, Shape};
use serde::{Deserialize, Serialize};

pub use self::address::{Address, Step, address};
pub use self::edit::{Applied, Edit};
use self::editor::Editor;
pub use self::editor::{
    Addition, Column, Form, FormField, FormInput, OwnList, PlacedFinding, Prompt, Row, Table,
};
pub use self::saving::SaveOptions;
pub(crate) use self::views::position_of;
use crate::error::public;
use crate::{Files, ReadOptions, Result, Session};

/// Names a record for as long as its workspace lasts, whatever is edited, added or deleted.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schemas", derive(ts_rs::TS))]
pub struct RecordId(pub u32);

impl RecordId {
    /// This id, leaving the next in its place.
    fn take(&mut self) -> Self {
        self.0 += 1;
        Self(self.0 - 1)
    }
}

/// How to open a workspace.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// How to read the files.
    pub read: ReadOptions,
    /// A Chummer custom-data folder, which need not exist yet. The data is then shown with its rules,
    /// and edits are saved as rules there.
    pub layer: Option<PathBuf>,
    /// Open all the data that there is under the path, and [list](Workspace::passed_over) the rest instead of
    /// stopping at it.
    pub passes_over: bool,
}

/// A file, a module or a game's folder that is open for editing. No file changes until it is saved.
pub struct Workspace {
    files: Box<dyn Files + Send>,
    /// The files of the version that it is compared with, unless that is the data as it was read.
    earlier: Option<Box<dyn Files + Send>>,
    path: PathBuf,
    options: OpenOptions,
    open: Vec<Open>,
    passed_over: Vec<crate::describe::OtherFile>,
    next_id: RecordId,
    /// The batches since the last save, each with the state before it.
    done: Vec<(Vec<Edit>, State)>,
    undone: Vec<Vec<Edit>>,
}

/// One dataset of a workspace.
struct Open {
    as_read: Input,
    /// The id of each record as it was read.
    first_ids: Vec<RecordId>,
    /// With the edits.
    input: Input,
    ids: Vec<RecordId>,
    /// Learned from the data as it was read, so that an edit does not change what the next one does.
    shape: OnceLock<Shape>,
    /// It and the files around it, unless another dataset's catalog has it.
    catalog: OnceLock<Catalog>,
    /// Whether it has ever been edited, so that a catalog may have another version of it.
    was_edited: bool,
    /// Its data in the version compared with, and each record's position there.
    baseline: OnceLock<Option<loreport_ir::Dataset>>,
    origins: OnceLock<foldhash::HashMap<RecordId, usize>>,
}

impl Open {
    fn new(input: Input, ids: Vec<RecordId>) -> Self {
        Self {
            as_read: input.clone(),
            first_ids: ids.clone(),
            input,
            ids,
            shape: OnceLock::new(),
            catalog: OnceLock::new(),
            was_edited: false,
            baseline: OnceLock::new(),
            origins: OnceLock::new(),
        }
    }

    fn is_edited(&self) -> bool {
        self.input.dataset != self.as_read.dataset
    }
}

/// What a batch of edits has replaced.
struct State {
    /// For each dataset.
    datasets: Vec<Earlier>,
    next_id: RecordId,
}

enum Earlier {
    /// The records that differ now, each after its position.
    Some(Vec<(usize, Record)>),
    /// All records and their ids, if one was added or deleted.
    All(Vec<Record>, Vec<RecordId>),
}

impl Earlier {
    /// What it takes to get from `open` back to these `records` and `ids`. The differences go into `applied`.
    fn of(
        (records, ids): (Vec<Record>, Vec<RecordId>),
        open: &Open,
        applied: &mut Applied,
    ) -> Self {
        let now = &open.input.dataset.records;
        if ids == open.ids {
            let changed: Vec<_> = records
                .into_iter()
                .enumerate()
                .filter(|(index, record)| *record != now[*index])
                .collect();
            applied.changed.extend(changed.iter().map(|(index, _)| ids[*index]));
            return Self::Some(changed);
        }
        let now: foldhash::HashMap<_, _> = open.ids.iter().zip(now).collect();
        for (id, record) in ids.iter().zip(&records) {
            match now.get(id) {
                None => applied.removed.push(*id),
                Some(now) => applied.changed.extend((*now != record).then_some(*id)),
            }
        }
        Self::All(records, ids)
    }
}

impl Workspace {
    /// Opens a dataset on the disk, or all those under a folder.
    #[cfg(feature = "disk")]
    pub fn open(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self> {
        Self::open_in(crate::Disk, path, options)
    }

    /// As [`open`](Self::open), among any `files`.
    pub fn open_in(
        files: impl Files + Send + 'static,
        path: impl AsRef<Path>,
        options: &OpenOptions,
    ) -> Result<Self> {
        let path = loreport_engine::files::in_stored_case(&files, path.as_ref());
        let (earlier, open, passed_over, next_id, done, undone) = Default::default();
        let mut workspace = Self {
            files: Box::new(files),
            path,
            options: options.clone(),
            earlier,
            open,
            passed_over,
            next_id,
            done,
            undone,
        };
        for input in public(|| workspace.read())? {
            let ids = input.dataset.records.iter().map(|_| workspace.next_id.take()).collect();
            workspace.open.push(Open::new(input, ids));
        }
        Ok(workspace)
    }

    /// The path that was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The files that are not open, if the options said to [pass over](OpenOptions::passes_over) those.
    pub fn passed_over(&self) -> &[crate::describe::OtherFile] {
        &self.passed_over
    }

    /// Makes all of `edits` in order, or none. They are one step of [`undo`](Self::undo).
    pub fn apply(&mut self, edits: Vec<Edit>) -> Result<Applied> {
        let applied = self.run(edits)?;
        self.undone.clear();
        Ok(applied)
    }

    /// Takes back the last batch since the workspace was saved, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some((edits, state)) = self.done.pop() else { return false };
        self.restore(state);
        self.undone.push(edits);
        true
    }

    /// Makes the batch that was last taken back again, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        self.undone.pop().is_some_and(|edits| self.run(edits).is_ok())
    }

    fn run(&mut self, edits: Vec<Edit>) -> Result<Applied> {
        let (earlier, next_id, mut applied) = (self.snapshots(), self.next_id, Applied::default());
        let made = self.make_all(&edits, &mut applied);
        let result = made
            .and_then(|()| self.require_free_ids(&earlier))
            .map(|()| self.follow_renames(&earlier, &mut applied));
        for (open, _) in
            self.open.iter_mut().zip(&earlier).filter(|(open, (_, ids))| open.ids != *ids)
        {
            open.origins.take();
        }
        let datasets = earlier
            .into_iter()
            .zip(&self.open)
            .map(|(earlier, open)| Earlier::of(earlier, open, &mut applied));
        let before = State { datasets: datasets.collect(), next_id };
        if let Err(error) = result {
            self.restore(before);
            return Err(crate::Error::new(error));
        }
        self.revise_catalogs();
        self.done.push((edits, before));
        Ok(applied)
    }

    fn restore(&mut self, state: State) {
        for (open, earlier) in self.open.iter_mut().zip(state.datasets) {
            let now = &mut open.input.dataset.records;
            match earlier {
                Earlier::Some(records) => {
                    records.into_iter().for_each(|(index, record)| now[index] = record)
                }
                Earlier::All(records, ids) => {
                    (*now, open.ids, open.origins) = (records, ids, OnceLock::new())
                }
            }
        }
        self.next_id = state.next_id;
        self.revise_catalogs();
    }

    fn session(&self) -> Session<'_> {
        Session::new(self.files.as_ref())
    }

    fn read(&mut self) -> loreport_ir::Result<Vec<Input>> {
        let session = self.session();
        if self.options.passes_over {
            let (inputs, others) = crate::describe::survey(&session, &self.path);
            self.passed_over = others;
            return Ok(inputs);
        }
        match &self.options.layer {
            Some(layer) => loreport_layer::open_layered(session.context(), &self.path, layer),
            None => {
                loreport_engine::read::open_all(session.context(), &self.path, &self.options.read)
            }
        }
    }

    /// The position of a record's dataset, its own position there, and the record.
    fn place(&self, id: RecordId) -> loreport_ir::Result<(usize, usize, &Record)> {
        let found = self.open.iter().enumerate().find_map(|(file, open)| {
            let index = open.ids.iter().position(|own| *own == id)?;
            Some((file, index, &open.input.dataset.records[index]))
        });
        found.ok_or_else(|| Diagnostic::error("not-found", "this record is no longer there").into())
    }

    fn editor(&self, file: usize) -> Editor<'_> {
        Editor { catalog: Some(self.catalog(file)), ..self.lone_editor(file) }
    }

    /// An editor that knows nothing of the files around, and so need not read them.
    fn lone_editor(&self, file: usize) -> Editor<'_> {
        let open = &self.open[file];
        Editor::new(&open.input, open.shape.get_or_init(|| editor::shape_of(&open.as_read)), None)
    }

    fn catalog(&self, file: usize) -> &Catalog {
        let (own, name) = (&self.open[file], name_in_catalog(&self.open[file].input));
        let shared = self
            .open
            .iter()
            .filter_map(|open| open.catalog.get())
            .find(|catalog| catalog.has(&name));
        shared.unwrap_or_else(|| {
            own.catalog.get_or_init(|| {
                let mut catalog = catalog::around(self.session().context(), &own.as_read);
                self.open.iter().for_each(|open| {
                    catalog.revise(&name_in_catalog(&open.input), open.input.dataset.clone())
                });
                catalog
            })
        })
    }

    /// Brings the catalogs that there are up to date.
    fn revise_catalogs(&mut self) {
        self.open.iter_mut().for_each(|open| open.was_edited |= open.is_edited());
        let datasets: Vec<_> = self
            .open
            .iter()
            .filter(|open| open.was_edited)
            .map(|open| (name_in_catalog(&open.input), open.input.dataset.clone()))
            .collect();
        for catalog in self.open.iter_mut().filter_map(|open| open.catalog.get_mut()) {
            datasets.iter().for_each(|(name, dataset)| catalog.revise(name, dataset.clone()));
        }
    }
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Workspace({:?}, {} datasets)", self.path, self.open.len())
    }
}
