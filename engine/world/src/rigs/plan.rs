//! All the links and springs of one record, and the pins that they come to in a frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use dh_content::{ArmatureLink, Model, SpringBone, SpringChain, SpringCollider, SpringShape};
use glam::{Affine3A, Vec3};

use super::Capsule;
use super::springs::{Joint, Springs, Surroundings};
use crate::{Handle, Object, Scene};

pub(super) struct Plan {
    record: Handle,
    model: Arc<Model>,
    /// The body first, and then each layer of garments over it.
    layers: BTreeMap<usize, Layer>,
    colliders: Vec<(Handle, SpringShape)>,
    /// The other records that its garments follow.
    pub wearers: Vec<Handle>,
    /// Whether an edit of another record can change what it follows.
    pub looks_outside: bool,
}

#[derive(Default)]
struct Layer {
    /// A part, the bone that it follows, and its place in that bone's frame.
    links: Vec<(usize, Handle, Affine3A)>,
    springs: Springs,
}

impl Plan {
    /// There is none for a record with no link and no spring.
    pub(super) fn of(scene: &Scene, record: Handle, older: Option<&Self>) -> Option<Self> {
        scene.rig(record)?;
        let mut plan = Self {
            record,
            model: scene.get(record)?.model()?.clone(),
            layers: BTreeMap::new(),
            colliders: Vec::new(),
            wearers: Vec::new(),
            looks_outside: false,
        };
        let mut layer_of = vec![0; plan.model.parts.len()];
        for garment in holders(scene, record, Object::carries::<ArmatureLink>) {
            plan.link(scene, garment, &mut layer_of);
        }
        let mut chains = vec![None; layer_of.len()];
        for holder in holders(scene, record, Object::carries::<SpringBone>) {
            for (bone, chain) in scene.spring_chains(holder).found {
                chains[scene.get(bone)?.part_index()?] = Some(chain);
            }
        }
        plan.hang(chains, &layer_of);
        for &owner in [record].iter().chain(&plan.wearers) {
            for holder in holders(scene, owner, Object::carries::<SpringCollider>) {
                plan.colliders.extend(scene.spring_shapes(holder).found);
            }
        }
        let older = older.filter(|it| Arc::ptr_eq(&it.model, &plan.model));
        for (key, layer) in &mut plan.layers {
            if let Some(older) = older.and_then(|it| it.layers.get(key)) {
                layer.springs.take_over(&older.springs);
            }
        }
        (plan.looks_outside || !plan.layers.is_empty()).then_some(plan)
    }

    /// Records are solved in the order of this, so that a wearer has moved before its garments do.
    pub(super) fn depth(&self) -> usize {
        self.layers.keys().next_back().copied().unwrap_or(0)
    }

    pub(super) fn is_swinging(&self) -> bool {
        self.layers.values().any(|it| it.springs.is_swinging())
    }

    pub(super) fn stands_on(&self, object: &Object) -> bool {
        object
            .model()
            .is_some_and(|it| Arc::ptr_eq(it, &self.model))
    }

    pub(super) fn solve(&mut self, scene: &mut Scene, seconds: f32) {
        let Some(record) = scene.get(self.record) else {
            return;
        };
        let (world, parts) = (record.world(), record.parts());
        let (origin, axes) = (
            Vec3::from(world.translation),
            Affine3A::from_mat3(world.matrix3.into()),
        );
        let driven = scene.driven_pose(self.record);
        let (mut places, mut pins) = (driven.clone(), BTreeMap::new());
        for layer in self.layers.values_mut() {
            let in_model = |bone: Handle, places: &[Affine3A]| {
                let object = scene.get(bone)?;
                Some(match object.instance() == Some(self.record) {
                    true => places[object.part_index()?],
                    false => world.inverse() * object.world(),
                })
            };
            for &(part, bone, offset) in &layer.links {
                pins.extend(in_model(bone, &places).map(|place| (part, place * offset)));
            }
            carry(&self.model, &driven, &pins, &mut places);
            if layer.springs.joints.is_empty() {
                continue;
            }
            let joints = (layer.springs.joints.iter())
                .map(|it| (axes * places[it.part], scene.spring_scale(parts[it.part])));
            let colliders = self.colliders.iter().filter_map(|(bone, shape)| {
                let place = axes * in_model(*bone, &places)?;
                Some(Capsule::on(place, shape, scene.spring_scale(*bone)))
            });
            let now = Surroundings {
                origin,
                joints: joints.collect(),
                colliders: colliders.collect(),
            };
            let (swung, inward) = (layer.springs.swing(seconds, &now), axes.inverse());
            pins.extend(
                swung
                    .into_iter()
                    .map(|(part, place)| (part, inward * place)),
            );
            carry(&self.model, &driven, &pins, &mut places);
        }
        scene.pin_parts(self.record, &Vec::from_iter(pins));
    }

    fn link(&mut self, scene: &Scene, garment: Handle, layer_of: &mut [usize]) -> Option<()> {
        let link = scene.get(garment)?.component::<ArmatureLink>()?;
        let Some(fit) = scene.fit(garment) else {
            self.looks_outside = true;
            return None;
        };
        let wearer = scene.get(fit.wearer)?.instance().unwrap_or(fit.wearer);
        if wearer != self.record && !self.wearers.contains(&wearer) {
            self.wearers.push(wearer);
            self.looks_outside = true;
        }
        for joint in scene.joints(scene.armature(garment)?) {
            layer_of[scene.get(joint)?.part_index()?] = fit.layer + 1;
        }
        let links = &mut self.layers.entry(fit.layer + 1).or_default().links;
        for pair in fit.pairs {
            let part = scene.get(pair.0)?.part_index()?;
            links.push((part, pair.1, scene.fit_offset(&link, pair)));
        }
        Some(())
    }

    /// Makes a joint of each bone that starts a chain or is under one that does.
    fn hang(&mut self, mut chains: Vec<Option<SpringChain>>, layer_of: &[usize]) {
        let (parts, Some(rig)) = (&self.model.parts, &self.model.rig) else {
            return;
        };
        let mut first_child = vec![None; parts.len()];
        for (index, part) in parts.iter().enumerate().rev() {
            // A rigid mesh under a bone only rides it, but an empty node may mark its tip.
            if let Some(parent) = part.parent.filter(|_| part.mesh.is_none()) {
                first_child[parent as usize] = Some(index);
            }
        }
        let mut joint_of: Vec<Option<usize>> = vec![None; parts.len()];
        for (index, part) in parts.iter().enumerate() {
            let parent = part.parent.map(|it| it as usize);
            let above = parent.filter(|&it| layer_of[it] == layer_of[index]);
            if chains[index].is_none() && rig.nodes[index].is_bone {
                chains[index] = above.and_then(|it| chains[it].clone());
            }
            let Some(chain) = chains[index].clone() else {
                continue;
            };
            let head = |part: usize| Vec3::from(parts[part].transform.translation);
            // The last bone goes on as the one before it came.
            let onward = || Some(2.0 * head(index) - head(parent?));
            let end = first_child[index].map(head).or_else(onward);
            let end = (part.transform.inverse()).transform_point3(end.unwrap_or(head(index)));
            let joints = &mut self
                .layers
                .entry(layer_of[index])
                .or_default()
                .springs
                .joints;
            joint_of[index] = Some(joints.len());
            joints.push(Joint {
                part: index,
                above: above.and_then(|it| joint_of[it]),
                end: if end.is_finite() { end } else { Vec3::ZERO },
                chain,
                bob: None,
            });
        }
    }
}

/// A record and its parts, as far as they are switched on and have a component.
fn holders(scene: &Scene, record: Handle, has: fn(&Object) -> bool) -> Vec<Handle> {
    let parts = scene.get(record).map_or(&[][..], Object::parts);
    let all = [record].into_iter().chain(parts.iter().copied());
    all.filter(|&it| scene.get(it).is_some_and(|it| it.active() && has(it)))
        .collect()
}

/// Stands each part on its pin, or else where its parent's move takes it.
fn carry(
    model: &Model,
    driven: &[Affine3A],
    pins: &BTreeMap<usize, Affine3A>,
    places: &mut [Affine3A],
) {
    for (index, part) in model.parts.iter().enumerate() {
        let parent = part.parent.map(|it| it as usize);
        places[index] = match (
            pins.get(&index),
            parent.filter(|&it| places[it] != driven[it]),
        ) {
            (Some(pin), _) => *pin,
            (None, Some(parent)) => places[parent] * driven[parent].inverse() * driven[index],
            (None, None) => driven[index],
        };
    }
}
