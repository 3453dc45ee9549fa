//! The arrows between the crates point one way.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

/// What each crate may use, besides whatever those may use.
const ARROWS: &[(&str, &[&str])] = &[
    ("halcyon-dock", &[]),
    ("halcyon-fonts", &[]),
    ("halcyon-themes", &[]),
    (
        "halcyon",
        &["halcyon-dock", "halcyon-fonts", "halcyon-themes"],
    ),
    ("dh-geometry", &[]),
    ("dh-content", &["dh-geometry", "halcyon-fonts"]),
    ("dh-compiler", &["dh-content"]),
    ("dh-baker", &["dh-content"]),
    ("dh-world", &["dh-content"]),
    ("dh-render", &["dh-world"]),
    ("dh-engine", &["dh-render", "halcyon"]),
    ("dh-editor", &["dh-engine", "dh-compiler", "dh-baker"]),
    ("dh-capture", &["dh-editor"]),
    ("dh-monkey", &["dh-editor"]),
    ("xtask", &[]),
];

fn allowed(name: &str) -> BTreeSet<&'static str> {
    let (_, direct) = ARROWS
        .iter()
        .find(|(known, _)| *known == name)
        .unwrap_or_else(|| panic!("{name} has no row"));
    direct
        .iter()
        .flat_map(|used| allowed(used).into_iter().chain([*used]))
        .collect()
}

#[test]
fn each_crate_uses_only_what_its_row_allows() {
    let metadata = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--format-version", "1"])
        .output()
        .unwrap();
    let metadata: Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    assert_eq!(packages.len(), ARROWS.len());
    for package in packages {
        let name = package["name"].as_str().unwrap();
        for dependency in package["dependencies"].as_array().unwrap() {
            let used = dependency["name"].as_str().unwrap();
            if dependency["path"].is_string() && used != name {
                assert!(allowed(name).contains(used), "{name} may not use {used}");
            }
            let draws = ["wgpu", "winit"].contains(&used);
            let headless = name == "dh-world" || allowed("dh-world").contains(name);
            assert!(
                !(draws && headless),
                "a server needs {name}, so it may not use {used}"
            );
        }
    }
}
