//! What is known of the fields in Chummer's files.

use loreport_ir::{
    DOCUMENT, Dataset, FieldPath, Identity, Model, Node, Record, Reference, SECTION_FIELD, Schema,
    Traits, usual_position,
};
use loreport_shape::Keys;

use crate::file_name::Layer;
use crate::references::is_effect_list;
use crate::{MENTOR, ROOT, SR4, SR5, references};

/// A mentor's fields in their usual order. `magician` to `bonusa` are Chummer2's.
pub(crate) const MENTOR_FIELDS: [&str; 17] = [
    "id",
    "hide",
    "ignoresourcedisabled",
    "name",
    "category",
    "advantage",
    "magician",
    "adept",
    "disadvantage",
    "bonus",
    "bonusm",
    "bonusa",
    "choices",
    "forbidden",
    "required",
    "source",
    "page",
];

pub(crate) const CHOICE_FIELDS: [&str; 2] = ["name", "bonus"];

/// Other fields whose every child is an item of a list, whatever its name.
const LISTS: [&str; 8] = [
    "allof",
    "oneof",
    "group",
    "grouponeof",
    "positive",
    "negative",
    "includeinlimit",
    "enabletab",
];

/// Fields that repeat beside fields that do not.
const REPEATING: [&str; 7] =
    ["addoncategory", "addweapon", "district", "borough", "excludeattribute", "allof", "oneof"];

/// Whether every child of `parent` called `child` is one of a list: `choices/choice`.
fn is_list_of(parent: &str, child: &str) -> bool {
    let stem = child.strip_suffix('y').unwrap_or(child);
    let plural = ["ies", "es", "s"].iter().filter_map(|ending| parent.strip_suffix(ending));
    plural.into_iter().any(|singular| singular.ends_with(stem) || singular.ends_with(child))
        || matches!((parent, child), ("skillgroups", "name") | ("selectattribute", "attribute"))
}

/// Whether `dataset` is a language's data file, whose translations only look like records.
pub(crate) fn holds_translations(dataset: &Dataset) -> bool {
    // A csv has no `document`, but its records say where they stand.
    let section = dataset.items().next().and_then(|record| record.fields.text_of(SECTION_FIELD));
    dataset.document().is_some_and(|document| document.fields.child(ROOT).is_some())
        || section.is_some_and(|path| path.starts_with("chummer["))
}

/// The schema of one Chummer dataset.
pub(crate) struct ChummerSchema {
    dialect: &'static str,
    /// An amend file is a program: its order counts, and its records are fragments.
    is_amend: bool,
    holds_translations: bool,
    /// What identifies the records that have neither an id nor a name.
    keys: Keys,
}

impl ChummerSchema {
    pub(crate) fn new(dialect: &'static str, layer: Option<Layer>) -> Self {
        let is_amend = layer == Some(Layer::Amend);
        Self { dialect, is_amend, holds_translations: false, keys: Keys::default() }
    }

    pub(crate) fn of(dataset: &Dataset) -> Self {
        Self {
            holds_translations: holds_translations(dataset),
            keys: Keys::learn(dataset.items().map(|record| &record.fields)),
            ..Self::new(dataset.dialect, Layer::of(dataset))
        }
    }

    /// The schema for making records of these `nodes`.
    pub(crate) fn for_reading<'a>(
        dialect: &'static str,
        nodes: impl Iterator<Item = &'a Node>,
    ) -> Self {
        Self { keys: Keys::learn(nodes), ..Self::new(dialect, None) }
    }

    /// Whether each choice of `mentor` must have a bonus: in SR4 and in the documented form.
    pub(crate) fn choices_need_a_bonus(&self, mentor: &Node) -> bool {
        !self.is_amend && (self.dialect == SR4 || mentor.child("category").is_some())
    }
}

impl Schema for ChummerSchema {
    fn model(&self) -> Model {
        Model::Markup
    }

    fn identify(&self, fields: &Node) -> Identity {
        if fields.name == DOCUMENT {
            return Identity::default();
        }
        let mut identity = self.identify_item(&[], fields);
        if identity.is_empty() {
            identity = self.keys.identify(fields);
        } else if identity.name.is_empty() && fields.child("name").is_none() {
            // Queries and tips have an id and no name, and nobody knows them by the id.
            let shown = ["display", "text"].iter().find_map(|name| fields.text_of(name));
            identity.name = shown.unwrap_or_default().into();
        }
        Identity::new(identity.id.trim(), identity.name)
    }

    fn traits(&self, path: &FieldPath<'_>) -> Traits {
        let (name, parent) = match *path {
            [.., parent, name] => (name, parent),
            _ => return Traits { keyed: !self.is_amend, ..Traits::default() },
        };
        let is_list = |name| is_effect_list(name) || LISTS.contains(&name);
        let is_element = !name.starts_with(['@', '#']);
        Traits {
            repeats: is_element
                && (is_list(parent) || is_list_of(parent, name) || REPEATING.contains(&name)),
            keyed: !self.is_amend && !is_list(name),
            wrapper: matches!(*path, [_, "choices"] | [_, "choices", "choice", "bonus"]),
        }
    }

    fn records_are_ordered(&self) -> bool {
        self.is_amend
    }

    fn usual_order(&self, path: &FieldPath<'_>) -> &[&str] {
        match *path {
            _ if self.is_amend => &[],
            [MENTOR] => &MENTOR_FIELDS,
            [MENTOR, "choices", "choice"] => &CHOICE_FIELDS,
            [MENTOR, .., "specificskill"] => {
                &["name", "bonus", "applytorating", "max", "condition"]
            }
            [DOCUMENT] => &["version", "categories", "mentors"],
            _ => &[],
        }
    }

    fn complete(&self, fields: &Node, before: Option<&Node>) -> Option<Node> {
        if fields.name != MENTOR || !self.choices_need_a_bonus(fields) {
            return None;
        }
        let mut completed = with_bonuses(fields, before).unwrap_or_else(|| fields.clone());
        if self.dialect == crate::SR4 {
            crate::sr4::put_in_order(&mut completed, before);
        }
        (completed != *fields).then_some(completed)
    }

    fn identify_item(&self, _: &FieldPath<'_>, item: &Node) -> Identity {
        let mut attributes = item.children().iter().take_while(|child| child.is_attribute());
        match (
            Identity::conventional(item),
            attributes.find(|attribute| attribute.name == "@xpathfilter"),
        ) {
            (identity, Some(filter)) if identity.is_empty() => Identity::new("", filter.text()),
            (identity, _) => identity,
        }
    }

    fn caption(&self, path: &FieldPath<'_>, field: &Node) -> Option<String> {
        let name = path.ends_with(&["choice"]).then(|| field.text_of("name"))??;
        Some(format!("choice \"{}\"", loreport_ir::wording::shorten(name)))
    }

    fn reference(&self, path: &FieldPath<'_>, nodes: &[&Node]) -> Option<Reference> {
        if self.holds_translations {
            Some(references::NOTHING)
        } else {
            references::declared(path, nodes)
        }
    }

    fn referred_to_as(&self, record: &Record) -> Identity {
        match record.fields.text_of("code") {
            Some(code) if record.kind() == "book" => Identity::new("", code),
            _ => record.identity.clone(),
        }
    }

    fn has_whole_records(&self) -> bool {
        !self.is_amend && !self.holds_translations
    }

    fn breakage(&self, old: &Record, new: Option<&Record>) -> Option<String> {
        let Some(new) = new else { return (!old.is_document()).then(|| "removed".to_owned()) };
        let choice_names = |record: &'_ Record| -> Vec<String> {
            let choices = record.fields.child("choices").map_or(&[][..], Node::children);
            choices.iter().filter_map(|choice| Some(choice.text_of("name")?.to_owned())).collect()
        };
        let referrers = match self.dialect {
            SR5 => "saved characters, translations and amend files",
            _ => "saved characters and translations",
        };
        let (was, now) = (&old.identity, &new.identity);
        if self.is_amend {
            None
        } else if !was.id.is_empty() && was.id != now.id {
            Some(format!("its id is no longer {}", was.id))
        } else if was.name != now.name && (was.id.is_empty() || old.fields.child("name").is_some())
        {
            Some(format!("{referrers} may still call it \"{}\"", was.name))
        } else {
            let remaining: foldhash::HashSet<_> = choice_names(new).into_iter().collect();
            let lost = choice_names(old).into_iter().find(|name| !remaining.contains(name))?;
            Some(format!("{referrers} may still refer to the choice \"{lost}\""))
        }
    }
}

/// A mentor with a bonus for each new choice that has none, if there is one.
fn with_bonuses(fields: &Node, before: Option<&Node>) -> Option<Node> {
    let old_choices =
        before.and_then(|fields| fields.child("choices")).map_or(&[][..], Node::children);
    let is_new_and_bare = |choice: &Node| {
        choice.name == "choice"
            && choice.child("bonus").is_none_or(|bonus| bonus.as_text() == Some(""))
            && !old_choices.contains(choice)
    };
    fields.child("choices")?.children().iter().find(|choice| is_new_and_bare(choice))?;
    let mut completed = fields.clone();
    let choices = completed.child_mut("choices")?.children_mut();
    for choice in choices.iter_mut().filter(|choice| is_new_and_bare(choice)) {
        choice.remove("bonus");
        let position = usual_position(&CHOICE_FIELDS, choice.children(), "bonus");
        let bonus = Node::map("bonus", [Node::leaf("selecttext", "")]);
        choice.children_mut().insert(position, bonus);
    }
    Some(completed)
}
