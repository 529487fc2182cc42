//! One record's change as JSON, and back.

use loreport_diff::{Change, FieldChange, Landmark, Op, Step, Version};
use loreport_ir::{Model, Node, Result, Schema, Str, Value};

use crate::stored::fields::{from_plain, to_plain};
use crate::stored::{invalid, required_text};

/// The keys of a change other than `fields`, and the items of `fields`.
pub(crate) fn to_json(change: &Change, schema: &dyn Schema) -> (Vec<Node>, Vec<Value>) {
    let op = change.op();
    let place = |key: &str, version: &Option<Version>| {
        let (kind, after) = version.as_ref()?.after.as_ref()?;
        let items = [kind, after].map(|text| Value::Text(text.clone()));
        (op != Op::Changed || change.moved).then(|| Node::list(key, items))
    };
    let renamed = |key: &str, old: Option<&Str>, new: &str| {
        old.filter(|old| *old != new).map(|old| Node::leaf(key, old.clone()))
    };
    let twins = |key: &str, version: &Option<Version>| {
        version
            .as_ref()
            .filter(|version| version.has_twins)
            .map(|_| Node::new(key, Value::Bool(true)))
    };
    let checksum = |key: &str, version: &Option<Version>| {
        Some(Node::leaf(key, version.as_ref()?.checksum.as_ref()?))
    };
    let marks = |key: &str, version: &Option<Version>| {
        let marks = &version.as_ref()?.marks;
        (!marks.is_empty()).then(|| Node::leaf(key, marks.join(" ")))
    };
    let key_fields = |key: &str, version: &Option<Version>| {
        let fields = &version.as_ref()?.key_fields;
        (!fields.is_empty()).then(|| Node::map(key, fields.iter().cloned()))
    };
    let old = change.old.as_ref();
    let keys = [
        Some(Node::leaf("op", op.as_str())),
        Some(Node::leaf("kind", change.kind.clone())),
        Some(Node::leaf("key", change.key())),
        Some(Node::leaf("label", change.label())),
        renamed("old_key", old.map(|version| &version.key), change.key()),
        renamed("old_label", old.map(|version| &version.label), change.label()),
        change.moved.then(|| Node::new("moved", Value::Bool(true))),
        place("old_after", &change.old),
        place("after", &change.new),
        twins("old_shares_key", &change.old),
        twins("shares_key", &change.new),
        checksum("old_checksum", &change.old),
        checksum("checksum", &change.new),
        marks("old_marks", &change.old),
        marks("marks", &change.new),
        key_fields("old_key_fields", &change.old),
        key_fields("key_fields", &change.new),
        change.breaking.as_ref().map(|reason| Node::leaf("breaking", reason)),
    ];
    let whole = change.record.iter().flat_map(Node::children).map(|field| {
        let version = |wanted| (op == wanted).then(|| field.clone());
        let (old, new) = (version(Op::Removed), version(Op::Added));
        FieldChange { path: field.name.to_string(), old, new, ..FieldChange::default() }
    });
    let fields = whole.chain(change.fields.iter().cloned());
    let fields = fields.map(|field| field_to_json(&change.kind, &field, schema));
    (keys.into_iter().flatten().collect(), fields.collect())
}

fn field_to_json(kind: &str, field: &FieldChange, schema: &dyn Schema) -> Value {
    let value = |key: &str, node: &Option<Node>, steps: &[Step]| {
        let parents = steps.split_last().map_or(&[][..], |(_, parents)| parents);
        let mut path: Vec<_> =
            [kind].into_iter().chain(parents.iter().map(|parent| &*parent.name)).collect();
        Node::new(
            key,
            node.as_ref().map_or(Value::Null, |field| to_plain(field, &mut path, schema)),
        )
    };
    let words =
        |key: &str, words: &Option<String>| words.as_ref().map(|words| Node::leaf(key, words));
    let is_located = !field.from.is_empty() || !field.to.is_empty();
    let keys = [
        Some(Node::leaf("path", &field.path)),
        (field.op() != Op::Changed).then(|| Node::leaf("op", field.op().as_str())),
        Some(value("old", &field.old, &field.from)),
        Some(value("new", &field.new, &field.to)),
        words("old_text", &field.old_words),
        words("new_text", &field.new_words),
        is_located.then(|| steps_to_json("from", &field.from)),
        (field.to != field.from).then(|| steps_to_json("to", &field.to)),
        (field.twins > 0).then(|| Node::new("twins", field.twins as i64)),
        field.sole.then(|| Node::new("sole", Value::Bool(true))),
    ];
    Node::map("", keys.into_iter().flatten()).value
}

fn steps_to_json(key: &str, steps: &[Step]) -> Node {
    let step = |Step { name, index, key, landmark }: &Step| {
        let mut parts = vec![Value::Text(name.clone()), Value::from(*index as i64)];
        if !key.is_empty() || landmark.is_some() {
            parts.push(Value::Text(key.clone()));
        }
        if let Some(Landmark { checksum, subject }) = landmark {
            let subject = subject.as_ref().map(|subject| Node::leaf("subject", subject));
            parts.push(
                Node::map("", [Node::leaf("checksum", checksum)].into_iter().chain(subject)).value,
            );
        }
        Node::list("", parts).value
    };
    Node::list(key, steps.iter().map(step))
}

/// The change that `entry` describes.
pub(crate) fn from_json(entry: &Node, model: Model) -> Result<Change> {
    let op = op_of(entry)?.ok_or_else(|| invalid(entry, "a change needs its `op`"))?;
    let (kind, key) = (required_text(entry, "kind")?, required_text(entry, "key")?);
    let version = |prefix: &str| {
        let text = |name: &str| entry.text_of(&format!("{prefix}{name}")).or(entry.text_of(name));
        let after = match entry.child(&format!("{prefix}after")).map(Node::children) {
            Some([kind, key]) => Some((kind.text().into(), key.text().into())),
            _ => None,
        };
        let label = text("label").unwrap_or(key).into();
        let has_twins = entry.text_of(&format!("{prefix}shares_key")) == Some("true");
        let checksum = entry.text_of(&format!("{prefix}checksum")).map(str::to_owned);
        let key_fields = entry.child(&format!("{prefix}key_fields"));
        let key_fields = key_fields.map_or(Vec::new(), |fields| fields.children().to_vec());
        Version {
            marks: entry
                .text_of(&format!("{prefix}marks"))
                .unwrap_or_default()
                .split_whitespace()
                .map(Into::into)
                .collect(),
            checksum,
            key_fields,
            key: text("key").unwrap_or(key).into(),
            label,
            after,
            has_twins,
        }
    };
    let items = entry.child("fields").map_or(&[][..], Node::children).iter();
    let mut fields: Vec<_> =
        items.map(|item| field_from_json(item, op, model)).collect::<Result<_>>()?;
    let record = (op != Op::Changed)
        .then(|| Node::map(kind, fields.drain(..).filter_map(|field| field.new.or(field.old))));
    Ok(Change {
        kind: kind.into(),
        old: (op != Op::Added).then(|| version("old_")),
        new: (op != Op::Removed).then(|| version("")),
        record,
        fields,
        moved: entry.text_of("moved") == Some("true"),
        breaking: None,
    })
}

fn op_of(entry: &Node) -> Result<Option<Op>> {
    let Some(op) = entry.child("op") else { return Ok(None) };
    let known =
        [Op::Added, Op::Removed, Op::Changed].into_iter().find(|known| known.as_str() == op.text());
    known.map(Some).ok_or_else(|| invalid(op, "`op` must be `added`, `removed` or `changed`"))
}

fn field_from_json(entry: &Node, record_op: Op, model: Model) -> Result<FieldChange> {
    let path = required_text(entry, "path")?;
    let op = op_of(entry)?.unwrap_or(record_op);
    let (from, to) = match entry.child("from") {
        Some(from) => (steps_from_json(from)?, steps_from_json(entry.child("to").unwrap_or(from))?),
        // A whole record's fields have plain names, and so may a patch written by hand.
        None => {
            let names =
                if record_op == Op::Changed { path.split(" > ").collect() } else { vec![path] };
            let step =
                |name: &&str| Step { name: (*name).into(), index: usize::MAX, ..Step::default() };
            let steps = |is_absent| {
                names[..names.len() - usize::from(is_absent)].iter().map(step).collect()
            };
            (steps(op == Op::Added), steps(op == Op::Removed))
        }
    };
    let value = |key: &str, steps: &[Step]| match (entry.child(key), steps.last()) {
        (Some(plain), Some(step)) => Ok(Node::new(step.name.clone(), from_plain(plain, model)?)),
        _ => Err(invalid(entry, format!("this field's `{key}` value or its place is missing"))),
    };
    Ok(FieldChange {
        path: path.to_owned(),
        old: (op != Op::Added).then(|| value("old", &from)).transpose()?,
        new: (op != Op::Removed).then(|| value("new", &to)).transpose()?,
        twins: entry.child("twins").and_then(count).unwrap_or(0),
        sole: entry.text_of("sole") == Some("true"),
        from,
        to,
        ..FieldChange::default()
    })
}

fn count(node: &Node) -> Option<usize> {
    node.as_integer()?.try_into().ok()
}

fn steps_from_json(list: &Node) -> Result<Vec<Step>> {
    let step = |item: &Node| {
        let (name, index) = item.children().first().zip(item.children().get(1).and_then(count))?;
        let key = item.children().get(2).map_or("", Node::text).into();
        let landmark = item.children().get(3).and_then(|landmark| {
            let checksum = landmark.text_of("checksum")?.to_owned();
            Some(Landmark { checksum, subject: landmark.text_of("subject").map(str::to_owned) })
        });
        Some(Step { name: name.text().into(), index, key, landmark })
    };
    let steps = list.children().iter().map(step).collect::<Option<Vec<_>>>();
    let steps = steps.filter(|steps| steps.len() <= loreport_ir::limits::MAX_DEPTH);
    steps.ok_or_else(|| invalid(list, "each step must be a name, a position and perhaps a key"))
}
