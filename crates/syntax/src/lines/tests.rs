use loreport_ir::Syntax::Lines;
use proptest::prelude::*;
use proptest::sample::select;

use crate::testing::{check_laws, check_splice, parse, seeded};

#[test]
fn comments_and_blanks_are_not_items() {
    let file = parse(Lines, "# head\r\n\r\n  a [x] \r\n// off\r\n\\#1 fan\r\n\\\\#\r\n\\b");
    let items: Vec<_> = file.root.children().iter().map(|item| item.text()).collect();
    assert_eq!(items, ["a [x]", "#1 fan", "\\#", "\\b"]);
    assert_eq!(file.comments().len(), 2);
}

#[test]
fn an_edit_leaves_the_other_lines_alone() {
    check_splice(Lines, "# h\n\na\n  b \n# c\nd", "a\nB\nd", "# h\n\na\n  B \n# c\nd");
    check_splice(Lines, "a\r\nb\r\n", "a\nb\nc", "a\r\nb\r\nc\r\n");
    check_splice(Lines, "a\n# c\nb\n", "b", "# c\nb\n");
    check_splice(Lines, "# h\n# i\na\n", "z\na", "# h\n# i\nz\na\n");
    check_splice(Lines, "# only a comment", "a", "# only a comment\na");
}

fn file() -> impl Strategy<Value = String> {
    let line = select(vec!["a", "b b", " c\t", "", " ", "# note", "\\#d", "e [f]"]);
    let lines = prop::collection::vec((line, select(vec!["\n", "\r\n", "\r"])), 0..8);
    (lines, select(vec!["", "end", "# end"])).prop_map(|(lines, last)| {
        lines.iter().flat_map(|&(line, end)| [line, end]).chain([last]).collect()
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_laws_hold(text in file(), other in file()) {
        check_laws(Lines, &text, &other);
    }
}

#[test]
fn the_naming_line_follows_the_root() {
    check_splice(Lines, "# loreport: old\n# note\na\n", "a", "# note\na\n");
    check_splice(Lines, "a\r\n", "# loreport: new\na", "# loreport: new\r\na\r\n");
}
