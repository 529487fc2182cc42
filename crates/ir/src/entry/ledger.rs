//! Where a mapping finds the user's decisions, and says what it could not do exactly.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{Entry, Modifier, Place};
use crate::map::{Map, MapTable, Word};
use crate::wording::fold;
use crate::{Dataset, Diagnostic, Node, wording};

/// Why a number that is copied from one game to another is only approximated.
pub const NOT_RESCALED: &str = "the number is not rescaled between games";

/// What a [`Mark`] says of its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is in the output in another form, so it is no drop if it fails to come back.
    Approximated,
    /// If it does come back, it is still only approximated.
    Caveat,
    /// If it fails to come back, this is why.
    Excuse,
    /// It is no loss, in whatever form it comes back. Only a part that the schema
    /// [describes](crate::Schema::describe), such as an effect amid text, is judged by itself.
    Kept,
}

/// A mapping's remark on one field of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// When the remark applies.
    pub verdict: Verdict,
    /// The remark.
    pub reason: String,
}

/// A value that the target requires and the source lacks.
#[derive(Clone, Debug)]
pub struct Fill {
    /// The record's label.
    pub record: String,
    /// The field, as the target calls it.
    pub path: String,
    /// What was put there.
    pub value: String,
    /// Why.
    pub reason: String,
}

/// The account of one conversion.
#[derive(Debug)]
pub struct Ledger<'a> {
    /// The user's decisions.
    pub map: &'a Map,
    /// On the way back, the dataset that the conversion began with. The records made are then
    /// only compared with it, so they need not be valid.
    pub home: Option<&'a Dataset>,
    /// When edits are carried back, the fields of the original of each record or entry, by its
    /// position. Whatever is copied from there is restored as it was.
    pub originals: Vec<Option<&'a Node>>,
    /// The remarks on the source's fields.
    pub marks: HashMap<Place, Vec<Mark>>,
    /// What was filled in.
    pub fills: Vec<Fill>,
    /// The keys that the map could decide and does not, each with advice.
    pub questions: BTreeMap<MapTable, BTreeMap<String, String>>,
    /// Those of the questions without whose answers the output would mean something else.
    pub undecided: BTreeSet<(MapTable, String)>,
    /// The map that undoes this conversion's translations.
    pub way_back: Map,
    /// The pairs of the target's built-in map that were used.
    pub built_in_uses: Map,
    /// What the user should know of the conversion as a whole.
    pub notes: BTreeSet<&'static str>,
    /// Values in the map that the target cannot take, by where they stand.
    pub mistakes: BTreeMap<u32, Diagnostic>,
}

impl<'a> Ledger<'a> {
    /// An empty account.
    pub fn new(map: &'a Map, home: Option<&'a Dataset>) -> Self {
        Self {
            map,
            home,
            originals: Vec::new(),
            marks: HashMap::default(),
            fills: Vec::new(),
            questions: BTreeMap::new(),
            undecided: BTreeSet::new(),
            way_back: Map::default(),
            built_in_uses: Map::default(),
            notes: BTreeSet::new(),
            mistakes: BTreeMap::new(),
        }
    }

    /// See [`originals`](Self::originals).
    pub fn original(&self, position: usize) -> Option<&'a Node> {
        self.originals.get(position).copied().flatten()
    }

    /// See [`Verdict::Approximated`].
    pub fn approximate(&mut self, place: impl Into<Place>, reason: impl Into<String>) {
        self.mark(place.into(), Verdict::Approximated, reason.into());
    }

    /// See [`Verdict::Caveat`].
    pub fn caveat(&mut self, place: impl Into<Place>, reason: impl Into<String>) {
        self.mark(place.into(), Verdict::Caveat, reason.into());
    }

    /// See [`Verdict::Excuse`].
    pub fn excuse(&mut self, place: impl Into<Place>, reason: impl Into<String>) {
        self.mark(place.into(), Verdict::Excuse, reason.into());
    }

    /// See [`Verdict::Kept`].
    pub fn keep(&mut self, place: impl Into<Place>) {
        self.mark(place.into(), Verdict::Kept, String::new());
    }

    fn mark(&mut self, place: Place, verdict: Verdict, reason: String) {
        // A few reasons explain a field, and a bound keeps the search for repeats linear.
        const ENOUGH: usize = 8;
        let (marks, mark) = (self.marks.entry(place).or_default(), Mark { verdict, reason });
        if !marks.contains(&mark)
            && marks.iter().filter(|other| other.verdict == verdict).count() < ENOUGH
        {
            marks.push(mark);
        }
    }

    /// Declares that `modifier` is in the output, and `how`. No number means the same in two
    /// games, so a modifier is never better than approximated.
    pub fn carry(&mut self, modifier: &Modifier, how: &str) {
        let place = modifier.subject.place;
        self.approximate(place, how);
        if let Some(remark) = modifier.remark {
            self.approximate(place, remark);
        }
        if let Some(old) = &modifier.source_word {
            let new = &modifier.subject.value;
            self.approximate(place, format!("the built-in map has `{new}` for `{old}`"));
            self.built_in_uses.decide(MapTable::Skills, old, new);
        }
        if let Some(choice) = &modifier.choice {
            self.approximate(choice.label.place, how);
        }
    }

    /// The amount of `modifier`, which the record labelled `record` has to state at `path`.
    pub fn amount(&mut self, modifier: &Modifier, record: &str, path: &str) -> i64 {
        modifier.amount.unwrap_or_else(|| {
            let value = format!("{} +1", modifier.subject.value);
            self.fill(record, path, &value, "the source does not say by how much");
            1
        })
    }

    /// Declares that `locale` was taken for the language of `entry`'s name, if that has none.
    pub fn assume_locale(&mut self, entry: &Entry, path: &str, locale: &str) {
        if entry.names.iter().any(|name| name.locale.is_none()) {
            self.fill(
                entry.label(),
                path,
                locale,
                "the source does not say which language the name is in",
            );
        }
    }

    /// Declares that `value` was put at `path` in the record labelled `record`.
    pub fn fill(&mut self, record: &str, path: &str, value: &str, reason: &str) {
        let [record, path, value, reason] = [record, path, value, reason].map(str::to_owned);
        self.fills.push(Fill { record, path, value, reason });
    }

    /// What the map makes of `word`, if it says. The way back will undo it.
    pub fn translate(&mut self, table: MapTable, word: &str) -> Option<String> {
        let new = &self.map.word(table, word)?.text;
        self.way_back.decide(table, new, word);
        Some(new.clone())
    }

    /// What the map makes of `word` within one format, where any word may be worth a decision.
    pub fn reword(&mut self, table: MapTable, word: &str) -> Option<String> {
        self.ask(table, word, "what each is to be called from now on");
        self.translate(table, word)
    }

    /// Whether `word` is one that the map has put in the place of another.
    pub fn is_decided(&self, table: MapTable, word: &str) -> bool {
        self.way_back.word(table, word).is_some()
    }

    /// Lists `key` in the starter map.
    pub fn ask(&mut self, table: MapTable, key: &str, advice: &str) {
        let questions = self.questions.entry(table).or_default();
        if !questions.contains_key(key) {
            questions.insert(key.to_owned(), advice.to_owned());
        }
    }

    /// Declares that the target cannot take `word`, which is a question for the user or, if the
    /// word is their answer, a mistake. `advice` says what it can take.
    pub fn reject(&mut self, table: MapTable, word: &str, advice: &str) {
        let key = self.way_back.word(table, word).map(|key| key.text.clone());
        match key.and_then(|key| self.map.word(table, &key)) {
            Some(answer) => self.mistake(answer, advice),
            None => self.ask(table, word, advice),
        }
    }

    /// The position of `word` among `known`, the only words that the target takes.
    pub fn choose(&mut self, table: MapTable, word: &str, known: &[&str]) -> Option<usize> {
        let folded = fold(word);
        let found = known.iter().position(|candidate| fold(candidate) == folded);
        if found.is_none() {
            self.reject(table, word, &format!("use {}", wording::series(known, "or")));
        }
        found
    }

    /// The values of `key` in `[defaults]`, as `read` understands them. `advice` says what it
    /// takes.
    pub fn defaults<T>(
        &mut self,
        key: &str,
        advice: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Vec<T> {
        let words = self.map.words(MapTable::Defaults, key);
        if words.is_empty() {
            self.ask(MapTable::Defaults, key, advice);
        }
        let understood = words.iter().filter_map(|word| {
            let value = read(&word.text);
            if value.is_none() {
                self.mistake(word, advice);
            }
            value
        });
        understood.collect()
    }

    /// The text of `key` in `[defaults]`, or else `fallback`.
    pub fn default_or(&mut self, key: &str, advice: &str, fallback: &str) -> String {
        let given = self.defaults(key, advice, |text| Some(text.to_owned())).pop();
        given.unwrap_or_else(|| fallback.to_owned())
    }

    /// Declares that the target cannot take `word`, a value in the map.
    pub fn mistake(&mut self, word: &Word, advice: &str) {
        let map = self.map;
        self.mistakes.entry(word.span.start).or_insert_with(|| {
            let message = format!("the target format cannot take `{}` here", word.text);
            map.locate(Diagnostic::error("invalid-map", message).help(advice), word.span)
        });
    }
}
