//! The findings that only the files of a folder show together: a key that two of them have, and a name
//! that none has. The work grows with the number of values, and no two files are ever compared.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use loreport_ir::slips::meant;
use loreport_ir::wording::shorten;
use loreport_ir::{Dataset, Diagnostic, Node, Record, Schema, VALUE};

use crate::Class;
use crate::departures::sort_of;

/// Two files that share more than one in this many of the smaller one's keys are versions or
/// translations of each other, or number their records each for itself.
const RECORDS_PER_CLASH: usize = 5;

/// From this many names that resolve, a field is taken for a reference.
const CONVINCING_NAMES: usize = 5;

/// Where more than one name in this many is missing, the rest is defined somewhere else.
const NAMES_PER_EXCEPTION: usize = 20;

/// A suggestion reads a whole list, so a folder gets only so many.
const MAX_SUGGESTIONS: usize = 200;

/// One of a folder's datasets.
pub struct Member<'a> {
    /// Where it is.
    pub path: &'a Path,
    /// Its data.
    pub dataset: &'a Dataset,
    /// What is known of its fields.
    pub schema: &'a dyn Schema,
}

/// A finding, after the position of the member that it is on.
pub type Found = (usize, Diagnostic);

/// Whether `name` stands for any name or none, and so for no record.
pub(crate) fn is_wildcard(name: &str) -> bool {
    let word = name.trim_matches(|letter: char| !letter.is_alphanumeric());
    ["", "all", "any", "none", "null", "default", "other", "self", "special"]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// A warning for each record whose key a like record of an earlier file has.
pub fn repeated_keys(members: &[Member<'_>]) -> Vec<Found> {
    let mut holders = HashMap::default();
    let mut sizes: HashMap<_, usize> = HashMap::default();
    let mut clashes = Vec::new();
    for (file, member) in
        members.iter().enumerate().filter(|(_, member)| member.schema.has_whole_records())
    {
        let is_mixed = member.schema.has_mixed_records();
        for record in member.dataset.items() {
            let Some(key) = key_of(record).filter(|_| is_mixed || !record.identity.id.is_empty())
            else {
                continue;
            };
            // A game's folders may be alternatives, and a name may well be in two books.
            let folder =
                member.path.parent().filter(|_| !is_mixed || record.identity.id.is_empty());
            let sort = sort_of(&record.fields).filter(|_| is_mixed && !Class::is_id(key.text()));
            let address =
                (member.dataset.format, folder, record.kind(), sort, &key.name, key.text());
            *sizes.entry((file, record.kind())).or_default() += 1;
            let &mut (first_file, first) = holders.entry(address).or_insert((file, record));
            if first_file != file {
                clashes.push(((first_file, file, record.kind()), first, record, key));
            }
        }
    }
    let mut shared: HashMap<_, usize> = HashMap::default();
    clashes.iter().for_each(|(pair, ..)| *shared.entry(*pair).or_default() += 1);
    let found =
        clashes.into_iter().filter_map(|(pair @ (first_file, file, kind), first, record, key)| {
            let [one, other] = [first_file, file].map(|file| sizes[&(file, kind)]);
            let is_rare = shared[&pair] <= (one.min(other) / RECORDS_PER_CLASH).max(1)
                && one.max(other) >= RECORDS_PER_CLASH;
            (is_rare && are_alike(first, record)).then(|| {
                let (name, place) = (&key.name, members[first_file].path.display());
                let message = format!(
                    "{} in {place} has the {name} `{}` too",
                    first.title(),
                    shorten(key.text())
                );
                let help = format!("give this one another `{name}`, or remove one of the two");
                (
                    file,
                    Diagnostic::warning("duplicate-key", message)
                        .help(help)
                        .about([key.text()])
                        .on(record, key),
                )
            })
        });
    found.collect()
}

/// The record's own field that holds its key, or the last part of one that has several.
fn key_of(record: &Record) -> Option<&Node> {
    let key = record.identity.key();
    let holds = |field: &&Node| {
        let text = field.text();
        !text.is_empty()
            && key.strip_suffix(text).is_some_and(|rest| rest.is_empty() || rest.ends_with(" + "))
    };
    record.fields.children().iter().find(holds).filter(|field| !field.name.starts_with('#'))
}

fn are_alike(one: &Record, other: &Record) -> bool {
    let [own, others] = [one, other].map(|record| {
        record.fields.children().iter().map(|field| &field.name).collect::<HashSet<_>>()
    });
    2 * own.intersection(&others).count() >= own.len().max(others.len())
}

/// The kind and the sort of the records that a name is of.
type Family<'a> = (&'a str, Option<&'a str>);

/// The ids and names that the files of a folder define.
pub struct Names<'a>(HashMap<&'a str, Vec<(Family<'a>, usize)>>);

/// The first use of one value in a field, and how many records have it there.
struct Mention<'a> {
    file: usize,
    record: &'a Record,
    node: &'a Node,
    is_habit: bool,
}

impl<'a> Names<'a> {
    /// The names in those of `members` whose format has no rules of its own for references.
    pub fn of(members: &[Member<'a>]) -> Self {
        let mut names: HashMap<_, Vec<_>> = HashMap::default();
        for (file, record) in records(members) {
            let mut define = |name: &'a str, family: Family<'a>| {
                let holders = names.entry(name).or_default();
                // A name that many sorts of thing have says nothing of any.
                if holders.len() < CONVINCING_NAMES
                    && holders.iter().all(|(known, _)| *known != family)
                {
                    holders.push((family, file));
                }
            };
            let family = (record.kind(), sort_of(&record.fields));
            for name in
                [record.key(), record.label()].into_iter().chain(key_of(record).map(Node::text))
            {
                define(name, family);
                define(name, (record.kind(), None));
            }
            record.fields.walk(&mut |node| {
                if is_id_field(&node.name) && Class::is_id(node.text()) {
                    define(node.text(), ("entry", None));
                }
            });
        }
        Self(names)
    }

    /// Whether a record of another file than the one at this position is called `name`.
    pub fn has_outside(&self, name: &str, file: usize) -> bool {
        self.0.get(name).is_some_and(|holders| holders.iter().any(|(_, holder)| *holder != file))
    }

    /// A warning for each name that no file has, in a field whose other values name another file's records.
    pub fn unknown(&self, members: &[Member<'a>]) -> Vec<Found> {
        let mut fields = HashMap::default();
        for (file, record) in records(members) {
            let own = [record.key(), record.label()];
            for field in
                record.fields.children().iter().filter(|field| !own.contains(&field.text()))
            {
                mentions((file, record), field, &mut vec![record.kind()], &mut fields);
            }
        }
        let mut fields: Vec<_> = fields.into_iter().collect();
        fields.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        let (mut found, mut budget) = (Vec::new(), MAX_SUGGESTIONS);
        for (path, values) in fields {
            let Some((family, count)) = self.family_of(&values) else { continue };
            let mut missing: Vec<_> = values
                .iter()
                .filter(|(name, _)| !self.0.contains_key(*name) && !is_wildcard(name))
                .collect();
            missing.sort_unstable_by_key(|(name, _)| **name);
            let is_exception = missing.len() <= (count / NAMES_PER_EXCEPTION).max(1);
            for (name, Mention { file, record, node, .. }) in
                missing.into_iter().filter(|(_, mention)| !mention.is_habit)
            {
                let is_in_family = |holders: &[(Family<'_>, usize)]| {
                    holders.iter().any(|(known, _)| *known == family)
                };
                let known = || {
                    self.0
                        .iter()
                        .filter(|(_, holders)| is_in_family(holders))
                        .map(|(name, _)| *name)
                };
                budget = budget.saturating_sub(1);
                let near = (budget > 0).then(|| meant(name, known())).flatten();
                if near.is_none() && !is_exception {
                    continue;
                }
                let noun = family.1.unwrap_or(family.0);
                let field = path.iter().rfind(|step| !step.is_empty()).copied().unwrap_or_default();
                let message = format!(
                    "no file here has the {noun} `{}`, where {count} other values of `{field}` name one",
                    shorten(name)
                );
                let finding = Diagnostic::warning("unknown-name", message)
                    .help(format!("correct the name, or add the {noun}"));
                let finding = if near.is_some() { finding.suggest(name, known()) } else { finding };
                found.push((*file, finding.about([*name]).on(record, node)));
            }
        }
        found
    }

    /// The family that has three quarters of a field's `values`, some in other files, and how many.
    fn family_of(&self, values: &HashMap<&str, Mention<'_>>) -> Option<(Family<'a>, usize)> {
        let mut counts: HashMap<Family<'a>, (usize, bool)> = HashMap::default();
        for (name, mention) in values {
            for (family, file) in self.0.get(name).into_iter().flatten() {
                let (count, is_outside) = counts.entry(*family).or_default();
                (*count, *is_outside) = (*count + 1, *is_outside || *file != mention.file);
            }
        }
        let (family, (count, is_outside)) =
            counts.into_iter().max_by_key(|&(family, (count, _))| (count, family.1, family.0))?;
        (is_outside && count >= CONVINCING_NAMES && count * 4 >= values.len() * 3)
            .then_some((family, count))
    }
}

fn records<'a>(members: &[Member<'a>]) -> impl Iterator<Item = (usize, &'a Record)> {
    let mixed = members.iter().enumerate().filter(|(_, member)| member.schema.has_mixed_records());
    mixed.flat_map(|(file, member)| member.dataset.items().map(move |record| (file, record)))
}

fn is_id_field(name: &str) -> bool {
    matches!(name, "id" | "@id" | "_id")
}

/// Adds the texts at or under `node` to those of their `fields`.
fn mentions<'a>(
    (file, record): (usize, &'a Record),
    node: &'a Node,
    path: &mut Vec<&'a str>,
    fields: &mut HashMap<Vec<&'a str>, HashMap<&'a str, Mention<'a>>>,
) {
    const LONGEST_NAME: usize = 100;
    path.push(&node.name);
    let is_name = |text: &&str| {
        text.len() <= LONGEST_NAME && matches!(Class::of(text), Class::Text | Class::Guid)
    };
    let is_own = (is_id_field(&node.name) && node.as_text().is_some_and(Class::is_id))
        || path[1] == VALUE
        || node.is_placement();
    if let Some(text) = node.as_text().filter(is_name).filter(|_| !is_own) {
        if !fields.contains_key(path) {
            fields.insert(path.clone(), HashMap::default());
        }
        let values = fields.get_mut(path).expect("the field was just added");
        let first = values.entry(text).or_insert(Mention { file, record, node, is_habit: false });
        first.is_habit |= !std::ptr::eq(first.record, record);
    }
    node.children().iter().for_each(|child| mentions((file, record), child, path, fields));
    path.pop();
}
