//! Any box or brush as a solid in the world, and the edits that state a changed one.

use dh_content::brush::{self, Brush, TextureLock};
use dh_content::{
    BoxShape, BrushShape, Collider, Component, Described, Mover, MoverMotion, ObjectId, Place,
    Properties, Property, Record, RecordKind, Slot, Visibility, WaterBody, WaterZone,
};
use dh_geometry::Pose;
use dh_geometry::solid::{self, Axis, Invalid, tidy, widen};
use glam::{DAffine3, DVec3, Mat3, Quat, Vec3};

use super::{Handle, Object, PieceNames, Scene};
use crate::{Edit, Refusal};

impl Object {
    /// Whether it has a `dh.brush`, which then is its shape even if it has a box too.
    pub fn is_brush(&self) -> bool {
        self.carries::<BrushShape>() && !self.is_model()
    }

    /// Whether it is a box or a brush, which [`Scene::brush`] gives as a solid.
    pub fn is_box_or_brush(&self) -> bool {
        self.is_brush() || (self.carries::<BoxShape>() && !self.is_model())
    }

    /// Whether it is a terrain or a body of water, which only work upright.
    pub fn is_landscape(&self) -> bool {
        self.ground().is_some() || self.carries::<WaterBody>()
    }

    /// As [`Scene::reshaping`]. A gesture asks a copy that it took as it began, because the scene
    /// lags behind its edits.
    pub fn reshaping(&self, brush: &Brush) -> Result<Vec<Edit>, Refusal> {
        self.becoming(brush, true)
    }

    /// The edits that leave the textures of a box or a brush where they are in the world, when it
    /// is given this pose. A box that wears a slot becomes a brush. Other objects need none.
    pub fn keeping_textures(&self, pose: Pose) -> Vec<Edit> {
        let shape = self.under_still_textures(pose);
        shape.map_or(Vec::new(), |it| stating(self, self.committed().pose, it))
    }

    /// The edits that take a lamp, a model or the like along with a quarter turn or a mirror of
    /// solids. A mirror changes where it stands and looks, and only a landscape's shape.
    pub fn riding(&self, motion: &DAffine3) -> Vec<Edit> {
        let (old, linear) = (self.committed().pose, motion.matrix3.as_mat3());
        let (mut pose, mut edits) = (old, Vec::new());
        pose.position = (motion.transform_point3(precise(old.position)).map(tidy)).as_vec3();
        if self.region().is_some() {
            pose.scale = linear.abs() * old.scale;
        } else {
            let back = match (linear.determinant() < 0.0, linear.y_axis.y < 0.0) {
                (false, _) => Vec3::ONE,
                // What stood upright still does.
                (true, true) => Vec3::new(1.0, -1.0, 1.0),
                (true, false) => Vec3::new(-1.0, 1.0, 1.0),
            };
            let basis = linear * Mat3::from_quat(old.quat()) * Mat3::from_diagonal(back);
            pose.rotation = angles_of(Quat::from_mat3(&basis), old.rotation);
            edits = self.mirroring_mover(back);
            if self.is_landscape() {
                pose.scale *= back;
            }
        }
        if let Some(WaterZone { extent, .. }) = self.component() {
            let (field, turned) = (
                Property::Field(WaterZone::KIND.into(), "extent".into()),
                linear.abs() * extent,
            );
            edits.extend((turned != extent).then(|| Edit::set(self.id.clone(), field, turned)));
        }
        edits.extend(Edit::pose(&self.id, old, pose));
        edits
    }

    /// The edits that make a door open the other way, when its own axes are multiplied by `signs`.
    fn mirroring_mover(&self, signs: Vec3) -> Vec<Edit> {
        let Some(old) = self.component::<Mover>() else {
            return Vec::new();
        };
        // An axis of turning is reversed once more by a mirror.
        let sense = match old.motion {
            MoverMotion::Slide => 1.0,
            _ => signs.element_product(),
        };
        let fields = [
            ("direction", old.direction, old.direction * signs * sense),
            ("hinge", old.hinge, old.hinge * signs),
        ];
        let changed = fields.into_iter().filter(|(_, old, new)| old != new);
        let edits = changed.map(|(key, _, new)| Edit::Set {
            object: self.id.clone(),
            property: Property::Field(Mover::KIND.into(), key.into()),
            value: Some((new + 0.0).into()),
        });
        edits.collect()
    }

    pub(super) fn under_still_textures(&self, pose: Pose) -> Option<Component> {
        let old = self.committed().pose;
        let is_bare = || (self.component::<BoxShape>()).is_some_and(|it| it.material.is_none());
        if pose == old || !self.is_box_or_brush() || (!self.is_brush() && is_bare()) {
            return None;
        }
        let (from, to) = (old.precise_matrix(), pose.precise_matrix());
        let mut local = self.own_solid().ok()?;
        let placed = brush::transform(&local, &from, TextureLock::On).ok()?;
        let moved = brush::transform(&local, &to, TextureLock::Off).ok()?;
        for (index, (was, now)) in placed.faces().iter().zip(moved.faces()).enumerate() {
            let alignment = (was.data.alignment).locked(now.plane.normal(), &to.inverse());
            local.data_mut(index).alignment = alignment;
        }
        // So that a plain move changes this one field, and no face.
        let (_, mut shape) = as_brush(self, &placed, false).ok()?;
        let slid = (from.inverse()).transform_vector3(to.translation - from.translation);
        shape.texture_offset = (shape.texture_offset + slid).map(tidy);
        Some(shape.restated(&local).to_component())
    }

    fn becoming(&self, brush: &Brush, is_alone: bool) -> Result<Vec<Edit>, Refusal> {
        let as_box = (!self.is_brush()).then(|| still_a_box(self, brush, is_alone));
        if let Some((pose, shape)) = as_box.flatten() {
            return Ok(stating(self, pose, shape.to_component()));
        }
        let stated = as_brush(self, brush, self.is_only_shape());
        let (pose, shape) = stated.map_err(|why| Refusal::invalid(&self.id, why))?;
        Ok(stating(self, pose, shape.to_component()))
    }

    fn is_model(&self) -> bool {
        self.node.is_some()
    }

    fn own_solid(&self) -> Result<Brush, Invalid> {
        match self.component::<BrushShape>() {
            Some(shape) => shape.solid(),
            None => box_solid(&self.component().unwrap_or_default(), self.committed().pose),
        }
    }

    /// Whether its pose matters to nothing but its shape. A door's hinge or a lamp must stay put.
    fn is_only_shape(&self) -> bool {
        let plain = [
            BoxShape::KIND,
            BrushShape::KIND,
            Visibility::KIND,
            Collider::KIND,
        ];
        self.components()
            .iter()
            .all(|it| plain.contains(&&*it.kind))
            && self.standing.colliding.shapes.is_empty()
    }
}

impl Scene {
    /// A box or a brush as a solid in the world, where the map states it. Its faces are in the order
    /// of [`Hit::face`](super::Hit::face).
    pub fn brush(&self, handle: Handle) -> Result<Brush, Refusal> {
        let object = self.box_or_brush(handle)?;
        let world = object.committed().pose.precise_matrix();
        let placed =
            (object.own_solid()).and_then(|it| brush::transform(&it, &world, TextureLock::On));
        placed.map_err(|why| Refusal::invalid(&object.id, why))
    }

    /// The edits that make a box or a brush this solid of the world. A box stays one if it can.
    pub fn reshaping(&self, handle: Handle, brush: &Brush) -> Result<Vec<Edit>, Refusal> {
        self.replacing(handle, std::slice::from_ref(brush))
    }

    /// The edits that put some solids in the place of a box or a brush. The first is that object
    /// still; the others are new brushes right after it, filed, drawn and colliding as it is. With
    /// none it is deleted.
    pub(crate) fn replacing(&self, handle: Handle, pieces: &[Brush]) -> Result<Vec<Edit>, Refusal> {
        self.replacing_among(handle, pieces, &mut PieceNames::default())
    }

    /// The same for one of the many solids of an act, whose new pieces must all be named apart.
    pub fn replacing_among(
        &self,
        handle: Handle,
        pieces: &[Brush],
        names: &mut PieceNames,
    ) -> Result<Vec<Edit>, Refusal> {
        let object = self.box_or_brush(handle)?;
        let refuse = |why: Invalid| Refusal::invalid(&object.id, why);
        let Some((first, others)) = pieces.split_first() else {
            let object = object.id.clone();
            return Ok(vec![Edit::Delete { object }]);
        };
        let mut edits = object.becoming(first, others.is_empty())?;
        let mut follows = match object.inherited {
            Some(_) => self.last_place(),
            None => Place::After(object.id.clone()),
        };
        for piece in others {
            let mut record = sibling(object, piece).map_err(refuse)?;
            record.properties.name = Some(names.after(object.name(), self).into());
            let follows = std::mem::replace(&mut follows, Place::After(record.id.clone()));
            edits.push(Edit::Insert { record, follows });
        }
        Ok(edits)
    }

    /// A record for a new brush, with a fresh id and name, that stands as this solid of the world.
    pub(crate) fn fresh_brush(&self, brush: &Brush) -> Result<Record, Refusal> {
        let made = Record::of_brush(ObjectId::mint(), brush);
        let mut record = made.map_err(|why| Refusal::invalid("nothing was made", why))?;
        record.properties.name = Some(self.unused_name("brush").into());
        Ok(record)
    }

    /// The edits that mirror a box or a brush about the plane where a coordinate is `at`. Its pose is
    /// mirrored with it, so a turned one keeps its short numbers, and a box stays a box.
    pub fn mirroring(&self, handle: Handle, axis: Axis, at: f64) -> Result<Vec<Edit>, Refusal> {
        let object = self.box_or_brush(handle)?;
        let (old, unit) = (object.committed().pose, axis.unit().as_vec3());
        let mut pose = old;
        pose.position[axis as usize] = tidy(2.0 * at - widen(old.position[axis as usize])) as f32;
        pose.rotation = old.rotation * (2.0 * unit - 1.0) + 0.0;
        self.keeps_in_reach(handle, &solid::mirror(axis, at))?;
        let mut edits = object.mirroring_mover(1.0 - 2.0 * unit);
        let Some(shape) = object.component::<BrushShape>() else {
            edits.extend(Edit::pose(&object.id, old, pose));
            return Ok(edits);
        };
        let mirror = solid::mirror(axis, 0.0);
        let mirrored =
            (shape.solid()).and_then(|it| brush::transform(&it, &mirror, TextureLock::On));
        let mirrored = mirrored.map_err(|why| Refusal::invalid(&object.id, why))?;
        let shape = BrushShape {
            texture_offset: mirror.transform_vector3(shape.texture_offset) + 0.0,
            ..shape
        };
        edits.extend(stating(
            object,
            pose,
            shape.restated(&mirrored).to_component(),
        ));
        Ok(edits)
    }

    /// The edits that give a box or a brush some quarter turns about a line through `pivot`. One that
    /// is square to the world has its numbers reordered, so four turns restore them exactly.
    pub fn turning(
        &self,
        handle: Handle,
        axis: Axis,
        count: i32,
        pivot: DVec3,
    ) -> Result<Vec<Edit>, Refusal> {
        let object = self.box_or_brush(handle)?;
        let (old, turn) = (
            object.committed().pose,
            solid::quarter_turns(axis, count, pivot),
        );
        self.keeps_in_reach(handle, &turn)?;
        let mut pose = old;
        pose.position = (turn.transform_point3(precise(old.position)).map(tidy)).as_vec3();
        let (turn, own) = (turn.matrix3.as_mat3(), DAffine3::from_mat3(turn.matrix3));
        if old.rotation != Vec3::ZERO || !object.is_only_shape() {
            pose.rotation = angles_of(Quat::from_mat3(&turn) * old.quat(), old.rotation);
            return Ok(Edit::pose(&object.id, old, pose).collect());
        }
        pose.scale = turn.abs() * old.scale;
        let Some(shape) = object.component::<BrushShape>() else {
            let mut shape = object.component::<BoxShape>().unwrap_or_default();
            shape.size = turn.abs() * shape.size;
            return Ok(stating(object, pose, shape.to_component()));
        };
        let turned = (shape.solid()).and_then(|it| brush::transform(&it, &own, TextureLock::On));
        let turned = turned.map_err(|why| Refusal::invalid(&object.id, why))?;
        let shape = BrushShape {
            texture_offset: own.transform_vector3(shape.texture_offset) + 0.0,
            ..shape
        };
        let stated = shape.restated(&turned).to_component();
        Ok(stating(object, pose, stated))
    }

    /// A pose alone can carry a solid to where there can be none.
    fn keeps_in_reach(&self, handle: Handle, motion: &DAffine3) -> Result<(), Refusal> {
        let ends = self
            .brush(handle)?
            .bounds()
            .map(|it| motion.transform_point3(it));
        match ends.iter().all(|it| it.abs().max_element() <= solid::REACH) {
            true => Ok(()),
            false => Err(Refusal::invalid(self.id(handle), Invalid::TooFar)),
        }
    }

    fn box_or_brush(&self, handle: Handle) -> Result<&Object, Refusal> {
        let object = self
            .get(handle)
            .ok_or_else(|| Refusal::missing(self.id(handle)))?;
        match object.is_box_or_brush() {
            true => Ok(object),
            false => Err(Refusal::invalid(&object.id, "it is no box or brush")),
        }
    }
}

fn precise(vector: Vec3) -> DVec3 {
    vector.to_array().map(widen).into()
}

/// A rotation's angles, counted back from a whole turn and rid of the quaternion's noise.
fn angles_of(rotation: Quat, near: Vec3) -> Vec3 {
    let angles = Pose::euler_of(rotation, near).as_dvec3().map(|angle| {
        let angle = angle - 360.0 * (angle / 360.0 - 0.5 - 1e-6).ceil();
        let round = (angle * 100.0).round() / 100.0 + 0.0;
        if (round - angle).abs() < 1e-4 {
            round
        } else {
            angle
        }
    });
    angles.as_vec3()
}

fn box_solid(shape: &BoxShape, pose: Pose) -> Result<Brush, Invalid> {
    let material = shape.material.clone().map(|slot| slot.0);
    brush::of_box(precise(shape.size), precise(pose.scale), material)
}

fn in_frame(brush: &Brush, pose: Pose) -> Result<Brush, Invalid> {
    brush::transform(brush, &pose.precise_matrix().inverse(), TextureLock::On)
}

/// The box that is this solid and looks like it, if there is one with the object's turn and scale.
/// A box's texture follows its corner when it is resized, which only one that `is_alone` may let it.
fn still_a_box(object: &Object, brush: &Brush, is_alone: bool) -> Option<(Pose, BoxShape)> {
    let (mut pose, old) = (object.committed().pose, object.component::<BoxShape>()?);
    let local = in_frame(brush, pose).ok()?;
    let is_square = |normal: DVec3| normal.abs().max_element() == 1.0;
    let faces = local.faces();
    if faces.len() != 6 || !faces.iter().all(|face| is_square(face.plane.normal())) {
        return None;
    }
    let [min, max] = local.bounds();
    let middle = (min + max) / 2.0;
    let shape = BoxShape {
        size: (max - min).as_vec3(),
        material: faces[0].data.material.clone().map(Slot),
    };
    if middle.length() > solid::TOLERANCE {
        pose.position = (pose.precise_matrix().transform_point3(middle).map(tidy)).as_vec3();
    }
    let may_slide = is_alone && (shape.size != old.size || pose != object.committed().pose);
    let boxed = box_solid(&shape, pose).ok()?;
    let looks_alike = |index: usize| {
        let (face, normal) = (&faces[index], faces[index].plane.normal());
        let twin = &boxed.faces()[boxed.face_toward(normal)].data;
        let [ours, theirs] = [&face.data, twin].map(|it| it.alignment.projection(normal));
        let gap = |corner: DVec3| ours.uv(corner) - theirs.uv(corner - middle);
        let slide = gap(local.face_center(index)) * f64::from(u8::from(may_slide));
        face.data.material == twin.material
            && local
                .polygon(index)
                .all(|it| gap(it).abs_diff_eq(slide, 1e-4))
    };
    (0..6).all(looks_alike).then_some((pose, shape))
}

/// The pose and the component that state a solid for this object. The pose stays, so that a changed
/// face is one changed line, unless it `may_move` and the solid has left its pivot behind.
fn as_brush(object: &Object, brush: &Brush, may_move: bool) -> Result<(Pose, BrushShape), Invalid> {
    let mut pose = object.committed().pose;
    let mut old = object.component::<BrushShape>().unwrap_or_else(|| {
        let shape = object.component::<BoxShape>().unwrap_or_default();
        let mut size = precise(shape.size);
        if may_move {
            size *= precise(std::mem::replace(&mut pose.scale, Vec3::ONE)).abs();
        }
        BrushShape {
            material: shape.material,
            texture_offset: (size * DVec3::new(0.5, 0.5, -0.5)).map(tidy),
            faces: Vec::new(),
        }
    });
    let mut local = in_frame(brush, pose)?;
    let [min, max] = local.bounds();
    if may_move && !(min.cmple(DVec3::ZERO).all() && max.cmpge(DVec3::ZERO).all()) {
        let before = pose.precise_matrix();
        pose.position = brush::pivot_of(brush);
        let moved = before.inverse().transform_point3(precise(pose.position));
        old.texture_offset = (old.texture_offset + moved).map(tidy);
        local = in_frame(brush, pose)?;
    }
    Ok((pose, old.restated(&local)))
}

fn sibling(object: &Object, piece: &Brush) -> Result<Record, Invalid> {
    let (pose, shape) = as_brush(object, piece, true)?;
    let shared = object.components().iter().filter_map(|it| match &*it.kind {
        Visibility::KIND => Some(it.clone()),
        Collider::KIND => {
            let mut collider = it.clone();
            collider.set("shapes", None);
            Some(collider)
        }
        _ => None,
    });
    Ok(Record {
        properties: Properties {
            pose,
            components: [shape.to_component()].into_iter().chain(shared).collect(),
            ..object.committed().clone()
        },
        ..Record::new(ObjectId::mint(), RecordKind::Brush)
    })
}

/// The edits that give an object this pose and this shape, in place of a box if that is another.
fn stating(object: &Object, pose: Pose, shape: Component) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Edit::pose(&object.id, object.committed().pose, pose).collect();
    let set = |property, value| Edit::Set {
        object: object.id.clone(),
        property,
        value,
    };
    let Some(old) = object.committed().stated(&shape.kind) else {
        let whole = dh_content::Value::Object(shape.fields);
        edits.push(set(Property::Component(shape.kind), Some(whole)));
        edits.extend(object.removing(BoxShape::KIND));
        return edits;
    };
    let spelled_default = |key: &str| match key {
        "size" => Some(BoxShape::default().size.into()),
        "textureOffset" => Some(Vec3::ZERO.into()),
        _ => None,
    };
    for key in old.fields.differences(&shape.fields) {
        // Unsetting would give the parent map's value, which need not be the default.
        let value = shape.get(key).cloned().or_else(|| spelled_default(key));
        if value.as_ref() != old.get(key) {
            edits.push(set(Property::Field(shape.kind.clone(), key.clone()), value));
        }
    }
    edits
}
