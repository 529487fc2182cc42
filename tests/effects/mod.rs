//! Savage Worlds effects, as a list and in Fantasy Grounds XML.

mod check;
mod corpus;
mod files;
mod laws;
mod notation;
