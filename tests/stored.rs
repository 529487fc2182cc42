//! What users stored with a release opens whole, and what is written now fits the published schemas.
//! The samples under `fixtures/frozen/` are never regenerated.

use crate::support::{Run, Scratch, files_under, fixture};

/// The folders that have `old/`, `new/`, `old.lore.json` and `patch.json`: one for each format, and
/// one for each of the [`TABLES`].
fn samples() -> Vec<String> {
    let patches = files_under(&fixture("frozen/v1"), "patch.json");
    assert_eq!(patches.len(), 5 + TABLES.len());
    patches.iter().map(|path| path.trim_end_matches("patch.json").to_owned()).collect()
}

/// A sample under `frozen/v1/tables/`, which also has three workbooks:
///
/// - `unedited.xlsx` is the export of `old/`.
/// - `edited.xlsx` holds the edits that lead to `new/`.
/// - `imported.xlsx` was imported with those edits, which wrote its sidecar. Then one of them was
///   changed back.
struct Table {
    folder: &'static str,
    file: &'static str,
    /// The edit that `imported.xlsx` takes back, as the text in `new/` and in `old/`.
    taken_back: [&'static str; 2],
    /// An edit to the file that no workbook or patch knows of.
    meanwhile: Option<[&'static str; 2]>,
}

const TABLES: [Table; 4] = [
    Table {
        folder: "library",
        file: "db.xml",
        taken_back: [">18<", ">15<"],
        meanwhile: Some([">40<", ">45<"]),
    },
    Table {
        folder: "strings",
        file: "de-de.xml",
        taken_back: ["hrlohn", "hrgeld"],
        meanwhile: Some(["Warten?", "Bleiben?"]),
    },
    Table {
        folder: "translations",
        file: "de-de_data.xml",
        taken_back: ["Stufen Stille", "Stufen Ruhe"],
        meanwhile: Some(["Wahrnehmungszauber", "Suchzauber"]),
    },
    Table {
        folder: "nested",
        file: "metatypes.xml",
        taken_back: [">27<", ">25<"],
        meanwhile: Some([">30<", ">35<"]),
    },
];

impl Table {
    /// A copy of the sample, with the file of `version` beside the workbooks.
    fn scratch(&self, version: &str) -> Scratch {
        let scratch = Scratch::new();
        scratch.copy(&fixture(&format!("frozen/v1/tables/{}", self.folder)), ".");
        scratch.write(self.file, self.bytes(version));
        scratch
    }

    fn bytes(&self, version: &str) -> Vec<u8> {
        let path = format!("frozen/v1/tables/{}/{version}/{}", self.folder, self.file);
        std::fs::read(fixture(&path)).unwrap()
    }

    #[track_caller]
    fn assert_holds(&self, scratch: &Scratch, expected: &[u8]) {
        let actual = scratch.bytes(self.file);
        let text = String::from_utf8_lossy(&actual);
        assert!(actual == expected, "{} is not as expected:\n{text}", self.file);
    }
}

/// Replaces the first `old`. It works on bytes because one sample is not UTF-8.
fn replaced(mut bytes: Vec<u8>, [old, new]: [&str; 2]) -> Vec<u8> {
    let start = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    bytes.splice(start..start + old.len(), new.bytes());
    bytes
}

/// The name of the one file or folder in `folder`.
fn entry(folder: &str) -> String {
    std::fs::read_dir(folder).unwrap().next().unwrap().unwrap().file_name().into_string().unwrap()
}

#[test]
fn frozen_ir_files_and_patches_give_their_exact_bytes() {
    for sample in samples() {
        let scratch = Scratch::new();
        let [old, new, ir, patch] =
            ["old", "new", "old.lore.json", "patch.json"].map(|name| format!("{sample}{name}"));
        let work = format!("work/{}", entry(&old));
        scratch.ok(&["convert", &ir, &work]);
        assert_eq!(scratch.snapshot("work"), scratch.snapshot(&old), "{sample}");
        scratch.ok(&["patch", &work, &patch, "-o", &work]);
        assert_eq!(scratch.snapshot("work"), scratch.snapshot(&new), "{sample}");
        scratch.ok(&["patch", &work, &patch, "-o", &work, "--reverse"]);
        assert_eq!(scratch.snapshot("work"), scratch.snapshot(&old), "{sample}");
    }
}

#[test]
fn frozen_workbooks_give_their_exact_bytes() {
    for table in TABLES {
        for (workbook, version) in [("unedited.xlsx", "old"), ("edited.xlsx", "new")] {
            let scratch = table.scratch("old");
            scratch.ok(&["convert", workbook, table.file]);
            table.assert_holds(&scratch, &table.bytes(version));

            // With no file to start from, the layout comes from the hidden sheet.
            let scratch = table.scratch("old");
            std::fs::remove_file(scratch.path(table.file)).unwrap();
            scratch.ok(&["convert", workbook, table.file]);
            table.assert_holds(&scratch, &table.bytes(version));
        }
    }
}

#[test]
fn frozen_sidecars_tell_an_edit_that_was_taken_back() {
    for table in TABLES {
        let scratch = table.scratch("new");
        scratch.ok(&["convert", "imported.xlsx", table.file]);
        table.assert_holds(&scratch, &replaced(table.bytes("new"), table.taken_back));
    }
}

#[test]
fn frozen_workbooks_and_patches_keep_newer_work() {
    for table in TABLES {
        let Some(meanwhile) = table.meanwhile else { continue };
        let import: &[&str] = &["convert", "edited.xlsx", table.file];
        let patch: &[&str] = &["patch", table.file, "patch.json", "-o", table.file];
        for command in [import, patch] {
            let scratch = table.scratch("old");
            scratch.write(table.file, replaced(table.bytes("old"), meanwhile));
            scratch.ok(command);
            let expected = replaced(table.bytes("new"), meanwhile);
            if table.folder == "strings" && command == patch {
                // This patch counts strings, and so cannot say where a new one goes among others.
                scratch.write("expected.xml", expected);
                scratch.ok(&["diff", table.file, "expected.xml"]);
            } else {
                table.assert_holds(&scratch, &expected);
            }
        }
    }
}

#[test]
fn frozen_workbooks_of_version_2_bring_their_one_edit() {
    for (sample, output, file, edit) in [
        ("nested", "metatypes.xml", "metatypes.xml", [">25<", ">77<"]),
        ("folder", "data", "data/metatypes.xml", [">25<", ">77<"]),
        ("translator", "de-de_data.xml", "de-de_data.xml", [">Ralle<", ">Sumpfralle<"]),
    ] {
        let scratch = Scratch::new();
        scratch.copy(&fixture(&format!("frozen/v2/{sample}")), ".");
        let expected = replaced(scratch.bytes(file), edit);
        scratch.ok(&["convert", "book.xlsx", output]);
        assert_eq!(scratch.bytes(file), expected, "{sample}");
    }
}

/// Each folder under `frozen/v2/runs/` and `frozen/v3/runs/` has the files that a user had `before`, a `command`, and the
/// files that it must write, in `after`.
#[test]
fn what_a_release_stored_gives_the_same_files() {
    for command in files_under(&fixture("frozen"), "command") {
        let sample = command.trim_end_matches("command");
        let scratch = Scratch::new();
        scratch.copy(&format!("{sample}before"), ".");
        scratch.ok(&scratch.read(&command).split_whitespace().collect::<Vec<_>>());
        for (file, expected) in scratch.snapshot(&format!("{sample}after")) {
            assert_eq!(scratch.read(&file), String::from_utf8_lossy(&expected), "{sample}{file}");
        }
    }
}

#[test]
fn a_frozen_workbook_from_layer_apply_edits_the_rules_that_it_shows() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("frozen/v2/layer-from-apply"), ".");
    scratch.ok(&["layer", "make", "mentors.xml", "book.xlsx", "-o", "Rules"]);
    scratch.ok(&["layer", "apply", "mentors.xml", "Rules"]).says("Very keen eyes.").says(">9<");
}

#[test]
fn a_frozen_workbook_from_layer_apply_still_holds_its_rules() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("frozen/v2/layered"), ".");
    scratch
        .ok(&["layer", "make", "mentors.xml", "book.xlsx", "-o", "rules"])
        .says("2 records changed");
}

#[test]
#[ignore = "needs Python with jsonschema"]
fn ir_files_and_patches_fit_their_schemas() {
    let scratch = Scratch::new();
    let validate = |schema: &str, file: &str| {
        let schema = format!("{}/docs/schemas/{schema}.schema.json", env!("CARGO_MANIFEST_DIR"));
        Run::of(scratch.command("python3").args(["-m", "jsonschema", "-i", file, &schema]))
    };
    for sample in samples() {
        let name = entry(&format!("{sample}old"));
        let [old, new] = ["old", "new"].map(|side| format!("{sample}{side}"));
        scratch.ok(&["convert", &format!("{old}/{name}"), "a.lore.json", "--force"]);
        validate("ir", "a.lore.json").exits(0);
        for [old, new] in [[format!("{old}/{name}"), format!("{new}/{name}")], [old, new]] {
            scratch.run(&["diff", &old, &new, "--format", "json", "-o", "patch.json"]).exits(1);
            validate("patch", "patch.json").exits(0);
        }
    }
    validate("ir", "patch.json").exits(1);
    validate("patch", "a.lore.json").exits(1);
}
