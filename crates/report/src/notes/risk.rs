//! The reasons for which an output is overwritten only by force.

use std::path::PathBuf;

use loreport_ir::wording::{count, listed, series, several, shorten};
use loreport_ir::{Diagnostic, Flag, Remedy};

/// What could be lost by writing an output.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Risk {
    /// It `holds` data of another format than the `wanted` one.
    OtherFormat { holds: &'static str, wanted: &'static str },
    /// It cannot be read as the `wanted` format, for this `cause`.
    Unreadable { wanted: &'static str, cause: Box<Diagnostic> },
    /// It `holds` another dialect of `format` than the `incoming` data.
    OtherDialect { format: &'static str, holds: &'static str, incoming: &'static str },
    /// It is no data, and none of the inputs has it as it is.
    OtherContent,
    /// It is no version of the data that the `input` started from.
    Unrelated { input: PathBuf },
    /// It `holds` a kind of record, and none of the `incoming` kinds.
    OtherKinds { holds: String, incoming: Vec<String> },
    /// It has a `total` of what `noun` names, and most would be `lost`.
    MassRemoval { lost: usize, total: usize, noun: &'static str },
    /// The `workbook` takes back its last import, which the `sidecar` records, and has other edits.
    SecondCopy { workbook: PathBuf, sidecar: PathBuf },
    /// It is a carrier at `output` that may hold edits, and differs from the `input`.
    UnsavedEdits { input: PathBuf, output: PathBuf },
    /// It is a workbook at `output` with edits that neither the `input` nor any other file has.
    NeverImported { input: PathBuf, output: PathBuf, is_layered: bool },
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
    /// It is a layer with these rules, which the input lacks.
    RulesLost(Vec<super::Difference>),
    /// It is one of the inputs.
    Input,
}

impl Risk {
    fn reason(&self) -> String {
        match self {
            Self::OtherFormat { holds, wanted } => format!("it holds {holds} data, not {wanted}"),
            Self::Unreadable { wanted, cause } => {
                format!("it cannot be read as {wanted} data: {}", cause.message)
            }
            Self::OtherDialect { holds, incoming, .. } => {
                format!("it is in the {holds} dialect, and the new data in {incoming}")
            }
            Self::OtherContent => "none of the inputs has this file as it is".to_owned(),
            Self::Unrelated { input } => {
                format!("it is not the data that {} was made from", input.display())
            }
            Self::OtherKinds { holds, incoming } => {
                let incoming = series(incoming.iter().map(|kind| several(kind)), "or");
                format!("it holds {}, and no {incoming}", several(holds))
            }
            Self::MassRemoval { lost, total, noun } => {
                format!("it would lose {lost} of its {}", count(*total, noun))
            }
            Self::SecondCopy { workbook, .. } => format!(
                "{} takes back all of its last import and has other edits, so it may be a second \
                 copy of the workbook",
                workbook.display()
            ),
            Self::UnsavedEdits { input, .. } => {
                format!("it may have been edited, and its data is not that of {}", input.display())
            }
            Self::NeverImported { .. } => "it has edits that were never imported".to_owned(),
            Self::UsersAdditions => "it has sheets, columns, cells or notes of your own".to_owned(),
            Self::Inexpressible { records, fields, format, .. } => {
                let (records, fields) = (count(*records, "record"), fields.join(", "));
                format!(
                    "{records} would lose what {format} data cannot bring: {}",
                    shorten(&fields)
                )
            }
            Self::MapDecisions => "what it holds would be lost".to_owned(),
            Self::HandWritten => {
                "this file was written or edited by hand, and would be lost".to_owned()
            }
            Self::RulesLost(rules) => {
                let named = listed(rules.iter().map(ToString::to_string));
                format!(
                    "your copy lacks {} of the folder: {named}",
                    count(rules.len(), "earlier rule")
                )
            }
            Self::Input => "it is one of the inputs".to_owned(),
        }
    }

    /// What keeps the work, other than naming another output.
    fn remedy(&self) -> Option<Remedy> {
        let command = |verb: &str, [first, second]: [&PathBuf; 2], effect: &str| {
            Remedy::Command(
                format!("{verb} \"{}\" \"{}\"", first.display(), second.display()),
                effect.to_owned(),
            )
        };
        Some(match self {
            Self::OtherDialect { format, holds, .. } => {
                Flag::To.which(format!("{format}:{holds} converts the data"))
            }
            Self::Unrelated { .. } | Self::MassRemoval { noun: "record", .. } => {
                Flag::Update.which("adds and changes records and removes none")
            }
            Self::OtherKinds { .. } => Flag::Update.which("adds them"),
            Self::RulesLost(_) => Flag::Update.which("keeps the folder's rules"),
            Self::UnsavedEdits { input, output } => command("diff", [input, output], "shows how"),
            Self::NeverImported { input, output, is_layered: true } => Remedy::Command(
                format!("layer make \"{}\" \"{}\" -o FOLDER", input.display(), output.display()),
                "saves them".to_owned(),
            ),
            Self::NeverImported { input, output, .. } => {
                command("convert", [output, input], "saves them")
            }
            Self::MapDecisions => Flag::Map.which("with the same file keeps its decisions"),
            Self::HandWritten => {
                Remedy::Command("layer apply".to_owned(), "gets its changes into a copy".to_owned())
            }
            _ => return None,
        })
    }
}

/// The refusal to take the risk.
impl From<Risk> for Diagnostic {
    fn from(risk: Risk) -> Self {
        let mut refusal = Self::error("needs-force", format!("not overwritten: {}", risk.reason()));
        refusal.help = Some(match &risk {
            Risk::SecondCopy { sidecar, .. } => {
                format!(
                    "to keep the edits of both copies, delete {} and convert again",
                    sidecar.display()
                )
            }
            Risk::Inexpressible { residue: Some(residue), .. } => {
                format!(
                    "if the input was made from it, convert with its residue, {}",
                    residue.display()
                )
            }
            _ => "name another output".to_owned(),
        });
        refusal.remedies.extend(risk.remedy());
        refusal.remedy(Flag::Force.which(match risk {
            Risk::SecondCopy { .. } => "takes the last import back",
            _ => "overwrites it",
        }))
    }
}
