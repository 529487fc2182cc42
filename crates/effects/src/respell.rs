//! Spaces an edited text like the text that it replaces, so that changing one expression leaves
//! the bytes of the others alone.

use foldhash::{HashMap, HashMapExt};
use loreport_syntax::spelling::Template;

use crate::bracket::effects;
use crate::expression::{Expression, Operator};
use crate::label;

/// Gives `text`, which has the canonical spacing, the spacing of `template`.
pub(crate) fn respell(text: &str, template: Template<'_>) -> String {
    let original = template.original.text();
    let models: Vec<_> = effects(original).collect();
    let mut spellings = SubjectSpellings(HashMap::new());
    for (bracket, parsed) in models.iter().rev() {
        for it in parsed.iter().rev() {
            spellings.add(&it.expression, &bracket.inside[it.range.clone()]);
        }
    }
    let (mut out, mut done) = (String::new(), 0);
    for (index, (bracket, parsed)) in effects(text).enumerate() {
        let before = &text[done..bracket.start];
        let follows_name = index == 0 && !before.trim().is_empty();
        match irregular_gap(template) {
            Some(gap) if follows_name => out.extend([label::name(before), gap]),
            _ => out.push_str(before),
        }
        // The separators around the model's expressions: one before each, and one after the last.
        let mut gaps = Vec::new();
        if let Some((model, located)) = models.get(index) {
            let ends = [0].into_iter().chain(located.iter().map(|part| part.range.end));
            let starts = located.iter().map(|part| part.range.start).chain([model.inside.len()]);
            gaps.extend(ends.zip(starts).map(|(end, start)| &model.inside[end..start]));
        }
        let closing = gaps.pop().unwrap_or_default();
        out.push('[');
        for (position, it) in parsed.iter().enumerate() {
            let comma = gaps.iter().skip(1).next_back().unwrap_or(&", ");
            out.push_str(gaps.get(position).unwrap_or(if position == 0 { &"" } else { comma }));
            out.push_str(&spellings.take(&it.expression));
        }
        out.extend([closing, "]"]);
        done = bracket.range().end;
    }
    out + &text[done..]
}

/// The gap after a label's name, if it is not the usual one. Prose has none: its text is data.
fn irregular_gap(template: Template<'_>) -> Option<&str> {
    let [original, canonical] = [template.original, template.canonical].map(|node| {
        effects(node.text()).next().map_or("", |(bracket, _)| &node.text()[..bracket.start])
    });
    (original != canonical).then(|| &original[label::name(original).len()..])
}

/// How the template writes each subject, last first.
struct SubjectSpellings<'a>(HashMap<String, Vec<(&'a Expression, &'a str)>>);

impl<'a> SubjectSpellings<'a> {
    fn add(&mut self, expression: &'a Expression, text: &'a str) {
        self.0.entry(expression.subject()).or_default().push((expression, text));
    }

    fn take(&mut self, expression: &Expression) -> String {
        let model = self.0.get_mut(&expression.subject()).and_then(Vec::pop);
        let respelled = model.and_then(|(model, text)| {
            if model == expression {
                Some(text.to_owned())
            } else {
                with_amount(text, model, expression)
            }
        });
        respelled.unwrap_or_else(|| expression.to_string())
    }
}

/// Replaces the amount in `text`, which is the source of `model`, with that of `expression`.
fn with_amount(text: &str, model: &Expression, expression: &Expression) -> Option<String> {
    let (old, new) = (model.amount?, expression.amount?);
    let (subject, number) = text.rsplit_once(old.operator.sign())?;
    let gap = &number[..number.len() - number.trim_start().len()];
    let is_alike = (old.operator == Operator::Assign) == (new.operator == Operator::Assign);
    let (sign, suffix) = (new.operator.sign(), new.unit.suffix());
    is_alike.then(|| format!("{subject}{sign}{gap}{}{suffix}", new.size))
}
