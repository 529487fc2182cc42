//! All twenty directions between the games.

use std::path::Path;

use super::*;

fn others(source: &Game) -> impl Iterator<Item = &'static Game> {
    let format = source.format;
    GAMES.iter().filter(move |game| game.format != format)
}

/// Each expectation lists the output's files and then the whole report, under `===` headings.
#[test]
fn each_direction_gives_the_expected_output_and_report() {
    let mut differences = String::new();
    for source in &GAMES {
        for target in others(source) {
            let scratch = small();
            migrate(&scratch, source.small, target, &[]);
            let mut found = String::new();
            for (path, bytes) in scratch.snapshot(".") {
                if path.starts_with("out") && !path.ends_with(".residue.json") {
                    let text = String::from_utf8(bytes).unwrap();
                    found += &format!("=== {path}\n{}\n", text.trim_end());
                }
            }
            found += &format!("=== report\n{}\n", report(&scratch).join("\n"));
            let name = format!("migrate/expected/{}-to-{}.txt", source.format, target.format);
            let expected = scratch.read(&fixture(&name));
            let diff = similar::TextDiff::from_lines(&expected, &found);
            differences +=
                &diff.unified_diff().context_radius(0).header(&name, "found").to_string();
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

/// Takes the file or folder at `path` to every other game and back.
fn there_and_back(source: &Game, path: &str, check_more: impl Fn(&Scratch, &Game)) {
    for target in others(source) {
        let scratch = Scratch::new();
        migrate(&scratch, path, target, &[]);
        scratch.ok(&["check", target.out]);
        check_more(&scratch, target);
        let back = format!("back/{}", Path::new(path).file_name().unwrap().display());
        if source.format == POI.format && Path::new(path).is_dir() {
            std::fs::create_dir_all(scratch.path(&back)).unwrap();
        }
        scratch.ok(&["convert", target.out, &back, "--to", source.format, "--strict"]);
        let mut original = scratch.snapshot(path);
        // A game's root also holds events, which are no part of the dataset.
        original.retain(|(name, _)| {
            source.format != POI.format || name.is_empty() || name.contains("points_of")
        });
        assert!(scratch.snapshot(&back) == original, "{path} through {}", target.format);
    }
}

#[test]
fn fixtures_pass_check_and_come_back_byte_for_byte() {
    for (game, path) in [
        (CHUMMER, "chummer/v1/mentors.xml"),
        (CHUMMER, "chummer/sr4/mentors.xml"),
        (UNIFORGE, "uniforge/nested.xml"),
        (UNIFORGE, "uniforge/powers.csv"),
        (OPTOLITH, "optolith/v2"),
        (OPTOLITH, "optolith/v1"),
        (OPTOLITH, "optolith/tsondb"),
        (POI, "poi/v1"),
        (EFFECTS, "effects/v1/effects.txt"),
        (EFFECTS, "effects/campaign/db.xml"),
    ] {
        there_and_back(&game, &fixture(path), |_, _| {});
    }
}

#[test]
fn every_dialect_can_be_a_target() {
    for (to, out) in [
        ("chummer:sr4", "out.xml"),
        ("uniforge", "out.csv"),
        ("uniforge", "out.tsv"),
        ("effects", "out.xml"),
        ("optolith:v1", "out"),
        ("optolith:v2-early", "out"),
        ("optolith:v2-tuple", "out"),
        ("optolith:tsondb", "out"),
    ] {
        for source in GAMES.iter().filter(|game| !to.starts_with(game.format)) {
            let scratch = small();
            let before = scratch.snapshot(source.small);
            scratch.ok(&["convert", source.small, out, "--to", to]);
            scratch.ok(&["check", out]);
            scratch.ok(&["convert", out, source.small, "--to", source.format, "--strict"]);
            assert!(scratch.snapshot(source.small) == before, "{} through {to}", source.format);
        }
    }
}

#[test]
#[ignore = "needs the corpus and Python's jsonschema"]
fn real_files_pass_check_and_come_back_byte_for_byte() {
    for (game, path) in [
        (CHUMMER, corpus("chummer/sr5/data/mentors.xml")),
        (CHUMMER, corpus("chummer/sr5/data/paragons.xml")),
        (CHUMMER, corpus("chummer/sr4/mentors.xml")),
        (OPTOLITH, corpus("optolith/invented/v2")),
        (POI, corpus("poi/wwwjohann")),
        (POI, corpus("poi/official-late/resources/dicts/points_of_interest.json")),
        (EFFECTS, corpus("effects/documented.txt")),
        (EFFECTS, corpus("effects/module-5e/client.xml")),
        // No real file is known, so the schema gets to see a fixture's patrons.
        (UNIFORGE, fixture("uniforge/powers.csv")),
    ] {
        there_and_back(&game, &path, |scratch, target| {
            if target.format == OPTOLITH.format {
                assert_valid_patrons(scratch, "out", "v2");
            }
        });
    }
}

#[test]
fn awkward_names_still_give_files_that_pass_check() {
    let names = ["# [x]", "../../up", "Twin", "Twin", "狐", "a &amp; b&#10;c", "=1+1", "12"];
    let entries = names.map(|name| format!("<metaphysic><name>{name}</name><level>0</level><category>{name}</category></metaphysic>"));
    let scratch = Scratch::new();
    scratch.write("odd.xml", format!("<metaphysics>{}</metaphysics>", entries.concat()));
    there_and_back(&UNIFORGE, &scratch.path("odd.xml").display().to_string(), |_, _| {});
    scratch.ok(&["convert", "odd.xml", "sr4.xml", "--to", "chummer:sr4"]);
    scratch.ok(&["check", "sr4.xml"]);
}
