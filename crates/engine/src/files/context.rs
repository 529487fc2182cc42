//! What an operation reads through. It remembers each file that was read and what it held, so that
//! a plan can keep its writes off the inputs, and a commit can tell that a file has changed since.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};
use loreport_ir::{Disk, Result, checksum};

use super::members::{ArchivePath, MaybeArchive, OpenArchives};
use super::{extension, io_error, is_standard_stream, require_within_limit, without_dots};
use crate::{FileKind, Files, Formats};

/// The files and the formats of one operation.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The files. Reading them directly leaves no trace in `reads`.
    pub files: &'a dyn Files,
    /// The files that options name, such as a map. They differ from `files` in a git revision.
    pub own_files: &'a dyn Files,
    /// The formats.
    pub formats: Formats,
    /// What has been read so far.
    pub reads: &'a Reads,
}

/// The record of what an operation has read.
#[derive(Debug, Default)]
pub struct Reads {
    log: Mutex<Log>,
    pub(crate) archives: OpenArchives,
}

impl Reads {
    /// Lets go of the archives in memory, which may have changed by the next operation.
    pub fn close_archives(&self) {
        self.archives.close();
    }
}

#[derive(Debug, Default)]
struct Log {
    /// The checksum of each file when it was first looked at. `None` if it did not exist.
    seen: HashMap<PathBuf, Option<String>>,
    /// The files that the operation sets out to replace.
    replaced: HashSet<PathBuf>,
}

/// What an operation knows of the files that it read, by their resolved paths.
pub(crate) struct Seen {
    pub(crate) checksums: HashMap<PathBuf, Option<String>>,
    /// The files that were read for another purpose than to be replaced.
    pub(crate) inputs: HashSet<PathBuf>,
}

impl Context<'_> {
    /// The bytes of the file at `path`, which from now on counts as an input.
    pub fn read(self, path: &Path) -> Result<Vec<u8>> {
        let bytes = self.peek(path)?;
        match ArchivePath::at(self, path) {
            Some(member) => self.record(member.archive_path, member.archive?.checksum.clone()),
            None => self.record(path, checksum(&bytes)),
        }
        Ok(bytes)
    }

    /// Counts `path` as an input that had this checksum, unless it was read before.
    pub(crate) fn record(self, path: &Path, checksum: String) {
        self.log().seen.entry(path.to_owned()).or_insert(Some(checksum));
    }

    /// The bytes of the file at `path`, without counting it as an input.
    pub fn peek(self, path: &Path) -> Result<Vec<u8>> {
        // An archive that stands among other files is copied and compared whole.
        let member =
            ArchivePath::at(self, path).filter(|member| member.kind() != Some(FileKind::Folder));
        if let Some(member) = member {
            return member.read().map_err(|error| error.in_file(path.display()));
        }
        let read = || -> io::Result<_> {
            let bytes = self.files.read(path)?;
            require_within_limit(bytes.len() as u64)?;
            Ok(bytes)
        };
        read().map_err(|error| io_error("unreadable", "read the file", path, error))
    }

    /// Counts the file at `path` as an input, without reading it.
    pub fn count_as_input(self, path: &Path) {
        self.log().seen.entry(path.to_owned()).or_insert(None);
    }

    /// Stops counting `path` as an input: a search of a folder met it, and it is not data.
    pub fn forget(self, path: &Path) {
        self.log().seen.remove(path);
    }

    /// Declares that the operation sets out to replace `path`, and so may write it though it has
    /// read it. If there is no such file now, the commit requires that there still be none.
    pub fn will_replace(self, path: &Path) {
        let is_absent = self.files.kind(path).is_none();
        let mut log = self.log();
        log.replaced.insert(path.to_owned());
        if is_absent {
            log.seen.entry(path.to_owned()).or_insert(None);
        }
    }

    /// Whether `path` is standard input or output, a pipe or a device.
    pub fn is_stream(self, path: &Path) -> bool {
        is_standard_stream(path) || self.files.kind(path) == Some(FileKind::Stream)
    }

    /// Whether `path` is a file that is not empty.
    pub fn has_content(self, path: &Path) -> bool {
        self.is_file(path) && !self.peek(path).is_ok_and(|bytes| bytes.is_empty())
    }

    /// Whether `path` is an archive that stands for a folder, or is named as one.
    pub fn is_archive(self, path: &Path) -> bool {
        split_at_archive(self, path).is_some_and(|(_, inside)| inside.as_os_str().is_empty())
    }

    /// Runs `look`, whose reading does not make anything an input.
    pub fn aside<T>(self, look: impl FnOnce(Context<'_>) -> T) -> T {
        look(Context { reads: &Reads::default(), ..self })
    }

    /// The way from `folder` to `path`, with `/` on every system.
    pub fn relative(self, folder: &Path, path: &Path) -> String {
        let [from, to] = [folder, path].map(|path| self.files.resolve(path));
        let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
        let up = from.components().skip(shared).map(|_| Component::ParentDir);
        let steps = up.chain(to.components().skip(shared));
        steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    /// Whether two paths name one file or folder.
    pub fn is_same_file(self, one: &Path, other: &Path) -> bool {
        self.files.resolve(one) == self.files.resolve(other)
    }

    pub(crate) fn seen(self) -> Seen {
        let log = self.log();
        let replaced: HashSet<_> =
            log.replaced.iter().map(|path| self.files.resolve(path)).collect();
        let mut seen = Seen { checksums: HashMap::default(), inputs: HashSet::default() };
        for (path, sum) in &log.seen {
            let resolved = self.files.resolve(path);
            if !replaced.contains(&resolved) {
                seen.inputs.insert(resolved.clone());
            }
            seen.checksums.insert(resolved, sum.clone());
        }
        seen
    }

    /// What is at `path`. An archive is a folder.
    fn kind(self, path: &Path) -> Option<FileKind> {
        if is_standard_stream(path) {
            return None;
        }
        ArchivePath::at(self, path).map_or_else(|| self.files.kind(path), |member| member.kind())
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.reads.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Disk for Context<'_> {
    fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = match ArchivePath::at(*self, folder) {
            Some(member) => member.names().iter().map(|name| folder.join(name)).collect(),
            None => self.files.list(folder).unwrap_or_default(),
        };
        paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths
    }
}

/// The part of `path` that is named as an archive is, and the rest. The archive need not exist.
pub(crate) fn split_at_archive<'a>(
    context: Context<'_>,
    path: &'a Path,
) -> Option<(&'a Path, PathBuf)> {
    let is_named_so = |ancestor: &&Path| {
        let own = extension(ancestor);
        let mut used = context.formats.iter().filter_map(|format| format.about().archive_extension);
        used.any(|used| used == own)
            && matches!(context.files.kind(ancestor), None | Some(FileKind::File))
    };
    // Without a trailing `/`, which would ask the disk for a folder.
    let archive = path.components().as_path().ancestors().filter(is_named_so).last()?;
    let inside = without_dots(path.strip_prefix(archive).ok()?);
    (!inside.starts_with("..")).then_some((archive, inside))
}

impl<'a> ArchivePath<'a> {
    /// `None` if `path` has nothing to do with an existing archive.
    fn at(context: Context<'_>, path: &'a Path) -> Option<Self> {
        let (archive_path, inside) = split_at_archive(context, path)?;
        Some(Self { archive_path, archive: open_archive(context, archive_path)?, inside })
    }
}

pub(crate) fn open_archive(context: Context<'_>, path: &Path) -> MaybeArchive {
    context.reads.archives.open(context.files, path)
}
