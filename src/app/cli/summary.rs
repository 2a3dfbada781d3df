//! The text of `--summary`, and the counts that a run ends with.

use std::time::Duration;

use super::exit::Finish;
use super::terminal;
use crate::app::grading::judging::Statistics;
use crate::app::pipeline::Tally;
use crate::syntax::text::counted;
use crate::verdict::{Score, Verdict};

const BAR_WIDTH: u64 = 40;

/// The verdicts, the mean gap, and a bar for the share of right answers at each depth.
pub fn describe_verdicts(score: &Score, statistics: &Statistics) -> String {
    let mut lines = Vec::new();
    for verdict in Verdict::ALL {
        if verdict == Verdict::Ok || score.count(verdict) > 0 {
            lines.push(format!("{verdict:<11}{}", score.count(verdict)));
        }
    }
    if statistics.gaps > 0 {
        let mean = statistics.gap_sum as f64 / statistics.gaps as f64;
        lines.push(format!(
            "{:<11}{mean:.2}, over {} answers that have a length",
            "mean gap", statistics.gaps
        ));
    }
    let Some(most) = statistics.by_depth.values().map(|share| share.answers).max() else {
        return lines.join("\n");
    };
    let width = most.to_string().len();
    lines.push("depth  right".to_owned());
    for (depth, share) in &statistics.by_depth {
        let depth = depth.map_or(-1, i64::from);
        let percent = 100 * share.right / share.answers;
        let bar = "#".repeat((share.right * BAR_WIDTH).div_ceil(share.answers) as usize);
        let line = format!(
            "{depth:>5}  {:>width$} of {:>width$} {percent:>3}% {bar}",
            share.right, share.answers
        );
        lines.push(line.trim_end().to_owned());
    }
    lines.join("\n")
}

/// The counts of a run of `solve`, a bar for the boards at each depth, and the speed.
pub fn describe(tally: &Tally, elapsed: Duration) -> String {
    let counts = [
        ("boards", tally.rows()),
        ("solved", tally.solved),
        ("unsolvable", tally.unsolvable),
        ("invalid", tally.invalid),
        ("limit", tally.limit),
    ];
    let mut lines: Vec<String> =
        counts.iter().map(|(name, count)| format!("{name:<11}{count}")).collect();
    if tally.approximate > 0 {
        let mean = tally.approximate_moves as f64 / tally.approximate as f64;
        lines.push(format!("approximate {}, of {mean:.2} moves on average", tally.approximate));
    }

    let depths = || tally.depths.iter().copied().enumerate().skip_while(|&(_, count)| count == 0);
    if let Some(most) = depths().map(|(_, count)| count).max() {
        let total: f64 = depths().map(|(depth, count)| depth as f64 * count as f64).sum();
        lines.push(format!("{:<11}{:.2}", "mean moves", total / tally.solved as f64));
        lines.push(format!("{:<11}{}", "max moves", tally.depths.len() - 1));
        let width = most.to_string().len();
        for (depth, count) in depths() {
            let bar = "#".repeat((count * BAR_WIDTH).div_ceil(most) as usize);
            lines.push(format!("{depth:>5}  {count:>width$} {bar}").trim_end().to_owned());
        }
    }
    let seconds = elapsed.as_secs_f64();
    lines.push(format!(
        "{seconds:.3} s, {:.0} boards per second",
        tally.rows() as f64 / seconds.max(1e-9)
    ));
    lines.join("\n")
}

/// Says how many boards have no answer, and returns how that makes the run end.
pub fn finish_of(tally: &Tally, quiet: bool) -> Finish {
    let problems = [(tally.invalid, "could not be read"), (tally.limit, "reached --time-limit")];
    for (count, problem) in problems.into_iter().filter(|&(count, _)| count > 0 && !quiet) {
        terminal::say(format_args!(
            "tilebatch: {count} of {} {problem}",
            counted(tally.rows(), "board")
        ));
    }
    Finish::well_if(tally.invalid + tally.limit == 0)
}
