//! Savage Worlds effects, as a list and in Fantasy Grounds XML.

mod check;
mod corpus;
mod entries;
mod files;
mod laws;
mod modules;
mod notation;
