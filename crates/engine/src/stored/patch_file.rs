//! The JSON diff, which is also the patch.
//!
//! `changes` holds the data. `presentation` holds, for each direction, the text edits that are
//! still needed once those changes have been spliced in, which for most diffs is nothing.

use loreport_diff::{Change, PatchedData, Side, Summary};
use loreport_ir::limits::STORED_VERSION;
use loreport_ir::{Dataset, Diagnostic, Error, Format, Node, Result, Value};
use loreport_report::{CommentChange, Comparison, printable_json};
use loreport_syntax::{Source, parse_stored, print_stored};
use serde::{Deserialize, Serialize};

use crate::native::{Basis, NativeFile};
use crate::stored::apply::apply_changes;
use crate::stored::touch_ups::TouchUp;
use crate::stored::{
    changes, from_entry, invalid, require_version, required_list, required_text, touch_ups,
};
use crate::{Formats, native};

const UNREAD: &str = "not_compared";
const GROUPING: &str = "grouping";
const TAGS: &str = "tags";

/// One dataset's share of a diff.
pub(crate) struct DatasetPatch<'a> {
    /// Its path within a release folder, with `/`. `None` in the diff of a single dataset.
    pub(crate) name: Option<&'a str>,
    pub(crate) format: &'static dyn Format,
    /// `None` for a dataset that was added.
    pub(crate) old: Option<PatchSide<'a>>,
    /// `None` for a dataset that was removed.
    pub(crate) new: Option<PatchSide<'a>>,
    /// For an added or removed dataset, its comparison with one that has no records.
    pub(crate) comparison: &'a Comparison,
}

/// What a patch knows of one end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct End {
    pub(crate) dialect: String,
    /// Of the bytes. A carrier without a layout has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) checksum: Option<String>,
}

/// The way to the exact bytes in one direction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Finish {
    /// The edits start from the unpatched files, whose layout cannot take the changes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) from_source: bool,
    pub(crate) files: Vec<TouchUp>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredPresentation {
    #[serde(skip_serializing_if = "Vec::is_empty", skip_deserializing)]
    summary: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", skip_deserializing)]
    comments: Vec<CommentChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forward: Option<Finish>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reverse: Option<Finish>,
}

/// The text of the patch, which leaves out the files `unread`. `findings` are remarks for its
/// reader.
pub(crate) fn write(
    parts: &[DatasetPatch<'_>],
    unread: &[&str],
    findings: &[Diagnostic],
) -> Result<String> {
    let all_changes = || parts.iter().flat_map(|part| &part.comparison.diff.changes);
    let Summary { added, removed, changed, .. } = all_changes().collect();
    let mut entries = vec![
        format!("\"loreport\": {STORED_VERSION}"),
        format!(r#""summary": {{"added": {added}, "removed": {removed}, "changed": {changed}}}"#),
        format!("\"changes\": {}", block(parts.iter().flat_map(change_texts), "\n  ", ['[', ']'])),
    ];
    match parts {
        [part] if part.name.is_none() => entries.extend(part_entries(part)?),
        _ => {
            let texts =
                parts.iter().map(|part| Ok(block(part_entries(part)?, "\n    ", ['{', '}'])));
            let datasets = block(texts.collect::<Result<Vec<_>>>()?, "\n  ", ['[', ']']);
            entries
                .extend([format!("\"datasets\": {datasets}"), "\"presentation\": {}".to_owned()]);
        }
    }
    entries.extend((!unread.is_empty()).then(|| entry(UNREAD, &unread)));
    if !findings.is_empty() {
        let report: serde_json::Value =
            serde_json::from_str(&loreport_report::findings_json(findings)).unwrap_or_default();
        entries.push(entry("findings", &report["findings"]));
    }
    Ok(printable_json(block(entries, "\n", ['{', '}'])) + "\n")
}

/// `items` one to a line between `ends`, where `pad` starts the line of the closing one.
fn block(items: impl IntoIterator<Item = String>, pad: &str, ends: [char; 2]) -> String {
    let lines: Vec<_> = items.into_iter().map(|item| format!("{pad}  {item}")).collect();
    format!("{}{}{}{}", ends[0], lines.join(","), if lines.is_empty() { "" } else { pad }, ends[1])
}

fn entry(key: &str, value: &impl Serialize) -> String {
    format!("\"{key}\": {}", serde_json::to_string(value).expect("these types always serialise"))
}

fn inline(value: &Value) -> String {
    let mut text = String::new();
    print_stored(value, "", &mut text);
    text
}

fn change_texts(part: &DatasetPatch<'_>) -> Vec<String> {
    let Comparison { diff, schema, .. } = part.comparison;
    let text = |change| {
        let (mut keys, fields) = changes::to_json(change, schema.as_ref());
        keys.extend(part.name.map(|name| Node::leaf("dataset", name)));
        let keys = inline(&Node::map("", keys).value);
        let fields = block(fields.iter().map(inline), "\n    ", ['[', ']']);
        format!("{}, \"fields\": {fields}}}", &keys[..keys.len() - 1])
    };
    let mut changes = diff.changes.clone();
    if let Some((old, new)) = part.old.as_ref().zip(part.new.as_ref()) {
        loreport_diff::add_marks(&mut changes, [old.dataset, new.dataset]);
    }
    changes.iter().map(text).collect()
}

fn part_entries(part: &DatasetPatch<'_>) -> Result<Vec<String>> {
    let DatasetPatch { format, old, new, .. } = part;
    let format = *format;
    let has_tags = old
        .iter()
        .chain(new)
        .any(|side| side.dataset.records.iter().any(|record| record.fields.has_tags()));
    let Comparison { diff, presentation, .. } = part.comparison;
    let mut undoing = diff.changes.clone();
    undoing.iter_mut().for_each(Change::reverse);
    let (forward, reverse) = rayon::join(
        || finish(format, old.as_ref(), &diff.changes, new.as_ref()),
        || finish(format, new.as_ref(), &undoing, old.as_ref()),
    );
    let (summary, comments) = (presentation.summary.clone(), presentation.comments.clone());
    let name = part.name.map(|name| entry("name", &name));
    let rest = [
        entry("format", &format.about().name),
        entry("old", &old.as_ref().map(PatchSide::end)),
        entry("new", &new.as_ref().map(PatchSide::end)),
        entry("presentation", &StoredPresentation { summary, comments, forward, reverse }),
    ];
    let tags = has_tags.then(|| entry(TAGS, &true));
    let grouping =
        new.as_ref().or(old.as_ref()).and_then(|side| format.hints_for(side.dataset).grouping);
    let grouping = grouping.map(|grouping| format!("\"{GROUPING}\": {}", inline(&grouping.value)));
    Ok(name.into_iter().chain(rest).chain(grouping).chain(tags).collect())
}

/// One version, with its files under their usual paths.
pub(crate) struct PatchSide<'a> {
    dataset: &'a Dataset,
    files: Option<Vec<NativeFile>>,
}

impl<'a> PatchSide<'a> {
    /// `files` hold `dataset`, unless it came from a carrier without a layout.
    pub(crate) fn of(
        format: &dyn Format,
        dataset: &'a Dataset,
        files: Option<&[NativeFile]>,
    ) -> Result<Self> {
        let usual = |files| touch_ups::under_usual_paths(format, dataset, files);
        Ok(Self { dataset, files: files.map(usual).transpose()? })
    }

    fn end(&self) -> End {
        let checksum = self.files.as_deref().map(touch_ups::version);
        End { dialect: self.dataset.dialect.to_owned(), checksum }
    }
}

/// Rehearses the patch on `start`, and records what then still separates it from `goal`.
fn finish(
    format: &dyn Format,
    start: Option<&PatchSide<'_>>,
    changes: &[Change],
    goal: Option<&PatchSide<'_>>,
) -> Option<Finish> {
    let (goal, wanted) = (goal?.dataset, goal?.files.as_deref()?);
    let files = start.map_or(Some(&[][..]), |start| start.files.as_deref())?;
    let records = start.map_or(Vec::new(), |start| start.dataset.records.clone());
    let dataset = goal.with_records(records);
    let rehearsed = rehearse(format, &dataset, changes, Basis::Patch { files, has_tags: true })
        .map(|(_, files)| files);
    let files = touch_ups::between(format, rehearsed.as_deref().unwrap_or(files), wanted);
    Some(Finish { from_source: rehearsed.is_err(), files })
        .filter(|finish| *finish != Finish::default())
}

/// The data and the files of `dataset`, which a patch was made from, once its `changes` are spliced in.
pub(crate) fn rehearse(
    format: &dyn Format,
    dataset: &Dataset,
    changes: &[Change],
    basis: Basis<'_>,
) -> Result<(Dataset, Vec<NativeFile>)> {
    let patched = apply_changes(PatchedData::Original, format, dataset, changes, Side::Ours)?;
    if patched.conflicts.is_empty() {
        native::render(format, &patched.dataset, basis).map(|files| (patched.dataset, files))
    } else {
        Err(Error::verdict(patched.conflicts))
    }
}

/// One dataset's share of a patch that has been read, turned in the direction of its use.
pub(crate) struct Patch {
    pub(crate) name: Option<String>,
    /// A patch written by hand may not say.
    pub(crate) format: Option<&'static dyn Format>,
    /// How the files were divided into records.
    pub(crate) grouping: Option<Node>,
    /// Whether the changes speak of YAML's tags. If not, the file keeps those that it has.
    pub(crate) has_tags: bool,
    pub(crate) start: Option<End>,
    pub(crate) goal: Option<End>,
    pub(crate) finish: Finish,
    entries: Vec<Node>,
    is_reversed: bool,
}

impl Patch {
    /// The dialect of the version that the patch leads to, if it says.
    pub(crate) fn goal_dialect(&self, format: &dyn Format) -> Option<&'static str> {
        format.about().dialect(&self.goal.as_ref()?.dialect).ok()
    }
    /// The changes, read for the values that `format` can hold.
    pub(crate) fn changes(&self, model: loreport_ir::Model) -> Result<Vec<Change>> {
        let changes = self.entries.iter().map(|entry| {
            let mut change = changes::from_json(entry, model)?;
            if self.is_reversed {
                change.reverse();
            }
            Ok(change)
        });
        changes.collect()
    }
}

pub(crate) struct PatchFile {
    pub(crate) parts: Vec<Patch>,
    /// The files that differ in ways that the patch does not hold.
    pub(crate) unread: Vec<String>,
}

/// An error's span is in `source`.
pub(crate) fn read(formats: Formats, source: &Source, reverse: bool) -> Result<PatchFile> {
    let root = parse_stored(source)?;
    require_version(&root, "patch", STORED_VERSION)?;
    let mut entries: foldhash::HashMap<_, Vec<Node>> = foldhash::HashMap::default();
    for change in required_list(&root, "changes")? {
        entries.entry(change.text_of("dataset")).or_default().push(change.clone());
    }
    let mut part = |node: &'_ Node, name: Option<&'_ str>| -> Result<Patch> {
        let end =
            |key| node.child(key).map(|entry| from_entry::<Option<End>>(entry, source)).transpose();
        let presentation =
            node.child("presentation").map(|entry| from_entry(entry, source)).transpose()?;
        let StoredPresentation { forward, reverse: backward, .. } =
            presentation.unwrap_or_default();
        let (old, new) = (end("old")?.flatten(), end("new")?.flatten());
        let (start, goal, finish) =
            if reverse { (new, old, backward) } else { (old, new, forward) };
        let key = entries.keys().find(|key| **key == name).copied();
        Ok(Patch {
            name: name.map(str::to_owned),
            format: node.text_of("format").map(|name| formats.named(name)).transpose()?,
            grouping: node.child(GROUPING).cloned(),
            has_tags: node.text_of(TAGS) == Some("true"),
            start,
            goal,
            finish: finish.unwrap_or_default(),
            entries: key.and_then(|key| entries.remove(&key)).unwrap_or_default(),
            is_reversed: reverse,
        })
    };
    let parts = match root.child("datasets") {
        None => vec![part(&root, None)?],
        Some(datasets) => (datasets.children().iter())
            .map(|node| part(node, Some(required_text(node, "name")?)))
            .collect::<Result<_>>()?,
    };
    let unread = root.child(UNREAD).map(|entry| from_entry(entry, source)).transpose()?;
    match entries.values().flatten().min_by_key(|entry| entry.span.start) {
        Some(stray) => Err(invalid(stray, "this change is for a dataset that the patch lacks")),
        None => Ok(PatchFile { parts, unread: unread.unwrap_or_default() }),
    }
}
