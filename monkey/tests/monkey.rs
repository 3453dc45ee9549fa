//! A short run of the monkey, and each kind of fault that it must notice.

use std::process::Command;

/// Whether it passed, and all that it printed.
fn monkey(arguments: &str) -> (bool, String) {
    let scratch = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_dh-monkey"));
    command.args(arguments.split(' '));
    let output = command.env("TMPDIR", scratch.path()).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat());
    (output.status.success(), printed.unwrap())
}

fn count(printed: &str, what: &str) -> u64 {
    let summary = printed.lines().find(|it| it.starts_with("seed")).unwrap();
    let mut counts = summary.split([',', ':']);
    let found = counts.find_map(|it| it.strip_suffix(what)?.trim().parse().ok());
    found.unwrap()
}

#[test]
fn a_short_run_meets_no_fault_and_reaches_far() {
    let runs = [(1, 40), (2, 0), (3, 0)].map(|(seed, draws)| {
        let (passed, printed) = monkey(&format!("--seed {seed} --steps 240 --draw-every {draws}"));
        assert!(passed, "{printed}");
        printed
    });
    let least = [
        ("labels", 150),
        ("edits", 40),
        ("undos", 3),
        ("reopened", 3),
        ("builds", 1),
        ("pictures", 2),
    ];
    for (what, least) in least {
        let reached: u64 = runs.iter().map(|printed| count(printed, what)).sum();
        assert!(reached >= least, "too few {what}: {runs:#?}");
    }
}

#[test]
fn each_kind_of_fault_is_noticed() {
    let kinds = [
        ("panic", "thread main panicked"),
        ("thread", "thread ? panicked"),
        ("abort", "the process died"),
        ("hang", "no frame ended"),
        ("nan", "NaN or infinity in the camera"),
        ("gpu", "wgpu error"),
        ("save", "does not reopen as the live map"),
        ("leak", "the heap keeps growing"),
    ];
    for (kind, words) in kinds {
        let (passed, printed) = monkey(&format!("--seed 7 --steps 12 --sabotage {kind}"));
        let is_reported = printed.contains("FAULT with seed 7") && printed.contains(words);
        assert!(!passed && is_reported, "{kind}: {printed}");
    }
}
