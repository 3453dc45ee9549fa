//! The selected faces. They follow the selected objects, and those follow them.

use std::sync::Arc;

use dh_content::brush::{Brush, Finish};
use dh_geometry::Aabb;
use dh_geometry::solid::{self, Plane};
use dh_world::{Handle, Object, Scene};
use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::brushes::Known;
use crate::selection::Selection;
use crate::viewport::tools::Context;

/// How far apart two faces may lie, in metres, and still touch or share a plane.
const GAP: f32 = 1e-3;

/// One face of a box or a brush, by its place in [`Scene::brush`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Face {
    pub object: Handle,
    pub index: usize,
}

#[derive(Default)]
pub(super) struct Picked {
    /// In the order that they were taken. The last is the active one.
    members: Vec<Face>,
    set: FxHashSet<Face>,
    /// The selected objects, as they were last seen.
    objects: Selection,
    solids: Known<Brush>,
    /// The edit version of the scene that the members were last checked against.
    version: u64,
    pub summary: Summary,
}

/// What the members have in common.
#[derive(Clone, Default)]
pub(super) struct Summary {
    /// The active one's slot, and its numbers in the order of [`dh_world::Adjustment::State`].
    pub slot: Option<Arc<str>>,
    pub numbers: [f64; 5],
    pub is_slot_mixed: bool,
    pub is_mixed: [bool; 5],
}

impl Picked {
    pub(super) fn members(&self) -> &[Face] {
        &self.members
    }

    pub(super) fn contains(&self, face: Face) -> bool {
        self.set.contains(&face)
    }

    pub(super) fn active(&self) -> Option<Face> {
        self.members.last().copied()
    }

    /// The solid of a member, or of a face that was [fetched](Self::fetch) in this frame.
    pub(super) fn solid(&self, face: Face) -> Option<&Brush> {
        let solid = self.solids.get(face.object);
        solid.filter(|it| face.index < it.faces().len())
    }

    pub(super) fn side(&self, face: Face) -> Option<&solid::Face<Finish>> {
        Some(&self.solid(face)?.faces()[face.index])
    }

    pub(super) fn fetch(&mut self, scene: &Scene, object: Handle) -> Option<&Brush> {
        self.solids.learn(object, || scene.brush(object).ok())
    }

    /// Takes in edits, and a selection that was made elsewhere. An object that comes into that
    /// brings all its faces.
    pub(super) fn follow(&mut self, scene: &Scene, selection: &Selection) {
        let is_edited = std::mem::replace(&mut self.version, scene.edit_version()) != self.version;
        if is_edited {
            self.solids.follow(scene);
        }
        let before = std::mem::replace(&mut self.objects, selection.clone());
        if before != *selection && before.members() != selection.members() {
            let objects = selection.with_subtrees(scene);
            let kept: FxHashSet<Handle> = objects.iter().copied().collect();
            let known: FxHashSet<Handle> = self.members.iter().map(|it| it.object).collect();
            let mut faces = std::mem::take(&mut self.members);
            faces.retain(|it| kept.contains(&it.object));
            for object in objects.into_iter().filter(|it| !known.contains(it)) {
                if !scene.is_locked(object) {
                    faces.extend(self.all_of(scene, object));
                }
            }
            self.hold(scene, faces);
        } else if is_edited {
            self.hold(scene, self.members.clone());
        }
    }

    /// Replaces the members, and selects the objects that they belong to.
    pub(super) fn select(&mut self, cx: &mut Context, faces: Vec<Face>) {
        self.hold(cx.game.scene(), faces);
        let owners: Selection = self.members.iter().map(|it| it.object).collect();
        let editor = &mut *cx.editor;
        let is_same = owners.members().len() == editor.selection.members().len()
            && (owners.members().iter()).all(|it| editor.selection.contains(*it));
        if !is_same {
            editor.selection = owners;
            // Now, so that undoing a drag which begins in this frame leaves them selected.
            editor.history.note_selection(&editor.selection, cx.game);
        }
        self.objects = editor.selection.clone();
    }

    /// Adds faces. The active one stays so.
    pub(super) fn widen(&mut self, cx: &mut Context, mut faces: Vec<Face>) {
        faces.retain(|it| !self.contains(*it));
        faces.extend(&self.members);
        self.select(cx, faces);
    }

    /// Takes a face out, or adds it as the active one.
    pub(super) fn toggle(&mut self, cx: &mut Context, face: Face) {
        let others = self.members.iter().copied().filter(|it| *it != face);
        let faces = others.chain((!self.contains(face)).then_some(face));
        self.select(cx, faces.collect());
    }

    /// Makes a face the active member.
    pub(super) fn activate(&mut self, cx: &mut Context, face: Face) {
        let others = self.members.iter().copied().filter(|it| *it != face);
        self.select(cx, others.chain([face]).collect());
    }

    pub(super) fn all_of(&mut self, scene: &Scene, object: Handle) -> Vec<Face> {
        let count = self.fetch(scene, object).map_or(0, |it| it.faces().len());
        (0..count).map(|index| Face { object, index }).collect()
    }

    /// The faces that can be clicked, of the objects that `may_have` one, which `accept` lets through.
    pub(super) fn everywhere(
        &mut self,
        cx: &Context,
        may_have: impl Fn(&Object) -> bool,
        accept: impl Fn(&solid::Face<Finish>) -> bool,
    ) -> Vec<Face> {
        let (scene, mut found) = (cx.scene(), Vec::new());
        for (handle, object) in scene.objects() {
            if may_have(object) && is_offered(cx, handle, object) {
                let faces = self.all_of(scene, handle).into_iter();
                found.extend(faces.filter(|it| self.side(*it).is_some_and(&accept)));
            }
        }
        found
    }

    /// The faces in the plane of one, that are joined to it through each other.
    pub(super) fn joined_to(&mut self, cx: &Context, seed: Face) -> Vec<Face> {
        let (scene, mut found) = (cx.scene(), vec![seed]);
        let Some(plane) = self.side(seed).map(|it| it.plane) else {
            return found;
        };
        let (mut taken, mut near) = (FxHashSet::from_iter([seed]), Vec::new());
        let mut next = 0;
        while let Some(&from) = found.get(next) {
            let reach = self.bounds(from);
            scene.overlapping(&reach, |handle, object| {
                near.extend(is_offered(cx, handle, object).then_some(handle));
            });
            for object in near.drain(..) {
                for face in self.all_of(scene, object) {
                    let is_level = self.side(face).is_some_and(|it| is_in(&plane, &it.plane));
                    if is_level && self.bounds(face).intersects(&reach) && taken.insert(face) {
                        found.push(face);
                    }
                }
            }
            next += 1;
        }
        found
    }

    fn bounds(&self, face: Face) -> Aabb {
        let corners = (self.solid(face).into_iter()).flat_map(|it| it.polygon(face.index));
        let snug = Aabb::from_points(corners.map(|it| it.as_vec3()));
        Aabb::new(snug.min - Vec3::splat(GAP), snug.max + Vec3::splat(GAP))
    }

    fn hold(&mut self, scene: &Scene, mut faces: Vec<Face>) {
        self.set.clear();
        faces.retain(|face| {
            let count = (self.fetch(scene, face.object)).map_or(0, |it| it.faces().len());
            face.index < count && self.set.insert(*face)
        });
        self.members = faces;
        self.summary = self.summarize().unwrap_or_default();
    }

    fn summarize(&self) -> Option<Summary> {
        let numbers = |finish: &Finish| {
            let it = finish.alignment;
            [it.shift.x, it.shift.y, it.scale.x, it.scale.y, it.rotation]
        };
        let active = &self.side(self.active()?)?.data;
        let mut summary = Summary {
            slot: active.material.clone(),
            numbers: numbers(active),
            ..Summary::default()
        };
        for side in self.members.iter().filter_map(|it| self.side(*it)) {
            summary.is_slot_mixed |= side.data.material != summary.slot;
            for (place, number) in numbers(&side.data).into_iter().enumerate() {
                summary.is_mixed[place] |= (number - summary.numbers[place]).abs() > 1e-6;
            }
        }
        Some(summary)
    }
}

/// Whether two planes are one, and look the same way.
pub(super) fn is_in(plane: &Plane, other: &Plane) -> bool {
    let foot = -other.height(glam::DVec3::ZERO) * other.normal();
    plane.normal().abs_diff_eq(other.normal(), 1e-5) && plane.height(foot).abs() < f64::from(GAP)
}

fn is_offered(cx: &Context, handle: Handle, object: &Object) -> bool {
    object.is_box_or_brush()
        && object.visible()
        && !cx.editor.viewport.hiding.is_hidden(handle)
        && !cx.scene().is_locked(handle)
}
