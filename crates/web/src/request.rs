//! The jobs that the page may ask for. `page/src/engine/protocol.ts` is the other side.

use std::path::{Path, PathBuf};

use loreport::{ConvertOptions, DiffFormat, DiffOptions, ReportOptions, Session, internal};
use loreport_ir::Result;
use serde::Deserialize;

use crate::address::Address;
use crate::columns::SheetMatch;
use crate::editor::Edit;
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
    Uses { path: PathBuf, record: usize },
    Findings { path: PathBuf },
    NewFindings { path: PathBuf, old: PathBuf },
    Explain { path: PathBuf, record: usize, address: Address, text: String },
    Edit { path: PathBuf, record: Option<usize>, edit: Edit },
    Convert(Conversion),
    MatchColumns(Conversion),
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
        let cache = &mut engine.cache;
        Ok(match self {
            Self::About => Reply::of(catalogue::about(internal::context(session).formats)),
            Self::List => Reply::of(catalogue::list(session)),
            Self::Describe { path } => Reply::of(catalogue::describe(session, &path)?),
            Self::Tables { path } => Reply::of(cache.editor(session, &path)?.tables()),
            Self::Form { path, record } => Reply::of(cache.editor(session, &path)?.form(record)?),
            Self::Findings { path } => Reply::of(cache.editor(session, &path)?.findings(session)),
            Self::NewFindings { path, old } => {
                Reply::of(cache.editor(session, &path)?.findings_since(session, &old)?)
            }
            Self::Uses { path, record } => Reply::of(cache.editor(session, &path)?.uses(record)?),
            Self::Explain { path, record, address, text } => {
                Reply::of(cache.editor(session, &path)?.explain(record, address, text)?)
            }
            Self::Edit { path, record, edit } => {
                let (focus, plan) =
                    cache.editor(session, &path)?.plan(&engine.files, record, &edit)?;
                Reply::of(focus).with_plan(plan)
            }
            Self::Convert(job) => {
                planned(session.convert(&job.input, &job.output, &job.options()))?
            }
            Self::MatchColumns(job) => {
                let tables = session.match_columns(&job.input, &job.output, &job.options());
                let tables = tables.map_err(internal::diagnostics)?;
                Reply::of(Vec::from_iter(tables.into_iter().map(SheetMatch::from)))
            }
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

fn planned(plan: loreport::Result<loreport::Plan>) -> Result<Reply> {
    Ok(Reply::of(()).with_plan(plan.map_err(internal::diagnostics)?))
}

impl Conversion {
    fn options(&self) -> ConvertOptions {
        let mut options = ConvertOptions::default();
        options.to.clone_from(&self.to);
        options.read.map.clone_from(&self.map);
        options.report.clone_from(&self.report);
        options.write_map.clone_from(&self.write_map);
        options.update = self.update;
        options.force = self.force;
        options.allow_errors = self.allow_errors;
        options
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
