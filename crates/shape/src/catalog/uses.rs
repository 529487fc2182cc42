//! Where a record is used.

use foldhash::HashMap;
use loreport_ir::{Record, Str, Use};

use super::links::{Link, possible_names};
use super::lists::comparable;
use super::{Catalog, File, table_name};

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
        self.uses_of_each(name, &[record]).pop().unwrap_or_default()
    }

    /// The [`uses`](Self::uses) of each of `records`, found in one pass. Only a value that has one
    /// of their names is looked into, so the shapes of most files are never learned.
    pub fn uses_of_each(&self, name: &str, records: &[&Record]) -> Vec<Vec<Use>> {
        let own = self.file(name);
        let table = own.map_or_else(|| table_name(name), |file| file.table.clone());
        let mut by_name: HashMap<Str, Vec<usize>> = HashMap::default();
        for (index, record) in records.iter().enumerate() {
            let identity = own
                .map_or_else(|| record.identity.clone(), |own| own.schema().referred_to_as(record));
            for name in [identity.name, identity.id].iter().filter(|name| !name.is_empty()) {
                let holders = by_name.entry(comparable(name).into()).or_default();
                holders.push(index);
                holders.dedup();
            }
        }
        let holders = |name: &str| by_name.get(&*comparable(name)).map_or(&[][..], Vec::as_slice);
        let may_name = |text: &str| possible_names(text).any(|name| !holders(name).is_empty());
        let is_concerned = |file: &&File| by_name.keys().any(|name| file.data.may_mention(name));

        let mut uses = vec![Vec::new(); records.len()];
        for file in self.files.iter().filter(is_concerned) {
            self.each_mention_in(file, may_name, &mut |mention| {
                for &index in holders(mention.name) {
                    let is_wanted = |in_table: &str, list: &str| {
                        in_table == table && list == records[index].kind()
                    };
                    let points_there = match mention.link {
                        Link::Declared(reference) => {
                            reference.targets.iter().any(|to| is_wanted(to.table, to.list))
                        }
                        Link::Learned(link) => {
                            let list = &self.lists().all[link.best];
                            is_wanted(&list.table, &list.name)
                        }
                    };
                    uses[index].extend(points_there.then(|| mention.as_use(file, self.lists())));
                }
            });
        }
        for (name, found) in &self.outside_uses {
            for &index in holders(name) {
                let list = self.lists().find(&table, records[index].kind());
                let is_dangling = !list.is_some_and(|list| list.has(name));
                uses[index].push(Use { is_dangling, ..found.clone() });
            }
        }
        for uses in &mut uses {
            uses.sort_by(|a, b| (&a.file, a.span.start).cmp(&(&b.file, b.span.start)));
        }
        uses
    }
}
