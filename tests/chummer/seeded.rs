//! How well `check` judges records that it has not learned from.
//!
//! Real records are taken out of each large table of a release and offered as a layer, once as they
//! are and once with one mistake in each. `docs/checking.md` gives the figures that this prints.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use roxmltree::Node;

use crate::support::{Scratch, corpus, files_under};

/// A section with at least this many records is a large table.
const LARGE: usize = 50;

/// One record in this many is taken out.
const ONE_IN: usize = 10;

/// Changes a range of a record's text to other text.
type Edit = (Range<usize>, String);

/// A kind of mistake, and the edits that would make it in a record, given the rest of its table.
type Mistake = (&'static str, fn(Node, &Table) -> Vec<Edit>);

const MISTAKES: [Mistake; 10] = [
    ("missing field", |record, table| {
        let fields = fields(record).filter(|field| table.uses_of(*field).len() == table.size);
        fields.map(|field| (field.range(), String::new())).collect()
    }),
    ("misspelt field", |record, table| {
        let fields = fields(record).filter(|field| table.uses_of(*field).len() >= 5);
        let rename = |field: Node| {
            let (name, text) =
                (field.tag_name().name(), &field.document().input_text()[field.range()]);
            let wrong = misspelt(name);
            let opened = text.replacen(name, &wrong, 1);
            let closed =
                opened.strip_suffix(&format!("</{name}>")).map(|rest| format!("{rest}</{wrong}>"));
            (field.range(), closed.unwrap_or(opened))
        };
        fields.filter(|field| field.tag_name().name().len() > 3).map(rename).collect()
    }),
    ("misspelt word", |record, table| {
        let is_word = |field: &Node| {
            let uses = table.uses_of(*field);
            let words: BTreeSet<_> = uses.iter().collect();
            let text = text(*field);
            words.len() <= 40
                && words.len() * 3 <= uses.len()
                && words.contains(&text)
                && is_name(text)
        };
        fields(record)
            .filter(is_word)
            .map(|field| with_text(field, &misspelt(text(field))))
            .collect()
    }),
    ("word for a number", |record, table| in_numbers(record, table, |_| "two".into())),
    ("comma and currency", |record, table| in_numbers(record, table, |_| "1,200¥".into())),
    ("dash for a minus", |record, table| in_numbers(record, table, |_| "–1".into())),
    ("unclosed bracket", |record, table| in_numbers(record, table, |text| format!("({text}"))),
    ("text for nested", |record, table| {
        let is_nested = |field: &Node| {
            let uses = table.uses_of(*field);
            field.first_element_child().is_some()
                && uses.len() >= 5
                && uses.iter().all(|text| text.is_empty())
        };
        fields(record).filter(is_nested).map(|field| with_text(field, "see the book")).collect()
    }),
    ("key used twice", |record, table| {
        let key = fields(record).find(|field| field.has_tag_name("id"));
        let key = key.or_else(|| fields(record).find(|field| field.has_tag_name("name")));
        let copies = |key| table.uses_of(key).iter().map(move |taken| with_text(key, taken));
        key.into_iter().flat_map(copies).collect()
    }),
    ("misspelt name of a record", |record, table| {
        let nested =
            record.descendants().filter(|node| node.is_element() && node.parent() != Some(record));
        let names = nested.filter(|node| table.names.contains(text(*node)) && is_name(text(*node)));
        names.map(|node| with_text(node, &misspelt(text(node)))).collect()
    }),
];

/// The records of a section that stay in the base.
struct Table<'a> {
    size: usize,
    /// The text of each field in each record that has it.
    texts: BTreeMap<&'a str, Vec<&'a str>>,
    /// The names of the records that others commonly refer to.
    names: &'a BTreeSet<&'a str>,
}

impl<'a> Table<'a> {
    fn uses_of(&self, field: Node) -> &[&'a str] {
        self.texts.get(field.tag_name().name()).map_or(&[], Vec::as_slice)
    }
}

/// The first field of each name.
fn fields<'a, 'i>(record: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    let mut seen = BTreeSet::new();
    record
        .children()
        .filter(move |field| field.is_element() && seen.insert(field.tag_name().name()))
}

fn text<'a>(field: Node<'a, '_>) -> &'a str {
    field.text().unwrap_or_default().trim()
}

fn is_name(text: &str) -> bool {
    text.len() > 3
        && text.bytes().take(4).all(|byte| byte.is_ascii_alphabetic())
        && !text.contains('*')
}

/// `word` without its third letter.
fn misspelt(word: &str) -> String {
    [&word[..2], &word[3..]].concat()
}

fn with_text(field: Node, text: &str) -> Edit {
    let (name, text) = (field.tag_name().name(), text.replace('&', "&amp;").replace('<', "&lt;"));
    (field.range(), format!("<{name}>{text}</{name}>"))
}

/// Edits to each field in which four out of five of the others have a plain number.
fn in_numbers(record: Node, table: &Table, wrong: fn(&str) -> String) -> Vec<Edit> {
    let is_numeric = |field: &Node| {
        let uses = table.uses_of(*field);
        let numbers = uses.iter().filter(|text| text.parse::<f64>().is_ok()).count();
        numbers >= 5 && numbers * 5 >= uses.len() * 4
    };
    fields(record).filter(is_numeric).map(|field| with_text(field, &wrong(text(field)))).collect()
}

/// A fixed sequence of choices.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }
}

/// A record in a layer file.
struct Offered {
    file: String,
    lines: Range<usize>,
    mistake: &'static str,
}

/// A layer folder that is being written.
#[derive(Default)]
struct Layer {
    files: BTreeMap<String, String>,
    records: Vec<Offered>,
}

impl Layer {
    fn write(&mut self, file: &str, text: &str) -> Range<usize> {
        let content = self.files.entry(format!("custom_{file}")).or_default();
        let first = content.matches('\n').count() + 1;
        content.extend([text, "\n"]);
        first..first + text.matches('\n').count() + 1
    }

    fn offer(&mut self, file: &str, text: &str, mistake: &'static str) {
        let lines = self.write(file, text);
        self.records.push(Offered { file: format!("custom_{file}"), lines, mistake });
    }

    /// For each record, the findings on its lines.
    fn check(&self, scratch: &Scratch, folder: &str) -> Vec<Vec<String>> {
        for (file, content) in &self.files {
            scratch.write(&format!("{folder}/{file}"), format!("<chummer>{content}</chummer>"));
        }
        let report = scratch.run(&["check", folder, "--base", "data", "--format", "json"]).json();
        let findings_on = |record: &Offered| {
            let own = report["findings"].as_array().unwrap().iter().filter(|finding| {
                finding["file"].as_str().unwrap().ends_with(&record.file)
                    && record.lines.contains(&(finding["line"].as_u64().unwrap_or(0) as usize))
            });
            own.map(|finding| format!("{}: {}", finding["record"], finding["message"])).collect()
        };
        self.records.iter().map(findings_on).collect()
    }
}

/// Writes the release without some records to `data`, and returns the two layers of those.
fn take_out(scratch: &Scratch, dice: &mut Dice) -> [Layer; 2] {
    let paths = files_under(&corpus("releases/5.226.0/data"), ".xml");
    let texts: Vec<_> = paths.iter().map(|path| scratch.read(path)).collect();
    let documents: Vec<_> =
        texts.iter().map(|text| roxmltree::Document::parse(text).unwrap()).collect();
    let all = documents.iter().flat_map(|document| document.root_element().children());
    let named = all.flat_map(|section| section.children()).filter(|record| {
        ["quality", "power", "accessory", "mod", "gear", "skill", "weapon"]
            .contains(&record.tag_name().name())
    });
    let names =
        named.flat_map(fields).filter(|field| field.has_tag_name("name")).map(text).collect();
    let [mut clean, mut seeded] = [Layer::default(), Layer::default()];
    for (path, document) in paths.iter().zip(&documents) {
        let file = Path::new(path).file_name().unwrap().to_str().unwrap();
        let (source, mut base, mut copied) = (document.input_text(), String::new(), 0);
        for section in document.root_element().children() {
            let records: Vec<_> =
                section.children().filter(|node| node.first_element_child().is_some()).collect();
            // Chummer takes no layers for improvements.xml.
            if records.len() < LARGE || file == "improvements.xml" {
                continue;
            }
            let (taken, kept): (Vec<_>, Vec<_>) =
                records.into_iter().partition(|_| dice.below(ONE_IN) == 0);
            let mut table = Table { size: kept.len(), texts: BTreeMap::new(), names: &names };
            for field in kept.into_iter().flat_map(fields) {
                table.texts.entry(field.tag_name().name()).or_default().push(text(field));
            }
            let tag = section.tag_name().name();
            for layer in [&mut clean, &mut seeded] {
                layer.write(file, &format!("<{tag}>"));
            }
            for record in taken {
                let whole = record.range();
                base.push_str(&source[copied..whole.start]);
                copied = whole.end;
                clean.offer(file, &source[whole.clone()], "none");
                let mut possible: Vec<_> =
                    MISTAKES.iter().map(|(name, edits)| (name, edits(record, &table))).collect();
                possible.retain(|(_, edits)| !edits.is_empty());
                let (mistake, edits) = &possible[dice.below(possible.len())];
                let (place, wrong) = &edits[dice.below(edits.len())];
                let text =
                    [&source[whole.start..place.start], wrong, &source[place.end..whole.end]];
                seeded.offer(file, &text.concat(), mistake);
            }
            for layer in [&mut clean, &mut seeded] {
                layer.write(file, &format!("</{tag}>"));
            }
        }
        scratch.write(&format!("data/{file}"), base + &source[copied..]);
    }
    [clean, seeded]
}

#[test]
#[ignore = "needs the corpus"]
fn real_records_pass_and_seeded_mistakes_are_found() {
    let seed = std::env::var("LOREPORT_SEED").map_or(1, |seed| seed.parse().unwrap());
    let scratch = Scratch::new();
    let [clean, seeded] = take_out(&scratch, &mut Dice(seed));
    let on_clean = clean.check(&scratch, "clean");
    let on_seeded = seeded.check(&scratch, "seeded");
    let mut by_mistake: BTreeMap<_, [usize; 2]> = BTreeMap::new();
    for ((record, found), anyway) in seeded.records.iter().zip(&on_seeded).zip(&on_clean) {
        anyway.iter().for_each(|finding| println!("real: {} {finding}", record.file));
        // A warning that the real record gets too says nothing of the mistake.
        let is_found = found.iter().any(|finding| !anyway.contains(finding));
        let [caught, total] = by_mistake.entry(record.mistake).or_default();
        (*caught, *total) = (*caught + usize::from(is_found), *total + 1);
        if !is_found {
            println!(
                "missed: {} in {} from line {}",
                record.mistake, record.file, record.lines.start
            );
        }
    }
    let total = on_clean.len();
    let warned = on_clean.iter().filter(|found| !found.is_empty()).count();
    let caught: usize = by_mistake.values().map(|[caught, _]| caught).sum();
    println!(
        "of {total} records, {warned} warned as they are, {caught} with a mistake: {by_mistake:?}"
    );
    assert!(warned * 100 <= total * 3, "{warned} of {total} real records get a warning");
    assert!(caught * 100 >= total * 95, "only {caught} of {total} mistakes are found");
}
