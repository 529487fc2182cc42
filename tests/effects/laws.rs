//! The laws on generated lists and campaigns.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::laws::{self, Sample};

fn label() -> impl Strategy<Value = String> {
    let name = select(vec!["Fog", "Fog", "Off Balance", "Café", "Eel & Co"]);
    let brackets = select(vec![
        " [Parry -2]",
        "[Parry-2,Pace =06]",
        "  [ >Attack + 1 , Ignore #Fog ]",
        " [Vigor | Spirit +1d] and [@Immunity].",
        " [Armor] [Pace -1]",
        " [Parry \u{2013}2]",
        " [Soak +1",
    ]);
    (name, brackets).prop_map(|(name, brackets)| format!("{name}{brackets}"))
}

fn list() -> impl Strategy<Value = Sample> {
    let before = select(vec!["", "", "", "\n", "# group\n", "  "]);
    let lines = prop::collection::vec((before, label()), 1..8);
    let style = (select(vec!["", "\u{FEFF}"]), select(vec!["\n", "\r\n"]), select(vec!["", "\n"]));
    (lines, style).prop_map(|(lines, (head, newline, end))| {
        let lines: Vec<_> = lines.iter().map(|(before, line)| format!("{before}{line}")).collect();
        let text = format!("{head}{}{end}", lines.join("\n"));
        Sample::file("effects.txt", text.replace('\n', newline))
    })
}

/// The entries of one list, whose text goes between `open` and `close`.
fn entries(open: &'static str, close: &'static str) -> impl Strategy<Value = String> {
    let extra = select(vec![
        "",
        "<public />\n",
        "<duration type=\"number\">1</duration>\n",
        "<isgmonly>0</isgmonly>\n",
        "<expression type=\"dice\">d6</expression>\n",
        "<text type=\"formattedtext\">\n<p>A <b>[Pace+1]</b> [Run +1d]</p>\n</text>\n",
    ]);
    let entries = prop::collection::btree_map(1..9, (extra, label()), 0..4);
    entries.prop_map(move |entries| {
        let entry = |(id, (extra, label)): (i32, (&str, String))| {
            let label = label.replace('&', "&#38;").replace('>', "&#62;");
            format!("<id-0000{id}>\n{extra}{open}{label}{close}\n</id-0000{id}>\n")
        };
        entries.into_iter().map(entry).collect()
    })
}

fn campaign() -> impl Strategy<Value = Sample> {
    let effects = || entries("<label type=\"string\">", "</label>");
    let edges = entries("<name type=\"string\">Edge</name>\n<description>", "</description>");
    (effects(), effects(), effects(), edges).prop_map(|(master, grouped, tracker, edges)| {
        let text = format!(
            "<root release=\"5|CoreRPG:4\">\n<character>\n<edges>\n{edges}</edges>\n</character>\n\
             <list>\n<id-00001>\n<effects>\n{tracker}</effects>\n</id-00001>\n</list>\n<effects>\n\
             <category name=\"Light\">\n{grouped}</category>\n<public />\n{master}</effects>\n</root>"
        );
        Sample::file("db.xml", text)
    })
}

proptest! {
    #![proptest_config(laws::seeded(laws::CASES / 2))]

    #[test]
    fn the_laws_hold_for_lists(old in list(), new in list()) {
        laws::check(&old, &new, "/name", "Renamed <&>");
    }

    #[test]
    fn the_laws_hold_for_campaigns(old in campaign(), new in campaign()) {
        laws::check(&old, &new, "/expression/0/amount", "-9");
    }
}
