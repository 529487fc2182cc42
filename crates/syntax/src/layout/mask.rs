//! Takes the values and the comments out of a layout's text, and puts them back from the data.
//!
//! Each becomes a hash, which finds it among the data at hand. A spelling that is not simply the
//! value, as with an escape in it, is enciphered with that value as the key. So what has been deleted
//! from the data cannot be read from the layout either.
//!
//! | Token | Stands for | If the data lacks it |
//! |---|---|---|
//! | `$vHASH;` | a value | `0` |
//! | `$mHASH;` | more of a value, after a comment in it | nothing |
//! | `$nHASH;` | a name that is a value in some record | a name made of the hash |
//! | `$cHASH;` | a line of a comment | nothing |
//! | `$(`, `$)` | the ends of a comment | all of it goes, if none of its lines is left |
//! | `$$` | `$` | |

use std::borrow::Cow;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use foldhash::{HashMap, HashSet};
use loreport_ir::{Node, Syntax, checksum, digest, fingerprint};

use super::ADDRESS_LENGTH;
use super::spots::SpotsOf;
use crate::Parsed;
use crate::notation::Spots;

/// A line of a comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommentLine {
    /// Where in its file the comment starts.
    pub offset: usize,
    /// The line, without the signs that make it a comment.
    pub text: String,
}

/// The stretches of one file's text that are to be replaced, each with its token.
pub(super) struct Masks<'a> {
    file: &'a Parsed,
    spots: SpotsOf<'a>,
    comments: Vec<Range<usize>>,
    is_value: &'a (dyn Fn(&str) -> bool + Sync),
    tokens: Vec<(Range<usize>, String)>,
    pub(super) lines: Vec<CommentLine>,
}

impl<'a> Masks<'a> {
    /// The masks of `file`, whose data prints from the tree `data`. The children that start at the
    /// offsets `omitted` need none. `is_value` knows the names that records hold as values.
    pub(super) fn of(
        file: &'a Parsed,
        data: &Node,
        omitted: &HashSet<usize>,
        is_value: &'a (dyn Fn(&str) -> bool + Sync),
    ) -> Self {
        let (spots, comments) = (SpotsOf::new(file), file.comments());
        let mut masks =
            Self { file, spots, comments, is_value, tokens: Vec::new(), lines: Vec::new() };
        for comment in masks.comments.clone() {
            masks.tokens.push((comment.start..comment.start, "$(".to_owned()));
            masks.add_lines(comment.clone());
            masks.tokens.push((comment.end..comment.end, "$)".to_owned()));
        }
        if file.syntax == Syntax::Yaml && file.root.has_tags() {
            masks.visit(&file.root.without_tags(), &data.without_tags(), omitted);
        } else {
            masks.visit(&file.root, data, omitted);
        }
        masks.tokens.sort_by_key(|(range, _)| (range.start, range.end));
        masks.lines.sort_by_key(|line| line.offset);
        masks
    }

    /// The text at `range`, masked.
    pub(super) fn apply(&self, range: Range<usize>) -> String {
        let (text, mut copied, mut out) = (self.file.text(), range.start, String::new());
        let first = self.tokens.partition_point(|(masked, _)| masked.start < range.start);
        for (masked, token) in
            self.tokens[first..].iter().take_while(|(masked, _)| masked.end <= range.end)
        {
            if masked.start >= copied {
                out.extend([&text[copied..masked.start].replace('$', "$$"), token.as_str()]);
                copied = masked.end;
            }
        }
        out + &text[copied..range.end].replace('$', "$$")
    }

    fn visit(&mut self, node: &Node, counterpart: &Node, omitted: &HashSet<usize>) {
        let Spots { names, value } = self.spots.of(node);
        if !names.is_empty() && node.name == counterpart.name && (self.is_value)(&node.name) {
            names.into_iter().for_each(|range| self.add('n', range, &node.name));
        }
        if let Some(range) = value {
            return self.add_value(range, &key_of(counterpart));
        }
        let (own, theirs) = (node.children(), counterpart.children());
        let partners =
            (own != theirs).then(|| loreport_diff::align_for_splicing(own, theirs).new_of);
        for (index, child) in
            own.iter().enumerate().filter(|(_, child)| !omitted.contains(&child.span.range().start))
        {
            let partner = partners.as_ref().map_or(Some(index), |partners| partners[index]);
            // What a format spells in another way than the file does is somewhere in the parent's data.
            self.visit(child, partner.map_or(counterpart, |partner| &theirs[partner]), omitted);
        }
    }

    /// Masks the parts of `range` that lie between the comments in it.
    fn add_value(&mut self, range: Range<usize>, key: &str) {
        let first = self.comments.partition_point(|comment| comment.start < range.start);
        let inside: Vec<_> = self.comments[first..]
            .iter()
            .take_while(|comment| comment.end <= range.end)
            .cloned()
            .collect();
        let (mut start, mut sort) = (range.start, 'v');
        for comment in inside.into_iter().chain(std::iter::once(range.end..range.end)) {
            let text = &self.file.text()[start..comment.start];
            let part = if text == key { start..comment.start } else { trimmed(text, start) };
            if !part.is_empty() {
                self.add(sort, part, key);
                sort = 'm';
            }
            start = comment.end;
        }
    }

    fn add(&mut self, sort: char, range: Range<usize>, key: &str) {
        let spelling = &self.file.text()[range.clone()];
        let cipher = if spelling == key {
            String::new()
        } else {
            BASE64.encode(ciphered(spelling.as_bytes(), key))
        };
        self.tokens.push((range, format!("${sort}{:0ADDRESS_LENGTH$x}{cipher};", hash(key))));
    }

    fn add_lines(&mut self, comment: Range<usize>) {
        let whole = &self.file.text()[comment.clone()];
        let signs =
            ["<!--", "<?", "//", "#"].iter().find(|sign| whole.trim_start().starts_with(**sign));
        let mut start = comment.end - whole.trim_start().len() + signs.map_or(0, |sign| sign.len());
        let inner = &self.file.text()[start..comment.end];
        let end = if whole.starts_with('<') {
            inner.strip_suffix("-->").or(inner.strip_suffix("?>"))
        } else {
            None
        };
        for line in end.unwrap_or(inner).split(['\r', '\n']) {
            if line.contains(char::is_alphanumeric) {
                self.add('c', trimmed(line, start), line.trim());
                self.lines
                    .push(CommentLine { offset: comment.start, text: line.trim().to_owned() });
            }
            start += line.len() + 1;
        }
    }
}

/// The range of `text`, which starts at `start`, without the white space around it.
fn trimmed(text: &str, start: usize) -> Range<usize> {
    let start = start + text.len() - text.trim_start().len();
    start..start + text.trim().len()
}

/// What the masks of one text are filled from.
pub(super) struct MaskKeys<'a> {
    /// By their hashes, the values and names of the data that some mask asks for.
    values: HashMap<u64, Cow<'a, str>>,
    comments: HashMap<u64, &'a str>,
}

impl<'a> MaskKeys<'a> {
    pub(super) fn new<'t>(
        texts: impl Iterator<Item = &'t str>,
        data: &'a Node,
        comments: &'a [String],
    ) -> Self {
        let tokens = texts
            .flat_map(|text| text.split('$'))
            .filter(|token| token.starts_with(['v', 'm', 'n']));
        let mut wanted: HashSet<_> =
            tokens.filter_map(|token| parse_hash(token.get(1..=ADDRESS_LENGTH)?)).collect();
        let mut values = HashMap::default();
        // A whole container is the key only of text that a format takes apart, so those are tried last.
        for takes_containers in [false, true] {
            find_keys(data, takes_containers, &mut wanted, &mut values);
        }
        Self { values, comments: comments.iter().map(|line| (hash(line), line.as_str())).collect() }
    }

    /// `masked` with what its tokens stand for.
    pub(super) fn unmask(&self, masked: &str) -> String {
        let (mut out, mut rest) = (String::new(), masked);
        // Where the open comment starts, and whether some line of it was found and some was not.
        let mut comment = (0, false, false);
        while let Some((plain, after)) = rest.split_once('$') {
            out.push_str(plain);
            let (sign, after) = after.split_at_checked(1).unwrap_or_default();
            rest = after;
            match sign {
                "$" => out.push('$'),
                "(" => comment = (out.len(), false, false),
                ")" if matches!(comment, (_, false, true)) => {
                    out.truncate(std::mem::take(&mut comment).0)
                }
                ")" => {}
                _ => {
                    let token;
                    (token, rest) = after.split_once(';').unwrap_or_default();
                    let (hash, cipher) = token.split_at_checked(ADDRESS_LENGTH).unwrap_or_default();
                    let key = if sign == "c" {
                        parse_hash(hash).and_then(|hash| self.comments.get(&hash)).copied()
                    } else {
                        parse_hash(hash).and_then(|hash| self.values.get(&hash)).map(|key| &**key)
                    };
                    match (key.and_then(|key| spelling(key, cipher)), sign) {
                        (Some(spelling), _) => {
                            out.push_str(&spelling);
                            comment.1 = true;
                        }
                        (None, "v") => out.push('0'),
                        (None, "n") => out.extend(["_", hash]),
                        (None, _) => comment.2 = true,
                    }
                }
            }
        }
        out + rest
    }
}

fn spelling(key: &str, cipher: &str) -> Option<String> {
    if cipher.is_empty() {
        return Some(key.to_owned());
    }
    String::from_utf8(ciphered(&BASE64.decode(cipher).ok()?, key)).ok()
}

fn key_of(node: &Node) -> Cow<'_, str> {
    node.value.scalar().map_or_else(|| fingerprint([node]).into(), Cow::Borrowed)
}

/// Moves each of the `wanted` hashes to `found`, with the first key at or under `node` that has it.
fn find_keys<'a>(
    node: &'a Node,
    takes_containers: bool,
    wanted: &mut HashSet<u64>,
    found: &mut HashMap<u64, Cow<'a, str>>,
) {
    if wanted.is_empty() {
        return;
    }
    let is_due = node.value.scalar().is_none() == takes_containers;
    let name = (!takes_containers).then(|| node.name.as_str().into());
    for key in [name, is_due.then(|| key_of(node))].into_iter().flatten() {
        found.extend(wanted.take(&hash(&key)).map(|hash| (hash, key)));
    }
    for child in node.children() {
        find_keys(child, takes_containers, wanted, found);
    }
}

/// The first [`ADDRESS_LENGTH`] hexadecimal digits of the checksum of `key`.
fn hash(key: &str) -> u64 {
    digest(key.as_bytes()) >> (64 - 4 * ADDRESS_LENGTH)
}

fn parse_hash(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}

/// Enciphers and deciphers alike.
fn ciphered(bytes: &[u8], key: &str) -> Vec<u8> {
    let seed = checksum(["spelling of ", key].concat().as_bytes());
    let block = |number: usize| digest(format!("{seed}{number}").as_bytes());
    let stream = (0..).flat_map(|number| block(number).to_le_bytes());
    bytes.iter().zip(stream).map(|(byte, pad)| byte ^ pad).collect()
}
