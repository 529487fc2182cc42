//! The library's functions.

use std::path::PathBuf;

use loreport::workspace::{OpenOptions, PlacedFinding, SaveOptions};
use loreport::{Colour, DiffFormat, OnConflict, ReadOptions, Session, layer};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::json;

use crate::{changes, outcome, parse, refusal};

/// The keywords of all functions. Each function passes only its own.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Options {
    from_format: Option<String>,
    map: Option<PathBuf>,
    encoding: Option<String>,
    sheet: Option<String>,
    to: Option<String>,
    kind: Option<String>,
    base: Option<PathBuf>,
    onto: Option<PathBuf>,
    layer: Option<PathBuf>,
    layers: Vec<PathBuf>,
    report: Option<PathBuf>,
    write_map: Option<PathBuf>,
    prefer: Option<Side>,
    update: bool,
    fresh: bool,
    strict: bool,
    no_residue: bool,
    reverse: bool,
    force: bool,
    allow_errors: bool,
    dry_run: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Side {
    Ours,
    Theirs,
}

/// The default options of one of the library's functions, with these fields set.
macro_rules! with {
    ($options:ty { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut options = <$options>::default();
        $(options.$field = $value;)*
        options
    }};
}

impl Options {
    fn read(&self) -> ReadOptions {
        with!(ReadOptions {
            from: self.from_format.clone(),
            map: self.map.clone(),
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone()
        })
    }

    fn on_conflict(&self) -> OnConflict {
        match self.prefer {
            None => OnConflict::Stop,
            Some(Side::Ours) => OnConflict::Ours,
            Some(Side::Theirs) => OnConflict::Theirs,
        }
    }

    pub(crate) fn open(&self) -> OpenOptions {
        with!(OpenOptions { read: self.read(), layer: self.layer.clone() })
    }

    pub(crate) fn save(&self) -> SaveOptions {
        with!(SaveOptions {
            force: self.force,
            allow_errors: self.allow_errors,
            dry_run: self.dry_run,
            on_conflict: self.on_conflict()
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Looking {
    Read(PathBuf),
    Check(Vec<PathBuf>),
    Verify(Vec<PathBuf>),
    Diff(PathBuf, PathBuf),
}

/// Does a job that writes nothing.
#[pyfunction]
pub(crate) fn look(py: Python<'_>, job: &str, options: &str) -> PyResult<String> {
    let (job, given): (Looking, Options) = (parse(job)?, parse(options)?);
    let read = given.read();
    let result = py.detach(|| {
        Ok(match job {
            Looking::Read(path) => return Ok(Session::on_disk().records(path, None, &read)?.to_json()),
            Looking::Check(paths) => {
                let findings = loreport::check(&paths, &with!(loreport::CheckOptions { read: read, base: given.base }))?;
                json!(Vec::from_iter(findings.iter().map(PlacedFinding::from)))
            }
            Looking::Verify(paths) => {
                let proofs = loreport::verify(&paths, &read)?.into_iter().collect::<loreport::Result<Vec<_>>>()?;
                json!(proofs.iter().all(|proof| proof.holds()))
            }
            Looking::Diff(old, new) => {
                let diff = loreport::diff(old, new, &with!(loreport::DiffOptions { read: read, layers: given.layers }))?;
                json!({
                    "changes": changes(&diff),
                    "findings": Vec::from_iter(diff.unreadable().chain(diff.breakage()).map(PlacedFinding::from)),
                    "data_differs": diff.data_differs(),
                    "text": diff.render(DiffFormat::Text, Colour::Off)?,
                    "patch": diff.render(DiffFormat::Json, Colour::Off)?,
                })
            }
        }
        .to_string())
    });
    result.map_err(refusal)
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Writing {
    Convert(PathBuf, PathBuf),
    Patch(PathBuf, PathBuf, PathBuf),
    Merge(PathBuf, PathBuf, PathBuf, PathBuf),
    Rename(PathBuf, String, String),
    ApplyLayers(PathBuf, Vec<PathBuf>, PathBuf),
    MakeLayer(PathBuf, PathBuf, PathBuf),
    RebaseLayers(PathBuf, PathBuf, Vec<PathBuf>),
}

/// Does a job that writes.
#[pyfunction]
pub(crate) fn write(py: Python<'_>, job: &str, options: &str) -> PyResult<(String, Vec<u8>)> {
    let (job, given): (Writing, Options) = (parse(job)?, parse(options)?);
    let (read, on_conflict) = (given.read(), given.on_conflict());
    let Options { force, allow_errors, dry_run, update, .. } = given;
    /// As `with!`, for the options of a job that edits.
    macro_rules! editing {
        ($options:ty { $($more:tt)* }) => {
            &with!($options { read: read, on_conflict: on_conflict, force: force, allow_errors: allow_errors, dry_run: dry_run, $($more)* })
        };
    }
    let result = py.detach(|| match job {
        Writing::Convert(input, output) => loreport::convert(
            input,
            output,
            editing!(loreport::ConvertOptions {
                to: given.to,
                onto: given.onto,
                base: given.base,
                kind: given.kind,
                report: given.report,
                write_map: given.write_map,
                update: update,
                fresh: given.fresh,
                strict: given.strict,
                no_residue: given.no_residue,
            }),
        ),
        Writing::Patch(file, patch, output) => loreport::patch(
            file,
            patch,
            output,
            editing!(loreport::PatchOptions { reverse: given.reverse }),
        ),
        Writing::Merge(base, ours, theirs, output) => {
            loreport::merge(base, ours, theirs, output, editing!(loreport::MergeOptions {}))
        }
        Writing::Rename(path, old, new) => loreport::rename(
            path,
            &old,
            &new,
            &with!(loreport::RenameOptions {
                open: given.open(),
                save: given.save(),
                kind: given.kind
            }),
        ),
        Writing::ApplyLayers(base, folders, output) => layer::apply(
            base,
            &folders,
            output,
            &with!(layer::ApplyOptions { force: force, dry_run: dry_run }),
        ),
        Writing::MakeLayer(base, edited, folder) => {
            layer::make(base, edited, folder, editing!(layer::MakeOptions { update: update }))
        }
        Writing::RebaseLayers(old, new, folders) => {
            layer::rebase(old, new, &folders, &with!(layer::RebaseOptions { dry_run: dry_run }))
        }
    });
    result.map(outcome).map_err(refusal)
}
