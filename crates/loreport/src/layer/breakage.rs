//! What a new release of a data file breaks in layers and translations.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use loreport_chummer::layer::{Report, orphaned_translations};
use loreport_ir::{Diagnostic, Result};

use super::base::data_file;
use super::files::Files;
use super::folder::{Folder, Trial};
use crate::input::Input;

/// What worked with `old` and no longer does with `new`, in layer folders and language files.
pub(crate) fn breakage(
    old: &Input,
    new: &Input,
    layers: &[PathBuf],
    languages: &[PathBuf],
) -> Result<Vec<Diagnostic>> {
    if layers.is_empty() && languages.is_empty() {
        return Ok(Vec::new());
    }
    let ((_, was), (table, now)) = (data_file(old)?, data_file(new)?);
    let (stacks, files) = (Folder::stacks(layers)?, Files::default());
    let mut found = Vec::new();
    let mut roots = None;
    for folders in &stacks {
        let before = Trial::run(&was, &table, folders, &files)?;
        let after = Trial::run(&now, &table, folders, &files)?;
        found.extend(newly_broken(before.report, after.report));
        roots.get_or_insert((before.root, after.root));
    }
    let (was, now) = roots.unwrap_or((was, now));
    for path in languages {
        let language = &files.open(path)?.parsed.root;
        if language.all("chummer").next().is_none() {
            let problem = Diagnostic::error("not-a-language-file", "this holds no translations");
            let help = "name a file such as lang/de-de_data.xml";
            return Err(problem.help(help).in_file(path.display()).into());
        }
        found.extend(orphaned_translations(language, &table, &was, &now));
    }
    let renamed = renames(old, new);
    let with_new_name = |problem: Diagnostic| {
        let missed = problem.record.as_deref().filter(|label| problem.message.contains(label));
        match missed.and_then(|label| renamed.get(label)) {
            Some(name) => problem.help(format!("the record is now called \"{name}\"")),
            None => problem,
        }
    };
    // An amend need not say more of its record than the id.
    let labels: HashMap<_, _> = old.dataset.items().map(|it| (it.key(), it.label())).collect();
    let with_label = |problem: Diagnostic| {
        let label = problem.record.as_deref().and_then(|key| labels.get(key));
        Diagnostic { record: label.map(|it| (*it).to_owned()).or(problem.record), ..problem }
    };
    Ok(files.sorted(found.into_iter().map(with_new_name).map(with_label)))
}

fn newly_broken(before: Report, after: Report) -> impl Iterator<Item = Diagnostic> {
    let known = before.findings.iter().chain(&before.additions);
    let known: HashSet<_> = known.map(|it| (it.code, it.span)).collect();
    let found = after.findings.into_iter().chain(after.additions);
    // A file that Chummer rejects was not tried to its end, and silence would pass for safety.
    found.filter(move |it| !known.contains(&(it.code, it.span))).chain(after.shown)
}

/// A finding for each layer file for `old`, which the new release lacks.
pub(crate) fn stranded(old: &Input, layers: &[PathBuf]) -> Result<Vec<Diagnostic>> {
    let (table, _) = data_file(old)?;
    let folders = Folder::open_all(layers)?;
    let finding = |(_, path): &(_, PathBuf)| {
        let message = format!("the new release has no {table}.xml for this file to change");
        Diagnostic::error("never-loaded", message).in_file(path.display())
    };
    Ok(folders.iter().flat_map(|folder| folder.layers_for(&table)).map(finding).collect())
}

/// The new label of each record that has one, by its old label.
fn renames<'a>(old: &'a Input, new: &'a Input) -> HashMap<&'a str, &'a str> {
    let (old, new) = (&old.dataset.records, &new.dataset.records);
    let pairing = loreport_diff::align_records(old, new);
    let labels = pairing.pairs().map(|(was, now)| (old[was].label(), new[now].label()));
    labels.filter(|(was, now)| was != now).collect()
}
