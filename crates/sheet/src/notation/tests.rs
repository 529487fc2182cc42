use loreport_ir::{Model, Node, Value};
use proptest::prelude::*;

use super::{entries, parse_entries};

/// Text made of everything that means something to the notation or to a spreadsheet.
pub(crate) fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "a|b c|(|)|[|]|,|:|=|\"|“|”|\\|\\n|\n|\r|\t| |\u{1}|_x000D_|01|12|.0|true|null|é|\
                  (empty)|(raw) |#REF!|'|+|(a: b)|\"\"";
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..5).prop_map(|pieces| pieces.concat())
}

pub(crate) fn any_value(model: Model) -> BoxedStrategy<Value> {
    let text = awkward_text().prop_map(|text| Value::Text(text.into()));
    let children = |inner| {
        let child = (awkward_text(), inner).prop_map(|(name, value)| Node::new(name, value));
        prop::collection::vec(child, 0..4)
    };
    if model == Model::Markup {
        let element = move |inner| children(inner).prop_map(Value::markup);
        return text.prop_recursive(3, 12, 4, element).boxed();
    }
    let (flag, number) = (any::<bool>().prop_map(Value::Bool), any::<i64>().prop_map(Value::from));
    let container = move |inner: BoxedStrategy<Value>| {
        let list = prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![
            children(inner).prop_map(|children| Value::Map(children.into())),
            list.prop_map(|items| Node::list("", items).value),
        ]
    };
    prop_oneof![4 => text, 1 => flag, 1 => number, 1 => Just(Value::Null)]
        .prop_recursive(3, 12, 4, container)
        .boxed()
}

pub(crate) fn model_and_value() -> impl Strategy<Value = (Model, Value)> {
    let models = prop::sample::select(&[Model::Markup, Model::Typed][..]);
    models.prop_flat_map(|model| (Just(model), any_value(model)))
}

pub(crate) fn seeded() -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases: 2000, rng_seed, failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_tree_reads_back((model, value) in model_and_value(), name in awkward_text()) {
        let node = Node::new(name, value);
        prop_assert_eq!(parse_entries(&entries([&node], "\n", model), model), Ok(vec![node]));
    }

    #[test]
    fn whatever_parses_has_a_spelling_of_its_own(text in awkward_text()) {
        if let Ok(nodes) = parse_entries(&text, Model::Typed) {
            let printed = entries(&nodes, ", ", Model::Typed);
            prop_assert_eq!(parse_entries(&printed, Model::Typed), Ok(nodes));
        }
    }
}

#[test]
fn loose_typing_is_understood() {
    let typed = " power ( name=Ability (skill) ,\n @limit: “a, b” ),\n\nflag ";
    let nodes = parse_entries(typed, Model::Markup).unwrap();
    let tidy = "power(@limit: \"a, b\", name: Ability (skill))\nflag";
    assert_eq!(entries(&nodes, "\n", Model::Markup), tidy);
}

#[test]
fn mistakes_are_named() {
    for (text, message) in [
        ("skill(name: Con", "expected a closing `)` at the end of the line"),
        ("two dice", "expected `:`, a comma or a new line at `dice`"),
        ("name: \"Con", "a quote is not closed in `\"Con`"),
        ("name: Con)", "expected a name at `)`"),
        (&"a(".repeat(100_000), "nesting is deeper than the limit of 128 levels"),
    ] {
        assert_eq!(parse_entries(text, Model::Markup).unwrap_err().message, message);
    }
}
