//! What git calls for one file in a diff or a merge.

use std::path::{Path, PathBuf};

use loreport_ir::{Disk, Error, Result};
use loreport_report::printable;

use super::program::run;
use crate::commit::Plan;
use crate::compare::comparison;
use crate::error::public;
use crate::input::{Input, Opened, UNRECOGNISED, unrecognised};
use crate::merge::merge_inputs;
use crate::store::{FileSystem, Store};
use crate::{Colour, OnConflict, Outcome, ReadOptions};

/// Compares git's `copies` of a file. Each pair is the old version's and the new one's: what the
/// file is called, where its copy is, and its mode as git writes it.
pub fn diff_driver(
    names: [&Path; 2],
    copies: [&Path; 2],
    modes: [&str; 2],
    colour: Colour,
) -> crate::Result<Outcome> {
    public(|| {
        let [was, now] = names.map(|name| printable(&name.to_string_lossy()).into_owned());
        let open = |side: usize| Copy { name: names[side], copy: copies[side] }.open();
        let compared = open(0).and_then(|old| comparison(Some(&old), Some(&open(1)?)));
        let mut head = format!("a/{was} b/{now}\n");
        // The mode of a version that does not exist is a dot.
        if modes[0] != modes[1] && !modes.contains(&".") {
            head += &format!("old mode {}\nnew mode {}\n", modes[0], modes[1]);
        }
        if was != now {
            head += &format!("rename from {was}\nrename to {now}\n");
        }
        let mut outcome = Outcome::default();
        outcome.output = match compared {
            Ok(comparison) => {
                let text = loreport_report::diff_text(&comparison, colour.paint());
                format!("diff --loreport {head}{text}").into_bytes()
            }
            Err(error) => {
                if !copies.into_iter().any(is_absent) {
                    explain_fallback(&error, "diff", &mut outcome);
                }
                [format!("diff --git {head}").into_bytes(), line_diff([&was, &now], copies)?]
                    .concat()
            }
        };
        Ok(outcome)
    })
}

/// git's own diff of two copies, under the file's real names.
fn line_diff([was, now]: [&str; 2], copies: [&Path; 2]) -> Result<Vec<u8>> {
    let diff = run(&["diff", "--no-index", "--no-ext-diff", "--no-color", "--"], &copies)?.stdout;
    let lines = diff.split_inclusive(|&byte| byte == b'\n');
    let body = lines.skip_while(|line| !line.starts_with(b"@@") && !line.starts_with(b"Binary"));
    let body: Vec<_> = body.flatten().copied().collect();
    if body.is_empty() {
        return Ok(body);
    }
    let side = |path: String, copy| if is_absent(copy) { "/dev/null".to_owned() } else { path };
    let (old, new) = (side(format!("a/{was}"), copies[0]), side(format!("b/{now}"), copies[1]));
    Ok([format!("--- {old}\n+++ {new}\n").into_bytes(), body].concat())
}

/// Merges git's copies of the file called `name`, and leaves the result in `ours`. Conflicts are
/// marked there, and set [`Outcome::needs_attention`].
pub fn merge_driver(
    name: &Path,
    base: &Path,
    ours: &Path,
    theirs: &Path,
) -> crate::Result<Outcome> {
    let open = |copy| Copy { name, copy }.open();
    let by_record = || -> Result<_> {
        let base = (!is_absent(base)).then(|| open(base)).transpose()?;
        let (files, outcome) =
            merge_inputs(base.as_ref(), &open(ours)?, &open(theirs)?, OnConflict::Markers)?;
        Ok((files.iter().map(|it| it.parsed.source.bytes()).collect::<Result<Vec<_>>>()?, outcome))
    };
    public(|| {
        let mut outcome = Outcome::default();
        let is_carrier = |it: &Input| it.files().is_empty();
        match by_record() {
            Ok((mut files, said))
                if files.len() == 1 && !open(ours).is_ok_and(|it| is_carrier(&it)) =>
            {
                return Plan::file(ours, files.remove(0)).commit().map(|_| said);
            }
            Ok(_) => {}
            Err(error) => explain_fallback(&error, "merge", &mut outcome),
        }
        let merged =
            run(&["merge-file", "-Lours", "-Lbase", "-Ltheirs", "--"], &[ours, base, theirs])?;
        outcome.needs_attention = !merged.status.success();
        Ok(outcome)
    })
}

/// A file that is simply none of ours deserves no remark.
fn explain_fallback(error: &Error, job: &str, outcome: &mut Outcome) {
    if !error.has_code(UNRECOGNISED) {
        outcome
            .note(format!("loreport: falling back to git's own {job}: {}", error.diagnostics[0]));
    }
}

/// git stands in an empty file, or the null device, for a version that does not exist.
fn is_absent(copy: &Path) -> bool {
    !copy.metadata().is_ok_and(|file| file.len() > 0)
}

/// A world of one file, whose bytes are those of a copy.
struct Copy<'a> {
    name: &'a Path,
    copy: &'a Path,
}

impl Copy<'_> {
    /// Nobody named this file as game data, so a table that merely resembles some is not.
    fn open(&self) -> Result<Input> {
        match Opened::read(self, self.name, &ReadOptions::default())? {
            Opened::Data(input) => Ok(input),
            Opened::Sheet(_) => Err(unrecognised()),
        }
    }
}

impl Disk for Copy<'_> {
    fn is_file(&self, path: &Path) -> bool {
        path == self.name
    }

    fn is_folder(&self, _: &Path) -> bool {
        false
    }

    fn list(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }
}

impl Store for Copy<'_> {
    fn read(&self, _: &Path) -> Result<Vec<u8>> {
        FileSystem.read(self.copy)
    }
}
