//! `check --since`, and annotations for a workflow.

use super::{MENTORS, commit, git, repository};
use crate::support::{Run, Scratch, fixture};

/// Mentors, each given as its name and its one bonus.
fn mentors(records: &[(&str, &str)]) -> String {
    let records = records.iter().map(|(name, bonus)| {
        let id = format!("{:08x}-0000-4000-8000-000000000000", name.as_bytes()[0]);
        format!(
            "<mentor><id>{id}</id><name>{name}</name><advantage>A</advantage>\n\
             <disadvantage>D</disadvantage><bonus><{bonus}>1</{bonus}></bonus>\n\
             <source>FEN</source><page>1</page></mentor>\n"
        )
    });
    format!("<chummer><mentors>\n{}</mentors></chummer>", records.collect::<String>())
}

fn records(run: &Run) -> Vec<String> {
    let findings = run.json()["findings"].as_array().unwrap().clone();
    findings.iter().map(|finding| finding["record"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn only_new_findings_count_though_lines_move_and_records_are_renamed() {
    let scratch = Scratch::new();
    scratch.write(
        "old/mentors.xml",
        mentors(&[("Ant", "dodgy"), ("Bee", "dodgy"), ("Cod", "damageresistance")]),
    );
    scratch.write(
        "new/mentors.xml",
        mentors(&[("Cod", "damageresistance"), ("Ant", "dodgy"), ("Bittern", "dodgy")]),
    );
    scratch.run(&["check", "new"]).exits(1);
    scratch.ok(&["check", "new", "--since", "old"]);
    // The same mistake in another record is new, even as an old one is corrected.
    scratch.write(
        "new/mentors.xml",
        mentors(&[("Ant", "damageresistance"), ("Bee", "dodgy"), ("Cod", "dodgy")]),
    );
    for [new, old] in
        [["new", "old"], ["new/mentors.xml", "old/mentors.xml"], ["new/mentors.xml", "old"]]
    {
        let run = scratch.run(&["check", new, "--since", old, "--format", "json"]).exits(1);
        assert_eq!(records(&run), ["Cod"]);
    }
    scratch.run(&["check", "new", "--since", "odl"]).exits(2).says("odl");
}

#[test]
fn annotations_name_the_place_and_keep_users_text_on_one_line() {
    let scratch = Scratch::new();
    scratch.write("a,b/mentors.xml", mentors(&[("Ant 5%\n::stop", "dodgy")]));
    let run = scratch.run(&["check", "./a,b", "--format", "github"]).exits(1);
    assert!(run.stdout.lines().all(|line| line.contains(" file=a%2Cb/mentors.xml,")), "{run:?}");
    run.says("::error file=a%2Cb/mentors.xml,line=4,col=").says("Ant 5%25");
}

#[test]
#[ignore = "needs git"]
fn a_revision_is_checked_at_the_same_paths() {
    let scratch = repository();
    scratch.write(MENTORS, mentors(&[("Ant", "dodgy")]));
    commit(&scratch, "second");
    scratch.ok(&["check", "data", "--since", "second"]);
    scratch.run(&["check", "data", "--since", "first"]).exits(1);
    scratch.write(MENTORS, mentors(&[("Bee", "dodgy"), ("Ant", "dodgy")]));
    scratch.write("more/mentors.xml", mentors(&[("Cod", "dodgy")]));
    let since = |arguments: &[&str]| {
        records(
            &scratch.run(&[&["check", "--format", "json", "--since"], arguments].concat()).exits(1),
        )
    };
    assert_eq!(since(&["HEAD", "data", "more"]), ["Bee", "Cod"]);
    assert_eq!(since(&["HEAD", "more"]), ["Cod"]);
    git(&scratch, &["mv", "data", "moved"]);
    assert_eq!(since(&["HEAD:data", "moved"]), ["Bee"]);
    scratch.run(&["check", "moved", "--since", "third"]).exits(2).says("unknown-revision");
}

#[test]
fn a_file_that_cannot_be_read_is_known_only_while_it_is_unchanged() {
    let scratch = Scratch::new();
    for folder in ["old", "new"] {
        scratch.copy(&fixture("renaming/data"), folder);
        scratch.write(&format!("{folder}/mentors.xml"), "<chummer><mentors></chummer>");
    }
    scratch.ok(&["check", "new", "--since", "old"]);
    scratch.write("new/mentors.xml", "<chummer><mentors><mentor/></chummer>");
    scratch.run(&["check", "new", "--since", "old"]).exits(2).says("malformed-xml");
}
