//! Builds and runs one of the benchmarks in `benches/`.

use std::ffi::OsString;
use std::path::Path;

use crate::packages::{self, BAKE_PEERS, BUILD, DISPLAY, VULKAN, X11};
use crate::process::{self, Failure};
use crate::{dist, files};

/// Each is the package `bench-NAME` in `benches/NAME`.
const BENCHMARKS: &[&str] = &[
    "assets", "bake", "blockout", "content", "editor", "objects", "room", "start", "ui", "viewport",
];

pub(crate) fn bench(arguments: &[OsString]) -> Result<(), Failure> {
    let mut options: Vec<&OsString> = arguments.iter().collect();
    let place = options.iter().position(|option| *option != "--json");
    let name = place.map(|place| options.remove(place));
    let known = name.and_then(|name| BENCHMARKS.iter().find(|known| name == **known));
    // Only these have options of their own.
    let plain = options.iter().all(|option| *option == "--json");
    let name = known
        .filter(|name| plain || ["bake", "start"].contains(name))
        .ok_or_else(|| {
            let names = BENCHMARKS.join(", ");
            Failure::usage(&format!(
                "cargo xtask bench NAME [--json], where NAME is one of: {names}"
            ))
        })?;
    match *name {
        "bake" => packages::ensure(&[BUILD, VULKAN, BAKE_PEERS])?,
        "start" => packages::ensure(&[BUILD, VULKAN, X11, DISPLAY])?,
        _ => packages::ensure(&[BUILD])?,
    }
    let subject = (*name == "start").then(dist::build_release).transpose()?;

    // Cargo stays in the caller's folder, where the paths among the options start.
    let folder = Path::new(files::ROOT).join("benches");
    let mut cargo = process::cargo();
    cargo.args(["run", "--release", "--package", &format!("bench-{name}")]);
    cargo.arg("--manifest-path").arg(folder.join("Cargo.toml"));
    cargo.arg("--config").arg(folder.join(".cargo/config.toml"));
    process::provide_runtime_folder(&mut cargo)?;
    process::run(cargo.arg("--").args(subject).args(options))
}
