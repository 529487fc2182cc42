//! Keeps two runs from committing to one folder at the same time.
//!
//! The system ends a lock with its process, so a killed run leaves none behind.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;

use loreport_engine::files::folder_of;

use super::Disk;
use crate::Files;

/// The locks on some folders, which last until this is dropped.
pub(super) struct Locks {
    _held: Vec<File>,
}

impl Locks {
    /// Waits for the folder of each of `files`. A folder that cannot be locked, as on some network
    /// drives, goes without: the commit still checks that its files are unchanged.
    pub(super) fn for_files<'a>(files: impl Iterator<Item = &'a Path>) -> Self {
        let folders: BTreeSet<_> = files.map(folder_of).collect();
        // All runs lock in the same order, so that no two wait for each other.
        let folders: BTreeSet<_> = folders.into_iter().map(|folder| Disk.resolve(folder)).collect();
        Self { _held: folders.iter().filter_map(|folder| lock(folder).ok()).collect() }
    }
}

#[cfg(not(windows))]
fn lock(folder: &Path) -> io::Result<File> {
    let folder = File::open(folder)?;
    folder.lock()?;
    Ok(folder)
}

/// Windows cannot lock a folder. A file that is opened unshared and goes when closed does the same.
#[cfg(windows)]
fn lock(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(DELETE_ON_CLOSE);
    loop {
        match options.open(folder.join(".loreport.lock")) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => {
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            result => return result,
        }
    }
}
