//! Git-style conflict markers.
//!
//! The merge is written twice in one layout, once settled for each side. The lines that differ
//! are then exactly the disputed ones.

use loreport_ir::Format;
use loreport_syntax::{Source, Style};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::native;
use crate::native::NativeFile;

/// `ours` with markers wherever `theirs` differs. The trees stay as they were, to place the files.
pub(super) fn mark(
    format: &dyn Format,
    ours: Vec<NativeFile>,
    theirs: Vec<NativeFile>,
    size: usize,
) -> Vec<NativeFile> {
    let pairs = native::pair(format, &native::documents(&theirs), &native::documents(&ours));
    let mut theirs: Vec<_> = theirs.into_iter().map(Some).collect();
    let with_markers = |mut file: NativeFile, sides: [&str; 2]| {
        let newline = file.parsed.style(Style::default()).newline;
        file.parsed.source =
            Source::new(marked(sides, &newline, size), file.parsed.source.encoding);
        file
    };
    let mut files = Vec::new();
    for (file, at) in ours.into_iter().zip(pairs) {
        let other = at.and_then(|at| theirs[at].take());
        let text = file.parsed.text().to_owned();
        files.push(with_markers(
            file,
            [&text, other.as_ref().map_or("", |theirs| theirs.parsed.text())],
        ));
    }
    for file in theirs.into_iter().flatten() {
        let text = file.parsed.text().to_owned();
        files.push(with_markers(file, ["", &text]));
    }
    files
}

fn marked(sides: [&str; 2], newline: &str, size: usize) -> String {
    let markers =
        [("<", " ours"), ("=", ""), (">", " theirs")].map(|(sign, side)| sign.repeat(size) + side);
    let [ours, theirs] = sides.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let (mut out, mut copied) = (String::new(), 0);
    for operation in capture_diff_slices(Algorithm::Patience, &ours, &theirs) {
        let (tag, our_lines, their_lines) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        let parts =
            [&ours[copied..our_lines.start], &ours[our_lines.clone()], &theirs[their_lines]];
        for (lines, marker) in parts.into_iter().zip(&markers) {
            out.extend(lines.iter().copied());
            let is_mid_line = !out.is_empty() && !out.ends_with('\n');
            out.extend([if is_mid_line { newline } else { "" }, marker, newline]);
        }
        copied = our_lines.end;
    }
    out + &ours[copied..].concat()
}
