//! What the path of a file says: the language of its names, and whether the game looks there.

use std::path::{Path, PathBuf};

use loreport_ir::Str;

pub(crate) const STEM: &str = "points_of_interest";

pub(crate) const DICT: &str = "points_of_interest.json";

pub(crate) const DICTS: &str = "dicts";

pub(crate) const LANG: &str = "lang";

/// Marks a language in a file's name that could not otherwise be told from `old` or `bak`.
pub(crate) const UNUSUAL: &str = "lang-";

/// The two-letter codes of ISO 639-1.
pub(crate) const LANGUAGES: &str = "\
    aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da \
    de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy \
    hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg \
    li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or \
    os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta \
    te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu";

/// The part that a file plays.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum FileRole {
    Dict,
    /// The display names in one language.
    Names(Str),
}

/// Whether `language` can be a folder's name, and lead nowhere else.
pub(crate) fn is_safe_language(language: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    (1..=35).contains(&language.len()) && language.chars().all(is_plain)
}

/// `de`, `pt-BR` or `zh_Hans`.
pub(crate) fn is_usual_language(code: &str) -> bool {
    let (language, region) = code.split_once(['-', '_']).unwrap_or((code, "XX"));
    let is_region =
        region.len() == 2 || region.starts_with(|letter: char| letter.is_ascii_uppercase());
    is_safe_language(code) && is_region && LANGUAGES.split(' ').any(|known| known == language)
}

pub(crate) fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// Whether `path` ends with `name` in any letter case, as the game on Windows would see it.
pub(crate) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The name of a JSON file without its extension.
pub(crate) fn json_stem(path: &Path) -> Option<&str> {
    let (stem, extension) = name(path).rsplit_once('.')?;
    extension.eq_ignore_ascii_case("json").then_some(stem)
}

pub(crate) fn has_usual_stem(path: &Path) -> bool {
    let stem = json_stem(path).unwrap_or_default();
    split_language(path).map_or(stem, |(stem, _)| stem).eq_ignore_ascii_case(STEM)
}

pub(crate) fn split_language(path: &Path) -> Option<(&str, &str)> {
    let (stem, code) = json_stem(path)?.rsplit_once('.')?;
    let marked = code.strip_prefix(UNUSUAL).filter(|code| is_safe_language(code));
    let is_language = is_usual_language(code)
        || (stem.eq_ignore_ascii_case(STEM) && is_named(parent(path), code));
    match marked {
        Some(language) => Some((stem, language)),
        None => (is_language && is_safe_language(code)).then_some((stem, code)),
    }
}

/// The language that a name such as `x.en.json` states.
pub(crate) fn language_in_name(path: &Path) -> Option<&str> {
    split_language(path).map(|(_, language)| language)
}

/// The part that the game gives the file at `path`, if it looks there.
pub(crate) fn role_in_game(path: &Path) -> Option<FileRole> {
    let language = name(parent(path));
    let names = is_safe_language(language).then(|| FileRole::Names(language.into()));
    let lower_case = |path: &Path| PathBuf::from(path.as_os_str().to_ascii_lowercase());
    let mut roles = [FileRole::Dict].into_iter().chain(names);
    roles.find(|role| lower_case(path).ends_with(lower_case(&in_resources(role))))
}

pub(crate) fn in_resources(role: &FileRole) -> PathBuf {
    match role {
        FileRole::Dict => [DICTS, DICT].iter().collect(),
        FileRole::Names(code) => [LANG, code, &format!("{STEM}.{code}.json")].iter().collect(),
    }
}
