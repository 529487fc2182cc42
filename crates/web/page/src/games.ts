/** Each format that has a sample, by the names that players know. */
export const GAMES = [
  { format: "chummer", program: "Chummer", game: "Shadowrun", what: "Mentor spirits" },
  { format: "optolith", program: "Optolith", game: "The Dark Eye", what: "Patrons" },
  { format: "poi", program: "ClanGen", game: "Warrior cats", what: "Points of interest" },
  { format: "effects", program: "Fantasy Grounds", game: "Savage Worlds", what: "Effects" },
  { format: "uniforge", program: "UniForge", game: "Unisystem", what: "Metaphysics" },
];
