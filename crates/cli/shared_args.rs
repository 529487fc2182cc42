//! Flags that several commands have.

use std::path::{Path, PathBuf};

use loreport::{OnConflict, ReadOptions};

#[derive(clap::Args)]
pub(crate) struct Reading {
    /// Read the input as this format, whatever it looks like
    #[arg(long, value_name = "FORMAT[:DIALECT]")]
    from: Option<String>,
    /// A TOML file that names fields and translates vocabulary
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Read text in this encoding, such as windows-1250
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// Read only this sheet of your own workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl From<Reading> for ReadOptions {
    fn from(args: Reading) -> Self {
        let mut options = Self::default();
        options.from = args.from;
        options.map = args.map;
        options.encoding = args.encoding;
        options.sheet = args.sheet;
        options
    }
}

#[derive(clap::Args)]
pub(crate) struct Output {
    /// Write the result here instead of to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Output {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    pub(crate) fn is_json(&self) -> bool {
        self.or_stdout().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
    }

    pub(crate) fn or_stdout(&self) -> &Path {
        self.path().unwrap_or(Path::new("-"))
    }
}

#[derive(clap::Args)]
pub(crate) struct Writing {
    /// Write nothing, and print what would change
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Overwrite a file that looks unrelated, or holds work that is saved nowhere else
    #[arg(long)]
    pub(crate) force: bool,
}

/// What to do about conflicts, given `--ours` and `--theirs`.
pub(crate) fn on_conflict(ours: bool, theirs: bool) -> OnConflict {
    match (ours, theirs) {
        (true, _) => OnConflict::Ours,
        (_, true) => OnConflict::Theirs,
        _ => OnConflict::Stop,
    }
}
