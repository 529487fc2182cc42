//! What refers to a dataset's records, in the dataset itself and in the files around it.

use loreport_diff::Pairing;
use loreport_ir::wording::count;
use loreport_ir::{Dataset, Diagnostic, FieldPath, Record, Use};
use loreport_shape::Catalog;

use crate::check::{Neighbours, Surroundings};
use crate::{Context, Input};

/// How many uses a warning spells out. `show` lists them all.
const USES_IN_A_WARNING: usize = 10;

/// `input` with the datasets that it takes names from, and everything that names its records.
pub fn around(context: Context<'_>, input: &Input) -> Catalog {
    with_all_uses(&Surroundings::new(context, input, &Neighbours::default()), None)
}

/// `input`, as a revision of `before`, with the datasets that it takes names from.
pub(crate) fn revised(context: Context<'_>, input: &Input, before: &Dataset) -> Catalog {
    Surroundings::new(context, input, &Neighbours::default()).catalog(Some(before))
}

/// Gives the names that a field of `input` refers to, for its drop-down list.
pub(crate) fn choices(
    context: Context<'_>,
    input: &Input,
    neighbours: &Neighbours,
) -> impl Fn(&FieldPath<'_>) -> Vec<String> + Sync + use<> {
    let catalog = Surroundings::new(context, input, neighbours).shared_catalog(None);
    let name = name_in_catalog(input);
    move |path| catalog.choices(&name, path).into_iter().map(str::to_owned).collect()
}

/// What `input` is called in a catalog.
pub fn name_in_catalog(input: &Input) -> String {
    input.path.display().to_string()
}

/// For each of `records`, which are of `input`, the places that use it. Each file has its line.
pub(crate) fn uses(context: Context<'_>, input: &Input, records: &[Record]) -> Vec<Vec<Use>> {
    let neighbours = Neighbours::default();
    let around = Surroundings::new(context, input, &neighbours);
    located_uses(&around, None, &Vec::from_iter(records))
}

/// A warning for each record of `before` that the input removes or renames while something still
/// names it. The places that have one of the `reported` findings are left out.
pub(crate) fn still_used(
    around: &Surroundings<'_>,
    before: &Dataset,
    pairing: &Pairing,
    reported: &[Diagnostic],
) -> Vec<Diagnostic> {
    let (after, schema) = (&around.input.dataset, around.input.schema());

    let reported: foldhash::HashSet<_> = reported.iter().map(|finding| finding.span).collect();
    let versions = before.records.iter().zip(&pairing.new_of);
    let versions = versions.map(|(old, new)| (old, new.map(|index| &after.records[index])));
    let is_gone = |&(old, new): &(&Record, Option<&Record>)| {
        new.is_none_or(|new| schema.referred_to_as(new) != schema.referred_to_as(old))
    };
    let (gone, successors): (Vec<_>, Vec<_>) = versions.filter(is_gone).unzip();
    let all_uses = located_uses(around, Some(before), &gone);
    let mut found = Vec::new();
    for ((old, new), mut uses) in gone.into_iter().zip(successors).zip(all_uses) {
        let (was, now) = (schema.referred_to_as(old), new.map(|new| schema.referred_to_as(new)));
        let now = now.filter(|now| !now.is_empty());
        uses.retain(|place| {
            place.is_dangling && !(place.span.is_known() && reported.contains(&place.span))
        });
        if uses.is_empty() {
            continue;
        }
        let change = match now {
            None => "is removed".to_owned(),
            Some(now) if now.id == was.id => format!("is now called \"{}\"", now.name),
            Some(now) => format!("now has the id {}", now.id),
        };
        let places = count(uses.len(), "place");
        let message = format!("{} {change}, and is still named in {places}", old.title());
        let mut listed: Vec<_> = uses.iter().take(USES_IN_A_WARNING).map(Use::to_string).collect();
        if uses.len() > listed.len() {
            listed.push(format!("{} more", uses.len() - listed.len()));
        }
        let help = format!("correct {}", loreport_ir::wording::series(listed, "and"));
        let warning = Diagnostic::warning("still-used", message).help(help).about([old.key()]);
        found.push(warning.at(new.map(|new| new.fields.span).unwrap_or_default()));
    }
    found
}

/// The input with the datasets around it, and the uses that its game has outside any dataset.
pub(crate) fn with_all_uses(around: &Surroundings<'_>, before: Option<&Dataset>) -> Catalog {
    let mut catalog = around.catalog(before);
    for (name, place) in around.input.format.uses_elsewhere(&around.input.dataset, around) {
        catalog.add_use(&name, place);
    }
    catalog
}

fn located_uses(
    around: &Surroundings<'_>,
    before: Option<&Dataset>,
    records: &[&Record],
) -> Vec<Vec<Use>> {
    if records.is_empty() {
        return Vec::new();
    }
    let catalog = with_all_uses(around, before);
    let mut uses = catalog.uses_of_each(&name_in_catalog(around.input), records);
    for place in uses.iter_mut().flatten() {
        if let Some(file_and_line) = around.file_and_line(place.span) {
            place.file = file_and_line;
        }
    }
    uses
}
