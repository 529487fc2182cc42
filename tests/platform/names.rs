//! Paths as people on Windows type them.

use std::io;
use std::path::{Path, PathBuf};

use loreport::{ConvertOptions, FileKind, Files, MemoryFiles, Session};

use crate::chummer::with_mentors;
use crate::support::{Scratch, fixture};

/// Files that answer to their names in any letter case, as on Windows and macOS.
struct AnyCase(MemoryFiles);

impl AnyCase {
    fn stored(&self, path: &Path) -> PathBuf {
        let mut known = self.0.iter().flat_map(|(file, _)| file.ancestors());
        known.find(|own| own.as_os_str().eq_ignore_ascii_case(path)).unwrap_or(path).to_owned()
    }
}

impl Files for AnyCase {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(&self.stored(path))
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.0.kind(&self.stored(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = self.0.list(&self.stored(folder))?;
        Ok(entries.iter().filter_map(|entry| Some(folder.join(entry.file_name()?))).collect())
    }
}

#[test]
fn a_path_in_another_case_finds_the_companions_and_renames_nothing() {
    let place = r#"{"terrain_a":{"category":"terrain","biome":["any"],"tags":[]}}"#;
    let mut files = MemoryFiles::new();
    files.insert("new.json", place);
    files.insert("new.en.json", r#"{"en":{"terrain_a":"the tarn"}}"#);
    files.insert("places.json", place);
    files.insert("places.en.json", r#"{"en":{"terrain_a":"the pond"}}"#);
    let files = AnyCase(files);
    let plan = Session::new(&files).convert("NEW.JSON", "Places.json", &ConvertOptions::default());
    let plan = plan.unwrap();
    assert!(plan.writes().map(|(path, _)| path).eq([Path::new("places.en.json")]));
}

#[test]
fn the_games_folders_are_known_in_any_case() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("poi/v1/resources/dicts"), "resources/Dicts");
    scratch.copy(&fixture("poi/v1/resources/lang"), "resources/lang");
    scratch.ok(&["show", "resources/Dicts/points_of_interest.json"]).says("names");
}

#[test]
fn two_new_files_that_differ_only_in_case_are_refused() {
    let scratch = with_mentors();
    let run =
        scratch.run(&["convert", "mentors.xml", "a.json", "--to", "poi", "--report", "A.JSON"]);
    run.exits(2).says("same-file");
    assert_eq!(scratch.snapshot("").len(), 1);
}

#[test]
fn what_a_shell_did_to_a_name_is_explained() {
    let scratch = with_mentors();
    scratch.run(&["check", "*.json"]).exits(2).says("the wildcard matches no file");
    scratch.run(&["check", "My Rules\""]).exits(2).says("before a closing quote");
}

#[test]
fn the_owner_file_of_an_open_workbook_is_no_data() {
    let scratch = with_mentors();
    scratch.write("~$mentors.xlsx", b"\x05Odile\0\0\0");
    scratch.ok(&["check", "."]).says("in 1 dataset");
}

#[test]
fn a_long_path_works() {
    let scratch = with_mentors();
    let path = "A folder with a rather long name/".repeat(10) + "mentors.xlsx";
    scratch.ok(&["convert", "mentors.xml", &path]);
    scratch.ok(&["convert", &path, "back.xml"]);
    assert_eq!(scratch.bytes("back.xml"), scratch.bytes("mentors.xml"));
}
