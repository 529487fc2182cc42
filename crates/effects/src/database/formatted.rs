//! Formatted text as the text of a cell: a line for each paragraph, and other markup as its tags.
//!
//! Only the tags that Fantasy Grounds knows are markup, so `a < b` and `R&D` need no escapes.

use loreport_ir::{Node, TEXT};

const PARAGRAPH: &str = "p";
const INLINE: [&str; 3] = ["b", "i", "u"];
/// The elements that hold only other elements, each on a line of its own.
const CONTAINERS: [&str; 3] = ["list", "linklist", "table"];
const OTHER_BLOCKS: [&str; 9] =
    [PARAGRAPH, "h", "li", "link", "listlink", "tr", "td", "frame", "frameid"];

/// Real text nests five deep, as in a bold word in a table.
const MAX_NESTING: usize = 16;

/// How the lines of a cell stand for the content of a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineForm {
    /// Each is a paragraph, as Fantasy Grounds writes it.
    Paragraphs,
    /// They are the content as it stands, for text that some exporter left outside any paragraph.
    Bare,
}

/// The cell for `content`, if one reads back as exactly that.
pub(super) fn to_cell(content: &[Node], lines: LineForm) -> Option<String> {
    let cell = match lines {
        LineForm::Paragraphs => content.iter().map(line).collect::<Vec<_>>().join("\n"),
        LineForm::Bare => content.iter().map(markup).collect(),
    };
    (from_cell(&cell, lines) == content).then_some(cell)
}

/// The content that `cell` stands for. Tags that do not pair up are text.
pub(super) fn from_cell(cell: &str, lines: LineForm) -> Vec<Node> {
    let content = parse(cell).unwrap_or_else(|| vec![Node::leaf(TEXT, cell)]);
    match lines {
        LineForm::Paragraphs => into_paragraphs(content),
        LineForm::Bare => content,
    }
}

/// Whether `text` has one of the game's tags in it, as is left by a tag that lacks its partner.
pub(crate) fn has_tag(text: &str) -> bool {
    text.match_indices('<').any(|(start, _)| Tag::at_start_of(&text[start..]).is_some())
}

fn line(block: &Node) -> String {
    let is_plain = block.name == PARAGRAPH && !block.children().iter().any(Node::is_attribute);
    let inside = inner_markup(block);
    if is_plain && !inside.trim().is_empty() && !inside.contains(['\n', '\r']) {
        inside
    } else {
        markup(block)
    }
}

fn markup(node: &Node) -> String {
    if node.name == TEXT {
        return node.text().to_owned();
    }
    let attributes = node.children().iter().filter(|child| child.is_attribute());
    let attributes: String = attributes
        .map(|attribute| format!(" {}=\"{}\"", &attribute.name[1..], attribute.text()))
        .collect();
    let name = &node.name;
    match inner_markup(node) {
        inside if inside.is_empty() => format!("<{name}{attributes} />"),
        inside => format!("<{name}{attributes}>{inside}</{name}>"),
    }
}

fn inner_markup(element: &Node) -> String {
    if let Some(text) = element.as_text() {
        return text.to_owned();
    }
    let parts = element.children().iter().filter(|child| !child.is_attribute()).map(markup);
    if CONTAINERS.contains(&element.name.as_str()) && element.child(TEXT).is_none() {
        parts.map(|part| format!("\n{part}")).collect::<String>() + "\n"
    } else {
        parts.collect()
    }
}

/// Wraps each line of the text that stands outside any block in a paragraph.
fn into_paragraphs(content: Vec<Node>) -> Vec<Node> {
    fn end_line(line: &mut Vec<Node>, blocks: &mut Vec<Node>) {
        let parts = std::mem::take(line);
        if !parts.iter().all(is_blank) {
            blocks.push(Node::element(PARAGRAPH, parts));
        }
    }
    let (mut blocks, mut line) = (Vec::new(), Vec::new());
    for node in content {
        if node.name == TEXT {
            for (index, part) in node.text().split('\n').enumerate() {
                if index > 0 {
                    end_line(&mut line, &mut blocks);
                }
                line.push(Node::leaf(TEXT, part.trim_end_matches('\r')));
            }
        } else if INLINE.contains(&node.name.as_str()) {
            line.push(node);
        } else {
            end_line(&mut line, &mut blocks);
            blocks.push(node);
        }
    }
    end_line(&mut line, &mut blocks);
    blocks
}

fn is_blank(node: &Node) -> bool {
    node.name == TEXT && node.text().trim().is_empty()
}

/// The elements and runs of text in `cell`, or `None` if its tags do not pair up.
fn parse(cell: &str) -> Option<Vec<Node>> {
    let mut open: Vec<(&str, Vec<Node>)> = vec![("", Vec::new())];
    let mut done = 0;
    for (start, _) in cell.match_indices('<') {
        let Some(tag) = Tag::at_start_of(&cell[start..]) else { continue };
        if start > done {
            open.last_mut()?.1.push(Node::leaf(TEXT, &cell[done..start]));
        }
        done = start + tag.length;
        if tag.opens {
            open.push((tag.name, tag.attributes));
        }
        if tag.closes {
            let (name, mut children) = open.pop().filter(|(name, _)| *name == tag.name)?;
            if CONTAINERS.contains(&name) {
                children.retain(|child| !is_blank(child));
            }
            open.last_mut()?.1.push(Node::element(name, children));
        }
        if open.len() > MAX_NESTING {
            return None;
        }
    }
    let [(_, mut content)] = <[_; 1]>::try_from(open).ok()?;
    if done < cell.len() {
        content.push(Node::leaf(TEXT, &cell[done..]));
    }
    Some(content)
}

/// `<b>`, `</b>` or `<link class="item" />`.
struct Tag<'a> {
    name: &'a str,
    attributes: Vec<Node>,
    opens: bool,
    closes: bool,
    length: usize,
}

impl<'a> Tag<'a> {
    fn at_start_of(text: &'a str) -> Option<Self> {
        let end = 1 + text[1..].find(['<', '>'])?;
        let inside = text[1..=end].strip_suffix('>')?;
        let (opens, closes, inside) = match (inside.strip_prefix('/'), inside.strip_suffix('/')) {
            (Some(name), _) => (false, true, name),
            (None, Some(inside)) => (true, true, inside),
            (None, None) => (true, false, inside),
        };
        let (name, mut rest) = inside.split_once(' ').unwrap_or((inside, ""));
        if ![&INLINE[..], &CONTAINERS, &OTHER_BLOCKS].iter().any(|names| names.contains(&name)) {
            return None;
        }
        let mut attributes = Vec::new();
        while !rest.trim().is_empty() {
            let (key, after) = rest.split_once("=\"")?;
            let (value, after) = after.split_once('"')?;
            attributes.push(Node::leaf(format!("@{}", key.trim()), value));
            rest = after;
        }
        Some(Self { name, attributes, opens, closes, length: end + 1 })
    }
}

#[cfg(test)]
mod tests {
    use loreport_ir::Syntax;
    use loreport_syntax::{Encoding, Parsed, Source};

    use super::*;

    fn content(xml: &str) -> Vec<Node> {
        let source = Source::new(format!("<text>{xml}</text>"), Encoding::default());
        Parsed::new(Syntax::Xml, source, 0).unwrap().root.children().to_vec()
    }

    #[test]
    fn paragraphs_are_lines_and_other_markup_keeps_its_tags() {
        for (xml, cell) in [
            ("<p>R&amp;D, a &lt; b</p><p><b>Cost </b>5</p>", "R&D, a < b\n<b>Cost </b>5"),
            (
                "<h>Uses</h><list><li>Eels</li></list>",
                "<h>Uses</h>\n<list>\n<li>Eels</li>\n</list>",
            ),
            ("<p>one\ntwo</p><p />", "<p>one\ntwo</p>\n<p />"),
            ("<link class=\"item\">Net</link>", "<link class=\"item\">Net</link>"),
        ] {
            assert_eq!(to_cell(&content(xml), LineForm::Paragraphs).as_deref(), Some(cell));
        }
    }

    #[test]
    fn what_is_not_the_games_markup_stays_text() {
        for (cell, xml) in [
            ("a\r\n\r\nb", "<p>a</p><p>b</p>"),
            ("<b>open", "<p>&lt;b>open</p>"),
            ("<script>x</script>", "<p>&lt;script>x&lt;/script></p>"),
        ] {
            assert_eq!(from_cell(cell, LineForm::Paragraphs), content(xml), "{cell}");
        }
    }

    #[test]
    fn text_that_looks_like_markup_has_no_cell() {
        assert_eq!(to_cell(&content("<p>&lt;b>x&lt;/b></p>"), LineForm::Paragraphs), None);
    }
}
