//! The collider component.

use glam::Vec3;

use crate::SurfaceKind;

crate::choice! {
    /// Whether a collider blocks.
    #[non_exhaustive]
    pub enum ColliderState {
        /// It blocks.
        Solid = "solid",
        /// Everything passes through.
        Off = "off",
        /// Everything passes through, and it reports who does.
        Trigger = "trigger",
    }
}

crate::choice! {
    /// The form of one of a collider's shapes.
    #[non_exhaustive]
    pub enum ColliderShapeKind {
        /// The object's own geometry: its box, or its triangles, or on a prop their hull.
        Auto = "auto",
        /// A box.
        Box = "box",
        /// A ball.
        Sphere = "sphere",
        /// An upright cylinder with round ends.
        Capsule = "capsule",
        /// The convex hull of its points, or with none, of the object's own geometry.
        Hull = "hull",
        /// The object's own triangles.
        Mesh = "mesh",
    }
}

crate::component! {
    /// One shape of a collider, in its object's frame.
    "dh.collider.shape" => pub struct ColliderShape {
        /// Its form. Auto, hull and mesh are made from the object's own geometry.
        type_: ColliderShapeKind = ColliderShapeKind::Box,
        /// Its middle.
        #[unit("m")]
        #[when("type" = "box" | "sphere" | "capsule")]
        center: Vec3 = Vec3::ZERO,
        /// From its middle to its faces.
        #[range(0.0..)]
        #[unit("m")]
        #[when("type" = "box")]
        half_extents: Vec3 = Vec3::splat(0.5),
        /// From its middle, or a capsule's axis, to its surface.
        #[range(0.0..)]
        #[unit("m")]
        #[when("type" = "sphere" | "capsule")]
        radius: f32 = 0.5,
        /// From its middle to the middle of each round end.
        #[range(0.0..)]
        #[unit("m")]
        #[when("type" = "capsule")]
        half_height: f32 = 0.5,
        /// Its turn about its middle, as an object's is stated.
        #[unit("°")]
        #[when("type" = "box" | "capsule")]
        rotation: Vec3 = Vec3::ZERO,
        /// The corners of a hull.
        #[when("type" = "hull")]
        points: Vec<Vec3> = Vec::new(),
        /// What it is made of. Unset, it is what the collider is made of.
        #[label("Surface")]
        material: Option<SurfaceKind> = None,
    }
}

crate::component! {
    /// How an object collides. Geometry without one is solid.
    "dh.collider" => pub struct Collider {
        /// Solid blocks the way; off is walked through; a trigger is walked through and reports it.
        state: ColliderState = ColliderState::Solid,
        /// Whether switching it back on makes it a trigger.
        #[when("state" = "off")]
        was_trigger: bool = false,
        /// What it is made of, which gives its friction. Unset, the material that it wears says.
        #[label("Surface")]
        material: Option<SurfaceKind> = None,
        /// Its shapes. With none, it has the object's own geometry.
        shapes: Vec<ColliderShape> = Vec::new(),
    }
    outputs { onStartTouch, onEndTouch }
}
