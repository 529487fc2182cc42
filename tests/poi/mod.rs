//! ClanGen's points of interest.

mod check;
mod corpus;
mod files;
mod laws;
mod renames;

use crate::support::{Scratch, fixture};

const DICT: &str = "game/resources/dicts/points_of_interest.json";
const ENGLISH: &str = "game/resources/lang/en/points_of_interest.en.json";
const GERMAN: &str = "game/resources/lang/de/points_of_interest.de.json";

/// A scratch folder with the fixture's game in `game`.
fn game() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture("poi/v1"), "game");
    scratch
}
