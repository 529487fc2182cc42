//! Carries out `override_` and `custom_` files, which replace and add whole records.

use loreport_ir::wording::{count, series};
use loreport_ir::{Diagnostic, Identity, Node, Result, Str, Value};

use super::Report;
use super::controls::{marked_keys, own_key};
use super::tree::{Id, ROOT, Tree, parts};
use super::xpath::Filter;

/// Gives each record's content to the first record that has its key.
pub(super) fn override_records(tree: &mut Tree, root: &Node, report: &mut Report) -> Result<()> {
    for section in root.elements() {
        let sections: Vec<_> = tree.named(ROOT, &section.name).collect();
        for record in section.elements() {
            let keys: Vec<_> = own_key(record).into_iter().chain(marked_keys(record)).collect();
            let Some(target) = first_with(tree, &sections, record, &keys)? else {
                report.findings.push(on(record, overrides_nothing(record, keys.first())));
                continue;
            };
            let attributes = attributes(tree, target).into_iter();
            let content =
                parts(record).into_owned().into_iter().filter(|part| !part.is_attribute());
            let value = Value::markup(attributes.chain(content).collect());
            tree.refill(target, &record.with_value(value))?;
        }
    }
    Ok(())
}

/// Adds the records whose keys are free.
pub(super) fn add_records(tree: &mut Tree, root: &Node, report: &mut Report) -> Result<()> {
    for section in root.elements() {
        let (own, content): (Vec<_>, Vec<_>) =
            parts(section).iter().cloned().partition(Node::is_attribute);
        let namesakes: Vec<_> = tree.named(ROOT, &section.name).collect();
        let has_own = |&candidate: &Id| {
            let present = attributes(tree, candidate);
            own.iter().all(|attribute| present.contains(attribute))
        };
        let searched: Vec<_> = namesakes.iter().copied().filter(has_own).collect();
        let mut kept = Vec::new();
        for record in content {
            let key = own_key(&record);
            match key.clone().zip(first_with(tree, &searched, &record, key.as_slice())?) {
                Some((key, holder)) => {
                    report.findings.push(on(&record, dropped(&key, &tree.node(holder))));
                }
                None => kept.push(record),
            }
        }
        match namesakes.first().filter(|&&first| attributes(tree, first).len() == own.len()) {
            None => {
                let is_new = namesakes.is_empty() && section.name != "categories";
                let has_records = kept.iter().any(Node::is_element);
                report.findings.extend((is_new && has_records).then(|| stray(tree, section)));
                tree.append(ROOT, &section.with_value(Value::markup([own, kept].concat())))?;
            }
            Some(first) if searched.contains(first) => {
                kept.iter().try_for_each(|record| tree.append(*first, record))?;
            }
            Some(_) => report.findings.push(lost(section, kept.len())),
        }
    }
    Ok(())
}

/// Nothing is found without a key.
fn first_with(
    tree: &mut Tree,
    under: &[Id],
    like: &Node,
    keys: &[(Str, Str)],
) -> Result<Option<Id>> {
    if keys.is_empty() {
        return Ok(None);
    }
    Ok(Filter::keys(keys).select(tree, under, &like.name)?.first().copied())
}

fn attributes(tree: &Tree, element: Id) -> Vec<Node> {
    let attributes = tree.children(element).take_while(|&child| tree.is_attribute(child));
    attributes.map(|attribute| tree.node(attribute)).collect()
}

fn on(record: &Node, problem: Diagnostic) -> Diagnostic {
    let identity = Identity::conventional(record);
    let label = (!identity.is_empty()).then(|| identity.label().to_owned());
    Diagnostic { record: label, ..problem.at(record.span) }
}

fn overrides_nothing(record: &Node, key: Option<&(Str, Str)>) -> Diagnostic {
    let tag = &record.name;
    let cause = match key {
        Some((field, value)) => format!("no {tag} has the {field} \"{value}\""),
        None => format!("this {tag} has neither an id nor a name"),
    };
    Diagnostic::error("override-no-target", format!("{cause}, so nothing is overridden"))
        .about(key.map(|(_, value)| value.clone()))
        .help("correct the key, or move what is new to a custom_ file")
}

fn dropped((field, value): &(Str, Str), holder: &Node) -> Diagnostic {
    let tag = &holder.name;
    let owner = if field == "name" { None } else { holder.text_of("name") };
    let owner = owner.map(|name| format!(" by \"{name}\"")).unwrap_or_default();
    let message = format!("the {field} \"{value}\" is taken{owner}, so Chummer drops this {tag}");
    Diagnostic::error("custom-dropped", message)
        .about([field.clone(), value.clone()])
        .help(format!("give it a new {field}; to change that {tag}, use an amend_ file"))
}

fn stray(tree: &Tree, section: &Node) -> Diagnostic {
    let tag = &section.name;
    let message = format!("the data file has no section `<{tag}>`, so Chummer may never read this");
    let help = super::explain::home_of(tree, ROOT, tag).unwrap_or_else(|| {
        let holders = tree.children(ROOT).filter(|&child| tree.elements(child).next().is_some());
        let tags: Vec<_> = holders.map(|holder| format!("`<{}>`", tree.name(holder))).collect();
        format!("its records are in {}", series(&tags, "and"))
    });
    Diagnostic::warning("unknown-section", message).help(help).at(section.span)
}

fn lost(section: &Node, records: usize) -> Diagnostic {
    let (tag, records) = (&section.name, count(records, "record"));
    let message = format!("the first `<{tag}>` has other attributes, so Chummer drops {records}");
    Diagnostic::error("custom-dropped", message)
        .help("add them in an amend_ file, with an xpathfilter on the section")
        .at(section.span)
}
