//! Law 5 on generated datasets: every value reaches the other game, or is in the loss report.
//!
//! Each value is a word that occurs nowhere else, so a search of the output finds it or does not.

use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::support::laws::seeded;
use crate::support::memory::Memory;
use crate::support::{Scratch, fixture};

/// A format's file, with `RECORDS` for its records. A record has `FIELDS` for its optional fields.
/// Each `$` becomes a word of its own, and `NUMBER` the record's position.
struct Source {
    format: &'static str,
    path: &'static str,
    file: &'static str,
    record: &'static str,
    separator: &'static str,
    fields: &'static [&'static str],
}

const SOURCES: [Source; 5] = [
    Source {
        format: "chummer",
        path: "mentors.xml",
        file: "<chummer><version>$</version><mentors>RECORDS</mentors></chummer>",
        record: "<mentor><id>0000abcd-0000-4000-8000-00000000000NUMBER</id><name>$</name>FIELDS</mentor>",
        separator: "",
        fields: &[
            "<category>$</category>",
            "<advantage>$</advantage>",
            "<disadvantage>$</disadvantage>",
            "<bonus><specificskill><name>$</name><bonus>2</bonus></specificskill><x>$</x></bonus>",
            "<choices><choice><name>$</name><bonus><y>$</y></bonus></choice></choices>",
            "<required><allof><quality>$</quality></allof></required>",
            "<source>$</source>",
            "<homebrew>$</homebrew>",
        ],
    },
    Source {
        format: "uniforge",
        path: "powers.xml",
        file: "<metaphysics>RECORDS</metaphysics>",
        record: "<metaphysic><name>$</name><level>1</level><cost>4</cost>FIELDS</metaphysic>",
        separator: "",
        fields: &[
            "<category>$</category>",
            "<prerequisites>$,1||$,2</prerequisites>",
            "<book>$</book>",
            "<notes>$</notes>",
            "<homebrew>$</homebrew>",
        ],
    },
    Source {
        format: "optolith",
        path: "Patrons/1_Patron.yml",
        file: "RECORDS",
        record: "id: NUMBER\ncategory: {id: {tag: PatronCategory, patron_category: 1}}\n\
                 skills: [{id: {tag: Skill, skill: 7}}]\ntranslations:\n  en-US: {name: $}\nFIELDS",
        // A file holds one patron.
        separator: "\0",
        fields: &["  de-DE: {name: $}\n", "  nl-BE: {name: $, errata: $}\n", "homebrew: [$, $]\n"],
    },
    Source {
        format: "poi",
        path: "places.json",
        file: "{RECORDS}",
        record: r#""terrain_$": {"category": "terrain"FIELDS}"#,
        separator: ",",
        fields: &[r#", "biome": ["$", "$"]"#, r#", "tags": ["$"]"#, r#", "homebrew": {"a": "$"}"#],
    },
    Source {
        format: "effects",
        path: "effects.txt",
        file: "RECORDS",
        record: "$ [Parry -2FIELDS]\n",
        separator: "",
        fields: &[", $ +1", ", Ignore #$", ", @$", ", $ = 6"],
    },
];

/// The text of a file with these optional fields in each record, and the words in it.
fn generate(source: &Source, records: &[Vec<&str>]) -> (String, Vec<String>) {
    let records = (1..).zip(records).map(|(number, fields)| {
        source.record.replace("NUMBER", &number.to_string()).replace("FIELDS", &fields.concat())
    });
    let records = records.collect::<Vec<_>>().join(source.separator);
    let mut text = source.file.replace("RECORDS", records.split('\0').next().unwrap());
    let mut words = Vec::new();
    while text.contains('$') {
        let [first, second] =
            [words.len() / 26, words.len() % 26].map(|n| (b'a' + n as u8) as char);
        words.push(format!("zq{first}{second}x"));
        text = text.replacen('$', &words[words.len() - 1], 1);
    }
    (text, words)
}

/// A source, a different target, and each record's optional fields.
fn cases() -> impl Strategy<Value = (usize, usize, Vec<Vec<&'static str>>)> {
    (0..SOURCES.len(), 1..SOURCES.len()).prop_flat_map(|(source, step)| {
        let fields = SOURCES[source].fields;
        let records = prop::collection::vec(subsequence(fields, 0..=fields.len()), 1..4);
        (Just(source), Just((source + step) % SOURCES.len()), records)
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn nothing_is_lost_in_silence((source, target, records) in cases()) {
        let (source, target) = (&SOURCES[source], &SOURCES[target]);
        let (text, words) = generate(source, &records);
        let mut memory = Memory::with(&[(source.path, &text)]);
        let output = match target.format {
            "optolith" => "out/data".to_owned(),
            _ => format!("out/{}", target.path),
        };
        let converted = memory.try_convert(source.path, &output, |options| {
            options.to = Some(target.format.to_owned());
            options.report = Some("report.json".into());
            options.no_residue = true;
        });
        converted.unwrap();
        let report = memory.json("report.json");
        let losses = report["items"].as_array().unwrap().iter();
        let losses = losses.map(|loss| loss["value"].as_str().unwrap().to_owned());
        let files = memory.texts("out").into_iter().map(|(_, text)| text);
        let accounted_for = files.chain(losses).collect::<String>().to_lowercase();
        for word in words {
            prop_assert!(accounted_for.contains(&word), "{word} of {text}:\n{accounted_for}");
        }
    }
}

#[test]
fn an_html_report_forbids_every_request() {
    let scratch = Scratch::new();
    let mentors = fixture("chummer/v1/mentors.xml");
    scratch.ok(&["convert", &mentors, "effects.txt", "--to", "effects", "--report", "losses.html"]);
    let policy = r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none';"#;
    assert!(scratch.read("losses.html").contains(policy));
}
