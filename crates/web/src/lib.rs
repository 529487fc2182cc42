//! The engine of the browser page, whose interface is in `page/`.
//!
//! The page owns the files. It keeps a copy of them here and sends requests as JSON, and each reply
//! says what the job would write. So nothing is lost if this side is stopped, and undoing is the
//! page going back to earlier files.
//!
//! All but the `wasm` module is plain Rust, which builds and is tested on any platform.

// Diagnostics are the cold path, and boxing them would only add noise.
#![allow(clippy::result_large_err)]

mod address;
mod catalogue;
mod columns;
mod editor;
mod finding;
mod map;
mod reply;
mod request;
#[cfg(test)]
#[allow(clippy::disallowed_methods, reason = "the tests read the fixtures")]
mod tests;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

use loreport::MemoryFiles;
use loreport_ir::Diagnostic;

use crate::editor::Cache;
use crate::request::Request;

/// Answers the page's requests about a set of files.
#[derive(Default)]
pub struct Engine {
    files: MemoryFiles,
    cache: Cache,
    /// The files that the last job would write.
    written: MemoryFiles,
}

impl Engine {
    /// Adds or replaces a file.
    pub fn write(&mut self, path: &str, bytes: Vec<u8>) {
        self.cache.note_change(path);
        self.files.insert(path, bytes);
    }

    /// Removes a file.
    pub fn remove(&mut self, path: &str) {
        self.cache.note_change(path);
        self.files.remove(path);
    }

    /// Does the job that `request` describes, and changes no file. Both the request and the reply
    /// are JSON, as `page/src/engine/protocol.ts` lays out.
    pub fn call(&mut self, request: &str) -> String {
        let request = serde_json::from_str::<Request>(request)
            .map_err(|error| Diagnostic::error("unreadable", error.to_string()).into());
        match request.and_then(|request| request.run(self)) {
            Ok(reply) => {
                let json = reply.to_json();
                self.written = reply.written;
                json
            }
            Err(error) => reply::refusal(&error),
        }
    }

    /// Hands over the bytes of a file that the last reply listed among its writes.
    pub fn take(&mut self, path: &str) -> Option<Vec<u8>> {
        self.written.remove(path)
    }
}
