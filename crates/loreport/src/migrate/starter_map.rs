//! Writes the map that `--write-map` asks for: the decisions made so far, and those still open.

use std::collections::BTreeMap;
use std::path::Path;

use loreport_ir::entry::Ledger;
use loreport_ir::limits::STORED_VERSION;
use loreport_ir::map::{DEFAULTS, Map, Table, Word};
use loreport_ir::{Diagnostic, Result};
use loreport_report::losses::Losses;
use loreport_report::printable;

use super::read_map;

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

/// Refuses to overwrite a file that holds anything which the starter will not repeat.
pub(super) fn require_replaceable(path: &Path, kept: &Map) -> Result<()> {
    let is_repeated = |old: Map| {
        let is_kept = |table, key: &str, word: &Word| {
            kept.word(table, key).is_some_and(|it| it.text == word.text)
        };
        old.fields.iter().all(|(name, own)| kept.fields.get(name) == Some(own))
            && Table::ALL
                .iter()
                .all(|&table| old.pairs(table).all(|(key, word)| is_kept(table, key, word)))
    };
    if !path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0)
        || read_map(path).is_ok_and(is_repeated)
    {
        return Ok(());
    }
    Err(Diagnostic::error("needs-force", "not overwritten: what it holds would be lost")
        .help("give it as --map too, which keeps its decisions; --force overwrites it")
        .in_file(path.display())
        .into())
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
