//! Finds which file of one version of a dataset became which file of another.

use foldhash::HashMap;
use loreport_ir::{Document, Format, Node};

/// The role of each file. Faulty data can give two files one role, so a repeat is numbered.
pub(crate) fn roles(format: &dyn Format, documents: &[Document]) -> Vec<String> {
    let mut seen: HashMap<String, usize> = HashMap::default();
    let numbered = |role: String| {
        let count = *seen.entry(role.clone()).and_modify(|count| *count += 1).or_insert(1);
        if count == 1 { role } else { format!("{role}#{count}") }
    };
    format.file_set().roles(documents).into_iter().map(numbered).collect()
}

/// For each of `new`, the one of `old` that it replaces: by role, and failing that by content.
pub(crate) fn pair(format: &dyn Format, old: &[Document], new: &[Document]) -> Vec<Option<usize>> {
    let mut free: HashMap<_, _> = roles(format, old).into_iter().zip(0..).collect();
    let mut pairs: Vec<_> = roles(format, new).iter().map(|role| free.remove(role)).collect();
    let mut spare: Vec<_> = free.into_values().collect();
    spare.sort_unstable();
    let lacking: Vec<_> = (0..new.len()).filter(|&index| pairs[index].is_none()).collect();
    // A filler keeps a lone file on each side from being taken for one field with a new value.
    let roots = |all: &[Document], indices: &[usize]| -> Vec<Node> {
        let roots = indices.iter().map(|&index| Node::new("file", all[index].root.value.clone()));
        roots.chain([Node::leaf("file", "")]).collect()
    };
    let by_content = loreport_diff::align_for_splicing(&roots(old, &spare), &roots(new, &lacking));
    for (was, now) in by_content.pairs() {
        if let Some((&was, &now)) = spare.get(was).zip(lacking.get(now)) {
            pairs[now] = Some(was);
        }
    }
    let same_syntax =
        |(at, new): (Option<usize>, &Document)| at.filter(|&at| old[at].syntax == new.syntax);
    pairs.into_iter().zip(new).map(same_syntax).collect()
}
