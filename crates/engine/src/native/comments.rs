//! Finds the record that each comment of a file stands with, so that a carrier can show it there.

use std::ops::Range;

use loreport_ir::{Dataset, Node, Record, Str, Value};
use loreport_sheet::Comment;
use loreport_syntax::{CommentLine, Parsed};

/// A record, one of its fields, or an item of one of its lists.
struct Owner {
    range: Range<usize>,
    record: usize,
    item: Option<(Str, usize)>,
}

/// The comments with these `lines`, which are in `file`. The spans of `dataset` give that file this
/// `number`. What stands with no other record belongs to the `document`.
pub(super) fn owned(
    lines: Vec<CommentLine>,
    (number, file): (u32, &Parsed),
    dataset: &Dataset,
) -> Vec<Comment> {
    let owners = owners(dataset, number);
    let mut starts = Vec::new();
    file.root.walk(&mut |node| starts.push(node.span.range().start));
    starts.sort_unstable();
    let document = dataset.records.iter().position(Record::is_document);
    let comment = |CommentLine { offset, text }| {
        let (before, after) =
            owners.split_at(owners.partition_point(|owner| owner.range.start < offset));
        let line_start = file.text()[..offset].rfind('\n').map_or(0, |end| end + 1);
        let last = before
            .last()
            .into_iter()
            .flat_map(|last| before.iter().rev().take_while(|owner| owner.record == last.record));
        let (around, beside) = (
            last.clone().find(|owner| owner.range.contains(&offset)),
            last.clone().find(|owner| (line_start + 1..=offset).contains(&owner.range.end)),
        );
        let next_start = starts.get(starts.partition_point(|start| *start < offset));
        let next = after.first().filter(|next| {
            next_start.is_none_or(|start| *start >= next.range.start)
                && around.is_none_or(|around| around.range.contains(&next.range.start))
        });
        let (record, item) = match beside.or(next).or(around) {
            Some(owner) => (owner.record, owner.item.clone()),
            None => (document.or(before.last().map(|owner| owner.record)).unwrap_or(0), None),
        };
        Comment { record, item, text }
    };
    lines.into_iter().map(comment).collect()
}

/// The owners in one file, by where they start.
fn owners(dataset: &Dataset, file: u32) -> Vec<Owner> {
    let mut owners = Vec::new();
    for (record, Record { fields, .. }) in
        dataset.records.iter().enumerate().filter(|(_, record)| !record.is_document())
    {
        let mut add = |node: &Node, item| {
            owners.extend((node.span.is_known() && node.span.file == file).then(|| Owner {
                range: node.span.range(),
                record,
                item,
            }))
        };
        add(fields, None);
        for field in fields.children() {
            add(field, None);
            let items = field.children().iter().filter(|item| matches!(item.value, Value::Map(_)));
            items
                .enumerate()
                .for_each(|(position, item)| add(item, Some((field.name.clone(), position))));
        }
    }
    owners.sort_by_key(|owner| owner.range.start);
    owners
}
