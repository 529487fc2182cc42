//! Keeps the folders of the author's disk out of a report that is made to be published.

use loreport_ir::Diagnostic;

use crate::release::FileChange;
use crate::visible::printable;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The two versions' names. Of an absolute path only the end is kept, as much as tells them apart.
pub(crate) fn versions(versions: [&str; 2]) -> [String; 2] {
    let [old, new] = versions.map(parts);
    let same = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let length = if old == new { 1 } else { same + 1 };
    versions.map(|version| printable(&shortened(version, length)).into_owned())
}

/// The title of a report on the two versions.
pub(crate) fn title(names: [&str; 2]) -> String {
    let [old, new] = versions(names);
    format!("Changes from {old} to {new}")
}

/// A finding on one printable line, with its file named by its own name and its folder's.
pub(crate) fn finding(finding: &Diagnostic, versions: [&str; 2]) -> String {
    let help = finding.advice().map(|help| format!("; {help}")).unwrap_or_default();
    let mut line = format!("{finding}{help}");
    let file = finding.file.iter().map(|file| (file.as_str(), 2));
    for (path, length) in file.chain(versions.map(|version| (version, 1))) {
        let path = path.trim_end_matches(SEPARATORS);
        line = line.replace(path, &shortened(path, length));
    }
    printable(&line).into_owned()
}

/// Why `file` was not compared.
pub(crate) fn remark(file: &FileChange, versions: [&str; 2]) -> String {
    match &file.problem {
        Some(problem) => format!("cannot be read: {}", finding(problem, versions)),
        None => file.remark(),
    }
}

fn parts(path: &str) -> Vec<&str> {
    path.split(SEPARATORS).filter(|part| !part.is_empty()).collect()
}

/// The last `length` parts of `path` if it is absolute on any system, or else all of it.
fn shortened(path: &str, length: usize) -> String {
    let after_drive = path.get(1..).and_then(|rest| rest.strip_prefix(':'));
    if !after_drive.unwrap_or(path).starts_with(SEPARATORS) {
        return path.to_owned();
    }
    let parts = parts(path);
    parts[parts.len().saturating_sub(length)..].join("/")
}

#[cfg(test)]
mod tests {
    use super::versions;

    #[test]
    fn only_the_telling_end_of_an_absolute_path_is_kept() {
        assert_eq!(versions(["/home/ann/1.2/", "/home/ann/1.3"]), ["1.2", "1.3"]);
        assert_eq!(versions([r"C:\Users\Ann\old\data", r"D:\new\data"]), ["old/data", "new/data"]);
        assert_eq!(versions(["v1:data/a.xml", "/home/ann/b.xml"]), ["v1:data/a.xml", "b.xml"]);
    }
}
