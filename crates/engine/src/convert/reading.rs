//! Decides what the rows of a sheet that loreport did not export are to be read as.

use crate::read::Aim;
use std::path::Path;

use loreport_import::{Goal, TableMatch};
use loreport_ir::{DOCUMENT, Dataset, FILE_NAME_FIELD, Flag, Format, Node, Record, Result};
use loreport_sheet::kind_named;

use super::Request;
use crate::files::extension;
use crate::formats::UNRECOGNISED;
use crate::migrate::base_table;
use crate::read::{Opened, Sheet, match_own_table};
use crate::{Context, ConvertOptions, Input};

/// What the rows of a sheet are read as.
pub(super) struct ReadAs {
    pub(super) format: &'static dyn Format,
    /// Whether they are applied to the data that is there.
    pub(super) is_applied: bool,
    /// That data, or else an empty dataset.
    pub(super) base: Dataset,
    /// The data that shows what fields there are: that of `--base`, or else `base`.
    pub(super) model: Dataset,
    pub(super) kind: Option<String>,
    pub(super) file: Option<&'static str>,
}

impl ReadAs {
    pub(super) fn target<'a>(&'a self, sheet: &'a Sheet) -> Goal<'a> {
        Goal {
            kind: self.kind.as_deref(),
            file: self.file,
            ..sheet.target(self.format, &self.model)
        }
    }
}

/// How the columns of the sheet at `input` would be matched in converting it to `output`, and that
/// sheet. There is no match for an input that is not a table, or is a workbook that loreport exported.
pub fn match_columns(
    context: Context<'_>,
    input: &Path,
    output: &Path,
    options: &ConvertOptions,
) -> Result<(Vec<TableMatch>, Option<std::sync::Arc<Sheet>>)> {
    let request = Request::new(context, input, output, options)?;
    let sheet = match request.open_input()? {
        Opened::Data(input) if request.imports_records(&input) => request.as_sheet(&input)?.0,
        Opened::Data(input) => return Ok((match_own_table(context, &input, &options.read)?, None)),
        Opened::Sheet(sheet) if sheet.exported.is_some() => return Ok((Vec::new(), None)),
        Opened::Sheet(sheet) => sheet,
    };
    let destination = request.destination();
    let start = request.start_for(&destination, &sheet)?;
    let reading = request.reading(&sheet, request.applicable(&destination, &start))?;
    let aim = request.aim(reading.format);
    let recipe = sheet.propose(aim.at(reading.target(&sheet), &aim.glossary(reading.format)))?;
    // Where no table is for the output, the user has to see the others to correct their kind.
    let tables = if recipe.tables.is_empty() { recipe.other_tables } else { recipe.tables };
    Ok((tables, Some(sheet)))
}

impl Request<'_> {
    /// What `sheet` is read as: more of `current` if it suits that, and else a new dataset.
    pub(super) fn reading(self, sheet: &Sheet, current: Option<&Input>) -> Result<ReadAs> {
        let table = base_table(self.context, self.options, &[self.output, &sheet.path])?;
        let with_kind = |format: &'static dyn Format, base: &Dataset, is_applied| {
            let table = table.as_ref().filter(|table| table.dataset.format == base.format);
            let model = table.map_or(base, |table| &table.dataset).clone();
            let kind = self
                .options
                .kind
                .as_deref()
                .map(|kind| kind_named(format, &model, kind).unwrap_or(kind).to_owned());
            ReadAs {
                format,
                is_applied,
                base: base.clone(),
                model,
                kind,
                file: format.migration().file_named(self.output),
            }
        };
        let new = |format: &'static dyn Format, dialect| {
            let empty = Dataset::empty(format.about(), dialect);
            with_kind(format, &self.new_dataset(format, empty, dialect.is_some()), false)
        };
        let suits = |reading: &ReadAs| sheet.suits_target(reading.target(sheet));

        let chosen = self.to.map(|choice| new(choice.format, choice.dialect));
        let based = table.as_ref().map(|table| new(table.format, Some(table.dataset.dialect)));
        let named = self
            .context
            .formats
            .iter()
            .find(|format| format.migration().file_named(self.output).is_some());
        let mut wanted = Vec::from_iter(
            current.map(|current| with_kind(current.format, &current.dataset, true)),
        );
        wanted.extend(chosen.or(based).or_else(|| Some(new(named?, None))));
        if let Some(position) = wanted.iter().position(suits) {
            return Ok(wanted.swap_remove(position));
        }
        match sheet.recognise() {
            Ok((format, empty)) => {
                let is_usual = sheet.stated_dialect().is_none()
                    && self.to.is_none()
                    && empty.dialect == format.about().dialects[0].0;
                Ok(new(format, (!is_usual).then_some(empty.dialect)))
            }
            // A sheet that fits no format is read as the one that is wanted.
            Err(error) => (wanted.into_iter().next())
                .or_else(|| Some(new(sheet.likeliest_format()?, None)))
                .ok_or_else(|| {
                    error.map(|problem| match problem.code {
                        UNRECOGNISED => {
                            problem.remedy(Flag::To.which("FORMAT imports it into one"))
                        }
                        _ => problem,
                    })
                }),
        }
    }

    pub(super) fn aim(self, format: &dyn Format) -> Aim {
        Aim::new(self.context, format, self.output, self.options.base.as_deref())
    }

    /// `empty`, with what the output's name says of the data: its dialect unless that `is_chosen`,
    /// or that it is an amend file.
    fn new_dataset(self, format: &dyn Format, mut empty: Dataset, is_chosen: bool) -> Dataset {
        if !is_chosen {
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
}
