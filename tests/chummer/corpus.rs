//! Real Chummer files.

use serde_json::{Value, json};

use super::shuffled;
use crate::support::{Scratch, changed_lines, corpus, files_under, record};

const CURRENT: &str = "chummer/sr5/data/mentors.xml";

fn is_well_formed(path: &str) -> bool {
    roxmltree::Document::parse(&std::fs::read_to_string(path).unwrap()).is_ok()
}

/// The well-formed versions of mentors.xml, and of paragons.xml.
pub(crate) fn histories() -> [Vec<String>; 2] {
    ["mentors", "paragons"].map(|name| {
        let versions = files_under(&corpus(&format!("chummer/history/{name}")), ".xml");
        versions.into_iter().filter(|path| is_well_formed(path)).collect()
    })
}

/// An element's data as an independent parser sees it.
fn data(element: roxmltree::Node<'_, '_>) -> Value {
    let attributes: Vec<_> =
        element.attributes().map(|attribute| (attribute.name(), attribute.value())).collect();
    let text: String = element
        .children()
        .filter(|child| child.is_text())
        .filter_map(|child| child.text())
        .collect();
    let children: Vec<_> =
        element.children().filter(|child| child.is_element()).map(data).collect();
    let text = if children.is_empty() && !text.trim().is_empty() {
        text
    } else {
        text.split_whitespace().collect()
    };
    json!([element.tag_name().name(), attributes, text, children])
}

fn data_of(text: &str) -> Value {
    data(roxmltree::Document::parse(text).unwrap().root_element())
}

fn drop_layout(ir: &mut Value) {
    ir.as_object_mut().unwrap().remove("layout").unwrap();
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_comes_back_with_and_without_its_layout() {
    let mut malformed = 0;
    for path in files_under(&corpus("chummer"), ".xml") {
        let scratch = Scratch::new();
        if !is_well_formed(&path) {
            let run = scratch.run(&["convert", &path, "a.lore.json"]).exits(2);
            let place = run.stderr.split_once(".xml:").unwrap().1.lines().next().unwrap();
            assert_eq!(
                place.split(':').filter_map(|part| part.parse::<u32>().ok()).count(),
                2,
                "{place}"
            );
            malformed += 1;
            continue;
        }
        scratch.ok(&["convert", &path, "a.lore.json"]);
        scratch.ok(&["convert", "a.lore.json", "same.xml"]);
        assert!(scratch.bytes("same.xml") == scratch.bytes(&path), "{path}");
        scratch.edit_json("a.lore.json", drop_layout);
        scratch.ok(&["convert", "a.lore.json", "fresh.xml"]);
        assert!(data_of(&scratch.read("fresh.xml")) == data_of(&scratch.read(&path)), "{path}");
    }
    assert_eq!(malformed, 4);
}

#[test]
#[ignore = "needs the corpus"]
fn the_layout_is_small_and_edits_are_too() {
    let scratch = Scratch::new();
    let source = scratch.read(&corpus(CURRENT));
    scratch.ok(&["convert", &corpus(CURRENT), "a.lore.json"]);
    let ir = scratch.json("a.lore.json");
    assert!(4 * ir["layout"].to_string().len() < source.len());
    let converted = |edit: &dyn Fn(&mut Value)| {
        scratch.write("b.lore.json", ir.to_string());
        scratch.edit_json("b.lore.json", edit);
        changed_lines(&source, &scratch.ok(&["convert", "b.lore.json", "-"]).stdout)
    };
    assert!(100 * converted(&drop_layout).0 <= 3 * source.lines().count());
    for mentor in
        ir["records"].as_array().unwrap().iter().filter(|record| record["kind"] == "mentor")
    {
        let label = mentor["label"].as_str().unwrap();
        assert_eq!(
            converted(&|ir| record(ir, label)["fields"]["name"] = json!("X")),
            (1, 1),
            "{label}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn newer_data_written_onto_an_older_file_leaves_unchanged_records_alone() {
    let scratch = Scratch::new();
    for pair in histories().iter().flat_map(|versions| versions.windows(2)) {
        let written = scratch.ok(&["convert", &pair[1], "-", "--onto", &pair[0]]).stdout;
        let (old, new) = (scratch.read(&pair[0]), scratch.read(&pair[1]));
        assert!(data_of(&written) == data_of(&new), "{pair:?}");
        let mentors = |text: &str| -> Vec<_> {
            let document = roxmltree::Document::parse(text).unwrap();
            let mentors = document.descendants().filter(|node| node.has_tag_name("mentor"));
            mentors.map(|mentor| (data(mentor), text[mentor.range()].to_owned())).collect()
        };
        let kept = mentors(&new);
        for (data, text) in mentors(&old) {
            assert!(
                written.contains(&text) || kept.iter().all(|twin| twin.0 != data),
                "{pair:?}: {text}"
            );
        }
    }
}

fn labels(diff: &Value, op: &str) -> Vec<String> {
    let changes = diff["changes"].as_array().unwrap().iter();
    let changes = changes.filter(|change| change["op"] == op && change["kind"] == "mentor");
    let mut labels: Vec<_> =
        changes.map(|change| change["label"].as_str().unwrap().to_owned()).collect();
    labels.sort();
    labels
}

fn history_diff(old: &str, new: &str) -> Value {
    let [old, new] = [old, new].map(|name| corpus(&format!("chummer/history/{name}")));
    Scratch::new().run(&["diff", &old, &new, "--format", "json"]).json()
}

#[test]
#[ignore = "needs the corpus"]
fn diffs_agree_with_an_independent_reader() {
    let expected = Scratch::new().read(&corpus("chummer/history/expected-diffs.jsonl"));
    assert_eq!(expected.lines().count(), 64);
    for pair in expected.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let diff = history_diff(pair["old"].as_str().unwrap(), pair["new"].as_str().unwrap());
        for op in ["added", "removed", "changed"] {
            assert_eq!(json!(labels(&diff, op)), pair[op], "{} {op}", pair["new"]);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn recycled_ids_are_distrusted() {
    let diff =
        history_diff("paragons/010-20180102-daa50a7c0.xml", "paragons/011-20180822-d09f564e5.xml");
    assert_eq!((labels(&diff, "added").len(), labels(&diff, "removed").len()), (0, 15));
    assert!(labels(&diff, "removed").contains(&"Abort".to_owned()));
    let archivist = diff["changes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|change| change["old_label"] == "Archivist");
    assert!(archivist.unwrap()["label"].as_str().unwrap().starts_with("Archivist"));
}

#[test]
#[ignore = "needs the corpus"]
fn a_shuffled_copy_has_the_same_data() {
    let scratch = Scratch::new();
    scratch.write("copy.xml", shuffled(&scratch.read(&corpus(CURRENT))));
    let run = scratch.ok(&["diff", &corpus(CURRENT), "copy.xml"]).says("80 records moved");
    assert!(run.stdout.lines().count() < 10);
}

#[test]
#[ignore = "needs the corpus"]
fn check_finds_the_known_faults_and_no_others() {
    let findings = Scratch::new().findings(&corpus(CURRENT));
    let found: Vec<_> = findings
        .iter()
        .map(|finding| json!([finding["record"], finding["line"], finding["code"]]))
        .collect();
    let expected = json!([
        ["Alligator", 1082, "unknown-skill"],
        ["Alligator", 1092, "unknown-skill"],
        ["Bat", 1126, "unknown-skill"],
        ["Badger", 3037, "ignored-bonus-child"],
    ]);
    assert_eq!(json!(found), expected);
}
