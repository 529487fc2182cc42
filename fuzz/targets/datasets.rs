//! Whole datasets through the public library: nothing panics, every carrier gives a file back
//! (laws 1 and 2), and a diff patches both ways (law 4). This reaches each format's reader and
//! rules, the two little languages, the cell notation and XPath.

#![no_main]

mod input;

use loreport::{Colour, Data, DiffFormat, PatchOptions};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((extension, files)) = input::split(data) else { return };
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name).with_extension(extension));
    std::fs::write(&old, files[0]).unwrap();
    std::fs::write(&new, files[1]).unwrap();

    loreport::check(&[&old], &Default::default()).unwrap().to_text(Colour::Off);
    let Ok(data) = loreport::read(&old, &Default::default()) else { return };
    data.show(None, Colour::Off).unwrap();
    // A csv may be a carrier, and HTML is only imported, so neither need come back as it was.
    let is_carrier = |data: &Data| extension == "csv" && data.dialect() != "csv";
    if extension == "html" || is_carrier(&data) {
        return;
    }
    for proof in loreport::verify(&[&old], &Default::default()).unwrap() {
        let proof = proof.unwrap();
        assert!(proof.holds(), "{proof}");
    }

    if loreport::read(&new, &Default::default()).is_ok_and(|data| is_carrier(&data)) {
        return;
    }
    let Ok(diff) = loreport::diff(&old, &new, &Default::default()) else { return };
    diff.render(DiffFormat::Text, Colour::Off).unwrap();
    let patch = folder.path().join("patch.json");
    std::fs::write(&patch, diff.render(DiffFormat::Json, Colour::Off).unwrap()).unwrap();
    for (start, goal, reverse) in [(&old, files[1], false), (&new, files[0], true)] {
        let mut options = PatchOptions::default();
        options.reverse = reverse;
        assert_eq!(loreport::patch(start, &patch, "-", &options).unwrap().output, goal);
    }
});
