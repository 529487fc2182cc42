//! Chummer files through every command.

mod laws;
