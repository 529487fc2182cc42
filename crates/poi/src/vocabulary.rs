//! The words that the game and its writers' guide know.

/// One of the three sorts of place.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Category {
    /// The spelling that the game draws from.
    pub(crate) name: &'static str,
    /// The spelling in the writers' guide.
    pub(crate) documented: &'static str,
    /// What real ids start with, before an underscore.
    pub(crate) prefix: &'static str,
    /// How many a new Clan draws.
    pub(crate) drawn: usize,
}

pub(crate) const CATEGORIES: [Category; 3] = [
    Category { name: "gathering", documented: "gathering", prefix: "gather", drawn: 1 },
    Category { name: "moonplace", documented: "moonplace", prefix: "moon", drawn: 1 },
    Category { name: "terrain", documented: "territory", prefix: "terrain", drawn: 3 },
];

impl Category {
    /// The category of this name, in either spelling and any case.
    pub(crate) fn named(word: &str) -> Option<&'static Self> {
        let is_word = |name: &str| name.eq_ignore_ascii_case(word);
        CATEGORIES.iter().find(|category| is_word(category.name) || is_word(category.documented))
    }

    /// The category that the start of `id` stands for, in either spelling.
    pub(crate) fn of_id(id: &str) -> Option<&'static Self> {
        let (start, _) = id.split_once('_')?;
        CATEGORIES.iter().find(|category| category.prefix == start || category.documented == start)
    }
}

/// The biome that stands for all of them.
pub(crate) const ANY_BIOME: &str = "any";

pub(crate) const BIOMES: [&str; 7] =
    [ANY_BIOME, "forest", "mountainous", "plains", "beach", "wetlands", "desert"];

/// The biomes that a player can found a Clan in.
pub(crate) const PLAYABLE_BIOMES: [&str; 4] = ["forest", "mountainous", "plains", "beach"];

/// The documented tags and those of real dicts. The game takes any other too.
pub(crate) const KNOWN_TAGS: [&str; 29] = [
    "cave",
    "covered",
    "danger",
    "danger:fall_risk",
    "danger:tainted",
    "danger:unstable",
    "fall_risk",
    "high_ground",
    "hole",
    "maze",
    "nests",
    "prey",
    "prey:bird",
    "prey:eggs",
    "prey:fish",
    "prey:flying",
    "prey:ground",
    "prey:water",
    "rocks",
    "tainted",
    "trees",
    "Twolegs",
    "Twolegs:abandoned",
    "Twolegs:present",
    "unstable",
    "water",
    "water:flowing",
    "water:ocean",
    "water:still",
];

/// Tags as the guide has them, and as later versions of the game do.
pub(crate) const RENAMED_TAGS: [(&str, &str); 3] = [
    ("fall_risk", "danger:fall_risk"),
    ("tainted", "danger:tainted"),
    ("unstable", "danger:unstable"),
];

/// The tag that `tag` also counts as: `prey` for `prey:flying`.
pub(crate) fn family(tag: &str) -> Option<&str> {
    tag.split_once(':').map(|(family, _)| family)
}
