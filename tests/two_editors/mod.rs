//! Laws 5 to 8 on every format, and every command that brings two people's edits together.

mod games;
mod table;

use std::cell::Cell;
use std::collections::BTreeSet;

use loreport::layer::MakeOptions;
use loreport::{Colour, DiffFormat, Field, MergeOptions, Outcome, PatchOptions, Result};
use proptest::test_runner::TestRunner;

use self::games::Game;
use self::table::{Edit, Row, Table, edits, owner, values_in};
use crate::support::laws::{seeded, share};
use crate::support::memory::{Memory, options};

const CASES: u32 = 60;

/// A file that is no data, which their side changes.
const PICTURE: &str = "art/map.png";

/// Three versions of a table, saved as `base`, `ours` and `theirs`.
struct Versions {
    game: Game,
    tables: [Table; 3],
    memory: Memory,
}

/// Brings their edits into `ours`.
type Command = fn(&mut Versions) -> Result<Outcome>;

impl Versions {
    fn new(game: Game, [our_edits, their_edits]: [&[Edit]; 2]) -> Self {
        let base = Table::new();
        let tables = [base.clone(), base.edited(1, our_edits), base.edited(2, their_edits)];
        let mut memory = Memory::default();
        for (side, table) in ["base", "ours", "theirs"].into_iter().zip(&tables) {
            for (path, bytes) in (game.files)(table) {
                memory.write(&format!("{side}/{path}"), bytes);
            }
            memory
                .write(&format!("{side}/{PICTURE}"), if side == "theirs" { "new" } else { "old" });
        }
        Self { game, tables, memory }
    }

    fn dataset(&self, side: &str) -> String {
        format!("{side}/{}", self.game.entry)
    }

    fn merge(&mut self, [base, ours, theirs]: [String; 3], output: &str) -> Result<Outcome> {
        let options = options(|options: &mut MergeOptions| options.allow_errors = true);
        self.memory.run(|session| session.merge(base, ours, theirs, output, &options))
    }

    fn patch(&mut self, [base, ours, theirs]: [String; 3]) -> Result<Outcome> {
        let patch = self.memory.diff(&base, &theirs).render(DiffFormat::Json, Colour::Off).unwrap();
        self.memory.write("fix.json", patch);
        let options = options(|options: &mut PatchOptions| options.allow_errors = true);
        self.memory.run(|session| session.patch(&ours, "fix.json", &ours, &options))
    }

    /// Exports `base`, and types their values and names into the workbook.
    fn edit_in_workbook(&mut self, base: &str) {
        self.memory.convert(base, "book.xlsx");
        let [base, _, theirs] = &mut self.tables;
        let mut typed = base.clone();
        self.memory.edit_workbook("book.xlsx", |book| {
            let cells = book
                .sheets
                .iter_mut()
                .filter(|sheet| !sheet.is_hidden)
                .flat_map(|sheet| &mut sheet.rows);
            for cells in cells {
                let shown = values_in(&cells.join(" "));
                let Some(row) =
                    typed.rows.iter_mut().find(|row| shown.contains(&row.values[0].unwrap()))
                else {
                    continue;
                };
                let Some(edited) = theirs.version_of(row) else { continue };
                let mut pairs = vec![(row.name.to_owned(), edited.name.to_owned())];
                pairs.extend((0..2).map(|field| {
                    (
                        row.values[field].unwrap().to_string(),
                        edited.values[field].unwrap().to_string(),
                    )
                }));
                for cell in cells {
                    *cell =
                        pairs.iter().fold(cell.clone(), |text, (old, new)| text.replace(old, new));
                }
                row.values[..2].copy_from_slice(&edited.values[..2]);
            }
        });
        *theirs = typed;
    }

    fn import(&mut self, output: &str) -> Result<Outcome> {
        self.memory.try_convert("book.xlsx", output, |options| options.allow_errors = true)
    }

    fn make_layer(&mut self, copy: &str) -> Result<Outcome> {
        let options = options(|options: &mut MakeOptions| options.allow_errors = true);
        self.memory.run(|session| session.make_layer("base/mentors.xml", copy, "rules", &options))
    }

    /// The values of each record of `ours`.
    fn result(&self) -> Vec<BTreeSet<u32>> {
        fn text(field: Field<'_>) -> String {
            field
                .text()
                .map_or_else(|| field.fields().map(text).collect(), |text| format!("{text} "))
        }
        let data = self.memory.session().read(self.dataset("ours"), &Default::default()).unwrap();
        data.records()
            .map(|record| values_in(&record.fields().map(text).collect::<String>()))
            .collect()
    }

    /// Laws 7 and 8.
    fn assert_all_edits_are_in_place(&self) {
        let [base, ours, theirs] = self.tables.each_ref().map(Table::values);
        let wanted = &(&(&base & &ours) & &theirs) | &(&(&ours | &theirs) - &base);
        // Where a thing has a new name or id, it may be taken for a new one, and so be there twice.
        let [old, sides @ ..] = &self.tables;
        let is_renamed = |row: &&Row| {
            sides
                .iter()
                .filter_map(|side| side.version_of(row))
                .any(|new| (new.id, new.name) != (row.id, row.name))
        };
        let allowed = &wanted
            | &old.rows.iter().filter(is_renamed).flat_map(|row| row.values).flatten().collect();
        let records = self.result();
        let all: BTreeSet<_> = records.iter().flatten().copied().collect();
        assert!(wanted.is_subset(&all), "lost: {:?}", &wanted - &all);
        assert!(all.is_subset(&allowed), "brought back: {:?}", &all - &allowed);
        for values in records {
            assert!(
                values.iter().copied().map(owner).collect::<BTreeSet<_>>().len() <= 1,
                "{values:?} in one record"
            );
        }
    }
}

const SIDES: [&str; 3] = ["base", "ours", "theirs"];

const COMMANDS: [(&str, Command); 6] = [
    ("merge", |versions| {
        versions.merge(SIDES.map(|side| versions.dataset(side)), &versions.dataset("ours"))
    }),
    ("patch", |versions| versions.patch(SIDES.map(|side| versions.dataset(side)))),
    ("import", |versions| {
        versions.edit_in_workbook(&versions.dataset("base"));
        versions.import(&versions.dataset("ours"))
    }),
    ("merge of folders", |versions| {
        let outcome = versions.merge(SIDES.map(str::to_owned), "ours")?;
        assert_eq!(versions.memory.read(&format!("ours/{PICTURE}")), "new");
        Ok(outcome)
    }),
    ("patch of a folder", |versions| {
        let outcome = versions.patch(SIDES.map(str::to_owned))?;
        assert!(crate::support::said(&outcome.notes).contains(PICTURE));
        Ok(outcome)
    }),
    ("import of a folder", |versions| {
        versions.edit_in_workbook("base");
        versions.import("ours")
    }),
];

fn check(game: Game, commands: &[(&str, Command)]) {
    for (name, command) in commands {
        let done = Cell::new(0);
        let run = |(ours, theirs): (Vec<Edit>, Vec<Edit>)| {
            // A patch knows only the records that it changes. To it, a row under the name of one that is gone
            // is that one, edited.
            let is_beyond_patch = ours.iter().any(|edit| matches!(edit, Edit::TakeName(..)));
            if name.contains("patch") && is_beyond_patch {
                return Ok(());
            }
            let mut versions = Versions::new(game, [&ours, &theirs]);
            let before = versions.result();
            match command(&mut versions) {
                Ok(_) => {
                    done.set(done.get() + 1);
                    versions.assert_all_edits_are_in_place();
                }
                Err(error) => {
                    assert!(
                        error.findings().any(|problem| problem.code().ends_with("conflict")),
                        "{error}"
                    );
                    assert_eq!(versions.result(), before);
                }
            }
            Ok(())
        };
        let cases = if name.contains("import") { CASES / 4 } else { CASES };
        TestRunner::new(seeded(cases))
            .run(&(edits(), edits()), run)
            .unwrap_or_else(|failure| panic!("{name}: {failure}"));
        // Calling everything a conflict would keep the laws too.
        assert!(done.get() * 2 >= share(cases), "{name} was done {} times", done.get());
    }
}

#[test]
fn mentors() {
    check(games::CHUMMER, &COMMANDS);
}

#[test]
fn layers() {
    let make: Command = |versions| {
        versions.make_layer("ours/mentors.xml").unwrap();
        versions.edit_in_workbook("base/mentors.xml");
        versions.make_layer("book.xlsx")?;
        let force = options(|options: &mut loreport::layer::ApplyOptions| options.force = true);
        versions.memory.run(|session| {
            session.apply_layers("base/mentors.xml", &["rules"], "ours/mentors.xml", &force)
        })
    };
    check(games::CHUMMER, &[("import into a layer", make)]);
}

#[test]
fn metaphysics() {
    check(games::UNIFORGE, &COMMANDS);
}

#[test]
fn patrons() {
    check(games::OPTOLITH, &COMMANDS);
}

#[test]
fn places() {
    check(games::POI, &COMMANDS);
}

#[test]
fn effect_lists() {
    check(games::EFFECT_LIST, &COMMANDS);
}

#[test]
fn modules() {
    check(games::MODULE, &COMMANDS);
}

#[test]
fn json_records() {
    check(games::JSON, &COMMANDS);
}

#[test]
fn yaml_records() {
    check(games::YAML, &COMMANDS);
}
