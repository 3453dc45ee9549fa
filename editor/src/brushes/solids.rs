//! The selected boxes and brushes as solids, kept until an edit touches them.

use dh_content::brush::Brush;
use dh_world::{Handle, Object, Scene};
use glam::{Affine3A, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Known;
use crate::selection::Selection;

/// The most of the selection that show their edges and can be reshaped together.
const MOST_CHOSEN: usize = 1024;
/// How many others, which the pointer has crossed, are remembered.
const MOST_OTHERS: usize = 256;

#[derive(Default)]
pub(crate) struct Solids {
    known: Known<Solid>,
    chosen: Vec<Handle>,
    made_from: Option<(Selection, u64)>,
    /// It grows when the chosen ones may have changed.
    pub(super) version: u64,
}

/// A box or a brush in the world, where the map states it.
pub(super) struct Solid {
    pub handle: Handle,
    pub brush: Brush,
    pub edges: Vec<Edge>,
    /// From the world to its object's frame.
    pub to_own: Affine3A,
}

pub(super) struct Edge {
    pub ends: [DVec3; 2],
    pub faces: [usize; 2],
}

/// The boxes and brushes of a selection, some perhaps twice. Any other member stands for those that
/// are filed under it.
pub(super) fn among<'a>(
    scene: &'a Scene,
    selection: &'a Selection,
) -> impl Iterator<Item = Handle> + 'a {
    let is_solid = |handle: &Handle| scene.get(*handle).is_some_and(Object::is_box_or_brush);
    selection.members().iter().flat_map(move |member| {
        let most = if is_solid(member) { 1 } else { usize::MAX };
        scene.subtree(*member).take(most).filter(is_solid)
    })
}

/// The same, each once.
pub(super) fn listed(scene: &Scene, selection: &Selection) -> Vec<Handle> {
    let mut seen = FxHashSet::default();
    (among(scene, selection).filter(|it| seen.insert(*it))).collect()
}

/// The box around some solids.
pub(super) fn bounds<'a>(brushes: impl IntoIterator<Item = &'a Brush>) -> Option<[DVec3; 2]> {
    let each = brushes.into_iter().map(Brush::bounds);
    each.reduce(|[min, max], [low, high]| [min.min(low), max.max(high)])
}

impl Solids {
    /// Catches up. It costs what has changed and what is selected, whatever else the map holds.
    pub(super) fn follow(&mut self, scene: &Scene, selection: &Selection) {
        let now = Some((selection.clone(), scene.edit_version()));
        if std::mem::replace(&mut self.made_from, now) == self.made_from {
            return;
        }
        self.known.follow(scene);
        let all = listed(scene, selection);
        self.chosen = all[all.len().saturating_sub(MOST_CHOSEN)..].to_vec();
        self.forget_others();
        for &handle in &self.chosen {
            self.known.learn(handle, || Solid::of(scene, handle));
        }
        self.version += 1;
    }

    pub(super) fn chosen(&self) -> impl Iterator<Item = &Solid> + Clone {
        self.chosen.iter().filter_map(|handle| self.get(*handle))
    }

    pub(super) fn is_chosen(&self, handle: Handle) -> bool {
        self.chosen.contains(&handle)
    }

    pub(super) fn get(&self, handle: Handle) -> Option<&Solid> {
        self.known.get(handle)
    }

    /// Any object's solid, selected or not.
    pub(super) fn learn(&mut self, scene: &Scene, handle: Handle) -> Option<&Solid> {
        self.forget_others();
        self.known.learn(handle, || Solid::of(scene, handle))
    }

    fn forget_others(&mut self) {
        if self.known.count() > self.chosen.len() + MOST_OTHERS {
            let chosen: FxHashSet<Handle> = self.chosen.iter().copied().collect();
            self.known.retain(|handle| chosen.contains(handle));
        }
    }
}

impl Solid {
    fn of(scene: &Scene, handle: Handle) -> Option<Self> {
        let to_own = scene.get(handle)?.committed().pose.matrix().inverse();
        let brush = scene.brush(handle).ok()?;
        Some(Self {
            handle,
            edges: edges_of(&brush),
            brush,
            to_own,
        })
    }
}

fn edges_of(brush: &Brush) -> Vec<Edge> {
    let (mut waiting, mut edges) = (FxHashMap::default(), Vec::new());
    for (index, face) in brush.faces().iter().enumerate() {
        for (&from, &to) in face.corners.iter().zip(face.corners.iter().cycle().skip(1)) {
            if let Some(other) = waiting.insert((from.min(to), from.max(to)), index) {
                let ends = [from, to].map(|end| brush.vertices()[end]);
                let faces = [other, index];
                edges.push(Edge { ends, faces });
            }
        }
    }
    edges
}
