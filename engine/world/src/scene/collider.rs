//! How an object collides, once its instance and its defaults have had their say.

use dh_content::{
    BrushShape, Collider, ColliderShape, ColliderShapeKind, ColliderState, SurfaceKind,
};
use dh_geometry::{Aabb, Pose};
use glam::{Affine3A, Vec3};

use super::{Handle, Object, Scene};

/// One of a collider's own shapes, where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid<'a> {
    /// A unit cube about the origin, under this transform.
    Box(Affine3A),
    /// All within a radius of a line: a capsule, or with both ends alike a sphere.
    Round {
        /// The line's ends.
        ends: [Vec3; 2],
        /// In metres.
        radius: f32,
    },
    /// The convex hull of some points, under this transform.
    Hull(Affine3A, &'a [Vec3]),
}

impl<'a> Solid<'a> {
    /// A round shape stays round, and takes the greatest scale across it.
    pub(crate) fn of(shape: &'a ColliderShape, world: Affine3A) -> Self {
        let own = Pose {
            position: shape.center,
            rotation: shape.rotation,
            scale: Vec3::ONE,
        };
        let frame = world * own.matrix();
        let stretch = |frame: Affine3A, axis: usize| frame.matrix3.col(axis).length();
        match shape.type_ {
            ColliderShapeKind::Box => {
                Self::Box(frame * Affine3A::from_scale(2.0 * shape.half_extents))
            }
            ColliderShapeKind::Sphere => Self::Round {
                ends: [frame.translation.into(); 2],
                radius: shape.radius * (0..3).map(|axis| stretch(world, axis)).fold(0.0, f32::max),
            },
            ColliderShapeKind::Capsule => Self::Round {
                ends: [-1.0, 1.0]
                    .map(|end| frame.transform_point3(Vec3::Y * end * shape.half_height)),
                radius: shape.radius * stretch(frame, 0).max(stretch(frame, 2)),
            },
            _ => Self::Hull(world, &shape.points),
        }
    }

    /// The box that holds it.
    pub fn bounds(&self) -> Aabb {
        match *self {
            Self::Box(frame) => Aabb::from_center_size(Vec3::ZERO, Vec3::ONE).transformed(&frame),
            Self::Round {
                ends: [a, b],
                radius,
            } => Aabb::new(a.min(b) - radius, a.max(b) + radius),
            Self::Hull(frame, points) => {
                Aabb::from_points(points.iter().map(|&point| frame.transform_point3(point)))
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Colliding {
    pub(super) inheritable: Inheritable,
    /// Those that are not made from the object's geometry.
    pub(super) shapes: Box<[ColliderShape]>,
}

/// What an instance hands down to its parts.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Inheritable {
    state: ColliderState,
    /// How the object's own geometry is used, if it is.
    geometry: Option<ColliderShapeKind>,
    geometry_surface: Option<SurfaceKind>,
    surface: Option<SurfaceKind>,
}

/// What a vacant slot has.
impl Default for Colliding {
    fn default() -> Self {
        Self::of(None, None, false)
    }
}

impl Colliding {
    /// Water's own geometry stops nothing. It can still be a trigger.
    pub(super) fn let_through(&mut self) {
        let is_trigger = self.inheritable.state == ColliderState::Trigger;
        self.inheritable.geometry.take_if(|_| !is_trigger);
    }

    pub(super) fn of(stated: Option<Collider>, instance: Option<&Self>, active: bool) -> Self {
        let above = instance.map(|it| it.inheritable);
        let mut stated = stated.unwrap_or_default();
        let borrows = |shape: &ColliderShape| match shape.type_ {
            ColliderShapeKind::Auto | ColliderShapeKind::Mesh => true,
            kind => kind == ColliderShapeKind::Hull && shape.points.is_empty(),
        };
        let (geometry, geometry_surface) = match (stated.shapes.is_empty(), above) {
            (true, Some(above)) => (above.geometry, above.geometry_surface),
            (true, None) => (Some(ColliderShapeKind::Auto), None),
            (false, _) => {
                let shape = stated.shapes.iter().find(|shape| borrows(shape));
                (shape.map(|it| it.type_), shape.and_then(|it| it.material))
            }
        };
        stated.shapes.retain(|shape| !borrows(shape));
        let state = match (stated.state, above.map(|it| it.state)) {
            _ if !active => ColliderState::Off,
            (_, Some(ColliderState::Off)) => ColliderState::Off,
            (ColliderState::Solid, Some(above)) => above,
            (own, _) => own,
        };
        let inheritable = Inheritable {
            state,
            geometry,
            geometry_surface,
            surface: stated.material.or(above.and_then(|it| it.surface)),
        };
        let shapes = stated.shapes.into();
        Self {
            inheritable,
            shapes,
        }
    }
}

impl Scene {
    /// Whether an object's triangles collide as their convex hull. Triangles have no inside, which a
    /// prop needs for its mass and a trigger for those within it.
    pub fn collides_by_hull(&self, handle: Handle) -> bool {
        let object = self.slot(handle);
        match object.collider_geometry() {
            None => false,
            Some(ColliderShapeKind::Hull) => true,
            Some(ColliderShapeKind::Auto) if is_convex(object) => true,
            Some(ColliderShapeKind::Auto) if object.collider_state() == ColliderState::Trigger => {
                true
            }
            Some(_) => self.prop_of(handle).is_some(),
        }
    }
}

/// Whether its shape is a brush's, as a record's or as a part of an object's.
fn is_convex(object: &Object) -> bool {
    object.carries::<BrushShape>() && object.part().is_none_or(|it| it.mesh.is_none())
}

impl Object {
    /// Whether it is active and has something that stops the pawn.
    pub fn solid(&self) -> bool {
        self.collider_state() == ColliderState::Solid && self.has_collider()
    }

    /// Its collider's state. A part follows its instance, and a disabled object's is off.
    pub fn collider_state(&self) -> ColliderState {
        self.standing.colliding.inheritable.state
    }

    /// Whether it has anything to collide with, whatever the state.
    pub fn has_collider(&self) -> bool {
        self.collider_geometry().is_some() || !self.standing.colliding.shapes.is_empty()
    }

    /// How its own [shape](Self::shape) collides, if it does: as auto, hull or mesh.
    pub fn collider_geometry(&self) -> Option<ColliderShapeKind> {
        self.shape()
            .and(self.standing.colliding.inheritable.geometry)
    }

    /// Its collider's other shapes, in the world.
    pub fn collider_solids(&self) -> impl Iterator<Item = Solid<'_>> {
        (self.standing.colliding.shapes.iter()).map(|shape| Solid::of(shape, self.world()))
    }

    /// The world box around [`Self::collider_solids`].
    pub fn collider_bounds(&self) -> Option<Aabb> {
        let boxes = self.collider_solids().map(|solid| solid.bounds());
        (boxes.filter(|it| !it.is_empty() && it.size().is_finite()))
            .reduce(|all, it| all.union(&it))
    }

    /// Those shapes as they are stated, each with the surface that its collider names for it.
    pub(crate) fn collider_shapes(
        &self,
    ) -> impl Iterator<Item = (&ColliderShape, Option<SurfaceKind>)> {
        let Colliding {
            inheritable,
            shapes,
        } = &self.standing.colliding;
        (shapes.iter()).map(|shape| (shape, shape.material.or(inheritable.surface)))
    }

    /// The surface that its collider names for its own geometry.
    pub(crate) fn geometry_surface(&self) -> Option<SurfaceKind> {
        let named = self.standing.colliding.inheritable;
        named.geometry_surface.or(named.surface)
    }

    /// The world box around its own shape and its collider's.
    pub(crate) fn reach(&self) -> Option<Aabb> {
        self.with_collider(self.standing.bounds)
    }

    pub(super) fn with_collider(&self, bounds: Option<Aabb>) -> Option<Aabb> {
        let boxes = [bounds, self.collider_bounds(), self.unanimated_bounds()];
        boxes.into_iter().flatten().reduce(|all, it| all.union(&it))
    }

    /// Where it is solid, if a pose shows it somewhere else.
    fn unanimated_bounds(&self) -> Option<Aabb> {
        let is_posed = self.is_animated() || self.deformed().is_some();
        let world = (is_posed && self.solid()).then(|| self.unanimated_world())?;
        let own = self.shape().map(|it| it.bounds().transformed(&world));
        let stated = (self.collider_shapes()).map(|(it, _)| Solid::of(it, world).bounds());
        let whole = own
            .into_iter()
            .chain(stated)
            .reduce(|all, it| all.union(&it));
        whole.filter(|it| !it.is_empty() && it.size().is_finite())
    }

    /// A number that changes with anything but what play makes of it, and is never used again.
    pub(crate) fn stamp(&self) -> u64 {
        self.standing.stamp
    }
}
