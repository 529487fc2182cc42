//! `check --base`: tries layers on the game's data, and says what fails and why.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use loreport_chummer::GameData;
use loreport_chummer::layer::Report;
use loreport_engine::files::folder_of;
use loreport_engine::{Context, UNRECOGNISED};
use loreport_ir::{Diagnostic, Disk, Node, Result, Span};

use crate::base::Base;
use crate::folder::{Folder, Trial, open_layer};
use crate::manifest::{guid_digits, manifest_in};
use crate::sources::{Sources, name_of};

/// The findings on the layer folders or files `paths`, applied in order to `base`.
pub fn check(context: Context<'_>, paths: &[&Path], base: &Path) -> Result<Vec<Diagnostic>> {
    let base = Base::open(context, base)?;
    let stacks = Folder::stacks(context, paths)?;
    let folders = || stacks.iter().flatten();
    let mut found =
        check_manifests(folders().filter_map(|folder| folder.manifest.as_deref()), &base.sources);
    found.extend(folders().flat_map(|folder| folder.never_loaded(context, &base.tables)));
    if found.is_empty()
        && folders().all(|folder| folder.layers.is_empty() && folder.manifest.is_none())
    {
        let problem = Diagnostic::error(UNRECOGNISED, "there are no layer files here to check");
        let places = loreport_ir::wording::series(paths.iter().map(|path| path.display()), "or");
        return Err(problem.help("name a custom-data folder").in_file(places).into());
    }
    // A data file that cannot be read matters only to a layer for it, whose trial says so.
    let readable = base.tables.iter().filter_map(|(table, path)| {
        Some((table.clone(), base.sources.open(path).ok()?.document()))
    });
    let game = GameData::new(readable)?;
    for stack in &stacks {
        found.extend(check_stack(stack, &base, &game)?);
    }
    Ok(base.sources.sorted(found))
}

fn check_stack(folders: &[Folder], base: &Base<'_>, game: &GameData) -> Result<Vec<Diagnostic>> {
    let mut report = Report::default();
    let mut empty_copies = HashSet::default();
    let mut layered = BTreeMap::new();
    for (table, path) in &base.tables {
        if folders.iter().all(|folder| folder.layers_for(table).next().is_none()) {
            continue;
        }
        let file = base.sources.open(path)?;
        match Trial::run(&file.parsed.root, table, folders, &base.sources) {
            Ok(Trial { root, report: own, .. }) => {
                report.findings.extend(own.shown.into_iter().chain(own.findings));
                empty_copies.extend(own.empty_copies);
                layered.insert(table.as_str(), root);
            }
            Err(error) => report.findings.extend(error.diagnostics),
        }
    }
    let mut files = Vec::new();
    for (name, path) in folders.iter().flat_map(|folder| &folder.layers) {
        let Some(file) = open_layer(path, &base.sources, &mut report)? else { continue };
        report.findings.extend(name.lint(&file.parsed.root));
        files.push((name, file.document()));
        if let Some(table) = name.table().filter(|table| !base.tables.contains_key(*table)) {
            let message = format!("the base has no {table}.xml, so this file was not tried on it");
            report.findings.push(Diagnostic::note("not-tried", message).in_file(path.display()));
        }
    }
    let found = game.check(&files, &layered, &|node: &Node| base.sources.line(node.span))?;
    // The empty record that a failed amend leaves has its finding, and needs none per field.
    report
        .findings
        .extend(found.into_iter().filter(|finding| !empty_copies.contains(&finding.span)));
    Ok([report.shown, report.findings].concat())
}

/// Chummer tells folders apart by GUID, and ignores all but one of those that share one.
fn check_manifests<'a>(
    manifests: impl Iterator<Item = &'a Path>,
    sources: &Sources<'_>,
) -> Vec<Diagnostic> {
    let context = sources.context;
    let real = |path: &Path| context.files.resolve(path);
    let mut seen = HashSet::default();
    let named: Vec<_> =
        manifests.filter(|manifest| seen.insert(real(manifest))).map(Path::to_owned).collect();
    let homes: HashSet<_> =
        named.iter().map(|manifest| folder_of(folder_of(&real(manifest))).to_owned()).collect();
    let installed = homes.iter().filter(|home| name_of(home).eq_ignore_ascii_case("customdata"));
    let neighbours = installed
        .flat_map(|home| context.list(home))
        .filter_map(|folder| manifest_in(context, &folder));
    let mut holders: HashMap<String, PathBuf> = HashMap::default();
    for path in neighbours.filter(|path| !seen.contains(&real(path))) {
        holders.extend(guid(&path, sources).ok().flatten().map(|(guid, _)| (guid, path)));
    }
    let mut found = Vec::new();
    for path in named {
        found.extend(unidentified_folders(&path, sources));
        match guid(&path, sources) {
            Err(error) => found.extend(error.diagnostics),
            Ok(None) => {
                let problem =
                    Diagnostic::warning("missing-guid", "the manifest has no valid `guid`");
                found.push(problem.help("give it a GUID of its own").in_file(path.display()));
            }
            Ok(Some((guid, span))) => found.extend(holders.insert(guid, path).map(|other| {
                let other = name_of(folder_of(&real(&other)));
                let message =
                    format!("\"{other}\" has the same GUID, so Chummer ignores one of the two");
                Diagnostic::error("duplicate-guid", message)
                    .help("a copied folder needs a new GUID")
                    .at(span)
            })),
        }
    }
    found
}

/// The digits of a manifest's GUID, and where it stands.
fn guid(manifest: &Path, sources: &Sources<'_>) -> Result<Option<(String, Span)>> {
    let file = sources.open(manifest)?;
    Ok(file.parsed.root.child("guid").and_then(|guid| Some((guid_digits(guid)?, guid.span))))
}

/// A warning for each folder that a manifest needs or excludes without giving its GUID.
fn unidentified_folders(manifest: &Path, sources: &Sources<'_>) -> Vec<Diagnostic> {
    let Ok(file) = sources.open(manifest) else { return Vec::new() };
    let root = &file.parsed.root;
    let entries =
        root.all("dependencies").chain(root.all("incompatibilities")).flat_map(Node::elements);
    let finding = |entry: &Node| {
        let name = entry.text_of("name").unwrap_or_default();
        let message = format!("the {} \"{name}\" has no valid `guid`", entry.name);
        Diagnostic::warning("missing-guid", message)
            .help("copy the `guid` from that folder's manifest; Chummer finds it by nothing else")
            .at(entry.child("guid").unwrap_or(entry).span)
    };
    entries
        .filter(|entry| entry.child("guid").and_then(guid_digits).is_none())
        .map(finding)
        .collect()
}
