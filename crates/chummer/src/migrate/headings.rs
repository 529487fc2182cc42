//! What people call Chummer's tables and fields, in English and German. A model wrote the lists.

use loreport_ir::headings::spellings::{
    BOOK, CATEGORY, DESCRIPTION, NAME, NOTES, PAGE, PREREQUISITES,
};

/// The file, the kind, and its other names.
pub(super) const KINDS: &[(&str, &str, &str)] = &[
    ("armor", "armor", "armour clothing panzerung panzerungen rüstung rüstungen ruestung kleidung"),
    ("armor", "mod", "armormod armourmod armormodification panzerungsmodifikation"),
    ("bioware", "bioware", "geneware"),
    ("books", "book", "sourcebook buch bücher"),
    ("complexforms", "complexform", "komplexeform komplexeformen"),
    ("critterpowers", "power", "critterpower critterkraft critterkräfte"),
    ("critters", "metatype", "critter creature kreatur"),
    ("cyberware", "cyberware", "implant augmentation ware cyber implantat"),
    ("gear", "gear", "equipment item drug ausrüstung gegenstand gegenstände"),
    ("lifestyles", "lifestyle", "lebensstil"),
    ("lifestyles", "quality", "lifestylequality lifestyleoption"),
    ("martialarts", "martialart", "style kampfkunst kampfkünste"),
    ("martialarts", "technique", "technik"),
    ("mentors", "mentor", "totem mentorspirit idol patron schutzgeist schutzpatron"),
    ("metamagic", "metamagic", "metamagie"),
    ("metatypes", "metatype", "race metatyp"),
    ("paragons", "mentor", "paragon"),
    ("powers", "power", "adeptpower adept kraft kräfte adeptenkraft adeptenkräfte"),
    ("programs", "program", "software utility programm"),
    ("qualities", "quality", "edge flaw vorteil vorteile nachteil nachteile gabe gaben handicap"),
    ("skills", "skill", "fertigkeit"),
    ("spells", "spell", "grimoire zauber zauberspruch zaubersprüche spruch"),
    ("streams", "tradition", "stream"),
    ("traditions", "spirit", "geist geister"),
    ("vehicles", "vehicle", "drone car model fahrzeug drohne modell"),
    ("vehicles", "mod", "vehiclemod vehiclemodification fahrzeugmodifikation"),
    ("weapons", "weapon", "gun firearm pistol rifle melee model waffe waffen modell"),
    ("weapons", "accessory", "weaponaccessory weaponmod attachment zubehör waffenzubehör"),
];

/// The files that a line is for (empty for all), the field, its label, and its usual headings, the
/// likeliest first. The first line that fits counts.
pub(super) const FIELDS: &[(&str, &str, &str, &[&str])] = &[
    ("", "name", "Name", &[NAME]),
    (
        "qualities",
        "category",
        "Positive or negative",
        &[CATEGORY, "sort art posneg positivenegative"],
    ),
    (
        "",
        "category",
        "Category",
        &[CATEGORY, "sort art subtype weapontype weaponclass waffentyp waffenart unterkategorie"],
    ),
    ("", "source", "Book", &[BOOK, "bk"]),
    ("", "page", "Page", &[PAGE, "p pp s"]),
    (
        "",
        "notes",
        "Description",
        &[
            DESCRIPTION,
            NOTES,
            "effect gameeffect benefit special info flavor fluff wirkung effekt besonderheiten",
        ],
    ),
    ("", "avail", "Availability", &["availability av avl verfügbarkeit verf verfügb"]),
    (
        "",
        "cost",
        "Cost",
        &["price nuyen nuyencost costnuyen unitcost unitprice kosten preis stückpreis"],
    ),
    ("", "rating", "Rating", &["maxrating rtg rat r level stufe"]),
    ("armor", "maxrating", "Highest rating", &["rating rtg stufe"]),
    ("", "capacity", "Capacity", &["cap capcost capacitycost kapazität kap"]),
    ("armor", "armorcapacity", "Capacity", &["capacity cap slot kapazität kap"]),
    (
        "",
        "armor",
        "Armor",
        &[
            "armour armorrating armorvalue armorrtg arm armr panzerung panzer panz panzerungswert rüstung",
        ],
    ),
    ("", "ess", "Essence", &["essence essencecost esscost essenceloss essenz essenzkosten"]),
    (
        "",
        "karma",
        "Karma",
        &["karmacost karmavalue karmabonus cost points bp value karmakosten kosten punkte"],
    ),
    (
        "powers",
        "points",
        "Power points",
        &["powerpoints pp ppcost pointcost cost kraftpunkte kp kosten"],
    ),
    ("powers", "maxlevels", "Highest level", &["maxlevel maximallevel maxlvl höchststufe"]),
    ("", "action", "Action", &["activation actiontype handlung aktivierung aktion"]),
    ("", "type", "Type", &["typ art mp"]),
    ("", "range", "Range", &["rng reichweite rw"]),
    ("", "duration", "Duration", &["dur dauer"]),
    ("spells", "damage", "Damage", &["dmg damagetype schaden"]),
    ("spells", "dv", "Drain", &["drain drainvalue draincode entzug entzugswert"]),
    ("spells", "descriptor", "Descriptors", &["keyword tag merkmale"]),
    ("", "fv", "Fading", &["fade fading fadingvalue schwund schwundwert"]),
    ("", "target", "Target", &["ziel"]),
    (
        "",
        "damage",
        "Damage",
        &["dmg dam dv damagevalue damagecode schaden schadenswert schadenscode"],
    ),
    ("", "accuracy", "Accuracy", &["acc präzision präz genauigkeit"]),
    (
        "",
        "ap",
        "Armor penetration",
        &[
            "armorpenetration armourpenetration armorpiercing armorpen penetration dk pb durchschlag durchschlagskraft",
        ],
    ),
    ("", "mode", "Firing modes", &["firemode firingmode modus modi feuermodus feuermodi"]),
    (
        "",
        "rc",
        "Recoil compensation",
        &["recoil recoilcomp recoilcompensation rk rückstoß rückstoßkompensation"],
    ),
    (
        "",
        "ammo",
        "Ammunition",
        &["ammunition ammocapacity ammocount ammosize magazine mag clip munition muni mun magazin"],
    ),
    ("", "reach", "Reach", &["reichweite rw"]),
    (
        "",
        "conceal",
        "Concealability",
        &["concealability concealment conc tarn tarnung tarnmodifikator"],
    ),
    ("weapons", "accessories", "Accessories", &["accessory attachment zubehör"]),
    ("", "mount", "Mount", &["halterung"]),
    ("", "handling", "Handling", &["handl hand hdl handlingon"]),
    ("", "speed", "Speed", &["spd speedon geschwindigkeit geschw"]),
    ("", "accel", "Acceleration", &["acceleration acc beschleunigung beschl"]),
    ("", "body", "Body", &["bod rumpf"]),
    ("", "pilot", "Pilot", &["autopilot pil"]),
    ("", "sensor", "Sensor", &["sens sen sensoren"]),
    ("", "seats", "Seats", &["seat seating passenger sitze sitzplätze"]),
    ("", "devicerating", "Device rating", &["dr gerätestufe"]),
    ("", "attribute", "Attribute", &["linkedattribute attr attribut"]),
    ("", "skillgroup", "Skill group", &["group fertigkeitsgruppe gruppe"]),
    (
        "",
        "specs",
        "Specializations",
        &["specialization specialisation spezialisierung spezialisierungen"],
    ),
    ("", "code", "Code", &["abbreviation short kürzel"]),
    (
        "",
        "advantage",
        "Advantage",
        &[
            "boon benefit gift blessing perk pro upside strength adv bonus bonuses gives grants vorteil vorteile segen gabe",
        ],
    ),
    (
        "",
        "disadvantage",
        "Disadvantage",
        &[
            "bane drawback curse flaw penalty penalties con downside weakness taboo disadv demands costs malus nachteil nachteile fluch tabu schwäche",
        ],
    ),
    ("qualities", "required", "Requirements", &[PREREQUISITES]),
];

/// The file, the field, and the other ways to write its words. English and German are sets of their
/// own, since `S` is sustained in one and instant in the other.
pub(super) const CODES: &[(&str, &str, &[&str])] = &[
    ("spells", "type", &[TYPES]),
    ("critterpowers", "type", &[TYPES]),
    ("spells", "duration", DURATIONS),
    ("spells", "damage", &["stun=S|physical=P", "k=P|g=S|körperlich=P|geistig=S"]),
    ("complexforms", "duration", DURATIONS),
    (
        "spells",
        "range",
        &[
            "touch=T|touch area=T (A)|self=S|line of sight=LOS|los area=LOS (A)",
            "bf=LOS|bf f=LOS (A)|b=T|b f=T (A)|s f=S (A)|blickfeld=LOS|berührung=T|selbst=S",
        ],
    ),
    (
        "critterpowers",
        "range",
        &[
            "t=Touch",
            "bf=LOS|bf f=LOS (A)|b=Touch|s=Self|blickfeld=LOS|berührung=Touch|selbst=Self|speziell=Special",
        ],
    ),
    (
        "critterpowers",
        "duration",
        &[
            "i=Instant|s=Sustained|p=Permanent",
            "a=Sustained|s=Instant|i=Always|p=Permanent|aufrechterhalten=Sustained|sofort=Instant|immer=Always|speziell=Special",
        ],
    ),
    ("critterpowers", "action", &[ACTIONS]),
    ("powers", "action", &[ACTIONS]),
    ("weapons", "type", &["nahkampf=Melee|fernkampf=Ranged"]),
    (
        "qualities",
        "category",
        &[
            "pos=Positive|neg=Negative|positive quality=Positive|negative quality=Negative|positive qualities=Positive|negative qualities=Negative|positiv=Positive|negativ=Negative|vorteil=Positive|vorteile=Positive|nachteil=Negative|nachteile=Negative",
        ],
    ),
    (
        "spells",
        "category",
        &[
            "combat spells=Combat|detection spells=Detection|health spells=Health|illusion spells=Illusion|manipulation spells=Manipulation|c=Combat|d=Detection|h=Health|i=Illusion|m=Manipulation",
            "kampf=Combat|kampfzauber=Combat|wahrnehmung=Detection|wahrnehmungszauber=Detection|heilung=Health|heilzauber=Health|illusionszauber=Illusion|manipulationszauber=Manipulation",
        ],
    ),
];

const TYPES: &str = "mana=M|physical=P|physisch=P";
const ACTIONS: &str = "free action=Free|simple action=Simple|complex action=Complex|interrupt action=Interrupt|frei=Free|einfach=Simple|komplex=Complex|speziell=Special";
const DURATIONS: &[&str] = &[
    "instant=I|instantaneous=I|immediate=I|sustained=S|permanent=P",
    "s=I|a=S|sofort=I|aufrechterhalten=S|permanent=P|speziell=Special",
];
