//! What git calls for one file in a diff or a merge.

use std::path::Path;

use loreport_engine::compare::comparison;
use loreport_engine::merge::merge_inputs;
use loreport_engine::open::{Opened, Unclaimed, open_any_if};
use loreport_engine::{Input, UNRECOGNISED, Writes};
use loreport_ir::{Error, Result};
use loreport_report::printable;

use super::program::run;
use crate::error::public;
use crate::formats::FORMATS;
use crate::{Colour, MemoryFiles, OnConflict, Outcome, Plan, ReadOptions, Session};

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
        let open = |side: usize| open_copy(names[side], copies[side]);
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
                let text = loreport_report::diff_text(&comparison, colour.into());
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
    let mut outcome = Outcome::default();
    match merge_by_record(name, base, ours, theirs) {
        Ok(Some(plan)) => return plan.commit_to_disk(),
        Ok(None) => {}
        Err(error) => explain_fallback(&error, "merge", &mut outcome),
    }
    let arguments = ["merge-file", "-Lours", "-Lbase", "-Ltheirs", "--"];
    outcome.needs_attention = !public(|| run(&arguments, &[ours, base, theirs]))?.status.success();
    Ok(outcome)
}

/// The plan that leaves the merge in `ours`. `None` if the result is not one native file.
fn merge_by_record(name: &Path, base: &Path, ours: &Path, theirs: &Path) -> Result<Option<Plan>> {
    let base = if is_absent(base) { None } else { Some(open_copy(name, base)?) };
    let (our_data, their_data) = (open_copy(name, ours)?, open_copy(name, theirs)?);
    let merged = merge_inputs(base.as_ref(), &our_data, &their_data, OnConflict::Markers)?;
    let ([_], [file]) = (our_data.files(), &merged.files[..]) else { return Ok(None) };
    let writes = Writes::file(ours, file.parsed.source.bytes()?);
    let mut plan = loreport_engine::Plan::new(Session::on_disk().context(), ours, writes)?;
    (plan.notes, plan.needs_attention) = (merged.notes, merged.has_markers);
    Ok(Some(Plan(plan)))
}

/// A file that is simply none of ours deserves no remark.
fn explain_fallback(error: &Error, job: &str, outcome: &mut Outcome) {
    if !error.has_code(UNRECOGNISED) {
        let note = format!("loreport: falling back to git's own {job}: {}", error.diagnostics[0]);
        outcome.notes.push(printable(&note).into_owned());
    }
}

/// git stands in an empty file, or the null device, for a version that does not exist.
fn is_absent(copy: &Path) -> bool {
    !copy.metadata().is_ok_and(|file| file.len() > 0)
}

/// Reads `copy` as the lone file called `name`.
fn open_copy(name: &Path, copy: &Path) -> Result<Input> {
    let mut files = MemoryFiles::new();
    files.insert(name, Session::on_disk().context().peek(copy)?);
    let session = Session::new(&files);
    match open_any_if(Unclaimed::Refuse, session.context(), name, &ReadOptions::default())? {
        // An archive has other members, which are no part of the data.
        Opened::Data(input) if input.files().iter().all(|file| file.path == name) => Ok(input),
        // Nobody named this file as game data, so a table that merely resembles some is not.
        _ => Err(FORMATS.unknown_file()),
    }
}
