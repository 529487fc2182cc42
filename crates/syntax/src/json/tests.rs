use loreport_ir::Syntax::Json;
use proptest::prelude::*;

use crate::testing::{check_laws, check_refusal, check_splice, seeded};

#[test]
fn malformed_input_is_located_and_explained() {
    check_refusal(Json, "[1 2]", (1, 4), "expected `,`");
    check_refusal(Json, "{\"a\": 1,\n}", (2, 1), "comma after the last");
    check_refusal(Json, "// c\n{}", (1, 1), "comments");
    check_refusal(Json, "{'a': 1}", (1, 2), "double quotes");
    check_refusal(Json, "[01]", (1, 3), "invalid number");
    check_refusal(Json, "", (1, 1), "empty");
    check_refusal(Json, &format!("{}{}", "[".repeat(200), "]".repeat(200)), (1, 129), "limit");
}

#[test]
fn an_edit_keeps_the_spelling_around_it() {
    for (template, data, expected) in [
        (r#"{"a":1.50, "b":1}"#, r#"{"a":1.5,"b":2}"#, r#"{"a":1.50, "b":2}"#),
        (r#"["\u00e9\/1"]"#, r#"["é/2"]"#, r#"["\u00e9\/2"]"#),
        (r#"{"a": 1, "a": 2}"#, r#"{"a":1,"a":3}"#, r#"{"a": 1, "a": 3}"#),
        (r#"{"a" : [1e0]}"#, r#"{"b":[1]}"#, r#"{"b" : [1e0]}"#),
        ("[1, 2, 3]", "[2,3]", "[2, 3]"),
        ("[1, 2, 3]", "[1,2]", "[1, 2]"),
        ("[1]", "[0,1,2]", "[0, 1, 2]"),
    ] {
        check_splice(Json, template, data, expected);
    }
}

#[test]
fn a_new_entry_looks_like_its_neighbours() {
    check_splice(
        Json,
        "{\n\t\"a\": {\n\t\t\"t\": [1, 2]\n\t}\n}",
        r#"{"a":{"t":[1,2]},"b":{"t":[3,4]}}"#,
        "{\n\t\"a\": {\n\t\t\"t\": [1, 2]\n\t},\n\t\"b\": {\n\t\t\"t\": [3, 4]\n\t}\n}",
    );
}

fn document() -> impl Strategy<Value = String> {
    let scalars = vec!["1", "1.50", "null", "true", r#""""#, r#""x""#, r#""\ud83d\ude00x\"""#];
    let pad = prop::sample::select(vec!["", " ", "\n  ", "\r\n\n\t"]);
    let key = prop::sample::select(vec!["a", "b", "id", "\\u0061"]);
    prop::sample::select(scalars).prop_map(String::from).prop_recursive(4, 24, 4, move |inner| {
        let entries = prop::collection::vec((pad.clone(), key.clone(), inner, pad.clone()), 0..4);
        (entries, any::<bool>()).prop_map(|(entries, is_map)| {
            let entry = |(before, key, value, after): &(_, &str, String, _)| {
                if is_map {
                    format!("{before}\"{key}\":{before}{value}{after}")
                } else {
                    format!("{before}{value}{after}")
                }
            };
            let inside = entries.iter().map(entry).collect::<Vec<_>>().join(",");
            if is_map { format!("{{{inside}}}") } else { format!("[{inside}]") }
        })
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_data_can_be_written_onto_any_template(text in document(), other in document()) {
        check_laws(Json, &text, &other);
    }
}
