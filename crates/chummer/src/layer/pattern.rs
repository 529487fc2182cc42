//! .NET regular expressions, as `regexreplace` uses them, on an engine that never backtracks.
//!
//! Where the two dialects spell a thing differently, the pattern is respelt. What the engine lacks
//! or would read in another way is refused, so a pattern never gives a wrong match.

use std::iter::Peekable;
use std::str::Chars;

use loreport_ir::limits::MAX_FILE_BYTES;
use loreport_ir::{Diagnostic, Result};
use regex::{Captures, Regex};

use super::Fault;
use super::tree::overgrown;

type PatternResult<T> = std::result::Result<T, Fault>;

/// Each search is linear, but may read the whole text. This allows a match at every letter of a
/// text 40 times as long as the longest in Chummer's mentors.
const MAX_WORK: usize = 1 << 30;

pub(super) struct Pattern {
    regex: Regex,
    /// The engine's number for each of .NET's groups, which counts the named ones last.
    groups: Vec<usize>,
    has_end_anchor: bool,
}

impl Pattern {
    pub(super) fn parse(pattern: &str) -> PatternResult<Self> {
        let mut speller = Speller { rest: pattern.chars().peekable(), out: String::new() };
        let has_end_anchor = speller.pattern()?;
        let regex = Regex::new(&speller.out).map_err(|error| {
            let explained = error.to_string();
            let cause = explained.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Fault::Unsupported(format!("syntax outside the common ground ({cause})"))
        })?;
        let mut groups: Vec<_> =
            regex.capture_names().map(|group_name| group_name.is_some()).zip(0..).collect();
        groups.sort_unstable();
        Ok(Self {
            groups: groups.into_iter().map(|group| group.1).collect(),
            regex,
            has_end_anchor,
        })
    }

    /// `text` with every match replaced.
    pub(super) fn replace(&self, text: &str, replacement: &str) -> Result<String> {
        if self.has_end_anchor && text.ends_with('\n') {
            let fault = Fault::Unsupported("`$` on a text that ends with a line break".into());
            return Err(fault.in_pattern().into());
        }
        let (mut out, mut copied, mut from, mut work) = (String::new(), 0, Some(0), 0);
        while let Some(found) = from.and_then(|from| self.regex.captures_at(text, from)) {
            work += text.len() + replacement.len();
            if work > MAX_WORK {
                return Err(Diagnostic::error(
                    "too-costly",
                    "this pattern matches too often in too long a text",
                )
                .into());
            }
            let whole = found.get_match();
            out.push_str(&text[copied..whole.start()]);
            self.expand(replacement, text, &found, &mut out)?;
            copied = whole.end();
            // Unlike the engine's own loop, .NET allows an empty match right after another match.
            let next_letter =
                text[copied..].chars().next().map(|letter| copied + letter.len_utf8());
            from = if whole.is_empty() { next_letter } else { Some(copied) };
        }
        Ok(out + &text[copied..])
    }

    fn expand(
        &self,
        template: &str,
        text: &str,
        at: &Captures<'_>,
        out: &mut String,
    ) -> Result<()> {
        let mut rest = template;
        while out.len() as u64 <= MAX_FILE_BYTES {
            let Some((plain, after)) = rest.split_once('$') else {
                out.push_str(rest);
                return Ok(());
            };
            let (value, length) = self.substitution(after, text, at).unwrap_or(("$", 0));
            out.extend([plain, value]);
            rest = &after[length..];
        }
        Err(overgrown().into())
    }

    /// Reads the substitution at the start of `after`, which follows a `$`. Returns its text and
    /// its length.
    fn substitution<'t>(
        &self,
        after: &str,
        text: &'t str,
        found: &Captures<'t>,
    ) -> Option<(&'t str, usize)> {
        let captured = |group: usize| found.get(group).map_or("", |capture| capture.as_str());
        let group = |name: &str| match name.parse::<usize>() {
            Ok(number) => self.groups.get(number).copied(),
            Err(_) => self.regex.capture_names().position(|group_name| group_name == Some(name)),
        };
        let name = |text: &str, fits: fn(char) -> bool| {
            text.find(|letter| !fits(letter)).unwrap_or(text.len())
        };
        Some(match after.chars().next()? {
            '$' => ("$", 1),
            '&' => (captured(0), 1),
            '`' => (&text[..found.get_match().start()], 1),
            '\'' => (&text[found.get_match().end()..], 1),
            '+' => (captured(*self.groups.last()?), 1),
            '_' => (text, 1),
            '{' => {
                let end = 1 + name(&after[1..], |letter| letter.is_alphanumeric() || letter == '_');
                after[end..].starts_with('}').then_some(())?;
                (captured(group(&after[1..end])?), end + 1)
            }
            _ => {
                let end = name(after, |letter| letter.is_ascii_digit());
                (captured(group(&after[..end])?), end)
            }
        })
    }
}

/// Rewrites a .NET pattern for the engine.
struct Speller<'a> {
    rest: Peekable<Chars<'a>>,
    out: String,
}

/// What came just before, as far as a quantifier cares.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Nothing,
    Item,
    Quantifier,
}

impl Speller<'_> {
    /// Returns whether the pattern has a `$`.
    fn pattern(&mut self) -> PatternResult<bool> {
        let (mut open, mut last, mut has_end_anchor) = (0_usize, Last::Nothing, false);
        while let Some(letter) = self.rest.next() {
            let before = std::mem::replace(&mut last, Last::Item);
            match letter {
                '\\' => self.escape()?,
                '[' => self.class()?,
                '{' if !self.is_repetition() => self.out.push_str("\\{"),
                '*' | '+' | '?' | '{' => {
                    if before != Last::Item {
                        return invalid(&format!("`{letter}` has nothing to repeat"));
                    }
                    self.out.push(letter);
                    if letter == '{' {
                        self.out.extend(
                            self.rest.by_ref().take_while(|letter| *letter != '}').chain(['}']),
                        );
                    }
                    self.out.extend(self.rest.next_if_eq(&'?'));
                    last = Last::Quantifier;
                }
                '(' => {
                    self.group()?;
                    (open, last) = (open + 1, Last::Nothing);
                }
                ')' if open == 0 => return invalid("a `)` closes nothing"),
                _ => {
                    open -= usize::from(letter == ')');
                    has_end_anchor |= letter == '$';
                    last = if letter == '|' { Last::Nothing } else { Last::Item };
                    self.out.push(letter);
                }
            }
        }
        if open > 0 { invalid("a `(` is never closed") } else { Ok(has_end_anchor) }
    }

    /// Whether the `{` just read starts `{2}`, `{2,}` or `{2,5}`. Any other is a plain brace.
    fn is_repetition(&self) -> bool {
        let mut ahead = self.rest.clone();
        let digits = |ahead: &mut Peekable<Chars<'_>>| {
            std::iter::from_fn(|| ahead.next_if(char::is_ascii_digit)).count()
        };
        let has_minimum = digits(&mut ahead) > 0;
        if ahead.next_if_eq(&',').is_some() {
            digits(&mut ahead);
        }
        has_minimum && ahead.next() == Some('}')
    }

    fn group(&mut self) -> PatternResult<()> {
        self.out.push('(');
        if self.rest.next_if_eq(&'?').is_none() {
            return Ok(());
        }
        self.out.push('?');
        self.out
            .extend(std::iter::from_fn(|| self.rest.next_if(|letter| "ims-".contains(*letter))));
        let mut ahead = self.rest.clone();
        match (ahead.next(), ahead.next()) {
            (Some('=' | '!'), _) | (Some('<'), Some('=' | '!')) => unsupported("look-around"),
            (Some(':' | ')' | '<'), _) => Ok(()),
            _ => unsupported("a kind of group that only .NET has"),
        }
    }

    fn escape(&mut self) -> PatternResult<()> {
        match self.rest.next() {
            None => return invalid("it ends with a lone `\\`"),
            Some('1'..='9' | 'k') => return unsupported("a backreference"),
            Some(letter @ ('p' | 'P')) => {
                self.out.extend(['\\', letter]);
                self.out
                    .extend(self.rest.by_ref().take_while(|letter| *letter != '}').chain(['}']));
            }
            Some(letter) if "AbBdDsSwWzafnrtvxu".contains(letter) => {
                self.out.extend(['\\', letter])
            }
            Some(letter @ ('0' | 'c' | 'e' | 'G' | 'Z')) => {
                return unsupported(&format!("`\\{letter}`"));
            }
            Some(letter) if letter.is_alphanumeric() || letter == '_' => {
                return invalid(&format!("`\\{letter}` is no escape that .NET knows"));
            }
            Some(letter) => self.literal(letter),
        }
        Ok(())
    }

    fn class(&mut self) -> PatternResult<()> {
        self.out.push('[');
        self.out.extend(self.rest.next_if_eq(&'^'));
        let start = self.out.len();
        while let Some(letter) = self.rest.next() {
            match (letter, self.rest.peek()) {
                (']', _) if self.out.len() > start => {
                    self.out.push(']');
                    return Ok(());
                }
                ('\\', _) => self.escape()?,
                ('-', Some('[' | '-')) | ('[', Some(':')) => {
                    return unsupported("a class inside or subtracted from a class");
                }
                ('-', _) => self.out.push('-'),
                _ => self.literal(letter),
            }
        }
        invalid("a `[` is never closed")
    }

    fn literal(&mut self, letter: char) {
        self.out.push_str(&regex::escape(letter.encode_utf8(&mut [0; 4])));
    }
}

fn invalid<T>(cause: &str) -> PatternResult<T> {
    Err(Fault::Invalid(cause.to_owned()))
}

fn unsupported<T>(what: &str) -> PatternResult<T> {
    Err(Fault::Unsupported(what.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_and_replacements_mean_what_they_do_in_dotnet() {
        for (pattern, text, replacement, expected) in [
            (r"(\d)0", "10 20", "$1th", "1th 2th"),
            (".*", "abc", "x", "xx"),
            ("(?<first>a)(b)", "ab", "$1$2${first}", "baa"),
            ("b", "abc", "[$`|$&|$'|$_|$$|$7|${x}|$]", "a[a|b|c|abc|$|$7|${x}|$]c"),
            ("{Rating}", "2*{Rating}", "R", "2*R"),
            ("a{2}?", "aaa", "b", "ba"),
            ("[a&&b[]", "a&[c", "", "c"),
            (r"\>", "a>b", "", "ab"),
            ("(?i)^É", "école", "e", "ecole"),
            ("(a+)+$", &format!("{}!", "a".repeat(60)), "", &format!("{}!", "a".repeat(60))),
        ] {
            let replaced = Pattern::parse(pattern).unwrap().replace(text, replacement).unwrap();
            assert_eq!(replaced, expected, "{pattern}");
        }
    }

    #[test]
    fn a_mistake_is_told_from_what_only_dotnet_can_do() {
        for pattern in ["(", "a)", "[a", "*a", "a++", "\\", r"\q"] {
            assert!(matches!(Pattern::parse(pattern), Err(Fault::Invalid(_))), "{pattern}");
        }
        for pattern in ["a(?=b)", "(?<!a)b", r"(a)\1", "(?>a)", "[a-z-[m]]", "(a{999}){999}"] {
            assert!(matches!(Pattern::parse(pattern), Err(Fault::Unsupported(_))), "{pattern}");
        }
    }
}
