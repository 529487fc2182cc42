//! What games share, and how a format's records translate to and from it.

/// A format's conversions to other dialects and to other games.
pub trait Migrate {}
