//! Carries out an `amend_` file as Chummer does.
//!
//! Each element of the file stands for a path, and Chummer evaluates that path afresh whenever it
//! needs it. Most surprises follow from that, so it is done here too.

use loreport_ir::{Diagnostic, Node, Result, TEXT};

use super::controls::{ADD, FILTER, Operation, PATTERN, clean, place};
use super::explain::{Explainer, addition};
use super::pattern::Pattern;
use super::trace::{AmendStep, Trace};
use super::tree::{Id, ROOT, Tree, parts};
use super::{Fault, Report, controls};

pub(super) fn amend(tree: &mut Tree, root: &Node, report: &mut Report) -> Result<()> {
    let mut amender = Amender {
        tree,
        report,
        explainer: Explainer::default(),
        path: Vec::new(),
        pending: Vec::new(),
        is_abandoned: false,
    };
    root.elements().try_for_each(|section| amender.visit(section))
}

/// What is done to each target.
enum Action {
    Remove,
    Replace,
    Append,
    Substitute(Pattern),
    /// Amend the children. Where nothing is found and the element is to be added, it is copied.
    Recurse,
}

struct Amender<'a> {
    tree: &'a mut Tree,
    report: &'a mut Report,
    explainer: Explainer,
    path: Vec<AmendStep<'a>>,
    /// The levels that Chummer makes, empty, if something is to be added under them.
    pending: Vec<usize>,
    /// Chummer gives up on the rest of a file at a filter that it cannot parse.
    is_abandoned: bool,
}

impl<'a> Amender<'a> {
    fn visit(&mut self, element: &'a Node) -> Result<()> {
        if self.is_abandoned {
            return Ok(());
        }
        if Operation::of(element) == Some(Operation::AddNode) {
            let copy = controls::without_controls(element);
            let parents = self.select(self.path.len())?;
            if parents.is_empty() {
                self.missed(self.path.len(), false)?;
            } else {
                Trace::changing(&mut self.path, self.tree, &[]);
            }
            return self.add_to(&parents, &copy);
        }
        let filter = match controls::filter(element) {
            Ok(filter) => filter,
            Err(fault) => {
                self.is_abandoned = true;
                return self.meet(&fault, fault.in_filter().at(place(element, FILTER)));
            }
        };
        self.path.push(AmendStep { element, filter, trace: Trace::default() });
        self.carry_out(element).map_err(|error| {
            error.map(
                |problem| if problem.span.is_known() { problem } else { problem.at(element.span) },
            )
        })?;
        if self.path.last().is_some_and(|level| level.trace.is_remarkable()) {
            let parents = self.select(self.path.len() - 1)?;
            self.report.findings.extend(self.explainer.explain(&self.path, self.tree, &parents));
            self.report.additions.extend(addition(&self.path, self.tree, &parents));
        }
        self.path.pop();
        Ok(())
    }

    /// Chummer reports an invalid filter and goes on. For an unsupported one, we cannot know the
    /// result.
    fn meet(&mut self, fault: &Fault, problem: Diagnostic) -> Result<()> {
        match fault {
            Fault::Invalid(_) => self.report.shown.push(problem),
            Fault::Unsupported(_) => return Err(problem.into()),
        }
        Ok(())
    }

    fn carry_out(&mut self, element: &'a Node) -> Result<()> {
        let level = self.path.len() - 1;
        let parents = self.select(level)?;
        let targets = self.select_under(&parents, level)?;
        self.path[level].trace.found(parents.len(), targets.len());
        let wish = element.text_of(ADD).map(|word| word.eq_ignore_ascii_case("true"));
        let mut adds = wish == Some(true);
        let action = match Operation::of(element) {
            Some(Operation::Remove) => Action::Remove,
            Some(Operation::Replace) => Action::Replace,
            Some(Operation::Append) => Action::Append,
            Some(Operation::RegexReplace) => match controls::pattern(element) {
                None => Action::Replace,
                Some(Ok(pattern)) => Action::Substitute(pattern),
                Some(Err(fault)) => {
                    return self.meet(&fault, fault.in_pattern().at(place(element, PATTERN)));
                }
            },
            _ if Operation::recurses(element) => Action::Recurse,
            _ if targets.is_empty() => Action::Append,
            _ => {
                adds = wish != Some(false);
                Action::Replace
            }
        };
        match (&action, targets.is_empty()) {
            (Action::Recurse, false) => self.recurse(element, !self.pending.is_empty()),
            (Action::Recurse, true) if !adds => self.recurse(element, true),
            (_, false) => self.change(element, &action, &targets, adds),
            (Action::Append, true) => self.add_missing(element),
            (Action::Replace | Action::Recurse, true) if adds => self.add_missing(element),
            (_, true) => self.missed(level + 1, false),
        }
    }

    fn recurse(&mut self, element: &'a Node, is_pending: bool) -> Result<()> {
        let level = self.path.len() - 1;
        self.pending.extend(is_pending.then_some(level));
        element.elements().try_for_each(|child| self.visit(child))?;
        self.pending.pop_if(|last| *last == level);
        Ok(())
    }

    fn change(
        &mut self,
        element: &Node,
        action: &Action,
        targets: &[Id],
        adds: bool,
    ) -> Result<()> {
        let level = self.path.len() - 1;
        let copy = clean(element);
        Trace::changing(&mut self.path, self.tree, targets);
        let mut is_idle = matches!(action, Action::Substitute(_));
        for &target in targets {
            match action {
                Action::Remove => self.tree.remove(target),
                Action::Replace | Action::Recurse => self.tree.refill(target, &copy)?,
                Action::Append => self.append(target, &copy)?,
                Action::Substitute(pattern) => {
                    is_idle &= !self.substitute(target, pattern, &copy)?
                }
            }
        }
        self.path[level].trace.is_idle = is_idle;
        let parents = if adds { self.select(level)? } else { Vec::new() };
        if parents.len() > targets.len() {
            for parent in parents {
                if self.select_under(&[parent], level)?.is_empty() {
                    self.tree.append(parent, &copy)?;
                }
            }
        }
        Ok(())
    }

    fn append(&mut self, target: Id, copy: &Node) -> Result<()> {
        let parts = parts(copy);
        let mut content = parts.iter().filter(|part| !part.is_attribute()).peekable();
        if content.peek().is_none() && self.tree.content(target).next().is_some() {
            let parents = self.select(self.path.len() - 1)?;
            return self.add_to(&parents, copy);
        }
        content.try_for_each(|part| {
            let run = (part.name == TEXT).then(|| self.tree.named(target, TEXT).next());
            match run.flatten() {
                Some(run) => {
                    self.tree.set_text(run, &[&self.tree.string(run), part.text()].concat())
                }
                None => self.tree.append(target, part),
            }
        })
    }

    /// Whether the text changed.
    fn substitute(&mut self, target: Id, pattern: &Pattern, copy: &Node) -> Result<bool> {
        let Some(run) = self.tree.named(target, TEXT).next() else { return Ok(false) };
        let replaced = pattern.replace(&self.tree.string(run), copy.text())?;
        let has_changed = *replaced != *self.tree.string(run);
        self.tree.set_text(run, &replaced).map(|()| has_changed)
    }

    fn add_missing(&mut self, element: &Node) -> Result<()> {
        let level = self.path.len() - 1;
        let mut empty_copies = Vec::new();
        if self.path[level].filter.is_empty() {
            for ancestor in std::mem::take(&mut self.pending) {
                let parents = self.select(ancestor)?;
                empty_copies.extend(parents.first().map(|_| self.path[ancestor].element.span));
                self.add_to(&parents, &controls::shell(self.path[ancestor].element))?;
            }
        }
        let parents = self.select(level)?;
        if parents.is_empty() {
            self.report.empty_copies.extend(&empty_copies);
            return self.missed(level, !empty_copies.is_empty());
        }
        self.path[level].trace.was_added = true;
        Trace::changing(&mut self.path, self.tree, &[]);
        self.add_to(&parents, &clean(element))
    }

    fn add_to(&mut self, parents: &[Id], node: &Node) -> Result<()> {
        parents.iter().try_for_each(|&parent| self.tree.append(parent, node))
    }

    /// Records why an edit had no target: the first of the top `depth` levels that selects nothing.
    fn missed(&mut self, depth: usize, has_made_shells: bool) -> Result<()> {
        let mut selected = vec![ROOT];
        for level in 0..depth {
            selected = self.select_under(&selected, level)?;
            if selected.is_empty() {
                self.path[level].trace.missed(has_made_shells);
                break;
            }
        }
        Ok(())
    }

    /// What the first `depth` levels of the path select now.
    fn select(&mut self, depth: usize) -> Result<Vec<Id>> {
        (0..depth).try_fold(vec![ROOT], |parents, level| self.select_under(&parents, level))
    }

    fn select_under(&mut self, parents: &[Id], level: usize) -> Result<Vec<Id>> {
        let AmendStep { element, filter, .. } = &self.path[level];
        let selected = filter.select(self.tree, parents, &element.name);
        selected.map_err(|error| error.map(|problem| problem.at(place(element, FILTER))))
    }
}
