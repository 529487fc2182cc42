//! The rules for display names, which the game drops into the middle of sentences.

use std::collections::BTreeSet;

use foldhash::HashSet;
use loreport_ir::{Dataset, Diagnostic, FindingList, Node, Record};

use super::{about, has_dict, is_in_dict};
use crate::file::WRAPPER;
use crate::file_name::FileRole;
use crate::schema::display_names;
use crate::vocabulary::Category;
use crate::{CATEGORY, ENGLISH};

const ARTICLES: [&str; 3] = ["the", "a", "an"];

/// With more ids than this to choose from, a search for a near one is not worth its time.
const SUGGESTIONS_UP_TO: usize = 500;

pub(super) fn check(dataset: &Dataset, found: &mut FindingList) {
    let mut languages = BTreeSet::new();
    for file in dataset.records.iter().filter(|record| record.is_document()) {
        if let Some(FileRole::Names(language)) = FileRole::stated(&file.fields) {
            found.extend(wrong_wrapper(file, &language));
            languages.insert(language);
        }
    }
    let mut named = HashSet::default();
    for record in dataset.items() {
        for name in display_names(&record.fields) {
            named.insert((record.key(), name.name.as_str()));
            languages.insert(name.name.clone());
            found.extend(phrasing(record, name).map(|problem| about(record, name, problem)));
        }
    }
    let mut unnamed = Vec::new();
    for record in dataset.items().filter(|record| is_in_dict(record)) {
        for language in
            languages.iter().filter(|language| !named.contains(&(record.key(), language.as_str())))
        {
            found.push(about(record, &record.fields, missing(record.key(), language)));
            unnamed.push(record.key());
        }
    }
    if unnamed.len() > SUGGESTIONS_UP_TO {
        unnamed.clear();
    }
    if has_dict(dataset) {
        let ids: HashSet<_> =
            dataset.items().filter(|record| is_in_dict(record)).map(Record::key).collect();
        for record in dataset.items().filter(|record| !ids.contains(record.key())) {
            let problem =
                Diagnostic::warning("orphaned-name", "the dict has no place with this id")
                    .help("remove the display name, or add the place")
                    .suggest(record.key(), unnamed.iter().copied());
            found.push(about(record, &record.fields, problem));
        }
    }
}

fn wrong_wrapper(file: &Record, language: &str) -> Option<Diagnostic> {
    let wrapper = file.fields.child(WRAPPER)?;
    let message = format!("the game looks for these names under the key `{language}`");
    let help = format!("write the file as {{\"{language}\": {{ ... }}}}");
    Some(Diagnostic::warning("ignored-spelling", message).help(help).on(file, wrapper))
}

fn missing(id: &str, language: &str) -> Diagnostic {
    let problem = if language == ENGLISH {
        let message = format!("it has no display name, so players see `points_of_interest.{id}`");
        Diagnostic::error("missing-name", message)
    } else {
        Diagnostic::warning("missing-name", format!("it has no display name in `{language}`"))
    };
    problem.help(format!("add `{id}` to the {language} names")).about([language])
}

fn phrasing(record: &Record, name: &Node) -> Option<Diagnostic> {
    let Some(text) = name.as_text() else {
        return Some(Diagnostic::error("wrong-type", "a display name must be text in quotes"));
    };
    let Some(first) = text.split_whitespace().next() else {
        return Some(Diagnostic::error("missing-name", "the display name is empty"));
    };
    let category = record.fields.text_of(CATEGORY).and_then(Category::named);
    // A Clan has only one of such a place, and calls it by a name of its own.
    let is_landmark =
        category.or(Category::of_id(record.key())).is_some_and(|category| category.drawn == 1);
    let is_article = ARTICLES.iter().any(|article| article.eq_ignore_ascii_case(first));
    let help = if text.trim() != text || text.ends_with(['.', ',']) {
        "remove the space or punctuation at its edge".to_owned()
    } else if name.name != ENGLISH {
        return None;
    } else if is_article && !ARTICLES.contains(&first) {
        format!("start it with `{}`", first.to_lowercase())
    } else if is_landmark && !text.contains(char::is_uppercase) {
        "give a gathering place or a moonplace a proper noun".to_owned()
    } else if !is_article && first.starts_with(char::is_lowercase) {
        "start it with `the`, `a` or `an`, or make it a proper noun".to_owned()
    } else {
        return None;
    };
    let message = format!("\"{text}\" will read badly inside a sentence");
    Some(Diagnostic::warning("name-phrasing", message).help(help))
}
