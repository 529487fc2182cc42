//! `convert`: from any input to a carrier or to native files.

mod folder;
mod migration;
mod offer;
mod reading;
mod records;
mod rows;

use std::path::Path;
use std::sync::Arc;

use loreport_diff::Side;
use loreport_ir::{Dataset, Diagnostic, Disk, Format, Result};

pub use self::reading::match_columns;
use crate::files::Carrier;
use crate::migrate::{UNDECIDED, translate};
use crate::native::{StoredLayout, discard};
use crate::read::{ColumnMatching, Opened};
use crate::write::{Ancestor, Author, Delivery, Incoming, Manner, Rows, Slot};
use crate::{Choice, Context, ConvertOptions, Destination, Input, Origin, Plan, migrate};

/// Plans the conversion of `input` to `output`.
pub fn convert(
    context: Context<'_>,
    input: &Path,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Plan> {
    let request = Request::new(context, input, output, options)?;
    let destination = request.destination();
    let is_to_workbook =
        destination.settings.carrier.or(Carrier::of(output)) == Some(Carrier::Xlsx);
    match request.open_input() {
        Err(error)
            if error.has_code("not-a-dataset") && context.is_folder(input) && is_to_workbook =>
        {
            request.export_folder(destination)
        }
        Err(error)
            if error.has_code("not-a-dataset")
                && context.is_folder(input)
                && (request.to.is_some() || options.base.is_some()) =>
        {
            request.migrate_folder(destination)
        }
        Ok(Opened::Sheet(sheet)) if !sheet.parts.is_empty() => {
            request.import_folder(destination, &sheet.parts)
        }
        opened => request.plan(destination, opened?),
    }
}

/// Plans the conversion of data that has been read already, and perhaps edited. `as_read` is the
/// data before those edits.
pub fn write(
    context: Context<'_>,
    input: &Input,
    as_read: &Dataset,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Plan> {
    let mut request = Request::new(context, &input.path, output, options)?;
    let opened = match &input.origin {
        Origin::Sheet(sheet) if sheet.native.is_none() => {
            request.later_edits = Some([as_read, &input.dataset]);
            Opened::Sheet(Arc::clone(sheet))
        }
        Origin::Ir { stamped: Some(_), .. } => {
            request.later_edits = Some([as_read, &input.dataset]);
            Opened::Data(Input { dataset: as_read.clone(), ..input.clone() })
        }
        _ => {
            request.as_read = input.is_native().then_some(as_read);
            Opened::Data(input.clone())
        }
    };
    request.plan(request.destination(), opened)
}

/// What the user asked for.
#[derive(Clone, Copy)]
struct Request<'a> {
    context: Context<'a>,
    input: &'a Path,
    output: &'a Path,
    options: &'a ConvertOptions,
    /// The format that `--to` names.
    to: Option<Choice>,
    /// The file named by `--onto`, unless that is the output itself.
    onto: Option<&'a Path>,
    /// A carrier's data as it was read, and as a program has edited it since.
    later_edits: Option<[&'a Dataset; 2]>,
    /// The data that native files held, if a program may have edited it since.
    as_read: Option<&'a Dataset>,
}

/// The input's data, and what it finds at the output.
struct Sourced {
    input: Input,
    /// The rows that the data came from, if it is a sheet's or a stamped IR file's.
    rows: Option<Rows>,
    /// The file of records that those rows were made from, if they were.
    records: Option<records::FileOfRecords>,
    start: InPlace,
}

/// What a conversion finds in place.
struct InPlace {
    slot: Slot,
    onto: Option<Input>,
}

impl InPlace {
    /// The data that the result starts from.
    fn data(&self) -> Option<&Input> {
        self.onto.as_ref().or(self.slot.data())
    }
}

impl<'a> Request<'a> {
    fn new(
        context: Context<'a>,
        input: &'a Path,
        output: &'a Path,
        options: &'a ConvertOptions,
    ) -> Result<Self> {
        require_usable_delimiter(options, output)?;
        let format = options.to.as_deref().filter(|to| Carrier::named(to).is_none());
        let is_output = |onto: &Path| context.is_file(onto) && context.is_same_file(onto, output);
        Ok(Self {
            context,
            input,
            output,
            options,
            to: format.map(|to| context.formats.choice(to)).transpose()?,
            onto: options.onto.as_deref().filter(|onto| !is_output(onto)),
            later_edits: None,
            as_read: None,
        })
    }

    fn destination(self) -> Destination<'a> {
        Destination::open(self.context, self.input, self.output, self.options.into())
    }

    /// The steps of every conversion of one dataset.
    fn plan(self, destination: Destination<'_>, opened: Opened) -> Result<Plan> {
        let mut matching = ColumnMatching::default();
        let mut source = match self.read(&destination, opened, &mut matching) {
            Ok(source) => source,
            Err(error) => return self.offer_map(&matching, error),
        };
        let records = source.records.take();
        let mut planned = self
            .deliver(&destination, source, &mut matching)
            .and_then(|delivery| destination.plan_of([delivery]));
        if let Some(records) = records {
            planned = records.relocate_all(planned);
        }
        match planned {
            Err(error) if error.has_code("edits-refused") || error.has_code(UNDECIDED) => {
                self.offer_map(&matching, error)
            }
            planned => planned,
        }
    }

    /// Translates the data, settles it against what is there, and renders it.
    fn deliver(
        self,
        destination: &Destination<'_>,
        source: Sourced,
        matching: &mut ColumnMatching,
    ) -> Result<Delivery> {
        let Sourced { mut input, rows, start, .. } = source;
        let (cells, is_merged, notes, import) = match rows {
            Some(Rows { cells, is_applied, notes, record }) => {
                (Some(cells), is_applied, notes, record)
            }
            None => Default::default(),
        };
        if let Some([as_read, edited]) = self.later_edits.filter(|_| !is_merged) {
            let sides = [as_read, &input.dataset, edited];
            input.dataset =
                loreport_diff::merge(sides, input.schema().as_ref(), Side::Theirs).dataset;
        }

        let to = Choice {
            format: self.format_for(input.format),
            dialect: self.to.and_then(|to| to.dialect),
        };
        let output = migrate::Landing {
            destination,
            path: self.output,
            start: start.data(),
            options: self.options,
        };
        let translation = translate(&input, matching, to, output)?;

        let is_translated = (input.dataset.format, input.dataset.dialect)
            != (translation.dataset.format, translation.dataset.dialect);
        // What has changed in a file since a program read it stays.
        let as_read = self
            .as_read
            .filter(|_| !is_translated && self.context.is_same_file(self.input, self.output));
        let manner = match translation.baseline.or(as_read.cloned()) {
            _ if is_merged && !is_translated => Manner::Edit,
            baseline if self.options.update => Manner::Update(baseline),
            baseline => Manner::Replace(baseline),
        };
        let is_only_rows = self.later_edits.is_none_or(|[as_read, edited]| as_read == edited)
            && (self.options.read.map.is_none() || matches!(input.origin, Origin::Sheet(_)));
        let renames = cells
            .as_ref()
            .filter(|cells| {
                is_only_rows
                    && (is_merged || cells.imported.unedited.is_none())
                    && start.data().is_some()
                    && cells.sheet.export_id().is_some()
                    && !is_translated
            })
            .map(|cells| cells.imported.renames.clone());
        // An IR file has no cells to answer for its edits.
        let cells = cells.filter(|_| matches!(input.origin, Origin::Sheet(_)));
        let by_map = self.options.read.map.as_ref().map(|_| Author::Map);
        let incoming = Incoming {
            source: &input,
            format: to.format,
            dataset: translation.dataset,
            manner,
            onto: start.onto,
            author: cells.map(|cells| Author::Sheet(Box::new(cells))).or(by_map),
            layout: translation.layout,
            ancestor: self
                .as_read
                .filter(|as_read| **as_read != input.dataset)
                .map(Ancestor::Source),
            renames,
            later_edits: self.later_edits.filter(|_| is_merged),
        };
        let mut delivery = destination.prepare(&start.slot, incoming)?;

        delivery.notes.splice(..0, input.notes.drain(..).chain(translation.notes).chain(notes));
        delivery.writes.append(translation.companions);
        delivery.records.append(translation.sidecar);
        delivery.import = import;
        discard((input, start.slot));
        Ok(delivery)
    }

    /// The format to write, for data that is now in `format`.
    fn format_for(self, format: &'static dyn Format) -> &'static dyn Format {
        self.to.map_or(format, |to| to.format)
    }

    /// Opens the output and the file named by `--onto`, for data of `format` that was stored with
    /// `layout`. An `exported` workbook is sure of its format.
    fn start(
        self,
        destination: &Destination<'_>,
        format: Option<&'static dyn Format>,
        layout: Option<&StoredLayout>,
        was_exported: bool,
    ) -> Result<InPlace> {
        let format = self.to.map(|to| to.format).or(format);
        let slot = destination.slot_in(
            self.output,
            format,
            layout.and_then(StoredLayout::code_page),
            was_exported,
        );
        let onto = self.onto.map(|onto| {
            destination.read_other(
                onto,
                format.filter(|_| was_exported || self.to.is_some()),
                slot.encoding,
            )
        });
        Ok(InPlace { onto: onto.transpose()?, slot })
    }
}

/// Refuses a `--delimiter` that is none of those which can be read back, or an output that has none.
fn require_usable_delimiter(options: &ConvertOptions, output: &Path) -> Result<()> {
    let Some(delimiter) = options.delimiter else { return Ok(()) };
    let carrier = options.to.as_deref().and_then(Carrier::named).or(Carrier::of(output));
    let (message, help) = match (delimiter, carrier) {
        (',' | ';' | '|', Some(Carrier::Csv)) | ('\t', Some(Carrier::Tsv)) => return Ok(()),
        (_, Some(Carrier::Csv)) => {
            ("a csv's delimiter is `,`, `;` or `|`", "for tabs, end the output's name with .tsv")
        }
        _ => ("only a csv output has a delimiter to choose", "end the output's name with .csv"),
    };
    Err(Diagnostic::error("bad-delimiter", message).help(help).in_file(output.display()).into())
}
