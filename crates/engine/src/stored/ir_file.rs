//! The IR file: a dataset as JSON that `jq` can edit, with its layout beside it.

use std::convert::Infallible;
use std::path::Path;

use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{
    Dataset, Diagnostic, Format, Node, Record, Result, Schema, Value, place_new_fields,
};
use loreport_syntax::{Encoding, Source, parse_stored, parse_stored_part, print_stored};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::locate;
use crate::files::Carrier;
use crate::native::StoredLayout;
use crate::stored::fields::{from_plain, to_plain};
use crate::stored::{damaged, invalid, require_version, required_list, required_text, upgrade};
use crate::{Formats, UNRECOGNISED};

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
    layout: Option<&StoredLayout>,
) -> Result<String> {
    Ok(finish(start(format, dataset)?, layout))
}

/// The text of an IR file up to its layout, which can be worked out meanwhile.
pub(crate) fn start(format: &dyn Format, dataset: &Dataset) -> Result<String> {
    let schema = format.schema(dataset);
    let Dataset { format, dialect, records } = dataset;
    let mut out = format!(
        "{{\n  \"loreport\": {STORED_VERSION},\n  \"format\": \"{format}\",\n  \
         \"dialect\": \"{dialect}\",\n  \"records\": ["
    );
    // In batches, so that only a little of the text is ever held twice.
    for (batch, records) in records.chunks(1024).enumerate() {
        let texts = records.par_iter().map(|record| record_text(record, schema.as_ref()));
        for (index, text) in texts.collect::<Result<Vec<_>>>()?.iter().enumerate() {
            out.extend([if batch + index == 0 { "" } else { "," }, RECORD_PAD, text]);
        }
    }
    Ok(out + "\n  ]")
}

/// Completes the text that [`start`] gave.
pub(crate) fn finish(mut out: String, layout: Option<&StoredLayout>) -> String {
    if let Some(layout) = layout {
        out.push_str(",\n  \"layout\": ");
        out.push_str(&serde_json::to_string(layout).expect("a layout always serialises"));
    }
    out + "\n}\n"
}

const RECORD_PAD: &str = "\n    ";

fn record_text(record: &Record, schema: &dyn Schema) -> Result<String> {
    let entries = [
        Some(Node::leaf("kind", record.kind())),
        Some(Node::leaf("key", record.key())),
        Some(Node::leaf("label", record.label())),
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
}

pub(crate) fn read(formats: Formats, source: &Source) -> Result<IrFile> {
    parse(formats, source).map_err(|error| locate(error, source))
}

/// An IR file with its two large parts left as text.
#[derive(Deserialize)]
struct Parts<'a> {
    loreport: &'a RawValue,
    format: &'a RawValue,
    dialect: Option<&'a RawValue>,
    #[serde(borrow)]
    records: Vec<&'a RawValue>,
    layout: Option<&'a RawValue>,
}

/// Why `source` lacks the parts of an IR file. Only a whole tree can say that well.
fn diagnose(source: &Source, cause: &serde_json::Error) -> Result<Infallible> {
    let root = parse_stored(source)?;
    require_version(&root, "IR file")?;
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
    require_version(&root, "IR file")?;
    let format = formats.named(required_text(&root, "format")?)?;
    let about = format.about();
    let dialect = about.dialect(root.text_of("dialect").unwrap_or(about.dialects[0].0))?;
    let mut dataset = Dataset { format: about.name, dialect, records: Vec::new() };
    let layout = parts.layout.map(|part| read_layout(source, part)).transpose()?.flatten();

    let schema = format.schema(&dataset);
    let read = |part: &&RawValue| read_record(&parse_stored_part(source, part)?, schema.as_ref());
    let records: Vec<_> = parts.records.par_iter().map(read).collect();
    let verbatim: Vec<bool>;
    (dataset.records, verbatim) = records.into_iter().collect::<Result<_>>()?;

    let schema = format.schema(&dataset);
    dataset.records.par_iter_mut().zip(verbatim).for_each(|(record, is_verbatim)| {
        let tidied = (!is_verbatim).then(|| tidy(&record.fields, schema.as_ref())).flatten();
        *record = Record::new(tidied.unwrap_or_else(|| record.fields.clone()), schema.as_ref());
    });
    Ok(IrFile { format, dataset: upgrade::upgraded(format, dataset, layout.as_ref()), layout })
}

fn read_layout(source: &Source, part: &RawValue) -> Result<Option<StoredLayout>> {
    serde_json::from_str(part.get()).map(Some).or_else(|cause| {
        let layout = parse_stored_part(source, part)?;
        let help = "delete `layout`; only the presentation is lost";
        let error = damaged(&layout, "layout", &cause).map(|problem| problem.help(help));
        if layout.children().is_empty() { Ok(None) } else { Err(error) }
    })
}

fn read_record(entry: &Node, schema: &dyn Schema) -> Result<(Record, bool)> {
    let kind = required_text(entry, "kind")?;
    let fields = entry.child("fields").filter(|fields| matches!(fields.value, Value::Map(_)));
    let fields =
        fields.ok_or_else(|| invalid(entry, "`fields` must be there, and be an object"))?;
    let fields = Node::new(kind, from_plain(fields, schema.model())?).at(entry.span);
    Ok((Record::new(fields, schema), entry.text_of(VERBATIM) == Some("true")))
}
