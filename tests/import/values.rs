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

/// The `fields` of the records that `table` gives in Chummer's `file`.
#[track_caller]
fn imported(table: &str, file: &str, fields: &[&str]) -> Vec<String> {
    let (scratch, output) = (with_table(table), format!("custom_{file}.xml"));
    scratch.ok(&["convert", "in.csv", &output]);
    rows_of(&scratch, &output, fields)
}

#[test]
fn a_value_is_read_as_its_heading_and_its_neighbours_mean_it() {
    let table = "Name,Category,Cost (k¥),Page\nGnat,Bikes,1.5,13-14\nToad,\"\"\"\",35,12f.\n";
    assert_eq!(
        imported(table, "vehicles", &["category", "cost", "source", "page"]),
        ["Bikes|1500||13", "Bikes|35000||12"]
    );
    let table = "Name,Karma,Type\nCalm,5,Positive\nRash,5,Negative\nMean,5,Negative\n";
    assert_eq!(imported(table, "qualities", &["name"]), ["Calm", "Rash", "Mean"]);
    for header in ["Name,Rating", "Armor,Armor Rating"] {
        let table = format!("{header},Avail,Cost\nFen Coat,9,4,900\n");
        assert_eq!(imported(&table, "armor", &["name", "armor"]), ["Fen Coat|9"], "{header}");
    }
    let table = "House Guns\nTASERS,Damage,,Cost\nGaff,4S,,9\nSHOTGUNS,Damage,,Cost\nPike,9P,,8\n";
    assert_eq!(imported(table, "weapons", &["category"]), ["Tasers", "Shotguns"]);
    let table = "Name,Damage,,Cost\n,Value,Type,\nGaff,4,S,9\nPike,9,P,8\n";
    assert_eq!(imported(table, "weapons", &["damage", "category", "type"]), ["4||", "9||"]);
}

#[test]
fn dice_for_a_rating_do_not_raise_it() {
    let scratch = with_table("Name,Essence,Description\nWires,2,+1 Initiative die\n");
    scratch.ok(&["convert", "in.csv", "custom_cyberware.xml"]);
    assert!(!scratch.read("custom_cyberware.xml").contains("<bonus"));
}

#[test]
fn the_first_of_two_columns_of_names_has_the_names() {
    let table = "Edge,Effect\nAlert,+2 to Notice rolls\nBlock,+1 Parry\nEagle,+2 to Notice rolls (sight only)\n";
    let scratch = with_table(table);
    scratch.ok(&["convert", "in.csv", "out.txt", "--to", "effects"]).says("no certain rule");
    assert_eq!(scratch.read("out.txt"), "Alert [Notice +2]\nBlock [Parry +1]\nEagle\n");
}

#[test]
fn a_rule_goes_with_the_words_that_gave_it() {
    let (header, output) = ("Name,Karma,Description,Prerequisites\n", "custom_qualities.xml");
    let scratch =
        with_table(&format!("{header}Calm,5,+2 dice to Con tests,Guts\nKeen,5,Sees far.,\n"));
    scratch.ok(&["convert", "in.csv", output]);
    let by_hand = "<bonus><dodge>1</dodge></bonus>";
    scratch.write(
        output,
        scratch.read(output).replace("<name>Keen</name>", &format!("<name>Keen</name>{by_hand}")),
    );
    scratch.write(
        "in.csv",
        format!("{header}Calm,5,+2 dice to Con tests when sober,none\nKeen,5,Sees well.,\n"),
    );
    scratch.ok(&["convert", "in.csv", output]).says("keeps the `bonus`");
    assert_holds(&scratch, output, &[by_hand]);
    let text = scratch.read(output);
    assert!(!text.contains("Guts") && !text.contains("specificskill"), "{text}");
}
