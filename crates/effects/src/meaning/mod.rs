//! Matches an expression to the documented forms. Failing to match is never an error: extensions
//! and settings add words of their own.

mod english;
pub(crate) mod vocabulary;

pub(crate) use english::explain;

use self::vocabulary::{ATTACK_TYPES, ATTRIBUTES, AmountKeyword, FORMS, Multiplier, is_among};
use crate::expression::{Amount, Atom, AtomRole, Expression, Operator, Scope};

/// Alternatives multiply, and no real expression has more than a handful of readings.
const MAX_READINGS: usize = 64;

/// What one reading of an expression does. An expression with `|` has several.
#[derive(Debug)]
pub(crate) enum Meaning<'a> {
    /// Changes what `form` acts on. `qualifier` is the words before its keyword.
    Adjust {
        form: &'static AmountKeyword,
        qualifier: String,
    },
    /// `#Dim` or `$Elan`.
    Apply(Vec<&'a Atom>),
    /// `Ignore #Dim #Dark`.
    IgnoreEffects(Vec<&'a Atom>),
    /// `Ignore Wounds -2`.
    IgnorePenalty(String),
    /// `@Halve Fire Damage`. No damage type means all of them.
    Multiply {
        multiplier: Multiplier,
        damage_type: String,
        says_damage: bool,
    },
    /// `Halve #Movement`.
    Move(Multiplier),
    Unknown,
}

pub(crate) fn meanings(expression: &Expression) -> Vec<Meaning<'_>> {
    match readings(expression) {
        Some(readings) => readings.iter().map(|atoms| Meaning::of(atoms)).collect(),
        None => vec![Meaning::Unknown],
    }
}

/// `Melee|Ranged Damage` shares its last word, but `Natural Healing|Soak` shares nothing: where
/// cutting at the bars leaves a keyword of several words, that is the reading.
fn readings(expression: &Expression) -> Option<Vec<Vec<&Atom>>> {
    let mut cut: Vec<Vec<&Atom>> = vec![Vec::new()];
    for term in &expression.terms {
        cut.last_mut()?.push(&term[0]);
        cut.extend(term[1..].iter().map(|atom| vec![atom]));
    }
    let is_phrase = |atoms: &Vec<&Atom>| {
        atoms.len() > 1 && is_among(&phrase(atoms), FORMS.iter().map(|form| form.keyword))
    };
    if cut.len() == 1 || cut.iter().any(is_phrase) {
        return Some(cut);
    }
    let mut readings = vec![Vec::new()];
    for term in &expression.terms {
        let count = Some(readings.len() * term.len()).filter(|count| *count <= MAX_READINGS)?;
        if term.len() > 1 {
            readings = (0..count).map(|index| readings[index / term.len()].clone()).collect();
        }
        readings.iter_mut().zip(term.iter().cycle()).for_each(|(atoms, atom)| atoms.push(atom));
    }
    Some(readings)
}

fn phrase(atoms: &[&Atom]) -> String {
    atoms.iter().map(|atom| atom.word.as_str()).collect::<Vec<_>>().join(" ")
}

fn all(atoms: &[&Atom], roles: &[AtomRole]) -> bool {
    !atoms.is_empty() && atoms.iter().all(|atom| roles.contains(&atom.role))
}

impl<'a> Meaning<'a> {
    fn of(atoms: &[&'a Atom]) -> Self {
        let Some((first, rest)) = atoms.split_first() else { return Self::Unknown };
        let verb = if first.role == AtomRole::Keyword { first.word.as_str() } else { "" };
        if let Some(multiplier) = vocabulary::multiplier(verb) {
            return Self::multiplied(multiplier, rest);
        }
        let ignores = verb.eq_ignore_ascii_case(vocabulary::IGNORE);
        match first.role {
            _ if ignores && all(rest, &[AtomRole::Effect]) => Self::IgnoreEffects(rest.to_vec()),
            _ if ignores && all(rest, &[AtomRole::Keyword]) => Self::IgnorePenalty(phrase(rest)),
            _ if all(atoms, &[AtomRole::Effect, AtomRole::Edge]) => Self::Apply(atoms.to_vec()),
            _ if !ignores && all(atoms, &[AtomRole::Keyword]) => Self::adjusted(atoms),
            AtomRole::Linked if rest.is_empty() => {
                Self::Adjust { form: &vocabulary::LINKED, qualifier: phrase(atoms) }
            }
            _ => Self::Unknown,
        }
    }

    fn multiplied(multiplier: Multiplier, rest: &[&Atom]) -> Self {
        let is = |atom: &Atom, role, word| atom.role == role && is_among(&atom.word, [word]);
        let (types, says_damage) = match rest {
            [only] if is(only, AtomRole::Effect, vocabulary::MOVEMENT) => {
                return Self::Move(multiplier);
            }
            [types @ .., last] if is(last, AtomRole::Keyword, "Damage") => (types, true),
            types => (types, false),
        };
        if types.is_empty() || all(types, &[AtomRole::Keyword]) {
            Self::Multiply { multiplier, damage_type: phrase(types), says_damage }
        } else {
            Self::Unknown
        }
    }

    fn adjusted(atoms: &[&Atom]) -> Self {
        let by_keyword = FORMS.iter().find_map(|form| {
            let start = atoms.len().checked_sub(form.keyword.split(' ').count())?;
            let (qualifier, keyword) = atoms.split_at(start);
            is_among(&phrase(keyword), [form.keyword]).then(|| (form, phrase(qualifier)))
        });
        let (form, qualifier) = by_keyword.unwrap_or_else(|| match phrase(atoms) {
            name if is_among(&name, ATTACK_TYPES) => (&vocabulary::ATTACK_TYPE, name),
            name if is_among(&name, vocabulary::traits()) => (&vocabulary::TRAIT, name),
            name => (&vocabulary::CUSTOM, name),
        });
        Self::Adjust { form, qualifier }
    }

    /// How the documentation says to write this, if `expression` is not written so.
    pub(crate) fn documented_otherwise(&self, expression: &Expression) -> Option<String> {
        let Expression { scope, amount, .. } = *expression;
        let shape = amount.map(shape).unwrap_or_default();
        let (is_documented, advice) = match self {
            Self::Adjust { form, qualifier } => {
                return adjust_advice(form, qualifier, scope, &shape);
            }
            Self::Apply(_) => {
                (amount.is_none(), "a reference takes no amount, unless after `Ignore`")
            }
            Self::IgnoreEffects(_) => {
                (matches!(&*shape, "" | "MOD"), "write `Ignore #Name` or `Ignore #Name -2`")
            }
            Self::IgnorePenalty(_) => (
                shape == "MOD",
                "write `Ignore Wounds -2` for a damage type, or `Ignore #Name` for an effect",
            ),
            Self::Multiply { multiplier, says_damage, .. } => (
                amount.is_none() && *says_damage != multiplier.is_protection(),
                "write `@Halve Fire Damage` or `@Immunity Fire`, with no amount",
            ),
            Self::Move(multiplier) => (
                matches!(
                    (multiplier, scope, amount),
                    (Multiplier::Halve | Multiplier::Double, None, None)
                ),
                "write `Halve #Movement` or `Double #Movement`",
            ),
            Self::Unknown => (false, "give each keyword or reference an expression of its own"),
        };
        (!is_documented).then(|| advice.to_owned())
    }
}

impl Multiplier {
    fn is_protection(self) -> bool {
        matches!(self, Self::Invulnerability | Self::Immunity)
    }
}

/// An amount as the wiki writes its forms: `MOD`, `ASSIGNd`.
fn shape(amount: Amount) -> String {
    let operation = if amount.operator == Operator::Assign { "ASSIGN" } else { "MOD" };
    [operation, amount.unit.suffix()].concat()
}

fn adjust_advice(
    form: &AmountKeyword,
    qualifier: &str,
    scope: Option<Scope>,
    shape: &str,
) -> Option<String> {
    let name = if form.keyword.is_empty() { qualifier } else { form.keyword };
    let amounts = if scope.is_some() { &["MOD"] } else { form.amounts };
    Some(match scope {
        Some(scope) if !form.scopes.contains(&scope) => {
            format!("`{name}` takes no `{}` before it", scope.sign())
        }
        _ if !qualifier.is_empty() && !form.subject.contains("{}") => {
            format!("`{name}` takes no other word before it")
        }
        _ if std::ptr::eq(form, &vocabulary::LINKED) && !is_among(name, ATTRIBUTES) => {
            "only an attribute has linked skills".to_owned()
        }
        _ if amounts.is_empty() => format!("`{name}` needs `@` before it"),
        _ if amounts.contains(&shape) => return None,
        _ => {
            let example = |pattern: &&str| {
                format!("`{}`", pattern.replace("MOD", "+1").replace("ASSIGN", "= 2"))
            };
            let examples = loreport_ir::wording::series(amounts.iter().map(example), "or");
            format!("here `{name}` takes an amount like {examples}")
        }
    })
}
