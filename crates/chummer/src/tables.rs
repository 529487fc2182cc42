//! The shapes of the game's own tables, so that a lone file is judged as well as one beside the game.
//!
//! `scripts/chummer_tables.py` makes `tables.tsv`, in which each kind is followed by its fields.

use std::sync::LazyLock;

/// One kind of record in one data file.
pub(crate) struct BuiltInShape {
    /// The stem of the file.
    pub(crate) file: &'static str,
    pub(crate) section: &'static str,
    pub(crate) kind: &'static str,
    /// In their usual order.
    pub(crate) fields: Vec<BuiltInField>,
}

pub(crate) struct BuiltInField {
    pub(crate) name: &'static str,
    pub(crate) is_always_present: bool,
    /// `number`, `formula`, `text`, `flag`, `tree`, or `list` and the path of an item.
    pub(crate) class: &'static str,
    /// The words that it chooses from.
    pub(crate) words: Vec<&'static str>,
}

#[derive(Default)]
pub(crate) struct Game {
    /// The main kind of each file comes first.
    pub(crate) shapes: Vec<BuiltInShape>,
    /// The active skills.
    pub(crate) skills: Vec<&'static str>,
    pub(crate) book_codes: Vec<&'static str>,
    /// In the order of the codes.
    pub(crate) book_titles: Vec<&'static str>,
}

/// What SR5 has.
pub(crate) static GAME: LazyLock<Game> = LazyLock::new(|| {
    let mut game = Game::default();
    for line in include_str!("tables.tsv").lines() {
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["kind", file, section, kind] => {
                game.shapes.push(BuiltInShape { file, section, kind, fields: Vec::new() })
            }
            ["field", name, presence, class, ref words @ ..] => {
                let field = BuiltInField {
                    name,
                    is_always_present: presence == "always",
                    class,
                    words: words.to_vec(),
                };
                game.shapes.last_mut().expect("a kind comes before its fields").fields.push(field);
            }
            ["skill", name] => game.skills.push(name),
            ["book", code, title] => {
                game.book_codes.push(code);
                game.book_titles.push(title);
            }
            _ => {}
        }
    }
    game
});

impl BuiltInShape {
    /// The shape of `kind` in `file`.
    pub(crate) fn of(file: &str, kind: &str) -> Option<&'static Self> {
        GAME.shapes.iter().find(|shape| shape.file == file && shape.kind == kind)
    }

    pub(crate) fn field(&self, name: &str) -> Option<&BuiltInField> {
        self.fields.iter().find(|field| field.name == name)
    }
}
