//! Real dicts, names files and events.

use crate::support::{Scratch, corpus, files_under};

#[test]
#[ignore = "needs the corpus"]
fn every_real_file_comes_back_from_the_ir_file() {
    let files = ["points_of_interest.json", "points_of_interest.en.json"];
    for file in files.iter().flat_map(|ending| files_under(&corpus("poi"), ending)) {
        let scratch = Scratch::new();
        scratch.ok(&["convert", &file, "x.lore.json"]);
        scratch.ok(&["convert", "x.lore.json", "back.json"]);
        assert_eq!(scratch.bytes("back.json"), scratch.bytes(&file), "{file}");
        scratch.ok(&["diff", &file, "back.json", "--exact"]);
        scratch.edit_json("x.lore.json", |ir| drop(ir.as_object_mut().unwrap().remove("layout")));
        scratch.ok(&["convert", "x.lore.json", "bare.json"]);
        scratch.ok(&["diff", &file, "bare.json"]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_known_defects_are_found() {
    let run = Scratch::new().run(&["check", &corpus("poi/envenomated")]).exits(1);
    run.says("no place has the id `moon_mouth`")
        .says("`gen_death_murder_mooncave_medonmedviolence` is already used");
}

#[test]
#[ignore = "needs the corpus"]
fn a_names_file_that_one_release_lacks_is_reported_once() {
    let [early, late] = ["early", "late"].map(|version| {
        corpus(&format!("poi/official-{version}/resources/dicts/points_of_interest.json"))
    });
    let run = Scratch::new().run(&["diff", &early, &late]).exits(1);
    let run = run.says("3 added, 1 removed, 17 changed").says("removed document \"en names\"");
    assert_eq!(run.stdout.matches("names").count(), 1, "{}", run.stdout);
}
