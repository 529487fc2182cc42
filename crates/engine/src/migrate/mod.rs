//! Takes a dataset to another dialect or another game, and accounts for every loss.
//!
//! Nothing here names a format: each one's mapping is behind
//! [`Migrate`](loreport_ir::entry::Migrate).

mod base;
mod baseline;
mod edits;
mod graft;
mod measure;
mod records;
mod residue;
mod restore;
mod route;
pub(crate) mod starter_map;
mod ties;
mod vocabulary;

use std::path::{Path, PathBuf};

use loreport_import::{Goal, supply_defaults};
use loreport_ir::entry::Ledger;
use loreport_ir::map::MapTable;
use loreport_ir::{Dataset, Diagnostic, Disk, Error, Flag, Remedy, Result, wording};
use loreport_report::losses::{Losses, Outcome, ReportFormat};
use loreport_report::notes::{Companion, Migrating, Note};

use self::residue::Residue;
use self::route::Route;
use self::starter_map::Starter;
use crate::check::translations;
use crate::files::{Carrier, Writes, extension, is_standard_stream};
use crate::native::StoredLayout;
use crate::read::{ColumnMatching, match_own_table};
use crate::stored::map_file::read_map;
use crate::{Choice, Context, ConvertOptions, Destination, Input};

pub(crate) use self::base::base_table;
pub use self::residue::original_in_residue;

/// The input's data as it is to be written, and what comes with it.
pub(crate) struct Translation {
    pub(crate) dataset: Dataset,
    /// What the output held after the last conversion, if a residue says so.
    pub(crate) baseline: Option<Dataset>,
    /// The layout of the original files, if a residue restored them.
    pub(crate) layout: Option<StoredLayout>,
    /// The residue, the report and the starter map, to be written with the output or not at all.
    pub(crate) companions: Writes,
    /// The writes that record, beside the residue, the data that was converted back to this output.
    pub(crate) sidecar: Writes,
    pub(crate) notes: Vec<Note>,
}

/// The code of the refusal to write a number that only stands in for one which a map must give.
pub(crate) const UNDECIDED: &str = "undecided";

/// Where a translation is going.
#[derive(Clone, Copy)]
pub(crate) struct Landing<'a> {
    pub(crate) destination: &'a Destination<'a>,
    pub(crate) path: &'a Path,
    /// The data that the output starts from.
    pub(crate) start: Option<&'a Input>,
    pub(crate) options: &'a ConvertOptions,
}

/// The input's data in the format chosen, and in a dialect if one is named or the output's name
/// implies one. `matching` says how the columns were understood, if the input is the rows of a
/// sheet. If a map must decide something first, it gets the questions.
pub(crate) fn translate(
    input: &Input,
    matching: &mut ColumnMatching,
    to: Choice,
    output: Landing<'_>,
) -> Result<Translation> {
    let Choice { format, dialect } = to;
    let Landing { destination, path: output, start, options } = output;
    let context = destination.context;
    let map = read_map(context, options.read.map.as_deref())?;
    // The base of a language file holds its originals, and is no model for it.
    let has_model = options.base.is_some() && !translations::is_language(input);
    let table =
        if has_model { base_table(context, options, &[output, &input.path])? } else { None };
    let table = table.filter(|table| table.dataset.format == format.about().name);
    let is_to_carrier = Carrier::for_output(format, output).is_some();
    // Data is migrated to its base's dialect, but a sheet is only made from it.
    let dialect = match &table {
        _ if !has_model || is_to_carrier => dialect,
        Some(table) => dialect.or(Some(table.dataset.dialect)),
        None => dialect.or(Some(format.about().dialects[0].0)),
    };
    // The `json` of `.lore.json` is the carrier's, and says nothing of the dialect.
    let ending = if is_to_carrier { String::new() } else { extension(output) };
    // A file that has the data's dialect already shows what its name stands for.
    let is_there = |usual: &str| {
        format.about().is_fallback
            && start.is_some_and(|start| start.path == output && start.dataset.dialect == usual)
    };
    let wanted = |usual| {
        dialect.unwrap_or_else(|| {
            if is_there(usual) { usual } else { format.dialect_for(&ending, usual) }
        })
    };
    let about = format.about();
    let is_own_format = about.name == input.dataset.format;
    let usual = if is_own_format { input.dataset.dialect } else { about.dialects[0].0 };

    let mut migration = Migration {
        context,
        destination,
        input,
        matching,
        output,
        start,
        options,
        route: Route { source: input.format, target: format, dialect: wanted(usual) },
        ledger: Ledger::new(&map, None),
        losses: Losses::default(),
        baseline: None,
        layout: None,
        companions: Writes::default(),
        sidecar: Writes::default(),
        notes: Vec::new(),
    };
    let dataset = if is_own_format && migration.route.dialect == usual {
        // A sheet with its author's headings has questions of its own, and needs no more.
        let reworded =
            migration.reword(options.write_map.is_some() && !migration.matching.is_foreign())?;
        let dataset = migration.with_defaults(reworded)?;
        if migration.matching.tables.is_empty() { dataset } else { migration.furnished(dataset) }
    } else {
        match migration.residue(wanted)? {
            Some(residue) => migration.restore(residue)?,
            None => migration.convert()?,
        }
    };
    migration.require_decided()?;
    migration.notes.extend(vocabulary::near_misses(input.format, &input.dataset, &map));
    migration.compare_with_base(&dataset, table.as_ref());
    migration.finish(dataset)
}

struct Migration<'a> {
    context: Context<'a>,
    input: &'a Input,
    destination: &'a Destination<'a>,
    matching: &'a mut ColumnMatching,
    output: &'a Path,
    start: Option<&'a Input>,
    options: &'a ConvertOptions,
    route: Route,
    ledger: Ledger<'a>,
    losses: Losses,
    baseline: Option<Dataset>,
    layout: Option<StoredLayout>,
    companions: Writes,
    sidecar: Writes,
    notes: Vec<Migrating>,
}

impl Migration<'_> {
    /// Refuses to write a stand-in that the game would take for something else.
    fn require_decided(&mut self) -> Result<()> {
        let Ledger { undecided, mistakes, .. } = &self.ledger;
        let Some((table, _)) = undecided.first().filter(|_| mistakes.is_empty()) else {
            return Ok(());
        };
        let keys = wording::listed(undecided.iter().map(|(_, key)| key.clone()));
        let message = format!(
            "nothing was written: {} no number yet, and the game would take a stand-in for something else: {keys}",
            if undecided.len() == 1 {
                "1 value has".to_owned()
            } else {
                format!("{} values have", undecided.len())
            },
        );
        let problem = Diagnostic::error(UNDECIDED, message)
            .about(undecided.iter().map(|(_, key)| key.as_str()))
            .help(format!("give each its number under [{}] in a map", table.name()))
            .remedy(Flag::WriteMap.which("FILE writes the map to fill in"))
            .remedy(Flag::Map.which("FILE then uses it"));
        self.matching.take_questions(&mut self.ledger);
        Err(Error::verdict(vec![problem.in_file(self.input.path.display())]))
    }

    /// The input with the map's vocabulary. `asks` lists every word in the starter map.
    fn reword(&mut self, asks: bool) -> Result<Dataset> {
        let Input { format, dataset, .. } = self.input;
        if self.ledger.map.tables.is_empty() && !asks {
            return Ok(dataset.clone());
        }
        // The map is about the words of a sheet, and not about the records that its rows have joined.
        let bystanders = self
            .start
            .filter(|_| !self.matching.tables.is_empty())
            .into_iter()
            .flat_map(|start| &start.dataset.records);
        let bystanders = bystanders.map(|record| &record.fields).collect();
        let (reworded, count) =
            vocabulary::reword_dataset(*format, dataset, &bystanders, &mut self.ledger);
        if !asks {
            self.ledger.questions.clear();
        }
        let clashes = vocabulary::clashes(dataset, &reworded);
        if let Some(map) = &self.options.read.map
            && !clashes.is_empty()
        {
            return Err(Error::failure(clashes).in_file(map.display()));
        }
        if count > 0 {
            self.notes.push(Migrating::Reworded(count));
        }
        Ok(reworded)
    }

    /// `dataset` with the map's defaults, if the input is a table that was read as a format's own
    /// file. Any other sheet has had them as it was imported.
    fn with_defaults(&self, dataset: Dataset) -> Result<Dataset> {
        let (format, map) = (self.input.format, self.ledger.map);
        if !self.input.is_own_table() || !map.tables.contains_key(&MapTable::Defaults) {
            return Ok(dataset);
        }
        let mut records: Vec<_> =
            dataset.records.iter().map(|record| record.fields.clone()).collect();
        let target = Goal::new(format, &dataset, map);
        supply_defaults(target, &mut records.iter_mut().collect::<Vec<_>>())?;
        Ok(records::identified(format, &dataset, records.into_iter()))
    }

    /// The residue beside the input, if it leads back to the format and dialect that are wanted.
    fn residue(
        &mut self,
        wanted: impl Fn(&'static str) -> &'static str,
    ) -> Result<Option<Residue>> {
        if self.options.no_residue {
            return Ok(None);
        }
        let Some(path) = self.residue_of(&self.input.path) else { return Ok(None) };
        let residue = Residue::read(self.context, &path)?;
        let Dataset { format, dialect, .. } = residue.original;
        if format == self.route.target.about().name && wanted(dialect) == dialect {
            self.route.dialect = dialect;
            return Ok(Some(residue));
        }
        self.notes.push(Migrating::ResidueNotUsed { path, format, dialect });
        Ok(None)
    }

    fn restore(&mut self, residue: Residue) -> Result<Dataset> {
        let restored = restore::restore(
            self.route,
            &residue,
            self.input,
            self.options.on_conflict,
            &mut self.ledger,
        )?;
        self.notes.push(Migrating::Restored(residue.path.clone(), restored.edits));
        self.notes.push(Migrating::GuessedRenames(restored.renames));
        self.losses.items = restored.losses;
        self.use_original_as_baseline(&residue, &restored.dataset)?;
        self.layout = residue.layout;
        Ok(restored.dataset)
    }

    fn convert(&mut self) -> Result<Dataset> {
        let (input, route) = (self.input, self.route);
        let source =
            if route.is_between_games() { input.dataset.clone() } else { self.reword(false)? };
        let mut conversion =
            route.run(&source, &mut self.ledger).map_err(|error| input.locate_all(error))?;
        conversion.dataset = self.furnished(conversion.dataset);
        conversion.origins.resize(conversion.dataset.records.len(), None);
        if route.is_between_games() && conversion.dataset.items().next().is_none() {
            let problem = Diagnostic::error("nothing-to-convert", "no record here has a name")
                .help("only named records can become another game's")
                .remedy(Remedy::Command("show".to_owned(), "lists them".to_owned()));
            return Err(problem.in_file(input.path.display()).into());
        }
        // Between games even an exact conversion loses the original's layout.
        let is_lossy = route.is_between_games() || !conversion.losses.is_empty();
        let path = residue::path_for(self.context, self.output);
        if let Some(path) = &path
            && is_lossy
            && !self.options.no_residue
        {
            let text = residue::write(input, route.target, &conversion, &self.ledger.way_back)?;
            self.context.will_replace(path);
            self.save(Companion::Residue, path, text);
        } else {
            self.notes.extend(self.residue_of(self.output).map(Migrating::StaleResidue));
            if input.files().iter().any(|file| !file.parsed.comments().is_empty()) {
                self.notes.push(Migrating::CommentsLost);
            }
        }
        self.losses.items = conversion.losses;
        self.losses.arrivals = Some(conversion.arrivals);
        let Some(start) = self.start() else { return Ok(conversion.dataset) };
        let adopted = route.target.migration().adopt(&conversion.dataset, start);
        let dataset = adopted.unwrap_or(conversion.dataset);
        if route.is_between_games() {
            self.find_baseline(start, &dataset)?;
        }
        Ok(dataset)
    }

    fn furnished(&self, dataset: Dataset) -> Dataset {
        let existing = self.start.map(|start| &start.dataset);
        self.route
            .target
            .migration()
            .furnish(&dataset, existing, self.output, &self.context)
            .unwrap_or(dataset)
    }

    /// The path of the residue beside `path`, if there is one.
    fn residue_of(&self, path: &Path) -> Option<PathBuf> {
        residue::path_for(self.context, path).filter(|residue| self.context.is_file(residue))
    }

    /// Has `text` written to `path` along with the output.
    fn save(&mut self, companion: Companion, path: &Path, text: String) {
        if !is_standard_stream(path) {
            self.notes.push(Migrating::Saved(companion, path.to_owned()));
        }
        self.companions.write(path, text.into_bytes());
    }

    /// Reports how `dataset` departs from the `table` of `--base`, if it was migrated or imported.
    fn compare_with_base(&mut self, dataset: &Dataset, table: Option<&Input>) {
        let Some(base) = &self.options.base else { return };
        let source = &self.input.dataset;
        let is_migrated = (source.format, source.dialect) != (dataset.format, dataset.dialect);
        if !is_migrated && self.matching.tables.is_empty() {
            return;
        }
        match table {
            Some(table) => {
                let found = base::departures(self.context, &self.input.path, dataset, table);
                for dangling in found.iter().filter(|loss| {
                    loss.outcome == Outcome::Dangling
                        && !["source", "category"].contains(&&*loss.path)
                }) {
                    self.ledger.ask(
                        MapTable::Names,
                        &dangling.value,
                        "the name of one of the game's records",
                    );
                }
                self.losses.items.extend(found);
            }
            None => self.notes.push(Migrating::NoBaseTable(base.clone())),
        }
    }

    /// What the built-in map did, and the names that nothing has translated.
    fn vocabulary_notes(&self) -> Vec<Migrating> {
        let Ledger { built_in_uses, questions, .. } = &self.ledger;
        let uses = MapTable::ALL.into_iter().flat_map(|table| built_in_uses.pairs(table));
        let uses: Vec<_> = uses.map(|(old, new)| [old.to_owned(), new.text.clone()]).collect();
        let mut notes = Vec::new();
        if !uses.is_empty() {
            notes.push(Migrating::BuiltInWords(uses));
        }
        if let Some(names) = questions.get(&MapTable::Skills)
            && self.route.is_between_games()
        {
            notes.push(Migrating::UnknownNames(names.keys().cloned().collect()));
        }
        notes
    }

    /// Writes the starter map if that is asked for, and else says what it would be good for.
    fn offer_map(&mut self) -> Result<()> {
        let mut tables = self.matching.tables.clone();
        if tables.is_empty() && self.options.write_map.is_some() {
            tables = match_own_table(self.context, self.input, &self.options.read)?;
        }
        let Losses { from, to, .. } = &self.losses;
        let title = if tables.is_empty() {
            format!("{from} to {to}")
        } else {
            format!("{} to {to}", self.input.path.display())
        };
        let starter = Starter { title, tables: &tables, ledger: &self.ledger };
        let open = starter.open_count();
        if let Some(path) = &self.options.write_map {
            let text = starter.text_for(self.destination, path)?;
            self.save(Companion::Map(open), path, text);
        } else if open > 0 {
            self.notes.push(Migrating::OpenQuestions(open));
        }
        Ok(())
    }

    fn finish(mut self, dataset: Dataset) -> Result<Translation> {
        if !self.ledger.mistakes.is_empty() {
            return Err(Error::failure(self.ledger.mistakes.into_values().collect()));
        }
        let (source, Route { target, dialect, .. }) = (&self.input.dataset, self.route);
        self.losses.from = format!("{}:{}", source.format, source.dialect);
        self.losses.to = format!("{}:{dialect}", target.about().name);
        self.losses.items.splice(..0, self.matching.losses.iter().cloned());
        self.matching.add_to(&mut self.ledger);
        if self.options.strict && !self.losses.items.is_empty() {
            let message = format!(
                "nothing was written, because the conversion is strict: {}",
                self.losses.totals()
            );
            let fields = wording::series(self.losses.fields(), "and");
            let problem = Diagnostic::error("lossy", message)
                .help(format!("they are in {fields}"))
                .remedy(Flag::Report.which("FILE lists each one, in a run that is not strict"));
            return Err(Error::verdict(vec![problem.in_file(self.input.path.display())]));
        }
        let mut leading = Vec::new();
        if !self.losses.items.is_empty() || self.losses.from != self.losses.to {
            leading.push(Migrating::Losses(self.losses.clone()));
        }
        leading.extend(self.vocabulary_notes());
        leading.extend(self.ledger.notes.iter().copied().map(Migrating::Caveat));
        if let Some(path) = &self.options.report {
            self.save(Companion::Report, path, self.losses.report(report_format(path)?));
        }
        self.offer_map()?;
        self.matching.take_questions(&mut self.ledger);
        let Self { baseline, layout, companions, sidecar, notes, .. } = self;
        let notes = leading.into_iter().chain(notes).map(Note::from).collect();
        Ok(Translation { dataset, baseline, layout, companions, sidecar, notes })
    }
}

pub(crate) fn report_format(path: &Path) -> Result<ReportFormat> {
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
