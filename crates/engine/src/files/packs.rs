//! Finds the [packs](loreport_ir::pack) among a folder's files, and the files of each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use loreport_ir::{Disk, Document, Hints, pack};
use loreport_syntax::{Parsed, Source};
use rayon::prelude::*;

use super::discover::{holds_data, is_hidden};
use super::{Candidate, discover, ignoring_case, is_our_own, name_in};

use crate::{Choice, Context};

/// How many files of a folder are read to judge it. They are spread evenly over its names.
const SAMPLE: usize = 32;

/// A real record's file has under 200 kB. A larger one holds tables, and is not worth parsing twice.
const MAX_BYTES: usize = 1 << 20;

/// The files that `path` stands for, in name order. There are none unless it is a pattern.
pub fn members(context: Context<'_>, path: &Path) -> Vec<PathBuf> {
    let Some((folder, _)) = pack::parts(path).filter(|_| !context.is_file(path)) else {
        return Vec::new();
    };
    let mut files = context.list(folder);
    files.retain(|file| pattern_of(file).as_deref() == Some(path) && context.is_file(file));
    files
}

/// The pattern that `file` fits, unless no pack could have it.
fn pattern_of(file: &Path) -> Option<PathBuf> {
    let name = file.file_name()?.to_str()?;
    let is_plain = !name.contains(['\\', '*']) && !is_hidden(file) && !is_our_own(file);
    Some(pack::pattern(file.parent()?, file.extension()?.to_str()?)).filter(|_| is_plain)
}

/// The patterns for the files directly in `folder`, each with its files.
fn patterns_in(context: Context<'_>, folder: &Path) -> BTreeMap<PathBuf, Vec<PathBuf>> {
    let mut patterns: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in context.list(folder).into_iter().filter(|file| context.is_file(file)) {
        if let Some(pattern) = pattern_of(&file) {
            patterns.entry(pattern).or_default().push(file);
        }
    }
    patterns
}

/// The pattern of the pack that is all the data under `folder`.
pub(crate) fn filling(
    context: Context<'_>,
    folder: &Path,
    choice: Option<Choice>,
) -> Option<PathBuf> {
    let mut patterns = patterns_in(context, folder).into_iter();
    let (pattern, files) =
        patterns.find(|(_, files)| is_pack(context, files, choice) == Some(true))?;
    let is_other = |file: &PathBuf| {
        pattern_of(file).as_ref() != Some(&pattern)
            && !is_our_own(file)
            && holds_data(context, file)
    };
    let found = discover(context, folder);
    (!files.is_empty() && !found.iter().flat_map(|found| &found.files).any(is_other))
        .then_some(pattern)
}

/// The pattern of the files in `folder` that a pack written there would meet, however few they are.
pub(crate) fn largest(context: Context<'_>, folder: &Path) -> Option<PathBuf> {
    let patterns = patterns_in(context, folder)
        .into_iter()
        .filter(|(_, files)| holds_data(context, &files[0]));
    patterns.max_by_key(|(_, files)| files.len()).map(|(pattern, _)| pattern)
}

/// Whether `files` are a pack. `None` if the one file is a record, and so might become one.
pub(crate) fn is_pack(
    context: Context<'_>,
    files: &[PathBuf],
    choice: Option<Choice>,
) -> Option<bool> {
    let format = context.formats.candidates(choice).find(|format| format.about().is_fallback);
    let Some(format) =
        format.filter(|_| files.first().is_some_and(|file| holds_data(context, file)))
    else {
        return Some(false);
    };
    // Names that differ only in their capitals could not all be written back on every disk.
    if files.iter().map(|file| ignoring_case(file)).collect::<HashSet<_>>().len() < files.len() {
        return Some(false);
    }
    let mut documents = Vec::new();
    for file in files.iter().step_by(files.len().div_ceil(SAMPLE)) {
        let bytes = context.peek(file).unwrap_or_default();
        if bytes.len() > MAX_BYTES {
            return Some(false);
        }
        // A file that does not parse is reported by whoever reads the pack.
        let Some(document) = parsed(file, bytes) else { continue };
        let mut games =
            context.formats.candidates(choice).filter(|format| !format.about().is_fallback);
        if games.any(|game| game.recognises(&document, &Hints::default())) {
            return Some(false);
        }
        documents.push(document);
    }
    if let [only] = &documents[..] {
        return (!format.file_set().are_pack(&[only.clone(), only.clone(), only.clone()]))
            .then_some(false);
    }
    Some(format.file_set().are_pack(&documents))
}

fn parsed(path: &Path, bytes: Vec<u8>) -> Option<Document> {
    let source = Source::decode(bytes).ok()?;
    let Parsed { syntax, root, .. } =
        Parsed::new(loreport_syntax::guess(path, &source.text)?, source, 0).ok()?;
    Some(Document { path: path.to_owned(), syntax, root })
}

/// The datasets under each of `folders`, which are versions of one. Like files of one record each are
/// one dataset, where every version that has such files bears that out.
pub fn discover_with_packs<const N: usize>(
    folders: [(Context<'_>, &Path); N],
    choice: Option<Choice>,
) -> [Vec<Candidate>; N] {
    let mut sides = folders.map(|(context, folder)| discover(context, folder));
    let mut patterns: BTreeMap<String, [Option<Candidate>; N]> = BTreeMap::new();
    let mut barred = HashSet::default();
    for (side, found) in sides.iter().enumerate() {
        for Candidate { files, .. } in found {
            let own: Vec<_> = files.iter().map(|file| pattern_of(file)).collect();
            // A format may have claimed like files by their names alone, and then their content decides.
            let is_claimed = own.iter().any(|pattern| *pattern != own[0]);
            for (file, path) in files.iter().zip(own).filter_map(|(file, path)| Some((file, path?)))
            {
                let name = name_in(folders[side].1, &path);
                barred.extend(is_claimed.then(|| name.clone()));
                let versions = patterns.entry(name).or_insert_with(|| [const { None }; N]);
                versions[side]
                    .get_or_insert(Candidate { path, files: Vec::new() })
                    .files
                    .push(file.clone());
            }
        }
    }
    let packs: Vec<_> = patterns
        .into_par_iter()
        .filter(|(name, versions)| {
            let present = || {
                versions
                    .iter()
                    .zip(&folders)
                    .filter_map(|(found, (context, _))| Some((found.as_ref()?, *context)))
            };
            if barred.contains(name) || present().all(|(found, _)| found.files.len() < 2) {
                return false;
            }
            let verdicts: Vec<_> = present()
                .filter_map(|(found, context)| is_pack(context, &found.files, choice))
                .collect();
            !verdicts.is_empty() && !verdicts.contains(&false)
        })
        .collect();
    for (side, found) in sides.iter_mut().enumerate() {
        let own: Vec<_> = packs.iter().filter_map(|(_, versions)| versions[side].clone()).collect();
        let taken: HashSet<_> = own.iter().flat_map(|pack| &pack.files).collect();
        found.retain(|candidate| !taken.contains(&candidate.files[0]));
        for pack in &own {
            let place = found.iter().position(|candidate| candidate.path > pack.files[0]);
            found.insert(place.unwrap_or(found.len()), pack.clone());
        }
    }
    sides
}
