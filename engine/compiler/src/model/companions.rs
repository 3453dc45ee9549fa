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

/// The files around a model, by names relative to its folder.
pub(crate) struct Surroundings<'a> {
    /// The model's own file name or path.
    pub(crate) model: &'a str,
    pub(crate) contains: &'a dyn Fn(&str) -> bool,
    pub(crate) read: &'a dyn Fn(&str) -> Result<Vec<u8>, String>,
}

impl Surroundings<'_> {
    pub(super) fn stem(&self) -> &str {
        let name = self.model.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// Finds a file by the paths that it had on its author's machine: as stated, then by the last
    /// folder and name, then by the name alone in the folders where exporters put such files.
    pub(super) fn find(&self, stated: &[&str]) -> Option<String> {
        let stated: Vec<String> = stated.iter().map(|it| it.replace('\\', "/")).collect();
        let own = format!("{}.fbm/", self.stem());
        let guesses = stated.iter().flat_map(|path| {
            let mut steps = path.rsplit('/').filter(|step| !step.is_empty());
            let name = steps.next().unwrap_or_default();
            let last = steps.next().map(|folder| format!("{folder}/{name}"));
            let usual = ["", &own, "textures/", "Textures/", "../textures/"];
            last.into_iter()
                .chain(usual.map(|folder| format!("{folder}{name}")))
        });
        let mut names = stated.iter().cloned().chain(guesses);
        names.find(|name| (self.contains)(name))
    }
}
