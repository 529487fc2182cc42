//! Decides which record each row is, and makes the row's edits in it.
//!
//! Rows carry no handle, so sorting, cutting and pasting them cannot confuse anything. A row is the
//! record that has the same cells, or else the one that the differ would pair it with.

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::{Diagnostic, Node, Record, Span, Str};
use rayon::prelude::*;

use super::table::{Given, Line, Table};
use crate::columns::Step;
use crate::row::{Edit, Editor};

/// How many earlier rows a renamed one is compared with, so that the work stays linear.
const NEARBY: usize = 50;

/// What one row comes to.
pub(super) struct Outcome {
    /// The position of the record that it was.
    pub(super) was: Option<usize>,
    pub(super) fields: Node,
    pub(super) is_edited: bool,
    /// Whether the row lists its fields in `#order`, so that none is to be added, not even an id.
    pub(super) is_verbatim: bool,
}

/// The records that a table is applied to.
pub(super) struct Candidates<'a> {
    pub(super) all: &'a [Record],
    /// The positions of those of the table's kind that no other table has claimed.
    pub(super) free: Vec<usize>,
    /// Whether a record may be missing from the table without being gone. Likeness then says
    /// nothing, as it could take a new record for one that was left out.
    pub(super) may_be_left_out: bool,
    /// The positions of those that an earlier import made from new rows.
    pub(super) added: HashSet<usize>,
}

/// The outcome of each of `lines`, which are the table's.
pub(super) fn apply(
    table: &Table<'_>,
    lines: &[&Line<'_>],
    candidates: &Candidates<'_>,
    problems: &mut Vec<Diagnostic>,
) -> Vec<Outcome> {
    let editor = table.editor();
    let mut was = pair_unchanged(table, lines, candidates);
    let changed: Vec<_> = (0..was.len()).filter(|&line| was[line].is_none()).collect();
    let (given, faults): (Vec<_>, Vec<_>) =
        changed.par_iter().map(|&line| table.values(lines[line])).unzip();
    problems.extend(faults.into_iter().flatten());

    let record = |given: &[Given], order: &[Str]| {
        let edits: Vec<_> =
            given.iter().map(|field| (&field.address[..], Some(&field.value))).collect();
        let fields = editor.apply(&Node::map(table.columns.kind, []), &edits, order);
        Record::new(fields, table.columns.schema)
    };
    let claimed: HashSet<_> = was.iter().flatten().copied().collect();
    let spare: Vec<_> =
        candidates.free.iter().copied().filter(|index| !claimed.contains(index)).collect();
    // Only what the table shows of a record can be compared with a row.
    let as_shown = |&index: &usize| record(&table.values_of(&candidates.all[index].fields), &[]);
    let old: Vec<_> = spare.par_iter().map(as_shown).collect();
    let new =
        given.par_iter().zip(&changed).map(|(values, &line)| record(values, &lines[line].order));
    let new: Vec<_> = new.collect();
    for (from, to) in loreport_diff::align_records(&old, &new).pairs() {
        if is_same_record(&old[from], &new[to], table, candidates) {
            was[changed[to]] = Some(spare[from]);
        }
    }
    // A row that was given its id last time has no id to be known by once it is renamed.
    let claimed: HashSet<_> = was.iter().flatten().copied().collect();
    let is_added = |index: &usize| candidates.added.contains(index) && !claimed.contains(index);
    let mut added: Vec<_> = spare.iter().zip(&old).filter(|pair| is_added(pair.0)).collect();
    for (line, row) in changed.iter().zip(&new) {
        let is_row =
            |(_, old): &(_, &Record)| asks_for_id(old, row, table) && is_mostly_kept(row, old);
        if was[*line].is_none()
            && let Some(at) = added.iter().take(NEARBY).position(is_row)
        {
            was[*line] = Some(*added.remove(at).0);
        }
    }

    let mut changed = changed.into_iter().zip(given.into_iter().zip(new)).peekable();
    let outcomes = lines.iter().zip(was).enumerate().map(|(position, (line, was))| {
        let before = was.map(|index| &candidates.all[index].fields);
        let change = changed.next_if(|change| change.0 == position);
        let is_edited = change.is_some();
        let (fields, is_verbatim) = match (before, change) {
            (Some(before), Some((_, (given, _)))) => {
                (edit(table, &editor, line, before, &given, problems), false)
            }
            (None, Some((_, (_, Record { fields, .. })))) => {
                let flat = table.columns.flatten(&fields);
                let is_verbatim = flat.children().iter().map(|field| &field.name).eq(&line.order);
                let completed =
                    if is_verbatim { None } else { table.columns.schema.complete(&fields, None) };
                (completed.unwrap_or(fields), is_verbatim)
            }
            (before, None) => (before.cloned().unwrap_or_default(), false),
        };
        Outcome { was, fields, is_edited, is_verbatim }
    });
    outcomes.collect()
}

/// For each line, the record that has exactly its cells.
fn pair_unchanged(
    table: &Table<'_>,
    lines: &[&Line<'_>],
    candidates: &Candidates<'_>,
) -> Vec<Option<usize>> {
    let texts =
        candidates.free.par_iter().map(|&index| table.texts_of(&candidates.all[index].fields));
    let texts: Vec<_> = texts.collect();
    let mut by_texts: HashMap<_, Vec<usize>> = HashMap::with_capacity(texts.len());
    for (texts, &index) in texts.iter().zip(&candidates.free).rev() {
        by_texts.entry(texts).or_default().push(index);
    }
    lines.iter().map(|line| by_texts.get_mut(&line.texts)?.pop()).collect()
}

fn is_same_record(old: &Record, new: &Record, table: &Table<'_>, among: &Candidates<'_>) -> bool {
    let (was, now) = (&old.identity, &new.identity);
    // A blank id asks for a new one, unless the row is one that was given its id last time.
    if asks_for_id(old, new, table) {
        return was.name == now.name;
    }
    !among.may_be_left_out
        || was.key() == now.key()
        || (was.name == now.name && !now.name.is_empty())
}

fn asks_for_id(old: &Record, row: &Record, table: &Table<'_>) -> bool {
    let field = table.columns.id().map(|(field, _)| field);
    field
        .is_some_and(|field| old.fields.child(field).is_some() && row.fields.child(field).is_none())
}

/// Whether `old` has at least half of the fields of `row` as they are.
fn is_mostly_kept(row: &Record, old: &Record) -> bool {
    let (fields, old): (_, HashSet<_>) =
        (row.fields.children(), old.fields.children().iter().collect());
    2 * fields.iter().filter(|field| old.contains(field)).count() >= fields.len()
}

/// Applies to `before` the cells in `given` that differ from those that it would be exported with.
fn edit(
    table: &Table<'_>,
    editor: &Editor<'_>,
    line: &Line<'_>,
    before: &Node,
    given: &[Given],
    problems: &mut Vec<Diagnostic>,
) -> Node {
    let shown = table.values_of(before);
    let mut old: HashMap<_, _> =
        shown.iter().map(|field| (&field.address[..], &field.value)).collect();
    let mut edits: Vec<Edit<'_>> = Vec::new();
    for new in given {
        let old = old.remove(&new.address[..]);
        if old != Some(&new.value) {
            problems.extend(old.and_then(|old| table.broken_tree(line, old, new)));
            edits.push((&new.address, Some(&new.value)));
        }
    }
    let is_id = |address: &[Step]| {
        table
            .columns
            .id()
            .is_some_and(|(field, _)| address[0] == Step { name: field.into(), nth: 0 })
    };
    let cleared = shown.iter().map(|field| &field.address[..]);
    edits.extend(
        cleared
            .filter(|address| old.contains_key(address) && !is_id(address))
            .map(|address| (address, None)),
    );
    if edits.is_empty() {
        return before.clone();
    }
    let fields = editor.apply(before, &edits, &[]);
    let schema = table.columns.schema;
    let fields = schema.complete(&fields, Some(before)).unwrap_or(fields);
    // A blank cell means here what it would in a new row, where it may stand for a default.
    let defaults = if old.is_empty() { None } else { schema.complete(&fields, None) };
    let defaults = defaults.map_or_else(Vec::new, |completed| table.values_of(&completed));
    let defaults = defaults.iter().filter(|default| old.contains_key(&default.address[..]));
    let edits: Vec<_> =
        defaults.map(|default| (&default.address[..], Some(&default.value))).collect();
    if edits.is_empty() { fields } else { editor.apply(&fields, &edits, &[]) }
}

/// Points each outcome at its line: field by field if it was edited, or if `all` are to be.
pub(super) fn locate(table: &Table<'_>, lines: &[&Line<'_>], outcomes: &mut [Outcome], all: bool) {
    lines.par_iter().zip(outcomes).for_each(|(line, outcome)| {
        if outcome.is_edited || all {
            point_at_cells(table, line, &mut outcome.fields);
        } else {
            outcome.fields.span = table.span(line, line.texts[0].0);
        }
    });
}

/// Points every node of `fields` at the cell that it is in, so that findings can name it.
fn point_at_cells(table: &Table<'_>, line: &Line<'_>, fields: &mut Node) {
    fn point(node: &mut Node, span: Span) {
        node.span = span;
        if !node.children().is_empty() {
            node.children_mut().iter_mut().for_each(|child| point(child, span));
        }
    }
    let first = table.span(line, line.texts[0].0);
    point(fields, first);
    for &(position, _) in &line.texts {
        let span = table.span(line, position);
        let Some((last, way)) = table.address(position).and_then(|address| address.split_last())
        else {
            continue;
        };
        let parent = way.iter().try_fold(&mut *fields, |parent, step| {
            let group = from_step(parent, step).next()?;
            group.span = if group.span == first { span } else { group.span };
            Some(group)
        });
        // Later namesakes may share this cell. If they have their own, it comes later.
        for field in parent.into_iter().flat_map(|parent| from_step(parent, last)) {
            point(field, span);
        }
    }
}

/// The child that `step` leads to, and its later namesakes.
fn from_step<'n>(parent: &'n mut Node, step: &Step) -> impl Iterator<Item = &'n mut Node> {
    let children =
        if parent.children().is_empty() { &mut [] } else { &mut parent.children_mut()[..] };
    children.iter_mut().filter(|child| child.name == step.name).skip(step.nth)
}
