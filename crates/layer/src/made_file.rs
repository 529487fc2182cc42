//! The text of a file that `layer make` writes. Its second line is a stamp with a checksum of the
//! rest, by which a later run knows that replacing the file loses nobody's work.

use std::fmt::Write;

use foldhash::HashMap;
use loreport_ir::limits::{STORED_VERSION, require_known_version};
use loreport_ir::{HouseStyle, Node, Result, Span, Syntax, checksum};
use loreport_syntax::{Parsed, Source};

use loreport_engine::write::FileWrite;
use loreport_engine::{Context, Plan};

const STAMP_START: &str = "<!-- Made by loreport layer make: ";
const STAMP_END: &str = " -->";

#[derive(serde::Deserialize)]
pub(crate) struct FileSeal {
    loreport: u64,
    #[serde(default)]
    checksum: String,
    /// Names the one copy that all the file's rules came from, if they did.
    #[serde(default)]
    pub(crate) from: Option<String>,
}

/// `root` in the house style.
pub(crate) fn print(root: &Node) -> Result<Parsed> {
    loreport_syntax::write(Syntax::Xml, root, None, &HouseStyle::default().into())
}

/// The stamped file for `root`. A filter on a GUID tells a reader nothing, so a record whose span
/// is in `labels` gets that label as a comment.
pub(crate) fn stamped(
    root: &Node,
    labels: &HashMap<Span, &str>,
    from: Option<&str>,
) -> Result<Parsed> {
    let printed = print(root)?;
    let (text, start) = (printed.text(), printed.root.span.range().start);
    let (mut body, mut copied) = (String::new(), start);
    for (record, in_text) in records(root).zip(records(&printed.root)) {
        let Some(label) = labels.get(&record.span) else { continue };
        let at = in_text.span.range().start;
        let indent = &text[text[..at].trim_end_matches(' ').len()..at];
        // A comment cannot hold two hyphens in a row.
        let label = label.replace("--", "- -").replace("--", "- -");
        let _ = write!(body, "{}<!-- {label} -->\n{indent}", &text[copied..at]);
        copied = at;
    }
    body.push_str(&text[copied..]);
    let declaration = &text[..start];
    let sum = sum(declaration, &body);
    let from = from.map(|from| format!(r#", "from": "{from}""#)).unwrap_or_default();
    let stamp = format!(r#"{{"loreport": {STORED_VERSION}, "checksum": "{sum}"{from}}}"#);
    let text = format!("{declaration}{STAMP_START}{stamp}{STAMP_END}\n{body}");
    Parsed::new(Syntax::Xml, Source::new(text, printed.source.encoding), 0)
}

/// The labels that [`stamped`] has put into `file`.
pub(crate) fn labels(file: &Parsed) -> Vec<(Span, String)> {
    let label = |record: &Node| {
        let comment = file.text()[..record.span.range().start].trim_end().strip_suffix(" -->")?;
        Some((record.span, comment.rsplit_once("<!-- ")?.1.to_owned()))
    };
    records(&file.root).filter_map(label).collect()
}

fn records(root: &Node) -> impl Iterator<Item = &Node> {
    root.elements().flat_map(Node::elements)
}

/// The stamp of `text`, if that is a stamped file which nobody has edited.
pub(crate) fn stamp_of(text: &str) -> Result<Option<FileSeal>> {
    let parts = text.split_once(STAMP_START).and_then(|(before, rest)| {
        let (stamp, after) = rest.split_once(STAMP_END)?;
        Some((before, serde_json::from_str::<FileSeal>(stamp).ok()?, after))
    });
    let Some((before, stamp, after)) = parts else { return Ok(None) };
    require_known_version("layer file", stamp.loreport)?;
    Ok(Some(stamp).filter(|stamp| stamp.checksum == sum(before, after)))
}

/// Gives each made file that `plan` changes a new checksum, if nobody had edited it.
pub(crate) fn restamp(context: Context<'_>, plan: &mut Plan) {
    let restamped = |step: &FileWrite| {
        let old =
            stamp_of(&context.peek(&step.path).and_then(Source::decode).ok()?.text).ok()??;
        let new = Source::decode(step.content.clone()?).ok()?;
        let (before, rest) = new.text.split_once(STAMP_START)?;
        let text = new.text.replacen(&old.checksum, &sum(before, rest.split_once(STAMP_END)?.1), 1);
        Source::new(text, new.encoding).bytes().ok()
    };
    for step in &mut plan.steps {
        if let Some(bytes) = restamped(step) {
            step.content = Some(bytes);
        }
    }
}

/// Line ends are left out, because git and editors change them unasked.
fn sum(before: &str, after: &str) -> String {
    checksum([before, after].concat().replace(['\r', '\n'], "").as_bytes())
}
