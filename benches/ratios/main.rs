//! The benchmark: `cargo bench`, or `cargo bench -- WORD...` for the rows with a word in their name.
//!
//! It makes its own input, checks every answer that it times, and prints each time as a ratio to a
//! baseline from the same run. `docs/performance.md` describes the method.
//!
//! With `TILEBATCH_BASELINE=path/to/older/tilebatch`, each row that runs the command runs that
//! binary too, in turn with the current one, and prints its figure and the ratio of the two.
//! `.ci/bench` does that with the latest release.
//!
//! Slow rows run only for the word `slow`, or for their own: `effort4`, `effort5`, `large-build`,
//! `easy-5x5`, `ten-cached`, `ten-empty`, `ten-paths` and `korf-felner`. `TILEBATCH_KEPT_CACHE` names
//! a folder that keeps their 5x5 tables from one run to the next.

mod answers;
mod class;
mod dataset;
mod grading;
mod harness;
mod large_boards;
mod layouts;
mod library;
mod optimal_5x5;
#[path = "../../tests/suite/oracle.rs"]
mod oracle;
mod plain_ida;
mod public_boards;
mod report;
mod sampling;
mod searches;
mod short_paths;
mod streams;
mod summaries;
mod usage;
mod workloads;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let Some(command) = arguments.strip_prefix(&[harness::PEAK_MEMORY.to_owned()]) {
        return harness::print_peak_memory(command);
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let bench =
        harness::Bench::new(arguments.into_iter().filter(|word| !word.starts_with("--")).collect());
    let dataset = dataset::Dataset::new();
    streams::run(&bench, &dataset);
    layouts::run(&bench, &dataset);
    searches::run(&bench, &dataset);
    library::run(&bench, &dataset);
    grading::run(&bench, &dataset);
    answers::run(&bench, &dataset);
    bench.sampler.without_older(|| summaries::run(&bench, &dataset));
    class::run(&bench, &dataset);
    large_boards::run(&bench);
    workloads::run(&bench);
    short_paths::run(&bench);
    optimal_5x5::run(&bench);
}
