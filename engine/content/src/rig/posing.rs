//! From rest, clips, overrides and pins to where each part of a model stands.

use glam::{Affine3A, Quat, Vec4};

use super::{Channel, Deformer, Local, Playing, Rig, Track};
use crate::Model;

/// Where one part stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct PosedPart {
    /// In the model's frame.
    pub place: Affine3A,
    /// Whether a clip or a pin has a say in that.
    pub is_animated: bool,
    /// What its plain children stand on: its place without its override, which is theirs to state.
    bare: Affine3A,
    is_moved: bool,
}

/// A weighted sum of one channel's samples.
#[derive(Clone, Copy, Default)]
struct Mix {
    sum: Vec4,
    weight: f32,
}

impl Mix {
    fn add(&mut self, value: Vec4, weight: f32, is_rotation: bool) {
        // A quaternion and its opposite are one rotation, and must not cancel.
        let is_opposed = is_rotation && self.sum.dot(value) < 0.0;
        self.sum += value * if is_opposed { -weight } else { weight };
        self.weight += weight;
    }

    fn over(mut self, rest: Vec4, is_rotation: bool) -> Vec4 {
        self.add(rest, (1.0 - self.weight).max(0.0), is_rotation);
        self.sum / self.weight
    }
}

impl Rig {
    /// Each track that plays, with its time and its share.
    fn tracks<'a>(&'a self, clips: &'a [Playing]) -> impl Iterator<Item = (&'a Track, f32, f32)> {
        let heard = clips.iter().filter_map(|it| {
            let counts = it.weight > 0.0 && it.weight.is_finite() && !it.time.is_nan();
            Some((self.clips.get(it.clip).filter(|_| counts)?, it))
        });
        heard.flat_map(move |(clip, it)| {
            (clip.tracks.iter()).map(move |track| (track, it.time, it.weight))
        })
    }

    /// Lays the clips over the weights of a part's blendshapes.
    pub fn weigh(&self, clips: &[Playing], part: usize, weights: &mut [f32]) {
        if weights.is_empty() || clips.is_empty() {
            return;
        }
        let mut mixes = vec![Mix::default(); weights.len()];
        for (track, time, share) in self.tracks(clips).filter(|it| it.0.part as usize == part) {
            if let Channel::Shape(shape) = track.channel
                && let Some(mix) = mixes.get_mut(shape as usize)
            {
                mix.add(track.sample(time), share, false);
            }
        }
        for (weight, mix) in weights.iter_mut().zip(mixes) {
            *weight = mix.over(Vec4::splat(*weight), false).x;
        }
    }

    /// The blended place of each part that the clips key.
    fn locals(&self, clips: &[Playing]) -> impl Iterator<Item = Option<Local>> {
        let mut mixes = vec![[Mix::default(); 3]; self.nodes.len()];
        for (track, time, share) in self.tracks(clips) {
            let slot = match track.channel {
                Channel::Position => 0,
                Channel::Rotation => 1,
                Channel::Scale => 2,
                Channel::Shape(_) => continue,
            };
            mixes[track.part as usize][slot].add(track.sample(time), share, slot == 1);
        }
        mixes.into_iter().zip(&self.nodes).map(|(mixes, node)| {
            let ([position, rotation, scale], rest) = (mixes, node.local);
            mixes.iter().any(|it| it.weight > 0.0).then(|| {
                let rotation = rotation.over(rest.rotation.into(), true);
                Local {
                    position: position.over(rest.position.extend(0.0), false).truncate(),
                    rotation: Quat::from_vec4(rotation.normalize_or(Vec4::W)),
                    scale: scale.over(rest.scale.extend(0.0), false).truncate(),
                }
            })
        })
    }
}

impl Model {
    /// What bends a part's mesh.
    pub fn deformer(&self, part: usize) -> Option<&Deformer> {
        let mesh = self.parts[part].mesh?;
        self.meshes[mesh as usize].deformer.as_deref()
    }

    /// A place under an override's pose: turned and scaled about its own origin, and offset along
    /// the axes of the frame that it is given in.
    pub fn overridden(mut place: Affine3A, delta: Affine3A) -> Affine3A {
        place.matrix3 = delta.matrix3 * place.matrix3;
        place.translation += delta.translation;
        place
    }

    /// Where the parts stand in the model under these overrides, each given by its part's index.
    pub fn stated_places(&self, delta: impl Fn(usize) -> Affine3A) -> Vec<Affine3A> {
        let posed = self.posed(&[], delta, &[]);
        posed.into_iter().map(|it| it.place).collect()
    }

    /// The same with clips under the overrides and pins over them. A pin is a part's index and its
    /// place in the model, and they come in the parts' order.
    pub fn posed(
        &self,
        clips: &[Playing],
        delta: impl Fn(usize) -> Affine3A,
        pins: &[(usize, Affine3A)],
    ) -> Vec<PosedPart> {
        let mut locals = self.rig.as_ref().map(|rig| rig.locals(clips));
        let mut posed: Vec<PosedPart> = Vec::with_capacity(self.parts.len());
        for (index, part) in self.parts.iter().enumerate() {
            let node = self.rig.as_ref().map(|rig| &rig.nodes[index]);
            let keyed = locals.as_mut().and_then(Iterator::next).flatten();
            let above = (part.parent).map_or(PosedPart::default(), |it| posed[it as usize]);
            let (rest, delta) = (part.transform, delta(index));
            let mut own = PosedPart {
                place: Self::overridden(rest, delta),
                is_animated: keyed.is_some() || above.is_animated,
                bare: rest,
                is_moved: delta != Affine3A::IDENTITY,
            };
            if let Some(node) = node {
                own.is_moved |= own.is_animated || (node.is_jointed && above.is_moved);
                let local = || node.lead * keyed.unwrap_or(node.local).matrix();
                if node.is_jointed && own.is_moved {
                    own.place = above.place * Self::overridden(local(), delta);
                } else if own.is_animated {
                    // The override turns the whole motion about where the part rests.
                    own.bare = above.bare * local();
                    let swing = own.bare.translation - rest.translation;
                    own.place = Self::overridden(own.bare, delta);
                    own.place.translation += delta.matrix3 * swing - swing;
                }
            }
            if let Ok(pin) = pins.binary_search_by_key(&index, |pin| pin.0) {
                (own.place, own.bare) = (pins[pin].1, pins[pin].1);
                (own.is_animated, own.is_moved) = (true, true);
            }
            posed.push(own);
        }
        posed
    }
}
