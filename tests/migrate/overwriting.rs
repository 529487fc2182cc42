//! A conversion onto an existing output keeps the work that is there, or refuses.

use super::*;

const FORTH: [&str; 5] = ["convert", "m.xml", "e.txt", "--to", "effects"];
const BACK: [&str; 5] = ["convert", "e.txt", "m.xml", "--to", "chummer"];

/// A folder with mentors and their conversion, and the mentors' text.
fn converted() -> (Scratch, String) {
    let scratch = Scratch::new();
    let original = scratch.read(&fixture("chummer/v1/mentors.xml"));
    scratch.write("m.xml", &original);
    scratch.ok(&FORTH);
    (scratch, original)
}

#[test]
fn converting_back_again_and_again_keeps_newer_work() {
    let (scratch, original) = converted();
    let newer = original.replace("<page>12<", "<page>99<");
    scratch.write("m.xml", &newer);
    for [was, now] in [[2, 2], [2, 3], [3, 4], [4, 2]] {
        scratch.replace("e.txt", &format!("Notice +{was}"), &format!("Notice +{now}"));
        scratch.ok(&BACK).says("kept the changes made in m.xml");
        scratch.ok(&BACK).says("up to date");
        assert_eq!(
            scratch.read("m.xml"),
            newer.replacen("<bonus>2<", &format!("<bonus>{now}<"), 1)
        );
    }
}

#[test]
fn edits_that_collide_write_nothing_unless_a_side_is_chosen() {
    let (scratch, original) = converted();
    scratch.replace("m.xml", "<bonus>2<", "<bonus>5<");
    scratch.replace("e.txt", "Notice +2", "Notice +3");
    let before = scratch.read("m.xml");
    scratch.run(&BACK).exits(1).says("error[conflict]");
    scratch.run(&[&BACK[..], &["--force"]].concat()).exits(1);
    assert_eq!(scratch.read("m.xml"), before);
    scratch.ok(&[&BACK[..], &["--theirs"]].concat());
    assert_eq!(scratch.read("m.xml"), original.replacen("<bonus>2<", "<bonus>3<", 1));
}

#[test]
fn without_a_residue_placeholders_do_not_replace_real_values() {
    let (scratch, original) = converted();
    std::fs::remove_file(scratch.path("e.txt.residue.json")).unwrap();
    scratch.run(&BACK).exits(2).says("needs-force").says("e.txt.residue.json");
    assert_eq!(scratch.read("m.xml"), original);
    scratch.ok(&[&BACK[..], &["--force"]].concat());
    assert_holds(&scratch, "m.xml", "<page>0</page>");
}

#[test]
fn converting_forward_again_keeps_the_edits_made_in_the_output() {
    let (scratch, _) = converted();
    scratch.replace("e.txt", "Notice +2", "Notice +3");
    scratch.replace("m.xml", "<name>Leech<", "<name>Bloodworm<");
    scratch.ok(&FORTH).says("kept the changes made in e.txt");
    assert_holds(&scratch, "e.txt", "Notice +3");
    assert_holds(&scratch, "e.txt", "Bloodworm");
}

#[test]
fn a_conversion_replaces_its_own_earlier_output() {
    for more in [&[][..], &["--no-residue"]] {
        for source in &GAMES {
            for target in GAMES.iter().filter(|game| game.format != source.format) {
                let scratch = small();
                migrate(&scratch, source.small, target, more);
                migrate(&scratch, source.small, target, more).says("up to date");
            }
        }
        for target in &GAMES[1..] {
            let (scratch, _) = converted();
            migrate(&scratch, "m.xml", target, more);
            scratch.replace("m.xml", "<name>Heron<", "<name>Egret<");
            scratch.replace("m.xml", "<bonus>2<", "<bonus>3<");
            migrate(&scratch, "m.xml", target, more).says("wrote");
        }
    }
}

#[test]
fn a_column_added_to_the_output_survives_converting_again() {
    let (scratch, _) = converted();
    let forth = ["convert", "m.xml", "u.csv", "--to", "uniforge"];
    scratch.ok(&forth);
    scratch.replace("u.csv", ",Notes", ",Notes,Seen");
    scratch.replace("m.xml", "<page>12<", "<page>99<");
    scratch.ok(&forth);
    assert_holds(&scratch, "u.csv", ",Notes,Seen");
    assert_holds(&scratch, "u.csv", "FEN 99");
}
