//! `layer make`.

use proptest::prelude::*;

use super::{install, mentors};
use crate::support::{Scratch, corpus, fixture, record};

const MAKE: [&str; 6] = ["layer", "make", "data/mentors.xml", "edited.xml", "-o", "rules"];

/// Makes a layer and applies it, which must give the data of `edited`.
#[track_caller]
fn round_trip(scratch: &Scratch, base: &str, edited: &str) {
    scratch.ok(&["layer", "make", base, edited, "-o", "rules"]);
    let applied = scratch.ok(&["layer", "apply", base, "rules", "-o", "applied.xml"]);
    assert!(!applied.stderr.contains("mistake"), "{edited}: {}", applied.stderr);
    scratch.ok(&["diff", "applied.xml", edited]);
}

fn names(scratch: &Scratch) -> Vec<String> {
    scratch.snapshot("rules").into_iter().map(|(name, _)| name).collect()
}

fn with_second_edition() -> Scratch {
    let scratch = install();
    scratch.copy(&fixture("chummer/v2/mentors.xml"), "edited.xml");
    scratch
}

#[test]
#[ignore = "needs the corpus"]
fn every_step_of_the_history_becomes_a_layer() {
    /// Each mentor's data, whatever the order of the mentors and of their named fields.
    fn records(xml: &str) -> Vec<String> {
        fn write(node: roxmltree::Node<'_, '_>) -> String {
            let mut fields: Vec<_> = node.children().filter(|child| child.is_element()).collect();
            if !node.has_tag_name("bonus") {
                fields.sort_by_key(|field| field.tag_name().name());
            }
            let texts =
                node.children().filter(|child| child.is_text()).filter_map(|child| child.text());
            let text: String = texts.filter(|text| !text.trim().is_empty()).collect();
            let attributes =
                node.attributes().map(|attribute| (attribute.name(), attribute.value()));
            let attributes: std::collections::BTreeSet<_> = attributes.collect();
            let fields: String = fields.into_iter().map(write).collect();
            format!("<{:?} {attributes:?}>{text}{fields}</>", node.tag_name().name())
        }
        let document = roxmltree::Document::parse(xml).unwrap();
        let all = document.descendants().filter(|node| node.has_tag_name("mentor"));
        let mut records: Vec<_> = all.map(write).collect();
        records.sort();
        records
    }
    let pairs = Scratch::new().read(&corpus("chummer/history/expected-diffs.jsonl"));
    assert_eq!(pairs.lines().count(), 64);
    for line in pairs.lines() {
        let pair: serde_json::Value = serde_json::from_str(line).unwrap();
        let path =
            |side: &str| corpus(&format!("chummer/history/{}", pair[side].as_str().unwrap()));
        let (scratch, old, new) = (Scratch::new(), path("old"), path("new"));
        scratch.ok(&["layer", "make", &old, &new, "-o", "rules", "--allow-errors"]);
        let applied = scratch.ok(&["layer", "apply", &old, "rules"]);
        assert!(!applied.stderr.contains("mistake"), "{new}: {}", applied.stderr);
        assert!(records(&applied.stdout) == records(&scratch.read(&new)), "{new}");
    }
}

#[test]
fn the_layer_holds_only_what_changed() {
    let scratch = with_second_edition();
    round_trip(&scratch, "data/mentors.xml", "edited.xml");
    assert_eq!(names(&scratch), ["amend_mentors.xml", "custom_mentors.xml", "manifest.xml"]);
    let amend = scratch.read("rules/amend_mentors.xml");
    assert_eq!(amend.matches("amendoperation").count(), 5, "{amend}");
    assert!(amend.contains("<!-- Heron -->") && !amend.contains("Otter"));
    assert!(scratch.read("rules/custom_mentors.xml").contains("Kingfisher"));
    scratch.ok(&["check", "rules", "--base", "data"]).says("nothing found");
}

#[test]
fn a_key_may_change_in_several_places() {
    let scratch = Scratch::new();
    let file = |text| mentors(&format!("<mentor><name><a>{text}</a><b>{text}</b></name></mentor>"));
    scratch.write("mentors.xml", file("old"));
    scratch.write("edited.xml", file("new"));
    round_trip(&scratch, "mentors.xml", "edited.xml");
}

#[test]
fn an_amend_whose_target_is_gone_does_no_harm() {
    let scratch = with_second_edition();
    scratch.ok(&MAKE);
    scratch.write("later/mentors.xml", mentors("<mentor><name>Eel</name></mentor>"));
    let result = scratch.ok(&["layer", "apply", "later/mentors.xml", "rules"]).stdout;
    assert_eq!(result.matches("<mentor").count() - result.matches("<mentors").count(), 2);
}

#[test]
fn the_copy_may_be_an_ir_file_and_the_base_a_folder() {
    let scratch = install();
    scratch.ok(&["convert", "data/mentors.xml", "copy.lore.json"]);
    scratch.edit_json("copy.lore.json", |ir| record(ir, "Moth")["fields"]["page"] = "99".into());
    scratch.ok(&["layer", "make", "data", "copy.lore.json", "-o", "rules"]);
    scratch.ok(&["layer", "apply", "data", "rules"]).says("<page>99</page>");
}

#[test]
fn a_table_leaves_alone_the_columns_that_it_lacks() {
    let scratch = install();
    let rows = "Heron,1,FEN\nOtter,15,FEN\nMoth,18,FEN\nLeech,21,FEN\nBog Oak,23,FEN\n";
    scratch.write("pages.csv", format!("name,page,source\n{rows}"));
    scratch.ok(&["layer", "make", "data/mentors.xml", "pages.csv", "-o", "rules"]);
    let layered = scratch.ok(&["layer", "apply", "data/mentors.xml", "rules"]).stdout;
    assert_eq!(layered, scratch.read("data/mentors.xml").replace(">12<", ">1<"));
}

#[test]
fn a_row_without_an_id_gets_the_same_one_each_time() {
    let scratch = install();
    scratch.copy(&fixture("layer/edited.xlsx"), "edited.xlsx");
    let make = ["layer", "make", "data", "edited.xlsx", "-o", "rules"];
    scratch.ok(&make).says("1 record added, 1 record changed, 1 record removed");
    scratch.ok(&make).says("up to date");
    scratch.copy(&fixture("chummer/v2/mentors.xml"), "data/mentors.xml");
    scratch.ok(&make).says("those changes stay");
}

#[test]
fn making_it_again_keeps_the_guid_and_leaves_nothing_stale() {
    let scratch = with_second_edition();
    scratch.ok(&MAKE);
    scratch.ok(&MAKE).says("up to date");
    scratch.replace("rules/manifest.xml", "1.0", "1.1");
    scratch.write("rules/custom_books.xml", "<chummer/>");
    let manifest = scratch.read("rules/manifest.xml");
    scratch.write("edited.xml", scratch.read("data/mentors.xml").replace(">12<", ">13<"));
    scratch.ok(&MAKE).says("removed custom_mentors.xml");
    assert_eq!(names(&scratch), ["amend_mentors.xml", "custom_books.xml", "manifest.xml"]);
    assert_eq!(scratch.read("rules/manifest.xml"), manifest);
}

#[test]
fn work_done_by_hand_needs_force() {
    for file in ["rules/amend_mentors.xml", "rules/more/amend_own_mentors.xml"] {
        let scratch = with_second_edition();
        scratch.ok(&MAKE);
        let made = scratch.snapshot("rules");
        scratch.write(file, scratch.read("rules/amend_mentors.xml") + "<!-- mine -->");
        let edited = scratch.snapshot("rules");
        scratch.run(&MAKE).exits(2).says("needs-force");
        assert_eq!(scratch.snapshot("rules"), edited);
        scratch.ok(&[&MAKE[..], &["--force"]].concat());
        assert_eq!(scratch.snapshot("rules"), made);
    }
}

#[test]
fn a_folder_from_the_first_release_is_still_known_as_ours() {
    let scratch = with_second_edition();
    scratch.copy(&fixture("frozen/v1/layer"), "rules");
    scratch.ok(&MAKE);
    scratch.replace("rules/amend_mentors.xml", "\"loreport\": 1", "\"loreport\": 2");
    scratch.run(&MAKE).exits(2).says("newer-version");
}

#[test]
fn what_no_layer_can_do_is_named() {
    let scratch = install();
    let base = scratch.read("data/mentors.xml");
    scratch.write("edited.xml", base.replace("<page>12", "<page isidnode='True'>12"));
    scratch.run(&MAKE).exits(1).says("for instructions").says("\"Heron\"").says("page");
    assert!(!scratch.path("rules").exists());
    scratch.write("edited.xml", base.replace("<chummer>", "<chummer xmlns=''>"));
    scratch.ok(&MAKE).says("left out: the change to the attributes of `<chummer>`");
}

#[test]
fn a_layer_or_another_table_is_no_edited_copy() {
    let scratch = install();
    for name in ["custom_mentors.xml", "paragons.xml"] {
        scratch.copy(&fixture("chummer/v2/mentors.xml"), name);
        scratch
            .run(&["layer", "make", "data/mentors.xml", name, "-o", "rules"])
            .exits(2)
            .says("not-a-base");
    }
}

#[test]
fn another_table_is_known_by_its_content_too() {
    let scratch = install();
    scratch.write("edited.xml", "<chummer><books><book><code>A</code></book></books></chummer>");
    scratch.run(&MAKE).exits(2).says("a copy of books.xml");
}

#[test]
fn a_copied_id_is_refused_and_an_old_edition_is_mentioned() {
    let scratch = install();
    let base = scratch.read("data/mentors.xml");
    let leech = base.split_inclusive("</mentor>\n").find(|piece| piece.contains("Leech")).unwrap();
    scratch.write(
        "edited.xml",
        base.replace(leech, &(leech.to_owned() + &leech.replace("Leech", "Eel"))),
    );
    scratch.run(&MAKE).exits(1).says("error[duplicate-id]").says("--> edited.xml:");
    for name in ["data/mentors.xml", "edited.xml"] {
        scratch.copy(&fixture("chummer/sr4/mentors.xml"), name);
    }
    scratch.ok(&MAKE).says("this is SR4 data");
}

/// Few tags and fewer values, so that keys collide, repeat, go missing and need quoting.
fn element(depth: u32) -> BoxedStrategy<String> {
    let tag = prop::sample::select(vec!["id", "name", "bonus", "choice", "page"]);
    let attribute = prop::sample::select(vec!["", "", "", " set='1'", " set='2'"]);
    let text = prop::sample::select(vec!["", "a", "b", " a", "'", "'\"", "&amp;amp;"]);
    let text = text.prop_map(str::to_owned).boxed();
    let content =
        if depth == 0 { text } else { prop_oneof![text, some(element(depth - 1))].boxed() };
    (tag, attribute, content)
        .prop_map(|(tag, set, inside)| format!("<{tag}{set}>{inside}</{tag}>"))
        .boxed()
}

fn some(elements: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    prop::collection::vec(elements, 0..4).prop_map(|all| all.concat())
}

fn file() -> impl Strategy<Value = String> {
    let mentor = some(element(2)).prop_map(|fields| format!("<mentor>{fields}</mentor>"));
    let category = "[abc]".prop_map(|name| format!("<category>{name}</category>"));
    let section = prop_oneof![
        3 => some(mentor).prop_map(|all| format!("<mentors>{all}</mentors>")),
        1 => some(category).prop_map(|all| format!("<categories>{all}</categories>")),
    ];
    some(section).prop_map(|sections| format!("<chummer>{sections}</chummer>"))
}

proptest! {
    #![proptest_config(crate::support::laws::seeded(100))]

    #[test]
    fn any_file_can_be_turned_into_any_other(base in file(), edited in file()) {
        let scratch = Scratch::new();
        scratch.write("mentors.xml", base);
        scratch.write("edited.xml", edited);
        scratch.ok(&["layer", "make", "mentors.xml", "edited.xml", "-o", "rules", "--force", "--allow-errors"]);
        scratch.ok(&["layer", "apply", "mentors.xml", "rules", "-o", "applied.xml"]);
        scratch.ok(&["diff", "applied.xml", "edited.xml"]);
    }
}
