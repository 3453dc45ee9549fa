//! Files that have new names, and how the texts and edits that name them follow.

use std::collections::BTreeMap;

use crate::jsonc::{Node, Scanner};
use crate::source::{Reference, SourceText};
use crate::splice::{Splicer, Style};
use crate::{AssetVisitor, Barcode, Changes, Diagnostic, Registry};

/// The old and the new barcode of each file that is renamed or moved.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Renaming(BTreeMap<Barcode, Barcode>);

impl Renaming {
    /// Notes one more file.
    pub fn add(&mut self, from: Barcode, to: Barcode) {
        self.0.insert(from, to);
    }

    /// The old barcodes of the files.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Barcode> {
        self.0.keys()
    }

    /// The new name of a file, of something inside one, or of a map without its extension.
    pub fn of(&self, barcode: &Barcode) -> Option<Barcode> {
        let inside = || {
            let (file, inner) = barcode.path().rsplit_once('#')?;
            let moved = self.0.get(&Barcode::new(barcode.pallet(), file))?;
            Some(moved.inside(inner))
        };
        let map = || self.0.get(&barcode.with_extension("dh-map")).map(bare);
        self.0.get(barcode).cloned().or_else(inside).or_else(map)
    }

    /// Gives a barcode its new name, if it has one.
    pub fn apply(&self, barcode: &mut Barcode) {
        if let Some(new) = self.of(barcode) {
            *barcode = new;
        }
    }

    /// The text of a file of `pallet` with the new names in place of the old, given its
    /// `references` in order. Each keeps its pallet's id, its `\` and its lack of an extension.
    pub fn splice(
        &self,
        source: &SourceText,
        pallet: &str,
        references: &[Reference],
    ) -> Result<String, Diagnostic> {
        let text = source.text();
        let mut splicer = Splicer::new(text, Style::of(text, &Node::default(), &[]));
        let mark = text.len() - text.trim_start_matches('\u{feff}').len();
        let mut letters = text[mark..].char_indices().peekable();
        let mut place = (1, 1);
        for reference in references {
            let Some(new) = self.of(&reference.barcode) else {
                continue;
            };
            let wanted = (reference.line, reference.column);
            while let Some((_, letter)) = letters.next_if(|_| place < wanted) {
                place = match letter {
                    '\n' => (place.0 + 1, 1),
                    _ => (place.0, place.1 + 1),
                };
            }
            let start = letters.peek().map_or(text.len(), |(at, _)| mark + at);
            let mut scanner = Scanner::at(text, start);
            let old = scanner.value().unwrap_or_default();
            let respelled = (old.as_str())
                .and_then(|spelled| respell(spelled, pallet, &reference.barcode, &new))
                .ok_or_else(|| {
                    let message = format!("{} cannot be rewritten here", reference.barcode);
                    Diagnostic::error(source.file(), message).at(wanted.0, wanted.1)
                })?;
            let node = Node {
                start,
                value: start..scanner.offset(),
                ..Node::default()
            };
            splicer.change(&node, &old, &respelled.into());
        }
        Ok(splicer.pieces().concat())
    }
}

/// `new`, written the way that `spelled` writes `old`.
fn respell(spelled: &str, pallet: &str, old: &Barcode, new: &Barcode) -> Option<String> {
    let read = Barcode::parse(spelled, pallet).ok()?;
    let new = match read == *old {
        true => new.clone(),
        false => (read == bare(old)).then(|| bare(new))?,
    };
    let names_its_pallet = spelled.starts_with(&format!("{}:", old.pallet()));
    let written = match names_its_pallet {
        true => new.as_str(),
        false => new.relative_to(pallet),
    };
    Some(match (spelled.contains('\\'), written.rsplit_once('#')) {
        (false, _) => written.to_owned(),
        (true, None) => written.replace('/', "\\"),
        (true, Some((file, inner))) => format!("{}#{inner}", file.replace('/', "\\")),
    })
}

fn bare(barcode: &Barcode) -> Barcode {
    let extension = barcode.extension().map_or(0, |it| it.len() + 1);
    let path = barcode.path();
    Barcode::new(barcode.pallet(), &path[..path.len() - extension])
}

impl Changes {
    /// Gives the assets on both sides of every change their new names.
    pub fn rename(&mut self, renaming: &Renaming, registry: &Registry) {
        let visit: AssetVisitor = &mut |_, barcode| renaming.apply(barcode);
        for change in &mut self.records {
            for record in change.before.iter_mut().chain(&mut change.after) {
                registry.visit_record(record, visit);
            }
        }
        for change in &mut self.settings {
            for value in change.before.iter_mut().chain(&mut change.after) {
                registry.visit_setting(&change.path, value, visit);
            }
        }
    }
}
