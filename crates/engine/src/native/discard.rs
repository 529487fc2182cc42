//! Freeing a large tree takes a fifth as long as reading it, and nobody need wait for that.

/// Drops `value` on another thread, or at once where there is none, as in a browser.
pub(crate) fn discard(value: impl Send + 'static) {
    if rayon::current_num_threads() > 1 {
        rayon::spawn(move || drop(value));
    }
}
