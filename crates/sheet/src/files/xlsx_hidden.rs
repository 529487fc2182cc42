//! Finds the hidden rows and columns and the struck-out words of an xlsx sheet, which calamine does not give.

use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::attribute;
use crate::look::{FontRun, Look, parse_range};

type Package<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Adds to `look` what the sheet of this name hides. Whether a file is sound is for calamine to say.
pub(super) fn read(bytes: &[u8], sheet: &str, look: &mut Look) -> Option<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut id = None;
    each_tag(&mut archive, "xl/workbook.xml", &mut |name, tag| {
        if name == "sheet" && attribute(tag, "name").as_deref() == Some(sheet) {
            id = attribute(tag, "r:id");
        }
    });
    let (_, path) = related(&mut archive, "xl/workbook.xml")
        .into_iter()
        .find(|(own, _)| Some(own) == id.as_ref())?;
    let tables = related(&mut archive, &path)
        .into_iter()
        .map(|(_, path)| path)
        .filter(|path| path.contains("/tables/"));
    let (mut row, mut filter, mut filtered) = (0, None, Vec::new());
    for part in tables.chain([path.clone()]) {
        each_tag(&mut archive, &part, &mut |name, tag| {
            let number = |name| attribute(tag, name)?.parse::<u32>().ok();
            let is_hidden = || {
                let size = attribute(tag, "ht").or_else(|| attribute(tag, "width"));
                matches!(attribute(tag, "hidden").as_deref(), Some("1" | "true"))
                    || size.is_some_and(|size| size.parse() == Ok(0.0))
            };
            match name {
                "row" => {
                    row = number("r").unwrap_or(row + 1).clamp(1, u32::MAX - 1);
                    look.hidden_rows.extend(is_hidden().then(|| row - 1..row));
                }
                "col" if is_hidden() => look.hidden_columns.extend(
                    number("min").zip(number("max")).map(|(min, max)| min.saturating_sub(1)..max),
                ),
                "autoFilter" => {
                    filter = attribute(tag, "ref").and_then(|range| parse_range(&range))
                }
                "filterColumn" => filtered.extend(filter.clone().map(|[rows, _]| rows)),
                _ => {}
            }
        });
    }
    look.hidden_rows.retain(|hidden| !filtered.iter().any(|rows| rows.contains(&hidden.start)));
    read_runs(&mut archive, &path, look);
    Some(())
}

/// Adds the cells of the sheet at `path` whose text has several fonts.
fn read_runs(archive: &mut Package<'_>, path: &str, look: &mut Look) {
    let (mut shared, mut runs) = (Vec::new(), Runs::default());
    each_event(archive, "xl/sharedStrings.xml", &mut |event| {
        runs.follow(event);
        if matches!(event, Event::End(tag) if tag.local_name().as_ref() == "si") {
            shared.push(std::mem::take(&mut runs.done));
        }
    });
    let (mut cell, mut is_shared) = (None, false);
    each_event(archive, path, &mut |event| {
        runs.follow(event);
        match event {
            Event::Start(tag) if tag.local_name().as_ref() == "c" => {
                cell = attribute(tag, "r").and_then(|name| parse_range(&name));
                is_shared = attribute(tag, "t").as_deref() == Some("s");
            }
            Event::Text(text) if is_shared => {
                let position = text.trim().parse::<usize>().ok();
                runs.done
                    .extend(position.and_then(|at| shared.get(at)).into_iter().flatten().cloned());
            }
            Event::End(tag) if tag.local_name().as_ref() == "c" => {
                if let Some([rows, columns]) = cell.take().filter(|_| !runs.done.is_empty()) {
                    look.add_runs((rows.start, columns.start), &runs.done);
                }
                (runs, is_shared) = (Runs::default(), false);
            }
            _ => {}
        }
    });
}

/// The runs of the text that is being read.
#[derive(Default)]
struct Runs {
    done: Vec<FontRun>,
    open: Option<FontRun>,
    is_in_text: bool,
}

impl Runs {
    fn follow(&mut self, event: &Event<'_>) {
        match (event, &mut self.open) {
            (Event::Start(tag), open) => match (tag.local_name().as_ref(), open) {
                ("r", open) => *open = Some(FontRun::default()),
                ("rPr", Some(run)) => run.is_struck = Some(false),
                ("strike", Some(run)) => {
                    run.is_struck =
                        Some(!matches!(attribute(tag, "val").as_deref(), Some("0" | "false")));
                }
                (name, _) => self.is_in_text = name == "t",
            },
            (Event::End(tag), open) => {
                self.is_in_text = false;
                self.done.extend(open.take_if(|_| tag.local_name().as_ref() == "r"));
            }
            (Event::Text(text), Some(run)) if self.is_in_text => run.text += &text.xml10_content(),
            (Event::GeneralRef(name), Some(run)) if self.is_in_text => {
                run.text +=
                    &quick_xml::escape::unescape(&format!("&{};", &**name)).unwrap_or_default();
            }
            _ => {}
        }
    }
}

/// The id and the path of each part that the one at `path` refers to.
fn related(archive: &mut Package<'_>, path: &str) -> Vec<(String, String)> {
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    let mut found = Vec::new();
    each_tag(archive, &format!("{folder}/_rels/{name}.rels"), &mut |_, tag| {
        let path = attribute(tag, "Target").map(|target| {
            match (target.strip_prefix('/'), target.strip_prefix("../")) {
                (Some(from_top), _) => from_top.to_owned(),
                (_, Some(from_above)) => format!("xl/{from_above}"),
                _ => format!("{folder}/{target}"),
            }
        });
        found.extend(attribute(tag, "Id").zip(path));
    });
    found
}

fn each_tag(archive: &mut Package<'_>, path: &str, visit: &mut dyn FnMut(&str, &BytesStart<'_>)) {
    each_event(archive, path, &mut |event| {
        if let Event::Start(tag) = event {
            visit(tag.local_name().as_ref(), tag);
        }
    });
}

fn each_event(archive: &mut Package<'_>, path: &str, visit: &mut dyn FnMut(&Event<'_>)) {
    let Ok(part) = archive.by_name(path) else { return };
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Eof) | Err(_) => return,
            Ok(event) => visit(&event),
        }
    }
}
