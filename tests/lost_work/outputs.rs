//! No output replaces a file that was read for another purpose, or that has changed since.

use std::io;
use std::path::{Path, PathBuf};

use loreport::{Colour, DiffFormat, FileKind, Files, MemoryFiles, Session};

use super::{exported, mentors};
use crate::support::memory::{Memory, options, refusal};

/// `fix.json` leads from `old` to `new`.
fn save_patch(memory: &mut Memory, old: &str, new: &str) {
    memory.write("fix.json", memory.diff(old, new).render(DiffFormat::Json, Colour::Off).unwrap());
}

#[test]
fn a_report_replaces_no_file_of_its_subject() {
    let dict = r#"{"terrain_pond": {"category": "terrain", "biome": ["any"], "tags": []}}"#;
    let names = r#"{"en": {"terrain_pond": "the pond"}}"#;
    let memory =
        Memory::with(&[("g/a.json", dict), ("g/a.en.json", names), ("g/old.txt", "a report")]);
    let (shown, checked) = (memory.session(), memory.session());
    shown.read("g/a.json", &Default::default()).unwrap();
    checked.check(&["g"], &Default::default()).unwrap();
    for session in [shown, checked] {
        assert!(session.save_report("g/../g/a.en.json", String::new()).is_err());
        assert_eq!(session.save_report("g/old.txt", String::new()).unwrap().writes().count(), 1);
    }
}

#[test]
fn a_conversion_replaces_none_of_its_other_files() {
    let mut memory = exported();
    memory.convert("mentors.xml", "onto.lore.json");
    for report in ["onto.lore.json", "out.lore.json"] {
        let result = memory.try_convert("m.xlsx", "out.lore.json", |options| {
            (options.onto, options.report) = (Some("onto.lore.json".into()), Some(report.into()));
        });
        assert_eq!(refusal(result), "same-file", "{report}");
    }
}

#[test]
fn a_patch_does_not_replace_itself() {
    let mut memory =
        Memory::with(&[("a.xml", &mentors()), ("b.xml", &mentors().replace("Otter", "Stoat"))]);
    save_patch(&mut memory, "a.xml", "b.xml");
    let result =
        memory.run(|session| session.patch("a.xml", "fix.json", "fix.json", &Default::default()));
    assert_eq!(refusal(result), "same-file");
}

#[test]
fn a_patch_that_misses_its_goal_is_refused() {
    let mut memory =
        Memory::with(&[("a.xml", &mentors()), ("b.xml", &mentors().replace("Otter", "Möwe"))]);
    save_patch(&mut memory, "a.xml", "b.xml");
    memory.write("fix.json", memory.read("fix.json").replace('ö', "├╢"));
    let result =
        memory.run(|session| session.patch("a.xml", "fix.json", "a.xml", &Default::default()));
    assert_eq!(refusal(result), "damaged-patch");
}

#[test]
fn of_two_plans_for_one_output_the_second_fails_cleanly() {
    for output in ["mentors.xml", "new.xml"] {
        let mut memory = exported();
        let [first, second] = ["Heron", "Otter"].map(|name| {
            let workbook = format!("{name}.xlsx");
            memory.copy("m.xlsx", &workbook);
            memory.edit_workbook(&workbook, |book| book.set(name, "page", "99"));
            memory.session().convert(workbook, output, &Default::default()).unwrap()
        });
        first.commit_to_memory(&mut memory.0).unwrap();
        assert_eq!(refusal(second.commit_to_memory(&mut memory.0)), "changed-meanwhile");
        memory.convert("Otter.xlsx", output);
        assert_eq!(memory.read(output).matches(">99<").count(), 2);
    }
}

/// Files whose names match in any case, as on Windows and macOS.
struct IgnoringCase(MemoryFiles);

impl Files for IgnoringCase {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.read(&self.resolve(path))
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.0.kind(&self.resolve(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.0.list(folder)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        let mut stored = self.0.iter().map(|(stored, _)| stored);
        stored.find(|stored| stored.as_os_str().eq_ignore_ascii_case(path)).unwrap_or(path).into()
    }
}

#[test]
fn a_rename_in_case_alone_leaves_one_file() {
    for new_text in [mentors(), mentors().replace("Otter", "Stoat")] {
        let mut memory = Memory::with(&[
            ("old/Custom_Mentors.xml", &mentors()),
            ("mine/Custom_Mentors.xml", &mentors()),
            ("new/custom_mentors.xml", &new_text),
        ]);
        save_patch(&mut memory, "old", "new");
        let ignoring_case = IgnoringCase(memory.0.clone());
        for files in [&memory.0.clone() as &dyn Files, &ignoring_case] {
            let plan =
                Session::new(files).patch("mine", "fix.json", "mine", &options(|_| {})).unwrap();
            assert!(plan.removals().eq([Path::new("mine/Custom_Mentors.xml")]));
            assert!(
                plan.writes().eq([(Path::new("mine/custom_mentors.xml"), new_text.as_bytes())])
            );
        }
        let outcome =
            memory.run(|session| session.patch("mine", "fix.json", "mine", &Default::default()));
        // Removing comes first, or it would take the new file where case is ignored.
        assert_eq!(outcome.unwrap().changed[0], Path::new("mine/Custom_Mentors.xml"));
        assert_eq!(memory.texts("mine"), memory.texts("new"));
    }
}
