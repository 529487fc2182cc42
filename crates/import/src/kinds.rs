//! Chooses the kind of record that a table holds.

use std::cell::RefCell;
use std::collections::BTreeMap;

use foldhash::HashMap;
use loreport_ir::headings::{Kind, LONGEST_HEADING, Values};
use loreport_ir::wording::{fold, plural};
use loreport_ir::{DOCUMENT, Result};
use loreport_sheet::{Headings, SEARCHED_KINDS};

use crate::columns::{self, Guess, Named, SampledColumn};
use crate::fields::Fields;
use crate::regions::KnownWords;
use crate::{Goal, JOINER};

/// On the scale of a column's score: what a title that names a kind counts for.
const TITLE: i32 = 150;
/// What a title counts for that is one of a kind's categories, such as `Shotguns`.
const CATEGORY: i32 = 90;
/// What the output's name counts for. A sole table, or one with that title, is nearly always meant for it.
const OUTPUT_OF_EVIDENT_TABLE: i32 = 260;
const OUTPUT: i32 = 40;

/// The kinds that a table may hold, the likeliest first.
pub(crate) fn candidates(target: Goal<'_>) -> Vec<Kind> {
    let mut kinds = target.format.migration().kinds(target.model.dialect);
    let stated = target
        .kind
        .into_iter()
        .chain(target.map.choices.iter().filter_map(|choice| choice.kind.as_deref()));
    for name in
        Headings::kinds(target.format, target.model).into_iter().take(SEARCHED_KINDS).chain(stated)
    {
        if name != DOCUMENT && !kinds.iter().any(|kind| is_called(kind, name)) {
            kinds.push(Kind::named(name));
        }
    }
    kinds
}

/// Whether the user may mean `kind` by `name`: `weapon`, `weapons`, or `critterpowers` for the main kind of that file.
pub(crate) fn is_called(kind: &Kind, name: &str) -> bool {
    [&kind.name, &plural(&kind.name), kind.file]
        .iter()
        .any(|own| !own.is_empty() && own.eq_ignore_ascii_case(name))
}

/// The fields of every kind that a table may hold.
pub(crate) struct Candidates<'a> {
    pub(crate) all: Vec<Fields<'a>>,
    /// The headings that the map names, folded.
    named: Vec<String>,
    known: RefCell<HashMap<String, bool>>,
}

/// A kind for a table, and what speaks for it.
pub(crate) struct Chosen<'c, 'a> {
    pub(crate) fields: &'c Fields<'a>,
    pub(crate) named: Named,
    pub(crate) guesses: Vec<Guess>,
    /// Whether the user or a title has named it.
    pub(crate) is_named: bool,
}

/// What is known of a table besides its cells.
pub(crate) struct TableClues<'t> {
    /// The name of its sheet and its own title.
    pub(crate) titles: Vec<&'t str>,
    /// The kind that its entry in the map, or its mark, names.
    pub(crate) kind: Option<&'t str>,
    pub(crate) fields: &'t BTreeMap<String, String>,
    pub(crate) is_sole: bool,
}

impl<'a> Candidates<'a> {
    pub(crate) fn new(all: Vec<Fields<'a>>, target: Goal<'_>) -> Self {
        let entries =
            target.map.choices.iter().map(|choice| &choice.fields).chain([&target.map.fields]);
        let named = entries
            .flat_map(BTreeMap::values)
            .flat_map(|name| name.split(JOINER))
            .map(fold)
            .collect();
        Self { all, named, known: RefCell::default() }
    }

    /// The kind that fits `columns` best. A map that suits one kind is no mistake for the others.
    pub(crate) fn choose(
        &self,
        columns: &[SampledColumn<'_>],
        context: &TableClues<'_>,
    ) -> Result<Option<Chosen<'_, 'a>>> {
        let stated = context.kind.or(self
            .all
            .first()
            .and_then(|fields| fields.target.kind)
            .filter(|_| context.is_sole));
        let allowed =
            self.all.iter().filter(|fields| stated.is_none_or(|name| is_called(fields.kind, name)));
        let by_title = |fields: &Fields<'_>| {
            context.titles.iter().map(|title| title_score(fields.kind, title)).max().unwrap_or(0)
        };
        let best_title = self.all.iter().map(by_title).max().unwrap_or(0).max(TITLE);
        let tried = allowed.rev().map(|fields| {
            let named = Named::new(fields, columns, context.fields)?;
            let guesses = columns::by_evidence(fields, columns, &named);
            let by_columns: i32 = guesses
                .iter()
                .filter(|guess| guess.sureness.is_sure())
                .map(|guess| guess.score.min(140))
                .sum();
            let by_title = by_title(fields);
            let is_category = |title: &&str| {
                fields.category().is_some_and(|field| fields.own_word(field, title).is_some())
            };
            let score = by_columns
                + by_title
                + if context.titles.iter().any(is_category) { CATEGORY } else { 0 }
                + self.output_score(fields, context.is_sole || by_title == best_title);
            Ok((
                score,
                Chosen { fields, named, guesses, is_named: stated.is_some() || by_title >= TITLE },
            ))
        });
        let best: Option<Result<_>> =
            tried.max_by_key(|tried| tried.as_ref().ok().map(|(score, _)| *score));
        Ok(best.transpose()?.map(|(_, chosen)| chosen))
    }

    /// What a map calls `kind`. Where several files have a kind of its name, a file's main kind goes by the file's.
    pub(crate) fn name_in_map(&self, kind: &Kind) -> String {
        let has_namesake = self.all.iter().filter(|other| other.kind.name == kind.name).count() > 1;
        if has_namesake && self.is_main(kind) { kind.file.to_owned() } else { kind.name.clone() }
    }

    fn is_main(&self, kind: &Kind) -> bool {
        kind.file.is_empty()
            || self
                .all
                .iter()
                .find(|other| other.kind.file == kind.file)
                .is_some_and(|main| main.kind == kind)
    }

    /// How much the output asks for the kind of `fields`. Of a file, its main kind is asked for most.
    fn output_score(&self, fields: &Fields<'_>, is_evident: bool) -> i32 {
        let (Goal { file, model, kind: stated, .. }, kind) = (fields.target, fields.kind);
        let is_main = self.is_main(kind);
        let is_in_file = file.is_some_and(|file| !file.is_empty() && kind.file == file);
        let is_in_model = model.of_kind(&kind.name).next().is_some();
        let asked = [
            (is_in_file, if is_evident { OUTPUT_OF_EVIDENT_TABLE } else { OUTPUT }),
            (is_in_model, OUTPUT),
            (is_main, OUTPUT + 1),
            (stated.is_some_and(|name| is_called(kind, name)), TITLE - 1),
        ];
        asked.iter().filter(|(holds, _)| *holds).map(|(_, points)| points).sum()
    }
}

/// The last word of a title, or one in the plural, says what it is about: `Weapon parts` are no weapons.
fn title_score(kind: &Kind, title: &str) -> i32 {
    let mut words: Vec<_> = title
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    words.retain(|word| {
        !["list", "table", "liste", "tabelle", "sr", "new", "custom"].contains(&fold(word).as_str())
    });
    let [whole, start] = [words.len(), words.len().saturating_sub(1)]
        .map(|count| kind.mention_in(&words[..count].join(" ")) as i32);
    let last = words.last().map_or(0, |last| kind.mention_in(last));
    let is_plural = words.iter().any(|word| {
        word.ends_with(['s', 'n'])
            && kind.mention_in(word) > 0
            && !word.eq_ignore_ascii_case(&kind.name)
    });
    match whole {
        0 => 0,
        _ if whole > start || last > 0 => TITLE + whole,
        _ if is_plural => TITLE,
        _ => -2 * OUTPUT,
    }
}

impl KnownWords for Candidates<'_> {
    fn is_heading(&self, text: &str) -> bool {
        if text.len() > LONGEST_HEADING {
            return false;
        }
        *self.known.borrow_mut().entry(text.to_owned()).or_insert_with(|| {
            let mut clues = self
                .all
                .iter()
                .flat_map(|fields| &fields.all)
                .filter_map(|field| field.clue.as_ref());
            !fold(text).is_empty()
                && (self.named.contains(&fold(text))
                    || self.all.iter().any(|fields| fields.exact(text).is_some())
                    || clues.any(|clue| {
                        clue.judge(text).is_some_and(|(sureness, _)| sureness.is_sure())
                    }))
        })
    }

    fn heads_names(&self, text: &str) -> bool {
        let mut names = self.all.iter().filter_map(|fields| {
            fields.holding(|values| matches!(values, Values::Names))?.clue.as_ref()
        });
        fold(text) == "name"
            || names.any(|clue| clue.judge(text).is_some_and(|(sureness, _)| sureness.is_sure()))
    }

    fn names_kind(&self, text: &str) -> bool {
        self.all.iter().any(|fields| is_called(fields.kind, &fold(text)))
    }
}
