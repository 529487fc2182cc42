//! The IR file: a dataset as JSON that `jq` can edit, with its layout beside it.

use std::convert::Infallible;
use std::path::Path;

use loreport_ir::{
    Dataset, Diagnostic, Format, Node, Record, Result, Schema, Value, place_new_fields,
};
use loreport_sheet::{Comment, Stamp, Stamps};
use loreport_syntax::{Encoding, Source, parse_stored, parse_stored_part, print_stored};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::fields::{from_plain, to_plain};
use super::{damaged, invalid, locate, require_version, required_list, required_text, upgrade};
use crate::files::Carrier;
use crate::native::{StoredLayout, regroup};
use crate::{Formats, UNRECOGNISED};

/// Version 2 has stamps, and comments in their records.
const VERSION: u64 = 2;
const STAMP: &str = "stamp";
const COMMENTS: &str = "comments";
/// The key that exempts a record from [`tidy`], because its source was untidy too.
const VERBATIM: &str = "verbatim";

/// Whether a file is one of loreport's own JSON files, even if a tool has sorted its keys.
pub(crate) fn is_stored(path: &Path, text: &str) -> bool {
    let has_version = || {
        let after_key = text.match_indices("\"loreport\"").map(|(at, key)| &text[at + key.len()..]);
        let mut values = after_key.filter_map(|rest| rest.trim_start().strip_prefix(':'));
        values.any(|value| value.trim_start().starts_with(|first: char| first.is_ascii_digit()))
    };
    Carrier::of(path) == Some(Carrier::Ir) || (text.trim_start().starts_with('{') && has_version())
}

/// The text of an IR file. It has been read back and compared with `dataset`.
pub(crate) fn write(
    format: &dyn Format,
    dataset: &Dataset,
    layout: Option<&(StoredLayout, Vec<Comment>)>,
    stamps: Option<&Stamps>,
) -> Result<String> {
    let schema = format.schema(dataset);
    let Dataset { format, dialect, records } = dataset;
    let mut comments = vec![Vec::new(); records.len()];
    layout
        .iter()
        .flat_map(|(_, comments)| comments)
        .for_each(|comment| comments[comment.record].push(Value::from(comment.text.as_str())));
    let mut out = format!(
        "{{\n  \"loreport\": {VERSION},\n  \"format\": \"{format}\",\n  \"dialect\": \"{dialect}\",\n  \"records\": ["
    );
    let text = |at: usize| {
        record_text(
            &records[at],
            stamps.and_then(|stamps| stamps.rows.stamp(at as u64)),
            &comments[at],
            schema.as_ref(),
        )
    };
    // In batches, so that only a little of the text is ever held twice.
    for first in (0..records.len()).step_by(BATCH) {
        let texts = (first..records.len().min(first + BATCH)).into_par_iter().map(text);
        for (index, text) in texts.collect::<Result<Vec<_>>>()?.iter().enumerate() {
            out.extend([if first + index == 0 { "" } else { "," }, RECORD_PAD, text]);
        }
    }
    out.push_str("\n  ]");
    let parts = [
        ("export", stamps.map(serde_json::to_string)),
        ("layout", layout.map(|(layout, _)| serde_json::to_string(layout))),
    ];
    for (key, json) in parts.into_iter().filter_map(|(key, json)| Some((key, json?))) {
        out.extend([",\n  \"", key, "\": ", &json.expect("stored values always serialise")]);
    }
    Ok(out + "\n}\n")
}

const BATCH: usize = 1024;

const RECORD_PAD: &str = "\n    ";

fn record_text(
    record: &Record,
    stamp: Option<Stamp>,
    comments: &[Value],
    schema: &dyn Schema,
) -> Result<String> {
    let entries = [
        Some(Node::leaf("kind", record.kind())),
        Some(Node::leaf("key", record.key())),
        Some(Node::leaf("label", record.label())),
        stamp.map(|stamp| Node::leaf(STAMP, stamp.to_string())),
        (!comments.is_empty()).then(|| Node::list(COMMENTS, comments.iter().cloned())),
        tidy(&record.fields, schema).map(|_| Node::new(VERBATIM, Value::Bool(true))),
        Some(Node::new("fields", to_plain(&record.fields, &mut Vec::new(), schema))),
    ];
    let mut source = Source::new(String::new(), Encoding::default());
    print_stored(&Node::map("", entries.into_iter().flatten()).value, RECORD_PAD, &mut source.text);
    let (back, _) = read_record(&parse_stored(&source)?, schema)?;
    if back.fields != record.fields {
        let message = format!("{} would not read back from the IR file as it is", record.title());
        return Err(Diagnostic::error("read-back", message).into());
    }
    Ok(source.text)
}

/// What a hand-edited record becomes: complete, and with new fields in their usual place.
fn tidy(fields: &Node, schema: &dyn Schema) -> Option<Node> {
    let completed = schema.complete(fields, None);
    place_new_fields(schema, completed.as_ref().unwrap_or(fields)).or(completed)
}

/// What an IR file holds.
pub(crate) struct IrFile {
    pub(crate) format: &'static dyn Format,
    pub(crate) dataset: Dataset,
    pub(crate) layout: Option<StoredLayout>,
    pub(crate) stamped: Option<Stamped>,
}

/// What an IR file remembers of its export.
#[derive(Clone)]
pub struct Stamped {
    pub(crate) export: Stamps,
    /// The stamp of each record.
    pub(crate) records: Vec<Option<Stamp>>,
}

/// What stands beside a record's fields.
struct Beside {
    is_verbatim: bool,
    stamp: Option<Stamp>,
    comments: Vec<String>,
}

pub(crate) fn read(formats: Formats, source: &Source) -> Result<IrFile> {
    parse(formats, source).map_err(|error| locate(error, source))
}

/// An IR file with its large parts left as text.
#[derive(Deserialize)]
struct Parts<'a> {
    loreport: &'a RawValue,
    format: &'a RawValue,
    dialect: Option<&'a RawValue>,
    #[serde(borrow)]
    records: Vec<&'a RawValue>,
    layout: Option<&'a RawValue>,
    export: Option<&'a RawValue>,
}

/// Why `source` lacks the parts of an IR file. Only a whole tree can say that well.
fn diagnose(source: &Source, cause: &serde_json::Error) -> Result<Infallible> {
    let root = parse_stored(source)?;
    require_version(&root, "IR file", VERSION)?;
    if root.child("records").is_none() {
        let message = "this file is loreport's, but holds no records: is it a patch or a report?";
        return Err(Diagnostic::error(UNRECOGNISED, message).into());
    }
    required_text(&root, "format")?;
    required_list(&root, "records")?;
    Err(invalid(&root, cause.to_string()))
}

fn parse(formats: Formats, source: &Source) -> Result<IrFile> {
    let parts: Parts<'_> = match serde_json::from_str(&source.text) {
        Ok(parts) => parts,
        Err(cause) => match diagnose(source, &cause)? {},
    };
    let head = [
        ("loreport", Some(parts.loreport)),
        ("format", Some(parts.format)),
        ("dialect", parts.dialect),
    ];
    let head = head.into_iter().filter_map(|(key, part)| {
        Some(parse_stored_part(source, part?).map(|node| Node { name: key.into(), ..node }))
    });
    let root = Node::map("", head.collect::<Result<Vec<_>>>()?);
    require_version(&root, "IR file", VERSION)?;
    let format = formats.named(required_text(&root, "format")?)?;
    let about = format.about();
    let dialect = about.dialect(root.text_of("dialect").unwrap_or(about.dialects[0].0))?;
    let mut dataset = Dataset { format: about.name, dialect, records: Vec::new() };
    let mut layout: Option<StoredLayout> =
        read_part(source, parts.layout, "layout", "only the presentation is lost")?;
    let export = read_part(
        source,
        parts.export,
        "export",
        "the file then replaces all the records that it finds",
    )?;

    let schema = format.schema(&dataset);
    let read = |part: &&RawValue| read_record(&parse_stored_part(source, part)?, schema.as_ref());
    let records: Vec<_> = parts.records.par_iter().map(read).collect();
    let besides: Vec<Beside>;
    (dataset.records, besides) = records.into_iter().collect::<Result<_>>()?;

    let schema = format.schema(&dataset);
    dataset.records.par_iter_mut().zip(&besides).for_each(
        |(record, Beside { is_verbatim, .. })| {
            let tidied = (!is_verbatim).then(|| tidy(&record.fields, schema.as_ref())).flatten();
            *record = Record::new(tidied.unwrap_or_else(|| record.fields.clone()), schema.as_ref());
        },
    );
    let mut stamped = export.map(|export| Stamped {
        export,
        records: besides.iter().map(|beside| beside.stamp).collect(),
    });
    if let Some(layout) = &mut layout {
        layout.comments = besides.into_iter().flat_map(|beside| beside.comments).collect();
    }
    let is_first_version = root.text_of("loreport") == Some("1");
    let is_as_exported = is_first_version
        && layout.as_ref().is_some_and(|layout| layout.exported == dataset.fingerprint());
    let mut dataset = upgrade::upgraded(format, dataset, layout.as_ref());
    if is_as_exported {
        stamped = Some(stamps_of_version_1(format, &mut dataset));
    }
    Ok(IrFile { format, dataset, layout, stamped })
}

/// The value of the part with this `key`. The `cost` of deleting it is said if it is damaged.
fn read_part<T: DeserializeOwned>(
    source: &Source,
    part: Option<&RawValue>,
    key: &str,
    cost: &str,
) -> Result<Option<T>> {
    let Some(part) = part else { return Ok(None) };
    serde_json::from_str(part.get()).map(Some).or_else(|cause| {
        let value = parse_stored_part(source, part)?;
        let error = damaged(&value, key, &cause)
            .map(|problem| problem.help(format!("delete `{key}`; {cost}")));
        if value.children().is_empty() { Ok(None) } else { Err(error) }
    })
}

fn read_record(entry: &Node, schema: &dyn Schema) -> Result<(Record, Beside)> {
    let kind = required_text(entry, "kind")?;
    let fields = entry.child("fields").filter(|fields| matches!(fields.value, Value::Map(_)));
    let fields =
        fields.ok_or_else(|| invalid(entry, "`fields` must be there, and be an object"))?;
    let fields = Node::new(kind, from_plain(fields, schema.model())?).at(entry.span);
    let comments = entry
        .child(COMMENTS)
        .into_iter()
        .flat_map(Node::children)
        .map(|line| line.text().to_owned())
        .collect();
    let beside = Beside {
        is_verbatim: entry.text_of(VERBATIM) == Some("true"),
        stamp: entry.text_of(STAMP).and_then(Stamp::parse),
        comments,
    };
    Ok((Record::new(fields, schema), beside))
}

/// The stamps that an IR file of version 1 would have, if its `dataset` is as it was exported.
fn stamps_of_version_1(format: &dyn Format, dataset: &mut Dataset) -> Stamped {
    regroup(format, [&mut *dataset]);
    let export = Stamps::of(format, dataset);
    Stamped {
        records: (0..dataset.records.len() as u64).map(|key| export.rows.stamp(key)).collect(),
        export,
    }
}
