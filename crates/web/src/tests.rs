//! The page's requests, made as the page makes them.

use serde_json::{Value, json};

use crate::Engine;

const MENTORS: &str = "chummer/v1/mentors.xml";
const EFFECTS: &str = "effects/v1/effects.txt";

/// A fixture that is open, with one record shown.
struct Page {
    engine: Engine,
    path: String,
    record: Value,
    /// How many batches of edits have been made, and the files as the last one left them.
    batches: usize,
    rendered: loreport::MemoryFiles,
}

impl Page {
    fn open(fixture: &str, label: &str) -> Self {
        let mut engine = Engine::default();
        let mut pending = vec![fixture.to_owned()];
        while let Some(path) = pending.pop() {
            let on_disk = format!("{}/../../fixtures/{path}", env!("CARGO_MANIFEST_DIR"));
            match std::fs::read_dir(&on_disk) {
                Ok(entries) => pending.extend(
                    entries.map(|entry| format!("{path}/{}", entry.unwrap().file_name().display())),
                ),
                Err(_) => engine.put(false, &path, Some(std::fs::read(on_disk).unwrap())),
            }
        }
        let mut page = Self::new(engine, fixture);
        page.show(label);
        page
    }

    fn of(path: &str, text: &str) -> Self {
        let mut engine = Engine::default();
        engine.put(false, path, Some(text.into()));
        Self::new(engine, path)
    }

    fn new(engine: Engine, path: &str) -> Self {
        let rendered = loreport::MemoryFiles::clone(&engine.files);
        Self { engine, path: path.to_owned(), record: Value::Null, batches: 0, rendered }
    }

    fn write(&mut self, path: &str, text: &str) {
        self.engine.put(false, path, Some(text.into()));
    }

    fn tables(&mut self) -> Vec<Value> {
        let summaries = self.ask("datasets", json!({}))[0]["tables"].take();
        let names = summaries
            .as_array()
            .unwrap()
            .iter()
            .map(|table| json!({ "path": self.path, "kind": table["kind"] }));
        Vec::from_iter(names)
            .into_iter()
            .map(|table| self.ask("table", json!({ "table": table })))
            .collect()
    }

    #[track_caller]
    fn show(&mut self, label: &str) {
        let tables = self.tables();
        let mut rows = tables.iter().flat_map(|table| table["rows"].as_array().unwrap());
        self.record = rows.find(|row| row["label"] == label).expect(label)["record"].clone();
    }

    fn call(&mut self, job: &str, mut request: Value) -> Value {
        request["job"] = job.into();
        request["path"] = self.path.clone().into();
        request["record"] = self.record.clone();
        let state = json!({ "path": self.path, "kept": self.batches, "batches": [] });
        serde_json::from_str(
            &self
                .engine
                .call(&json!({ "on": "data", "state": state, "request": request }).to_string()),
        )
        .unwrap()
    }

    fn try_edit(&mut self, mut edit: Value) -> Value {
        if edit["action"] != "add" {
            edit["record"] = self.record.clone();
        }
        let table = json!({ "path": self.path, "kind": "" });
        self.call("edit", json!({ "edits": [edit], "table": table }))
    }

    #[track_caller]
    fn ask(&mut self, job: &str, request: Value) -> Value {
        let mut reply = self.call(job, request);
        assert!(reply["problems"].is_null(), "{reply}");
        reply["value"].take()
    }

    /// Makes an edit, and returns the lines that it removed and added, without their indentation.
    #[track_caller]
    fn edit(&mut self, edit: Value) -> Vec<String> {
        let reply = self.try_edit(edit);
        assert!(reply["problems"].is_null(), "{reply}");
        self.batches += 1;
        if let Some(added) = reply["value"][0]["added"].get(0) {
            self.record = added.clone();
        }
        let (reply, mut files) =
            (self.call("render", json!({})), loreport::MemoryFiles::clone(&self.engine.files));
        for path in reply["writes"]
            .as_array()
            .unwrap_or_else(|| panic!("{reply}"))
            .iter()
            .filter_map(Value::as_str)
        {
            files.insert(path, self.engine.take(path).unwrap());
        }
        let mut lines = Vec::new();
        for (path, new) in files.iter() {
            let texts =
                [self.rendered.get(path).unwrap_or_default(), new].map(String::from_utf8_lossy);
            for change in similar::TextDiff::from_lines(&*texts[0], &*texts[1]).iter_all_changes() {
                if change.tag() != similar::ChangeTag::Equal {
                    lines.push(format!("{}{}", change.tag(), change.value().trim()));
                }
            }
        }
        self.rendered = files;
        lines
    }

    #[track_caller]
    fn set(&mut self, path: &str, text: &str) -> Vec<String> {
        self.edit(json!({ "action": "set", "address": address(path), "text": text }))
    }

    /// The part of the form at `path`.
    #[track_caller]
    fn field(&mut self, path: &str) -> Value {
        let mut field = self.ask("form", json!({}))["root"].take();
        for (depth, step) in address(path).iter().enumerate() {
            let mut children = field["children"].as_array().unwrap().iter();
            field = children.find(|child| child["address"][depth] == *step).expect(path).clone();
        }
        field
    }
}

/// The address of the first field of each name in `a/b/c`.
fn address(path: &str) -> Vec<Value> {
    path.split_terminator('/').map(|name| json!([name, 0])).collect()
}

#[test]
fn a_value_changes_one_line_and_keeps_its_type() {
    let mut heron = Page::open(MENTORS, "Heron");
    assert_eq!(heron.set("page", "<14>"), ["-<page>12</page>", "+<page>&lt;14&gt;</page>"]);
    let mut otter = Page::open("optolith/v2", "Reed Otter");
    assert_eq!(otter.set("ae_cost", "18")[1], "+ae_cost: 18");
}

#[test]
fn a_usual_field_is_shown_where_missing_and_returns_to_its_place() {
    let mut heron = Page::open(MENTORS, "Heron");
    let original = heron.rendered.clone();
    assert_eq!(heron.set("source", ""), ["-<source>FEN</source>"]);
    assert_eq!(heron.field("source")["isPresent"], false);
    heron.set("source", "FEN");
    assert_eq!(heron.rendered, original);
}

#[test]
fn a_bonus_is_offered_with_the_fields_that_it_has_elsewhere() {
    let mut heron = Page::open(MENTORS, "Heron");
    let offered = heron.field("bonus")["additions"].take();
    for name in ["specificpower", "ambidextrous"] {
        assert!(
            offered.as_array().unwrap().iter().any(|addition| addition["name"] == name),
            "{offered}"
        );
    }
    heron
        .edit(json!({ "action": "addField", "parent": address("bonus"), "name": "specificpower" }));
    assert_eq!(heron.field("bonus/specificpower/name")["isPresent"], false);
    assert!(heron.set("bonus/specificpower/name", "Calm").contains(&"+<name>Calm</name>".into()));
}

#[test]
fn a_copy_gets_its_own_id_and_is_shown_wherever_it_lands() {
    for (fixture, label) in [
        (MENTORS, "Heron"),
        ("optolith/v2", "Reed Otter"),
        ("poi/v1/resources", "the heron marsh"),
        ("effects/campaign/db.xml", "Fog"),
        ("uniforge/powers.csv", "Ember Call"),
    ] {
        let mut page = Page::open(fixture, label);
        let known = page.ask("findings", json!({})).as_array().unwrap().len();
        let name = page.tables()[0]["prompts"][0]["address"].take();
        let lines = page.edit(json!({ "action": "copy", "entries": [[name, "Twin"]] }));
        assert_eq!(page.field("")["label"], "Twin", "{fixture}: {lines:?}");
        let findings = page.ask("findings", json!({}));
        assert_eq!(findings.as_array().unwrap().len(), known, "{fixture}: {findings}");
    }
}

#[test]
fn effects_are_explained_before_they_are_entered() {
    let mut page = Page::open(EFFECTS, "Off Balance");
    let words = page.ask("explain", json!({ "address": address("expression"), "text": "Pace -3" }));
    assert!(words.as_str().unwrap().contains("Pace"), "{words}");
    assert_eq!(page.set("expression", "Pace -3")[1], "+Off Balance [Pace -3]");
    assert_eq!(page.field("expression")["hint"], words);
}

#[test]
fn a_finding_names_its_record_and_field() {
    let mut heron = Page::open(MENTORS, "Heron");
    heron.set("id", "nonsense");
    let finding = heron.ask("findings", json!({}))[0].take();
    assert_eq!((&finding["record"], &finding["address"]), (&heron.record, &address("id").into()));
}

#[test]
fn a_missing_field_is_reported_beside_its_empty_input() {
    let mut heron = Page::open(MENTORS, "Heron");
    heron.set("source", "");
    assert_eq!(heron.ask("findings", json!({}))[0]["address"], json!(address("source")));
}

#[test]
fn what_a_file_cannot_hold_is_refused() {
    let mut heron = Page::open(MENTORS, "Heron");
    for edit in [
        json!({ "action": "addField", "parent": [], "name": "two words" }),
        json!({ "action": "set", "address": [["page", 5]], "text": "1" }),
        json!({ "action": "unheard of" }),
    ] {
        let reply = heron.try_edit(edit);
        assert!(reply["problems"][0]["message"].is_string(), "{reply}");
    }
}

#[test]
fn what_belongs_to_a_record_is_deleted_with_it() {
    let mut page = Page::open("effects/campaign/db.xml", "Odile Fenn");
    let lines = page.edit(json!({ "action": "delete" }));
    assert!(lines.iter().any(|line| line.starts_with('-') && line.contains("Marsh Born")));
    assert!(lines.iter().all(|line| !line.contains("<effects>")), "{lines:?}");
}

#[test]
fn a_record_that_is_known_by_its_key_is_copied_under_another() {
    let mut page = Page::of("herbs.json", r#"{"sedge": {"uses": 1}, "rush": {"uses": 2}}"#);
    page.show("rush");
    let key = page.tables()[0]["prompts"][0]["address"].take();
    page.edit(json!({ "action": "copy", "entries": [[key, "reed"]] }));
    let written: Value = serde_json::from_slice(page.rendered.get("herbs.json").unwrap()).unwrap();
    assert_eq!(written["reed"], json!({ "uses": 2 }));
}

#[test]
fn a_custom_file_takes_its_fields_and_names_from_the_tables_beside_it() {
    let table = |kind: &str, records: &[String]| {
        let records: String =
            records.iter().map(|fields| format!("<{kind}>{fields}</{kind}>")).collect();
        format!("<chummer><{kind}s>{records}</{kind}s></chummer>")
    };
    let weapons = ["Pike", "Sling", "Gaff"]
        .map(|name| format!("<name>{name}</name><reach>2</reach><source>FEN</source>"));
    let mut page = Page::of("custom_weapons.xml", &table("weapon", &["<name>Oar</name>".into()]));
    page.write("weapons.xml", &table("weapon", &weapons));
    page.write("books.xml", &table("book", &["<name>Fens</name><code>FEN</code>".into()]));
    page.show("Oar");
    assert_eq!(page.field("reach")["isPresent"], false);
    assert_eq!(page.field("source")["input"]["choices"], json!(["FEN"]));

    page.write("books.xml", &table("book", &["<name>Bogs</name><code>BOG</code>".into()]));
    assert_eq!(page.field("source")["input"]["choices"], json!(["BOG"]));
}

#[test]
fn a_starter_map_offers_the_built_in_words_to_be_overruled() {
    let map = "loreport = 1\n[skills]\n# to decide\nDiving = \"\"\n# Perception = \"Notice\"\n";
    let expected = json!([
        { "table": "skills", "key": "Diving", "value": "" },
        { "table": "skills", "key": "Perception", "value": "", "usual": "Notice" },
    ]);
    assert_eq!(json!(loreport::map::read(map.as_bytes()).unwrap())["decisions"], expected);
}

#[test]
fn a_cell_removes_or_empties_its_field_and_is_marked() {
    let mut heron = Page::open(MENTORS, "Heron");
    let cell = |path, text| json!({ "action": "setCell", "address": address(path), "text": text });
    assert_eq!(heron.edit(cell("hide", "(empty)")), ["+<hide />"]);
    assert_eq!(heron.edit(cell("page", "")), ["-<page>12</page>"]);
    let table = heron.tables().remove(0);
    let changed = table["rows"][0]["changed"].as_array().unwrap().iter();
    let labels =
        changed.map(|column| &table["columns"][column.as_u64().unwrap() as usize]["label"]);
    assert_eq!(Vec::from_iter(labels), ["Page", "Hide"]);
}

#[test]
fn a_list_of_words_is_one_cell() {
    let mut marsh = Page::open("poi/v1/resources", "the heron marsh");
    let lines = marsh
        .edit(json!({ "action": "setCell", "address": address("biome"), "text": "beach, desert" }));
    assert!(lines.concat().contains(r#""desert""#), "{lines:?}");
    assert_eq!(marsh.field("biome")["input"]["text"], "beach, desert");
}

#[test]
fn an_explained_bonus_has_its_inputs_even_in_a_file_without_one() {
    let mut heron = Page::open(MENTORS, "Heron");
    heron
        .edit(json!({ "action": "addField", "parent": address("bonus"), "name": "limitmodifier" }));
    let bonus = heron.field("bonus/limitmodifier");
    let labels = bonus["children"].as_array().unwrap().iter().map(|input| &input["label"]);
    assert_eq!(Vec::from_iter(labels), ["Limit", "Value", "Condition"]);
    assert!(bonus["hint"].as_str().unwrap().contains("Social limit"));
}

#[test]
fn optoliths_numbers_get_the_names_of_the_tables_that_are_open() {
    let mut otter = Page::open("optolith/v2", "Reed Otter");
    for (table, id, name) in [
        ("Cultures", 9, "River Folk"),
        ("Cultures", 2, "Hill Folk"),
        ("Advantages", 22, "Gills"),
        ("Advantages", 2, "Fins"),
    ] {
        let text = format!("id: {id}\nsrc: none\ntranslations:\n  en-US:\n    name: {name}\n");
        otter.write(&format!("optolith/v2/{table}/{id}_{name}.yml"), &text);
    }
    otter.path.clear();

    let path = otter.ask("datasets", json!({}))[0]["path"].take();
    let table = json!({ "table": { "path": path, "kind": "patron" } });
    otter.record = otter.ask("table", table)["rows"][0]["record"].take();
    assert_eq!(otter.field("primary_patron_cultures")["hint"], "culture 9 is River Folk");
    assert_eq!(otter.field("powers/level1")["hint"], "advantage 22 is Gills");
}
