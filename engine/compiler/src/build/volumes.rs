//! Packages a voxel container as it is, once its header is known to be sound.

use dh_content::{Diagnostic, Entry};

use super::Output;
use crate::plan::Source;

/// It is never in memory whole. One that `previous` has unchanged is taken from there.
pub(crate) fn package(
    source: &Source,
    path: &str,
    previous: Option<&dh_content::Pallet>,
) -> Output {
    let mut output = Output::default();
    let unchanged = previous.and_then(|pallet| {
        let is_same = pallet.fingerprint(path)? == source.folder.hash(path)?;
        is_same.then(|| pallet.entry(path))?
    });
    let entry = unchanged.map_or_else(
        || match source.folder.stream(path) {
            Some(bytes) => Entry::of_voxels(path, bytes),
            None => Err((source.folder.read(path).err()).unwrap_or("it cannot be read".into())),
        },
        Ok,
    );
    match entry {
        Ok(entry) => {
            output.inputs.push((path.into(), entry.fingerprint()));
            output.entries.push(entry);
        }
        Err(cause) => (output.problems).push(Diagnostic::error(source.folder.file(path), cause)),
    }
    output
}
