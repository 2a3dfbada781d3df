//! The flags of `tilebatch grade`, and what it says on standard error.

use std::path::PathBuf;

use clap::Args;
use globset::{Glob, GlobMatcher};

use super::compare_flags::{CompareFlags, ReportFlags, say_reading_notes};
use super::exit::Finish;
use super::flags::{RunFlags, format_by_extension};
use super::summary::describe_verdicts;
use super::terminal;
use crate::app::commands::grade;
use crate::app::commands::grade::{Format, RosterFile};
use crate::app::grading::course::{Filled, Owner};
use crate::app::grading::report::{Graded, Scale, Visibility};
use crate::app::write::OutputKind;
use crate::syntax::text;
use crate::syntax::text::counted;
use crate::verdict::Verdict;

const EXAMPLES: &str = "\
Examples:
  tilebatch grade boards.txt submissions/ --details reports/ --html grades.html
  tilebatch grade cases/ download.zip --students --points 10 --roster roster.csv --grade-column Grade
  tilebatch grade cases/ download.zip --students --unwrap --build make --run ./solver
  tilebatch grade boards.txt answers.txt --to gradescope -o results.json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// The boards, in a file or a folder
    boards: PathBuf,
    /// Files of answers, or folders or zips of them
    #[arg(value_name = "SUBMISSION", required_unless_present = "run")]
    submissions: Vec<PathBuf>,
    /// Write here, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The output's format [default: by the extension of -o, else csv]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<Format>,
    /// Write each submission's report into this folder, and with --html its page too
    #[arg(long, value_name = "DIR", conflicts_with = "explain")]
    details: Option<PathBuf>,
    /// Write one self-contained page with scores and replays
    #[arg(long, value_name = "FILE", conflicts_with = "explain")]
    html: Option<PathBuf>,
    /// The assignment's name on the pages
    #[arg(long, value_name = "TEXT", requires = "html")]
    title: Option<String>,
    /// In --details, show only the samples, and for the other boards only the verdict
    #[arg(long, requires = "details")]
    hide_boards: bool,
    /// For Gradescope and --hide-boards: the first N boards are samples, which students see
    #[arg(long, value_name = "N", default_value_t = 0)]
    samples: usize,
    /// For Gradescope: when students see the other boards
    #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
    visibility: Visibility,
    /// SUBMISSION is a class's download from Canvas or Moodle, or has a folder for each student
    #[arg(long, help_heading = "Class", requires = "submissions")]
    students: bool,
    /// The files that hold answers [default: text files that are not source code or a README]
    #[arg(long, value_name = "GLOB", value_parser = glob, help_heading = "Class", conflicts_with = "run")]
    answers: Option<GlobMatcher>,
    /// Where all of a student's files lie in one folder, build and run from there
    #[arg(long, help_heading = "Class", requires = "run")]
    unwrap: bool,
    /// Keep each run's output in this folder, which grade --students can read
    #[arg(long, value_name = "DIR", help_heading = "Class", requires = "run")]
    save_output: Option<PathBuf>,
    /// Add the share of N points that is earned
    #[arg(long, value_name = "N", value_parser = points, help_heading = "Class")]
    points: Option<f64>,
    /// The share of a board's credit that a longer path earns, from 0 to 1
    #[arg(long, value_name = "F", value_parser = credit, help_heading = "Class", conflicts_with = "accept_longer")]
    longer_credit: Option<f64>,
    /// Write a copy of this Canvas gradebook or Moodle worksheet, with the points filled in
    #[arg(long, value_name = "FILE", help_heading = "Class", requires_all = ["grade_column", "submissions"], conflicts_with_all = ["to", "explain"])]
    roster: Option<PathBuf>,
    /// The roster's column for the points
    #[arg(long, value_name = "NAME", help_heading = "Class", requires = "roster")]
    grade_column: Option<String>,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    compare: CompareFlags,
}

fn glob(text: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(Glob::new(text)?.compile_matcher())
}

fn points(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|points| (0.0..=1e9).contains(points))
        .ok_or("points are a number, 0 or more")
}

fn credit(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("a share is a number from 0 to 1")
}

pub fn run(flags: Flags, run: &RunFlags) -> anyhow::Result<Finish> {
    let format = match flags.to {
        Some(format) => format,
        None => match format_by_extension(flags.output.as_deref())? {
            OutputKind::Tsv => Format::Tsv,
            OutputKind::Jsonl => Format::Jsonl,
            OutputKind::Json => Format::Json,
            _ => Format::Csv,
        },
    };
    let settings = grade::Settings {
        compare: flags.report.options(&flags.compare)?,
        window: if flags.output.is_none() && flags.to.is_none() {
            terminal::width_of_stdout()
        } else {
            None
        },
        boards: flags.boards,
        submissions: flags.submissions,
        output: flags.output,
        format,
        details: flags.details,
        html: flags.html,
        samples: flags.samples,
        hides_boards: flags.hide_boards,
        title: flags.title,
        unwraps: flags.unwrap,
        saved_output: flags.save_output,
        secret: flags.visibility,
        by_student: flags.students || flags.roster.is_some(),
        answer_files: flags.answers,
        scale: Scale { longer_credit: flags.longer_credit.unwrap_or(0.0), points: flags.points },
        roster: flags
            .roster
            .zip(flags.grade_column)
            .map(|(path, grade_column)| RosterFile { path, grade_column }),
    };
    let summary =
        run.with_context(&flags.compare.search, |context| grade::run(&settings, context))?;
    if !run.quiet {
        say_reading_notes(&summary.score);
    }
    if flags.report.summary && !flags.report.explain {
        terminal::say(describe_verdicts(&summary.score, &summary.statistics));
    }
    for graded in &summary.class {
        warn_about(graded, summary.roster.is_some());
    }
    for page in &summary.stale_pages {
        warn(&format!("{} has an earlier run's score; --html writes it anew", page.display()));
    }
    if let Some([full_marks, maximum]) = summary.other_maximum {
        warn(&format!(
            "full marks are {full_marks}, but the roster's maximum is {maximum}; --points {maximum} fits it"
        ));
    }
    if let Some(filled) = &summary.roster {
        say_roster_matches(filled, run.quiet);
    }
    let unknown = summary.score.count(Verdict::Unknown);
    if unknown > 0 {
        terminal::say(format_args!(
            "tilebatch: {} could not be judged; raise --time-limit",
            counted(unknown, "answer")
        ));
    }
    Ok(Finish::well_if(unknown + summary.score.count(Verdict::Invalid) == 0))
}

/// Says something that could cost a student their grade, and so even in a quiet run.
fn warn(message: &str) {
    terminal::say(format_args!("tilebatch: {}", text::escaped(message)));
}

fn with_id(name: &str, id: &str) -> String {
    format!("{name} ({})", if id.is_empty() { "no id" } else { id })
}

/// Names a submission that could not be read. A roster has no column for notes, so with one, a zero
/// and a file that was passed over are named too.
fn warn_about(graded: &Graded, has_roster: bool) {
    let name = match &graded.student {
        Some(student) if student.id.is_empty() => student.name.clone(),
        Some(student) => with_id(student.shown_name(), &student.id),
        None => graded.name.clone(),
    };
    let faults =
        Vec::from_iter(graded.faults().map(|(verdict, count)| format!("{count} {verdict}")));
    let cause = if graded.note.is_empty() { &faults.join(", ") } else { &graded.note };
    let may_be_unfair = graded.share() == 0.0 || (graded.has_lost_files && graded.share() < 1.0);
    if graded.is_unread {
        let outcome = if has_roster { ", and keeps the grade in the roster" } else { "" };
        warn(&format!("{name} could not be read{outcome}: {cause}"));
    } else if has_roster && may_be_unfair {
        warn(&format!("{name} scores {} of {}: {cause}", graded.credit(), graded.score.boards));
    }
}

/// Says how the roster and the download match.
fn say_roster_matches(roster: &Filled, is_quiet: bool) {
    for (students, problem) in [
        (&roster.only_in_roster, "is in the roster and handed nothing in"),
        (&roster.only_in_download, "is not in the roster, and gets no points there"),
        (&roster.excused, "is excused, and stays so"),
    ] {
        for Owner { name, id } in students {
            warn(&format!("{} {problem}", with_id(name, id)));
        }
    }
    for (Owner { name, id }, handed_in_as) in &roster.named_otherwise {
        warn(&format!(
            "{name} ({id}) gets the points of {handed_in_as}; if that is a group, they are wrong"
        ));
    }
    if !is_quiet {
        let mut note =
            format!("filled in the points of {}", counted(roster.matched as u64, "student"));
        if roster.replaced > 0 {
            note += &format!(", and so replaced {}", counted(roster.replaced as u64, "grade"));
        }
        terminal::say(note);
    }
}
