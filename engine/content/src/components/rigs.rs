//! What an instance with bones can be told: which are a humanoid's, whose they follow, and which swing.

use std::sync::Arc;

use glam::Vec3;

use crate::ObjectId;

crate::choice! {
    /// A bone of a humanoid.
    #[allow(missing_docs, reason = "the names are all that there is to say")]
    pub enum HumanBone {
        Hips = "hips",
        Spine = "spine",
        Chest = "chest",
        Neck = "neck",
        Head = "head",
        LeftShoulder = "leftShoulder",
        LeftUpperArm = "leftUpperArm",
        LeftLowerArm = "leftLowerArm",
        LeftHand = "leftHand",
        RightShoulder = "rightShoulder",
        RightUpperArm = "rightUpperArm",
        RightLowerArm = "rightLowerArm",
        RightHand = "rightHand",
        LeftUpperLeg = "leftUpperLeg",
        LeftLowerLeg = "leftLowerLeg",
        LeftFoot = "leftFoot",
        LeftToes = "leftToes",
        RightUpperLeg = "rightUpperLeg",
        RightLowerLeg = "rightLowerLeg",
        RightFoot = "rightFoot",
        RightToes = "rightToes",
    }
}

crate::component! {
    /// Makes an instance a humanoid: it says which bone is which, and where the eye is.
    "dh.skeleton" => pub struct Skeleton {
        /// The name or path of the bone under which the humanoid is looked for. Empty looks everywhere.
        #[label("Rig Path")]
        root: Arc<str> = "".into(),
        /// Where it sees from, in metres in its own frame.
        view_position: Vec3 = Vec3::new(0.0, 1.65, 0.0),
        /// The bones that their names do not give away.
        #[label("Stated Bones")]
        bones: Vec<StatedBone> = Vec::new(),
    }
}

crate::component! {
    /// One bone of a humanoid.
    "bone" => pub struct StatedBone {
        /// What it is.
        role: HumanBone = HumanBone::Hips,
        /// Its name or path in the model. Empty says that there is none.
        bone: Arc<str> = "".into(),
    }
}

crate::component! {
    /// Makes an instance a garment: each of its bones follows the wearer's that has its name or its role.
    "dh.armatureLink" => pub struct ArmatureLink {
        /// The instance that wears it. Without one, the nearest rig that it is filed under or placed beside in a prefab.
        wearer: Option<ObjectId> = None,
        /// Whether each bone stands exactly on the wearer's. Off, it keeps the offset that the two models have at rest.
        snap: bool = false,
    }
}

crate::component! {
    /// Lets chains of an instance's bones swing behind its motion. Each client works that out for itself.
    "dh.springBone" => pub struct SpringBone {
        /// A chain that starts inside another takes over from there.
        chains: Vec<SpringChain> = Vec::new(),
    }
}

crate::component! {
    /// A bone and all those under it.
    "chain" => pub struct SpringChain {
        /// The name or path of the first bone that swings. Empty is the bone that has the component.
        bone: Arc<str> = "".into(),
        /// Swings a second.
        #[range(0.5..=10.0)]
        #[unit("Hz")]
        stiffness: f32 = 2.0,
        /// At 1 it returns without overshooting, and below that it wobbles.
        #[range(0.1..=2.0)]
        damping: f32 = 0.4,
        /// The pull downwards. At 0 it rests as it was modelled.
        #[range(-50.0..=50.0)]
        #[unit("m/s²")]
        gravity: f32 = 0.0,
        /// How far it stays from spring colliders.
        #[range(0.0..=10.0)]
        #[unit("m")]
        radius: f32 = 0.02,
    }
}

crate::component! {
    /// Shapes on an instance's bones that its springs, and those of its garments, stay out of.
    "dh.springCollider" => pub struct SpringCollider {
        /// Spheres and capsules.
        shapes: Vec<SpringShape> = Vec::new(),
    }
}

crate::component! {
    /// A sphere or a capsule on a bone.
    "shape" => pub struct SpringShape {
        /// The name or path of the bone that carries it. Empty is the bone that has the component.
        bone: Arc<str> = "".into(),
        /// From the bone to its middle, along the bone's axes.
        #[unit("m")]
        center: Vec3 = Vec3::ZERO,
        /// From its middle to the middle of one round end. Zeros make a sphere.
        #[unit("m")]
        reach: Vec3 = Vec3::ZERO,
        /// From its axis to its surface.
        #[range(0.0..=100.0)]
        #[unit("m")]
        radius: f32 = 0.1,
    }
}
