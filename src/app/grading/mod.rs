//! Files of answers, students, programs and reports.
//!
//! `asking` solves the boards and gets their answers: from a file through `answers`, or from a
//! `program`. `judging` pairs the two and gives verdicts, which `report` writes, or `course` enters
//! in a roster.

// Each module uses only those that are declared before it.

pub mod course;

pub mod program;

pub mod answers;

pub mod judging;

pub mod report;

pub mod asking;
