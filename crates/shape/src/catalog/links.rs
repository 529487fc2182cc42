//! Which fields are references, by declaration or by the look of their values, and where they stand.

use loreport_ir::Use;
use std::cmp::Reverse;

use foldhash::HashMap;
use loreport_ir::{FieldPath, NameList, Node, Record, Reference, Str, TEXT};

use super::lists::{List, Lists, comparable};
use super::{Catalog, File};
use crate::{Class, Field};

/// With fewer names than this in common, a field and a list may agree by chance.
const MIN_SHARED_NAMES: usize = 3;

/// How many of a field's commonest values are looked up in every list.
const SAMPLED_VALUES: usize = 200;

/// A field whose values were found to be names from a list.
pub(super) struct LearnedLink {
    path: Vec<Str>,
    /// The position of the list that has most of the values.
    pub(super) best: usize,
    /// The positions of all lists that have many of them. Lists overlap, so any may be the one meant.
    pub(super) plausible: Vec<usize>,
    /// How many distinct values the best list has, and how many none has.
    pub(super) found: usize,
    pub(super) not_found: usize,
}

/// A file's learned links, by the last name of their paths.
pub(super) type LearnedLinks = HashMap<Str, Vec<LearnedLink>>;

/// Why a field is taken for a reference.
#[derive(Clone, Copy)]
pub(super) enum Link<'a> {
    Declared(Reference),
    Learned(&'a LearnedLink),
}

impl Link<'_> {
    /// The lists that it points into. There are none if the main one is not at hand.
    pub(super) fn lists<'l>(&self, lists: &'l Lists) -> Vec<&'l List> {
        let find = |target: &NameList| lists.find(target.table, target.list);
        match self {
            Self::Declared(reference) if reference.targets.first().and_then(find).is_some() => {
                reference.targets.iter().filter_map(find).collect()
            }
            Self::Declared(_) => Vec::new(),
            Self::Learned(link) => vec![&lists.all[link.best]],
        }
    }

    /// Whether something that this link may point at is called `name`.
    pub(super) fn resolves(&self, name: &str, lists: &Lists) -> bool {
        let defines = |target: &NameList| {
            let without_detail = || name.split_once(" (").map(|(stem, _)| stem);
            lists.find(target.table, target.list).is_some_and(|list| {
                list.has(name)
                    || (target.takes_detail && without_detail().is_some_and(|stem| list.has(stem)))
            })
        };
        match self {
            Self::Declared(reference) => reference.targets.iter().any(defines),
            Self::Learned(link) => link.plausible.iter().any(|&list| lists.all[list].has(name)),
        }
    }
}

/// One name in a field that is a reference.
pub(super) struct Mention<'a, 'p> {
    pub(super) record: &'a Record,
    pub(super) path: &'p FieldPath<'a>,
    pub(super) node: &'a Node,
    pub(super) name: &'a str,
    pub(super) link: Link<'a>,
}

impl Mention<'_, '_> {
    pub(super) fn as_use(&self, file: &File, lists: &Lists) -> Use {
        let steps = self.path[1..].iter().filter(|step| !step.is_empty());
        Use {
            file: file.name.clone(),
            holder: self.record.title(),
            field: steps.copied().collect::<Vec<_>>().join(" > "),
            span: self.node.span,
            is_dangling: !self.link.resolves(self.name, lists),
        }
    }
}

impl Catalog {
    /// What the field at `path` refers to. `nodes` lead from the record to the field, if known.
    pub(super) fn link<'a>(
        &'a self,
        file: &'a File,
        path: &FieldPath<'_>,
        nodes: &[&Node],
    ) -> Option<Link<'a>> {
        match file.schema().reference(path, nodes) {
            Some(reference) if reference.targets.is_empty() => None,
            Some(reference) => Some(Link::Declared(reference)),
            None => {
                let teacher = self.teacher(file);
                let links = teacher.links.get_or_init(|| learn_links(teacher, self.lists()));
                let namesakes = links.get(*path.last()?)?;
                namesakes.iter().find(|link| link.path == path).map(Link::Learned)
            }
        }
    }

    /// Calls `visit` for every name that the records of `file` mention, in order.
    pub(super) fn each_mention<'a>(
        &'a self,
        file: &'a File,
        visit: &mut dyn FnMut(Mention<'a, '_>),
    ) {
        self.each_mention_in(file, |_| true, visit);
    }

    /// As [`each_mention`](Self::each_mention), in the values whose text `is_of_interest`.
    pub(super) fn each_mention_in<'a>(
        &'a self,
        file: &'a File,
        is_of_interest: impl Fn(&str) -> bool,
        visit: &mut dyn FnMut(Mention<'a, '_>),
    ) {
        let (mut path, mut nodes) = (Vec::new(), Vec::new());
        for record in &file.dataset().records {
            each_value(&record.fields, &mut path, &mut nodes, &mut |path, nodes| {
                let node = nodes[nodes.len() - 1];
                if !is_of_interest(node.text()) {
                    return;
                }
                let Some(link) = self.link(file, path, nodes) else { return };
                let mut mention = |name| visit(Mention { record, path, node, name, link });
                match link {
                    Link::Declared(Reference { is_comma_list: true, .. }) => {
                        let names = node.text().split(',').map(str::trim);
                        names.filter(|name| !name.is_empty()).for_each(mention);
                    }
                    _ => mention(node.text()),
                }
            });
        }
    }
}

/// What a reference may mean by `text`: all of it, or each item if it is a list.
pub(super) fn possible_names(text: &str) -> impl Iterator<Item = &str> {
    let has_items = text.as_bytes().contains(&b',') || text.trim().len() < text.len();
    let items = has_items.then(|| text.split(',').map(str::trim));
    std::iter::once(text).chain(items.into_iter().flatten())
}

/// Calls `visit` with the path and the nodes that lead to each piece of text at or under `node`.
pub(super) fn each_value<'a>(
    node: &'a Node,
    path: &mut Vec<&'a str>,
    nodes: &mut Vec<&'a Node>,
    visit: &mut impl FnMut(&FieldPath<'a>, &[&'a Node]),
) {
    path.push(&node.name);
    nodes.push(node);
    if !node.text().trim_ascii().is_empty() {
        visit(path, nodes);
    }
    for child in node.children().iter().filter(|child| child.name != TEXT) {
        each_value(child, path, nodes, visit);
    }
    path.pop();
    nodes.pop();
}

fn learn_links(file: &File, lists: &Lists) -> LearnedLinks {
    let mut links = LearnedLinks::default();
    for kind in file.shape().kinds() {
        // A record's own name may be a name in another table too, and still refers to nothing.
        let own_names = [kind.key(), kind.label()].map(|field| field.map(Field::name));
        let fields =
            kind.children().iter().filter(|field| !own_names.contains(&Some(field.name())));
        let mut pending: Vec<_> = fields.map(|field| (vec![kind.name().into()], field)).collect();
        while let Some((mut path, field)) = pending.pop() {
            path.push(Str::from(field.name()));
            pending.extend(field.children().iter().map(|child| (path.clone(), child)));
            if let Some(link) = learn_link(path, field, &file.table, lists)
                && !is_own_name(file, &link.path)
            {
                links.entry(field.name().into()).or_default().push(link);
            }
        }
    }
    links
}

/// Whether the field at `path` mostly repeats its own record's name, as a translation may.
fn is_own_name(file: &File, path: &[Str]) -> bool {
    let names: Vec<_> = path[1..].iter().map(Str::as_str).collect();
    let (mut own, mut total) = (0, 0);
    for record in file.example().of_kind(&path[0]).take(SAMPLED_VALUES) {
        let Some(text) = record.fields.find(&names).map(Node::text) else { continue };
        own += usize::from(text == record.key() || text == record.label());
        total += 1;
    }
    own * 2 > total
}

/// Links `field` to the list that has three quarters of its values, if there is one.
fn learn_link(path: Vec<Str>, field: &Field, table: &str, lists: &Lists) -> Option<LearnedLink> {
    // Small numbers are ids in some tables, and amounts everywhere.
    if !matches!(field.class(), Class::Text | Class::Guid) || field.name().starts_with('#') {
        return None;
    }
    let mut values: Vec<_> = field.values().into_iter().map(|(value, _)| value).collect();
    values.truncate(SAMPLED_VALUES);
    let names: Vec<_> = values.iter().map(|value| comparable(value)).collect();
    let least = MIN_SHARED_NAMES.max(values.len().div_ceil(2));
    let shared = |(list, position): (&List, usize)| Some((list.count_of(&names, least)?, position));
    let plausible: Vec<_> = lists.all.iter().zip(0..).filter_map(shared).collect();
    let &(found, best) = plausible.iter().max_by_key(|&&(found, position)| {
        let list: &List = &lists.all[position];
        (found, list.table == table, Reverse(list.len()))
    })?;
    if found * 4 < values.len() * 3 {
        return None;
    }
    let plausible: Vec<_> = plausible.into_iter().map(|(_, position)| position).collect();
    let is_known = |value: &str| plausible.iter().any(|&list| lists.all[list].ever_had(value));
    let not_found = values.iter().filter(|value| !is_known(value)).count();
    Some(LearnedLink { path, best, plausible, found, not_found })
}
