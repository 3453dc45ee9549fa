//! From what a `dh.brush` states to its solid, and back with as little changed as can be.

use std::sync::Arc;

use dh_geometry::solid::{Invalid, MOST_FACES, Plane, tidy};
use glam::{DAffine3, DVec3, Vec3};

use super::{Alignment, Brush, Finish, TextureLock, transform};
use crate::{BrushFace, BrushShape, Described, ObjectId, Record, RecordKind, Slot};

impl BrushShape {
    /// Its solid, in its object's frame. A face that bounds nothing is left out.
    pub fn solid(&self) -> Result<Brush, Invalid> {
        let common = self.material.as_ref().map(|slot| slot.0.clone());
        let stated = match self.faces.len() {
            0 => Brush::cuboid(DVec3::splat(-0.5), DVec3::splat(0.5), Finish::of(common))?,
            1..=MOST_FACES => {
                let sides = self.faces.iter().map(|face| {
                    let own = face.material.as_ref().map(|slot| slot.0.clone());
                    let finish = Finish {
                        material: own.or_else(|| common.clone()),
                        alignment: face.alignment(),
                    };
                    Ok((Plane::from_equation(face.plane)?, finish))
                });
                Brush::from_planes(sides.collect::<Result<Vec<_>, Invalid>>()?)?
            }
            _ => return Err(Invalid::TooManyFaces),
        };
        let from_textures = DAffine3::from_translation(-self.texture_offset);
        Ok(stated.map(|face| Finish {
            material: face.data.material.clone(),
            alignment: (face.data.alignment).locked(face.plane.normal(), &from_textures),
        }))
    }

    /// Whether it states a solid, or else why not.
    pub fn check(&self) -> Result<(), String> {
        for (number, face) in (1..).zip(&self.faces) {
            if Plane::from_equation(face.plane).is_err() {
                return Err(format!("face {number} of the brush has no plane"));
            } else if ![0, 2].contains(&face.axes.len()) {
                return Err(format!(
                    "face {number} of the brush needs two axes, or none"
                ));
            }
        }
        (self.solid().map(drop)).map_err(|why| format!("the brush is no solid: {why}"))
    }

    /// What states `brush`, which is in the object's frame. It keeps this one's texture offset, and
    /// the very numbers of each plane and alignment that is still the same.
    #[must_use]
    pub fn restated(&self, brush: &Brush) -> Self {
        let material = self.common_material(brush);
        let to_textures = DAffine3::from_translation(self.texture_offset);
        let faces = brush.faces().iter().map(|face| {
            let normal = face.plane.normal();
            let old = self.faces.iter().find(|old| {
                Plane::from_equation(old.plane).is_ok_and(|plane| plane.is_like(&face.plane))
            });
            let new = face.data.alignment.locked(normal, &to_textures);
            let kept = old.map(BrushFace::alignment);
            let alignment = kept.filter(|it| it.is_like(&new, normal)).unwrap_or(new);
            let own = face.data.material.clone();
            BrushFace {
                plane: old.map_or(face.plane.equation(), |old| old.plane),
                material: own.filter(|own| Some(own) != material.as_ref()).map(Slot),
                shift: alignment.shift,
                scale: alignment.scale,
                rotation: alignment.rotation,
                axes: alignment.axes.map(Vec::from).unwrap_or_default(),
            }
        });
        Self {
            faces: faces.collect(),
            material: material.map(Slot),
            texture_offset: self.texture_offset,
        }
    }

    /// The one that it has while any face wears that, and else the one that most do. A bare face
    /// can only be stated by a brush with none.
    fn common_material(&self, brush: &Brush) -> Option<Arc<str>> {
        let worn = brush.faces().iter().map(|face| face.data.material.as_ref());
        let worn: Vec<&Arc<str>> = worn.collect::<Option<_>>()?;
        let count = |slot: &&Arc<str>| worn.iter().filter(|it| *it == slot).count();
        let own = self.material.as_ref().map(|slot| &slot.0);
        let most = || worn.iter().copied().rev().max_by_key(count);
        own.filter(|own| count(own) > 0).or_else(most).cloned()
    }
}

impl BrushFace {
    fn alignment(&self) -> Alignment {
        Alignment {
            shift: self.shift,
            scale: self.scale,
            rotation: self.rotation,
            axes: self.axes.as_slice().try_into().ok(),
        }
    }
}

impl Record {
    /// A new record for a brush that is given in the world. Its position is the brush's middle.
    pub fn of_brush(id: impl Into<ObjectId>, brush: &Brush) -> Result<Self, Invalid> {
        let mut record = Self::new(id, RecordKind::Brush);
        record.properties.pose.position = pivot_of(brush);
        let world = record.properties.pose.precise_matrix();
        let blank = BrushShape {
            texture_offset: world.translation,
            ..BrushShape::default()
        };
        let shape = blank.restated(&transform(brush, &world.inverse(), TextureLock::On)?);
        record.properties.components.push(shape.to_component());
        Ok(record)
    }
}

/// The middle of a brush, or a point near it if that would take many digits.
pub fn pivot_of(brush: &Brush) -> Vec3 {
    let [min, max] = brush.bounds();
    let short = |middle: f64| match tidy(middle * 200.0).fract() == 0.0 {
        true => middle,
        false => (middle * 16.0).round() / 16.0,
    };
    ((min + max) / 2.0).map(short).as_vec3() + 0.0
}
