//! From what an object states to how it stands in the world, and back from a world pose to a stated one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dh_content::terrain::Ground;
use dh_content::{BoxShape, Collider, Component, Record, Terrain, Visibility};
use dh_geometry::{Aabb, Pose};
use glam::{Affine3A, Mat3, Quat, Vec3};

use super::collider::Colliding;
use super::object::{Standing, read};
use super::{Handle, Object, Scene, Shape};

impl Scene {
    /// The stated pose that would give an object this world transform at rest. Shear is left out, and a number
    /// that differs from the committed pose only by rounding keeps its committed value.
    pub fn pose_for(&self, handle: Handle, world: Affine3A) -> Pose {
        let object = self.slot(handle);
        let old = object.committed().pose;
        let mut local = world;
        if let Some(node) = &object.node {
            let rest = (node.jointed()).map_or(node.part().transform, |it| it.in_parent());
            local = self.pose_frame(handle).inverse() * world;
            local.matrix3 *= rest.matrix3.inverse();
            local.translation -= rest.translation;
        }
        let linear = Mat3::from(local.matrix3);
        let lengths = Vec3::from_array([0, 1, 2].map(|axis| linear.col(axis).length()));
        let mut scale = lengths.copysign(old.scale);
        if linear.determinant() * scale.element_product() < 0.0 {
            scale.x = -scale.x;
        }
        let rotation = Quat::from_mat3(&orthonormal(linear * Mat3::from_diagonal(scale.recip())));
        let rotation = if rotation.is_finite() {
            Pose::euler_of(rotation.normalize(), old.rotation)
        } else {
            old.rotation
        };
        let reach = Vec3::from(world.translation).abs().max_element().max(1.0);
        Pose {
            position: settled(local.translation.into(), old.position, 1e-6 * reach),
            rotation: settled(rotation, old.rotation, 1e-3),
            scale: settled(scale, old.scale, 1e-5 * old.scale.abs().max_element()),
        }
    }

    /// The stated position that stands an object `offset` from its committed place in the world. An
    /// axis that does not move keeps its number exactly.
    pub fn translated(&self, handle: Handle, offset: Vec3) -> Vec3 {
        let object = self.slot(handle);
        let local = match object.instance() {
            Some(_) => self.pose_frame(handle).inverse().transform_vector3(offset),
            None => offset,
        };
        let old = object.committed().pose.position;
        old + settled(local, Vec3::ZERO, 1e-6 * local.length())
    }

    /// Gives a slot its new record, or takes it out of the map, and brings all that follows up to date.
    pub(super) fn restate(&mut self, handle: Handle, record: Option<Arc<Record>>) {
        self.count_name(handle, -1);
        let spawned = self.slot(self.instance_of(handle)).spawned;
        let object = self.slot_mut(handle);
        object.spawned = spawned;
        let previewed = object.preview.take().map(|preview| preview.pose);
        let (pose, was_prop) = (object.committed().pose, object.is_prop());
        object.held = record.is_some();
        if let Some(record) = record {
            object.stated = record;
        }
        if !object.is_live() || object.committed().pose != pose {
            self.reseed(handle);
            for index in 0..self.slot(handle).parts().len() {
                let part = self.slot(handle).parts()[index];
                if self.slot(part).is_prop() {
                    self.reseed(part);
                }
            }
        }
        self.count_name(handle, 1);
        self.file(handle);
        self.reassess(handle);
        self.set_preview(handle, previewed);
        if self.slot(handle).is_prop() != was_prop {
            self.reseed(handle);
            self.settle_carries();
        }
    }

    /// Shows an object at a pose that the map does not state, or at the stated one again.
    pub(crate) fn set_preview(&mut self, handle: Handle, pose: Option<Pose>) {
        let before = self.versions.any;
        self.stand_at(handle, pose);
        self.settle_carries();
        if pose.is_some() {
            self.versions.previews += self.versions.any - before;
        }
    }

    /// Shows a previewed box or brush with its textures where they were before it moved.
    pub(crate) fn preview_still_textures(&mut self, handle: Handle) {
        let object = self.slot(handle);
        if object.preview.is_none() || !object.is_box_or_brush() {
            return;
        }
        let mut components = object.committed().components.clone();
        if let Some(shape) = object.under_still_textures(object.properties().pose) {
            components.retain(|it| it.kind != shape.kind);
            components.push(shape);
        }
        let before = self.versions.any;
        if let Some(preview) = &mut self.slot_mut(handle).preview {
            preview.components = components;
        }
        self.derive(handle);
        self.versions.previews += self.versions.any - before;
    }

    fn stand_at(&mut self, handle: Handle, pose: Option<Pose>) {
        let object = self.slot_mut(handle);
        let is_plain = object.node.is_none() && object.placement.is_none();
        if let (Some(pose), Some(preview), true) = (pose, &mut object.preview, is_plain) {
            preview.pose = pose;
            object.standing.stamp = fresh_stamp();
            self.play.unsettle(handle);
            return self.move_on(handle, pose.matrix());
        }
        match (pose.filter(|_| object.is_live()), &mut object.preview) {
            (None, preview) => *preview = None,
            (Some(pose), preview) => {
                let stated = || Box::new(object.stated.properties.clone());
                preview.get_or_insert_with(stated).pose = pose;
            }
        }
        let passed_down = |it: &Object| {
            (
                it.rest(),
                it.active(),
                it.visible(),
                it.standing.colliding.inheritable,
            )
        };
        let before = passed_down(object);
        self.derive(handle);
        if passed_down(self.slot(handle)) != before {
            self.pass_down(handle);
        }
        self.follow_part(handle);
    }

    /// The next frame of a drag or of play, in which nothing but its place can have changed.
    pub(super) fn move_on(&mut self, handle: Handle, rest: Affine3A) {
        let before = self.slot(handle).reach();
        self.place(handle, rest);
        let now = self.slot(handle).reach();
        self.journal.push(handle);
        self.versions.any += 1;
        match (self.tree.get_mut(), before, now) {
            (None, ..) | (_, None, None) => {}
            (Some(tree), Some(before), Some(now)) => {
                tree.update_loosely(handle.0, now, (now.max - before.max).length());
            }
            (Some(tree), _, now) => tree.insert(handle.0, now.unwrap_or(Aabb::EMPTY)),
        }
    }

    /// Stands an object where play takes it from this rest pose.
    pub(super) fn place(&mut self, handle: Handle, rest: Affine3A) {
        let rest = finite(rest);
        let animated = self.animated_from(handle, rest);
        let object = self.slot_mut(handle);
        let carried = object.carried_from(rest);
        object.standing.world = finite(animated.unwrap_or(carried));
        let bounds = bounds_of(object);
        object.standing.bounds = bounds;
        if let Some((instance, index)) = object.node.as_ref().map(|it| (it.instance, it.index))
            && let Some(placement) = &mut self.slot_mut(instance).placement
        {
            placement.set_bounds(index, bounds.unwrap_or(Aabb::EMPTY));
        }
    }

    /// Works out again how one object stands.
    pub(super) fn derive(&mut self, handle: Handle) {
        let object = self.slot(handle);
        let standing = if object.is_live() {
            self.standing_of(object)
        } else {
            Standing::default()
        };
        let rest = standing.world;
        let before = object.reach();
        if let Some(Shape::Terrain(ground)) = &standing.shape {
            let id = object.id.clone();
            self.grounds.insert(id, ground.clone());
        }
        self.slot_mut(handle).standing = standing;
        self.place(handle, rest);
        self.play.unsettle(handle);
        self.journal.push(handle);
        self.versions.any += 1;
        // Even if the bounds are the same: a mesh can turn inside them, and a drag leaves slack.
        if let Some(tree) = self.tree.get_mut() {
            match (before, self.objects[handle.index()].snug_bounds()) {
                (None, Some(bounds)) => tree.insert(handle.0, bounds),
                (Some(_), Some(bounds)) => tree.update(handle.0, bounds),
                (_, None) => tree.remove(handle.0),
            }
        }
    }

    fn standing_of(&self, object: &Object) -> Standing {
        let properties = object.properties();
        let (from_model, origin) = (object.modelled(), object.origin());
        let is_as_stated =
            from_model.is_empty() && !properties.components.iter().any(Component::is_removal);
        let merged = (!is_as_stated).then(|| overlaid(from_model, &properties.components));
        let components = merged.as_deref().unwrap_or(&properties.components);
        let mut standing = Standing {
            world: properties.pose.matrix(),
            active: object.is_on(),
            visible: read::<Visibility>(components).is_none_or(|renderer| renderer.enabled),
            is_region: self.library.registry().region_among(components).is_some(),
            stamp: fresh_stamp(),
            shape: read::<BoxShape>(components).map(|shape| Shape::Box {
                size: shape.size,
                material: shape
                    .material
                    .and_then(|slot| self.worn_in(object, &slot.0).cloned()),
            }),
            ..Standing::default()
        };
        if let Some(mesh) = super::brush_meshes::among(components, origin) {
            standing.shape = Some(Shape::Mesh(mesh));
        }
        if standing.shape.is_none()
            && let Some(mut terrain) = read::<Terrain>(components)
        {
            terrain.water.visible &= !self.hides_beds;
            let older = self.grounds.get(&object.id);
            let ground = match origin {
                Some(it) => Ground::new(terrain, &it.tiles, &self.settings_for(it), older),
                None => Ground::new(terrain, &properties.tiles, &self.settings, older),
            };
            standing.shape = Some(Shape::Terrain(ground));
        }
        standing.shape = (standing.shape).or_else(|| self.volume_among(components));
        let owner = self.owner(object).map(|it| &self.slot(it).standing);
        if let Some((node, owner)) = object.node.as_ref().zip(owner) {
            let (in_model, _) = self.in_model(object, |it| it.properties().pose);
            standing.world = self.slot(node.instance).rest() * in_model;
            standing.active &= owner.active;
            standing.visible &= owner.visible;
            if let Some(mesh) = node.part().mesh {
                standing.shape = Some(Shape::Mesh(node.model.meshes[mesh as usize].clone()));
            }
        }
        standing.worn = self.worn_by(standing.shape.as_ref(), components);
        if let (Some(Shape::Box { material, .. }), Some(worn)) =
            (&mut standing.shape, &standing.worn)
        {
            material.clone_from(&worn[0]);
        }
        standing.visible &= standing.active;
        let above = owner.map(|it| &it.colliding);
        standing.colliding = Colliding::of(read::<Collider>(components), above, standing.active);
        self.moisten(&mut standing, components);
        if object.is_placeholder() {
            standing.shape = Some(self.placeholder_shape());
        }
        if standing.wet.is_some() || object.is_placeholder() {
            standing.colliding.let_through();
        }
        standing.components = merged;
        standing
    }
}

/// Every stated number is finite, but the product of the scales down a chain of bones need not be.
fn finite(world: Affine3A) -> Affine3A {
    /// Its cube, as in a determinant, is finite too.
    const LARGEST: f32 = 1e12;
    if world.is_finite() {
        return world;
    }
    let numbers = world.to_cols_array().map(|number| match number.is_nan() {
        true => 0.0,
        false => number.clamp(-LARGEST, LARGEST),
    });
    Affine3A::from_cols_array(&numbers)
}

fn fresh_stamp() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn bounds_of(object: &Object) -> Option<Aabb> {
    (object.shape())
        .map(|shape| {
            object
                .deformed()
                .map_or_else(|| shape.bounds(), |it| it.bounds)
        })
        .map(|bounds| bounds.transformed(&object.world()))
        .filter(|bounds| !bounds.is_empty() && bounds.size().is_finite())
}

/// A model's components with an override's fields laid over them, less those that it removes.
fn overlaid(model: &[Component], stated: &[Component]) -> Box<[Component]> {
    let mut merged = model.to_vec();
    Component::overlay(&mut merged, stated);
    merged.retain(|each| !each.is_removal());
    merged.into()
}

fn orthonormal(axes: Mat3) -> Mat3 {
    let x = axes.x_axis.normalize();
    let z = x.cross(axes.y_axis).normalize();
    Mat3::from_cols(x, z.cross(x), z)
}

/// `new`, but `old` on each axis where they are within `noise` or `new` is no number.
fn settled(new: Vec3, old: Vec3, noise: f32) -> Vec3 {
    let moved = (new - old).abs().cmpgt(Vec3::splat(noise)) & new.is_finite_mask();
    Vec3::select(moved, new, old)
}
