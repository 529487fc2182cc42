//! Between the dialects of one format.

use super::*;

const CRAKE: &str = "Patrons/7_Reed-Crake.yml";

#[track_caller]
fn convert(scratch: &Scratch, [input, output, to]: [&str; 3], more: &[&str]) -> Run {
    let arguments = ["convert", input, output, "--to", to, "--report", "report.json"];
    let run = scratch.ok(&[&arguments[..], more].concat());
    scratch.ok(&["check", output]);
    run
}

#[test]
fn sr4_gets_stable_ids_and_comes_back() {
    let (scratch, sr4) = (Scratch::new(), fixture("chummer/sr4/mentors.xml"));
    convert(&scratch, [&sr4, "first.xml", "chummer:sr5"], &[]).says("not rebalanced");
    convert(&scratch, [&sr4, "second.xml", "chummer:sr5"], &[]);
    assert_eq!(scratch.read("first.xml"), scratch.read("second.xml"));
    let text = scratch.read("first.xml");
    assert_eq!(text.matches("<id>").count(), text.matches("<mentor>").count());
    scratch.ok(&["convert", "first.xml", "back.xml", "--to", "chummer:sr4"]);
    assert_eq!(scratch.bytes("back.xml"), scratch.bytes(&sr4));
}

#[test]
fn bonuses_and_books_that_sr5_lacks_are_reported() {
    let scratch = small();
    convert(&scratch, ["mentors.xml", "sr4.xml", "chummer:sr4"], &["--no-residue"]);
    assert_reported(&scratch, "Stoat | id | dropped");
    assert_reported(&scratch, "Stoat | required > allof > quality | dropped | Keen Nose");
    scratch.replace("sr4.xml", "<source>SR5", "<source>UN");
    scratch.replace(
        "sr4.xml",
        "<specificskill>",
        "<freespiritpowerpointz>1</freespiritpowerpointz><specificskill>",
    );
    convert(&scratch, ["sr4.xml", "sr5.xml", "chummer:sr5"], &[]);
    assert_reported(
        &scratch,
        "Stoat | bonus > freespiritpowerpointz | dropped | 1 | SR5 does not know",
    );
    assert_reported(&scratch, "Stoat | source | approximated | UN | SR5 has no book `UN`");
}

#[test]
#[ignore = "needs the corpus"]
fn real_chummer_files_change_edition_and_come_back() {
    let chummer2 = "sr4/finsterdexter+chummer2/20130802-bd7063849/mentors.xml";
    for (path, own, other) in [
        ("sr4/mentors.xml", "chummer:sr4", "chummer:sr5"),
        ("sr4/paragons.xml", "chummer:sr4", "chummer:sr5"),
        ("sr5/data/mentors.xml", "chummer:sr5", "chummer:sr4"),
        ("sr5/data/paragons.xml", "chummer:sr5", "chummer:sr4"),
        (chummer2, "chummer:chummer2", "chummer:sr5"),
    ] {
        let (scratch, path) = (Scratch::new(), corpus(&format!("chummer/{path}")));
        convert(&scratch, [&path, "out.xml", other], &[]);
        scratch.ok(&["convert", "out.xml", "back.xml", "--to", own]);
        assert!(scratch.bytes("back.xml") == scratch.bytes(&path), "{path}");
    }
}

#[test]
#[ignore = "needs the corpus and Python's jsonschema"]
fn the_v1_example_migrates_to_valid_v2_and_back_with_no_residue() {
    let (scratch, v1) = (Scratch::new(), corpus("optolith/invented/v1"));
    convert(&scratch, [&v1, "v2", "optolith:v2"], &["--strict"]).says("renumbered");
    assert_valid_patrons(&scratch, "v2", "v2");
    assert!(!scratch.path("v2.residue.json").exists());
    convert(&scratch, ["v2", "back", "optolith:v1"], &["--strict"]);
    scratch.ok(&["diff", &v1, "back"]);
}

#[test]
#[ignore = "needs the corpus and Python's jsonschema"]
fn the_heron_is_the_same_in_every_generation() {
    let heron = "Patrons/901_Marsh-Heron.yml";
    for old in ["v2-tuple", "v2-early-0.4.1", "v2-early-0.2.4"] {
        let scratch = Scratch::new();
        convert(
            &scratch,
            [&corpus(&format!("optolith/invented/{old}")), "v2", "optolith:v2"],
            &["--strict"],
        );
        assert_valid_patrons(&scratch, "v2", "v2");
        let run = scratch
            .run(&[
                "diff",
                &format!("v2/{heron}"),
                &corpus(&format!("optolith/invented/v2/{heron}")),
                "--format",
                "json",
            ])
            .json();
        let mut fields = run["changes"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|change| change["fields"].as_array().unwrap());
        // The older examples lack what their generations could not hold.
        assert!(fields.all(|field| field["old"].is_null()), "{old}: {run}");
        convert(&scratch, ["v2", "tuple", "optolith:v2-tuple"], &["--strict"]);
        assert_valid_patrons(&scratch, "tuple", "v2-tuple");
    }
}

#[test]
fn v1_loses_what_it_cannot_hold() {
    let scratch = small();
    convert(&scratch, ["optolith", "v1", "optolith:v1"], &[]);
    assert_holds(
        &scratch,
        "v1/univ/Patrons.yaml",
        "- id: 7category: 1skills:- 24- 7- 30limitedToCultures:- 31",
    );
    assert_holds(&scratch, "v1/de-DE/Patrons.yaml", "- id: 7name: \"Schilfralle\"");
    let lost: Vec<_> =
        report(&scratch).iter().map(|item| item.split(" | ").nth(1).unwrap().to_owned()).collect();
    assert_eq!(lost, ["powers", "ae_cost", "improvement_cost"]);
}

#[test]
fn older_generations_reach_v2_without_loss() {
    for old in ["v2-tuple", "v2-early", "v2-early-0.2"] {
        let scratch = Scratch::new();
        convert(
            &scratch,
            [&fixture(&format!("optolith/{old}")), "v2", "optolith:v2"],
            &["--strict"],
        );
        assert_holds(&scratch, "v2/Patrons/101_Reed-Otter.yml", "powers:level1:");
    }
}

#[test]
fn one_map_takes_patrons_to_tsondb_and_back() {
    let scratch = small();
    convert(&scratch, ["optolith", "draft", "optolith:tsondb"], &["--write-map", "map.toml"]);
    assert_reported(&scratch, "Reed Crake | skills | filled");
    let uuid = |number: usize| format!("00000000-0000-4000-8000-{number:012}");
    let starter = scratch.read("map.toml");
    let lines = starter.lines().enumerate().map(|(number, line)| match line {
        "page = \"\"" => "page = 12".to_owned(),
        _ => line.replace("= \"\"", &format!("= \"{}\"", uuid(number))),
    });
    scratch.write("map.toml", lines.collect::<Vec<_>>().join("\n"));
    let given = |key| uuid(starter.lines().position(|line| line.contains(key)).unwrap());

    convert(
        &scratch,
        ["optolith", "db", "optolith:tsondb"],
        &["--map", "map.toml", "--no-residue"],
    );
    let patron = scratch.json(&format!("db/Patron/{}.json", given("patron.7")));
    assert_eq!(patron["skills"][0], given("skill.24"));
    assert_eq!(patron["culture"]["set"][0], given("tribe.31"));
    assert_eq!(report(&scratch).len(), 1, "only `src` is filled");

    convert(&scratch, ["db", "back", "optolith:v2"], &["--map", "map.toml"]);
    assert_reported(&scratch, "Reed Crake | src | dropped");
    scratch.ok(&["diff", &format!("optolith/{CRAKE}"), &format!("back/{CRAKE}")]);
}

#[test]
fn tsondb_stops_until_a_map_gives_its_numbers_and_then_comes_back() {
    let (scratch, tsondb) = (Scratch::new(), fixture("optolith/tsondb"));
    let there = ["convert", &tsondb, "v2", "--to", "optolith:v2"];
    scratch
        .run(&[&there[..], &["--force"]].concat())
        .exits(1)
        .says("error[undecided]")
        .says("--write-map");
    scratch
        .run(&[&there[..], &["--write-map", "map.toml"]].concat())
        .exits(1)
        .says("v2 was not written");
    assert_eq!(scratch.snapshot("").len(), 1);

    let mut numbers = 1..;
    let filled = |line: &str| match line.strip_suffix("= \"\"") {
        Some(key) if key.contains('.') => format!("{key}= \"{}\"\n", numbers.next().unwrap()),
        _ => format!("{line}\n"),
    };
    scratch.write("map.toml", scratch.read("map.toml").lines().map(filled).collect::<String>());
    scratch.ok(&[&there[..], &["--map", "map.toml"]].concat());
    scratch.ok(&["convert", "v2", "back", "--to", "optolith:tsondb"]);
    assert!(scratch.snapshot("back") == scratch.snapshot(&tsondb));
}

#[test]
fn an_exact_change_of_container_leaves_no_residue() {
    let scratch = small();
    scratch.ok(&["convert", "effects.txt", "db.xml", "--strict"]);
    scratch.ok(&["convert", "metaphysics.xml", "table.csv", "--strict"]);
    assert!(!scratch.snapshot(".").iter().any(|(name, _)| name.contains("residue")));
}

#[test]
#[ignore = "needs the corpus and xmllint"]
fn the_current_mentors_become_a_file_that_fits_the_sr4_schema() {
    use crate::support::{Run, corpus};
    let scratch = Scratch::new();
    scratch.ok(&[
        "convert",
        &corpus("chummer/sr5/data/mentors.xml"),
        "old.xml",
        "--to",
        "chummer:sr4",
    ]);
    let schema = corpus("chummer/sr4/mentors.xsd");
    Run::of(scratch.command("xmllint").args(["--noout", "--schema", &schema, "old.xml"])).exits(0);
}
