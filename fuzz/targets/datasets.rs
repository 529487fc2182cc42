//! Whole datasets of every format, `records` included, against the laws. This reaches each format's
//! reader and rules, the two little languages, the cell notation and XPath.

#![no_main]

mod input;
mod laws;

use loreport::MemoryFiles;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((extension, contents)) = input::split(data) else { return };
    let names = ["old", "new"].map(|stem| format!("{stem}.{extension}"));
    let mut files = MemoryFiles::new();
    for (name, content) in names.iter().zip(contents) {
        files.insert(name, content);
    }
    if laws::survives_carriers(&files, &names[0]) && laws::is_native(&files, &names[1]) {
        for (patched, goal) in laws::patched_both_ways(files, &names).iter().zip(contents) {
            assert_eq!(patched, goal);
        }
    }
});
