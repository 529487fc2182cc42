//! Writes the map that `--write-map` asks for: the decisions made so far, and those still open.

use std::collections::BTreeMap;
use std::path::Path;

use loreport_ir::entry::Ledger;
use loreport_ir::limits::STORED_VERSION;
use loreport_ir::map::{DEFAULTS, Map, Table, Word};
use loreport_report::losses::Losses;
use loreport_report::printable;

use crate::context::{Context, Reads};
use crate::map_file::read_map;

pub(super) fn write(ledger: &Ledger<'_>, losses: &Losses) -> String {
    let mut out = format!(
        "# A map from {} to {}. Fill in the empty values and pass it with --map.\n\
         # A value that stays empty decides nothing.\n\
         loreport = {STORED_VERSION}\n",
        losses.from, losses.to
    );
    if !ledger.map.fields.is_empty() {
        out += "\n[fields]\n";
        out.extend(ledger.map.fields.iter().map(|(name, own)| line(name, &quoted(own))));
    }
    for table in Table::ALL {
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
pub(super) fn repeats_all_of(context: Context<'_>, path: &Path, kept: &Map) -> bool {
    if !context.has_content(path) {
        return true;
    }
    // Looking at the file must not make it count as an input.
    let reads = Reads::default();
    let Ok(old) = read_map(Context { reads: &reads, ..context }, Some(path)) else { return false };
    context.will_replace(path);
    let is_kept = |table, key: &str, word: &Word| {
        kept.word(table, key).is_some_and(|kept| kept.text == word.text)
    };
    old.fields.iter().all(|(name, own)| kept.fields.get(name) == Some(own))
        && Table::ALL
            .iter()
            .all(|&table| old.pairs(table).all(|(key, word)| is_kept(table, key, word)))
}

fn line(key: &str, value: &str) -> String {
    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    let key =
        if !key.is_empty() && key.chars().all(is_bare) { key.to_owned() } else { quoted(key) };
    format!("{key} = {value}\n")
}

fn value(table: Table, key: &str, words: &[Word]) -> String {
    let is_list = table == Table::Defaults && DEFAULTS.contains(&(key, true));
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
