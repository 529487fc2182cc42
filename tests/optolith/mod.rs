//! Tests of optolith.
