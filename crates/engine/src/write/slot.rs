//! Opens the place of one dataset in a destination, and says what it holds.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use loreport_ir::{Dataset, Disk, Format, Hints, Result};
use loreport_report::notes::Risk;
use loreport_syntax::Encoding;

use super::Destination;
use crate::files::{Carrier, is_standard_stream, packs};
use crate::formats::UNRECOGNISED;
use crate::native::NativeFile;
use crate::options::ReadOptions;
use crate::read::{Input, open};

/// The place of one dataset.
#[derive(Clone)]
pub struct Slot {
    /// Its path.
    pub path: PathBuf,
    /// The format that it was opened for, if that was known.
    pub(super) format: Option<&'static str>,
    /// The encoding that its text is in unless it says otherwise, if the user has stated one.
    pub(crate) encoding: Option<Encoding>,
    content: Option<Result<Input>>,
}

impl Slot {
    /// The data that it holds, if it holds any that can be read.
    pub fn data(&self) -> Option<&Input> {
        self.content.as_ref()?.as_ref().ok()
    }
}

impl Destination<'_> {
    /// The slot at `path` for data of `format`.
    pub fn slot(&self, path: &Path, format: Option<&'static dyn Format>) -> Slot {
        self.slot_in(path, format, None, false)
    }

    /// As [`slot`](Self::slot), for data that came from files in `encoding`. If it `was_exported` to
    /// a workbook, its format may have been chosen then.
    pub(crate) fn slot_in(
        &self,
        path: &Path,
        format: Option<&'static dyn Format>,
        encoding: Option<Encoding>,
        was_exported: bool,
    ) -> Slot {
        let encoding = self.settings.read.stated_encoding().ok().flatten().or(encoding);
        self.context.will_replace(path);
        // Whoever has read a game's file in the fallback format means to write it so too.
        let chosen = format.filter(|format| {
            format.about().is_fallback && (was_exported || self.settings.read.from.is_some())
        });
        let content =
            self.occupied(path, format).map(|found| self.read_other(&found, chosen, encoding));
        Slot {
            path: path.to_owned(),
            format: format.map(|format| format.about().name),
            encoding,
            content,
        }
    }

    /// The slot at `path`, which need not be read again if it is `input`.
    pub fn slot_for(&self, path: &Path, input: &Input) -> Slot {
        if self.context.is_stream(path) || !self.context.is_same_file(path, &input.path) {
            return self.slot(path, Some(input.format));
        }
        self.context.will_replace(path);
        let encoding = self.settings.read.stated_encoding().ok().flatten();
        let (format, content) = (Some(input.dataset.format), Some(Ok(input.clone())));
        Slot { path: path.to_owned(), format, encoding, content }
    }

    /// Reads a file other than the input, as `format` if that is given. `encoding` stands in for
    /// Windows-1252 there, since the file may well be in Unicode where the input is not.
    pub(crate) fn read_other(
        &self,
        path: &Path,
        format: Option<&'static dyn Format>,
        encoding: Option<Encoding>,
    ) -> Result<Input> {
        let options = self.settings.read.for_other_file(format.map(|format| format.about().name));
        let opened = open(self.context, path, &options);
        let is_guessed = |input: &Input| {
            input.files().iter().any(|file| file.parsed.source.is_undeclared_windows_1252())
        };
        match encoding.filter(|_| opened.as_ref().map_or(true, is_guessed)) {
            Some(encoding) => open(
                self.context,
                path,
                &ReadOptions { encoding: Some(encoding.to_string()), ..options },
            ),
            None => opened,
        }
    }

    /// The path that opens whatever writing `format` at `path` would replace.
    fn occupied(&self, path: &Path, format: Option<&dyn Format>) -> Option<PathBuf> {
        let context = self.context;
        if is_standard_stream(path) {
            return None;
        }
        let is_for_records = format.is_none_or(|format| format.about().is_fallback);
        let pattern = match format {
            _ if !context.is_folder(path) => Some(path.to_owned()),
            Some(_) => packs::largest(context, path),
            None => packs::filling(context, path, None),
        };
        let pattern = pattern.filter(|_| is_for_records);
        let members = pattern.iter().flat_map(|pattern| packs::members(context, pattern));
        if members.inspect(|member| context.will_replace(member)).count() > 0 {
            return pattern;
        }
        let gathered =
            format.map(|format| format.file_set().gather(path, &context)).unwrap_or_default();
        gathered.iter().for_each(|path| context.will_replace(path));
        if context.is_folder(path) {
            (format.is_none() || !gathered.is_empty()).then(|| path.to_owned())
        } else if context.has_content(path) {
            Some(path.to_owned())
        } else {
            // The file named is new, but a companion of it would be overwritten.
            gathered.into_iter().next().filter(|companion| context.has_content(companion))
        }
    }

    /// The carrier that data of `format` goes into at `path`, unless it gets its own files.
    pub fn carrier(&self, format: &dyn Format, path: &Path) -> Option<Carrier> {
        self.settings.carrier.or_else(|| Carrier::for_output(format, path))
    }

    /// What `slot` holds, if that is data of `format`. Anything else there is at risk.
    pub(super) fn occupant(
        &self,
        slot: &Slot,
        format: &'static dyn Format,
        incoming: &Dataset,
    ) -> Result<Option<Input>> {
        let wanted = incoming.format;
        let is_known = slot.format == Some(wanted)
            || slot.data().is_some_and(|data| data.dataset.format == wanted);
        let slot = if is_known {
            slot.clone()
        } else {
            self.slot_in(&slot.path, Some(format), slot.encoding, false)
        };
        let Some(mut content) = slot.content else { return Ok(None) };
        let is_unclaimed = match &content {
            Ok(existing) => existing.format.about().is_fallback && !format.about().is_fallback,
            Err(error) => error.has_code(UNRECOGNISED),
        };
        if is_unclaimed && let Some(input) = self.read_like(incoming, format, &slot.path) {
            content = Ok(input);
        }
        // A game's file may have been stored as `records`, on request or by a release that did not know it.
        if format.about().is_fallback
            && content.as_ref().is_ok_and(|existing| !existing.format.about().is_fallback)
            && let Ok(input) = self.read_other(&slot.path, Some(format), slot.encoding)
            && loreport_diff::are_versions(&input.dataset, incoming)
        {
            content = Ok(input);
        }
        let risk = match content {
            // Files that merely lie where a pack is to go are no part of it, so nothing removes them.
            Ok(existing)
                if self.context.is_folder(&slot.path) && self.lies_beside(&existing, incoming) =>
            {
                return Ok(None);
            }
            Ok(existing)
                if format.about().is_fallback && is_other_document(&existing.dataset, incoming) =>
            {
                Risk::Unrelated { input: self.input.to_owned() }
            }
            Ok(existing) if existing.dataset.format == wanted => return Ok(Some(existing)),
            Ok(other) => Risk::OtherFormat { holds: other.dataset.format, wanted },
            Err(error) => {
                Risk::Unreadable { wanted, cause: Box::new(error.diagnostics[0].clone()) }
            }
        };
        self.permit(&slot.path, risk).map(|()| None)
    }

    /// Whether `existing` was only taken for a pack, and has none of the files of `incoming`.
    fn lies_beside(&self, existing: &Input, incoming: &Dataset) -> bool {
        let paths: Vec<_> = existing.files().iter().map(|file| file.path.clone()).collect();
        let shares_a_name = || {
            let stem =
                |path: &Path| path.file_stem().map(|stem| stem.to_string_lossy().to_lowercase());
            let taken: HashSet<_> = paths.iter().map(|path| stem(path)).collect();
            existing
                .format
                .write(incoming)
                .map_or(true, |files| files.iter().any(|file| taken.contains(&stem(&file.path))))
        };
        loreport_ir::pack::parts(&existing.path).is_some()
            && existing.dataset.format == incoming.format
            && packs::is_pack(self.context, &paths, None) != Some(true)
            && !shares_a_name()
            && !loreport_diff::are_versions(&existing.dataset, incoming)
    }

    /// Reads `path` as `dataset` would be read back. A format may know its file only by such hints.
    fn read_like(
        &self,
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
