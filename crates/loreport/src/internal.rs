//! The way from this crate's types to the engine's, for the browser page. It is no part of the
//! stable interface, and may change in any release.

use loreport_engine::{Context, Input};
pub use loreport_layer::takes_layers;

use crate::{Data, Error, Plan, Session};

/// What the session's operations read through.
pub fn context<'a>(session: &'a Session<'_>) -> Context<'a> {
    session.context()
}

/// `input` as data that a session can write.
pub fn data(input: Input) -> Data {
    Data::new(input)
}

/// The plan with its notes as values.
pub fn engine_plan(plan: Plan) -> loreport_engine::Plan {
    plan.0
}

/// The error with all that its diagnostics say.
pub fn diagnostics(error: Error) -> loreport_ir::Error {
    error.into_inner()
}
