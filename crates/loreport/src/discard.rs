//! Freeing a large tree takes a fifth as long as reading it, and nobody need wait for that.

/// Drops `value` on another thread.
pub(crate) fn discard(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}
