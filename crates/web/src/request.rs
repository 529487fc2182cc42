//! The jobs that the page may ask for. `page/src/engine/protocol.ts` is the other side.

use std::path::{Path, PathBuf};

use loreport::map::{self, Decision};
use loreport::workspace::{Address, RecordId};
use loreport::{ConvertOptions, DiffFormat, DiffOptions, ReportOptions, Session, describe};
use serde::Deserialize;

use crate::Engine;
use crate::columns::SheetMatch;
use crate::open::FormEdit;
use crate::reply::Refusal;
use crate::reply::Reply;

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "camelCase")]
pub(crate) enum Request {
    About,
    List,
    Describe { path: PathBuf },
    Tables { path: PathBuf },
    Form { path: PathBuf, record: RecordId },
    Uses { path: PathBuf, record: RecordId },
    Findings { path: PathBuf },
    NewFindings { path: PathBuf, old: PathBuf },
    Explain { path: PathBuf, record: RecordId, address: Address, text: String },
    Edit { path: PathBuf, record: Option<RecordId>, edit: FormEdit },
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
    pub(crate) fn run(self, Engine { files, open, .. }: &mut Engine) -> Result<Reply, Refusal> {
        let session = &Session::new(files.as_ref());
        let planned = |plan| Reply::of(()).with_plan(&plan);
        Ok(match self {
            Self::About => Reply::of(describe::about()),
            Self::List => Reply::of(describe::list(session)),
            Self::Describe { path } => Reply::of(describe::describe(session, &path)?),
            Self::Tables { path } => Reply::of(open.at(files, &path)?.tables()),
            Self::Form { path, record } => Reply::of(open.at(files, &path)?.form(record)?),
            Self::Findings { path } => Reply::of(open.at(files, &path)?.findings()?),
            Self::NewFindings { path, old } => Reply::of(
                open.at(files, &path)?.findings_since(&session.read(old, &Default::default())?)?,
            ),
            Self::Uses { path, record } => Reply::of(open.at(files, &path)?.uses(record)?),
            Self::Explain { path, record, address, text } => {
                Reply::of(open.at(files, &path)?.explain(record, &address, &text)?)
            }
            Self::Edit { path, record, edit } => {
                let (focus, plan) = open.plan(files, &path, record, edit)?;
                Reply::of(focus).with_plan(&plan).quiet()
            }
            Self::Convert(job) => {
                planned(session.convert(&job.input, &job.output, &job.options())?)
            }
            Self::MatchColumns(job) => {
                let tables = session.match_columns(&job.input, &job.output, &job.options())?;
                Reply::of(Vec::from_iter(tables.into_iter().map(SheetMatch::from)))
            }
            Self::Check { path } => {
                Reply::of(session.check(&[path], &Default::default())?.to_json())
            }
            Self::ReadMap { path } => {
                let bytes = files
                    .get(&path)
                    .ok_or_else(|| Refusal::of("unreadable", "the map is not there", None))?;
                Reply::of(map::read(bytes)?)
            }
            Self::WriteMap { path, decisions } => {
                Reply::of(()).with_file(&path, map::write(decisions).into_bytes())
            }
            Self::Diff { old, new, format } => Reply::of(diff(session, &old, &new, format)?),
            Self::Patch { file, patch, output } => {
                planned(session.patch(file, patch, output, &Default::default())?)
            }
            Self::Merge { base, ours, theirs, output } => {
                planned(session.merge(base, ours, theirs, output, &Default::default())?)
            }
            Self::MakeLayer { base, edited, folder } => {
                planned(session.make_layer(base, edited, folder, &Default::default())?)
            }
        })
    }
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
