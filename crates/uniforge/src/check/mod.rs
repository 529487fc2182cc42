//! What UniForge would refuse, drop or never have produced.

mod prerequisites;

use loreport_ir::wording::series;
use loreport_ir::{Dataset, Diagnostic, Node, Record};

use crate::books;
use crate::cost::Rates;
use crate::field::Field;

/// Totals are checked by trying every split of the level, and no real level comes near this.
const MAX_PRICED_LEVEL: f64 = 1000.0;

pub(crate) fn check(dataset: &Dataset) -> Vec<Diagnostic> {
    let rules = [name, level, limits, totals, book, notes];
    let records: Vec<_> = dataset.items().collect();
    let mut found = Vec::new();
    for record in &records {
        found.extend(Field::all().filter_map(|field| number(record, field)));
        found.extend(rules.iter().filter_map(|rule| rule(record)));
    }
    found.extend(prerequisites::check(&records));
    found
}

fn name(record: &Record) -> Option<Diagnostic> {
    let problem = || Diagnostic::warning("missing-name", "this metaphysic has no name");
    record.identity.is_empty().then(|| problem().on(record, &record.fields))
}

fn number(record: &Record, field: Field) -> Option<Diagnostic> {
    if !field.is_number() {
        return None;
    }
    let node = field.of(&record.fields)?;
    let is_level = matches!(field, Field::Level | Field::MinLevel | Field::MaxLevel);
    let is_fit = |number: f64| !is_level || number.fract() == 0.0;
    if field.number(&record.fields).is_some_and(is_fit) {
        return None;
    }
    let wanted = if is_level { "a whole number" } else { "a number" };
    let message = format!("{} is `{}`, which is not {wanted}", field.name(), node.text());
    let problem = Diagnostic::error("not-a-number", message);
    Some(problem.help("write digits, with a plain `-` before them if negative").on(record, node))
}

fn level(record: &Record) -> Option<Diagnostic> {
    let fields = &record.fields;
    let level = Field::Level.number(fields)?;
    let (min, max) = (Field::MinLevel.number(fields), Field::MaxLevel.number(fields));
    let outside = |side, limit| {
        let message = format!("the level, {level}, is {side} of {limit}");
        Diagnostic::error("level-out-of-range", message).help("change the level, or its limits")
    };
    let problem = match (min, max) {
        _ if level < 0.0 => Diagnostic::error("negative-level", format!("the level is {level}"))
            .help("a level is never negative; it is a vulnerability's cost that is"),
        // Level 0 is an entry that has not been bought.
        (Some(min), _) if level > 0.0 && level < min => outside("below the minimum", min),
        (_, Some(max)) if level > 0.0 && level > max => outside("above the maximum", max),
        _ => return None,
    };
    Some(problem.on(record, Field::Level.of(fields)?))
}

fn limits(record: &Record) -> Option<Diagnostic> {
    let fields = &record.fields;
    let (min, max) = (Field::MinLevel.number(fields)?, Field::MaxLevel.number(fields)?);
    if min <= max {
        return None;
    }
    let message = format!("the minimum level, {min}, is above the maximum of {max}");
    let problem = Diagnostic::error("level-out-of-range", message).help("limits are `min/max`");
    Some(problem.on(record, Field::MinLevel.of(fields)?))
}

fn totals(record: &Record) -> Option<Diagnostic> {
    const TOTALS: [(Field, &str); 2] = [(Field::Cost, "cost"), (Field::XpCost, "XP cost")];
    let fields = &record.fields;
    let is_priced = |level: &f64| (0.0..=MAX_PRICED_LEVEL).contains(level) && level.fract() == 0.0;
    let (rates, level) =
        (Rates::of(fields)?, Field::Level.number(fields).filter(is_priced)? as u32);
    let stated = TOTALS.map(|(field, _)| field.number(fields));
    if rates.explain(level, stated) {
        return None;
    }
    let words = |totals: [Option<f64>; 2]| {
        let each = TOTALS.iter().zip(totals);
        series(each.filter_map(|((_, name), total)| Some(format!("{name} {}", total?))), "and")
    };
    let message =
        format!("no split of level {level} between creation and play gives {}", words(stated));
    let extremes =
        [(level, "at creation"), (0, "in play")].into_iter().filter_map(|(split, when)| {
            let totals = rates.totals(level, split);
            (!totals.contains(&None))
                .then(|| format!("buying all {when} gives {}; ", words(totals)))
        });
    let help = extremes.collect::<String>() + "a total may be overtyped on purpose";
    let place: &Node = TOTALS.iter().find_map(|(field, _)| field.of(fields))?;
    Some(Diagnostic::warning("unexplained-cost", message).help(help).on(record, place))
}

fn book(record: &Record) -> Option<Diagnostic> {
    let node = Field::Book.of(&record.fields).filter(|book| books::title(book.text()).is_none())?;
    let message = format!("`{}` is not a book code that the manual lists", node.text());
    let help = format!("it lists {}, and allows others", series(books::codes(), "and"));
    Some(Diagnostic::warning("unknown-book", message).help(help).on(record, node))
}

fn notes(record: &Record) -> Option<Diagnostic> {
    let node = Field::Notes
        .of(&record.fields)
        .filter(|notes| notes.text().trim().contains(['\r', '\n']))?;
    let problem = Diagnostic::warning("line-break-in-notes", "UniForge drops line breaks in notes");
    Some(problem.help("join the lines").on(record, node))
}
