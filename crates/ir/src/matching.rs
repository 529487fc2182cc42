//! Pairs the items of two lists by keys that they share.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

/// The pairs found so far. Each pass sees only what the earlier ones left, so the surest key goes
/// first.
#[derive(Debug)]
pub struct Matching<'a, L, R> {
    left: &'a [L],
    right: &'a [R],
    /// For each left item, the position of its partner on the right.
    pub right_of: Vec<Option<usize>>,
    /// For each right item, the position of its partner on the left.
    pub left_of: Vec<Option<usize>>,
}

impl<'a, L, R> Matching<'a, L, R> {
    /// Two lists with nothing paired yet.
    pub fn new(left: &'a [L], right: &'a [R]) -> Self {
        Self { left, right, right_of: vec![None; left.len()], left_of: vec![None; right.len()] }
    }

    /// Pairs free items whose keys are equal, in order. An item with no key sits this pass out.
    pub fn pass<K: Hash + Eq>(
        &mut self,
        left_key: impl Fn(&'a L) -> Option<K>,
        right_key: impl Fn(&'a R) -> Option<K>,
    ) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::default();
        for right in (0..self.right.len()).filter(|&position| self.left_of[position].is_none()) {
            if let Some(key) = right_key(&self.right[right]) {
                waiting.entry(key).or_default().push_back(right);
            }
        }
        for (left, item) in self.left.iter().enumerate() {
            if self.right_of[left].is_none()
                && let Some(key) = left_key(item)
                && let Some(right) = waiting.get_mut(&key).and_then(VecDeque::pop_front)
            {
                (self.right_of[left], self.left_of[right]) = (Some(right), Some(left));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_passes_pair_what_is_left_in_order() {
        let (left, right) = (["a1", "a2", "a3", "", "a4"], ["a2", "", "a8", "a9"]);
        let mut matching = Matching::new(&left, &right);
        for length in [2, 1] {
            matching.pass(|word| word.get(..length), |word| word.get(..length));
        }
        assert_eq!(matching.right_of, [Some(2), Some(0), Some(3), None, None]);
        assert_eq!(matching.left_of, [Some(1), None, Some(0), Some(2)]);
    }
}
