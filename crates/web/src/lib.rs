//! The engine of the browser page, whose interface is in `page/`.
//!
//! The page owns the files. It keeps a copy of them here and sends requests as JSON, and each reply
//! says what the job would write. So nothing is lost if this side is stopped, and undoing is the
//! page going back to earlier files.
//!
//! All but the `wasm` module is plain Rust, which builds and is tested on any platform.

mod columns;
mod open;
mod reply;
mod request;
#[cfg(test)]
#[allow(clippy::disallowed_methods, reason = "the generated files are in the repository")]
mod schemas;
#[cfg(test)]
#[allow(clippy::disallowed_methods, reason = "the tests read the fixtures")]
mod tests;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

use std::sync::Arc;

use loreport::MemoryFiles;

use self::open::Open;
use self::reply::Refusal;
use self::request::Request;

/// Answers the page's requests about a set of files.
#[derive(Default)]
pub struct Engine {
    files: Arc<MemoryFiles>,
    open: Open,
    /// The files that the last job would write.
    written: MemoryFiles,
}

impl Engine {
    /// Adds or replaces a file.
    pub fn write(&mut self, path: &str, bytes: Vec<u8>) {
        self.open.close();
        Arc::make_mut(&mut self.files).insert(path, bytes);
    }

    /// Removes a file.
    pub fn remove(&mut self, path: &str) {
        self.open.close();
        Arc::make_mut(&mut self.files).remove(path);
    }

    /// Does the job that `request` describes, and changes no file. Both the request and the reply
    /// are JSON, as `page/src/engine/protocol.ts` lays out.
    pub fn call(&mut self, request: &str) -> String {
        let request = serde_json::from_str::<Request>(request)
            .map_err(|error| Refusal::of("unreadable", &error.to_string(), None));
        match request.and_then(|request| request.run(self)) {
            Ok(reply) => {
                let json = reply.to_json();
                self.written = reply.written;
                json
            }
            Err(refusal) => serde_json::json!(refusal).to_string(),
        }
    }

    /// Hands over the bytes of a file that the last reply listed among its writes.
    pub fn take(&mut self, path: &str) -> Option<Vec<u8>> {
        self.written.remove(path)
    }
}
