//! Law 8: every value in a clean merge or patch was written by one of the sides, for that record and
//! that item.
//!
//! Every value is a unique token, and the generator remembers what it was written for. So a result
//! is judged without asking the code under test what was paired with what.

use foldhash::{HashMap, HashSet};
use loreport_ir::{Dataset, Node, Record, checksum};

use super::Plain;
use crate::{Side, diff, merge, patch};

const CASES: u64 = 2000;

/// A record or a list item. `owner` stays with it through edits, and a replacement gets another.
#[derive(Clone)]
struct Thing {
    owner: usize,
    kind: &'static str,
    fields: Vec<(&'static str, String)>,
    items: Vec<Thing>,
}

#[derive(Default)]
struct Writer {
    state: u64,
    things: usize,
    /// For each token, the things that somebody wrote it for.
    owners: HashMap<String, HashSet<usize>>,
    /// For each item, the record that it was written in.
    parents: HashMap<usize, usize>,
}

impl Writer {
    fn random(&mut self) -> String {
        self.state += 1;
        checksum(&self.state.to_le_bytes())
    }

    fn below(&mut self, limit: usize) -> usize {
        usize::from_str_radix(&self.random()[..6], 16).unwrap() % limit
    }

    /// A word, or a number for the fields that hold amounts.
    fn token(&mut self, field: &str, owner: usize) -> String {
        let token = match field {
            "value" | "cost" => u64::from_str_radix(&self.random(), 16).unwrap().to_string(),
            _ => format!("w{}", self.random()),
        };
        self.owners.entry(token.clone()).or_default().insert(owner);
        token
    }

    fn thing(&mut self, kind: &'static str, fields: &[&'static str]) -> Thing {
        self.things += 1;
        let owner = self.things;
        let fields = fields.iter().map(|field| (*field, self.token(field, owner))).collect();
        Thing { owner, kind, fields, items: Vec::new() }
    }

    fn item(&mut self, parent: usize) -> Thing {
        let item = match self.below(3) {
            0 => self.thing("skill", &["name", "value"]),
            1 => self.thing("limit", &["of", "value"]),
            _ => self.thing("term", &["of", "value"]),
        };
        self.parents.insert(item.owner, parent);
        item
    }

    fn record(&mut self, has_id: bool) -> Thing {
        let fields = ["id", "name", "cost", "text"];
        let mut record = self.thing("item", &fields[usize::from(!has_id)..]);
        record.items = (0..=self.below(2)).map(|_| self.item(record.owner)).collect();
        record
    }

    /// Makes `thing` another one, which by chance has the same amounts.
    fn replace(&mut self, thing: &mut Thing) {
        self.things += 1;
        if let Some(&parent) = self.parents.get(&thing.owner) {
            self.parents.insert(self.things, parent);
        }
        thing.owner = self.things;
        thing.items.clear();
        for (field, token) in &mut thing.fields {
            if matches!(*field, "value" | "cost") {
                self.owners.entry(token.clone()).or_default().insert(thing.owner);
            } else {
                *token = self.token(field, thing.owner);
            }
        }
    }

    /// One edit of a list of records, or of the items of the record `parent`.
    fn edit(&mut self, things: &mut Vec<Thing>, parent: Option<usize>, has_ids: bool) {
        if things.is_empty() || self.below(8) == 0 {
            let new = match parent {
                Some(parent) => self.item(parent),
                None => self.record(has_ids),
            };
            return things.insert(self.below(things.len() + 1), new);
        }
        let at = self.below(things.len());
        match self.below(10) {
            0 => drop(things.remove(at)),
            1 => things.swap(0, at),
            2..=3 => self.replace(&mut things[at]),
            4..=7 if parent.is_none() => {
                let Thing { owner, items, .. } = &mut things[at];
                self.edit(items, Some(*owner), has_ids);
            }
            _ => {
                let Thing { owner, fields, .. } = &mut things[at];
                // The first field says which thing it is.
                let chosen = 1 + self.below(fields.len() - 1);
                let (field, token) = &mut fields[chosen];
                *token = self.token(field, *owner);
            }
        }
    }

    /// The things for which all of the values directly in `node` were written.
    fn common_owners(&self, node: &Node) -> HashSet<usize> {
        let values = node.children().iter().filter(|field| field.name != "list");
        let owners = values.map(|field| self.owners[field.text()].clone());
        owners.reduce(|all, next| &all & &next).unwrap_or_default()
    }

    fn invents_nothing(&self, result: &Dataset) -> bool {
        result.records.iter().all(|record| {
            let owners = self.common_owners(&record.fields);
            let is_at_home = |item: &Node| {
                self.common_owners(item).iter().any(|item| owners.contains(&self.parents[item]))
            };
            let items = record.fields.child("list").map_or(&[][..], Node::children);
            !owners.is_empty() && items.iter().all(is_at_home)
        })
    }
}

fn node(thing: &Thing) -> Node {
    let mut fields: Vec<_> =
        thing.fields.iter().map(|(name, token)| Node::leaf(*name, token)).collect();
    if thing.kind == "item" {
        fields.push(Node::element("list", thing.items.iter().map(node)));
    }
    Node::map(thing.kind, fields)
}

fn dataset(things: &[Thing]) -> Dataset {
    let records = things.iter().map(|thing| Record::new(node(thing), &Plain)).collect();
    Dataset { format: "test", dialect: "test", records }
}

fn tokens(dataset: &Dataset) -> HashSet<&str> {
    let mut tokens = HashSet::default();
    for record in &dataset.records {
        record
            .fields
            .walk(&mut |node| tokens.extend(node.as_text().filter(|text| !text.is_empty())));
    }
    tokens
}

#[test]
fn clean_merges_and_patches_invent_nothing_and_lose_nothing() {
    let (mut merges, mut patches) = (0, 0);
    for seed in 0..CASES {
        let mut writer = Writer { state: seed << 32, ..Writer::default() };
        let has_ids = seed % 2 == 0;
        let start: Vec<_> = (0..=writer.below(2)).map(|_| writer.record(has_ids)).collect();
        let [base, ours, theirs] = [0, 1, 1 + seed % 3].map(|edits| {
            let mut things = start.clone();
            for _ in 0..edits {
                writer.edit(&mut things, None, has_ids);
            }
            dataset(&things)
        });
        let written = &(&tokens(&ours) | &tokens(&theirs)) - &tokens(&base);
        let check = |result: &Dataset, job: &str| {
            let case =
                || format!("{job}, seed {seed}:\n{base:?}\n{ours:?}\n{theirs:?}\n{result:?}");
            assert!(writer.invents_nothing(result), "invented by the {}", case());
            assert!(written.is_subset(&tokens(result)), "lost by the {}", case());
        };
        let merged = merge([&base, &ours, &theirs], &Plain, Side::Ours);
        if merged.conflicts.is_empty() {
            merges += 1;
            check(&merged.dataset, "merge");
        }
        if let Ok(patched) = patch(&ours, &diff(&base, &theirs, &Plain).changes, &Plain) {
            patches += 1;
            check(&patched.dataset, "patch");
        }
    }
    // Calling everything a conflict would keep the law too.
    assert!(merges > CASES / 3 && patches > CASES / 3, "{merges} merges, {patches} patches");
}
