//! What a sheet shows and hides, beyond the values of its cells. Only someone's own table is read by it.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

/// Rows and columns count from 0, and a cell is its row and its column.
#[derive(Clone, Debug, Default)]
pub struct Look {
    /// Whether the whole sheet is hidden.
    pub is_hidden: bool,
    /// The rows that are hidden, other than by a filter.
    pub hidden_rows: Vec<Range<u32>>,
    /// The columns that are hidden.
    pub hidden_columns: Vec<Range<u32>>,
    /// The rows and the columns of each merged cell.
    pub merged: Vec<[Range<u32>; 2]>,
    /// The cells that are struck out.
    pub struck: HashSet<(u32, u32)>,
    /// The cells that are struck out in part, each with the text that stands and the rest.
    pub corrected: HashMap<(u32, u32), [String; 2]>,
    /// The cells whose number format shows nothing.
    pub hidden_cells: HashSet<(u32, u32)>,
    /// The number cells that text could be taken for something else in, each as it is shown: `2.375`, `4P`.
    pub numbers: HashMap<(u32, u32), String>,
    /// How many cells each row of delimited text has, the empty ones too.
    pub widths: HashMap<u32, u32>,
}

/// A stretch of a cell's text in one font.
#[derive(Clone, Debug, Default)]
pub(crate) struct FontRun {
    pub(crate) text: String,
    /// Whether it is struck out, unless it leaves that to the cell.
    pub(crate) is_struck: Option<bool>,
}

impl Look {
    /// Whether any cell may be out of sight or struck out.
    pub fn hides_anything(&self) -> bool {
        self.is_hidden
            || !(self.hidden_rows.is_empty()
                && self.hidden_columns.is_empty()
                && self.hidden_cells.is_empty()
                && self.corrected.is_empty()
                && self.struck.is_empty())
    }

    /// Notes a cell whose text has these `runs`, once it is known whether its own style strikes it out.
    pub(crate) fn add_runs(&mut self, cell: (u32, u32), runs: &[FontRun]) {
        let (is_struck, mut parts) = (self.struck.remove(&cell), [String::new(), String::new()]);
        for run in runs {
            parts[usize::from(run.is_struck.unwrap_or(is_struck))] += &run.text;
        }
        match parts.each_ref().map(|part| part.trim().is_empty()) {
            [_, true] => {}
            [true, false] => _ = self.struck.insert(cell),
            [false, false] => _ = self.corrected.insert(cell, parts),
        }
    }
    /// Notes a number cell whose value reads `text`, and which shows `before` and `after` around it.
    pub(crate) fn add_number(&mut self, cell: (u32, u32), text: &str, [before, after]: [&str; 2]) {
        // A currency is no part of a value, where the `P` of a damage code is.
        let kept = |part: &'_ str| {
            let is_meant = part.contains(|letter: char| letter.is_alphabetic() || letter == '+')
                && !part.contains(['¥', '$', '€', '£']);
            if is_meant { part.to_owned() } else { String::new() }
        };
        let shown = [kept(before), text.to_owned(), kept(after)].concat();
        if shown != text || text.contains('.') {
            self.numbers.insert(cell, shown.trim().to_owned());
        }
    }
}

/// What the number format `code` shows before and after `number`, other than its minus sign.
pub(crate) fn affixes(code: &str, number: f64) -> [String; 2] {
    let sections: Vec<_> = code.split(';').collect();
    let wanted = if number < 0.0 {
        1
    } else if number == 0.0 {
        2
    } else {
        0
    };
    let section = sections.get(wanted).unwrap_or(&sections[0]).replace("General", "0");
    let (mut parts, mut side, mut letters) = ([String::new(), String::new()], 0, section.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '"' => parts[side].extend(letters.by_ref().take_while(|letter| *letter != '"')),
            '\\' => parts[side].extend(letters.next()),
            '[' => _ = letters.find(|letter| *letter == ']'),
            '_' | '*' => _ = letters.next(),
            '0' | '#' | '?' => side = 1,
            'E' => break,
            '+' | ' ' => parts[side].push(letter),
            _ if letter.is_alphabetic() => parts[side].push(letter),
            _ => {}
        }
    }
    parts[0].retain(|letter| letter != '-' && (letter != '+' || number >= 0.0));
    if side == 0 { Default::default() } else { parts }
}

/// A column's number from its letters, and the row's from the digits after them if there are any.
fn parse_cell(name: &str) -> Option<(u32, Option<u32>)> {
    let name = name.trim().replace('$', "").to_ascii_uppercase();
    let (letters, digits) =
        name.split_at(name.find(|letter: char| !letter.is_ascii_uppercase()).unwrap_or(name.len()));
    let column = letters.bytes().try_fold(0_u32, |column, letter| {
        column.checked_mul(26)?.checked_add(u32::from(letter - b'A') + 1)
    })?;
    let row =
        if digits.is_empty() { None } else { Some(digits.parse::<u32>().ok()?.checked_sub(1)?) };
    Some((column.checked_sub(1)?, row))
}

/// The rows and the columns of a range such as `A5:F20`. `A5:F` goes on to the last row.
pub fn parse_range(range: &str) -> Option<[Range<u32>; 2]> {
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    let [(left, top), (right, bottom)] = [parse_cell(first)?, parse_cell(last)?];
    let ranges = [
        top.unwrap_or(0)..bottom.map_or(u32::MAX, |bottom| bottom + 1),
        left..right.saturating_add(1),
    ];
    ranges.iter().all(|range| !range.is_empty()).then_some(ranges)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_its_letter_and_its_sign_but_no_currency() {
        for (code, number, expected) in [
            ("0\"P\"", 4.0, "4P"),
            ("0\\R", 12.0, "12R"),
            ("+0;-0;0", 2.0, "+2"),
            ("\"F\"\\+0;\"F\"\\-0", -3.0, "F-3"),
            ("#,##0.0\" ¥\"", 2.5, "2.5"),
            ("[$¥-411]#,##0.0", 2.5, "2.5"),
        ] {
            let mut look = Look::default();
            look.add_number(
                (0, 0),
                &number.to_string(),
                affixes(code, number).each_ref().map(String::as_str),
            );
            assert_eq!(look.numbers[&(0, 0)], expected, "{code}");
        }
    }
}
