//! Tables other than mentors: their learned shape, their references and their keys.

use serde_json::Value;

use crate::support::{Scratch, corpus};

/// A record with a GUID that ends in `number`.
fn record(kind: &str, number: usize, name: &str, fields: &str) -> String {
    let id = format!("00000000-0000-4000-8000-{number:012}");
    format!("<{kind}><id>{id}</id><name>{name}</name>{fields}<source>FEN</source></{kind}>\n")
}

fn file(section: &str, records: &str) -> String {
    format!("<chummer><{section}>\n{records}</{section}></chummer>")
}

const PISTOL: &str = "<category>Reed Guns</category><cost>100</cost><type>Ranged</type>\
                      <damage>6P</damage>";

/// A data folder in which a critter has the quality Webbed.
fn install() -> Scratch {
    let scratch = Scratch::new();
    let webbed = "<qualities><positive><quality>Webbed</quality></positive></qualities>";
    let qualities = record("quality", 1, "Webbed", "<karma>1</karma>")
        + &record("quality", 2, "Damp", "<karma>2</karma>");
    let weapons = format!(
        "<chummer><weapons>{}</weapons><accessories>{}</accessories></chummer>",
        record("weapon", 3, "Reed Pistol", PISTOL),
        record("accessory", 4, "Moss Sight", ""),
    );
    scratch.write("data/books.xml", file("books", &record("book", 5, "Fen", "<code>FEN</code>")));
    scratch.write("data/qualities.xml", file("qualities", &qualities));
    scratch.write("data/critters.xml", file("metatypes", &record("metatype", 6, "Newt", webbed)));
    scratch.write("data/weapons.xml", weapons);
    scratch
}

fn codes(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

/// Asserts the codes of the findings on a layer file, with `--base` and beside the data.
#[track_caller]
fn check_layer(name: &str, content: &str, expected: &[&str]) {
    let scratch = install();
    scratch.write(&format!("rules/{name}"), content);
    let report = scratch.run(&["check", "rules", "--base", "data", "--format", "json"]).json();
    let mut findings = report["findings"].as_array().unwrap().clone();
    findings.retain(|finding| finding["severity"] != "note");
    assert_eq!(codes(&findings), expected, "{findings:#?}");
    scratch.write(&format!("data/{name}"), content);
    assert_eq!(codes(&scratch.findings(&format!("data/{name}"))), expected);
}

#[track_caller]
fn check_weapon(fields: &str, expected: &[&str]) {
    let weapon = record("weapon", 9, "Fen Zapper", fields);
    check_layer("custom_weapons.xml", &file("weapons", &weapon), expected);
}

#[track_caller]
fn check_quality(fields: &str, expected: &[&str]) {
    let quality = record("quality", 9, "Marsh Born", fields);
    check_layer("custom_qualities.xml", &file("qualities", &quality), expected);
}

#[test]
fn a_layer_learns_from_its_base() {
    check_weapon(PISTOL, &[]);
    check_weapon("", &["missing-field"]);
    check_weapon(&PISTOL.replace("100", "1,200¥"), &["not-a-number"]);
    check_weapon(&PISTOL.replace("Ranged", "Rangd"), &["unknown-word"]);
    check_weapon(&PISTOL.replace("cost>", "cots>"), &["unknown-field"]);
    check_quality("<karma>lots</karma>", &["not-a-number"]);
}

#[test]
fn names_are_followed_by_name_or_id_in_any_table() {
    let with_accessory = |name| {
        format!("{PISTOL}<accessories><accessory><name>{name}</name></accessory></accessories>")
    };
    check_weapon(&with_accessory("Moss Sight"), &[]);
    check_weapon(&with_accessory("Moss Sihgt"), &["unknown-name"]);
    let requiring = |test| format!("<karma>1</karma><required><oneof>{test}</oneof></required>");
    check_quality(&requiring("<quality>00000000-0000-4000-8000-000000000001</quality>"), &[]);
    check_quality(&requiring("<quality>webbed</quality>"), &["unknown-quality"]);
    check_quality(&requiring("<cyberware>Of a table that is not here</cyberware>"), &[]);
    let bonus =
        "<bonus><specificattribute><name>AGL</name><val>1</val></specificattribute></bonus>";
    check_quality(bonus, &["unknown-attribute"]);
}

#[test]
fn vehicle_mods_and_drugs_have_bonuses_of_their_own() {
    let tyres = |own: &str| {
        let fields = own
            .split(' ')
            .chain(["category", "avail", "cost", "page"])
            .map(|field| format!("<{field}>1</{field}>"));
        file(
            "mods",
            &record(
                "mod",
                9,
                "Mud Tyres",
                &(String::from_iter(fields) + "<bonus><handling>+1</handling></bonus>"),
            ),
        )
    };
    check_layer("custom_vehicles.xml", &tyres("slots rating"), &[]);
    check_layer("custom_armor.xml", &tyres("armor maxrating armorcapacity"), &["unknown-bonus"]);
    let bogwort = record("drug", 9, "Bogwort", "<bonus><limit><value>1</value></limit></bonus>");
    check_layer("custom_drugcomponents.xml", &file("drugs", &bogwort), &[]);
}

#[test]
fn what_chummer_reads_passes_and_what_it_ignores_does_not() {
    let bonus = "<bonus><specificpower><name>X</name><pointsperlevel>0.25</pointsperlevel>\
                 </specificpower><selectskill><disableupgrades>True</disableupgrades></selectskill></bonus>";
    check_quality(bonus, &[]);
    let texts = "<advantage>A</advantage><disadvantage>D</disadvantage><page>1</page>";
    let mentor =
        |fields: &str| file("mentors", &record("mentor", 9, "Eel", &[texts, fields].concat()));
    let unlisted = mentor("<ignoresourcedisabled/>").replace("FEN", "BOG");
    check_layer("custom_mentors.xml", &unlisted, &[]);
    let choices = "<choices><choice><name>C</name><required/></choice></choices>";
    check_layer("custom_mentors.xml", &mentor(choices), &["unknown-field"]);
}

#[test]
fn the_base_is_not_blamed_for_the_categories_of_a_layer() {
    let scratch = install();
    let texts = "<advantage>A</advantage><disadvantage>D</disadvantage><page>1</page>";
    scratch.write("data/mentors.xml", file("mentors", &record("mentor", 7, "Toad", texts)));
    let eel = record("mentor", 8, "Eel", &format!("<category>Animal</category>{texts}"));
    let categories = "<chummer><categories><category>Animal</category></categories>";
    scratch
        .write("rules/custom_mentors.xml", file("mentors", &eel).replace("<chummer>", categories));
    scratch.ok(&["check", "rules", "--base", "data"]).says("nothing found");
}

#[test]
fn show_lists_where_a_record_is_used() {
    let run = install().ok(&["show", "data/qualities.xml", "Webbed"]).says("used in 1 place");
    run.says("metatype \"Newt\"").says("critters.xml:2").says("qualities > positive > quality");
}

#[test]
fn an_import_follows_a_rename_and_says_what_still_names_a_removed_record() {
    let scratch = install();
    scratch.ok(&["convert", "data/qualities.xml", "q.xlsx"]);
    scratch.edit_workbook("q.xlsx", |book| book.set("Webbed", "name", "Web-footed"));
    scratch
        .ok(&["convert", "q.xlsx", "data/qualities.xml"])
        .says("follow from Webbed to Web-footed");
    assert!(scratch.read("data/critters.xml").contains("Web-footed"));

    let scratch = install();
    scratch.ok(&["convert", "data/qualities.xml", "q.xlsx"]);
    scratch.edit_workbook("q.xlsx", |book| book.delete_row("Webbed"));
    let run = scratch.ok(&["convert", "q.xlsx", "data/qualities.xml"]);
    run.says("quality \"Webbed\" is removed").says("metatype \"Newt\"");
}

#[test]
fn a_layer_that_removes_a_record_is_told_what_still_names_it() {
    let scratch = install();
    let removal = "<quality amendoperation='remove'><name>Webbed</name></quality>";
    scratch.write("rules/amend_qualities.xml", file("qualities", removal));
    scratch.ok(&["check", "rules", "--base", "data"]).says("still-used").says("critters.xml:2");
}

#[test]
fn a_layer_file_that_is_never_loaded_is_found_among_the_data() {
    let scratch = install();
    scratch.write("data/override_quality.xml", file("qualities", ""));
    assert_eq!(codes(&scratch.findings("data")), ["never-loaded"]);
    let report = scratch.run(&["check", "data", "--base", "data", "--format", "json"]).json();
    assert_eq!(codes(report["findings"].as_array().unwrap()), ["never-loaded"]);
}

#[test]
fn a_layer_in_a_hidden_folder_is_loaded() {
    let scratch = install();
    let weapon = record("weapon", 9, "Fen Zapper", PISTOL);
    scratch.write("rules/.old/custom_weapons.xml", file("weapons", &weapon));
    scratch.ok(&["layer", "apply", "data/weapons.xml", "rules"]).says("Fen Zapper");
}

#[test]
fn a_dependency_needs_a_valid_guid() {
    let scratch = install();
    scratch.write(
        "rules/manifest.xml",
        "<manifest><guid>7c1d2e30-5a41-4b52-8c63-9d74e5f6a710</guid><dependencies><dependency>\
         <name>Marsh Core</name><guid>none</guid></dependency></dependencies></manifest>",
    );
    scratch.ok(&["check", "rules", "--base", "data"]).says("missing-guid").says("Marsh Core");
}

/// A language file of `key=text` entries. What follows a second `=` ends the entry's line.
fn strings(entries: &[&str]) -> String {
    let entry = |entry: &&str| {
        let parts: Vec<_> = entry.split('=').chain([""]).collect();
        format!("<string><key>{}</key><text>{}</text></string>{}\n", parts[0], parts[1], parts[2])
    };
    file("strings", &entries.iter().map(entry).collect::<String>())
}

#[test]
fn strings_go_by_their_key() {
    let scratch = Scratch::new();
    scratch.write("base.xml", strings(&["Mud=Mud", "Reed=Reed"]));
    scratch.write("reworded.xml", strings(&["Mud=Mud", "Reed=Tall grass by the water"]));
    let diff = scratch.run(&["diff", "base.xml", "reworded.xml"]).exits(1);
    diff.says("string \"Reed\"").says("1 changed");

    scratch.write("ours.xml", strings(&["Mud=Mud", "Eel=Eel", "Reed=Reed"]));
    scratch.write("theirs.xml", strings(&["Mud=Mud", "Eel=Slippery fish", "Reed=Reed"]));
    scratch.run(&["merge", "base.xml", "ours.xml", "theirs.xml"]).exits(1).says("merge-conflict");

    scratch.write("twice.xml", strings(&["Mud=Mud", "Eel=Eel", "Eel=Slippery fish"]));
    assert_eq!(codes(&scratch.findings("twice.xml")), ["duplicate-key"]);
}

#[test]
fn a_comment_stays_with_its_key_when_strings_are_reworded_and_reordered() {
    let scratch = Scratch::new();
    scratch.write("de.xml", strings(&["A=one two three=<!-- a -->", "B=four five six=<!-- b -->"]));
    scratch.write("new.xml", strings(&["B=one two three", "A=four five six"]));
    scratch.ok(&["convert", "new.xml", "out.xml", "--onto", "de.xml"]);
    let expected = strings(&["B=one two three=<!-- b -->", "A=four five six=<!-- a -->"]);
    assert_eq!(scratch.read("out.xml"), expected);
}

#[test]
#[ignore = "needs the corpus"]
fn the_only_errors_in_a_release_are_effects_that_chummer_lacks() {
    let findings = Scratch::new().findings(&corpus("releases/5.226.0/data"));
    let errors: Vec<_> =
        findings.iter().filter(|found| found["severity"] == "error").cloned().collect();
    assert_eq!(codes(&errors), ["unknown-bonus"; 2]);
}
