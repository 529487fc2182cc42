//! Zip archives, as modules and as workbooks: nothing panics, and an edit of a module reads back.
//!
//! A changed byte in a real archive fails its checksum and reaches no further. So an input that is
//! no archive is packed first: it lists members divided by `~~~`, each with its name on a line.

#![no_main]

use std::io::{Cursor, Write};

use loreport::{Colour, ConvertOptions, MemoryFiles, Session};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const EDITED: &str = r#"<root version="4"><effects><id-00001><label type="string">Zed [Pace -9]</label>
</id-00001></effects></root>"#;

fn pack(listing: &str) -> Option<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in listing.split("~~~").filter_map(|member| member.split_once('\n')) {
        writer.start_file(name, stored).ok()?;
        writer.write_all(content.as_bytes()).ok()?;
    }
    Some(writer.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let archive =
        if data.starts_with(b"PK") { Some(data.to_vec()) } else { pack(&String::from_utf8_lossy(data)) };
    let Some(archive) = archive else { return };
    let mut files = MemoryFiles::new();
    files.insert("a.mod", archive.clone());
    files.insert("a.xlsx", archive);
    files.insert("edited.xml", EDITED);
    let session = Session::new(&files);
    for name in ["a.mod", "a.xlsx"] {
        if let Ok(findings) = session.check(&[name], &Default::default()) {
            findings.to_text(Colour::Off);
        }
    }

    let mut options = ConvertOptions::default();
    options.force = true;
    let Ok(plan) = session.convert("edited.xml", "a.mod", &options) else { return };
    plan.commit_to_memory(&mut files).unwrap();
    let session = Session::new(&files);
    let module = session.read("a.mod", &Default::default()).unwrap();
    assert!(session.show(&module, None, Colour::Off).unwrap().contains("Zed"));
});
