//! Bytes to text and back. A file is accepted only if its text encodes to the same bytes again.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use loreport_ir::Diagnostic;
use serde::{Deserialize, Serialize};

/// How text is stored as bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Encoding {
    charset: &'static encoding_rs::Encoding,
    /// Whether a byte order mark comes first.
    pub bom: bool,
}

const WITH_BOM: &str = " with BOM";

impl Default for Encoding {
    fn default() -> Self {
        Self { charset: UTF_8, bom: false }
    }
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}{}", self.charset.name(), if self.bom { WITH_BOM } else { "" })
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> Self {
        encoding.to_string()
    }
}

impl TryFrom<String> for Encoding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let label = name.strip_suffix(WITH_BOM).unwrap_or(&name);
        let charset = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        let charset = charset.ok_or_else(|| format!("unknown encoding `{name}`"))?;
        Ok(Self { charset, bom: label != name })
    }
}

/// Bytes that are not text in their encoding.
pub(crate) struct Undecodable {
    /// The text with each bad sequence replaced by U+FFFD.
    pub(crate) lossy: String,
    pub(crate) problem: Box<Diagnostic>,
}

impl Encoding {
    /// The encoding of this name, such as `windows-1250` or `latin2`.
    pub fn named(label: &str) -> loreport_ir::Result<Self> {
        Self::try_from(label.to_owned()).map_err(|message| {
            let help = "use a name such as utf-8, windows-1250, windows-1251 or shift_jis";
            Diagnostic::error("bad-encoding", message).help(help).into()
        })
    }

    /// Whether every character can be stored.
    pub fn is_unicode(self) -> bool {
        self.charset == UTF_8 || self.is_utf16()
    }

    /// Whether a program that expects UTF-8 gets `text` back from a file in this encoding.
    pub fn reads_as_utf8(self, text: &str) -> bool {
        self.charset == UTF_8 || (self.charset.is_ascii_compatible() && text.is_ascii())
    }

    pub(crate) fn is_windows_1252(self) -> bool {
        self.charset == WINDOWS_1252
    }

    fn is_utf16(self) -> bool {
        self.charset == UTF_16LE || self.charset == UTF_16BE
    }

    /// Whether every reader would get `letter` back. Latin-1 and Windows-1252 go by one name and
    /// disagree about the bytes 0x80 to 0x9F.
    pub(crate) fn holds(self, letter: char) -> bool {
        if letter.is_ascii() || self.is_unicode() {
            return true;
        }
        let bytes = self.encode(letter.encode_utf8(&mut [0; 4]));
        bytes.is_ok_and(|bytes| !matches!(bytes[..], [0x80..=0x9F]))
    }

    /// The text of `bytes` and its encoding, which is `stated` unless a byte order mark says better.
    pub(crate) fn decode(
        bytes: Vec<u8>,
        stated: Option<Self>,
    ) -> Result<(String, Self), Undecodable> {
        // A stated encoding is for the files of a command that do not know better themselves.
        let is_as_declared = || {
            declared_label(&bytes).is_some_and(|label| label.eq_ignore_ascii_case("utf-8"))
                && std::str::from_utf8(&bytes).is_ok()
        };
        let (encoding, bom_length) =
            match (stated.filter(|_| !is_as_declared()), encoding_rs::Encoding::for_bom(&bytes)) {
                (Some(stated), None) => (Self { bom: false, ..stated }, 0),
                _ => Self::detect(&bytes)?,
            };
        if encoding.charset == UTF_8 {
            let mut bytes = bytes;
            bytes.drain(..bom_length);
            return String::from_utf8(bytes)
                .map(|text| (text, encoding))
                .map_err(|error| encoding.undecodable(error.as_bytes()));
        }
        let (text, _) = encoding.charset.decode_without_bom_handling(&bytes[bom_length..]);
        match encoding.encode(&text) {
            Ok(again) if again == bytes => Ok((text.into_owned(), encoding)),
            _ => Err(encoding.undecodable(&bytes[bom_length..])),
        }
    }

    /// The bytes of `text`, or the first character that cannot be stored.
    pub(crate) fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        let bom = if self.bom { "\u{FEFF}" } else { "" };
        if self.is_utf16() {
            // encoding_rs answers a request for UTF-16 with UTF-8.
            let order = if self.charset == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(bom.encode_utf16().chain(text.encode_utf16()).flat_map(order).collect());
        }
        if self.charset == UTF_8 {
            return Ok([bom.as_bytes(), text.as_bytes()].concat());
        }
        let lacks = |letter: &char| self.charset.encode(letter.encode_utf8(&mut [0; 4])).2;
        match self.charset.encode(text) {
            (bytes, _, false) => Ok(bytes.into_owned()),
            _ => Err(text.chars().find(lacks).unwrap_or_default()),
        }
    }

    fn detect(bytes: &[u8]) -> Result<(Self, usize), Undecodable> {
        let refuse = |name: &str| Undecodable {
            lossy: String::new(),
            problem: Box::new(save_as_utf8(format!("the encoding `{name}` is not supported"))),
        };
        if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
            return Err(refuse("UTF-32"));
        }
        if let Some((charset, length)) = encoding_rs::Encoding::for_bom(bytes) {
            return Ok((Self { charset, bom: true }, length));
        }
        let charset = match (bytes, declared_label(bytes)) {
            ([1..=0x7F, 0, _, 0, ..], _) => UTF_16LE,
            ([0, 1..=0x7F, 0, _, ..], _) => UTF_16BE,
            // A declaration of UTF-16 that can be read as single bytes is wrong, and .NET often
            // writes one. `output_encoding` turns it into UTF-8.
            (_, Some(label)) => encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
                .ok_or_else(|| refuse(label))?
                .output_encoding(),
            _ if std::str::from_utf8(bytes).is_err() => WINDOWS_1252,
            _ => UTF_8,
        };
        Ok((Self { charset, bom: false }, 0))
    }

    fn undecodable(self, bytes: &[u8]) -> Undecodable {
        let lossy = self.charset.decode_without_bom_handling(bytes).0.into_owned();
        let message = format!("the file holds bytes that are not {} text", self.charset.name());
        Undecodable { lossy, problem: Box::new(save_as_utf8(message)) }
    }
}

fn save_as_utf8(message: String) -> Diagnostic {
    Diagnostic::error("bad-encoding", message)
        .help("open the file in a text editor and save it with the encoding UTF-8")
}

/// The encoding that an XML declaration names.
pub(crate) fn declared_label(bytes: &[u8]) -> Option<&str> {
    let declaration = bytes.strip_prefix(b"<?xml")?;
    let declaration = &declaration[..memchr::memchr(b'>', declaration)?];
    let (_, rest) = std::str::from_utf8(declaration).ok()?.split_once("encoding")?;
    rest.split(['"', '\'']).nth(1)
}
