//! Gives the findings in one file their lines and columns.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;

use super::{Reading, Reference};
use crate::jsonc::{Fault, Node, Scanner, Step};
use crate::{Barcode, Diagnostic, Diagnostics, DocumentKind, Fields, Severity, Value, limits};

/// The version of the source formats that this program reads.
const VERSION: f64 = 1.0;

/// The problems and references of one file.
pub(crate) struct Report<'a> {
    file: &'a Path,
    text: &'a str,
    line_starts: OnceCell<Vec<usize>>,
    problems: Vec<(usize, Severity, String)>,
    unlisted: usize,
    failed: bool,
    /// The file is of a newer version, so no other complaint about it means anything.
    newer: Option<Fault>,
    references: Vec<(usize, Barcode)>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(file: &'a Path, text: &'a str) -> Self {
        Self {
            file,
            text,
            line_starts: OnceCell::new(),
            problems: Vec::new(),
            unlisted: 0,
            failed: false,
            newer: None,
            references: Vec::new(),
        }
    }

    pub(crate) fn failed(&self) -> bool {
        self.failed
    }

    pub(crate) fn fault(&mut self, fault: Fault) {
        self.add(Severity::Error, fault.offset, fault.message);
    }

    pub(crate) fn add(&mut self, severity: Severity, offset: usize, message: String) {
        // However many warnings came before it, the first error is listed.
        let first_error = severity == Severity::Error && !self.failed;
        self.failed |= first_error;
        if first_error || !self.is_full() {
            self.problems.push((offset, severity, message));
        } else {
            self.unlisted += 1;
        }
    }

    /// Adds a problem with the member `key` of the object at `range`.
    pub(super) fn add_at_member(
        &mut self,
        severity: Severity,
        range: Range<usize>,
        key: &str,
        message: String,
    ) {
        self.add_within(severity, range, |_| vec![Step::Key(key.into())], message);
    }

    /// Adds a problem inside the value at `range`. `path` finds the way there from that value's text.
    pub(super) fn add_within(
        &mut self,
        severity: Severity,
        range: Range<usize>,
        path: impl FnOnce(&str) -> Vec<Step>,
        message: String,
    ) {
        let node = (!self.is_full())
            .then(|| Node::parse(self.text, range.clone()).ok())
            .flatten();
        let offset = node.map_or(range.start, |node| {
            node.follow(&path(&self.text[range])).value.start
        });
        self.add(severity, offset, message);
    }

    /// Reads the next value and its range, unless it repeats a key or holds an infinite number.
    pub(crate) fn value(
        &mut self,
        scanner: &mut Scanner,
    ) -> Result<Option<(Value, Range<usize>)>, Fault> {
        scanner.peek();
        let start = scanner.offset();
        let value = scanner.value()?;
        let flaws = scanner.take_flaws();
        let sound = flaws.is_empty();
        flaws.into_iter().for_each(|flaw| self.fault(flaw));
        Ok(sound.then(|| (value, start..scanner.offset())))
    }

    /// Reads a file that is small enough to hold as one object, less its `$type` and `version`.
    pub(super) fn document(&mut self, kind: &str) -> Option<(Fields, Range<usize>)> {
        let mut scanner = Scanner::new(self.text);
        let read = match scanner.peek() {
            b'{' => self
                .value(&mut scanner)
                .and_then(|read| scanner.finish().map(|()| read)),
            _ => Err(scanner.expected("'{'")),
        };
        let (Value::Object(mut fields), range) = read.map_err(|fault| self.fault(fault)).ok()??
        else {
            return None;
        };
        let node = Node::parse(self.text, range.clone()).unwrap_or_default();
        fields.0.retain(|(key, value)| {
            let offset = node.member(key).map_or(0, |member| member.value.start);
            !self.preamble(kind, key, value, offset)
        });
        Some((fields, range))
    }

    /// What the file's name says that it is. One that a merge or the clipboard hands over says nothing.
    pub(crate) fn document_kind(&self) -> Option<DocumentKind> {
        DocumentKind::of_path(&self.file.to_string_lossy())
    }

    /// [`Self::preamble`] of a map, an object or an avatar.
    pub(crate) fn document_preamble(&mut self, key: &str, value: &Value, offset: usize) -> bool {
        let is_stated = |kind: &DocumentKind| value.as_str() == Some(kind.as_str());
        let kind = (self.document_kind()).or(DocumentKind::ALL.into_iter().find(is_stated));
        self.preamble(
            kind.unwrap_or(DocumentKind::Map).as_str(),
            key,
            value,
            offset,
        )
    }

    /// Checks a member of the root if it is `$type`, `$schema` or `version`, and says whether it was.
    pub(crate) fn preamble(&mut self, kind: &str, key: &str, value: &Value, offset: usize) -> bool {
        let message = match (key, value.as_f64()) {
            ("$type", _) if value.as_str() == Some(kind) => return true,
            ("$type", _) => format!("\"$type\" must be \"{kind}\" here, not {}", value.summary()),
            ("$schema", _) | ("version", Some(VERSION)) => return true,
            ("version", Some(version)) if version > VERSION => {
                let message = format!(
                    "version {value} is newer than this program, which reads version {VERSION}: update dh"
                );
                self.newer = Some(Fault {
                    offset,
                    message: message.clone(),
                });
                message
            }
            ("version", _) => format!("\"version\" must be {VERSION}, not {}", value.summary()),
            _ => return false,
        };
        self.add(Severity::Error, offset, message);
        true
    }

    /// Takes what `reading` found in the value at `range`, which follows the key at `key_start`.
    pub(crate) fn settle(&mut self, reading: &mut Reading, key_start: usize, range: Range<usize>) {
        let wanted = !reading.problems.is_empty() && !self.is_full();
        let plain = match &reading.references[..] {
            [(barcode, _)] => only_string(&self.text[range.clone()], barcode.path()),
            _ => None,
        };
        let hidden = !reading.references.is_empty() && plain.is_none();
        let detail = (wanted || hidden).then(|| Node::parse(self.text, range.clone()).ok());
        let mut node = detail.flatten().unwrap_or_default();
        (node.start, node.value) = (key_start, range);
        for problem in reading.problems.drain(..) {
            let found = node.follow(problem.path.iter().rev());
            let offset = match problem.severity {
                Severity::Warning => found.start,
                Severity::Error => found.value.start,
            };
            self.add(problem.severity, offset, problem.message);
        }
        for (barcode, path) in reading.references.drain(..) {
            let followed = || node.follow(path.iter().rev()).value.start;
            let offset = plain.map_or_else(followed, |inner| node.value.start + inner);
            self.references.push((offset, barcode));
        }
    }

    /// Hands over the problems in the order of the text. Gives the references if none is an error.
    pub(crate) fn finish(mut self, diagnostics: &mut Diagnostics) -> Option<Vec<Reference>> {
        if let Some(newer) = self.newer.take() {
            self.problems = vec![(newer.offset, Severity::Error, newer.message)];
            self.unlisted = 0;
        }
        self.problems.sort();
        for (offset, severity, message) in &self.problems {
            let (line, start) = self.line(*offset);
            let before = self.text[start..*offset].trim_start_matches('\u{feff}');
            let mut diagnostic =
                Diagnostic::error(self.file, message).at(line, before.chars().count() as u32 + 1);
            diagnostic.severity = *severity;
            diagnostics.push(diagnostic);
        }
        if self.unlisted > 0 {
            let message = format!("{} more problems are not listed", self.unlisted);
            diagnostics.push(Diagnostic::warning(self.file, message));
        }
        (!self.failed).then(|| self.into_references())
    }

    /// The references in the order of the text. A file of a newer version has none that we can judge.
    pub(super) fn into_references(mut self) -> Vec<Reference> {
        let mut found = std::mem::take(&mut self.references);
        found.retain(|_| self.newer.is_none());
        found.sort_by_key(|(offset, _)| *offset);
        // Columns are counted on from the last, since a whole map may be on one line.
        let (mut counted, mut column) = (0, 1);
        let place = |(offset, barcode)| {
            let (line, start) = self.line(offset);
            if counted < start {
                (counted, column) = (start, 1);
            }
            let between = self.text[counted..offset].trim_start_matches('\u{feff}');
            (counted, column) = (offset, column + between.chars().count() as u32);
            Reference {
                barcode,
                line,
                column,
            }
        };
        found.into_iter().map(place).collect()
    }

    /// The line that holds `offset`, and where it starts.
    pub(super) fn line(&self, offset: usize) -> (u32, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(end, _)| end + 1);
            std::iter::once(0).chain(later).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, starts[line - 1])
    }

    fn is_full(&self) -> bool {
        self.problems.len() >= limits::DIAGNOSTICS
    }
}

/// Where the string `wanted` opens, if `text` holds it just once. This spares a second parse.
fn only_string(text: &str, wanted: &str) -> Option<usize> {
    let mut found = text.match_indices(wanted).map(|(start, _)| start);
    let start = found.next().filter(|_| found.next().is_none())?;
    let quoted = text[..start].ends_with('"') && text[start + wanted.len()..].starts_with('"');
    quoted.then(|| start - 1)
}
