//! `layer rebase`: makes layers that were written for one release of the game's data work on the next.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use loreport_chummer::Chummer;
use loreport_chummer::layer::{Follower, LayerName};
use loreport_engine::files::Overlay;
use loreport_engine::write::{Delivery, Writes};
use loreport_engine::{Colour, Context, Destination, Plan, Reads, Settings};
use loreport_ir::{
    Dataset, Diagnostic, Format, HouseStyle, NameList, Record, Rename, Result, Severity, Syntax,
    remove_known,
};
use loreport_report::notes::{Converting, Layering, Note};

use crate::base::Base;
use crate::breakage::{lost_with_table, newly_broken, overridden_changes};
use crate::folder::{Folder, Trial};
use crate::maker::dataset;
use crate::sources::Sources;

/// How to rebase layers.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RebaseOptions {
    /// Write nothing, and only say what would be repaired and what needs a person.
    pub dry_run: bool,
    /// Whether a dry run's diff is coloured.
    pub colour: Colour,
}

/// Plans repairing `folders`, which were written for the data at `old`, for that at `new`.
pub fn rebase(
    context: Context<'_>,
    [old, new]: [&Path; 2],
    folders: &[&Path],
    options: &RebaseOptions,
) -> Result<Plan> {
    let bases = [Base::open(context, old)?, Base::open(context, new)?];
    let stacks = Folder::stacks(context, folders)?;
    let mut seen = HashSet::default();
    let mut files: Vec<_> = stacks.iter().flatten().flat_map(|folder| &folder.layers).collect();
    files.retain(|(_, path)| seen.insert(context.files.resolve(path)));
    if files.is_empty() {
        let problem = Diagnostic::error("not-a-base", "there are no layer files here");
        return Err(problem
            .help("name a custom-data folder")
            .in_file(folders.first().unwrap_or(&new).display())
            .into());
    }
    let (mut release, sources, mut writes) =
        (ReleaseRenames::read(&bases)?, Sources::new(context), Writes::default());
    for (name, file) in
        files.iter().filter_map(|(name, path)| Some((name, sources.open(path).ok()?)))
    {
        release.mind_records_of(name, &file.parsed.root);
    }
    let (mut preview, mut stale) = (String::new(), Vec::new());
    for (name, path) in files {
        // Its trial says that it cannot be read.
        let Ok(file) = sources.open(path) else { continue };
        let root = release.followed(name, &file.parsed.root);
        stale.extend(release.namesakes(name, &root));
        for (table, renames) in &release.renames {
            stale
                .extend(Follower { table, renames, has: &|_, _| false }.stale_filters(name, &root));
        }
        if root != file.parsed.root {
            let style = file.parsed.style(HouseStyle::default().into());
            let written = loreport_syntax::write(Syntax::Xml, &root, Some(&file.parsed), &style);
            let written = written.map_err(|error| error.in_file(path.display()))?;
            if options.dry_run {
                let [was, now] = [dataset(&file.parsed.root)?, dataset(&root)?];
                preview +=
                    &format!("{}\n{}", path.display(), changes_text(&was, &now, options.colour));
            }
            context.will_replace(path);
            writes.write(path, written.source.bytes()?);
        }
    }
    let (repaired, reads) = (Overlay::new(context.files, writes.contents()), Reads::default());
    let mut open = open_points(
        [context, Context { files: &repaired, reads: &reads, ..context }],
        [old, new],
        folders,
        &release,
    )?;
    open.extend(sources.sorted(stale));
    let paths: Vec<_> = writes.contents().map(|(path, _)| path.to_owned()).collect();
    let mut delivery = Delivery::of(writes);
    delivery.needs_attention = open.iter().any(|finding| finding.severity > Severity::Note);
    delivery.notes.extend((!open.is_empty()).then_some(Note::Findings(open)));
    delivery.notes.push(match paths.is_empty() {
        true if !delivery.needs_attention => Converting::UpToDate(folders[0].to_owned()).into(),
        _ => Layering::Repaired { files: paths, is_done: !options.dry_run }.into(),
    });
    let settings = Settings { dry_run: options.dry_run, ..Settings::default() };
    let mut plan = Destination::open(context, new, folders[0], settings).plan_of([delivery])?;
    if options.dry_run {
        plan.output = preview.into_bytes();
    }
    // A repair is nobody's own work, so `layer make` may still replace the file.
    crate::made_file::restamp(context, &mut plan);

    Ok(plan)
}

fn changes_text(old: &Dataset, new: &Dataset, colour: Colour) -> String {
    let schema = Chummer.schema(new);
    let diff = loreport_diff::diff(old, new, schema.as_ref());
    loreport_report::diff_text(
        &loreport_report::Comparison { diff, presentation: Default::default(), schema },
        colour.into(),
    )
}

/// What a release has renamed.
#[derive(Default)]
struct ReleaseRenames {
    /// By table.
    renames: BTreeMap<String, Vec<Rename>>,
    /// The file, the kind and the name of every record that it has.
    names: HashSet<[String; 3]>,
    /// The table, the kind and the name of those whose name is new.
    new_names: HashSet<[String; 3]>,
    /// The name that each id had before.
    old_labels: HashMap<String, String>,
}

impl ReleaseRenames {
    fn read([old, new]: &[Base<'_>; 2]) -> Result<Self> {
        let mut release = Self::default();
        for (table, path) in new.named() {
            let Some(earlier) = old.tables.get(table) else { continue };
            let [was, now] = [
                dataset(&old.sources.open(earlier)?.parsed.root)?,
                dataset(&new.sources.open(path)?.parsed.root)?,
            ];
            let pairing = loreport_diff::align_records(&was.records, &now.records);
            let mut renames =
                Rename::between([&was, &now], pairing.sure_pairs(), Chummer.schema(&now).as_ref());
            // A layer that has been repaired says such a name too, and a second run must not change it again.
            renames.iter_mut().for_each(|rename| rename.is_shared |= rename.is_succeeded);
            release.renames.insert(table.to_owned(), renames);
            let name_of =
                |record: &Record| [table, record.kind(), record.label()].map(str::to_owned);
            let old_names: HashSet<_> = was.items().map(name_of).collect();
            release
                .new_names
                .extend(now.items().map(name_of).filter(|name| !old_names.contains(name)));
            release.old_labels.extend(
                was.items()
                    .map(|record| (record.identity.id.to_string(), record.label().to_owned())),
            );
            release.names.extend(now.items().map(|record| {
                [format!("{table}.xml"), record.kind().to_owned(), record.label().to_owned()]
            }));
        }
        Ok(release)
    }

    /// Takes note of the records that a layer file adds, since a rule may mean one of those by an old or a new name.
    fn mind_records_of(&mut self, layer: &LayerName, root: &loreport_ir::Node) {
        let renames = self
            .renames
            .iter_mut()
            .filter(|(table, _)| layer.applies_to(table))
            .flat_map(|(_, renames)| renames);
        let added = || {
            root.elements()
                .flat_map(loreport_ir::Node::elements)
                .filter(|record| layer.adds(record))
        };
        for rename in renames.filter(|rename| rename.old.name != rename.new.name) {
            let has = |name: &str| {
                added().any(|record| {
                    record.name == rename.kind && record.text_of("name") == Some(name)
                })
            };
            rename.is_succeeded |= has(&rename.old.name);
            rename.is_shared |= rename.is_succeeded || has(&rename.new.name);
        }
    }

    /// The records that a layer file adds under a name that the release has taken since.
    fn namesakes(&self, layer: &LayerName, root: &loreport_ir::Node) -> Vec<Diagnostic> {
        let added = root
            .elements()
            .flat_map(loreport_ir::Node::elements)
            .filter(|record| layer.adds(record));
        let namesake = |record: &loreport_ir::Node| {
            let (kind, name) = (record.name.as_str(), record.text_of("name")?);
            let mut tables = self.renames.keys().filter(|table| layer.applies_to(table));
            tables
                .find(|table| self.new_names.contains(&[table, kind, name].map(str::to_owned)))?;
            let problem = Diagnostic::warning(
                "new-namesake",
                format!("the game now has a {kind} of this name too"),
            );
            let problem = problem
                .help("rename yours, or delete it to take the game's")
                .about([name])
                .at(record.span);
            Some(Diagnostic { record: Some(name.to_owned()), ..problem })
        };
        added.filter_map(namesake).collect()
    }

    fn followed(&self, layer: &LayerName, root: &loreport_ir::Node) -> loreport_ir::Node {
        let has = |target: &NameList, name: &str| {
            self.names.contains(&[target.table, target.list, name].map(str::to_owned))
        };
        let mut root = root.clone();
        for (table, renames) in self.renames.iter().filter(|(_, renames)| !renames.is_empty()) {
            Follower { table, renames, has: &has }.follow(layer, &mut root);
        }
        root
    }
}

/// What needs a person: first the overridden changes, and then what worked `before` on `old` and does
/// not work `after` the repairs on `new`.
fn open_points(
    [before, after]: [Context<'_>; 2],
    [old, new]: [&Path; 2],
    folders: &[&Path],
    release: &ReleaseRenames,
) -> Result<Vec<Diagnostic>> {
    let [was, now] = [Base::open(before, old)?, Base::open(after, new)?];
    let (mut overridden, mut broken) = (Vec::new(), Vec::new());
    for stack in Folder::stacks(before, folders)? {
        for (table, path) in was.named() {
            let has_rules = stack.iter().any(|folder| folder.layers_for(table).next().is_some());
            let Some(next) = now.tables.get(table).filter(|_| has_rules) else {
                broken.extend(lost_with_table(table, &stack));
                continue;
            };
            let files = [was.sources.open(path)?, now.sources.open(next)?];
            let [old, new] = files.each_ref().map(|file| &file.parsed.root);
            // A reference that has only followed a rename is no change of a value.
            let [as_records, _] = LayerName::made_for(table);
            let followed = LayerName::parse(&as_records)
                .map_or_else(|| old.clone(), |name| release.followed(&name, old));
            overridden.extend(overridden_changes([&followed, new], table, &stack, &now.sources)?);
            let old = Trial::run(old, table, &stack, &was.sources)?.report;
            let new = Trial::run(new, table, &stack, &now.sources)?.report;
            let changes =
                || release.renames.get(table).into_iter().flatten().flat_map(Rename::changes);
            broken.extend(newly_broken(old, new, &|label| {
                changes().find(|(old, _)| *old == label).map(|(_, new)| new.to_owned())
            }));
        }
    }
    // A rule that has lost its target knows that only by its id.
    for label in broken.iter_mut().filter_map(|finding| finding.record.as_mut()) {
        if let Some(name) = release.old_labels.get(label) {
            label.clone_from(name);
        }
    }
    let mut unknown = crate::check(after, folders, new)?;
    let known = crate::check(before, folders, old)?;
    unknown.retain(|finding| {
        finding.code.starts_with("unknown-") && finding.severity > Severity::Note
    });
    // A record's name may have been repaired, so only the name that it lacks tells a finding.
    let anonymous = |finding: &Diagnostic| Diagnostic { record: None, ..finding.clone() };
    let mut fresh: Vec<_> = unknown.iter().map(anonymous).collect();
    remove_known(&mut fresh, &known.iter().map(anonymous).collect::<Vec<_>>(), &|_| None);
    unknown.retain(|finding| fresh.contains(&anonymous(finding)));
    Ok([now.sources.sorted(overridden), now.sources.sorted(broken), unknown].concat())
}
