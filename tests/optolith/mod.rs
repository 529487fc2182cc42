//! Optolith patrons, through the command line.

mod check;
mod editing;
mod laws;
mod round_trip;
mod schemas;
mod wording;

use serde_json::Value;

use crate::support::{Scratch, fixture};

const OTTER: &str = "db/Patrons/101_Reed-Otter.yml";

/// A scratch folder with a copy of one of the fixture databases in `db`.
fn database(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture(&format!("optolith/{name}")), "db");
    scratch
}

/// Takes `db` to an IR file, edits that, and writes it to `out`.
#[track_caller]
fn edit(scratch: &Scratch, out: &str, change: impl FnOnce(&mut Value)) {
    scratch.ok(&["convert", "db", "db.lore.json", "--force"]);
    scratch.edit_json("db.lore.json", change);
    scratch.ok(&["convert", "db.lore.json", out]);
}

fn file_names(scratch: &Scratch, folder: &str) -> Vec<String> {
    scratch.snapshot(folder).into_iter().map(|(name, _)| name).collect()
}
