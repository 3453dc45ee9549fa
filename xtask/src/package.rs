//! Proves that the toolkit stands alone: packages its crates, and builds `studio` against those.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use crate::files::{self, copy};
use crate::process::{self, Failure};

const CRATES: [&str; 4] = ["halcyon-dock", "halcyon-fonts", "halcyon-themes", "halcyon"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn run(arguments: &[OsString]) -> Result<(), Failure> {
    // Apart from the usual build folder, because a package is verified without our profiles.
    let target = process::build_folder()?.join("toolkit");
    let mut package = process::cargo();
    package
        .arg("package")
        .arg("--target-dir")
        .arg(&target)
        .args(arguments);
    process::run(package.args(CRATES.map(|name| format!("--package={name}"))))?;

    let project = std::env::temp_dir().join(format!("halcyon-studio-{}", std::process::id()));
    write_project(&project, &target.join("package"))?;
    let built = process::run(
        process::cargo()
            .current_dir(&project)
            .args(["build", "--target-dir"])
            .arg(&target),
    );
    files::at(&project, fs::remove_dir_all(&project))?;
    built?;
    println!("{}", target.join("debug").join("studio").display());
    Ok(())
}

/// A project outside the workspace, of nothing but what the packages hold.
fn write_project(project: &Path, packages: &Path) -> Result<(), Failure> {
    let mut manifest = format!(
        "[package]\nname = \"studio\"\nedition = \"2024\"\n\n[dependencies]\nhalcyon = \"{VERSION}\"\n\n[patch.crates-io]\n"
    );
    for name in CRATES {
        copy(
            &packages.join(format!("{name}-{VERSION}")),
            &project.join(name),
        )?;
        manifest += &format!("{name} = {{ path = \"{name}\" }}\n");
    }
    copy(
        &project.join("halcyon/examples/studio"),
        &project.join("src"),
    )?;
    copy(
        &project.join("halcyon/Cargo.lock"),
        &project.join("Cargo.lock"),
    )?;
    files::write(&project.join("Cargo.toml"), &manifest)
}
