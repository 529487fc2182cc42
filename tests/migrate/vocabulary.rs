//! The built-in maps between the games' skills, and rules text.

use super::*;

/// The attributes, skills and derived statistics of Savage Worlds Deluxe and Adventure Edition.
const TRAITS: &str = "Agility Smarts Spirit Strength Vigor Academics Athletics Battle Boating \
    Climbing Driving Electronics Faith Fighting Focus Gambling Hacking Healing Intimidation \
    Investigation Lockpicking Notice Occult Performance Persuasion Piloting Psionics Repair \
    Research Riding Science Shooting Spellcasting Stealth Streetwise Survival Swimming Taunt \
    Thievery Throwing Tracking Charisma Pace Parry Size Toughness";

#[test]
fn a_users_map_overrides_the_built_in_one() {
    let (scratch, mentors) = (Scratch::new(), fixture("chummer/v1/mentors.xml"));
    scratch.write("map.toml", "loreport = 1\n[skills]\nPalming = 'Stealth'\n");
    migrate(&scratch, &mentors, &EFFECTS, &["--map", "map.toml"]).says("Perception to Notice");
    for effect in ["[Notice +2]", "Palming tests) [Stealth +2]", "[Swimming +2]"] {
        assert_holds(&scratch, "out.txt", effect);
    }
    let is_reported =
        |item: &String| item.contains("| approximated |") && item.contains("`Notice`");
    assert!(report(&scratch).iter().any(is_reported));
}

#[test]
fn a_name_that_the_target_lacks_is_in_the_summary() {
    let scratch = small();
    scratch.replace("mentors.xml", "<name>Tracking<", "<name>Juggling<");
    migrate(&scratch, "mentors.xml", &EFFECTS, &[]).says("the target game lacks: Juggling");
}

#[test]
fn a_mentor_becomes_an_ability_with_its_text_and_its_effects() {
    let scratch = small();
    scratch.ok(&["convert", "mentors.xml", "db.xml", "--to", "effects"]);
    assert_holds(&scratch, "db.xml", "Disadvantage: Stoat never backs down.");
    assert_holds(&scratch, "db.xml", "[Tracking +2]</description>");
}

#[test]
fn a_direction_that_carries_little_says_so_first() {
    let run = migrate(&small(), "places.json", &EFFECTS, &[]);
    assert!(run.stderr.starts_with("little more than names arrives"), "{}", run.stderr);
}

#[test]
#[ignore = "needs the corpus"]
fn most_modifiers_of_real_mentors_name_a_trait() {
    for path in ["chummer/sr5/data/mentors.xml", "chummer/sr4/mentors.xml"] {
        let scratch = Scratch::new();
        migrate(&scratch, &corpus(path), &EFFECTS, &[]);
        let list = scratch.read("out.txt");
        let brackets = list.lines().filter_map(|line| line.strip_suffix(']')?.rsplit_once('['));
        let modifiers = brackets.flat_map(|(_, inside)| inside.split(", "));
        let subjects: Vec<_> = modifiers.map(|text| text.rsplit_once(' ').unwrap().0).collect();
        let is_trait = |subject: &&&str| TRAITS.split(' ').any(|name| name == **subject);
        let (traits, all) = (subjects.iter().filter(is_trait).count(), subjects.len());
        println!("{path}: {traits} of {all}");
        assert!(all > 20 && 5 * traits >= 4 * all, "{path}: {traits} of {all}");
    }
}
