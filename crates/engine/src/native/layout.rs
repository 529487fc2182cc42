//! The presentation of a dataset's files, in the form that a carrier stores.

use std::path::PathBuf;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use loreport_diff::Pairing;
use loreport_ir::{Dataset, Diagnostic, Document, Flag, Format, Result, Syntax, short_fingerprint};
use loreport_sheet::Comment;
use loreport_syntax::{CommentLine, Encoding, Layout, Parsed, Style};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::file::{NativeFile, documents};
use super::pairing::{pair, roles};
use crate::native::comments;

/// The presentation of all of a dataset's files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredLayout {
    /// The fingerprint of the data as exported, which tells whether it has been edited since.
    pub(crate) exported: String,
    files: Vec<FileLayout>,
    /// Whether the data beside this layout has YAML's tags. 0.2.0 kept them in the layout alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_tags: bool,
    /// The lines of the comments. A carrier holds them in sight, and the layout only says where they go.
    #[serde(skip)]
    pub(crate) comments: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct FileLayout {
    role: String,
    #[serde(flatten)]
    layout: Layout,
}

impl StoredLayout {
    /// The layout of `files`, which hold `dataset`, and their comments.
    pub(crate) fn of(
        format: &dyn Format,
        dataset: &Dataset,
        files: &[NativeFile],
    ) -> Result<(Self, Vec<Comment>)> {
        let wanted = format.write(dataset)?;
        let pairs = pair(format, &documents(files), &wanted);
        // Most names are short, and most of the data's bytes are in long texts, which then go unhashed.
        let is_short = |text: &str| text.len() < 32;
        let [long, short] = [false, true].map(|wanted| {
            LazyLock::new(move || {
                let mut values = HashSet::default();
                let mut add = |text| _ = (is_short(text) == wanted).then(|| values.insert(text));
                for record in &dataset.records {
                    record.fields.walk(&mut |node| node.as_text().into_iter().for_each(&mut add));
                }
                values
            })
        });
        let layouts = pairs.into_par_iter().zip(&wanted).zip(roles(format, &wanted)).filter_map(
            |((at, wanted), role)| {
                let file = at.filter(|&at| files[at].parsed.syntax.is_writable())?;
                let style = files[file].parsed.style(format.house_style(dataset.dialect).into());
                let (layout, lines) =
                    Layout::of(&files[file].parsed, &wanted.root, style, &|name| {
                        if is_short(name) { &short } else { &long }.contains(name)
                    });
                Some((FileLayout { role: masked(&role), layout }, (file, lines)))
            },
        );
        let ((layouts, lines), exported): ((_, Vec<_>), _) =
            rayon::join(|| layouts.unzip(), || dataset.fingerprint());
        let comments = comments_in(format, dataset, files, lines)?;
        let has_tags = wanted.iter().any(|document| document.root.has_tags());
        Ok((
            Self {
                files: layouts,
                exported,
                has_tags,
                comments: comments.iter().map(|comment| comment.text.clone()).collect(),
            },
            comments,
        ))
    }

    /// The encoding of the files, if it is one that a reader must be told.
    pub(crate) fn code_page(&self) -> Option<Encoding> {
        let mut encodings = self.files.iter().map(|file| file.layout.style.encoding);
        encodings.find(|encoding| !encoding.is_unicode())
    }

    pub(crate) fn has_yaml(&self) -> bool {
        self.files.iter().any(|file| file.layout.syntax == Syntax::Yaml)
    }

    /// The template of each file, filled from `wanted`. A file whose role is gone may have become
    /// one whose role is new, so those are tried together in order.
    pub(crate) fn templates(
        &self,
        format: &dyn Format,
        wanted: &[Document],
    ) -> Result<Vec<(NativeFile, Style)>> {
        let roles: Vec<_> = roles(format, wanted).iter().map(|role| masked(role)).collect();
        let mut by_role: HashMap<_, _> = roles.iter().zip(wanted).collect();
        let own: Vec<_> =
            self.files.iter().map(|file| by_role.remove(&masked(&file.role))).collect();
        let mut strangers = roles.iter().filter_map(|role| by_role.get(role).copied());
        let pairs = own.into_iter().zip(&self.files).filter_map(|(own, file)| {
            Some((own.or_else(|| strangers.next())?, &file.layout, own.is_some()))
        });
        let templates =
            pairs.collect::<Vec<_>>().into_par_iter().map(|(wanted, layout, is_own)| {
                let parsed =
                    layout.template(&wanted.root, &self.comments).map_err(|_| damaged_layout())?;
                let path = if is_own { wanted.path.clone() } else { PathBuf::new() };
                Ok((NativeFile { path, parsed }, layout.style.clone()))
            });
        templates.collect()
    }
}

/// A file's role as it is stored. It may hold a record's id, and earlier releases stored it as it is.
fn masked(role: &str) -> String {
    if role.starts_with('~') {
        role.to_owned()
    } else {
        format!("~{:08x}", short_fingerprint(&role.into()))
    }
}

/// The comments with the `lines` of each of `files`, which hold `dataset`.
fn comments_in(
    format: &dyn Format,
    dataset: &Dataset,
    files: &[NativeFile],
    mut lines: Vec<(usize, Vec<CommentLine>)>,
) -> Result<Vec<Comment>> {
    lines.retain(|(_, lines)| !lines.is_empty());
    if lines.is_empty() || dataset.records.is_empty() {
        return Ok(Vec::new());
    }
    // The spans of the data may be those of other files, or of cells.
    let numbered = files.iter().zip(0..).map(|(file, number)| {
        let parsed = if file.parsed.root.span.file == number {
            file.parsed.clone()
        } else {
            Parsed::new(file.parsed.syntax, file.parsed.source.clone(), number)?
        };
        Ok(NativeFile { path: file.path.clone(), parsed })
    });
    let read = format
        .read(&documents(&numbered.collect::<Result<Vec<_>>>()?), &format.hints_for(dataset))?;
    let positions = if read.records == dataset.records {
        Pairing::by_position(read.records.len())
    } else {
        loreport_diff::align_records(&dataset.records, &read.records)
    };
    let comments = lines.into_iter().flat_map(|(file, lines)| {
        comments::owned(lines, (file as u32, &files[file].parsed), &read)
    });
    let place = |comment: Comment| Comment {
        record: positions
            .old_of
            .get(comment.record)
            .copied()
            .flatten()
            .unwrap_or(dataset.records.len() - 1),
        ..comment
    };
    Ok(comments.map(place).collect())
}

fn damaged_layout() -> loreport_ir::Error {
    Diagnostic::error("damaged-layout", "the stored layout is damaged")
        .help("no data is lost")
        .remedy(Flag::Fresh.which("does without it"))
        .remedy(Flag::Onto.which("FILE takes that file's"))
        .into()
}
