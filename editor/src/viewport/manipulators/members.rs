//! What the handles would carry, and where they stand on it.

use dh_geometry::Aabb;
use dh_world::{Handle, Object, Scene};
use glam::{Mat3, Quat, Vec3};
use rustc_hash::FxHashSet;

use crate::kinds::has_place;
use crate::selection::Selection;

/// The selection with all that is filed under it. It is listed again only when that may differ.
#[derive(Default)]
pub(super) struct Members {
    listed_for: Option<(Selection, u64)>,
    list: Vec<Handle>,
    set: FxHashSet<Handle>,
    /// The middle, and the scene version that it was true of.
    centre: Option<(u64, Option<Vec3>)>,
}

impl Members {
    pub(super) fn follow(&mut self, scene: &Scene, selection: &Selection) {
        let now = Some((selection.clone(), scene.structure_version()));
        if self.listed_for != now {
            self.list = selection.with_subtrees(scene);
            self.set = self.list.iter().copied().collect();
            self.centre = None;
        }
        self.listed_for = now;
    }

    pub(super) fn contains(&self, handle: Handle) -> bool {
        self.set.contains(&handle)
    }

    /// Those that stand somewhere.
    pub(super) fn placed<'a>(
        &'a self,
        scene: &'a Scene,
    ) -> impl Iterator<Item = (Handle, &'a Object)> {
        let objects = (self.list.iter()).filter_map(|handle| Some((*handle, scene.get(*handle)?)));
        objects.filter(|(_, object)| has_place(object))
    }

    /// The middle of the box around them all.
    pub(super) fn centre(&mut self, scene: &Scene) -> Option<Vec3> {
        if let Some((version, centre)) = self.centre
            && version == scene.version()
        {
            return centre;
        }
        let bounds = (self.placed(scene))
            .map(|(_, object)| (object.bounds()).unwrap_or(Aabb::from_points([object.pivot()])));
        let all = bounds.reduce(|all, one| all.union(&one));
        let centre = all.map(|all| all.center());
        self.centre = Some((scene.version(), centre));
        centre
    }
}

/// An object's own axes. Neither a mirror nor a zero in its scale turns them.
pub(super) fn frame_of(scene: &Scene, object: &Object) -> Quat {
    let pose = object.properties().pose;
    let Some(instance) = object.instance().and_then(|instance| scene.get(instance)) else {
        return pose.quat();
    };
    // A part's model has a say in its axes too, so they are read from where it stands.
    let placing = instance.properties().pose;
    let mirror = pose.scale.signum() * placing.scale.signum();
    let axes = Mat3::from(object.world().matrix3) * Mat3::from_diagonal(mirror);
    let x = axes.y_axis.cross(axes.z_axis).try_normalize();
    match x.zip(axes.y_axis.try_normalize()) {
        Some((x, y)) => Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize(),
        None => placing.quat() * pose.quat(),
    }
}
