//! The shape of every fuzz input: an extension on the first line, and two files divided by `~~~`.

/// The extension and the two files.
pub fn split(data: &[u8]) -> Option<(&'static str, [&[u8]; 2])> {
    let extensions = ["xml", "json", "yml", "txt", "csv", "html"];
    let extension = extensions.into_iter().find(|name| data.starts_with(name.as_bytes()))?;
    let rest = data.get(extension.len() + 1..)?;
    let divider = rest.windows(3).position(|window| window == b"~~~")?;
    Some((extension, [&rest[..divider], &rest[divider + 3..]]))
}
