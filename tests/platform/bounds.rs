//! Inputs that are out of all proportion.

use crate::support::Scratch;

fn with_bonus(effects: &str) -> String {
    format!(
        "<chummer><mentors><mentor><name>A</name><bonus>{effects}</bonus></mentor></mentors></chummer>"
    )
}

#[test]
fn repeated_findings_are_counted_and_hide_no_other() {
    let scratch = Scratch::new();
    scratch.write("a.xml", with_bonus(&("<a/>".repeat(5000) + "<b>1</b>")));
    scratch.run(&["check", "a.xml"]).exits(1).says("4000 more [unknown-bonus] are counted");
    let mut findings = scratch.findings("a.xml");
    findings.retain(|finding| finding["code"] == "unknown-bonus");
    assert_eq!(findings.len(), 1001);
    assert_eq!(findings[999]["more"], 4000);
    assert_eq!(findings[1000]["severity"], "error");
}

#[test]
fn too_many_values_are_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("list.txt", "A [Parry +1]\n".repeat(2_500_000));
    scratch.run(&["show", "list.txt"]).exits(2).says("8 million values").says("list.txt");
}

#[cfg(target_os = "linux")]
mod with_little_memory {
    use super::*;
    use crate::support::Run;

    /// Runs loreport in 256 MiB of address space, of which threads would take much.
    fn run(scratch: &Scratch, arguments: &[&str]) -> Run {
        let mut shell = scratch.command("sh");
        shell.args(["-c", r#"ulimit -v 262144 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_loreport")]);
        Run::of(shell.args(arguments).env("MALLOC_ARENA_MAX", "1").env("RAYON_NUM_THREADS", "2"))
    }

    #[test]
    fn each_syntax_refuses_before_the_memory_is_spent() {
        let scratch = Scratch::new();
        let count = 3_000_000;
        for (name, text) in [
            ("a.xml", with_bonus(&"<a/>".repeat(count))),
            ("a.json", format!("[{}0]", "0,".repeat(count))),
            ("a.yaml", "- 0\n".repeat(count)),
            ("a.csv", format!("Metaphysic,Level\n{}", "a,1\n".repeat(count))),
            ("a.html", format!("<html><table>{}", "<tr><td>a".repeat(count / 2))),
            ("a.txt", "A [Pace +1]\n".repeat(count / 3)),
        ] {
            scratch.write(name, text);
            run(&scratch, &["show", name])
                .exits(2)
                .says("too-large")
                .says("more memory")
                .says(name);
        }
    }

    #[test]
    fn blank_columns_cost_nothing() {
        let scratch = Scratch::new();
        for level in [1, 2] {
            let rows: String = (0..8000).map(|row| format!("P{row},{level}\n")).collect();
            let header = format!("Metaphysic,Level{}\n", ",".repeat(250));
            scratch.write(&format!("{level}.csv"), header + &rows);
        }
        run(&scratch, &["diff", "1.csv", "2.csv"]).exits(1).says("8000 changed");
    }
}
