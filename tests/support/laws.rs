//! The laws, stated once. Each format's tests supply generated datasets to hold them against.

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use super::{Scratch, changed_lines};

/// A fixed seed, so that a property test fails on every run or on none.
pub(crate) fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(1);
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
    fn save(&self, scratch: &Scratch, folder: &str) -> String {
        self.files.iter().for_each(|(path, text)| scratch.write(&format!("{folder}/{path}"), text));
        self.at(folder)
    }

    fn at(&self, folder: &str) -> String {
        format!("{folder}/{}", self.entry)
    }
}

/// Holds two datasets of one format and dialect against the laws. `field` is a JSON pointer into
/// a record's fields, to one line of text that `new_text` may replace without renaming a file.
pub(crate) fn check(old: &Sample, new: &Sample, field: &str, new_text: &str) {
    let scratch = Scratch::new();
    let (old_path, new_path) = (old.save(&scratch, "old"), new.save(&scratch, "new"));
    scratch.ok(&["convert", &old_path, "old.lore.json"]);
    scratch.ok(&["convert", &new_path, "new.lore.json"]);
    same_bytes(&scratch, old);
    data_rules(&scratch, old, new);
    small_edits(&scratch, old, field, new_text);
    patches_exactly(&scratch, old, new);
    no_damage(&scratch, old);
}

fn same_bytes(scratch: &Scratch, old: &Sample) {
    scratch.ok(&["convert", "old.lore.json", &old.at("back")]);
    assert_eq!(texts(scratch, "back"), texts(scratch, "old"));
    scratch.ok(&["verify", &old.at("old")]);
}

/// The new data reads back as given: with no layout, with the old layout, and on the old files.
fn data_rules(scratch: &Scratch, old: &Sample, new: &Sample) {
    let layout = scratch.json("old.lore.json")["layout"].clone();
    for (folder, layout) in [("bare", Value::Null), ("foreign", layout)] {
        scratch.copy("new.lore.json", "mixed.lore.json");
        scratch.edit_json("mixed.lore.json", |ir| ir["layout"] = layout);
        scratch.ok(&["convert", "mixed.lore.json", &new.at(folder)]);
        scratch.ok(&["diff", &new.at("new"), &new.at(folder)]);
    }
    scratch.ok(&["convert", &new.at("new"), &old.save(scratch, "onto"), "--force"]);
    scratch.ok(&["diff", &new.at("new"), &new.at("onto")]);
}

/// One changed value is one changed line in one file.
fn small_edits(scratch: &Scratch, old: &Sample, field: &str, new_text: &str) {
    let mut ir = scratch.json("old.lore.json");
    let mut records = ir["records"].as_array_mut().unwrap().iter_mut().rev();
    let value = records.find_map(|record| record["fields"].pointer_mut(field));
    let Some(value) = value.filter(|value| *value != new_text) else { return };
    *value = new_text.into();
    scratch.write("edited.lore.json", ir.to_string());
    scratch.ok(&["convert", "edited.lore.json", &old.at("edited")]);
    let (before, after) = (texts(scratch, "old"), texts(scratch, "edited"));
    let all = |files: &[(String, String)]| {
        files.iter().map(|(name, text)| format!("{name}\n{text}\n")).collect::<String>()
    };
    assert_eq!(changed_lines(&all(&before), &all(&after)), (1, 1), "{after:?}");
}

/// Patching each version gives the other's files.
fn patches_exactly(scratch: &Scratch, old: &Sample, new: &Sample) {
    scratch.run(&["diff", &old.at("old"), &new.at("new"), "--format", "json", "-o", "fix.json"]);
    let work = old.save(scratch, "work");
    scratch.ok(&["patch", &work, "fix.json", "-o", &work]);
    assert_eq!(texts(scratch, "work"), texts(scratch, "new"));
    scratch.ok(&["patch", &work, "fix.json", "-o", &work, "--reverse"]);
    assert_eq!(texts(scratch, "work"), texts(scratch, "old"));
}

/// Law 4 for two files. Returns the size of the patch.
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

/// A conversion that fails late, on data that no file can hold, changes no file.
fn no_damage(scratch: &Scratch, old: &Sample) {
    let mut deep = Value::from("x");
    for _ in 0..129 {
        deep = serde_json::json!({ "deeper": deep });
    }
    let mut ir = scratch.json("new.lore.json");
    let Some(record) = ir["records"].get_mut(0) else { return };
    record["fields"]["deeper"] = deep;
    scratch.write("broken.lore.json", ir.to_string());
    let before = scratch.snapshot("old");
    scratch.run(&["convert", "broken.lore.json", &old.at("old"), "--force"]).exits(2);
    assert_eq!(scratch.snapshot("old"), before);
}

fn texts(scratch: &Scratch, folder: &str) -> Vec<(String, String)> {
    let files = scratch.snapshot(folder).into_iter();
    files.map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}
