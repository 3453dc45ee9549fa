//! What moves a model: its bones, skins and clips, and the arithmetic of posing them.

mod clip;
mod deformer;
mod posing;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::clip::{Channel, Clip, Interpolation, Playing, Track};
pub use self::deformer::{BindVertex, Blendshape, Deformer, ShapeOffset};
pub use self::posing::PosedPart;
use crate::{Model, Part};

/// A model's bones, skins and clips.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rig {
    /// One for each part.
    pub nodes: Vec<RigNode>,
    /// In the order of their parts.
    pub skins: Vec<Skin>,
    /// No two have one name.
    pub clips: Vec<Clip>,
    /// In a prefab, the rigs that it is made of, in the order of their parts.
    #[serde(skip)]
    pub nests: Vec<Nest>,
}

/// The rig of an instance inside a prefab.
#[derive(Clone, Debug)]
pub struct Nest {
    /// The index of the part that is that instance.
    pub part: u32,
    /// Its own rig.
    pub rig: Arc<Rig>,
    /// Where its clips start among the prefab's.
    pub first_clip: usize,
}

/// A place in a parent's frame, in the terms that a clip keys.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Local {
    /// Applied last.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Applied first.
    pub scale: Vec3,
}

impl Local {
    /// The whole transform.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

impl Default for Local {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
        }
    }
}

/// What a rig knows of one part. [`Rig::fitted`] works out all but `local`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RigNode {
    /// Its values where no clip keys them.
    pub local: Local,
    /// From the frame that `local` is stated in to its parent's: a file's axes, or a prefab's override.
    pub lead: Affine3A,
    /// Whether a skin follows it.
    pub is_bone: bool,
    /// Whether it is a bone or is under one. Such a part follows its parent.
    pub is_jointed: bool,
    /// Whether a jointed part is its child.
    pub bears_joints: bool,
    /// Whether some clip moves it, or a part above it.
    pub is_keyed: bool,
}

impl RigNode {
    /// Where it rests in its parent's frame.
    pub fn in_parent(&self) -> Affine3A {
        self.lead * self.local.matrix()
    }
}

/// The bones that one part's mesh follows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skin {
    /// The index of the part with the mesh.
    pub part: u32,
    /// The indices of the bones' parts.
    pub joints: Vec<u32>,
    /// For each, from the mesh as it was bound to the bone's frame.
    pub inverse_binds: Vec<Affine3A>,
}

impl Skin {
    /// For each bone, from the mesh as it was bound to its part's frame, given the parts' places. The
    /// bones alone decide where the skin is: its own part's place cancels out.
    pub fn palette(&self, place: impl Fn(usize) -> Affine3A) -> Vec<Affine3A> {
        let inward = Some(place(self.part as usize).inverse()).filter(Affine3A::is_finite);
        let inward = inward.unwrap_or_default();
        (self.joints.iter().zip(&self.inverse_binds))
            .map(|(&joint, &bind)| inward * place(joint as usize) * bind)
            .collect()
    }
}

impl Rig {
    /// The index of the clip with this name.
    pub fn clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| &*clip.name == name)
    }

    /// The skin of a part's mesh.
    pub fn skin(&self, part: usize) -> Option<&Skin> {
        let found = (self.skins).binary_search_by_key(&part, |skin| skin.part as usize);
        found.ok().map(|index| &self.skins[index])
    }

    /// The rig of a part that is an instance.
    pub fn nest(&self, part: usize) -> Option<&Nest> {
        let found = (self.nests).binary_search_by_key(&part, |nest| nest.part as usize);
        found.ok().map(|index| &self.nests[index])
    }

    /// Takes in the rig of the instance `owner`, whose parts have other indices here. A skin that has
    /// lost a bone stays at rest, and a clip whose name is taken gets the owner's path before it.
    pub(crate) fn graft(
        &mut self,
        nested: &Arc<Self>,
        owner: u32,
        path: &str,
        index_of: impl Fn(u32) -> Option<u32>,
    ) {
        let first_clip = self.clips.len();
        self.nests.push(Nest {
            part: owner,
            rig: nested.clone(),
            first_clip,
        });
        self.nests.extend(nested.nests.iter().filter_map(|nest| {
            Some(Nest {
                part: index_of(nest.part)?,
                rig: nest.rig.clone(),
                first_clip: first_clip + nest.first_clip,
            })
        }));
        for (old, node) in (0..).zip(&nested.nodes) {
            if let Some(new) = index_of(old).map(|it| it as usize) {
                let count = self.nodes.len().max(new + 1);
                self.nodes.resize(count, RigNode::default());
                self.nodes[new] = *node;
            }
        }
        self.skins.extend(nested.skins.iter().filter_map(|skin| {
            let joints = skin.joints.iter().map(|&joint| index_of(joint));
            Some(Skin {
                part: index_of(skin.part)?,
                joints: joints.collect::<Option<_>>()?,
                inverse_binds: skin.inverse_binds.clone(),
            })
        }));
        for clip in &nested.clips {
            let tracks = clip.tracks.iter().filter_map(|track| {
                let part = index_of(track.part)?;
                Some(Track {
                    part,
                    ..track.clone()
                })
            });
            let name = match self.clip(&clip.name) {
                Some(_) => format!("{path}/{}", clip.name).into(),
                None => clip.name.clone(),
            };
            self.clips.push(Clip {
                name,
                duration: clip.duration,
                tracks: tracks.collect(),
            });
        }
    }

    /// The finished rig of a model with these parts, unless it knows of none.
    pub fn fitted(mut self, parts: &[Part]) -> Option<Arc<Self>> {
        if self.nodes.is_empty() {
            return None;
        }
        self.nodes.resize(parts.len(), RigNode::default());
        self.skins.sort_by_key(|skin| skin.part);
        self.nests.sort_by_key(|nest| nest.part);
        for &joint in self.skins.iter().flat_map(|skin| &skin.joints) {
            self.nodes[joint as usize].is_bone = true;
        }
        for track in self.clips.iter().flat_map(|clip| &clip.tracks) {
            self.nodes[track.part as usize].is_keyed |= !matches!(track.channel, Channel::Shape(_));
        }
        for (index, part) in parts.iter().enumerate() {
            let parent = part.parent.map(|it| it as usize);
            let above = parent.map_or(RigNode::default(), |it| self.nodes[it]);
            let frame = parent.map_or(Affine3A::IDENTITY, |it| parts[it].transform);
            let node = &mut self.nodes[index];
            let lead = frame.inverse() * part.transform * node.local.matrix().inverse();
            let is_plain = frame * node.local.matrix() == part.transform || !lead.is_finite();
            node.lead = if is_plain { Affine3A::IDENTITY } else { lead };
            node.is_jointed = node.is_bone || above.is_jointed;
            node.is_keyed |= above.is_keyed;
            if let Some(parent) = parent.filter(|_| node.is_jointed) {
                self.nodes[parent].bears_joints = true;
            }
        }
        Some(self.into())
    }

    /// Whether all its indices lead somewhere in this model.
    pub(crate) fn is_sound(&self, model: &Model) -> bool {
        let is_part = |&index: &u32| (index as usize) < model.parts.len();
        let is_whole = |skin: &Skin| {
            is_part(&skin.part)
                && skin.joints.iter().all(is_part)
                && skin.joints.len() == skin.inverse_binds.len()
                && (model.deformer(skin.part as usize))
                    .is_some_and(|it| it.rest_palette.len() == skin.joints.len())
        };
        let mut tracks = self.clips.iter().flat_map(|clip| &clip.tracks);
        self.nodes.len() == model.parts.len()
            && self.skins.iter().all(is_whole)
            && tracks.all(|track| is_part(&track.part) && track.check().is_ok())
    }
}
