//! The files that a model refers to.

use std::collections::BTreeMap;

/// Their bytes, by the names that the model's survey gave.
pub(crate) struct Companions(BTreeMap<String, Vec<u8>>);

impl Companions {
    /// Reads them all. The refusal names every one that cannot be had.
    pub(crate) fn gather(
        names: impl IntoIterator<Item = String>,
        mut read: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, String> {
        let (mut files, mut causes) = (BTreeMap::new(), Vec::new());
        for name in names {
            match read(&name) {
                Ok(bytes) => drop(files.insert(name, bytes)),
                Err(cause) => causes.push(format!("it needs {name}, but {cause}")),
            }
        }
        match causes.is_empty() {
            true => Ok(Self(files)),
            false => Err(causes.join("; ")),
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0
            .iter()
            .map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }
}

/// The clean path of a file that the model at `model` names; none if it is absolute, a URL, or above the root
/// that `model` is relative to.
pub(crate) fn companion_path(model: &str, name: &str) -> Option<String> {
    if name.starts_with('/') || name.contains(':') {
        return None;
    }
    let folder = model.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut steps = Vec::new();
    for step in folder.split('/').chain(name.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()?),
            _ => steps.push(step),
        }
    }
    Some(steps.join("/"))
}
