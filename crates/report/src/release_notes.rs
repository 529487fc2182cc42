//! A release as notes: counts, what breaks, then what was moved, added, changed and removed.

use loreport_diff::{Change, FieldChange, Op};
use loreport_ir::wording::count;
use loreport_ir::{DOCUMENT, Schema};

use crate::blocks::{Block, Face, Item, Line, Page, capitalised};
use crate::digest::groups::{Common, Group, Grouped, Member};
use crate::digest::{Digest, Fate, RecordChange, TableChanges, count_of};
use crate::edit::{Fitting, MOVED, ShownEdit, TYPOGRAPHY, breaking_reason, facts, field_name};
use crate::published;
use crate::records::{nested, one_line};
use crate::release::FileChange;
use crate::visible::printable;

/// A list that is longer than this starts folded.
const FEW: usize = 12;

/// Release notes ready to paste.
pub fn release_notes(digest: &Digest<'_>) -> Page {
    let verdict = digest.verdict().into_iter();
    let blocks = verdict.map(|line| Block::Lead(vec![capitalised(&line) + "."])).collect();
    let mut page = Page { title: published::title(digest.versions), blocks };
    let each = |items: &dyn Fn(&TableChanges<'_>) -> Vec<Item>| -> Vec<Item> {
        digest.tables.iter().flat_map(items).collect()
    };

    let findings = digest.findings.iter().map(|found| published::finding(found, digest.versions));
    let findings = findings.map(|line| format!("In {line}").into());
    page.section("Effects on layers and translations", findings.collect());
    let in_use = digest.still_in_use().into_iter().map(breaking_item);
    page.section("Breaking changes", in_use.chain(each(&breaking)).collect());
    page.section("Moved", each(&moved));
    let is_small = digest.entries().filter(|entry| entry.fate() == Fate::Added).count() <= FEW;
    page.section("Added", each(&|table| added(table, is_small)));
    page.section("Changed", each(&changed));
    page.section("Removed", each(&removed));
    page.section("Files not compared", files(digest));
    page.section("Presentation", each(&presentation));
    page
}

fn within(name: &str) -> Line {
    Line::from("In ").then(Line::strong(name))
}

/// `items` under the table's name, if it has one.
fn under_name(table: &TableChanges<'_>, items: Vec<Item>) -> Vec<Item> {
    match &table.name {
        Some(name) if !items.is_empty() => vec![within(name).then(":").over(items)],
        _ => items,
    }
}

/// As [`under_name`], but folded behind `size` if there are many.
fn listed(table: &TableChanges<'_>, size: &str, items: Vec<Item>) -> Vec<Item> {
    if items.len() <= FEW {
        return under_name(table, items);
    }
    let name = table.name.as_ref().map(|name| within(name).then(": "));
    vec![Item { folded: items, ..Line::from(name).then(size).into() }]
}

fn whole_dataset(table: &TableChanges<'_>) -> Line {
    Line::from("The dataset ").then(Line::strong(table.name.as_deref().unwrap_or_default()))
}

/// The breaking changes that nothing at hand is known to suffer from.
fn breaking(table: &TableChanges<'_>) -> Vec<Item> {
    if table.op == Op::Removed && !table.entries.is_empty() {
        return vec![whole_dataset(table).then(" was removed").into()];
    }
    let entries = table.entries.iter().filter(|entry| entry.is_breaking() && !entry.is_in_use());
    let items: Vec<_> = entries.map(breaking_item).collect();
    listed(table, &count(items.len(), "breaking change"), items)
}

fn breaking_item(entry: &RecordChange<'_>) -> Item {
    let verb = (entry.fate() == Fate::Removed).then_some(" was removed");
    let reason = entry.users(FEW).or_else(|| breaking_reason(&entry.change));
    title(&entry.change).then(verb).then(reason.map(|reason| format!(": {reason}"))).into()
}

fn moved(table: &TableChanges<'_>) -> Vec<Item> {
    let whole = table.moved_from.iter();
    let whole = whole.map(|old| whole_dataset(table).then(" was ").then(Line::strong(old)).into());
    let entries = table.with_fate(Fate::Moved);
    let item = |entry: &&RecordChange<'_>| {
        let source = Line::strong(entry.moved_from.as_deref().unwrap_or_default());
        title(&entry.change).then(" came from ").then(source).into()
    };
    whole.chain(listed(table, &count_of(&entries), entries.iter().map(item).collect())).collect()
}

fn added(table: &TableChanges<'_>, is_small: bool) -> Vec<Item> {
    if table.op == Op::Added {
        return vec![whole_dataset(table).then(", with ").then(table.gist()).into()];
    }
    let entries = table.with_fate(Fate::Added);
    let changes = entries.iter().map(|entry| &*entry.change);
    if is_small {
        let item = |change: &Change| title(change).over(outline(change, table.schema));
        return under_name(table, changes.map(item).collect());
    }
    // A line for each field would make a release of hundreds of records thousands of lines long.
    let item = |change: &Change| {
        let fields = change.record.as_ref().map(|record| one_line(&record.value));
        title(change).then(": ").then(fields).into()
    };
    listed(table, &count_of(&entries), changes.map(item).collect())
}

fn outline(change: &Change, schema: &dyn Schema) -> Vec<Item> {
    let Some(record) = &change.record else { return Vec::new() };
    nested(record, schema, |field| {
        let name = if field.name.is_empty() { "item" } else { &field.name };
        Line::emphasised(name).then(": ").then(field.value())
    })
}

fn changed(table: &TableChanges<'_>) -> Vec<Item> {
    let grouped = Grouped::of(table);
    let mut items: Vec<_> = grouped.groups.iter().map(group).collect();
    for (entry, fields) in table.entries.iter().zip(&grouped.rest) {
        let mut details = field_items(fields);
        details.extend(entry.change.moved.then(|| MOVED.into()));
        if !details.is_empty() {
            items.push(title(&entry.change).over(details));
        }
    }
    under_name(table, items)
}

fn group(group: &Group<'_>) -> Item {
    let size = within(&group.size());
    let common = match &group.common {
        Common::Edits(fields) => size.then(":").over(field_items(fields)),
        Common::Words(path, old, new) => {
            let [old, new] = [(Op::Removed, old), (Op::Added, new)].map(|(op, words)| {
                (!words.is_empty()).then(|| Line::of(Face::Marked(op), printable(words)))
            });
            let place = size.then(", within ").then(Line::emphasised(field_name(path)));
            place.then(": ").then(old).then(new).into()
        }
        Common::Typography => size.then(": ").then(TYPOGRAPHY).into(),
    };
    let member = |Member { entry, times, fields, .. }: &Member<'_>| {
        let times = (*times > 1).then(|| format!(", {times} times"));
        title(&entry.change).then(times).over(field_items(fields))
    };
    Item { folded: group.members.iter().map(member).collect(), ..common }
}

fn removed(table: &TableChanges<'_>) -> Vec<Item> {
    if table.op == Op::Removed {
        return vec![whole_dataset(table).then(", with ").then(table.gist()).into()];
    }
    let entries = table.with_fate(Fate::Removed);
    let items = entries.iter().map(|entry| title(&entry.change).into());
    listed(table, &count_of(&entries), items.collect())
}

fn files(digest: &Digest<'_>) -> Vec<Item> {
    let item = |file: &FileChange| {
        let fate =
            format!(" was {}: {}", file.op.as_str(), published::remark(file, digest.versions));
        Item::from(Line::strong(printable(&file.name)).then(fate))
    };
    let [mut items, foreign] = [true, false].map(|is_data| {
        Vec::from_iter(
            digest.files.iter().filter(|file| file.problem.is_some() == is_data).map(item),
        )
    });
    if foreign.len() > FEW {
        let head = format!("{} files that are not game data", foreign.len());
        items.push(Item { folded: foreign, ..head.into() });
    } else {
        items.extend(foreign);
    }
    items
}

fn title(change: &Change) -> Line {
    if change.kind == DOCUMENT && change.label() == DOCUMENT {
        return Line::strong(capitalised(&change.title()));
    }
    let facts = facts(change, ['"', '"']).join(", ");
    Line::strong(printable(change.label())).then(format!(" ({facts})"))
}

fn field_items(fields: &[&FieldChange]) -> Vec<Item> {
    fields
        .iter()
        .map(|field| edit_item(field_name(&field.path), ShownEdit::of_field(field)))
        .collect()
}

fn edit_item(subject: String, edit: ShownEdit<'_>) -> Item {
    let (subject, verb) = (Line::emphasised(subject), edit.verb());
    let [old, new] = match edit {
        ShownEdit::Added(words) | ShownEdit::Removed(words) | ShownEdit::Moved(words) => {
            return subject.then(format!(" {verb}: {words}")).into();
        }
        ShownEdit::Replaced(old, new) => [old.into(), new.into()],
        ShownEdit::Reworded(text) => match text.shape() {
            Fitting::Short => text.whole(),
            Fitting::Interleaved => return subject.then(": ").then(text.interleaved()).into(),
            Fitting::Rewritten => {
                let versions = ["was: ", "now: "].into_iter().zip(text.whole());
                let versions = versions.map(|(label, text)| Line::from(label).then(text).into());
                return subject.then(":").over(versions.collect());
            }
        },
    };
    subject.then(": ").then(old).then(" → ").then(new).into()
}

fn presentation(table: &TableChanges<'_>) -> Vec<Item> {
    let presentation = &table.presentation;
    let comments = presentation.comments.iter().map(|comment| {
        edit_item(
            format!("Comment at {}", printable(&comment.place)),
            ShownEdit::of_comment(comment),
        )
    });
    let habits = presentation.summary.iter().map(|habit| capitalised(&printable(habit)).into());
    let items: Vec<_> = comments.chain(habits).collect();
    listed(table, &count(items.len(), "change"), items)
}
