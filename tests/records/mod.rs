//! Files that no game's format claims.

mod corpus;
mod files;
mod laws;
mod versions;
