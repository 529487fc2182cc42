//! `loreport convert`.

use std::path::PathBuf;

use loreport::ConvertOptions;

use crate::Finished;
use crate::shared_args::{Reading, Writing, on_conflict};
use crate::terminal::Terminal;

/// Convert a dataset to a spreadsheet, the IR file, another dialect or another game, and back
///
/// OUT's extension picks a carrier (.lore.json, .xlsx, .csv, .tsv); otherwise the format stays as
/// it is unless --to says so. If OUT exists, it gets IN's data in its own layout.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  loreport convert totems.xlsx custom_mentors.xml --write-map totems.toml
  loreport convert mentors.xml mentors.lore.json
  loreport convert mentors.lore.json mentors.xml --dry-run")]
pub(crate) struct Args {
    /// The file or folder to read, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file or folder to write, or - for standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// Write this format or dialect; when OUT is -, also a carrier such as `ir`
    #[arg(long, value_name = "FORMAT[:DIALECT]")]
    to: Option<String>,
    /// Start from this file and keep its layout, instead of OUT's
    #[arg(long, value_name = "FILE")]
    onto: Option<PathBuf>,
    /// The game's own data file or folder: learn the fields from it, and report what does not fit
    ///
    /// The sheet of a language file is then laid out for a translator.
    #[arg(long, value_name = "DATA")]
    base: Option<PathBuf>,
    /// Add and change records, and remove none
    #[arg(long)]
    update: bool,
    /// Use no layout: write in the format's house style, without comments
    #[arg(long)]
    fresh: bool,
    /// The kind of record that a sheet holds, or that a csv or tsv is to hold
    #[arg(long, value_name = "KIND")]
    kind: Option<String>,
    /// Separate the cells of a csv with this, such as ";" for a European Excel
    #[arg(long, value_name = "CHARACTER")]
    delimiter: Option<char>,
    /// List every approximated, dropped and filled value in a .json, .md or .html file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write a starter for --map, with every value that needs a decision
    #[arg(long, value_name = "FILE")]
    write_map: Option<PathBuf>,
    /// Write nothing and exit with 1 if anything would be approximated, dropped or filled
    #[arg(long)]
    strict: bool,
    /// Neither write nor use the residue that makes a lossy conversion reversible
    #[arg(long)]
    no_residue: bool,
    /// Write even if edits made in a spreadsheet introduce errors
    #[arg(long)]
    allow_errors: bool,
    /// Where IN and OUT have changed the same value, keep OUT's
    #[arg(long, conflicts_with = "theirs")]
    ours: bool,
    /// Where IN and OUT have changed the same value, take IN's
    #[arg(long)]
    theirs: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub(super) fn run(self, terminal: &Terminal) -> Finished {
        let mut options = ConvertOptions::default();
        options.read = self.reading.into();
        options.to = self.to;
        options.onto = self.onto;
        options.base = self.base;
        options.update = self.update;
        options.fresh = self.fresh;
        options.kind = self.kind;
        options.delimiter = self.delimiter;
        options.report = self.report;
        options.write_map = self.write_map;
        options.strict = self.strict;
        options.no_residue = self.no_residue;
        options.allow_errors = self.allow_errors;
        options.on_conflict = on_conflict(self.ours, self.theirs);
        (options.dry_run, options.force) = (self.writing.dry_run, self.writing.force);
        options.colour = terminal.colour(None);
        Ok(terminal.report(&loreport::convert(self.input, self.output, &options)?))
    }
}
