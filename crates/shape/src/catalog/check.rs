//! The findings that need no knowledge of a game: what departs from the learned shape, and names
//! that nothing has.

use foldhash::{HashMap, HashSet};
use loreport_ir::slips::meant;
use loreport_ir::wording::shorten;
use loreport_ir::{Diagnostic, FieldPath, Fix, NameList};

use super::links::{LearnedLink, Link, Mention};
use super::{Catalog, File};
use crate::departures::{Evidence, check_shape};

/// A suggestion reads a whole list, so a file in which every name is unknown gets only so many.
const MAX_SUGGESTIONS: usize = 500;

/// From this many names that all resolve, one that does not is worth a warning by itself.
const CONVINCING_NAMES: usize = 5;

/// The findings on names that nothing has, by how their fields are known to be references.
#[derive(Default)]
struct UnknownNames {
    declared: Vec<Diagnostic>,
    learned: Vec<Diagnostic>,
}

impl Catalog {
    /// The findings on the file called `name`, after those of the format's `own_rules`. Where both
    /// have something to say about one place, the format's word stands.
    pub fn check(
        &self,
        name: &str,
        own_rules: impl FnOnce() -> Vec<Diagnostic> + Send,
    ) -> Vec<Diagnostic> {
        let Some(file) = self.file(name) else { return own_rules() };
        // Both of the passes below need these, and one would wait for the other to make them.
        // The format's rules come last, because a core that is free by then can share their work.
        let (_, (_, mut found)) =
            rayon::join(|| self.teacher(file).shape(), || (self.lists(), own_rules()));
        let (UnknownNames { declared, learned }, departures) =
            rayon::join(|| self.unknown_names(file), || self.departures(file));
        found.extend(declared);
        let mut judged: HashSet<_> = found.iter().map(place).collect();
        found.extend(
            learned.into_iter().chain(departures).filter(|finding| judged.insert(place(finding))),
        );
        found
    }

    fn departures(&self, file: &File) -> Vec<Diagnostic> {
        if !file.schema().has_whole_records() {
            return Vec::new();
        }
        let teacher = self.teacher(file);
        let is_own = std::ptr::eq(teacher, file) && file.original.is_none();
        let evidence = if is_own { Evidence::Itself } else { Evidence::Base(teacher.example()) };
        let is_name = |path: &FieldPath<'_>, value: &str| {
            self.link(file, path, &[]).is_some_and(|link| link.resolves(value, self.lists()))
        };
        check_shape(
            file.dataset(),
            file.schema(),
            (teacher.shape(), teacher.sorts()),
            evidence,
            &is_name,
        )
    }

    fn unknown_names(&self, file: &File) -> UnknownNames {
        let lists = self.lists();
        let mut suggestions = HashMap::default();
        let mut found = UnknownNames::default();
        self.each_mention(file, &mut |mention| {
            if mention.link.resolves(mention.name, lists) {
                return;
            }
            let known = mention.link.lists(lists);
            let Some(&list) = known.first() else { return };
            let has_budget = suggestions.len() < MAX_SUGGESTIONS;
            let key = (&list.table, &list.name, mention.name);
            let (near, fix) = suggestions.entry(key).or_insert_with(|| {
                let names = || known.iter().flat_map(|list| list.names());
                let near = has_budget.then(|| meant(mention.name, names())).flatten();
                (near, near.and_then(|_| Fix::of_spelling(mention.name, names())))
            });
            let near = *near;
            let placed = |finding: Diagnostic| {
                finding.about([mention.name]).fixed_by(fix.clone()).on(mention.record, mention.node)
            };
            match mention.link {
                Link::Declared(reference) => {
                    let finding = self.undefined(&reference.targets[0], &mention, near);
                    found.declared.push(placed(finding));
                }
                Link::Learned(link) => {
                    let finding = self.unlike_the_others(file, link, &mention, near);
                    found.learned.extend(finding.map(placed));
                }
            }
        });
        found
    }

    fn undefined(&self, target: &NameList, mention: &Mention, near: Option<&str>) -> Diagnostic {
        let (NameList { table, noun, code, .. }, name) = (target, mention.name);
        if let Some((other, advice)) = target.lookalike
            && self.lists().find(other.table, other.list).is_some_and(|list| list.has(name))
        {
            let message =
                format!("`{name}` is a {}, not a {noun}, so nothing gets this", other.noun);
            return Diagnostic::warning(code, message).help(advice);
        }
        let message = format!("{table} has no {noun} `{}`", shorten(name));
        let finding = match target.failure {
            Some(failure) => Diagnostic::error(code, format!("{message}, so {failure}")),
            None => Diagnostic::warning(code, message),
        };
        finding.help(advice(name, noun, near))
    }

    /// The finding on a name that a learned link does not resolve, if the evidence is strong.
    fn unlike_the_others(
        &self,
        file: &File,
        link: &LearnedLink,
        mention: &Mention,
        near: Option<&str>,
    ) -> Option<Diagnostic> {
        let (list, name) = (&self.lists().all[link.best], mention.name);
        let teacher = self.teacher(file);
        let own = usize::from(std::ptr::eq(teacher, file) && file.original.is_none());
        let is_habit = teacher.shape().field(mention.path)?.records_with(name) > own;
        let is_sole_exception = link.not_found <= own && link.found >= CONVINCING_NAMES;
        let is_several = name.contains(',')
            && name.split(',').all(|part| mention.link.resolves(part.trim(), self.lists()));
        // An id that a program made up is never mistyped, and may be of anything in any file.
        let is_foreign_id =
            file.schema().has_mixed_records() && own == 1 && crate::Class::is_id(name);
        let is_meant = is_habit || is_several || is_foreign_id || crate::across::is_wildcard(name);
        if !list.ever_had(name) && (is_meant || !(is_sole_exception || near.is_some())) {
            return None;
        }
        let field = mention.path.iter().rfind(|step| !step.is_empty())?;
        let message = format!(
            "{} has no {} `{}`, where {} other values of `{field}` name one",
            list.table,
            list.noun,
            shorten(name),
            link.found,
        );
        Some(Diagnostic::warning("unknown-name", message).help(advice(name, &list.noun, near)))
    }
}

/// Where a finding points. In data that comes from no file, only its parts tell it from another.
fn place(finding: &Diagnostic) -> impl Eq + std::hash::Hash + use<> {
    let parts = || (finding.record.clone(), finding.field.clone(), finding.arguments.clone());
    (finding.span, (!finding.span.is_known()).then(parts))
}

fn advice(name: &str, noun: &str, near: Option<&str>) -> String {
    match near {
        Some(near) if near.to_lowercase() == name.to_lowercase() => {
            format!("did you mean `{near}`? Capitals count")
        }
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("correct the name, or add the {noun}"),
    }
}
