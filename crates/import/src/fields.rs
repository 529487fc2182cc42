//! The fields that a column may hold: those that the format declares or knows, and those that the
//! target's records show.

use foldhash::HashMap;
use loreport_ir::columns::{CellType, IdStyle};
use loreport_ir::headings::{Clue, Kind, Sureness, Values};
use loreport_ir::map::MapTable;
use loreport_ir::wording::{self, fold, singular};
use loreport_ir::{Diagnostic, Number, Schema};
use loreport_sheet::Headings;
use uuid::Uuid;

use crate::{Goal, references};

/// With fewer records than this, a field that all of them have may still be optional.
const ENOUGH_RECORDS: usize = 10;

/// A longer text is no word of a vocabulary, and folding a whole description takes time.
const LONGEST_WORD: usize = 200;

/// The fields of one kind of record.
pub(crate) struct Fields<'a> {
    pub(crate) target: Goal<'a>,
    pub(crate) kind: &'a Kind,
    pub(crate) headings: Headings<'a>,
    /// In their usual order.
    pub(crate) all: Vec<WantedField>,
    /// Whether a map may name any field, since neither the format nor a record says which there are.
    takes_any: bool,
    /// Whether a column that holds none of these is kept, as a field of its own.
    pub(crate) is_open: bool,
}

pub(crate) struct WantedField {
    pub(crate) key: String,
    pub(crate) clue: Option<Clue>,
    pub(crate) vocabulary: Vec<String>,
    pub(crate) is_required: bool,
    /// The position of each word of the vocabulary, by its folded singular.
    stems: HashMap<String, usize>,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(target: Goal<'a>, schema: &'a dyn Schema, kind: &'a Kind) -> Self {
        let Goal { format, model, map, .. } = target;
        let locale = map.word(MapTable::Defaults, "locale").map(|word| word.text.as_str());
        let headings = Headings::new(format, model, schema, &kind.name, locale);
        let learned =
            loreport_shape::Field::learn(model.of_kind(&kind.name).map(|record| &record.fields));
        let is_declared = format.tabular().kinds(model.dialect).contains(&kind.name.as_str());
        let takes_any = format.about().is_fallback
            || (!is_declared && kind.file.is_empty() && learned.count() == 0);
        let is_open = format.about().is_fallback
            || format.about().extensions.contains(&"csv")
            || (takes_any && target.kind.is_some());
        let mut fields = Self { target, kind, headings, all: Vec::new(), takes_any, is_open };
        for clue in format.migration().clues(model.dialect, kind) {
            let field =
                fields.entry(fields.exact(clue.field).unwrap_or_else(|| clue.field.to_owned()));
            field.vocabulary.extend(clue.words.iter().map(|word| (*word).to_owned()));
            field.is_required |= clue.is_required;
            field.clue.get_or_insert(clue);
        }
        let declared: Vec<_> =
            fields.headings.declared().map(|(key, words)| (key, words.to_vec())).collect();
        for (key, words) in declared {
            fields.entry(key).vocabulary.extend(words);
        }
        for child in learned.children().iter().filter(|child| !child.name().starts_with('#')) {
            // A field that is spread over several columns has none of its own.
            let name = child.name();
            if fields.get(name).is_none()
                && fields.all.iter().any(|field| fields.headings.top_level(&field.key) == name)
            {
                continue;
            }
            let is_id = fields.headings.id_style(name).is_some();
            let field = fields.entry(name.to_owned());
            field.is_required |=
                !is_id && child.is_always_present() && learned.count() >= ENOUGH_RECORDS;
            field.vocabulary.extend(child.vocabulary().into_iter().map(str::to_owned));
        }
        for field in &mut fields.all {
            field.stems = field
                .vocabulary
                .iter()
                .enumerate()
                .rev()
                .map(|(position, word)| (singular(&fold(word)), position))
                .collect();
            field.stems.remove("");
        }
        fields
    }

    pub(crate) fn get(&self, key: &str) -> Option<&WantedField> {
        self.all.iter().find(|field| field.key == key)
    }

    /// The field whose cells look so, if there is one.
    pub(crate) fn holding(&self, is_it: impl Fn(Values) -> bool) -> Option<&WantedField> {
        self.all.iter().find(|field| is_it(field.values()))
    }

    pub(crate) fn category(&self) -> Option<&WantedField> {
        self.all
            .iter()
            .find(|field| field.table() == Some(MapTable::Categories))
            .or_else(|| self.get("category"))
    }

    fn entry(&mut self, key: String) -> &mut WantedField {
        let position = self.all.iter().position(|field| field.key == key).unwrap_or_else(|| {
            self.all.push(WantedField {
                key,
                clue: None,
                vocabulary: Vec::new(),
                is_required: false,
                stems: HashMap::default(),
            });
            self.all.len() - 1
        });
        &mut self.all[position]
    }

    /// The field that `heading` is the own name of.
    pub(crate) fn exact(&self, heading: &str) -> Option<String> {
        let folded = fold(heading);
        self.headings.field(heading).or_else(|| {
            Some(
                self.all
                    .iter()
                    .find(|field| !field.key.starts_with('#') && fold(&field.key) == folded)?
                    .key
                    .clone(),
            )
        })
    }

    /// The field that `key` means in the map's `table`: `source` and `book` are both Chummer's.
    pub(crate) fn named(&self, key: &str, table: &str) -> Result<String, Diagnostic> {
        let by_clue = self.all.iter().filter_map(|field| {
            let (sureness, rank) = field.clue.as_ref()?.judge(key)?;
            (sureness == Sureness::Likely).then_some((rank, &field.key))
        });
        match (self.exact(key), by_clue.min()) {
            (Some(own), _) => Ok(own),
            (None, Some((_, own))) if !self.takes_any || key == "book" => Ok(own.clone()),
            _ if self.takes_any => Ok(key.to_owned()),
            _ => {
                let known = self.all.iter().map(|field| field.key.as_str());
                let message = format!(
                    "the map's [{table}] has `{key}`, which is no {} field",
                    self.kind.name
                );
                let problem = Diagnostic::error("unknown-field", message)
                    .help(format!("use {}", wording::series(known.clone(), "or")));
                Err(problem.suggest(key, known))
            }
        }
    }

    /// Whether `text` could be meant for the field with this key, if need be through the map.
    pub(crate) fn accepts(&self, key: &str, text: &str) -> bool {
        let clue = self.get(key).and_then(|field| field.clue.as_ref());
        let respelled = clue.and_then(|clue| (clue.respell)(text));
        let text = respelled.as_deref().unwrap_or(text);
        let (reads, has_digit) = (
            || self.headings.read(key, text).is_ok(),
            text.contains(|letter: char| letter.is_ascii_digit()),
        );
        match (self.headings.id_style(key), clue.map(|clue| clue.values)) {
            (Some(IdStyle::Guid), _) => Uuid::try_parse(text).is_ok(),
            (Some(IdStyle::NextInteger), _) => Number::parse(text).is_some(),
            (Some(_), _) => {
                !text.starts_with(char::is_uppercase)
                    && !text.contains(' ')
                    && text.contains(char::is_alphabetic)
                    && reads()
            }
            (_, Some(Values::Numbers | Values::Prices)) => {
                has_digit && text.split_whitespace().count() < 8
            }
            (_, Some(Values::Pages)) => has_digit || references::split(text).is_some(),
            (_, Some(Values::Notation(recognises))) => recognises(text),
            (_, Some(Values::Names | Values::Prose)) => text.contains(char::is_alphabetic),
            (_, Some(Values::Tree)) => {
                clue.is_some_and(|clue| clue.rules.is_some()) || self.is_notation(key, text)
            }
            _ => clue.is_some_and(|clue| clue.table.is_some()) || reads(),
        }
    }

    /// Whether `text` is nested fields as loreport writes them, and no sentence.
    pub(crate) fn is_notation(&self, key: &str, text: &str) -> bool {
        let first = text.split([':', '(']).next().filter(|first| first.len() < text.len());
        first.is_some_and(|first| {
            !first.contains(|letter: char| letter.is_uppercase() || letter == ' ')
        }) && self.headings.read(key, text).is_ok()
    }

    /// The field's own spelling of `word`, if that is one of its words in any case, number or language.
    pub(crate) fn own_word<'w>(&'w self, field: &'w WantedField, word: &'w str) -> Option<&'w str> {
        if word.len() > LONGEST_WORD {
            return None;
        }
        let by_stem = || Some(&field.vocabulary[*field.stems.get(&singular(&fold(word)))?]);
        let listed =
            field.vocabulary.iter().find(|own| *own == word).or_else(by_stem).map(String::as_str);
        let translated = || self.target.glossary?.get(self.kind.file, &field.key, word);
        listed.or_else(translated).or_else(|| {
            (self.is_spelled(field) && self.headings.read(&field.key, word).is_ok()).then_some(word)
        })
    }

    /// Whether the format reads the field's cells itself, and so knows all of its words.
    pub(crate) fn is_spelled(&self, field: &WantedField) -> bool {
        matches!(self.headings.cell_type(&field.key), CellType::Spelled(_))
    }

    /// Whether one cell of the field may list several words.
    pub(crate) fn is_list(&self, field: &WantedField) -> bool {
        matches!(self.headings.cell_type(&field.key), CellType::List | CellType::Spelled(_))
    }
}

impl WantedField {
    /// The table of the map that translates this field's words.
    pub(crate) fn table(&self) -> Option<MapTable> {
        self.clue.as_ref()?.table
    }

    pub(crate) fn values(&self) -> Values {
        self.clue.as_ref().map_or(Values::Any, |clue| clue.values)
    }

    /// The sets of other spellings of its words, each as a lookup.
    pub(crate) fn codes(&self) -> impl Iterator<Item = impl Fn(&str) -> Option<&'static str>> {
        self.clue.iter().flat_map(|clue| clue.codes).map(|set| {
            move |word: &str| {
                let folded = fold(word);
                set.split('|')
                    .filter_map(|pair| pair.split_once('='))
                    .find(|(code, _)| fold(code) == folded)
                    .map(|(_, own)| own)
            }
        })
    }
}
