//! One small grammar for rules that people write in words, whatever the game.
//!
//! It takes only what is unconditional and certain: a clause counts only if every word of it is
//! understood, so "+2 to Perception at dawn" and "+2 to Con or Palming" give nothing. Nor
//! does a clause beside a sentence that is not understood, such as "Spend 1 Edge."

use super::{Modifier, Need, Prerequisites, Text};
use crate::wording::fold;

/// Words that say nothing of what a bonus is or when it applies.
const FILLERS: &str = "a an the all any you your character gain gains get gets grant grants give gives receive \
    receives add adds has have suffer suffers take takes die dice pool modifier bonus penalty to for on test tests \
    roll rolls check checks skill skills würfel auf für bei alle probe proben wurf würfe";

/// Those to whom a text may give rules of their own, as in `Adept: ...`.
const AUDIENCES: &str = "magician magicians mage adept adepts technomancer zauberer magier adepten";

/// The [form](Modifier::form) of a bonus that is counted in sizes of a die.
pub const DIE_STEPS: &str = "d";

/// What a text states for certain.
#[derive(Debug, Default)]
pub struct Stated {
    /// The bonuses and penalties.
    pub modifiers: Vec<Modifier>,
    /// Whether it says nothing else.
    pub is_whole: bool,
}

/// The modifiers in `text`. `subject` gives the game's name for a skill or the like, if it has one.
pub fn modifiers(text: &str, subject: &dyn Fn(&str) -> Option<String>) -> Stated {
    let (mut stated, mut is_for_all) = (Stated { is_whole: true, ..Stated::default() }, true);
    let text = text.replace(['−', '–'], "-");
    for clause in text.split(['.', ';', '\n']).map(str::trim).filter(|clause| !clause.is_empty()) {
        // `Magician: ...` holds for some, and so does all that follows it.
        let (audience, clause) = clause
            .split_once(':')
            .map_or((None, clause), |(audience, rest)| (Some(audience), rest));
        is_for_all = audience
            .map_or(is_for_all, |audience| matches!(fold(audience).as_str(), "all" | "alle"));
        let is_known = audience.is_none_or(|audience| {
            is_for_all || audience.split(['/', ' ']).any(|word| is_in(AUDIENCES, &fold(word)))
        });
        // A clause that starts with an amount is a rule of its own. Any other may limit its neighbours.
        let is_own_rule = clause.split_whitespace().next().and_then(amount).is_some();
        match in_clause(clause, subject).filter(|_| is_for_all) {
            Some(found) => stated.modifiers.extend(found),
            None if !is_known || (is_for_all && !is_own_rule) => return Stated::default(),
            None => stated.is_whole = false,
        }
    }
    stated
}

/// `+2 to Notice and Shooting, Pace -1`. A subject without an amount shares the one before it.
fn in_clause(clause: &str, subject: &dyn Fn(&str) -> Option<String>) -> Option<Vec<Modifier>> {
    let clause = [" and ", " und ", " & "]
        .iter()
        .fold(clause.to_owned(), |text, word| text.replace(word, ","));
    let (mut found, mut shared) = (Vec::new(), None);
    for item in clause.split(',').filter(|item| !item.trim().is_empty()) {
        let mut words: Vec<_> = item.split_whitespace().collect();
        let is_steps = |pair: &[&str]| {
            fold(pair[0]) == "die" && is_in("type types step steps", &fold(pair[1]))
        };
        let steps = words.windows(2).position(is_steps).map(|at| words.remove(at + 1));
        words.retain(|word| !is_in(FILLERS, &word.to_lowercase()));
        let form = if steps.is_some() { DIE_STEPS } else { "" };
        let (size, form) = match words.iter().position(|word| amount(word).is_some()) {
            Some(at) if at == 0 || at + 1 == words.len() => {
                let own = (amount(words.remove(at))?, form);
                shared = (at == 0).then_some(own);
                own
            }
            Some(_) => return None,
            None => shared?,
        };
        let subject = Text { value: subject(&words.join(" "))?, ..Text::default() };
        found.push(Modifier { subject, amount: Some(size), form, ..Modifier::default() });
    }
    Some(found)
}

/// A number with its sign. Without one it could as well be a new value as a bonus.
fn amount(word: &str) -> Option<i64> {
    word.starts_with(['+', '-']).then(|| word.parse().ok())?
}

/// What `text` requires, if it is only names with one sort of connective: `Toughness or Guts`,
/// `Tide Call 2, Salt Ward`.
pub fn prerequisites(text: &str) -> Option<Prerequisites> {
    let text =
        text.trim().trim_end_matches('.').replace(" oder ", " or ").replace(" und ", " and ");
    let is_any = text.contains(" or ");
    // `A, B or C` is a choice of three, or A with a choice of two.
    if is_any
        && (text.contains(" and ")
            || text.replace(", or ", " or ").contains([',', ';']) && !text.contains(", or "))
    {
        return None;
    }
    let text = text.replace(" or ", ",").replace(" and ", ",");
    let needs = crate::columns::items(&text).map(need).collect::<Option<Vec<_>>>()?;
    (!needs.is_empty()).then_some(Prerequisites { is_any, needs })
}

fn need(item: &str) -> Option<Need> {
    let split = item.rsplit_once(' ').and_then(|(name, level)| Some((name, level.parse().ok()?)));
    let (name, level) = split.unwrap_or((item, 1));
    let mut words = name.split_whitespace();
    let is_name = words
        .clone()
        .all(|word| !word.starts_with(char::is_lowercase) || is_in("of the to", word))
        && !words.any(|word| is_in("no not none must only any cannot kein keine nur", &fold(word)))
        && name.starts_with(char::is_uppercase)
        && !name.contains(|letter: char| letter.is_ascii_digit() || "+/:<>".contains(letter));
    is_name.then(|| Need { name: name.to_owned(), level })
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let subject =
            |word: &str| is_in("Sneaking Notice Pace Strength", word).then(|| word.to_owned());
        let show = |found: &Modifier| {
            format!("{} {:+}{}", found.subject.value, found.amount.unwrap(), found.form)
        };
        modifiers(text, &subject).modifiers.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn certain_bonuses_are_read() {
        for (text, expected) in [
            ("All: +2 dice to Sneaking tests.", "Sneaking +2"),
            ("−2 to Notice and Pace rolls", "Notice -2, Pace -2"),
            ("-1 die type to Strength; Pace +1", "Strength -1d, Pace +1"),
            ("+1 to Pace in water. +2 to Notice. Adept: +1 to Pace. +1 to Strength", "Notice +2"),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn conditions_and_choices_give_nothing() {
        for text in [
            "+2 to Notice at dawn",
            "+2 to Notice or Sneaking",
            "Pace 8",
            "+2 to Notice. Only at night.",
            "In reeds, +2 to Sneaking",
            "Spend 1 Edge. +3 to Notice.",
            "+2 to Notice. Or +2 to Pace.",
            "+2 to Notice. Duration: one round",
            "Notice and Pace +1",
        ] {
            assert_eq!(read(text), "", "{text}");
        }
    }

    #[test]
    fn requirements_have_one_sort_of_connective() {
        let read = |text| {
            prerequisites(text).map(|found| {
                (found.is_any, Vec::from_iter(found.needs.into_iter().map(|need| need.level)))
            })
        };
        assert_eq!(read("Toughness or Guts"), Some((true, vec![1, 1])));
        assert_eq!(read("Tide Call 2, Salt Ward"), Some((false, vec![2, 1])));
        for text in ["Guts, Toughness or Grit", "Not Guts", "a kind heart", "None"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
