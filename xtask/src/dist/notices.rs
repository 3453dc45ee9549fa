//! Gathers the licences of every crate that is linked into `dh`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::files::{self, ROOT};
use crate::process::{self, Failure};

/// How the names of licence files, and of folders of them, begin.
const NAMES: &[&str] = &["licen", "copying", "copyright", "notice", "unlicense"];

/// Libraries that a crate bundles, whose only licence is the last comment of a source file.
const IN_A_COMMENT: &[(&str, &str)] = &[("meshopt", "vendor/src/meshoptimizer.h")];

const PREAMBLE: &str = "\
dh contains the Rust standard library (MIT OR Apache-2.0) and the crates below, unchanged. The source of each
is published under its name and version, and at the address given. Their licence texts follow the list.
";

/// Writes the notices into the folder.
pub(super) fn write(folder: &Path) -> Result<(), Failure> {
    let mut notices = format!("{PREAMBLE}\n");
    let mut users: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for package in linked()? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let title = format!("{} {}", field("name"), field("version"));
        notices += &format!("{title}: {}  {}\n", field("license"), field("repository"));
        for text in texts(&package)? {
            users.entry(text).or_default().insert(title.clone());
        }
    }
    for (text, titles) in users {
        let (rule, titles) = ("=".repeat(100), Vec::from_iter(titles).join(", "));
        notices += &format!("\n{rule}\n{titles}\n{rule}\n\n{text}\n");
    }
    files::write(&folder.join("THIRD-PARTY-LICENSES.txt"), &notices)?;

    // A distribution's own Rust keeps this file elsewhere, or leaves it out.
    let sysroot = process::output(Command::new("rustc").args(["--print", "sysroot"]))?;
    let library = Path::new(sysroot.trim()).join("share/doc/rust/COPYRIGHT-library.html");
    match library.exists() {
        true => files::copy(&library, &folder.join("RUST-LIBRARY-LICENSES.html")),
        false => Ok(()),
    }
}

/// The metadata of each outside package that `dh` links on this platform.
fn linked() -> Result<Vec<Value>, Failure> {
    let cargo = |words: &str| process::output(process::cargo().args(words.split(' ')));
    let tree = cargo(
        "tree --locked --package dh-editor --features gamepad --edges normal,no-proc-macro --prefix none",
    )?;
    let names: BTreeSet<(&str, &str)> = (tree.lines())
        .filter_map(|line| line.split_once(" v"))
        .filter_map(|(name, rest)| Some((name, rest.split(' ').next()?)))
        .collect();
    let metadata = cargo(
        "metadata --locked --format-version 1 --features dh-editor/gamepad --filter-platform host-tuple",
    )?;
    let metadata: Value = serde_json::from_str(&metadata)
        .map_err(|error| format!("cargo metadata printed no JSON: {error}"))?;
    let is_linked = |package: &&Value| {
        let name = package["name"].as_str().zip(package["version"].as_str());
        package["source"].is_string() && name.is_some_and(|name| names.contains(&name))
    };
    let packages = metadata["packages"].as_array().into_iter().flatten();
    Ok(packages.filter(is_linked).cloned().collect())
}

fn texts(package: &Value) -> Result<Vec<String>, Failure> {
    let manifest = Path::new(package["manifest_path"].as_str().unwrap_or_default());
    let folder = manifest.parent().expect("a manifest is in a folder");
    let found = licence_files(folder, false)?;
    let mut texts = (found.iter().map(|path| read(path))).collect::<Result<Vec<_>, _>>()?;
    if !found.iter().any(|path| path.parent() == Some(folder)) {
        texts.push(standard_text(package)?);
    }
    for (_, file) in (IN_A_COMMENT.iter()).filter(|(name, _)| package["name"] == *name) {
        let source = read(&folder.join(file))?;
        let comment = source.rfind("/*").map(|start| &source[start..]);
        let comment = comment.filter(|comment| comment.contains("Copyright"));
        let missing = || format!("{file} no longer ends with its licence");
        texts.push(comment.ok_or_else(missing)?.to_owned());
    }
    Ok(texts)
}

fn licence_files(folder: &Path, all_are: bool) -> Result<Vec<PathBuf>, Failure> {
    let mut found = Vec::new();
    for path in files::list(folder)? {
        let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
        let name = name.to_string_lossy();
        let is_one = all_are || NAMES.iter().any(|start| name.starts_with(start));
        if path.is_dir() {
            found.extend(licence_files(&path, is_one)?);
        } else if is_one && !name.ends_with(".rs") {
            found.push(path);
        }
    }
    Ok(found)
}

/// For a crate that names its licence and was published without the text.
fn standard_text(package: &Value) -> Result<String, Failure> {
    let name = package["name"].as_str().unwrap_or_default();
    let licence = package["license"].as_str().unwrap_or_default();
    let offers = |choice: &str| (licence.split([' ', '/'])).any(|word| word == choice);
    if !offers("AND") && offers("Apache-2.0") {
        return read(&Path::new(ROOT).join("LICENSE-APACHE"));
    }
    if offers("AND") || !offers("MIT") {
        return Err(format!("{name} comes with no text of its licence, \"{licence}\"").into());
    }
    let ours = read(&Path::new(ROOT).join("LICENSE-MIT"))?;
    let terms = &ours[ours.find("Permission").expect("the MIT terms begin so")..];
    let authors = package["authors"].as_array().into_iter().flatten();
    let authors: Vec<&str> = authors.filter_map(Value::as_str).collect();
    let authors = authors.join(", ");
    Ok(format!(
        "Copyright (c) the authors of {name}: {authors}\n\n{terms}"
    ))
}

fn read(path: &Path) -> Result<String, Failure> {
    let bytes = files::at(path, fs::read(path))?;
    Ok(String::from_utf8_lossy(&bytes).trim_end().to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_linked_crate_has_a_text_and_bundled_libraries_have_theirs() {
        let packages = linked().map_err(|failure| failure.message).unwrap();
        let texts_of = |package| texts(package).map_err(|failure| failure.message).unwrap();
        let named = |name: &str| packages.iter().find(|package| package["name"] == name);
        assert!(packages.iter().all(|it| !texts_of(it).is_empty()));
        let meshopt = texts_of(named("meshopt").unwrap());
        assert!(meshopt.concat().contains("Arseny Kapoulkine"));
        assert!(named("dh-engine").is_none() && named("serde_derive").is_none());
    }

    #[test]
    fn a_licence_that_we_have_no_text_for_stops_the_archive() {
        let text = |licence: &str| {
            let package =
                json!({ "name": "kettle", "license": licence, "authors": ["its makers"] });
            standard_text(&package).map_err(|failure| failure.message)
        };
        assert!(text("MIT").unwrap().contains("kettle: its makers"));
        assert!(text("Apache-2.0/MIT").unwrap().contains("Apache License"));
        assert!(text("GPL-3.0").unwrap_err().contains("kettle"));
        assert!(text("MIT AND Zlib").is_err());
    }
}
