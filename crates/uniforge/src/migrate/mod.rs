//! This format's records in other dialects and other games.

impl loreport_ir::entry::Migrate for crate::UniForge {}
