//! Makes the archive that users install: `dh` and what goes with it, laid out like `/usr/local`.

mod notices;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::files::{self, ROOT};
use crate::packages::{self, BUILD};
use crate::process::{self, Failure};

/// Each shell, and where it looks for completions.
const COMPLETIONS: &[(&str, &str)] = &[
    ("bash", "share/bash-completion/completions/dh"),
    ("zsh", "share/zsh/site-functions/_dh"),
    ("fish", "share/fish/vendor_completions.d/dh.fish"),
    ("powershell", "share/dh/dh.ps1"),
];

/// Files and folders of the checkout, and their places in the archive.
const COPIES: &[(&str, &str)] = &[
    ("editor/desktop/dh.desktop", "share/applications/dh.desktop"),
    (
        "editor/desktop/dh.svg",
        "share/icons/hicolor/scalable/apps/dh.svg",
    ),
    ("editor/desktop/dh.xml", "share/mime/packages/dh.xml"),
    ("LICENSE-APACHE", "share/doc/dh/LICENSE-APACHE"),
    ("LICENSE-MIT", "share/doc/dh/LICENSE-MIT"),
    ("fonts/licenses", "share/doc/dh/font-licenses"),
    ("README.md", "share/doc/dh/README.md"),
    ("docs", "share/doc/dh/docs"),
];

pub(crate) fn run(arguments: &[OsString]) -> Result<(), Failure> {
    let is_dev = match arguments {
        [] => false,
        [flag] if flag == "--dev" => true,
        _ => return Err(Failure::usage("cargo xtask dist [--dev]")),
    };
    packages::ensure(&[BUILD])?;
    let program = match is_dev {
        true => process::build_program("dh")?,
        false => build_release()?,
    };

    let folder = process::build_folder()?.with_file_name("dist");
    let suffix = if is_dev { "-dev" } else { "" };
    let name = format!("dh-{}{suffix}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let tree = folder.join(&name);
    if tree.exists() {
        files::at(&tree, fs::remove_dir_all(&tree))?;
    }
    fill(&tree, &program)?;

    let archive = format!("{name}.tar.gz");
    let mut tar = Command::new("tar");
    process::run(tar.current_dir(&folder).args(["-czf", &archive, &name]))?;
    println!("{}", folder.join(archive).display());
    Ok(())
}

/// Builds `dh` as users get it, and returns its path.
pub(crate) fn build_release() -> Result<PathBuf, Failure> {
    let mut cargo = process::cargo();
    cargo.args(["build", "--locked", "--release", "--package", "dh-editor"]);
    process::run(cargo.args(["--features", "gamepad", "--bin", "dh"]))?;
    let folder = process::build_folder()?.with_file_name("release");
    Ok(folder.join(format!("dh{EXE_SUFFIX}")))
}

fn fill(tree: &Path, program: &Path) -> Result<(), Failure> {
    let root = Path::new(ROOT);
    files::copy(program, &tree.join(format!("bin/dh{EXE_SUFFIX}")))?;
    for (from, to) in COPIES {
        files::copy(&root.join(from), &tree.join(to))?;
    }
    for (shell, to) in COMPLETIONS {
        let script = process::output(Command::new(program).args(["completions", shell]))?;
        files::write(&tree.join(to), &script)?;
    }
    let manual = tree.join("share/doc/dh");
    for picture in files::list(&root.join("screenshots"))? {
        if picture.extension().is_some_and(|kind| kind == "png") {
            let place = picture.strip_prefix(root).expect("it was listed there");
            files::copy(&picture, &manual.join(place))?;
        }
    }
    notices::write(&manual)
}
