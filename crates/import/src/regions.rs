//! Finds the tables on a sheet, side by side or one under the other, and the header of each.

use std::collections::BTreeSet;
use std::ops::Range;

use loreport_ir::headings::SEARCHED_ROWS;
use loreport_ir::wording::fold;

use crate::view::{ShownRow, Spot};

/// The headings that mean a part of the one above them, as `Type` does under `Damage`.
const PARTS: [&str; 10] =
    ["type", "typ", "art", "value", "wert", "capacity", "kapazität", "size", "on", "off"];

/// The rows of one table.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    /// Its titles, and the upper or lower half of a header in two rows.
    pub(crate) above: Vec<ShownRow>,
    /// It has no cells if the table has no header.
    pub(crate) header: ShownRow,
    pub(crate) body: Vec<ShownRow>,
}

/// What the finder knows of the target.
pub(crate) trait KnownWords {
    /// Whether `text` may head a field of any kind of record.
    fn is_heading(&self, text: &str) -> bool;
    /// Whether `text` may head the records' names.
    fn heads_names(&self, text: &str) -> bool;
    /// Whether `text` names a kind of record.
    fn names_kind(&self, text: &str) -> bool;
}

/// The tables among `lines`.
pub(crate) fn find(lines: &[ShownRow], words: &dyn KnownWords) -> Vec<Region> {
    let blocks = side_by_side(lines, words)
        .into_iter()
        .map(|columns| lines.iter().filter_map(|line| line.within(&columns)).collect());
    blocks.flat_map(|block| one_under_another(block, words)).collect()
}

/// `lines` as one table. `header` is the number of its header row if the user has said, or 0 for none.
pub(crate) fn whole(
    mut lines: Vec<ShownRow>,
    header: Option<u32>,
    words: &dyn KnownWords,
) -> Region {
    let position = match header {
        Some(number) => lines.iter().position(|line| line.index + 1 == number),
        None => lines
            .iter()
            .take(SEARCHED_ROWS)
            .position(|line| is_first_header(line, words))
            .or_else(|| plain_header(&lines, words)),
    };
    let Some(position) = position else { return Region { body: lines, ..Region::default() } };
    let body = lines.split_off(position + 1);
    let mut region = Region { header: lines.pop().unwrap_or_default(), above: lines, body };
    if header.is_none() {
        region.join_header_rows(words);
    }
    region
}

/// The columns of each block that empty columns set apart and that has a header with names of its own.
fn side_by_side(lines: &[ShownRow], words: &dyn KnownWords) -> Vec<Range<u32>> {
    let used: BTreeSet<_> =
        lines.iter().flat_map(|line| &line.spots).map(|spot| spot.column).collect();
    let used: Vec<_> = used.into_iter().collect();
    let (mut blocks, mut is_headed): (Vec<Range<u32>>, _) = (Vec::new(), false);
    for run in
        used.chunk_by(|left, right| left + 1 == *right).map(|run| run[0]..run[run.len() - 1] + 1)
    {
        let mut own = lines.iter().take(SEARCHED_ROWS).filter_map(|line| line.within(&run));
        let has_header = own.any(|line| {
            is_first_header(&line, words) && line.texts().any(|text| words.heads_names(text))
        });
        match blocks.last_mut() {
            Some(last) if !(has_header && is_headed) => last.end = run.end,
            _ => blocks.push(run),
        }
        is_headed |= has_header;
    }
    blocks
}

fn one_under_another(lines: Vec<ShownRow>, words: &dyn KnownWords) -> Vec<Region> {
    let (mut chunks, mut header, mut rows): (Vec<Vec<ShownRow>>, Option<ShownRow>, _) =
        (vec![Vec::new()], None, 0);
    for line in lines {
        let chunk = chunks.last_mut().expect("there is always a chunk");
        let previous = chunk.last();
        let follows_break = previous
            .is_some_and(|previous| previous.index + 1 < line.index || previous.lone().is_some());
        let is_header = match &header {
            None if rows < 2 => is_first_header(&line, words),
            None => follows_break && is_first_header(&line, words),
            // The header again starts a table only under the name of a kind, such as `Bioware`.
            Some(header) if header.texts().eq(line.texts()) => previous
                .and_then(ShownRow::lone)
                .is_some_and(|title| words.names_kind(title.text())),
            Some(header) => {
                rows > 0
                    && is_later_header(&line, header, previous.filter(|_| !follows_break), words)
            }
        };
        if is_header && (header.is_some() || rows >= 2) {
            let titles = chunk.iter().rev().take(2).take_while(|title| title.lone().is_some());
            // A lone cell that touches the rows above it, and not the header, is the last of those rows.
            let touches =
                |lower: &ShownRow| previous.is_some_and(|title| title.index + 1 == lower.index);
            let is_apart = |at: usize| at == 0 || chunk[at - 1].index + 1 < chunk[at].index;
            let first = (chunk.len() - titles.count()..chunk.len())
                .find(|at| is_apart(*at) || (*at + 1 == chunk.len() && touches(&line)));
            let titles = chunk.split_off(first.unwrap_or(chunk.len()));
            chunks.push(titles);
        }
        if is_header {
            (header, rows) = (Some(line.clone()), 0);
        } else {
            rows += usize::from(line.spots.len() > 1);
        }
        chunks.last_mut().expect("there is always a chunk").push(line);
    }
    let later = |(position, chunk): (usize, Vec<ShownRow>)| {
        let header = chunk
            .iter()
            .find(|line| position > 0 && line.lone().is_none())
            .map(|line| line.index + 1);
        let mut region = whole(chunk, header, words);
        if position > 0 {
            region.join_header_rows(words);
        }
        region
    };
    chunks.into_iter().enumerate().map(later).collect()
}

/// How many different cells of `line` are headings. A row with a number is no header.
fn headings(line: &ShownRow, words: &dyn KnownWords) -> usize {
    if line.texts().any(is_number) {
        return 0;
    }
    line.texts().filter(|text| words.is_heading(text)).collect::<BTreeSet<_>>().len()
}

fn is_number(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit()) && !text.contains(char::is_alphabetic)
}

fn is_first_header(line: &ShownRow, words: &dyn KnownWords) -> bool {
    let count = headings(line, words);
    count >= 2 && 3 * count >= line.spots.len()
}

/// Among records a header needs more to show for it, since a record may be called `Armor` or `Spirit`.
fn is_later_header(
    line: &ShownRow,
    earlier: &ShownRow,
    touching: Option<&ShownRow>,
    words: &dyn KnownWords,
) -> bool {
    let has_digit = |line: &ShownRow| {
        line.texts().any(|text| text.contains(|letter: char| letter.is_ascii_digit()))
    };
    let shared = line
        .texts()
        .filter(|text| earlier.texts().any(|heading| heading.eq_ignore_ascii_case(text)))
        .count();
    if line.spots.len() < 2
        || has_digit(line)
        || touching.is_some_and(|above| !has_digit(above) && shared == 0)
    {
        return false;
    }
    let starts_alike = line
        .texts()
        .next()
        .is_some_and(|first| fold(first) == "name" || earlier.texts().next() == Some(first));
    let count = headings(line, words);
    (count >= 2 && 2 * count > line.spots.len())
        || (starts_alike && touching.is_none() && count > 0)
}

/// The header where few of its words are known: the first row about as wide as the table, unless
/// that has numbers in it and so is a record.
fn plain_header(lines: &[ShownRow], words: &dyn KnownWords) -> Option<usize> {
    let first = || lines.iter().take(SEARCHED_ROWS);
    let widest = first().map(|line| line.spots.len()).max()?;
    let position = first().position(|line| 3 * line.spots.len() >= 2 * widest)?;
    let is_value = |text: &str| {
        is_number(text) || text.starts_with(|first: char| first.is_ascii_digit() || first == '+')
    };
    let line = &lines[position];
    (line.texts().any(|text| words.heads_names(text) && fold(text) == "name")
        || !line.texts().any(is_value))
    .then_some(position)
}

impl Region {
    /// Makes one header of two rows, of which the upper names groups of columns or the lower units.
    fn join_header_rows(&mut self, words: &dyn KnownWords) {
        let touches = |upper: &ShownRow, lower: &ShownRow| upper.index + 1 == lower.index;
        // A cell that is merged over both rows stands in both.
        let shares_cell = |lower: &ShownRow| {
            lower.spots.iter().any(|spot| self.header.text(spot.column) == spot.text())
        };
        let is_lower_half = |lower: &ShownRow| {
            let count = headings(lower, words);
            let leaves_first =
                self.header.spots.first().is_some_and(|first| lower.spot(first.column).is_none());
            touches(&self.header, lower)
                && count >= 2
                && 2 * count >= lower.spots.len()
                && (shares_cell(lower)
                    || leaves_first
                    || lower.spots.len() > self.header.spots.len())
        };
        if self.body.first().is_some_and(is_lower_half) {
            self.above.push(std::mem::replace(&mut self.header, self.body.remove(0)));
        }
        if let Some(upper) = self
            .above
            .last_mut()
            .filter(|upper| touches(upper, &self.header) && upper.spots.len() > 1)
        {
            for spot in self
                .header
                .spots
                .iter_mut()
                .filter(|spot| PARTS.contains(&fold(spot.text()).as_str()))
            {
                let group =
                    upper.spots.iter().rfind(|group| group.column <= spot.column).map(Spot::text);
                if let Some(group) = group.filter(|group| {
                    *group != spot.text() && words.is_heading(group) && !words.heads_names(group)
                }) {
                    *spot = Spot::new(spot.column, format!("{group} {}", spot.text()));
                }
            }
            upper.spots.retain(|spot| {
                match self.header.spots.binary_search_by_key(&spot.column, |own| own.column) {
                    Ok(at) => self.header.spots[at].text() != spot.text(),
                    Err(at) => {
                        self.header.spots.insert(at, spot.clone());
                        false
                    }
                }
            });
        }
        self.above.retain(|line| !line.spots.is_empty());
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &ShownRow> + Clone {
        self.above
            .iter()
            .chain([&self.header])
            .chain(&self.body)
            .filter(|line| !line.spots.is_empty())
    }

    /// The short text that stands alone above the header.
    pub(crate) fn title(&self) -> Option<&ShownRow> {
        self.above.iter().rfind(|line| line.lone().is_some())
    }
}
