//! The jobs that the page may ask for. `page/src/engine/protocol.ts` says what each gives.

use loreport::describe;
use serde::Deserialize;

use crate::reply::{Refusal, Reply};
use crate::{Engine, comparing, converting, editing, house_rules};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "on", rename_all = "camelCase")]
pub(crate) enum Call {
    About,
    /// A job on the open data, once that has caught up with the page.
    Data {
        state: editing::State,
        request: editing::DataJob,
    },
    Files {
        request: converting::FileJob,
    },
    Versions {
        request: comparing::Comparison,
    },
    Rules {
        request: house_rules::RulesJob,
    },
}

impl Call {
    pub(crate) fn run(self, engine: &mut Engine) -> Result<Reply, Refusal> {
        match self {
            Self::About => Ok(Reply::of(describe::about())),
            Self::Data { state, request } => request.run(state.reach(engine)?),
            Self::Files { request } => request.run(&engine.files),
            Self::Versions { request } => request.run(engine),
            Self::Rules { request } => request.run(engine),
        }
    }
}
