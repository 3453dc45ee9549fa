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
    ("coins-gameplay", &[]),
    ("coins", &["coins-gameplay", "dh-editor"]),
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

/// The packages of ours that the example game is built from.
fn in_the_example(flags: &[&str]) -> BTreeSet<String> {
    let tree = Command::new(env!("CARGO"))
        .args([
            "tree",
            "--offline",
            "--package",
            "coins",
            "--prefix",
            "none",
        ])
        .args(["--edges", "normal,build"])
        .args(flags)
        .output()
        .unwrap();
    assert!(tree.status.success(), "{tree:?}");
    let tree = String::from_utf8(tree.stdout).unwrap();
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    let is_ours = |name: &&str| ARROWS.iter().any(|(known, _)| known == name);
    names.filter(is_ours).map(str::to_owned).collect()
}

#[test]
fn without_its_feature_the_example_has_no_editor_compiler_or_baker() {
    let shipped = in_the_example(&["--no-default-features"]);
    assert!(shipped.contains("dh-engine"));
    let developed = in_the_example(&[]);
    let left_out: Vec<&String> = developed.difference(&shipped).collect();
    assert_eq!(left_out, ["dh-baker", "dh-compiler", "dh-editor"]);
}
