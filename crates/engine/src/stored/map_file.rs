//! Reads the TOML file given with `--map`. Every mistake is reported with its line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use loreport_ir::map::{DEFAULTS, Map, MapTable, TableChoice, Word};
use loreport_ir::{Diagnostic, Error, Format, Node, Result, Span, limits, wording};
use loreport_syntax::Source;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Context, ReadOptions};

const VERSION_KEY: &str = "loreport";
const FIELDS: &str = "fields";
const TABLE: &str = "table";
const RENAME: &str = "rename";
const TABLE_KEYS: [&str; 9] =
    ["sheet", "range", "header", "skip", "keep", "kind", "hidden", FIELDS, RENAME];
const RECORDS: &str = "records";
const RECORDS_KEYS: [&str; 3] = ["at", "key", "label"];

/// More mistakes than this mean that the file is no map, and listing them would not help.
const MAX_MISTAKES: usize = 20;

/// Reads the map at `path`. Without a path, the map is empty.
pub(crate) fn read_map(context: Context<'_>, path: Option<&Path>) -> Result<Map> {
    let Some(path) = path else { return Ok(Map::default()) };
    let source =
        Context { files: context.own_files, ..context }.read(path).and_then(Source::decode);
    let map = source.and_then(|source| parse(path.display().to_string(), source.text));
    map.map_err(|error| error.in_file(path.display()))
}

/// The map that leads from other games' words to those of `format`.
pub(crate) fn built_in_map(format: &dyn Format) -> Map {
    let Some(text) = format.migration().built_in_map() else { return Map::default() };
    parse(String::new(), text.to_owned()).expect("a built-in map is valid")
}

pub(crate) fn parse(file: String, text: String) -> Result<Map> {
    let source = Arc::new((file, text));
    let map = Map { source: Some(Arc::clone(&source)), ..Map::default() };
    let mut reader = MapReader { map, mistakes: Vec::new() };
    match DeTable::parse(&source.1) {
        Ok(root) => reader.root(root.get_ref())?,
        Err(error) => reader.mistake(
            invalid(format!("this is not valid TOML: {}", error.message()))
                .help("write `\"old word\" = \"new word\"` under a heading such as `[tags]`"),
            error.span().unwrap_or_default(),
        ),
    }
    let MapReader { map, mut mistakes } = reader;
    if mistakes.is_empty() {
        return Ok(map);
    }
    mistakes.sort_by_key(|(_, span)| span.start);
    let shown = mistakes.into_iter().take(MAX_MISTAKES);
    Err(Error::failure(shown.map(|(problem, span)| map.locate(problem, span)).collect()))
}

fn invalid(message: String) -> Diagnostic {
    Diagnostic::error("invalid-map", message)
}

/// The mistake of using `name` where only `known` will do.
fn unknown(what: &str, name: &str, known: &[&str]) -> Diagnostic {
    invalid(format!("a map has no {what} `{name}`"))
        .help(format!("use {}", wording::series(known, "or")))
        .suggest(name, known.iter().copied())
}

struct MapReader {
    map: Map,
    mistakes: Vec<(Diagnostic, Span)>,
}

impl MapReader {
    fn mistake(&mut self, problem: Diagnostic, place: Range<usize>) {
        self.mistakes.push((problem, Span::new(0, place)));
    }

    fn root(&mut self, root: &DeTable<'_>) -> Result<()> {
        self.version(root.get(VERSION_KEY))?;
        for (key, value) in root.iter().filter(|(key, _)| key.get_ref() != VERSION_KEY) {
            let name: &str = key.get_ref();
            if name == TABLE {
                let entries = value
                    .get_ref()
                    .as_array()
                    .map_or(std::slice::from_ref(value), |entries| &entries[..]);
                entries.iter().for_each(|entry| self.choice(entry));
                continue;
            }
            let table = MapTable::named(name);
            match (value.get_ref().as_table(), table) {
                (Some(entries), Some(table)) => self.table(table, "", entries),
                (Some(entries), None) if name == FIELDS => self.map.fields = self.fields(entries),
                (Some(entries), None) if name == RECORDS => self.records("", entries),
                (Some(_), None) => {
                    let known = [&MapTable::ALL.map(MapTable::name)[..], &[FIELDS, RECORDS, TABLE]]
                        .concat();
                    self.mistake(unknown("table", name, &known), key.span());
                }
                (None, _) => self.mistake(
                    invalid(format!("`{name}` stands outside any table"))
                        .help("put it under a heading such as `[tags]` or `[defaults]`"),
                    key.span(),
                ),
            }
        }
        Ok(())
    }

    /// A newer map may have tables that this release lacks, so its version is the only complaint.
    fn version(&mut self, value: Option<&Spanned<DeValue<'_>>>) -> Result<()> {
        let place = value.map(Spanned::span).unwrap_or_default();
        let number = value.and_then(|stated| stated.get_ref().as_integer()?.as_str().parse().ok());
        let Some(number) = number else {
            let problem = invalid("this map lacks its version".to_owned());
            self.mistake(problem.help("make `loreport = 1` its first line"), place);
            return Ok(());
        };
        let span = Span::new(0, place);
        limits::require_known_version("map", number)
            .map_err(|error| error.map(|problem| self.map.locate(problem, span)))
    }

    fn fields(&mut self, entries: &DeTable<'_>) -> BTreeMap<String, String> {
        // An empty name counts here: it says that nothing holds the field.
        let entries = entries.iter().map(|(key, value)| {
            let name = self.word(key.get_ref(), value).map(|word| word.text);
            (key.get_ref().to_string(), name.unwrap_or_default())
        });
        entries.collect()
    }

    /// Reads one `[[table]]`.
    fn choice(&mut self, entry: &Spanned<DeValue<'_>>) {
        let Some(settings) = entry.get_ref().as_table() else {
            return self.mistake(
                invalid("write `[[table]]` on a line of its own".to_owned()),
                entry.span(),
            );
        };
        let mut choice = TableChoice::default();
        for (key, value) in settings {
            let name: &str = key.get_ref();
            match (name, value.get_ref()) {
                ("sheet", _) => choice.sheet = self.word(name, value).map(|word| word.text),
                ("kind", _) => choice.kind = self.word(name, value).map(|word| word.text),
                ("range", _) => choice.range = self.word(name, value).map(|word| word.text),
                ("header", _) => choice.header = self.rows(value).pop(),
                ("skip", _) => choice.skip = self.rows(value),
                ("keep", _) => choice.keep = self.rows(value),
                ("hidden", DeValue::Boolean(hidden)) => choice.hidden = *hidden,
                ("hidden", _) => {
                    self.mistake(invalid("`hidden` is true or false".to_owned()), value.span())
                }
                (FIELDS, DeValue::Table(entries)) => choice.fields = self.fields(entries),
                (RENAME, DeValue::Table(entries)) => choice.rename = self.fields(entries),
                _ => self.mistake(unknown("setting", name, &TABLE_KEYS), key.span()),
            }
        }
        self.map.choices.push(choice);
    }

    /// The number of a row, or a list of them.
    fn rows(&mut self, value: &Spanned<DeValue<'_>>) -> Vec<u32> {
        let items =
            value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| &items[..]);
        let numbers = items.iter().map(|item| item.get_ref().as_integer()?.as_str().parse().ok());
        numbers.collect::<Option<_>>().unwrap_or_else(|| {
            self.mistake(
                invalid("a row is named by its number, as in `[3, 7]`".to_owned()),
                value.span(),
            );
            Vec::new()
        })
    }

    /// Reads `[records]`, or with a `kind` one of its tables, such as `[records.totem]`.
    fn records(&mut self, kind: &str, entries: &DeTable<'_>) {
        let mut settings = Vec::new();
        for (key, value) in entries {
            let name: &str = key.get_ref();
            match value.get_ref().as_table() {
                Some(entries) if kind.is_empty() => self.records(name, entries),
                _ if RECORDS_KEYS.contains(&name) => {
                    let word = match value.get_ref() {
                        DeValue::Array(fields) => self.joined(name, fields, value.span()),
                        _ => self.word(name, value),
                    };
                    settings.extend(word.map(|word| Node::leaf(name, word.text).at(word.span)));
                }
                _ => self.mistake(unknown("setting", name, &RECORDS_KEYS), key.span()),
            }
        }
        if !settings.is_empty() {
            self.map.records.push(Node::map(kind, settings));
        }
    }

    fn table(&mut self, table: MapTable, prefix: &str, entries: &DeTable<'_>) {
        for (key, value) in entries {
            let name = format!("{prefix}{}", key.get_ref());
            let default =
                DEFAULTS.iter().find(|shared| table == MapTable::Defaults && shared.0 == name);
            // Any field can have a default, and whether there is such a field is judged later.
            let is_slip = wording::closest(&name, DEFAULTS.map(|(shared, _)| shared)).is_some();
            let may_be_list =
                table == MapTable::Defaults && default.is_none_or(|&(_, is_list)| is_list);
            let words: Vec<_> = match value.get_ref() {
                _ if table == MapTable::Defaults && default.is_none() && is_slip => {
                    self.mistake(
                        unknown("default", &name, &DEFAULTS.map(|shared| shared.0)),
                        key.span(),
                    );
                    continue;
                }
                DeValue::Table(entries) if table == MapTable::Ids && prefix.is_empty() => {
                    self.table(table, &format!("{name}."), entries);
                    continue;
                }
                DeValue::Array(items) if may_be_list => {
                    items.iter().filter_map(|item| self.word(&name, item)).collect()
                }
                _ => self.word(&name, value).into_iter().collect(),
            };
            if !words.is_empty() {
                self.map.tables.entry(table).or_default().insert(name, words);
            }
        }
    }

    /// Several fields as one word: `name + level`.
    fn joined(
        &mut self,
        key: &str,
        fields: &[Spanned<DeValue<'_>>],
        place: Range<usize>,
    ) -> Option<Word> {
        let words: Vec<_> =
            fields.iter().filter_map(|field| Some(self.word(key, field)?.text)).collect();
        (!words.is_empty()).then(|| Word { text: words.join(" + "), span: Span::new(0, place) })
    }

    /// The value as text, unless it is empty or a mistake.
    fn word(&mut self, key: &str, value: &Spanned<DeValue<'_>>) -> Option<Word> {
        let text = match value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(number) if number.radix() == 10 => number.as_str().to_owned(),
            other => {
                let message = format!("`{key}` holds a TOML {}, not a word", other.type_str());
                let help = "give text in quotes or a whole number; quote a key that has a dot";
                self.mistake(invalid(message).help(help), value.span());
                return None;
            }
        };
        (!text.is_empty()).then(|| Word { text, span: Span::new(0, value.span()) })
    }
}

impl ReadOptions {
    /// The map, in which the `sheet` is the one table that is chosen.
    pub(crate) fn map(&self, context: Context<'_>) -> Result<Map> {
        let mut map = read_map(context, self.map.as_deref())?;
        if let Some(sheet) = &self.sheet {
            map.choices.retain(|choice| {
                choice.sheet.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(sheet))
            });
            map.choices.extend(map.choices.is_empty().then(TableChoice::default));
            map.choices.iter_mut().for_each(|choice| choice.sheet = Some(sheet.clone()));
        }
        Ok(map)
    }
}
