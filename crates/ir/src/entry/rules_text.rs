//! An entry's rules as one text, for a format that has a single place for them.

use super::{Choice, Entry, Ledger, Text};

const DRAWBACK: &str = " Disadvantage: ";
const OPTIONS: &str = " Choose one of these: ";
const BETWEEN_OPTIONS: &str = " | ";

impl Entry {
    /// The description, the drawback and the options, each after a label that
    /// [`set_rules_text`](Self::set_rules_text) finds again.
    pub fn rules_text(&self) -> Option<String> {
        let mut text = self.description.as_ref().map_or(String::new(), |text| text.value.clone());
        if let Some(drawback) = &self.drawback {
            text.extend([DRAWBACK, &drawback.value]);
        }
        let mut options: Vec<_> = self.options.iter().collect();
        options.sort_by_key(|option| option.group);
        for group in options.chunk_by(|a, b| a.group == b.group) {
            let labels: Vec<_> = group.iter().map(|option| option.label.value.as_str()).collect();
            text.extend([OPTIONS, &labels.join(BETWEEN_OPTIONS)]);
        }
        if self.description.is_none() {
            return text.strip_prefix(' ').map(str::to_owned);
        }
        Some(text)
    }

    /// Like [`rules_text`](Self::rules_text), and declares that the options are now only text.
    pub fn carry_rules_text(&self, ledger: &mut Ledger<'_>) -> Option<String> {
        for option in &self.options {
            ledger.approximate(option.label.place, "a choice has become a part of the text");
        }
        self.rules_text()
    }

    /// Takes `text` apart into the description, the drawback and the options.
    pub fn set_rules_text(&mut self, text: &Text) {
        let part = |value: &str| {
            (!value.is_empty()).then(|| Text { value: value.to_owned(), place: text.place })
        };
        let padded = format!(" {}", text.value);
        let mut groups = padded.split(OPTIONS);
        let prose = groups.next().unwrap_or_default();
        let (description, drawback) = prose.split_once(DRAWBACK).unwrap_or((prose, ""));
        self.description = part(description.get(1..).unwrap_or_default());
        self.drawback = part(drawback);
        let options = (1..).zip(groups).flat_map(|(group, labels)| {
            labels.split(BETWEEN_OPTIONS).filter_map(part).map(move |label| Choice { group, label })
        });
        self.options = options.collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_comes_apart_and_goes_together_again() {
        for (value, options) in [
            ("Sharp eyes.", 0),
            ("Disadvantage: Shy.", 0),
            ("Choose one of these: Dive | Wade", 2),
            ("Wades. Disadvantage: Shy. Choose one of these: A | B Choose one of these: C", 3),
        ] {
            let mut entry = Entry::default();
            entry.set_rules_text(&Text { value: value.to_owned(), ..Text::default() });
            assert_eq!(entry.options.len(), options, "{value}");
            assert_eq!(entry.rules_text().as_deref(), Some(value));
        }
    }
}
