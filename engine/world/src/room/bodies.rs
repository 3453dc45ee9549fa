//! The bodies in a room, as one session stands them in its scene.

use std::collections::BTreeMap;

use dh_geometry::Pose;
use glam::Vec3;

use super::PeerId;
use super::together::Room;
use crate::pawn::{Walk, figure, hull};
use crate::scene::Presence;
use crate::{Handle, ObjectKind, PawnState, Scene};

/// A dither has this many levels, so a finer change of opacity would show nothing.
const OPACITY_STEPS: f32 = 16.0;

/// Within this many metres of a body, the near plane would cut it open.
const ELBOW_ROOM: f32 = 0.1;

struct Body {
    handle: Handle,
    walk: Walk,
}

#[derive(Default)]
pub(super) struct Bodies {
    /// Each other player's body, and where it was before and after the last tick.
    others: BTreeMap<PeerId, (Body, [PawnState; 2])>,
    pub(super) me: Option<PeerId>,
    /// There is none until this session's body first shows.
    own: Option<Body>,
    /// The floor under a prefab, and the scene's edit version when it was laid.
    pub(super) stage: Option<(Handle, u64)>,
    /// Where this session's picture is taken from.
    eye: Option<Vec3>,
}

impl Bodies {
    pub(super) fn moved(&mut self, scene: &mut Scene, peer: PeerId, states: [PawnState; 2]) {
        let known = self.others.entry(peer);
        known.or_insert_with(|| (reserve(scene, peer), states)).1 = states;
    }

    pub(super) fn newest(&self, peer: PeerId) -> Option<PawnState> {
        self.others.get(&peer).map(|(_, [_, to])| *to)
    }

    pub(super) fn left(&mut self, scene: &mut Scene, peer: PeerId) {
        if let Some((body, _)) = self.others.remove(&peer) {
            scene.remove_transient(body.handle);
        }
    }

    /// Takes every body out of the scene.
    pub(super) fn leave_all(&mut self, scene: &mut Scene) {
        let others = self.others.values().map(|(body, _)| body);
        (others.chain(&self.own)).for_each(|body| scene.remove_transient(body.handle));
        self.forget();
    }

    /// The handles were another map's.
    pub(super) fn forget(&mut self) {
        self.others.clear();
        (self.own, self.stage) = (None, None);
    }

    pub(super) fn any_moving(&self) -> bool {
        self.others.values().any(|(_, [from, to])| from != to)
    }

    /// Stands the others' bodies `phase` of the way through the last tick.
    pub(super) fn stand_others(&mut self, scene: &mut Scene, phase: f32, room: &Room) {
        for member in room.members() {
            let Some((body, [from, to])) = self.others.get_mut(&member.peer) else {
                continue;
            };
            let state = from.towards(to, phase);
            let presence = Presence {
                kind: ObjectKind::Player,
                private: false,
                opacity: f32::from(!self.eye.is_some_and(|eye| surrounds(state, eye))),
            };
            scene.name_transient(body.handle, &member.name);
            stand(scene, body, member.seat, state, presence);
        }
    }

    /// Takes the picture from another eye. Bodies are stood again only if it enters or leaves one.
    pub(super) fn look_from(&mut self, eye: Vec3, scene: &mut Scene, phase: f32, room: &Room) {
        let before = self.eye.replace(eye);
        let mut states = (self.others.values()).map(|(_, [from, to])| from.towards(to, phase));
        if states.any(|it| surrounds(it, eye) != before.is_some_and(|eye| surrounds(it, eye))) {
            self.stand_others(scene, phase, room);
        }
    }

    /// Stands this session's body as it is seen from outside.
    pub(super) fn stand_own(
        &mut self,
        scene: &mut Scene,
        state: PawnState,
        opacity: f32,
        room: &Room,
    ) {
        let opacity = (opacity.min(1.0) * OPACITY_STEPS).round() / OPACITY_STEPS;
        if let Some(me) = self.me.filter(|_| opacity > 0.0) {
            let body = self.own.get_or_insert_with(|| reserve(scene, me));
            stand(scene, body, own_seat(room), state, own_presence(opacity));
        } else if let Some(body) = &self.own {
            scene.remove_transient(body.handle);
        }
    }

    /// Stands it as its own eye sees it.
    pub(super) fn stand_own_from_within(
        &mut self,
        scene: &mut Scene,
        state: PawnState,
        room: &Room,
    ) {
        let Some(me) = self.me else { return };
        let body = self.own.get_or_insert_with(|| reserve(scene, me));
        let (palette, back) = body.walk.follow_from_within(&state);
        let mut pose = pose_of(state);
        pose.position += pose.quat() * back;
        scene.place_transient(body.handle, own_presence(1.0), pose, figure(own_seat(room)));
        scene.bend_transient(body.handle, &palette, hull(state.crouching));
    }
}

fn own_seat(room: &Room) -> u32 {
    room.me().map_or(0, |it| it.seat)
}

fn own_presence(opacity: f32) -> Presence {
    Presence {
        kind: ObjectKind::Player,
        private: true,
        opacity,
    }
}

fn pose_of(state: PawnState) -> Pose {
    Pose {
        position: state.feet,
        rotation: Vec3::Y * state.yaw,
        scale: Vec3::ONE,
    }
}

fn reserve(scene: &mut Scene, PeerId(number): PeerId) -> Body {
    Body {
        handle: scene.reserve_transient(&format!("player{number}"), &format!("Player {number}")),
        walk: Walk::default(),
    }
}

/// Two who start at one place would each see the other's visor from inside.
fn surrounds(body: PawnState, eye: Vec3) -> bool {
    let offset = eye - body.feet;
    offset.with_y(0.0).length() < PawnState::RADIUS + ELBOW_ROOM
        && (0.0..PawnState::HEIGHT + ELBOW_ROOM).contains(&offset.y)
}

fn stand(scene: &mut Scene, body: &mut Body, seat: u32, state: PawnState, presence: Presence) {
    scene.place_transient(body.handle, presence, pose_of(state), figure(seat));
    scene.bend_transient(body.handle, body.walk.follow(&state), hull(state.crouching));
}
