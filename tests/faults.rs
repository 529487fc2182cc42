//! Limits, full disks and other trouble from outside.

use std::fs;

use crate::chummer::with_mentors;
use crate::support::{Scratch, fixture};

#[test]
fn limits_are_refused_by_name() {
    let scratch = Scratch::new();
    fs::File::create(scratch.path("huge.xml")).unwrap().set_len((256 << 20) + 1).unwrap();
    scratch.write("deep.xml", format!("<chummer>{}", "<a>".repeat(100_000)));
    scratch.write("deep.json", "[".repeat(100_000) + &"]".repeat(100_000));
    scratch.write("deep.lore.json", "[".repeat(100_000) + &"]".repeat(100_000));
    scratch.write("laughs.xml", "<!DOCTYPE chummer [<!ENTITY a 'ha'>]><chummer>&a;</chummer>");
    for (file, limit) in [
        ("huge.xml", "256 MiB"),
        ("deep.xml", "128 levels"),
        ("deep.json", "128 levels"),
        ("deep.lore.json", "128 levels"),
        ("laughs.xml", "entities"),
    ] {
        scratch.run(&["show", file]).exits(2).says(limit).says(file);
    }
}

#[test]
fn nesting_at_the_limit_works_in_every_command() {
    let scratch = Scratch::new();
    let nested = |text| {
        let (open, close) = ("<bonus>".repeat(124), "</bonus>".repeat(124));
        format!(
            "<chummer><mentors><mentor><id>1</id>{open}<a>{text}</a>{close}</mentor></mentors></chummer>"
        )
    };
    scratch.write("old.xml", nested("x"));
    scratch.write("new.xml", nested("y"));
    scratch.ok(&["convert", "old.xml", "old.lore.json"]);
    assert_eq!(scratch.ok(&["merge", "old.xml", "old.lore.json", "new.xml"]).stdout, nested("y"));
    crate::support::laws::patches_both_ways(&scratch, "old.xml", "new.xml");
}

#[test]
fn a_read_only_target_is_left_alone() {
    let scratch = with_mentors();
    let mut permissions = fs::metadata(scratch.path("mentors.xml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path("mentors.xml"), permissions).unwrap();
    let before = scratch.snapshot("");
    let run = scratch.run(&["convert", &fixture("chummer/v2/mentors.xml"), "mentors.xml"]);
    run.exits(2).says("read-only");
    assert_eq!(scratch.snapshot(""), before);
}

#[test]
fn a_report_never_replaces_its_input() {
    let scratch = with_mentors();
    let before = scratch.snapshot("");
    for command in ["show", "check", "verify"] {
        scratch
            .run(&[command, "mentors.xml", "-o", "./mentors.xml"])
            .exits(2)
            .says("its own input");
    }
    assert_eq!(scratch.snapshot(""), before);
}

#[test]
fn awkward_paths_work() {
    let scratch = with_mentors();
    scratch.ok(&["convert", "mentors.xml", "Données de jeu/Été.LORE.JSON"]);
    scratch.ok(&["convert", "Données de jeu/Été.LORE.JSON", "a b/MENTORS.XML"]);
    assert_eq!(scratch.bytes("a b/MENTORS.XML"), scratch.bytes("mentors.xml"));
    scratch.run(&["show", "missing.xml"]).exits(2).says("missing.xml");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let scratch = with_mentors();
    scratch.copy("mentors.xml", "new.xml");
    scratch.replace("new.xml", "<name>Heron</name>", "<name>\u{9B}2J\u{202E}</name><name/>");
    for command in
        [&["diff", "mentors.xml", "new.xml"][..], &["show", "new.xml"], &["check", "new.xml"]]
    {
        let run = scratch.run(command).says("<U+009B>");
        assert!(!run.stdout.contains(['\u{9B}', '\u{202E}']), "{}", run.stdout);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Stdio;

    use super::*;
    use crate::support::Run;

    const PROGRAM: &str = env!("CARGO_BIN_EXE_loreport");

    #[test]
    fn permissions_and_links_survive() {
        let scratch = with_mentors();
        fs::set_permissions(scratch.path("mentors.xml"), fs::Permissions::from_mode(0o640))
            .unwrap();
        symlink("mentors.xml", scratch.path("link.xml")).unwrap();
        scratch.ok(&["convert", &fixture("chummer/v2/mentors.xml"), "link.xml"]);
        assert!(scratch.path("link.xml").is_symlink());
        assert!(scratch.read("mentors.xml").contains("Kingfisher"));
        assert_eq!(
            fs::metadata(scratch.path("mentors.xml")).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    /// A folder patch that changes a small file and a large one, run under a limit on file size.
    fn patch_under_limit(prelude: &str) -> (Scratch, Run) {
        let scratch = Scratch::new();
        let small = |page| {
            format!("<chummer><mentors><mentor><page>{page}</page></mentor></mentors></chummer>")
        };
        for (folder, release, page) in [("old", "v1", 1), ("new", "v2", 2), ("work", "v1", 1)] {
            scratch.copy(&fixture(&format!("chummer/{release}")), folder);
            scratch.write(&format!("{folder}/a.xml"), small(page));
        }
        scratch.run(&["diff", "old", "new", "--format", "json", "-o", "fix.json"]).exits(1);
        let script = format!("{prelude} ulimit -f 2; exec \"$0\" patch work fix.json -o work");
        let run = Run::of(scratch.command("sh").args(["-c", &script, PROGRAM]));
        (scratch, run)
    }

    #[test]
    fn a_full_disk_changes_no_file_of_several() {
        let (scratch, run) = patch_under_limit("trap '' XFSZ;");
        run.exits(2).says("cannot write the file");
        assert_eq!(scratch.snapshot("work"), scratch.snapshot("old"));
    }

    #[test]
    fn after_a_kill_a_second_run_finishes_the_job() {
        let (scratch, run) = patch_under_limit("ulimit -c 0;");
        assert_eq!(run.code, None, "the limit kills the program in the middle of a write");
        assert_eq!(scratch.bytes("work/mentors.xml"), scratch.bytes("old/mentors.xml"));
        scratch.ok(&["patch", "work", "fix.json", "-o", "work"]);
        assert_eq!(scratch.snapshot("work"), scratch.snapshot("new"));
    }

    #[test]
    fn a_closed_pipe_is_quiet() {
        let scratch = with_mentors();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(
            scratch.command(PROGRAM).args(["show", "mentors.xml"]).stdout(Stdio::from(writer)),
        );
        assert_eq!(run.exits(0).stderr, "");
    }
}
