//! The findings beyond the field table, and where they point.

use super::{OTTER, database};
use crate::support::{Scratch, fixture};

const EMBER: &str = "db/Patrons/102_Ember-Mother.yml";

/// Each finding as `code severity file:line record`.
fn findings(scratch: &Scratch) -> Vec<String> {
    let summary = |finding: &serde_json::Value| {
        let [code, severity, file, record] = ["code", "severity", "file", "record"]
            .map(|key| finding[key].as_str().unwrap_or("-").replace('\\', "/"));
        format!("{code} {severity} {file}:{} {record}", finding["line"])
    };
    scratch.findings("db").iter().map(summary).collect()
}

#[test]
fn the_fixtures_are_clean() {
    assert_eq!(Scratch::new().findings(&fixture("optolith")), [] as [serde_json::Value; 0]);
}

#[test]
fn a_finding_names_the_file_the_entry_and_the_line() {
    for (file, old, new, expected, line) in [
        (OTTER, "skill: 12", "skill: 7", "repeated-skill warning", 14),
        (OTTER, "skill: 12", "skill: 60", "unknown-skill warning", 14),
        (OTTER, "culture: 10", "culture: 9", "repeated-item warning", 22),
        (OTTER, "id: 101", "id: 105", "id-mismatch error", 2),
        (OTTER, "patron_category: 1", "patron_category: 9", "unknown-category error", 3),
        (OTTER, "patron_category: 1", "patron_category: 2", "powers-without-animal warning", 30),
        (OTTER, "ae_cost: 8", "ae_cost: 7", "invalid-value error", 56),
        (OTTER, "ae_cost: 8", "ae_cots: 8", "unknown-field error", 56),
        (OTTER, "ae_cost: 8", "ae_cost: 8\nae_cost: 8", "duplicate-key error", 57),
        (EMBER, "Difference", "Intersection", "empty-intersection warning", 16),
        (EMBER, "de-DE", "de", "bad-locale error", 20),
        (EMBER, "  operation: Difference\n", "", "missing-field error", 16),
    ] {
        let scratch = database("v2");
        scratch.replace(file, old, new);
        let name = if file == OTTER { "Reed Otter" } else { "Ember Mother" };
        assert_eq!(findings(&scratch), [format!("{expected} {file}:{line} {name}")]);
    }
}

#[test]
fn a_repeated_id_names_the_other_file() {
    let scratch = database("v2");
    scratch.copy(OTTER, "db/Patrons/101_Twin.yml");
    scratch.run(&["check", "db"]).exits(1).says("duplicate-id").says("in 101_Reed-Otter.yml");
}

#[test]
fn a_name_that_upstream_rejects_gets_a_better_one() {
    for name in ["otter.yml", "101_reed otter.yml", "101_Reed-Otter.yaml"] {
        let scratch = database("v2");
        std::fs::rename(scratch.path(OTTER), scratch.path("db/Patrons").join(name)).unwrap();
        scratch.ok(&["check", "db"]).says("bad-file-name").says("rename it to 101_Reed-Otter.yml");
    }
}

#[test]
fn the_halves_of_a_v1_entry_are_checked_in_their_own_files() {
    let scratch = database("v1");
    scratch.replace("db/de-DE/Patrons.yaml", "id: 103", "id: 130");
    scratch.replace("db/en-US/Patrons.yaml", "\"Ember Mother\"", "\"\"");
    let expected = [
        "missing-name warning db/univ/Patrons.yaml:20 103",
        "orphaned-name warning db/de-DE/Patrons.yaml:7 Nebelkrähe",
        "invalid-value error db/en-US/Patrons.yaml:2 Glutmutter",
    ];
    assert_eq!(findings(&scratch), expected);
}

#[test]
fn tsondb_has_rules_of_its_own() {
    let scratch = database("tsondb");
    let file = format!("db/Patron/{}", super::file_names(&scratch, "db/Patron")[0]);
    scratch.replace(&file, "\"ae_cost\": 8", "\"id\": 1, \"ae_cost\": 8, \"ae_cost\": 8");
    scratch.replace(&file, "\"src\"", "\"source\"");
    let run = scratch.run(&["check", "db"]).exits(1);
    run.says("lacks `src`").says("cannot have the key `id`").says("duplicate-key");
}
