//! Warnings about records that depart from their table's shape.
//!
//! A record is judged by the *other* records alone, and each warning says what those show. None is
//! an error: the game may well accept the first record of its sort.

mod formulas;
mod keys;
mod repeats;
mod sorts;
mod values;

use std::cell::{LazyCell, OnceCell};

use foldhash::{HashMap, HashSet};
use loreport_ir::slips::{meant, slips};
use loreport_ir::wording::{series, several};
use loreport_ir::{
    Dataset, Diagnostic, FieldPath, FindingList, Model, Node, Record, Schema, Value,
};

use self::formulas::Formulas;
pub(crate) use self::sorts::{Sorts, sort_of};
use super::{Field, Form, Shape};
use crate::field::Tally;

/// How many other records must agree before a departure from them is remarkable.
#[derive(Clone, Copy)]
struct Witnesses {
    /// On having a field.
    presence: usize,
    /// On having a field inside another.
    nested_presence: usize,
    /// On what a field holds.
    content: usize,
}

impl Witnesses {
    /// An optional field that half of all records have is in eight in a row only once in 256 times.
    const OF_TABLE: Self = Self { presence: 8, nested_presence: 8, content: 5 };
    /// A table has many sorts, and so many more chances for such a row.
    const OF_SORT: Self = Self { presence: 20, nested_presence: usize::MAX, content: 8 };
    /// For a departure from the whole table, which its own sort need only bear out.
    const ANY: Self = Self { presence: 1, nested_presence: 1, content: 1 };
}

/// Where the shape was learned.
#[derive(Clone, Copy)]
pub(crate) enum Evidence<'a> {
    /// From the records that are being judged, so each counts as one of its own witnesses.
    Itself,
    /// From this data, which the judged records add to or are edits of, and which is trusted.
    Base(&'a Dataset),
}

/// Says whether a value at a path is the name of something, and so is no slip.
type IsName<'a> = &'a (dyn Fn(&FieldPath<'_>, &str) -> bool + Sync);

/// The warnings on the records of `dataset`. Those that the base has too are passed over.
pub(crate) fn check_shape<'a>(
    dataset: &'a Dataset,
    schema: &dyn Schema,
    (shape, sorts): (&Shape, Option<&Sorts>),
    evidence: Evidence<'a>,
    is_name: IsName<'_>,
) -> Vec<Diagnostic> {
    let mut base: HashMap<_, Vec<&Node>> = HashMap::default();
    if let Evidence::Base(dataset) = evidence {
        for record in dataset.items() {
            base.entry((record.kind(), record.key())).or_default().push(&record.fields);
        }
    }
    let versions_in_base = |record: &'a Record| base.get(&(record.kind(), record.key()));
    // Hashing a record costs more than comparing it with one other, and far less than with thousands.
    let namesakes: foldhash::HashSet<_> =
        base.values().filter(|versions| versions.len() > 1).flatten().copied().collect();
    let is_unchanged = |record: &'a Record| match versions_in_base(record).map(Vec::as_slice) {
        None => false,
        Some([only]) => **only == record.fields,
        Some(_) => namesakes.contains(&record.fields),
    };
    let is_judged: Vec<_> = dataset.items().map(|record| !is_unchanged(record)).collect();
    let judged = dataset.items().zip(&is_judged).filter(|(_, is_judged)| **is_judged);
    let own = usize::from(matches!(evidence, Evidence::Itself));
    let judged: Vec<_> = judged
        .map(|(record, _)| (record, own == 0 && versions_in_base(record).is_none()))
        .collect();
    let table = shape;
    let judge = |shape: &Shape, witnesses, fields: &[Node]| {
        let mut judge = Judge {
            schema,
            shape,
            table,
            own,
            witnesses,
            is_name,
            formulas: Formulas::default(),
            field_names: OnceCell::new(),
            namesakes: HashMap::default(),
            path: Vec::new(),
            is_new_record: false,
            found: FindingList::default(),
            copies: HashMap::default(),
        };
        for (&(record, is_new), fields) in judged.iter().zip(fields) {
            if let Some(kind) = shape.kind(&fields.name) {
                judge.is_new_record = is_new;
                judge.field(record, fields, kind);
            }
        }
        // Where several lists have an item twice, that is a way to give it weight.
        judge.found.extend(judge.copies.into_values().filter(|found| found.len() == 1).flatten());
        judge.found.into_vec()
    };
    let judge_records = || {
        let fields: Vec<_> = judged.iter().map(|(record, _)| record.fields.clone()).collect();
        let pooled = judge(shape, Witnesses::OF_TABLE, &fields);
        let Some(sorts) = sorts else { return pooled };
        let fields: Vec<_> = fields.iter().map(|fields| sorts.apply(fields)).collect();
        let borne_out = if pooled.is_empty() {
            Vec::new()
        } else {
            judge(&sorts.shape, Witnesses::ANY, &fields)
        };
        among_their_like(pooled, &borne_out, judge(&sorts.shape, Witnesses::OF_SORT, &fields))
    };
    let (mut found, repeats) =
        rayon::join(judge_records, || keys::repeated(dataset, schema, &is_judged, shape, evidence));
    found.extend(repeats);
    found
}

/// The findings on the whole table that are `borne_out` among things of one sort, and those that
/// show only there.
fn among_their_like(
    mut pooled: Vec<Diagnostic>,
    borne_out: &[Diagnostic],
    own: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let place = |finding: &Diagnostic| (finding.span, finding.record.clone(), finding.code);
    let is_of_names = |finding: &Diagnostic| {
        matches!(
            finding.code,
            "unknown-field" | "duplicate-item" | "repeated-field" | "unknown-name"
        ) || finding.field.as_deref().is_some_and(sorts::tells_sort)
            || (finding.code == "missing-field"
                && finding.arguments.iter().any(|name| sorts::tells_sort(name)))
    };
    let borne_out: HashMap<_, _> =
        borne_out.iter().map(|finding| (place(finding), finding)).collect();
    pooled.retain(|finding| is_of_names(finding) || borne_out.contains_key(&place(finding)));
    // What all values of one name hold says nothing of a value that has a name of its own.
    for finding in &mut pooled {
        let is_named =
            |like: &&&Diagnostic| like.field != finding.field && like.code != "missing-field";
        *finding =
            borne_out.get(&place(finding)).filter(is_named).copied().unwrap_or(finding).clone();
    }
    let taken: HashSet<_> = pooled.iter().map(place).collect();
    pooled.extend(
        own.into_iter().filter(|finding| !is_of_names(finding) && !taken.contains(&place(finding))),
    );
    pooled
}

struct Judge<'a> {
    schema: &'a dyn Schema,
    shape: &'a Shape,
    /// The shape of the whole table, where `shape` sets its sorts apart.
    table: &'a Shape,
    /// What the judged record itself has added to each count in the shape: 1 or 0.
    own: usize,
    witnesses: Witnesses,
    is_name: IsName<'a>,
    formulas: Formulas<'a>,
    /// How many records have a field of each name, anywhere.
    field_names: OnceCell<HashMap<&'a str, usize>>,
    /// Whether each nested field names records by their field of the same name.
    namesakes: HashMap<*const Field, bool>,
    path: Vec<&'a str>,
    /// Whether there is a base, and it has no version of the judged record.
    is_new_record: bool,
    found: FindingList,
    /// The findings on the items that each list has twice.
    copies: HashMap<*const Field, Vec<Diagnostic>>,
}

impl<'a> Judge<'a> {
    /// Judges `node`, and everything in it.
    fn field(&mut self, record: &Record, node: &'a Node, field: &'a Field) {
        if self.schema.is_prose(node) {
            return;
        }
        self.path.push(&node.name);
        let is_record = self.path.len() == 1;
        let has_elements = node.elements().next().is_some();
        let finding = if is_record {
            None
        } else if has_elements {
            self.nested_value(node, field)
        } else {
            self.plain_value(node, field)
        };
        self.found.extend(finding.map(|finding| finding.on(record, node)));
        if is_record || !node.children().is_empty() {
            self.children(record, node, field, is_record || has_elements);
        }
        self.path.pop();
    }

    fn children(&mut self, record: &Record, node: &'a Node, field: &'a Field, is_nested: bool) {
        let mut misspelt = Vec::new();
        let present = LazyCell::new(|| node.children().iter().map(|child| &*child.name).collect());
        for child in node.children().iter().filter(|child| !child.name.starts_with('#')) {
            match field.child(&child.name).filter(|known| self.others(known.records) > 0) {
                Some(known) => self.field(record, child, known),
                None => {
                    let Some(meant) = self.meant_field(child, &present, field) else { continue };
                    misspelt.push(meant.name());
                    self.found.push(self.misspelt_field(child, meant).on(record, child));
                }
            }
        }
        if node.children().len() > 1 {
            self.repeats(record, node, field);
        }
        if is_nested && matches!(node.value, Value::Map(_)) {
            let finding = self.missing_fields(node, field, &misspelt);
            self.found.extend(finding.map(|finding| finding.on(record, node)));
        }
    }

    /// The field that `child`, which no other record has there, is probably a slip for.
    fn meant_field(
        &self,
        child: &Node,
        present: &HashSet<&str>,
        field: &'a Field,
    ) -> Option<&'a Field> {
        let anywhere = self.field_names.get_or_init(|| field_names(self.shape));
        let is_used_elsewhere = anywhere.get(child.name.as_str()).is_some_and(|&n| n > self.own);
        if is_used_elsewhere || field.children.len() == super::learn::MAX_CHILDREN {
            return None;
        }
        // A field beside the one that it resembles is a second field, as `spec2` is beside `spec`.
        let candidates = field.children.iter().filter(|known| {
            known.name != child.name && (known.repeats || !present.contains(known.name()))
        });
        let is_usual = |known: &&Field| known.records.count() > self.own;
        // Long names come in families, such as `selectskill` and `selectspell`.
        let is_near = |name: &&str| slips(&child.name, name).is_some_and(|slips| slips <= 1);
        let names = candidates.filter(is_usual).map(Field::name).filter(is_near);
        field.child(meant(&child.name, names)?)
    }

    fn misspelt_field(&self, child: &Node, meant: &Field) -> Diagnostic {
        let (kind, count) = (self.path[0], meant.records.count());
        let verb = if count == 1 { "has" } else { "have" };
        let message = format!(
            "no other {kind} has `{}` here, and {count} {verb} `{}`",
            child.name, meant.name
        );
        Diagnostic::warning("unknown-field", message).suggest(&child.name, [meant.name()])
    }

    fn missing_fields(&self, node: &Node, field: &Field, misspelt: &[&str]) -> Option<Diagnostic> {
        let is_record = self.path.len() == 1;
        // A finished XML file leaves out a list or a group that would be empty.
        let omits_empty_groups = self.own == 1 && self.schema.model() == Model::Markup;
        // Deep in a record, a repeating or nested field is one of several that may stand there, as
        // the tests of a condition are.
        let is_usual = |child: &&Field| {
            !child.name.starts_with(['@', '#'])
                && child.present + self.own >= child.parents
                && (is_record || (!child.repeats && child.form() == Form::Scalar))
                && !(omits_empty_groups && child.form() != Form::Scalar)
        };
        let usual = || field.children.iter().filter(is_usual);
        let is_missing =
            |child: &&Field| node.child(&child.name).is_none() && !misspelt.contains(&child.name());
        let missing: Vec<_> = usual().filter(is_missing).collect();
        let first = missing.first()?;
        let is_new = |child: &Node| {
            field.child(&child.name).is_none_or(|known| self.others(known.records) == 0)
        };
        let is_sole_kind_of_item = usual().count() == 1 && field.key().is_none();
        // With a field that no other has, this is another sort of thing than the others.
        if !is_record && (is_sole_kind_of_item || node.elements().any(is_new)) {
            return None;
        }
        // Even a small base shows that a new record with half of the fields is unfinished.
        let is_unfinished = self.is_new_record
            && is_record
            && missing.len() >= 3
            && missing.len() * 2 >= usual().count();
        let enough =
            if is_record { self.witnesses.presence } else { self.witnesses.nested_presence };
        if first.records.count() < enough && !is_unfinished {
            return None;
        }
        let noun =
            Some(sorts::parts(&node.name).0).filter(|name| !name.is_empty()).unwrap_or("item");
        let names = series(missing.iter().map(|child| format!("`{}`", child.name)), "or");
        let message = match first.present {
            1 => format!("this {noun} has no {names}, which the only other one has"),
            count if is_record => {
                format!("this {noun} has no {names}, which all {}", self.others_have(count))
            }
            count => format!("this `{noun}` has no {names}, which all {count} others have"),
        };
        let help = match first.values().first() {
            Some((example, _)) => format!("add `{}`, with a value such as `{example}`", first.name),
            None => format!("add `{}`", first.name),
        };
        let names = missing.iter().map(|field| field.name());
        Some(Diagnostic::warning("missing-field", message).help(help).about(names))
    }

    /// How many records a tally counts, other than the judged one, which it must include.
    fn others(&self, tally: Tally) -> usize {
        tally.count().saturating_sub(self.own)
    }

    /// Whether `count` other records are enough to say what a field holds.
    fn is_convincing(&self, count: usize) -> bool {
        count >= if self.is_new_record { 1 } else { self.witnesses.content }
    }

    /// The judged field's path, without any sorts.
    fn plain_path(&self) -> Vec<&'a str> {
        self.path.iter().map(|name| sorts::parts(name).0).collect()
    }

    /// The name of the judged field, or of the list that it is an item of.
    fn field_name(&self) -> &'a str {
        self.path.iter().rfind(|name| !name.is_empty()).copied().unwrap_or_default()
    }

    /// `612 other weapons have`.
    fn others_have(&self, count: usize) -> String {
        let (kind, sort) = sorts::parts(self.path[0]);
        let sort = sort.map(|sort| format!("`{sort}` ")).unwrap_or_default();
        match count {
            1 => format!("1 other {sort}{kind} has"),
            _ => format!("{count} other {sort}{} have", several(kind)),
        }
    }
}

fn field_names(shape: &Shape) -> HashMap<&str, usize> {
    let mut names = HashMap::default();
    for field in shape.all_fields() {
        *names.entry(field.name()).or_default() += field.records.count();
    }
    names
}

impl Shape {
    /// Every field at any depth, in no order.
    fn all_fields(&self) -> impl Iterator<Item = &Field> {
        let mut pending: Vec<_> = self.kinds.iter().flat_map(Field::children).collect();
        std::iter::from_fn(move || {
            let field = pending.pop()?;
            pending.extend(field.children());
            Some(field)
        })
    }
}
