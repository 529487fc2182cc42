//! What a file calls each field.
//!
//! A *source* is the name of a place in an entry: a column's heading, an element's name, `@name`
//! for an attribute, `outer/inner` for one level further in, `../name` for a field of the element
//! around the entry, or `#text` for the entry's own text.

use std::collections::BTreeMap;

use foldhash::HashSet;

use loreport_ir::map::Map;
use loreport_ir::{Dataset, Diagnostic, Flag, Node, Result, Str, wording};

use crate::XML;
use crate::field::{Field, PURCHASE_LIST};
use crate::pair::{FieldPair, RATES, REFERENCE};
use crate::spellings::{fold, guess};

/// The document's field that holds the mapping.
pub(crate) const FIELDS_FIELD: &str = "#fields";

/// The key of a map's `[fields]` that names the repeated element, or several with `|` between.
const ENTRY_KEY: &str = "entry";

/// The heading of a new column for books, where one cell could not tell them from their pages.
const BOOK_HEADING: &str = "Book";

/// A source that a file has, and the field that it seems to hold.
pub(crate) struct SourceGuess {
    pub(crate) source: Str,
    /// As from [`guess`].
    pub(crate) guess: Option<(Field, usize)>,
}

/// The `[fields]` of the user's map, which override the guesses. An empty source means that the file lacks the field.
#[derive(Default)]
pub(crate) struct Overrides<'a> {
    pub(crate) entries: Vec<&'a str>,
    sources: Vec<(Field, &'a str)>,
}

impl<'a> Overrides<'a> {
    pub(crate) fn of(map: &'a Map) -> Result<Self> {
        let mut overrides = Self::default();
        for (key, source) in &map.fields {
            match guess(key) {
                Some((field, _)) => overrides.sources.push((field, source)),
                None if key == ENTRY_KEY => overrides.entries.extend(source.split('|')),
                None => {
                    let keys = Field::all().map(Field::name).chain([ENTRY_KEY]);
                    let message = format!("the map's [fields] has `{key}`, which is no field");
                    let problem = Diagnostic::error("unknown-field", message)
                        .help(format!("use {}", wording::series(keys.clone(), "or")));
                    return Err(problem.suggest(key, keys).into());
                }
            }
        }
        Ok(overrides)
    }

    pub(crate) fn names(&self, field: Field) -> bool {
        self.sources.iter().any(|(named, _)| *named == field)
    }
}

/// The source of each field that a file has, in the file's order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mapping(Vec<(Field, Str)>);

impl Mapping {
    /// Gives each field the source that the map names, or else its likeliest candidate.
    pub(crate) fn fit(candidates: &[SourceGuess], overrides: &Overrides<'_>) -> Self {
        let position =
            |source: &str| candidates.iter().position(|candidate| candidate.source == source);
        let mut mapping = Self::default();
        for &(field, name) in overrides.sources.iter().filter(|(_, name)| !name.is_empty()) {
            // People leave out the `@` and an XML prefix, and do not match case.
            let alike =
                || candidates.iter().position(|candidate| fold(&candidate.source) == fold(name));
            let found = if name.starts_with("../") {
                position(name)
            } else {
                position(name).or_else(alike)
            };
            // The map may be that of a table, and this file what the table was converted to.
            let found = found.or_else(|| position(field.name()));
            mapping.add(field, found.map_or(name, |at| &candidates[at].source));
        }
        let guesses = candidates.iter().enumerate().filter_map(|(column, candidate)| {
            let (field, rank) = candidate.guess?;
            let is_open = !overrides.names(field) && mapping.field(&candidate.source).is_none();
            is_open.then_some((rank, column, field))
        });
        let mut guesses: Vec<_> = guesses.collect();
        guesses.sort_by_key(|(rank, column, _)| (*rank, *column));
        let mut seen = foldhash::HashSet::default();
        guesses.retain(|(.., field)| seen.insert(*field));
        guesses.sort_by_key(|(_, column, _)| *column);
        for (_, column, field) in guesses {
            mapping.add(field, &candidates[column].source);
        }
        // The labels of the boxes for two rates say "after level 5", as the second alone would.
        for FieldPair([first, second]) in RATES {
            let is_free = mapping.source(first).is_none() && !overrides.names(second);
            for (field, source) in mapping.0.iter_mut().filter(|entry| is_free && entry.0 == second)
            {
                if fold(source) == fold(first.label()) || fold(source).contains("creation") {
                    *field = first;
                }
            }
        }
        mapping.0.sort_by_cached_key(|(_, source)| position(source));
        mapping
    }

    /// The mapping that a dataset's document record holds.
    pub(crate) fn stored(dataset: &Dataset) -> Self {
        let stored = dataset.document().and_then(|document| document.fields.child(FIELDS_FIELD));
        let mut mapping = Self::default();
        for entry in stored.map_or(&[][..], Node::children) {
            Field::named(&entry.name)
                .into_iter()
                .for_each(|field| mapping.add(field, entry.text()));
        }
        mapping
    }

    /// The stored mapping, with our own names for the fields that it has no place for.
    pub(crate) fn for_writing(dataset: &Dataset) -> Self {
        let mut mapping = Self::stored(dataset);
        let is_fresh_table = dataset.dialect != XML && mapping.0.is_empty();
        let fields = dataset.items().flat_map(|record| record.fields.children());
        let present: HashSet<_> = fields.map(|field| field.name.as_str()).collect();
        let is_needed = |field: Field| {
            field == Field::Name
                || (is_fresh_table && PURCHASE_LIST.contains(&field))
                || present.contains(field.name())
        };
        let needed: Vec<_> = Field::all().filter(|field| is_needed(*field)).collect();
        for field in needed {
            let is_new = REFERENCE.0.iter().all(|half| mapping.source(*half).is_none());
            let fits_a_cell =
                || dataset.items().all(|record| REFERENCE.survives_joining(&record.fields));
            if dataset.dialect != XML && is_new && REFERENCE.0.contains(&field) && !fits_a_cell() {
                mapping.add(Field::Book, BOOK_HEADING);
                mapping.add(Field::Page, Field::Page.label());
            }
            mapping.make_room(field, dataset.dialect);
        }
        mapping
    }

    pub(crate) fn has_place_for(&self, field: Field) -> bool {
        let other = FieldPair::of(field).map(|pair| pair.other(field));
        [field].into_iter().chain(other).any(|field| self.source(field).is_some())
    }

    /// Adds a source for `field`, unless there is one already.
    pub(crate) fn make_room(&mut self, field: Field, dialect: &str) {
        if self.has_place_for(field) {
            return;
        }
        let fields = FieldPair::of(field).map_or(vec![field], |pair| pair.0.to_vec());
        if dialect != XML {
            return self.add(fields[0], fields[0].label());
        }
        let uses_attributes =
            self.source(Field::Name).is_some_and(|source| source.starts_with('@'));
        let prefix = if uses_attributes { "@" } else { "" };
        fields.into_iter().for_each(|field| self.add(field, &format!("{prefix}{}", field.name())));
    }

    /// Does nothing if either is taken.
    pub(crate) fn add(&mut self, field: Field, source: &str) {
        if self.source(field).is_none() && self.field(source).is_none() {
            self.0.push((field, source.into()));
        }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (Field, &str)> {
        self.0.iter().map(|(field, source)| (*field, source.as_str()))
    }

    pub(crate) fn source(&self, field: Field) -> Option<&str> {
        self.iter().find(|(known, _)| *known == field).map(|(_, source)| source)
    }

    pub(crate) fn field(&self, source: &str) -> Option<Field> {
        self.iter().find(|(_, known)| *known == source).map(|(field, _)| field)
    }

    /// The pair that `field` is in, if only one of the two has a source; and that one.
    pub(crate) fn shared(&self, field: Field) -> Option<(FieldPair, Field)> {
        let pair = FieldPair::of(field)?;
        let holder = pair.0.into_iter().find(|half| self.source(*half).is_some())?;
        self.source(pair.other(holder)).is_none().then_some((pair, holder))
    }

    /// The fields that the source of `field` holds.
    pub(crate) fn held_with(&self, field: Field) -> Vec<Field> {
        self.shared(field).map_or(vec![field], |(pair, _)| pair.0.to_vec())
    }

    /// The part of the mapping whose sources are among `candidates`.
    pub(crate) fn present(&self, candidates: &[SourceGuess]) -> Self {
        let is_there = |source: &str| candidates.iter().any(|candidate| candidate.source == source);
        Self(self.0.iter().filter(|(_, source)| is_there(source)).cloned().collect())
    }

    pub(crate) fn to_node(&self) -> Node {
        Node::element(
            FIELDS_FIELD,
            self.iter().map(|(field, source)| Node::leaf(field.name(), source)),
        )
    }

    /// The `[fields]` table that makes a reader arrive at exactly this mapping.
    pub(crate) fn to_overrides(&self, entries: Option<Vec<Str>>) -> BTreeMap<String, String> {
        let sources =
            Field::all().map(|field| (field.name(), self.source(field).unwrap_or("").to_owned()));
        let all = sources.chain(entries.map(|entries| (ENTRY_KEY, entries.join("|"))));
        all.map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// What was matched to what, and what was not. Our own names and the labels need no word.
    pub(crate) fn notes(&self, candidates: &[SourceGuess]) -> Vec<Diagnostic> {
        const MAX_LISTED: usize = 12;
        let present = self.present(candidates);
        let is_plain = |field: Field, source: &str| {
            self.held_with(field).iter().any(|held| [held.name(), held.label()].contains(&source))
        };
        let (mut matched, mut absent) = (Vec::new(), Vec::new());
        for (field, source) in self.iter().filter(|(field, source)| !is_plain(*field, source)) {
            let fields =
                wording::series(self.held_with(field).iter().map(|held| held.name()), "and");
            if present.source(field).is_some() {
                matched.push(format!("`{source}` as {fields}"));
            } else {
                absent.push(format!("`{source}`"));
            }
        }
        let others = candidates.iter().filter(|candidate| self.field(&candidate.source).is_none());
        let mut others: Vec<_> =
            others.map(|candidate| format!("`{}`", candidate.source)).collect();
        if others.len() > MAX_LISTED {
            others[MAX_LISTED] = format!("{} more", others.len() - MAX_LISTED);
            others.truncate(MAX_LISTED + 1);
        }
        let lines = [
            ("read", matched, "", None),
            ("the map names", absent, ", which no entry has", None),
            ("kept, but not recognised:", others, "", Some(Flag::Map.which("can name fields"))),
        ];
        let filled = lines.into_iter().filter(|(_, list, ..)| !list.is_empty());
        let note = |(lead, list, end, remedy): (_, Vec<_>, _, Option<_>)| Diagnostic {
            remedies: remedy.into_iter().collect(),
            ..Diagnostic::note("read-as", format!("{lead} {}{end}", list.join(", ")))
        };
        filled.map(note).collect()
    }
}
