//! What Canvas and Moodle write: the names in a class's download, and the roster that takes
//! grades back to the site.

mod names;
mod roster;

pub use names::{Owner, canvas_owner, moodle_folder, moodle_owner, without_upload_number};
pub use roster::{Filled, Mark, Roster, RosterCause};
