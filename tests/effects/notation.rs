//! An example of every documented form: its typed value, its explanation, and no complaint.

use serde_json::{Value, json};

use crate::support::Scratch;

/// Each line is an expression and a part of its explanation.
const FORMS: &str = "\
Trait -3 ~ -3 to every trait roll
Stealth +4 ~ +4 to Stealth rolls
Vigor +3d ~ the Vigor die goes up 3 steps
Taunt +1wd ~ the Taunt Wild Die goes up 1 step
Repair =3d ~ the Repair die becomes d8
Vigor = 7d ~ the Vigor die becomes d12+2
Faith = 2wd ~ the Faith Wild Die becomes d6
Agility> -2 ~ Agility rolls and those of its linked skills
Attack -3 ~ -3 to every attack roll
Thrown +3 ~ +3 to Thrown attack rolls
Ranged Defense +1 ~ the number that Ranged attacks need
Parry =7 ~ Parry becomes 7
Parry -4 ~ -4 to Parry
Cover +4 ~ the number that ranged attacks need
Bomb Toughness = 9 ~ Toughness against Bomb damage becomes 9
Toughness -3 ~ -3 to Toughness
Melee|Ranged Damage +1 ~ +1 to Melee damage rolls and +1 to Ranged damage rolls
Melee Armor =3 ~ Armor against Melee damage becomes 3
Armor +2 ~ +2 to Armor
Ranged Heavy Armor +1 ~ against Ranged damage, counted as Heavy Armor
Melee AP +2 ~ the Armor Piercing of Melee attacks
Pace =3 ~ Pace becomes 3
Pace +1 ~ +1 to Pace
Run -2d ~ the run die goes down 2 steps
Halve #Movement ~ total movement is halved
Double #Movement ~ total movement is doubled
Fatigue Threshold =3 ~ the Fatigue threshold becomes 3
Encumbrance Threshold +1 ~ +1 to the Encumbrance threshold
Ignore Encumbrance -1 ~ ignores up to 1 of the penalty from Encumbrance
Shaken -1 ~ recover from being Shaken
Natural Healing|Soak +1 ~ +1 to Natural Healing rolls and +1 to Soak rolls
Incapacitation -1 ~ Incapacitation rolls
Evasion +1 ~ Evasion rolls
Fear -2 ~ Fear rolls
Fatigue +2 ~ Fatigue rolls
Bleeding Out +2 ~ Bleeding Out rolls
Knockout -1 ~ Knockout rolls
Benny -1 ~ Bennies at the start of a session
Benny = 2 ~ Bennies at the start of a session becomes 2
ActionCard +2 ~ action cards dealt each round
Load Strength -1d ~ the load-carrying Strength die goes down
$MarshBorn ~ applies the Edge MarshBorn
@Trait -1 ~ every trait roll, when aimed at the bearer
@Taunt -2 ~ Taunt rolls, when aimed at the bearer
@Attack +1 ~ every attack roll, when aimed at the bearer
@Ranged -2 ~ Ranged attack rolls, when aimed at the bearer
@Bomb Damage -1 ~ Bomb damage rolls, when aimed at the bearer
@Ranged AP -1 ~ Armor Piercing of Ranged attacks, when aimed at the bearer
@Ganging Up -1 ~ the attackers' Ganging Up bonus
>TRAIT +1 ~ every trait roll, for this attack or power only
> Shooting -1 ~ Shooting rolls, for this attack or power only
>Attack +2 ~ every attack roll, for this attack or power only
>Melee +1 ~ Melee attack rolls, for this attack or power only
>Melee Damage +1 ~ Melee damage rolls, for this attack or power only
>Ranged AP +2 ~ Ranged attacks, for this attack or power only
> Ignore #Fog ~ ignores the effect Fog, for this attack or power only
#Fog ~ applies the effect Fog
Ignore #Fog #Glare ~ ignores the effect Fog and the effect Glare
Ignore #Illumination -1 ~ up to 1 of the penalty from any lighting
@Acid Damage -2 ~ Acid damage rolls, when aimed at the bearer
@Acid +1 ~ the Acid trait or keyword
@Halve Acid Damage ~ takes half Acid damage
@Double Arcane Damage ~ takes double Arcane damage
@Normal Iron Damage ~ takes ordinary Iron damage
@Invulnerability Acid ~ invulnerable to Acid damage
@Immunity Ranged ~ immune to Ranged damage";

/// Notation printed from an expression's fields, by other means than the program's.
pub(super) fn spell(expression: &Value) -> String {
    fn term(value: &Value) -> String {
        let Some((key, inner)) = value.as_object().and_then(|object| object.iter().next()) else {
            return value.as_str().unwrap().to_owned();
        };
        match key.as_str() {
            "either" => inner.as_array().unwrap().iter().map(term).collect::<Vec<_>>().join("|"),
            "linked" => format!("{}>", term(inner)),
            "effect" => format!("#{}", term(inner)),
            _ => format!("${}", term(inner)),
        }
    }
    let text = |key: &str| expression[key].as_str().unwrap_or_default();
    let terms: String = expression["term"].as_array().unwrap().iter().map(term).collect();
    [text("scope"), &terms, text("amount"), text("unit")].concat()
}

fn fields(scratch: &Scratch, list: &str) -> Vec<Value> {
    scratch.write("list.txt", list);
    scratch.ok(&["convert", "list.txt", "list.lore.json", "--force"]);
    let records = scratch.json("list.lore.json")["records"].as_array().unwrap().clone();
    records.into_iter().map(|record| record["fields"].clone()).collect()
}

#[test]
fn every_form_is_typed_explained_and_allowed() {
    let scratch = Scratch::new();
    let forms: Vec<_> = FORMS.lines().map(|line| line.split_once(" ~ ").unwrap()).collect();
    let lines = forms.iter().enumerate().map(|(n, (form, _))| format!("Form {n} [{form}]\n"));
    let typed = fields(&scratch, &lines.collect::<String>());
    let shown = scratch.ok(&["show", "list.txt"]).stdout;
    let shown: Vec<_> = shown.lines().filter(|line| line.contains("expression:")).collect();
    assert_eq!((typed.len(), shown.len()), (forms.len(), forms.len()));
    for (((form, english), fields), line) in forms.iter().zip(typed).zip(shown) {
        assert_eq!(spell(&fields["expression"][0]), form.replace(' ', ""));
        assert!(line.contains(english), "{line}");
    }
    let findings = scratch.findings("list.txt");
    assert!(
        findings.iter().all(|finding| finding["code"] == "undefined-reference"),
        "{findings:?}"
    );
}

#[test]
fn the_fields_of_each_part_of_the_notation() {
    let list = "A[Vigor | Spirit> =03wd,@Halve Cold-Iron Damage, >Ignore #Fog $Luck -1] until dawn\n\
                B [Armor] [Pace+1] [2d6+1]\nC [Parry -2";
    let expected = json!([
        {
            "name": "A",
            "expression": [
                { "term": [{ "either": ["Vigor", { "linked": "Spirit" }] }], "amount": "=3", "unit": "wd" },
                { "scope": "@", "term": ["Halve", "Cold-Iron", "Damage"] },
                { "scope": ">", "term": ["Ignore", { "effect": "Fog" }, { "edge": "Luck" }], "amount": "-1" },
            ],
            "rest": " until dawn",
        },
        { "name": "B [Armor]", "expression": [{ "term": ["Pace"], "amount": "+1" }], "rest": " [2d6+1]" },
        { "name": "C [Parry -2" },
    ]);
    assert_eq!(Value::from(fields(&Scratch::new(), list)), expected);
}
