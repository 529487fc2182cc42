//! What refers to a dataset's records, in the dataset itself and in the files around it.

use loreport_diff::Pairing;
use loreport_ir::wording::count;
use loreport_ir::{Dataset, Diagnostic, FieldPath, Neighbour, Record, Use};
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
    of(&Surroundings::new(context, input, &Neighbours::default()), Some(before))
}

/// Gives the names that a field of `input` refers to, for its drop-down list.
pub(crate) fn choices(
    context: Context<'_>,
    input: &Input,
    neighbours: &Neighbours,
) -> impl Fn(&FieldPath<'_>) -> Vec<String> + Sync + use<> {
    let catalog = of(&Surroundings::new(context, input, neighbours), None);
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
    let catalog = with_all_uses(&around, None);
    records.iter().map(|record| located_uses(&around, &catalog, record)).collect()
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

    let catalog = std::cell::LazyCell::new(|| with_all_uses(around, Some(before)));
    let reported: foldhash::HashSet<_> = reported.iter().map(|finding| finding.span).collect();
    let mut found = Vec::new();
    for (old, new) in before.records.iter().zip(&pairing.new_of) {
        let (was, new) = (schema.referred_to_as(old), new.map(|index| &after.records[index]));
        let now = new.map(|new| schema.referred_to_as(new));
        if now.as_ref() == Some(&was) {
            continue;
        }
        let mut uses = located_uses(around, &catalog, old);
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
    let mut catalog = of(around, before);
    for (name, place) in around.input.format.uses_elsewhere(&around.input.dataset, around) {
        catalog.add_use(&name, place);
    }
    catalog
}

fn located_uses(around: &Surroundings<'_>, catalog: &Catalog, record: &Record) -> Vec<Use> {
    let mut uses = catalog.uses(&name_in_catalog(around.input), record);
    for place in &mut uses {
        if let Some(file_and_line) = around.file_and_line(place.span) {
            place.file = file_and_line;
        }
    }
    uses
}

/// The input with the datasets around it, as a revision of `before` if there is one.
pub(crate) fn of(around: &Surroundings<'_>, before: Option<&Dataset>) -> Catalog {
    let Input { format, dataset, .. } = around.input;
    let mut catalog = Catalog::default();
    for Neighbour { path, base, dataset } in format.neighbours(before.unwrap_or(dataset), around) {
        let (name, schema) = (path.display().to_string(), format.schema(&dataset));
        match base {
            Some(base) => catalog.add_layer(&name, &base, dataset, schema),
            None => catalog.add(&name, dataset, schema),
        }
    }
    if before.is_some() {
        catalog.revise(&name_in_catalog(around.input), dataset.clone());
    }
    catalog
}
