//! Converts a sheet that loreport did not export: decides what its rows are to be read as, and says
//! what a map could do about a sheet that cannot be read yet.

use std::path::Path;
use std::sync::Arc;

use loreport_ir::entry::Ledger;
use loreport_ir::{
    DOCUMENT, Dataset, Diagnostic, Error, FILE_NAME_FIELD, Format, Node, Record, Result,
};
use loreport_report::notes::{Companion, Importing, Migrating, Note};
use loreport_sheet::TableMatch;

use super::Request;
use super::render::kind_named;
use crate::carrier::{Sheet, has_own_tables};
use crate::context::Context;
use crate::files::extension;
use crate::input::Input;
use crate::migrate::{base_table, starter_map};
use crate::open::Opened;
use crate::options::ConvertOptions;
use crate::plan::{Plan, Writes};
use crate::sheets::{self, Matching};

/// What the rows of a sheet are read as.
pub(super) struct Destination {
    pub(super) format: &'static dyn Format,
    /// The starting point, if the rows are applied to it.
    pub(super) start: Option<Input>,
    /// Its data, or else an empty dataset.
    pub(super) base: Dataset,
    /// The data that shows what fields there are: that of `--base`, or else `base`.
    pub(super) model: Dataset,
    pub(super) kind: Option<String>,
}

/// How the columns of the sheet at `input` would be matched in converting it to `output`. There is
/// no match for an input that is not a table, or is a workbook that loreport exported.
pub fn match_columns(
    context: Context<'_>,
    input: &Path,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Vec<TableMatch>> {
    let request = Request::new(context, input, output, options)?;
    let sheet = match request.open_input()? {
        Opened::Data(input) if request.imports_records(&input) => request.as_sheet(&input)?.0,
        Opened::Data(input) => return sheets::match_own_table(context, &input, &options.read),
        Opened::Sheet(sheet) if sheet.exported.is_some() => return Ok(Vec::new()),
        Opened::Sheet(sheet) => sheet,
    };
    let destination = request.destination(&sheet, request.starting_point(&sheet)?)?;
    sheet.match_columns(destination.format, &destination.model, destination.kind.as_deref())
}

impl Request<'_> {
    /// What `sheet` is read as: more of `start` if it suits that, and else a new dataset.
    pub(super) fn destination(self, sheet: &Sheet, start: Option<Input>) -> Result<Destination> {
        let table = base_table(self.context, self.options, &[self.output, &sheet.path])?;
        let with_kind = |format: &'static dyn Format, base: &Dataset, start: Option<Input>| {
            let table = table.as_ref().filter(|table| table.dataset.format == base.format);
            let model = table.map_or(base, |table| &table.dataset).clone();
            let kind = match &self.options.kind {
                Some(kind) => Some(kind_named(format, &model, kind).unwrap_or(kind)),
                // The records that there are say more than a name, since a file may have several kinds.
                None if model.items().next().is_some() => None,
                None => format.migration().kind_in(self.output),
            };
            let kind = kind.map(str::to_owned);
            Destination { format, start, base: base.clone(), model, kind }
        };
        let new = |format: &'static dyn Format, dialect| {
            let empty = Dataset::empty(format.about(), dialect);
            with_kind(format, &self.new_dataset(format, empty, dialect.is_some()), None)
        };
        let suits = |destination: &Destination| {
            sheet.suits_kind(destination.format, &destination.model, destination.kind.as_deref())
        };

        let existing =
            start.map(|start| with_kind(start.format, &start.dataset.clone(), Some(start)));
        let chosen = self.target.choice.map(|choice| new(choice.format, choice.dialect));
        let based = table.as_ref().map(|table| new(table.format, Some(table.dataset.dialect)));
        let mut formats = self.context.formats.iter();
        let named = formats.find(|format| format.migration().kind_in(self.output).is_some());
        let mut wanted = Vec::from_iter(existing);
        wanted.extend(chosen.or(based).or_else(|| Some(new(named?, None))));
        if let Some(position) = wanted.iter().position(suits) {
            return Ok(wanted.swap_remove(position));
        }
        match sheet.recognise() {
            Ok((format, empty)) => {
                let is_usual = sheet.stated_dialect().is_none()
                    && self.target.choice.is_none()
                    && empty.dialect == format.about().dialects[0].0;
                Ok(new(format, (!is_usual).then_some(empty.dialect)))
            }
            // A sheet that fits no format is read as the one that is wanted.
            Err(error) => (wanted.into_iter().next())
                .or_else(|| Some(new(sheet.likeliest_format()?, None)))
                .ok_or_else(|| error.map(advise_to)),
        }
    }

    /// `empty`, with what the output's name says of the data: its dialect unless that `is_chosen`,
    /// or that it is an amend file.
    fn new_dataset(self, format: &dyn Format, mut empty: Dataset, is_chosen: bool) -> Dataset {
        if !is_chosen && !has_own_tables(format) {
            empty.dialect = format.dialect_for(&extension(self.output), empty.dialect);
        }
        let mut documents = format.write(&empty).unwrap_or_default();
        for document in &mut documents {
            document.path = self.output.to_owned();
        }
        let read = format.read(&documents, &format.hints_for(&empty)).ok();
        let name = read.and_then(|read| read.document()?.fields.child(FILE_NAME_FIELD).cloned());
        let schema = format.schema(&empty);
        let document = name.map(|name| Record::new(Node::map(DOCUMENT, [name]), schema.as_ref()));
        empty.with_records(document.into_iter().collect())
    }

    /// Adds to the `error` of a sheet's cells what `matching` left open. With `--write-map`, the
    /// result is a plan that writes only the map, since that is how such an error is corrected.
    pub(super) fn explain_failure(
        self,
        sheet: &Arc<Sheet>,
        matching: &Matching,
        mut error: Error,
    ) -> Result<Plan> {
        let Some(table) = matching.tables.first() else { return Err(error) };
        let open_points = matching.open_points();
        let (Some(path), false) = (self.options.write_map.as_deref(), self.options.dry_run) else {
            let lines: Vec<_> = open_points.iter().map(Importing::line).collect();
            let has_questions = matching.questions.values().any(|keys| !keys.is_empty());
            if !lines.is_empty() || has_questions {
                let message = if lines.is_empty() {
                    "a map can translate the sheet's words".into()
                } else {
                    lines.join("; ")
                };
                let help = "--write-map FILE writes a map with the guesses, to correct and pass with --map";
                error.diagnostics.push(Diagnostic::note("unmatched-columns", message).help(help));
            }
            return Err(error);
        };
        let mut ledger = Ledger::new(&sheet.map, None);
        matching.add_to(&mut ledger);
        let title = format!("{} to {}", sheet.path.display(), table.format);
        let starter = starter_map::Starter { title, tables: &matching.tables, ledger: &ledger };
        let text = starter.text_for(self.context, path, self.policy)?;
        let mut plan = Plan::new(self.context, path, Writes::file(path, text.into_bytes()))?;
        plan.needs_attention = true;
        plan.note(Note::Findings(error.diagnostics));
        plan.notes.extend(open_points.into_iter().map(Note::from));
        plan.note(Migrating::Saved(Companion::Map(starter.open_count()), path.to_owned()));
        plan.note(Importing::OnlyMap(self.output.to_owned()));
        Ok(plan)
    }
}

/// Adds `--to` to the advice for a sheet that fits no format.
fn advise_to(problem: Diagnostic) -> Diagnostic {
    let help = problem.help.as_deref().unwrap_or_default();
    if !help.ends_with("--from") {
        return problem;
    }
    let help = format!("{help}, or name the format to import it into with --to");
    problem.help(help)
}
