//! What an edit does to the files of a database, and to their names.

use std::fs;

use serde_json::json;

use super::{OTTER, database, edit, file_names};
use crate::support::{Scratch, changed_lines, record};

#[test]
fn one_changed_value_is_one_changed_line_and_no_other_file_is_written() {
    for (name, field, value) in [
        ("v2", "/skills/1/id/skill", json!(5)),
        ("v2-tuple", "/powers/1/0/combat/value", json!(2)),
        ("v2-early", "/culture/set/0/id", json!(30)),
        ("v1", "/skills/2", json!(5)),
        ("v1", "/translations/de-DE/name", json!("Rohrotter")),
        ("tsondb", "/ae_cost", json!(6)),
    ] {
        let scratch = database(name);
        let before = scratch.snapshot("db");
        let file = |name: &str| fs::File::options().write(true).open(scratch.path("db").join(name));
        let epoch = std::time::UNIX_EPOCH;
        before.iter().for_each(|(name, _)| file(name).unwrap().set_modified(epoch).unwrap());
        edit(&scratch, "db", |ir| {
            *record(ir, "Reed Otter")["fields"].pointer_mut(field).unwrap() = value;
        });
        let modified = |name: &str| file(name).unwrap().metadata().unwrap().modified().unwrap();
        let written: Vec<_> = before.iter().filter(|(name, _)| modified(name) != epoch).collect();
        let [(path, old)] = written[..] else { panic!("{name}: {} written", written.len()) };
        let new = scratch.read(&format!("db/{path}"));
        assert_eq!(changed_lines(str::from_utf8(old).unwrap(), &new), (1, 1), "{new}");
    }
}

#[test]
fn new_and_renamed_entries_get_upstreams_file_names() {
    let scratch = database("v2");
    let before = scratch.read(OTTER);
    fs::rename(scratch.path(OTTER), scratch.path("db/Patrons/101_Otter.yml")).unwrap();
    edit(&scratch, "db", |ir| {
        let mut copy = record(ir, "Reed Otter").clone();
        copy["fields"]["id"] = 104.into();
        copy["fields"]["translations"] = json!({ "de-DE": { "name": "Großer Höhlenbär" } });
        ir["records"].as_array_mut().unwrap().push(copy);
    });
    let [ember, crow, bear] =
        ["102_Ember-Mother.yml", "103_Nebelkraehe.yml", "104_Grosser-Hoehlenbaer.yml"];
    assert_eq!(file_names(&scratch, "db/Patrons"), ["101_Otter.yml", ember, crow, bear]);

    edit(&scratch, "db", |ir| {
        record(ir, "Reed Otter")["fields"]["translations"]["en-US"]["name"] = "Sea Otter".into();
    });
    assert_eq!(file_names(&scratch, "db/Patrons"), ["101_Sea-Otter.yml", ember, crow, bear]);
    assert_eq!(scratch.read("db/Patrons/101_Sea-Otter.yml"), before.replace("Reed", "Sea"));
}

#[test]
fn a_new_patron_is_open_to_all_cultures_unless_it_says_otherwise() {
    let scratch = database("v2");
    edit(&scratch, "db", |ir| {
        let mut copy = record(ir, "Ember Mother").clone();
        copy["fields"]["id"] = 104.into();
        copy["fields"].as_object_mut().unwrap().shift_remove("culture");
        ir["records"].as_array_mut().unwrap().push(copy);
    });
    let original = scratch.read("db/Patrons/102_Ember-Mother.yml");
    assert_eq!(scratch.read("db/Patrons/104_Ember-Mother.yml"), original.replace("102", "104"));
}

#[test]
fn files_that_are_not_ours_are_left_alone() {
    let scratch = database("v2");
    let others = ["README.md", "notes.yml", ".101_Draft.yml", "2026_plans.yml", "old/1_A.yml"];
    let text = |name| if name == "notes.yml" { "not: [yaml" } else { "to do: more birds\n" };
    others.iter().for_each(|&name| scratch.write(&format!("db/Patrons/{name}"), text(name)));
    edit(&scratch, "db", |ir| drop(ir["records"].as_array_mut().unwrap().remove(0)));
    assert!(!scratch.path(OTTER).exists());
    for name in others {
        assert_eq!(scratch.read(&format!("db/Patrons/{name}")), text(name));
    }
}

#[test]
fn a_v1_entry_is_added_to_each_list_that_it_belongs_in() {
    let scratch = database("v1");
    let [shared, german] = ["db/univ/Patrons.yaml", "db/de-DE/Patrons.yaml"];
    let before = [shared, german].map(|path| scratch.read(path));
    edit(&scratch, "db", |ir| {
        let fields = json!({ "id": 104, "category": 3, "skills": [33, 40, 9],
            "translations": { "nl-BE": { "name": "Oermoeder" } } });
        ir["records"].as_array_mut().unwrap().push(json!({ "kind": "patron", "fields": fields }));
    });
    let entry = "\n- id: 104\n  category: 3\n  skills:\n    - 33\n    - 40\n    - 9\n";
    assert_eq!(scratch.read(shared), before[0].clone() + entry);
    assert_eq!(scratch.read(german), before[1]);
    assert_eq!(scratch.read("db/nl-BE/Patrons.yaml"), "- id: 104\n  name: \"Oermoeder\"\n");
}

#[test]
fn a_copied_tsondb_entry_gets_a_uuid_of_its_own() {
    let scratch = database("tsondb");
    let before = scratch.snapshot("db/Patron");
    edit(&scratch, "db", |ir| {
        let mut copy = record(ir, "Reed Otter").clone();
        copy["fields"]["translations"] = json!({ "en-US": { "name": "Sea Otter" } });
        ir["records"].as_array_mut().unwrap().push(copy);
    });
    let after = scratch.snapshot("db/Patron");
    assert!(after.len() == 2 && after.contains(&before[0]), "{after:?}");
    assert_eq!(scratch.findings("db"), [] as [serde_json::Value; 0]);
}

#[test]
fn no_name_in_the_data_leads_out_of_the_output() {
    let stays_inside = |scratch: &Scratch| {
        let is_expected = |path: &String| path.starts_with("db") || path.starts_with("a/b/out/");
        assert!(file_names(scratch, "").iter().all(is_expected), "{:?}", file_names(scratch, ""));
    };
    for name in ["v2", "tsondb"] {
        let scratch = database(name);
        edit(&scratch, "a/b/out", |ir| {
            let fields = &mut record(ir, "Reed Otter")["fields"];
            fields["#file"] = "101_/../../../escape.yml".into();
            fields["translations"]["en-US"]["name"] = "../../escape".into();
        });
        stays_inside(&scratch);
    }
    let scratch = database("v1");
    edit(&scratch, "a/b/out", |_| {});
    scratch.replace("db.lore.json", "\"nl-BE/Patrons.yaml\"", "\"../nl-BE/Patrons.yaml\"");
    scratch.run(&["convert", "db.lore.json", "a/b/out"]).exits(2).says("cannot be stored");
    scratch.replace("db.lore.json", "\"en-US\":", "\"..\":");
    scratch.run(&["convert", "db.lore.json", "a/b/out"]).exits(2).says("`..` is no locale");
    stays_inside(&scratch);
}

#[test]
fn patrons_alone_leave_the_categories_of_a_database_alone() {
    for (name, patrons) in [("v2", "db/Patrons"), ("v1", "db/univ/Patrons.yaml")] {
        let scratch = database(name);
        let before = scratch.snapshot("db");
        scratch.ok(&["convert", patrons, "patrons.lore.json"]);
        scratch.ok(&["convert", "patrons.lore.json", "db"]).says("kept the patron categories");
        assert_eq!(scratch.snapshot("db"), before);
        scratch.ok(&["convert", "patrons.lore.json", "db", "--force"]);
        assert_eq!(scratch.snapshot("db"), before);
    }
}
