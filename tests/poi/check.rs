//! Each rule, by one small edit to a game that is otherwise clean.

use super::{DICT, ENGLISH, GERMAN, game};

const EVENTS: &str = "game/resources/lang/en/events/misc/general.json";
const PATROLS: &str = "game/resources/lang/en/patrols/forest/hunting/any.json";

/// After each edit, the findings are exactly these, and the last one says the given words.
#[track_caller]
fn finds(file: &str, cases: &[(&str, &str, &str, &str)]) {
    for (old, new, expected, words) in cases {
        let scratch = game();
        scratch.replace(file, old, new);
        let findings = scratch.findings("game");
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        let codes = findings
            .iter()
            .map(|finding| text(&finding["severity"]) + " " + &text(&finding["code"]));
        assert_eq!(codes.collect::<Vec<_>>().join(", "), *expected, "{new}: {findings:#?}");
        let message = findings.last().map(|finding| text(&finding["message"])).unwrap_or_default();
        assert!(message.contains(words), "{new}: {message}");
    }
}

#[test]
fn the_fixture_is_clean() {
    game().ok(&["check", "game"]).says("nothing found in 1 dataset");
}

#[test]
#[rustfmt::skip]
fn the_dict() {
    finds(DICT, &[
        (r#""gathering""#, r#""gatherin""#, "warning too-few-places, warning too-few-places, error unknown-category", "`gathering`?"),
        (r#"["plains", "forest"]"#, r#"["Forest"]"#, "warning ignored-spelling", "write `forest`"),
        (r#"["plains", "forest"]"#, r#"["plans"]"#, "error unknown-biome", "`plains`?"),
        (r#"["plains", "forest"]"#, "[]", "error no-biome", "`any`"),
        (r#"["plains", "forest"]"#, r#""plains""#, "error wrong-type", "list"),
        (r#"["beach"]"#, r#"["desert"]"#, "warning too-few-places", "a beach Clan cannot be founded: it has 2 of 3 terrain"),
        ("\"terrain\",\n        \"biome\": [\"beach\"]", "\"territory\", \"biome\": [\"beach\"]", "warning too-few-places, warning ignored-spelling", "write `terrain`"),
        ("\"gathering\",\n        \"biome\": [\"plains\"", "\"moonplace\", \"biome\": [\"plains\"", "error id-prefix", "`moon_oldbarn`"),
        (r#"["rocks"]"#, r#"["rock"]"#, "warning unknown-tag", "`rocks`?"),
        (r#"["rocks"]"#, r#"["flying"]"#, "warning unknown-tag", "`prey:flying`?"),
        (r#"["rocks"]"#, r#"["prey", "prey:fish"]"#, "warning family-tag", "remove `prey`"),
        (r#"["rocks"]"#, r#"["rocks", "rocks"]"#, "warning repeated-item", "twice"),
        (r#"["rocks"]"#, r#"["unstable"]"#, "warning mixed-spelling", "`danger:unstable`"),
        (r#"["rocks"]"#, r#"["fall_risk"]"#, "", ""),
        (r#"["rocks"]"#, r#"[], "tags": []"#, "error duplicate-key", "`tags`"),
        (r#""tags": ["rocks"]"#, r#""tag": []"#, "error missing-field, warning unknown-field", "`tags`?"),
        ("{", r#"{"terrain_scree": 1,"#, "error wrong-type, error duplicate-id", "on line 1"),
        ("{", "\u{FEFF}{", "warning byte-order-mark", "BOM"),
    ]);
}

#[test]
fn the_documented_prefix_is_a_warning() {
    let scratch = game();
    for file in [DICT, ENGLISH, GERMAN] {
        scratch.replace(file, "gather_oldbarn", "gathering_oldbarn");
    }
    scratch.ok(&["check", "game"]).says("warning[id-prefix]").says("use `gather_oldbarn`");
}

#[test]
#[rustfmt::skip]
fn display_names() {
    finds(ENGLISH, &[
        ("terrain_scree", "terrain_scre", "error missing-name, warning orphaned-name", "`terrain_scree`?"),
        ("the scree", "scree", "warning name-phrasing", "proper noun"),
        ("the scree", "The scree", "warning name-phrasing", "start it with `the`"),
        ("the Old Barn", "the old barn", "warning name-phrasing", "proper noun"),
        ("slope", "slope.", "warning name-phrasing", "punctuation"),
        ("Split Oak", "", "error missing-name", "empty"),
        (r#""en""#, r#""english""#, "warning ignored-spelling", "under the key `en`"),
    ]);
    finds(GERMAN, &[(r#""gather_ringstones": "Ringsteine","#, "", "warning missing-name", "`de`")]);
}

#[test]
#[rustfmt::skip]
fn events_and_patrols() {
    let marker = "{POI/name/moon_glowgrotto}";
    finds(EVENTS, &[
        (r#"["moon_glowgrotto"]"#, r#"["moon_glowgroto"]"#, "error unknown-place", "`moon_glowgrotto`?"),
        (r#"["moon_glowgrotto"]"#, r#"["moon_glowgrotto"], "tags": ["cave"]"#, "warning mixed-reference", "both"),
        (r#"["moon_glowgrotto"]"#, r#"["moon_glowgrotto"], "tags": []"#, "", ""),
        (r#"["moon_glowgrotto"]"#, "[]", "error unconstrained-marker", "no `poi` constraint"),
        (marker, "{POI/name/moon_glowgrotto,moon_gone}", "error unknown-place", "moon_gone"),
        (marker, "{POI/name/moon_glowgrotto,cave}", "error mixed-reference", "is a tag"),
        (marker, "{POI/name/moon_glowgrotto/tag/cave}", "error mixed-reference", "two ways"),
        (marker, "{POI/name/terrain_scree}", "error unconstrained-marker", "can meet"),
        (marker, "{POI/tag/water}", "warning family-marker", "MISSING_POI"),
        (marker, "{POI/TAG/cave/CAP} {POI/category/Terrain} POISON", "", ""),
        (marker, "{POI/tag/cave,water}", "error malformed-marker", "takes one"),
        (marker, "{POI/tags/cave}", "error malformed-marker", "`tags`"),
        (marker, "{POI}", "error malformed-marker", "{POI}"),
        (marker, "{POI/tag/cave", "error malformed-marker", "closing brace"),
        (marker, "{POI/category/territory}", "error unknown-category", "`terrain`"),
        (r#"["water"]"#, r#"["maze"]"#, "warning unused-tag", "maze"),
        (r#"["water"]"#, r#"["watr"]"#, "error unused-tag", "`water`?"),
        (r#""poi": {"tags": ["water"], "category": "terrain"},"#, "", "error unconstrained-marker", "POI"),
        (r#""frequency": 4"#, r#""history": [{"scar": "hurt at POI"}]"#, "warning unexpanded-marker", "history"),
        ("gen_misc_wet_paws", "gen_misc_grotto_dream", "warning duplicate-event-id", "line 3"),
    ]);
    finds(PATROLS, &[("a very full squirrel", "{POI/name/terrain_gone}", "error unknown-place", "terrain_gone")]);
}

#[test]
fn a_finding_in_an_event_names_its_file_line_and_event() {
    let scratch = game();
    scratch.replace(PATROLS, "tag/nests", "tag/nest");
    let finding = &scratch.findings("game")[0];
    assert!(finding["file"].as_str().unwrap().ends_with("any.json"));
    assert_eq!((&finding["line"], &finding["record"]), (&5.into(), &"fst_hunt_eggthief".into()));
    assert!(scratch.findings(DICT).is_empty(), "events are scanned only from the root");
}

#[test]
fn thoughts_are_checked_and_a_place_shows_its_uses() {
    let scratch = game();
    let thoughts = "game/resources/lang/en/thoughts/general.json";
    scratch.write(thoughts, r#"[{"id": "reeds", "poi": {"name": ["terrain_scree"]}}]"#);
    for dataset in ["game", DICT] {
        scratch
            .ok(&["show", dataset, "terrain_scree"])
            .says("thought \"reeds\"")
            .says("poi > name");
    }
    let uses = scratch.ok(&["show", "game", "moon_glowgrotto"]).says("used in 2 places");
    uses.says("event \"gen_misc_grotto_dream\"");
    scratch.replace(thoughts, "terrain_scree", "terrain_nowhere");
    scratch.run(&["check", "game"]).exits(1).says("unknown-place");
}

#[test]
fn a_file_that_is_not_utf8_cannot_be_loaded() {
    let scratch = game();
    let (before, after) =
        scratch.read(ENGLISH).split_once("Old").map(|(a, b)| (a.to_owned(), b.to_owned())).unwrap();
    scratch.write(ENGLISH, [before.as_bytes(), b"Caf\xe9", after.as_bytes()].concat());
    scratch.run(&["check", "game"]).exits(1).says("error[not-utf8]");
}

#[test]
fn a_malformed_event_file_is_reported_once() {
    let scratch = game();
    scratch.replace(EVENTS, "\"frequency\": 2,", "\"frequency\": 2");
    let codes: Vec<_> =
        scratch.findings("game").iter().map(|finding| finding["code"].clone()).collect();
    assert_eq!(codes, ["malformed-json"]);
}
