use loreport_ir::Syntax::{Json, Yaml};
use proptest::prelude::*;
use proptest::sample::select;

use crate::testing::{check_laws, check_refusal, check_splice, parse, seeded};
use crate::{Style, write};

#[track_caller]
fn check_splices(cases: &[(&str, &str, &str)]) {
    for (template, data, expected) in cases {
        check_splice(Yaml, template, data, expected);
        let crlf = |text: &str| text.replace('\n', "\r\n");
        if template.contains('\n') {
            check_splice(Yaml, &crlf(template), data, &crlf(expected));
        }
    }
}

#[test]
fn scalars_follow_the_core_schema() {
    for (yaml, json) in [
        ("[no, on, y, 1_000, 1:30, 2020-01-02]", r#"["no","on","y","1_000","1:30","2020-01-02"]"#),
        ("[010, 08, 0o10, 0x10, +2, 2.0, 1e1]", "[10, 8, 8, 16, 2, 2, 10]"),
        ("[True, ~, '1', !!str 1, !!int '1']", r#"[true, null, "1", "1", 1]"#),
        ("!own 1", r##"{"#tag": "!own", "#text": "1"}"##),
        ("a:\n<<: {b}\n1: [c: d]", r#"{"a": null, "<<": {"b": null}, "1": [{"c": "d"}]}"#),
        ("a: &x [1]\na: *x", r#"{"a": [1], "a": [1]}"#),
        ("%YAML 1.1\n---\n[yes, off]", "[true, false]"),
        ("# nothing\n", "null"),
    ] {
        assert_eq!(parse(Yaml, yaml).root, parse(Json, json).root, "{yaml}");
    }
}

#[test]
fn new_text_is_quoted_where_any_reader_would_misread_it() {
    let texts = ["no", "On", "y", "010", "1_000", "1:30", "2020-01-02", "=", "<<", "a: b", "", "~"];
    for text in texts {
        let data = parse(Json, &format!("[{text:?}, \"Elk\"]")).root;
        let written = write(Yaml, &data, None, &Style::default()).unwrap();
        assert_eq!(written.text(), format!("- {text:?}\n- Elk\n"));
    }
}

#[test]
fn bad_input_is_located_and_explained() {
    check_refusal(Yaml, "a: 1\nb: c: d\n", (2, 5), "mapping values");
    check_refusal(Yaml, "a: *x\n", (1, 4), "anchor");
    check_refusal(Yaml, "a: &x [*x]\n", (1, 8), "inside what it stands for");
    check_refusal(Yaml, "a: 1\n---\nb: 2\n", (2, 1), "second YAML document");
    check_refusal(Yaml, "[a]: 1\n", (1, 1), "not text");
    check_refusal(Yaml, &"- ".repeat(200), (1, 257), "limit");
    check_refusal(Yaml, &"[".repeat(100_000), (1, 256), "deeper than the limit");
}

#[test]
fn nameless_input_is_known_by_its_first_key() {
    assert!(["# c\nid: 1", "---\n- id: 1", "skills:\n"].into_iter().all(super::opens_with_key));
    assert!(!["", "Bless: [+1]", "id,name", "http://x"].into_iter().any(super::opens_with_key));
}

#[test]
fn aliases_cannot_get_round_the_limits() {
    let chain = |items: usize, levels: usize| -> String {
        let level = |at| format!("- &a{} [{}]\n", at + 1, format!("*a{at},").repeat(items));
        std::iter::once("- &a0 x\n".to_owned()).chain((0..levels).map(level)).collect()
    };
    check_refusal(Yaml, &chain(9, 30), (7, 16), "the aliases expand past the limit");
    check_refusal(Yaml, &chain(1, 200), (128, 10), "deeper than the limit");
}

#[test]
fn comments_are_found_everywhere_and_only_there() {
    let text =
        "# 1\n--- # 2\na: # 3\n# 4\n  - '# no' # 5\n  - [x, # 6\n    y#no]\nb: | # 7\n  # no\n# 8";
    let file = parse(Yaml, text);
    let found: String = file.comments().into_iter().map(|range| &text[range]).collect();
    assert_eq!(found, "# 1# 2# 3# 4# 5# 6# 7# 8");
}

#[test]
fn an_edited_scalar_keeps_its_form() {
    check_splices(&[
        ("a:   0x10  # hex\nb: 1\n", "{a: 16, b: 2}", "a:   0x10  # hex\nb: 2\n"),
        ("a: 'x' # c\n", "a: it's", "a: 'it''s' # c\n"),
        ("a: \"\\u00e9 1\"\n", "a: é 2", "a: \"\\u00e9 2\"\n"),
        ("a: x\n", "a: 'no'", "a: \"no\"\n"),
        ("a: # c\nb:\n", "{a: 1, b: [2]}", "a: 1 # c\nb:\n  - 2\n"),
        ("a: !!str 1\n", "a: 2", "a: 2\n"),
        (
            "a: | # c\n   x\n   y\n\nb: 1\n",
            "{a: \"x\\nz\\n\", b: 1}",
            "a: | # c\n   x\n   z\n\nb: 1\n",
        ),
        ("a: |\n  x\n", "a: y", "a: |-\n  y\n"),
        ("a: >\n  aa bb\n  cc\n", "a: \"aa bb dd\\ne\\n\"", "a: >\n  aa bb\n  dd\n\n  e\n"),
        ("a: |+\n  x\n\nb: 1\n", "a: \"x\\n\\n\"", "a: \"x\\n\\n\"\n"),
    ]);
}

#[test]
fn new_children_look_like_their_neighbours() {
    check_splices(&[
        ("a:\n- 1 # one\nb: 2\n", "{a: [1, 3], b: 2}", "a:\n- 1 # one\n- 3\nb: 2\n"),
        ("a:\n- 1\n", "{a: [1], b: [2]}", "a:\n- 1\nb:\n- 2\n"),
        ("a:\n    b: 1\n", "{a: {b: 1}, c: {d: 2}}", "a:\n    b: 1\nc:\n    d: 2\n"),
        ("a: [1,2]\n", "a: [1, 2, 3]", "a: [1,2,3]\n"),
        (
            "de: {name: 'x'}\n",
            "{de: {name: x}, en: {name: z}}",
            "de: {name: 'x'}\nen: {name: 'z'}\n",
        ),
        ("- b: 1\n  c: 2\n", "[{a: 0, b: 1, c: 2}]", "- a: 0\n  b: 1\n  c: 2\n"),
        ("- id: 1\n", "[{id: 1}, {id: 2}]", "- id: 1\n\n- id: 2\n"),
        ("[]\n", "[{id: 1}]", "- id: 1\n"),
        ("a: [] # c\n", "a: [{b: 1}]", "a: # c\n  - b: 1\n"),
        ("# c\n", "a: 1", "# c\na: 1\n"),
    ]);
}

#[test]
fn comments_stay_with_what_they_describe() {
    let entries = "- id: 1\n# name: a\n  x: 1\n\n# second\n- id: 2\n# name: b\n  x: 2\n";
    check_splices(&[
        (entries, "[{id: 2, x: 3}]", "# second\n- id: 2\n# name: b\n  x: 3\n"),
        (entries, "[{id: 1, x: 1}]", "- id: 1\n# name: a\n  x: 1\n\n# second\n"),
        ("- 1 # a\n- 2 # b\n", "[2, 1]", "- 2 # b\n- 1 # a\n"),
        ("a: # c\n  # d\n  - 1 # e\nb: 1\n", "{a: [], b: 1}", "a: [] # c\n  # d\nb: 1\n"),
        ("[1, # a\n 2, # b\n]\n", "[2]", "[2, # b\n]\n"),
    ]);
}

#[test]
fn an_edit_never_reaches_the_other_uses_of_an_anchor() {
    let shared = "a: &x [1, 2]\nb: *x # c\nc: *x\n";
    check_splices(&[
        (
            shared,
            "{a: [1, 2], b: [1, 2], c: [1, 2], d: 0}",
            "a: &x [1, 2]\nb: *x # c\nc: *x\nd: 0\n",
        ),
        (shared, "{a: [1, 2], b: [1], c: [1, 2]}", "a: &x [1, 2]\nb: # c\n  - 1\nc: *x\n"),
        (
            shared,
            "{a: [1], b: [1, 2], c: [1, 2]}",
            "a: &x [1]\nb: # c\n  - 1\n  - 2\nc:\n  - 1\n  - 2\n",
        ),
        (shared, "{a: [1], b: [1], c: [1]}", "a: &x [1]\nb: *x # c\nc: *x\n"),
        ("- &x one\n- [*x]\n", "[[one]]", "- [one]\n"),
        ("- &x one\n- [*x]\n", "[[one], one]", "- [one]\n- &x one\n"),
    ]);
}

/// What follows a colon or a dash, with `\t` for the indentation of the entry's own lines.
fn value() -> impl Strategy<Value = String> {
    let leaves = select(vec![
        "",
        " # c",
        " 1",
        " 010 # c",
        " no  ",
        " x\n\t  y",
        " 'it''s' # c",
        " \"\\u00e9\\n x\"",
        "\n\t  # c\n\t  below",
        " !!str 1",
        " &a 1",
        " &b",
        " *a",
        " *b # c",
        " |\n\t  x\n\n\t   y",
        " |- # c\n\t x",
        " |+\n\t  x\n",
        " |2\n\t    x",
        " >\n\t  x y\n\t  z\n\n\t  w",
        " |",
        " []",
        " {} # c",
        " [1, x, *a]",
        " &b [ 1,2, ] # c",
        " [ # c\n\t  1, # c\n\t  # c\n\t  {a: 1},\n\t  b: 2\n\t]",
        " [1 # c\n\t  , 2]",
        " {a: 1, id: [&a x], b, \"c\":'d', e: }",
        " {\n\t  a: 1,\n\t  b: 2\n\t}",
    ]);
    leaves.prop_map(String::from).prop_recursive(4, 24, 4, |inner| {
        let gap = select(vec!["", "", "", "\n", "\n# c", "\n\t# c", "\n\n\t    # c\n", "\n  "]);
        let key = select(vec!["a:", "b:", "id:", "'a' :", "&a c:", "? d\n\t:"]);
        let children = prop::collection::vec((gap, key, inner), 1..4);
        let opening = select(vec!["", "", " # c", " &a", " &b !own # c"]);
        (opening, children, any::<bool>(), select(vec!["  ", "    ", ""])).prop_map(
            |(opening, children, has_keys, step)| {
                let child = |(gap, key, value): &(&str, &str, String)| match has_keys {
                    true => format!("{gap}\n\t{key}{value}"),
                    false => match value.strip_prefix("\n\t  ") {
                        Some(compact) if !compact.starts_with(' ') => {
                            format!("{gap}\n\t- {compact}")
                        }
                        _ => format!("{gap}\n\t-{value}"),
                    },
                };
                let step = if has_keys && step.is_empty() { " " } else { step };
                let body: String = children.iter().map(child).collect();
                format!("{opening}{}", body.replace('\t', &format!("\t{step}")))
            },
        )
    })
}

fn document() -> impl Strategy<Value = String> {
    let head = select(vec!["", "# c\n", "--- # c\n"]);
    let ends = (select(vec!["\n", "\r\n"]), select(vec!["", "\n", "\n\n  # c\n...\n"]));
    let text =
        (head, value(), value(), 0..3, ends).prop_map(|(head, a, b, root, (newline, end))| {
            let body = match root {
                0 => format!("x: &a 1\ny: &b [2]\na:{a}\nb:{b}"),
                1 => format!("- &a 1\n- &b [2]\n-{a}\n-{b}"),
                _ => a.trim_start_matches(' ').to_owned(),
            };
            format!("{head}{body}{end}").replace('\t', "").replace('\n', newline)
        });
    text.prop_filter("valid YAML", |text| super::parse::tree(text, 0).is_ok())
}

/// Indicators and words in any order. Little of it is YAML, and that little is the oddest there is.
fn soup() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let pieces = select(vec![
        "a", "é", "1", "a: ", "b:", ": ", "- ", "-", "? ", "[", "]", "{", "}", ",", "[]", "&x ",
        "*x ", "!t ", "''", "\"q\"", " # c", "|", ">+", "|1", "\n", "\n", "\n ", "\n  ", "\r", " ",
        "\t", "---", "...",
    ]);
    prop::collection::vec(pieces, 0..10).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(8000))]

    #[test]
    fn any_text_is_refused_or_obeys_the_laws(text in soup(), other in soup()) {
        let is_valid = |text: &&String| super::parse::tree(text, 0).is_ok();
        if is_valid(&&text) {
            let others = [other, text.replace('a', "z"), format!("{text}\nz: [1]"), format!("{text}\n- 2")];
            others.iter().filter(is_valid).for_each(|other| check_laws(Yaml, &text, other));
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_data_can_be_written_onto_any_template(text in document(), other in document()) {
        check_laws(Yaml, &text, &other);
    }

    #[test]
    fn any_line_can_be_removed_or_changed(text in document(), line: prop::sample::Index) {
        let lines: Vec<_> = text.split_inclusive('\n').chain([""]).collect();
        let (before, after) = lines.split_at(line.index(lines.len()));
        for middle in ["".to_owned(), after[0].replace(['1', 'x'], "no, 2")] {
            let other = [before.concat(), middle, after[1..].concat()].concat();
            if super::parse::tree(&other, 0).is_ok() {
                check_laws(Yaml, &text, &other);
                check_laws(Yaml, &other, &text);
            }
        }
    }
}
