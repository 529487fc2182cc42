//! The typed view of a record that all games share.

use crate::Node;

/// Which field of the source a value was read from. It is the node's address, so it costs nothing
/// to take, and it means something only while the source dataset is borrowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place(usize);

impl From<&Node> for Place {
    fn from(node: &Node) -> Self {
        Self(std::ptr::from_ref(node).addr())
    }
}

/// A value and where it was read from. Only the value takes part in equality.
#[derive(Clone, Debug, Default)]
pub struct Sourced<T> {
    /// The value.
    pub value: T,
    /// Its field.
    pub place: Place,
}

impl<T> Sourced<T> {
    /// `value`, as read from `node`.
    pub fn new(value: impl Into<T>, node: &Node) -> Self {
        Self { value: value.into(), place: node.into() }
    }
}

impl<T: PartialEq> PartialEq for Sourced<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// Text and where it was read from.
pub type Text = Sourced<String>;

impl Text {
    /// The text of `node`, unless it is blank.
    pub fn of(node: &Node) -> Option<Self> {
        (!node.text().trim().is_empty()).then(|| Self::new(node.text(), node))
    }
}

/// One mentor, patron, effect, metaphysic or place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// The position of its record in the dataset.
    pub record: usize,
    /// Its name in each language.
    pub names: Vec<Name>,
    /// The group that it is filed under.
    pub category: Option<Text>,
    /// Free labels.
    pub tags: Vec<Text>,
    /// What it is or does.
    pub description: Option<Text>,
    /// What speaks against it.
    pub drawback: Option<Text>,
    /// The options that a player picks from, whether or not what they grant is understood.
    pub options: Vec<Choice>,
    /// The code of the book that it is printed in.
    pub book: Option<Text>,
    /// The page in that book.
    pub page: Option<Text>,
    /// What it makes better or worse.
    pub modifiers: Vec<Modifier>,
    /// What a character needs first.
    pub prerequisites: Option<Sourced<Prerequisites>>,
    /// The price of having it.
    pub cost: Option<Sourced<i64>>,
    /// The price of each further level.
    pub level_cost: Option<Sourced<i64>>,
    /// Where or to whom it is open.
    pub availability: Option<Sourced<Availability>>,
}

impl Entry {
    /// The name for a format that has room for one: the English one, or else the first.
    pub fn name(&self) -> Option<&Name> {
        self.names.iter().find(|name| name.is_english()).or(self.names.first())
    }

    /// The text of [`name`](Self::name).
    pub fn label(&self) -> &str {
        self.name().map_or("", |name| &name.text.value)
    }
}

/// A name in one language.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// A tag such as `de` or `de-DE`, if the format has them.
    pub locale: Option<String>,
    /// The name.
    pub text: Text,
}

impl Name {
    /// A name in a format that does not say which language it is in.
    pub fn plain(text: Text) -> Self {
        Self { locale: None, text }
    }

    /// The locale without its region.
    pub fn language(&self) -> Option<&str> {
        self.locale.as_deref()?.split(['-', '_']).next()
    }

    /// Whether the name is known to be English.
    pub fn is_english(&self) -> bool {
        self.language() == Some("en")
    }
}

/// A bonus or penalty to a skill, an attribute or a combat value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Modifier {
    /// What it acts on, in English, with the place of the whole modifier. The shared combat values
    /// are `Attack`, `Ranged`, `Parry`, `Dodge`, `Damage`, `Armor` and `Soak`.
    pub subject: Text,
    /// By how much, in the source game's own units, if the source says.
    pub amount: Option<i64>,
    /// When it applies, if not always.
    pub condition: Option<String>,
    /// The option that grants it, if the player has to pick.
    pub choice: Option<Choice>,
    /// The source format's word for this sort of modifier, with which it can write it again.
    pub form: &'static str,
    /// What the source means by it that no other game can say.
    pub remark: Option<&'static str>,
    /// The source's word for the subject, if the target's built-in map has replaced it.
    pub source_word: Option<String>,
}

impl Modifier {
    /// Whether it always applies.
    pub fn is_fixed(&self) -> bool {
        self.condition.is_none() && self.choice.is_none()
    }
}

/// One of several options, of which a player picks one.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Which set of options it is in, counted from 1.
    pub group: usize,
    /// What the option is called.
    pub label: Text,
}

/// What a character must have first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prerequisites {
    /// One of the needs is enough.
    pub is_any: bool,
    /// The needs. There is at least one.
    pub needs: Vec<Need>,
}

/// One thing that a character must have.
#[derive(Clone, Debug, PartialEq)]
pub struct Need {
    /// Its name.
    pub name: String,
    /// The lowest level that will do. Merely having it is level 1.
    pub level: u32,
}

/// The biomes or cultures that an entry is open to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Availability {
    /// It is open to all but these, and so to all if there are none.
    pub is_exclusion: bool,
    /// The biomes or cultures.
    pub among: Vec<Text>,
}
