//! Answers from a program.

use std::os::unix::process::CommandExt;
use std::time::Duration;

use crate::check::{BOARDS, verdicts};
use crate::support::{Folder, Run, TILEBATCH, table};

fn check(boards: &str, program: &str, flags: &str) -> (Folder, Run) {
    let folder = Folder::new();
    folder.write("boards", boards).write("program", program.replace("$T", TILEBATCH));
    let run = folder.run(&format!("check boards --run 'sh program' --all {flags}"));
    (folder, run)
}

/// Waits until this holds, for much longer than it should ever take.
fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    })
}

/// A process that nobody has reaped yet has no command line.
fn is_running(id: &str) -> bool {
    std::fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| !line.is_empty())
}

#[test]
fn programs_that_are_right_wrong_slow_crashing_or_flooding() {
    for (program, flags, expected) in [
        ("$T solve --to paths", "", ["ok", "ok", "ok", "ok"]),
        (
            "echo Thinking; echo 'Solved in 2 moves'; echo 7 >&2",
            "",
            ["ok", "wrong", "wrong", "wrong"],
        ),
        ("true", "", ["missing", "missing", "missing", "missing"]),
        ("echo 2; sleep 600", "--run-limit 0.1", ["timeout"; 4]),
        ("exec >&- 2>&-; sleep 600", "--run-limit 0.1", ["timeout"; 4]),
        ("$T solve --to plain; exit 3", "", ["crashed"; 4]),
        ("kill -SEGV $$", "", ["crashed"; 4]),
        ("yes 2", "--run-limit 600", ["crashed"; 4]),
    ] {
        assert_eq!(verdicts(&check(BOARDS, program, flags).1), expected, "{program}");
    }
    let (_, run) = check(BOARDS, "echo 'no such thing' >&2; exit 3", "");
    assert!(run.stdout.contains("exited with 3: \"\"no such thing"), "{}", run.stdout);
}

#[test]
fn a_command_of_plain_words_runs_as_the_shell_would_run_it() {
    let folder = Folder::new();
    folder.write("boards", "123456078").write("headless", "echo $1");
    folder.shell("chmod +x headless").exits(0);
    folder.run("check boards --run '/bin/echo  2 moves'").exits(0);
    folder.run("check boards --run './headless rr'").exits(0);
    assert!(folder.run("check boards --run ./absent").exits(1).stdout.contains("exited with 127"));
}

#[test]
fn a_program_gets_the_board_as_typed_and_nothing_beside_it() {
    for (boards, typed) in [
        ("id,board,moves\n$(touch hit),1 2 3 4 5 6 x 7 8,2\n", "1 2 3 4 5 6 x 7 8\n"),
        ("123456078 # 2 moves\n", "123456078\n"),
        ("# 2 moves\n3\n1 2 3 # top\n4 5 6\n0 7 8\n\n", "3\n1 2 3\n4 5 6\n0 7 8\n"),
        ("a,b,c,d,moves\n1,2,0,3,1\n", "1,2,0,3\n"),
        ("{\"board\": [1, 2, 0, 3], \"moves\": 1}\n", "[1, 2, 0, 3]\n"),
    ] {
        let folder = Folder::new();
        folder.write("boards", boards).run("check boards --run 'cat > piped; cp {} copied'");
        assert_eq!([folder.read("piped"), folder.read("copied")], [typed; 2]);
        assert_eq!(folder.list("."), ["boards", "copied", "piped"]);
    }
}

#[test]
fn fail_fast_stops_at_the_first_failure_in_input_order() {
    let boards = format!("{}123450786\n{}", "123456078\n".repeat(20), "213456780\n".repeat(500));
    let (folder, run) = check(&boards, "echo >> runs; echo 2", "--fail-fast -j 4");
    let run = run.exits(1).says("20 of 21 ok");
    assert_eq!(table(&run.stdout).last().unwrap()[..2], ["21", "123450786"]);
    assert!(folder.read("runs").len() <= 24);

    folder
        .write("answers", "2\n".repeat(521))
        .run("check boards answers --fail-fast")
        .exits(1)
        .says("20 of 21 ok");
}

#[test]
fn a_child_that_is_left_behind_is_killed() {
    let (folder, run) =
        check("123456078\n", "sleep 600 & echo $! > child; echo rr", "--run-limit 600");
    run.exits(0);
    assert!(eventually(|| !is_running(folder.read("child").trim())));
}

#[test]
fn an_interruption_leaves_nothing_behind() {
    let folder = Folder::new();
    folder.write("boards", BOARDS).write("tmp/.keep", "");
    let mut command = folder.command(
        "check boards -j 2 --run-limit 0 --run 'sleep 600 & echo $! >> children; wait; cat {}'",
    );
    // A shell starts its background jobs with SIGINT ignored, and the command would leave it so.
    // SAFETY: `signal` is safe to call between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        })
    };
    let mut run = command.env("TMPDIR", folder.path("tmp")).spawn().unwrap();
    assert!(eventually(
        || folder.path("children").exists() && folder.read("children").lines().count() == 2
    ));
    folder.shell(&format!("kill -INT {}", run.id())).exits(0);
    assert!(!run.wait().unwrap().success());
    assert!(eventually(|| !folder.read("children").lines().any(is_running)));
    assert_eq!(folder.list("tmp"), [".keep"]);
}

#[test]
fn each_students_program_runs_in_a_copy_under_its_own_name() {
    let folder = Folder::new();
    folder.write("boards", BOARDS);
    folder.write("class/studenta_11_901_solver-1.sh", "touch made; sh helper.sh");
    folder.write("class/studenta_11_902_helper.sh", format!("{TILEBATCH} solve --to plain"));
    folder.write("class/studentb_LATE_12_903_solver.sh", "exit 1");
    let rows = table(&folder.run("grade boards class --students --run 'sh solver.sh'").ok());
    assert_eq!(rows[0][14..], ["timeout", "crashed", "student", "student_id"]);
    assert_eq!([&rows[1][1], &rows[2][1], &rows[2][15]], ["4", "0", "4"]);
    assert_eq!(folder.list("class").len(), 3);
    assert_eq!(folder.list("."), ["boards", "class"]);
}
