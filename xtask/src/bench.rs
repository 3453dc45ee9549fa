//! Builds and runs one of the benchmarks in `benches/`.

use std::ffi::OsString;
use std::path::Path;

use crate::packages::{self, BAKE_PEERS, BUILD, VULKAN};
use crate::process::{self, Failure};

/// Each is the package `bench-NAME` in `benches/NAME`.
const BENCHMARKS: &[&str] = &[
    "assets", "bake", "blockout", "content", "editor", "objects", "room", "ui", "viewport",
];

pub(crate) fn bench(arguments: &[OsString]) -> Result<(), Failure> {
    let mut options: Vec<&OsString> = arguments.iter().collect();
    let place = options.iter().position(|option| *option != "--json");
    let name = place.map(|place| options.remove(place));
    let known = name.and_then(|name| BENCHMARKS.iter().find(|known| name == **known));
    // Only `bake` has options of its own.
    let plain = options.iter().all(|option| *option == "--json");
    let name = known
        .filter(|name| plain || **name == "bake")
        .ok_or_else(|| Failure {
            message: format!(
                "usage: cargo xtask bench NAME [--json], where NAME is one of: {}",
                BENCHMARKS.join(", ")
            ),
            status: 2,
        })?;
    match *name {
        "bake" => packages::ensure(&[BUILD, VULKAN, BAKE_PEERS])?,
        _ => packages::ensure(&[BUILD])?,
    }

    // Cargo stays in the caller's folder, where the paths among the options start.
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../benches");
    let mut cargo = process::cargo();
    cargo.args(["run", "--release", "--package", &format!("bench-{name}")]);
    cargo.arg("--manifest-path").arg(folder.join("Cargo.toml"));
    cargo.arg("--config").arg(folder.join(".cargo/config.toml"));
    process::run(cargo.arg("--").args(options))
}
