use loreport_ir::{Model, NameList, Node, Record, Reference, Traits};

use super::*;
use crate::tests::record;

/// Declares only that `needs` names a quality.
struct Rules;

impl Schema for Rules {
    fn model(&self) -> Model {
        Model::Markup
    }

    fn traits(&self, _: &FieldPath<'_>) -> Traits {
        Traits::default()
    }

    fn reference(&self, path: &FieldPath<'_>, _: &[&Node]) -> Option<Reference> {
        const QUALITIES: &[NameList] = &[NameList::new("qualities.xml", "quality", "quality")];
        path.ends_with(&["needs"]).then_some(Reference { targets: QUALITIES, is_comma_list: false })
    }
}

fn dataset(records: impl IntoIterator<Item = Node>) -> Dataset {
    let records = records.into_iter().map(|fields| Record::new(fields, &Rules)).collect();
    Dataset { format: "test", dialect: "test", records }
}

const AMMO: [&str; 5] = ["Pebble", "Thorn", "Acorn", "Burr", "Cone"];
const WEBBED: &str = "00000000-0000-4000-8000-00000000000a";

fn weapon(number: usize) -> Node {
    let sort = ["Ranged", "Melee"][number % 2];
    let cost = ["100", "Rating * 50", "(Rating + 1) * 20"][number % 3];
    let fields = format!(
        "name=Sling {number}, type={sort}, cost={cost}, ap=-1, ammo={}, smart=True",
        AMMO[number % AMMO.len()]
    );
    let mut weapon = record("weapon", &fields);
    weapon.children_mut().push(record("bonus", "reach=1"));
    weapon
}

fn catalog(weapons: impl IntoIterator<Item = Node>) -> Catalog {
    let mut catalog = Catalog::default();
    catalog.add("data/weapons.xml", dataset(weapons), Box::new(Rules));
    let gear = AMMO.map(|name| record("gear", &format!("name={name}")));
    catalog.add("data/gear.xml", dataset(gear), Box::new(Rules));
    let webbed = record("quality", &format!("id={WEBBED}, name=Webbed"));
    catalog.add("data/qualities.xml", dataset([webbed]), Box::new(Rules));
    catalog
}

fn findings(catalog: &Catalog, file: &str) -> Vec<String> {
    let found = catalog.check(file, Vec::new);
    let line = |found: &loreport_ir::Diagnostic| {
        format!("{}: {}; {}", found.code, found.message, found.help.as_deref().unwrap())
    };
    found.iter().map(line).collect()
}

/// The finding on one edited weapon, which is the same in the table as in a layer of it.
#[track_caller]
fn finding_after(edit: impl Fn(&mut Node)) -> String {
    let mut edited = weapon(30);
    edit(&mut edited);
    let in_table =
        findings(&catalog((0..30).map(weapon).chain([edited.clone()])), "data/weapons.xml");
    let mut with_layer = catalog((0..30).map(weapon));
    with_layer.add_layer("custom.xml", "weapons.xml", dataset([edited]), Box::new(Rules));
    assert_eq!(in_table, findings(&with_layer, "custom.xml"));
    in_table.join("\n")
}

#[track_caller]
fn finding_on(field: &str, value: &str) -> String {
    finding_after(|weapon| {
        weapon.remove(field);
        weapon.children_mut().push(Node::leaf(field, value));
    })
}

#[test]
fn a_missing_or_misspelt_field_gets_one_warning_with_its_evidence() {
    assert_eq!(
        finding_after(|weapon| drop(weapon.remove("cost"))),
        "missing-field: this weapon has no `cost`, which all 30 other weapons have; \
         add `cost`, with a value such as `(Rating + 1) * 20`"
    );
    assert_eq!(
        finding_after(|weapon| weapon.child_mut("cost").unwrap().name = "cots".into()),
        "unknown-field: no other weapon has `cots` here, and 30 have `cost`; did you mean `cost`?"
    );
    assert!(finding_on("cost", "").contains("`cost` is empty, where all 30 other weapons"));
}

#[test]
fn what_is_no_number_or_formula_gets_advice() {
    for (field, value, advice) in [
        ("cost", "two", "write a value such as"),
        ("cost", "1,200", "write digits alone"),
        ("cost", "1200\u{a5}", "leave out `\u{a5}`"),
        ("cost", "12 nuyen", "write a value such as"),
        ("cost", "Ratng * 2", "did you mean `Rating`?"),
        ("cost", "(Rating * 2", "the `(` has no partner"),
        ("cost", "Rating *", "missing at the end"),
        ("ap", "\u{2013}2", "type a plain minus"),
    ] {
        let finding = finding_on(field, value);
        assert!(finding.starts_with("not-a-number") && finding.contains(advice), "{finding}");
    }
}

#[test]
fn words_forms_and_keys_are_judged_by_the_others() {
    assert!(finding_on("type", "Rangd").contains("where 15 other weapons have `Ranged`"));
    assert!(finding_on("type", "ranged").contains("did you mean `Ranged`?"));
    assert!(finding_on("smart", "yes").contains("30 other weapons have true or false"));
    assert!(finding_on("bonus", "reach 1").contains("put fields inside it, such as `reach`"));
    let twins = catalog((0..30).chain([3]).map(weapon));
    assert!(findings(&twins, "data/weapons.xml")[0].starts_with("duplicate-key: another weapon"));
}

#[test]
fn what_is_merely_new_gets_no_warning() {
    for (field, value) in [
        ("cost", "Rating * 7 - 2"),
        ("cost", "{BOD} * 5"),
        ("ap", "-Rating"),
        ("ap", "0.5"),
        ("type", "Thrown"),
        ("type2", "Melee"),
        ("notes", "Made of reeds"),
    ] {
        assert_eq!(finding_on(field, value), "", "{field}={value}");
    }
}

#[test]
fn names_are_followed_by_declaration_and_by_learning() {
    assert_eq!(finding_on("needs", "Webbed"), "");
    assert_eq!(finding_on("needs", &WEBBED.to_uppercase()), "");
    assert!(finding_on("needs", "webbed").ends_with("did you mean `Webbed`? Capitals count"));
    assert!(
        finding_on("ammo", "Conker").starts_with("unknown-name: gear.xml has no gear `Conker`")
    );
    let catalog = catalog((0..30).map(weapon));
    assert_eq!(catalog.choices("data/weapons.xml", &["weapon", "ammo"]).len(), AMMO.len());
    assert_eq!(catalog.choices("data/weapons.xml", &["weapon", "needs"]), ["Webbed"]);
}

#[test]
fn a_table_that_is_absent_is_held_against_nobody() {
    let mut catalog = Catalog::default();
    let layer = dataset([record("quality", "name=Damp, needs=Webbed")]);
    catalog.add_layer("custom.xml", "qualities.xml", layer, Box::new(Rules));
    assert_eq!(findings(&catalog, "custom.xml"), [""; 0]);
}

#[test]
fn the_uses_of_a_removed_record_dangle() {
    let mut catalog = catalog((0..5).map(weapon));
    let thorn = Record::new(record("gear", "name=Thorn"), &Rules);
    let uses = catalog.uses("data/gear.xml", &thorn);
    assert_eq!(uses.len(), 1);
    assert_eq!(uses[0].to_string(), "weapon \"Sling 1\" in data/weapons.xml (ammo)");
    assert!(!uses[0].is_dangling);
    catalog.revise("data/gear.xml", dataset([record("gear", "name=Pebble")]));
    assert!(catalog.uses("data/gear.xml", &thorn)[0].is_dangling);
}
