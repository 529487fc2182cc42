//! The summary, the report's three formats, and `--strict`.

use super::*;

#[test]
fn the_summary_counts_by_field() {
    let run = migrate(&small(), "mentors.xml", &UNIFORGE, &[]);
    let expected = "\
arrived: 1 record, with category, advantage, disadvantage, choices, required, source, page
chummer:sr5 to uniforge:xml: 3 dropped and 1 approximated
  1 dropped       bonus    uniforge has no place for it
  1 dropped       choices  uniforge has no place for it
  1 dropped       id       uniforge has no place for it
  1 approximated  choices  a choice has become a part of the text
";
    assert!(run.stderr.starts_with(expected), "{}", run.stderr);
}

#[test]
fn strict_writes_nothing_and_exits_with_1() {
    let scratch = small();
    let before = scratch.snapshot(".");
    let arguments =
        ["convert", "mentors.xml", "out.txt", "--to", "effects", "--strict", "--report", "r.md"];
    scratch.run(&arguments).exits(1).says("lossy").says("advantage");
    assert!(scratch.snapshot(".") == before);
}

#[test]
fn text_stays_text_in_markdown_and_html() {
    let scratch = small();
    scratch.replace("mentors.xml", "never backs down", "&lt;script&gt; | *x*");
    for report in ["r.md", "r.html"] {
        scratch.ok(&["convert", "mentors.xml", "out.txt", "--to", "effects", "--report", report]);
    }
    assert_holds(
        &scratch,
        "r.md",
        r"| Stoat | disadvantage | dropped | Stoat &lt;script> \| \*x\*. |",
    );
    let page = scratch.read("r.html");
    assert!(page.contains("script") && !page.contains("<script"));
}

#[test]
fn a_report_needs_a_known_extension_and_a_file_of_its_own() {
    let scratch = small();
    let with = |report| {
        scratch
            .run(&["convert", "places.json", "out.txt", "--to", "effects", "--report", report])
            .exits(2)
    };
    with("r.doc").says("wrong-extension");
    with("./places.en.json").says("same-file");
    assert!(!scratch.path("out.txt").exists());
}

#[test]
fn a_conversion_with_nothing_to_translate_has_an_empty_report() {
    let scratch = small();
    scratch.ok(&["convert", "mentors.xml", "copy.xml", "--report", "report.json", "--strict"]);
    assert!(report(&scratch).is_empty());
}

#[test]
fn data_without_names_is_refused() {
    let scratch = Scratch::new();
    scratch.write("empty.xml", "<chummer><mentors /></chummer>");
    scratch
        .run(&["convert", "empty.xml", "out.txt", "--to", "effects"])
        .exits(2)
        .says("nothing-to-convert");
}

#[test]
fn an_alternative_that_is_left_alone_is_reported_as_stricter() {
    let scratch = Scratch::new();
    let required =
        "<required><oneof><quality>Q</quality><metatype>Elf</metatype></oneof></required>";
    let mentor = format!("<mentor><name>A</name>{required}</mentor>");
    scratch.write("m.xml", format!("<chummer><mentors>{mentor}</mentors></chummer>"));
    scratch.ok(&["convert", "m.xml", "u.csv", "--to", "uniforge", "--report", "r.md"]);
    let report = scratch.read("r.md");
    assert!(report.contains("dropped | Elf") && report.contains("stricter"), "{report}");
    assert!(!report.contains("dropped | Q"), "{report}");
}
