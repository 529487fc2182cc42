//! The reasons for which an output is overwritten only by force.

use std::path::PathBuf;

use loreport_ir::wording::{count, plural, series, shorten};

const FORCE: &str = "--force overwrites it; or name another output";

/// What could be lost by writing an output.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Risk {
    /// It `holds` data of another format than the `wanted` one.
    OtherFormat { holds: &'static str, wanted: &'static str },
    /// It cannot be read as the `wanted` format, for this `cause`.
    Unreadable { wanted: &'static str, cause: String },
    /// It `holds` another dialect of `format` than the `incoming` data.
    OtherDialect { format: &'static str, holds: &'static str, incoming: &'static str },
    /// It is no version of the data that the `input` started from.
    Unrelated { input: PathBuf },
    /// It `holds` a kind of record, and none of the `incoming` kinds.
    OtherKinds { holds: String, incoming: Vec<String> },
    /// It has `total` records, and most would be `lost`.
    MassRemoval { lost: usize, total: usize },
    /// The `workbook` takes back its last import, which the `sidecar` records, and has other edits.
    SecondCopy { workbook: PathBuf, sidecar: PathBuf },
    /// It is a carrier at `output` that may hold edits, and differs from the `input`.
    UnsavedEdits { input: PathBuf, output: PathBuf },
    /// It is a workbook at `output` with edits that neither the `input` nor any other file has.
    NeverImported { input: PathBuf, output: PathBuf },
    /// It is a workbook with content that is not data.
    UsersAdditions,
    /// This many `records` have `fields` that the input's `format` cannot express. The input may
    /// have had a `residue` that restores them.
    Inexpressible {
        records: usize,
        fields: Vec<String>,
        format: &'static str,
        residue: Option<PathBuf>,
    },
    /// It is not a map whose decisions the new starter map repeats.
    MapDecisions,
    /// It is a layer file that loreport did not write, or that was edited since.
    HandWritten,
    /// It is one of the inputs.
    Input,
}

impl Risk {
    /// What stopped the write, and what the user can do.
    pub fn message_and_help(&self) -> (String, String) {
        let (reason, help) = match self {
            Self::OtherFormat { holds, wanted } => {
                (format!("it holds {holds} data, not {wanted}"), FORCE.to_owned())
            }
            Self::Unreadable { wanted, cause } => {
                (format!("it cannot be read as {wanted} data: {cause}"), FORCE.to_owned())
            }
            Self::OtherDialect { format, holds, incoming } => (
                format!("it is in the {holds} dialect, and the new data in {incoming}"),
                format!("--to {format}:{holds} converts the data; {FORCE}"),
            ),
            Self::Unrelated { input } => (
                format!("it is not the data that {} was made from", input.display()),
                format!("--update adds and changes records and removes none; {FORCE}"),
            ),
            Self::OtherKinds { holds, incoming } => {
                let incoming = series(incoming.iter().map(|kind| plural(kind)), "or");
                let reason = format!("it holds {}, and no {incoming}", plural(holds));
                (reason, format!("--update adds them; {FORCE}"))
            }
            Self::MassRemoval { lost, total } => (
                format!("it would lose {lost} of its {}", count(*total, "record")),
                format!("--update adds and changes records and removes none; {FORCE}"),
            ),
            Self::SecondCopy { workbook, sidecar } => (
                format!(
                    "{} takes back all of its last import and has other edits, so it may be a \
                     second copy of the workbook",
                    workbook.display()
                ),
                format!(
                    "to keep the edits of both copies, delete {} and convert again; to take the \
                     last import back, use --force",
                    sidecar.display()
                ),
            ),
            Self::UnsavedEdits { input, output } => {
                let (input, output) = (input.display(), output.display());
                (
                    format!("it may have been edited, and its data is not that of {input}"),
                    format!("`loreport diff \"{input}\" \"{output}\"` shows how; {FORCE}"),
                )
            }
            Self::NeverImported { input, output } => {
                let (input, output) = (input.display(), output.display());
                (
                    "it has edits that were never imported".to_owned(),
                    format!("`loreport convert \"{output}\" \"{input}\"` saves them; {FORCE}"),
                )
            }
            Self::UsersAdditions => {
                ("it has sheets, columns, cells or notes of your own".to_owned(), FORCE.to_owned())
            }
            Self::Inexpressible { records, fields, format, residue } => {
                let (records, fields) = (count(*records, "record"), fields.join(", "));
                let fields = shorten(&fields);
                let help = match residue {
                    Some(residue) => format!(
                        "if the input was made from it, convert with its residue, {}; {FORCE}",
                        residue.display()
                    ),
                    None => FORCE.to_owned(),
                };
                (format!("{records} would lose what {format} data cannot bring: {fields}"), help)
            }
            Self::MapDecisions => (
                "what it holds would be lost".to_owned(),
                "give it as --map too, which keeps its decisions; --force overwrites it".to_owned(),
            ),
            Self::HandWritten => (
                "this file was written or edited by hand, and would be lost".to_owned(),
                "name another folder; or get its changes into your copy with `loreport layer \
                 apply`, and then use --force"
                    .to_owned(),
            ),
            Self::Input => ("it is one of the inputs".to_owned(), FORCE.to_owned()),
        };
        (format!("not overwritten: {reason}"), help)
    }
}
