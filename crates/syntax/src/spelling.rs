//! Gives a tree the spelling of the file that it is to replace.
//!
//! A format with a small language inside its values prints that language in one canonical way.
//! What the user has not changed must still keep its bytes, so before splicing, each part that
//! means what the template's part means is exchanged for the template's.

use foldhash::{HashMap, HashMapExt};
use loreport_diff::align_for_splicing;
use loreport_ir::{Node, Value};

/// A part of a template, in two spellings.
#[derive(Clone, Copy)]
pub struct Template<'a> {
    /// As it stands in the file.
    pub original: &'a Node,
    /// As the format writes it after reading it.
    pub canonical: &'a Node,
}

/// Respells a changed text after the text that it replaces, without changing what it means.
pub type Respell = dyn Fn(&str, Template<'_>) -> String;

/// Exchanges every part of `wanted` that is unchanged from `template` for its original.
pub fn restore(wanted: &mut Node, template: Template<'_>, respell: &Respell) {
    let Template { original, canonical } = template;
    if original == canonical {
        return;
    }
    match &mut wanted.value {
        value if *value == canonical.value => *value = original.value.clone(),
        Value::Text(text) => *text = respell(text, template).into(),
        Value::Map(children) | Value::List(children) => {
            restore_children(children.edit(), template, respell);
        }
        _ => {}
    }
}

fn restore_children(wanted: &mut [Node], template: Template<'_>, respell: &Respell) {
    let (originals, canonicals) = (template.original.children(), template.canonical.children());
    let origins = pair_by_name(canonicals, originals);
    for (was, now) in align_for_splicing(canonicals, wanted).pairs() {
        if canonicals[was].name == wanted[now].name
            && let Some(origin) = origins[was]
        {
            let template = Template { original: &originals[origin], canonical: &canonicals[was] };
            restore(&mut wanted[now], template, respell);
        }
    }
    let attributes = wanted.iter().take_while(|child| child.is_attribute()).count();
    let names = originals.iter().take_while(|child| child.is_attribute()).map(|child| &child.name);
    let ranks: HashMap<_, _> = names.zip(0..).collect();
    wanted[..attributes].sort_by_key(|child| ranks.get(&child.name).copied().unwrap_or(usize::MAX));
}

/// Pairs nodes by name, in order: the second `a` of `nodes` gets the position of the second `a` of
/// `others`.
fn pair_by_name(nodes: &[Node], others: &[Node]) -> Vec<Option<usize>> {
    let mut positions: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, other) in others.iter().enumerate().rev() {
        positions.entry(&other.name).or_default().push(index);
    }
    nodes.iter().map(|node| positions.get_mut(node.name.as_str())?.pop()).collect()
}
