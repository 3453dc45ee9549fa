//! The table of tasks, and what each does.

use std::ffi::OsString;
use std::process::Command;

use crate::packages::{self, BUILD, DISPLAY, TESTS, VULKAN, WAYLAND, X11};
use crate::process::{self, Failure};

/// One thing that `cargo xtask` can do.
pub(crate) struct Task {
    pub(crate) name: &'static str,
    pub(crate) arguments: &'static str,
    pub(crate) help: &'static str,
    pub(crate) run: fn(&[OsString]) -> Result<(), Failure>,
}

pub(crate) const TASKS: &[Task] = &[
    Task {
        name: "run",
        arguments: "[ARGS]",
        help: "Builds and starts `dh ARGS`: by default the sample level, or with no display its tour",
        run,
    },
    Task {
        name: "test",
        arguments: "[ARGS]",
        help: "Runs `cargo test --workspace ARGS`",
        run: test,
    },
    Task {
        name: "docs",
        arguments: "[first_level]",
        help: "Rewrites the generated pages and the promised names, or the tutorial's pictures",
        run: docs,
    },
    Task {
        name: "capture",
        arguments: "[NAME]",
        help: "Plays the timelines in screenshots/; with --check, compares their pictures",
        run: |arguments| run_tool("dh-capture", arguments),
    },
    Task {
        name: "monkey",
        arguments: "[ARGS]",
        help: "Drives the editor with random input; takes --seed N and --minutes M",
        run: |arguments| run_tool("dh-monkey", arguments),
    },
    Task {
        name: "bench",
        arguments: "NAME [--json]",
        help: "Builds a benchmark in release and runs it beside its peers",
        run: crate::bench::bench,
    },
    Task {
        name: "dist",
        arguments: "[--dev]",
        help: "Makes the archive that installs `dh`; with --dev, of the development build",
        run: crate::dist::run,
    },
    Task {
        name: "package",
        arguments: "[ARGS]",
        help: "Packages Halcyon's crates, and builds `studio` outside the workspace against them",
        run: crate::package::run,
    },
    Task {
        name: "setup",
        arguments: "",
        help: "Only installs the system packages that building and testing need",
        run: setup,
    },
];

fn run(arguments: &[OsString]) -> Result<(), Failure> {
    let window = window_packages();
    packages::ensure(&[BUILD, VULKAN, window.unwrap_or_default()])?;
    let mut dh = Command::new(process::build_program("dh")?);
    process::provide_runtime_folder(&mut dh)?;
    dh.args(arguments);
    if window.is_none() && arguments.is_empty() {
        eprintln!("xtask: there is no display, so the editor plays a tour offscreen");
        dh.arg("tour");
    }
    process::run(&mut dh)
}

fn test(arguments: &[OsString]) -> Result<(), Failure> {
    setup(&[])?;
    let mut cargo = process::cargo_on_all("test");
    process::provide_runtime_folder(&mut cargo)?;
    process::run(cargo.args(arguments))
}

/// The tests that hold those files true also write them.
fn docs(arguments: &[OsString]) -> Result<(), Failure> {
    setup(&[])?;
    let mut cargo = process::cargo_on_all("test");
    process::provide_runtime_folder(&mut cargo)?;
    cargo.env("DH_REWRITE_DOCS", "1").args(["--test", "editor"]);
    match arguments {
        [] => process::run(cargo.arg("generated::")),
        _ => process::run(cargo.args(arguments)),
    }
}

fn run_tool(name: &str, arguments: &[OsString]) -> Result<(), Failure> {
    setup(&[])?;
    let mut tool = Command::new(process::build_program(name)?);
    process::provide_runtime_folder(&mut tool)?;
    process::run(tool.args(arguments))
}

fn setup(_: &[OsString]) -> Result<(), Failure> {
    packages::ensure(&[BUILD, VULKAN, X11, DISPLAY, TESTS])
}

/// What a window needs on this desktop, or `None` when there is no display to open one on.
fn window_packages() -> Option<&'static [packages::Package]> {
    if cfg!(any(windows, target_os = "macos")) {
        Some(&[])
    } else if process::is_set("WAYLAND_DISPLAY") || process::is_set("WAYLAND_SOCKET") {
        Some(WAYLAND)
    } else {
        process::is_set("DISPLAY").then_some(X11)
    }
}
