//! Custom files of the SR4 Chummer, and losses that must not be reported.

use super::*;
use crate::support::files_under;

const WEAPON: &str = "<chummer><weapons><weapon><name>Bog Blaster</name><damage>7P</damage>\
    <mods><mod>Peat Barrel</mod></mods><smell>Bad</smell><source>FEN</source><page>1</page>\
    </weapon></weapons></chummer>";

#[test]
fn an_old_weapon_gets_an_id_and_is_held_against_the_base() {
    let scratch = Scratch::new();
    scratch.write("custom_weapons.xml", WEAPON);
    let weapon = |n| {
        format!(
            "<weapon><id>{n}</id><name>W{n}</name><accuracy>4</accuracy><damage>5P</damage>\
             <accessories><accessory><name>Sling</name></accessory></accessories>\
             <source>SR5</source><page>1</page></weapon>"
        )
    };
    let weapons: String = (0..12).map(weapon).collect();
    let sling = "<accessories><accessory><id>s</id><name>Sling</name></accessory></accessories>";
    scratch.write(
        "data/weapons.xml",
        format!("<chummer><weapons>{weapons}</weapons>{sling}</chummer>"),
    );
    (scratch.ok(&["convert", "custom_weapons.xml", "new/custom_weapons.xml", "--base", "data"]))
        .says("1 missing       accuracy")
        .says("1 unknown       smell")
        .says("has no accessory `Peat Barrel`");
    let carried = "<accessories><accessory><name>Peat Barrel</name></accessory></accessories>";
    assert_holds(&scratch, "new/custom_weapons.xml", &["<id>", carried]);
    assert!(!scratch.read("new/custom_weapons.xml").contains("accuracy"));
}

#[test]
#[ignore = "needs the corpus"]
fn real_old_files_get_their_ids_and_come_back() {
    let base = corpus("releases/5.226.0/data");
    for path in files_under(&corpus("legacy"), ".xml") {
        let (scratch, name) = (Scratch::new(), path.rsplit(['/', '\\']).next().unwrap());
        scratch.ok(&["convert", &path, name, "--base", &base]).says("chummer:sr4 to chummer:sr5");
        assert_holds(&scratch, name, &["<id>"]);
        scratch.ok(&["check", name]);
        scratch.ok(&["convert", name, "back.xml", "--to", "chummer:sr4"]);
        assert!(scratch.bytes("back.xml") == scratch.bytes(&path), "{path}");
    }
}

#[test]
fn a_chummer_character_is_named_and_not_read() {
    let scratch = Scratch::new();
    let power =
        "<power><name>Calm</name><rating>9</rating><page>1</page><source>SR5</source></power>";
    let character =
        format!("<character><gameedition>SR5</gameedition><powers>{power}</powers></character>");
    scratch.write("runner.chum5", character);
    scratch.run(&["check", "runner.chum5"]).exits(2).says("this is a Chummer character");
}

#[test]
fn strict_passes_where_every_value_arrives() {
    let scratch = with_table("Power,Rank,Points\nEmber Call,3,6\n");
    scratch.ok(&["convert", "in.csv", "powers.xml", "--from", "uniforge", "--strict"]);
    scratch.write("effects.csv", "name,expression,duration\nMired,Pace -2,3\n");
    scratch.ok(&["convert", "effects.csv", "db.xml", "--strict"]);
    scratch.write("v1/univ/Patrons.yaml", "- id: 1\n  category: 1\n  skills: [1, 2, 3]\n");
    scratch.write("v1/en-US/Patrons.yaml", "- id: 1\n  name: Crake\n");
    scratch.write("v1/de-DE/Patrons.yaml", "[]\n");
    scratch.ok(&["convert", "v1", "v2", "--to", "optolith:v2", "--strict"]).says("nothing lost");
}
