//! The system packages that the tasks need, and their installation through apt.

use std::io::IsTerminal;
use std::process::Command;

use crate::process::{self, Failure};

/// A Debian package, and what it is for in words that hold on any distribution.
pub(crate) struct Package {
    name: &'static str,
    purpose: &'static str,
}

const fn package(name: &'static str, purpose: &'static str) -> Package {
    Package { name, purpose }
}

pub(crate) const BUILD: &[Package] = &[
    package("gcc", "a C compiler"),
    package("g++", "a C++ compiler"),
    package("libc6-dev", "the C library's headers"),
    package("libudev-dev", "libudev's headers, for gamepads"),
    package("pkg-config", "finding libudev"),
];

pub(crate) const VULKAN: &[Package] = &[
    package("libvulkan1", "the Vulkan loader"),
    package("mesa-vulkan-drivers", "Vulkan drivers, one in software"),
];

pub(crate) const X11: &[Package] = &[
    package("libx11-xcb1", "X11 windows"),
    package("libxcursor1", "X11 cursors"),
    package("libxi6", "X11 input"),
    package("libxrandr2", "X11 monitors"),
    package("libxkbcommon-x11-0", "X11 keyboard layouts"),
];

pub(crate) const WAYLAND: &[Package] = &[
    package("libwayland-client0", "Wayland windows"),
    package("libxkbcommon0", "keyboard layouts"),
];

pub(crate) const DISPLAY: &[Package] = &[package("xvfb", "a display with no screen")];

pub(crate) const TESTS: &[Package] = &[
    package("xauth", "access to that display"),
    package("xdotool", "input for the window tests"),
    package("parallel", "the test of baking in shards"),
    package("git", "the tests of merging and of the git state"),
    package("libfontconfig1", "finding the system's fonts"),
    package("fonts-noto-core", "fallback fonts for many scripts"),
    package("fonts-noto-color-emoji", "a fallback font for emoji"),
    package("fonts-wqy-microhei", "a fallback font for Chinese"),
];

pub(crate) const BAKE_PEERS: &[Package] = &[
    package("libembree-dev", "Embree, the peer for rays"),
    package("blender", "Cycles, the peer for bakes"),
    package("python3-numpy", "Blender's glTF importer"),
];

/// Installs those of the packages that are missing. Other distributions get a list to follow.
pub(crate) fn ensure(groups: &[&[Package]]) -> Result<(), Failure> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let mut packages: Vec<&Package> = groups.iter().copied().flatten().collect();
    let Some(installed) = installed() else {
        list("this needs your system's equivalents of", &packages);
        return Ok(());
    };
    packages.retain(|package| !installed.iter().any(|name| name == package.name));
    if packages.is_empty() {
        return Ok(());
    }
    list("installing the missing system packages", &packages);
    let names: Vec<&str> = packages.iter().map(|package| package.name).collect();
    install(&names).map_err(|failure| {
        Failure::from(format!(
            "{}\nAs root, run this and then try again: apt-get install {}",
            failure.message,
            names.join(" ")
        ))
    })
}

fn list(heading: &str, packages: &[&Package]) {
    eprintln!("xtask: {heading}:");
    for Package { name, purpose } in packages {
        eprintln!("  {name:<24}{purpose}");
    }
}

/// The names of the installed packages, or `None` where dpkg does not manage the system.
fn installed() -> Option<Vec<String>> {
    let output = Command::new("dpkg-query")
        .args(["--show", "--showformat=${db:Status-Status} ${Package}\\n"])
        .output()
        .ok()?;
    let names: Vec<String> = String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| line.strip_prefix("installed "))
        .map(String::from)
        .collect();
    // Other distributions offer dpkg as a tool, with an empty database.
    (!names.is_empty()).then_some(names)
}

fn install(names: &[&str]) -> Result<(), Failure> {
    // One unreachable third-party source fails the update, yet the install may well succeed.
    if let Err(failure) = process::run(apt_get().arg("update")) {
        eprintln!("xtask: {}; trying the old package lists", failure.message);
    }
    let options = ["install", "--yes", "--no-install-recommends"];
    process::run(apt_get().args(options).args(names))
}

fn apt_get() -> Command {
    let id = Command::new("id").arg("-u").output();
    let is_root = id.is_ok_and(|output| output.stdout.trim_ascii() == b"0");
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    if !is_root {
        if !std::io::stdin().is_terminal() {
            command.arg("--non-interactive");
        }
        command.arg("env");
    }
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
    command.args(["-o", "DPkg::Lock::Timeout=300"]);
    // Standard output is for the results of the task.
    command.stdout(std::io::stderr());
    command
}
