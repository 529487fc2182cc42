//! A git repository, read through the `git` program.
//!
//! One `git cat-file` process serves every object, and each folder is listed once however many
//! commits share it, so a long history costs little more than its changes.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use loreport_ir::{Diagnostic, Result, limits};

use super::program::{ask, cannot_run, git};

pub(crate) struct Repository {
    top: PathBuf,
    prefix: PathBuf,
    objects: Mutex<Objects>,
    trees: Mutex<HashMap<String, Arc<Tree>>>,
}

/// A folder's entries by name.
pub(super) type Tree = BTreeMap<String, Entry>;

/// Something in a folder, with the hash of its object.
#[derive(Clone)]
pub(super) enum Entry {
    File(String),
    Folder(String),
    Link(String),
}

/// An object's hash and content.
type Object = (String, Vec<u8>);

impl Repository {
    /// The repository that `folder` is in.
    pub(crate) fn around(folder: &Path) -> Result<Self> {
        let place =
            ask(folder, &["rev-parse", "--show-cdup", "--show-prefix"]).map_err(|error| {
                error.map(|problem| match problem.help {
                    None => problem
                        .help("revisions and history can be read only inside a git repository"),
                    Some(_) => problem,
                })
            })?;
        let mut lines = place.lines();
        let top = folder.join(lines.next().unwrap_or_default());
        let prefix = lines.next().unwrap_or_default().into();
        let mut command = git(&top, &["cat-file", "--batch"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().map_err(cannot_run)?;
        let answers = BufReader::new(process.stdout.take().expect("standard output is piped"));
        Ok(Self {
            top,
            prefix,
            objects: Mutex::new(Objects { process, answers }),
            trees: Mutex::default(),
        })
    }

    /// The top folder of the working tree.
    pub(super) fn top(&self) -> &Path {
        &self.top
    }

    /// The way from the top to the folder that it was found from.
    pub(crate) fn prefix(&self) -> &Path {
        &self.prefix
    }

    /// What git prints for `arguments`, run at the top.
    pub(crate) fn ask(&self, arguments: &[&str]) -> Result<String> {
        ask(&self.top, arguments)
    }

    /// The object that `name` means, if there is one.
    pub(crate) fn object(&self, name: &str) -> Result<Option<Object>> {
        // A line break would make two requests of one.
        if name.contains(['\n', '\r']) {
            return Ok(None);
        }
        lock(&self.objects).fetch(name).map_err(|error| {
            Diagnostic::error("git", format!("git cannot read `{name}`: {error}"))
        })?
    }

    pub(super) fn content(&self, hash: &str) -> Result<Vec<u8>> {
        let missing =
            || Diagnostic::error("git", format!("the repository lacks the object {hash}"));
        Ok(self.object(hash)?.ok_or_else(|| missing().help("look for damage with: git fsck"))?.1)
    }

    pub(super) fn tree(&self, hash: &str) -> Result<Arc<Tree>> {
        if let Some(tree) = lock(&self.trees).get(hash) {
            return Ok(Arc::clone(tree));
        }
        let tree = Arc::new(parse_tree(&self.content(hash)?, hash.len() / 2));
        lock(&self.trees).insert(hash.to_owned(), Arc::clone(&tree));
        Ok(tree)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Each entry is a mode, a space, a name, a zero byte and the bytes of a hash.
fn parse_tree(mut bytes: &[u8], hash_length: usize) -> Tree {
    let mut tree = Tree::new();
    while let Some(end) = bytes.iter().position(|byte| *byte == 0)
        && let Some((hash, rest)) = bytes[end + 1..].split_at_checked(hash_length)
    {
        let head = String::from_utf8_lossy(&bytes[..end]);
        let (mode, name) = head.split_once(' ').unwrap_or_default();
        let hash = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        let entry = match mode {
            "40000" => Some(Entry::Folder(hash)),
            "120000" => Some(Entry::Link(hash)),
            // A submodule's files are in another repository.
            "160000" => None,
            _ => Some(Entry::File(hash)),
        };
        tree.extend(entry.map(|entry| (name.to_owned(), entry)));
        bytes = rest;
    }
    tree
}

/// A running `git cat-file --batch`.
struct Objects {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    fn fetch(&mut self, name: &str) -> io::Result<Result<Option<Object>>> {
        let mut requests = self.process.stdin.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        // The answer is `HASH TYPE SIZE`, or else the name and a word such as `missing`.
        let words: Vec<_> = header.split_whitespace().collect();
        let (&[hash, _, _], Some(Ok(size))) =
            (&words[..], words.last().map(|size| size.parse::<u64>()))
        else {
            return Ok(Ok(None));
        };
        // A line end follows the content.
        let mut answer = self.answers.by_ref().take(size + 1);
        if size > limits::MAX_FILE_BYTES {
            io::copy(&mut answer, &mut io::sink())?;
            return Ok(Err(limits::too_large().into()));
        }
        let mut content = vec![0; size as usize + 1];
        answer.read_exact(&mut content)?;
        content.pop();
        Ok(Ok(Some((hash.to_owned(), content))))
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. It has only read, so how it ends is of no
        // concern.
        let _ = self.process.wait();
    }
}
