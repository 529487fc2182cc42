//! Carries renames into the fields that are sure to name the renamed records.

use foldhash::{HashMap, HashSet};
use loreport_ir::{Dataset, Node, Record, Reference, Rename, Use};

use super::links::{Link, each_value, possible_names};
use super::lists::List;
use super::{Catalog, File};

/// A learned link is certain if at most one of this many of its values names nothing.
const CERTAIN: usize = 10;

/// What follows from some renames.
#[derive(Debug, Default)]
pub struct Followed {
    /// The new data of each file that changes, after its name.
    pub datasets: Vec<(String, Dataset)>,
    /// The places that have followed.
    pub changed: Vec<Use>,
    /// The places that have an old name and may mean something else by it. They are as they were.
    pub unsure: Vec<Use>,
}

impl Catalog {
    /// Follows `renames` in the file called `name`, which has been [revised](Self::revise) to have them.
    pub fn follow(&self, name: &str, renames: &[Rename]) -> Followed {
        let (lists, mut followed) = (self.lists(), Followed::default());
        let Some(table) = self.file(name).map(|file| &file.table) else { return followed };
        let mut by_old_name: HashMap<String, Vec<&Rename>> = HashMap::default();
        for rename in renames {
            rename.changes().for_each(|(old, _)| {
                by_old_name.entry(old.to_lowercase()).or_default().push(rename)
            });
        }
        // Every value of every file comes by here, and most can be told from an old name by their length.
        let lengths: HashSet<_> = by_old_name.keys().map(String::len).collect();
        let renames_of = |name: &str| {
            let stem = if name.contains('(') { name.split(" (").next() } else { None };
            [Some(name), stem].map(|name| {
                let name = name.filter(|name| lengths.contains(&name.len()) || !name.is_ascii())?;
                by_old_name.get(&name.to_lowercase())
            })
        };
        let may_name = |text: &str| {
            possible_names(text).any(|name| renames_of(name).iter().any(Option::is_some))
        };
        for file in &self.files {
            let mut texts: HashMap<*const Node, String> = HashMap::default();
            self.each_mention_in(file, may_name, &mut |mention| {
                for rename in renames_of(mention.name).into_iter().flatten().flatten() {
                    let is_its_list =
                        |list: &List| list.table == *table && list.name == rename.kind;
                    let (reference, is_certain) = match mention.link {
                        Link::Declared(reference)
                            if reference.targets.iter().any(|target| {
                                target.table == *table && target.list == rename.kind
                            }) =>
                        {
                            (reference, true)
                        }
                        Link::Learned(link)
                            if link.plausible.iter().any(|&list| is_its_list(&lists.all[list])) =>
                        {
                            (
                                Reference::default(),
                                is_its_list(&lists.all[link.best])
                                    && link.not_found * CERTAIN <= link.found,
                            )
                        }
                        _ => continue,
                    };
                    let is_old =
                        |name: &str| rename.changes().any(|(old, _)| old == name).then_some("");
                    let text = texts
                        .get(&std::ptr::from_ref(mention.node))
                        .map_or(mention.node.text(), String::as_str);
                    let place = mention.as_use(file, lists);
                    let is_sure = is_certain && place.is_dangling && !rename.is_succeeded;
                    if let Some(text) =
                        reference.respell(text, |name| rename.of(name)).filter(|_| is_sure)
                    {
                        texts.insert(mention.node, text);
                        return followed.changed.push(place);
                    } else if reference.respell(text, is_old).is_some() {
                        return followed.unsure.push(place);
                    }
                }
            });
            followed.unsure.extend(self.lookalikes(file, renames));
            if !texts.is_empty() {
                let record = |record: &Record| match with_texts(&record.fields, &texts) {
                    Some(fields) => Record::new(fields, file.schema()),
                    None => record.clone(),
                };
                let records = file.dataset().records.iter().map(record).collect();
                followed.datasets.push((file.name.clone(), file.dataset().with_records(records)));
            }
        }
        followed
    }

    /// The nested fields of `file` that are not known to be references, and hold nothing but an old name.
    fn lookalikes(&self, file: &File, renames: &[Rename]) -> Vec<Use> {
        let names: HashSet<_> = renames
            .iter()
            .flat_map(Rename::changes)
            .map(|(old, _)| old)
            .filter(|old| old.contains(char::is_alphabetic))
            .collect();
        let mut found = Vec::new();
        for record in file
            .dataset()
            .items()
            .filter(|_| file.schema().has_whole_records() && self.files.len() > 1)
        {
            each_value(&record.fields, &mut Vec::new(), &mut Vec::new(), &mut |path, nodes| {
                let node = nodes[nodes.len() - 1];
                if path.len() > 2
                    && names.contains(node.text())
                    && self.link(file, path, nodes).is_none()
                {
                    let (file, holder, field) =
                        (file.name.clone(), record.title(), path[1..].join(" > "));
                    found.push(Use { file, holder, field, span: node.span, is_dangling: false });
                }
            });
        }
        found
    }
}

/// `node` with the `texts` for the nodes at those addresses, if it holds any of them.
fn with_texts(node: &Node, texts: &HashMap<*const Node, String>) -> Option<Node> {
    let mut changed: Option<Node> = None;
    for (index, child) in node.children().iter().enumerate() {
        if let Some(child) = with_texts(child, texts) {
            changed.get_or_insert_with(|| node.clone()).children_mut()[index] = child;
        }
    }
    if let Some(text) = texts.get(&std::ptr::from_ref(node)) {
        changed.get_or_insert_with(|| node.clone()).set_text(text);
    }
    changed
}
