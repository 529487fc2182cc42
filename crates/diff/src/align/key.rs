//! Learns the fields that tell namesakes apart, such as `level` among the rows of one spell.
//!
//! Costs differ from row to row just as levels do, so one version alone cannot say which is the
//! key. Two can: a key is what stays.

use foldhash::{HashMap, HashSet};
use loreport_ir::{Node, Str};

use crate::similarity::hash;

/// How many tenths of a field's values both versions must have for it to be part of a key. The
/// rest allows for rows that were replaced.
const STABLE_TENTHS: usize = 9;

/// An item, and a hash of what it shares with its namesakes.
pub(crate) type Namesake<'a> = (u64, &'a Node);

/// The fields that complete the key of some namesakes.
#[derive(Default)]
pub(crate) struct LearnedKey {
    pub(crate) fields: Vec<Str>,
    /// The other fields that stayed just as well, and so might be the key instead.
    rivals: Vec<Str>,
}

impl LearnedKey {
    pub(crate) fn of(versions: [&[Namesake<'_>]; 2]) -> Self {
        let fewest = versions[0].len().min(versions[1].len());
        let mut stable = kept_values(versions);
        stable.retain(|(_, kept)| 10 * kept >= STABLE_TENTHS * fewest);
        stable.sort_by_key(|(_, kept)| std::cmp::Reverse(*kept));
        let (mut key, mut weakest) = (Self::default(), usize::MAX);
        let mut distinct = key.distinct(versions);
        for (field, kept) in stable {
            key.fields.push(field);
            let now = key.distinct(versions);
            if now > distinct {
                (distinct, weakest) = (now, kept);
            } else {
                let unused = key.fields.pop();
                key.rivals.extend(unused.filter(|_| kept >= weakest));
            }
        }
        key
    }

    /// A hash of the whole key of `item`.
    pub(crate) fn value(&self, (group, node): Namesake<'_>) -> u64 {
        self.fields.iter().fold(group, |so_far, field| hash((so_far, node.child(field))))
    }

    /// Whether a field that might be the key differs between `old` and `new`.
    pub(crate) fn is_contradicted(&self, old: &Node, new: &Node) -> bool {
        self.rivals.iter().any(|field| old.child(field) != new.child(field))
    }

    fn distinct(&self, versions: [&[Namesake<'_>]; 2]) -> usize {
        let count = |items: &[Namesake<'_>]| {
            items.iter().map(|item| self.value(*item)).collect::<HashSet<_>>().len()
        };
        count(versions[0]) + count(versions[1])
    }
}

/// Each plain field, in the order of the columns, with how many of its values both versions have.
fn kept_values([old, new]: [&[Namesake<'_>]; 2]) -> Vec<(Str, usize)> {
    fn values<'a>(items: &[Namesake<'a>]) -> impl Iterator<Item = (u64, &'a Node)> {
        let all = items.iter().flat_map(|&(group, item)| {
            item.children().iter().map(move |field| (hash((group, field)), field))
        });
        all.filter(|(_, field)| !field.name.is_empty() && field.value.scalar().is_some())
    }
    let mut spare: HashMap<u64, usize> = HashMap::default();
    values(new).for_each(|(value, _)| *spare.entry(value).or_default() += 1);
    let (mut fields, mut positions) = (Vec::new(), HashMap::default());
    for (value, field) in values(old) {
        let position = *positions.entry(&field.name).or_insert_with(|| {
            fields.push((field.name.clone(), 0));
            fields.len() - 1
        });
        if let Some(count) = spare.get_mut(&value).filter(|count| **count > 0) {
            *count -= 1;
            fields[position].1 += 1;
        }
    }
    fields
}
