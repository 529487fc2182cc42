//! What a new release of a data file breaks in layers and translations.

use std::path::PathBuf;

use foldhash::HashMap;
use loreport_chummer::layer::{Report, orphaned_translations};
use loreport_engine::compare::Pair;
use loreport_engine::{Context, Input};
use loreport_ir::{Diagnostic, Result, remove_known};

use crate::base::data_file;
use crate::folder::{Folder, Trial};
use crate::sources::Sources;

use loreport_ir::{Node, Severity, Value};

use crate::maker::dataset;
use crate::masked::masked;

/// What the changes in `pairs` break in the custom-data folders `layers`, and in `languages` files.
pub fn breakage(
    context: Context<'_>,
    pairs: &[Pair],
    layers: &[PathBuf],
    languages: &[PathBuf],
) -> Result<Vec<Diagnostic>> {
    let mut found = Vec::new();
    if layers.is_empty() && languages.is_empty() {
        return Ok(found);
    }
    for pair in pairs {
        let broken = match (&pair.old, &pair.new) {
            (Some(old), Some(new)) => broken_by_changes(context, old, new, layers, languages),
            (Some(old), None) if !layers.is_empty() => broken_by_removal(context, old, layers),
            _ => continue,
        };
        match broken {
            // A folder holds other things than the data that layers build on.
            Err(error) if pair.name.is_some() && error.has_code("not-a-base") => {}
            result => found.extend(result?),
        }
    }
    Ok(found)
}

/// What worked with `old` and no longer does with `new`.
fn broken_by_changes(
    context: Context<'_>,
    old: &Input,
    new: &Input,
    layers: &[PathBuf],
    languages: &[PathBuf],
) -> Result<Vec<Diagnostic>> {
    let ((_, was), (table, now)) = (data_file(old)?, data_file(new)?);
    let (stacks, sources) = (Folder::stacks(context, layers)?, Sources::new(context));
    let (mut found, mut overridden) = (Vec::new(), Vec::new());
    let mut roots = None;
    for folders in &stacks {
        let before = Trial::run(&was, &table, folders, &sources)?;
        let after = Trial::run(&now, &table, folders, &sources)?;
        overridden.extend(overridden_changes([&was, &now], &table, folders, &sources)?);
        found.extend(newly_broken(before.report, after.report, &|_| None));
        roots.get_or_insert((before.root, after.root));
    }
    let (was, now) = roots.unwrap_or((was, now));
    for path in languages {
        let language = &sources.open(path)?.parsed.root;
        if language.all("chummer").next().is_none() {
            let problem = Diagnostic::error("not-a-language-file", "this holds no translations");
            let help = "name a file such as lang/de-de_data.xml";
            return Err(problem.help(help).in_file(path.display()).into());
        }
        found.extend(orphaned_translations(language, &table, &was, &now));
    }
    let renamed = renames(old, new);
    let with_new_name = |problem: Diagnostic| match problem.arguments.iter().find_map(|missed| {
        renamed.get(missed.as_str()).filter(|_| problem.record.as_deref() == Some(missed))
    }) {
        Some(name) => problem.help(format!("the record is now called \"{name}\"")),
        None => problem,
    };
    // An amend need not say more of its record than the id.
    let labels: HashMap<_, _> =
        old.dataset.items().map(|record| (record.key(), record.label())).collect();
    let with_label = |problem: Diagnostic| {
        let label = problem.record.as_deref().and_then(|key| labels.get(key));
        Diagnostic { record: label.map(|label| (*label).to_owned()).or(problem.record), ..problem }
    };
    Ok([
        sources.sorted(overridden),
        sources.sorted(found.into_iter().map(with_new_name).map(with_label)),
    ]
    .concat())
}

/// The changes from the `old` root of `table` to the `new` one that `folders` override.
pub(crate) fn overridden_changes(
    [old, new]: [&Node; 2],
    table: &str,
    folders: &[Folder],
    sources: &Sources<'_>,
) -> Result<Vec<Diagnostic>> {
    let Some((_, first)) = folders.iter().flat_map(|folder| folder.layers_for(table)).next() else {
        return Ok(Vec::new());
    };
    // Only what comes from a layer has a place, then.
    let layered = Trial::run(&without_places(new), table, folders, sources)?.root;
    let found = masked(&dataset(old)?, &dataset(new)?, &dataset(&layered)?);
    Ok(found.into_iter().map(|finding| sources.locate(finding).in_file(first.display())).collect())
}

fn without_places(node: &Node) -> Node {
    let value = match node.children() {
        [] => node.value.clone(),
        children => Value::Map(children.iter().map(without_places).collect()),
    };
    Node::new(node.name.clone(), value)
}

/// `renamed` gives the name that the rules for a record have `after`, if they were repaired.
pub(crate) fn newly_broken(
    before: Report,
    after: Report,
    renamed: &dyn Fn(&str) -> Option<String>,
) -> impl Iterator<Item = Diagnostic> + use<> {
    let mut found = [after.findings, after.additions].concat();
    remove_known(&mut found, &[before.findings, before.additions].concat(), renamed);
    // A file that Chummer rejects was not tried to its end, and silence would pass for safety.
    let marked = move |problem: Diagnostic| {
        if !before.shown.iter().any(|old| {
            (old.code, &old.file, &old.message) == (problem.code, &problem.file, &problem.message)
        }) {
            return problem;
        }
        let message = format!("this was broken already, so it was not tried: {}", problem.message);
        Diagnostic { severity: Severity::Note, message, ..problem }
    };
    found.into_iter().chain(after.shown.into_iter().map(marked))
}

fn broken_by_removal(
    context: Context<'_>,
    old: &Input,
    layers: &[PathBuf],
) -> Result<Vec<Diagnostic>> {
    let (table, _) = data_file(old)?;
    Ok(lost_with_table(&table, &Folder::open_all(context, layers)?))
}

/// A finding for each file of `folders` that is for `table`, which the new release lacks.
pub(crate) fn lost_with_table(table: &str, folders: &[Folder]) -> Vec<Diagnostic> {
    let finding = |(_, path): &(_, PathBuf)| {
        let message = format!("the new release has no {table}.xml for this file to change");
        Diagnostic::error("never-loaded", message).in_file(path.display())
    };
    folders.iter().flat_map(|folder| folder.layers_for(table)).map(finding).collect()
}

/// The new label of each record that has one, by its old label.
fn renames<'a>(old: &'a Input, new: &'a Input) -> HashMap<&'a str, &'a str> {
    let (old, new) = (&old.dataset.records, &new.dataset.records);
    let pairing = loreport_diff::align_records(old, new);
    let labels = pairing.pairs().map(|(was, now)| (old[was].label(), new[now].label()));
    labels.filter(|(was, now)| was != now).collect()
}
