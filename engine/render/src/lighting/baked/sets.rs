//! The lights and the glowing objects that the zones' current sets have off.

use dh_content::{BakeZone, ObjectId};
use dh_world::{Delta, Handle, Object, Scene};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Sets {
    /// The zones that have anything off.
    zones: FxHashMap<Handle, Vec<ObjectId>>,
    pub(super) dark: FxHashSet<ObjectId>,
    /// The objects that went dark or lit up in this frame.
    pub(super) switched: Vec<Handle>,
}

impl Sets {
    pub(super) fn follow(&mut self, scene: &Scene, delta: Delta) {
        self.switched.clear();
        let mut differs = delta == Delta::Everything;
        match delta {
            Delta::Everything => {
                let zone = |(handle, object)| Some((handle, off_in(object)?));
                self.zones = scene.objects().filter_map(zone).collect();
            }
            Delta::Some(handles) => {
                for &handle in handles {
                    let off = scene.get(handle).and_then(off_in);
                    differs |= self.zones.get(&handle) != off.as_ref();
                    match off {
                        Some(off) => self.zones.insert(handle, off),
                        None => self.zones.remove(&handle),
                    };
                }
            }
        }
        if !differs {
            return;
        }
        let before = std::mem::take(&mut self.dark);
        for id in self.zones.values().flatten() {
            let object = scene.handle(id.as_str()).and_then(|it| scene.get(it));
            let parts = object.into_iter().flat_map(Object::parts);
            self.dark.extend(parts.map(|&part| scene.id(part).clone()));
            self.dark.insert(id.clone());
        }
        let switched = before.symmetric_difference(&self.dark);
        (self.switched).extend(switched.filter_map(|id| scene.handle(id.as_str())));
    }
}

fn off_in(object: &Object) -> Option<Vec<ObjectId>> {
    let zone = object.component::<BakeZone>().filter(|_| object.active())?;
    let played = object.played().set.unwrap_or(0);
    let set = zone.sets.into_iter().nth(played as usize)?;
    Some(set.off).filter(|off| !off.is_empty())
}

/// Which of `count` baked sets a zone is in. One that was added since the bake shows the first.
pub(super) fn current_set(scene: &Scene, zone: Option<&ObjectId>, count: usize) -> usize {
    let set = scene.set_of(zone) as usize;
    if set < count { set } else { 0 }
}
