//! The manual holds together: its links lead somewhere, its index is whole, and what it quotes is so.

use std::fs;
use std::path::{Path, PathBuf};

use crate::generated::{read, repository};

fn manual() -> Vec<PathBuf> {
    let files = fs::read_dir(repository().join("docs")).unwrap();
    let files = files.map(|entry| entry.unwrap().path());
    Vec::from_iter(files.filter(|file| file.extension().is_some_and(|it| it == "md")))
}

/// A page with its blocks of code left out.
fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

fn links(text: &str) -> impl Iterator<Item = &str> {
    let targets = text.split("](").skip(1);
    let targets = targets.filter_map(|rest| Some(rest.split_once(')')?.0));
    targets.filter(|target| !target.contains("://"))
}

/// A page's anchors, as GitHub spells them.
fn anchors(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    for heading in prose(page).lines().filter(|line| line.starts_with('#')) {
        let mut anchor = heading.trim_start_matches('#').trim().to_lowercase();
        anchor.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
        let anchor = anchor.replace(' ', "-");
        let numbered = (1..).map(|count| format!("{anchor}-{count}"));
        let mut spellings = std::iter::once(anchor.clone()).chain(numbered);
        anchors.extend(spellings.find(|it| !anchors.contains(it)));
    }
    anchors
}

#[test]
fn every_link_and_anchor_leads_somewhere() {
    let others = [
        "README.md",
        "CONTRIBUTING.md",
        "halcyon/README.md",
        "tests/stored/README.md",
    ];
    let others = others.map(|page| repository().join(page));
    let mut broken = Vec::new();
    for page in manual().into_iter().chain(others) {
        for link in links(&prose(&page)) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                file => page.with_file_name(file),
            };
            let has_anchor = || anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor);
            if !(target.exists() && has_anchor()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_index_lists_every_page() {
    let index = prose(&repository().join("docs/README.md"));
    let mut unlisted = manual();
    unlisted.retain(|page| {
        let name = page.file_name().unwrap();
        name != "README.md" && links(&index).all(|link| name != link)
    });
    assert!(unlisted.is_empty(), "docs/README.md lacks {unlisted:#?}");
}

#[test]
fn the_code_that_contributing_quotes_is_in_the_file_linked_before_it() {
    let guide = read("CONTRIBUTING.md");
    let pieces = Vec::from_iter(guide.split("```rust\n"));
    assert!(pieces.len() > 1);
    for pair in pieces.windows(2) {
        let file = links(pair[0]).last().unwrap();
        let (code, _) = pair[1].split_once("```").unwrap();
        assert!(read(file).contains(code), "{file} no longer has:\n{code}");
    }
}
