//! The laws on generated mentors files.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::laws::{self, Sample};

fn mentor() -> impl Strategy<Value = String> {
    let id = select(vec!["<id>1</id>", "<id>2</id>", "<id>3</id>", "<id />", ""]);
    let name =
        select(vec!["Heron", "Otter", " Moth ", "Elk &amp; Owl", "<![CDATA[<Newt>]]>", "01"]);
    let extra = select(vec![
        "<hide/>",
        "<!-- checked -->",
        "<?review later?>",
        "stray",
        "<name>Twice</name>",
        "<advantage>&#43;2 dice &#x2013; é</advantage>",
        "<advantage>one\n two</advantage>",
        "<bonus>\n\t<dodge>1</dodge>\n\t<armor>1</armor>\n\t<dodge>1</dodge>\n</bonus>",
        "<bonus>\n</bonus>",
        "<choices>\n\t<choice set='2'>\n\t\t<name>A</name>\n\t</choice>\n\t<choice />\n</choices>",
    ]);
    (id, name, prop::collection::vec(extra, 0..4), 0..400).prop_map(|(id, name, extras, page)| {
        let fields =
            format!("{id}\n<name>{name}</name>\n{}\n<page>{page}</page>", extras.join("\n"));
        let lines = fields.lines().filter(|line| !line.is_empty());
        format!(
            "<mentor>\n{}</mentor>",
            lines.map(|line| format!("\t{line}\n")).collect::<String>()
        )
    })
}

fn file() -> impl Strategy<Value = Sample> {
    let between =
        select(vec!["", "", "", "\n", "<!-- region -->\n", "</mentors>\n<mentors>\n", "x\n"]);
    let head = select(vec!["", "\u{FEFF}", "<?xml version='1.0' ?>\n<!-- licence -->\n"]);
    let style =
        (head, select(vec!["\n", "\r\n"]), select(vec!["\t", "  "]), select(vec!["", "\n"]));
    let records = prop::collection::vec((between, mentor()), 0..12);
    (style, records).prop_map(|((head, newline, indent, end), records)| {
        let body: String = records.iter().map(|(gap, mentor)| format!("{gap}{mentor}\n")).collect();
        let body: String = body.lines().map(|line| format!("\t\t{line}\n")).collect();
        let text = format!("{head}<chummer>\n\t<mentors>\n{body}\t</mentors>\n</chummer>{end}");
        Sample::file("mentors.xml", text.replace('\t', indent).replace('\n', newline))
    })
}

proptest! {
    #![proptest_config(laws::seeded(laws::CASES))]

    #[test]
    fn the_laws_hold(old in file(), new in file()) {
        laws::check(&old, &new, "/page", "999 <&>");
    }
}
