//! The name of an entry's own file: `<id>_<Name>.yml` in v2 and `<uuid>.json` in tsondb.

use std::path::Path;

use loreport_ir::{Node, Syntax};
use uuid::Uuid;

use crate::kind::EntityKind;
use crate::names::main_name;

/// Long enough for any real name, and well inside every file system's limit.
const MAX_NAME_LENGTH: usize = 120;

/// How Latin letters beyond ASCII are spelt in a file name.
#[rustfmt::skip]
const SPELLINGS: [(&str, &str); 24] = [
    ("äæ", "ae"), ("öœ", "oe"), ("ü", "ue"), ("ß", "ss"), ("þ", "th"), ("àáâãåāăą", "a"),
    ("çćĉċč", "c"), ("ďđð", "d"), ("èéêëēĕėęě", "e"), ("ĝğġģ", "g"), ("ĥħ", "h"),
    ("ìíîïĩīĭįı", "i"), ("ĵ", "j"), ("ķ", "k"), ("ĺļľł", "l"), ("ñńņň", "n"), ("òóôõøōŏő", "o"),
    ("ŕŗř", "r"), ("śŝşšș", "s"), ("ţťț", "t"), ("ùúûũūŭůűų", "u"), ("ŵ", "w"), ("ýÿŷ", "y"),
    ("źżž", "z"),
];

/// The syntax of the entry that a file of this name holds. `None` for any other name, and so for
/// any that could lead into another folder.
pub(crate) fn syntax(name: &str) -> Option<Syntax> {
    let (stem, extension) = name.rsplit_once('.')?;
    match extension.to_ascii_lowercase().as_str() {
        _ if name.contains(['/', '\\', '\0']) => None,
        "yml" | "yaml" => id(name).map(|_| Syntax::Yaml),
        "json" => is_uuid(stem).then_some(Syntax::Json),
        _ => None,
    }
}

/// The number before the underscore, which is the id that upstream's loader goes by.
pub(crate) fn id(name: &str) -> Option<i64> {
    let (digits, _) = name.split_once(['_', '.'])?;
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { digits.parse().ok() } else { None }
}

/// The UUID in the name of a tsondb file.
pub(crate) fn uuid(name: &str) -> Option<&str> {
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| is_uuid(stem))
}

pub(crate) fn is_uuid(text: &str) -> bool {
    text.len() == uuid::fmt::Hyphenated::LENGTH && Uuid::try_parse(text).is_ok()
}

/// Whether upstream's check of file names would pass `name`.
pub(crate) fn is_valid(name: &str, syntax: Syntax) -> bool {
    match syntax {
        Syntax::Json => name.strip_suffix(".json").is_some_and(is_uuid),
        _ => id(name).zip(name.split_once('_')).is_some_and(|(id, (_, rest))| {
            name == format!("{id}_{}.yml", slug(rest.trim_end_matches(".yml")))
        }),
    }
}

/// Upstream's name for the file of a v2 entry.
pub(crate) fn usual(entry: &Node) -> String {
    let id = entry.child("id").and_then(Node::as_integer).unwrap_or(0).max(0);
    format!("{id}_{}.yml", slug(main_name(entry).unwrap_or_default()))
}

/// A name for the file of a tsondb entry that has no UUID yet. It looks like upstream's random
/// ones, but follows from the entry's name, so that the same input gives the same output.
pub(crate) fn invented(kind: EntityKind, entry: &Node, namesakes: usize) -> String {
    let seed = format!("{}/{}/{namesakes}", kind.name(), main_name(entry).unwrap_or_default());
    let bytes = Uuid::new_v5(&Uuid::NAMESPACE_OID, seed.as_bytes()).into_bytes();
    format!("{}.json", uuid::Builder::from_random_bytes(bytes).into_uuid())
}

/// `name` as runs of ASCII letters or of digits, joined by hyphens.
pub(crate) fn slug(name: &str) -> String {
    let ascii = to_ascii(name);
    let runs = ascii.as_bytes().chunk_by(|a, b| {
        (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
            || (a.is_ascii_digit() && b.is_ascii_digit())
    });
    let parts = runs.filter(|run| run[0].is_ascii_alphanumeric()).map(|run| {
        let zeros = run.iter().take_while(|byte| **byte == b'0').count();
        String::from_utf8_lossy(&run[zeros.min(run.len() - 1)..])
    });
    let mut slug = parts.collect::<Vec<_>>().join("-");
    slug.truncate(MAX_NAME_LENGTH);
    match slug.trim_end_matches('-').split_at_checked(1) {
        Some((first, rest)) => first.to_ascii_uppercase() + rest,
        None => "Unnamed".to_owned(),
    }
}

fn to_ascii(name: &str) -> String {
    let mut ascii = String::with_capacity(name.len());
    for letter in name.chars() {
        match letter {
            // An umlaut typed as a letter and a combining mark, as macOS does.
            '\u{308}' if ascii.ends_with(['a', 'o', 'u', 'A', 'O', 'U']) => ascii.push('e'),
            '\'' | '’' | '‘' | 'ʼ' | '`' | '´' | '\u{300}'..='\u{36F}' => {}
            _ if letter.is_ascii() => ascii.push(letter),
            _ => {
                let lower = letter.to_lowercase().next().unwrap_or(letter);
                let spelling = SPELLINGS.iter().find(|(letters, _)| letters.contains(lower));
                let start = ascii.len();
                ascii.push_str(spelling.map_or(" ", |(_, spelling)| spelling));
                if letter.is_uppercase() {
                    ascii[start..=start].make_ascii_uppercase();
                }
            }
        }
    }
    ascii
}

/// The name of `folder`, even if the path is only `.` or empty.
#[allow(clippy::disallowed_methods, reason = "without a current folder, the name is unknown")]
pub(crate) fn folder_name(folder: &Path) -> Option<String> {
    match folder.file_name() {
        Some(name) => name.to_str().map(str::to_owned),
        None => Some(std::path::absolute(folder.join(".")).ok()?.file_name()?.to_str()?.to_owned()),
    }
}

/// `path`'s extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_follow_upstreams_rules() {
        for (name, expected) in [
            ("Reed Otter", "Reed-Otter"),
            ("Überläufer der Straße", "Ueberlaeufer-der-Strasse"),
            ("Ba\u{308}r", "Baer"),
            ("l’Été (doux)", "LEte-doux"),
            ("Wolf's  --  Shadow!", "Wolfs-Shadow"),
            ("R2 007", "R-2-7"),
            ("../../etc", "Etc"),
            ("狐", "Unnamed"),
        ] {
            assert_eq!(slug(name), expected);
        }
    }

    #[test]
    fn only_an_entrys_name_has_a_syntax() {
        assert_eq!(syntax("7_Any thing.YAML"), Some(Syntax::Yaml));
        for name in ["notes.yml", ".7_Fox.yml", "7_Fox.yml.bak", "7_/../../x.yml", "package.json"] {
            assert_eq!(syntax(name), None, "{name}");
        }
    }
}
