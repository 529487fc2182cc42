//! Comments that are told apart by their places alone.

use crate::support::Scratch;

/// Merges effect lists written as `A|# note|B`, where each letter is an effect.
#[track_caller]
fn check(sides: [&str; 3], expected: &str) {
    let list = |short: &str| -> String {
        let line = |text: &str| {
            if text.starts_with('#') {
                format!("{text}\n")
            } else {
                format!("{text} [{text}{text} +1]\n")
            }
        };
        short.split('|').map(line).collect()
    };
    assert_eq!(merged("txt", sides.map(list)), list(expected));
}

fn merged(extension: &str, sides: [String; 3]) -> String {
    let scratch = Scratch::new();
    let names = ["base", "ours", "theirs"].map(|side| format!("{side}.{extension}"));
    names.iter().zip(sides).for_each(|(name, text)| scratch.write(name, text));
    scratch.ok(&["merge", &names[0], &names[1], &names[2]]).stdout
}

#[test]
fn each_side_removes_one_of_two() {
    check(["A|# todo|B|# todo|C", "A|B|# todo|C", "A|# todo|B|C"], "A|B|C");
}

#[test]
fn they_move_one() {
    check(["A|# todo|B|C", "A|# todo|B|C|D", "A|B|# todo|C"], "A|B|# todo|C|D");
    check(["A|# todo|B|C", "A|B|C", "A|B|# todo|C"], "A|B|C");
}

#[test]
fn a_closing_comment_that_both_add_is_there_once() {
    check(["A|B", "A|B|C|# end", "A|B|# end"], "A|B|C|# end");
    check(["A|B", "A|B|# end|C", "A|B|# end"], "A|B|# end|C");
}

#[test]
fn a_heading_that_their_shuffle_left_behind_stays_where_we_have_it() {
    check(["A|# more|B|C", "A|# more|B|C|D", "C|# more|A|B"], "A|# more|B|C|D");
}

#[test]
fn one_inside_a_removed_record_is_not_another_with_its_words() {
    let entry = |id, rest| format!("- id: {id}\n  category: 1{rest}\n  skills: [{id}]\n");
    let (first, second) = (entry(1, ""), entry(2, " # todo"));
    let third = format!("# todo\n{}", entry(3, ""));
    let sides = [format!("{first}{second}"), format!("{first}{second}{third}"), first.clone()];
    assert_eq!(merged("yaml", sides), first + &third);
}

#[test]
fn a_list_of_one_record_takes_a_comment() {
    let [plain, noted] = ["", " # why"]
        .map(|comment| format!("- id: 1\n  category: 1\n  skills:\n    - 3{comment}\n"));
    assert_eq!(merged("yaml", [plain.clone(), plain, noted.clone()]), noted);
}
