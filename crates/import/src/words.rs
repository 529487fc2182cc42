//! Puts the cells of one column of a foreign table in the words and the spelling of their field.

use loreport_ir::columns::items;
use loreport_ir::entry::Ledger;
use loreport_ir::headings::Values;
use loreport_ir::map::Map;
use loreport_ir::wording::{fold, series};
use loreport_ir::{Node, Value};

use crate::fields::{Fields, WantedField};
use crate::numbers::{self, NumberMarks};
use crate::references;
use crate::view::{Spot, is_dash};

/// More words than this are no help as advice.
const MOST_ADVISED: usize = 20;

/// The maps that words go through: the user's, which the ledger has, and then the built-in one.
pub(crate) struct Maps<'m, 'l> {
    pub(crate) built_in: &'m Map,
    pub(crate) ledger: &'m mut Ledger<'l>,
}

/// What a cell becomes.
pub(crate) struct Reworded {
    pub(crate) text: String,
    /// Why that is not what was written, unless it says the same or the user's map has chosen it.
    pub(crate) reason: Option<&'static str>,
}

impl Reworded {
    fn new(text: impl Into<String>, reason: Option<&'static str>) -> Self {
        Self { text: text.into(), reason }
    }
}

/// How the cells of one column are read.
pub(crate) struct CellReader<'r> {
    fields: &'r Fields<'r>,
    field: &'r WantedField,
    notation: NumberMarks,
    /// Whether its heading says that its prices are thousands.
    is_in_thousands: bool,
    /// Which of the field's sets of codes the column is written in.
    codes: Option<usize>,
}

impl<'r> CellReader<'r> {
    pub(crate) fn new(
        fields: &'r Fields<'r>,
        field: &'r WantedField,
        heading: &str,
        spots: &[&Spot],
    ) -> Self {
        let texts = || spots.iter().filter(|spot| !spot.is_typed).map(|spot| spot.text());
        let is_price = matches!(field.values(), Values::Prices);
        let (notation, is_in_thousands) =
            (NumberMarks::of(texts(), is_price), is_price && numbers::counts_thousands(heading));
        // A set counts only for the words that need it, so a column of the game's own words uses none.
        let unknown: Vec<_> =
            texts().filter(|text| !field.vocabulary.iter().any(|own| own == text)).collect();
        let explained =
            field.codes().map(|code| unknown.iter().filter(|text| code(text).is_some()).count());
        let codes = explained
            .enumerate()
            .filter(|(_, count)| *count > 0)
            .min_by_key(|(_, count)| std::cmp::Reverse(*count));
        Self { fields, field, notation, is_in_thousands, codes: codes.map(|(set, _)| set) }
    }

    pub(crate) fn read(&self, spot: &Spot, maps: &mut Maps<'_, '_>) -> Reworded {
        const RESPELT: Option<&str> = Some("it is written as the game writes it");
        let (Self { fields, field, .. }, typed) = (self, spot.text());
        let changed = |text: String| Reworded { reason: RESPELT.filter(|_| text != typed), text };
        if is_dash(typed) && field.clue.is_some() {
            return if field.vocabulary.iter().any(|own| own == "-") {
                changed("-".to_owned())
            } else {
                Reworded::new("", None)
            };
        }
        match field.values() {
            Values::Numbers | Values::Prices | Values::Formulas => {
                let text = typed.replace(['−', '–'], "-");
                let stays = matches!(field.values(), Values::Formulas)
                    || (spot.is_typed && text.parse::<f64>().is_ok());
                let is_scaled = self.is_in_thousands && !text.contains(['k', 'K']);
                let number = self.notation.read(&text).filter(|_| !stays);
                let text = number.or_else(|| (field.clue.as_ref()?.respell)(&text)).unwrap_or(text);
                changed(numbers::thousandfold(&text).filter(|_| is_scaled).unwrap_or(text))
            }
            Values::Pages => changed(references::page(typed).unwrap_or(typed).to_owned()),
            Values::List(_) if fields.is_notation(&field.key, typed) => Reworded::new(typed, None),
            Values::List(path) => {
                let names: Vec<_> =
                    items(typed).map(|name| fields.own_word(field, name).unwrap_or(name)).collect();
                let item = |name: &&str| {
                    path.rsplit('/').fold(Node::leaf("", *name), |inner, step| {
                        match inner.name.as_str() {
                            "" => Node { name: step.into(), ..inner },
                            _ => Node::map(step, [inner]),
                        }
                    })
                };
                let text = fields
                    .headings
                    .write(&field.key, &Value::markup(names.iter().map(item).collect()));
                Reworded::new(text, RESPELT.filter(|_| !names.into_iter().eq(items(typed))))
            }
            _ if field.table().is_some() && fields.is_list(field) && items(typed).count() > 1 => {
                let words: Vec<_> = items(typed).map(|word| self.word(word, maps)).collect();
                let texts: Vec<_> = words
                    .iter()
                    .map(|word| word.text.as_str())
                    .filter(|text| !text.is_empty())
                    .collect();
                Reworded::new(texts.join(", "), words.iter().find_map(|word| word.reason))
            }
            _ => self.word(typed, maps),
        }
    }

    fn word(&self, word: &str, Maps { built_in, ledger }: &mut Maps<'_, '_>) -> Reworded {
        let Self { fields, field, .. } = self;
        let respell = |word: &str| (field.clue.as_ref()?.respell)(word);
        let known =
            |word: &str| fields.own_word(field, word).map(str::to_owned).or_else(|| respell(word));
        let decided = field.table().and_then(|table| ledger.map.word(table, word));
        let coded = || Some(field.codes().nth(self.codes?)?(word)?.to_owned());
        let is_chosen =
            field.clue.as_ref().is_some_and(|clue| clue.table.is_some() || !clue.words.is_empty());
        // Where any word will do, the map is applied to the records later, as within any format.
        let takes_any = !fields.is_spelled(field)
            && (field.vocabulary.is_empty() || !fields.kind.file.is_empty());
        if let Some(new) = decided.filter(|_| takes_any || fields.own_word(field, word).is_none()) {
            return Reworded::new(
                if takes_any {
                    word.to_owned()
                } else {
                    known(&new.text).unwrap_or_else(|| new.text.clone())
                },
                None,
            );
        } else if let Some(own) =
            coded().or_else(|| if is_chosen { known(word) } else { respell(word) })
        {
            return Reworded {
                reason: (own != word).then_some("it is written as the game writes it"),
                text: own,
            };
        }
        let Some(table) = field.table().filter(|_| !field.vocabulary.is_empty() || !takes_any)
        else {
            return Reworded::new(word, None);
        };
        let folded = fold(word);
        if let Some((_, new)) =
            built_in.pairs(table).find(|(old, _)| !takes_any && fold(old) == folded)
        {
            ledger.built_in_uses.decide(table, word, &new.text);
            return Reworded::new(
                known(&new.text).unwrap_or_else(|| new.text.clone()),
                Some("the built-in map has translated it"),
            );
        }
        ledger.ask(table, word, &advice(field));
        Reworded::new(word, None)
    }
}

/// What the starter map says that `field` takes.
fn advice(field: &WantedField) -> String {
    match (field.vocabulary.len(), &field.clue) {
        (1..=MOST_ADVISED, _) => format!("use {}", series(&field.vocabulary, "or")),
        (_, Some(clue)) if !clue.advice.is_empty() => clue.advice.to_owned(),
        (_, Some(clue)) => format!(
            "a {} that the game has, such as {}",
            clue.label.to_lowercase(),
            field.vocabulary.first().map_or("one of its own", String::as_str)
        ),
        _ => format!("a value that `{}` takes", field.key),
    }
}
