//! A metaphysic as an [`Entry`], and back.

use loreport_ir::entry::{self, Entry, Ledger, Name, Need, Sourced, Text};
use loreport_ir::map::MapTable;
use loreport_ir::wording::series;
use loreport_ir::{Dataset, Node};

use crate::field::Field;
use crate::prerequisites::{Requirement, Requirements};
use crate::{METAPHYSIC, books};

pub(super) fn read(dataset: &Dataset) -> Vec<Entry> {
    let records =
        dataset.records.iter().enumerate().filter(|(_, record)| record.kind() == METAPHYSIC);
    let entries = records.filter_map(|(record, source)| {
        let text = |field: Field| field.of(&source.fields).and_then(Text::of);
        let number = |field: Field| {
            let Text { value, place } = text(field)?;
            Some(Sourced { value: value.trim().parse().ok()?, place })
        };
        let mut entry = Entry {
            record,
            names: vec![Name::plain(text(Field::Name)?)],
            category: text(Field::Category),
            book: text(Field::Book),
            page: text(Field::Page),
            prerequisites: Field::Prerequisites.of(&source.fields).and_then(prerequisites),
            cost: number(Field::Cost),
            level_cost: number(Field::XpRate),
            ..Entry::default()
        };
        if let Some(notes) = text(Field::Notes) {
            entry.set_rules_text(&notes);
        }
        Some(entry)
    });
    entries.collect()
}

fn prerequisites(field: &Node) -> Option<Sourced<entry::Prerequisites>> {
    let Requirements { is_choice, requirements } = Requirements::of(field)?;
    let needs = requirements
        .into_iter()
        .map(|requirement| Need { name: requirement.name.into(), level: requirement.level });
    Some(Sourced::new(entry::Prerequisites { is_any: is_choice, needs: needs.collect() }, field))
}

pub(super) fn write(entry: &Entry, ledger: &mut Ledger<'_>) -> Node {
    let leaf = |field: Field, text: Option<&str>| Some(Node::leaf(field.name(), text?));
    let text =
        |field, text: &Option<Text>| leaf(field, text.as_ref().map(|text| text.value.trim()));
    let number =
        |field, value: &Option<Sourced<i64>>| leaf(field, Some(&value.as_ref()?.value.to_string()));
    let [book, page] = reference(entry, ledger);
    let fields = [
        text(Field::Category, &entry.category),
        leaf(Field::Name, Some(entry.label())),
        number(Field::Cost, &entry.cost),
        number(Field::XpRate, &entry.level_cost),
        entry
            .prerequisites
            .as_ref()
            .and_then(|prerequisites| write_prerequisites(&prerequisites.value, entry.label())),
        leaf(Field::Book, book),
        leaf(Field::Page, page),
        leaf(Field::Notes, notes(entry, ledger).as_deref()),
    ];
    Node::map(METAPHYSIC, fields.into_iter().flatten())
}

/// The book and the page. A table has one cell for both, which has to come apart again.
fn reference<'a>(entry: &'a Entry, ledger: &mut Ledger<'_>) -> [Option<&'a str>; 2] {
    let is_foreign = |book: &&Text| {
        books::title(&book.value).is_none() && !ledger.is_decided(MapTable::Books, &book.value)
    };
    if let Some(book) = entry.book.as_ref().filter(is_foreign) {
        let advice = format!("a Unisystem book: {}", series(books::codes(), "or"));
        ledger.ask(MapTable::Books, &book.value, &advice);
    }
    [&entry.book, &entry.page].map(|text| Some(text.as_ref()?.value.trim()))
}

fn notes(entry: &Entry, ledger: &mut Ledger<'_>) -> Option<String> {
    let notes = entry.carry_rules_text(ledger)?;
    if ledger.original(entry.record).is_some() || !notes.contains(['\r', '\n']) {
        return Some(notes);
    }
    for text in [&entry.description, &entry.drawback].into_iter().flatten() {
        ledger.caveat(text.place, "UniForge keeps no line breaks in notes");
    }
    Some(notes.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The needs that the notation can say. One that names the entry itself could never be met.
fn write_prerequisites(prerequisites: &entry::Prerequisites, own_name: &str) -> Option<Node> {
    let is_sayable = |need: &&Need| {
        !need.name.eq_ignore_ascii_case(own_name)
            && !need.name.contains("&&")
            && !need.name.contains("||")
    };
    let needs = prerequisites.needs.iter().filter(is_sayable);
    let requirements: Vec<_> = needs
        .map(|need| Requirement { name: need.name.trim().into(), level: need.level })
        .collect();
    let is_choice = prerequisites.is_any && requirements.len() > 1;
    (!requirements.is_empty()).then(|| Requirements { is_choice, requirements }.to_node())
}
