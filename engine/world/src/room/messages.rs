//! What a session and the server say to each other.

use std::sync::Arc;

use dh_content::{Changes, Library, Pallet};
use glam::Vec3;

use super::PeerId;
use crate::{Applied, Edit, PawnInput, PawnState, Prepared, Refusal};

/// A request's number, which its answer repeats. A later request has a greater one.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Ticket(pub u64);

/// What a session asks of the server. Each is answered, except for `Input` and `Follow`.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Request {
    /// Changes the map.
    Edit {
        /// The edits. Without `expect`, they all apply or none does.
        edits: Vec<Edit>,
        /// One guard for each edit. An edit whose guard no longer holds is skipped, and the rest apply.
        expect: Option<Vec<Edit>>,
    },
    /// Plays the map's logic.
    Logic(super::LogicRequest),
    /// Enters or leaves the editor, which freezes or thaws the pawn.
    Editing(bool),
    /// What the player is pressing. It stands until the next input.
    Input(PawnInput),
    /// Plays from the editor, or gives numbered inputs.
    Play(super::PlayRequest),
    /// Puts this session's feet here. It takes what entering the editor does.
    Teleport(Vec3),
    /// Carries this session's frozen body along with its camera. Outside the editor it does nothing.
    Follow {
        /// Where the feet go.
        feet: Vec3,
        /// Degrees, as in [`PawnInput`].
        yaw: f32,
        /// Degrees above the horizon.
        pitch: f32,
    },
    /// Says that these changes are now in the file, which makes them the room's baseline.
    Saved(Changes),
    /// Replaces the [overlay](crate::Scene::set_overlay).
    Overlay(Arc<[Edit]>),
    /// Brings in assets that the build lacks, or has in an older state.
    Supply(#[serde(with = "crate::net::freight::pallets")] Arc<[Pallet]>),
    /// Throws away every pending edit.
    Discard,
    /// Brings in a new build of the map, and keeps the unsaved edits.
    Revise(#[serde(with = "crate::net::freight::library")] Arc<Library>),
    /// The same for a build in which files have new names, which the unsaved edits take too.
    Rename(Arc<crate::Renamed>),
    /// The same for a build that is loaded already, which holds up no frame.
    Swap(Arc<Prepared>),
    /// Takes the room to another map. Unsaved edits are dropped, and every body starts again.
    Switch(Arc<Prepared>),
    /// Something about the people in the room.
    Room(super::together::RoomRequest),
}

impl Request {
    /// A batch that applies whole or not at all.
    pub fn edit(edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::Edit {
            edits: edits.into_iter().collect(),
            expect: None,
        }
    }

    /// Takes back a batch, apart from what has been changed again since. Taking back the answer to
    /// this request is the redo.
    pub fn undo(applied: &Applied) -> Self {
        Self::Edit {
            edits: applied.inverse.clone(),
            expect: Some(applied.edits.iter().rev().cloned().collect()),
        }
    }
}

/// The outcome of a request.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Answer {
    /// Which request.
    pub ticket: Ticket,
    /// What it did to the map, which is nothing unless it was an edit.
    pub result: Result<Applied, Refusal>,
}

/// The two facts that decide what a session may do. The server and the editor put the same questions
/// to them, so they cannot disagree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Authority {
    /// Whether the session has world authority.
    pub admin: bool,
    /// Whether the room allows cheats.
    pub cheats: bool,
}

impl Authority {
    /// Whether it may change the map. Cheats do not help.
    pub fn may_edit(self) -> Result<(), Refusal> {
        self.admin.then_some(()).ok_or(Refusal::NoAuthority)
    }

    /// Whether it may make, change and remove spawns.
    pub fn may_spawn(self) -> Result<(), Refusal> {
        let allowed = self.admin || self.cheats;
        allowed.then_some(()).ok_or(Refusal::NoSpawning)
    }

    /// Whether it may enter the editor, if only to look.
    pub fn may_enter_editor(self) -> Result<(), Refusal> {
        let allowed = self.admin || self.cheats;
        allowed.then_some(()).ok_or(Refusal::NoCheats)
    }
}

/// What the server tells a session, in order. A request's effect comes before its answer.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Update {
    /// The room as it stands. A session elsewhere is told first of all, each time that it joins.
    Arrived(Arc<crate::SceneSnapshot>),
    /// Somebody's edits applied.
    Edited(Arc<[Edit]>),
    /// The room's baseline moved.
    Saved(Arc<Changes>),
    /// The overlay was replaced.
    Overlaid(Arc<[Edit]>),
    /// The room was supplied with assets.
    Supplied(#[serde(with = "crate::net::freight::pallets")] Arc<[Pallet]>),
    /// The pending edits were thrown away.
    Discarded,
    /// The room stands on a new build.
    Revised(#[serde(with = "crate::net::freight::library")] Arc<Library>),
    /// The same, and files have new names in it.
    Renamed(Arc<crate::Renamed>),
    /// The room stands on a new build, which is loaded already.
    Swapped(Arc<Prepared>),
    /// The room is on another map.
    Switched(Arc<Prepared>),
    /// This session is now in the editor, or out of it.
    Editing(bool),
    /// What this session may do.
    Authority(Authority),
    /// This session's pawn moved in the last tick. When it comes to rest, both are the same.
    Pawn {
        /// Where it was before the tick.
        from: PawnState,
        /// Where it is.
        to: PawnState,
    },
    /// News of play from the editor, or for prediction.
    Play(super::PlayUpdate),
    /// Who this session is in the room. It is told once, as it joins.
    Joined(PeerId),
    /// Another session's body came, moved, turned or changed its stance.
    Body {
        /// Whose it is.
        peer: PeerId,
        /// Where it was before the last tick.
        from: PawnState,
        /// Where it is.
        to: PawnState,
    },
    /// The map's logic did something.
    Logic(super::LogicUpdate),
    /// Another session left, and its body with it.
    Left(PeerId),
    /// Play changed these objects in the last tick.
    Played(super::PlayedNews),
    /// Something about the people in the room.
    Room(super::together::RoomUpdate),
    /// The water clock, and the pontoons for one who watches them.
    Water(super::WaterNews),
    /// The outcome of one of this session's requests.
    Answer(Answer),
}
