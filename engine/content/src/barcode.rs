//! The address of an asset: its pallet and its path inside it.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// `pallet:path/with.ext`. What a model holds follows a `#`: `demo:models/a.glb#material/3`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Barcode(Arc<str>);

impl Barcode {
    /// The barcode of a path that is already clean: relative, with `/` and no `..`.
    pub fn new(pallet: &str, path: &str) -> Self {
        Self(format!("{pallet}:{path}").into())
    }

    /// The material that a brush's face wears for a slot: a plain grey that goes by the slot's name,
    /// so that binding the slot replaces it as it does a model's own. No file can name it.
    pub fn of_slot(slot: &str) -> Self {
        Self::new("", slot)
    }

    /// The slot that it [stands in for](Self::of_slot). A face with no slot has an empty name.
    pub fn as_slot(&self) -> Option<&str> {
        self.0.strip_prefix(':')
    }

    /// Reads a reference. One that names no pallet is a path in `own_pallet`.
    pub fn parse(text: &str, own_pallet: &str) -> Result<Self, String> {
        let (pallet, path) = match text.split_once(':') {
            Some((pallet, path)) if !pallet.contains(['/', '\\']) => (pallet, path),
            _ => (own_pallet, text),
        };
        if pallet.is_empty() {
            return Err(format!("\"{text}\" names no pallet: write pallet:path"));
        }
        let outside =
            || format!("\"{text}\" leaves its pallet: copy the file in, or write pallet:path");
        if path.starts_with(['/', '\\']) {
            return Err(outside());
        }
        let mut steps = Vec::new();
        for step in path.split(['/', '\\']) {
            match step {
                "" | "." => {}
                ".." => drop(steps.pop().ok_or_else(outside)?),
                _ => steps.push(step),
            }
        }
        match steps.first() {
            None => Err(format!("\"{text}\" names no file")),
            Some(drive) if drive.ends_with(':') => Err(outside()),
            Some(_) => Ok(Self::new(pallet, &steps.join("/"))),
        }
    }

    /// The whole barcode.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The pallet's id.
    pub fn pallet(&self) -> &str {
        self.0.split_once(':').map_or("", |(pallet, _)| pallet)
    }

    /// The path inside the pallet.
    pub fn path(&self) -> &str {
        self.0.split_once(':').map_or(&self.0, |(_, path)| path)
    }

    /// The last step of the path, without its extension.
    pub fn name(&self) -> &str {
        let file = self.file_name();
        file.rsplit_once('.').map_or(file, |(stem, _)| stem)
    }

    /// What follows the last dot of the path's last step.
    pub fn extension(&self) -> Option<&str> {
        Some(self.file_name().rsplit_once('.')?.1)
    }

    /// The same asset, ending in `.extension` if it was written without.
    pub fn with_extension(&self, extension: &str) -> Self {
        if self.extension() == Some(extension) {
            return self.clone();
        }
        Self(format!("{}.{extension}", self.0).into())
    }

    /// Something that this file holds, such as `material/3`.
    pub fn inside(&self, what: impl Display) -> Self {
        Self(format!("{}#{what}", self.0).into())
    }

    /// Whether it is `place`, lies in that folder or inside that file, or is that map without its
    /// extension. A place with no path is a whole pallet.
    pub fn is_within(&self, place: &Self) -> bool {
        let is_under = |rest: &str| rest.is_empty() || rest.starts_with(['/', '#']);
        let rest = self.0.strip_prefix(place.as_str());
        rest.is_some_and(|rest| place.path().is_empty() || is_under(rest))
            || place.0.strip_suffix(".dh-map") == Some(self.as_str())
    }

    /// How a source file of `pallet` spells this reference.
    pub fn relative_to(&self, pallet: &str) -> &str {
        if self.pallet() == pallet && !self.path().contains(':') {
            self.path()
        } else {
            &self.0
        }
    }

    fn file_name(&self) -> &str {
        let path = self.path();
        path.rsplit_once('/').map_or(path, |(_, file)| file)
    }
}

impl From<Barcode> for crate::Value {
    fn from(barcode: Barcode) -> Self {
        Self::Text(barcode.0)
    }
}

impl Display for Barcode {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.pad(&self.0)
    }
}
