//! git's own diff of two temporary copies, under the header that git would have given the file.

use std::path::Path;

use loreport_ir::Result;

use super::program::{quoted, run};

/// The mode that git passes for a version that does not exist.
const NO_MODE: &str = ".";

/// One version of a file, as git hands it to a driver.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) name: &'a Path,
    pub(super) copy: &'a Path,
    pub(super) mode: &'a str,
}

impl Side<'_> {
    /// The name behind git's `a/` or `b/`.
    fn path(&self, prefix: &str) -> String {
        quoted(&format!("{prefix}{}", self.name.to_string_lossy()))
    }

    fn path_or_null(&self, prefix: &str) -> String {
        if self.mode == NO_MODE { "/dev/null".to_owned() } else { self.path(prefix) }
    }
}

/// The two names, and a line for each change of mode or name.
pub(super) fn header([old, new]: [Side<'_>; 2], is_copy: bool) -> String {
    let mut header = format!("{} {}\n", old.path("a/"), new.path("b/"));
    match (old.mode, new.mode) {
        (NO_MODE, mode) => header += &format!("new file mode {mode}\n"),
        (mode, NO_MODE) => header += &format!("deleted file mode {mode}\n"),
        (was, now) if was != now => header += &format!("old mode {was}\nnew mode {now}\n"),
        _ => {}
    }
    if old.name != new.name {
        let verb = if is_copy { "copy" } else { "rename" };
        header += &format!("{verb} from {}\n{verb} to {}\n", old.path(""), new.path(""));
    }
    header
}

/// A diff that `git apply` takes.
pub(super) fn line_diff([old, new]: [Side<'_>; 2], is_copy: bool) -> Result<Vec<u8>> {
    let options = ["diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--"];
    let output = run(&options, &[old.copy, new.copy])?.stdout;
    let mut diff = format!("diff --git {}", header([old, new], is_copy)).into_bytes();
    let (was, now) = (old.path_or_null("a/"), new.path_or_null("b/"));
    let mut lines = output.split_inclusive(|&byte| byte == b'\n');
    // git's own header names the copies, so only its hashes are of use.
    while let Some(line) = lines.next() {
        if let Some(rest) = line.strip_prefix(b"index ") {
            let rest = String::from_utf8_lossy(rest);
            let hashes = rest.split_whitespace().next().unwrap_or_default();
            let mode = if old.mode == new.mode { format!(" {}", new.mode) } else { String::new() };
            diff.extend(format!("index {hashes}{mode}\n").bytes());
        } else if line.starts_with(b"Binary") {
            diff.extend(format!("Binary files {was} and {now} differ\n").bytes());
        } else if line.starts_with(b"@@") {
            // A tab ends a name that has a space in it.
            let end = |path: &str| if path.contains(' ') { "\t" } else { "" };
            diff.extend(format!("--- {was}{}\n+++ {now}{}\n", end(&was), end(&now)).bytes());
            diff.extend(line.iter().chain(lines.by_ref().flatten()));
        }
    }
    Ok(diff)
}
