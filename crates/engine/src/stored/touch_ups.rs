//! The text edits that a patch makes after its data changes, to arrive at the exact bytes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use loreport_ir::{Format, Result, Syntax, checksum};
use loreport_syntax::{Encoding, Parsed, Source, Style};
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::native;
use crate::native::{Basis, NativeFile};

/// A line longer than this is compared piece by piece, since a whole file may be one line.
const LONG_LINE: usize = 1000;

/// What is still to be done to one file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TouchUp {
    role: String,
    /// The file is not to exist.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    remove: bool,
    /// Its usual path, if that is new. It is only read, never written to.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    syntax: Option<Syntax>,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<Encoding>,
    /// What every line end becomes, before the edits.
    #[serde(skip_serializing_if = "Option::is_none")]
    newline: Option<String>,
    /// One level of indentation and what it becomes, before the edits.
    #[serde(skip_serializing_if = "Option::is_none")]
    indent: Option<[String; 2]>,
    /// In order: an offset in the UTF-8 text, how many bytes to remove there, and what to insert.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    edits: Vec<(usize, usize, String)>,
}

/// A checksum of all the bytes of a dataset, whatever its files are called. Only in a pack are the
/// names data, and `files` are under their usual paths.
pub(crate) fn version(files: &[NativeFile]) -> String {
    let sum = |file: &NativeFile| {
        let Source { text, encoding, .. } = &file.parsed.source;
        let name = file.path.file_name().filter(|_| loreport_ir::pack::is_usual_path(&file.path));
        format!("{} {encoding}{}", checksum(text.as_bytes()), name.unwrap_or_default().display())
    };
    let mut sums: Vec<_> = files.iter().map(sum).collect();
    sums.sort_unstable();
    checksum(sums.join("\n").as_bytes())
}

/// What turns `present` into `wanted`. The paths of both are their usual ones.
pub(crate) fn between(
    format: &dyn Format,
    present: &[NativeFile],
    wanted: &[NativeFile],
) -> Vec<TouchUp> {
    let roles = |files| native::roles(format, &native::documents(files)).into_iter().zip(files);
    let mut spare: BTreeMap<_, _> = roles(present).collect();
    let mut touch_ups = Vec::new();
    for (role, file) in roles(wanted) {
        let nothing = TouchUp { role, ..TouchUp::default() };
        let touch_up = nothing.clone().leading(spare.remove(&nothing.role), file);
        touch_ups.extend((touch_up != nothing).then_some(touch_up));
    }
    let removals =
        spare.into_keys().map(|role| TouchUp { role, remove: true, ..TouchUp::default() });
    touch_ups.into_iter().chain(removals).collect()
}

/// `files` with the touch-ups made. `None` if they do not fit.
pub(crate) fn apply(
    format: &dyn Format,
    files: Vec<NativeFile>,
    touch_ups: &[TouchUp],
) -> Option<Vec<NativeFile>> {
    let mut due: BTreeMap<_, _> =
        touch_ups.iter().map(|touch_up| (touch_up.role.as_str(), touch_up)).collect();
    let mut result = Vec::new();
    for (role, file) in native::roles(format, &native::documents(&files)).iter().zip(files) {
        match due.remove(role.as_str()) {
            Some(touch_up) if touch_up.remove => {}
            Some(touch_up) => result.push(touch_up.make(Some(&file))?),
            None => result.push(file),
        }
    }
    for touch_up in due.into_values() {
        result.push(touch_up.make(None)?);
    }
    Some(result)
}

/// `files` under the paths that the format gives them, so that no path is ever a patch's own.
pub(crate) fn under_usual_paths(
    format: &dyn Format,
    dataset: &loreport_ir::Dataset,
    files: &[NativeFile],
) -> Result<Vec<NativeFile>> {
    let drafts = native::drafts(format, dataset, Basis::Files(files))?;
    let renamed = drafts.into_iter().filter_map(|draft| {
        Some(NativeFile { path: draft.wanted.path, parsed: draft.template?.into_owned().parsed })
    });
    Ok(renamed.collect())
}

impl TouchUp {
    fn leading(mut self, from: Option<&NativeFile>, to: &NativeFile) -> Self {
        fn if_new<T: PartialEq>(old: Option<T>, new: T) -> Option<T> {
            (old.as_ref() != Some(&new)).then_some(new)
        }
        let (old, new) = (from.map(|file| &file.parsed), &to.parsed);
        // A lone file's name is the user's choice, and no part of the patch.
        let is_lone_file = from.is_some() && self.role.is_empty();
        let path = if is_lone_file { None } else { if_new(from.map(|file| &file.path), &to.path) };
        self.path = path.map(|path| path.to_string_lossy().replace('\\', "/"));
        self.syntax = if_new(old.map(|parsed| parsed.syntax), new.syntax);
        self.encoding = if_new(old.map(|parsed| parsed.source.encoding), new.source.encoding);
        let text = old.map_or("", Parsed::text);
        if text != new.text() {
            if let Some(old) = old {
                let [was, now] = [old, new].map(|file| file.style(Style::default()));
                self.newline = if_new(Some(was.newline), now.newline);
                self.indent = Some([was.indent, now.indent])
                    .filter(|indent| indent[0] != indent[1] && is_indent(indent));
            }
            self.edits = edits(&self.restyled(text), new.text());
        }
        self
    }

    fn restyled(&self, text: &str) -> String {
        let text = match &self.newline {
            Some(newline) => text.replace("\r\n", "\n").replace(['\r', '\n'], newline),
            None => text.to_owned(),
        };
        let Some([was, now]) = &self.indent else { return text };
        let lines = text.split_inclusive(['\r', '\n']).map(|line| {
            let rest = line.trim_start_matches(was.as_str());
            now.repeat((line.len() - rest.len()) / was.len()) + rest
        });
        lines.collect()
    }

    fn make(&self, file: Option<&NativeFile>) -> Option<NativeFile> {
        let old = file.map(|file| &file.parsed);
        if self.newline.as_deref().is_some_and(|newline| !["\n", "\r\n", "\r"].contains(&newline))
            || self.indent.as_ref().is_some_and(|indent| !is_indent(indent))
        {
            return None;
        }
        let before = self.restyled(old.map_or("", Parsed::text));
        let (mut text, mut copied) = (String::new(), 0);
        for (at, length, insert) in &self.edits {
            text.extend([before.get(copied..*at)?, insert]);
            copied = at.checked_add(*length)?;
        }
        text.push_str(before.get(copied..)?);
        let source = Source::new(text, self.encoding.or(old.map(|parsed| parsed.source.encoding))?);
        let parsed =
            Parsed::new(self.syntax.or(old.map(|parsed| parsed.syntax))?, source, 0).ok()?;
        let path = self.path.as_ref().map(PathBuf::from).or(file.map(|file| file.path.clone()))?;
        Some(NativeFile { path, parsed })
    }
}

/// The bound keeps a patch from blowing a file up.
fn is_indent([was, now]: &[String; 2]) -> bool {
    !was.is_empty() && now.len() <= 8
}

fn pieces(text: &str) -> Vec<&str> {
    let split = |line: &'_ str| if line.len() > LONG_LINE { &['>', ','][..] } else { &[] };
    text.split_inclusive('\n').flat_map(|line| line.split_inclusive(split(line))).collect()
}

fn edits(old: &str, new: &str) -> Vec<(usize, usize, String)> {
    let (was, now) = (pieces(old), pieces(new));
    let mut offsets = vec![0];
    was.iter().for_each(|piece| offsets.push(offsets[offsets.len() - 1] + piece.len()));
    let mut edits = Vec::new();
    // On a shuffled file of 10 MB, Patience took an eighth of the time of Myers.
    for operation in capture_diff_slices(Algorithm::Patience, &was, &now) {
        let (tag, removed, inserted) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        // Lines that were only re-indented are edited one by one, so their text is not repeated.
        let pairs = || removed.clone().zip(inserted.clone());
        if removed.len() == inserted.len() {
            edits.extend(pairs().filter_map(|(a, b)| trimmed(offsets[a], was[a], now[b])));
        } else {
            let at = offsets[removed.start];
            edits.extend(trimmed(at, &old[at..offsets[removed.end]], &now[inserted].concat()));
        }
    }
    edits
}

/// The edit at `at` from `old` to `new`, less what they share at either end.
fn trimmed(at: usize, old: &str, new: &str) -> Option<(usize, usize, String)> {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
    };
    let head = shared(&mut old.chars().zip(new.chars()));
    let (old, new) = (&old[head..], &new[head..]);
    let tail = shared(&mut old.chars().rev().zip(new.chars().rev()));
    (old != new).then(|| (at + head, old.len() - tail, new[..new.len() - tail].to_owned()))
}
