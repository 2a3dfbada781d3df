use tilebatch::internal::ExitingAllocator;

#[global_allocator]
static ALLOCATOR: ExitingAllocator = ExitingAllocator;

fn main() -> std::process::ExitCode {
    // On Windows no shell expands `*.csv`, so `wild` does.
    tilebatch::internal::main(wild::args_os().collect())
}
