/** Each format that has a sample, by the names that players know. */
export const GAMES = [
  { format: "chummer", program: "Chummer", game: "Shadowrun", what: "Mentor spirits" },
  { format: "optolith", program: "Optolith", game: "The Dark Eye", what: "Patrons" },
  { format: "poi", program: "ClanGen", game: "Warrior cats", what: "Points of interest" },
  { format: "effects", program: "Fantasy Grounds", game: "Savage Worlds", what: "Effects" },
  { format: "uniforge", program: "UniForge", game: "Unisystem", what: "Metaphysics" },
];

/** The versions that data can be converted to, as players would call them. */
export const VERSIONS: Record<string, string> = {
  "chummer:sr5": "Chummer 5, for Shadowrun 5",
  "chummer:sr4": "The original Chummer, for Shadowrun 4",
  "optolith:v2": "Optolith 2",
  "optolith:v1": "Optolith 1",
  "optolith:v2-early": "Optolith 2, an early version",
  "optolith:v2-tuple": "Optolith 2, with skills as a triple",
  "optolith:tsondb": "Optolith, the database with UUIDs",
  "poi:clangen": "ClanGen",
  "effects:list": "Fantasy Grounds, a list of effects",
  "effects:xml": "Fantasy Grounds, a campaign or module",
  "uniforge:xml": "UniForge, as XML",
  "uniforge:csv": "UniForge, as CSV",
  "uniforge:tsv": "UniForge, with tabs",
  "records:json": "Plain records, as JSON",
  "records:yaml": "Plain records, as YAML",
  "records:xml": "Plain records, as XML",
};
