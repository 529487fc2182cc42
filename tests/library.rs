//! `Data`: reading from bytes, editing and comparing.

use loreport::{Data, Op};

use crate::support::memory::Memory;

const MENTORS: &str = "<chummer>
  <mentors>
    <mentor>
      <name>Heron</name>
      <source>SR5</source>
      <page>12</page>
    </mentor>
    <!-- shy -->
    <mentor>
      <name>Otter</name>
      <source>SR5</source>
    </mentor>
  </mentors>
</chummer>
";

fn mentors() -> Data {
    Data::from_bytes("mentors.xml", MENTORS, &Default::default()).unwrap()
}

#[track_caller]
fn write(memory: &mut Memory, data: &Data, path: &str) -> String {
    memory.run(|session| session.write(data, path, &Default::default())).unwrap();
    memory.read(path)
}

#[test]
fn fields_are_listed_added_and_removed() {
    let mut data = mentors();
    data.add_field("Otter", &["bonus", "dodge"], "1").unwrap();
    data.remove_field("Heron", &["page"]).unwrap();
    let otter = data.records().nth(1).unwrap();
    let fields: Vec<_> = otter.fields().map(|field| (field.name(), field.text())).collect();
    assert_eq!(fields, [("name", Some("Otter")), ("bonus", None), ("source", Some("SR5"))]);
    let bonus = "Otter</name>\n      <bonus>\n        <dodge>1</dodge>\n      </bonus>";
    let expected = MENTORS.replace("      <page>12</page>\n", "").replace("Otter</name>", bonus);
    assert_eq!(write(&mut Memory::default(), &data, "mentors.xml"), expected);
}

#[test]
fn an_edit_that_fails_changes_nothing() {
    let mut data = mentors();
    assert!(data.add_field("Heron", &["page", "part", "line"], "1").is_err());
    assert!(data.remove_field("Otter", &["page"]).is_err());
    assert!(data.remove_record("Newt").is_err());
    assert!(!mentors().diff(&data).unwrap().data_differs());
}

#[test]
fn a_new_field_has_the_type_of_its_neighbours() {
    let yaml = "- id: 1\n  category: 1\n  skills: [7]\n  aeCost: 4\n- id: 2\n  category: 1\n  skills: [9]\n";
    let mut data = Data::from_bytes("univ/Patrons.yaml", yaml, &Default::default()).unwrap();
    data.add_field("2", &["aeCost"], "6").unwrap();
    data.add_field("2", &["skills", ""], "3").unwrap();
    assert!(data.add_field("1", &["aeCost"], "5").is_err());
    let written = write(&mut Memory::default(), &data, "univ/Patrons.yaml");
    assert!(written.ends_with("  skills: [9, 3]\n  aeCost: 6\n"), "{written}");
}

#[test]
fn two_datasets_are_compared_with_their_edits() {
    let mut data = mentors();
    data.remove_record("Heron").unwrap();
    data.add_record("mentor", &[("name", "Newt"), ("advantage", "Swims")]);
    data.set("Otter", &["source"], "SG").unwrap();
    let diff = mentors().diff(&data).unwrap();
    let changes: Vec<_> = diff.changes().map(|change| (change.op(), change.label())).collect();
    assert_eq!(changes, [(Op::Removed, "Heron"), (Op::Changed, "Otter"), (Op::Added, "Newt")]);
}

#[test]
fn an_edit_to_the_data_of_any_carrier_is_written() {
    for carrier in ["m.xlsx", "m.csv", "m.lore.json"] {
        let mut memory = Memory::with(&[("mentors.xml", MENTORS)]);
        memory.convert("mentors.xml", carrier);
        let mut data = memory.session().read(carrier, &Default::default()).unwrap();
        data.set("Heron", &["page"], "14").unwrap();
        assert!(write(&mut memory, &data, "new.xml").contains("<page>14</page>"), "{carrier}");
        assert_eq!(write(&mut memory, &data, "mentors.xml"), MENTORS.replace("12", "14"));
    }
}

#[test]
fn the_data_of_a_workbook_still_keeps_newer_work() {
    let mut memory = Memory::with(&[("mentors.xml", MENTORS)]);
    memory.convert("mentors.xml", "m.xlsx");
    memory.replace("mentors.xml", "SR5", "SG");
    let mut data = memory.session().read("m.xlsx", &Default::default()).unwrap();
    data.set("Heron", &["page"], "14").unwrap();
    let expected = MENTORS.replace("12", "14").replacen("SR5", "SG", 1);
    assert_eq!(write(&mut memory, &data, "mentors.xml"), expected);
}
