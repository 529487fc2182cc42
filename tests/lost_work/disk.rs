//! Runs that meet each other, and runs that are cut off.

use super::exported;
use crate::support::{Run, Scratch, fixture};

const PROGRAM: &str = env!("CARGO_BIN_EXE_loreport");

#[test]
fn of_runs_at_once_each_lands_or_fails_cleanly() {
    let memory = exported();
    let names = ["Heron", "Otter", "Moth", "Leech"];
    for _ in 0..5 {
        let scratch = Scratch::new();
        scratch.write("mentors.xml", memory.bytes("mentors.xml"));
        for name in names {
            scratch.write(&format!("{name}.xlsx"), memory.bytes("m.xlsx"));
            scratch.edit_workbook(&format!("{name}.xlsx"), |book| {
                book.set(name, "advantage", &format!("By {name}"))
            });
        }
        let import = |name: &str| scratch.run(&["convert", &format!("{name}.xlsx"), "mentors.xml"]);
        let runs = std::thread::scope(|scope| {
            names.map(|name| scope.spawn(move || import(name))).map(|run| run.join().unwrap())
        });
        let file = scratch.read("mentors.xml");
        for (name, run) in names.into_iter().zip(runs) {
            if !file.contains(&format!("By {name}")) {
                run.exits(2).says("changed-meanwhile");
                import(name).exits(0);
            } else {
                run.exits(0);
            }
        }
        assert_eq!(scratch.read("mentors.xml").matches("By ").count(), names.len());
    }
}

#[test]
#[ignore = "needs strace"]
fn an_import_that_is_killed_at_any_step_finishes_when_run_again() {
    let prepare = || {
        let scratch = Scratch::new();
        scratch.copy(&fixture("frozen/v1/core/optolith/new/Data"), "data");
        scratch.ok(&["convert", "data", "m.xlsx"]);
        scratch.edit_workbook("m.xlsx", |book| {
            book.set("Reed Otter", "name en-US", "Stoat");
            book.rows.pop();
        });
        scratch
    };
    let whole = prepare();
    whole.ok(&["convert", "m.xlsx", "data"]);
    let mut kills = 0;
    for calls in ["rename,renameat,renameat2", "unlink,unlinkat"] {
        for nth in 1.. {
            let scratch = prepare();
            let inject = format!("inject={calls}:signal=KILL:when={nth}");
            let mut traced = scratch.command("strace");
            traced.args([
                "-f",
                "-o",
                "/dev/null",
                "-e",
                &inject,
                PROGRAM,
                "convert",
                "m.xlsx",
                "data",
            ]);
            if Run::of(&mut traced).code == Some(0) {
                break;
            }
            kills += 1;
            scratch.ok(&["convert", "m.xlsx", "data"]);
            assert_eq!(scratch.snapshot("data"), whole.snapshot("data"), "{inject}");
            assert_eq!(scratch.read("m.xlsx.loreport"), whole.read("m.xlsx.loreport"), "{inject}");
        }
    }
    assert!(kills >= 5, "only {kills} steps were interrupted");
}
