use loreport_ir::Syntax::Table;
use proptest::prelude::*;
use proptest::sample::select;

use super::{all_cells, delimiter, guard, unguard, write_cells};
use crate::testing::{check_laws, check_refusal, check_splice, parse, seeded};

fn cells(text: &str) -> Vec<Vec<String>> {
    let root = parse(Table, text).root;
    let rows = root.children().iter().map(all_cells);
    rows.map(|row| row.iter().map(|cell| cell.text().to_owned()).collect()).collect()
}

#[test]
fn the_delimiter_is_the_one_that_makes_a_table() {
    assert_eq!(delimiter("Powers, spring\na;b;c\nx,1;2,5;3\n"), ';');
    assert_eq!(delimiter("a\tb\nx, y\tz\n"), '\t');
    assert_eq!(delimiter("a,b\n\"x;y;z\",w||v\n"), ',');
    assert_eq!(delimiter("a,b\nx,1;2;3;4;5\n"), ',');
    assert_eq!(delimiter("sep=;\na,b,c;d\n"), ';');
    assert_eq!(delimiter("one column\n"), ',');
}

#[test]
fn quotes_guards_and_blank_rows_are_presentation() {
    let text = "sep=,\r\na, \"b \"\"c\"\"\"\r\n,\r\n\r\n'=1,\"x\ny\"\r\n\"Old\" Nick,5\"";
    assert_eq!(cells(text), [["a", "b \"c\""], ["=1", "x\ny"], ["\"Old\" Nick", "5\""]]);
}

#[test]
fn empty_cells_are_not_kept_and_are_written_as_they_were() {
    let wide = format!("a,b\n1{0}x{0}\n", ",".repeat(200));
    assert_eq!(parse(Table, &wide).root.children()[1].children().len(), 3);
    check_splice(Table, "a,b,c,d\n1,\"\",,4\n", "a,b,c,d\n1,,,5", "a,b,c,d\n1,\"\",,5\n");
    check_refusal(Table, &format!("a,b\n1{}", ",".repeat(20_000)), (2, 1), "16384 columns");
}

#[test]
fn an_unclosed_quote_is_located() {
    check_refusal(Table, "a,b\n1,\"two\n3,4\n", (2, 3), "never closed");
    check_refusal(Table, "a,b\n1,\"two\n3,\"four\"\n", (2, 3), "never closed");
}

#[test]
fn only_the_cells_that_change_are_written() {
    check_splice(Table, "a;b\n\"x\";=1\ny;2", "a,b\nx,=1\ny,=2", "a;b\n\"x\";=1\ny;'=2");
    check_splice(Table, "\"a\",\"b\"\r\n", "a,b\nc,d", "\"a\",\"b\"\r\n\"c\",\"d\"\r\n");
    check_splice(Table, "a,b\r\n\"c\",d\r\n", "a\tb\nc\td", "a\tb\r\nc\td\r\n");
}

#[test]
fn a_table_that_would_be_misread_names_its_delimiter() {
    check_splice(Table, "a,b\n", "sep=,\nx;y;z,w", "sep=,\nx;y;z,w\n");
    check_splice(Table, "a;b\n", "sep=;\n1,5", "sep=;\n1,5\n");
    check_splice(Table, "a;b\n", "c", "c\n");
    for (text, other) in [(";s\n;", ""), (":|", ",,2,;;;"), ("", ",\"\t,,"), ("", "\t")] {
        check_laws(Table, text, other);
    }
}

fn file() -> impl Strategy<Value = String> {
    let cell =
        select(vec!["a", "b c", "\"q\"", "\"x\ny\"", "\"\"\"\"", "", "-2", "=1", "'+x", " é"]);
    let row = prop::collection::vec(cell, 2..5).prop_map(|cells| cells.join("~"));
    let style = (select(vec![",", ";", "\t"]), select(vec!["\n", "\r\n", "\n\n"]), any::<bool>());
    (prop::collection::vec(row, 0..6), style).prop_map(|(rows, (delimiter, newline, is_ended))| {
        let text = [&["h~i~j~k".to_owned()], &rows[..]].concat().join(newline);
        text.replace('~', delimiter) + if is_ended { newline } else { "" }
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_laws_hold(text in file(), other in file()) {
        check_laws(Table, &text, &other);
    }

    #[test]
    fn the_guard_is_reversible(text in "['=+@a1-]{0,4}") {
        let guarded = guard(&text);
        prop_assert!(!guarded.starts_with(['=', '+', '@']));
        prop_assert_eq!(unguard(&guarded), &text);
    }

    #[test]
    fn a_new_table_reads_back(
        rows in prop::collection::vec(prop::collection::vec("[ ,;|\t\"=\n]{0,3}a?", 3), 1..4),
        delimiter in select(vec![',', ';', '\t']),
    ) {
        let mut rows = rows;
        rows.iter_mut().for_each(|row| row[0].push('x'));
        let texts = rows.iter().map(|row| row.iter().map(String::as_str).collect());
        prop_assert_eq!(cells(&write_cells(texts, delimiter)), rows);
    }
}
