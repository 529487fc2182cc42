//! Renders settled data as an IR file, a workbook or a table, and guards the one that it replaces.

use std::sync::Arc;

use loreport_ir::translation::Phrase;
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Flag, Format, Result, wording};
use loreport_report::notes::{Converting, Risk};
use loreport_sheet::{Comment, Import, Roster, kind_named, kinds_of};
use loreport_syntax::Source;

use super::render::Rendering;
use super::sheets::{self, Stamping};
use crate::check::{Neighbours, catalog, translations};
use crate::files::Carrier;
use crate::native::{Basis, StoredLayout};
use crate::read::{Origin, Sheet};
use crate::stored::ir_file;
use crate::write::sheets::View;
use crate::write::{Ancestor, Delivery, Incoming, Manner, Writes};
use crate::{Destination, Input, native, read};

impl Rendering<'_> {
    pub(super) fn ir_file(&self, delivery: &mut Delivery) -> Result<()> {
        let Incoming { format, dataset, manner, .. } = self.incoming;
        let starts_there =
            |existing: &Input| self.current.is_some_and(|current| current.path == existing.path);
        let keeps_current = matches!(manner, Manner::Edit | Manner::Update(_));
        if let Some(existing) = self.existing
            && !(keeps_current && starts_there(existing))
            && !loreport_diff::diff(&existing.dataset, dataset, existing.schema().as_ref())
                .is_empty()
        {
            self.require_saved(existing)?;
        }
        self.require_countable()?;
        // A carrier has no look of its own to keep: its layout is that of the data's source.
        let current =
            self.current.filter(|_| keeps_current || !self.existing.is_some_and(starts_there));
        let (layout, stamps) = rayon::join(
            || self.layout(current),
            || {
                self.with_stamping(|stamping| {
                    stamping.map(|stamping| stamping.of_records(*format, dataset))
                })
            },
        );
        let text = ir_file::write(*format, dataset, layout?.as_ref(), stamps.as_ref())?;
        delivery.writes = Writes::file(&self.slot.path, text.into_bytes());
        Ok(())
    }

    /// Returns the data that the sheet holds, if that is not all of it.
    pub(super) fn sheet(
        &self,
        carrier: Carrier,
        delivery: &mut Delivery,
    ) -> Result<Option<Dataset>> {
        let (context, path, settings) =
            (self.destination.context, &self.slot.path, &self.destination.settings);
        let Incoming { format, dataset, .. } = self.incoming;
        if let Some(existing) = self.existing {
            self.require_saved(existing)?;
        }
        self.require_countable()?;
        let delimiter =
            if carrier == Carrier::Tsv { '\t' } else { settings.delimiter.unwrap_or(',') };
        let phrases = self.phrases()?;
        let (bytes, shown) = self.with_stamping(|stamping| match (carrier, &phrases) {
            (Carrier::Xlsx, phrases) => {
                self.workbook(phrases.as_deref(), stamping).map(|bytes| (bytes, None))
            }
            (_, Some(phrases)) => sheets::table_for_translator(
                context,
                (*format, dataset),
                phrases,
                stamping,
                (delimiter, path),
            )
            .map(|bytes| (bytes, None)),
            (_, None) => {
                self.table(delimiter, stamping, delivery).map(|(bytes, shown)| (bytes, Some(shown)))
            }
        })?;
        let bytes = match settings.read.stated_encoding()?.filter(|_| carrier != Carrier::Xlsx) {
            Some(encoding) if !encoding.is_unicode() => {
                Source::new(Source::decode(bytes)?.text, encoding)
                    .bytes()
                    .map_err(|error| error.in_file(path.display()))?
            }
            _ => bytes,
        };
        if let Some(existing) = self.existing {
            self.destination.permit_replacing(
                existing,
                shown.as_ref().unwrap_or(dataset),
                false,
            )?;
        }
        delivery.writes = Writes::file(path, bytes);
        Ok(shown)
    }

    /// Refuses to go on from an edited table whose stamps cannot pass on which cells were edited.
    fn require_countable(&self) -> Result<()> {
        let start = match self.incoming.ancestor {
            Some(Ancestor::Version(input)) => input,
            _ => self.incoming.source,
        };
        match &start.origin {
            Origin::Sheet(sheet)
                if start.has_bare_stamps()
                    && !self.destination.settings.fresh
                    && self.current.is_none()
                    && !self.incoming.is_translated()
                    && sheet
                        .since_export(&start.dataset.with_records(Vec::new()), &Roster::default())
                        .is_ok_and(|imported| imported.has_edits) =>
            {
                let message = "this table has edits, and a copy in another carrier could not tell them from the rest";
                let problem = Diagnostic::error("edited-table", message)
                    .help("import it into its file, and export that again");
                Err(problem
                    .remedy(Flag::Fresh.which("makes a copy all of whose cells count as edits"))
                    .in_file(start.path.display())
                    .into())
            }
            _ => Ok(()),
        }
    }

    /// Gives `write` the way to stamp the carrier, unless it is to be fresh.
    fn with_stamping<T>(&self, write: impl FnOnce(Option<Stamping<'_>>) -> T) -> T {
        use loreport_sheet::Baseline as Start;
        let Incoming { source, format, dataset, manner, ancestor, .. } = self.incoming;
        let edited = self.current.filter(|_| matches!(manner, Manner::Edit | Manner::Update(_)));
        let ancestor =
            edited.map(Ancestor::Version).or(*ancestor).unwrap_or(Ancestor::Version(source));
        let is_alike =
            |other: &Dataset| (other.format, other.dialect) == (dataset.format, dataset.dialect);
        let rows;
        let origin = match ancestor {
            Ancestor::Source(data) if data.format == dataset.format => Start::Source(data),
            Ancestor::Version(input) if is_alike(&input.dataset) => match input.stamps() {
                Some(stamps) => {
                    rows = stamps.starting_rows(*format, None);
                    rows.as_ref().map_or(Start::Unknown, |rows| Start::Rows(rows, &input.dataset))
                }
                None if input.is_native() || input.has_bare_stamps() => Start::Data(&input.dataset),
                None => Start::Unknown,
            },
            _ => Start::Unknown,
        };
        write((!self.destination.settings.fresh).then_some(Stamping {
            origin,
            identity: &|wanted| self.destination.new_identity(wanted),
        }))
    }

    /// The texts to show a translator, if the data is a language file and `--base` has its originals.
    fn phrases(&self) -> Result<Option<Vec<Phrase>>> {
        let Some(base) = &self.destination.settings.base else { return Ok(None) };
        translations::phrases(self.destination.context, &self.as_input(), base)
    }

    fn as_input(&self) -> Input {
        let Incoming { source, format, dataset, .. } = self.incoming;
        Input { format: *format, dataset: dataset.clone(), ..(*source).clone() }
    }

    /// Refuses, unless forced, to overwrite a carrier that holds what is saved nowhere else.
    fn require_saved(&self, existing: &Input) -> Result<()> {
        let (destination, path) = (self.destination, &self.slot.path);
        let Incoming { source, format, dataset, manner, .. } = self.incoming;
        let is_source = matches!(manner, Manner::Result(_))
            && destination.context.is_same_file(&source.path, path);
        let is_imported = || {
            existing
                .as_rows(destination.context.formats)
                .is_some_and(|rows| !destination.has_unsaved_edits(&rows, dataset))
        };
        match &existing.origin {
            Origin::Sheet(sheet) => {
                destination.require_imported(sheet, *format, dataset, is_source)
            }
            Origin::Ir { layout: Some(layout), stamped: None, .. }
                if layout.exported == existing.dataset.fingerprint() =>
            {
                Ok(())
            }
            _ if is_source || is_imported() => Ok(()),
            _ => destination.permit(
                path,
                Risk::UnsavedEdits { input: source.path.clone(), output: path.clone() },
            ),
        }
    }

    fn workbook(
        &self,
        phrases: Option<&[Phrase]>,
        stamping: Option<Stamping<'_>>,
    ) -> Result<Vec<u8>> {
        let (context, settings) = (self.destination.context, &self.destination.settings);
        let Incoming { source, format, dataset, .. } = self.incoming;
        if settings.kind.is_some() && !matches!(source.origin, Origin::Sheet(_)) {
            let problem =
                Diagnostic::error("unknown-kind", "a workbook holds every kind of record");
            return Err(problem.remedy(Flag::Kind.which("is for a .csv or .tsv file")).into());
        }
        let layout = || self.layout(self.current).map_err(|error| source.locate_all(error));
        let choices = catalog::choices(context, &self.as_input(), &Neighbours::default());
        let view = phrases.map_or(View::Records(&choices), View::Phrases);
        // A translator's cells mean nothing by themselves.
        let stamping = stamping.or(phrases.map(|_| Stamping::of(dataset)));
        let hidden =
            stamping.map(|stamping| sheets::WorkbookParts { view, layout: &layout, stamping });
        let (bytes, read_back) =
            sheets::workbook(context, *format, dataset, hidden, &self.slot.path)?;
        native::discard(read_back);
        Ok(bytes)
    }

    /// The table's bytes, and the records that it holds.
    fn table(
        &self,
        delimiter: char,
        stamping: Option<Stamping<'_>>,
        delivery: &mut Delivery,
    ) -> Result<(Vec<u8>, Dataset)> {
        let Incoming { source, format, dataset, .. } = self.incoming;
        let kinds = kinds_of(*format, dataset);
        let kind = match &self.destination.settings.kind {
            None => kinds.first().copied().unwrap_or(DOCUMENT),
            Some(name) => kind_named(*format, dataset, name).ok_or_else(|| {
                let message = format!("{} has no records of kind `{name}`", source.path.display());
                Diagnostic::error("unknown-kind", message)
                    .help(format!("use {}", wording::series(&kinds, "or")))
            })?,
        };
        let (bytes, _) = sheets::table(
            self.destination.context,
            (*format, dataset),
            kind,
            stamping,
            (delimiter, &self.slot.path),
        )?;
        let left_out = kinds
            .iter()
            .filter(|other| **other != kind)
            .map(|&other| (other.to_owned(), dataset.of_kind(other).count()));
        delivery.notes.push(Converting::TableLeavesOut(left_out.collect()).into());
        Ok((bytes, dataset.with_records(dataset.of_kind(kind).cloned().collect())))
    }

    /// The layout for a carrier to hold, and the comments for it to show.
    fn layout(&self, current: Option<&Input>) -> Result<Option<(StoredLayout, Vec<Comment>)>> {
        let Incoming { source, format, dataset, .. } = self.incoming;
        let is_as_read = current.is_none() && *dataset == source.dataset;
        let layout_of = |files| StoredLayout::of(*format, dataset, files).map(Some);
        match self.basis(current) {
            Basis::Fresh => Ok(None),
            Basis::Files(files) if is_as_read => layout_of(files),
            basis => layout_of(&native::render(*format, dataset, basis)?),
        }
    }
}

impl Destination<'_> {
    /// Refuses, unless forced, to overwrite `sheet` if it holds what is saved nowhere else and what
    /// `dataset` lacks. If it `is_source`, the data was made from its cells.
    pub(crate) fn require_imported(
        &self,
        sheet: &Arc<Sheet>,
        format: &'static dyn Format,
        dataset: &Dataset,
        is_source: bool,
    ) -> Result<()> {
        let imported = match sheet.export_id() {
            Some(_) => sheet.since_export(dataset, &Roster::default()),
            None => {
                read::import(sheet, Import { keep_missing: true, ..Import::onto(format, dataset) })
            }
        };
        let (input, output) = (self.input.to_owned(), sheet.path.clone());
        let is_layered = sheet.exported.as_ref().is_some_and(|exported| {
            matches!(exported.stamps.start, loreport_sheet::Start::Source(_))
        });
        let risk = match sheet.export_id() {
            _ if imported.as_ref().is_ok_and(|imported| imported.has_extras) => {
                Risk::UsersAdditions
            }
            _ if is_source => return Ok(()),
            Some(_) if self.has_unsaved_edits(sheet, dataset) => {
                Risk::NeverImported { input, output, is_layered }
            }
            None if !imported.is_ok_and(|imported| imported.dataset == *dataset) => {
                Risk::UnsavedEdits { input, output }
            }
            _ => return Ok(()),
        };
        self.permit(&sheet.path, risk)
    }
}
