//! The figures of `docs/importing.md`: twenty tables that hobbyists made, and the game's own mentors.

use std::collections::BTreeSet;

use loreport::{ConvertOptions, Disk, Session};
use serde_json::Value;

use crate::support::{Scratch, corpus};

#[derive(Debug, Default)]
struct Score {
    tables: usize,
    right_tables: usize,
    columns: usize,
    right_columns: usize,
    wrong_columns: Vec<String>,
    missed_columns: Vec<String>,
}

/// The names of the records in the first section that has any.
fn names(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let name = |record: roxmltree::Node<'_, '_>| {
        Some(record.children().find(|field| field.has_tag_name("name"))?.text()?.to_owned())
    };
    let mut sections = document
        .root_element()
        .children()
        .map(|section| Vec::from_iter(section.children().filter_map(name)));
    sections.find(|names| !names.is_empty()).unwrap_or_default()
}

/// The words of delimited text below its header that are neither in `output` nor in `report`.
fn lost_words(source: &[u8], output: &str, report: &Value) -> Vec<String> {
    let words = |text: &str| -> BTreeSet<_> {
        text.split(|letter: char| !letter.is_ascii_alphanumeric()).map(str::to_owned).collect()
    };
    let reported: Vec<_> = report["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item["value"].as_str().unwrap())
        .collect();
    let kept = words(&[output, &reported.join(" ")].join(" "));
    let text = String::from_utf8_lossy(source);
    words(text.split_once('\n').unwrap().1)
        .into_iter()
        .filter(|word| !kept.contains(word))
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn hobbyists_tables_import_without_a_map() {
    let answers: Value =
        serde_json::from_slice(&std::fs::read(corpus("sheets/answers.json")).unwrap()).unwrap();
    let mut score = Score::default();
    for answer in answers.as_array().unwrap_or_else(|| answers["tables"].as_array().unwrap()) {
        let (scratch, file) = (Scratch::new(), answer["file"].as_str().unwrap());
        let (source, target) =
            (corpus(&format!("sheets/{file}")), answer["target"].as_str().unwrap());
        let (format, output) =
            target.split_once(':').map_or((target, "db.xml".to_owned()), |(format, table)| {
                (format, format!("custom_{table}.xml"))
            });
        scratch.ok(&["convert", &source, &output, "--to", format, "--report", "report.json"]);
        let found = names(&scratch.read(&output));
        let has_names = answer["names"]
            .as_array()
            .unwrap()
            .iter()
            .all(|name| found.iter().any(|found| name == found));
        score.tables += 1;
        score.right_tables += usize::from(has_names && answer["records"] == found.len());
        println!("{file}: {} of {} records", found.len(), answer["records"]);
        if !file.ends_with(".json") {
            let lost = lost_words(
                &std::fs::read(&source).unwrap(),
                &scratch.read(&output),
                &scratch.json("report.json"),
            );
            assert!(lost.is_empty(), "{file} loses {lost:?}");
        }

        let mut options = ConvertOptions::default();
        options.to = Some(format.to_owned());
        let tables = Session::new(&Disk)
            .match_columns(&source, Scratch::new().path(&output), &options)
            .unwrap();
        for (heading, expected) in answer["columns"].as_object().unwrap() {
            let column = tables[0].columns.iter().find(|column| column.heading == *heading);
            let read = column.and_then(|column| {
                Some(if column.also.is_some() { "source+page" } else { column.field()? })
            });
            score.columns += usize::from(!expected.is_null());
            match (expected.as_str(), read) {
                (None, None) => {}
                (Some(_), None) => score.missed_columns.push(format!("{file} {heading}")),
                (expected, read) if expected == read => score.right_columns += 1,
                (_, read) => score.wrong_columns.push(format!("{file} {heading} as {read:?}")),
            }
        }
    }
    println!("{score:#?}");
    assert!(
        score.right_tables >= 18
            && 10 * score.right_columns >= 9 * score.columns
            && score.wrong_columns.is_empty()
    );
}

/// Each effect in a mentor's own bonus, as its name and its values.
fn bonuses(xml: &str) -> Vec<BTreeSet<String>> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let mentor = |mentor: roxmltree::Node<'_, '_>| {
        let effects = mentor
            .children()
            .filter(|field| field.has_tag_name("bonus"))
            .flat_map(|bonus| bonus.children());
        let spelt = |effect: roxmltree::Node<'_, '_>| {
            let values = effect
                .descendants()
                .filter(|node| node.is_text())
                .flat_map(|text| text.text())
                .map(str::trim);
            format!("{} {}", effect.tag_name().name(), String::from_iter(values))
        };
        effects.filter(roxmltree::Node::is_element).map(spelt).collect()
    };
    document.descendants().filter(|node| node.has_tag_name("mentor")).map(mentor).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn the_mentors_texts_give_their_bonuses() {
    let (scratch, mut counts) = (Scratch::new(), [0; 3]);
    for table in ["mentors", "paragons"] {
        let xml =
            std::fs::read_to_string(corpus(&format!("releases/5.226.0/data/{table}.xml"))).unwrap();
        let document = roxmltree::Document::parse(&xml).unwrap();
        let texts = document
            .descendants()
            .filter(|node| node.has_tag_name("advantage"))
            .map(|node| node.text().unwrap_or_default());
        let rows = texts
            .enumerate()
            .map(|(number, text)| format!("Mentor {number},\"{}\"\n", text.replace('"', "\"\"")));
        scratch.write("in.csv", format!("Totem,Boon\n{}", String::from_iter(rows)));
        scratch.ok(&["convert", "in.csv", &format!("custom_{table}.xml")]);
        for (proposed, real) in
            bonuses(&scratch.read(&format!("custom_{table}.xml"))).iter().zip(bonuses(&xml))
        {
            proposed.difference(&real).for_each(|wrong| println!("{wrong} is not among {real:?}"));
            counts = [
                counts[0] + proposed.intersection(&real).count(),
                counts[1] + proposed.len(),
                counts[2] + real.len(),
            ];
        }
    }
    let [right, proposed, real] = counts;
    println!("{right} of {proposed} proposed bonuses are right, of {real} that the game has");
    assert!(proposed > 20 && 100 * right >= 95 * proposed);
}
