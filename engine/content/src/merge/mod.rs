//! Merges two branches of a map, by id and by field.
//!
//! It works on the texts, so it needs no pallet and treats unknown keys like known ones. Their
//! comments are spliced into our text first, and their values second. If anything clashes, the second
//! pass runs once for each side, and the lines on which the results differ are marked.

mod comments;
pub(crate) mod filing;
mod values;
mod versions;

use self::values::Merger;
use self::versions::Versions;
use crate::jsonc::{self, Fault, Node};
use crate::source::{SourceText, read_map};
use crate::splice::{Layout, Marked, Piece, Splicer, Style};
use crate::{Diagnostic, Diagnostics, Registry, Severity};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What [`merge_maps`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The merged map, with git's markers around the lines that clash.
    pub text: String,
    /// What a person has to settle, by its line in `text`. Empty if the merge is clean.
    pub conflicts: Diagnostics,
}

/// Writes what changed from `base` to `theirs` into `ours`, whose layout stays.
///
/// `base` is blank if both sides added the file. Conflicts are blamed on the file of `ours`.
pub fn merge_maps(base: &SourceText, ours: &SourceText, theirs: &SourceText) -> Merged {
    let our_text = ours.text().trim_start_matches(BYTE_ORDER_MARK);
    let windows = 2 * our_text.matches("\r\n").count() > our_text.matches('\n').count();
    let line_end = if windows { "\r\n" } else { "\n" };
    let [base, their_text] = [base, theirs].map(|source| {
        let text = source.text().trim_start_matches(BYTE_ORDER_MARK);
        text.replace("\r\n", "\n").replace('\n', line_end)
    });
    let blame = |line, message| Diagnostic::error(ours.file(), message).at_line(line);
    let mut merged = match merge([&base, our_text, &their_text], line_end) {
        Ok((text, conflicts)) => Merged {
            text,
            conflicts: (conflicts.into_iter())
                .map(|(line, message)| blame(line, message))
                .collect(),
        },
        Err(why) => {
            let marked = Marked::of_texts(our_text, &their_text, line_end);
            Merged {
                conflicts: blame(marked.line(0), format!("not merged, because {why}")).into(),
                text: marked.text,
            }
        }
    };
    if ours.text().starts_with(BYTE_ORDER_MARK) {
        merged.text.insert_str(0, BYTE_ORDER_MARK);
    }
    // Edits that are sound apart may not be together: two records can become each other's parent.
    if merged.conflicts.is_empty() {
        let found = errors(&SourceText::new(ours.file(), &*merged.text));
        if !found.is_empty() && errors(ours).is_empty() && errors(theirs).is_empty() {
            merged.conflicts = found;
        } else {
            let faults = filing::faults(&merged.text, [our_text, &their_text]).into_iter();
            let line = |offset: usize| merged.text[..offset].matches('\n').count() as u32 + 1;
            merged.conflicts = faults.map(|(at, why)| blame(line(at), why)).collect();
        }
    }
    merged
}

/// The merged text and its conflicts by line, or why it cannot be merged by field.
fn merge(texts: [&str; 3], line_end: &str) -> Result<(String, Vec<(u32, String)>), String> {
    let [base, ours, theirs] = texts;
    if theirs == base || theirs == ours {
        return Ok((ours.into(), Vec::new()));
    } else if ours == base {
        return Ok((theirs.into(), Vec::new()));
    }
    let base = if base.trim().is_empty() { "{}" } else { base };
    for (name, text) in [("the base", base), ("ours", ours), ("theirs", theirs)] {
        check(name, text)?;
    }
    let mut splicer = splicer_for(ours);
    comments::merge(&mut splicer, &Versions::of_files([base, ours, theirs]));
    let ours = &splicer.pieces().concat();
    check("ours with their comments", ours)?;

    let roots = [base, ours, theirs].map(|text| Layout::of_file(text).items.remove(0).value);
    let pass = |theirs_wins| {
        let mut merger = Merger::new(splicer_for(ours), theirs_wins);
        merger.value("", Some(&roots[0]), &roots[1], &roots[2]);
        merger
    };
    let mut our_way = pass(false);
    let text = our_way.splicer.pieces().concat();
    check("the result", &text)?;
    if our_way.conflicts.is_empty() {
        return Ok((text, Vec::new()));
    }
    let marked = Marked::of_splices(&mut our_way.splicer, &mut pass(true).splicer, line_end);
    let conflicts = our_way.conflicts.into_iter();
    let conflicts = conflicts.map(|conflict| (marked.line(conflict.offset), conflict.message));
    let mut conflicts: Vec<_> = conflicts.collect();
    conflicts.sort_by_key(|(line, _)| *line);
    Ok((marked.text, conflicts))
}

fn check(name: &str, text: &str) -> Result<(), String> {
    jsonc::parse(text)
        .map(drop)
        .map_err(|Fault { offset, message }| {
            let line = text[..offset].matches('\n').count() + 1;
            format!("{name} cannot be read at its line {line}: {message}")
        })
}

/// A splicer with the habits of `text`, whose syntax is sound.
fn splicer_for(text: &str) -> Splicer<'_> {
    let unnamed = |_: &Piece| Some(String::new());
    let file = Layout::of_file(text);
    let members = Layout::of(&file.items[0].value, unnamed).map(|root| root.items);
    let (mut root, mut records) = (Node::default(), Vec::new());
    for member in members.unwrap_or_default() {
        if member.identity.0 == "objects" {
            let list = Layout::of(&member.value, unnamed).map(|list| list.items);
            records.extend(list.iter().flatten().map(|record| record.span()));
        }
        root.children.push(Node {
            start: member.start,
            value: member.value.range,
            ..Node::default()
        });
    }
    Splicer::new(text, Style::of(text, &root, &records))
}

fn errors(source: &SourceText) -> Diagnostics {
    let mut problems = Diagnostics::new();
    read_map(source, "pallet", &Registry::standard(), &mut problems);
    let problems = problems.into_iter();
    problems
        .filter(|problem| problem.severity == Severity::Error)
        .collect()
}
