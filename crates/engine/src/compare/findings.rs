//! Tells the findings that an earlier version had too from those that are new.

use std::path::Path;

use foldhash::HashMap;
use loreport_ir::{Diagnostic, Matching};

use super::Differences;
use crate::check::Checked;

/// The findings on one version, and the files or folders that were checked for them.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    /// What was found.
    pub findings: &'a [Diagnostic],
    /// Where.
    pub paths: &'a [&'a Path],
}

/// Removes from `checked`, the findings on `paths`, one for each like it that was there `earlier`.
/// `compare` gives the differences between the versions, and is called only if a rename may explain
/// a finding.
pub fn remove_earlier(
    checked: &mut Checked,
    paths: &[&Path],
    earlier: Earlier<'_>,
    compare: impl FnOnce() -> Vec<Differences>,
) {
    let old: Vec<_> = earlier.findings.iter().map(|found| Gist::of(found, earlier.paths)).collect();
    let new: Vec<_> = checked.findings.iter().map(|found| Gist::of(found, paths)).collect();
    let mut matching = Matching::new(&old, &new);
    matching.pass(Some, Some);
    matching.pass(Gist::in_any_folder, Gist::in_any_folder);
    if matching.right_of.contains(&None) && matching.left_of.contains(&None) {
        let differences = compare();
        let pairs = differences.iter().flat_map(|found| &found.pairs);
        let changes = pairs.flat_map(|pair| &pair.comparison.diff.changes);
        let renames: HashMap<_, _> =
            changes.filter_map(|change| Some((change.renamed_from()?, change.label()))).collect();
        matching.pass(
            |old| Some((old.code, *renames.get(old.record?)?, &old.words)),
            |new| Some((new.code, new.record?, &new.words)),
        );
    }
    let mut is_new = matching.left_of.into_iter().map(|earlier| earlier.is_none());
    checked.findings.retain(|_| is_new.next() == Some(true));
    checked.unreadable.retain(|reason| checked.findings.contains(reason));
}

/// What stays the same in a finding while the file around it is edited.
#[derive(PartialEq, Eq, Hash)]
struct Gist<'a> {
    code: &'static str,
    /// Its path from the folder that was checked.
    file: &'a Path,
    record: Option<&'a str>,
    words: String,
}

impl<'a> Gist<'a> {
    fn of(finding: &'a Diagnostic, paths: &[&Path]) -> Self {
        let file = Path::new(finding.file.as_deref().unwrap_or_default());
        let inside = paths.iter().find_map(|path| file.strip_prefix(path).ok());
        let record = finding.record.as_deref();
        let message = finding.message.replace(&format!("\"{}\"", record.unwrap_or_default()), "");
        Self {
            code: finding.code,
            file: inside.unwrap_or(file),
            record,
            words: stable_words(&message),
        }
    }

    /// A record is itself in any file, and a file in any folder.
    fn in_any_folder(&self) -> Option<(&str, &str, &str)> {
        let place = self.record.or_else(|| self.file.file_name()?.to_str())?;
        Some((self.code, place, &self.words))
    }
}

/// `message` without the line numbers, counts and paths in our own words, which change with any
/// edit. What it quotes from the data stays whole.
fn stable_words(message: &str) -> String {
    let is_stable = |word: &&str| {
        !word.contains(|letter: char| letter.is_ascii_digit() || "/\\".contains(letter))
    };
    let parts = message.split(['"', '`']).enumerate().map(|(index, part)| {
        let is_quoted = index % 2 == 1;
        if is_quoted { part.to_owned() } else { part.split(' ').filter(is_stable).collect() }
    });
    parts.collect()
}
