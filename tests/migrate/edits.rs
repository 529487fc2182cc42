//! Edits made in the other format carry back, and the rest is restored around them.

use super::*;
use crate::support::changed_lines;

const MENTORS: &str = "chummer/v1/mentors.xml";

/// The fixture at `path`, and what it comes back as after `edit` to its conversion.
fn after(
    path: &str,
    formats: [&str; 2],
    out: &str,
    edit: impl FnOnce(&Scratch),
) -> (Scratch, String, String) {
    after_edit(false, path, formats, out, edit)
}

/// As [`after`]. If the edit `is_doubtful`, the way back must stop until it is told to go on.
fn after_edit(
    is_doubtful: bool,
    path: &str,
    [own, other]: [&str; 2],
    out: &str,
    edit: impl FnOnce(&Scratch),
) -> (Scratch, String, String) {
    let scratch = Scratch::new();
    let back = format!("back.{}", path.rsplit('.').next().unwrap());
    scratch.ok(&["convert", &fixture(path), out, "--to", other]);
    edit(&scratch);
    let way_back = ["convert", out, &back, "--to", own, "--report", "report.json"];
    if is_doubtful {
        scratch.run(&way_back).exits(1).says("under a new name, or a new record");
    }
    scratch
        .ok(&[&way_back[..], if is_doubtful { &["--theirs"] } else { &[] }].concat())
        .says("restored");
    scratch.ok(&["check", &back]);
    let texts = (scratch.read(&fixture(path)), scratch.read(&back));
    (scratch, texts.0, texts.1)
}

/// Asserts that replacing `from` in the conversion replaces exactly `to` in the original.
#[track_caller]
fn assert_carries(path: &str, formats: [&str; 2], out: &str, from: [&str; 2], to: [&str; 2]) {
    let (_, old, new) = after(path, formats, out, |scratch| scratch.replace(out, from[0], from[1]));
    assert!(old.contains(to[0]));
    assert_eq!(new, old.replacen(to[0], to[1], 1));
}

#[track_caller]
fn assert_mentors_carry(from: [&str; 2], to: [&str; 2]) {
    assert_carries(MENTORS, ["chummer", "effects"], "out.txt", from, to);
}

#[test]
fn a_changed_value_changes_one_value() {
    assert_mentors_carry(["Notice +2", "Notice +3"], ["<bonus>2<", "<bonus>3<"]);
    assert_mentors_carry(["[Notice", "[Tracking"], ["<name>Perception<", "<name>Tracking<"]);
    assert_carries(
        MENTORS,
        ["chummer", "uniforge"],
        "out.xml",
        ["<page>12<", "<page>14<"],
        ["<page>12<", "<page>14<"],
    );
    assert_carries(
        MENTORS,
        ["chummer", "uniforge"],
        "out.csv",
        ["be hurried", "be rushed"],
        ["be hurried", "be rushed"],
    );
    let (list, formats) = ("effects/v1/effects.txt", ["effects", "chummer"]);
    assert_carries(
        list,
        formats,
        "out.xml",
        ["<bonus>-2<", "<bonus>-1<"],
        ["Parry -2", "Parry -1"],
    );
}

#[test]
fn an_edited_choice_stays_a_choice() {
    let bonus = |amount| format!("Palming</name>\n              <bonus>{amount}");
    assert_mentors_carry(["[Thievery +2]", "[Thievery +1]"], [&bonus(2), &bonus(1)]);
}

#[test]
fn a_renamed_record_keeps_what_the_other_format_never_saw() {
    let name = ["<name>Heron<", "<name>Egret<"];
    assert_mentors_carry(["Heron [", "Egret ["], name);
    assert_mentors_carry(["Otter\n", "Mink\n"], ["<name>Otter<", "<name>Mink<"]);
    assert_carries(MENTORS, ["chummer", "uniforge"], "out.xml", name, name);
    let (_, old, new) = after(MENTORS, ["chummer", "poi"], "out.json", |scratch| {
        scratch.replace(
            "out.en.json",
            "\"terrain_heron\": \"Heron\"",
            "\"terrain_egret\": \"Egret\"",
        );
        scratch.replace("out.json", "terrain_heron", "terrain_egret");
    });
    assert_eq!(new, old.replacen(name[0], name[1], 1));
    let (_, old, new) = after(MENTORS, ["chummer", "optolith"], "out", |scratch| {
        scratch.replace("out/Patrons/1_Heron.yml", "\"Heron\"", "\"Egret\"");
    });
    assert_eq!(new, old.replacen(name[0], name[1], 1));
}

#[test]
fn a_record_that_is_renamed_and_edited_at_once_is_itself_only_if_the_user_says_so() {
    let (_, old, new) = after_edit(true, MENTORS, ["chummer", "effects"], "out.txt", |scratch| {
        scratch.replace("out.txt", "Heron [Notice +2]", "Egret [Notice +3]");
    });
    assert_eq!(changed_lines(&old, &new), (2, 2), "{new}");
}

#[test]
fn every_record_can_be_renamed_at_once() {
    let (_, old, new) = after(MENTORS, ["chummer", "effects"], "out.txt", |scratch| {
        scratch.write(
            "out.txt",
            scratch
                .read("out.txt")
                .lines()
                .flat_map(|line| ["Old ", line, "\n"])
                .collect::<String>(),
        );
    });
    assert_eq!(new.matches("<name>Old ").count(), 5);
    assert_eq!(new.replace("<name>Old ", "<name>"), old);
}

#[test]
fn records_come_and_go() {
    let (scratch, old, new) = after(MENTORS, ["chummer", "effects"], "out.txt", |scratch| {
        scratch.replace("out.txt", "Heron [Notice +2]\n", "");
        scratch.write("out.txt", scratch.read("out.txt") + "Vole [Sneaking +1, Pace = 4]\n");
    });
    assert!(!new.contains("Heron"));
    let otter_on = &old[old.find("<id>2cfab11e").unwrap()..old.rfind("</mentor>").unwrap()];
    assert!(new.contains(otter_on));
    assert_holds(&scratch, "back.xml", "<name>Vole</name><advantage>+1 Sneaking</advantage>");
    assert_reported(&scratch, "Vole | Pace | dropped");
    assert_reported(&scratch, "Vole | id | filled");
}

#[test]
fn a_new_record_does_not_inherit_from_a_deleted_one_that_looks_alike() {
    let (_, _, new) = after(MENTORS, ["chummer", "poi"], "out.json", |scratch| {
        scratch.edit_json("out.json", |dict| {
            dict["terrain_vole"] =
                dict.as_object_mut().unwrap().shift_remove("terrain_heron").unwrap();
        });
        scratch.replace(
            "out.en.json",
            "\"terrain_heron\": \"Heron\"",
            "\"terrain_vole\": \"Vole\"",
        );
    });
    assert!(new.contains("Vole") && !new.contains("Heron"), "{new}");
}

#[test]
fn removing_the_last_known_choice_keeps_the_unknown_ones() {
    let (_, old, new) = after(MENTORS, ["chummer", "effects"], "out.txt", |scratch| {
        let kept = scratch
            .read("out.txt")
            .lines()
            .filter(|line| !line.starts_with("Otter ("))
            .collect::<Vec<_>>()
            .join("\n");
        scratch.write("out.txt", kept);
    });
    assert_eq!(changed_lines(&old, &new), (18, 0), "{new}");
    assert!(new.contains("Light Body") && !new.contains("<name>Palming"));
}

#[test]
fn an_edit_that_has_no_place_is_reported() {
    let (scratch, old, new) = after(MENTORS, ["chummer", "uniforge"], "out.xml", |scratch| {
        scratch.replace("out.xml", "<book>", "<cost>6</cost><book>");
    });
    assert_eq!(new, old);
    assert_eq!(report(&scratch), ["Heron | cost | dropped | 6 | chummer has no place for it"]);
    scratch.run(&["convert", "out.xml", "strict.xml", "--to", "chummer", "--strict"]).exits(1);
}

#[test]
fn what_a_choices_own_line_cannot_carry_is_reported() {
    let (scratch, _, new) = after(MENTORS, ["chummer", "effects"], "out.txt", |scratch| {
        scratch.replace("out.txt", "only: After dark", "at dawn");
        scratch.replace("out.txt", "Otter\n", "");
    });
    assert!(new.contains("After dark") && !new.contains("Otter"));
    assert_reported(&scratch, "Moth (at dawn) | name | dropped");
    assert_reported(&scratch, "Otter (choice: +2 dice on Swimming tests) |  | dropped");
}

#[test]
fn a_patron_keeps_its_comments_and_other_powers() {
    let (scratch, path) = (small(), "optolith/Patrons/7_Reed-Crake.yml");
    let old = scratch.read(path);
    migrate(&scratch, "optolith", &EFFECTS, &[]);
    scratch.replace("out.txt", "Dodge +1", "Dodge +2");
    scratch.replace("out.txt", "Survival +1", "Fishing +1");
    scratch.ok(&["convert", "out.txt", "optolith", "--to", "optolith"]);
    assert_eq!(
        scratch.read(path),
        old.replace("Dodge, value: 1", "Dodge, value: 2").replace("skill: 30", "skill: 26")
    );
}

#[test]
fn a_place_keeps_its_id_when_it_is_renamed() {
    let scratch = small();
    let before = scratch.read("places.json");
    migrate(&scratch, "places.json", &CHUMMER, &[]);
    scratch.replace("out.xml", "the sump", "the mire");
    scratch.ok(&["convert", "out.xml", "places.json", "--to", "poi"]);
    assert_eq!(scratch.read("places.json"), before);
    assert_holds(&scratch, "places.en.json", r#""terrain_sump": "the mire""#);
}

#[test]
fn an_edit_to_a_list_returns_to_the_prose_that_it_came_from() {
    let scratch = Scratch::new();
    let edge = "<id-00001><description type=\"string\">Quick. [Parry +1] Rarely hit.</description><name type=\"string\">Block</name></id-00001>";
    let old = format!("<root release=\"5\"><character><edges>{edge}</edges></character></root>");
    scratch.write("db.xml", &old);
    scratch.ok(&["convert", "db.xml", "list.txt"]);
    scratch.replace("list.txt", "Block [Parry +1]", "Block [Parry +2]");
    scratch.ok(&["convert", "list.txt", "back.xml"]);
    assert_eq!(scratch.read("back.xml"), old.replace("+1", "+2"));
}

#[test]
fn edits_carry_back_between_dialects() {
    assert_carries(
        MENTORS,
        ["chummer:sr5", "chummer:sr4"],
        "out.xml",
        ["<page>12<", "<page>13<"],
        ["<page>12<", "<page>13<"],
    );
    let name = ["<name>Heron<", "<name>Egret<"];
    assert_carries(MENTORS, ["chummer:sr5", "chummer:sr4"], "out.xml", name, name);
}

#[test]
fn the_way_back_needs_no_map() {
    let scratch = Scratch::new();
    let map = fixture("migrate/fens-to-savage-worlds.toml");
    migrate(&scratch, &fixture(MENTORS), &EFFECTS, &["--map", &map]);
    scratch.replace("out.txt", "Notice +2", "Notice +4");
    scratch.ok(&["convert", "out.txt", "back.xml", "--to", "chummer"]);
    assert_eq!(
        scratch.read("back.xml"),
        scratch.read(&fixture(MENTORS)).replacen("<bonus>2<", "<bonus>4<", 1)
    );
}

#[test]
fn a_reworded_condition_or_choice_carries_back() {
    let condition = ["<condition>After dark", "<condition>At night"];
    assert_mentors_carry(["After dark", "At night"], condition);
    let choice = ["dice on Palming tests", "dice on sleight of hand"];
    assert_mentors_carry(choice, choice);
    let (scratch, ..) = after(MENTORS, ["chummer", "effects"], "out.txt", |scratch| {
        scratch.replace("out.txt", "After dark", "At night");
    });
    assert!(!report(&scratch).iter().any(|item| item.contains("| dropped |")));
}

#[test]
fn a_renamed_choice_keeps_the_bonus_that_the_other_dialect_dropped() {
    let name = ["free levels of Stillness", "Calm"];
    assert_carries(MENTORS, ["chummer:sr5", "chummer:sr4"], "out.xml", name, name);
}

#[test]
fn a_record_is_found_again_when_the_one_before_it_is_deleted() {
    let (scratch, _, new) = after(MENTORS, ["chummer", "effects"], "out.txt", |scratch| {
        scratch.replace("out.txt", "Heron [Notice +2]\nOtter\n", "Beaver\n");
    });
    assert_holds(&scratch, "back.xml", "e42407f9c7b3</id><name>Beaver</name>");
    assert!(new.contains("<name>Palming") && !new.contains("Heron"));
}

#[test]
fn prerequisites_keep_their_levels_around_a_rename() {
    let (_, old, new) =
        after("uniforge/powers.csv", ["uniforge", "chummer"], "out.xml", |scratch| {
            scratch.write("out.xml", scratch.read("out.xml").replace("Ash Sight", "Soot Sight"));
        });
    assert_eq!(new, old.replace("Ash Sight", "Soot Sight"));
}

#[test]
fn an_edit_that_cannot_be_held_leaves_the_old_value() {
    let edits = [
        ("uniforge", "out.xml", ["<cost>8<", "<cost>7<"]),
        ("effects", "out.txt", ["Parry +1", "Juggling +1"]),
        ("poi", "out.json", ["\"any\"", "\"forest\""]),
    ];
    for (format, out, [from, to]) in edits {
        let (scratch, patrons) = (Scratch::new(), fixture("optolith/v2"));
        scratch.ok(&["convert", &patrons, out, "--to", format]);
        assert!(scratch.read(out).contains(from), "{}", scratch.read(out));
        scratch.write(out, scratch.read(out).replace(from, to));
        scratch.ok(&["convert", out, "back", "--to", "optolith"]).says("dropped");
        scratch.ok(&["diff", &patrons, "back"]);
    }
}

#[test]
fn a_required_value_that_is_removed_stays_and_is_reported() {
    let (scratch, old, new) = after(MENTORS, ["chummer", "uniforge"], "out.xml", |scratch| {
        scratch.replace("out.xml", "<page>12</page>", "");
    });
    assert_eq!(new, old);
    assert_reported(&scratch, "Heron | page | filled | 12 | it is required");
}

#[test]
fn an_unedited_table_loses_nothing() {
    let (scratch, old, new) = after(MENTORS, ["chummer", "uniforge"], "out.csv", |_| {});
    assert_eq!((new, report(&scratch)), (old, Vec::new()));
}

#[test]
fn a_first_modifier_joins_a_bonus_that_the_other_game_could_not_show() {
    let (_, old, new) =
        after("chummer/sr4/mentors.xml", ["chummer:sr4", "effects"], "out.txt", |scratch| {
            scratch.replace("out.txt", "Bittern\n", "Bittern [Notice +1]\n");
        });
    assert_eq!(changed_lines(&old, &new), (0, 4));
}

#[test]
fn two_skills_with_one_name_in_the_other_game_are_told_apart() {
    let scratch = Scratch::new();
    scratch.write(
        "map.toml",
        "loreport = 1\n[skills]\nSwimming = 'Athletics'\nPalming = 'Athletics'\n",
    );
    scratch.ok(&["convert", &fixture(MENTORS), "out.txt", "--to", "effects", "--map", "map.toml"]);
    scratch.replace("out.txt", "Palming tests) [Athletics +2]", "Palming tests) [Athletics +3]");
    scratch.ok(&["convert", "out.txt", "back.xml", "--to", "chummer"]);
    let run = scratch.run(&["diff", &fixture(MENTORS), "back.xml"]);
    run.says("Palming tests\" > specificskill > bonus: 2 -> 3");
    assert_eq!(changed_lines(&scratch.read(&fixture(MENTORS)), &scratch.read("back.xml")), (1, 1));
}
