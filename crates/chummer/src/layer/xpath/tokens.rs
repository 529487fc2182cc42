//! Cuts a filter into words, numbers, quoted strings and signs.

use std::fmt;

use crate::layer::Fault;

/// XPath's white space.
pub(super) const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

/// The longer signs come first, so that the first to fit is the right one.
const SIGNS: [&str; 21] = [
    "//", "::", "..", "!=", "<=", ">=", "/", ".", "(", ")", "[", "]", "@", ",", "|", "+", "-", "=",
    "<", ">", "*",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Number(f64),
    Sign(&'static str),
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(text) => write!(out, "`{text}`"),
            Self::Sign(text) => write!(out, "`{text}`"),
            Self::Quoted(text) => write!(out, "the string '{text}'"),
            Self::Number(number) => write!(out, "`{number}`"),
            Self::End => out.write_str("the end"),
        }
    }
}

pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, Fault> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start_matches(BLANKS);
    while let Some(first) = rest.chars().next() {
        let (token, length) = token(rest, first)?;
        tokens.push(token);
        rest = rest[length..].trim_start_matches(BLANKS);
    }
    Ok(tokens)
}

fn token(text: &str, first: char) -> Result<(Token<'_>, usize), Fault> {
    if let Some((number, length)) = leading_number(text) {
        return Ok((Token::Number(number), length));
    }
    if let Some(sign) = SIGNS.into_iter().find(|sign| text.starts_with(sign)) {
        return Ok((Token::Sign(sign), sign.len()));
    }
    match first {
        '\'' | '"' => match text[1..].split_once(first) {
            Some((inside, _)) => Ok((Token::Quoted(inside), inside.len() + 2)),
            None => Err(Fault::Invalid(format!("a {first} is never closed"))),
        },
        _ if first.is_alphabetic() || first == '_' => {
            let ends =
                |letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '-' | '.');
            let length = text.find(ends).unwrap_or(text.len());
            Ok((Token::Word(&text[..length]), length))
        }
        ':' => Err(Fault::Unsupported("a namespace prefix".into())),
        '$' => Err(Fault::Invalid("it uses a variable, and Chummer defines none".into())),
        '‘' | '’' | '“' | '”' => {
            Err(Fault::Invalid(format!("{first} is a curly quote, and XPath needs straight ones")))
        }
        _ => Err(Fault::Invalid(format!("`{first}` has no meaning outside quotes"))),
    }
}

/// The number that `text` starts with, and its length. XPath's numbers have no sign or exponent.
pub(super) fn leading_number(text: &str) -> Option<(f64, usize)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(text);
    let length = whole + text[whole..].strip_prefix('.').map_or(0, |rest| 1 + digits(rest));
    Some((text[..length].parse().ok()?, length))
}
