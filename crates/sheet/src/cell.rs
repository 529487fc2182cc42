//! One value as the text of one cell, and back. Whatever is written reads back as the same value.

use loreport_ir::columns::{CellType, EMPTY};
use loreport_ir::{Diagnostic, Model, Node, TEXT, Value};

use crate::notation;
use crate::notation::{is_unmistakably_nested, quoting};

/// Starts a cell whose value does not have its column's type, and is in the general notation.
const RAW: &str = "(raw) ";

/// The cell for `value`.
pub(crate) fn write(value: &Value, cell_type: &CellType, model: Model) -> String {
    let raw = || RAW.to_owned() + &notation::values(&[Node::new("", value.clone())], "", model);
    in_cell_type(value, cell_type, model).unwrap_or_else(raw)
}

fn in_cell_type(value: &Value, cell_type: &CellType, model: Model) -> Option<String> {
    let or_empty = |text: String| if text.is_empty() { EMPTY.to_owned() } else { text };
    let text = match (cell_type, value) {
        (CellType::Any, Value::Text(text)) if is_unmistakably_nested(text) => return None,
        (CellType::Any | CellType::Text | CellType::Count, Value::Text(text)) => {
            match text.as_str() {
                "" => EMPTY.to_owned(),
                text if needs_quotes(text, cell_type, model) => quoting::quote(text),
                text => text.to_owned(),
            }
        }
        (CellType::Any, Value::Map(children)) => {
            let inside = notation::entries(children.iter(), separator(children), model);
            // Without a colon or a bracket, this would be a remark such as `(optional)`.
            let is_telling = children.is_empty() || inside.contains([':', '(']);
            format!("({inside}{})", if is_telling { "" } else { ": \"\"" })
        }
        (CellType::Any, Value::List(items)) => {
            format!("[{}]", notation::values(items, separator(items), model))
        }
        (CellType::Any, scalar) => scalar.scalar()?.to_owned(),
        (CellType::Fields, Value::Map(children)) => {
            or_empty(notation::entries(children.iter(), "\n", model))
        }
        (CellType::Fields, Value::Text(text)) if model == Model::Markup => {
            let run = (!text.is_empty()).then(|| Node::leaf(TEXT, text.clone()));
            or_empty(notation::entries(&run, "", model))
        }
        (CellType::List, Value::List(items)) => {
            or_empty(notation::values(items, separator(items), model))
        }
        (CellType::Spelled(spelling), _) => spelling.write(value).filter(|text| {
            !text.trim().is_empty()
                && !quoting::is_fragile(text)
                && spelling.read(text).is_ok_and(|back| back == *value)
        })?,
        _ => return None,
    };
    Some(text).filter(|text| !is_error_value(text) && !text.starts_with(RAW))
}

/// The value of a cell that is not blank.
pub(crate) fn read(cell: &str, cell_type: &CellType, model: Model) -> Result<Value, Diagnostic> {
    if is_error_value(cell) {
        return Err(unusable(&format!("the spreadsheet error {cell}")));
    }
    if let Some(value) = cell.strip_prefix(RAW) {
        return notation::parse_value(value, model);
    }
    let inside = if is_empty_marker(cell) { "" } else { cell };
    match cell_type {
        CellType::Spelled(spelling) => spelling.read(cell).map_err(|problem| *problem),
        CellType::Fields => notation::parse_entries(inside, model).map(|children| match model {
            Model::Markup => Value::markup(children),
            Model::Typed => Value::Map(children.into()),
        }),
        CellType::List => {
            notation::parse_values(inside, model).map(|items| Value::List(items.into()))
        }
        _ => match escaped(cell, cell_type, model) {
            Some(text) => Ok(Value::Text(text.into())),
            None => read_unquoted(cell, cell_type, model),
        },
    }
}

/// The error for a cell that holds `what`, such as a date, in place of the text that was typed.
pub(crate) fn unusable(what: &str) -> Diagnostic {
    Diagnostic::error("unusable-cell", format!("this cell holds {what}"))
        .help("set the cell's format to Text, and type the value again")
}

/// Plain values share a line, and those with parts get a line each.
pub(crate) fn separator(children: &[Node]) -> &'static str {
    if children.iter().all(|child| child.children().is_empty()) { ", " } else { "\n" }
}

/// Whether `cell` is what a spreadsheet stores for a formula that is typed where it expects text.
pub(crate) fn is_formula(cell: &str) -> bool {
    cell.strip_prefix('=')
        .is_some_and(|rest| rest.contains(char::is_alphanumeric) && !rest.starts_with(['=', '>']))
}

pub(crate) fn is_raw(cell: &str) -> bool {
    cell.starts_with(RAW)
}

pub(crate) fn is_empty_marker(cell: &str) -> bool {
    cell.trim().eq_ignore_ascii_case(EMPTY)
}

/// What Excel and LibreOffice put in a csv in place of a formula that failed.
pub fn is_error_value(cell: &str) -> bool {
    const ERRORS: [&str; 8] =
        ["#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!"];
    let is_code = |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
    ERRORS.contains(&cell) || cell.strip_prefix("Err:").is_some_and(is_code)
}

/// The text inside a cell's quotes, if it needs them. Other quotes are the user's own, and stay.
fn escaped(cell: &str, cell_type: &CellType, model: Model) -> Option<String> {
    if !cell.starts_with('"') {
        return None;
    }
    let (text, rest) = quoting::unquote(cell)?;
    (rest.is_empty() && needs_quotes(&text, cell_type, model)).then_some(text)
}

fn needs_quotes(text: &str, cell_type: &CellType, model: Model) -> bool {
    text.trim().is_empty()
        || quoting::is_fragile(text)
        || is_error_value(text)
        || is_formula(text)
        || text.starts_with(RAW)
        || !read_unquoted(text, cell_type, model)
            .is_ok_and(|value| matches!(value, Value::Text(back) if back == text))
        || escaped(text, cell_type, model).is_some()
}

fn read_unquoted(cell: &str, cell_type: &CellType, model: Model) -> Result<Value, Diagnostic> {
    let word = cell.trim();
    let is_tree = match word.strip_prefix('(') {
        Some(inside) => inside.contains([':', '(']) || (inside == ")" && model == Model::Typed),
        None => word.starts_with('[') && model == Model::Typed,
    };
    Ok(match cell_type {
        _ if is_empty_marker(cell) => "".into(),
        CellType::Count => whole_number(word).unwrap_or(cell).into(),
        CellType::Any if is_tree => match notation::parse_value(word, model) {
            Err(problem) if problem.code != "too-deep" => cell.into(),
            tree => tree?,
        },
        CellType::Any => notation::bare_scalar(cell, model),
        _ => cell.into(),
    })
}

/// `12` for `12.0`, and for the `12,00` of a spreadsheet with a decimal comma. Three zeros may be
/// a thousand, and are left alone.
fn whole_number(text: &str) -> Option<&str> {
    let (whole, fraction) = text.split_once(['.', ','])?;
    (whole.parse::<i64>().is_ok() && matches!(fraction, "0" | "00")).then_some(whole)
}

/// The number that `text` is, if a spreadsheet would give it back exactly.
pub(crate) fn as_number(text: &str) -> Option<f64> {
    let number = text
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite() && text.len() <= 17 && text != "-0")?;
    (number_text(number) == text).then_some(number)
}

/// A number as a spreadsheet shows it: to 15 digits, so that 0.1 + 0.2 is 0.3, and 12.0 is 12.
pub(crate) fn number_text(number: f64) -> String {
    // Most numbers are whole, and rounding by way of text is slow.
    if number.fract() == 0.0 && (1.0..1e15).contains(&number.abs()) {
        return (number as i64).to_string();
    }
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::notation::tests::{model_and_value, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn whatever_is_written_reads_back((model, value) in model_and_value()) {

            for cell_type in [CellType::Any, CellType::Text, CellType::Count, CellType::Fields, CellType::List] {
                let cell = write(&value, &cell_type, model);
                prop_assert!(!cell.trim().is_empty() && !quoting::is_fragile(&cell), "{cell:?}");
                prop_assert_eq!(read(&cell, &cell_type, model), Ok(value.clone()), "{:?}", cell);
            }
        }
    }

    #[test]
    fn what_a_user_types_stays_as_typed() {
        for text in ["+2 dice", "=> 2", "01", "'quoted", "\"Big Bear\"", "(optional)", " edge "] {
            for model in [Model::Markup, Model::Typed] {
                assert_eq!(read(text, &CellType::Any, model), Ok(text.into()));
                assert_eq!(write(&text.into(), &CellType::Any, model), text);
            }
        }
    }
}
