//! Writes the map that `--write-map` asks for: the decisions made so far, and those still open.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashSet;
use loreport_import::{ColumnMatch, JOINER, TableMatch};
use loreport_ir::Result;
use loreport_ir::entry::Ledger;
use loreport_ir::headings::Sureness;
use loreport_ir::limits::STORED_VERSION;
use loreport_ir::map::TableChoice;
use loreport_ir::map::{DEFAULTS, Map, MapTable, Word};
use loreport_ir::wording::{series, shorten};
use loreport_report::notes::Risk;
use loreport_report::printable;

use crate::stored::map_file::read_map;
use crate::{Context, Destination};

/// What a starter map is made from.
pub(crate) struct Starter<'a> {
    /// What it leads from and to.
    pub(crate) title: String,
    /// The sheets whose columns have been matched.
    pub(crate) tables: &'a [TableMatch],
    pub(crate) ledger: &'a Ledger<'a>,
}

impl Starter<'_> {
    /// How many keys are still to be decided.
    pub(crate) fn open_count(&self) -> usize {
        let Ledger { questions, map, .. } = self.ledger;
        let keys =
            questions.iter().flat_map(|(table, keys)| keys.keys().map(move |key| (*table, key)));
        keys.filter(|(table, key)| map.word(*table, key).is_none()).count()
    }

    /// The text, unless writing it to `path` would lose decisions.
    pub(crate) fn text_for(&self, destination: &Destination<'_>, path: &Path) -> Result<String> {
        let context = destination.context;
        let mut text = comment(&format!(
            "A map from {}. Fill in the empty values and pass it with --map.",
            self.title
        ));
        text +=
            &format!("# A value that stays empty decides nothing.\nloreport = {STORED_VERSION}\n");
        text.extend([recipe(self.tables, self.ledger.map), vocabulary(self.ledger)]);
        let is_unedited =
            context.has_content(path) && context.peek(path).is_ok_and(|old| old == text.as_bytes());
        if !repeats_all_of(context, path, self.ledger.map) && !is_unedited {
            destination.permit(path, Risk::MapDecisions)?;
        }
        Ok(text)
    }
}

/// The tables and their columns. A sole table needs no entry of its own, and the user's entries stay as they are.
fn recipe(tables: &[TableMatch], map: &Map) -> String {
    let section = |name: &str, lines: String| {
        if lines.is_empty() { lines } else { format!("\n[{name}]\n{lines}") }
    };
    if tables.len() <= 1 && map.choices.is_empty() {
        return section("fields", fields(tables, &map.fields));
    }
    let proposed =
        tables.iter().enumerate().filter(|_| map.choices.is_empty()).map(|(position, table)| {
            // The last table of a sheet may grow.
            let is_last = tables[position + 1..].iter().all(|later| later.sheet != table.sheet);
            let range = table
                .range
                .trim_end_matches(|letter: char| is_last && letter.is_ascii_digit())
                .to_owned();
            let is_sole = tables.iter().filter(|other| other.sheet == table.sheet).count() == 1;
            let kind = table.kind_in_map();
            (
                TableChoice {
                    sheet: Some(table.sheet.clone()),
                    range: (!is_sole).then_some(range),
                    kind: Some(kind.to_owned()),
                    ..TableChoice::default()
                },
                std::slice::from_ref(table),
            )
        });
    let own = map.choices.iter().map(|choice| {
        (choice.clone(), if map.choices.len() == 1 && tables.len() == 1 { tables } else { &[] })
    });
    let entries = own.chain(proposed).map(|(choice, table)| {
        entry(&choice)
            + &section("table.fields", fields(table, &choice.fields))
            + &section("table.rename", fields(&[], &choice.rename))
    });
    section("fields", fields(&[], &map.fields)) + &entries.collect::<String>()
}

fn entry(
    TableChoice { sheet, range, header, skip, keep, kind, hidden, .. }: &TableChoice,
) -> String {
    let rows = |rows: &[u32]| (!rows.is_empty()).then(|| format!("{rows:?}"));
    let [sheet, range, kind] = [sheet, range, kind].map(|text| text.as_deref().map(quoted));
    let settings = [
        ("sheet", sheet),
        ("range", range),
        ("header", header.map(|row| row.to_string())),
        ("skip", rows(skip)),
        ("keep", rows(keep)),
        ("kind", kind),
        ("hidden", hidden.then(|| true.to_string())),
    ];
    let lines = settings.into_iter().filter_map(|(key, value)| Some(line(key, &value?)));
    format!("\n[[table]]\n{}", lines.collect::<String>())
}

/// The lines of a `[fields]` table: what has been `decided`, what has been guessed, and what is left on
/// either side.
fn fields(tables: &[TableMatch], decided: &BTreeMap<String, String>) -> String {
    let described = |column: &ColumnMatch| {
        let samples: Vec<_> = column.samples.iter().map(|value| quoted(&shorten(value))).collect();
        samples.join(", ")
    };
    let mut out: String = decided.iter().map(|(key, own)| line(key, &quoted(own))).collect();
    let mut keys: HashSet<_> = decided.keys().collect();
    for table in tables {
        for column in &table.columns {
            if let Some((field, sureness)) = &column.guess
                && *sureness != Sureness::Named
                && keys.insert(field)
            {
                let doubt = if sureness.is_sure() { "" } else { "Only a guess, so check it. " };
                out += &comment(&format!("{doubt}{}", described(column)));
                let same_field = table.columns.iter().filter(|other| other.guess == column.guess);
                let headings: Vec<_> = same_field.map(|other| other.heading.as_str()).collect();
                out += &line(field, &quoted(&headings.join(JOINER)));
            }
        }
        let wanted: String = (table.wanted.iter())
            .filter(|field| keys.insert(field))
            .map(|field| line(field, &quoted("")))
            .collect();
        if !wanted.is_empty() {
            out += &comment(
                "Still wanted. Give each its column, or several as \"A + B\", or a value under \
                 [defaults].",
            );
            out += &wanted;
        }
        let spare: Vec<_> = table.unmatched().filter(|column| column.guess.is_none()).collect();
        if !spare.is_empty() {
            let free = series(table.fields.iter().filter(|field| !keys.contains(field)), "or");
            let free = if free.is_empty() { "none" } else { &free };
            out += &comment(&format!("These columns are not matched. Free fields: {free}."));
        }
        for column in spare {
            out += &comment(&format!("FIELD = {}: {}", quoted(&column.heading), described(column)));
        }
    }
    out
}

/// The other tables.
fn vocabulary(ledger: &Ledger<'_>) -> String {
    let mut out = String::new();
    for table in MapTable::ALL {
        // Keys that share their advice stand together under it, after the decisions.
        let mut groups: BTreeMap<&str, String> = BTreeMap::new();
        for (key, words) in ledger.map.tables.get(&table).into_iter().flatten() {
            *groups.entry("").or_default() += &line(key, &value(table, key, words));
        }
        for (key, advice) in ledger.questions.get(&table).into_iter().flatten() {
            if ledger.map.word(table, key).is_none() {
                *groups.entry(advice).or_default() += &line(key, &value(table, key, &[]));
            }
        }
        for (old, new) in ledger.built_in_uses.pairs(table) {
            let advice = "the built-in map does this; to choose otherwise, remove a line's #";
            *groups.entry(advice).or_default() += &format!("# {}", line(old, &quoted(&new.text)));
        }
        if !groups.is_empty() {
            out += &format!("\n[{}]\n", table.name());
        }
        for (advice, lines) in groups {
            out.extend([comment(advice), lines]);
        }
    }
    out
}

/// Whether a starter that has the decisions of `kept` repeats all that the file at `path` holds. A
/// map at `path` may then be replaced, even if it is the one in use.
fn repeats_all_of(context: Context<'_>, path: &Path, kept: &Map) -> bool {
    if !context.has_content(path) {
        return true;
    }
    let Ok(old) = context.aside(|context| read_map(context, Some(path))) else { return false };
    context.will_replace(path);
    let is_kept = |table, key: &str, word: &Word| {
        kept.word(table, key).is_some_and(|kept| kept.text == word.text)
    };
    old.choices.iter().all(|choice| kept.choices.contains(choice))
        && old.fields.iter().all(|(name, own)| own.is_empty() || kept.fields.get(name) == Some(own))
        && MapTable::ALL
            .iter()
            .all(|&table| old.pairs(table).all(|(key, word)| is_kept(table, key, word)))
}

fn line(key: &str, value: &str) -> String {
    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    let key =
        if !key.is_empty() && key.chars().all(is_bare) { key.to_owned() } else { quoted(key) };
    format!("{key} = {value}\n")
}

fn value(table: MapTable, key: &str, words: &[Word]) -> String {
    let is_list =
        words.len() > 1 || (table == MapTable::Defaults && DEFAULTS.contains(&(key, true)));
    let words: Vec<_> = words.iter().map(|word| quoted(&word.text)).collect();
    match words.first() {
        _ if is_list => format!("[{}]", words.join(", ")),
        Some(word) => word.clone(),
        None => quoted(""),
    }
}

/// JSON's escapes are TOML's too, except that TOML also wants DEL escaped.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7F}', "\\u007F")
}

fn comment(text: &str) -> String {
    const WIDTH: usize = 96;
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("# {word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
