//! What a new release of a data file breaks in layers and translations.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use loreport_chummer::layer::orphaned_translations;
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
    let (folders, files) = (Folder::open_all(layers)?, Files::default());
    let before = Trial::run(&was, &table, &folders, &files)?;
    let after = Trial::run(&now, &table, &folders, &files)?;
    let known: HashSet<_> = before.report.findings.iter().map(|it| (it.code, it.span)).collect();
    let mut found = after.report.findings;
    found.retain(|it| !known.contains(&(it.code, it.span)));
    // A file that Chummer rejects was not tried to its end, and silence would pass for safety.
    found.extend(after.report.shown);
    for path in languages {
        let language = &files.open(path)?.parsed.root;
        if language.all("chummer").next().is_none() {
            let problem = Diagnostic::error("not-a-language-file", "this holds no translations");
            let help = "name a file such as lang/de-de_data.xml";
            return Err(problem.help(help).in_file(path.display()).into());
        }
        found.extend(orphaned_translations(language, &table, &before.root, &after.root));
    }
    let renamed = renames(old, new);
    let with_new_name = |problem: Diagnostic| {
        let missed = problem.record.as_deref().filter(|label| problem.message.contains(label));
        match missed.and_then(|label| renamed.get(label)) {
            Some(name) => problem.help(format!("the record is now called \"{name}\"")),
            None => problem,
        }
    };
    Ok(files.sorted(found.into_iter().map(with_new_name)))
}

/// The new label of each record that has one, by its old label.
fn renames<'a>(old: &'a Input, new: &'a Input) -> HashMap<&'a str, &'a str> {
    let (old, new) = (&old.dataset.records, &new.dataset.records);
    let pairing = loreport_diff::align_records(old, new);
    let labels = pairing.pairs().map(|(was, now)| (old[was].label(), new[now].label()));
    labels.filter(|(was, now)| was != now).collect()
}
