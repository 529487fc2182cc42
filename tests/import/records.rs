//! A homemade file of records becomes a game's, as a sheet does.

use super::*;

const TOTEMS: [(&str, &str); 4] = [
    (
        "list.json",
        r#"[{"id": 1, "totem": "Wren", "boon": ["Sings.", "Hides."], "bane": "Shy.",
             "source": {"book": "SG", "page": 12}},
            {"id": 2, "totem": "Adder", "boon": "Bites.", "bane": "Cold.", "source": null}]"#,
    ),
    (
        "keyed.yaml",
        "Wren:\n  boon: Sings. Hides.\n  bane: Shy.\n  book: SG\n  page: 12\n\
         Adder:\n  boon: Bites.\n  bane: Cold.\n",
    ),
    (
        "attributes.xml",
        "<totems><totem name='Wren' ref='SG 12'><boons><boon>Sings.</boon><boon>Hides.</boon></boons>\
         <bane>Shy.</bane></totem><totem name='Adder'><boons><boon>Bites.</boon></boons>\
         <bane>Cold.</bane></totem></totems>",
    ),
    (
        "sections.json",
        r#"{"birds": [{"name": "Wren", "advantage": "Sings. Hides.", "disadvantage": "Shy.",
                       "source": "SG", "page": 12}],
            "snakes": [{"name": "Adder", "advantage": "Bites.", "disadvantage": "Cold."}]}"#,
    ),
];

#[test]
fn totems_in_any_shape_become_the_same_mentors() {
    let results = TOTEMS.map(|(name, text)| {
        let scratch = Scratch::new();
        scratch.write(name, text);
        let convert = ["convert", name, "custom_mentors.xml", "--to", "chummer"];
        scratch.ok(&convert);
        scratch.ok(&["check", "custom_mentors.xml"]);
        scratch.ok(&convert).says("up to date");
        let wren = "<name>Wren</name><advantage>Sings. Hides.</advantage>\
                    <disadvantage>Shy.</disadvantage><source>SG</source><page>12</page>";
        assert_holds(
            &scratch,
            "custom_mentors.xml",
            &[wren, "<name>Adder</name><advantage>Bites.<"],
        );
        scratch.read("custom_mentors.xml")
    });
    assert!(results.iter().all(|result| *result == results[0]), "{results:#?}");
}

#[test]
fn a_map_names_the_fields_and_the_rest_is_reported() {
    let scratch = Scratch::new();
    let totem = |name| format!("<t><a>{name}</a><b>Hums.</b><c>Shy.</c><owner>Ann</owner></t>");
    let totems = ["Wren", "Adder"].map(totem).concat();
    scratch.write("own.xml", format!("<all><edition>3rd</edition>{totems}</all>"));
    let fields = "[fields]\nname = 'a'\nadvantage = 'b'\ndisadvantage = 'c'\n";
    scratch.write("map.toml", format!("loreport = 1\n{fields}[defaults]\nbook = 'SG'\npage = 1\n"));
    let convert = ["convert", "own.xml", "out.xml", "--to", "chummer", "--map", "map.toml"];
    let strict = scratch.run(&[&convert[..], &["--strict"]].concat());
    strict.exits(1).says("owner").says("outside the records");
    scratch.ok(&convert);
    assert_holds(&scratch, "out.xml", &["<name>Adder</name><advantage>Hums.</advantage>"]);
}

#[test]
fn records_reach_every_game() {
    let scratch = Scratch::new();
    let record =
        "- {name: Mire, effect: Pace -2, level: 2, biomes: [forest], skills: [Law, Math, Music]}\n";
    scratch.write("own.yaml", format!("{record}{}", record.replace("Mire", "Fog")));
    for (format, output, expected) in [
        ("uniforge", "out.xml", "level: 2"),
        ("optolith", "out", "Law"),
        ("poi", "out.json", "forest"),
        ("effects", "out.txt", "Pace -2"),
    ] {
        scratch.ok(&["convert", "own.yaml", output, "--to", format]);
        scratch.ok(&["check", output]);
        scratch.ok(&["show", output]).says("Fog").says(expected);
    }
}

#[test]
fn a_finding_points_into_the_file() {
    let scratch = Scratch::new();
    scratch.write("own.yaml", "- place: Mire\n  biome: forest\n- place: Fog\n  biome: sky\n");
    (scratch.run(&["convert", "own.yaml", "out.json", "--to", "poi"]))
        .exits(1)
        .says("`sky` is no biome")
        .says("own.yaml:4:");
}

#[test]
fn a_map_of_uniforges_fields_still_makes_a_file_uniforges() {
    let (scratch, [gifts, map]) =
        (Scratch::new(), ["uniforge/gifts.xml", "uniforge/gifts.toml"].map(fixture));
    scratch
        .ok(&["convert", &gifts, "out.xml", "--to", "chummer", "--map", &map])
        .says("uniforge:xml");
}

#[test]
fn bare_texts_are_names_or_the_values_of_their_keys() {
    let scratch = Scratch::new();
    scratch.write("names.json", r#"["Wren", "Adder"]"#);
    scratch.ok(&["convert", "names.json", "out.xml", "--to", "chummer"]);
    assert_holds(&scratch, "out.xml", &["<name>Wren</name>", "<name>Adder</name>"]);
    scratch.write("effects.yaml", "Mired: Pace -2\nKeen: Notice +2\n");
    scratch.ok(&["convert", "effects.yaml", "out.txt", "--to", "effects"]);
    assert_eq!(scratch.read("out.txt"), "Mired [Pace -2]\nKeen [Notice +2]\n");
}
