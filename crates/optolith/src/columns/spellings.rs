//! References and powers in plain words: `Perception`, `Spell 5`, `Dodge +1`.

use loreport_ir::columns::{EMPTY, Spelling, bad_cell, items};
use loreport_ir::{Diagnostic, Node, Value, wording};

use crate::dialect::Generation;
use crate::file_name::is_uuid;
use crate::terms::{Power, Reference, Subject, Target, spell_word, word_in};
use crate::vocabulary::{ATTRIBUTES, COMBAT_VALUES, SKILLS, name_in};

type Read<T = Value> = Result<T, Box<Diagnostic>>;

/// A list of references.
pub(super) struct References {
    pub(super) targets: &'static [Target],
    pub(super) generation: Generation,
}

impl References {
    fn write_one(&self, node: &Node) -> Option<String> {
        let reference = Reference::parse(node, self.targets, self.generation)?;
        words(&reference, self.targets.len() > 1)
    }

    fn read_one(&self, text: &str) -> Read {
        Ok(reference(text, self.targets, self.generation)?.spell(self.generation))
    }
}

impl Spelling for References {
    fn write(&self, value: &Value) -> Option<String> {
        write_list(value, |item| self.write_one(item))
    }

    fn read(&self, cell: &str) -> Read {
        read_list(items(cell).map(|item| self.read_one(item)))
    }
}

/// A single reference.
pub(super) struct One(pub(super) References);

impl Spelling for One {
    fn write(&self, value: &Value) -> Option<String> {
        self.0.write_one(&Node::new("", value.clone()))
    }

    fn read(&self, cell: &str) -> Read {
        self.0.read_one(cell.trim())
    }
}

/// The word of an enumeration.
pub(super) struct Word {
    pub(super) words: &'static [&'static str],
    pub(super) generation: Generation,
}

impl Spelling for Word {
    fn write(&self, value: &Value) -> Option<String> {
        word_in(&Node::new("", value.clone()), self.generation).map(str::to_owned)
    }

    fn read(&self, cell: &str) -> Read {
        let known = position(self.words, cell).map(|index| self.words[index]);
        Ok(spell_word(known.unwrap_or(cell), self.generation))
    }
}

/// The powers of one level.
pub(super) struct Powers(pub(super) Generation);

impl Powers {
    fn write_one(&self, node: &Node) -> Option<String> {
        let Power { subject, amount, option } = Power::parse(node, self.0)?;
        let (subject, is_advantage) = match subject {
            Subject::Entry(entry) => (words(&entry, true)?, entry.target == Target::Advantage),
            Subject::Combat(value) => (value, false),
        };
        let amount =
            amount.map(|it| if is_advantage { format!(" level {it}") } else { format!(" {it:+}") });
        let option = option.map(|option| format!(" option {option}"));
        Some([Some(subject), amount, option].into_iter().flatten().collect())
    }

    fn read_one(&self, text: &str) -> Read {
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
        let targets = [Target::Advantage, Target::Skill, Target::Attribute];
        let subject = match position(&COMBAT_VALUES, &name) {
            Some(index) => Subject::Combat(COMBAT_VALUES[index].to_owned()),
            None => Subject::Entry(
                reference(&name, &targets, self.0)
                    .map_err(|it| it.suggest(&name, COMBAT_VALUES))?,
            ),
        };
        Ok(Power { subject, amount, option }.spell(self.0))
    }
}

impl Spelling for Powers {
    fn write(&self, value: &Value) -> Option<String> {
        write_list(value, |item| self.write_one(item))
    }

    fn read(&self, cell: &str) -> Read {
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

    fn read(&self, cell: &str) -> Read {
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

    fn read(&self, cell: &str) -> Read {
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

fn read_list(items: impl Iterator<Item = Read>) -> Read {
    Ok(Node::list("", items.collect::<Read<Vec<_>>>()?).value)
}

/// The names of what `target` numbers, where they are public.
fn names(target: Target) -> &'static [&'static str] {
    match target {
        Target::Skill => &SKILLS,
        Target::Attribute => &ATTRIBUTES,
        _ => &[],
    }
}

/// A reference's name, or else its id, which `needs_tag` where it could point at several things.
fn words(reference: &Reference, needs_tag: bool) -> Option<String> {
    let name = reference.number().and_then(|number| name_in(names(reference.target), number));
    let id = reference.id.scalar()?;
    Some(match name {
        Some(name) => name.to_owned(),
        None if needs_tag => format!("{} {id}", reference.target.tag()),
        None => id.to_owned(),
    })
}

fn reference(text: &str, targets: &[Target], generation: Generation) -> Read<Reference> {
    let has_numbers = generation != Generation::Tsondb;
    let names = |target| if has_numbers { names(target) } else { &[] };
    let id = |text: &str| match text.strip_suffix(".0").unwrap_or(text).parse::<i64>() {
        Ok(number) if has_numbers => Some(Value::from(number)),
        _ => (!has_numbers && is_uuid(text)).then(|| text.into()),
    };
    let (tag, rest) = text.split_once(' ').unwrap_or(("", text));
    let found = targets.iter().find_map(|&target| {
        let is_meant =
            target.tag().eq_ignore_ascii_case(tag) || (tag.is_empty() && targets.len() == 1);
        let by_name = || position(names(target), text).map(|index| Value::from(index as i64 + 1));
        Some(Reference { target, id: id(rest.trim()).filter(|_| is_meant).or_else(by_name)? })
    });
    found.ok_or_else(|| {
        let sorts = wording::series(targets.iter().map(|it| it.key().replace('_', " ")), "or");
        let example = if has_numbers { "12" } else { "<UUID>" };
        let tag = if targets.len() > 1 { format!("{} ", targets[0].tag()) } else { String::new() };
        let known = targets.iter().flat_map(|&target| names(target)).copied();
        let problem =
            bad_cell(format!("`{}` is no {sorts} that loreport knows", wording::shorten(text)));
        problem.help(format!("give its id, as in `{tag}{example}`")).suggest(text, known).into()
    })
}

/// Where `typed` is among `words`, in any case and spacing.
fn position(words: &[&str], typed: &str) -> Option<usize> {
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let wanted = letters(typed);
    words
        .iter()
        .position(|word| *word == typed)
        .or_else(|| words.iter().position(|it| letters(it) == wanted))
}
