//! Prerequisites that do not parse, name nothing, are not met, or can never be met.
//!
//! Whether the program minds the case of a name is not known, so it does not count here.

use foldhash::{HashMap, HashMapExt};
use loreport_ir::{Diagnostic, Node, Record, Severity, wording};

use crate::field::Field;
use crate::prerequisites::{self, Fault, Requirement, Requirements};

/// Past this many entries, looking for a near name for each unknown one would be slow.
const MAX_SUGGESTED: usize = 500;

/// How many names of a circle are spelled out.
const MAX_SHOWN: usize = 8;

struct Metaphysic<'a> {
    record: &'a Record,
    level: f64,
    needs: Option<(&'a Node, Requirements)>,
}

struct Catalogue<'a> {
    entries: Vec<Metaphysic<'a>>,
    /// The entry of each name that has the highest level.
    by_name: HashMap<String, usize>,
}

pub(super) fn check(records: &[&Record]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut catalogue = Catalogue { entries: Vec::new(), by_name: HashMap::new() };
    for (index, record) in records.iter().enumerate() {
        let level = Field::Level.number(&record.fields).unwrap_or(0.0);
        let needs = parse(record).unwrap_or_else(|problem| {
            found.push(*problem);
            None
        });
        catalogue.entries.push(Metaphysic { record, level, needs });
        let best =
            catalogue.by_name.entry(record.identity.name.to_lowercase().into()).or_insert(index);
        if level > catalogue.entries[*best].level {
            *best = index;
        }
    }
    found.extend(catalogue.entries.iter().flat_map(|entry| catalogue.unmet(entry)));
    found.extend(catalogue.circles());
    found
}

fn parse(record: &Record) -> Result<Option<(&Node, Requirements)>, Box<Diagnostic>> {
    let field = Field::Prerequisites.of(&record.fields);
    let Some(node) = field.filter(|node| !node.text().trim().eq_ignore_ascii_case("none")) else {
        return Ok(None);
    };
    let problem = match Requirements::parse(&prerequisites::spell(node).unwrap_or_default()) {
        Ok(parsed) => return Ok(Some((node, parsed))),
        Err(Fault::MixedOperators) => {
            Diagnostic::error("mixed-operators", "these prerequisites use both `&&` and `||`")
                .help("use `&&` if all are needed, or `||` if one is enough")
        }
        Err(Fault::Malformed(part)) => {
            let message =
                format!("`{}` is not a name, a comma and a level", wording::shorten(&part));
            Diagnostic::error("malformed-prerequisite", message)
                .help("write it like `Ember Call,1&&Ash Sight,2`")
        }
    };
    Err(problem.on(record, node).into())
}

impl Catalogue<'_> {
    fn find(&self, requirement: &Requirement) -> Option<usize> {
        self.by_name.get(requirement.name.to_lowercase().as_str()).copied()
    }

    /// An entry at level 0 has not been bought, so its prerequisites need not be met yet.
    fn unmet(&self, entry: &Metaphysic<'_>) -> Vec<Diagnostic> {
        let Some((node, needs)) = &entry.needs else { return Vec::new() };
        let level =
            |requirement: &Requirement| self.find(requirement).map(|at| self.entries[at].level);
        let is_met = |requirement: &Requirement| {
            level(requirement).is_some_and(|level| level >= f64::from(requirement.level))
        };
        let is_chosen = needs.is_choice && needs.requirements.iter().any(is_met);
        let is_due = entry.level > 0.0 && !is_chosen;
        let problems =
            needs.requirements.iter().filter_map(|requirement| match level(requirement) {
                None => Some(self.unknown(
                    requirement,
                    if is_due { Severity::Error } else { Severity::Warning },
                )),
                Some(level) if is_due && !is_met(requirement) => {
                    let (name, needed) = (&requirement.name, requirement.level);
                    let message =
                        format!("`{name}` is needed at level {needed}, and is at {level}");
                    let problem = Diagnostic::error("unmet-prerequisite", message);
                    Some(problem.help(if needs.is_choice {
                        "raise it, or one of the other choices"
                    } else {
                        "raise it; UniForge will not record this entry before then"
                    }))
                }
                Some(_) => None,
            });
        problems.map(|problem| problem.on(entry.record, node)).collect()
    }

    fn unknown(&self, requirement: &Requirement, severity: Severity) -> Diagnostic {
        let few = if self.entries.len() <= MAX_SUGGESTED { &self.entries[..] } else { &[] };
        let message = format!("no metaphysic in this file is called `{}`", requirement.name);
        Diagnostic::new(severity, "unknown-prerequisite", message)
            .help("add it, or correct the name")
            .suggest(&requirement.name, few.iter().map(|entry| entry.record.label()))
    }

    /// For each entry, whether no order of buying ever opens it. An unknown name closes nothing.
    fn closed(&self) -> Vec<bool> {
        let mut dependants = vec![Vec::new(); self.entries.len()];
        let mut waiting = vec![0; self.entries.len()];
        for (index, entry) in self.entries.iter().enumerate() {
            let Some((_, needs)) = &entry.needs else { continue };
            let known: Vec<_> = needs
                .requirements
                .iter()
                .filter_map(|requirement| self.find(requirement))
                .collect();
            let all_known = known.len() == needs.requirements.len();
            waiting[index] = if needs.is_choice { usize::from(all_known) } else { known.len() };
            known.into_iter().for_each(|needed| dependants[needed].push(index));
        }
        let mut open: Vec<_> = (0..waiting.len()).filter(|&index| waiting[index] == 0).collect();
        while let Some(index) = open.pop() {
            for &dependant in &dependants[index] {
                open.extend((waiting[dependant] == 1).then_some(dependant));
                waiting[dependant] = waiting[dependant].saturating_sub(1);
            }
        }
        waiting.into_iter().map(|count| count > 0).collect()
    }

    /// Every closed entry needs another closed one, so following those ends in a circle.
    fn circles(&self) -> Vec<Diagnostic> {
        let closed = self.closed();
        let next = |index: usize| {
            let (_, needs) = self.entries[index].needs.as_ref()?;
            needs
                .requirements
                .iter()
                .filter_map(|requirement| self.find(requirement))
                .find(|&position| closed[position])
        };
        let mut is_visited = vec![false; closed.len()];
        let mut found = Vec::new();
        for start in (0..closed.len()).filter(|&index| closed[index]) {
            let mut path = Vec::new();
            let mut current = Some(start);
            while let Some(index) = current.filter(|&index| !is_visited[index]) {
                is_visited[index] = true;
                path.push(index);
                current = next(index);
            }
            let from = path.iter().position(|&index| Some(index) == current);
            found.extend(from.and_then(|from| self.circular(&path[from..])));
        }
        found
    }

    fn circular(&self, circle: &[usize]) -> Option<Diagnostic> {
        let first = &self.entries[*circle.first()?];
        let shown =
            circle.iter().take(MAX_SHOWN).map(|&position| self.entries[position].record.label());
        let ellipsis = (circle.len() > MAX_SHOWN).then_some("...");
        let names: Vec<_> = shown.chain(ellipsis).chain([first.record.label()]).collect();
        let message = format!("this can never be bought: {}", names.join(" needs "));
        let problem = Diagnostic::error("circular-prerequisite", message);
        Some(
            problem
                .help("remove one of these prerequisites")
                .on(first.record, first.needs.as_ref()?.0),
        )
    }
}
