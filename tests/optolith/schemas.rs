//! Upstream's JSON Schemas as a second opinion, through an independent validator and YAML reader.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{database, edit, file_names};
use crate::support::{Run, Scratch, corpus, record};

/// Each fixture database, with the schemas of its generation and a record to start from.
const SUBJECTS: [(&str, &str, &str); 5] = [
    ("v2", "v2", "Reed Otter"),
    ("v2", "v2", "Animal Spirits"),
    ("v2-tuple", "v2-tuple", "Reed Otter"),
    ("v2-early", "v2-early-0.4.1", "Reed Otter"),
    ("v2-early-0.2", "v2-early-0.2.4", "Reed Otter"),
];

/// The schema and the folder for the kind of the record with this label.
fn kind(label: &str) -> (&'static str, &'static str) {
    match label {
        "Reed Otter" => ("Patron", "out/Patrons"),
        _ => ("PatronCategory", "out/PatronCategories"),
    }
}

fn rejected(scratch: &Scratch, generation: &str, label: &str) -> BTreeSet<String> {
    let (schema, folder) = kind(label);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/optolith/validate.py");
    let schema = corpus(&format!("optolith/schema/{generation}/{schema}.schema.json"));
    let run = Run::of(scratch.command("python3").args([script, &schema, folder])).exits(0);
    run.stdout.lines().map(str::to_owned).collect()
}

/// Every way to change one thing in `value`, at any depth.
fn mutations(value: &Value) -> Vec<Value> {
    let mut all = vec![json!(null), json!("no"), json!([]), json!({})];
    match value {
        Value::Number(_) => all.extend([json!(0), json!(1), json!(8), json!(9), json!(2.5)]),
        Value::String(_) => all.extend([json!(""), json!(2), json!("Skill"), json!("D")]),
        Value::Array(items) => {
            all.push(items.iter().chain(items.first()).cloned().collect());
            all.push(items.iter().skip(1).cloned().collect());
        }
        Value::Object(keys) => {
            for key in keys.keys().map(String::as_str).chain(["src"]) {
                let mut changed = keys.clone();
                if changed.shift_remove(key).is_none() {
                    changed.insert(key.to_owned(), json!({ "name": "Elk" }));
                }
                all.push(changed.into());
            }
        }
        _ => {}
    }
    let keys = value.as_object().into_iter().flat_map(|object| object.keys().cloned());
    let indices = (0..value.as_array().map_or(0, Vec::len)).map(|index| index.to_string());
    for pointer in keys.chain(indices).map(|step| format!("/{step}")) {
        all.extend(mutations(value.pointer(&pointer).unwrap()).into_iter().map(|inner| {
            let mut changed = value.clone();
            *changed.pointer_mut(&pointer).unwrap() = inner;
            changed
        }));
    }
    all
}

#[test]
#[ignore = "needs the corpus and Python's jsonschema"]
fn what_we_write_is_valid() {
    for (name, generation, label) in SUBJECTS {
        let scratch = database(name);
        edit(&scratch, "out", |ir| {
            ir["layout"] = Value::Null;
            let original = record(ir, label).clone();
            for (id, name) in (200..).zip(["no", "010", "2020-01-02", "1:30", "~", "a: b\n#c"]) {
                let mut copy = original.clone();
                copy["fields"]["id"] = id.into();
                copy["fields"]["translations"]["en-US"]["name"] = name.into();
                ir["records"].as_array_mut().unwrap().push(copy);
            }
        });
        assert!(file_names(&scratch, kind(label).1).len() > 6);
        assert_eq!(rejected(&scratch, generation, label), BTreeSet::new(), "{name}");
    }
}

#[test]
#[ignore = "needs the corpus and Python's jsonschema"]
fn check_finds_an_error_in_each_entry_that_the_validator_rejects() {
    for (name, generation, label) in SUBJECTS {
        let scratch = database(name);
        scratch.ok(&["convert", "db", "db.lore.json"]);
        let original = record(&mut scratch.json("db.lore.json"), label)["fields"].clone();
        let entries = mutations(&original).into_iter().filter(|entry| entry != &json!({}));
        let folder = kind(label).1;
        let mut count = 0;
        for mut entry in entries.filter(Value::is_object) {
            count += 1;
            if entry.get("id") == original.get("id") {
                entry["id"] = (1000 + count).into();
            }
            // JSON is YAML too, and this way the input owes nothing to our own writer.
            scratch.write(&format!("{folder}/{}_Entry.yml", 1000 + count), entry.to_string());
        }
        let rejected = rejected(&scratch, generation, label);
        assert!(count / 2 < rejected.len() && rejected.len() < count, "{name}");

        let mut findings = scratch.findings("out");
        findings
            .retain(|finding| finding["severity"] == "error" && finding["code"] != "id-mismatch");
        let file = |finding: &Value| {
            Some(finding["file"].as_str()?.rsplit(['/', '\\']).next()?.to_owned())
        };
        let faulted: BTreeSet<_> = findings.iter().filter_map(file).collect();
        let missed = rejected.difference(&faulted);
        // The older schemas let through such ids as skill 2.5 and attribute 9.
        let stricter = faulted.difference(&rejected).filter(|_| name == "v2");
        let disputed = missed.chain(stricter).map(|file| scratch.read(&format!("{folder}/{file}")));
        assert_eq!(disputed.collect::<Vec<_>>(), [""; 0], "{name}");
    }
}
