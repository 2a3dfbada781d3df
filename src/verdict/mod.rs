//! One answer judged: its paths replayed, its counts held to the optimum, and only as much search
//! as the verdict needs.

mod agreement;
mod bound_search;
mod replay;
mod rules;
mod ruling;
mod score;

pub use agreement::Agreement;
pub use bound_search::{BoundSearch, UnprovenLength, first_detour};
pub use replay::Replay;
pub use rules::{Case, Progress, Rules, disagreement};
pub use ruling::{Reason, Ruling};
pub use score::{Score, Verdict};
