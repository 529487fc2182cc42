//! What users stored with a release opens whole, and what is written now fits the published schemas.
//! The samples under `fixtures/frozen/` are never regenerated.

use crate::support::{Run, Scratch, files_under, fixture};

/// One folder for each format, with `old/`, `new/`, `old.lore.json` and `patch.json`.
fn samples() -> Vec<String> {
    let patches = files_under(&fixture("frozen/v1/core"), "patch.json");
    assert_eq!(patches.len(), 5);
    patches.iter().map(|path| path.trim_end_matches("patch.json").to_owned()).collect()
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
