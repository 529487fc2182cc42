//! A file's decoded text, and positions in it.

use std::sync::OnceLock;

use loreport_ir::{Diagnostic, Error, Flag, Result, Span, limits};

use crate::encoding::{Encoding, Undecodable, declared_label};

/// The text of a file, with what is needed to get its bytes back.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The text, without a byte order mark and with its line ends as they were.
    pub text: String,
    /// How it was stored.
    pub encoding: Encoding,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// Text that is to be stored in `encoding`.
    pub fn new(text: String, encoding: Encoding) -> Self {
        Self { text, encoding, line_starts: OnceLock::new() }
    }

    /// Decodes a file, going by its byte order mark, its XML declaration or its bytes.
    pub fn decode(bytes: Vec<u8>) -> Result<Self> {
        Self::decode_as(bytes, None)
    }

    /// Decodes a file in the encoding that the user has `stated`, if they have.
    pub fn decode_as(bytes: Vec<u8>, stated: Option<Encoding>) -> Result<Self> {
        if bytes.len() as u64 > limits::MAX_FILE_BYTES {
            return Err(limits::too_large().into());
        }
        limits::require_memory_for_text(bytes.len() as u64)?;
        match Encoding::decode(bytes, stated) {
            Ok((text, encoding)) => Ok(Self::new(text, encoding)),
            Err(Undecodable { lossy, problem }) => {
                if lossy.chars().take(SNIFFED).any(|letter| letter < '\u{8}') {
                    return Err(not_text(problem.code).into());
                }
                let Some(at) = lossy.find('\u{FFFD}') else { return Err((*problem).into()) };
                let lossy = Self::new(lossy, Encoding::default());
                Err(lossy.locate(problem.at(Span::new(0, at..at + 3))).into())
            }
        }
    }

    /// Whether this is no text at all, going by a zero near its start, as git does.
    pub fn is_binary(&self) -> bool {
        self.text.bytes().take(SNIFFED).any(|byte| byte == 0)
    }

    /// Whether the text is Windows-1252 and does not say so. Nothing in the bytes tells that from
    /// another country's code page.
    pub fn is_undeclared_windows_1252(&self) -> bool {
        self.encoding.is_windows_1252() && declared_label(self.text.as_bytes()).is_none()
    }

    /// The file's bytes.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.encoding.encode(&self.text).map_err(|letter| {
            let (code, encoding) = (u32::from(letter), self.encoding);
            let message = format!("a {encoding} file cannot hold `{letter}` (U+{code:04X})");
            let problem =
                Diagnostic::error("unencodable", message).help("save the file as UTF-8 first");
            Error::from(problem.remedy(Flag::Fresh.which("writes a new one")))
        })
    }

    /// The line that `offset` is on, counted from 1.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// Gives `diagnostic` the line and column of its span, which is taken to be in this text.
    pub fn locate(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let line = self.line(diagnostic.span.start);
        diagnostic.locate(&self.text, line, self.line_starts()[line - 1] as usize);
        diagnostic
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }
}

/// How much of a file shows whether it is text.
const SNIFFED: usize = 8000;

/// The error for a picture, a database or the like, in place of the one with this `code`.
pub fn not_text(code: &'static str) -> Diagnostic {
    Diagnostic::error(code, "this is not a text file").help(
        "loreport reads XML, JSON, YAML, tables and workbooks; export the data as one of those",
    )
}

#[cfg(test)]
mod tests {
    use super::Source;

    #[test]
    fn every_encoding_gives_its_bytes_back() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        for (bytes, name) in [
            ("<a>é</a>".as_bytes().to_vec(), "UTF-8"),
            ("\u{FEFF}<a>é</a>".as_bytes().to_vec(), "UTF-8 with BOM"),
            (utf16("\u{FEFF}<a>é</a>"), "UTF-16LE with BOM"),
            (utf16("<a>é</a>"), "UTF-16LE"),
            (b"<a>\xE9</a>".to_vec(), "windows-1252"),
            (b"<?xml version='1.0' encoding='latin1'?><a>\xE9</a>".to_vec(), "windows-1252"),
            ("<?xml version='1.0' encoding='utf-16'?><a>é</a>".as_bytes().to_vec(), "UTF-8"),
        ] {
            let source = Source::decode(bytes.clone()).unwrap();
            assert!(source.text.ends_with("<a>é</a>"), "{name}");
            assert_eq!(source.encoding.to_string(), name);
            assert_eq!(source.bytes().unwrap(), bytes);
        }
    }

    #[test]
    fn bytes_that_contradict_the_declaration_are_located() {
        let bytes = b"<?xml version='1.0' encoding='utf-8'?>\n<a>\xE9</a>".to_vec();
        let problem = Source::decode(bytes).unwrap_err().diagnostics.remove(0);
        let place = problem.location.unwrap();
        assert_eq!((problem.code, place.line, place.column), ("bad-encoding", 2, 4));
    }
}
