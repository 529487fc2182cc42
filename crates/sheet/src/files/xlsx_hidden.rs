//! Finds the hidden rows and columns of an xlsx sheet, which calamine does not give.

use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::attribute;
use crate::look::{Look, parse_range};

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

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
            let is_hidden = || matches!(attribute(tag, "hidden").as_deref(), Some("1" | "true"));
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
    Some(())
}

/// The id and the path of each part that the one at `path` refers to.
fn related(archive: &mut Archive<'_>, path: &str) -> Vec<(String, String)> {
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

fn each_tag(archive: &mut Archive<'_>, path: &str, visit: &mut dyn FnMut(&str, &BytesStart<'_>)) {
    let Ok(part) = archive.by_name(path) else { return };
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(part)), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => visit(tag.local_name().as_ref(), &tag),
            Ok(Event::Eof) | Err(_) => return,
            _ => {}
        }
    }
}
