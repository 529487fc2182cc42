//! Says what is wrong with a value in a field of numbers and formulas.
//!
//! No game's grammar is known here. A formula is right if its brackets match and it is made of
//! digits, arithmetic, and the words and signs that the table's other formulas use.

use foldhash::{HashMap, HashSet};

use crate::{Class, Field, Shape};
use loreport_ir::Fix;
use loreport_ir::slips::meant;

/// Signs that any formula may use.
const ARITHMETIC: &str = "+-*/.<>=()[]{} ";

/// What word processors and PDFs put in place of a minus.
const DASHES: [&str; 5] = ["\u{2010}", "\u{2011}", "\u{2013}", "\u{2014}", "\u{2212}"];

/// The token for a comma between digits and outside brackets. One between arguments is `,`.
const COMMA_IN_NUMBER: &str = "0,0";

/// With this many values, a field has shown the units that its numbers come in.
const VALUES_THAT_SHOW_ALL_UNITS: usize = 20;

/// Where more than one value in this many is a text that no other record has, text is normal.
const VALUES_PER_ODD_TEXT: usize = 20;

/// What is wrong with a value.
pub(super) enum Fault<'a> {
    Dash(String),
    CommaInNumber,
    Sign(String),
    UnmatchedBracket(char),
    Unfinished,
    /// A word that no other formula has, and the one that it may be a slip for.
    Word(Option<&'a str>),
}

impl Fault<'_> {
    /// The correction of `text`, if it is certain. A dash between two numbers may mean a range.
    pub(super) fn fix(&self, text: &str) -> Option<Fix> {
        let Self::Dash(dash) = self else { return None };
        let number = format!("-{}", text.strip_prefix(dash)?);
        matches!(Class::of(&number), Class::Integer | Class::Decimal)
            .then(|| Fix::Respell { from: text.into(), to: number.into() })
    }
    /// What to do, if more can be said than to write it as the others do.
    pub(super) fn advice(&self) -> Option<String> {
        Some(match self {
            Self::Dash(dash) => format!("`{dash}` is a dash; type a plain minus, `-`"),
            Self::CommaInNumber => "write digits alone, with `.` before any decimals".to_owned(),
            Self::Sign(sign) => format!("leave out `{sign}`"),
            Self::UnmatchedBracket(bracket) => format!("the `{bracket}` has no partner"),
            Self::Unfinished => "something is missing at the end".to_owned(),
            Self::Word(meant) => format!("did you mean `{}`?", (*meant)?),
        })
    }
}

/// What has been worked out about the formulas of one table.
#[derive(Default)]
pub(super) struct Formulas<'a> {
    /// The words in the formulas of all numeric fields, with the number of values that have each.
    table_words: Option<HashMap<&'a str, usize>>,
    /// By the address of the field.
    fields: HashMap<*const Field, Profile<'a>>,
}

#[derive(Default)]
struct Profile<'a> {
    /// The values that are numbers, formulas or bare variables, and how many records hold them.
    numeric_values: HashSet<&'a str>,
    numeric_uses: usize,
    uses: usize,
    /// How many of the other values only one record holds.
    odd_texts: usize,
    /// How many of the values are words, and how many are dice.
    texts: usize,
    dice: usize,
    /// The words and signs of all the values, with the number of values that have each.
    tokens: HashMap<&'a str, usize>,
}

impl<'a> Formulas<'a> {
    /// Whether three in four of the other values of `field` are numbers or formulas. Only then may
    /// the other methods be asked about it.
    pub(super) fn fill(&mut self, field: &'a Field, shape: &'a Shape, own: usize) -> bool {
        let variables = self.table_words.get_or_insert_with(|| table_words(shape));
        let profile = self.fields.entry(field).or_insert_with(|| Profile::of(field, variables));
        // Long values are not kept, and are prose.
        let uses = profile.uses.max(field.scalar.count().min(crate::learn::MAX_VALUES));
        profile.numeric_uses > 0
            && profile.numeric_uses * 4 >= (uses - own) * 3
            && profile.odd_texts.saturating_sub(own) * VALUES_PER_ODD_TEXT <= uses
    }

    /// Whether `text` is words that `field` may well hold: it has others, or it has formulas and
    /// these are a term of the game, such as `Special` or `Armor Cost`.
    pub(super) fn takes_words(&self, field: &Field, text: &str, fault: &Fault<'_>) -> bool {
        let own = usize::from(Class::of(text) == Class::Text);
        let is_term =
            own == 1 && text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
        let has_formulas = field.classes[Class::Formula as usize].count() > 1;
        matches!(fault, Fault::Word(None))
            && (self.fields[&std::ptr::from_ref(field)].texts >= own + 2
                || (is_term && has_formulas))
    }

    /// How many records hold a number or a formula other than `text`.
    pub(super) fn count(&self, field: &Field, text: &str) -> usize {
        let profile = &self.fields[&std::ptr::from_ref(field)];
        let own = if profile.numeric_values.contains(text) { field.records_with(text) } else { 0 };
        profile.numeric_uses - own
    }

    /// What is wrong with `text`, which no other record holds.
    pub(super) fn fault(&self, field: &Field, text: &str, own: usize) -> Option<Fault<'a>> {
        let profile = &self.fields[&std::ptr::from_ref(field)];
        let own = own.min(field.records_with(text));
        if (has_dice(text) && profile.dice > own) || text.contains("://") {
            return None;
        }
        let others_use = |counts: &HashMap<&str, usize>, token: &str, own: usize| {
            counts.get(token).is_some_and(|&count| count > own)
        };
        let is_unusual = |token: &&str| !others_use(&profile.tokens, token, own);
        let (words, signs): (Vec<_>, Vec<_>) =
            tokens(text).into_iter().filter(is_unusual).partition(|token| is_word(token));
        if let Some(&sign) = signs.iter().find(|sign| **sign != ",") {
            return Some(match sign {
                COMMA_IN_NUMBER => Fault::CommaInNumber,
                _ if DASHES.contains(&sign) => Fault::Dash(sign.to_owned()),
                _ => Fault::Sign(sign.to_owned()),
            });
        }
        if let Some(bracket) = unmatched_bracket(text) {
            return Some(Fault::UnmatchedBracket(bracket));
        }
        // A star that other values end with too marks a footnote.
        let is_open = |text: &str| text.trim_end().ends_with(['*', '/']);
        if is_open(text) && !field.values.keys().any(|other| other != text && is_open(other)) {
            return Some(Fault::Unfinished);
        }
        let variables = self.table_words.as_ref()?;
        let is_formula = Class::of(text) == Class::Formula;
        let own_share = if is_formula && has_formulas(field) { own } else { 0 };
        let is_known = |word: &str| {
            others_use(variables, word, own_share) || others_use(&profile.tokens, word, own)
        };
        // A variable may run into a unit, as in `RatingR`.
        let is_two_known = |word: &str| {
            word.char_indices().any(|(at, letter)| {
                at > 1 && letter.is_uppercase() && is_known(&word[..at]) && is_known(&word[at..])
            })
        };
        let word = words
            .into_iter()
            .find(|word| !others_use(variables, word, own_share) && !is_two_known(word))?;
        // What one other value has in other capitals is no better evidence than this one.
        let counts = profile.tokens.iter().chain(variables).filter(|(_, count)| **count > own);
        let meant = meant(word, counts.map(|(known, _)| *known).filter(|known| is_word(known)));
        // A word in a product or in brackets is a variable or a remark, and a game has more of those
        // than any table shows. One beside a number is a unit, and a field has few.
        let is_variable = text.contains('*') || (is_formula && text.contains(['(', '{']));
        let is_new_unit = is_formula && profile.uses >= VALUES_THAT_SHOW_ALL_UNITS;
        let is_wrong = meant.is_some() || (!is_variable && (is_new_unit || !is_formula));
        is_wrong.then_some(Fault::Word(meant))
    }
}

impl<'a> Profile<'a> {
    fn of(field: &'a Field, variables: &HashMap<&str, usize>) -> Self {
        let mut profile = Self::default();
        for (value, tally) in &field.values {
            let tokens = tokens(value);
            // `F` and `Rating` are formulas by themselves where `F+2` and `Rating * 50` occur.
            let is_variable = matches!(tokens[..], [only] if variables.contains_key(only));
            profile.texts +=
                usize::from(!is_variable && Class::of(value) == Class::Text && !has_dice(value));
            if has_dice(value) {
                profile.dice += 1;
            } else if is_variable || Class::of(value).is_numeric() {
                profile.numeric_values.insert(value);
                profile.numeric_uses += tally.count();
            } else if tally.count() == 1 {
                profile.odd_texts += 1;
            }
            profile.uses += tally.count();
            for token in tokens {
                *profile.tokens.entry(token).or_default() += 1;
            }
        }
        profile
    }
}

fn table_words(shape: &Shape) -> HashMap<&str, usize> {
    let mut words = HashMap::default();
    for field in shape.all_fields().filter(|field| has_formulas(field)) {
        for value in field.values.keys().filter(|value| Class::of(value) == Class::Formula) {
            for word in tokens(value).into_iter().filter(|token| is_word(token)) {
                *words.entry(word).or_default() += 1;
            }
        }
    }
    words
}

/// Whether half of the values of `field` are plainly numbers or formulas.
fn has_formulas(field: &Field) -> bool {
    let numeric = Class::ALL.into_iter().filter(|class| class.is_numeric());
    numeric.map(|class| field.classes[class as usize].count()).sum::<usize>() * 2
        >= field.scalar.count()
}

/// Whether `text` has a roll such as `2d6` or `D20`. Games write too much around those to judge it.
fn has_dice(text: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric()).any(|operand| {
        let sides = operand
            .trim_start_matches(|letter: char| letter.is_ascii_digit())
            .strip_prefix(['d', 'D', 'w', 'W']);
        sides.is_some_and(|sides| sides.starts_with(|first: char| first.is_ascii_digit()))
    })
}

fn is_word(token: &str) -> bool {
    token.starts_with(char::is_alphabetic)
}

/// The words of `text`, and its signs other than digits and arithmetic, each once.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let (mut rest, mut depth, mut previous) = (text.trim_ascii(), 0, ' ');
    while let Some(first) = rest.chars().next() {
        let length = if first.is_alphabetic() {
            rest.find(|letter: char| !letter.is_alphabetic()).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let token;
        (token, rest) = rest.split_at(length);
        let is_between_digits =
            previous.is_ascii_digit() && rest.starts_with(|next: char| next.is_ascii_digit());
        match first {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 && is_between_digits => tokens.push(COMMA_IN_NUMBER),
            _ if first.is_ascii_digit() || ARITHMETIC.contains(first) => {}
            _ => tokens.push(token),
        }
        previous = first;
    }
    tokens.sort_unstable();
    tokens.dedup();
    tokens
}

fn unmatched_bracket(text: &str) -> Option<char> {
    let mut open = Vec::new();
    for letter in text.chars() {
        let partner = match letter {
            '(' | '[' | '{' => {
                open.push(letter);
                continue;
            }
            ')' => '(',
            ']' => '[',
            '}' => '{',
            _ => continue,
        };
        match open.pop() {
            Some(last) if last == partner => {}
            last => return last.or(Some(letter)),
        }
    }
    open.pop()
}
