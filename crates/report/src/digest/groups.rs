//! Gathers one change that was made to many records, so that it is said once.
//!
//! Every field's change ends up in exactly one place: a group, or the rest of its record.

use std::collections::HashMap;
use std::hash::Hash;

use loreport_diff::FieldChange;

use super::{Fate, RecordChange, TableChanges, count_of};
use crate::words::{Stretch, stretches};

/// From this many records, a change is said once. Two are as quickly read one by one.
const MANY: usize = 3;

/// A table's changed records, with what they have in common taken out.
pub(crate) struct Grouped<'t> {
    /// The largest first.
    pub(crate) groups: Vec<Group<'t>>,
    /// For each entry of the table, its changes that are in no group.
    pub(crate) rest: Vec<Vec<&'t FieldChange>>,
}

pub(crate) struct Group<'t> {
    pub(crate) common: Common<'t>,
    pub(crate) members: Vec<Member<'t>>,
}

/// What the members of a group share.
pub(crate) enum Common<'t> {
    /// Exactly these changes.
    Edits(Vec<&'t FieldChange>),
    /// In different texts of the field at this path, the first words became the second.
    Words(&'t str, &'t str, &'t str),
    /// Nothing but quotes, dashes, capitals or spacing changed.
    Typography,
}

pub(crate) struct Member<'t> {
    /// Its position in the table.
    pub(crate) index: usize,
    pub(crate) entry: &'t RecordChange<'t>,
    /// How many of the record's list items had the common edits.
    pub(crate) times: usize,
    /// Its own form of the change, unless that is the same for all.
    pub(crate) fields: Vec<&'t FieldChange>,
}

impl<'t> Grouped<'t> {
    pub(crate) fn of(table: &'t TableChanges<'t>) -> Self {
        let all = table.entries.iter().map(|entry| entry.change.fields.iter().collect());
        let mut this = Self { groups: Vec::new(), rest: all.collect() };
        for ((), members) in this.take(table, |field| is_typography(field).then_some(())) {
            this.groups.push(Group { common: Common::Typography, members });
        }
        let edits = this.take(table, |field| Some((&field.path, &field.old, &field.new)));
        this.add_edits(edits.into_iter().map(|(_, members)| members));
        for ((path, old, new), members) in this.take(table, replaced_words) {
            this.groups.push(Group { common: Common::Words(path, old, new), members });
        }
        this.groups.sort_by_key(|group| std::cmp::Reverse(group.members.len()));
        this
    }

    /// Whether the record at `index` has something to say that no group says.
    pub(crate) fn has_rest(&self, index: usize, entry: &RecordChange<'_>) -> bool {
        entry.fate() != Fate::Changed || entry.change.moved || !self.rest[index].is_empty()
    }

    /// Takes out the changes whose key many records share, in the order that the keys first occur.
    fn take<K: Hash + Eq + Copy>(
        &mut self,
        table: &'t TableChanges<'t>,
        key: impl Fn(&'t FieldChange) -> Option<K>,
    ) -> Vec<(K, Vec<Member<'t>>)> {
        let mut positions: HashMap<K, usize> = HashMap::new();
        let mut groups: Vec<(K, Vec<Member<'t>>)> = Vec::new();
        let mut group_of: Vec<Vec<Option<usize>>> = Vec::new();
        for (index, (entry, fields)) in table.entries.iter().zip(&self.rest).enumerate() {
            let join = |&field: &&'t FieldChange| {
                let key = key(field)?;
                let position = *positions.entry(key).or_insert(groups.len());
                if position == groups.len() {
                    groups.push((key, Vec::new()));
                }
                let members = &mut groups[position].1;
                match members.last_mut() {
                    Some(member) if member.index == index => member.fields.push(field),
                    _ => members.push(Member { index, entry, times: 1, fields: vec![field] }),
                }
                Some(position)
            };
            group_of.push(fields.iter().map(join).collect());
        }
        for (fields, group_of) in self.rest.iter_mut().zip(group_of) {
            let mut positions = group_of.into_iter();
            fields
                .retain(|_| positions.next().flatten().is_none_or(|at| groups[at].1.len() < MANY));
        }
        groups.retain(|(_, members)| members.len() >= MANY);
        groups
    }

    /// Adds a group for each edit, or one for all the edits that were made to the same records.
    fn add_edits(&mut self, edits: impl Iterator<Item = Vec<Member<'t>>>) {
        let mut positions: HashMap<Vec<(usize, usize)>, usize> = HashMap::new();
        for mut members in edits {
            let edit = members[0].fields[0];
            for member in &mut members {
                member.times = std::mem::take(&mut member.fields).len();
            }
            let records = members.iter().map(|member| (member.index, member.times)).collect();
            let position = *positions.entry(records).or_insert(self.groups.len());
            match self.groups.get_mut(position) {
                Some(Group { common: Common::Edits(edits), .. }) => edits.push(edit),
                _ => self.groups.push(Group { common: Common::Edits(vec![edit]), members }),
            }
        }
    }
}

impl Group<'_> {
    /// `12 weapons`.
    pub(crate) fn size(&self) -> String {
        count_of(&self.members.iter().map(|member| member.entry).collect::<Vec<_>>())
    }
}

fn texts(field: &FieldChange) -> Option<(&str, &str)> {
    let (old, new) = (field.old.as_ref()?.as_text()?, field.new.as_ref()?.as_text()?);
    (old != new).then_some((old, new))
}

fn is_typography(field: &FieldChange) -> bool {
    texts(field).is_some_and(|(old, new)| plain(old) == plain(new))
}

/// `text` in lower case, with one sort of quote and dash, and without spaces. Only a space between
/// two digits stays, since `1 2` and `12` are different numbers.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for word in text.split_whitespace() {
        let is_digit = |letter: char| letter.is_ascii_digit();
        if plain.ends_with(is_digit) && word.starts_with(is_digit) {
            plain.push(' ');
        }
        for letter in word.chars() {
            match letter {
                '"' | '`' | '´' | '«' | '»' | '\u{2018}'..='\u{201F}' => plain.push('\''),
                '\u{2010}'..='\u{2015}' | '\u{2212}' => plain.push('-'),
                '…' => plain.push_str("..."),
                '\u{AD}' | '\u{200B}' | '\u{FEFF}' => {}
                _ => plain.extend(letter.to_lowercase()),
            }
        }
    }
    plain
}

/// The path, and the old and new words, if the same words are all that changed in a text. Numbers
/// are left out: `3` to `4` in different formulas is a coincidence.
fn replaced_words(field: &FieldChange) -> Option<(&str, &str, &str)> {
    let (old, new) = texts(field)?;
    let mut changed = stretches(old, new).into_iter().filter_map(|stretch| match stretch {
        Stretch::Changed(old, new) => Some((old.trim(), new.trim())),
        Stretch::Same(_) => None,
    });
    let (old, new) = changed.next()?;
    let has_words = old.contains(char::is_alphabetic) || new.contains(char::is_alphabetic);
    (has_words && changed.all(|other| other == (old, new))).then_some((&field.path, old, new))
}
