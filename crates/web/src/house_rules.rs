//! Chummer's custom data. The page edits a copy of the game's files that has a set of rules applied.

use std::path::PathBuf;
use std::sync::Arc;

use loreport::layer::MakeOptions;
use loreport::workspace::OpenOptions;
use loreport::{CheckOptions, MemoryFiles, OnConflict, Session, Workspace};
use serde::Deserialize;

use crate::Engine;
use crate::editing::unchecked;
use crate::reply::{Refusal, Reply};

/// The files are the game's, with its data at `base` and a set of rules in `folder`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "job", rename_all = "camelCase")]
pub(crate) enum RulesJob {
    /// The data files as Chummer loads them with the set.
    Apply {
        base: PathBuf,
        folder: PathBuf,
    },
    /// Makes the set give the `tables` that are among the earlier files, in place of what it gives now.
    Replace {
        base: PathBuf,
        folder: PathBuf,
        tables: Vec<PathBuf>,
        force: bool,
    },
    /// Adds to the set what turns `base` into `edited`.
    Extend {
        base: PathBuf,
        folder: PathBuf,
        edited: PathBuf,
    },
    Rebase {
        old: PathBuf,
        base: PathBuf,
        folder: PathBuf,
    },
    /// Tries the set. What that finds are the reply's warnings.
    Check {
        base: PathBuf,
        folder: PathBuf,
    },
    DeleteRule {
        file: PathBuf,
        line: usize,
    },
}

impl RulesJob {
    pub(crate) fn run(self, Engine { files, earlier, .. }: &Engine) -> Result<Reply, Refusal> {
        let session = Session::new(files.as_ref());
        let plan = match self {
            Self::Apply { base, folder } => {
                let workspace = layered(files, base, folder)?;
                return Ok(workspace
                    .layered_files()?
                    .into_iter()
                    .fold(Reply::of(()), |reply, (path, bytes)| reply.with_file(path, bytes)));
            }
            Self::Replace { base, folder, tables, force } => {
                let mut workspace = layered(files, base, folder)?;
                for table in tables {
                    workspace.replace(
                        &Session::new(earlier.as_ref()).read(table, &Default::default())?,
                    )?;
                }
                workspace.plan(&unchecked(force))?
            }
            Self::Extend { base, folder, edited } => {
                let mut options = MakeOptions::default();
                (options.on_conflict, options.allow_errors) = (OnConflict::Theirs, true);
                session.make_layer(base, edited, folder, &options)?
            }
            Self::Rebase { old, base, folder } => {
                session.rebase_layers(old, base, &[folder], &Default::default())?
            }
            Self::Check { base, folder } => {
                let mut options = CheckOptions::default();
                options.base = Some(base);
                return Ok(Reply::of(()).with_warnings(&session.check(&[folder], &options)?));
            }
            Self::DeleteRule { file, line } => session.delete_rule(file, line)?,
        };
        Ok(Reply::of(()).with_plan(&plan))
    }
}

fn layered(
    files: &Arc<MemoryFiles>,
    base: PathBuf,
    folder: PathBuf,
) -> loreport::Result<Workspace> {
    let mut options = OpenOptions::default();
    options.layer = Some(folder);
    Workspace::open_in(Arc::clone(files), base, &options)
}
