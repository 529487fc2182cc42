//! `show` and `diff` speak plainly, and hide nothing behind the plain words.

use super::{OTTER, database};

#[test]
fn show_names_skills_and_attributes_without_their_wrapping() {
    for name in ["v2", "v2-tuple", "v2-early", "v2-early-0.2"] {
        let run = database(name).ok(&["show", "db", "Reed Otter"]);
        let run = run.says("- Body Control (4)").says("Agility (6) +1").says("Parry +1");
        assert!(!run.stdout.contains(" tag"), "{}", run.stdout);
    }
    database("v1").ok(&["show", "db", "Reed Otter"]).says("- Body Control (4)");
}

#[test]
fn diff_names_what_changed() {
    let scratch = database("v2");
    scratch.copy("db", "old");
    scratch.replace(OTTER, "skill: 12", "skill: 13");
    scratch.replace(OTTER, "points: 3", "points: 4");
    scratch.replace(OTTER, "culture: 10", "culture: 31");
    let run = scratch.run(&["diff", "old", "db"]).exits(1);
    let run = run.says("Pickpocket (12)").says("Stealth (13)").says("+4").says("culture 31");
    assert!(!run.stdout.contains(" tag"), "{}", run.stdout);
}

#[test]
fn plain_words_never_cover_an_unexpected_key() {
    let scratch = database("v2");
    scratch.copy("db", "old");
    scratch.replace(OTTER, "skill: 12", "skill: 13\n      surprise: 1");
    scratch.replace(OTTER, "points: 3", "points: 4\n        points: 77");
    scratch.run(&["diff", "old", "db"]).exits(1).says("surprise").says("77");
}
