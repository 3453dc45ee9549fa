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
    pub(super) eye: Option<Vec3>,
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

    pub(super) fn stand_own(
        &mut self,
        scene: &mut Scene,
        state: PawnState,
        opacity: f32,
        room: &Room,
    ) {
        let opacity = (opacity.min(1.0) * OPACITY_STEPS).round() / OPACITY_STEPS;
        match (
            self.me.filter(|_| opacity > 0.0),
            self.own.as_ref().map(|it| it.handle),
        ) {
            (Some(me), _) => {
                let body = self.own.get_or_insert_with(|| reserve(scene, me));
                let presence = Presence {
                    kind: ObjectKind::Player,
                    private: true,
                    opacity,
                };
                stand(
                    scene,
                    body,
                    room.me().map_or(0, |it| it.seat),
                    state,
                    presence,
                );
            }
            (None, Some(handle)) => scene.remove_transient(handle),
            (None, None) => {}
        }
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
    let pose = Pose {
        position: state.feet,
        rotation: Vec3::Y * state.yaw,
        scale: Vec3::ONE,
    };
    scene.place_transient(body.handle, presence, pose, figure(seat));
    scene.bend_transient(body.handle, body.walk.follow(&state), hull(state.crouching));
}
