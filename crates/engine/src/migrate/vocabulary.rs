//! Applies the map's translations: to entries between games, and to records within a format.

use foldhash::{HashMap, HashSet};
use loreport_ir::entry::{Entry, Ledger, Modifier, Text};
use loreport_ir::map::{Map, MapTable};
use loreport_ir::{Dataset, Diagnostic, Format, Node, Number, Value, wording};
use loreport_report::notes::Migrating;

use crate::migrate::records::identified;

/// Translates the words of `entry` by the user's map. A skill that this map lacks goes through the
/// target's `built_in` one.
pub(super) fn reword_entry(entry: &mut Entry, built_in: &Map, ledger: &mut Ledger<'_>) {
    for modifier in &mut entry.modifiers {
        let old = &modifier.subject.value;
        if ledger.map.word(MapTable::Skills, old).is_none()
            && built_in.word(MapTable::Skills, old).is_some()
        {
            modifier.source_word = Some(old.clone());
        }
    }
    for (table, text) in words_of(entry) {
        if let Some(new) = ledger.translate(table, &text.value) {
            text.value = new;
        } else if table == MapTable::Skills
            && let Some(new) = built_in.word(table, &text.value)
        {
            ledger.way_back.decide(table, &new.text, &text.value);
            text.value.clone_from(&new.text);
        }
    }
    // The way back must see each modifier that an edited file has.
    if ledger.home.is_none() {
        merge_namesakes(&mut entry.modifiers, ledger);
    }
}

/// Keeps one of the equal bonuses to different skills that the built-in map has made one skill.
/// Otherwise +2 to each of three would add up to +6.
fn merge_namesakes(modifiers: &mut Vec<Modifier>, ledger: &mut Ledger<'_>) {
    let mut first_words = HashMap::default();
    modifiers.retain(|modifier| {
        let Modifier { subject, amount, condition, choice, source_word, .. } = modifier;
        let choice = choice.as_ref().map(|choice| (choice.group, choice.label.value.clone()));
        let key = (subject.value.clone(), *amount, condition.clone(), choice);
        let is_first_word = *first_words.entry(key).or_insert(source_word.clone()) == *source_word;
        if !is_first_word {
            let reason = format!("it counts once, with the equal bonus to `{}`", subject.value);
            ledger.excuse(subject.place, reason);
        }
        is_first_word
    });
}

/// The words of `entry` that a map can translate, each with its table.
fn words_of(entry: &mut Entry) -> impl Iterator<Item = (MapTable, &mut Text)> {
    let among =
        entry.availability.iter_mut().flat_map(|availability| &mut availability.value.among);
    (entry.category.iter_mut().map(|word| (MapTable::Categories, word)))
        .chain(entry.book.iter_mut().map(|word| (MapTable::Books, word)))
        .chain(entry.tags.iter_mut().map(|word| (MapTable::Tags, word)))
        .chain(entry.modifiers.iter_mut().map(|modifier| (MapTable::Skills, &mut modifier.subject)))
        .chain(among.map(|word| (MapTable::Availability, word)))
}

/// `dataset` in the map's vocabulary, and how many values changed. Records with the fields of `bystanders` stay.
pub(super) fn reword_dataset(
    format: &dyn Format,
    dataset: &Dataset,
    bystanders: &foldhash::HashSet<&Node>,
    ledger: &mut Ledger<'_>,
) -> (Dataset, usize) {
    let mut rewording = Reworder { format, ledger, count: 0 };
    let records = dataset.records.iter().map(|record| {
        let own = Some(&record.fields).filter(|fields| !bystanders.contains(fields));
        own.and_then(|fields| rewording.node(fields, &mut Vec::new()))
            .unwrap_or_else(|| record.fields.clone())
    });
    (identified(format, dataset, records), rewording.count)
}

/// An error for each id that records have in `new` and did not share in `old`.
pub(super) fn clashes(old: &Dataset, new: &Dataset) -> Vec<Diagnostic> {
    let mut first = HashMap::default();
    let clashes = old.items().zip(new.items()).filter_map(|(was, now)| {
        let (id, before) = (&now.identity.id, &was.identity.id);
        let other = *first.entry((now.kind(), id)).or_insert(before);
        let message = || format!("`{other}` and `{before}` would both have the id `{id}`");
        (other != before)
            .then(|| Diagnostic::error("invalid-map", message()).help("choose a free id"))
    });
    clashes.collect()
}

/// A note for each key of `map` that is not a word of `dataset`, but nearly. Other unused keys
/// are no mistake, since one map may serve many files.
pub(super) fn near_misses(format: &dyn Format, dataset: &Dataset, map: &Map) -> Vec<Migrating> {
    // Each key is compared with every word, so a bound keeps the search linear.
    const MOST_KEYS: usize = 200;
    let Some((file, text)) = map.source.as_deref() else { return Vec::new() };
    if map.tables.is_empty() {
        return Vec::new();
    }
    let no_map = Map::default();
    let mut ledger = Ledger::new(&no_map, None);
    reword_dataset(format, dataset, &foldhash::HashSet::default(), &mut ledger);
    for mut entry in format.migration().to_entries(dataset, &mut ledger) {
        ledger.ask(MapTable::Ids, entry.label(), "");
        words_of(&mut entry).for_each(|(table, word)| ledger.ask(table, &word.value, ""));
    }
    let mut notes = Vec::new();
    for (&table, words) in
        ledger.questions.iter().filter(|(table, _)| **table != MapTable::Defaults)
    {
        let open: Vec<_> = words.keys().filter(|word| map.word(table, word).is_none()).collect();
        // Numbers that are a digit apart are simply different.
        let is_unused = |key: &str| !words.contains_key(key) && !key.contains(char::is_numeric);
        for (key, word) in map.pairs(table).filter(|(key, _)| is_unused(key)).take(MOST_KEYS) {
            if let Some(near) = wording::closest(key, open.iter().map(|word| word.as_str())) {
                let before = text.bytes().take(word.span.range().start);
                let line = 1 + before.filter(|byte| *byte == b'\n').count();
                let (key, near) = (key.to_owned(), near.to_owned());
                notes.push(Migrating::UnusedKey {
                    file: file.clone(),
                    line,
                    table: table.name(),
                    key,
                    near,
                });
            }
        }
    }
    notes
}

struct Reworder<'r, 'l> {
    format: &'r dyn Format,
    ledger: &'r mut Ledger<'l>,
    count: usize,
}

impl Reworder<'_, '_> {
    /// `node` reworded, or `None` if nothing in it changes.
    fn node<'n>(&mut self, node: &'n Node, path: &mut Vec<&'n str>) -> Option<Node> {
        path.push(&node.name);
        let reworded = match node.value.scalar() {
            Some(text) => self.scalar(node, text, path),
            None => self.container(node, path),
        };
        path.pop();
        reworded
    }

    fn scalar(&mut self, node: &Node, text: &str, path: &[&str]) -> Option<Node> {
        let new =
            self.format.migration().reword(path, text, self.ledger).filter(|new| new != text)?;
        self.count += 1;
        Some(node.with_value(match (&node.value, Number::parse(&new)) {
            (Value::Number(_), Some(number)) => Value::Number(number),
            _ => new.as_str().into(),
        }))
    }

    fn container<'n>(&mut self, node: &'n Node, path: &mut Vec<&'n str>) -> Option<Node> {
        let old = node.children();
        let new: Vec<_> = old.iter().map(|child| self.node(child, path)).collect();
        new.iter().flatten().next()?;
        // Two words that become one are listed once. Repeats that were there before stay.
        let kept = old.iter().zip(&new).filter(|(_, new)| new.is_none());
        let mut listed: HashSet<_> = kept.map(|(old, _)| old).collect();
        let children = old.iter().zip(&new).filter_map(|(old, new)| match new {
            Some(word) if word.value.scalar().is_some() && !listed.insert(word) => None,
            _ => Some(new.as_ref().unwrap_or(old).clone()),
        });
        let mut reworded = node.clone();
        *reworded.children_mut() = children.collect();
        Some(reworded)
    }
}
