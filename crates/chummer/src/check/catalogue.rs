//! The names that one data file takes from the others.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;

use loreport_ir::{Checker, Node, Str};

use crate::file_name::FileName;

/// A set of names that is defined in another file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Names {
    Books,
    Skills,
    SkillGroups,
    SkillCategories,
    SpellCategories,
    Powers,
    Qualities,
}

/// Where a set of names is defined, and what a finding calls it.
pub(crate) struct Definition {
    /// The stem of the file.
    pub(crate) table: &'static str,
    sections: &'static [&'static str],
    /// The field of each item that holds the name. Empty if the item is the name.
    field: &'static str,
    pub(crate) noun: &'static str,
    pub(crate) code: &'static str,
}

impl Names {
    const COUNT: usize = Self::Qualities as usize + 1;

    pub(crate) fn definition(self) -> Definition {
        let (table, sections, field, noun, code): (_, &[_], _, _, _) = match self {
            Self::Books => ("books", &["books"], "code", "book code", "unknown-book"),
            Self::Skills => {
                ("skills", &["skills", "knowledgeskills"], "name", "skill", "unknown-skill")
            }
            Self::SkillGroups => ("skills", &["skillgroups"], "", "skill group", "unknown-skill"),
            Self::SkillCategories => {
                ("skills", &["categories"], "", "skill category", "unknown-skill")
            }
            Self::SpellCategories => {
                ("spells", &["categories"], "", "spell category", "unknown-spell-category")
            }
            Self::Powers => ("powers", &["powers"], "name", "power", "unknown-power"),
            Self::Qualities => ("qualities", &["qualities"], "name", "quality", "unknown-quality"),
        };
        Definition { table, sections, field, noun, code }
    }
}

/// The roots of the files that make up the table with a given stem. None, if it is not at hand.
type Tables<'a> = dyn Fn(&str) -> Vec<Node> + 'a;

/// The sets of names, each read when it is first needed.
pub(crate) struct Catalogue<'a> {
    tables: Box<Tables<'a>>,
    sets: [OnceCell<Option<BTreeSet<Str>>>; Names::COUNT],
}

impl<'a> Catalogue<'a> {
    pub(crate) fn new(tables: impl Fn(&str) -> Vec<Node> + 'a) -> Self {
        Self { tables: Box::new(tables), sets: Default::default() }
    }

    /// The data files in the same folder, with whatever the layer files there add to them.
    pub(crate) fn beside(checker: &'a dyn Checker) -> Self {
        let opened = std::cell::RefCell::new(foldhash::HashMap::<String, _>::default());
        Self::new(move |table| {
            let mut opened = opened.borrow_mut();
            opened.entry(table.to_owned()).or_insert_with(|| open_beside(checker, table)).clone()
        })
    }

    /// `None` if the file that defines the names is not at hand.
    pub(crate) fn names(&self, names: Names) -> Option<&BTreeSet<Str>> {
        let read = || {
            let Definition { table, sections, field, .. } = names.definition();
            let roots = (self.tables)(table);
            let all = roots.iter().flat_map(Node::children);
            let items = all.filter(|it| sections.contains(&&*it.name)).flat_map(Node::elements);
            let name = |item: &Node| {
                if field.is_empty() {
                    Some(item.text().into())
                } else {
                    item.text_of(field).map(Str::from)
                }
            };
            Some(items.filter_map(name).collect()).filter(|_| !roots.is_empty())
        };
        self.sets[names as usize].get_or_init(read).as_ref()
    }
}

fn open_beside(checker: &dyn Checker, table: &str) -> Vec<Node> {
    let paths = checker.disk().list(checker.path().parent().unwrap_or(Path::new("")));
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let open = |path: &std::path::PathBuf| checker.open(path).ok().map(|document| document.root);
    let Some(base) = paths.iter().find(|it| name(it) == format!("{table}.xml")).and_then(open)
    else {
        return Vec::new();
    };
    let is_layer = |path: &&std::path::PathBuf| {
        FileName::parse(&name(path)).is_some_and(|it| it.layer.is_some() && it.table == table)
    };
    [base].into_iter().chain(paths.iter().filter(is_layer).filter_map(open)).collect()
}
