//! The engine of the browser page, whose interface is in `page/`.
//!
//! The page owns the files and the edits since they were opened. This side holds a copy of both, as a
//! [`Workspace`](loreport::Workspace), and each call says how that differs from what the page has now. So nothing
//! is lost if this side is stopped. A job changes no file: its reply says what it would write.
//!
//! All but the `wasm` module is plain Rust, which builds and is tested on any platform.

mod comparing;
mod converting;
mod editing;
mod house_rules;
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

use self::reply::Refusal;
use self::request::Call;

/// Answers the page's requests about a set of files.
#[derive(Default)]
pub struct Engine {
    files: Arc<MemoryFiles>,
    /// The version that those are compared with. Without one, it is they themselves.
    earlier: Arc<MemoryFiles>,
    open: Option<editing::Open>,
    compared: Option<comparing::Compared>,
    /// The files that the last job would write.
    written: MemoryFiles,
}

impl Engine {
    /// Adds, replaces or removes a file, or one of the earlier version.
    pub fn put(&mut self, is_earlier: bool, path: &str, bytes: Option<Vec<u8>>) {
        self.compared = None;
        match &mut self.open {
            Some(open) if is_earlier => open.forget_earlier(),
            open => *open = None,
        }
        let files = Arc::make_mut(if is_earlier { &mut self.earlier } else { &mut self.files });
        match bytes {
            Some(bytes) => files.insert(path, bytes),
            None => drop(files.remove(path)),
        }
    }

    /// Does the job that `call` describes. Both it and the reply are JSON, as `page/src/engine/protocol.ts` lays out.
    pub fn call(&mut self, call: &str) -> String {
        let call = serde_json::from_str::<Call>(call)
            .map_err(|error| Refusal::of("unreadable", &error.to_string()));
        match call.and_then(|call| call.run(self)) {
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
