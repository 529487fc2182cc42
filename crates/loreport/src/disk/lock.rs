//! Keeps two runs from committing to one folder at the same time.
//!
//! The system ends a lock with its process, so a killed run leaves none behind.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;

use loreport_engine::files::{folder_of, io_error};
use loreport_ir::Result;

use super::Disk;
use crate::Files;

/// The locks on some folders, which last until this is dropped.
pub(super) struct Locks {
    _held: Vec<File>,
}

impl Locks {
    /// Waits for the folder of each of `files`.
    pub(super) fn for_files<'a>(files: impl Iterator<Item = &'a Path>) -> Result<Self> {
        let folders: BTreeSet<_> = files.map(folder_of).collect();
        // All runs lock in the same order, so that no two wait for each other.
        let folders: BTreeSet<_> = folders.into_iter().map(|folder| Disk.resolve(folder)).collect();
        let mut held = Vec::new();
        for folder in folders.iter().filter(|folder| folder.exists()) {
            let failure = |error| io_error("unwritable-file", "write in the folder", folder, error);
            held.extend(lock(folder).map_err(failure)?);
        }
        Ok(Self { _held: held })
    }
}

/// A folder that cannot be locked, as on some network drives, goes without: the commit still checks
/// that its files are unchanged.
#[cfg(not(windows))]
fn lock(folder: &Path) -> io::Result<Option<File>> {
    Ok(File::open(folder).and_then(|folder| folder.lock().map(|()| folder)).ok())
}

/// Windows cannot lock a folder. A file that is opened unshared and goes when closed does the same.
#[cfg(windows)]
fn lock(folder: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    use super::in_use::{PAUSE, is_sharing_violation, with_retries};

    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(DELETE_ON_CLOSE);
    loop {
        match with_retries(|| options.open(folder.join(".loreport.lock"))) {
            Err(error) if is_sharing_violation(&error) => std::thread::sleep(PAUSE),
            result => return result.map(Some),
        }
    }
}
