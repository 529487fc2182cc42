//! What git calls for one file in a diff or a merge.

use std::path::Path;

use loreport_engine::compare::comparison;
use loreport_engine::merge::merge_inputs;
use loreport_engine::read::{Opened, Unclaimed, open_any_if};
use loreport_engine::write::Destination;
use loreport_engine::{Input, UNRECOGNISED};
use loreport_ir::{Error, Result};
use loreport_report::notes;

use super::line_diff::{Side, header, line_diff};
use super::program::run;
use crate::error::public;
use crate::formats::FORMATS;
use crate::{Colour, MemoryFiles, Note, OnConflict, Outcome, Plan, ReadOptions, Session};

/// The drivers, and which files they take. By default that is only the games' own.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Drivers {
    /// Also take any other XML, JSON or YAML file, in the `records` format.
    pub takes_records: bool,
    /// For a diff of two names: git took the second file for a copy of the first, which still exists.
    pub is_copy: bool,
}

impl Drivers {
    /// Compares git's `copies` of a file. Each pair is the old version's and the new one's: what the
    /// file is called, where its copy is, and its mode as git writes it.
    pub fn diff(
        self,
        names: [&Path; 2],
        copies: [&Path; 2],
        modes: [&str; 2],
        colour: Colour,
    ) -> crate::Result<Outcome> {
        let sides =
            [0, 1].map(|side| Side { name: names[side], copy: copies[side], mode: modes[side] });
        let open = |side: Side<'_>| self.open_copy(side.name, side.copy);
        let compared =
            open(sides[0]).and_then(|old| comparison(Some(&old), Some(&open(sides[1])?)));
        let mut outcome = Outcome::default();
        outcome.output = match compared {
            Ok(comparison) => {
                let text = loreport_report::diff_text(&comparison, colour.into());
                format!("diff --loreport {}{text}", header(sides, self.is_copy)).into_bytes()
            }
            Err(error) => {
                if !copies.into_iter().any(is_absent) {
                    explain_fallback(&error, "diff", &mut outcome);
                }
                public(|| line_diff(sides, self.is_copy))?
            }
        };
        Ok(outcome)
    }

    /// Merges git's copies of the file called `name`, and leaves the result in `ours`. Conflicts are
    /// marked there, and set [`Outcome::needs_attention`].
    pub fn merge(
        self,
        name: &Path,
        base: &Path,
        ours: &Path,
        theirs: &Path,
    ) -> crate::Result<Outcome> {
        let mut outcome = Outcome::default();
        let size = marker_size(name);
        match self.merge_by_record(name, [base, ours, theirs], size) {
            Ok(Some(plan)) => return plan.commit_to_disk(),
            Ok(None) => {}
            Err(error) => explain_fallback(&error, "merge", &mut outcome),
        }
        let size = format!("--marker-size={size}");
        let arguments = ["merge-file", &size, "-Lours", "-Lbase", "-Ltheirs", "--"];
        outcome.needs_attention =
            !public(|| run(&arguments, &[ours, base, theirs]))?.status.success();
        Ok(outcome)
    }

    /// The plan that leaves the merge in `ours`. `None` if the result is not one native file.
    fn merge_by_record(
        self,
        name: &Path,
        [base, ours, theirs]: [&Path; 3],
        marker_size: usize,
    ) -> Result<Option<Plan>> {
        let base = if is_absent(base) { None } else { Some(self.open_copy(name, base)?) };
        let (our_data, their_data) = (self.open_copy(name, ours)?, self.open_copy(name, theirs)?);
        let merged =
            merge_inputs(base.as_ref(), &our_data, &their_data, OnConflict::Markers, marker_size)?;
        let ([_], [file]) = (our_data.files(), &merged.files[..]) else { return Ok(None) };
        let mut plan =
            Destination::save(Session::on_disk().context(), ours, file.parsed.source.bytes()?)?;
        (plan.notes, plan.needs_attention) = (merged.notes, merged.has_markers);
        Ok(Some(Plan(plan)))
    }

    /// Reads `copy` as the lone file called `name`.
    pub(super) fn open_copy(self, name: &Path, copy: &Path) -> Result<Input> {
        let mut files = MemoryFiles::new();
        files.insert(name, Session::on_disk().context().peek(copy)?);
        let unclaimed = if self.takes_records { Unclaimed::Read } else { Unclaimed::Refuse };
        match open_any_if(unclaimed, Session::new(&files).context(), name, &ReadOptions::default())?
        {
            // An archive has other members, which are no part of the data.
            Opened::Data(input) if input.files().iter().all(|file| file.path == name) => Ok(input),
            // Nobody named this file as game data, so a table that merely resembles some is not.
            _ => Err(FORMATS.unknown_file()),
        }
    }
}

/// The attribute `conflict-marker-size` of the file called `name`, or else the usual size.
fn marker_size(name: &Path) -> usize {
    let answer = run(&["check-attr", "-z", "conflict-marker-size", "--"], &[name]);
    let size = answer.ok().and_then(|answer| {
        String::from_utf8_lossy(&answer.stdout).split('\0').nth(2)?.parse::<u16>().ok()
    });
    size.filter(|size| *size > 0).map_or(loreport_engine::merge::MARKER_SIZE, usize::from)
}

/// A file that is simply none of ours deserves no remark.
fn explain_fallback(error: &Error, job: &'static str, outcome: &mut Outcome) {
    if !error.has_code(UNRECOGNISED) {
        outcome.notes.push(Note::new(notes::Repository::FellBack(
            job,
            Box::new(error.diagnostics[0].clone()),
        )));
    }
}

/// git stands in an empty file, or the null device, for a version that does not exist.
fn is_absent(copy: &Path) -> bool {
    !copy.metadata().is_ok_and(|file| file.len() > 0)
}
