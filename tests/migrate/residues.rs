//! When a residue is written, used and refused.

use super::*;

const RESIDUE: &str = "out.txt.residue.json";
const BACK: [&str; 5] = ["convert", "out.txt", "back.xml", "--to", "chummer"];

fn converted() -> Scratch {
    let scratch = small();
    migrate(&scratch, "mentors.xml", &EFFECTS, &[]);
    scratch
}

#[track_caller]
fn assert_refused(scratch: &Scratch, code: &str) {
    scratch.run(&BACK).exits(2).says(code).says(RESIDUE);
    assert!(!scratch.path("back.xml").exists());
    scratch.ok(&[&BACK[..], &["--no-residue"]].concat());
}

#[test]
fn no_residue_neither_writes_nor_uses_one() {
    let scratch = small();
    migrate(&scratch, "mentors.xml", &EFFECTS, &["--no-residue"]);
    assert!(!scratch.path(RESIDUE).exists());
    let scratch = converted();
    scratch.ok(&[&BACK[..], &["--no-residue"]].concat());
    assert!(!scratch.read("back.xml").contains("never backs down"));
}

#[test]
fn a_residue_for_other_records_is_refused() {
    let scratch = converted();
    scratch.write("out.txt", "Fog [Trait -1]\nGale [Shooting -2]\n");
    assert_refused(&scratch, "foreign-residue");
}

#[test]
fn a_newer_residue_is_refused_by_name() {
    let scratch = converted();
    scratch.write(RESIDUE, r#"{"loreport": 3, "different": true}"#);
    assert_refused(&scratch, "newer-version");
}

#[test]
fn a_damaged_residue_is_refused() {
    for (old, new) in [
        ("backs down", "gives up"),
        ("\"origins\":[0", "\"origins\":[9"),
        ("\"original\"", "\"orig"),
    ] {
        let scratch = converted();
        scratch.replace(RESIDUE, old, new);
        assert_refused(&scratch, "damaged-residue");
    }
}

#[test]
fn a_residue_survives_reformatting() {
    let scratch = converted();
    scratch.write(
        RESIDUE,
        serde_json::to_string_pretty(&scratch.json(RESIDUE)).unwrap().replace('\n', "\r\n"),
    );
    scratch.ok(&BACK);
    assert_eq!(scratch.read("back.xml"), scratch.read("mentors.xml"));
}

#[test]
fn a_residue_is_left_alone_on_the_way_to_a_third_game() {
    let scratch = converted();
    migrate(&scratch, "out.txt", &POI, &[]).says("is not used");
}

#[test]
fn file_names_in_a_residue_stay_inside_the_output() {
    let scratch = small();
    scratch.ok(&["convert", "optolith", "patrons.lore.json"]);
    scratch.edit_json("patrons.lore.json", |ir| {
        ir["records"][0]["fields"]["#file"] = "7_/../../../up.yml".into()
    });
    migrate(&scratch, "patrons.lore.json", &EFFECTS, &[]);
    assert!(scratch.read(RESIDUE).contains("up.yml"));
    let before = scratch.snapshot(".");
    scratch.run(&["convert", "out.txt", "deep/er/back", "--to", "optolith"]);
    let mut after = scratch.snapshot(".");
    after.retain(|(path, _)| !path.starts_with("deep/er/back"));
    assert!(after == before);
}

#[test]
fn a_dry_run_and_standard_output_leave_no_residue() {
    let scratch = small();
    let before = scratch.snapshot(".");
    migrate(&scratch, "mentors.xml", &EFFECTS, &["--dry-run"]).says("dropped");
    scratch.ok(&["convert", "mentors.xml", "-", "--to", "effects"]).says("Stoat [Tracking +2]");
    assert!(scratch.snapshot(".") == before);
}

#[test]
fn the_frozen_samples_still_open() {
    let scratch = small();
    scratch.copy(&fixture("frozen/v1/migrate"), ".");
    scratch.replace("out.txt", "Notice +2", "Notice +3");
    scratch.ok(&BACK);
    assert_eq!(
        scratch.read("back.xml"),
        scratch.read("mentors.xml").replace("<bonus>2<", "<bonus>3<")
    );
    let frozen = scratch.json("report.json");
    migrate(&scratch, "mentors.xml", &EFFECTS, &["--map", "map.toml"]);
    assert_holds(&scratch, "out.txt", "Stoat [Notice +3]");
    let keys = |report: &Value| {
        report["items"][0].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert!(keys(&frozen).iter().all(|key| keys(&scratch.json("report.json")).contains(key)));
}
