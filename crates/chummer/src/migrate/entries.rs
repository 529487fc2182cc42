//! A mentor as an [`Entry`], and back. Any other record with a name is read the same way.

use loreport_ir::entry::{Entry, Ledger, MappedRecord, Name, Need, Prerequisites, Sourced, Text};
use loreport_ir::{Dataset, Node};

use super::{modifiers, required, words};
use crate::MENTOR;

pub(super) fn read(dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
    let records = dataset.records.iter().enumerate().filter(|(_, record)| !record.is_document());
    let entries = records.filter_map(|(record, source)| {
        let text = |name| source.fields.child(name).and_then(Text::of);
        Some(Entry {
            record,
            names: vec![Name::plain(text("name")?)],
            category: text("category"),
            description: text("advantage").or_else(|| text("notes")),
            drawback: text("disadvantage"),
            options: modifiers::choices(&source.fields).map(|(choice, _)| choice).collect(),
            book: text("source"),
            page: text("page"),
            modifiers: modifiers::read(&source.fields),
            prerequisites: source
                .fields
                .child("required")
                .and_then(|required| prerequisites(required, ledger)),
            ..Entry::default()
        })
    });
    entries.collect()
}

/// The qualities in the first list of conditions. No other game has Chummer's other conditions.
fn prerequisites(required: &Node, ledger: &mut Ledger<'_>) -> Option<Sourced<Prerequisites>> {
    let list = required.elements().find(|child| child.name == "allof" || child.name == "oneof")?;
    let qualities = list.all("quality").filter_map(Node::as_text).filter(|name| !name.is_empty());
    let needs: Vec<_> = qualities.map(|name| Need { name: name.to_owned(), level: 1 }).collect();
    let is_any = list.name == "oneof";
    if is_any && !needs.is_empty() && needs.len() < list.elements().count() {
        ledger.caveat(
            list,
            "only the alternatives that are qualities are carried, which is stricter",
        );
    }
    (!needs.is_empty()).then(|| Sourced::new(Prerequisites { is_any, needs }, required))
}

pub(super) fn write(
    entries: &[Entry],
    dialect: &'static str,
    ledger: &mut Ledger<'_>,
) -> Vec<MappedRecord> {
    let mut mapped: Vec<_> = entries
        .iter()
        .map(|entry| MappedRecord::new(entry.record, mentor(entry, dialect, ledger)))
        .collect();
    let mut document = Node::map(loreport_ir::DOCUMENT, []);
    required::declare_categories(&mut document, &mapped);
    mapped.push(MappedRecord::supporting(document));
    mapped
}

fn mentor(entry: &Entry, dialect: &'static str, ledger: &mut Ledger<'_>) -> Node {
    let leaf = |name, text: Option<&Text>| text.map(|text| Node::leaf(name, text.value.as_str()));
    if let Some(book) = &entry.book {
        words::doubt_book(&book.value, book.place, dialect, ledger);
    }
    let (bonus, choices) = modifiers::write(entry, dialect, ledger);
    let prerequisites = if dialect == crate::SR4 { None } else { entry.prerequisites.as_ref() };
    let required = prerequisites.map(|Sourced { value, place }| {
        ledger.excuse(*place, "Chummer requires a quality, but no level of it");
        let qualities = value.needs.iter().map(|need| Node::leaf("quality", need.name.as_str()));
        Node::map("required", [Node::map(if value.is_any { "oneof" } else { "allof" }, qualities)])
    });
    let fields = [
        leaf("name", entry.name().map(|name| &name.text)),
        leaf("category", entry.category.as_ref()),
        leaf("advantage", entry.description.as_ref()),
        leaf("disadvantage", entry.drawback.as_ref()),
        bonus,
        choices,
        required,
        leaf("source", entry.book.as_ref()),
        leaf("page", entry.page.as_ref()),
    ];
    Node::map(MENTOR, fields.into_iter().flatten())
}
