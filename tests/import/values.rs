//! What becomes of the numbers, words and sentences in someone's table.

use super::{assert_holds, rows_of, with_table, write_workbook};
use crate::support::Scratch;

#[test]
fn a_number_cell_is_never_respelt() {
    let scratch = Scratch::new();
    write_workbook(
        &scratch,
        "gear.xlsx",
        &[("Gear", "Name|Price\nBolt|2.375\nRope|1.200¥\nNet|2.5k")],
        |_| {},
    );
    scratch.ok(&["convert", "gear.xlsx", "custom_gear.xml"]).says("2 approximated  Price");
    assert_eq!(rows_of(&scratch, "custom_gear.xml", &["cost"]), ["2.375", "1200", "2500"]);
}

#[test]
fn sentences_give_rules_and_stay() {
    let table = "Quality,Cost,Effect,Requires\nSoft Step,5 Karma,+2 dice to Sneaking tests.,Toughness or Guts\nOwl,3 Karma,+2 to Perception at night.,Logic 4\n";
    let (scratch, output) = (with_table(table), "custom_qualities.xml");
    scratch.ok(&["convert", "in.csv", output]).says("approximated");
    let rules = [
        "<specificskill><name>Sneaking</name><bonus>2<",
        "<oneof><quality>Toughness</quality><quality>Guts<",
    ];
    assert_holds(&scratch, output, &rules);
    assert_eq!(
        rows_of(&scratch, output, &["karma", "bonus", "required", "notes"])[1],
        "3|||+2 to Perception at night. Requires: Logic 4"
    );
    scratch.ok(&["convert", "in.csv", output]).says("up to date");
}

#[test]
fn an_effect_is_taken_only_if_all_of_it_is_understood() {
    let scratch = with_table(
        "Effect,Modifiers\nDazzled,-2 to Notice and Shooting rolls\nWeak,-1 die type to Strength\nFast,Pace 8\n",
    );
    scratch.run(&["convert", "in.csv", "out.txt", "--to", "effects", "--strict"]).exits(1);
    scratch.ok(&["convert", "in.csv", "out.txt", "--to", "effects"]);
    assert_eq!(
        scratch.read("out.txt"),
        "Dazzled [Notice -2, Shooting -2]\nWeak [Strength -1d]\nFast [Pace = 8]\n"
    );
}

#[test]
fn an_installation_brings_german_to_the_games_names() {
    let scratch = with_table(
        "Name;Typ;Schaden;Fundstelle;Zubehör\nGaff;Schwere Pistolen;9K;Moorbuch S. 7;Riemen, Korb\n",
    );
    let entry = |kind: &str, name: &str, local: &str| {
        format!("<{kind}><name>{name}</name><translate>{local}</translate></{kind}>")
    };
    let language = format!(
        "<chummer><chummer file='books.xml'><books>{}</books></chummer><chummer file='weapons.xml'><categories>\
         <category translate='Schwere Pistolen'>Heavy Pistols</category></categories><accessories>{}</accessories></chummer></chummer>",
        entry("book", "Run and Gun", "Moorbuch"),
        entry("accessory", "Sling", "Riemen"),
    );
    scratch.write("game/lang/de-de_data.xml", language);
    scratch.write("game/data/weapons.xml", "<chummer><weapons/></chummer>");
    scratch.ok(&["convert", "in.csv", "custom_weapons.xml", "--base", "game/data"]);
    let expected = [
        "<category>Heavy Pistols<",
        "<source>RG</source><page>7<",
        "<name>Sling</name></accessory><accessory><name>Korb<",
    ];
    assert_holds(&scratch, "custom_weapons.xml", &expected);
}

#[test]
fn a_column_shows_which_language_its_codes_are_in() {
    for (durations, expected) in [(["S", "A"], ["I", "S"]), (["S", "Instant"], ["S", "I"])] {
        let scratch =
            with_table(&format!("Spell,Duration\nMire,{}\nMist,{}\n", durations[0], durations[1]));
        scratch.ok(&["convert", "in.csv", "custom_spells.xml"]);
        assert_eq!(rows_of(&scratch, "custom_spells.xml", &["duration"]), expected);
    }
}

#[test]
fn a_blank_cell_removes_nothing() {
    let scratch = with_table("Item,Price,Description\nRope,5,(Long: very)\n");
    scratch.ok(&["convert", "in.csv", "custom_gear.xml"]);
    scratch.write("in.csv", "Item,Price,Description\nRope,6,\n");
    scratch.ok(&["convert", "in.csv", "custom_gear.xml"]);
    assert_eq!(rows_of(&scratch, "custom_gear.xml", &["cost", "notes"]), ["6|(Long: very)"]);
}

#[test]
fn a_lone_custom_file_is_held_against_the_games_shape() {
    let scratch = Scratch::new();
    let fields = "<id>00000000-0000-4000-8000-000000000001</id><name>Lucky</name><karma>five</karma><category>Positiv</category><sorce>SR5</sorce>";
    scratch.write(
        "custom_qualities.xml",
        format!("<chummer><qualities><quality>{fields}</quality></qualities></chummer>"),
    );
    scratch
        .ok(&["check", "custom_qualities.xml"])
        .says("`source` and `page`")
        .says("[not-a-number]")
        .says("`Positive`")
        .says("did you mean `source`");
}
