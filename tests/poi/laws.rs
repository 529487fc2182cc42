//! The laws on generated dicts and names files.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::laws::{self, Sample};

fn id() -> impl Strategy<Value = &'static str> {
    select(vec![
        "gather_a",
        "gather_b",
        "moon_c",
        "terrain_d",
        "terrain_e",
        "terrain_\\u00e9",
        "id",
    ])
}

fn entry() -> impl Strategy<Value = &'static str> {
    select(vec![
        "{\n\t\t\"category\": \"terrain\",\n\t\t\"biome\": [\"any\"],\n\t\t\"tags\": [\"rocks\"]\n\t}",
        "{\n\t\t\"category\": \"gathering\",\n\t\t\"biome\": [\"beach\",\"forest\"],\n\t\t\"tags\": []\n\t}",
        "{\n\t\t\"tags\": [\n\t\t\t\"cave\",\n\t\t\t\"c\\u0061ve\"\n\t\t],\n\t\t\"category\": \"territory\"\n\t\t}",
        r##"{"category": "moonplace", "id": 1.50, "names": null, "#file": "x", "dict:id": {}}"##,
        r#"{ "category": "a", "tags": 1e3, "category": "b" }"#,
        "{}",
        "null",
        "[1, 2]",
    ])
}

fn name() -> impl Strategy<Value = &'static str> {
    select(vec![r#""the lake""#, r#""Tall Rock""#, r#""caf\u00e9 \"é\"""#, r#""""#, "7"])
}

fn object(entries: &[(&str, &str, &str)], pad: &str) -> String {
    let lines: Vec<_> =
        entries.iter().map(|(gap, id, value)| format!("{gap}\n{pad}\t\"{id}\": {value}")).collect();
    format!("{{{}\n{pad}}}", lines.join(","))
}

fn entries(
    value: impl Strategy<Value = &'static str>,
) -> impl Strategy<Value = Vec<(&'static str, &'static str, &'static str)>> {
    prop::collection::vec((select(vec!["", "", "\n"]), id(), value), 0..7)
}

fn names(language: &'static str) -> impl Strategy<Value = String> {
    (entries(name()), 0..6).prop_map(move |(entries, shape)| {
        let inner = object(&entries, "\t");
        match shape {
            0 => object(&entries, ""),
            1 => format!("{{\n\t\"note\": 1,\n\t\"{language}\": {inner}\n}}"),
            2 => format!("{{\n\t\"fr\": {inner}\n}}"),
            _ => format!("{{\n\t\"{language}\": {inner}\n}}"),
        }
    })
}

fn dataset() -> impl Strategy<Value = Sample> {
    let dict = entries(entry()).prop_map(|entries| object(&entries, ""));
    let style = (
        select(vec!["", "", "\u{FEFF}"]),
        select(vec!["\n", "\r\n"]),
        select(vec!["\t", "    "]),
        select(vec!["", "\n"]),
    );
    (dict, names("en"), names("de"), 1..8, style).prop_map(|(dict, en, de, present, style)| {
        let (head, newline, indent, end) = style;
        let files = [
            ("dicts/points_of_interest.json", dict),
            ("lang/en/points_of_interest.en.json", en),
            ("lang/de/points_of_interest.de.json", de),
        ];
        let files = files.into_iter().enumerate().filter(|(bit, _)| present >> bit & 1 == 1);
        let files = files.map(|(_, (path, text))| {
            let text = format!("{head}{text}{end}").replace('\t', indent).replace('\n', newline);
            (format!("resources/{path}"), text)
        });
        Sample { files: files.collect(), entry: "" }
    })
}

proptest! {
    #![proptest_config(laws::seeded(laws::CASES))]

    #[test]
    fn the_laws_hold(old in dataset(), new in dataset()) {
        laws::check(&old, &new, "/names/en", "the \"new\" name");
    }
}
