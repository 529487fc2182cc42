//! Lists of findings: collecting them, and telling the new from the known.

use foldhash::HashMap;

use crate::{Diagnostic, Matching, Severity, Str};

/// How many findings of one code are kept for a dataset. No real file comes near it.
const KEPT_PER_CODE: usize = 1000;

/// A list of findings in which the last one kept of each code stands for all the later ones.
#[derive(Debug, Default)]
pub struct FindingList {
    kept: Vec<Diagnostic>,
    groups: HashMap<(&'static str, Severity), OfOneCode>,
}

#[derive(Debug, Default)]
struct OfOneCode {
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
            *group = OfOneCode { size: group.size + 1, last: self.kept.len() };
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

/// Removes from `new` one finding for each that is the same in `old`. This is the one test of
/// whether a finding is new. `renamed` gives a record's new label, if it has one.
pub fn remove_known(
    new: &mut Vec<Diagnostic>,
    old: &[Diagnostic],
    renamed: &dyn Fn(&str) -> Option<String>,
) {
    // Of a code whose findings were not all kept, only the numbers can be compared.
    for Diagnostic { code, .. } in old.iter().filter(|finding| finding.more > 0) {
        let total = |all: &[Diagnostic]| -> usize {
            all.iter().filter(|finding| finding.code == *code).map(Diagnostic::count).sum()
        };
        if total(new) <= total(old) {
            new.retain(|finding| finding.code != *code);
        }
    }
    let mut matching = Matching::new(old, new);
    let in_its_file = |finding| Some((gist(finding), &finding.file, &finding.record));
    matching.pass(in_its_file, in_its_file);
    // A record is itself in any file, and a file in any folder.
    let anywhere = |finding: &Diagnostic| {
        let file = || Some(finding.file.as_ref()?.rsplit(['/', '\\']).next()?.to_owned());
        finding.record.clone().or_else(file)
    };
    matching.pass(|old| Some((gist(old), anywhere(old))), |new| Some((gist(new), anywhere(new))));
    if matching.left_of.contains(&None) {
        matching.pass(
            |old| Some((gist(old), renamed(old.record.as_ref()?)?)),
            |new| Some((gist(new), new.record.clone()?)),
        );
    }
    let mut partners = matching.left_of.into_iter();
    new.retain(|_| partners.next() == Some(None));
}

/// What stays the same in a finding while the file around it is edited.
fn gist(finding: &Diagnostic) -> (&str, Severity, Option<&str>, &[Str]) {
    (finding.code, finding.severity, finding.field.as_deref(), &finding.arguments)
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
