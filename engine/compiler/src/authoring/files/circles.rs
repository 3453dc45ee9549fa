//! Finds out, from the files as they are now, whether a Save would make one contain itself.

use std::collections::{BTreeMap, VecDeque};

use dh_content::source::read_map;
use dh_content::{Barcode, Changes, Diagnostics, LoadError, Map, Record, Registry, limits};

use super::{AssetFiles, read};

impl AssetFiles {
    /// Refuses changes that have `file` place something which leads back to it. A session cannot
    /// tell, when the other files have been saved since it loaded them.
    pub fn check_placing(
        &self,
        file: &Barcode,
        changes: &Changes,
        registry: &Registry,
    ) -> Result<(), LoadError> {
        let file = file.as_document();
        let newly = changes.records.iter().filter_map(|change| {
            let before = change.before.as_ref().and_then(placed);
            placed(change.after.as_ref()?).filter(|it| before.as_ref() != Some(it))
        });
        let mut waiting = VecDeque::from_iter(newly.map(|it| (it, file.clone())));
        // Each file that was reached, and the one that places it.
        let mut placers: BTreeMap<Barcode, Barcode> = BTreeMap::new();
        while let Some((document, placer)) = waiting.pop_front() {
            if placers.contains_key(&document) {
                continue;
            }
            placers.insert(document.clone(), placer);
            let lineage = self.lineage(&document, registry);
            if document == file || lineage.iter().any(|(it, _)| *it == file) {
                let back = |it: &&Barcode| placers.get(*it).filter(|_| **it != file);
                let mut circle =
                    Vec::from_iter(std::iter::successors(placers.get(&document), back).cloned());
                circle.reverse();
                circle.extend((document != file).then_some(document));
                circle.push(file);
                return Err(LoadError::ContainsItself(circle));
            }
            let maps = lineage.into_iter().rev().map(|(_, map)| map);
            let folded = maps.reduce(|parent, map| map.folded_over(&parent));
            let inner = folded.iter().flat_map(|it| &it.records).filter_map(placed);
            waiting.extend(inner.map(|it| (it, document.clone())));
        }
        Ok(())
    }

    /// A file, its parent, and so on up. It ends at one that cannot be read, which a build reports.
    fn lineage(&self, document: &Barcode, registry: &Registry) -> Vec<(Barcode, Map)> {
        let open = |file: Barcode| {
            let (_, text) = read(&self.folder(file.pallet()).ok()?, file.path()).ok()?;
            let (map, _) = read_map(&text, file.pallet(), registry, &mut Diagnostics::new())?;
            Some((file, map))
        };
        let parent = |(_, map): &(Barcode, Map)| open(map.inherits.as_ref()?.as_document());
        let files = std::iter::successors(open(document.clone()), parent);
        files.take(limits::INHERITANCE_DEPTH + 1).collect()
    }
}

/// The map, object or avatar that a record is an instance of.
fn placed(record: &Record) -> Option<Barcode> {
    let source = (record.source.as_ref()).filter(|_| !record.properties.removed)?;
    (source.document_kind().is_some() || source.extension().is_none()).then(|| source.as_document())
}
