//! An effect as an [`Entry`], and back.
//!
//! In XML, an entry with rules text becomes an ability, whose description has its effects too.
//!
//! The notation has no conditions and no choices. Each becomes an effect of its own, which the
//! table switches on when it applies, so that it is never added to the fixed bonuses.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::entry::{Entry, Ledger, MappedRecord, Modifier, NOT_RESCALED, Name, Text};
use loreport_ir::map::MapTable;
use loreport_ir::{Dataset, Node};

use super::{ability, graft};
use crate::expression::{AtomRole, Expression, Operator, Unit, parse};
use crate::meaning::{Meaning, meanings, vocabulary};
use crate::{EFFECT, XML, label};

pub(super) fn read(dataset: &Dataset, ledger: &mut Ledger<'_>) -> Vec<Entry> {
    let is_furniture = super::furnish::is_furniture(dataset);
    dataset
        .items()
        .filter(|record| is_furniture(record))
        .for_each(|record| ledger.keep(&record.fields));
    let records = dataset
        .records
        .iter()
        .enumerate()
        .filter(|(_, record)| !record.is_document() && !is_furniture(record));
    let entries = records.filter_map(|(record, source)| {
        let name = source.fields.child(label::NAME).and_then(Text::of)?;
        let modifiers =
            graft::expressions(&source.fields).into_iter().filter_map(modifiers).flatten();
        let mut entry = Entry {
            record,
            names: vec![Name::plain(name)],
            modifiers: modifiers.collect(),
            ..Entry::default()
        };
        if let Some(text) = ability::text(&source.fields, ledger) {
            entry.set_rules_text(&text);
        }
        Some(entry)
    });
    entries.collect()
}

/// What a plain bonus or penalty comes to. Assignments, references and scopes have no equivalent.
fn modifiers(node: &Node) -> Option<Vec<Modifier>> {
    let expression =
        Expression::of(node).filter(|parsed| parsed.scope.is_none() && is_plain(parsed))?;
    let amount = expression.amount.filter(|amount| amount.size > 0)?;
    let size = match amount.operator {
        Operator::Add => i64::from(amount.size),
        Operator::Subtract => -i64::from(amount.size),
        Operator::Assign => return None,
    };
    let modifier = |meaning: &Meaning<'_>| {
        let Meaning::Adjust { form, qualifier } = meaning else { return None };
        Some(Modifier {
            subject: Text::new(format!("{qualifier} {}", form.keyword).trim(), node),
            amount: Some(size),
            form: amount.unit.suffix(),
            remark: (amount.unit != Unit::Points).then_some("steps of a die are written as points"),
            ..Modifier::default()
        })
    };
    meanings(&expression).iter().map(modifier).collect()
}

fn is_plain(expression: &Expression) -> bool {
    expression.atoms().all(|atom| atom.role == AtomRole::Keyword)
}

/// `subject +amount`, if that is one plain expression.
pub(super) fn expression(subject: &str, amount: i64, unit: &str) -> Option<Expression> {
    let [only] = <[_; 1]>::try_from(parse(&format!("{subject} {amount:+}{unit}")).ok()?).ok()?;
    Some(only.expression).filter(|parsed| parsed.scope.is_none() && is_plain(parsed))
}

/// The entry's own effect, and one for each of its conditions and options.
pub(super) fn write(entry: &Entry, dialect: &str, ledger: &mut Ledger<'_>) -> Vec<MappedRecord> {
    let name = one_line(entry.label());
    let mut effects = vec![Node::map(EFFECT, [Node::leaf(label::NAME, name.as_str())])];
    let mut positions = HashMap::new();
    let is_alternative = |a: &Modifier, b: &Modifier| {
        ledger.home.is_some()
            && (a.subject.place, a.amount) == (b.subject.place, b.amount)
            && !a.subject.value.contains(' ')
            && !b.subject.value.contains(' ')
    };
    for alternatives in entry.modifiers.chunk_by(is_alternative).collect::<Vec<_>>() {
        let Some(expression) = carry(alternatives, &name, ledger) else { continue };
        let at = occasion(&alternatives[0]).map_or(0, |occasion| {
            *positions.entry(occasion).or_insert_with_key(|occasion| {
                let name = Node::leaf(label::NAME, one_line(&format!("{name} ({occasion})")));
                effects.push(Node::map(EFFECT, [name]));
                effects.len() - 1
            })
        });
        effects[at].children_mut().push(expression.to_node());
    }
    let text = if dialect == XML { entry.carry_rules_text(ledger) } else { None };
    let own = effects[0].clone();
    effects[0] = match (ledger.original(entry.record), text) {
        (Some(original), text) => {
            ability::with_text(&graft::onto(Some(original), own), &text.unwrap_or_default())
        }
        (None, Some(text)) => ability::new(&own, &text),
        (None, None) => own,
    };
    effects.into_iter().map(|effect| MappedRecord::new(entry.record, effect)).collect()
}

/// When `modifier` applies, if not always.
fn occasion(modifier: &Modifier) -> Option<String> {
    let choice = modifier.choice.as_ref().map(|choice| format!("choice: {}", choice.label.value));
    let condition = modifier.condition.as_ref().map(|condition| format!("only: {condition}"));
    choice.into_iter().chain(condition).reduce(|choice, condition| format!("{choice}; {condition}"))
}

/// The one expression for modifiers that differ only in their subject.
fn carry(alternatives: &[Modifier], record: &str, ledger: &mut Ledger<'_>) -> Option<Expression> {
    let modifier = alternatives.first()?;
    let words = |alternative: &Modifier| {
        let words = alternative
            .subject
            .value
            .split(|letter: char| !letter.is_alphanumeric() && letter != '-');
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let subject = alternatives.iter().map(words).collect::<Vec<_>>().join("|");
    let unit = [Unit::Die, Unit::WildDie]
        .map(Unit::suffix)
        .into_iter()
        .find(|suffix| *suffix == modifier.form);
    let amount = ledger.amount(modifier, record, "expression");
    let expression = expression(&subject, amount, unit.unwrap_or_default())?;
    ledger.carry(
        modifier,
        match (&modifier.choice, &modifier.condition) {
            (Some(_), _) => {
                "a choice has become an effect of its own, to be applied if it is picked"
            }
            (_, Some(_)) => {
                "a conditional bonus has become an effect of its own, to be applied when it holds"
            }
            _ => NOT_RESCALED,
        },
    );
    let is_foreign = !expression.atoms().all(|atom| vocabulary::is_known(&atom.word));
    if is_foreign && !ledger.is_decided(MapTable::Skills, &modifier.subject.value) {
        ledger.ask(
            MapTable::Skills,
            &modifier.subject.value,
            "a Savage Worlds trait, such as Notice or Parry",
        );
        ledger.carry(modifier, "the core rules have no trait of this name");
    }
    Some(expression)
}

/// `name` without what would end its line, start an effect or start a comment.
fn one_line(name: &str) -> String {
    let letters = name.trim_start_matches(['#', ' ']).chars().map(|letter| match letter {
        '[' => '(',
        ']' => ')',
        _ if letter.is_control() => ' ',
        _ => letter,
    });
    let line = letters.collect::<String>();
    Some(line.trim()).filter(|name| !name.is_empty()).unwrap_or("Unnamed").to_owned()
}
