//! A table as the files of each format.

use super::table::{Row, Table};

/// Each path, with its bytes.
type Files = Vec<(String, Vec<u8>)>;

/// How one format holds a table.
#[derive(Clone, Copy)]
pub(super) struct Game {
    /// The path that opens the dataset, from the folder that holds its files.
    pub(super) entry: &'static str,
    pub(super) files: fn(&Table) -> Files,
}

fn one(path: &str, text: String) -> Files {
    vec![(path.to_owned(), text.into_bytes())]
}

/// The text of each row, from its first two values and the text for its third.
fn rows(
    table: &Table,
    third: fn(u32) -> String,
    text: impl Fn(&Row, [u32; 2], String) -> String,
) -> Vec<String> {
    let text = |row: &Row| {
        let [first, second, last] = row.values;
        text(row, [first.unwrap(), second.unwrap()], last.map(third).unwrap_or_default())
    };
    table.rows.iter().map(text).collect()
}

pub(super) const CHUMMER: Game = Game {
    entry: "mentors.xml",
    files: |table| {
        let mentors = rows(
            table,
            |value| format!("<notes>{value}</notes>"),
            |Row { id, name, .. }, [a, b], c| {
                format!(
                    "<mentor><id>0000abcd-0000-4000-8000-{id:012}</id><name>{name}</name><advantage>{a}</advantage>\
                 <disadvantage>{b}</disadvantage>{c}<source>SR5</source><page>1</page></mentor>\n"
                )
            },
        );
        one(
            "mentors.xml",
            format!("<chummer><mentors>\n{}</mentors></chummer>\n", mentors.concat()),
        )
    },
};

pub(super) const UNIFORGE: Game = Game {
    entry: "powers.csv",
    files: |table| {
        let lines = rows(
            table,
            |value| value.to_string(),
            |row, [a, b], c| format!("{},{a},{b},{c}\n", row.name),
        );
        one("powers.csv", format!("Metaphysic,Cost,XP Cost,Notes\n{}", lines.concat()))
    },
};

pub(super) const OPTOLITH: Game = Game {
    entry: "Patrons",
    files: |table| {
        let patrons = rows(
            table,
            |value| format!("  it-IT:\n    name: P{value}\n"),
            |Row { id, name, .. }, [a, b], c| {
                format!(
                    "id: {id}\ncategory: 1\ntranslations:\n  en-US:\n    name: {name}\n  fr-FR:\n    name: P{a}\n  \
                 nl-BE:\n    name: P{b}\n{c}"
                )
            },
        );
        let file = |(row, text): (&Row, String)| {
            (format!("Patrons/{}_{}.yml", row.id, row.name), text.into_bytes())
        };
        table.rows.iter().zip(patrons).map(file).collect()
    },
};

pub(super) const POI: Game = Game {
    entry: "",
    files: |table| {
        let places = rows(
            table,
            |value| format!(r#", "note": "{value}""#),
            |row, [a, _], c| {
                let id = row.name.to_lowercase();
                format!(
                    r#""moon_{id}": {{"category": "moonplace", "biome": ["any"], "tags": [], "depth": {a}{c}}}"#
                )
            },
        );
        let names = rows(
            table,
            |_| String::new(),
            |row, [_, b], _| format!(r#""moon_{}": "P{b}""#, row.name.to_lowercase()),
        );
        let dict = one(
            "resources/dicts/points_of_interest.json",
            format!("{{\n{}\n}}\n", places.join(",\n")),
        );
        let names = format!("{{\"en\": {{\n{}\n}}}}\n", names.join(",\n"));
        [dict, one("resources/lang/en/points_of_interest.en.json", names)].concat()
    },
};

pub(super) const EFFECT_LIST: Game = Game {
    entry: "effects.txt",
    files: |table| {
        let lines = rows(
            table,
            |value| format!(", Notice +{value}"),
            |row, [a, b], c| format!("{} [Pace +{a}, Parry +{b}{c}]\n", row.name),
        );
        one("effects.txt", lines.concat())
    },
};

pub(super) const MODULE: Game = Game {
    entry: "fen.mod",
    files: |table| {
        let npcs = rows(
            table,
            |value| format!(r#"<gear type="string">{value}</gear>"#),
            |Row { id, name, .. }, [a, b], c| {
                format!(
                    "<id-{id:05}><name type=\"string\">{name}</name><pace type=\"number\">{a}</pace>\
                 <notes type=\"string\">{b}</notes>{c}</id-{id:05}>\n"
                )
            },
        );
        let database = format!("<root version=\"4\"><npc>\n{}</npc></root>\n", npcs.concat());
        let members =
            [("db.xml", database.as_bytes()), ("definition.xml", b"<root><name>Fen</name></root>")];
        vec![("fen.mod".to_owned(), crate::support::zipped(&members))]
    },
};

pub(super) const JSON: Game = Game {
    entry: "beasts.json",
    files: |table| {
        let beasts = rows(
            table,
            |value| format!(r#", "loot": {value}"#),
            |Row { id, name, .. }, [a, b], c| {
                format!(r#"{{"id": {id}, "name": "{name}", "hp": {a}, "bite": {b}{c}}}"#)
            },
        );
        one("beasts.json", format!("[\n{}\n]\n", beasts.join(",\n")))
    },
};

pub(super) const YAML: Game = Game {
    entry: "beasts.yaml",
    files: |table| {
        let beasts = rows(
            table,
            |value| format!("  loot: {value}\n"),
            |row, [a, b], c| format!("- name: {}\n  hp: {a}\n  bite: !dice d{b}\n{c}", row.name),
        );
        one("beasts.yaml", beasts.concat())
    },
};
