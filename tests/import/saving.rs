//! Tables as spreadsheets of other countries save them.

use super::*;

#[test]
fn a_file_that_is_not_unicode_is_named_and_can_be_given_its_encoding() {
    let scratch = Scratch::new();
    scratch.write("in.csv", b"name,advantage,disadvantage,source,page\n\xAFuraw,a,b,SG,1\n");
    scratch.ok(&["show", "in.csv"]).says("was read as Windows-1252").says("--encoding");
    let run = scratch.ok(&["show", "in.csv", "--encoding", "windows-1250"]).says("Żuraw");
    assert!(!run.stderr.contains("1252"), "{}", run.stderr);
    scratch.run(&["show", "in.csv", "--encoding", "klingon"]).exits(2).says("klingon");
}

#[test]
fn a_csv_with_another_delimiter_reads_back() {
    let scratch = Scratch::new();
    scratch.copy(&fixture("chummer/v1/mentors.xml"), "mentors.xml");
    scratch.ok(&["convert", "mentors.xml", "out.csv", "--delimiter", ";"]);
    assert!(scratch.read("out.csv").contains("id;name;"));
    scratch.ok(&["convert", "out.csv", "mentors.xml"]).says("up to date");
    for [output, delimiter] in [["out.xlsx", ";"], ["other.csv", "x"]] {
        let arguments = ["convert", "mentors.xml", output, "--delimiter", delimiter];
        scratch.run(&arguments).exits(2).says("bad-delimiter");
    }
}

#[test]
fn whole_rows_in_one_column_are_explained() {
    let scratch = with_table("\"name,advantage,page\";\n\"Wren,Sings,1\";\n");
    scratch.run(&["convert", "in.csv", "mentors.xml"]).exits(2).says("all in column A");
}

#[test]
fn blanks_after_the_delimiter_do_not_reach_uniforge_xml() {
    let scratch = with_table("Level, Metaphysic\n3, Ember Call\n");
    scratch.ok(&["convert", "in.csv", "out.xml", "--strict"]);
    assert_holds(&scratch, "out.xml", &["<name>Ember Call</name>"]);
}
