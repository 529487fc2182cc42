//! Finds the records of a conversion's output again after the user has edited it.
//!
//! The output carries no marker, and a wrong tie would give one record another's hidden fields.

use loreport_diff::Pairing;
use loreport_ir::{Dataset, Diagnostic, Error, Flag, Record, Result};

use crate::{Input, OnConflict};

/// Which record of `written` each one of `edited` was. A pair that is only likely is a conflict,
/// unless the user lets the input's side win.
pub(super) fn tie(written: &Dataset, edited: &Input, on_conflict: OnConflict) -> Result<Pairing> {
    let (old, new) = (&written.records, &edited.dataset.records);
    let ties = loreport_diff::align_outlines(old, new);
    let doubt = |(was, now): (usize, usize)| {
        let message = format!(
            "this may be {} under a new name, or a new record in its place",
            old[was].title()
        );
        edited.locate(Diagnostic::error("conflict", message).on(&new[now], &new[now].fields))
    };
    let mut doubts: Vec<_> =
        ties.pairs().filter(|&(_, now)| !ties.is_sure(now)).map(doubt).collect();
    let Some(last) = doubts.pop().filter(|_| on_conflict != OnConflict::Theirs) else {
        return Ok(ties);
    };
    let help = "nothing was written, since only the old record may get what the residue holds of it; \
        make the change in the original";
    let last = last.help(help).remedy(Flag::Theirs.which("takes each for the old record"));
    doubts.push(last.remedy(super::residue::way_out()));
    Err(Error::verdict(doubts))
}

/// Whether taking `now` for `was` rests on neither its id nor its name.
pub(super) fn is_guess(was: &Record, now: &Record) -> bool {
    was.key() != now.key() && was.label() != now.label()
}
