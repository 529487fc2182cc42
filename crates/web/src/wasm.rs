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

    pub fn write(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.write(path, bytes);
    }

    pub fn remove(&mut self, path: &str) {
        self.0.remove(path);
    }

    pub fn call(&mut self, request: &str) -> String {
        self.0.call(request)
    }

    pub fn take(&mut self, path: &str) -> Option<Vec<u8>> {
        self.0.take(path)
    }
}
