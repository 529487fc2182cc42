//! A patch on a fork that has used the same names and fields for something else.

use crate::support::{Run, Scratch};

/// Applies the diff from `old` to `new` to `fork`. All are files with this extension.
fn patch(extension: &str, [old, new, fork]: [&str; 3]) -> Run {
    let scratch = Scratch::new();
    let names = ["old", "new", "fork"].map(|stem| format!("{stem}.{extension}"));
    names.iter().zip([old, new, fork]).for_each(|(name, text)| scratch.write(name, text));
    scratch.run(&["diff", &names[0], &names[1], "--format", "json", "-o", "fix.json"]).exits(1);
    scratch.run(&["patch", &names[2], "fix.json"])
}

const LIST: &str = "Haste [Pace +2, Parry +1]\n";

#[test]
fn a_name_that_the_fork_has_added_too_is_a_conflict() {
    let [new, fork] = [1, 2].map(|amount| format!("{LIST}Newt [Pace +{amount}]\n"));
    patch("txt", [LIST, &new, &fork]).exits(1).says("a different record has its key");
}

#[test]
fn a_namesake_that_the_patch_means_to_add_is_added() {
    let new = format!("Haste [Soak +1]\n{LIST}");
    assert_eq!(
        patch("txt", [LIST, &new, &format!("{LIST}# fork\n")]).exits(0).stdout,
        new + "# fork\n"
    );
}

#[test]
fn a_rename_to_a_name_that_is_taken_is_a_conflict() {
    let (new, fork) = (LIST.replace("Haste", "Rush"), format!("{LIST}Rush [Soak +1]\n"));
    patch("txt", [LIST, &new, &fork]).exits(1).says("a key that a different record has");
}

#[test]
fn a_conflict_shows_both_values() {
    let [new, fork] =
        ["Soak +1", "Soak +2"].map(|effect| LIST.replace(']', &format!(", {effect}]")));
    patch("txt", [LIST, &new, &fork]).exits(1).says("Soak +1").says("Soak +2");
}
