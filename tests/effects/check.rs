//! Each finding, and the look-alikes that must not raise it.

use crate::support::{Scratch, fixture};

/// The severity and code of each finding.
fn found(scratch: &Scratch, path: &str) -> String {
    let findings = scratch.findings(path).into_iter();
    let each = findings
        .map(|finding| format!("{} {}", finding["severity"], finding["code"]).replace('"', ""));
    each.collect::<Vec<_>>().join(", ")
}

#[test]
fn mistakes_in_a_list() {
    let scratch = Scratch::new();
    for (lines, expected) in [
        ("A [Parry -2", "error unclosed-bracket"),
        ("A [Parry -2 [Pace +1]", "error unclosed-bracket"),
        ("A [[[Parry -2", "error unclosed-bracket"),
        ("A [Parry -1]  # was [Pace -2]", "warning trailing-comment"),
        ("A Parry -2]", "error unclosed-bracket"),
        ("A Parry -2", "warning missing-brackets"),
        ("A [Parry \u{2212}2]", "error look-alike-minus"),
        ("A [Ooze\u{A0}\u{2013}2]", "error no-break-space, error look-alike-minus"),
        ("A [Parry 2]", "error missing-sign"),
        ("A [Pace +1, Notice 2d]", "error missing-sign"),
        ("A [-2]", "error missing-name"),
        ("[Parry -2]", "warning missing-name"),
        ("A [Shooting = d8]", "error malformed-effect"),
        ("A [Parry -2,]", "error malformed-effect"),
        ("A [Parry]", "warning undocumented-form"),
        ("A [Parry +1d]", "warning undocumented-form"),
        ("A [Run +1]", "warning undocumented-form"),
        ("A [@Pace -1]", "warning undocumented-form"),
        ("A [Shooting = 3]", "warning undocumented-form"),
        ("A [Notice> +1]", "warning undocumented-form"),
        ("A [Ganging Up -1]", "warning undocumented-form"),
        ("A [Fihgting +1]", "warning near-miss-keyword"),
        ("A [Action Card +1]", "warning near-miss-keyword"),
        ("A [#Nowhere]", "warning undefined-reference"),
        ("A [#A]", "error circular-reference"),
        ("Deep Fog [#B]\nB [#deepfog]", "error circular-reference"),
        ("A [@Double Fire Damage, @Double Fire Damage]", "warning stacked-multipliers"),
        ("A [@Halve Damage] [@Double Fire Damage]", "warning stacked-multipliers"),
        ("A [@Immunity, @Normal Iron Damage]", ""),
        ("A [@Halve Acid Damage, @Double Iron Damage]", ""),
        ("A [Ignore #A]", ""),
        ("A [battlemorale +1, Common Knowledge -1]", ""),
        ("Waders [patched]", ""),
    ] {
        scratch.write("list.txt", format!("Sound [Pace +1]\n{lines}\n"));
        assert_eq!(found(&scratch, "list.txt"), expected, "{lines}");
    }
}

#[test]
fn a_finding_points_at_the_character_and_gives_the_fix() {
    let run = Scratch::new().run(&["check", &fixture("effects/mistakes.txt")]);
    run.exits(1).says("mistakes.txt:1:14").says("write `[Pace -2]`");
}

#[test]
fn mistakes_in_xml() {
    let scratch = Scratch::new();
    for (old, new, expected) in [
        ("[Parry +1]", "[Parry &#150;1]", "error look-alike-minus"),
        ("[Pace -1]", "[Pace 1]", "error missing-sign"),
        ("[see page 12]", "[pages 3&#150;4] [Attack of the Eels] [Armor] [", ""),
        ("Stuck [Pace =0]", "Blessed; [ATK: 1d4]", ""),
        ("Ignore #Fog", "$MarshBorn, #Stuck", "warning undefined-reference"),
        ("id-00007", "id-00002", "error duplicate-id"),
    ] {
        let campaign = scratch.read(&fixture("effects/campaign/db.xml"));
        scratch.write("db.xml", campaign.replace(old, new));
        assert_eq!(found(&scratch, "db.xml"), expected, "{new}");
        scratch.ok(&["verify", "db.xml"]);
    }
}

#[test]
fn a_bracket_may_close_after_inline_markup() {
    let scratch = Scratch::new();
    for (text, expected) in [
        ("<p>[Pace <i>+1</i>]</p>", ""),
        ("<p><b>[Pace</b> +1] [Parry +1]</p>", ""),
        ("<p>[Pace <i>+1</i></p><p>]</p>", "error unclosed-bracket"),
    ] {
        let name = r#"<name type="string">Quick</name>"#;
        let entry = format!(r#"{name}<description type="formattedtext">{text}</description>"#);
        let root =
            format!(r#"<root version="4"><edges><id-00001>{entry}</id-00001></edges></root>"#);
        scratch.write("db.xml", root);
        assert_eq!(found(&scratch, "db.xml"), expected, "{text}");
    }
}
