//! What Canvas and Moodle write: the names in a class's download, and the roster that takes
//! grades back to the site.

mod error;
mod names;
mod roster;
mod sites;
mod table;

pub use error::RosterCause;
pub use names::{Owner, canvas_owner, moodle_owner, without_upload_number};
pub use roster::{Filled, Mark, Roster};
