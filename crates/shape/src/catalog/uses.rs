//! Where a record is used.

use foldhash::HashMap;
use loreport_ir::{Record, Str, Use};

use super::lists::comparable;
use super::{Catalog, table_name};
use crate::catalog::links::Link;

/// Every use by the name that it mentions, with the tables and lists that it may point into.
pub(super) type UseIndex = HashMap<Str, Vec<(Use, Vec<(Str, Str)>)>>;

impl Catalog {
    /// Notes a use of `name` that a format found outside the datasets, such as in a game's events.
    pub fn add_use(&mut self, name: &str, found: Use) {
        self.outside_uses.push((name.into(), found));
    }

    /// The uses of `name` that lie outside the datasets.
    pub fn outside_uses<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Use> {
        self.outside_uses.iter().filter(move |(own, _)| own == name).map(|(_, found)| found)
    }

    /// The places that name `record` by its name or its id, in the order of the files. `record`
    /// belongs to the file called `name`, or did before it was removed or renamed.
    pub fn uses(&self, name: &str, record: &Record) -> Vec<Use> {
        let file = self.file(name);
        let table = file.map_or_else(|| table_name(name), |file| file.table.clone());
        let identity = match file {
            Some(file) => file.schema.referred_to_as(record),
            None => record.identity.clone(),
        };
        let mut names = vec![identity.name, identity.id];
        names.dedup();
        let index = self.uses.get_or_init(|| self.index_uses());
        let wanted = (table, record.fields.name.clone());
        let mentions = names.iter().filter_map(|name| index.get(comparable(name).as_ref()));
        let inside = mentions.flatten().filter(|(_, targets)| targets.contains(&wanted));
        let mut uses: Vec<_> = inside.map(|(found, _)| found.clone()).collect();
        for (name, found) in self.outside_uses.iter().filter(|(name, _)| names.contains(name)) {
            let list = self.lists().find(&wanted.0, &wanted.1);
            uses.push(Use {
                is_dangling: !list.is_some_and(|list| list.has(name)),
                ..found.clone()
            });
        }
        uses.sort_by(|a, b| (&a.file, a.span.start).cmp(&(&b.file, b.span.start)));
        uses
    }

    fn index_uses(&self) -> UseIndex {
        let (lists, mut index) = (self.lists(), UseIndex::default());
        for file in &self.files {
            self.each_mention(file, &mut |mention| {
                let targets = match mention.link {
                    Link::Declared(reference) => {
                        let targets = reference.targets.iter();
                        targets.map(|target| (target.table.into(), target.list.into())).collect()
                    }
                    Link::Learned(link) => {
                        let list = &lists.all[link.best];
                        vec![(list.table.clone(), list.name.clone())]
                    }
                };
                let found = mention.as_use(file, lists);
                index.entry(comparable(mention.name).into()).or_default().push((found, targets));
            });
        }
        index
    }
}
