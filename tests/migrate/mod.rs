//! Migration between dialects and between games, through the command line.

mod dialects;
mod directions;
mod edits;
mod maps;
mod meanings;
mod overwriting;
mod reports;
mod residues;
mod vocabulary;

use serde_json::Value;

use crate::support::{Run, Scratch, corpus, fixture};

/// A format, the name of an output in it, and its small fixture.
struct Game {
    format: &'static str,
    out: &'static str,
    small: &'static str,
}

const CHUMMER: Game = Game { format: "chummer", out: "out.xml", small: "mentors.xml" };
const UNIFORGE: Game = Game { format: "uniforge", out: "out.xml", small: "metaphysics.xml" };
const OPTOLITH: Game = Game { format: "optolith", out: "out", small: "optolith" };
const POI: Game = Game { format: "poi", out: "out.json", small: "places.json" };
const EFFECTS: Game = Game { format: "effects", out: "out.txt", small: "effects.txt" };
const GAMES: [Game; 5] = [CHUMMER, UNIFORGE, OPTOLITH, POI, EFFECTS];

/// A scratch folder with a copy of the small fixtures.
fn small() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture("migrate/small"), ".");
    scratch
}

/// Converts `input` to `game`'s usual output, with the report in `report.json`.
#[track_caller]
fn migrate(scratch: &Scratch, input: &str, game: &Game, more: &[&str]) -> Run {
    let arguments = ["convert", input, game.out, "--to", game.format, "--report", "report.json"];
    scratch.ok(&[&arguments[..], more].concat())
}

/// The items of `report.json`, as `record | path | outcome | value | reason`.
fn report(scratch: &Scratch) -> Vec<String> {
    let line = |item: &Value| {
        ["record", "path", "outcome", "value", "reason"]
            .map(|key| item[key].as_str().unwrap())
            .join(" | ")
    };
    scratch.json("report.json")["items"].as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn assert_reported(scratch: &Scratch, start: &str) {
    let items = report(scratch);
    assert!(items.iter().any(|item| item.starts_with(start)), "no `{start}` in {items:#?}");
}

/// Asserts that the file at `path` holds `part`, whatever the indentation and line breaks.
#[track_caller]
fn assert_holds(scratch: &Scratch, path: &str, part: &str) {
    let text = scratch.read(path);
    let joined: String = text.lines().map(str::trim).collect();
    assert!(joined.contains(part), "{path} lacks {part}:\n{text}");
}

/// Asserts that upstream's schemas of `generation` accept every entry under `folder`.
#[track_caller]
fn assert_valid_patrons(scratch: &Scratch, folder: &str, generation: &str) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/optolith/validate.py");
    assert!(scratch.path(folder).join("Patrons").is_dir());
    for (schema, kind) in [("Patron", "Patrons"), ("PatronCategory", "PatronCategories")] {
        let schema = corpus(&format!("optolith/schema/{generation}/{schema}.schema.json"));
        let entries = format!("{folder}/{kind}");
        if scratch.path(&entries).is_dir() {
            let run = Run::of(scratch.command("python3").args([script, &schema, &entries]));
            assert_eq!(run.exits(0).stdout, "", "rejected in {entries}");
        }
    }
}
