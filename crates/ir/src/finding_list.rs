//! Collects findings, and only counts those that repeat a code too often to be read.

use foldhash::HashMap;

use crate::{Diagnostic, Severity};

/// How many findings of one code are kept for a dataset. No real file comes near it.
const KEPT_PER_CODE: usize = 1000;

/// A list of findings in which the last one kept of each code stands for all the later ones.
#[derive(Debug, Default)]
pub struct FindingList {
    kept: Vec<Diagnostic>,
    groups: HashMap<(&'static str, Severity), Group>,
}

#[derive(Debug, Default)]
struct Group {
    size: usize,
    /// The position in `kept` of its last finding.
    last: usize,
}

impl FindingList {
    /// Keeps `finding`, or else counts it.
    pub fn push(&mut self, finding: Diagnostic) {
        let group = self.groups.entry((finding.code, finding.severity)).or_default();
        if group.size == KEPT_PER_CODE {
            self.kept[group.last].more += finding.count();
        } else {
            *group = Group { size: group.size + 1, last: self.kept.len() };
            self.kept.push(finding);
        }
    }

    /// Whether the next such finding will only be counted, and so needs no costly advice.
    pub fn is_full(&self, code: &'static str, severity: Severity) -> bool {
        self.groups.get(&(code, severity)).is_some_and(|group| group.size == KEPT_PER_CODE)
    }

    /// The findings that were kept, in order.
    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.kept
    }
}

impl Extend<Diagnostic> for FindingList {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.push(finding));
    }
}

impl FromIterator<Diagnostic> for FindingList {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(findings: I) -> Self {
        let mut list = Self::default();
        list.extend(findings);
        list
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_survive_a_second_list_and_hide_no_other_code() {
        let batch =
            || FindingList::from_iter(vec![Diagnostic::warning("ligature", ""); 1500]).into_vec();
        let all = [
            batch(),
            batch(),
            vec![Diagnostic::error("ligature", ""), Diagnostic::note("stray-text", "")],
        ];
        let kept = FindingList::from_iter(all.concat()).into_vec();
        assert_eq!(kept.len(), KEPT_PER_CODE + 2);
        assert_eq!(kept.iter().map(Diagnostic::count).sum::<usize>(), 3002);
    }
}
