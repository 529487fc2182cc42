//! The ways past a refusal that depend on the front end: a flag in the terminal, a button in a page.

use std::fmt;

/// A setting of an operation, by the name that it has on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the flag of its name")]
pub enum Flag {
    AllowErrors,
    Base,
    Delimiter,
    DryRun,
    Encoding,
    Force,
    Fresh,
    From,
    Kind,
    Map,
    Markers,
    NoResidue,
    Onto,
    Ours,
    Report,
    Theirs,
    To,
    Update,
    WriteMap,
}

impl Flag {
    /// The name without its dashes.
    pub fn name(self) -> &'static str {
        match self {
            Self::AllowErrors => "allow-errors",
            Self::Base => "base",
            Self::Delimiter => "delimiter",
            Self::DryRun => "dry-run",
            Self::Encoding => "encoding",
            Self::Force => "force",
            Self::Fresh => "fresh",
            Self::From => "from",
            Self::Kind => "kind",
            Self::Map => "map",
            Self::Markers => "markers",
            Self::NoResidue => "no-residue",
            Self::Onto => "onto",
            Self::Ours => "ours",
            Self::Report => "report",
            Self::Theirs => "theirs",
            Self::To => "to",
            Self::Update => "update",
            Self::WriteMap => "write-map",
        }
    }

    /// The remedy of giving this flag. `effect` follows its name: `overwrites it`.
    pub fn which(self, effect: impl Into<String>) -> Remedy {
        Remedy::Flag(self, effect.into())
    }
}

/// Something to do differently on the next run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Give a flag, which has this effect.
    Flag(Flag, String),
    /// Run loreport with these arguments, which has this effect.
    Command(String, String),
}

impl Remedy {
    /// Whether it is open to someone who has the flags that `has_flag` accepts by name.
    pub fn suits(&self, has_flag: impl Fn(&str) -> bool) -> bool {
        self.flag().is_none_or(|flag| has_flag(flag.name()))
    }

    /// The flag, if this is one.
    pub fn flag(&self) -> Option<Flag> {
        if let Self::Flag(flag, _) = self { Some(*flag) } else { None }
    }
}

/// The words for a terminal.
impl fmt::Display for Remedy {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag, effect) => write!(out, "--{} {effect}", flag.name()),
            Self::Command(arguments, effect) => write!(out, "`loreport {arguments}` {effect}"),
        }
    }
}
