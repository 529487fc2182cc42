//! Prints nodes as fresh XML.

use loreport_ir::{Node, TEXT};

use super::text::{self, Position};
use crate::Style;
use crate::style::Margin;

/// The spelling of [`Style::empty_tag`] that stands for a separate end tag.
pub(super) const SEPARATE_END_TAG: &str = "></";

/// Writes an element, an attribute or a run of text.
pub(super) fn node(node: &Node, at: Margin<'_>, style: &Style, out: &mut String) {
    if let Some(name) = node.name.strip_prefix('@') {
        out.push_str(name);
        out.extend(['=', style.quote]);
        text::escape(node.text(), Position::Attribute(style.quote), style, out);
        out.push(style.quote);
    } else if node.name == TEXT {
        text::escape(node.text(), Position::Content, style, out);
    } else {
        element(node, at, style, out);
    }
}

fn element(element: &Node, at: Margin<'_>, style: &Style, out: &mut String) {
    let (attributes, content) = split_attributes(element);
    out.push('<');
    out.push_str(&element.name);
    for attribute in attributes {
        out.push(' ');
        node(attribute, at, style, out);
    }
    if content.is_empty() && element.text().is_empty() {
        return close_empty(&element.name, style, out);
    }
    out.push('>');
    if content.is_empty() {
        text::escape(element.text(), Position::Content, style, out);
    } else if content.iter().any(|child| child.name == TEXT) {
        mixed(content, at, style, out);
    } else {
        for child in content {
            at.deeper().break_line(style, out);
            node(child, at.deeper(), style, out);
        }
        at.break_line(style, out);
    }
    out.extend(["</", &element.name, ">"]);
}

/// Beside text, white space would be data, so lines break only between two blocks of elements.
fn mixed(content: &[Node], at: Margin<'_>, style: &Style, out: &mut String) {
    let is_block = |child: &Node| child.elements().next().is_some() && child.child(TEXT).is_none();
    let has_words = has_words(content);
    let mut follows_text = false;
    for child in content {
        if is_block(child) && !follows_text {
            at.deeper().break_line(style, out);
        }
        if has_words && is_word_space(child) {
            out.push_str(child.text());
        } else {
            node(child, at.deeper(), style, out);
        }
        follows_text = child.name == TEXT;
    }
    if content.last().is_some_and(is_block) {
        at.break_line(style, out);
    }
}

/// Whether `content` has text that is not blank.
pub(super) fn has_words(content: &[Node]) -> bool {
    content.iter().any(|child| child.name == TEXT && !child.as_text().is_none_or(text::is_blank))
}

/// Whether `node` is blank text that reads back as text beside words.
fn is_word_space(node: &Node) -> bool {
    node.name == TEXT && node.text().bytes().all(|byte| byte == b' ')
}

/// Ends a start tag and its element.
pub(super) fn close_empty(name: &str, style: &Style, out: &mut String) {
    out.push_str(&style.empty_tag);
    if style.empty_tag == SEPARATE_END_TAG {
        out.extend([name, ">"]);
    }
}

pub(super) fn split_attributes(element: &Node) -> (&[Node], &[Node]) {
    let children = element.children();
    children.split_at(children.iter().take_while(|child| child.is_attribute()).count())
}
