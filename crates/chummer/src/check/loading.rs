//! What keeps Chummer from loading a file as it was written.

use loreport_ir::{Checker, Dataset, Diagnostic, Document, Severity};

use crate::SR5;
use crate::layer::{LayerName, is_table, never_loaded};

/// The finding on a file that is named as a layer of a data file that Chummer does not have.
pub(super) fn wrong_name(document: &Document, checker: &dyn Checker) -> Option<Diagnostic> {
    // A name that Chummer loads needs no look at the folder, which may hold thousands.
    let layer = LayerName::parse(document.file_name()).filter(|layer| layer.table().is_none())?;

    let beside = checker.disk().list(document.path.parent()?);
    let stems = beside.iter().filter_map(|path| path.file_stem()?.to_str()).map(str::to_lowercase);
    let stems: Vec<_> = stems.collect();
    let finding = never_loaded(document.file_name(), &|name| {
        stems.iter().any(|stem| name.strip_suffix(".xml") == Some(stem))
    })?;
    if stems.iter().any(|stem| layer.applies_to(stem)) {
        return None;
    }
    // Away from the game's data and from a manifest, the file may be a working copy.
    let is_installed = stems.iter().any(|stem| is_table(stem) || stem == "manifest");
    let severity = if is_installed { Severity::Error } else { Severity::Warning };
    Some(Diagnostic { severity, ..finding.in_file(document.path.display()) })
}

/// Chummer5a reads a file as UTF-8 unless it has a byte order mark, whatever it declares.
pub(super) fn wrong_encoding(
    document: &Document,
    dataset: &Dataset,
    checker: &dyn Checker,
) -> Option<Diagnostic> {
    let encoding = checker.other_encoding(document.root.span)?;
    if dataset.dialect != SR5 || checker.has_bom(document.root.span) {
        return None;
    }
    let message = format!("the file is in {encoding}, and Chummer reads it as UTF-8");
    let finding = Diagnostic::warning("not-utf8", message).in_file(document.path.display());
    Some(finding.help("save it as UTF-8, or its accents will be garbled"))
}
