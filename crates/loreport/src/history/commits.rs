//! Finds the commits that touch a dataset, under each name that it has had.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use loreport_ir::Result;
use loreport_report::Commit;

use crate::Session;
use crate::formats::FORMATS;
use crate::git::{Repository, Snapshot};

/// A commit that touches the dataset.
pub(super) struct Touch {
    pub(super) hash: String,
    pub(super) commit: Commit,
    /// The nearest earlier commits that touch it, one for each line of history.
    pub(super) parents: Vec<String>,
    /// Where the dataset is in this commit.
    pub(super) path: PathBuf,
    pub(super) renamed_from: Option<PathBuf>,
}

/// The commits before `HEAD` that touch what is now at `path`, each before its parents.
pub(super) fn touching(repository: &Arc<Repository>, path: &Path) -> Result<Vec<Touch>> {
    let mut found = Vec::new();
    let mut seen = HashSet::default();
    let mut pending = VecDeque::from([under_one_name(repository, "HEAD", path)?]);
    while let Some(touches) = pending.pop_front() {
        // Before the rename, this name belonged to some other file.
        let mut wanted: HashSet<_> =
            touches.first().map(|newest| newest.hash.clone()).into_iter().collect();
        for mut touch in touches {
            if !wanted.contains(&touch.hash) || !seen.insert(touch.hash.clone()) {
                continue;
            }
            let before = format!("{}^", touch.hash);
            touch.renamed_from = former_path(repository, &before, &touch)?;
            if let Some(former) = &touch.renamed_from {
                let earlier = under_one_name(repository, &before, former)?;
                touch.parents =
                    earlier.first().map(|touch| touch.hash.clone()).into_iter().collect();
                pending.push_back(earlier);
            } else {
                wanted.extend(touch.parents.iter().cloned());
            }
            found.push(touch);
        }
    }
    Ok(found)
}

fn under_one_name(repository: &Arc<Repository>, tip: &str, path: &Path) -> Result<Vec<Touch>> {
    let snapshot = Snapshot::of(repository, tip)?;
    let session = Session::new(&snapshot);
    let mut gathered =
        FORMATS.iter().map(|format| format.file_set().gather(path, &session.context()));
    let files = gathered.find(|files| !files.is_empty()).unwrap_or_default();
    let companions = files.iter().filter(|file| !file.starts_with(path)).map(PathBuf::as_path);
    let paths = [path]
        .into_iter()
        .chain(companions)
        .map(|listed| format!(":(top,literal){}", in_git(listed)));
    let paths: Vec<_> = paths.collect();
    let format = "--format=%h%x00%as%x00%an%x00%s";
    let mut arguments =
        vec!["rev-list", "--date-order", "--parents", "--encoding=UTF-8", format, tip, "--"];
    arguments.extend(paths.iter().map(String::as_str));
    let listing = repository.ask(&arguments)?;
    let lines: Vec<_> = listing.split('\n').collect();
    // Each commit is the line `commit HASH PARENT...`, and then a line in our format.
    let touches = lines.chunks_exact(2).map(|lines| {
        let mut hashes = lines[0].split(' ').skip(1).map(str::to_owned);
        let mut fields = lines[1].split('\0');
        let [short, date, author, subject] =
            [(); 4].map(|()| fields.next().unwrap_or_default().to_owned());
        Touch {
            hash: hashes.next().unwrap_or_default(),
            commit: Commit { short, date, author, subject },
            parents: hashes.collect(),
            path: path.to_owned(),
            renamed_from: None,
        }
    });
    Ok(touches.collect())
}

fn in_git(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Where the dataset was in the commit `before`, if `touch` moved it.
fn former_path(
    repository: &Arc<Repository>,
    before: &str,
    touch: &Touch,
) -> Result<Option<PathBuf>> {
    // A merge that brings the dataset from another line of history does not itself move it.
    let has_it = |revision: &str| {
        Snapshot::of(repository, revision).map(|snapshot| snapshot.has(&touch.path))
    };
    if has_it(before).unwrap_or(true)
        || touch.parents.iter().any(|parent| has_it(parent) == Ok(true))
    {
        return Ok(None);
    }
    let options = ["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status"];
    let listing = repository.ask(&[&options[..], &[before, &touch.hash]].concat())?;
    let words: Vec<_> = listing.split('\0').collect();
    // If a file moved and kept its path inside the folder, the folder has moved.
    Ok(words.chunks_exact(3).find_map(|rename| {
        let (old, inside) =
            (Path::new(rename[1]), Path::new(rename[2]).strip_prefix(&touch.path).ok()?);
        let folder = old.ancestors().nth(inside.iter().count())?;
        old.ends_with(inside).then(|| folder.to_owned())
    }))
}
