//! The laws as an oracle, on files in memory. Whatever the input, nothing may panic.

use loreport::{Colour, DiffFormat, MemoryFiles, PatchOptions, Session};

/// Whether `name` is one of a format's own files. A csv may be a carrier, and HTML is only imported,
/// so neither need come back as it was.
pub fn is_native(files: &MemoryFiles, name: &str) -> bool {
    let Ok(data) = Session::new(files).read(name, &Default::default()) else { return false };
    !name.ends_with(".html") && (!name.ends_with(".csv") || data.dialect() == "csv")
}

/// Checks and shows `name`. If it is native, every carrier must give it back (laws 1 and 2).
pub fn survives_carriers(files: &MemoryFiles, name: &str) -> bool {
    let session = Session::new(files);
    if let Ok(findings) = session.check(&[name], &Default::default()) {
        findings.to_text(Colour::Off);
    }
    let Ok(data) = session.read(name, &Default::default()) else { return false };
    session.show(&data, None, Colour::Off).unwrap();
    if !is_native(files, name) {
        return false;
    }
    for proof in session.verify(&[name], &Default::default()).unwrap() {
        let proof = proof.unwrap();
        assert!(proof.holds(), "{proof}");
    }
    true
}

/// What patching with the diff of two files makes of each from the other (law 4). Nothing if they
/// cannot be compared.
pub fn patched_both_ways(mut files: MemoryFiles, [old, new]: &[String; 2]) -> Vec<Vec<u8>> {
    let Ok(diff) = Session::new(&files).diff(old, new, &Default::default()) else {
        return Vec::new();
    };
    diff.render(DiffFormat::Text, Colour::Off).unwrap();
    files.insert("patch.json", diff.render(DiffFormat::Json, Colour::Off).unwrap());
    let patched = [(new, true), (old, false)].map(|(start, reverse)| {
        let mut options = PatchOptions::default();
        options.reverse = reverse;
        Session::new(&files).patch(start, "patch.json", "-", &options).unwrap().output().to_vec()
    });
    patched.into()
}
