//! Makes the output all that the user named: a copy of a module or a folder has its other files too.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use loreport_ir::{Diagnostic, Disk, Result};
use loreport_report::notes::{Converting, Note, Risk};
use loreport_report::{Comparison, Presentation};

use super::{Destination, FileWrite, Writes};
use crate::Input;
use crate::files::{
    Context, Listing, Overlay, Reads, discover, extension, is_our_own, may_be_data, name_in,
    names_other_content,
};
use crate::read::open;
use crate::write::Delivery;

impl<'a> Destination<'a> {
    /// Where to address what a patch or a merge makes of the input, which holds `data`. A folder
    /// whose result goes to another folder is copied with all its files.
    pub fn place_of(&mut self, data: &Input) -> &'a Path {
        if self.context.is_folder(self.input) && self.is_folder() && !data.files().is_empty() {
            self.copy_of(self.input, &[]);
            return self.input;
        }
        self.output
    }

    /// Whether the output is a folder or a module, or is named as one.
    pub fn is_folder(&self) -> bool {
        let (context, output) = (self.context, self.output);
        context.is_folder(output)
            || !(context.is_stream(output)
                || context.is_file(output)
                || may_be_data(context.formats, output)
                || names_other_content(&extension(output)))
            || context.is_archive(output)
    }

    /// The delivery that removes the files of `dataset`.
    pub fn removal(&self, dataset: &Input) -> Delivery {
        let mut delivery = Delivery::default();
        for file in dataset.files() {
            self.context.will_replace(&file.path);
            delivery.writes.remove(&file.path);
        }
        if self.settings.dry_run {
            let schema = dataset.schema();
            let diff = loreport_diff::diff(
                &dataset.dataset,
                &dataset.dataset.with_records(Vec::new()),
                schema.as_ref(),
            );
            delivery.changes = Some((
                dataset.path.clone(),
                Comparison { diff, presentation: Presentation::default(), schema },
            ));
        }
        delivery
    }
    /// The writes that make the output what `original` would be after `writes`.
    pub(super) fn copy(
        &self,
        original: &Path,
        writes: Writes,
        notes: &mut Vec<Note>,
    ) -> Result<Writes> {
        let moved = writes.0.into_iter().map(|step| match step.path.strip_prefix(original) {
            Ok(inside) => FileWrite { path: self.output.join(inside), predecessor: None, ..step },
            Err(_) => step,
        });
        let mut writes = Writes(moved.collect());
        self.carry(original, self.output, &mut writes, notes)?;
        if !self.context.is_archive(self.output) {
            self.remove_outdated(&mut writes, notes);
        }
        self.guard_datasets(&writes)?;
        Ok(writes)
    }

    /// Removes what the output has from another version and the copy lacks, and the files that would
    /// add to one of its datasets.
    fn remove_outdated(&self, writes: &mut Writes, notes: &mut Vec<Note>) {
        let context = self.context;
        let wanted: HashSet<_> = writes.0.iter().map(|step| step.path.clone()).collect();
        let datasets = if context.is_folder(self.output) {
            discover(context, self.output)
        } else {
            Vec::new()
        };
        let rewritten = datasets
            .into_iter()
            .filter(|found| found.files.iter().any(|file| wanted.contains(file)));
        let members: HashSet<_> = rewritten.flat_map(|found| found.files).collect();
        for path in Listing::of(context, self.output)
            .files
            .into_iter()
            .filter(|path| !wanted.contains(path))
        {
            let name = name_in(self.output, &path);
            let has_it = |folder: &&Path| {
                context
                    .peek(&folder.join(&name))
                    .is_ok_and(|bytes| Ok(bytes) == context.peek(&path))
            };
            if members.contains(&path) || self.versions.iter().any(has_it) {
                context.will_replace(&path);
                notes.push(Converting::Removed(path.clone()).into());
                writes.remove(path);
            }
        }
    }

    /// Whether `file`, which is in `folder`, stays out of the output because that is a module and the
    /// file is nothing to publish: it is hidden, is loreport's own or another archive, or is a link to
    /// such a file or to the outside. What a module has already is published.
    pub(crate) fn withholds(&self, folder: &Path, file: &Path, output: &Path) -> bool {
        let context = self.context;
        let (real, real_folder) = (context.files.resolve(file), context.files.resolve(folder));
        let is_private = |folder: &Path, file: &Path| {
            name_in(folder, file).split('/').any(|name| name.starts_with('.'))
                || is_our_own(file)
                || context.is_archive(file)
        };
        let is_published = || {
            context
                .peek(&output.join(name_in(folder, file)))
                .is_ok_and(|bytes| Ok(bytes) == context.peek(file))
        };
        context.is_archive(output)
            && !context.is_archive(folder)
            && (!real.starts_with(&real_folder)
                || is_private(folder, file)
                || is_private(&real_folder, &real))
            && !is_published()
    }

    /// Adds to `writes` each file of `source` that they do not touch in `output`. An archive then
    /// holds nothing else.
    pub(super) fn carry(
        &self,
        source: &Path,
        output: &Path,
        writes: &mut Writes,
        notes: &mut Vec<Note>,
    ) -> Result<()> {
        let context = self.context;
        let Listing { files, linked_folders } = Listing::of(context, source);
        let is_packed = context.is_archive(output);
        if let Some(link) = linked_folders.first().filter(|_| !is_packed) {
            let problem = Diagnostic::error("unreadable", "a link to a folder cannot be copied");
            return Err(problem
                .help("put the folder itself in its place")
                .in_file(link.display())
                .into());
        }
        let real_output = context.files.resolve(output);
        let files =
            files.into_iter().filter(|file| !context.files.resolve(file).starts_with(&real_output));
        let (mut left_out, files): (Vec<_>, Vec<_>) =
            files.partition(|file| self.withholds(source, file, output));
        left_out.extend(linked_folders);
        let touched: HashSet<_> = writes.0.iter().map(|step| step.path.clone()).collect();
        let mut carried = Vec::new();
        for file in files {
            let name = name_in(source, &file);
            let path = output.join(&name);
            if !touched.contains(&path) {
                let bytes = context.peek(&file)?;
                if context.peek(&path).ok().as_ref() != Some(&bytes) {
                    carried.push(name);
                }
                writes.write(path, bytes);
            }
        }
        if is_packed {
            let removed = self.remove_other_members(output, writes)?;
            notes.extend(removed.into_iter().map(|path| Converting::Removed(path).into()));
            notes.extend((!carried.is_empty()).then(|| Converting::Packed(carried).into()));
        } else {
            self.guard_other_files(source, output, writes)?;
        }
        let left_out: Vec<_> = left_out.iter().map(|file| name_in(source, file)).collect();
        notes.extend((!left_out.is_empty()).then(|| Converting::NotPacked(left_out).into()));
        Ok(())
    }

    fn remove_other_members(&self, archive: &Path, writes: &mut Writes) -> Result<Vec<PathBuf>> {
        let wanted: HashSet<_> = writes.0.iter().map(|step| step.path.clone()).collect();
        let mut members = Listing::of(self.context, archive).files;
        let total = members.len();
        members.retain(|member| !wanted.contains(member));
        if 2 * members.len() >= total.max(1) {
            self.permit(archive, Risk::MassRemoval { lost: members.len(), total, noun: "member" })?;
        }
        members.iter().for_each(|member| writes.remove(member));
        Ok(members)
    }

    /// Refuses to lose a file that is no data, and that none of the inputs has as it is.
    fn guard_other_files(&self, source: &Path, output: &Path, writes: &Writes) -> Result<()> {
        let context = self.context;
        for FileWrite { path, content, .. } in &writes.0 {
            let Ok(present) = context.peek(path) else { continue };
            context.will_replace(path);
            let name = name_in(output, path);
            let has_it = |folder: &&Path| {
                context.peek(&folder.join(&name)).is_ok_and(|bytes| bytes == present)
            };
            // A copy's datasets have the guards of data.
            let is_data = || {
                self.original.is_some()
                    && may_be_data(context.formats, path)
                    && context.aside(|context| open(context, path, &self.settings.read).is_ok())
            };
            if content.as_ref() != Some(&present)
                && !has_it(&source)
                && !self.versions.iter().any(has_it)
                && !is_data()
            {
                self.permit(path, Risk::OtherContent)?;
            }
        }
        Ok(())
    }

    /// Gives each dataset that a copy overwrites the guards of one that is written by itself.
    fn guard_datasets(&self, writes: &Writes) -> Result<()> {
        let (files, reads) =
            (Overlay::new(self.context.files, writes.contents()), Reads::default());
        let afterwards = Context { files: &files, reads: &reads, ..self.context };
        let present = if self.context.is_folder(self.output) {
            discover(self.context, self.output)
        } else {
            Vec::new()
        };
        let touched: HashSet<_> = writes.0.iter().map(|step| &step.path).collect();
        for candidate in
            present.iter().filter(|found| found.files.iter().any(|file| touched.contains(file)))
        {
            let new = match writes.0.iter().find(|step| candidate.files.contains(&step.path)) {
                // An overlay shows no member of an archive.
                Some(FileWrite { path, content: Some(bytes), .. })
                    if self.context.is_archive(self.output) =>
                {
                    let alone = Path::new(path.file_name().unwrap_or_default());
                    let files = Overlay::new(self.context.files, [(alone, Some(&bytes[..]))]);
                    open(Context { files: &files, ..afterwards }, alone, &self.settings.read)
                }
                _ => open(afterwards, &candidate.path, &self.settings.read),
            };
            if let Ok(new) = new {
                let slot = self.slot(&candidate.path, Some(new.format));
                if let Some(existing) = self.occupant(&slot, new.format, &new.dataset)? {
                    self.permit_replacing(&existing, &new.dataset, true)?;
                }
            }
        }
        Ok(())
    }
}
