//! The manual's generated pages, and the record of promised names. `cargo xtask docs` rewrites them all.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use dh_content::{Category, Registry};
use serde_json::Value;

use crate::harness::{QUAY, Scratch};

const PROMISES: &str = "tests/promises.txt";

pub(crate) fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A file of the repository, whatever line ends git gave it.
pub(crate) fn read(file: impl AsRef<Path>) -> String {
    let text = fs::read_to_string(repository().join(file)).unwrap();
    text.replace('\r', "")
}

pub(crate) fn is_rewriting() -> bool {
    std::env::var_os("DH_REWRITE_DOCS").is_some()
}

#[track_caller]
fn hold(file: &str, text: &str) {
    if is_rewriting() {
        fs::write(repository().join(file), text).unwrap();
    }
    assert!(
        read(file) == text,
        "{file} is out of date: run `cargo xtask docs`"
    );
}

fn ask<T: serde::de::DeserializeOwned>(query: &str) -> T {
    Scratch::with_map(QUAY).play().ask(query)
}

#[test]
fn the_manual_lists_every_component() {
    let page = Scratch::empty().command(&["schema", "--markdown"]).out;
    hold("docs/reference.md", &page);
}

#[test]
fn the_manual_lists_every_preference() {
    hold(
        "docs/preference-list.md",
        &ask::<String>("preferences.manual"),
    );
}

#[test]
fn the_manual_lists_every_shortcut() {
    hold("docs/shortcuts.md", &ask::<String>("bindings.manual"));
}

#[test]
fn the_manual_lists_every_verb() {
    let verbs: Vec<[String; 3]> = ask("help");
    let mut families = BTreeMap::<&str, String>::new();
    for [name, usage, help] in &verbs {
        assert!(!help.is_empty(), "{name} does not say what it does");
        let family = name.split_once('.').map_or("", |(family, _)| family);
        let line = format!("{name} {usage}");
        let [line, help] = [line.trim(), help].map(|it| it.replace('|', "\\|"));
        *families.entry(family).or_default() += &format!("| `{line}` | {help} |\n");
    }
    let mut page = String::from(
        "# Every verb\n\n\
         This page is generated from what `help` prints. [The command line](command-line.md#console-lines) says how a line\n\
         is written. Those that stand in for a person, such as `input.key` and `wait`, are known only to `dh run`.\n",
    );
    for (family, rows) in families {
        let title = match family {
            "" => "General".to_owned(),
            family => format!("`{family}`"),
        };
        page += &format!("\n## {title}\n\n| Line | Does |\n| --- | --- |\n{rows}");
    }
    hold("docs/verbs.md", &page);
}

/// A command, its flags, and those of the commands under it, as `--help` lists them.
fn add_command(scratch: &Scratch, words: &[&str], names: &mut BTreeSet<String>) {
    let help = scratch.command(&[words, &["--help"]].concat()).out;
    let command = [&["dh"], words].concat().join(" ");
    for line in help.lines().filter(|it| it.trim().starts_with('-')) {
        let flags = line.split_whitespace().take(2);
        let flags = flags.filter(|it| it.starts_with("--") && *it != "--help");
        names.extend(flags.map(|flag| format!("flag {command} {flag}")));
    }
    names.insert(format!("command {command}"));
    let listed = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let listed = listed.map_while(|it| it.split_whitespace().next());
    for name in listed.filter(|it| *it != "help") {
        add_command(scratch, &[words, &[name]].concat(), names);
    }
}

/// The assets of core that a shipped pallet can name. Its pictures are its materials' own business.
fn add_core(folder: &str, names: &mut BTreeSet<String>) {
    let core = repository().join("engine/compiler/core");
    for entry in fs::read_dir(core.join(folder)).unwrap().flatten() {
        let path = format!("{folder}{}", entry.file_name().display());
        if entry.path().is_dir() {
            add_core(&format!("{path}/"), names);
        } else if path.contains(".dh-") || path.ends_with(".glb") {
            names.insert(format!("asset core:{path}"));
        }
    }
}

fn names_of_today(scratch: &Scratch) -> BTreeSet<String> {
    let (mut names, mut session) = (BTreeSet::new(), scratch.play());
    add_command(scratch, &[], &mut names);
    add_core("", &mut names);
    for [verb, ..] in session.ask::<Vec<[String; 3]>>("help") {
        names.insert(format!("verb {verb}"));
    }
    for preference in session.ask::<Vec<Value>>("preferences") {
        names.insert(format!(
            "preference {}",
            preference["key"].as_str().unwrap()
        ));
    }
    let registry = Registry::standard();
    for category in [Category::Component, Category::Settings, Category::Asset] {
        for description in registry.all(category) {
            let kind = &description.kind;
            let fields = description.fields.iter();
            names.extend(fields.map(|field| format!("field {kind} {}", field.key)));
            names.insert(format!("type {kind}"));
        }
    }
    names
}

/// A flag may live on as an alias, which `--help` does not list.
fn is_an_alias(scratch: &Scratch, name: &str) -> bool {
    name.strip_prefix("flag dh ").is_some_and(|words| {
        let words = Vec::from_iter(words.split(' ').chain(["--help"]));
        let said = scratch.command(&words).said;
        said.is_empty() || said.contains("a value is required")
    })
}

#[test]
fn no_promised_name_has_gone_and_every_name_is_promised() {
    let scratch = Scratch::with_map(QUAY);
    let record = read(PROMISES);
    let promised = record.lines().filter(|it| !it.starts_with('#'));
    let mut names = names_of_today(&scratch);
    let mut gone = Vec::from_iter(promised.filter(|it| names.insert(it.to_string())));
    gone.retain(|name| !is_an_alias(&scratch, name));
    assert!(
        gone.is_empty(),
        "{PROMISES} promises these, and they are gone: {gone:#?}"
    );
    assert!(!is_an_alias(&scratch, "flag dh bake --nothing"));

    let heading =
        "# Names that keep working. `cargo xtask docs` adds the new ones, and never removes one.\n";
    let lines = names.iter().map(|name| format!("{name}\n"));
    hold(PROMISES, &(heading.to_owned() + &String::from_iter(lines)));
}
