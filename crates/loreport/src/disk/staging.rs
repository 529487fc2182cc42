//! Prepares a new file beside the one that it will replace.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use loreport_engine::files::folder_of;
use loreport_ir::checksum;
use tempfile::TempPath;

/// Where `target`'s next version waits. It is the same on every run, so that the next one finds
/// what a killed run left behind.
pub(super) fn staged_path(target: &Path) -> PathBuf {
    let name = checksum(target.file_name().unwrap_or_default().as_encoded_bytes());
    target.with_file_name(format!(".loreport-{name}.tmp"))
}

/// Writes `bytes` beside `target`, with the permissions of `like`, and reads them back.
pub(super) fn stage(target: &Path, bytes: &[u8], like: &Path) -> io::Result<TempPath> {
    let path = staged_path(target);
    let create = |path: &Path| {
        fs::File::create_new(path).or_else(|error| {
            fs::remove_file(path).map_err(|_| error).and_then(|()| fs::File::create_new(path))
        })
    };
    let name = path.file_name().unwrap_or_default();
    let mut staged =
        tempfile::Builder::new().prefix(name).rand_bytes(0).make_in(folder_of(target), create)?;
    if let Ok(old) = fs::metadata(like) {
        keep_owner(staged.as_file(), &old);
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_data()?;
    let staged = staged.into_temp_path();
    if fs::read(&staged)? != bytes {
        return Err(io::Error::other("the disk did not give back what was written"));
    }
    Ok(staged)
}

#[cfg(unix)]
fn keep_owner(file: &fs::File, old: &fs::Metadata) {
    use std::os::unix::fs::MetadataExt;
    // Only root may give a file away, and anyone else is the likely owner already.
    let _ = std::os::unix::fs::fchown(file, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &fs::Metadata) {}

/// Folders made for new files. Those that are still empty at the end go again.
#[derive(Default)]
pub(super) struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub(super) fn make(&mut self, folder: &Path) -> io::Result<()> {
        if !folder.exists() {
            self.make(folder_of(folder))?;
            match fs::create_dir(folder) {
                Ok(()) => self.0.push(folder.to_owned()),
                // Another run has just made it.
                Err(_) if folder.is_dir() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            // This fails, as it should, for a folder that got its file.
            let _ = fs::remove_dir(folder);
        }
    }
}
