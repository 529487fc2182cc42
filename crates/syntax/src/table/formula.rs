//! Keeps a spreadsheet from running a cell's text as a formula.

use std::borrow::Cow;

use loreport_ir::Number;

const MARK: char = '\'';

/// `text` with an apostrophe before it, if a spreadsheet would take it for a formula. Text that
/// looks guarded already gets one more, so that [`unguard`] always gives `text` back.
pub fn guard(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("{MARK}{text}").into() } else { text.into() }
}

/// The text that [`guard`] made `cell` from.
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix(MARK).filter(|text| needs_guard(text)).unwrap_or(cell)
}

fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches(MARK);
    let is_harmless = bare == "-" || (bare.starts_with('-') && Number::parse(bare).is_some());
    bare.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_harmless
}
