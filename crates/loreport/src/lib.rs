//! Convert, check, diff and merge tabletop-game data files without losing a byte.
//!
//! Each function here is one command of the `loreport` program. None prints or exits, and none
//! changes a file unless it succeeds. Wherever a path is read, `-` is standard input; where one is
//! written, `-` returns the bytes in [`Outcome::output`].
//!
//! # Read, edit and write
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("mentors.xml");
//! let xml = "<chummer><mentors>
//!   <mentor><name>Heron</name><page>12</page></mentor> <!-- wades -->
//! </mentors></chummer>";
//! std::fs::write(&path, xml)?;
//!
//! let mut data = loreport::read(&path, &Default::default())?;
//! assert_eq!(data.records().next().and_then(|heron| heron.get(&["page"])), Some("12"));
//! data.set("Heron", &["page"], "14")?;
//! data.write(&path, &Default::default())?;
//! assert_eq!(std::fs::read_to_string(&path)?, xml.replace("12", "14"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Diff, patch and merge
//!
//! ```
//! use loreport::{Colour, DiffFormat};
//!
//! # let folder = tempfile::tempdir()?;
//! let [base, ours, theirs, fix] =
//!     ["base.txt", "ours.txt", "theirs.txt", "fix.json"].map(|name| folder.path().join(name));
//! std::fs::write(&base, "Winded [Pace -2, Parry -1]\n")?;
//! std::fs::write(&ours, "Winded [Pace -3, Parry -1]\n")?;
//! std::fs::write(&theirs, "Winded [Pace -2, Parry -2]\n")?;
//!
//! let diff = loreport::diff(&base, &theirs, &Default::default())?;
//! assert!(diff.render(DiffFormat::Text, Colour::Off)?.contains("Parry: -1 -> -2"));
//!
//! std::fs::write(&fix, diff.render(DiffFormat::Json, Colour::Off)?)?;
//! let patched = loreport::patch(&ours, &fix, "-", &Default::default())?;
//! assert_eq!(patched.output, b"Winded [Pace -3, Parry -2]\n");
//!
//! let merged = loreport::merge(&base, &ours, &theirs, "-", &Default::default())?;
//! assert_eq!(merged.output, patched.output);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Convert and check
//!
//! Options are built from their defaults, so that new ones can be added.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! let [list, module] = ["effects.txt", "db.xml"].map(|name| folder.path().join(name));
//! std::fs::write(&list, "Winded [Pace \u{2013}2]\n")?;
//!
//! let findings = loreport::check(&[&list], &Default::default())?;
//! assert_eq!(findings.iter().next().and_then(|finding| finding.line()), Some(1));
//!
//! let mut options = loreport::ConvertOptions::default();
//! options.no_residue = true;
//! assert_eq!(loreport::convert(&list, &module, &options)?.changed, [module]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Diagnostics are the cold path, and boxing them would only add noise.
#![allow(clippy::result_large_err)]

mod carrier;
mod check;
mod commit;
mod compare;
mod convert;
mod data;
mod deliver;
mod discard;
mod discover;
mod error;
mod formats;
pub mod git;
pub mod history;
mod input;
pub mod layer;
mod merge;
mod migrate;
mod native;
mod outcome;
mod patch;
mod presentation;
mod store;
mod stored;
mod text_diff;
mod verify;

pub use check::{CheckOptions, Findings, check};
pub use compare::{Change, Counts, Diff, DiffFormat, DiffOptions, Op, diff};
pub use convert::{ConvertOptions, convert};
pub use data::{Data, Record, read};
pub use error::{Error, Finding, Result};
pub use formats::{FormatInfo, formats};
pub use input::ReadOptions;
pub use loreport_ir::Severity;
pub use merge::{MergeOptions, OnConflict, merge};
pub use outcome::{Colour, Outcome, save_report};
pub use patch::{PatchOptions, patch};
pub use verify::{Proof, verify};
