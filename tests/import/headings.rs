//! How columns are matched to fields, and what is said of the rest.

use super::*;

/// Converts `table` to `output` with `more` arguments, and checks the result.
#[track_caller]
fn import(table: &str, output: &str, more: &[&str]) -> (Scratch, Run) {
    let scratch = with_table(table);
    let run = scratch.ok(&[&["convert", "in.csv", output], more].concat());
    scratch.ok(&["check", output]);
    (scratch, run)
}

#[test]
fn telling_headings_need_no_format() {
    let (scratch, run) = import("Totem,Boon,Bane\nWren,Sings.,Shy.\n", "out.xml", &[]);
    run.says("`Totem` as name, `Boon` as advantage").says("fields still wanted: source, page");
    assert_holds(&scratch, "out.xml", &["<name>Wren</name><advantage>Sings.</advantage>"]);
}

#[test]
fn a_doubtful_guess_is_only_offered() {
    let scratch = with_table("Aaa,Bbb\nWren,gives two dice at dawn\n");
    scratch.run(&["convert", "in.csv", "out.xml"]).exits(2).says("--to");
    let convert = ["convert", "in.csv", "out.xml", "--to", "chummer"];
    scratch.run(&convert).exits(2).says("name = \"Aaa\"").says("`Bbb` (perhaps advantage)");
    scratch.run(&[&convert[..], &["--write-map", "map.toml"]].concat()).exits(1);
    assert_holds(&scratch, "map.toml", &["check it. \"Wren\"name = \"Aaa\""]);
    assert!(!scratch.path("out.xml").exists());
    scratch.ok(&[&convert[..], &["--map", "map.toml"]].concat());
    assert_holds(&scratch, "out.xml", &["<advantage>gives two dice at dawn<"]);
}

#[test]
fn a_column_that_can_be_no_field_is_reported_and_a_slip_is_refused() {
    let table = "Name,Advantage,Disadvantage,Source,Page,Played by\nWren,Sings.,Shy.,SG,1,Ann\n";
    let (scratch, run) = import(table, "out.xml", &[]);
    run.says("1 dropped       Played by");
    scratch.ok(&["convert", "in.csv", "out.xml"]).says("up to date");
    scratch.run(&["convert", "in.csv", "strict.xml", "--strict"]).exits(1).says("Played by");
    scratch.write("in.csv", "Name,Advantge\nWren,Hums.\n");
    scratch.run(&["convert", "in.csv", "out.xml"]).exits(2).says("did you mean `advantage`");
}

#[test]
fn numbered_columns_hold_one_field() {
    let table =
        "Totem,Advantage 1,Advantage 2,Bane\nWren,Sings.,Hides.,Shy.\nAdder,-,Bites.,Cold.\n";
    let (scratch, _) = import(table, "out.xml", &[]);
    assert_holds(&scratch, "out.xml", &["<advantage>Sings. Hides.<", "<advantage>Bites.<"]);

    let table =
        "Patron,Category,Skill 1,Skill 2,Skill 3,Cultures\nCrow,Animal,Flying,Law,Math,all\n";
    let (scratch, _) = import(table, "out", &["--to", "optolith", "--write-map", "map.toml"]);
    assert_holds(&scratch, "map.toml", &["skills = \"Skill 1 + Skill 2 + Skill 3\""]);
    scratch.ok(&["convert", "in.csv", "again", "--to", "optolith", "--map", "map.toml"]);
    scratch.ok(&["convert", "again", "back.csv"]);
    assert_holds(&scratch, "back.csv", &["Crow,1,\"Flying, Law, Math\",(empty),Difference"]);
}

#[test]
fn a_map_joins_columns() {
    let scratch = with_table("Condition,Trait,Modifier\nMired,Pace,-2\nKeen,Notice,2\n");
    scratch.write("map.toml", "loreport = 1\n[fields]\nexpression = \"Trait + Modifier\"\n");
    scratch.ok(&["convert", "in.csv", "out.txt", "--to", "effects", "--map", "map.toml"]);
    assert_eq!(scratch.read("out.txt"), "Mired [Pace -2]\nKeen [Notice +2]\n");
}

#[test]
fn references_and_prices_are_respelled() {
    let table = "Weapon,Price,Ref\nBog Blaster,\"1,200¥\",\"RG, p. 12\"\nPeat Gun,1.5,S. 7\n";
    let (scratch, _) = import(table, "custom_weapons.xml", &[]);
    let expected = ["<cost>1200</cost><source>RG</source><page>12<", "<cost>1.5</cost><page>7<"];
    assert_holds(&scratch, "custom_weapons.xml", &expected);
}

#[test]
fn the_kind_follows_the_flag_or_the_outputs_name() {
    let table = "name,karma,category,source,page\nMarsh Born,5,Positive,FEN,1\n";
    let by_flag = ["--to", "chummer", "--kind", "quality"];
    for (output, more) in [("custom_qualities.xml", &[][..]), ("out.xml", &by_flag)] {
        let (scratch, _) = import(table, output, more);
        assert_holds(&scratch, output, &["<qualities><quality>", "<karma>5</karma>"]);
    }
}

#[test]
fn the_base_shows_the_kind_and_its_fields() {
    let scratch = with_table("Weapon,AP,Owner\nPeat Gun,-1,Ann\n");
    let weapon = |n| format!("<weapon><id>{n}</id><name>W{n}</name><ap>0</ap><rc>0</rc></weapon>");
    let weapons: String = (0..12).map(weapon).collect();
    scratch.write("data/base.xml", format!("<chummer><weapons>{weapons}</weapons></chummer>"));
    (scratch.ok(&["convert", "in.csv", "out.xml", "--base", "data/base.xml"]))
        .says("not matched: `Owner`")
        .says("1 missing       rc");
    assert_holds(&scratch, "out.xml", &["<name>Peat Gun</name><ap>-1</ap></weapon>"]);
    (scratch.ok(&["convert", "in.csv", "custom_weapons.xml"]))
        .says("`AP` as ap")
        .says("all of the game's weapons have `category`");
}

#[test]
fn a_map_means_the_same_for_any_format_and_carrier() {
    let scratch = with_table("Spot,Sort,Lies in\nthe reed bed,Gelände,Sumpf\n");
    let map = "loreport = 1\n[fields]\nbiome = \"Lies in\"\n[defaults]\ntags = [\"cave\"]\n";
    scratch.write("map.toml", map);
    for (flag, output) in [("--from", "a.json"), ("--to", "b.json")] {
        scratch.ok(&["convert", "in.csv", output, flag, "poi", "--map", "map.toml"]);
        assert_holds(&scratch, output, &[r#""biome": ["wetlands"],"tags": ["cave"]"#]);
    }
    scratch.write("map.toml", map.replace("biome", "boime"));
    (scratch.run(&["convert", "in.csv", "c.json", "--to", "poi", "--map", "map.toml"]))
        .exits(2)
        .says("`boime`, which is no poi field");
}

#[test]
fn a_layer_is_made_from_a_table_of_its_bases_kind() {
    let scratch =
        with_table("name,category,type,cost,source,page\nFen Zapper,Guns,Ranged,5,SG,1\n");
    let weapon = "<id>00000000-0000-4000-8000-000000000001</id><name>Reed Pistol</name>\
                  <category>Guns</category><cost>1</cost><source>SG</source><page>1</page>";
    scratch.write(
        "weapons.xml",
        format!("<chummer><weapons><weapon>{weapon}</weapon></weapons></chummer>"),
    );
    scratch.ok(&["layer", "make", "weapons.xml", "in.csv", "-o", "layer"]);
    let files = scratch.snapshot("layer");
    let (name, _) = files.iter().find(|(name, _)| name.ends_with("weapons.xml")).unwrap();
    assert_holds(&scratch, &format!("layer/{name}"), &["<weapon>", "<name>Fen Zapper</name>"]);
}
