//! What is known of the fields of metaphysics.

use loreport_ir::{DOCUMENT, Dataset, FieldPath, Identity, Model, Node, Schema, Traits};

use crate::field::{Field, is_blank};
use crate::mapping::Mapping;
use crate::prerequisites::{ALL, ANY, Requirements};
use crate::table::{CELL, COLUMN, TITLE};
use crate::xml::ENTRY_FIELD;
use crate::{METAPHYSIC, XML, books, cost, values};

/// The schema of one dataset.
pub(crate) struct UniForgeSchema {
    dialect: &'static str,
    /// The file's own mapping, with room for every field.
    mapping: Mapping,
    order: Vec<&'static str>,
}

impl UniForgeSchema {
    pub(crate) fn of(dataset: &Dataset) -> Self {
        let mut mapping = Mapping::for_writing(dataset);
        Field::all().for_each(|field| mapping.make_room(field, dataset.dialect));
        let fields = mapping.iter().flat_map(|(field, _)| mapping.held_with(field));
        let order = fields.map(Field::name).collect();
        Self { dialect: dataset.dialect, mapping, order }
    }
}

impl Schema for UniForgeSchema {
    fn model(&self) -> Model {
        Model::Markup
    }

    fn identify(&self, fields: &Node) -> Identity {
        let name = if fields.name == DOCUMENT { None } else { fields.text_of(Field::Name.name()) };
        Identity::new("", name.unwrap_or_default().trim())
    }

    fn traits(&self, path: &FieldPath<'_>) -> Traits {
        let repeats = match *path {
            [METAPHYSIC, _, ALL | ANY] | [DOCUMENT, ENTRY_FIELD] => true,
            [DOCUMENT, COLUMN | TITLE] | [DOCUMENT, TITLE, CELL] => self.dialect != XML,
            _ => false,
        };
        Traits { repeats, keyed: true, wrapper: false }
    }

    fn usual_order(&self, path: &FieldPath<'_>) -> &[&str] {
        if *path == [METAPHYSIC] { &self.order } else { &[] }
    }

    /// Types whatever was entered as the program shows it, such as a rate of `2/5`, by writing it
    /// and reading it again. A table has no empty fields.
    fn complete(&self, fields: &Node, _before: Option<&Node>) -> Option<Node> {
        let fields = Some(fields).filter(|fields| fields.name == METAPHYSIC)?;
        let mut given = fields.clone();
        for field in Field::all().filter(|field| field.is_number()) {
            split_in_two(&mut given, field);
        }
        let written = values::write(given.children(), &self.mapping).ok()?;
        let mut typed = values::read(written, &self.mapping);
        typed.retain(|field| self.dialect == XML || field.as_text() != Some(""));
        (typed != fields.children()).then(|| Node::map(METAPHYSIC, typed).at(fields.span))
    }

    fn describe(&self, path: &FieldPath<'_>, field: &Node) -> Option<String> {
        let [METAPHYSIC, _] = path else { return None };
        Some(Requirements::of(field)?.to_string())
    }

    fn explain(&self, path: &FieldPath<'_>, field: &Node) -> Option<String> {
        let words = match *path {
            [METAPHYSIC] if cost::is_vulnerability(field)? => "a vulnerability",
            [METAPHYSIC] => "a power",
            [METAPHYSIC, name] => match Field::named(name)? {
                Field::Prerequisites => {
                    return Requirements::of(field).map(|parsed| parsed.explain());
                }
                Field::Book => books::title(field.text())?,
                Field::RateAfter5 | Field::XpRateAfter5 if is_blank(field.text()) => {
                    "the same rate"
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(words.to_owned())
    }
}

/// Makes `2/5` in the first field of a pair into both fields, unless the second is given too.
fn split_in_two(fields: &mut Node, field: Field) -> Option<()> {
    let pair = crate::pair::FieldPair::of(field).filter(|pair| pair.0[0] == field)?;
    let position = fields.children().iter().position(|child| child.name == field.name())?;
    let whole = fields.children()[position].clone();
    let text = whole
        .as_text()
        .filter(|text| text.contains('/') && fields.child(pair.0[1].name()).is_none())?;
    let halves = pair.0.into_iter().zip(pair.split(field, text));
    let halves = halves.map(|(half, text)| Node::leaf(half.name(), text).at(whole.span));
    fields.children_mut().splice(position..=position, halves);
    Some(())
}
