//! Turns the settled data into the bytes of the output.

use std::path::Path;
use std::sync::Arc;

use loreport_diff::Side;
use loreport_ir::translation::Phrase;
use loreport_ir::{
    DOCUMENT, Dataset, Diagnostic, Document, Flag, Format, HouseStyle, Result, Syntax, wording,
};
use loreport_report::notes::{Converting, Risk};
use loreport_sheet::{Import, kind_named, kinds_of};
use loreport_syntax::{Source, Style};

use super::place::place;
use super::sheets::{self, Hidden, View};
use super::{Delivery, Destination, Incoming, Manner, Slot, Writes};
use crate::check::{Neighbours, catalog, translations};
use crate::files::{Carrier, is_standard_stream};
use crate::native::{self, Basis, NativeFile, StoredLayout};
use crate::read::{self, Input, Origin, Sheet};
use crate::stored::ir_file;
use crate::stored::sidecar::Sidecar;

/// Settled data, and what its rendering depends on.
pub(super) struct Rendering<'a> {
    pub(super) destination: &'a Destination<'a>,
    pub(super) slot: &'a Slot,
    pub(super) incoming: &'a Incoming<'a>,
    /// The data that the result starts from, and takes its layout from.
    pub(super) current: Option<&'a Input>,
    /// What the slot holds.
    pub(super) existing: Option<&'a Input>,
}

impl Rendering<'_> {
    /// Adds the writes to `delivery`. Returns the data that they hold, if that is not all of it.
    pub(super) fn render(
        &self,
        carrier: Option<Carrier>,
        delivery: &mut Delivery,
    ) -> Result<Option<Dataset>> {
        match carrier {
            None => self.native_files(delivery).map(|()| None),
            Some(Carrier::Ir) => self.ir_file(delivery).map(|()| None),
            Some(carrier) => self.sheet(carrier, delivery),
        }
    }

    fn native_files(&self, delivery: &mut Delivery) -> Result<()> {
        let (Incoming { source, format, dataset, .. }, path) = (self.incoming, &self.slot.path);
        let context = self.destination.context;
        let mut files = match &self.incoming.manner {
            Manner::Result(files) if is_standard_stream(path) => worth_printing(source, files),
            Manner::Result(files) => files.clone(),
            _ => source.render_as(*format, dataset, self.basis(self.current))?,
        };
        files.iter_mut().try_for_each(|file| self.restyle(file))?;
        let start = self.current.unwrap_or(source);
        match native::expanded_aliases(*format, start.files(), &files) {
            0 => {}
            aliases => delivery.notes.push(Converting::AliasesExpanded(aliases).into()),
        }
        let existing = self.existing.map_or(&[][..], Input::files);
        delivery.writes = place(context, *format, &files, path, existing)?;
        if matches!(self.incoming.manner, Manner::Result(_)) {
            // A file there is removed only if the source had one in the same role.
            let role = |file: &NativeFile| format.file_set().role(&file.document());
            let roles: foldhash::HashSet<_> =
                source.files().iter().chain(&files).map(role).collect();
            let kept: Vec<_> =
                existing.iter().filter(|file| !roles.contains(&role(file))).collect();
            delivery.writes.0.retain(|step| {
                step.content.is_some() || kept.iter().all(|file| file.path != step.path)
            });
        } else {
            let removed =
                delivery.writes.removals().map(|path| Converting::Removed(path.to_owned()).into());
            delivery.notes.extend(removed);
        }
        self.complete_package(&files, delivery)?;
        native::discard(files);
        Ok(())
    }

    /// Gives a table or a list the delimiter and the encoding that the user has stated. Other syntaxes
    /// say for themselves how they are encoded, and so does text that is Unicode beyond ASCII.
    fn restyle(&self, file: &mut NativeFile) -> Result<()> {
        let parsed = &mut file.parsed;
        if let Some(delimiter) = self.destination.settings.delimiter {
            let style = Style { delimiter, ..parsed.style(HouseStyle::default().into()) };
            *parsed = loreport_syntax::write(parsed.syntax, &parsed.root, None, &style)?;
        }
        let says_nothing =
            |file: &NativeFile| !file.parsed.source.encoding.bom && file.parsed.text().is_ascii();
        if let Some(encoding) = self.slot.encoding
            && matches!(parsed.syntax, Syntax::Table | Syntax::Lines)
            && self.current.is_none_or(|current| current.files().iter().all(says_nothing))
        {
            parsed.source = Source::new(parsed.text().to_owned(), encoding);
        }
        Ok(())
    }

    /// Gives a module its other members: those of the module that the data came from, or else the
    /// format's scaffolding.
    fn complete_package(&self, files: &[NativeFile], delivery: &mut Delivery) -> Result<()> {
        let (destination, format, path) = (self.destination, self.incoming.format, &self.slot.path);
        let (context, file_set) = (destination.context, format.file_set());
        let is_onto =
            |current: &&Input| self.existing.is_none_or(|existing| existing.path != current.path);
        let source = &self.current.filter(is_onto).unwrap_or(self.incoming.source).path;
        let is_update =
            matches!(self.incoming.manner, Manner::Update(_)) && self.existing.is_some();
        if file_set.is_copied_whole(source, path, &context)
            && !context.is_same_file(source, path)
            && !is_update
        {
            return destination.carry(source, path, &mut delivery.writes, &mut delivery.notes);
        }
        for Document { path, syntax, root } in
            file_set.scaffolding(&native::documents(files), path, &context)
        {
            let style = format.house_style(format.about().dialects[0].0).into();
            delivery
                .writes
                .write(&path, loreport_syntax::write(syntax, &root, None, &style)?.source.bytes()?);
            delivery.notes.push(Converting::MadeUp(path).into());
        }
        Ok(())
    }

    fn ir_file(&self, delivery: &mut Delivery) -> Result<()> {
        let Incoming { format, dataset, manner, .. } = self.incoming;
        let starts_there =
            |existing: &Input| self.current.is_some_and(|current| current.path == existing.path);
        let keeps_current = matches!(manner, Manner::Edit(_) | Manner::Update(_));
        if let Some(existing) = self.existing
            && !(keeps_current && starts_there(existing))
            && !loreport_diff::diff(&existing.dataset, dataset, existing.schema().as_ref())
                .is_empty()
        {
            self.require_saved(existing)?;
        }
        // A carrier has no look of its own to keep: its layout is that of the data's source.
        let current =
            self.current.filter(|_| keeps_current || !self.existing.is_some_and(starts_there));
        let (layout, text) =
            rayon::join(|| self.layout(current), || ir_file::start(*format, dataset));
        let text = ir_file::finish(text?, layout?.as_ref());
        delivery.writes = Writes::file(&self.slot.path, text.into_bytes());
        Ok(())
    }

    fn sheet(&self, carrier: Carrier, delivery: &mut Delivery) -> Result<Option<Dataset>> {
        let (context, path) = (self.destination.context, &self.slot.path);
        let Incoming { format, dataset, .. } = self.incoming;
        if let Some(existing) = self.existing {
            self.require_saved(existing)?;
        }
        let delimiter = match carrier {
            Carrier::Tsv => '\t',
            _ => self.destination.settings.delimiter.unwrap_or(','),
        };
        let (bytes, shown) = match (carrier, self.phrases()?) {
            (Carrier::Xlsx, phrases) => (self.workbook(phrases.as_deref())?, None),
            (_, Some(phrases)) => (
                sheets::table_for_translator(context, *format, dataset, &phrases, delimiter, path)?,
                None,
            ),
            (_, None) => {
                self.table(delimiter, delivery).map(|(bytes, shown)| (bytes, Some(shown)))?
            }
        };
        let bytes = match self
            .destination
            .settings
            .read
            .stated_encoding()?
            .filter(|_| carrier != Carrier::Xlsx)
        {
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
        Sidecar::remove_all(context, path, &mut delivery.writes);
        Ok(shown)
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
        match &existing.origin {
            Origin::Sheet(sheet) => {
                destination.require_imported(sheet, *format, dataset, is_source)
            }
            Origin::Ir { layout: Some(layout), .. }
                if layout.exported == existing.dataset.fingerprint() =>
            {
                Ok(())
            }
            _ if is_source => Ok(()),
            _ => destination.permit(
                path,
                Risk::UnsavedEdits { input: source.path.clone(), output: path.clone() },
            ),
        }
    }

    fn workbook(&self, phrases: Option<&[Phrase]>) -> Result<Vec<u8>> {
        let (context, settings) = (self.destination.context, &self.destination.settings);
        let Incoming { source, format, dataset, derived_from, .. } = self.incoming;
        if settings.kind.is_some() && !matches!(source.origin, Origin::Sheet(_)) {
            let problem =
                Diagnostic::error("unknown-kind", "a workbook holds every kind of record");
            return Err(problem.remedy(Flag::Kind.which("is for a .csv or .tsv file")).into());
        }
        let layout = || self.layout(self.current).map_err(|error| source.locate_all(error));
        let choices = catalog::choices(context, &self.as_input(), &Neighbours::default());
        let view = phrases.map_or(View::Records(&choices), View::Phrases);
        let hidden = if settings.fresh && phrases.is_none() {
            Hidden::Nothing
        } else {
            Hidden::Baseline { view, layout: &layout, source: *derived_from }
        };
        let (bytes, read_back) =
            sheets::workbook(context, *format, dataset, hidden, &self.slot.path)?;
        native::discard(read_back);
        Ok(bytes)
    }

    /// The table's bytes, and the records that it holds.
    fn table(&self, delimiter: char, delivery: &mut Delivery) -> Result<(Vec<u8>, Dataset)> {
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
            *format,
            dataset,
            kind,
            delimiter,
            &self.slot.path,
        )?;
        let others = kinds.iter().filter(|other| **other != kind);
        let left_out = others.map(|&other| (other.to_owned(), dataset.of_kind(other).count()));
        delivery.notes.push(Converting::TableLeavesOut(left_out.collect()).into());
        Ok((bytes, dataset.with_records(dataset.of_kind(kind).cloned().collect())))
    }

    /// The layout to write in: that of the starting point, or else the input's own.
    fn basis<'s>(&'s self, current: Option<&'s Input>) -> Basis<'s> {
        let Incoming { source, dataset, manner, layout, .. } = self.incoming;
        match (manner, current, layout) {
            _ if self.destination.settings.fresh => Basis::Fresh,
            (Manner::Result(files), ..) => Basis::Files(files),
            (_, Some(current), _) => current.basis(),
            (.., Some(layout)) => Basis::Layout(layout),
            _ if source.dataset.format == dataset.format => source.basis(),
            _ => Basis::Fresh,
        }
    }

    /// The layout for a carrier to hold.
    fn layout(&self, current: Option<&Input>) -> Result<Option<StoredLayout>> {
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
        let (input, output): (&Path, &Path) = (self.input, &sheet.path);
        let how = match &sheet.exported {
            Some(exported) => exported.import(),
            None => Import { keep_missing: true, ..Import::onto(format, dataset) },
        };
        let imported = read::import(sheet, how);
        let (input, output) = (input.to_owned(), output.to_owned());
        if imported.as_ref().is_ok_and(|imported| imported.has_extras) {
            return self.permit(&sheet.path, Risk::UsersAdditions);
        }
        let Some(exported) = sheet.exported.as_ref().filter(|_| !is_source) else {
            let is_saved = is_source || imported.is_ok_and(|imported| imported.dataset == *dataset);
            return if is_saved {
                Ok(())
            } else {
                self.permit(&sheet.path, Risk::UnsavedEdits { input, output })
            };
        };
        let sidecar =
            Sidecar::read(self.context, &sheet.sidecar_stem(), exported.format, &exported.dataset);
        let mut baselines = sidecar.and_then(|sidecar| sidecar.all_imports()).unwrap_or_default();
        if baselines.is_empty() {
            baselines.push(exported.dataset.clone());
        }
        let schema = format.schema(dataset);
        let is_saved = |baseline: &Dataset| {
            let how = Import { others: &dataset.records, ..exported.import_since(Some(baseline)) };
            read::import(sheet, how).is_ok_and(|cells| {
                let merged = || {
                    loreport_diff::merge(
                        [baseline, dataset, &cells.dataset],
                        schema.as_ref(),
                        Side::Theirs,
                    )
                };
                cells.dataset == *baseline || merged().dataset == *dataset
            })
        };
        if baselines.iter().any(is_saved) {
            Ok(())
        } else {
            self.permit(&sheet.path, Risk::NeverImported { input, output })
        }
    }
}

/// Standard output takes one file, which will do if the dataset's others are as they were.
fn worth_printing(source: &Input, files: &[NativeFile]) -> Vec<NativeFile> {
    let before = source.files();
    let pairs = native::pair(source.format, &native::documents(before), &native::documents(files));
    let is_wanted = |&index: &usize| match pairs[index].map(|old| &before[old]) {
        Some(old) => old.path == source.path || old.parsed.text() != files[index].parsed.text(),
        None => true,
    };
    match (0..files.len()).filter(is_wanted).collect::<Vec<_>>()[..] {
        [only] if files.len() == before.len() => vec![files[only].clone()],
        _ => files.to_vec(),
    }
}
