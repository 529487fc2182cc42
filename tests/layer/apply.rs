//! `layer apply`.

use std::path::Path;

use super::{data, install, mentors};
use crate::support::{Scratch, changed_lines, corpus, files_under, fixture};

const APPLY: [&str; 4] = ["layer", "apply", "data/mentors.xml", "rules"];

#[test]
#[ignore = "needs the corpus"]
fn every_small_case_gives_chummers_result() {
    let scratch = Scratch::new();
    let all = scratch.json(&corpus("chummer/layering-cases.json"));
    scratch.write("mentors.xml", all["base"].as_str().unwrap());
    let cases = all["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 47);
    for (number, case) in cases.iter().enumerate() {
        let text = |key: &str| case[key].as_str().unwrap();
        scratch.write(&format!("{number}/{}_mentors.xml", text("kind")), text("layer"));
        let run = scratch.run(&["layer", "apply", "mentors.xml", &number.to_string()]);
        let run = run.exits(i32::from(case["error_shown"] == true));
        assert_eq!(data(&run.stdout), data(text("result")), "{}", text("name"));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_real_layer_gives_chummers_result() {
    let scratch = Scratch::new();
    let results = files_under(&corpus("chummer/layered"), ".xml");
    assert_eq!(results.len(), 12);
    for result in results {
        let inside = Path::new(&result).strip_prefix(corpus("chummer/layered")).unwrap();
        let base = corpus(&format!("chummer/sr5/data/{}", inside.file_name().unwrap().display()));
        let folder = corpus(&format!("chummer/{}", inside.parent().unwrap().display()));
        let run = scratch.ok(&["layer", "apply", &base, &folder]);
        assert_eq!(data(&run.stdout), data(&scratch.read(&result)), "{result}");
    }
}

#[test]
fn the_result_keeps_the_layout_of_the_base() {
    let scratch = install();
    let base = scratch.read("data/mentors.xml").replace('\n', "\r\n");
    scratch.write("data/mentors.xml", &base);
    scratch.copy(&fixture("layer/Marsh Rules"), "rules");
    let result = scratch.ok(&APPLY).stdout;
    assert_eq!(changed_lines(&base, &result), (9, 1));
    assert!(result.contains("<page>18</page>\r\n      <hide />\r\n"));
}

#[test]
fn folders_go_in_turn_and_in_each_overrides_then_customs_then_amends() {
    let scratch = install();
    let add = |text| {
        mentors(&format!(
            "<mentor><name>Eel</name><page amendoperation='append'>{text}</page></mentor>"
        ))
    };
    scratch.write("rules/AMEND_a_mentors.xml", add("a"));
    scratch.write("rules/deep/amend_mentors.xml", add("b"));
    scratch.write(
        "rules/custom_mentors.xml",
        mentors("<mentor><name>Eel</name><page>0</page></mentor>"),
    );
    scratch.write("rules/override_mentors.xml", mentors("<mentor><name>Eel</name></mentor>"));
    scratch.write("rules/amendments_mentors.xml", add("never"));
    scratch.write("later/amend_mentors.xml", add("c"));
    scratch.ok(&[&APPLY[..], &["later"]].concat()).says("<page>0abc</page>");
}

#[test]
fn a_data_folder_is_written_whole() {
    let scratch = install();
    scratch.write("data/books.xml", "<chummer><books/></chummer>");
    scratch.copy(&fixture("layer/Marsh Rules"), "rules");
    scratch.ok(&["layer", "apply", "data", "rules", "-o", "out"]);
    assert_eq!(scratch.read("out/books.xml"), scratch.read("data/books.xml"));
    assert_eq!(scratch.read("out/mentors.xml"), scratch.ok(&APPLY).stdout);
    scratch.run(&["layer", "apply", "data", "rules", "-o", "data"]).exits(2).says("needs-force");
}

#[test]
fn a_broken_filter_ends_its_file_and_keeps_the_edits_before_it() {
    let scratch = install();
    let page =
        |filter, page| format!("<mentor xpathfilter=\"{filter}\"><page>{page}</page></mentor>");
    let amends = [page("1", "first"), page("name = 'Otter", "second"), page("3", "third")];
    scratch.write("rules/amend_a_mentors.xml", mentors(&amends.concat()));
    scratch.write("rules/amend_b_mentors.xml", "<chummer><mentors></chummer>");
    scratch.write("rules/amend_c_mentors.xml", mentors(&page("4", "fourth")));
    let result = scratch.run(&APPLY).exits(1).says("bad-filter").says("malformed-xml").stdout;
    let applied =
        ["first", "second", "third", "fourth"].map(|word| result.contains(&format!(">{word}<")));
    assert_eq!(applied, [true, false, false, true]);
}

#[test]
fn what_has_no_known_result_writes_nothing() {
    let doubling = "<page amendoperation='regexreplace' regexpattern='^'>$_$_$_$_$_$_$_</page>";
    for (amend, code) in [
        ("<mentor xpathfilter=\"lang('en')\"><hide/></mentor>".to_owned(), "unsupported-amend"),
        (
            "<mentor><page amendoperation='regexreplace' regexpattern='1(?=2)'/></mentor>"
                .to_owned(),
            "unsupported-amend",
        ),
        (
            "<mentor xpathfilter='//*[//*[//*[//*[//*[//x]]]]]'><hide/></mentor>".to_owned(),
            "too-costly",
        ),
        (format!("<mentor xpathfilter='1'>{}</mentor>", doubling.repeat(40)), "too-large"),
    ] {
        let scratch = install();
        scratch.write("rules/amend_mentors.xml", mentors(&amend));
        scratch
            .run(&[&APPLY[..], &["-o", "out.xml"]].concat())
            .exits(2)
            .says(code)
            .says("amend_mentors.xml:1:");
        assert!(!scratch.path("out.xml").exists());
    }
}
