//! Judges what one field holds: its form, and for a scalar its class and its spelling.

use loreport_ir::wording::{series, shorten};
use loreport_ir::{Diagnostic, Node, Value};

use super::slips::{Leeway, closest_slip};
use super::{Judge, WITNESSES_FOR_PRESENCE};
use crate::field::MAX_VOCABULARY;
use crate::{Class, Field};

/// A vocabulary with this many uses for each of its words is closed: a new word is rare in it.
const USES_PER_WORD_WHEN_CLOSED: usize = 5;

impl<'a> Judge<'a> {
    /// The finding on a field that has fields of its own.
    pub(super) fn nested_value(&self, field: &Field) -> Option<Diagnostic> {
        let (plain, nested) = (field.scalar.count(), field.nested.count() + field.list.count());
        if nested > self.own || plain < WITNESSES_FOR_PRESENCE {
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
            _ => self.misspelt_word(text, field).or_else(|| self.text_for_boolean(text, field)),
        };
        if finding.is_some() && (self.is_name)(&self.path, text) { None } else { finding }
    }

    fn empty_value(&self, field: &Field) -> Option<Diagnostic> {
        let filled = field.scalar.count();
        // An optional field that is empty says no more than an absent one.
        let is_needed = field.is_always_present() && filled >= WITNESSES_FOR_PRESENCE;
        if !is_needed || self.others(field.empty) > 0 {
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
        let help = match Class::of(text) {
            Class::Integer | Class::Decimal | Class::Boolean => {
                "write it without quotes".to_owned()
            }
            _ => example(field, text),
        };
        Some(Diagnostic::warning(code, message).help(help))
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
        let is_plain = field.classes[Class::Integer as usize].count()
            + field.classes[Class::Decimal as usize].count()
            >= count;
        let wanted = if is_plain { "a number" } else { "a number or a formula" };
        let (name, others) = (self.field_name(), self.others_have(count));
        let message = format!("`{name}` is `{}`, where {others} {wanted}", shorten(text));
        let help = fault.advice().unwrap_or_else(|| example(field, text));
        Some(Diagnostic::warning("not-a-number", message).help(help))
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
        let is_closed = words * USES_PER_WORD_WHEN_CLOSED <= uses;
        let leeway = if is_closed { Leeway::CLOSED } else { Leeway::OPEN };
        let meant = closest_slip(text, known.map(|(word, _)| word), leeway)?;
        if is_new_combination(text, field) {
            return None;
        }
        let (name, others) = (self.field_name(), self.others_have(field.records_with(meant)));
        let message = format!("`{name}` is `{text}`, where {others} `{meant}`");
        Some(Diagnostic::warning("unknown-word", message).help(format!("did you mean `{meant}`?")))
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
