//! `check --base`, and what `diff --layers --lang` adds.

use serde_json::Value;

use super::{install, mentors};
use crate::support::{Scratch, corpus, fixture};

fn findings(scratch: &Scratch, folder: &str, base: &str) -> Vec<Value> {
    let run = scratch.run(&["check", folder, "--base", base, "--format", "json"]);
    run.json()["findings"].as_array().unwrap().clone()
}

fn codes(scratch: &Scratch, folder: &str) -> Vec<String> {
    let findings = findings(scratch, folder, "data");
    findings.iter().map(|finding| finding["code"].as_str().unwrap().to_owned()).collect()
}

/// Asserts the codes of the findings on a folder with this one file.
#[track_caller]
fn check(name: &str, content: &str, expected: &[&str]) {
    let scratch = install();
    scratch.write(&format!("rules/{name}"), content);
    assert_eq!(codes(&scratch, "rules"), expected, "{content}");
}

#[track_caller]
fn amend(records: &str, expected: &[&str]) {
    check("amend_mentors.xml", &mentors(records), expected);
}

fn eel(id: &str, source: &str) -> String {
    let texts = "<name>Eel</name><advantage>A</advantage><disadvantage>D</disadvantage>";
    mentors(&format!(
        "<mentor><id>{id}</id>{texts}<source>{source}</source><page>1</page></mentor>"
    ))
}

const FREE_ID: &str = "5d8e1b07-3c2a-4f69-b4d0-a61f7e93c825";
const HERONS_ID: &str = "16887fce-a35a-5b5c-9864-e2fefe4073c3";

#[test]
fn a_section_that_two_rules_reject_is_reported_once() {
    let misplaced = eel(FREE_ID, "SR5").replace("mentors>", "paragons>");
    check("custom_mentors.xml", &misplaced, &["unknown-section"]);
}

#[test]
fn sound_amends_have_no_findings() {
    amend("<mentor><name>Moth</name><hide/></mentor>", &[]);
    amend("<mentor><name>Otter</name><bonus><composure>1</composure></bonus></mentor>", &[]);
    amend("<mentor xpathfilter=''><hide/></mentor>", &[]);
    amend(
        "<mentor><bonus><specificskill xpathfilter=\"name='First Aid'\"><bonus>1</bonus></specificskill></bonus></mentor>",
        &[],
    );
}

#[test]
fn each_mistake_in_an_amend_has_one_finding() {
    amend("<mentor><name>Eel</name><page>1</page><hide/></mentor>", &["amend-no-target"]);
    amend("<mentor amendoperation='remove'><name>Eel</name></mentor>", &["amend-no-target"]);
    amend("<mentor xpathfilter='page = 1'><hide/></mentor>", &["filter-matches-nothing"]);
    amend("<mentor xpathfilter='page = '><hide/></mentor>", &["bad-filter"]);
    amend("<mentor><hide/></mentor>", &["amend-no-key"]);
    amend("<mentor><hide amendoperation='addnode'/></mentor>", &["amend-no-key"]);
    amend(
        "<mentor><name>Otter</name><choices><choice><bonus/></choice></choices></mentor>",
        &["amend-no-key"],
    );
    amend("<mentor xpathfilter='page = 12'><page>1</page><hide/></mentor>", &["amend-loses-key"]);
    amend(
        "<mentor><name>Moth</name><page amendoperation='replce'>1</page></mentor>",
        &["unknown-operation"],
    );
    amend(
        "<mentor><name>Moth</name><page amendoperaton='remove'>1</page></mentor>",
        &["ignored-control"],
    );
    amend(
        "<mentor><name>Moth</name><page amendoperation='regexreplace' regexpattern='('/></mentor>",
        &["bad-pattern"],
    );
    amend(
        "<mentor><name>Moth</name><source amendoperation='remove'/></mentor>",
        &["missing-field"],
    );
    amend("<!-- nothing yet -->", &["amend-wipes-section"]);
}

#[test]
fn amends_that_do_more_or_less_than_they_seem_to() {
    let otter = |edit| format!("<mentor><name>Otter</name>{edit}</mentor>");
    let removal = "<choices><choice amendoperation='remove'>Adept</choice></choices>";
    amend(&otter(removal), &["amend-no-key"]);
    let idle = "<advantage amendoperation='regexreplace' regexpattern='zzz'>y</advantage>";
    amend(&otter(idle), &["pattern-matches-nothing"]);
    amend(&otter(&idle.replace("zzz", "e")), &[]);
}

#[test]
fn a_record_in_the_wrong_place_is_told_the_right_one() {
    let record = "<mentor><name>Otter</name><page>1</page></mentor>";
    for (name, content, advice) in [
        ("custom", format!("<spirits>{record}</spirits>"), "its records are in `<mentors>`"),
        ("custom", format!("<Mentors>{record}</Mentors>"), "did you mean `<mentors>`?"),
        ("custom", record.to_owned(), "put it inside `<mentors>`"),
        ("amend", record.to_owned(), "put it inside `<mentors>`"),
    ] {
        let scratch = install();
        scratch
            .write(&format!("rules/{name}_mentors.xml"), format!("<chummer>{content}</chummer>"));
        scratch.run(&["check", "rules", "--base", "data"]).says(advice);
    }
}

#[test]
fn a_release_that_renames_a_field_or_drops_a_file_breaks_its_amends() {
    let scratch = install();
    let amend = format!("<mentor><id>{HERONS_ID}</id><page>1</page><hide/></mentor>");
    for (folder, file, content) in
        [("A", "amend", mentors(&amend)), ("B", "override", mentors(&amend))]
    {
        scratch.write(&format!("all/{folder}/{file}_mentors.xml"), content);
        scratch.write(&format!("all/{folder}/manifest.xml"), "<manifest/>");
    }
    let renamed = scratch.read("data/mentors.xml").replace("<page>12</page>", "<p>12</p>");
    scratch.write("next/mentors.xml", renamed);
    let run = scratch.run(&["diff", "data", "next", "--layers", "all", "--format", "json"]);
    let mut found = run.json()["findings"].as_array().unwrap().clone();
    found.retain(|finding| finding["code"] != "overridden-change");
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!([&found[0]["code"], &found[0]["record"]], ["amend-no-target", "Heron"]);
    scratch.write("empty/notes.md", "");
    scratch.run(&["diff", "data", "empty", "--layers", "all"]).says("has no mentors.xml");
    scratch.ok(&["layer", "apply", "data/mentors.xml", "all"]).says("every folder in all");
}

#[test]
fn records_and_files_that_are_dropped_are_named() {
    check("custom_mentors.xml", &eel(FREE_ID, "FEN"), &[]);
    check("custom_mentors.xml", &eel(HERONS_ID, "FEN"), &["custom-dropped"]);
    check("custom_mentors.xml", &eel(&HERONS_ID.to_uppercase(), "FEN"), &["duplicate-id"]);
    check("override_mentors.xml", &eel(FREE_ID, "FEN"), &["override-no-target"]);
    check("custom_mentor.xml", &eel(FREE_ID, "FEN"), &["never-loaded"]);
    check(
        "custom_mentors.xml",
        &format!("<!DOCTYPE chummer>{}", eel(FREE_ID, "FEN")),
        &["never-loaded"],
    );
    check("custom_mentors.xml", "<Chummer/>", &["wrong-root"]);
    check("custom_gear.xml", "<chummer/>", &["not-tried"]);
    let section = eel(FREE_ID, "FEN").replace("<mentors>", "<mentors amendoperation='addnode'>");
    check("amend_mentors.xml", &section, &["duplicate-section"]);
}

#[test]
fn a_book_code_is_looked_up_in_the_layered_books() {
    let scratch = install();
    let books =
        |code| format!("<chummer><books><book><code>{code}</code></book></books></chummer>");
    scratch.write("data/books.xml", books("FEN"));
    scratch.write("rules/custom_mentors.xml", eel(FREE_ID, "HOME"));
    assert_eq!(codes(&scratch, "rules"), ["unknown-book"]);
    scratch.write("rules/custom_books.xml", books("HOME"));
    assert_eq!(findings(&scratch, "rules", "data/mentors.xml"), [] as [Value; 0]);
}

#[test]
fn a_copied_manifest_is_found() {
    let scratch = install();
    scratch.copy(&fixture("layer/Marsh Rules"), "customdata/first");
    assert_eq!(codes(&scratch, "customdata"), [""; 0]);
    scratch.copy(&fixture("layer/Marsh Rules"), "customdata/second");
    assert_eq!(codes(&scratch, "customdata"), ["duplicate-guid"]);
    assert_eq!(codes(&scratch, "customdata/first"), ["duplicate-guid"]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_layer_is_told_which_mentors_it_no_longer_finds() {
    let folder = corpus("chummer/sr5/customdata/Delnar Skills Remake");
    let findings = findings(&Scratch::new(), &folder, &corpus("chummer/sr5/data"));
    let lost = findings
        .iter()
        .filter(|finding| finding["message"].as_str().unwrap().contains("`<mentor/>`"));
    let mut lost: Vec<_> = lost.map(|finding| finding["record"].as_str().unwrap()).collect();
    lost.sort_unstable();
    assert_eq!(lost, ["Blacksmith", "Dachshund", "Electro Marten", "Klabautermann", "Luna"]);
}

#[test]
fn a_release_is_blamed_only_for_what_it_breaks() {
    let scratch = install();
    scratch.copy(&fixture("chummer/v2/mentors.xml"), "new/mentors.xml");
    scratch.replace("new/mentors.xml", "for Detection spells", "for all Detection spells");
    scratch.replace("new/mentors.xml", "<name>Heron", "<name>Grey Heron");
    let [marsh, old, german] = ["Marsh Rules", "Old Rules", "de-de_data.xml"]
        .map(|name| fixture(&format!("layer/{name}")));
    for [was, now] in [["data/mentors.xml", "new/mentors.xml"], ["data", "new"]] {
        let diff =
            ["diff", was, now, "--format", "json", "--layers", &marsh, &old, "--lang", &german];
        let report = scratch.run(&diff).exits(1).json();
        let found = report["findings"].as_array().unwrap().iter();
        let found: Vec<_> = found
            .map(|finding| ["code", "record"].map(|key| finding[key].as_str().unwrap()))
            .collect();
        let orphan = "orphaned-translation";
        assert_eq!(found, [["amend-no-target", "Moth"], [orphan, "Heron"], [orphan, "Leech"]]);
    }
}
