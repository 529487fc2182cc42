//! The workspace, as a program uses it.

use loreport::workspace::{Edit, OpenOptions, RecordId, address};
use loreport::{Disk, Workspace};

use super::{assert_replaced, game};
use crate::support::Scratch;

fn open(scratch: &Scratch) -> Workspace {
    Workspace::open(scratch.path("data"), &Default::default()).unwrap()
}

fn set(record: RecordId, path: &str, text: &str) -> Edit {
    Edit::Set { record, address: address(path), text: text.to_owned() }
}

#[test]
fn a_batch_is_made_whole_or_not_at_all_and_is_one_step() {
    let scratch = game();
    let mut workspace = open(&scratch);
    let [webbed, diver, otter] =
        ["Webbed", "Diver", "Otter"].map(|name| workspace.find(name, None).unwrap());
    assert!(
        workspace.apply(vec![set(webbed, "karma", "9"), set(diver, "required", "text")]).is_err()
    );
    assert!(!workspace.is_edited());
    let applied =
        workspace.apply(vec![set(webbed, "name", "Fins"), Edit::Delete { record: diver }]).unwrap();
    assert_eq!((applied.changed, applied.removed), (vec![otter, webbed], vec![diver]));
    assert!(workspace.undo() && !workspace.is_edited() && workspace.redo());
    let changes = workspace.changes().unwrap();
    let value = changes
        .changes()
        .flat_map(|change| change.values())
        .find(|value| value.path == "name")
        .unwrap();
    assert_eq!([value.old, value.new].map(|field| field.unwrap().to_string()), ["Webbed", "Fins"]);
}

#[test]
fn it_can_be_put_aside_until_its_files_change() {
    let scratch = game();
    let mut workspace = open(&scratch);
    let webbed = workspace.find("Webbed", None).unwrap();
    workspace.apply(vec![set(webbed, "name", "Fins")]).unwrap();
    let json = workspace.to_json().unwrap();
    Workspace::from_json(Disk, &json).unwrap().save(&Default::default()).unwrap();
    assert_replaced(&scratch, "Webbed", "Fins");
    assert!(
        Workspace::from_json(Disk, &json).unwrap_err().to_string().contains("changed-meanwhile")
    );
}

#[test]
fn saving_keeps_what_a_file_has_gained_and_stops_at_a_clash() {
    let scratch = game();
    let mut workspace = open(&scratch);
    let webbed = workspace.find("Webbed", None).unwrap();
    workspace.apply(vec![set(webbed, "karma", "5")]).unwrap();
    scratch.replace("data/qualities.xml", "<page>2<", "<page>22<");
    workspace.save(&Default::default()).unwrap();
    assert!(
        ["<karma>5<", "<page>22<"]
            .iter()
            .all(|part| scratch.read("data/qualities.xml").contains(part))
    );
    workspace.apply(vec![set(webbed, "karma", "7")]).unwrap();
    scratch.replace("data/qualities.xml", "<karma>5<", "<karma>8<");
    assert!(workspace.save(&Default::default()).unwrap_err().is_verdict());
}

#[test]
fn findings_are_on_the_edited_data_and_name_their_field() {
    let scratch = game();
    let mut workspace = open(&scratch);
    let [webbed, diver] = ["Webbed", "Diver"].map(|name| workspace.find(name, None).unwrap());
    workspace.apply(vec![Edit::Delete { record: webbed }]).unwrap();
    let findings = workspace.findings().unwrap();
    let found = findings
        .iter()
        .find(|finding| finding.record == Some(diver))
        .unwrap_or_else(|| panic!("{findings:?}"));
    assert_eq!(
        (findings.len(), found.code, &found.address),
        (2, "unknown-quality", &address("required/oneof/quality"))
    );
}

#[test]
fn edits_on_a_layer_are_saved_into_it() {
    let scratch = game();
    let mut options = OpenOptions::default();
    options.layer = Some(scratch.path("Rules"));
    for (name, karma) in [("Webbed", "11"), ("Diver", "12")] {
        let mut workspace = Workspace::open(scratch.path("data"), &options).unwrap();
        workspace.apply(vec![set(workspace.find(name, None).unwrap(), "karma", karma)]).unwrap();
        assert!(workspace.findings().unwrap().is_empty());
        workspace.save(&Default::default()).unwrap();
    }
    assert!(
        [">11<", ">12<"]
            .iter()
            .all(|part| scratch.read("Rules/amend_qualities.xml").contains(part))
    );
    assert_replaced(&scratch, "Webbed", "Webbed");
}

#[test]
fn data_sets_a_second_field_and_undoes_nothing() {
    let scratch = Scratch::new();
    let mentor = |id: u8| {
        format!(
            "<mentor><id>{id}</id><name>Eel</name><page>1</page><choices><choice><name>A</name></choice><choice><name>B</name></choice></choices></mentor>"
        )
    };
    scratch.write(
        "mentors.xml",
        format!(
            "<chummer><mentors>{}{}</mentors></chummer>",
            mentor(1),
            mentor(2).replace(">1<", ">2<")
        ),
    );
    let (path, original) = (scratch.path("mentors.xml"), scratch.read("mentors.xml"));
    let mut data = loreport::read(&path, &Default::default()).unwrap();
    assert!(data.set("Eel", &["page"], "3").unwrap_err().to_string().contains("ambiguous"));
    scratch.replace("mentors.xml", "<page>2<", "<page>9<");
    for name in ["C", "D"] {
        data.set("1", &["choices", "choice[2]", "name"], name).unwrap();
        data.write(&path, &Default::default()).unwrap();
        assert_eq!(
            scratch.read("mentors.xml"),
            original.replacen(">B<", &format!(">{name}<"), 1).replace("<page>2<", "<page>9<")
        );
    }
}

#[test]
fn a_folder_is_shown_as_records_with_their_entries() {
    let shown = game().ok(&["show", "data", "--format", "json"]).json();
    let record = |label: &str| {
        shown["records"].as_array().unwrap().iter().find(|record| record["label"] == label).unwrap()
    };
    assert_eq!(
        record("Otter")["entry"]["source"],
        serde_json::json!({ "book": "SR5", "page": "3" })
    );
    assert_eq!(
        (&record("Diver")["fields"]["karma"], &record("Diver")["file"]),
        (&"6".into(), &"data/qualities.xml".into())
    );
}
