//! The laws on generated files in all three syntaxes. Two samples are seldom divided alike.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::support::laws::{self, Sample};

/// A record's key, and the fields that it has besides its `note`.
type Entry = (&'static str, Vec<&'static str>);

fn entries(fields: &'static [&'static str]) -> impl Strategy<Value = Vec<Entry>> {
    let key = select(vec!["heron", "otter", "eel", "pike", "moth", "Käfer"]);
    prop::collection::vec((key, subsequence(fields, 0..=2)), 0..5)
}

fn with_line_ends(
    name: &'static str,
    text: impl Strategy<Value = String>,
) -> impl Strategy<Value = Sample> {
    (text, select(vec!["\n", "\r\n"]))
        .prop_map(move |(text, end)| Sample::file(name, text.replace('\n', end)))
}

fn json() -> impl Strategy<Value = Sample> {
    const FIELDS: &[&str] = &[
        "\"page\": 1.50",
        "\"tags\" : [ \"a\",\"b\" ]",
        "\"#key\": null",
        "\"name\": \"Caf\\u00e9\"",
        "\"risks\": [{\"name\": \"rot\", \"chance\": 5}]",
    ];
    let section = || {
        (entries(FIELDS), 0..3).prop_map(|(entries, form)| {
            let entry = |(key, fields): &Entry| {
                let fields = [&["\"note\": \"Wet.\""], &fields[..]].concat().join(", ");
                match form {
                    0 => format!("\n  {{\"totem_id\": \"{key}\", {fields}}}"),
                    1 => format!("\n  \"{key}\":{{ {fields} }}"),
                    _ => format!("\n\t\"{key}\": \"A text.\""),
                }
            };
            let inside = entries.iter().map(entry).collect::<Vec<_>>().join(",");
            if form == 0 { format!("[{inside}\n]") } else { format!("{{{inside}\n}}") }
        })
    };
    let several = (section(), section()).prop_map(|(one, other)| {
        format!("{{\"version\": 2,\n\"totems\": {one},\n\"omens\": {other}}}\n")
    });
    with_line_ends("totems.json", prop_oneof![section(), several])
}

fn yaml() -> impl Strategy<Value = Sample> {
    const FIELDS: &[&str] =
        &["page: 012 # old", "tags: [a, 'b']", "'#key': ~", "name: \"Café\"", "lore: |\n    Deep."];
    let section = |pad: &'static str| {
        (entries(FIELDS), any::<bool>()).prop_map(move |(entries, is_list)| {
            let entry = |(key, fields): &Entry| {
                let head = if is_list { format!("- id: {key}") } else { format!("{key}:") };
                let text = [&[head.as_str(), "note: Wet."], &fields[..]].concat().join("\n  ");
                text.lines().map(|line| format!("{pad}{line}\n")).collect::<String>()
            };
            if entries.is_empty() {
                format!("{pad}[]\n")
            } else {
                entries.iter().map(entry).collect()
            }
        })
    };
    let several = (section("  "), section("  "))
        .prop_map(|(one, other)| format!("# lore\nversion: 2\ntotems:\n{one}\nomens:\n{other}"));
    with_line_ends("totems.yaml", prop_oneof![section(""), several])
}

fn xml() -> impl Strategy<Value = Sample> {
    const FIELDS: &[&str] = &[
        "<page>012</page>",
        "<tag>a</tag><tag/>",
        "<!-- old -->",
        "<lore>A <b>deep</b> &#38; wet</lore>",
    ];
    let section = |name: &'static str| {
        (entries(FIELDS), select(vec!["", "", "<rule/>\n"])).prop_map(move |(entries, between)| {
            let entry = |(key, fields): &Entry| {
                format!("<{name} id='{key}'>\n <note>Wet.</note>{}\n</{name}>\n", fields.concat())
            };
            entries.iter().map(entry).collect::<Vec<_>>().join(between)
        })
    };
    let text = (section("totem"), section("omen")).prop_map(|(totems, omens)| {
        format!("<lore v=\"2\">\n{totems}<omens>\n{omens}</omens>\n</lore>\n")
    });
    with_line_ends("totems.xml", text)
}

fn json_lines() -> impl Strategy<Value = Sample> {
    const FIELDS: &[&str] = &[
        "\"page\":1.50",
        "\"system\" : {\"cost\": 1, \"a.b\": {}}",
        "\"system\":null",
        "\"name\":\"Caf\\u00e9\"",
    ];
    let text = (entries(FIELDS), select(vec!["\n", "\n\n"])).prop_map(|(entries, end)| {
        let line = |(key, fields): &Entry| {
            format!(
                "{{\"_id\":\"{key}\",{}}}{end}",
                [&["\"note\":\"Wet.\""], &fields[..]].concat().join(",")
            )
        };
        entries.iter().map(line).collect()
    });
    with_line_ends("totems.jsonl", text)
}

/// Files that swap their ids and their names between two samples.
fn pack(is_xml: bool) -> impl Strategy<Value = Sample> {
    const YAML: &[&str] = &["page: 012 # old\n", "system:\n    cost: 1\n", "tags: [a, 'b']\n"];
    const XML: &[&str] = &["<page>012</page>", "<system><cost>1</cost></system>", "<!-- old -->"];
    let names = subsequence(vec!["a", "b.c", "Käfer", "e", "f"], 1..5).prop_shuffle();
    (names, entries(if is_xml { XML } else { YAML })).prop_map(move |(names, entries)| {
        let entries = entries.into_iter().chain([("last", Vec::new())]);
        let file = |(name, (key, fields)): (&str, Entry)| match fields.concat() {
            fields if is_xml => (
                format!("{name}.xml"),
                format!("<totem id='{key}'>\n <note>Wet.</note>{fields}\n</totem>\n"),
            ),
            fields => (format!("{name}.yml"), format!("id: {key}\nnote: Wet.\n{fields}")),
        };
        Sample {
            files: names.into_iter().zip(entries).map(file).collect(),
            entry: if is_xml { "*.xml" } else { "*.yml" },
        }
    })
}

proptest! {
    #![proptest_config(laws::seeded(24))]

    #[test]
    fn the_laws_hold_for_json_lines(old in json_lines(), new in json_lines()) {
        laws::check(&old, &new, "/note", "Dry \"é\"");
    }

    #[test]
    fn the_laws_hold_for_packs((old, new) in any::<bool>().prop_flat_map(|is_xml| (pack(is_xml), pack(is_xml)))) {
        laws::check(&old, &new, "/note", "Dry <&>");
    }

    #[test]
    fn the_laws_hold_for_json(old in json(), new in json()) {
        laws::check(&old, &new, "/note", "Dry \"é\"");
    }

    #[test]
    fn the_laws_hold_for_yaml(old in yaml(), new in yaml()) {
        laws::check(&old, &new, "/note", "no: #1");
    }

    #[test]
    fn the_laws_hold_for_xml(old in xml(), new in xml()) {
        laws::check(&old, &new, "/note", "Dry <&>");
    }
}
