//! Compares the files with their earlier version. The differences are kept, so that each report costs no more comparing.

use std::path::PathBuf;

use loreport::workspace::PlacedFinding;
use loreport::{Diff, DiffFormat, ReportOptions, Session, describe};
use serde::{Deserialize, Serialize};

use crate::Engine;
use crate::reply::{Refusal, Reply};

pub(crate) struct Compared(Versions, Diff);

/// The path of the old and of the new version, and what to call each.
#[derive(Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Versions {
    paths: [PathBuf; 2],
    names: [String; 2],
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Comparison {
    versions: Versions,
    format: ReportKind,
    /// The kinds and the fields to leave out.
    skip: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum ReportKind {
    Text,
    Json,
    Markdown,
    Summary,
    Html,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Report {
    text: String,
    /// The files that differ and could not be compared.
    unreadable: Vec<PlacedFinding>,
    /// What could be left out, each with its label.
    kinds: Vec<(String, String)>,
    fields: Vec<(String, String)>,
}

impl Comparison {
    pub(crate) fn run(
        self,
        Engine { files, earlier, compared, .. }: &mut Engine,
    ) -> Result<Reply, Refusal> {
        let Self { versions, format, skip } = self;
        let diff = match compared.take().filter(|kept| kept.0 == versions) {
            Some(Compared(_, diff)) => diff,
            None => {
                let paths = versions.paths.each_ref().map(PathBuf::as_path);
                Session::new(files.as_ref()).diff_from(
                    &Session::new(earlier.as_ref()),
                    paths,
                    versions.names.clone(),
                )?
            }
        };
        let Compared(_, diff) = compared.insert(Compared(versions, diff));
        let mut options = ReportOptions::default();
        (options.summary, options.skip) = (matches!(format, ReportKind::Summary), skip);
        options.format = match format {
            ReportKind::Text => DiffFormat::Text,
            ReportKind::Json => DiffFormat::Json,
            ReportKind::Markdown | ReportKind::Summary => DiffFormat::Markdown,
            ReportKind::Html => DiffFormat::Html,
        };
        let ([kinds, fields], unreadable) =
            (describe::subjects(diff), diff.unreadable().map(Into::into).collect());
        Ok(Reply::of(Report { text: diff.report(&options)?.text, unreadable, kinds, fields }))
    }
}
