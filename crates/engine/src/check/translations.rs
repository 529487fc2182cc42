//! Compares a language file with its originals, for `check --base` and a translator's workbook.

use std::path::Path;

use loreport_ir::translation::{Phrase, State, Translations};
use loreport_ir::wording::{count, series, shorten, title};
use loreport_ir::{Diagnostic, Disk, Result};
use rayon::prelude::*;

use crate::files::may_be_data;
use crate::native::NativeFile;
use crate::read::open;
use crate::{Context, Input, ReadOptions};

/// The language files that `path` names: itself, or the files of a folder that holds no other data.
/// There are none if it names anything else.
pub fn languages_at(context: Context<'_>, path: &Path, options: &ReadOptions) -> Vec<Input> {
    let mut paths = vec![path.to_owned()];
    if context.is_folder(path) {
        paths = context.list(path);
        paths.retain(|path| context.is_file(path) && may_be_data(context.formats, path));
    } else if context.is_stream(path) {
        return Vec::new();
    }
    let language = |path: &Path| open(context, path, options).ok().filter(is_language);
    paths.iter().map(|path| language(path)).collect::<Option<_>>().unwrap_or_default()
}

fn translations_of(input: &Input) -> Option<&'static dyn Translations> {
    let translations = input.format.tabular().translations()?;
    translations.is_language(&input.dataset, &input.path).then_some(translations)
}

pub(crate) fn is_language(input: &Input) -> bool {
    translations_of(input).is_some()
}

/// The texts of `language`, beside those of the originals that `base` names. `None` if it is not a
/// language file.
pub(crate) fn phrases(
    context: Context<'_>,
    language: &Input,
    base: &Path,
) -> Result<Option<Vec<Phrase>>> {
    let Some(translations) = translations_of(language) else { return Ok(None) };
    let paths = translations.originals(&language.dataset, &language.path, base, &context);
    let originals = paths.par_iter().map(|path| Ok(NativeFile::read(context, path, 0)?.document()));
    let originals: Vec<_> =
        originals.collect::<Vec<Result<_>>>().into_iter().collect::<Result<_>>()?;
    let phrases = translations.phrases(&language.dataset, &originals)?;
    let is_matched = |phrase: &Phrase| !matches!(phrase.state, State::Unchecked | State::Orphaned);
    if !phrases.iter().any(is_matched) {
        let message = format!("there is nothing here that {} translates", language.path.display());
        let help =
            "name the game's data folder, or for interface strings the file that has the originals";
        return Err(Diagnostic::error("not-a-base", message)
            .help(help)
            .in_file(base.display())
            .into());
    }
    Ok(Some(phrases))
}

/// The [`gaps`] of each language file in `paths`, if the one folder among them has its originals.
pub fn gaps_beside(
    context: Context<'_>,
    paths: &[&Path],
    options: &ReadOptions,
) -> Vec<Diagnostic> {
    let (folders, files): (Vec<&Path>, Vec<&Path>) =
        paths.iter().partition(|path| context.is_folder(path));
    let [base] = folders[..] else { return Vec::new() };
    let languages = files.iter().flat_map(|file| languages_at(context, file, options));
    languages.flat_map(|language| gaps(context, &language, base).unwrap_or_default()).collect()
}

/// What `language` leaves untranslated or orphaned, and then the counts for each table.
pub fn gaps(context: Context<'_>, language: &Input, base: &Path) -> Result<Vec<Diagnostic>> {
    let phrases = phrases(context, language, base)?.unwrap_or_default();
    let (unchecked, checked): (Vec<_>, Vec<_>) =
        phrases.iter().partition(|phrase| phrase.state == State::Unchecked);
    let (mut findings, mut counts) = (Vec::new(), Vec::new());
    for table in checked.chunk_by(|one, next| (&one.file, &one.table) == (&next.file, &next.table))
    {
        let mut tally = Progress::default();
        for record in table.chunk_by(|one, next| one.number == next.number) {
            tally.add(record);
            findings.extend(
                untranslated(record).into_iter().chain(orphaned(record)).chain(repeated(record)),
            );
        }
        counts.push(tally.note(table[0]));
    }
    let mut absent: Vec<_> = unchecked.iter().map(|phrase| &phrase.file).collect();
    absent.dedup();
    if !absent.is_empty() {
        let message =
            format!("not compared, as {} lacks them: {}", base.display(), series(absent, "and"));
        counts.push(Diagnostic::note("translation-count", message));
    }
    Ok(findings.into_iter().chain(counts).map(|finding| language.locate(finding)).collect())
}

/// The records of one table, by how far they are translated.
#[derive(Default)]
struct Progress {
    translated: usize,
    partly: usize,
    untranslated: usize,
    orphaned: usize,
}

impl Progress {
    /// Counts the record with these `phrases`, of which the first is its name.
    fn add(&mut self, phrases: &[&Phrase]) {
        let has = |state| phrases.iter().any(|phrase| phrase.state == state);
        *match phrases[0].state {
            State::Orphaned => &mut self.orphaned,
            _ if !has(State::Missing) => &mut self.translated,
            _ if has(State::Translated) => &mut self.partly,
            _ => &mut self.untranslated,
        } += 1;
    }

    fn note(&self, first: &Phrase) -> Diagnostic {
        let Self { translated, partly, untranslated, orphaned } = self;
        let (total, Phrase { file, table, .. }) = (translated + partly + untranslated, first);
        let partly = if *partly == 0 { String::new() } else { format!(", {partly} partly") };
        let message = format!(
            "{file}, {table}: {translated} of {total} translated{partly}, {untranslated} \
             untranslated, {orphaned} orphaned"
        );
        Diagnostic::note("translation-count", message)
    }
}

/// The finding for a record that lacks some of its translations, or all.
fn untranslated(record: &[&Phrase]) -> Option<Diagnostic> {
    let missing: Vec<_> =
        record.iter().copied().filter(|phrase| phrase.state == State::Missing).collect();
    let (first, subject) = (missing.first()?, subject(record[0]));
    let message = if record.iter().any(|phrase| phrase.state == State::Translated) {
        format!("{subject} has no translation of {}", parts(&missing))
    } else {
        format!("{subject} has no translation")
    };
    Some(about(Diagnostic::warning("untranslated", message), first))
}

/// The finding for an entry whose record is gone, or for the parts of one that are gone.
fn orphaned(record: &[&Phrase]) -> Option<Diagnostic> {
    let mut lost: Vec<_> =
        record.iter().copied().filter(|phrase| phrase.state == State::Orphaned).collect();
    // An entry's further fields, such as its page, have no original to be named by.
    lost.dedup_by_key(|phrase| phrase.span);
    let (first, subject) = (lost.first()?, subject(record[0]));
    let message = if record[0].state == State::Orphaned {
        format!("{subject} is gone or renamed, so its translation is not used")
    } else {
        format!("{subject} no longer has {}", parts(&lost))
    };
    let help = "give the entry the new English name, or delete it";
    Some(about(Diagnostic::warning("orphaned-translation", message).help(help), first))
}

/// The finding for a record that has entries with different translations.
fn repeated(record: &[&Phrase]) -> Option<Diagnostic> {
    let phrase = record.iter().find(|phrase| phrase.is_repeated)?;
    let message = format!(
        "{} is translated more than once, and Chummer shows \"{}\"",
        subject(record[0]),
        shorten(&phrase.translation)
    );
    Some(about(
        Diagnostic::warning("duplicate-translation", message).help("delete the other entries"),
        phrase,
    ))
}

/// `mentor "Heron" of mentors.xml`.
fn subject(phrase: &Phrase) -> String {
    format!("{} of {}", title(&phrase.kind, &shorten(&phrase.record)), phrase.file)
}

/// `the choice "Wade" and 2 more texts`.
fn parts(phrases: &[&Phrase]) -> String {
    const LISTED: usize = 3;
    let part = |phrase: &&Phrase| format!("the {} \"{}\"", phrase.part, shorten(&phrase.original));
    let mut parts: Vec<_> = phrases.iter().take(LISTED).map(part).collect();
    if phrases.len() > LISTED {
        parts.push(count(phrases.len() - LISTED, "more text"));
    }
    series(parts, "and")
}

fn about(finding: Diagnostic, phrase: &Phrase) -> Diagnostic {
    Diagnostic { record: Some(phrase.record.to_string()), ..finding.at(phrase.span) }
}
