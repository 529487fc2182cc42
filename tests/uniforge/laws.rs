//! The laws on generated tables and XML files.

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::laws::{self, Sample};

/// A name, a level, rates, prerequisites, a page and a hidden field.
fn entries() -> impl Strategy<Value = Vec<[&'static str; 6]>> {
    let entry = [
        select(vec!["Ember", "Ember", "Ash, Greater", " Café ", "=Soot"]),
        select(vec!["0", "1", " 7", "-1"]),
        select(vec!["", "2", "2/5", "2 / -", "/", "-2/-3"]),
        select(vec!["", "Ember,1", "Ember, 01 && Ash, Greater,2", "A,1||B,1&&C,1"]),
        select(vec!["", "WC12", "BoH p. 7", "12", "see below"]),
        select(vec!["", "+1"]),
    ];
    prop::collection::vec(entry, 1..6)
}

fn table() -> impl Strategy<Value = Sample> {
    let head = select(vec!["", "\u{FEFF}", "Powers\n\n"]);
    let style = (head, select(vec![",", ";", "\t"]), select(vec!["\n", "\r\n"]), any::<bool>());
    (entries(), style).prop_map(|(entries, (head, delimiter, newline, quotes_all))| {
        let headings =
            ["Metaphysic", "level", "XP Cost/After Level 5", "Prereqs", "Page", "Essence"];
        let cell = |text: &str| {
            if quotes_all || text.contains(',') { format!("\"{text}\"") } else { text.to_owned() }
        };
        let rows = [headings].into_iter().chain(entries).map(|row| row.map(cell).join(delimiter));
        let text = format!("{head}{}\n", rows.collect::<Vec<_>>().join("\n"));
        Sample::file("powers.csv", text.replace('\n', newline))
    })
}

fn xml() -> impl Strategy<Value = Sample> {
    let layouts = vec![
        "<metaphysic>\n<name>$0</name>\n<level>$1</level>\n<rate>$2</rate>\n\
         <prereqs>$3</prereqs>\n<page>$4</page>\n<essence>$5</essence>\n</metaphysic>",
        "<power Name='$0' essence='$5' Lvl='$1' perLevel='$2' requires='$3' ref='$4'/>",
        "<group name='$5'>\n<power title='$0'>\n<rank rate='$2' hidden='$5'>$1</rank>\n\
         <info>\n<needs>$3</needs>\n<source>$4</source>\n</info>\n<!-- seen -->\n</power>\n</group>",
    ];
    (entries(), select(layouts)).prop_map(|(entries, layout)| {
        let entry = |values: &[&str; 6]| {
            let filled = values.iter().enumerate().fold(layout.to_owned(), |text, (n, value)| {
                text.replace(&format!("${n}"), &value.replace('&', "&amp;"))
            });
            filled + "\n"
        };
        let body: String = entries.iter().map(entry).collect();
        Sample::file("powers.xml", format!("<data>\n<version>1</version>\n{body}</data>\n"))
    })
}

proptest! {
    #![proptest_config(laws::seeded(laws::CASES / 2))]

    #[test]
    fn the_laws_hold_for_tables(old in table(), new in table()) {
        laws::check(&old, &new, "/name", "=New, \"one\"");
    }

    #[test]
    fn the_laws_hold_for_xml(old in xml(), new in xml()) {
        laws::check(&old, &new, "/level", "99");
    }
}
