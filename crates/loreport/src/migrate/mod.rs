//! Takes a dataset to another dialect or another game, and accounts for every loss.
//!
//! Nothing here names a format: each one's mapping is behind
//! [`Migrate`](loreport_ir::entry::Migrate).

mod edits;
mod graft;
mod map_file;
mod measure;
mod overwrite;
mod residue;
mod restore;
mod route;
mod starter_map;
mod ties;
mod vocabulary;

use std::path::{Path, PathBuf};

use loreport_ir::entry::Ledger;
use loreport_ir::{Dataset, Diagnostic, Error, Format, Result, wording};
use loreport_report::losses::{Losses, ReportFormat};
use loreport_report::printable;

pub(crate) use self::map_file::read_map;
use self::residue::Residue;
use self::route::Route;
use crate::ConvertOptions;
use crate::commit::Plan;
use crate::input::Input;
use crate::store::{extension, is_standard_stream};
use crate::stored::ir_file::StoredLayout;

/// How many guessed renames are listed for the user to confirm.
const MOST_RENAMES: usize = 10;

/// The input's data as it is to be written.
pub(crate) struct Translation {
    pub(crate) dataset: Dataset,
    pub(crate) extras: Extras,
}

/// What comes with a translation.
#[derive(Default)]
pub(crate) struct Extras {
    /// The layout of the original files, if a residue restored them.
    pub(crate) layout: Option<StoredLayout>,
    /// The residue, the report and the starter map, to be written with the output or not at all.
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    /// What records, beside the residue, the data that was converted back to this output.
    pub(crate) sidecar: Plan,
    /// What to tell the user.
    pub(crate) notes: Vec<String>,
}

/// The input's data in `format`, and in `dialect` if one is named or `output`'s name implies one.
pub(crate) fn translate(
    input: &Input,
    format: &'static dyn Format,
    dialect: Option<&'static str>,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Translation> {
    let map = options.read.map.as_deref().map(read_map).transpose()?.unwrap_or_default();
    let wanted = |usual| dialect.unwrap_or_else(|| format.dialect_for(&extension(output), usual));
    let about = format.about();
    let is_own_format = about.name == input.dataset.format;
    let usual = if is_own_format { input.dataset.dialect } else { about.dialects[0].0 };
    let mut migration = Migration {
        input,
        output,
        options,
        route: Route { source: input.format, target: format, dialect: wanted(usual) },
        ledger: Ledger::new(&map, None),
        losses: Losses::default(),
        extras: Extras::default(),
    };
    let dataset = if is_own_format && migration.route.dialect == usual {
        migration.reword(options.write_map.is_some())?
    } else {
        match migration.residue(wanted)? {
            Some(residue) => migration.restore(residue)?,
            None => migration.convert()?,
        }
    };
    for note in vocabulary::near_misses(input.format, &input.dataset, &map) {
        migration.note(note);
    }
    Ok(Translation { dataset, extras: migration.finish()? })
}

struct Migration<'a> {
    input: &'a Input,
    output: &'a Path,
    options: &'a ConvertOptions,
    route: Route,
    ledger: Ledger<'a>,
    losses: Losses,
    extras: Extras,
}

impl Migration<'_> {
    fn note(&mut self, note: impl AsRef<str>) {
        self.extras.notes.push(printable(note.as_ref()).into_owned());
    }

    /// The input with the map's vocabulary. `asks` lists every word in the starter map.
    fn reword(&mut self, asks: bool) -> Result<Dataset> {
        let Input { format, dataset, .. } = self.input;
        if self.ledger.map.tables.is_empty() && !asks {
            return Ok(dataset.clone());
        }
        let (reworded, count) = vocabulary::reword_dataset(*format, dataset, &mut self.ledger);
        if !asks {
            self.ledger.questions.clear();
        }
        let clashes = vocabulary::clashes(dataset, &reworded);
        if let Some(map) = self.options.read.map.as_ref().filter(|_| !clashes.is_empty()) {
            return Err(Error::failure(clashes).in_file(map.display()));
        }
        if count > 0 {
            self.note(format!("the map changed {}", wording::count(count, "value")));
        }
        Ok(reworded)
    }

    /// The residue beside the input, if it leads back to the format and dialect that are wanted.
    fn residue(
        &mut self,
        wanted: impl Fn(&'static str) -> &'static str,
    ) -> Result<Option<Residue>> {
        let path = residue::path_for(&self.input.path).filter(|it| it.is_file());
        let Some(path) = path.filter(|_| !self.options.no_residue) else { return Ok(None) };
        let residue = Residue::read(&path)?;
        let Dataset { format, dialect, .. } = residue.original;
        if format == self.route.target.about().name && wanted(dialect) == dialect {
            self.route.dialect = dialect;
            return Ok(Some(residue));
        }
        self.note(format!("{} is not used: it leads back to {format}:{dialect}", path.display()));
        Ok(None)
    }

    fn restore(&mut self, residue: Residue) -> Result<Dataset> {
        let restored =
            restore::restore(self.route, &residue, &self.input.dataset, &mut self.ledger)?;
        let edits = match restored.edits {
            edits if edits == loreport_diff::Summary::default() => String::new(),
            edits => format!(", with the edits made since ({edits})"),
        };
        self.note(format!("restored the original from {}{edits}", residue.path.display()));
        for [was, now] in restored.renames.iter().take(MOST_RENAMES) {
            self.note(format!("took \"{now}\" for \"{was}\" under a new name"));
        }
        if let Some(more) = restored.renames.len().checked_sub(MOST_RENAMES).filter(|it| *it > 0) {
            self.note(format!("and {more} more for renamed; --dry-run shows all changes"));
        }
        self.losses.items = restored.losses;
        let dataset = self.keep_newer_work(&residue, restored.dataset)?;
        self.extras.layout = residue.layout;
        Ok(dataset)
    }

    fn convert(&mut self) -> Result<Dataset> {
        let (input, route) = (self.input, self.route);
        let source =
            if route.is_between_games() { input.dataset.clone() } else { self.reword(false)? };
        let conversion = route.run(&source, &mut self.ledger).map_err(|it| input.locate_all(it))?;
        if route.is_between_games() && conversion.dataset.items().next().is_none() {
            let problem = Diagnostic::error("nothing-to-convert", "no record here has a name")
                .help("only named records can become another game's; `loreport show` lists them");
            return Err(problem.in_file(input.path.display()).into());
        }
        // Between games even an exact conversion loses the original's layout.
        let is_lossy = route.is_between_games() || !conversion.losses.is_empty();
        let path = residue::path_for(self.output);
        if let Some(path) = path.as_ref().filter(|_| is_lossy && !self.options.no_residue) {
            let text = residue::write(input, route.target, &conversion, &self.ledger.way_back)?;
            self.keep(path, text, "the residue, which converting back needs,")?;
        } else {
            if let Some(stale) = path.filter(|it| it.is_file()) {
                self.note(format!("{} is from an earlier conversion; delete it", stale.display()));
            }
            if input.files().iter().any(|file| !file.parsed.comments().is_empty()) {
                self.note("the input's comments are not carried over");
            }
        }
        self.losses.items = conversion.losses;
        let Some(start) = self.start() else { return Ok(conversion.dataset) };
        let new = route.target.adopt(&conversion.dataset, &start).unwrap_or(conversion.dataset);
        if route.is_between_games() { self.replace(&start, new) } else { Ok(new) }
    }

    /// Has `text` written to `path` along with the output.
    fn keep(&mut self, path: &Path, text: String, what: &str) -> Result<()> {
        let inputs = self.input.files().iter().map(|file| file.path.as_path());
        let extras = self.extras.files.iter().map(|(path, _)| path.as_path());
        let taken = inputs.chain(extras).chain([self.input.path.as_path(), self.output]);
        let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
        let own = real(path);
        if taken.map(real).any(|other| other == own) {
            let problem = Diagnostic::error("same-file", "this conversion already uses this file");
            return Err(problem.help("choose another name").in_file(path.display()).into());
        }
        if !self.options.dry_run && !is_standard_stream(path) {
            self.note(format!("{what} is in {}", path.display()));
        }
        self.extras.files.push((path.to_owned(), text.into_bytes()));
        Ok(())
    }

    fn finish(mut self) -> Result<Extras> {
        if !self.ledger.mistakes.is_empty() {
            return Err(Error::failure(self.ledger.mistakes.into_values().collect()));
        }
        let (source, Route { target, dialect, .. }) = (&self.input.dataset, self.route);
        self.losses.from = format!("{}:{}", source.format, source.dialect);
        self.losses.to = format!("{}:{dialect}", target.about().name);
        if self.options.strict && !self.losses.items.is_empty() {
            let message =
                format!("nothing was written, because of --strict: {}", self.losses.totals());
            let fields = wording::series(self.losses.fields(), "and");
            let help =
                format!("they are in {fields}; without --strict, --report FILE lists each one");
            let problem = Diagnostic::error("lossy", message).help(help);
            return Err(Error::verdict(vec![problem.in_file(self.input.path.display())]));
        }
        let remarks = self.ledger.notes.iter().map(|note| (*note).to_owned());
        let is_news = !self.losses.items.is_empty() || self.losses.from != self.losses.to;
        let summary = if is_news { self.losses.summary() } else { Vec::new() };
        self.extras.notes.splice(..0, summary.into_iter().chain(remarks));
        if let Some(path) = &self.options.report {
            self.keep(path, self.losses.report(report_format(path)?), "the report")?;
        }
        let open: usize = self.ledger.questions.values().map(|it| it.len()).sum();
        if let Some(path) = &self.options.write_map {
            if !self.options.force {
                starter_map::require_replaceable(path, self.ledger.map)?;
            }
            let text = starter_map::write(&self.ledger, &self.losses);
            self.keep(
                path,
                text,
                &format!("the map, with {} to decide,", wording::count(open, "value")),
            )?;
        } else if open > 0 {
            let values = wording::count(open, "value");
            self.note(format!("a map could decide {values}: --write-map FILE starts one"));
        }
        Ok(self.extras)
    }
}

fn report_format(path: &Path) -> Result<ReportFormat> {
    match extension(path).as_str() {
        "json" => Ok(ReportFormat::Json),
        "md" | "markdown" => Ok(ReportFormat::Markdown),
        "html" | "htm" => Ok(ReportFormat::Html),
        _ if is_standard_stream(path) => Ok(ReportFormat::Json),
        _ => Err(Diagnostic::error("wrong-extension", "a report's extension picks its format")
            .help("end the name with .json, .md or .html")
            .in_file(path.display())
            .into()),
    }
}
