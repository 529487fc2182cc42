//! Turns the settled data into the bytes of the output.

use loreport_diff::{Diff, Op};
use loreport_ir::translation::Phrase;
use loreport_ir::{DOCUMENT, Dataset, Diagnostic, Format, HouseStyle, Result, wording};
use loreport_report::notes::Converting;
use loreport_sheet::kinds_of;
use loreport_syntax::Style;

use super::existing::Start;
use super::{Conversion, Request};
use crate::carrier::{Carrier, Sidecar};
use crate::discard::discard;
use crate::input::{Input, Origin};
use crate::library;
use crate::native::{self, Basis, StoredLayout};
use crate::placement;
use crate::plan::Writes;
use crate::sheets::{self, Hidden, View};
use crate::stored::ir_file;
use crate::surroundings::Neighbours;
use crate::translations;

impl Conversion<'_> {
    /// The writes that put the data in the output.
    pub(super) fn render(&mut self, start: &Start) -> Result<Writes> {
        match self.carrier {
            None => self.native_files(start),
            Some(Carrier::Ir) => self.ir_file(start),
            Some(carrier) => self.sheet(carrier, start),
        }
    }

    fn native_files(&self, start: &Start) -> Result<Writes> {
        if let Some(replaced) = &start.replaced {
            self.replace(replaced)?;
        }
        let mut files = native::render(self.format, &self.dataset, self.basis(start.current()))
            .map_err(|error| self.input.locate_all(error))?;
        if let Some(delimiter) = self.request.options.delimiter {
            for file in &mut files {
                let style = Style { delimiter, ..file.parsed.style(HouseStyle::default().into()) };
                file.parsed =
                    loreport_syntax::write(file.parsed.syntax, &file.parsed.root, None, &style)?;
            }
        }
        let Request { context, output, onto, .. } = self.request;
        let source = onto.unwrap_or(&self.input.path);
        let existing = start.existing().map_or(&[][..], Input::files);
        let writes = placement::place(context, self.format, &files, Some(source), output, existing);
        discard(files);
        writes
    }

    fn ir_file(&self, start: &Start) -> Result<Writes> {
        let keeps_current = self.applies_edits || self.request.options.update;
        if let Some(existing) = start.existing()
            && (start.replaced.is_some() || !keeps_current)
            && !self.replace(existing)?.is_empty()
            && matches!(existing.origin, Origin::Ir { .. })
        {
            self.require_saved(existing)?;
        }
        // A carrier has no look of its own to keep: its layout is that of the data's source.
        let has_layout = keeps_current || self.request.options.onto.is_some();
        let (layout, text) = rayon::join(
            || self.layout(if has_layout { start.current() } else { None }),
            || ir_file::start(self.format, &self.dataset),
        );
        let layout = layout?;
        let text = ir_file::finish(text?, layout.as_ref());
        Ok(Writes::file(self.request.output, text.into_bytes()))
    }

    fn sheet(&mut self, carrier: Carrier, start: &Start) -> Result<Writes> {
        let (context, output) = (self.request.context, self.request.output);
        if let Some(existing) = start.existing() {
            self.require_saved(existing)?;
        }
        let phrases = self.phrases()?;
        let delimiter = match carrier {
            Carrier::Tsv => '\t',
            _ => self.request.options.delimiter.unwrap_or(','),
        };
        let bytes = match (carrier, phrases) {
            (Carrier::Xlsx, phrases) => self.workbook(start.current(), phrases.as_deref())?,
            (_, Some(phrases)) => sheets::table_for_translator(
                context,
                self.format,
                &self.dataset,
                &phrases,
                delimiter,
                output,
            )?,
            (_, None) => self.table(delimiter)?,
        };
        self.diff =
            start.existing().map(|existing| self.replace_sheet(carrier, existing)).transpose()?;
        let mut writes = Writes::file(output, bytes);
        Sidecar::remove_all(context, output, &mut writes);
        Ok(writes)
    }

    /// As [`replace`](Self::replace), for a workbook or a table.
    fn replace_sheet(&self, carrier: Carrier, existing: &Input) -> Result<Diff> {
        let mut diff = self.replace(existing)?;
        // Reading a table can make up a `document` around its records. No cell held that.
        if carrier != Carrier::Xlsx && existing.dataset.items().next().is_some() {
            diff.changes.retain(|change| change.kind != DOCUMENT || change.op() != Op::Removed);
        }
        Ok(diff)
    }

    /// The texts to show a translator, if the data is a language file and `--base` has its originals.
    fn phrases(&self) -> Result<Option<Vec<Phrase>>> {
        let Some(base) = &self.request.options.base else { return Ok(None) };
        let language = Input { dataset: self.dataset.clone(), ..self.input.clone() };
        translations::phrases(self.request.context, &language, base)
    }

    /// Refuses, unless forced, to overwrite a carrier that holds what is saved nowhere else.
    fn require_saved(&self, existing: &Input) -> Result<()> {
        // With --force, even a sheet whose cells cannot be read is overwritten.
        if self.request.policy.force {
            return Ok(());
        }
        self.unsaved_work_in(existing)?.map_or(Ok(()), |risk| self.request.policy.permit(risk))
    }

    fn workbook(&self, current: Option<&Input>, phrases: Option<&[Phrase]>) -> Result<Vec<u8>> {
        let options = self.request.options;
        if options.kind.is_some() && !matches!(self.input.origin, Origin::Sheet(_)) {
            let problem =
                Diagnostic::error("unknown-kind", "a workbook holds every kind of record");
            return Err(problem.help("leave out --kind, or write a .csv or .tsv file").into());
        }
        let layout = || self.layout(current).map_err(|error| self.input.locate_all(error));
        let Request { context, output, source, .. } = self.request;
        let input =
            Input { format: self.format, dataset: self.dataset.clone(), ..self.input.clone() };
        let choices = library::choices(context, &input, &Neighbours::default());
        let view = phrases.map_or(View::Records(&choices), View::Phrases);
        let hidden = if options.fresh && phrases.is_none() {
            Hidden::Nothing
        } else {
            Hidden::Baseline { view, layout: &layout, source }
        };
        let (bytes, read_back) =
            sheets::workbook(context, self.format, &self.dataset, hidden, output)?;
        discard(read_back);
        Ok(bytes)
    }

    /// The table's bytes. The data to write is cut down to what it holds.
    fn table(&mut self, delimiter: char) -> Result<Vec<u8>> {
        let whole = self.dataset.clone();
        let kinds = kinds_of(self.format, &whole);
        let kind = match &self.request.options.kind {
            None => kinds.first().copied().unwrap_or(DOCUMENT),
            Some(name) => kind_named(self.format, &whole, name).ok_or_else(|| {
                let message =
                    format!("{} has no records of kind `{name}`", self.input.path.display());
                let help = format!("use {}", wording::series(&kinds, "or"));
                Diagnostic::error("unknown-kind", message).help(help)
            })?,
        };
        let (context, output) = (self.request.context, self.request.output);
        let (bytes, _) = sheets::table(context, self.format, &whole, kind, delimiter, output)?;
        self.dataset.records.retain(|record| record.kind() == kind);
        let others = kinds.iter().filter(|other| **other != kind);
        let left_out = others.map(|&other| (other.to_owned(), whole.of_kind(other).count()));
        self.notes.push(Converting::TableLeavesOut(left_out.collect()).into());
        Ok(bytes)
    }

    /// The layout to write in: that of the starting point, or else the input's own.
    fn basis<'s>(&'s self, current: Option<&'s Input>) -> Basis<'s> {
        if self.request.options.fresh {
            Basis::Fresh
        } else if let Some(current) = current {
            current.basis()
        } else if let Some(layout) = &self.restored_layout {
            Basis::Layout(layout)
        } else if self.input.dataset.format == self.dataset.format {
            self.input.basis()
        } else {
            Basis::Fresh
        }
    }

    /// The layout for a carrier to hold.
    fn layout(&self, current: Option<&Input>) -> Result<Option<StoredLayout>> {
        let is_as_read = current.is_none() && self.dataset == self.input.dataset;
        let layout_of = |files| StoredLayout::of(self.format, &self.dataset, files).map(Some);
        match self.basis(current) {
            Basis::Fresh => Ok(None),
            Basis::Files(files) if is_as_read => layout_of(files),
            basis => layout_of(&native::render(self.format, &self.dataset, basis)?),
        }
    }
}

/// The kind of record that `name` is, in the singular or the plural.
pub(super) fn kind_named<'a>(
    format: &dyn Format,
    dataset: &'a Dataset,
    name: &str,
) -> Option<&'a str> {
    let kinds = kinds_of(format, dataset)
        .into_iter()
        .chain(format.tabular().kinds(dataset.dialect).iter().copied());
    let is_named = |kind: &&str| {
        [kind, &*wording::plural(kind)].iter().any(|form| form.eq_ignore_ascii_case(name))
    };
    kinds.into_iter().find(is_named)
}
