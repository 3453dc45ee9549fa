//! Runs the tasks on a pretend machine, whose programs only record how they were called.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

const EVERYTHING_TO_RUN: &str =
    "gcc g++ libc6-dev libudev-dev pkg-config libvulkan1 mesa-vulkan-drivers";

#[test]
fn only_the_missing_packages_are_named_and_installed() {
    let machine = Machine::new("missing", "gcc libc6-dev libudev-dev pkg-config libvulkan1");
    let outcome = machine.xtask(&["run"], &[]);
    assert_eq!(outcome.status, 0);
    assert!(outcome.calls[0].starts_with("apt-get ") && outcome.calls[0].ends_with("[update]"));
    assert!(outcome.calls[1].ends_with("[--no-install-recommends][g++][mesa-vulkan-drivers]"));
    assert!(outcome.messages.contains("a C++ compiler") && !outcome.messages.contains("gcc"));
}

#[test]
fn an_ordinary_user_installs_through_sudo() {
    let machine = Machine::new("sudo", "gcc");
    machine.program("id", "echo 1000");
    let calls = machine.xtask(&["setup"], &[]).calls;
    assert_eq!(calls.len(), 2);
    assert!(calls[1].starts_with("sudo ") && calls[1].contains("[xvfb]"));
}

#[test]
fn a_failed_install_stops_the_task_and_gives_the_command() {
    let machine = Machine::new(
        "failed",
        "gcc libc6-dev libudev-dev pkg-config libvulkan1 mesa-vulkan-drivers",
    );
    machine.program("apt-get", "exit 100");
    let outcome = machine.xtask(&["run"], &[]);
    assert_eq!((outcome.status, outcome.calls.len()), (1, 0));
    assert!(outcome.messages.contains("apt-get install g++"));
}

#[test]
fn another_distribution_is_told_what_it_needs() {
    let machine = Machine::new("other", "");
    let outcome = machine.xtask(&["test", "--", "a filter"], &[]);
    assert_eq!(
        outcome.calls,
        ["cargo [test][--workspace][--features][dh-editor/gamepad][--][a filter]"]
    );
    assert!(outcome.messages.contains("the Vulkan loader"));
}

#[test]
fn with_no_display_run_plays_the_tour() {
    let machine = Machine::new("tour", EVERYTHING_TO_RUN);
    let calls = machine.xtask(&["run"], &[]).calls;
    assert_eq!(
        calls,
        [
            "cargo [build][--workspace][--features][dh-editor/gamepad][--bin][dh]",
            "dh [tour]"
        ]
    );
}

#[test]
fn with_a_display_run_opens_the_window() {
    let machine = Machine::new("window", EVERYTHING_TO_RUN);
    let calls = machine.xtask(&["run"], &[("DISPLAY", ":0")]).calls;
    assert!(calls[1].contains("[libxkbcommon-x11-0]"));
    assert_eq!(calls[3], "dh []");
}

#[test]
fn dh_gets_its_arguments_and_a_runtime_folder_and_gives_its_status() {
    let machine = Machine::new("arguments", EVERYTHING_TO_RUN);
    machine.program(
        "dh",
        r#"[ "$2" = 'my map' ] && [ -d "$XDG_RUNTIME_DIR" ] && exit 7"#,
    );
    assert_eq!(machine.xtask(&["run", "check", "my map"], &[]).status, 7);
}

/// A folder that is both the whole `PATH` and the target folder.
struct Machine {
    folder: PathBuf,
    /// A program cannot start while another test's fork still holds it open for writing.
    _turn: MutexGuard<'static, ()>,
}

struct Outcome {
    status: i32,
    messages: String,
    calls: Vec<String>,
}

impl Machine {
    fn new(name: &str, installed: &str) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let machine = Self {
            folder: Path::new(env!("CARGO_TARGET_TMPDIR"))
                .join(format!("xtask-{name}-{}", std::process::id())),
            _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner),
        };
        fs::create_dir_all(&machine.folder).unwrap();
        fs::copy(env!("CARGO_BIN_EXE_xtask"), machine.folder.join("xtask")).unwrap();
        fs::write(machine.folder.join("calls"), "").unwrap();
        for name in ["apt-get", "sudo", "cargo", "dh"] {
            machine.program(
                name,
                &format!(r#"echo "{name} $(printf '[%s]' "$@")" >> calls"#),
            );
        }
        machine.program("env", r#"shift; exec "$@""#);
        machine.program("id", "echo 0");
        let listing = format!(
            "echo 'config-files g++'; for name in {installed}; do echo installed $name; done"
        );
        machine.program("dpkg-query", &listing);
        machine
    }

    fn program(&self, name: &str, script: &str) {
        let path = self.folder.join(name);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn xtask(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Outcome {
        let output = Command::new(self.folder.join("xtask"))
            .args(arguments)
            .current_dir(&self.folder)
            .env_clear()
            .env("PATH", &self.folder)
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        let calls = fs::read_to_string(self.folder.join("calls")).unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            messages: String::from_utf8(output.stderr).unwrap(),
            calls: calls.lines().map(String::from).collect(),
        }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
