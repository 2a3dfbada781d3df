//! The command, tested from outside.

mod answer_formats;
mod answer_rules;
mod answer_styles;
mod approximate;
mod check;
mod check_flags;
mod class;
mod columns;
mod compare;
#[cfg(unix)]
mod course;
mod damage;
mod datasets;
mod docs;
mod engines;
mod fast_path;
mod first_commands;
mod forms;
mod generate;
mod grade;
mod groups;
mod judge;
mod library;
mod limits;
mod misreads;
mod oracle;
mod output;
mod patterns;
mod public_data;
mod reading;
#[cfg(unix)]
mod remedies;
#[cfg(unix)]
mod resume;
#[cfg(target_os = "linux")]
mod running;
mod shard;
mod show;
mod solve;
mod sources;
mod stats;
mod styles;
mod support;
mod tables;
#[cfg(target_os = "linux")]
mod terminal;
mod whole_json;
mod workbooks;
