//! Files that no game's format claims.

mod check;
mod columns;
mod corpus;
mod files;
mod folders;
mod laws;
mod lines;
mod packs;
mod versions;

use crate::support::Scratch;

const BIRDS: [&str; 24] = [
    "Adder", "Bittern", "Crake", "Dunlin", "Eel", "Frog", "Grebe", "Heron", "Ibis", "Jack", "Knot",
    "Leech", "Moth", "Newt", "Otter", "Pike", "Quail", "Rail", "Snipe", "Teal", "Urchin", "Vole",
    "Wren", "Yarrow",
];

/// A JSON list with a line for each of [`BIRDS`], which `record` makes of its position and name.
fn list(record: impl Fn(usize, &str) -> String) -> String {
    let lines: Vec<_> = BIRDS.iter().enumerate().map(|(at, name)| record(at, name)).collect();
    format!("[\n{}\n]\n", lines.join(",\n"))
}

/// The code and the record of each finding on `path`, with any advice that suggests something.
fn found(scratch: &Scratch, path: &str) -> Vec<String> {
    let describe = |finding: &serde_json::Value| {
        let text = |key: &str| finding[key].as_str().unwrap_or_default();
        let suggestion = text("help")
            .strip_prefix("did you mean")
            .or_else(|| Some(text("message").split_once("did you mean")?.1));
        format!("{} {}{}", text("code"), text("record"), suggestion.unwrap_or_default())
    };
    scratch.findings(path).iter().map(describe).collect()
}
