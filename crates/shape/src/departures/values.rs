//! Judges what one field holds: its form, and for a scalar its class and its spelling.

use loreport_ir::slips::{is_number_word, meant};
use loreport_ir::wording::{series, shorten};
use loreport_ir::{Diagnostic, Fix, Node, Value};

use super::{Judge, Witnesses};
use crate::field::MAX_VOCABULARY;
use crate::{Class, Field};

/// When this many lists hold the same one word, the list that lacks it was probably copied from elsewhere.
const LISTS_WITH_ONE_WORD: usize = 20;

impl<'a> Judge<'a> {
    /// The finding on a field that has fields of its own.
    pub(super) fn nested_value(&self, node: &Node, field: &Field) -> Option<Diagnostic> {
        let (plain, nested) = (field.scalar.count(), field.nested.count() + field.list.count());
        // A name often has a long form, in which details stand beside it.
        let is_long_form = node.child("name").is_some()
            && field.class() == Class::Text
            && self.field_name() != "name";
        if nested > self.own || plain < self.witnesses.presence || is_long_form {
            return None;
        }
        let (name, others) = (self.field_name(), self.others_have(plain));
        let message = format!("`{name}` is nested, where {others} a plain value");
        Some(Diagnostic::warning("wrong-form", message).help(example(field, "")))
    }

    /// The finding on a field that holds a scalar or nothing.
    pub(super) fn plain_value(&mut self, node: &Node, field: &'a Field) -> Option<Diagnostic> {
        let text = node.text();
        if text.trim_ascii().is_empty() || node.value == Value::Null {
            return self.empty_value(field);
        }
        if self.others(field.scalar) == 0 {
            return self.text_for_nested(text, field);
        }
        let is_quoted = !matches!(node.value, Value::Number(_) | Value::Bool(_));
        if is_quoted && self.others(field.quoted) == 0 {
            return self.text_for_typed(text, field);
        }
        if field.records_with(text) > self.own {
            return None;
        }
        let finding = match Class::of(text) {
            Class::Integer | Class::Decimal | Class::Boolean | Class::Guid => return None,
            _ if self.formulas.fill(field, self.shape, self.own) => self.bad_formula(text, field),
            _ => (self.misspelt_word(text, field))
                .or_else(|| self.text_for_boolean(text, field))
                .or_else(|| self.odd_item(text, field))
                .or_else(|| self.misspelt_namesake(text, field)),
        };
        finding.filter(|_| !(self.is_name)(&self.plain_path(), text))
    }

    fn empty_value(&self, field: &Field) -> Option<Diagnostic> {
        let filled = field.scalar.count();
        // An optional field that is empty says no more than an absent one.
        let is_needed = field.is_always_present() && filled >= self.witnesses.presence;
        // In a finished file, a text that is there and empty was mostly left so on purpose.
        let may_be_meant = self.own == 1 && !field.class().is_numeric() && !self.is_own_name(field);
        if !is_needed || may_be_meant || self.others(field.empty) > 0 {
            return None;
        }
        let (name, others) = (self.field_name(), self.others_have(filled));
        let message = format!("`{name}` is empty, where all {others} a value");
        Some(Diagnostic::warning("missing-field", message).help(example(field, "")))
    }

    fn text_for_nested(&self, text: &str, field: &Field) -> Option<Diagnostic> {
        let nested = field.nested.count() + field.list.count();
        if !self.is_convincing(nested) {
            return None;
        }
        let (name, others) = (self.field_name(), self.others_have(nested));
        let (form, help) = if field.list.count() > 0 {
            ("a list", "make it a list, even if it has one item".to_owned())
        } else {
            let mut inside: Vec<_> = field.children.iter().collect();
            inside.sort_by_key(|child| std::cmp::Reverse(child.present));
            let names = inside.iter().take(3).map(|child| format!("`{}`", child.name));
            ("nested fields", format!("put fields inside it, such as {}", series(names, "or")))
        };
        let message = format!("`{name}` is the text `{}`, where {others} {form}", shorten(text));
        Some(Diagnostic::warning("wrong-form", message).help(help))
    }

    /// In JSON and YAML, `"5"` is not `5`.
    fn text_for_typed(&self, text: &str, field: &Field) -> Option<Diagnostic> {
        let count = self.others(field.scalar);
        if !self.is_convincing(count) {
            return None;
        }
        let is_boolean = field.classes[Class::Boolean as usize].count() * 2 > count;
        let (code, wanted) = if is_boolean {
            ("unknown-word", "true or false")
        } else {
            ("not-a-number", "a number")
        };
        let (name, others) = (self.field_name(), self.others_have(count));
        let message = format!("`{name}` is the text `{}`, where {others} {wanted}", shorten(text));
        let finding = Diagnostic::warning(code, message);
        Some(match (Class::of(text), is_boolean) {
            (Class::Integer | Class::Decimal, false) | (Class::Boolean, true) => finding
                .help("write it without quotes")
                .fixed_by((!self.is_own_name(field)).then(|| Fix::Unquote(text.into()))),
            _ => finding.help(example(field, text)),
        })
    }

    fn text_for_boolean(&self, text: &str, field: &Field) -> Option<Diagnostic> {
        let booleans = field.classes[Class::Boolean as usize].count();
        if booleans < self.others(field.scalar) || !self.is_convincing(booleans) {
            return None;
        }
        let (name, others) = (self.field_name(), self.others_have(booleans));
        let message = format!("`{name}` is `{}`, where {others} true or false", shorten(text));
        Some(Diagnostic::warning("unknown-word", message).help(example(field, text)))
    }

    fn bad_formula(&mut self, text: &str, field: &'a Field) -> Option<Diagnostic> {
        let count = self.formulas.count(field, text);
        if !self.is_convincing(count) {
            return None;
        }
        let fault = self.formulas.fault(field, text, self.own)?;

        if self.own == 1 && self.formulas.takes_words(field, text, &fault) && !is_number_word(text)
        {
            return None;
        }
        let is_plain = field.classes[Class::Integer as usize].count()
            + field.classes[Class::Decimal as usize].count()
            >= count;
        let wanted = if is_plain { "a number" } else { "a number or a formula" };
        let (name, others) = (self.field_name(), self.others_have(count));
        let message = format!("`{name}` is `{}`, where {others} {wanted}", shorten(text));
        let help = fault.advice().unwrap_or_else(|| example(field, text));
        Some(Diagnostic::warning("not-a-number", message).help(help).fixed_by(fault.fix(text)))
    }

    fn misspelt_word(&self, text: &str, field: &Field) -> Option<Diagnostic> {
        let words = field.values.len().saturating_sub(self.own);
        let uses = self.others(field.scalar);
        if words > MAX_VOCABULARY || !self.is_convincing(uses) || self.is_own_name(field) {
            return None;
        }
        // Where most values are different, one that resembles another is as likely a relative. Only
        // single words are judged then, and only by a trusted base.
        let recurs = words * 2 <= uses;
        if !recurs && (!self.is_new_record || text.contains(' ')) {
            return None;
        }
        let known =
            field.values().into_iter().filter(|&(word, count)| word != text && count > self.own);
        let known: Vec<_> = known.map(|(word, _)| word).collect();
        let meant = meant(text, known.iter().copied())?;
        let is_usual_elsewhere = self
            .table
            .field(&self.plain_path())
            .is_some_and(|all| all.records_with(text) > self.own);
        if is_usual_elsewhere || is_new_combination(text, field) {
            return None;
        }
        let (name, others) = (self.field_name(), self.others_have(field.records_with(meant)));
        let message = format!("`{name}` is `{text}`, where {others} `{meant}`");
        let finding = Diagnostic::warning("unknown-word", message).suggest(text, known);
        // A few records may share a mistake, and then this one is right.
        // Capitals count in a unit such as `Mm` and in a path, and spaces in a text that joins others.
        let is_word =
            text.chars().count() > 3 && text.trim() == text && !text.contains(['/', '\\', '.']);
        let is_settled = is_word && field.records_with(meant) >= Witnesses::OF_TABLE.content;
        Some(if is_settled { finding } else { finding.fixed_by(None) })
    }

    /// The finding on an item of a list that is several of the others' words, or lacks their only one.
    fn odd_item(&self, text: &str, field: &Field) -> Option<Diagnostic> {
        let lists = self.others(field.scalar);
        if !field.name.is_empty() || !self.is_convincing(lists) {
            return None;
        }
        let name = self.field_name();
        let is_known = |word: &str| field.records_with(word.trim()) > self.own;
        if text.contains(',')
            && text.split(',').all(is_known)
            && field.values.keys().all(|other| other == text || !other.contains(','))
        {
            let message = format!(
                "`{name}` has the one item `{}`, where {} these words as items of their own",
                shorten(text),
                self.others_have(lists)
            );
            return Some(
                Diagnostic::warning("unknown-word", message).help("make each word an item"),
            );
        }
        let only = field
            .values
            .keys()
            .find(|other| *other != text)
            .filter(|_| field.values.len() == 1 + self.own && !field.repeats)?;
        (lists >= LISTS_WITH_ONE_WORD && field.records_with(only) == lists).then(|| {
            let message = format!(
                "`{name}` is `{}`, where all {} `{only}`",
                shorten(text),
                self.others_have(lists)
            );
            Diagnostic::warning("unknown-word", message)
                .help(format!("write `{only}`, or move the record to its like"))
        })
    }

    /// The finding on a nested field that names records by their field of the same name, as a
    /// default's `specialization` does, and has a slip.
    fn misspelt_namesake(&mut self, text: &str, field: &Field) -> Option<Diagnostic> {
        let kind = self.path[0];
        let namesake = self.shape.kind(kind)?.child(&field.name).filter(|_| self.path.len() > 2)?;
        let enough = self.witnesses.content;
        let names_records = self.namesakes.entry(field).or_insert_with(|| {
            let found =
                field.values.keys().filter(|value| namesake.records_with(value) > 0).count();
            found >= enough && found * 4 >= field.values.len() * 3
        });
        if !*names_records || namesake.records_with(text) > 0 {
            return None;
        }
        let known = || namesake.values.keys().map(|value| value.as_str());
        meant(text, known())?;
        let message = format!("no {kind} has the {} `{}`", field.name, shorten(text));
        Some(Diagnostic::warning("unknown-name", message).about([text]).suggest(text, known()))
    }

    /// Whether `field` is what the judged record itself is known by.
    fn is_own_name(&self, field: &Field) -> bool {
        let Some(kind) = self.shape.kind(self.path[0]) else { return false };
        [kind.key(), kind.label()].into_iter().flatten().any(|own| std::ptr::eq(own, field))
    }
}

/// Whether `text` lists words, as `SS/FA` does, that other values of `field` have too.
fn is_new_combination(text: &str, field: &Field) -> bool {
    fn parts(text: &str) -> impl Iterator<Item = &str> {
        text.split(['/', ',']).map(str::trim)
    }
    let others = || field.values.keys().filter(|value| *value != text);
    let is_known = |part| others().any(|other| parts(other).any(|known| known == part));
    parts(text).count() > 1 && parts(text).all(is_known)
}

/// Advice that gives the commonest value of `field` other than `wrong`.
fn example(field: &Field, wrong: &str) -> String {
    match field.values().into_iter().find(|(value, _)| *value != wrong) {
        Some((value, _)) => format!("write a value such as `{value}`"),
        None => "write a value as the others do".to_owned(),
    }
}
