use loreport_ir::{Node, Value};

use super::*;

/// A record from `name=value` pairs with commas between them.
pub(crate) fn record(kind: &str, fields: &str) -> Node {
    let field = |pair: &str| {
        let (name, value) = pair.trim().split_once('=').unwrap();
        Node::leaf(name, value)
    };
    Node::map(kind, fields.split(", ").map(field))
}

fn learn(records: &[&str]) -> Field {
    let records: Vec<_> = records.iter().map(|fields| record("weapon", fields)).collect();
    Field::learn(&records)
}

fn names(field: &Field) -> Vec<&str> {
    field.children().iter().map(Field::name).collect()
}

#[test]
fn the_commonest_order_wins_and_a_rare_field_keeps_its_neighbour() {
    let weapon = learn(&["page=1, name=a", "name=b, cost=1, page=2", "name=c, cost=1, page=2"]);
    assert_eq!(names(&weapon), ["name", "cost", "page"]);
    let weapon = learn(&["name=a, page=1", "name=b, page=1", "hide=, name=c, cost=1, page=2"]);
    assert_eq!(names(&weapon), ["hide", "name", "cost", "page"]);
    assert!(weapon.child("page").unwrap().is_always_present());
    assert_eq!(weapon.child("cost").unwrap().presence(), 1.0 / 3.0);
}

#[test]
fn values_have_classes() {
    let examples: [(Class, &[&str]); 7] = [
        (Class::Empty, &["", " "]),
        (Class::Boolean, &["True", "false"]),
        (Class::Integer, &["12", "-3", "+1"]),
        (Class::Decimal, &["0.25", "-.5"]),
        (Class::Formula, &["12R", "F+2", "Rating * 500", "{STR}", "(F div 2)", "Fixed(1, 2)"]),
        (Class::Guid, &["00000000-0000-4000-8000-00000000000a"]),
        (Class::Text, &["two", "SR5", "patrol_1", "Mark 2", "+2 dice to swim", "-"]),
    ];
    for (class, values) in examples {
        for value in values {
            assert_eq!(Class::of(value), class, "{value}");
        }
    }
    let weapon = learn(&["a=1, b=1, c=1", "a=2, b=0.5, c=x", "a=, c=y"]);
    let classes: Vec<_> = weapon.children().iter().map(Field::class).collect();
    assert_eq!(classes, [Class::Integer, Class::Decimal, Class::Text]);
}

#[test]
fn a_vocabulary_is_a_few_words_that_recur() {
    let weapon = learn(&[
        "name=a, type=Ranged, page=1",
        "name=b, type=Melee, page=1",
        "name=c, type=Ranged, page=1",
        "name=d, type=Ranged, page=1",
    ]);
    let vocabularies: Vec<_> = weapon.children().iter().map(Field::vocabulary).collect();
    assert_eq!(vocabularies, [vec![], vec!["Melee", "Ranged"], vec![]]);
}

#[test]
fn lists_nested_records_and_constant_attributes_are_told_apart() {
    let weapon = Node::map(
        "weapon",
        [
            record("cost", "@type=number, #text=4"),
            Node::map("mods", [record("mod", "name=Scope")]),
            record("bonus", "reach=1, armor=2"),
            Node::list("tags", [Value::from(1), Value::from(2)]),
        ],
    );
    let shape = Shape::learn([&weapon]);
    let field = |name| shape.field(&["weapon", name]).unwrap();
    let forms = ["cost", "mods", "bonus", "tags"].map(|name| field(name).form());
    assert_eq!(forms, [Form::Scalar, Form::List, Form::Nested, Form::List]);
    assert_eq!(field("cost").class(), Class::Integer);
    assert_eq!(Vec::from_iter(field("cost").constant_attributes()), [("@type", "number")]);
    assert_eq!(field("mods").item().and_then(Field::key).map(Field::name), Some("name"));
    assert!(field("tags").item().unwrap().is_typed());
}

#[test]
fn the_key_is_found_by_name_and_then_by_its_values() {
    let key = |records: &[&str]| learn(records).key().map(|key| key.name().to_owned());
    assert_eq!(key(&["name=a, id=1"]).unwrap(), "id");
    assert_eq!(key(&["text=Mud, key=Label_Mud"]).unwrap(), "key");
    assert_eq!(key(&["biome_id=1, patrol_id=a", "biome_id=1, patrol_id=b"]).unwrap(), "patrol_id");
    assert_eq!(key(&["text=Mud, tag=a", "text=Fen, tag=b"]), None);
    let many: Vec<_> = (0..8).map(|n| format!("text=A line {n}, cost={n}, tag=t{n}")).collect();
    assert_eq!(key(&many.iter().map(String::as_str).collect::<Vec<_>>()).unwrap(), "tag");
}
