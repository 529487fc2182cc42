//! The same cells in each of Excel's file types.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Workbook};
use zip::write::SimpleFileOptions;

use super::read_workbook;
use crate::Look;

const EXPECTED: [&str; 5] = ["Wren", "50%", "12.5%", "7%", "0.5"];

fn first_row(bytes: &[u8]) -> Vec<String> {
    read_workbook(bytes).unwrap()[0].rows[0].texts().map(|(_, text)| text.to_owned()).collect()
}

#[test]
fn a_percentage_in_xlsx_is_what_it_shows() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Wren").unwrap();
    let numbers = [(0.5, "0%"), (0.125, "0.0 %"), (7.0, "0\"%\""), (0.5, "0.0")];
    for (column, (number, code)) in (1..).zip(numbers) {
        sheet.write_with_format(0, column, number, &Format::new().set_num_format(code)).unwrap();
    }
    assert_eq!(first_row(&workbook.save_to_buffer().unwrap()), EXPECTED);
}

/// LibreOffice 7.4 saved the fixture from a workbook like the one above.
#[test]
fn xls_is_read_with_its_percentages() {
    let bytes = include_bytes!("../../../../fixtures/import/percentages.xls");
    assert_eq!(first_row(bytes), EXPECTED);
}

fn assert_hides_the_second_row_and_column(bytes: &[u8]) -> Look {
    let look = read_workbook(bytes).unwrap().remove(0).look;
    for hidden in [&look.hidden_rows, &look.hidden_columns] {
        assert_eq!(Vec::from_iter(hidden.iter().cloned().flatten()), [1]);
    }
    look
}

/// LibreOffice 7.4 saved the fixture, whose A3 is struck out and whose C3 has the format `;;;`.
#[test]
fn xls_is_read_with_what_it_hides() {
    let look = assert_hides_the_second_row_and_column(include_bytes!(
        "../../../../fixtures/import/hidden.xls"
    ));
    assert_eq!(
        (Vec::from_iter(look.struck), Vec::from_iter(look.hidden_cells)),
        (vec![(2, 0)], vec![(2, 2)])
    );
}

/// No free program writes xlsb, so this puts the smallest one together from its records.
#[test]
fn xlsb_is_read_with_its_percentages_and_what_it_hides() {
    fn record(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
        let data = parts.concat();
        let kind = match kind {
            ..0x80 => vec![kind as u8],
            _ => vec![kind as u8 | 0x80, (kind >> 7) as u8],
        };
        [kind, vec![data.len() as u8], data].concat()
    }
    fn text(text: &str) -> Vec<u8> {
        let units = text.encode_utf16().flat_map(u16::to_le_bytes);
        (text.len() as u32).to_le_bytes().into_iter().chain(units).collect()
    }
    let style = |format: u8| record(0x2F, &[&[0, 0, format, 0], &[0; 12]]);
    let number = |column: u8, value: f64| {
        record(0x05, &[&[column, 0, 0, 0, column % 4, 0, 0, 0], &value.to_le_bytes()])
    };
    let workbook = [record(0x9C, &[&[0; 8], &text("r1"), &text("Totems")]), record(0x90, &[])];
    let styles = [
        record(0x267, &[&[2, 0, 0, 0]]),
        record(0x2C, &[&[164, 0], &text("0.0 %")]),
        record(0x2C, &[&[165, 0], &text("0\"%\"")]),
        style(10),
        record(0x269, &[&[4, 0, 0, 0]]),
        [0, 9, 164, 165].map(style).concat(),
    ];
    let sheet = [
        record(0x94, &[&[0; 16]]),
        record(0x3C, &[&[1, 0, 0, 0, 1, 0, 0, 0, 0, 9, 0, 0], &[0; 4], &[1, 0]]),
        record(0x91, &[]),
        record(0x00, &[&[0; 17]]),
        record(0x06, &[&[0; 8], &text("Wren")]),
        [number(1, 0.5), number(2, 0.125), number(3, 7.0), number(4, 0.5)].concat(),
        record(0x00, &[&[1], &[0; 10], &[0x10], &[0; 5]]),
        record(0x92, &[]),
    ];
    let relationships =
        r#"<Relationships><Relationship Id="r1" Target="worksheets/a.bin"/></Relationships>"#;
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in [
        ("xl/workbook.bin", [workbook.concat(), record(0x9D, &[]), record(0x84, &[])].concat()),
        ("xl/_rels/workbook.bin.rels", relationships.into()),
        ("xl/styles.bin", styles.concat()),
        ("xl/worksheets/a.bin", sheet.concat()),
    ] {
        archive.start_file(path, SimpleFileOptions::default()).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    let bytes = archive.finish().unwrap().into_inner();
    assert_eq!(first_row(&bytes), EXPECTED);
    assert_hides_the_second_row_and_column(&bytes);
}
