//! Finds the elements that are metaphysics, in a file whose names nobody has told us.
//!
//! Elements with one path form a group. The group whose children look most like the documented
//! fields wins, and a name such as `power` on the way to it counts for more than any field, since
//! a character's skills have names, levels and costs too.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::{Diagnostic, Error, Flag, Node, Result, Str, TEXT};

use super::enclosing::PREFIX;
use super::{ENTRY_PATH, ROOT, flat};
use crate::METAPHYSIC;
use crate::field::Field;
use crate::mapping::{Mapping, Overrides, SourceGuess};
use crate::spellings::{fold, guess, has_theme};

/// Elements with names and levels that are something else.
const OTHER_KINDS: [&str; 6] = ["skill", "qualit", "drawback", "attribute", "prereq", "require"];

/// Elements whose children are not the entry's own fields, whatever they are called.
const FOREIGN: [&str; 6] = ["hidden", "effect", "bonus", "modif", "prereq", "require"];

/// What is added to the rank of a guess from less than a whole name.
const WEAK: usize = 100;

pub(super) struct Survey {
    /// The paths of the entries, the main one first. There is at least one.
    pub(super) paths: Vec<Str>,
    pub(super) candidates: Vec<SourceGuess>,
    pub(super) mapping: Mapping,
    /// Whether the file can be taken for UniForge's without being told so.
    pub(super) is_evident: bool,
}

/// The elements at one path.
#[derive(Default)]
struct ElementsAtPath<'a> {
    path: Str,
    parent: Option<usize>,
    members: Vec<&'a Node>,
    /// Whether a name in the path speaks of metaphysics.
    is_themed: bool,
}

impl Survey {
    pub(super) fn of(root: &Node, overrides: &Overrides<'_>) -> Result<Self> {
        let groups = groups(root);
        let chosen = if overrides.entries.is_empty() {
            likeliest(&groups, overrides)
        } else {
            let is_at = |group: &ElementsAtPath<'_>, name: &str| {
                group.path.ends_with(&format!("/{}", name.trim_start_matches('/')))
            };
            let named = overrides
                .entries
                .iter()
                .flat_map(|name| groups.iter().skip(1).filter(move |group| is_at(group, name)));
            named.collect()
        };
        // A whole path stands even when no entry is left at it.
        let whole = overrides
            .entries
            .iter()
            .filter(|path| path.starts_with('/'))
            .map(|path| Str::from(*path));
        let mut paths: Vec<_> =
            whole.chain(chosen.iter().map(|group| group.path.clone())).collect();
        let mut seen = HashSet::default();
        paths.retain(|path| seen.insert(path.clone()));
        let is_ours_but_empty = root.name == ROOT && root.elements().next().is_none();
        if paths.is_empty() {
            paths.push(
                is_ours_but_empty.then_some(ENTRY_PATH).ok_or_else(|| missing(&groups))?.into(),
            );
        }

        let mut candidates =
            candidates(chosen.iter().flat_map(|group| group.members.iter().copied()));
        let around = chosen.first().and_then(|main| main.parent).filter(|parent| *parent > 0);
        candidates.splice(..0, around.and_then(|parent| enclosing_category(&groups[parent])));
        let mapping = Mapping::fit(&candidates, overrides);
        // The name of the element around the entries is not one of their unrecognised fields.
        candidates.retain(|candidate| {
            mapping.field(&candidate.source).is_some() || !candidate.source.starts_with(PREFIX)
        });
        let is_evident = chosen.first().map_or(is_ours_but_empty, |main| {
            fold(&main.path).contains(METAPHYSIC)
                || (is_evident(main, &mapping, candidates.len()) && !names_another_game(root))
        });
        Ok(Self { paths, candidates, mapping, is_evident })
    }
}

/// The root's group, and then one for each path that has an element with children or attributes.
fn groups(root: &Node) -> Vec<ElementsAtPath<'_>> {
    let mut groups = vec![ElementsAtPath::default()];
    groups[0].path = format!("/{}", root.name).into();
    groups[0].members.push(root);
    groups[0].is_themed = has_theme(&root.name);
    let mut next = 0;
    while let Some(group) = groups.get(next) {
        let mut by_name = HashMap::new();
        let mut found: Vec<ElementsAtPath<'_>> = Vec::new();
        let children = group.members.iter().flat_map(|member| member.elements());
        for child in children.filter(|child| !child.children().is_empty()) {
            let index = *by_name.entry(&child.name).or_insert_with(|| {
                let path = format!("{}/{}", group.path, child.name).into();
                let is_themed = group.is_themed || has_theme(&child.name);
                found.push(ElementsAtPath {
                    path,
                    parent: Some(next),
                    members: Vec::new(),
                    is_themed,
                });
                found.len() - 1
            });
            found[index].members.push(child);
        }
        groups.extend(found);
        next += 1;
    }
    groups
}

/// The best group, and then its like elsewhere: vulnerabilities beside powers, say.
fn likeliest<'g, 'a>(
    groups: &'g [ElementsAtPath<'a>],
    overrides: &Overrides<'_>,
) -> Vec<&'g ElementsAtPath<'a>> {
    let scored = groups.iter().skip(1).filter_map(|group| {
        let name = fold(group.name());
        let candidates = candidates(group.members.iter().copied());
        let mapping = Mapping::fit(&candidates, overrides).present(&candidates);
        let is_other_kind =
            OTHER_KINDS.iter().any(|other| name.contains(other)) && !has_theme(&name);
        if is_other_kind {
            return None;
        }
        let source = Str::from(mapping.source(Field::Name)?);
        Some((group, mapping.iter().len(), source))
    });
    let scored: Vec<_> = scored.collect();
    let best = scored.iter().rev().max_by_key(|(group, fields, _)| {
        (*fields > 1, group.is_themed, *fields, group.members.len())
    });
    let Some((main, _, main_source)) = best else { return Vec::new() };
    let is_within = |inner: &ElementsAtPath<'_>, outer: &ElementsAtPath<'_>| {
        inner.path.strip_prefix(outer.path.as_str()).is_some_and(|rest| rest.starts_with('/'))
    };
    let others = scored.iter().filter(|(group, fields, source)| {
        let is_alike = has_theme(group.name())
            || (group.name() == main.name() && group.is_themed && main.is_themed);
        let is_apart =
            group.path != main.path && !is_within(group, main) && !is_within(main, group);
        is_alike && is_apart && *fields > 1 && source == main_source
    });
    [*main].into_iter().chain(others.map(|(group, ..)| *group)).collect()
}

/// Whether the entries, which have `places` for values, can be nothing but metaphysics.
fn is_evident(main: &ElementsAtPath<'_>, mapping: &Mapping, places: usize) -> bool {
    let is_peculiar = |(field, _): (Field, &str)| {
        use Field::{FirstLevelXp, RateAfter5, XpCost, XpRate, XpRateAfter5};
        matches!(field, XpCost | RateAfter5 | XpRate | XpRateAfter5 | FirstLevelXp)
    };
    let fields = mapping.iter().len();
    // Many games have powers with a name, a rating and a page. Theirs have much else besides.
    let are_fields_typical = 3 * fields >= places;
    let has_numbers = mapping.iter().any(|(field, _)| field.is_number());
    are_fields_typical
        && ((main.is_themed && fields >= 3 && has_numbers)
            || (fields >= 4 && mapping.iter().any(is_peculiar)))
}

/// Whether the file says which game or program it is for, and that is not one of ours.
fn names_another_game(root: &Node) -> bool {
    const FIELDS: [&str; 7] =
        ["game", "gameedition", "gamesystem", "ruleset", "program", "generator", "application"];
    const OURS: [&str; 7] =
        ["uni", "witchcraft", "armageddon", "flesh", "afmbe", "buffy", "conspiracy"];
    let mut claims = root.children().iter().filter(|child| FIELDS.contains(&&*fold(&child.name)));
    claims.any(|claim| {
        let name = fold(claim.text_of("@name").unwrap_or(claim.text()));
        !name.is_empty() && !OURS.iter().any(|ours| name.contains(ours))
    })
}

/// The places for values that `entries` have, in the order first seen.
fn candidates<'a>(entries: impl Iterator<Item = &'a Node>) -> Vec<SourceGuess> {
    let mut seen = HashSet::default();
    let mut found = Vec::new();
    let mut add = |value: &Node, guess: &dyn Fn() -> Option<(Field, usize)>| {
        if !seen.contains(&value.name) {
            seen.insert(value.name.clone());
            let guess = value.as_text().and_then(|_| guess());
            found.push(SourceGuess { source: value.name.clone(), guess });
        }
    };
    for child in entries.flat_map(Node::children) {
        match flat::spread(child) {
            Some(values) if groups_fields(child) => {
                values.for_each(|value| add(&value, &|| guess_within(&value.name)))
            }
            _ if child.name == TEXT => add(child, &|| Some((Field::Name, WEAK))),
            _ => add(child, &|| guess(&child.name)),
        }
    }
    found
}

/// Whether `element` may group an entry's fields, and is not a thing with a name of its own.
fn groups_fields(element: &Node) -> bool {
    let name = fold(&element.name);
    let is_named = || {
        let names = ["name", "@name", "Name", "@Name", "title", "@title"];
        names.iter().any(|name| element.child(name).is_some())
    };
    let is_field = element.child(TEXT).is_some() && guess(&name).is_some();
    is_field || !(FOREIGN.iter().any(|word| name.contains(word)) || has_theme(&name) || is_named())
}

/// A guess from both names of a path, or failing that from the inner one.
fn guess_within(path: &str) -> Option<(Field, usize)> {
    let inner = || guess(path.split_once('/')?.1).filter(|(field, _)| *field != Field::Name);
    guess(path).or_else(|| inner().map(|(field, rank)| (field, rank + WEAK)))
}

fn enclosing_category(around: &ElementsAtPath<'_>) -> Option<SourceGuess> {
    guess(around.name()).filter(|(field, _)| *field == Field::Category)?;
    let is_name = |child: &&Node| {
        child.as_text().is_some()
            && matches!(guess(&child.name), Some((Field::Name | Field::Category, _)))
    };
    let name = around.members.iter().flat_map(|member| member.children()).find(is_name)?;
    let source = format!("{PREFIX}{}", name.name).into();
    Some(SourceGuess { source, guess: Some((Field::Category, WEAK)) })
}

fn missing(groups: &[ElementsAtPath<'_>]) -> Error {
    let commonest = groups.iter().rev().max_by_key(|group| group.members.len());
    let example =
        commonest.and_then(|group| Some((group.name(), group.members[0].children().first()?)));
    let (entry, name) = example.map_or(("ELEMENT", "FIELD"), |(entry, field)| (entry, &field.name));
    let effect = format!(
        "can name them, with lines like `entry = \"{entry}\"` and `name = \"{name}\"` under [fields]"
    );
    Diagnostic::error("no-metaphysics", "no element here looks like a metaphysic")
        .remedy(Flag::Map.which(effect))
        .into()
}

impl ElementsAtPath<'_> {
    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}
