//! Datasets that name each other's records, such as the files of a game's data folder.
//!
//! A format declares some references through its [`Schema`]. The others are learned: a field whose
//! values are nearly all names from one list refers to that list. Everything is worked out when it
//! is first needed, and then kept.

mod check;
mod follow;
mod indexed;
mod links;
mod lists;
#[cfg(test)]
mod tests;
mod uses;

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use loreport_ir::{Dataset, FieldPath, Schema, Str, Use};

use self::links::LearnedLinks;
use self::lists::Lists;

use crate::Shape;
use crate::departures::Sorts;

pub use self::follow::Followed;
pub use self::indexed::Indexed;

/// Some datasets, each under the name of its file.
#[derive(Default)]
pub struct Catalog {
    files: Vec<File>,
    /// The position of each file by its name, and of each whole table by its own.
    by_name: HashMap<String, usize>,
    by_table: HashMap<Str, usize>,
    /// Uses that lie outside any dataset, with the names that they mention.
    outside_uses: Vec<(Str, Use)>,
    lists: OnceLock<Lists>,
}

struct File {
    name: String,
    /// The table that its records belong to: the last part of its own name, or of its base's.
    table: Str,
    is_layer: bool,
    data: Arc<Indexed>,
    /// What the file held before it was [revised](Catalog::revise).
    original: Option<Arc<Indexed>>,
    links: OnceLock<LearnedLinks>,
}

impl File {
    fn dataset(&self) -> &Dataset {
        &self.data.dataset
    }

    fn schema(&self) -> &dyn Schema {
        self.data.schema.as_ref()
    }

    /// The data that this file's rules are learned from.
    fn example(&self) -> &Dataset {
        &self.original.as_ref().unwrap_or(&self.data).dataset
    }

    fn sorts(&self) -> Option<&Sorts> {
        self.original.as_ref().unwrap_or(&self.data).sorts()
    }

    fn shape(&self) -> &Shape {
        self.original.as_ref().unwrap_or(&self.data).shape()
    }
}

impl Catalog {
    /// Adds the dataset of the file called `name`, which may be a path.
    pub fn add(&mut self, name: &str, dataset: Dataset, schema: Box<dyn Schema>) {
        self.add_indexed(name, None, Indexed::new(dataset, schema));
    }

    /// Adds a file that only adds records to the table called `base`. Its rules are learned from
    /// that table. Without the table, nobody can say which names it lacks.
    pub fn add_layer(&mut self, name: &str, base: &str, dataset: Dataset, schema: Box<dyn Schema>) {
        self.add_indexed(name, Some(base), Indexed::new(dataset, schema));
    }

    /// Adds a file that other catalogs may have too. It is a layer if it has a `base`.
    pub fn add_indexed(&mut self, name: &str, base: Option<&str>, data: Arc<Indexed>) {
        let table = table_name(base.unwrap_or(name));
        self.by_name.entry(name.to_owned()).or_insert(self.files.len());
        if base.is_none() {
            self.by_table.entry(table.clone()).or_insert(self.files.len());
        }
        self.files.push(File {
            name: name.to_owned(),
            table,
            is_layer: base.is_some(),
            data,
            original: None,
            links: OnceLock::new(),
        });
        self.forget_indexes();
    }

    /// Gives the file called `name` new content. Its rules are still learned from the old.
    pub fn revise(&mut self, name: &str, dataset: Dataset) {
        let Some(file) =
            self.files.iter_mut().find(|file| file.name == name && *file.dataset() != dataset)
        else {
            return;
        };
        let revised = Indexed::new(dataset, Arc::clone(&file.data.schema));
        let replaced = std::mem::replace(&mut file.data, revised);
        file.original.get_or_insert(replaced);
        self.forget_indexes();
    }

    /// Whether there is a file called `name`.
    pub fn has(&self, name: &str) -> bool {
        self.file(name).is_some()
    }

    /// The learned shape of the file called `name`, or of its base if it is a layer.
    pub fn shape(&self, name: &str) -> Option<&Shape> {
        Some(self.teacher(self.file(name)?).shape())
    }

    /// The names that the field at `path` in the file called `name` chooses from, in alphabetical
    /// order. There are none if the field is no reference, or its table is not here.
    pub fn choices(&self, name: &str, path: &FieldPath<'_>) -> Vec<&str> {
        let link = self.file(name).and_then(|file| self.link(file, path, &[]));
        let lists = link.map(|link| link.lists(self.lists())).unwrap_or_default();
        let mut names: Vec<_> = lists.into_iter().flat_map(|list| list.names()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn forget_indexes(&mut self) {
        // Links are learned from the lists, so there are none without those.
        if self.lists.take().is_some() {
            self.files.iter_mut().for_each(|file| drop(file.links.take()));
        }
    }

    fn file(&self, name: &str) -> Option<&File> {
        Some(&self.files[*self.by_name.get(name)?])
    }

    /// The whole table that `file` is a layer of, if it is here.
    fn base_of(&self, file: &File) -> Option<&File> {
        file.is_layer.then(|| Some(&self.files[*self.by_table.get(&file.table)?]))?
    }

    /// The file that the rules for `file` are learned from.
    fn teacher<'a>(&'a self, file: &'a File) -> &'a File {
        self.base_of(file).unwrap_or(file)
    }

    fn lists(&self) -> &Lists {
        self.lists.get_or_init(|| {
            let is_complete = |file: &&File| !file.is_layer || self.base_of(file).is_some();
            Lists::of(self.files.iter().filter(is_complete))
        })
    }
}

/// The last part of a path in lower case, as a game on Windows would look for it.
fn table_name(path: &str) -> Str {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase().into()
}
