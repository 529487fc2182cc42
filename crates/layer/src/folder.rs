//! Custom-data folders, and the order in which Chummer applies their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use loreport_chummer::layer::{LayerName, Layered, Report, is_table, never_loaded};
use loreport_engine::Context;
use loreport_engine::files::{extension, io_error};
use loreport_engine::native::NativeFile;
use loreport_ir::limits::MAX_DEPTH;
use loreport_ir::{Diagnostic, Disk, Node, Result};

use crate::dependencies::Dependencies;
use crate::manifest::{is_manifest, manifest_in};
use crate::sources::{Sources, name_of};

/// One custom-data folder, or a lone layer file standing in for one.
pub(crate) struct Folder {
    /// The layer files, in Chummer's order.
    pub(crate) layers: Vec<(LayerName, PathBuf)>,
    pub(crate) manifest: Option<PathBuf>,
    /// Every file but the manifest.
    paths: Vec<PathBuf>,
}

impl Folder {
    pub(crate) fn open(context: Context<'_>, path: &Path) -> Result<Self> {
        let mut paths = Vec::new();
        collect(context, path, 0, &mut paths)?;
        paths.retain(|path| !is_manifest(path));
        let named = |path: &PathBuf| Some((LayerName::parse(&name_of(path))?, path.clone()));
        let mut layers: Vec<_> = paths.iter().filter_map(named).collect();
        layers.sort_by_key(|(name, _)| name.turn());
        Ok(Self { layers, manifest: manifest_in(context, path), paths })
    }

    pub(crate) fn open_all(context: Context<'_>, paths: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        paths.iter().map(|path| Self::open(context, path.as_ref())).collect()
    }

    /// The runs of folders to try: `paths` in order, and each folder of a collection such as `customdata`
    /// after only those that it depends on, since the others are alternatives.
    pub(crate) fn stacks(
        context: Context<'_>,
        paths: &[impl AsRef<Path>],
    ) -> Result<Vec<Vec<Self>>> {
        let mut stacks = vec![Vec::new()];
        for path in paths.iter().map(AsRef::as_ref) {
            let members = members(context, path);
            if members.is_empty() {
                stacks[0].push(Self::open(context, path)?);
            }
            let needs = Dependencies::among(context, &members);
            for member in 0..members.len() {
                let paths: Vec<_> =
                    needs.up_to(member).into_iter().map(|member| &members[member]).collect();
                stacks.push(Self::open_all(context, &paths)?);
            }
        }
        Ok(stacks)
    }

    /// The layer files for one table, in order.
    pub(crate) fn layers_for(&self, table: &str) -> impl Iterator<Item = &(LayerName, PathBuf)> {
        self.layers.iter().filter(move |(name, _)| name.applies_to(table))
    }

    /// A finding for each file that was meant as a layer and applies to no data file: to none that
    /// Chummer is known to have, and to none of `tables`.
    pub(crate) fn never_loaded(
        &self,
        context: Context<'_>,
        tables: &BTreeMap<String, PathBuf>,
    ) -> Vec<Diagnostic> {
        let finding = |path: &PathBuf| {
            let name = name_of(path);
            let is_taken = |other: &str| {
                self.paths.iter().any(|path| name_of(path).eq_ignore_ascii_case(other))
            };
            let problem = never_loaded(&name, &is_taken)?;
            let applies = |layer: LayerName| tables.keys().any(|table| layer.applies_to(table));
            let is_data_file = tables
                .iter()
                .any(|(table, file)| is_table(table) && context.is_same_file(file, path));
            if is_data_file || LayerName::parse(&name).is_some_and(applies) {
                return None;
            }
            Some(problem.in_file(path.display()))
        };
        self.paths.iter().filter_map(finding).collect()
    }
}

/// The custom-data folders in `path`, if it is a collection of them and not one itself.
pub(crate) fn members(context: Context<'_>, path: &Path) -> Vec<PathBuf> {
    let (mut folders, files): (Vec<_>, Vec<_>) =
        context.list(path).into_iter().partition(|entry| context.is_folder(entry));
    folders.retain(|folder| !name_of(folder).starts_with('.'));
    let has_own_xml = files.iter().any(|file| extension(file) == "xml");
    let is_collection =
        !has_own_xml && folders.iter().any(|folder| manifest_in(context, folder).is_some());
    if is_collection { folders } else { Vec::new() }
}

/// What some folders make of one data file.
pub(crate) struct Trial {
    pub(crate) root: Node,
    /// How many layer files were applied.
    pub(crate) layers: usize,
    pub(crate) report: Report,
}

impl Trial {
    /// Applies `folders` in order to `base`, the root of `table`.
    pub(crate) fn run(
        base: &Node,
        table: &str,
        folders: &[Folder],
        sources: &Sources<'_>,
    ) -> Result<Self> {
        let layers: Vec<_> = folders.iter().flat_map(|folder| folder.layers_for(table)).collect();
        let mut report = Report::default();
        if layers.is_empty() {
            return Ok(Self { root: base.clone(), layers: 0, report });
        }
        let (mut layered, mut applied) = (Layered::new(base), 0);
        for (name, path) in &layers {
            let Some(file) = open_layer(path, sources, &mut report)? else { continue };
            let own = layered.apply(name, &file.parsed.root);
            let own = own.map_err(|error| {
                error.map(|problem| sources.locate(problem).in_file(path.display()))
            })?;
            applied += 1;
            report.shown.extend(own.shown);
            report.findings.extend(own.findings);
            report.empty_copies.extend(own.empty_copies);
            report.additions.extend(own.additions);
        }
        Ok(Self { root: layered.root(), layers: applied, report })
    }
}

/// A layer file, unless Chummer could not load it, which is then in `report`.
pub(crate) fn open_layer(
    path: &Path,
    sources: &Sources<'_>,
    report: &mut Report,
) -> Result<Option<Rc<NativeFile>>> {
    const SKIPPED: &str = "correct it: Chummer shows an error and skips the whole file";
    let file = match sources.open(path) {
        Err(error) if error.has_code("malformed-xml") || error.has_code("xml-entities") => {
            report.shown.extend(error.map(|problem| problem.help(SKIPPED)).diagnostics);
            return Ok(None);
        }
        opened => opened?,
    };
    if has_doctype(&file) {
        let problem = Diagnostic::error("never-loaded", "Chummer does not allow a DOCTYPE");
        report.shown.push(problem.help(SKIPPED).in_file(path.display()));
        return Ok(None);
    }
    let encoding = file.parsed.source.encoding;
    if !encoding.is_unicode() && !file.parsed.text().is_ascii() {
        let message = format!("the file is in {encoding}, and Chummer reads it as UTF-8");
        let problem = Diagnostic::warning("not-utf8", message).in_file(path.display());
        report.findings.push(problem.help("save it as UTF-8, or its accents will be garbled"));
    }
    Ok(Some(file))
}

fn has_doctype(file: &NativeFile) -> bool {
    let prolog = &file.parsed.text()[..file.parsed.root.span.range().start];
    let mut outside_comments = prolog.split("-->").filter_map(|part| part.split("<!--").next());
    outside_comments.any(|part| part.contains("<!DOCTYPE"))
}

/// Adds the files at or under `path`, in order. Linked folders are passed over, and so is
/// whatever is hidden, except the layer files in hidden folders, which Chummer loads too.
fn collect(
    context: Context<'_>,
    path: &Path,
    depth: usize,
    found: &mut Vec<PathBuf>,
) -> Result<()> {
    let failed = |error| io_error("unreadable", "read the layer", path, error);
    if !context.is_folder(path) {
        if depth == 0 && context.files.kind(path).is_none() {
            context.files.read(path).map_err(failed)?;
        }
        found.push(path.to_owned());
    } else if depth == 0 || (depth < MAX_DEPTH && !context.files.is_link(path)) {
        context.files.list(path).map_err(failed)?;
        for inside in context.list(path) {
            if !name_of(&inside).starts_with('.') {
                collect(context, &inside, depth + 1, found)?;
            } else if context.is_folder(&inside) && name_of(&inside) != ".git" {
                let mut hidden = Vec::new();
                collect(context, &inside, depth + 1, &mut hidden)?;
                hidden.retain(|file| LayerName::parse(&name_of(file)).is_some());
                found.extend(hidden);
            }
        }
    }
    Ok(())
}
