//! The [`Engine`](crate::Engine) as JavaScript sees it.

use wasm_bindgen::prelude::wasm_bindgen;

/// Each method is that of [`crate::Engine`].
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine(crate::Engine);

#[wasm_bindgen]
#[allow(missing_docs, reason = "the type's own comment covers them")]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn put(&mut self, is_earlier: bool, path: &str, bytes: Option<Vec<u8>>) {
        self.0.put(is_earlier, path, bytes);
    }

    pub fn call(&mut self, request: &str) -> String {
        self.0.call(request)
    }

    pub fn take(&mut self, path: &str) -> Option<Vec<u8>> {
        self.0.take(path)
    }
}
