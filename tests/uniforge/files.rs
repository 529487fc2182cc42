//! Reading the user's own layout, and writing it back.

use serde_json::{Value, json};

use crate::support::{Scratch, changed_lines, fixture, record};

const WRITABLE: [&str; 4] = ["elements.xml", "attributes.xml", "nested.xml", "powers.csv"];

fn sample(name: &str) -> String {
    fixture(&format!("uniforge/{name}"))
}

/// The fields of each metaphysic, less those that say where it stands.
fn entries(scratch: &Scratch, path: &str) -> Vec<Value> {
    let ir = scratch.ok(&["convert", path, "-", "--to", "ir"]).json();
    let records =
        ir["records"].as_array().unwrap().iter().filter(|record| record["kind"] == "metaphysic");
    let own = |record: &Value| {
        let fields = record["fields"].as_object().unwrap().clone().into_iter();
        Value::Object(fields.filter(|(name, _)| !name.starts_with('#')).collect())
    };
    records.map(own).collect()
}

/// Writes `path` again as `out`, after an edit to its IR file.
fn edit(scratch: &Scratch, path: &str, out: &str, edit: impl FnOnce(&mut Value)) {
    scratch.ok(&["convert", path, "work.lore.json", "--force"]);
    scratch.edit_json("work.lore.json", edit);
    scratch.ok(&["convert", "work.lore.json", out]);
}

#[test]
fn five_layouts_give_the_same_typed_entries() {
    let scratch = Scratch::new();
    scratch.ok(&["verify", &sample("export.html")]);
    let expected = entries(&scratch, &sample("export.html"));
    let ember = json!({
        "category": "Invocations", "name": "Ember Call", "level": "7", "min_level": "1",
        "max_level": "10", "cost": "8", "xp_cost": "19", "rate": "2", "rate_after_5": "5",
        "xp_rate": "3", "xp_rate_after_5": "8", "first_level_xp": "6", "book": "WC", "page": "112",
        "notes": "Lights lamps, and worse",
    });
    let choice =
        json!([{ "name": "Ash Sight", "level": "2" }, { "name": "Ember Call", "level": "5" }]);
    assert_eq!((expected.len(), &expected[0]), (5, &ember));
    assert_eq!(expected[3]["prerequisites"], json!({ "any": choice }));
    for name in WRITABLE {
        assert_eq!(entries(&scratch, &sample(name)), expected, "{name}");
        assert!(scratch.findings(&sample(name)).is_empty(), "{name}");
    }
}

#[test]
fn each_comes_back_byte_for_byte_and_one_edit_is_one_line() {
    let scratch = Scratch::new();
    for name in WRITABLE {
        let (path, changed) = (sample(name), format!("changed-{name}"));
        edit(&scratch, &path, name, |_| {});
        assert_eq!(scratch.read(name), scratch.read(&path));
        scratch.copy(&path, &changed);
        edit(&scratch, &path, &changed, |ir| {
            record(ir, "Cinder Ward")["fields"]["page"] = 41.into()
        });
        assert_eq!(scratch.read(&changed), scratch.read(&path).replace("40", "41"));
    }
}

#[test]
fn the_users_names_survive_without_a_layout() {
    let scratch = Scratch::new();
    edit(&scratch, &sample("attributes.xml"), "out.xml", |ir| ir["layout"] = Value::Null);
    assert!(
        scratch.read("out.xml").contains("<vulnerability title=\"Fear of Rain\" group=\"User\"")
    );
    scratch.ok(&["diff", &sample("attributes.xml"), "out.xml"]);
}

#[test]
fn a_new_category_moves_an_entry_to_the_element_for_it() {
    let scratch = Scratch::new();
    edit(&scratch, &sample("nested.xml"), "out.xml", |ir| {
        record(ir, "Ash Sight")["fields"]["category"] = "User".into();
        let new =
            json!({ "name": "Soot", "category": "Seer", "rate": "2/4", "prerequisites": "Soot,1" });
        ir["records"].as_array_mut().unwrap().push(json!({ "kind": "metaphysic", "fields": new }));
    });
    let text = scratch.read("out.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let category = |name| {
        let entry = document.descendants().find(|node| node.attribute("name") == Some(name));
        entry.unwrap().parent().unwrap().attribute("name")
    };
    assert_eq!([category("Ash Sight"), category("Soot")], [Some("User"), Some("Seer")]);
    assert!(text.contains("<cost base=\"2\" after5=\"4\" />"), "{text}");
}

#[test]
fn a_map_names_what_was_not_recognised_and_is_needed_only_once() {
    let (scratch, path, map) = (Scratch::new(), sample("gifts.xml"), sample("gifts.toml"));
    scratch.ok(&["show", &path]).says("is read as `records`").says("--from");
    scratch.run(&["show", &path, "--from", "uniforge"]).exits(2).says("entry = \"gift\"");
    (scratch.ok(&["convert", &path, "gifts.lore.json", "--from", "uniforge", "--map", &map]))
        .says("`@known-as` as name, `depth` as level, `toll` as rate and rate_after_5")
        .says("not recognised: `essence");
    scratch
        .edit_json("gifts.lore.json", |ir| record(ir, "Ash Sight")["fields"]["level"] = 4.into());
    scratch.ok(&["convert", "gifts.lore.json", "out.xml"]);
    assert_eq!(scratch.read("out.xml"), scratch.read(&path).replace(">1<", ">4<"));
}

#[test]
fn untouched_rows_keep_their_bytes_and_written_cells_are_guarded() {
    let scratch = Scratch::new();
    let head =
        "sep=;\r\nSpring powers\r\n\r\n METAPHYSIC ;level;Notes\r\n\"Old\";1;=kept\r\n;;\r\n";
    scratch.write("in.csv", format!("{head}New;2\r\n"));
    edit(&scratch, "in.csv", "out.csv", |ir| record(ir, "New")["fields"]["notes"] = "=1+1".into());
    assert_eq!(scratch.read("out.csv"), format!("{head}New;2;'=1+1\r\n"));
    assert_eq!(entries(&scratch, "out.csv")[1]["notes"], "=1+1");
}

#[test]
fn a_field_that_the_table_lacks_gets_a_column() {
    let scratch = Scratch::new();
    edit(&scratch, &sample("purchases.csv"), "out.csv", |ir| {
        record(ir, "Ash Sight")["fields"]["max_level"] = 3.into();
    });
    assert!(
        scratch.read("out.csv").starts_with("Metaphysic,Level,Cost,XP Cost,Notes,Min/Max Level\n")
    );
    assert_eq!(entries(&scratch, "out.csv")[1]["max_level"], "3");
}

#[test]
fn every_layout_converts_to_every_dialect() {
    let scratch = Scratch::new();
    let expected = entries(&scratch, &sample("powers.csv"));
    for name in ["export.html", "nested.xml", "powers.csv"] {
        for (extension, mark) in [("xml", "<"), ("csv", ",Level,"), ("tsv", "\tLevel\t")] {
            let out = format!("{name}.{extension}");
            scratch.ok(&["convert", &sample(name), &out, "--no-residue"]);
            assert!(scratch.read(&out).contains(mark), "{out}");
            assert_eq!(entries(&scratch, &out), expected, "{out}");
        }
    }
    assert!(
        scratch.read("export.html.xml").contains("<metaphysics>\n  <metaphysic>\n    <category>")
    );
    scratch.run(&["convert", &sample("export.html"), "out.html"]).exits(2).says("import-only");
}

#[test]
fn a_book_and_a_page_that_one_cell_would_garble_get_two() {
    let scratch = Scratch::new();
    let entry = "<metaphysic><name>Soot</name><book>WC2</book><page>xii</page></metaphysic>";
    scratch.write("in.xml", format!("<metaphysics>{entry}</metaphysics>"));
    scratch.ok(&["convert", "in.xml", "out.csv"]);
    assert_eq!(
        scratch.read("out.csv"),
        "Metaphysic,Level,Cost,XP Cost,Book,Page,Notes\nSoot,,,,WC2,xii,\n"
    );
}

#[test]
fn a_purchase_list_updates_xml_under_its_own_names() {
    let scratch = Scratch::new();
    scratch.copy(&sample("nested.xml"), "mine.xml");
    scratch.write("buy.csv", scratch.read(&sample("purchases.csv")).replace("Sight,1", "Sight,2"));
    scratch.ok(&["convert", "buy.csv", "mine.xml", "--update"]);
    let before = scratch.read(&sample("nested.xml"));
    assert_eq!(changed_lines(&before, &scratch.read("mine.xml")), (1, 1));
}

#[test]
fn other_tables_are_not_taken_for_metaphysics() {
    let scratch = Scratch::new();
    scratch.write("shop.csv", "Name,Weight,Colour\nRope,1,red\n");
    scratch.run(&["show", "shop.csv"]).exits(2);
    scratch.ok(&["show", "shop.csv", "--from", "uniforge"]).says("metaphysic \"Rope\"");
}

#[test]
fn a_table_with_the_fields_under_other_labels_keeps_its_bytes() {
    let scratch = Scratch::new();
    let table = "Name;Level;Cost\r\nAsh Sight;1;\"5\"\r\n";
    scratch.write("mine.csv", table);
    scratch.ok(&["convert", "mine.csv", "mine.lore.json"]);
    scratch.ok(&["convert", "mine.lore.json", "back.csv"]);
    assert_eq!(scratch.read("back.csv"), table);
    scratch.ok(&["verify", "mine.csv"]).says("uniforge:csv");
}

#[test]
fn the_frozen_sample_opens() {
    let scratch = Scratch::new();
    scratch.ok(&["convert", &fixture("frozen/v1/uniforge/nested.lore.json"), "out.xml"]);
    assert_eq!(scratch.read("out.xml"), scratch.read(&sample("nested.xml")));
}

#[test]
fn a_new_column_goes_after_cells_that_have_no_heading() {
    let scratch = Scratch::new();
    scratch.write("in.csv", "Metaphysic,Level\nIce,1,extra\n");
    edit(&scratch, "in.csv", "out.csv", |ir| ir["records"][0]["fields"]["page"] = json!("4"));
    assert_eq!(scratch.read("out.csv"), "Metaphysic,Level,,Page Reference\nIce,1,extra,4\n");
}

#[test]
fn a_file_keeps_what_another_of_its_kind_has_no_place_for() {
    for (source, target) in [("purchases.csv", "powers.csv"), ("attributes.xml", "elements.xml")] {
        let scratch = Scratch::new();
        scratch.copy(&sample(target), target);
        scratch.ok(&["convert", &sample(source), target, "--update"]);
        assert_eq!(scratch.read(target), scratch.read(&sample(target)));
        scratch.ok(&["convert", &sample(source), target]).says("kept the file's own names");
        scratch.ok(&["convert", &sample(source), target, "--force"]).says("is up to date");
    }
}

#[test]
fn a_book_that_would_be_read_back_as_part_of_the_page_is_refused() {
    let scratch = Scratch::new();
    scratch.copy(&sample("powers.csv"), "powers.csv");
    let before = scratch.read("powers.csv");
    scratch.write("edit.csv", "name,book\nEmber Call,My Book\n");
    scratch.run(&["convert", "edit.csv", "powers.csv", "--update"]).exits(2).says("My Book 112");
    assert_eq!(scratch.read("powers.csv"), before);
}
