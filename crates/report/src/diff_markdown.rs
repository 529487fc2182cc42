//! A release as notes in Markdown: counts, what breaks, then what was moved, added, changed and
//! removed.
//!
//! Users' text goes through [`escape`], and never starts a line, so it can open no block.

use loreport_diff::{Change, FieldChange, Op};
use loreport_ir::wording::count;
use loreport_ir::{DOCUMENT, Schema};

use crate::diff_text::headed;
use crate::digest::groups::{Common, Group, Grouped, Member};
use crate::digest::{Digest, Entry, Fate, Table, count_of};
use crate::edit::{Edit, MOVED, Shape, TYPOGRAPHY, breaking_reason, field_name, handle};
use crate::markdown::{capitalised, emphasised, escape, folded, strong, with_tooltips};
use crate::published;
use crate::records::{lines, one_line};
use crate::visible::printable;

/// A list that is longer than this starts folded.
const FEW: usize = 12;

/// Release notes ready to paste.
pub fn release_markdown(digest: &Digest<'_>) -> String {
    let [old, new] = published::versions(digest.versions).map(|version| escape(&version));
    let mut blocks = vec![format!("# Changes from {old} to {new}")];
    blocks.extend(digest.verdict().iter().map(|line| format!("**{}.**", capitalised(line))));
    let mut section = |title: &str, items: Vec<String>| {
        if !items.is_empty() {
            blocks.extend([format!("## {title}"), items.join("\n").trim_end().to_owned()]);
        }
    };
    let each = |items: &dyn Fn(&Table<'_>) -> Vec<String>| -> Vec<String> {
        digest.tables.iter().flat_map(items).collect()
    };

    let findings = digest.findings.iter().map(|found| published::finding(found, digest.versions));
    section(
        "Effects on layers and translations",
        findings.map(|line| format!("- In {}", escape(&line))).collect(),
    );
    let in_use = digest.still_in_use().into_iter().map(breaking_item);
    section("Breaking changes", in_use.chain(each(&breaking)).collect());
    section("Moved", each(&moved));
    let is_small = digest.entries().filter(|entry| entry.fate() == Fate::Added).count() <= FEW;
    section("Added", each(&|table| added(table, is_small)));
    section("Changed", each(&changed));
    section("Removed", each(&removed));
    section("Files not compared", files(digest));
    section("Presentation", each(&presentation));
    blocks.join("\n\n") + "\n"
}

/// `items` under the table's name, if it has one.
fn under_name(table: &Table<'_>, items: Vec<String>) -> Vec<String> {
    match &table.name {
        Some(name) if !items.is_empty() => headed(format!("- In {}:", strong(name)), items),
        _ => items,
    }
}

/// As [`under_name`], but folded behind `size` if there are many.
fn listed(table: &Table<'_>, size: &str, items: Vec<String>) -> Vec<String> {
    if items.len() <= FEW {
        return under_name(table, items);
    }
    let head = match &table.name {
        Some(name) => format!("- In {}: {}", strong(name), escape(size)),
        None => format!("- {}", escape(size)),
    };
    headed(head, folded(items))
}

fn whole_dataset(table: &Table<'_>) -> String {
    format!("- The dataset {}", strong(table.name.as_deref().unwrap_or_default()))
}

/// The breaking changes that nothing at hand is known to suffer from.
fn breaking(table: &Table<'_>) -> Vec<String> {
    if table.op == Op::Removed && !table.entries.is_empty() {
        return vec![format!("{} was removed", whole_dataset(table))];
    }
    let entries = table.entries.iter().filter(|entry| entry.is_breaking() && !entry.is_in_use());
    let items: Vec<_> = entries.map(breaking_item).collect();
    listed(table, &count(items.len(), "breaking change"), items)
}

fn breaking_item(entry: &Entry<'_>) -> String {
    let verb = if entry.fate() == Fate::Removed { " was removed" } else { "" };
    let reason = entry.users(FEW).or_else(|| breaking_reason(&entry.change));
    let reason = reason.map(|reason| format!(": {}", escape(&reason))).unwrap_or_default();
    format!("- {}{verb}{reason}", title(&entry.change))
}

fn moved(table: &Table<'_>) -> Vec<String> {
    let whole = table.moved_from.iter();
    let whole = whole.map(|old| format!("{} was {}", whole_dataset(table), strong(old)));
    let entries = table.with_fate(Fate::Moved);
    let item = |entry: &&Entry<'_>| {
        let source = strong(entry.moved_from.as_deref().unwrap_or_default());
        format!("- {} came from {source}", title(&entry.change))
    };
    whole.chain(listed(table, &count_of(&entries), entries.iter().map(item).collect())).collect()
}

fn added(table: &Table<'_>, is_small: bool) -> Vec<String> {
    if table.op == Op::Added {
        return vec![format!("{}, with {}", whole_dataset(table), table.gist())];
    }
    let entries = table.with_fate(Fate::Added);
    let changes = entries.iter().map(|entry| &entry.change);
    if is_small {
        let item =
            |change: &Change| headed(format!("- {}", title(change)), outline(change, table.schema));
        return under_name(table, changes.flat_map(|change| item(change)).collect());
    }
    // A line for each field would make a release of hundreds of records thousands of lines long.
    let item = |change: &Change| {
        let fields = change.record.as_ref().map(|record| one_line(&record.value));
        format!("- {}: {}", title(change), escape(&fields.unwrap_or_default()))
    };
    listed(table, &count_of(&entries), changes.map(|change| item(change)).collect())
}

fn outline(change: &Change, schema: &dyn Schema) -> Vec<String> {
    let lines = change.record.iter().flat_map(|record| lines(record, schema)).map(|line| {
        let name = emphasised(if line.name.is_empty() { "item" } else { &line.name });
        let text = format!("{}- {name}: {}", "  ".repeat(line.depth), escape(&line.value()));
        text.trim_end().to_owned()
    });
    lines.collect()
}

fn changed(table: &Table<'_>) -> Vec<String> {
    let grouped = Grouped::of(table);
    let mut items: Vec<_> = grouped.groups.iter().flat_map(group).collect();
    for (entry, fields) in table.entries.iter().zip(&grouped.rest) {
        let mut details = field_items(fields);
        if entry.change.moved {
            details.push(format!("- {MOVED}"));
        }
        if !details.is_empty() {
            items.extend(headed(format!("- {}", title(&entry.change)), details));
        }
    }
    under_name(table, items)
}

fn group(group: &Group<'_>) -> Vec<String> {
    let size = strong(&group.size());
    let (head, mut details) = match &group.common {
        Common::Edits(fields) => (format!("- In {size}:"), field_items(fields)),
        Common::Words(path, old, new) => {
            let words = marked(Op::Removed, &printable(old)) + &marked(Op::Added, &printable(new));
            (format!("- In {size}, within {}: {words}", emphasised(&field_name(path))), Vec::new())
        }
        Common::Typography => (format!("- In {size}: {TYPOGRAPHY}"), Vec::new()),
    };
    let member = |Member { entry, times, fields, .. }: &Member<'_>| {
        let times = if *times > 1 { format!(", {times} times") } else { String::new() };
        headed(format!("- {}{times}", title(&entry.change)), field_items(fields))
    };
    details.extend(folded(group.members.iter().flat_map(member).collect()));
    headed(head, details)
}

fn removed(table: &Table<'_>) -> Vec<String> {
    if table.op == Op::Removed {
        return vec![format!("{}, with {}", whole_dataset(table), table.gist())];
    }
    let entries = table.with_fate(Fate::Removed);
    let items = entries.iter().map(|entry| format!("- {}", title(&entry.change)));
    listed(table, &count_of(&entries), items.collect())
}

fn files(digest: &Digest<'_>) -> Vec<String> {
    let items = digest.files.iter().map(|file| {
        let remark = escape(&published::remark(file, digest.versions));
        let item =
            format!("- {} was {}: {remark}", strong(&printable(&file.name)), file.op.as_str());
        (file.problem.is_some(), item)
    });
    let (unreadable, foreign): (Vec<_>, Vec<_>) = items.partition(|(is_data, _)| *is_data);
    let [mut items, mut foreign] = [unreadable, foreign]
        .map(|items| items.into_iter().map(|(_, item)| item).collect::<Vec<_>>());
    if foreign.len() > FEW {
        let head = format!("- {} files that are not game data", foreign.len());
        foreign = headed(head, folded(foreign));
    }
    items.extend(foreign);
    items
}

fn title(change: &Change) -> String {
    if change.kind == DOCUMENT && change.label() == DOCUMENT {
        return strong(&capitalised(&change.title()));
    }
    let former = change.renamed_from().map(|old| format!("was \"{}\"", printable(old)));
    let facts = [Some(printable(&change.kind).into_owned()), handle(change), former];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    format!("{} ({})", strong(&printable(change.label())), escape(&facts.join(", ")))
}

fn field_items(fields: &[&FieldChange]) -> Vec<String> {
    let items = |field: &&FieldChange| edit_items(&field_name(&field.path), Edit::of_field(field));
    fields.iter().flat_map(items).collect()
}

fn edit_items(subject: &str, edit: Edit<'_>) -> Vec<String> {
    let (subject, verb) = (emphasised(subject), edit.verb());
    let words = match edit {
        Edit::Added(words) | Edit::Removed(words) | Edit::Moved(words) => {
            return vec![format!("- {subject} {verb}: {}", escape(&words))];
        }
        Edit::Replaced(old, new) => format!("{} → {}", escape(&old), escape(&new)),
        Edit::Reworded(text) => {
            let whole = || text.whole(escape, with_tooltips);
            match text.shape() {
                Shape::Short => whole().join(" → "),
                Shape::Interleaved => text.interleaved(escape, marked),
                Shape::Rewritten => {
                    let [old, new] = whole();
                    let versions = vec![format!("- was: {old}"), format!("- now: {new}")];
                    return headed(format!("- {subject}:"), versions);
                }
            }
        }
    };
    vec![format!("- {subject}: {words}")]
}

/// Unlike `~~` and `**`, tags also work inside a word and next to punctuation.
fn marked(op: Op, words: &str) -> String {
    let tag = if op == Op::Added { "ins" } else { "del" };
    if words.is_empty() {
        String::new()
    } else {
        format!("<{tag}>{}</{tag}>", with_tooltips(words))
    }
}

fn presentation(table: &Table<'_>) -> Vec<String> {
    let presentation = &table.presentation;
    let comments = presentation.comments.iter().flat_map(|comment| {
        edit_items(&format!("Comment at {}", printable(&comment.place)), Edit::of_comment(comment))
    });
    let habit = |habit: &String| format!("- {}", escape(&capitalised(&printable(habit))));
    let size = count(presentation.comments.len() + presentation.summary.len(), "change");
    listed(table, &size, comments.chain(presentation.summary.iter().map(habit)).collect())
}
