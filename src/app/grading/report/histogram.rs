//! The class page's chart of the scores.

use super::graded::Graded;

const BINS: usize = 10;
const BIN_WIDTH: usize = 100 / BINS;
const MOST_GRID_STEPS: usize = 5;

/// Returns the histogram of a class's scores. It is laid out by the style sheet, and is no scaled
/// picture, so that its labels keep their size on a narrow screen.
pub fn histogram(class: &[Graded], noun: &str) -> String {
    if class.is_empty() {
        return "<p>There are no submissions.</p>\n".to_owned();
    }
    let exact = Scores::new(class.iter().map(|graded| 100.0 * graded.share()));
    // The bars take the percentages as they are shown, so that they agree with the table.
    let shown = Scores::new(class.iter().filter_map(|graded| graded.percent().parse().ok()));
    let (mean, median, counts) = (exact.mean(), exact.median(), shown.counts());
    let tallest = counts.into_iter().max().unwrap_or(0);
    let step = grid_step(tallest);
    let top = tallest.next_multiple_of(step).max(step);
    let (grid, bars, ticks) = (grid(top, step), bars(&counts, top), ticks());
    format!(
        "<p class=\"legend\"><span class=\"mean\">Mean <b>{mean:.1}%</b></span> \
         <span class=\"median\">Median <b>{median:.1}%</b></span></p>\n\
         <figure class=\"histogram\">\n<span class=\"y-title\">{noun}s</span>\n<div class=\"plot\">\n\
         <div aria-hidden=\"true\">{grid}{ticks}\
         <i class=\"marker mean\" style=\"left:{mean:.1}%\"></i>\
         <i class=\"marker median\" style=\"left:{median:.1}%\"></i></div>\n\
         {bars}</div>\n<span class=\"x-title\">Score (%)</span>\n</figure>\n"
    )
}

/// Percentages in rising order. There is at least one.
struct Scores(Vec<f64>);

impl Scores {
    fn new(percentages: impl IntoIterator<Item = f64>) -> Scores {
        let mut sorted: Vec<f64> = percentages.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        Scores(sorted)
    }

    fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    fn median(&self) -> f64 {
        (self.0[(self.0.len() - 1) / 2] + self.0[self.0.len() / 2]) / 2.0
    }

    /// Counts the scores in each bin. A bin holds its lower end, and the last one also holds 100.
    fn counts(&self) -> [usize; BINS] {
        let mut counts = [0; BINS];
        for &score in &self.0 {
            counts[(score as usize / BIN_WIDTH).min(BINS - 1)] += 1;
        }
        counts
    }
}

/// Returns the least of 1, 2, 5, 10, 20 and so on that reaches the tallest bar in a few steps.
fn grid_step(tallest: usize) -> usize {
    (0..)
        .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)))
        .find(|step| step * MOST_GRID_STEPS >= tallest)
        .expect("the steps grow without end")
}

fn height(count: usize, top: usize) -> String {
    format!("{:.1}%", 100.0 * count as f64 / top as f64)
}

fn grid(top: usize, step: usize) -> String {
    let line = |count| {
        let height = height(count, top);
        format!("<div class=\"grid-line\" style=\"bottom:{height}\"><span>{count}</span></div>")
    };
    (0..=top).step_by(step).map(line).collect()
}

fn ticks() -> String {
    let tick = |score| format!("<span class=\"tick\" style=\"left:{score}%\">{score}</span>");
    (0..=100).step_by(BIN_WIDTH).map(tick).collect()
}

fn bars(counts: &[usize; BINS], top: usize) -> String {
    let mut bars = String::new();
    for (bin, &count) in counts.iter().enumerate() {
        let (from, to) = (bin * BIN_WIDTH, (bin + 1) * BIN_WIDTH);
        let under = if bin + 1 < BINS { "under " } else { "" };
        let label = if count > 0 { format!("<span>{count}</span>") } else { String::new() };
        bars += &format!(
            "<div class=\"bar\" role=\"img\" title=\"{from}% to {under}{to}%: {count}\" \
             style=\"height:{}\">{label}</div>\n",
            height(count, top)
        );
    }
    bars
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_on_an_edge_goes_up_unless_it_is_perfect() {
        let counts = Scores::new([0.0, 9.9, 10.0, 90.0, 100.0]).counts();
        assert_eq!(counts, [2, 1, 0, 0, 0, 0, 0, 0, 0, 2]);
    }

    #[test]
    fn the_median_of_an_even_class_lies_between_its_middle_scores() {
        assert_eq!(Scores::new([100.0, 0.0, 50.0, 60.0]).median(), 55.0);
        assert_eq!(Scores::new([100.0, 0.0, 60.0]).median(), 60.0);
    }

    #[test]
    fn grid_lines_fall_on_round_numbers() {
        assert_eq!([1, 5, 6, 11, 26, 200].map(grid_step), [1, 1, 2, 5, 10, 50]);
    }
}
