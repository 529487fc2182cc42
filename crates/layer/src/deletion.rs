//! Takes one rule out of a layer file.

use std::path::Path;

use loreport_engine::write::{Delivery, Writes};
use loreport_engine::{Context, Destination, Plan, Settings};
use loreport_ir::{Diagnostic, HouseStyle, Node, Result, Syntax};

use crate::sources::Sources;

/// Plans deleting the rule that starts on `line` of the layer file at `path`.
pub fn delete_rule(context: Context<'_>, path: &Path, line: usize) -> Result<Plan> {
    let file = Sources::new(context).open(path)?;
    let mut root = file.parsed.root.clone();
    if remove(&mut root, &|rule| file.parsed.source.line(rule.span.start) == line) != 1 {
        let problem =
            Diagnostic::error("not-found", format!("no single rule starts on line {line}"));
        return Err(problem.in_file(path.display()).into());
    }
    let style = file.parsed.style(HouseStyle::default().into());
    let written = loreport_syntax::write(Syntax::Xml, &root, Some(&file.parsed), &style)?;
    context.will_replace(path);
    let delivery = Delivery::of(Writes::file(path, written.source.bytes()?));
    let mut plan =
        Destination::open(context, path, path, Settings::default()).plan_of([delivery])?;
    crate::made_file::restamp(context, &mut plan);
    Ok(plan)
}

/// Removes the outermost elements under `node` that are meant, and counts them. What is left empty goes too,
/// because an empty element in an amend file wipes its target.
fn remove(node: &mut Node, is_meant: &dyn Fn(&Node) -> bool) -> usize {
    let mut count = 0;
    if node.elements().next().is_some() {
        node.children_mut().retain_mut(|child| {
            if child.is_element() && is_meant(child) {
                count += 1;
                return false;
            }
            let inside = remove(child, is_meant);
            count += inside;
            inside == 0 || child.elements().next().is_some()
        });
        node.value = loreport_ir::Value::markup(node.children().to_vec());
    }
    count
}
