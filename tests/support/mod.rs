//! What the end-to-end tests share.

pub(crate) mod laws;
pub(crate) mod memory;
pub(crate) mod workbook;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The path of a fixture.
pub(crate) fn fixture(path: &str) -> String {
    format!("{}/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A path in the corpus of real files, for tests marked `#[ignore = "needs the corpus"]`.
pub(crate) fn corpus(path: &str) -> String {
    let root = std::env::var("LOREPORT_CORPUS").expect("LOREPORT_CORPUS names the corpus folder");
    Path::new(env!("CARGO_MANIFEST_DIR")).join(root).join(path).display().to_string()
}

/// Every file under `folder` whose name ends with `ending`, in name order. There is at least one.
pub(crate) fn files_under(folder: &str, ending: &str) -> Vec<String> {
    let mut files: Vec<_> =
        walk(Path::new(folder)).iter().map(|path| path.display().to_string()).collect();
    files.retain(|file| file.ends_with(ending));
    assert!(!files.is_empty(), "no *{ending} under {folder}");
    files
}

fn walk(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.to_owned()] };
    let mut files: Vec<_> = entries.flat_map(|entry| walk(&entry.unwrap().path())).collect();
    files.sort();
    files
}

/// How many lines were removed and added between two texts.
pub(crate) fn changed_lines(old: &str, new: &str) -> (usize, usize) {
    let diff = similar::TextDiff::from_lines(old, new);
    let count = |tag| diff.iter_all_changes().filter(|change| change.tag() == tag).count();
    (count(similar::ChangeTag::Delete), count(similar::ChangeTag::Insert))
}

/// The record with this label in an IR file's JSON.
pub(crate) fn record<'a>(ir: &'a mut Value, label: &str) -> &'a mut Value {
    let records = ir["records"].as_array_mut().unwrap();
    records
        .iter_mut()
        .find(|record| record["label"] == label)
        .unwrap_or_else(|| panic!("no {label}"))
}

/// A temporary folder to run the program in. Paths are relative to it, unless absolute.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    /// Copies a file or a folder. The copy is writable even if the original is not.
    pub(crate) fn copy(&self, from: &str, to: &str) {
        for (inside, bytes) in self.snapshot(from) {
            self.write([to, &inside].join("/").trim_end_matches('/'), bytes);
        }
    }

    #[track_caller]
    pub(crate) fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    #[track_caller]
    pub(crate) fn read(&self, path: &str) -> String {
        String::from_utf8_lossy(&self.bytes(path)).into_owned()
    }

    #[track_caller]
    pub(crate) fn json(&self, path: &str) -> Value {
        serde_json::from_slice(&self.bytes(path)).unwrap()
    }

    pub(crate) fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) {
        let mut json = self.json(path);
        edit(&mut json);
        self.write(path, json.to_string());
    }

    #[track_caller]
    pub(crate) fn edit_workbook(&self, path: &str, edit: impl FnOnce(&mut workbook::Workbook)) {
        self.write(path, workbook::Workbook::edit(&self.bytes(path), edit));
    }

    /// Replaces the first `old`, which must be there, in a text file.
    #[track_caller]
    pub(crate) fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// The bytes of every file at or under `path`, by its path from there.
    #[track_caller]
    pub(crate) fn snapshot(&self, path: &str) -> Vec<(String, Vec<u8>)> {
        let root = self.path(path);
        let entry = |file: PathBuf| {
            let inside = file.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            (inside, fs::read(&file).unwrap_or_else(|error| panic!("{file:?}: {error}")))
        };
        walk(&root).into_iter().map(entry).collect()
    }

    /// Another program, set to run in this folder.
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    /// Runs loreport.
    pub(crate) fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(env!("CARGO_BIN_EXE_loreport")).args(arguments))
    }

    /// Runs loreport, which must exit with 0.
    #[track_caller]
    pub(crate) fn ok(&self, arguments: &[&str]) -> Run {
        self.run(arguments).exits(0)
    }

    /// The findings of `check`, as their JSON objects.
    #[track_caller]
    pub(crate) fn findings(&self, path: &str) -> Vec<Value> {
        self.run(&["check", path, "--format", "json"]).json()["findings"]
            .as_array()
            .unwrap()
            .clone()
    }
}

/// A finished run of a program.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) command: String,
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self {
            command: format!("{command:?}"),
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}{}", self.command, self.stdout, self.stderr);
        self
    }

    /// Asserts that `text` is on standard output or standard error.
    #[track_caller]
    pub(crate) fn says(self, text: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(text), "{} does not say {text:?}:\n{all}", self.command);
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

/// The notes as the program says them.
pub(crate) fn said(notes: &[loreport::Note]) -> String {
    notes.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

/// A zip archive of these members.
pub(crate) fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut writer, bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The members of a zip archive, in its order.
pub(crate) fn unzipped(bytes: Vec<u8>) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    let count = zip.len();
    let member = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        std::io::Read::read_to_end(&mut file, &mut bytes).unwrap();
        (file.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(member).collect()
}
