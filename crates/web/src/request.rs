//! The jobs that the page may ask for. `page/src/engine/protocol.ts` is the other side.

use std::path::{Path, PathBuf};

use loreport::{ConvertOptions, DiffFormat, DiffOptions, ReportOptions, Session, internal};
use loreport_ir::Result;
use serde::Deserialize;

use crate::editor::{Address, Edit, Editor};
use crate::map::Decision;
use crate::reply::Reply;
use crate::{Engine, catalogue, map};

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "camelCase")]
pub(crate) enum Request {
    About,
    List,
    Describe { path: PathBuf },
    Tables { path: PathBuf },
    Form { path: PathBuf, record: usize },
    Findings { path: PathBuf },
    Explain { path: PathBuf, record: usize, address: Address, text: String },
    Edit { path: PathBuf, record: Option<usize>, edit: Edit },
    Convert(Conversion),
    Check { path: PathBuf },
    ReadMap { path: PathBuf },
    WriteMap { path: PathBuf, decisions: Vec<Decision> },
    Diff { old: PathBuf, new: PathBuf, format: Report },
    Patch { file: PathBuf, patch: PathBuf, output: PathBuf },
    Merge { base: PathBuf, ours: PathBuf, theirs: PathBuf, output: PathBuf },
    MakeLayer { base: PathBuf, edited: PathBuf, folder: PathBuf },
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Conversion {
    input: PathBuf,
    output: PathBuf,
    to: Option<String>,
    map: Option<PathBuf>,
    report: Option<PathBuf>,
    write_map: Option<PathBuf>,
    update: bool,
    force: bool,
    allow_errors: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Report {
    Text,
    Json,
    Markdown,
    Summary,
    Html,
}

impl Request {
    pub(crate) fn run(self, engine: &mut Engine) -> Result<Reply> {
        let session = &Session::new(&engine.files);
        let cache = &mut engine.editor;
        Ok(match self {
            Self::About => Reply::of(catalogue::about(internal::context(session).formats)),
            Self::List => Reply::of(catalogue::list(session)),
            Self::Describe { path } => Reply::of(catalogue::describe(session, &path)?),
            Self::Tables { path } => Reply::of(editor(cache, session, &path)?.tables()),
            Self::Form { path, record } => Reply::of(editor(cache, session, &path)?.form(record)?),
            Self::Findings { path } => Reply::of(editor(cache, session, &path)?.findings(session)),
            Self::Explain { path, record, address, text } => {
                Reply::of(editor(cache, session, &path)?.explain(record, address, text)?)
            }
            Self::Edit { path, record, edit } => {
                let (focus, plan) =
                    editor(cache, session, &path)?.plan(&engine.files, record, &edit)?;
                Reply::of(focus).with_plan(plan)
            }
            Self::Convert(conversion) => planned(conversion.plan(session))?,
            Self::Check { path } => {
                let findings = session.check(&[path], &Default::default());
                Reply::of(findings.map_err(internal::diagnostics)?.to_json())
            }
            Self::ReadMap { path } => {
                Reply::of(map::read(&internal::context(session).read(&path)?)?)
            }
            Self::WriteMap { path, decisions } => {
                Reply::of(()).with_file(&path, map::write(decisions).into_bytes())
            }
            Self::Diff { old, new, format } => {
                Reply::of(diff(session, &old, &new, format).map_err(internal::diagnostics)?)
            }
            Self::Patch { file, patch, output } => {
                planned(session.patch(file, patch, output, &Default::default()))?
            }
            Self::Merge { base, ours, theirs, output } => {
                planned(session.merge(base, ours, theirs, output, &Default::default()))?
            }
            Self::MakeLayer { base, edited, folder } => {
                planned(session.make_layer(base, edited, folder, &Default::default()))?
            }
        })
    }
}

/// The editor of the dataset at `path`, which is opened unless `cache` holds it.
fn editor<'a>(
    cache: &'a mut Option<Editor>,
    session: &Session<'_>,
    path: &Path,
) -> Result<&'a Editor> {
    let editor = match cache.take() {
        Some(editor) if editor.path() == path => editor,
        _ => Editor::open(session, path)?,
    };
    Ok(cache.insert(editor))
}

fn planned(plan: loreport::Result<loreport::Plan>) -> Result<Reply> {
    Ok(Reply::of(()).with_plan(plan.map_err(internal::diagnostics)?))
}

impl Conversion {
    fn plan(self, session: &Session<'_>) -> loreport::Result<loreport::Plan> {
        let mut options = ConvertOptions::default();
        options.to = self.to;
        options.read.map = self.map;
        options.report = self.report;
        options.write_map = self.write_map;
        options.update = self.update;
        options.force = self.force;
        options.allow_errors = self.allow_errors;
        session.convert(self.input, self.output, &options)
    }
}

fn diff(session: &Session<'_>, old: &Path, new: &Path, report: Report) -> loreport::Result<String> {
    let mut options = ReportOptions::default();
    options.summary = matches!(report, Report::Summary);
    options.format = match report {
        Report::Text => DiffFormat::Text,
        Report::Json => DiffFormat::Json,
        Report::Markdown | Report::Summary => DiffFormat::Markdown,
        Report::Html => DiffFormat::Html,
    };
    Ok(session.diff(old, new, &DiffOptions::default())?.report(&options)?.text)
}
