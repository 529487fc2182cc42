//! Every command that writes has the same guards, and writes all that the user named.

mod guards;
mod layers;
mod modules;
mod pairs;

use crate::support::{Scratch, fixture};

/// Two editions of the mentors, as `old.xml` and `new.xml`.
fn editions() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&fixture("chummer/v1/mentors.xml"), "old.xml");
    scratch.copy(&fixture("chummer/v2/mentors.xml"), "new.xml");
    scratch
}
