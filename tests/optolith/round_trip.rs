//! Every dialect comes back from the IR file, however it is named.

use super::{OTTER, database, file_names};
use crate::support::{Scratch, corpus, files_under, fixture};

const DATABASES: [(&str, &str); 6] = [
    ("v2", "v2"),
    ("v2-tuple", "v2-tuple"),
    ("v2-early", "v2-early"),
    ("v2-early-0.2", "v2-early"),
    ("v1", "v1"),
    ("tsondb", "tsondb"),
];

#[track_caller]
fn comes_back(folder: &str, dialect: &str) {
    let scratch = Scratch::new();
    scratch.ok(&["convert", folder, "db.lore.json"]);
    assert_eq!(scratch.json("db.lore.json")["dialect"], dialect);
    scratch.ok(&["convert", "db.lore.json", "back"]);
    assert_eq!(scratch.snapshot("back"), scratch.snapshot(folder));

    scratch.edit_json("db.lore.json", |ir| drop(ir.as_object_mut().unwrap().remove("layout")));
    scratch.ok(&["convert", "db.lore.json", "bare"]);
    assert_eq!(file_names(&scratch, "bare"), file_names(&scratch, folder));
    scratch.ok(&["diff", folder, "bare"]);
}

#[test]
fn every_fixture_comes_back() {
    for (name, dialect) in DATABASES {
        comes_back(&fixture(&format!("optolith/{name}")), dialect);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_generation_in_the_corpus_comes_back() {
    let early = [("v2-early-0.2.4", "v2-early"), ("v2-early-0.4.1", "v2-early")];
    let others = DATABASES.into_iter().filter(|(_, dialect)| *dialect != "v2-early");
    for (name, dialect) in others.chain(early) {
        comes_back(&corpus(&format!("optolith/invented/{name}")), dialect);
    }
    for file in files_under(&corpus("optolith/invented"), "") {
        Scratch::new().ok(&["verify", &file]);
    }
}

#[test]
fn the_house_style_is_upstreams() {
    let scratch = database("v2");
    let patron = "db/Patrons/102_Ember-Mother.yml";
    scratch.ok(&["convert", patron, "fresh.yml", "--fresh"]);
    assert_eq!(scratch.read("fresh.yml"), scratch.read(patron));
}

#[test]
fn a_database_is_found_from_its_root_a_folder_or_a_file() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("optolith/v2"), "two/Data");
    scratch.write("two/Data/Skills/1_Flying.yml", "id: 1\ntranslations: {}\n");
    scratch.copy(&fixture("optolith/v1"), "one/Data");
    scratch.write("one/Data/de-DE/Groups.yaml", "- id: 1\n  name: Gruppe\n");
    scratch.copy("one/Data/univ/Patrons.yaml", "db/Patrons.yaml");
    scratch.ok(&["show", "db/Patrons.yaml"]).says("Swimming (7)");
    for (path, found) in [
        ("two", "v2, 5 records"),
        ("two/Data/Patrons", "v2, 3 records"),
        ("two/Data/PatronCategories/1_Animal-Spirits.yml", "v2, 1 record"),
        ("one", "v1, 5 records"),
        ("one/Data/univ", "v1, 5 records"),
        ("one/Data/nl-BE/Patrons.yaml", "v1, 3 records"),
    ] {
        let run = scratch.ok(&["verify", path]).says(found);
        assert_eq!(run.stdout.matches("optolith:").count(), 1, "{}", run.stdout);
    }
}

#[test]
fn what_a_file_name_alone_says_comes_back() {
    let scratch = database("v2");
    for copy in ["101_Twin.yml", "7_Other-Id.yml", "0101_odd name.yaml"] {
        scratch.copy(OTTER, &format!("db/Patrons/{copy}"));
        scratch.replace(&format!("db/Patrons/{copy}"), "House rule", copy);
    }
    comes_back(&scratch.path("db").display().to_string(), "v2");
}

#[test]
fn untidy_v1_lists_come_back() {
    let scratch = database("v1");
    scratch.replace("db/univ/Patrons.yaml", "- id: 102", "- id: 104\n\n- id: 101");
    let names = "- name: Nur Id\n  id: 104\n- id: 999\n  name: Waise\n- name: Ohne Id\n";
    scratch.write("db/fr-FR/Patrons.yaml", names);
    scratch.write("db/it-IT/Patrons.yaml", "# not translated yet\n");
    comes_back(&scratch.path("db").display().to_string(), "v1");
}

#[test]
fn repeated_keys_come_back() {
    let scratch = database("v2");
    scratch.replace(OTTER, "ae_cost: 8", "ae_cost: 8\nae_cost: 6");
    comes_back(&scratch.path("db").display().to_string(), "v2");
}

#[test]
fn several_files_do_not_go_into_one() {
    for name in ["v2", "v1"] {
        let scratch = database(name);
        scratch.run(&["convert", "db", "all.yml"]).exits(2).says("name a folder");
        assert!(!scratch.path("all.yml").exists());
    }
}
