//! The rows of the Markdown table that the benchmark prints.

use crate::sampling::Figure;

/// What a ratio should be.
#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    None,
}

pub fn print_header(with_older: bool) {
    let (names, rules) = if with_older {
        (" Older | Ours / older | In one round |", "--:|--:|--:|")
    } else {
        ("", "")
    };
    println!("| Work | Baseline | Ours | Theirs | Ratio | Target |{names}");
    println!("|---|---|--:|--:|--:|---|{rules}");
}

/// Prints a row of times. With `AtLeast`, the ratio is how many times faster ours is.
pub fn report(work: &str, baseline: &str, (ours, theirs): (Figure, Figure), target: Target) {
    let shown = match target {
        Target::AtLeast(_) => theirs.current / ours.current,
        _ => ours.current / theirs.current,
    };
    let digits = if shown < 100.0 { 2 } else { 0 };
    let faster = if matches!(target, Target::AtLeast(_)) { " faster" } else { "" };
    println!(
        "| {work} | {baseline} | {} | {} | {shown:.digits$}x{faster} | {} |{}",
        duration(ours.current),
        duration(theirs.current),
        verdict(shown, target),
        older_cells(ours, duration)
    );
}

/// Prints a row with no baseline.
pub fn report_figure(work: &str, figure: Figure, unit: &str, target: Target) {
    let with_unit = |value: f64| {
        let digits = if value < 100.0 || unit == "%" { 2 } else { 0 };
        format!("{value:.digits$} {unit}")
    };
    println!(
        "| {work} | | {} | | | {} |{}",
        with_unit(figure.current),
        verdict(figure.current, target),
        older_cells(figure, with_unit)
    );
}

fn older_cells(figure: Figure, show: impl Fn(f64) -> String) -> String {
    let Some(older) = figure.older else { return String::new() };
    let rounds = match older.round_ratios {
        Some((least, greatest)) => format!("{least:.2} to {greatest:.2}"),
        None => String::new(),
    };
    format!(" {} | {:.2}x | {rounds} |", show(older.value), figure.current / older.value)
}

fn verdict(value: f64, target: Target) -> String {
    let (relation, limit, met) = match target {
        Target::AtMost(limit) => ("≤", limit, value <= limit),
        Target::AtLeast(limit) => ("≥", limit, value >= limit),
        Target::None => return String::new(),
    };
    format!("{relation} {limit}{}", if met { "" } else { ", missed" })
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..0.02 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
