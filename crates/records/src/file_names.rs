//! Names the file of a pack's new record as its neighbours' files are named.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use loreport_ir::pack::FILE_FIELD;
use loreport_ir::{Dataset, Identity, Node, Record, Result, Schema, fingerprint};
use uuid::Uuid;

use crate::unwritable;

/// How many neighbours have a vote on the rule.
const VOTERS: usize = 64;

/// The most characters taken from a label. Most disks allow a name 255 bytes.
const MAX_LABEL: usize = 50;

/// `dataset` with a file for each record, or `None` if each has one. A new row that was copied with
/// the file of a record in an `earlier` version gets its own. Any other clash is left to be refused.
pub(crate) fn complete(
    dataset: &Dataset,
    earlier: &[&Dataset],
    schema: &dyn Schema,
    usual_extension: &str,
) -> Option<Dataset> {
    let named = |record: &&Record| file_of(record).is_some();
    let before = || earlier.iter().flat_map(|version| &version.records).filter(named);
    let neighbours: Vec<_> = before().chain(dataset.records.iter().filter(named)).collect();
    let extension = commonest_extension(&neighbours).unwrap_or(usual_extension);
    let owners: HashSet<_> = before().map(|record| (file_of(record), &record.identity)).collect();
    let mut order: Vec<_> = (0..dataset.records.len()).collect();
    order.sort_by_key(|&at| {
        !owners.contains(&(file_of(&dataset.records[at]), &dataset.records[at].identity))
    });

    let mut taken = HashSet::default();
    let known: HashSet<_> = before().map(|record| &record.identity).collect();
    let is_new_row = |record: &Record| !known.is_empty() && !known.contains(&record.identity);
    let mut keeps = |record: &Record| match file_of(record) {
        Some(name) => {
            extension_of(name) == Some(extension)
                && (taken.insert(name.to_lowercase()) || !is_new_row(record))
        }
        None => record.is_document(),
    };
    order.retain(|&at| !keeps(&dataset.records[at]));
    order.first()?;
    // The file of a record that is gone is not given to another.
    taken.extend(
        before()
            .filter_map(file_of)
            .filter(|name| extension_of(name) == Some(extension))
            .map(str::to_lowercase),
    );
    let rule = Rule::learn(&neighbours);
    let mut records = dataset.records.clone();
    for at in order {
        let mut fields = records[at].fields.clone();
        let typed = file_of(&records[at]).filter(|name| extension_of(name) != Some(extension));
        let stem = typed.map_or_else(|| rule.stem_for_new(&records[at]), str::to_owned);
        let mut names = (1..).map(|number| match number {
            1 => format!("{stem}.{extension}"),
            _ => format!("{stem}{}{number}.{extension}", rule.joiner),
        });
        fields.remove(FILE_FIELD);
        fields.children_mut().push(Node::leaf(
            FILE_FIELD,
            names.find(|name| taken.insert(name.to_lowercase()) || typed.is_some())?,
        ));
        records[at] = Record::new(fields, schema);
    }
    Some(dataset.with_records(records))
}

/// The name of the file of `record`, if it has one. It must lead nowhere but into the pack.
pub(crate) fn checked(record: &Record) -> Result<Option<&str>> {
    let Some(name) = file_of(record) else { return Ok(None) };
    let is_barred =
        |letter: char| matches!(letter, '/' | '\\' | '\0') || (cfg!(windows) && letter == ':');
    if name.starts_with(['.', '*']) || name.starts_with("~$") || name.contains(is_barred) {
        let problem = unwritable(record, &format!("cannot have the file `{name}`"));
        return Err(problem
            .help(format!("give `{FILE_FIELD}` a plain name with no folder, or clear it"))
            .into());
    }
    Ok(Some(name))
}

fn file_of(record: &Record) -> Option<&str> {
    record.fields.text_of(FILE_FIELD).filter(|name| !name.is_empty())
}

fn extension_of(name: &str) -> Option<&str> {
    Path::new(name).extension()?.to_str()
}

fn stem_of(record: &Record) -> Option<&str> {
    Some(file_of(record)?.rsplit_once('.')?.0)
}

/// Of several that are as common, the first.
fn commonest_extension<'a>(records: &[&'a Record]) -> Option<&'a str> {
    let all = || records.iter().filter_map(|record| extension_of(file_of(record)?));
    let mut counts: HashMap<&str, usize> = HashMap::default();
    all().for_each(|extension| *counts.entry(extension).or_default() += 1);
    all().rev().max_by_key(|extension| counts[extension])
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Label,
    FirstWord,
    Id,
    Uuid,
}

/// One way to make a file's stem of a record's identity.
#[derive(Clone, Copy)]
struct Rule {
    pieces: &'static [Piece],
    /// What stands between the pieces.
    joiner: &'static str,
    /// What stands between the words of the label.
    space: &'static str,
    is_lower_case: bool,
    /// Whether each sign between two words becomes a space of its own: `Ammo__20`.
    keeps_runs: bool,
}

impl Rule {
    /// The rule that gives the most of the `neighbours` their names. The first is for when none does.
    fn learn(neighbours: &[&Record]) -> Self {
        use Piece::{FirstWord, Id, Label};
        const LAYOUTS: [&[Piece]; 6] =
            [&[Label], &[Id], &[Label, Id], &[Id, Label], &[FirstWord], &[Piece::Uuid]];
        let voters: Vec<_> =
            neighbours.iter().step_by(neighbours.len().div_ceil(VOTERS).max(1)).collect();
        let mut rules = Vec::new();
        for (pieces, joiner) in LAYOUTS
            .into_iter()
            .flat_map(|pieces| ["-", "_", ".", " "].map(|joiner| (pieces, joiner)))
        {
            for space in [joiner, "-", "_", " ", ""] {
                let habits = [(true, false), (false, false), (true, true), (false, true)];
                rules.extend(habits.map(|(is_lower_case, keeps_runs)| Self {
                    pieces,
                    joiner,
                    space,
                    is_lower_case,
                    keeps_runs,
                }));
            }
        }
        let votes = |rule: &Self| voters.iter().filter(|record| rule.fits(record)).count();
        rules.iter().rev().copied().max_by_key(votes).unwrap_or(rules[0])
    }

    fn fits(&self, record: &Record) -> bool {
        stem_of(record).is_some_and(|stem| match self.pieces {
            [Piece::Uuid] => Uuid::try_parse(stem).is_ok() && stem != record.identity.id,
            _ => self.stem(&record.identity) == stem,
        })
    }

    fn stem_for_new(&self, record: &Record) -> String {
        if self.pieces == [Piece::Uuid] {
            return Uuid::new_v5(&Uuid::NAMESPACE_OID, fingerprint([&record.fields]).as_bytes())
                .to_string();
        }
        let mut identity = record.identity.clone();
        if file_of(record) == Some(&identity.id) {
            identity.id.clear();
        }
        let by = |pieces| Self { pieces, ..*self }.stem(&identity);
        let stems = [self.pieces, &[Piece::Label], &[Piece::Id]].map(by);
        let stem = stems
            .into_iter()
            .find(|stem| !stem.is_empty())
            .unwrap_or_else(|| record.kind().to_owned());
        if is_device(&stem) { stem + "_" } else { stem }
    }

    fn stem(&self, identity: &Identity) -> String {
        let mut label: String = identity.name.chars().take(MAX_LABEL).collect();
        if self.is_lower_case {
            label = label.to_lowercase();
        }
        if !self.keeps_runs {
            label.retain(|letter| !matches!(letter, '\'' | '’'));
        }
        let words = label.split(|letter: char| !letter.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| self.keeps_runs || !word.is_empty()).collect();
        let is_sign = |letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter);
        let piece = |piece: &Piece| match piece {
            Piece::Label => words.join(self.space),
            Piece::FirstWord => words.first().copied().unwrap_or_default().to_owned(),
            Piece::Id | Piece::Uuid => {
                identity.id.replace(is_sign, "_").trim_start_matches('.').to_owned()
            }
        };
        let pieces: Vec<_> =
            self.pieces.iter().map(piece).filter(|piece| !piece.is_empty()).collect();
        pieces.join(self.joiner).trim_start_matches(['.', ' ']).to_owned()
    }
}

/// Whether Windows keeps this name for a device.
fn is_device(stem: &str) -> bool {
    let stem = stem.to_lowercase();
    let port = stem.strip_suffix(|last: char| last.is_ascii_digit());
    matches!(stem.as_str(), "con" | "prn" | "aux" | "nul") || matches!(port, Some("com" | "lpt"))
}
