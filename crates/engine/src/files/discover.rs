//! Finds the datasets under a folder.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use loreport_ir::limits::MAX_DEPTH;
use loreport_ir::{Disk, Syntax};

use loreport_syntax::{Parsed, Source};

use crate::files::{Carrier, extension, is_our_own, names_other_content};

use crate::{Choice, Context, Formats};

/// Something under a folder that may be a dataset.
#[derive(Clone)]
pub struct Candidate {
    /// The path that opens it.
    pub path: PathBuf,
    /// The files that belong to it.
    pub files: Vec<PathBuf>,
}

impl Candidate {
    /// Whether it is worth opening. A game's format is never forced on a file that only its content speaks for.
    pub fn is_data(&self, context: Context<'_>, choice: Option<Choice>) -> bool {
        let goes_by_content = choice.is_none_or(|choice| choice.format.about().is_fallback);
        self.files.len() > 1
            || may_be_data(context.formats, &self.files[0])
            || (goes_by_content && holds_data(context, &self.files[0]))
    }
}

/// Every file under `folder`, with those that form one dataset grouped. Hidden ones are skipped.
pub fn discover(context: Context<'_>, folder: &Path) -> Vec<Candidate> {
    let disk = Listings { disk: &context, known: Mutex::default() };
    let mut found = Vec::new();
    let mut claimed = HashSet::default();
    let mut pending = vec![(folder.to_owned(), 0)];
    while let Some((path, depth)) = pending.pop() {
        if claimed.contains(&path) {
            continue;
        }
        let is_folder = context.is_folder(&path);
        let is_free = |files: &Vec<PathBuf>| {
            !files.is_empty() && !files.iter().any(|file| claimed.contains(file))
        };
        let mut gathered =
            context.formats.iter().map(|format| format.file_set().gather(&path, &disk));
        if let Some(files) = gathered.find(is_free) {
            claimed.extend(files.iter().cloned());
            found.push((Candidate { path: path.clone(), files }, true));
        } else if context.is_file(&path) {
            found.push((Candidate { path: path.clone(), files: vec![path.clone()] }, false));
        }
        if is_folder && depth < MAX_DEPTH && (depth == 0 || !context.files.is_link(&path)) {
            let inside = disk.list(&path).into_iter().filter(|entry| !is_hidden(entry));
            pending.extend(inside.rev().map(|entry| (entry, depth + 1)));
        }
    }
    // A companion may have been met before the file that claims it.
    found.retain(|(candidate, is_group)| *is_group || !claimed.contains(&candidate.path));
    found.into_iter().map(|(candidate, _)| candidate).collect()
}

/// Excel keeps a hidden `~$book.xlsx` beside each workbook that is open.
pub(super) fn is_hidden(path: &Path) -> bool {
    name(path).starts_with(b".") || name(path).starts_with(b"~$")
}

fn name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

/// Lists each folder once, since a format may look for the companions of every file in it.
struct Listings<'a> {
    disk: &'a dyn Disk,
    known: Mutex<HashMap<PathBuf, Vec<PathBuf>>>,
}

impl Disk for Listings<'_> {
    fn is_file(&self, path: &Path) -> bool {
        self.disk.is_file(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.disk.is_folder(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.list_starting(folder, "")
    }

    fn list_starting(&self, folder: &Path, prefix: &str) -> Vec<PathBuf> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let paths = known.entry(folder.to_owned()).or_insert_with(|| self.disk.list(folder));
        let first = paths.partition_point(|path| name(path) < prefix.as_bytes());
        paths[first..]
            .iter()
            .take_while(|path| name(path).starts_with(prefix.as_bytes()))
            .cloned()
            .collect()
    }
}

/// Whether the name is one that a format uses, so that a failure to parse it is worth reporting.
pub fn may_be_data(formats: Formats, path: &Path) -> bool {
    let extension = extension(path);
    formats.iter().any(|format| format.about().extensions.contains(&extension.as_str()))
        || Carrier::of(path).is_some()
}

/// Whether the name or else the content of `file` is that of data. A game may have an extension of
/// its own for XML or JSON.
pub fn holds_data(context: Context<'_>, file: &Path) -> bool {
    // Backups, programs, and the pictures and sounds that would take long to read.
    const NEVER: &str = "bak orig rej tmp old lock log map hbs handlebars vue svelte jsx tsx js ts php \
                         csproj vbproj props targets resx config xaml xsd xsl xslt iml ipynb plist \
                         webp avif bmp ico psd dds tga mp3 ogg wav flac mp4 webm ttf otf woff woff2 dll exe so";
    if may_be_data(context.formats, file) {
        return true;
    }
    let extension = extension(file);
    let is_other = names_other_content(&extension) && extension != "db";
    if is_other
        || extension.ends_with('~')
        || NEVER.split(' ').any(|never| never == extension)
        || is_our_own(file)
    {
        return false;
    }
    let opens_as_data = |bytes: &Vec<u8>| {
        bytes
            .iter()
            .find(|byte| byte.is_ascii_graphic())
            .is_some_and(|first| b"<{[".contains(first))
    };
    let Some(Ok(source)) = context.peek(file).ok().filter(opens_as_data).map(Source::decode) else {
        return false;
    };
    // What says that it is XML or JSON is data even if it is damaged.
    let text = source.text.trim_start();
    let is_stated = text.starts_with("<?xml") || loreport_syntax::opens_as_json(text);
    match loreport_syntax::guess(file, text) {
        Some(Syntax::Xml) => is_stated || Parsed::new(Syntax::Xml, source, 0).is_ok(),
        Some(Syntax::Json | Syntax::JsonLines) => is_stated,
        _ => false,
    }
}

/// `path` from `folder`, with `/` on every system.
pub(crate) fn name_in(folder: &Path, path: &Path) -> String {
    let inside = path.strip_prefix(folder).unwrap_or(path);
    inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// All that a folder or an archive holds, other than git's and loreport's working files.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<PathBuf>,
    /// The links to folders, which are not entered.
    pub(crate) linked_folders: Vec<PathBuf>,
}

impl Listing {
    pub(crate) fn of(context: Context<'_>, folder: &Path) -> Self {
        let mut listing = Self::default();
        let mut pending = context.list(folder);
        while let Some(path) = pending.pop() {
            let own = name(&path);
            if own == b".git" || own.starts_with(b".loreport") || own.starts_with(b"~$") {
                continue;
            } else if !context.is_folder(&path) || context.is_archive(&path) {
                listing.files.push(path);
            } else if context.files.is_link(&path) {
                listing.linked_folders.push(path);
            } else {
                pending.extend(context.list(&path));
            }
        }
        listing.files.sort();
        listing
    }
}
