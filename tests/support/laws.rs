//! Laws 1 to 4 and 6, stated once and run in memory. Each format's tests supply generated datasets
//! to hold them against.

use loreport::{Colour, DiffFormat, PatchOptions};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use super::memory::{Memory, options};
use super::{Scratch, changed_lines};

/// The pairs of datasets that each of the five games' formats generates, shared among its dialects.
pub(crate) const CASES: u32 = 210;

/// How many of a property test's cases to run: all if `LOREPORT_THOROUGH` is set, as it is in CI,
/// and otherwise the first tenth.
pub(crate) fn share(cases: u32) -> u32 {
    if std::env::var_os("LOREPORT_THOROUGH").is_some() { cases } else { cases.div_ceil(10) }
}

/// A fixed seed, so that a property test fails on every run or on none.
pub(crate) fn seeded(cases: u32) -> Config {
    let (cases, rng_seed) = (share(cases), RngSeed::Fixed(1));
    Config { cases, rng_seed, max_shrink_iters: 64, failure_persistence: None, ..Config::default() }
}

/// A generated dataset.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    /// Each file's path and text.
    pub(crate) files: Vec<(String, String)>,
    /// The path that opens the dataset. Empty for the folder that holds the files.
    pub(crate) entry: &'static str,
}

impl Sample {
    /// A dataset of one file.
    pub(crate) fn file(name: &'static str, text: String) -> Self {
        Self { files: vec![(name.to_owned(), text)], entry: name }
    }

    /// Saves the files under `folder`, and returns the path that opens them.
    fn save(&self, memory: &mut Memory, folder: &str) -> String {
        for (path, text) in &self.files {
            memory.write(&format!("{folder}/{path}"), text.as_str());
        }
        self.at(folder)
    }

    fn at(&self, folder: &str) -> String {
        format!("{folder}/{}", self.entry)
    }
}

/// Holds two datasets of one format and dialect against the laws. `field` is a JSON pointer into
/// a record's fields, to one line of text that `new_text` may replace without renaming a file.
pub(crate) fn check(old: &Sample, new: &Sample, field: &str, new_text: &str) {
    let memory = &mut Memory::default();
    let (old_path, new_path) = (old.save(memory, "old"), new.save(memory, "new"));
    memory.convert(&old_path, "old.lore.json");
    memory.convert(&new_path, "new.lore.json");
    same_bytes(memory, old);
    data_rules(memory, old, new);
    small_edits(memory, old, field, new_text);
    patches_exactly(memory, old, new);
    no_damage(memory, old);
}

/// Verifying takes the data through the workbook and the tables too.
fn same_bytes(memory: &mut Memory, old: &Sample) {
    memory.convert("old.lore.json", &old.at("back"));
    assert_eq!(memory.texts("back"), memory.texts("old"));
    for proof in memory.session().verify(&[old.at("old")], &Default::default()).unwrap() {
        let proof = proof.unwrap();
        assert!(proof.holds(), "{proof}");
    }
}

/// The new data reads back as given: with no layout, with the old layout, and on the old files.
fn data_rules(memory: &mut Memory, old: &Sample, new: &Sample) {
    let layout = memory.json("old.lore.json")["layout"].clone();
    for (folder, layout) in [("bare", Value::Null), ("foreign", layout)] {
        let mut ir = memory.json("new.lore.json");
        ir["layout"] = layout;
        memory.write("mixed.lore.json", ir.to_string());
        memory.convert("mixed.lore.json", &new.at(folder));
    }
    let onto = old.save(memory, "onto");
    let written = memory.try_convert(&new.at("new"), &onto, |options| options.force = true);
    for folder in ["bare", "foreign"] {
        let diff = memory.diff(&new.at("new"), &new.at(folder));
        assert!(!diff.data_differs(), "{folder}: {:?}", diff.render(DiffFormat::Text, Colour::Off));
    }
    // The old files keep their own names and what the new data has no place for. Where that leaves
    // a new value without a place, nothing may be written.
    if let Err(error) = written {
        assert!(error.findings().all(|problem| problem.code() == "read-back"), "{error}");
        return assert_eq!(memory.texts("onto"), memory.texts("old"));
    }
    let report =
        memory.diff(&new.at("new"), &new.at("onto")).render(DiffFormat::Json, Colour::Off).unwrap();
    let report: Value = serde_json::from_str(&report).unwrap();
    for change in
        report["changes"].as_array().unwrap().iter().filter(|change| change["kind"] != "document")
    {
        let fields = change["fields"].as_array().unwrap();
        let is_kept =
            |field: &Value| field["op"] == "added" || field["path"].to_string().contains('#');
        assert!(change["op"] == "changed" && fields.iter().all(is_kept), "{change}");
    }
}

/// One changed value is one changed line in one file.
fn small_edits(memory: &mut Memory, old: &Sample, field: &str, new_text: &str) {
    let mut ir = memory.json("old.lore.json");
    let mut records = ir["records"].as_array_mut().unwrap().iter_mut().rev();
    let value = records.find_map(|record| record["fields"].pointer_mut(field));
    let Some(value) = value.filter(|value| *value != new_text) else { return };
    *value = new_text.into();
    memory.write("edited.lore.json", ir.to_string());
    memory.convert("edited.lore.json", &old.at("edited"));
    let [before, after] = ["old", "edited"].map(|folder| {
        let files = memory.texts(folder).into_iter();
        files.map(|(name, text)| format!("{name}\n{text}\n")).collect::<String>()
    });
    assert_eq!(changed_lines(&before, &after), (1, 1), "{after}");
}

/// Patching each version gives the other's files.
fn patches_exactly(memory: &mut Memory, old: &Sample, new: &Sample) {
    let diff = memory.diff(&old.at("old"), &new.at("new"));
    memory.write("fix.json", diff.render(DiffFormat::Json, Colour::Off).unwrap());
    let work = old.save(memory, "work");
    for (reverse, goal) in [(false, "new"), (true, "old")] {
        let options = options(|options: &mut PatchOptions| options.reverse = reverse);
        memory.run(|session| session.patch(&work, "fix.json", &work, &options)).unwrap();
        assert_eq!(memory.texts("work"), memory.texts(goal));
    }
}

/// Neither data that no file can hold nor a file that changes meanwhile leaves any file changed.
fn no_damage(memory: &mut Memory, old: &Sample) {
    let force = options(|options: &mut loreport::ConvertOptions| options.force = true);
    let Ok(plan) = memory.session().convert("new.lore.json", old.at("old"), &force) else { return };
    let mut touched = memory.clone();
    let last_file = plan.writes().last().map(|(path, _)| path.to_owned());
    if let Some(path) = last_file {
        touched.0.insert(path, "somebody else's work");
        let before = touched.clone();
        assert!(plan.commit_to_memory(&mut touched.0).is_err());
        assert_eq!(touched, before);
    }

    let mut ir = memory.json("new.lore.json");
    let Some(record) = ir["records"].get_mut(0) else { return };
    record["fields"]["deeper"] =
        (0..129).fold("x".into(), |deep: Value, _| Value::from_iter([("deeper", deep)]));
    memory.write("broken.lore.json", ir.to_string());
    assert!(memory.session().convert("broken.lore.json", old.at("old"), &force).is_err());
}

/// Law 4 for two files on disk. Returns the size of the patch.
#[track_caller]
pub(crate) fn patches_both_ways(scratch: &Scratch, old: &str, new: &str) -> usize {
    let patch = scratch.run(&["diff", old, new, "--format", "json"]).stdout;
    scratch.write("fix.json", &patch);
    let forward = scratch.ok(&["patch", old, "fix.json"]).stdout;
    assert!(forward == scratch.read(new), "{old} to {new}");
    let back = scratch.ok(&["patch", new, "fix.json", "--reverse"]).stdout;
    assert!(back == scratch.read(old), "{new} back to {old}");
    patch.len()
}
