//! Users' text in Markdown, where it must stay text.

use crate::visible::{code_point, is_deceptive, needs_quotes};

/// A list of `items` that a reader opens with a click.
pub(crate) fn folded(items: Vec<String>) -> Vec<String> {
    // Markdown is read again after a blank line, and HTML goes on until the next.
    let start = ["<details><summary>Show them</summary>".to_owned(), String::new()];
    let end = [String::new(), "</details>".to_owned(), String::new()];
    start.into_iter().chain(items).chain(end).collect()
}

/// As [`escape`], with the code point of each look-alike in a tooltip.
pub(crate) fn with_tooltips(text: &str) -> String {
    let tooltip = |letter| format!("<span title=\"{}\">{letter}</span>", code_point(letter));
    let spelt = |letter| if is_deceptive(letter) { tooltip(letter) } else { letter.to_string() };
    escape(text).chars().map(spelt).collect()
}

pub(crate) fn capitalised(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

pub(crate) fn strong(text: &str) -> String {
    format!("*{}*", emphasised(text))
}

/// Emphasis does not hold next to a space, so text with one at its edge is quoted.
pub(crate) fn emphasised(text: &str) -> String {
    let quote = if needs_quotes(text) { "\"" } else { "" };
    format!("*{quote}{}{quote}*", escape(text))
}

/// Printable text that Markdown, and GitHub's additions to it, show as it is.
pub(crate) fn escape(text: &str) -> String {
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
