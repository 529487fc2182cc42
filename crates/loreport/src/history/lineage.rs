//! Follows one record through changes of its name and its id.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use loreport_diff::{Change, Op};
use loreport_engine::show::pick;
use loreport_ir::{Diagnostic, Identity, Node, Record, Result, Str};

/// Keeps only the changes to the records that were ever called `name`. `steps` is oldest first.
pub(super) fn keep_named(mut steps: Vec<&mut Vec<Change>>, name: &str) -> Result<()> {
    let mut lines = Lines::default();
    let numbers: Vec<_> = steps.iter().map(|changes| lines.follow(changes)).collect();
    let alias = |(_, key, label): &(usize, Str, Str)| Record {
        fields: Node::default(),
        identity: Identity::new(key.clone(), label.clone()),
    };
    let aliases: Vec<_> = lines.aliases.iter().map(alias).collect();
    let picked = pick(&aliases, name).map_err(|error| {
        error.map(|problem| Diagnostic {
            message: format!("no record was ever called \"{name}\""),
            ..problem
        })
    })?;
    let picked: HashSet<_> = picked.into_iter().map(|version| &version.identity).collect();
    let all = lines.aliases.iter().zip(&aliases);
    let wanted: HashSet<_> = all
        .filter(|(_, version)| picked.contains(&version.identity))
        .map(|(version, _)| version.0)
        .collect();
    for (changes, numbers) in steps.iter_mut().zip(numbers) {
        let mut numbers = numbers.into_iter();
        changes.retain(|_| numbers.next().is_some_and(|number| wanted.contains(&number)));
    }
    Ok(())
}

/// Gives each record a number that stays with it.
#[derive(Default)]
struct Lines {
    /// By kind and key. An old key stays, since another branch may still use it.
    numbers: HashMap<(Str, Str), usize>,
    /// The keys whose records have gone on under another.
    given_up: HashSet<(Str, Str)>,
    /// Every number, key and label that have gone together.
    aliases: BTreeSet<(usize, Str, Str)>,
    count: usize,
}

impl Lines {
    /// The number of the record of each of one commit's changes.
    fn follow(&mut self, changes: &[Change]) -> Vec<usize> {
        let place = |change: &Change, key: &str| (change.kind.clone(), Str::from(key));
        for change in changes.iter().filter(|change| change.op() == Op::Changed) {
            let old = change.old.iter().filter(|old| old.key != change.key());
            self.given_up.extend(old.map(|old| place(change, &old.key)));
        }
        // All are looked up before any is moved, since two records may swap their keys.
        let numbers = changes.iter().map(|change| {
            let start = place(change, change.old.as_ref().map_or(change.key(), |old| &old.key));
            let is_newcomer = change.op() == Op::Added && self.given_up.contains(&start);
            match self.numbers.get(&start) {
                Some(&number) if !is_newcomer => number,
                _ => {
                    self.count += 1;
                    self.count
                }
            }
        });
        let numbers: Vec<_> = numbers.collect();
        for (change, &number) in changes.iter().zip(&numbers) {
            self.given_up.remove(&place(change, change.key()));
            self.numbers.insert(place(change, change.key()), number);
            self.aliases.insert((number, change.key().into(), change.label().into()));
        }
        numbers
    }
}
