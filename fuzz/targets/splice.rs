//! Every parser and splicer against laws 1 and 2: a file comes back from its layout, and the data
//! of any other file can be written onto it.

#![no_main]

mod input;

use loreport_ir::Syntax;
use loreport_syntax::{Layout, Parsed, Source, Style, write};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((extension, files)) = input::split(data) else { return };
    let syntax = match extension {
        "xml" => Syntax::Xml,
        "json" => Syntax::Json,
        "yml" => Syntax::Yaml,
        "txt" => Syntax::Lines,
        "csv" => Syntax::Table,
        _ => Syntax::Html,
    };
    let parse = |bytes: &[u8]| Parsed::new(syntax, Source::decode(bytes.to_vec()).ok()?, 0).ok();
    let [Some(file), Some(other)] = files.map(parse) else { return };
    if syntax == Syntax::Html {
        return;
    }
    let style = file.style(Style::default());
    let (layout, lines) = Layout::of(&file, &file.root, style.clone(), &|name| name.len() % 2 == 0);
let comments: Vec<_> = lines.into_iter().map(|line| line.text).collect();
let template = layout.template(&file.root, &comments).unwrap();
    let back = write(syntax, &file.root, Some(&template), &style).unwrap();
    assert_eq!(back.source.bytes().unwrap(), files[0]);
    write(syntax, &other.root, None, &Style::default()).unwrap();
    if let Err(error) = write(syntax, &other.root, Some(&file), &style) {
        panic!("{error}\n{}", file.splice(&other.root, &style));
    }
});
