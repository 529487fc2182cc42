//! UniForge metaphysics, in XML of any layout, in tables and in HTML.

mod check;
mod files;
mod laws;
