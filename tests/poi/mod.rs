//! Tests of poi.
