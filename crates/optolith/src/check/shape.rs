//! The shapes that fields must have, and the findings for those that do not.

use foldhash::HashSet;
use loreport_ir::wording::{count, series, shorten};
use loreport_ir::{Diagnostic, FILE_NAME_FIELD, Node, Value};

use super::CheckedRecord;
use crate::dialect::Generation;
use crate::entry_files::FILE_ID_FIELD;
use crate::file_name::is_uuid;
use crate::list_files::{SHARED_FIELD, lacks_shared_half};
use crate::names::TRANSLATIONS;

/// What a value must be. This is as much of JSON Schema as upstream's patron schemas use.
#[derive(Clone)]
pub(super) enum ValueRule {
    Any,
    Boolean,
    /// Text that is not empty.
    Name,
    Uuid,
    Word(Vec<&'static str>),
    Integer {
        least: i64,
        most: Option<i64>,
        is_even: bool,
    },
    List {
        item: Box<Self>,
        least: usize,
        is_unique: bool,
    },
    /// A list with one item of each shape.
    Tuple(Vec<Self>),
    Mapping(Vec<Property>),
    /// A mapping whose key `tag` says which other keys it has.
    Union {
        tag: &'static str,
        variants: Vec<(&'static str, Vec<Property>)>,
    },
    /// A mapping from at least one locale to this.
    Locales(Box<Self>),
}

#[derive(Clone)]
pub(super) struct Property {
    pub(super) name: String,
    pub(super) shape: ValueRule,
    pub(super) is_required: bool,
}

impl CheckedRecord<'_> {
    pub(super) fn check_shape(&mut self, keys: &[Property]) {
        let fields = &self.record.fields;
        // Names without a shared half are reported once, and not for each key that they lack.
        let is_only_names = self.generation == Generation::V1 && lacks_shared_half(fields);
        let is_due = |key: &&Property| !is_only_names || ["id", TRANSLATIONS].contains(&&*key.name);
        let keys: Vec<_> = keys.iter().filter(is_due).collect();
        self.keys(fields, "the entry", &keys, &[FILE_NAME_FIELD, FILE_ID_FIELD, SHARED_FIELD]);
        fields.walk(&mut |node| self.repeated_keys(node));
    }

    /// `what` is how a message refers to `node`.
    fn value(&mut self, node: &Node, what: &str, shape: &ValueRule) {
        match (shape, &node.value) {
            (ValueRule::Any, _) | (ValueRule::Boolean, Value::Bool(_)) => {}
            (ValueRule::Name, Value::Text(text)) if !text.is_empty() => {}
            (ValueRule::Uuid, Value::Text(text)) if is_uuid(text) => {}
            (ValueRule::Word(words), Value::Text(text)) if words.contains(&text.as_str()) => {}
            (&ValueRule::Integer { least, most, is_even }, Value::Number(_))
                if node.as_integer().is_some_and(|number| {
                    number >= least
                        && most.is_none_or(|most| number <= most)
                        && (!is_even || number % 2 == 0)
                }) => {}
            (ValueRule::List { item, least, is_unique }, Value::List(items)) => {
                if items.len() < *least {
                    let message = format!("{what} needs at least {}", count(*least, "item"));
                    self.report(node, Diagnostic::error("wrong-count", message));
                }
                self.items(node, what, std::iter::repeat(&**item));
                if *is_unique {
                    self.repeats(node, |repeat| {
                        Diagnostic::error("repeated-item", format!("{what} has {repeat} twice"))
                    });
                }
            }
            (ValueRule::Tuple(shapes), Value::List(items)) => {
                if items.len() != shapes.len() {
                    let (has, needs) = (count(items.len(), "item"), shapes.len());
                    let message = format!("{what} has {has}, and needs exactly {needs}");
                    self.report(node, Diagnostic::error("wrong-count", message));
                }
                self.items(node, what, shapes.iter());
            }
            (ValueRule::Mapping(keys), Value::Map(_)) => {
                self.keys(node, what, &Vec::from_iter(keys), &[]);
            }
            (ValueRule::Union { tag, variants }, Value::Map(_)) => {
                self.union(node, what, tag, variants)
            }
            (ValueRule::Locales(shape), Value::Map(_)) => self.locales(node, what, shape),
            _ => self.report(node, mismatch(node, what, shape)),
        }
    }

    fn items<'s>(&mut self, list: &Node, what: &str, shapes: impl Iterator<Item = &'s ValueRule>) {
        for (index, (item, shape)) in list.children().iter().zip(shapes).enumerate() {
            self.value(item, &format!("item {} of {what}", index + 1), shape);
        }
    }

    fn keys(&mut self, node: &Node, what: &str, keys: &[&Property], exempt: &[&str]) {
        for key in keys.iter().filter(|key| key.is_required && node.child(&key.name).is_none()) {
            let problem =
                Diagnostic::error("missing-field", format!("{what} lacks `{}`", key.name))
                    .about([&key.name]);
            self.report(node, problem.help(format!("add it as {}", expectation(&key.shape))));
        }
        for child in node.children().iter().filter(|child| !exempt.contains(&child.name.as_str())) {
            match keys.iter().find(|key| key.name == child.name) {
                Some(key) => self.value(child, &format!("`{}`", key.name), &key.shape),
                None => {
                    let message = format!("{what} cannot have the key `{}`", shorten(&child.name));
                    let known = keys.iter().map(|key| key.name.as_str());
                    let problem = Diagnostic::error("unknown-field", message).help("remove it");
                    self.report(child, problem.suggest(&child.name, known));
                }
            }
        }
    }

    fn union(
        &mut self,
        node: &Node,
        what: &str,
        tag: &str,
        variants: &[(&'static str, Vec<Property>)],
    ) {
        let word = node.child(tag).and_then(Node::as_text);
        match variants.iter().find(|(name, _)| Some(*name) == word) {
            Some((_, keys)) => self.keys(node, what, &Vec::from_iter(keys), &[tag]),
            None => {
                // What the other keys should be is unknown, so only the tag is judged.
                let shape = ValueRule::Word(variants.iter().map(|(name, _)| *name).collect());
                let key = Property { name: tag.to_owned(), shape, is_required: true };
                let tag_alone = node.with_value(Value::Map(node.all(tag).cloned().collect()));
                self.keys(&tag_alone, what, &[&key], &[]);
            }
        }
    }

    fn locales(&mut self, node: &Node, what: &str, shape: &ValueRule) {
        if node.children().is_empty() {
            let message = format!("{what} needs at least 1 locale");
            self.report(node, Diagnostic::error("wrong-count", message));
        }
        for locale in node.children() {
            let name = format!("`{}`", shorten(&locale.name));
            if !is_locale(&locale.name, self.generation) {
                let message = format!("{name} is not a locale that Optolith takes");
                let help = "write a language and a region, as in en-US or de-DE";
                self.report(locale, Diagnostic::error("bad-locale", message).help(help));
            }
            self.value(locale, &name, shape);
        }
    }

    fn repeated_keys(&mut self, node: &Node) {
        let Value::Map(keys) = &node.value else { return };
        let mut seen = HashSet::default();
        for key in keys.iter().filter(|key| !seen.insert(&key.name)) {
            let message = format!("the key `{}` is there twice", shorten(&key.name));
            let problem = Diagnostic::error("duplicate-key", message).help("keep one of the two");
            self.report(key, problem);
        }
    }
}

fn is_locale(name: &str, generation: Generation) -> bool {
    let longest = if generation == Generation::Tsondb { 3 } else { 2 };
    let fits = |part: &str, case: fn(&u8) -> bool| {
        (2..=longest).contains(&part.len()) && part.as_bytes().iter().all(case)
    };
    match name.split_once('-') {
        // A v1 locale is a folder's name, and was judged when the folder was found.
        _ if generation == Generation::V1 => true,
        Some((language, region)) => {
            fits(language, u8::is_ascii_lowercase) && fits(region, u8::is_ascii_uppercase)
        }
        None => generation == Generation::Tsondb && fits(name, u8::is_ascii_lowercase),
    }
}

fn mismatch(node: &Node, what: &str, shape: &ValueRule) -> Diagnostic {
    let found = match &node.value {
        Value::Null => "empty".to_owned(),
        Value::Text(text) => format!("the text \"{}\"", shorten(text)),
        Value::Map(_) => "a mapping".to_owned(),
        Value::List(_) => "a list".to_owned(),
        _ => shorten(node.text()).into_owned(),
    };
    let message = format!("{what} is {found}, and must be {}", expectation(shape));
    let problem = Diagnostic::error("invalid-value", message);
    match (shape, &node.value) {
        (ValueRule::Word(words), Value::Text(text)) => problem.suggest(text, words.iter().copied()),
        (ValueRule::Name, Value::Number(_) | Value::Bool(_)) => {
            problem.help("put it in double quotes")
        }
        (ValueRule::Integer { .. }, Value::Text(text)) if text.parse::<i64>().is_ok() => {
            problem.help("remove the quotes")
        }
        _ => problem,
    }
}

fn expectation(shape: &ValueRule) -> String {
    match shape {
        ValueRule::Any => "any value".to_owned(),
        ValueRule::Boolean => "true or false".to_owned(),
        ValueRule::Name => "text of at least one character".to_owned(),
        ValueRule::Uuid => "a UUID".to_owned(),
        ValueRule::Word(words) => series(words, "or"),
        ValueRule::Integer { least, most, is_even } => {
            let most = most.map(|most| format!(" to {most}")).unwrap_or_default();
            format!("{} number from {least}{most}", if *is_even { "an even" } else { "a whole" })
        }
        ValueRule::List { .. } => "a list".to_owned(),
        ValueRule::Tuple(items) => format!("a list of {}", count(items.len(), "item")),
        ValueRule::Mapping(keys) => {
            let required = keys.iter().filter(|key| key.is_required);
            format!(
                "a mapping with {}",
                series(required.map(|field| format!("`{}`", field.name)), "and")
            )
        }
        ValueRule::Union { tag, variants } => {
            let tags = series(variants.iter().map(|(name, _)| name), "or");
            format!("a mapping whose `{tag}` is {tags}")
        }
        ValueRule::Locales(_) => "a mapping from locales such as en-US".to_owned(),
    }
}
