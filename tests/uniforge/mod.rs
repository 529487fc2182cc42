//! Tests of uniforge.
