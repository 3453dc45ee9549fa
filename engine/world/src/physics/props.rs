//! Props: the one thing that rapier moves. Their motions go to the scene's played layer.

use dh_content::PhysicsProp;
use dh_geometry::Aabb;
use glam::Vec3;
use rapier3d::prelude::{PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle};
use rustc_hash::FxHashMap;

use super::buoyancy::{Afloat, Hull};
use super::pieces::{Pieces, pieces, pose_of};
use super::scenery::{Scenery, bounds_of, collider};
use super::walkers::{Walker, Walkers};
use crate::{Cursor, Delta, Displacement, Handle, Scene, TICK, Waters};

/// Kilograms a cubic metre, for a prop that states no mass.
const DENSITY: f32 = 200.0;
/// A prop this far below its start and all the scenery has fallen out of the world.
const ABYSS: f32 = 20.0;
/// Metres around a change within which props are woken.
const STIR: f32 = 0.1;
/// Metres around a moving prop's next two ticks within which the scenery has bodies.
const LOOKOUT: f32 = 0.5;

/// A prop's velocity, and its spin.
pub(crate) type Momentum = [Vec3; 2];

#[derive(Default)]
pub(super) struct Props {
    world: PhysicsWorld,
    scenery: Scenery,
    walkers: Walkers,
    props: FxHashMap<Handle, Prop>,
    /// Each object of each prop, with that prop and the stamp that its body was made from.
    members: FxHashMap<Handle, (Handle, u64)>,
    /// What the next bodies of these props start with.
    momenta: FxHashMap<Handle, Momentum>,
    cursor: Cursor,
    /// The versions of the assets and of the map's slots that the frictions are from.
    materials: (u64, u64),
    /// The version of the water that the props have felt.
    waters: u64,
    is_paused: bool,
    /// The props that move, or did in the last tick.
    awake: Vec<Handle>,
    /// The props whose bodies are to be made again.
    stale: Vec<Handle>,
    /// The regions in which props are to be woken.
    disturbed: Vec<Aabb>,
}

struct Prop {
    /// It has none while it has nothing solid, or is being dragged.
    body: Option<RigidBodyHandle>,
    members: Vec<Handle>,
    /// The motion that the scene was last known to have.
    motion: Option<Displacement>,
    hull: Hull,
}

impl Props {
    pub(super) fn resuming(momenta: impl Iterator<Item = (Handle, Momentum)>) -> Self {
        Self {
            momenta: momenta.collect(),
            ..Self::default()
        }
    }

    pub(super) fn pause(&mut self) {
        self.is_paused = true;
    }

    pub(super) fn momenta(&self) -> impl Iterator<Item = (Handle, Momentum)> {
        let moving = self.awake.iter().filter_map(|&handle| {
            let body = &self.world.bodies[self.props.get(&handle)?.body?];
            Some((handle, [body.linvel(), body.angvel()]))
        });
        moving.chain(self.momenta.iter().map(|(handle, it)| (*handle, *it)))
    }

    pub(super) fn afloat(&self, scene: &Scene) -> impl Iterator<Item = Afloat> {
        let wet = (self.props.iter()).filter(|(_, prop)| !prop.hull.pontoons.is_empty());
        wet.filter_map(|(&handle, prop)| {
            Some(Afloat {
                id: scene.get(handle)?.id().clone(),
                pontoons: prop.hull.pontoons.clone(),
            })
        })
    }

    pub(super) fn tick(
        &mut self,
        scene: &mut Scene,
        (waters, seconds): (&Waters, f64),
        pieces: &mut Pieces,
    ) {
        self.follow(scene);
        while let Some(handle) = self.stale.pop() {
            self.make(scene, pieces, handle);
        }
        self.momenta.clear();
        self.follow_water(scene, waters);
        self.wake(scene);
        if self.awake.is_empty() {
            return self.scenery.settle(&mut self.world);
        }
        for handle in &self.awake {
            if let Some(prop) = self.props.get_mut(handle)
                && let Some(body) = prop.body
            {
                (prop.hull).float((&mut self.world, body), (scene, waters), seconds);
                let travel = 2.0 * TICK * self.world.bodies[body].linvel().length();
                let region = grown(bounds_of(&self.world, body), LOOKOUT + travel);
                self.scenery.gather(&mut self.world, scene, pieces, &region);
            }
        }
        self.world.integration_parameters.dt = TICK;
        self.world.step();
        self.scenery.stepped();
        self.report(scene);
    }

    pub(super) fn meet(&mut self, walkers: impl Iterator<Item = Walker> + Clone) {
        if !self.props.is_empty() {
            (self.walkers).meet(&mut self.world, walkers, &mut self.disturbed);
        }
    }

    /// Reads what edits and logic have changed.
    fn follow(&mut self, scene: &Scene) {
        let sweeps = !std::mem::take(&mut self.is_paused);
        let materials = (scene.assets().version(), scene.settings_version());
        let is_retuned = self.materials != materials;
        let delta = scene.changes(&mut self.cursor);
        let (Delta::Some(handles), false) = (delta, is_retuned) else {
            let props = scene.objects().filter(|(_, object)| object.is_prop());
            *self = Self {
                cursor: self.cursor,
                materials,
                stale: props.map(|(handle, _)| handle).collect(),
                ..Self::resuming(self.momenta())
            };
            return;
        };
        for &handle in handles {
            let object = scene.get(handle);
            let now = scene.prop_of(handle).zip(object.map(|it| it.stamp()));
            let before = self.members.get(&handle).copied();
            let motion = object.and_then(|object| object.played().motion);
            if now != before
                || self
                    .props
                    .get(&handle)
                    .is_some_and(|it| it.motion != motion)
            {
                let props = [now, before].into_iter().flatten();
                self.stale.extend(props.map(|(prop, _)| prop));
            }
            let (world, disturbed) = (&mut self.world, &mut self.disturbed);
            (self.scenery).follow(world, scene, (handle, sweeps), disturbed);
            let is_sculpted = self.scenery.follow_ground(world, scene, handle, disturbed);
            if now.is_none() && !is_sculpted && !self.props.is_empty() {
                disturbed.extend(object.filter(|it| it.solid()).and_then(|it| it.reach()));
            }
        }
        self.stale.sort_unstable();
        self.stale.dedup();
    }

    /// Gives a prop a new body where it stands, or takes the body from what is no prop any more.
    fn make(&mut self, scene: &Scene, pieces: &mut Pieces, handle: Handle) {
        let object = scene.get(handle).filter(|object| object.is_prop());
        let motion = object.and_then(|object| object.played().motion);
        let mut momentum = self.momenta.remove(&handle);
        if let Some(old) = self.props.remove(&handle) {
            for member in old.members {
                if self.members.get(&member).is_some_and(|it| it.0 == handle) {
                    self.members.remove(&member);
                }
            }
            if let Some(body) = old.body {
                self.disturbed.push(bounds_of(&self.world, body));
                let body = self
                    .world
                    .remove_body(body)
                    .filter(|_| old.motion == motion);
                momentum = body.map(|body| [body.linvel(), body.angvel()]);
            }
        }
        let Some(object) = object else {
            return;
        };
        let mut members = vec![handle];
        let mut colliders = Vec::new();
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            next += 1;
            scene.each_carried(member, |each| members.push(each));
            self.scenery
                .remove(&mut self.world, member, &mut self.disturbed);
            let Some(each) = scene.get(member) else {
                continue;
            };
            self.members.insert(member, (handle, each.stamp()));
            let offset = each.rest().translation - object.rest().translation;
            for piece in pieces.of(scene, member).iter().filter(|_| each.solid()) {
                let pose = Pose::from_translation(offset.into()) * piece.pose;
                colliders.push(collider(piece, each, scene).position(pose));
            }
        }
        let volume: f32 = colliders
            .iter()
            .map(|it| it.shape.mass_properties(1.0).mass())
            .sum();
        let is_dragged = object.properties().pose != object.committed().pose;
        let body = (volume.is_normal() && !is_dragged).then(|| {
            let mass = object.component::<PhysicsProp>().and_then(|prop| prop.mass);
            let [velocity, spin] = momentum.unwrap_or_default();
            let body = RigidBodyBuilder::dynamic()
                .pose(pose_of(object))
                .linvel(velocity);
            // Without damping, a ball would roll for ever and never sleep.
            let body = body.angvel(spin).angular_damping(0.5).ccd_enabled(true);
            let body = self
                .world
                .insert_body(body.user_data(handle.index() as u128));
            for collider in colliders {
                let collider = collider.density(mass.map_or(DENSITY, |mass| mass / volume));
                self.world.insert_collider(collider.build(), Some(body));
            }
            self.awake.push(handle);
            body
        });
        self.props.insert(
            handle,
            Prop {
                body,
                members,
                motion,
                hull: Hull::default(),
            },
        );
    }

    /// Disturbs the props that were in the water before it changed, or are now.
    fn follow_water(&mut self, scene: &Scene, waters: &Waters) {
        if std::mem::replace(&mut self.waters, waters.version()) == waters.version() {
            return;
        }
        for prop in self.props.values() {
            let Some(bounds) = prop.body.map(|body| bounds_of(&self.world, body)) else {
                continue;
            };
            let column = waters.column(scene, bounds.center());
            if !prop.hull.pontoons.is_empty() || column.is_some_and(|it| it.level > bounds.min.y) {
                self.disturbed.push(bounds);
            }
        }
    }

    fn wake(&mut self, scene: &Scene) {
        for region in self.disturbed.drain(..).filter(|it| !it.is_empty()) {
            scene.overlapping(&grown(region, STIR), |handle, _| {
                if let Some((prop, _)) = self.members.get(&handle)
                    && let Some(body) = self.props.get(prop).and_then(|it| it.body)
                {
                    self.world.wake_up(body, true);
                    self.awake.push(*prop);
                }
            });
        }
        self.awake.sort_unstable();
        self.awake.dedup();
    }

    /// Writes where the props have got to, and starts again those that are lost.
    fn report(&mut self, scene: &mut Scene) {
        let active = self
            .world
            .active_bodies()
            .filter(|(_, body)| body.is_dynamic());
        (self.awake)
            .extend(active.filter_map(|(_, body)| scene.handle_at(body.user_data as usize)));
        self.awake.sort_unstable();
        self.awake.dedup();
        let mut lowest = None;
        self.awake.retain(|&handle| {
            let (Some(prop), Some(object)) = (self.props.get_mut(&handle), scene.get(handle))
            else {
                return false;
            };
            let Some(body) = prop.body.map(|body| &self.world.bodies[body]) else {
                return false;
            };
            let motion = Displacement {
                shift: body.translation() - Vec3::from(object.rest().translation),
                turn: body.position().rotation.normalize(),
            };
            let has_fallen = motion.shift.y < -ABYSS
                && body.translation().y < *lowest.get_or_insert_with(|| floor_of(scene)) - ABYSS;
            if has_fallen || !body.is_enabled() || !super::is_in_reach(body.translation()) {
                // The next tick finds a motion that is not its own, and makes the body again.
                scene.set_motion(handle, None);
                prop.motion = Some(motion);
                self.stale.push(handle);
                return false;
            }
            scene.set_motion(handle, Some(motion));
            prop.motion = scene.get(handle).and_then(|object| object.played().motion);
            !body.is_sleeping()
        });
    }
}

/// The height of the bottom of the lowest solid that is no prop.
fn floor_of(scene: &Scene) -> f32 {
    let mut lowest = f32::INFINITY;
    let bottom = scene.bounds().map_or(0.0, |bounds| bounds.min.y);
    let above_bottom = |bounds: &Aabb| (bounds.min.y - bottom).max(0.0);
    scene.search(f32::INFINITY, above_bottom, |handle, object| {
        if object.solid() && scene.prop_of(handle).is_none() {
            lowest = lowest.min(object.reach().map_or(lowest, |it| it.min.y));
        }
        lowest - bottom
    });
    lowest
}

pub(super) fn grown(bounds: Aabb, margin: f32) -> Aabb {
    Aabb::new(bounds.min - margin, bounds.max + margin)
}

impl Scene {
    /// The kilograms that a prop weighs while it states no mass, with all that it carries.
    pub fn natural_mass(&self, prop: Handle) -> f32 {
        let (mut waiting, mut volume) = (vec![prop], 0.0);
        while let Some(member) = waiting.pop() {
            let Some(object) = self.get(member) else {
                continue;
            };
            self.each_carried(member, |each| waiting.push(each));
            if object.solid() {
                let pieces = pieces(object, true).into_iter();
                volume += pieces
                    .map(|it| it.shape.mass_properties(1.0).mass())
                    .sum::<f32>();
            }
        }
        volume * DENSITY
    }
}
