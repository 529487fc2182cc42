//! Merges folders and modules: each dataset by record, and every other file as a whole.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use loreport_diff::{Conflict, Side};
use loreport_ir::{Disk, Flag, Result, all_or_errors};
use loreport_report::notes::{Converting, Merging};
use rayon::prelude::*;

use super::{MergedFiles, merge_inputs, refusal};
use crate::files::{Candidate, Listing, holds_data, name_in};
use crate::read::open;
use crate::stored::touch_ups;
use crate::write::Delivery;
use crate::{Context, Destination, Input};

/// What is to become of our folder. Each delivery is addressed to that.
pub(super) fn merge(destination: &Destination<'_>, folders: [&Path; 3]) -> Result<Vec<Delivery>> {
    let (context, options) = (destination.context, &destination.settings.read);
    let choice = options.choice(context.formats)?;
    let searched = Context { formats: context.formats.for_search(choice), ..context };
    let found =
        crate::files::packs::discover_with_packs(folders.map(|folder| (searched, folder)), choice);
    let mut datasets: BTreeMap<String, [Option<Candidate>; 3]> = BTreeMap::new();
    let mut names = BTreeSet::new();
    for (side, (folder, found)) in folders.into_iter().zip(found).enumerate() {
        for candidate in found {
            let name = name_in(folder, &candidate.path);
            datasets.entry(name).or_default()[side] = Some(candidate);
        }
        for file in Listing::of(context, folder).files {
            // A module that both sides have is merged member by member.
            let name = name_in(folder, &file);
            let is_module = folders[1..].iter().all(|side| context.is_folder(&side.join(&name)));
            let files = if is_module { Listing::of(context, &file).files } else { vec![file] };
            names.extend(files.iter().map(|file| name_in(folder, file)));
        }
    }

    let merger = FolderMerger { destination, folders };
    let merged: Vec<_> =
        datasets.par_iter().filter_map(|(_, sides)| merger.dataset(sides)).collect();
    let mut deliveries = Vec::new();
    for (files, delivery) in merged {
        files.iter().for_each(|file| _ = names.remove(file));
        deliveries.push(delivery);
    }
    deliveries.extend(names.iter().filter_map(|name| merger.file(name).transpose()));
    all_or_errors(deliveries)
}

struct FolderMerger<'a> {
    destination: &'a Destination<'a>,
    folders: [&'a Path; 3],
}

impl FolderMerger<'_> {
    /// The bytes that each side has under `name`.
    fn versions(&self, name: &str) -> Result<[Option<Vec<u8>>; 3]> {
        let context = self.destination.context;
        let [base, ours, theirs] = self.folders.map(|folder| {
            let path = folder.join(name);
            let is_file =
                context.is_file(&path) || (context.is_archive(&path) && context.is_folder(&path));
            is_file.then(|| context.peek(&path)).transpose()
        });
        Ok([base?, ours?, theirs?])
    }

    /// The names of a dataset's files and its merge, if they have changed it and we have it too.
    fn dataset(
        &self,
        sides: &[Option<Candidate>; 3],
    ) -> Option<(BTreeSet<String>, Result<Delivery>)> {
        let (context, settings) = (self.destination.context, &self.destination.settings);
        let [base, Some(ours), Some(theirs)] = sides else { return None };
        let of_side = |(candidate, folder): (&Option<Candidate>, &Path)| -> Vec<_> {
            candidate
                .iter()
                .flat_map(|candidate| &candidate.files)
                .map(|file| name_in(folder, file))
                .collect()
        };
        let names: BTreeSet<_> = sides.iter().zip(self.folders).flat_map(of_side).collect();
        let versions =
            names.iter().map(|name| self.versions(name)).collect::<Result<Vec<_>>>().ok()?;
        let agree = |one: usize, other: usize| versions.iter().all(|file| file[one] == file[other]);
        if agree(0, 2) || agree(1, 2) || !ours.files.iter().any(|file| holds_data(context, file)) {
            return None;
        }
        // What cannot be read as a game's own files is merged as bytes are.
        let open = |found: &Candidate| {
            open(context, &found.path, &settings.read)
                .ok()
                .filter(|input| !input.files().is_empty())
        };
        let (ours, theirs) = (open(ours)?, open(theirs)?);
        let base = match base {
            Some(base) => Some(open(base)?),
            None => None,
        };
        if base.iter().chain([&theirs]).any(|other| other.dataset.format != ours.dataset.format) {
            return None;
        }
        let merged = if agree(0, 1) {
            taken(&ours, &theirs)
        } else {
            merge_inputs(base.as_ref(), &ours, &theirs, settings.on_conflict, super::MARKER_SIZE)
        };
        Some((
            names,
            merged.and_then(|merged| {
                merged.deliver(self.destination, None, [&ours, &theirs], &ours.path)
            }),
        ))
    }

    /// What becomes of a file that is not merged by record, if it does not stay as we have it.
    fn file(&self, name: &str) -> Result<Option<Delivery>> {
        let [base, ours, theirs] = self.versions(name)?;
        if theirs == base || theirs == ours {
            return Ok(None);
        }
        let path = self.folders[1].join(name);
        let mut delivery = Delivery::default();
        if self.destination.withholds(
            self.folders[2],
            &self.folders[2].join(name),
            self.destination.output,
        ) && theirs.is_some()
        {
            delivery.notes.push(Converting::NotPacked(vec![name.to_owned()]).into());
            return Ok(Some(delivery));
        } else if ours == base {
            delivery.notes.push(Merging::TookFile(name.to_owned()).into());
        } else {
            let actions = [&ours, &theirs].map(|side| match (&base, side) {
                (None, _) => "added it".to_owned(),
                (_, None) => "removed it".to_owned(),
                _ => "changed it".to_owned(),
            });
            let conflict = Conflict {
                kind: "file".into(),
                label: name.into(),
                field: None,
                path: String::new(),
                actions,
            };
            let Some(side) = self.destination.settings.on_conflict.winner() else {
                let mut error = refusal(&[conflict], &path);
                error.diagnostics[0].remedies.retain(|remedy| remedy.flag() != Some(Flag::Markers));
                return Err(error);
            };
            delivery.notes.push(Merging::Settled(conflict, side).into());
            if side == Side::Ours {
                return Ok(Some(delivery));
            }
        }
        self.destination.context.will_replace(&path);
        match theirs {
            Some(bytes) => delivery.writes.write(path, bytes),
            None => delivery.writes.remove(path),
        }
        Ok(Some(delivery))
    }
}

/// Their version of a dataset that we have not touched, with its very bytes.
fn taken(ours: &Input, theirs: &Input) -> Result<MergedFiles> {
    let files = touch_ups::under_usual_paths(theirs.format, &theirs.dataset, theirs.files())?;
    let summary =
        loreport_diff::diff(&ours.dataset, &theirs.dataset, theirs.schema().as_ref()).summary();
    let notes = vec![Merging::Merged(ours.path.clone(), summary).into()];
    Ok(MergedFiles { dataset: theirs.dataset.clone(), files, notes, has_markers: false })
}
