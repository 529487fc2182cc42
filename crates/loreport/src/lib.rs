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
//!
//! # Work in memory
//!
//! A [`Session`] has the same operations over any [`Files`], and returns what it would write as a
//! [`Plan`]. That needs neither of the default features, `disk` and `git`.
//!
//! ```
//! use loreport::{MemoryFiles, Session};
//!
//! let mut files = MemoryFiles::new();
//! files.insert("effects.txt", "Winded [Pace -2]\n");
//!
//! let plan = Session::new(&files).convert("effects.txt", "effects.xlsx", &Default::default())?;
//! assert_eq!(plan.writes().count(), 1);
//! assert!(files.get("effects.xlsx").is_none());
//!
//! plan.commit_to_memory(&mut files)?;
//! assert!(files.get("effects.xlsx").is_some());
//! # Ok::<(), loreport::Error>(())
//! ```

// Diagnostics are the cold path, and boxing them would only add noise.
#![allow(clippy::result_large_err)]

mod change;
#[cfg(feature = "disk")]
mod commands;
pub mod common;
mod data;
pub mod describe;
mod diff;
#[cfg(feature = "disk")]
mod disk;
mod error;
mod findings;
mod fix;
mod formats;
#[cfg(feature = "git")]
pub mod git;
#[cfg(feature = "git")]
pub mod history;

pub mod layer;
pub mod map;
mod note;
mod plan;
mod session;
mod since;
pub mod workspace;

pub use loreport_engine::merge::MergeOptions;
pub use loreport_engine::patch::PatchOptions;
pub use loreport_engine::verify::Proof;
pub use loreport_engine::{
    Colour, ColumnMatch, ConvertOptions, FileKind, Files, MemoryFiles, OnConflict, ReadOptions,
    RowMatch, Sureness, TableMatch,
};
pub use loreport_ir::Severity;

pub use self::change::{Change, ChangedValue, Counts, Op};
#[cfg(feature = "disk")]
pub use self::commands::{RenameOptions, check, convert, diff, merge, patch, read, rename, verify};
pub use self::data::{Data, Field, Record};
pub use self::diff::{ChangeTable, Diff, DiffFormat, DiffOptions, Report, ReportOptions};
#[cfg(feature = "disk")]
pub use self::disk::Disk;
pub use self::error::{Error, Finding, Result};
pub use self::findings::{CheckOptions, Findings};
pub use self::fix::FixOptions;
pub use self::formats::{FormatInfo, formats};
pub use self::note::{Loss, Note, Topic};
pub use self::plan::{Outcome, Plan};
pub use self::session::Session;
pub use self::workspace::Workspace;
