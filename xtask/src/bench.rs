//! Builds and runs one of the benchmarks in `benches/`.

use std::ffi::OsString;
use std::path::Path;

use crate::packages::{self, BUILD};
use crate::process::{self, Failure};

/// Each is the package `bench-NAME` in `benches/NAME`.
const BENCHMARKS: &[&str] = &["assets", "content", "editor", "room", "ui", "viewport"];

pub(crate) fn bench(arguments: &[OsString]) -> Result<(), Failure> {
    let (names, options): (Vec<_>, Vec<_>) =
        arguments.iter().partition(|argument| *argument != "--json");
    let known = match names[..] {
        [name] => BENCHMARKS.iter().find(|known| name == **known),
        _ => None,
    };
    let name = known.ok_or_else(|| Failure {
        message: format!(
            "usage: cargo xtask bench NAME [--json], where NAME is one of: {}",
            BENCHMARKS.join(", ")
        ),
        status: 2,
    })?;
    packages::ensure(&[BUILD])?;

    // From inside the folder, cargo reads the settings that it keeps for building the peers.
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches");
    let mut cargo = process::cargo();
    cargo.current_dir(folder);
    cargo.args(["run", "--release", "--package", &format!("bench-{name}")]);
    process::run(cargo.arg("--").args(options))
}
