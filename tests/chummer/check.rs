//! Mistakes that have really been made in Chummer's data, planted in a fixture one at a time.

use super::with_mentors;
use crate::support::{Scratch, fixture};

fn table(section: &str, item: &str, field: &str, names: &[&str]) -> String {
    let items = names.iter().map(|name| format!("<{item}><{field}>{name}</{field}></{item}>"));
    format!("<{section}>{}</{section}>", items.collect::<String>())
}

/// The fixture, with the files that define its books, skills, powers and qualities.
fn with_neighbours() -> Scratch {
    let scratch = with_mentors();
    let skills = ["Perception", "Swimming", "Palming", "Navigation", "First Aid", "Etiquette"];
    let groups = "<skillgroups><name>Outdoors</name></skillgroups>";
    for (file, content) in [
        ("books", table("books", "book", "code", &["FEN"])),
        ("skills", table("skills", "skill", "name", &skills) + groups),
        ("powers", table("powers", "power", "name", &["Stillness", "Light Body"])),
        ("qualities", table("qualities", "quality", "name", &["Deep Roots"])),
    ] {
        scratch.write(&format!("{file}.xml"), format!("<chummer>{content}</chummer>"));
    }
    scratch
}

/// One replacement gives exactly one finding, with this code and these words.
#[track_caller]
fn check(old: &str, new: &str, code: &str, words: &str) {
    let scratch = with_neighbours();
    scratch.replace("mentors.xml", old, new);
    let findings = scratch.findings("mentors.xml");
    assert_eq!(findings.len(), 1, "{findings:#?}");
    assert_eq!(findings[0]["code"], code);
    assert!(findings[0]["message"].as_str().unwrap().contains(words), "{findings:#?}");
}

fn id_of(name: &str) -> String {
    let mut ir = with_mentors().ok(&["convert", "mentors.xml", "-", "--to", "ir"]).json();
    crate::support::record(&mut ir, name)["key"].as_str().unwrap().to_owned()
}

#[test]
fn the_fixtures_are_clean() {
    with_neighbours().ok(&["check", "mentors.xml"]).says("nothing found");
    Scratch::new().ok(&["check", &fixture("chummer")]).says("nothing found in 3 datasets");
}

#[test]
fn ids_are_present_valid_and_unique() {
    check(&id_of("Otter"), "", "missing-id", "empty");
    check(&id_of("Otter"), "otter-1", "invalid-id", "not a GUID");
    check(&id_of("Otter"), &id_of("Heron").to_uppercase(), "duplicate-id", "`Heron` on line 5");
}

#[test]
fn an_unknown_effect_gets_a_suggestion() {
    let effect = "<damageresistance>2</damageresistance>";
    check(effect, "<damageresistence>2</damageresistence>", "unknown-bonus", "`damageresistance`");
    let run_on = "<livingpersonafirewall>1</livingpersonafirewall>";
    check(effect, run_on, "unknown-bonus", "`firewall` inside `livingpersona`");
}

#[test]
fn names_resolve_in_the_files_beside() {
    let effect = "<damageresistance>2</damageresistance>";
    let list = "<selectskill limittoskill='Palming,Etiquett'/>";
    check(effect, list, "unknown-skill", "did you mean `Etiquette`?");
    check("<name>Perception", "<name>Outdoors", "unknown-skill", "is a skill group");
    check("<name>Stillness", "<name>Stilness", "unknown-power", "`Stillness`");
    let quality = "<addqualities><addquality>Deep Root</addquality></addqualities>";
    check(effect, quality, "unknown-quality", "`Deep Roots`");
    check("<source>FEN", "<source>BOG", "unknown-book", "leaves the record out");
}

#[test]
fn fields_are_present_known_and_single() {
    check("</bonus>\n        </choice>", "</bonus><bonus/></choice>", "repeated-field", "`bonus`");
    check("<page>12</page>", "", "missing-field", "`page`");
    check("<page>", "<hied/><page>", "unknown-field", "`hide`");
    check("<bonus>2</bonus>", "<val>2</val>", "ignored-bonus-child", "calls its amount `bonus`");
    check("<name>Otter", "<name>Heron", "duplicate-name", "line 5");
    check("Stillness</name>", "Reﬂexes</name>", "ligature", "`fl`");
}

#[test]
fn sr4_needs_declared_categories_and_no_ids() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("chummer/sr4/mentors.xml"), "mentors.xml");
    scratch.replace("mentors.xml", "\t\t\t<category>Animal", "<category>Animals");
    let run = scratch.run(&["check", "mentors.xml"]).exits(1).says("undeclared-category");
    run.says("did you mean `Animal`?").says("<category>Animals</category>").says("1 error in");
}

#[test]
fn mismatched_tags_get_a_line_and_a_column() {
    let scratch = with_mentors();
    scratch.replace("mentors.xml", "Heron</name>", "Heron</nmae>");
    scratch.run(&["check", "mentors.xml"]).exits(2).says("mentors.xml:7:18");
}

#[test]
fn a_mentor_where_chummer_does_not_look() {
    let scratch = Scratch::new();
    for (content, advice) in [
        ("<mentor><name>A</name></mentor>", "put it inside `<mentors>`"),
        ("<spirits><mentor><name>A</name></mentor></spirits>", "call this section `<mentors>`"),
        ("<mentors><Mentor><name>A</name></Mentor></mentors>", "call it `<mentor>`"),
    ] {
        scratch.write("custom_mentors.xml", format!("<chummer>{content}</chummer>"));
        scratch.run(&["check", "custom_mentors.xml"]).says(advice);
    }
}
