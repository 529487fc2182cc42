//! What Chummer would reject or silently ignore.

use loreport_ir::{Checker, Dataset, Diagnostic};

pub(crate) fn check(_dataset: &Dataset, _checker: &dyn Checker) -> Vec<Diagnostic> {
    Vec::new()
}
