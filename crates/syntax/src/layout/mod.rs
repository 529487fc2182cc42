//! A file's presentation without its data: the text, less whatever the printer would reproduce.
//!
//! A child that prints as it stands is left out, and only its *address* is kept: a short hash of
//! the names and keys that lead to it. To get a template back, the children at those addresses in
//! the present data are printed into the holes. The values in the text that is left are masked.

mod mask;
pub(crate) mod spots;

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet};
use loreport_ir::{Identity, Node, Result, Str, Syntax, Value, checksum};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::mask::CommentLine;
use self::mask::{MaskKeys, Masks};
use crate::operations::notation;
use crate::siblings::BLANKS;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

/// A nameless container with more text than this is looked into, and anything else is kept or
/// left out whole. Below it, the addresses would save little.
const SECTION_BYTES: usize = 1024;

/// Twelve hexadecimal digits keep a clash unlikely even among a million records.
const ADDRESS_LENGTH: usize = 12;

/// How many children one thread prints at a time.
const BATCH: usize = 256;

/// What the fresh printer would not produce of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// The file's syntax.
    pub syntax: Syntax,
    /// The file's habits.
    pub style: Style,
    template: Vec<LayoutPiece>,
    /// The addresses of the children whose text is in the template, separated by spaces.
    kept: String,
    /// Whether the template's text is masked. That of earlier releases is not.
    #[serde(default)]
    is_masked: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
enum LayoutPiece {
    Text(String),
    /// A run of children that were left out.
    Omitted {
        /// The address of the sibling before the run.
        after: String,
        /// What stands before each of them.
        lead: String,
        /// Their addresses, separated by spaces.
        items: String,
    },
}

impl Layout {
    /// The layout of `file`, whose data prints from the tree `data`, and the comments that it needs
    /// beside that. `is_value` knows the names that some record holds as a value, as it may its key.
    pub fn of(
        file: &Parsed,
        data: &Node,
        style: Style,
        is_value: &(dyn Fn(&str) -> bool + Sync),
    ) -> (Self, Vec<CommentLine>) {
        let make = |is_thinned: bool| {
            let layout = Self {
                syntax: file.syntax,
                style: style.clone(),
                template: Vec::new(),
                kept: String::new(),
                is_masked: true,
            };
            let mut thinner = Thinner {
                text: file.text(),
                copied: 0,
                layout,
                texts: Vec::new(),
                omitted: HashSet::default(),
            };
            if is_thinned {
                thinner.thin(&file.root, data, "");
            }
            thinner.keep_up_to(file.text().len());
            let Thinner { mut layout, texts, omitted, .. } = thinner;
            let masks = Masks::of(file, data, &omitted, is_value);
            texts.into_iter().for_each(|(piece, range)| {
                layout.template[piece] = LayoutPiece::Text(masks.apply(range))
            });
            (layout, masks.lines)
        };
        let (layout, lines) = make(true);
        let comments: Vec<_> = lines.iter().map(|line| line.text.clone()).collect();
        if layout.fill(data, &comments) == file.text() { (layout, lines) } else { make(false) }
    }

    /// The template, with the holes filled from `data` and the lines of `comments`.
    pub fn template(&self, data: &Node, comments: &[String]) -> Result<Parsed> {
        Parsed::new(self.syntax, Source::new(self.fill(data, comments), self.style.encoding), 0)
    }

    /// The text of the [`template`](Self::template).
    pub fn fill(&self, data: &Node, comments: &[String]) -> String {
        let texts = || {
            self.template.iter().filter_map(|piece| {
                if let LayoutPiece::Text(text) = piece { Some(text.as_str()) } else { None }
            })
        };
        let keys = self.is_masked.then(|| MaskKeys::new(texts(), data, comments));
        let texts: Vec<Cow<'_, str>> = texts()
            .map(|text| keys.as_ref().map_or(text.into(), |keys| keys.unmask(text).into()))
            .collect();
        let mut texts = texts.iter();
        let kept: HashSet<_> = self.kept.split(' ').collect();
        let mut places = HashMap::new();
        index(self.syntax, data, "", &kept, &mut places);
        let omitted = self.template.iter().flat_map(|piece| match piece {
            LayoutPiece::Omitted { items, .. } => items.split(' '),
            LayoutPiece::Text(_) => "".split(' '),
        });
        let known: HashSet<_> = omitted.chain(kept.iter().copied()).collect();
        // Each stretch of the text, with the child that is printed after it.
        let mut parts: Vec<(&str, Option<&ChildPlace<'_>>)> = Vec::new();
        for piece in &self.template {
            let (after, lead, items) = match piece {
                LayoutPiece::Omitted { after, lead, items } => (after, lead, items),
                LayoutPiece::Text(_) => {
                    parts.extend(texts.next().map(|text| (&**text, None)));
                    continue;
                }
            };
            let mut previous = places.get(after.as_str());
            for address in items.split(' ') {
                // An unknown child in the place of a missing one is that one under a new key.
                let renamed = || {
                    let next = previous?.next.as_deref().filter(|next| !known.contains(next))?;
                    places.get(next)
                };
                let Some(place) = places.get(address).or_else(renamed) else { continue };
                parts.push((lead, Some(place)));
                previous = Some(place);
            }
        }
        let printed = parts.par_chunks(BATCH).map(|parts| {
            let mut out = String::new();
            for (text, place) in parts {
                out.push_str(text);
                if let Some(ChildPlace { parent, node, .. }) = place {
                    self.print(parent, node, text, &mut out);
                }
            }
            out
        });
        printed.collect::<Vec<_>>().concat()
    }

    fn print(&self, parent: &Node, child: &Node, lead: &str, out: &mut String) {
        notation(self.syntax).print_child(parent, child, Margin::after(lead), &self.style, out);
    }
}

struct ChildPlace<'a> {
    parent: &'a Node,
    node: &'a Node,
    next: Option<Str>,
}

fn index<'a>(
    syntax: Syntax,
    parent: &'a Node,
    address: &str,
    kept: &HashSet<&str>,
    places: &mut HashMap<Str, ChildPlace<'a>>,
) {
    let addresses = addresses(syntax, parent, address);
    for (position, (node, address)) in parent.children().iter().zip(&addresses).enumerate() {
        let Some(address) = address else { continue };
        if kept.contains(address.as_str()) {
            index(syntax, node, address, kept, places);
        }
        let next = addresses.get(position + 1).cloned().flatten();
        places.insert(address.clone(), ChildPlace { parent, node, next });
    }
}

/// The address of each child: by name and key, or else by content. Equal children have none.
fn addresses(syntax: Syntax, parent: &Node, address: &str) -> Vec<Option<Str>> {
    fn is_sole(keys: &[Str]) -> Vec<bool> {
        let mut counts: HashMap<&str, usize> = HashMap::with_capacity(keys.len());
        keys.iter().for_each(|key| *counts.entry(key).or_default() += 1);
        keys.iter().map(|key| counts[key.as_str()] == 1).collect()
    }
    let children = parent.children();
    let mut keys: Vec<_> =
        children.iter().map(|child| address_by_key(parent, address, child)).collect();
    for (index, _) in is_sole(&keys).iter().enumerate().filter(|(_, sole)| !**sole) {
        keys[index] =
            hash_address(parent, address, "", &notation(syntax).fingerprint(&children[index]));
    }
    is_sole(&keys).into_iter().zip(keys).map(|(sole, key)| sole.then_some(key)).collect()
}

fn address_by_key(parent: &Node, address: &str, child: &Node) -> Str {
    hash_address(parent, address, &child.name, Identity::conventional(child).key())
}

fn hash_address(parent: &Node, address: &str, name: &str, key: &str) -> Str {
    let sort = if matches!(parent.value, Value::List(_)) { "list" } else { "map" };
    checksum([address, sort, name, key].join("\0").as_bytes())[..ADDRESS_LENGTH].into()
}

struct Thinner<'a> {
    text: &'a str,
    /// How much of the text the layout accounts for so far.
    copied: usize,
    layout: Layout,
    /// The position of each piece of text in the template, and the range that it is to get.
    texts: Vec<(usize, Range<usize>)>,
    /// Where each child that was left out starts.
    omitted: HashSet<usize>,
}

impl<'a> Thinner<'a> {
    fn thin(&mut self, parent: &Node, data: &Node, address: &str) {
        let own = addresses(self.layout.syntax, parent, address);
        let theirs = addresses(self.layout.syntax, data, address);
        let counterparts: HashMap<_, _> = theirs.iter().zip(data.children()).collect();
        let children = parent.children();
        let counterpart = |index: usize| own[index].as_ref().zip(counterparts.get(&own[index]));
        let leads = (0..children.len()).into_par_iter().with_min_len(BATCH);
        let leads = leads.map_init(String::new, |printed, index| {
            let child = &children[index];
            if !child.is_element() || is_section(child) {
                return None;
            }
            // The first child stays, so that no separator is ever left without a child before it.
            // So does one whose predecessor cannot be found again, since it has no other anchor.
            let (after, _) = counterpart(index.checked_sub(1)?)?;
            let lead = self.lead(&children[index - 1], child)?;
            printed.clear();
            self.layout.print(data, counterpart(index)?.1, lead, printed);
            (*printed == self.text[child.span.range()]).then_some((after, lead))
        });
        for (index, omission) in leads.collect::<Vec<_>>().into_iter().enumerate() {
            let (child, Some((name, counterpart))) = (&children[index], counterpart(index)) else {
                continue;
            };
            if let Some((after, lead)) = omission {
                self.omit(child, name, after, lead);
                continue;
            }
            push_address(&mut self.layout.kept, name);
            // Any edit inside changes an address that is made from content, and with it the
            // addresses of all the children.
            if is_section(child) && *name == address_by_key(parent, address, child) {
                self.thin(child, counterpart, name);
            }
        }
    }

    /// The white space and comma that are left out along with `child`. `None` if a comment shares its line.
    fn lead(&self, previous: &Node, child: &Node) -> Option<&'a str> {
        let is_filler = |letter| BLANKS.contains(&letter) || letter == ',';
        let after = self.text[child.span.range().end..].trim_start_matches([' ', '\t', ',']);
        if ["#", "<!", "<?"].iter().any(|comment| after.starts_with(comment)) {
            return None;
        }
        let gap = self.text.get(previous.span.range().end..child.span.range().start)?;
        if gap.chars().all(is_filler) {
            return Some(gap);
        }
        let pad = &gap[gap.trim_end_matches(BLANKS).len()..];
        (!gap.contains(',') && !Margin::after(pad).is_inline()).then_some(pad)
    }

    fn omit(&mut self, child: &Node, address: &str, after: &str, lead: &str) {
        self.keep_up_to(child.span.range().start - lead.len());
        self.copied = child.span.range().end;
        self.omitted.insert(child.span.range().start);
        match self.layout.template.last_mut() {
            Some(LayoutPiece::Omitted { lead: same, items, .. }) if same == lead => {
                push_address(items, address);
            }
            _ => self.layout.template.push(LayoutPiece::Omitted {
                after: after.to_owned(),
                lead: lead.to_owned(),
                items: address.to_owned(),
            }),
        }
    }

    fn keep_up_to(&mut self, end: usize) {
        if end > self.copied {
            self.texts.push((self.layout.template.len(), self.copied..end));
            self.layout.template.push(LayoutPiece::Text(String::new()));
            self.copied = end;
        }
    }
}

fn is_section(node: &Node) -> bool {
    node.span.range().len() > SECTION_BYTES
        && !node.children().is_empty()
        && Identity::conventional(node).id.is_empty()
        && node.child("name").is_none()
}

fn push_address(list: &mut String, address: &str) {
    if !list.is_empty() {
        list.push(' ');
    }
    list.push_str(address);
}
