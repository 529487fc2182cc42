//! Chooses the paths that git is to hand to the drivers, and lists them in `.git/info/attributes`.
//!
//! That file overrides the repository's own attributes, and git tells a driver none of the user's
//! options. So only game data is listed, and only where nobody has chosen another driver.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use loreport_engine::files::{Carrier, extension, holds_data};
use loreport_engine::write::Destination;
use loreport_ir::Result;
use loreport_report::notes::Repository;
use rayon::prelude::*;

use super::Drivers;
use super::program::{ask, quoted};
use crate::formats::FORMATS;
use crate::{Note, Outcome, Session};

/// How each of our lines ends.
const DRIVERS: &str = " diff=loreport merge=loreport";

/// What to list in a repository that has no data yet, if no file there ends so.
const LIKELY_DATA: [&str; 4] = [".xml", ".json", ".yml", ".yaml"];

/// How many paths git is asked about at once. Windows limits a command to 32,767 characters.
const BATCH: usize = 100;

/// Replaces our lines in the current repository's list with those that its files call for now.
pub(super) fn update(drivers: Drivers) -> Result<Outcome> {
    let here = Path::new(".");
    let list =
        PathBuf::from(ask(here, &["rev-parse", "--git-path", "info/attributes"])?.trim_end());
    let top = PathBuf::from(ask(here, &["rev-parse", "--show-toplevel"])?.trim_end());
    let before = if list.exists() { Session::on_disk().context().peek(&list)? } else { Vec::new() };
    let lines = before.split_inclusive(|&byte| byte == b'\n');
    let others = lines.filter(|line| !line.trim_ascii_end().ends_with(DRIVERS.as_bytes()));
    let mut after: Vec<u8> = others.flatten().copied().collect();
    // Our old lines would hide from `check-attr` what else applies to their paths.
    if after != before {
        write(&list, &after)?;
    }
    let patterns = match patterns(&top, drivers) {
        Ok(patterns) => patterns,
        Err(error) => return write(&list, &before).and(Err(error)),
    };
    for pattern in &patterns {
        if !after.is_empty() && !after.ends_with(b"\n") {
            after.push(b'\n');
        }
        after.extend(format!("{pattern}{DRIVERS}\n").bytes());
    }
    let mut outcome = write(&list, &after)?;
    if patterns.is_empty() {
        outcome.notes.push(Note::new(Repository::NoData));
    } else if after == before {
        outcome.changed.clear();
    } else {
        outcome.notes.push(Note::new(Repository::Listed(patterns, list)));
    }
    Ok(outcome)
}

fn write(path: &Path, bytes: &[u8]) -> Result<Outcome> {
    let session = Session::on_disk();
    let plan = Destination::save(session.context(), path, bytes.to_vec())?;
    crate::Plan(plan).commit_to_disk().map_err(crate::Error::into_inner)
}

/// A pattern for each data file, or one for all of a folder's files of an extension if all are data.
fn patterns(top: &Path, drivers: Drivers) -> Result<Vec<String>> {
    let listing = ask(top, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
    let files: BTreeSet<_> = listing.split_terminator('\0').collect();
    let named = named_in_attributes(top, &files);
    let mut sets: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    // A game may have an extension of its own, which the content of any one such file shows.
    let session = Session::on_disk();
    let has_data = |file: &&&str| {
        Carrier::of(Path::new(file)).is_none() && holds_data(session.context(), &top.join(file))
    };
    let ending = |file: &str| extension(Path::new(file));
    let mut endings: BTreeSet<_> =
        files.par_iter().filter(has_data).map(|file| ending(file)).collect();
    endings.extend(
        FORMATS.iter().flat_map(|format| format.about().extensions).map(|known| known.to_string()),
    );
    endings.remove("");
    for file in files.into_iter().filter(|file| endings.contains(&ending(file))) {
        let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
        sets.entry((folder, &file[file.rfind('.').unwrap_or(0)..])).or_default().push(file);
    }
    // A wildcard would also take the files that the repository has plans for.
    let may_cover_all = |folder: &str, ending: &str| -> Result<bool> {
        let later = named.iter().filter(|name| name.ends_with(ending));
        let later: Vec<_> = later.map(|name| format!("{folder}{name}")).collect();
        Ok(without_driver(top, &later)?.len() == later.len())
    };
    let mut patterns = Vec::new();
    for (&(folder, ending), files) in &sets {
        let is_data = |file: &&&str| drivers.open_copy(Path::new(file), &top.join(file)).is_ok();
        let data: Vec<_> = files.par_iter().filter(is_data).map(|file| file.to_string()).collect();
        let free = without_driver(top, &data)?;
        if free.len() == files.len() && may_cover_all(folder, ending)? {
            patterns.push(format!("/{}*{ending}", literal(folder)));
        } else {
            patterns.extend(free.iter().map(|file| format!("/{}", literal(file))));
        }
    }
    if patterns.is_empty() {
        for ending in LIKELY_DATA {
            if sets.keys().all(|(_, used)| *used != ending) && may_cover_all("", ending)? {
                patterns.push(format!("*{ending}"));
            }
        }
    }
    let word = |pattern: String| match quoted(&pattern) {
        plain if plain.contains(' ') && plain == pattern => format!("\"{plain}\""),
        word => word,
    };
    Ok(patterns.into_iter().map(word).collect())
}

/// The last part of each pattern in the repository's own attributes. It stands for the files that
/// the pattern is meant for and that do not exist yet.
fn named_in_attributes(top: &Path, files: &BTreeSet<&str>) -> BTreeSet<String> {
    let lists = files.iter().filter(|file| Path::new(file).ends_with(".gitattributes"));
    let texts: Vec<_> =
        lists.filter_map(|file| std::fs::read_to_string(top.join(file)).ok()).collect();
    let lines = texts.iter().flat_map(|text| text.lines());
    lines
        .filter_map(|line| Some(line.split_whitespace().next()?.rsplit('/').next()?.into()))
        .collect()
}

/// Those of `paths` for which neither `diff` nor `merge` is set or unset.
fn without_driver<'a>(top: &Path, paths: &'a [String]) -> Result<Vec<&'a String>> {
    let mut free = Vec::new();
    for batch in paths.chunks(BATCH) {
        let mut arguments = vec!["check-attr", "-z", "diff", "merge", "--"];
        arguments.extend(batch.iter().map(String::as_str));
        let answer = ask(top, &arguments)?;
        // Each attribute of each path is answered with the path, the attribute and its value.
        let values: Vec<_> = answer.split('\0').skip(2).step_by(3).collect();
        let answers = batch.iter().zip(values.chunks(2));
        free.extend(
            answers.filter(|(_, values)| *values == ["unspecified"; 2]).map(|(path, _)| path),
        );
    }
    Ok(free)
}

/// A pattern that matches `path` and nothing else.
fn literal(path: &str) -> String {
    ['\\', '*', '?', '[']
        .iter()
        .fold(path.to_owned(), |path, &special| path.replace(special, &format!("\\{special}")))
}
