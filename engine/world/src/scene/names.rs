//! Finding an object by the id or name that a person typed, and names that no object has.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Handle, Scene};
use crate::Refusal;

/// For each name, how many objects have it and the exclusive or of their handles, which is the
/// handle itself when there is one.
pub(super) type Names = FxHashMap<Arc<str>, (usize, u32)>;

/// Names the pieces that one act cuts. It holds the last number that it gave to each stem.
#[derive(Debug, Default)]
pub struct PieceNames(FxHashMap<String, usize>);

impl PieceNames {
    /// A piece of `wall-2` is the next `wall-N`, so that names do not grow with every cut.
    pub(super) fn after(&mut self, name: &str, scene: &Scene) -> String {
        let numbered = (name.rsplit_once('-')).filter(|(_, end)| end.parse::<usize>().is_ok());
        let stem = numbered.map_or(name, |(stem, _)| stem);
        let number = self.0.entry(stem.to_owned()).or_insert(1);
        loop {
            *number += 1;
            let name = format!("{stem}-{number}");
            if !scene.is_name_taken(&name) {
                return name;
            }
        }
    }
}

impl Scene {
    /// The object that has this id, or else the only one that has this name.
    pub fn find(&self, text: &str) -> Result<Handle, Refusal> {
        if let Some(handle) = self.handle(text).filter(|&each| self.get(each).is_some()) {
            return Ok(handle);
        }
        match self.names().get(text) {
            Some(&(1, handle)) => Ok(Handle(handle)),
            Some(&(count, _)) => Err(Refusal::Ambiguous {
                name: text.into(),
                count,
            }),
            None => Err(Refusal::NoSuchObject {
                asked: text.into(),
                nearest: self.nearest_spelling(text),
            }),
        }
    }

    /// Whether some object has this as its name or its id.
    pub fn is_name_taken(&self, name: &str) -> bool {
        let by_id = self.handle(name).and_then(|handle| self.get(handle));
        by_id.is_some() || self.names().contains_key(name)
    }

    /// The first of `stem`, `stem2`, `stem3`… that is no object's name or id.
    pub fn unused_name(&self, stem: &str) -> String {
        let (mut name, mut number) = (stem.to_owned(), 1);
        while self.is_name_taken(&name) {
            number += 1;
            name = format!("{stem}{number}");
        }
        name
    }

    /// Adds an object's name to the index, or takes it out.
    pub(super) fn count_name(&mut self, handle: Handle, change: isize) {
        let object = &self.objects[handle.index()];
        if let (Some(names), Some(name)) = (self.names.get_mut(), object.given_name())
            && object.is_live()
        {
            count(names, name, handle, change);
        }
    }

    pub(super) fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            for (handle, object) in self.objects() {
                if let Some(name) = object.given_name() {
                    count(&mut names, name, handle, 1);
                }
            }
            names
        })
    }

    fn nearest_spelling(&self, text: &str) -> Option<String> {
        const MOST_SLIPS: usize = 2;
        self.objects()
            .flat_map(|(_, object)| [object.id().as_str(), object.name()])
            .filter(|known| known.len().abs_diff(text.len()) <= MOST_SLIPS)
            .map(|known| (strsim::osa_distance(known, text), known))
            .filter(|&(slips, _)| slips <= MOST_SLIPS.min(text.len() / 2))
            .min_by_key(|&(slips, _)| slips)
            .map(|(_, known)| known.into())
    }
}

fn count(names: &mut Names, name: &Arc<str>, handle: Handle, change: isize) {
    let (count, handles) = names.entry(name.clone()).or_default();
    *count = count.saturating_add_signed(change);
    *handles ^= handle.0;
    if *count == 0 {
        names.remove(name);
    }
}
