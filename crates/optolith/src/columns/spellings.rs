//! References and powers in plain words: `Perception`, `Spell 5`, `Dodge +1`.

use loreport_ir::columns::{EMPTY, Spelling, bad_cell, items};
use loreport_ir::{Diagnostic, Node, Value, wording};

use super::names::{self, KnownName};
use crate::dialect::Generation;
use crate::file_name::is_uuid;
use crate::terms::{Entity, Power, Referent, Subject, spell_word, word_in};
use crate::vocabulary::COMBAT_VALUES;

type CellResult<T = Value> = Result<T, Box<Diagnostic>>;

/// A list of references.
pub(super) struct References {
    targets: &'static [Referent],
    generation: Generation,
    names: Vec<KnownName>,
}

impl References {
    /// References that go by the game's fixed names.
    pub(super) fn new(targets: &'static [Referent], generation: Generation) -> Self {
        Self { targets, generation, names: names::fixed(targets, generation) }
    }

    pub(super) fn with_names(self, names: Vec<KnownName>) -> Self {
        Self { names, ..self }
    }

    /// The entries of a drop-down list: each id once, under its main name.
    pub(super) fn choices(&self) -> Vec<String> {
        let same_id =
            |one: &KnownName, other: &KnownName| (one.target, &one.id) == (other.target, &other.id);
        self.names.chunk_by(same_id).map(|names| names[0].shown()).collect()
    }

    fn write_one(&self, node: &Node) -> Option<String> {
        let reference = Entity::parse(node, self.targets, self.generation)?;
        self.words(&reference)
    }

    fn read_one(&self, text: &str) -> CellResult {
        Ok(self.reference(text)?.spell(self.generation))
    }

    /// A reference's name, or else its id, with a tag where it could point at several things.
    fn words(&self, reference: &Entity) -> Option<String> {
        let id = reference.id.scalar()?;
        let name = self.names.iter().find(|name| name.target == reference.target && name.id == id);
        Some(match name {
            Some(name) => name.shown(),
            None if self.targets.len() > 1 => format!("{} {id}", reference.target.tag()),
            None => id.to_owned(),
        })
    }

    /// What `text` refers to: an id, a name, or a name with its id in brackets.
    fn reference(&self, text: &str) -> CellResult<Entity> {
        let with_id = text.strip_suffix(')').and_then(|text| text.rsplit_once('('));
        let (name, by_id) = match with_id.and_then(|(name, id)| Some((name, self.by_id(id)?))) {
            Some((name, reference)) => (name.trim(), Some(reference)),
            None => ("", self.by_id(text)),
        };
        let named = self.by_name(if by_id.is_some() { name } else { text });
        match (by_id, &named[..]) {
            (Some(reference), []) => Ok(reference),
            (Some(reference), _) if named.contains(&reference) => Ok(reference),
            (Some(_), _) => {
                let problem = bad_cell(format!("the id in `{text}` is not that of {name}"));
                Err(problem.help("give the name alone, or the id alone").into())
            }
            (None, [only]) => Ok(only.clone()),
            (None, []) => Err(self.unknown(text).into()),
            (None, _) => {
                let problem = bad_cell(format!("more than one entry is called `{text}`"));
                Err(problem.help("add the id in brackets after the name").into())
            }
        }
    }

    fn by_id(&self, text: &str) -> Option<Entity> {
        let (tag, id) = text.split_once(' ').unwrap_or(("", text));
        let is_meant = |target: &&Referent| {
            target.tag().eq_ignore_ascii_case(tag) || (tag.is_empty() && self.targets.len() == 1)
        };
        Some(Entity { target: *self.targets.iter().find(is_meant)?, id: self.id(id.trim())? })
    }

    fn by_name(&self, text: &str) -> Vec<Entity> {
        let wanted = letters(text);
        let namesakes =
            self.names.iter().filter(|name| !wanted.is_empty() && letters(&name.text) == wanted);
        let reference =
            |name: &KnownName| Some(Entity { target: name.target, id: self.id(&name.id)? });
        let mut found: Vec<_> = namesakes.filter_map(reference).collect();
        found.dedup();
        found
    }

    fn id(&self, text: &str) -> Option<Value> {
        if self.generation == Generation::Tsondb {
            return is_uuid(text).then(|| text.into());
        }
        text.strip_suffix(".0").unwrap_or(text).parse::<i64>().ok().map(Value::from)
    }

    fn unknown(&self, text: &str) -> Diagnostic {
        let sorts = self.targets.iter().map(|target| target.key().replace('_', " "));
        let (sorts, shown) = (wording::series(sorts, "or"), wording::shorten(text));
        let example = if self.generation == Generation::Tsondb { "<UUID>" } else { "12" };
        let tag = if self.targets.len() > 1 {
            format!("{} ", self.targets[0].tag())
        } else {
            String::new()
        };
        bad_cell(format!("`{shown}` is no {sorts} that loreport knows"))
            .help(format!("give its id, as in `{tag}{example}`"))
            .suggest(text, self.names.iter().map(|name| name.text.as_str()))
    }
}

impl Spelling for References {
    fn write(&self, value: &Value) -> Option<String> {
        write_list(value, |item| self.write_one(item))
    }

    fn read(&self, cell: &str) -> CellResult {
        read_list(items(cell).map(|item| self.read_one(item)))
    }
}

/// A single reference.
pub(super) struct One(pub(super) References);

impl Spelling for One {
    fn write(&self, value: &Value) -> Option<String> {
        self.0.write_one(&Node::new("", value.clone()))
    }

    fn read(&self, cell: &str) -> CellResult {
        self.0.read_one(cell.trim())
    }
}

/// The word of an enumeration.
pub(super) struct EnumWord {
    pub(super) words: &'static [&'static str],
    pub(super) generation: Generation,
}

impl Spelling for EnumWord {
    fn write(&self, value: &Value) -> Option<String> {
        word_in(&Node::new("", value.clone()), self.generation).map(str::to_owned)
    }

    fn read(&self, cell: &str) -> CellResult {
        let known = position(self.words, cell).map(|index| self.words[index]);
        Ok(spell_word(known.unwrap_or(cell), self.generation))
    }
}

/// The powers of one level.
pub(super) struct Powers {
    /// What a power may raise or grant, besides a combat value.
    subjects: References,
}

impl Powers {
    pub(super) fn new(generation: Generation) -> Self {
        let targets = &[Referent::Advantage, Referent::Skill, Referent::Attribute];
        Self { subjects: References::new(targets, generation) }
    }

    fn write_one(&self, node: &Node) -> Option<String> {
        let Power { subject, amount, option } = Power::parse(node, self.subjects.generation)?;
        let (subject, is_advantage) = match subject {
            Subject::Entry(entry) => {
                (self.subjects.words(&entry)?, entry.target == Referent::Advantage)
            }
            Subject::Combat(value) => (value, false),
        };
        let amount = amount.map(|number| {
            if is_advantage { format!(" level {number}") } else { format!(" {number:+}") }
        });
        let option = option.map(|option| format!(" option {option}"));
        Some([Some(subject), amount, option].into_iter().flatten().collect())
    }

    fn read_one(&self, text: &str) -> CellResult {
        let (mut words, mut amount, mut option) =
            (Vec::from_iter(text.split_whitespace()), None, None);
        while let [.., before, last] = words[..]
            && let Ok(number) = last.parse()
        {
            let used = match before.to_lowercase().as_str() {
                _ if last.starts_with(['+', '-']) => amount.replace(number).map_or(1, |_| 0),
                "level" => amount.replace(number).map_or(2, |_| 0),
                "option" => option.replace(number).map_or(2, |_| 0),
                _ => 0,
            };
            if used == 0 {
                break;
            }
            words.truncate(words.len() - used);
        }
        let name = words.join(" ");
        let subject = match position(&COMBAT_VALUES, &name) {
            Some(index) => Subject::Combat(COMBAT_VALUES[index].to_owned()),
            None => Subject::Entry(
                self.subjects
                    .reference(&name)
                    .map_err(|problem| problem.suggest(&name, COMBAT_VALUES))?,
            ),
        };
        Ok(Power { subject, amount, option }.spell(self.subjects.generation))
    }
}

impl Spelling for Powers {
    fn write(&self, value: &Value) -> Option<String> {
        write_list(value, |item| self.write_one(item))
    }

    fn read(&self, cell: &str) -> CellResult {
        read_list(items(cell).map(|item| self.read_one(item)))
    }
}

/// The powers of all levels, one level a line.
pub(super) struct Levels(pub(super) Powers);

impl Spelling for Levels {
    fn write(&self, value: &Value) -> Option<String> {
        let line = |(level, number): (&Node, usize)| {
            Some(format!("level {number}: {}", self.0.write(&level.value)?))
        };
        Some(value.children().iter().zip(1..).map(line).collect::<Option<Vec<_>>>()?.join("\n"))
    }

    fn read(&self, cell: &str) -> CellResult {
        let lines = cell.lines().filter(|line| !line.trim().is_empty());
        read_list(lines.zip(1..).map(|(line, number)| match line.split_once(':') {
            None => self.0.read(line),
            Some((label, powers)) if label.trim().ends_with(&format!("{number}")) => {
                self.0.read(powers)
            }
            Some(_) => {
                Err(bad_cell(format!("line {number} must be that of level {number}")).into())
            }
        }))
    }
}

/// A tsondb file's name, as the UUID that it is.
pub(super) struct FileStem;

impl Spelling for FileStem {
    fn write(&self, value: &Value) -> Option<String> {
        value.scalar()?.strip_suffix(".json").map(str::to_owned)
    }

    fn read(&self, cell: &str) -> CellResult {
        if is_uuid(cell.trim()) {
            return Ok(format!("{}.json", cell.trim()).as_str().into());
        }
        let problem = bad_cell(format!("`{}` is not a UUID", wording::shorten(cell)));
        Err(problem.help("leave the cell blank, and the row gets one").into())
    }
}

fn write_list(value: &Value, write: impl Fn(&Node) -> Option<String>) -> Option<String> {
    let items = value.children().iter().map(write).collect::<Option<Vec<_>>>()?;
    Some(if items.is_empty() { EMPTY.to_owned() } else { items.join(", ") })
}

fn read_list(items: impl Iterator<Item = CellResult>) -> CellResult {
    Ok(Node::list("", items.collect::<CellResult<Vec<_>>>()?).value)
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

/// Where `typed` is among `words`, in any case and spacing.
fn position(words: &[&str], typed: &str) -> Option<usize> {
    let wanted = letters(typed);
    words
        .iter()
        .position(|word| *word == typed)
        .or_else(|| words.iter().position(|word| letters(word) == wanted))
}
