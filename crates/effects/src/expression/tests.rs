use loreport_ir::Node;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::{label, respell};

#[test]
fn a_fault_says_where_and_what() {
    for (text, at, expected) in [
        ("", 0, "a keyword"),
        ("-2", 0, "a keyword"),
        ("Parry -2,", 9, "a keyword"),
        ("Strength| +1", 10, "a keyword"),
        ("Shooting = d8", 11, "a whole number"),
        ("Parry +99999999999", 7, "a whole number"),
        ("Parry -2 Pace +1", 9, "`,` or `]`"),
        ("Parry \u{2013}2", 6, "`,` or `]`"),
        ("Parry\u{A0}-2", 5, "`,` or `]`"),
    ] {
        assert_eq!(parse(text).unwrap_err(), Fault { at, expected }, "{text}");
    }
}

#[test]
fn an_unknown_field_makes_no_expression() {
    let mut node = parse("Parry -2").unwrap()[0].expression.to_node();
    assert!(Expression::of(&node).is_some());
    node.children_mut().push(Node::leaf("why", "prone"));
    assert_eq!(Expression::of(&node), None);
    assert!(fields::print_brackets(&Node::map("effect", [node])).is_err());
}

fn expression() -> impl Strategy<Value = Expression> {
    let role = select(vec![
        AtomRole::Keyword,
        AtomRole::Keyword,
        AtomRole::Linked,
        AtomRole::Effect,
        AtomRole::Edge,
    ]);
    let atom = (role, "[A-Cdé][a-c1.']{0,2}(-[ab])?");
    let term =
        prop::collection::vec(atom.prop_map(|(role, w)| Atom { role, word: w.into() }), 1..3);
    let operator = select(vec![Operator::Add, Operator::Subtract, Operator::Assign]);
    let amount = (operator, 0..12_u32, select(vec![Unit::Points, Unit::Die, Unit::WildDie]))
        .prop_map(|(operator, size, unit)| Amount { operator, size, unit });
    let scope = select(vec![None, Some(Scope::Incoming), Some(Scope::OneUse)]);
    (scope, prop::collection::vec(term, 1..4), prop::option::of(amount))
        .prop_map(|(scope, terms, amount)| Expression { scope, terms, amount })
}

/// A label of arbitrary pieces of the notation, most of them well formed but oddly spaced.
fn label_text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "[Parry-2]",
        "[ Pace =6 ,Run + 01d]",
        "[>Attack +1]",
        "[A | B -1, #C]",
        "[Armor]",
        "Name",
        " ",
        "\t",
        "[",
        "]",
        ",",
        "-",
        "é",
        "[Parry  +3]",
    ];
    prop::collection::vec(select(pieces), 0..6).prop_map(|pieces| pieces.concat())
}

fn fields_of(text: &str) -> Node {
    Node::map("effect", label::read(&Node::leaf("", text)))
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::with_cases(1000)
    })]

    #[test]
    fn printing_and_fields_lose_nothing(expression in expression()) {
        let text = expression.to_string();
        let parsed = parse(&text).unwrap();
        prop_assert_eq!((&parsed[0].expression, &parsed[0].range), (&expression, &(0..text.len())));
        prop_assert_eq!(Expression::of(&expression.to_node()), Some(expression));
    }

    #[test]
    fn any_label_reads_back_in_any_spelling(text in label_text(), model in label_text()) {
        let canonical = |text| Node::leaf("", label::write(&fields_of(text)).unwrap());
        let written = canonical(&text);
        prop_assert_eq!(fields_of(written.text()), fields_of(&text));
        let (original, canonical) = (&Node::leaf("", model.as_str()), &canonical(&model));
        let template = loreport_syntax::spelling::Template { original, canonical };
        prop_assert_eq!(fields_of(&respell::respell(written.text(), template)), fields_of(&text));
    }
}
