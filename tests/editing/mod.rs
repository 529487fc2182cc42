//! The one editor: the workspace, renames, and house rules across releases.

mod rebase;
mod renames;
mod workspace;

use crate::support::{Scratch, fixture};

const WEBBED: &str = "00000000-0000-4000-8000-000000000001";
const FILES: [&str; 3] = ["data/qualities.xml", "data/mentors.xml", "lang/de-de_data.xml"];

/// A small installation, in which both tables and the language file name the quality Webbed.
fn game() -> Scratch {
    let scratch = Scratch::new();
    ["data", "lang"]
        .iter()
        .for_each(|folder| scratch.copy(&fixture(&format!("renaming/{folder}")), folder));
    scratch
}

/// Asserts that the installation is the original, but for this replacement.
#[track_caller]
fn assert_replaced(scratch: &Scratch, old: &str, new: &str) {
    for file in FILES {
        assert_eq!(scratch.read(file), game().read(file).replace(old, new), "{file}");
    }
}

fn amend(rules: &str) -> String {
    format!("<chummer>\n<qualities>\n{rules}\n</qualities>\n</chummer>\n")
}
