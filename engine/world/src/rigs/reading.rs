//! What an object's links, springs and spring colliders come to, in bones.

use dh_content::{ArmatureLink, SpringBone, SpringChain, SpringCollider, SpringShape};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::humanoid::Spelling;
use crate::{Handle, Scene};

/// How a garment sits on its wearer.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The armature that it follows.
    pub wearer: Handle,
    /// Each of its bones that follows one of the wearer's, and that one.
    pub pairs: Vec<(Handle, Handle)>,
    /// Its other bones, which their parents carry.
    pub loose: usize,
    /// How many garments lie between it and the body.
    pub(super) layer: usize,
}

/// The entries of a list that each name a bone.
#[derive(Clone, Debug)]
pub struct OnBones<T> {
    /// Those whose bone is there.
    pub found: Vec<(Handle, T)>,
    /// The names that no bone has.
    pub unknown: Vec<String>,
}

/// All that lies within a distance of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// The line's ends, which are one point for a sphere.
    pub ends: [Vec3; 2],
    /// The distance.
    pub radius: f32,
}

impl Capsule {
    /// A spring collider on a bone. It takes the bone's axes but not its units, and `scale` is its armature's.
    pub fn on(bone: Affine3A, shape: &SpringShape, scale: f32) -> Self {
        let at = |offset: Vec3| {
            let way = bone.transform_vector3(offset).normalize_or_zero();
            Vec3::from(bone.translation) + way * offset.length() * scale
        };
        Self {
            ends: [shape.center - shape.reach, shape.center + shape.reach].map(at),
            radius: shape.radius * scale,
        }
    }
}

impl Scene {
    /// What an object's `dh.armatureLink` joins, if it has bones and a wearer.
    pub fn fit(&self, garment: Handle) -> Option<Fit> {
        let (wearer, layer) = self.wearer(garment)?;
        let (mut by_name, mut by_spelling) = (FxHashMap::default(), FxHashMap::default());
        for joint in self.joints(wearer).into_iter().rev() {
            by_name.insert(self.modelled_name(joint), joint);
            by_spelling.insert(Spelling::of(self.modelled_name(joint)), joint);
        }
        let theirs = FxHashMap::from_iter(self.humanoid(wearer).mapped());
        let ours = self.humanoid(garment);
        let by_role = |joint| theirs.get(&ours.mapped().find(|it| it.1 == joint)?.0);
        let mut bones = self.joints(self.armature(garment)?);
        bones.retain(|&it| self.get(it).is_some_and(|it| it.is_bone()));
        let pairs = Vec::from_iter(bones.iter().filter_map(|&bone| {
            let name = self.modelled_name(bone);
            let namesake = (by_name.get(name)).or_else(|| by_spelling.get(&Spelling::of(name)));
            Some((bone, *namesake.or_else(|| by_role(bone))?))
        }));
        Some(Fit {
            wearer,
            loose: bones.len() - pairs.len(),
            pairs,
            layer,
        })
    }

    /// From a garment's bone to the frame of the wearer's that it follows.
    pub(super) fn fit_offset(
        &self,
        link: &ArmatureLink,
        (own, worn): (Handle, Handle),
    ) -> Affine3A {
        // As the files were imported, so that neither a placing nor a prefab's pose is taken for rest.
        let modelled = |bone| {
            let object = self.get(bone)?;
            Some(match object.origin().and_then(|it| it.node.as_ref()) {
                Some((model, index)) => model.parts[*index as usize].transform,
                None => object.part()?.transform,
            })
        };
        let offset = modelled(worn).zip(modelled(own));
        let offset = offset.map(|(worn, own)| worn.inverse() * own);
        let mut offset = offset.filter(Affine3A::is_finite).unwrap_or_default();
        if link.snap {
            offset.translation = Default::default();
        }
        offset
    }

    /// The first bone of each chain in an object's `dh.springBone`.
    pub fn spring_chains(&self, holder: Handle) -> OnBones<SpringChain> {
        let stated = self.get(holder).and_then(|it| it.component::<SpringBone>());
        self.on_bones(holder, stated.unwrap_or_default().chains, |it| &it.bone)
    }

    /// The bone of each shape in an object's `dh.springCollider`.
    pub fn spring_shapes(&self, holder: Handle) -> OnBones<SpringShape> {
        let stated = (self.get(holder)).and_then(|it| it.component::<SpringCollider>());
        self.on_bones(holder, stated.unwrap_or_default().shapes, |it| &it.bone)
    }

    /// The factor on the metres that the springs and colliders of a bone's armature state.
    pub fn spring_scale(&self, bone: Handle) -> f32 {
        let armature = self.armature(bone).and_then(|it| self.get(it));
        armature.map_or(1.0, |it| it.world().matrix3.determinant().abs().cbrt())
    }

    fn on_bones<T>(&self, holder: Handle, entries: Vec<T>, name: fn(&T) -> &str) -> OnBones<T> {
        let armature = self.armature(holder).filter(|_| !entries.is_empty());
        let joints = armature.map_or(Vec::new(), |it| self.joints(it));
        let (mut found, mut unknown) = (Vec::new(), Vec::new());
        for entry in entries {
            let bone = match name(&entry).trim() {
                "" => Some(holder).filter(|it| joints.contains(it)),
                name => self.joint_named(&joints, name),
            };
            match bone {
                Some(bone) => found.push((bone, entry)),
                None => unknown.push(name(&entry).to_owned()),
            }
        }
        OnBones { found, unknown }
    }
}
