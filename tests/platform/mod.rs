//! What depends on the system: its memory, its shell and its file names.

mod bounds;
mod names;
#[cfg(windows)]
mod windows;
