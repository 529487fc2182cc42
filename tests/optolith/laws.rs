//! The laws on generated databases.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::support::laws::{self, Sample};

const NAMES: [&str; 5] = ["\"Otter\"", "Grey Moth", "'Elk & Owl'", "\"Kr\\u00e4he\"", "\"no\""];

fn ids() -> impl Strategy<Value = Vec<u32>> {
    subsequence(vec![1, 2, 3, 10, 11], 1..5).prop_shuffle()
}

/// Saves each file with the same line ends, byte order mark and final line end.
fn saved(files: impl Strategy<Value = Vec<(String, String)>>) -> impl Strategy<Value = Sample> {
    let habits = (select(vec!["", "\u{FEFF}"]), select(vec!["\n", "\r\n"]), select(vec!["", "\n"]));
    (files, habits).prop_map(|(files, (mark, newline, end))| {
        let save = |(path, text): (String, String)| {
            (path, format!("{mark}{}{end}", text.trim_end()).replace('\n', newline))
        };
        Sample { files: files.into_iter().map(save).collect(), entry: "" }
    })
}

fn v2() -> impl Strategy<Value = Sample> {
    let skills = select(vec![
        "\n  - id:\n      tag: Skill\n      skill: 7 # Swimming\n# gone\n  - id: {tag: Skill, skill: 010}",
        " # three\n- &first\n  id: {tag: Skill, skill: 4}\n- *first",
        " []",
    ]);
    let extras = vec![
        "\n# costs\nae_cost: +4\n",
        "culture: {set: [], operation: Difference}\n",
        "note: |\n  two\n  lines\n\n",
        "note: 2020-01-02\n",
        "powers:\n    level2:\n        -   tag: Combat\n            combat:\n",
    ];
    let stem = select(vec!["Otter", "Grey-Moth", "old name"]);
    let patron = (stem, skills, subsequence(extras, 0..4), select(NAMES.to_vec()));
    saved((ids(), prop::collection::vec(patron, 5)).prop_map(|(ids, patrons)| {
        let file = |(id, (stem, skills, extras, name)): (u32, (_, _, Vec<&str>, _))| {
            let text = format!(
                "id: {id}\ncategory:\n  id:\n    tag: PatronCategory\n    patron_category: 1\n\
                 skills:{skills}\n{}improvement_cost: B # cheap\ntranslations:\n  en-US:\n    \
                 name: {name}",
                extras.concat()
            );
            (format!("Patrons/{id}_{stem}.yml"), text)
        };
        ids.into_iter().zip(patrons).map(file).collect()
    }))
}

fn v1() -> impl Strategy<Value = Sample> {
    let skills = select(vec![" [7, 4, 12]", "\n    - 1\n    - 2 # two", "\n  - 9\n\n  - 3"]);
    let style = (skills, select(vec!["", "\n", "# - id: 99\n"]), select(NAMES.to_vec()));
    let styles = prop::collection::vec(style, 5);
    saved((ids(), ids(), styles, any::<bool>()).prop_map(|(ids, named, styles, has_empty)| {
        let shared = ids.iter().zip(&styles).map(|(id, (skills, gap, name))| {
            format!("{gap}- id: {id}\n# name: {name}\n  category: 1\n  skills:{skills}\n")
        });
        let names = named.iter().zip(&styles);
        let names = names.map(|(id, (_, gap, name))| format!("- id: {id}\n  name: {name}\n{gap}"));
        let files =
            [("univ", shared.collect()), ("de-DE", names.collect()), ("nl-BE", "[]".into())];
        let files = files.into_iter().take(2 + usize::from(has_empty));
        files.map(|(half, text)| (format!("{half}/Patrons.yaml"), text)).collect()
    }))
}

fn tsondb() -> impl Strategy<Value = Sample> {
    let patron = (select(vec!["\n  ", "\n\t", " "]), select(vec!["4", "4.0", "6"]));
    saved((ids(), prop::collection::vec(patron, 5)).prop_map(|(ids, patrons)| {
        let file = |(id, (pad, cost))| {
            let uuid = format!("00000000-0000-4000-8000-{id:012}");
            let text = format!(
                "{{{pad}\"category\": \"{uuid}\",{pad}\"skills\": [],{pad}\"ae_cost\": {cost},{pad}\
                 \"translations\": {{\"en-US\": {{\"name\": \"\\u00c4lk {id}\"}}}}\n}}"
            );
            (format!("Patron/{uuid}.json"), text)
        };
        ids.into_iter().zip(patrons).map(file).collect()
    }))
}

proptest! {
    #![proptest_config(laws::seeded(laws::CASES / 3))]

    #[test]
    fn the_laws_hold_in_v2(old in v2(), new in v2()) {
        laws::check(&old, &new, "/improvement_cost", "no: #1");
    }

    #[test]
    fn the_laws_hold_in_v1(old in v1(), new in v1()) {
        laws::check(&old, &new, "/translations/de-DE/name", "on");
    }

    #[test]
    fn the_laws_hold_in_tsondb(old in tsondb(), new in tsondb()) {
        laws::check(&old, &new, "/translations/en-US/name", "\"Elk\"");
    }
}
