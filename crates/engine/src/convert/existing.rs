//! Finds what the output holds already, and what of that a conversion must keep.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use loreport_ir::{DOCUMENT, Dataset, Disk, Format, Hints, Record, Result};
use loreport_report::notes::{Converting, Risk};
use loreport_sheet::Import;

use super::{Conversion, Request};
use crate::carrier::{Carrier, Sheet, Sidecar};
use crate::files::is_standard_stream;
use crate::formats::UNRECOGNISED;
use crate::input::{Input, Origin};
use crate::native::NativeFile;
use crate::open::open;
use crate::settle::{loses_edits, update};
use crate::sheets;

/// The datasets that a conversion finds in place.
pub(super) struct Start {
    /// The data that the result starts from and takes its layout from: that of `--onto`, or else
    /// that of the output.
    current: Option<Input>,
    /// What the output holds, if the result does not start from that.
    pub(super) replaced: Option<Input>,
    has_onto: bool,
}

impl Start {
    pub(super) fn current(&self) -> Option<&Input> {
        self.current.as_ref()
    }

    pub(super) fn datasets_mut(&mut self) -> impl Iterator<Item = &mut Dataset> {
        self.current.iter_mut().chain(&mut self.replaced).map(|input| &mut input.dataset)
    }

    /// What the output holds.
    pub(super) fn existing(&self) -> Option<&Input> {
        match &self.replaced {
            None if !self.has_onto => self.current(),
            replaced => replaced.as_ref(),
        }
    }
}

impl Request<'_> {
    /// Opens the output and the file named by `--onto`, for writing `dataset`. `opened` is the
    /// starting point, if that has been read already.
    pub(super) fn start(
        self,
        format: &'static dyn Format,
        carrier: Option<Carrier>,
        dataset: &Dataset,
        opened: Option<Input>,
    ) -> Result<Start> {
        let opened = opened.filter(|opened| opened.dataset.format == dataset.format);
        if let Some(onto) = self.onto {
            let options = self.options.read.for_other_file(Some(dataset.format));
            let replaced = self.existing(format, dataset)?;
            let onto = opened.map_or_else(|| open(self.context, onto, &options), Ok)?;
            return Ok(Start { current: Some(onto), replaced, has_onto: true });
        }
        let existing = match opened {
            Some(opened) => Some(opened),
            None => self.existing(format, dataset)?,
        };
        // A workbook or a table is made anew, unless the user asks to add to it.
        let is_made_anew = carrier.is_some_and(|carrier| carrier != Carrier::Ir)
            && !self.options.update
            && self.options.onto.is_none();
        let (current, replaced) = if is_made_anew { (None, existing) } else { (existing, None) };
        Ok(Start { current, replaced, has_onto: false })
    }

    /// The path that opens whatever writing the output in `format` would replace.
    pub(super) fn occupied(self, format: Option<&dyn Format>) -> Option<PathBuf> {
        let Self { context, output, .. } = self;
        if is_standard_stream(output) {
            return None;
        }
        let gathered = format.map(|format| format.file_set().gather(output, &context));
        let gathered = gathered.unwrap_or_default();
        gathered.iter().for_each(|path| context.will_replace(path));
        if context.is_folder(output) {
            (format.is_none() || !gathered.is_empty()).then(|| output.to_owned())
        } else if context.has_content(output) {
            Some(output.to_owned())
        } else {
            // The file named is new, but a companion of it would be overwritten.
            gathered.into_iter().next().filter(|companion| context.has_content(companion))
        }
    }

    /// What the output holds, if that is data of `format`. Anything else there is at risk.
    fn existing(self, format: &'static dyn Format, dataset: &Dataset) -> Result<Option<Input>> {
        let Some(path) = self.occupied(Some(format)) else { return Ok(None) };
        // Whoever reads a game's file in the fallback format means to write it so too.
        let is_forced = format.is_fallback() && self.options.read.from.is_some();
        let options = self.options.read.for_other_file(is_forced.then_some(dataset.format));
        let mut opened = open(self.context, &path, &options);
        let is_unclaimed = match &opened {
            Ok(existing) => existing.format.is_fallback() && !format.is_fallback(),
            Err(error) => error.has_code(UNRECOGNISED),
        };
        if is_unclaimed && let Some(input) = self.open_with_hints_of(dataset, format, &path) {
            opened = Ok(input);
        }
        let wanted = dataset.format;
        self.policy.permit(match opened {
            Ok(existing)
                if format.is_fallback() && is_other_document(&existing.dataset, dataset) =>
            {
                self.policy.permit(Risk::Unrelated { input: self.policy.input.to_owned() })?;
                return Ok((existing.dataset.format == wanted).then_some(existing));
            }
            Ok(existing) if existing.dataset.format == wanted => return Ok(Some(existing)),
            Ok(other) => Risk::OtherFormat { holds: other.dataset.format, wanted },
            Err(error) => Risk::Unreadable { wanted, cause: error.diagnostics[0].message.clone() },
        })?;
        Ok(None)
    }

    /// Reads `path` as `dataset` would be read back. A format may know its file only by such hints.
    fn open_with_hints_of(
        self,
        dataset: &Dataset,
        format: &'static dyn Format,
        path: &Path,
    ) -> Option<Input> {
        let hints = Hints { dialect: None, ..format.hints_for(dataset) };
        let file = NativeFile::read(self.context, path, 0).ok()?;
        if !format.recognises(&file.document(), &hints) {
            return None;
        }
        let input = Input::from_files(path, format, vec![file], &hints).ok()?;
        let has_records = input.dataset.items().next().is_some();
        has_records.then_some(input)
    }
}

/// Whether `existing` has no records to be missed, and most of its `document` is unknown to
/// `incoming`. That is how a settings file looks in the fallback format.
fn is_other_document(existing: &Dataset, incoming: &Dataset) -> bool {
    let [only] = &existing.records[..] else { return false };
    let mut known = HashSet::default();
    for record in &incoming.records {
        record.fields.walk(&mut |node| _ = known.insert(&node.name));
    }
    let (kept, lost): (Vec<_>, Vec<_>) =
        only.fields.elements().partition(|field| known.contains(&field.name));
    lost.len() > kept.len()
}

impl Conversion<'_> {
    /// Adds to the data the parts of `current` that the input does not set out to remove: files
    /// that it lacks, whatever its format cannot express and, with `--update`, every other record.
    pub(super) fn complete_from(&mut self, current: &Dataset) -> Result<()> {
        let options = self.request.options;
        if !options.force {
            self.keep_other_files(current)?;
        }
        if current.dialect != self.dataset.dialect && !options.force {
            return Ok(());
        }
        if current.dialect == self.dataset.dialect
            && (options.update || !options.force)
            && let Some((dataset, kept)) =
                self.format.reconcile(&self.dataset, current, options.update)
        {
            self.dataset = dataset;
            if !options.update {
                self.notes.push(Converting::Kept(kept).into());
            }
        }
        if options.update {
            self.dataset = update(current, &self.dataset, self.format.schema(current).as_ref())?;
        }
        Ok(())
    }

    /// Keeps each file of `current` that the data has no counterpart of.
    fn keep_other_files(&mut self, current: &Dataset) -> Result<()> {
        let present: HashSet<_> = self.dataset.of_kind(DOCUMENT).map(Record::key).collect();
        let keys = current.of_kind(DOCUMENT).map(Record::key);
        let lacking: Vec<_> = keys.filter(|key| !present.contains(key)).collect();
        if present.is_empty() || lacking.is_empty() {
            return Ok(());
        }
        let Some(collapsed) = self.format.file_set().collapse(current, &lacking) else {
            return Ok(());
        };
        let kept = collapsed.of_kind(DOCUMENT).filter(|record| lacking.contains(&record.key()));
        self.dataset.records.extend(kept.cloned());
        let documents = self.format.write(&self.dataset)?;
        self.dataset = self.format.read(&documents, &self.format.hints_for(&self.dataset))?;
        self.notes.extend(lacking.iter().map(|&key| Converting::KeptFile(key.to_owned()).into()));
        Ok(())
    }

    /// What the carrier `existing` holds that is saved nowhere else, and that the data lacks.
    pub(super) fn unsaved_work_in(&self, existing: &Input) -> Result<Option<Risk>> {
        let (input, output) = (self.input.path.clone(), self.request.output.to_owned());
        match &existing.origin {
            Origin::Sheet(sheet) => {
                self.request.unsaved_work_in_sheet(sheet, self.format, &self.dataset)
            }
            Origin::Ir { layout: Some(layout), .. }
                if layout.exported == existing.dataset.fingerprint() =>
            {
                Ok(None)
            }
            _ => Ok(Some(Risk::UnsavedEdits { input, output })),
        }
    }
}

impl Request<'_> {
    /// What `sheet`, which is the output, holds that is saved nowhere else and that `dataset` lacks.
    pub(super) fn unsaved_work_in_sheet(
        self,
        sheet: &Arc<Sheet>,
        format: &'static dyn Format,
        dataset: &Dataset,
    ) -> Result<Option<Risk>> {
        let (context, input, output) =
            (self.context, self.policy.input.to_owned(), self.output.to_owned());
        let how = match &sheet.exported {
            Some(exported) => exported.import(),
            None => Import { keep_missing: true, ..Import::onto(format, dataset) },
        };
        let imported = sheets::import(context, sheet, how);
        if imported.as_ref().is_ok_and(|imported| imported.has_extras) {
            return Ok(Some(Risk::UsersAdditions));
        }
        let Some(exported) = &sheet.exported else {
            let is_saved = imported.is_ok_and(|imported| imported.dataset == *dataset);
            return Ok((!is_saved).then_some(Risk::UnsavedEdits { input, output }));
        };
        let sidecar =
            Sidecar::read(context, &sheet.sidecar_stem(), exported.format, &exported.dataset)?;
        let mut baselines = sidecar.all_imports()?;
        if baselines.is_empty() {
            baselines.push(exported.dataset.clone());
        }
        let schema = format.schema(dataset);
        for baseline in &baselines {
            let how = Import { others: &dataset.records, ..exported.import_since(Some(baseline)) };
            let cells = sheets::import(context, sheet, how)?.dataset;
            if !loses_edits(baseline, &cells, dataset, schema.as_ref()) {
                return Ok(None);
            }
        }
        Ok(Some(Risk::NeverImported { input, output }))
    }
}
