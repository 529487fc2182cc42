//! Files that another program holds open.
//!
//! Windows will not replace such a file. A virus scanner lets go within moments, and Excel only when
//! the workbook is closed.

use std::io;
use std::path::Path;
use std::time::Duration;

use loreport_ir::{Diagnostic, Error};

pub(super) const PAUSE: Duration = Duration::from_millis(20);

/// Two seconds in all: more than a scan takes, and less than makes a person give up.
const RETRIES: usize = 100;

/// Whether Windows refused because the file is open elsewhere.
pub(super) fn is_sharing_violation(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION)
}

/// Runs `attempt`, and repeats it for a short time while another program seems to be in the way.
pub(super) fn with_retries<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..RETRIES {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(PAUSE),
            result => return result,
        }
    }
    attempt()
}

/// Windows says "access denied" to a rename onto an open file, and for a file that is being deleted.
fn may_pass(error: &io::Error) -> bool {
    is_sharing_violation(error)
        || (cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied)
}

/// Waits a short time for other programs to let go of `path`, and refuses if one does not.
pub(super) fn require_closed(path: &Path) -> io::Result<()> {
    match with_retries(|| try_delete_access(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) if is_sharing_violation(&error) => {
            let message = "nothing was written: this file is open in another program";
            let problem = Diagnostic::error("unwritable-file", message)
                .help("close it in Excel, or wherever it is open, and run the command again");
            Err(io::Error::other(Error::from(problem)))
        }
        result => result,
    }
}

/// Asks for the right that replacing `path` needs, and changes nothing.
#[cfg(windows)]
fn try_delete_access(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    const DELETE: u32 = 0x0001_0000;
    std::fs::File::options().access_mode(DELETE).open(path).map(drop)
}

#[cfg(not(windows))]
fn try_delete_access(_: &Path) -> io::Result<()> {
    Ok(())
}
