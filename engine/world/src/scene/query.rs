//! The objects that carry one kind of component, found without walking the map.

use dh_content::Described;

use super::{Cursor, Delta, Handle, Scene};

/// Follows the enabled objects that carry a `T`. Keep it from tick to tick, or from frame to frame:
/// after the first look, it costs only what has changed.
pub struct Query<T> {
    cursor: Cursor,
    found: Vec<(Handle, T)>,
}

impl<T> Default for Query<T> {
    fn default() -> Self {
        Self {
            cursor: Cursor::default(),
            found: Vec::new(),
        }
    }
}

impl<T: Described> Query<T> {
    /// Each of them as it is now, with its component, in the order of their handles.
    pub fn find(&mut self, scene: &Scene) -> &[(Handle, T)] {
        let read = |handle| scene.get(handle).filter(|it| it.active())?.component::<T>();
        match scene.changes(&mut self.cursor) {
            Delta::Everything => {
                self.found.clear();
                let all = scene.handles().filter_map(|it| Some((it, read(it)?)));
                self.found.extend(all);
            }
            Delta::Some(changed) => {
                for &handle in changed {
                    let place = self.found.binary_search_by_key(&handle, |it| it.0);
                    match (place, read(handle)) {
                        (Ok(place), Some(component)) => self.found[place].1 = component,
                        (Ok(place), None) => drop(self.found.remove(place)),
                        (Err(place), Some(component)) => {
                            self.found.insert(place, (handle, component));
                        }
                        (Err(_), None) => {}
                    }
                }
            }
        }
        &self.found
    }
}
