//! Hashes that are stored in users' files, and so must never change between releases.

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::{Node, Value};

/// A stable hash of bytes, as 16 hexadecimal digits. It detects edits, not forgery.
pub fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", digest(bytes))
}

/// The number that a [`checksum`] spells.
pub fn digest(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

/// A stable hash of the data in `nodes`, in order, as 16 hexadecimal digits.
pub fn fingerprint<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> String {
    let mut hasher = Xxh3Default::new();
    let mut encoded = Vec::new();
    for node in nodes {
        encoded.clear();
        encode(&node.name, &node.value, &mut encoded);
        hasher.update(&encoded);
    }
    format!("{:016x}", hasher.digest())
}

/// A stable hash of one value, short enough to keep one for every cell of a table.
pub fn short_fingerprint(value: &Value) -> u32 {
    let mut encoded = Vec::with_capacity(value.scalar().map_or(512, |text| text.len() + 3));
    encode("", value, &mut encoded);
    xxh3_64(&encoded) as u32
}

/// 0xFF ends a string and a container, because it never occurs in UTF-8.
fn encode(name: &str, value: &Value, out: &mut Vec<u8>) {
    let tag = match value {
        Value::Null | Value::Bool(_) | Value::Number(_) => b'v',
        Value::Text(_) => b't',
        Value::Map(_) => b'm',
        Value::List(_) => b'l',
    };
    out.push(tag);
    out.extend_from_slice(name.as_bytes());
    out.push(0xFF);
    out.extend_from_slice(value.scalar().unwrap_or_default().as_bytes());
    for child in value.children() {
        encode(&child.name, &child.value, out);
    }
    out.push(0xFF);
}
