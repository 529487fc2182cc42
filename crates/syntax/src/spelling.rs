//! Restores a template's spelling.
