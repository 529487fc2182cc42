//! The rules that a folder has for one table before a new layer is made there.

use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use loreport_engine::Destination;
use loreport_ir::{Diagnostic, Node, Result, Severity, Span};
use loreport_report::notes::Risk;
use loreport_syntax::Source;

use crate::folder::{Folder, Trial};
use crate::made_file;
use crate::sources::{Sources, name_of};

/// A folder's rules for one table.
pub(crate) struct EarlierRules {
    /// Their files. These must go, or they would add to what the new ones do.
    pub(crate) files: Vec<PathBuf>,
    /// The copy that all of them came from, as a stamp names it.
    pub(crate) source: Option<String>,
    /// What Chummer loads with them.
    pub(crate) root: Node,
    /// The findings on the rules that have no effect, because the game's data has changed.
    pub(crate) misses: Vec<Diagnostic>,
    /// The name that a comment gives the record of each rule, by the rule's span.
    pub(crate) labels: HashMap<Span, String>,
}

impl EarlierRules {
    /// The rules that the `present` folder has for `table`, whose data is `game`. Unless the user
    /// wants them kept, those that loreport cannot apply may be given up.
    pub(crate) fn read(
        destination: &Destination<'_>,
        present: &[Folder],
        (table, game): (&str, &Node),
        sources: &Sources<'_>,
        must_apply: bool,
    ) -> Result<Self> {
        let context = destination.context;
        let (mut files, mut copies) = (Vec::new(), HashSet::default());
        for (_, path) in present.iter().flat_map(|folder| folder.layers_for(table)) {
            context.will_replace(path);
            let text =
                Source::decode(context.read(path)?).map(|source| source.text).unwrap_or_default();
            let stamp =
                made_file::stamp_of(&text).map_err(|error| error.in_file(path.display()))?;
            if stamp.is_none() {
                destination.permit(path, Risk::HandWritten)?;
            }
            copies.insert(stamp.and_then(|stamp| stamp.from));
            files.push(path.clone());
        }
        let source = if copies.len() == 1 { copies.into_iter().flatten().next() } else { None };
        let Trial { mut root, report, .. } = match Trial::run(game, table, present, sources) {
            Err(_) if !must_apply => {
                return Ok(Self {
                    files,
                    source,
                    root: game.clone(),
                    misses: Vec::new(),
                    labels: HashMap::default(),
                });
            }
            trial => trial?,
        };
        remove(&mut root, &report.empty_copies.into_iter().collect());
        let mut misses = report.findings;
        misses.retain(|finding| {
            matches!(finding.code, "amend-no-target" | "filter-matches-nothing" | "custom-dropped")
                && finding.severity > Severity::Note
        });
        let mut labels = HashMap::default();
        for path in files.iter().filter(|_| !misses.is_empty()) {
            labels
                .extend(sources.open(path).iter().flat_map(|file| made_file::labels(&file.parsed)));
        }
        for miss in &mut misses {
            let label = labels
                .iter()
                .find(|(rule, _)| holds(**rule, miss.span))
                .map(|(_, label)| label.clone());
            miss.record = label.or(miss.record.take());
        }
        Ok(Self { files, source, root, misses, labels })
    }

    /// `new`, which is the root of the made file `name`, with the rules without effect that the
    /// earlier file of that name has. They are in no data, and would else be lost.
    pub(crate) fn with_misses(
        &self,
        name: &str,
        new: Option<Node>,
        sources: &Sources<'_>,
    ) -> Result<Option<Node>> {
        let path = self.files.iter().find(|path| name_of(path).eq_ignore_ascii_case(name));
        let Some(path) = path.filter(|_| !self.misses.is_empty()) else { return Ok(new) };
        let spans: Vec<_> = self.misses.iter().map(|finding| finding.span).collect();
        let Some(kept) = leading_to(&sources.open(path)?.parsed.root, &spans) else {
            return Ok(new);
        };
        let Some(mut root) = new else { return Ok(Some(kept)) };
        for section in kept.elements() {
            match root.child_mut(&section.name) {
                Some(own) => own.children_mut().extend(section.elements().cloned()),
                None => root.children_mut().push(section.clone()),
            }
        }
        Ok(Some(root))
    }
}

pub(crate) fn remove(node: &mut Node, spans: &HashSet<Span>) {
    if !spans.is_empty() && node.elements().next().is_some() {
        node.children_mut().retain(|child| !spans.contains(&child.span));
        node.children_mut().iter_mut().for_each(|child| remove(child, spans));
    }
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.range().contains(&inner.range().start)
}

/// `node` with only the elements that `spans` point at, and those on the way there.
fn leading_to(node: &Node, spans: &[Span]) -> Option<Node> {
    let inside: Vec<_> = spans.iter().copied().filter(|span| holds(node.span, *span)).collect();
    if inside.iter().any(|span| !node.elements().any(|child| holds(child.span, *span))) {
        return Some(node.clone());
    }
    let rules: Vec<_> = node.elements().filter_map(|child| leading_to(child, &inside)).collect();
    let attributes = node.children().iter().filter(|child| child.is_attribute()).cloned();
    (!rules.is_empty()).then(|| Node::map(node.name.clone(), attributes.chain(rules)).at(node.span))
}
