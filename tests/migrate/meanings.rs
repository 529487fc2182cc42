//! Each meaning that games share arrives in the target's own fields. The small fixtures'
//! expectations cover the plain cases, and these the rest.

use super::*;

#[test]
#[ignore = "needs the corpus"]
fn dog_tracks_and_the_heron_dodges() {
    let scratch = Scratch::new();
    migrate(&scratch, &corpus("chummer/sr5/data/mentors.xml"), &EFFECTS, &[]);
    assert!(scratch.read("out.txt").lines().any(|line| line == "Dog [Tracking +2]"));
    migrate(&scratch, &corpus("optolith/invented/v2"), &EFFECTS, &["--force"]);
    assert_holds(
        &scratch,
        "out.txt",
        "Marsh Heron [Notice +1, Survival +1, Stealth +1, Survival +2, Dodge +1,",
    );
    migrate(&scratch, &corpus("optolith/invented/v2"), &CHUMMER, &[]);
    assert_holds(&scratch, "out.xml", "<dodge>1</dodge>");
}

#[test]
fn names_keep_their_languages() {
    let scratch = small();
    scratch.write("places.de.json", r#"{"de": {"terrain_sump": "der Sumpf"}}"#);
    migrate(&scratch, "places.json", &OPTOLITH, &[]);
    assert_holds(
        &scratch,
        "out/Patrons/1_The-sump.yml",
        r#"de-DE:name: "der Sumpf"en-US:name: "the sump""#,
    );
}

#[test]
fn a_name_that_is_not_english_is_kept_and_its_language_reported() {
    let scratch = small();
    scratch.replace(
        "optolith/Patrons/7_Reed-Crake.yml",
        "  en-US:\n    name: \"Reed Crake\"\n",
        "",
    );
    migrate(&scratch, "optolith", &CHUMMER, &[]);
    assert_holds(&scratch, "out.xml", "<name>Schilfralle</name>");
    assert_reported(&scratch, "Schilfralle | translations > de-DE > name | approximated");
}

#[test]
fn a_category_that_the_target_has_is_no_loss() {
    let scratch = small();
    scratch.replace("metaphysics.xml", "Gifts", "moonplace");
    migrate(&scratch, "metaphysics.xml", &POI, &[]);
    assert_holds(
        &scratch,
        "out.json",
        r#""moon_ember_call": {"category": "moonplace","biome": ["any"],"tags": []"#,
    );
    assert!(!report(&scratch).iter().any(|item| item.contains("| category |")));
}

#[test]
fn notes_come_apart_into_advantage_and_disadvantage() {
    let scratch = small();
    scratch.replace("metaphysics.xml", "cold ash.", "cold ash. Disadvantage: Singed brows.");
    migrate(&scratch, "metaphysics.xml", &CHUMMER, &[]);
    assert_holds(
        &scratch,
        "out.xml",
        "cold ash.</advantage><disadvantage>Singed brows.</disadvantage>",
    );
}

#[test]
fn book_and_page_reach_a_table() {
    let scratch = small();
    scratch.ok(&["convert", "mentors.xml", "out.csv", "--to", "uniforge"]);
    scratch.ok(&["convert", "out.csv", "back.xml", "--to", "chummer", "--no-residue"]);
    assert_holds(&scratch, "back.xml", "<source>SR5</source><page>12</page>");
    assert_holds(&scratch, "out.csv", "Keen Nose,1&&Light Step,1");
}

#[test]
fn a_conditional_bonus_is_not_added_to_the_fixed_ones() {
    let scratch = small();
    scratch.replace(
        "mentors.xml",
        "<bonus>2</bonus>",
        "<bonus>2</bonus><condition>In snow</condition>",
    );
    migrate(&scratch, "mentors.xml", &EFFECTS, &[]);
    assert!(scratch.read("out.txt").starts_with("Stoat\nStoat (only: In snow) [Tracking +2]\n"));
    assert_reported(&scratch, "Stoat | bonus > specificskill | approximated");
}

#[test]
fn a_bonus_that_means_more_than_its_number_is_dropped() {
    let scratch = small();
    scratch.replace(
        "mentors.xml",
        "<bonus>2</bonus>",
        "<bonus>2</bonus><applytorating>True</applytorating>",
    );
    migrate(&scratch, "mentors.xml", &EFFECTS, &[]);
    assert!(!scratch.read("out.txt").contains("Tracking"));
    assert_reported(&scratch, "Stoat | bonus > specificskill | dropped");
}

#[test]
fn a_patron_gets_powers_only_with_one_of_each_level() {
    let scratch = Scratch::new();
    scratch.write(
        "list.txt",
        "Whole [Tracking +2, Parry +1, Strength +1]\nPart [Parry +1, Stealth -2]\n",
    );
    migrate(&scratch, "list.txt", &OPTOLITH, &[]);
    for power in ["skill: 24points: 2", "id: Parryvalue: 1", "attribute: 8value: 1"] {
        assert_holds(&scratch, "out/Patrons/1_Whole.yml", power);
    }
    assert!(!scratch.read("out/Patrons/2_Part.yml").contains("powers"));
    assert_reported(&scratch, "Part | Parry | dropped");
    assert_reported(
        &scratch,
        "Part | Stealth | dropped | Stealth -2 | a patron gives no penalties",
    );
}

#[test]
fn any_of_several_prerequisites_stays_any() {
    let scratch = small();
    scratch.write("mentors.xml", scratch.read("mentors.xml").replace("allof", "oneof"));
    migrate(&scratch, "mentors.xml", &UNIFORGE, &[]);
    assert_holds(&scratch, "out.xml", "<prerequisites>Keen Nose,1||Light Step,1</prerequisites>");
}

#[test]
fn a_required_level_is_not_lost_silently() {
    let scratch = small();
    scratch.replace("metaphysics.xml", "Spark,1", "Spark,3");
    migrate(&scratch, "metaphysics.xml", &CHUMMER, &[]);
    assert_reported(&scratch, "Ember Call | prerequisites | approximated | Ash Sight,1||Spark,3");
}

#[test]
fn cultures_and_biomes_meet_through_the_map() {
    let scratch = small();
    scratch.write("map.toml", "loreport = 1\n[availability]\n31 = \"beach\"\nwetlands = 9\n");
    migrate(&scratch, "optolith", &POI, &["--map", "map.toml"]);
    assert_holds(&scratch, "out.json", r#""biome": ["beach"]"#);
    assert!(!report(&scratch).iter().any(|item| item.contains("| culture")));
    migrate(&scratch, "places.json", &OPTOLITH, &["--map", "map.toml"]);
    assert_holds(&scratch, "out/Patrons/1_The-sump.yml", "culture: 9operation: Intersection");

    scratch.replace("optolith/Patrons/7_Reed-Crake.yml", "Intersection", "Difference");
    migrate(&scratch, "optolith", &POI, &["--map", "map.toml"]);
    assert_holds(
        &scratch,
        "out.json",
        r#"["forest", "mountainous", "plains", "wetlands", "desert"]"#,
    );
    assert_reported(&scratch, "Reed Crake | culture | approximated");
}

#[test]
fn a_field_that_no_mapping_knows_is_reported() {
    let scratch = small();
    scratch.replace("mentors.xml", "<page>", "<scent>musk</scent><page>");
    scratch.replace("places.json", "\"tags\"", "\"depth\": 3, \"tags\"");
    migrate(&scratch, "mentors.xml", &UNIFORGE, &[]);
    assert_reported(&scratch, "Stoat | scent | dropped | musk");
    migrate(&scratch, "places.json", &EFFECTS, &[]);
    assert_reported(&scratch, "the sump | depth | dropped | 3");
}
