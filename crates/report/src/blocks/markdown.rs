//! Blocks as Markdown. Users' text goes through [`escape`] and never starts a line, so it stays text.

use loreport_diff::Op;

use super::{Block, ColumnType, Face, Inline, Item, Line, Page};
use crate::visible::{code_point, is_deceptive, needs_quotes};

impl Page {
    /// For a release page or a pull request.
    pub fn markdown(&self) -> String {
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Lead(sentences) => format!("**{}**", escape(&sentences.join(" "))),
            Block::Heading(heading) => format!("## {heading}"),
            Block::Table { columns, rows } => table(columns, rows),
            Block::List(items) => list(items, "").trim_end().to_owned(),
        });
        blocks.fold(format!("# {}\n", escape(&self.title)), |out, block| out + "\n" + &block + "\n")
    }
}

fn table(columns: &[(&str, ColumnType)], rows: &[Vec<String>]) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let headings = row(columns.iter().map(|(heading, _)| (*heading).to_owned()).collect());
    let rule = |(_, content): &(_, _)| if *content == ColumnType::Count { "--:|" } else { "---|" };
    let mut lines = vec![headings, format!("|{}", columns.iter().map(rule).collect::<String>())];
    lines.extend(rows.iter().map(|cells| row(cells.iter().map(|cell| escape(cell)).collect())));
    lines.join("\n")
}

fn list(items: &[Item], indent: &str) -> String {
    let (mut out, inner) = (String::new(), format!("{indent}  "));
    for Item { line: own, children, folded } in items {
        out.extend([indent, "- ", line(own).trim_end(), "\n", &list(children, &inner)]);
        if !folded.is_empty() {
            // Markdown is read again after a blank line, and HTML goes on until the next.
            out += &format!("{inner}<details><summary>Show them</summary>\n\n");
            out += &format!("{}\n{inner}</details>\n\n", list(folded, &inner));
        }
    }
    out
}

fn line(line: &Line) -> String {
    let inline = |Inline { text, face, .. }: &Inline| match face {
        Face::Plain => escape(text),
        Face::Strong => format!("*{}*", emphasised(text)),
        Face::Emphasised => emphasised(text),
        Face::Revealed => with_tooltips(text),
        // Unlike `~~` and `**`, tags also work inside a word and next to punctuation.
        Face::Marked(Op::Added) => format!("<ins>{}</ins>", with_tooltips(text)),
        Face::Marked(_) => format!("<del>{}</del>", with_tooltips(text)),
    };
    line.0.iter().map(inline).collect()
}

/// As [`escape`], with the code point of each look-alike in a tooltip.
fn with_tooltips(text: &str) -> String {
    let tooltip = |letter| format!("<span title=\"{}\">{letter}</span>", code_point(letter));
    let spelt = |letter| if is_deceptive(letter) { tooltip(letter) } else { letter.to_string() };
    escape(text).chars().map(spelt).collect()
}

/// Emphasis does not hold next to a space, so text with one at its edge is quoted.
fn emphasised(text: &str) -> String {
    let quote = if needs_quotes(text) { "\"" } else { "" };
    format!("*{quote}{}{quote}*", escape(text))
}

/// Printable text that Markdown, and GitHub's additions to it, show as it is.
fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let follows_word = text[..at].ends_with(char::is_alphanumeric);
        let precedes_word = text[at + letter.len_utf8()..].starts_with(char::is_alphanumeric);
        match letter {
            '<' => out.push_str("&lt;"),
            '&' => out.push_str("&amp;"),
            '_' if follows_word && precedes_word => out.push(letter),
            // A zero-width space keeps `@set` from notifying the user of that name.
            '@' if precedes_word && !follows_word => out.push_str("@&#8203;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '|' | '#' | '$' => {
                out.extend(['\\', letter])
            }
            _ => out.push(letter),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn markup_is_escaped_and_ids_stay_readable() {
        assert_eq!(escape("<b>*a*</b> [x](y) &lt;"), r"&lt;b>\*a\*&lt;/b> \[x\](y) &amp;lt;");
        assert_eq!(escape("moon_pool _x_ @set"), r"moon_pool \_x\_ @&#8203;set");
    }
}
