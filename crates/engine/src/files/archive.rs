//! A zip archive in memory: its members, and a copy of it in which some have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use loreport_ir::{Diagnostic, Error, Result, checksum, limits};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::FileKind;

/// The most that an archive may unpack to.
const MAX_UNPACKED_BYTES: u128 = 1 << 30;

/// The new content of some members, by their paths. `None` removes one.
pub(crate) type MemberChanges = BTreeMap<PathBuf, Option<Vec<u8>>>;

#[derive(Clone, Debug)]
pub(crate) struct Archive {
    /// Clones share the bytes and the directory, so each reader takes its own.
    zip: ZipArchive<Cursor<std::sync::Arc<[u8]>>>,
    /// The position of each file by its path.
    members: BTreeMap<PathBuf, usize>,
    pub(crate) checksum: String,
}

/// Whether `bytes` start as a zip archive does, with a member or with the end of an empty one.
pub(crate) fn is_archive(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

impl Archive {
    pub(crate) fn open(bytes: Vec<u8>) -> Result<Self> {
        let checksum = checksum(&bytes);
        let zip = ZipArchive::new(Cursor::new(bytes.into())).map_err(damaged)?;
        let (mut members, mut unpacked) = (BTreeMap::new(), 0);
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            unpacked += u128::from(entry.size());
            let path = member_path(&entry.name().map_err(damaged)?)?;
            // A member without a name would stand for the archive itself.
            if !entry.is_dir() && !path.as_os_str().is_empty() {
                members.insert(path, index);
            }
        }
        if unpacked > MAX_UNPACKED_BYTES {
            let limit = MAX_UNPACKED_BYTES >> 30;
            let message = format!("the archive unpacks to more than the limit of {limit} GiB");
            return Err(Diagnostic::error("too-large", message).into());
        }
        Ok(Self { zip, members, checksum })
    }

    /// What is at `path`. The empty path is the archive's own top.
    pub(crate) fn kind(&self, path: &Path) -> Option<FileKind> {
        if self.members.contains_key(path) {
            Some(FileKind::File)
        } else if path.as_os_str().is_empty() || self.under(path).next().is_some() {
            Some(FileKind::Folder)
        } else {
            None
        }
    }

    /// The names of what `folder` holds.
    pub(crate) fn names_in(&self, folder: &Path) -> BTreeSet<PathBuf> {
        self.under(folder).filter_map(|path| path.iter().next()).map(PathBuf::from).collect()
    }

    /// The path from `folder` to each member under it. Paths sort by their parts, so these are a run.
    fn under(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let from_folder = self.members.range(folder.to_owned()..);
        from_folder.map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let Some(&index) = self.members.get(path) else {
            return Err(Diagnostic::error("unreadable", "the archive has no such member").into());
        };
        let mut zip = self.zip.clone();
        let member = zip.by_index(index).map_err(damaged)?;
        let size = member.size();
        if size > limits::MAX_FILE_BYTES {
            return Err(limits::too_large().into());
        }
        limits::require_memory_for_text(size)?;
        // The limits go by the stated sizes, so a member may not hold more than it states.
        let mut bytes = Vec::new();
        member.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 > size {
            return Err(damaged("a member is larger than the archive says"));
        }
        Ok(bytes)
    }
}

/// The bytes of `old`, or of an empty archive, with `changes` made. `None` if no file is left in it.
/// The other members are copied without being unpacked.
pub(crate) fn rewrite(
    old: Option<&Archive>,
    mut changes: MemberChanges,
) -> Result<Option<Vec<u8>>> {
    let stays = |path: &PathBuf| !changes.contains_key(path);
    let keeps_some = old.is_some_and(|old| old.members.keys().any(stays));
    if !keeps_some && changes.values().all(Option::is_none) {
        return Ok(None);
    }
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let deflated = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    if let Some(old) = old {
        let mut zip = old.zip.clone();
        writer.set_raw_comment(zip.comment().into()).map_err(damaged)?;
        for index in 0..zip.len() {
            let member = zip.by_index_raw(index).map_err(damaged)?;
            let name = member.name().map_err(damaged)?.into_owned();
            let path = member_path(&name)?;
            let is_current = old.members.get(&path) == Some(&index);
            match if is_current { changes.remove(&path) } else { None } {
                None => writer.raw_copy_file(member).map_err(damaged)?,
                Some(None) => {}
                Some(Some(bytes)) => {
                    writer.start_file(name, member.options()).map_err(damaged)?;
                    writer.write_all(&bytes).map_err(damaged)?;
                }
            }
        }
    }
    for (path, bytes) in changes {
        let Some(bytes) = bytes else { continue };
        let steps: Vec<_> = path.iter().map(|step| step.to_string_lossy()).collect();
        writer.start_file(steps.join("/"), deflated).map_err(damaged)?;
        writer.write_all(&bytes).map_err(damaged)?;
    }
    Ok(Some(writer.finish().map_err(damaged)?.into_inner()))
}

/// The path of the member called `name`. Some Windows programs write `\` for `/`.
fn member_path(name: &str) -> Result<PathBuf> {
    let steps = || name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."));
    // On Windows a colon names a drive, or a hidden stream of another file.
    if name.starts_with(['/', '\\']) || steps().any(|step| step == ".." || step.contains(':')) {
        let message = format!("the name of the member `{name}` leads outside the archive");
        let help = "loreport opens no such archive; pack the files again under plain names";
        return Err(Diagnostic::error("bad-archive", message).help(help).into());
    }
    Ok(steps().collect())
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Diagnostic::error("bad-archive", format!("the archive cannot be read: {cause}"))
        .help("export or download it again")
        .into()
}
