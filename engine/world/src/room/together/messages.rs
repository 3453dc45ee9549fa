//! What sessions and the server say about the room itself.

use std::sync::Arc;

use dh_content::{Barcode, ObjectId, Property};
use dh_geometry::Pose;
use serde::{Deserialize, Serialize};

use super::{Member, Viewpoint};
use crate::PeerId;

/// What a session asks about the room.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RoomRequest {
    /// Says what this session is called. The server keeps it short, plain and unlike the others.
    Hello {
        /// Any text.
        name: String,
    },
    /// Says where this editor's camera is.
    Look(Viewpoint),
    /// Says what this editor has selected.
    Select(Arc<[ObjectId]>),
    /// Says whether this machine has the source of a map.
    Source {
        /// A claim to another map than the room's counts for nothing.
        map: Barcode,
        /// Whether it has.
        found: bool,
    },
    /// Where all that is in this session's hand stands now. It locks them, and may be lost.
    Drag {
        /// Greater than that of any earlier drag or release.
        sequence: u64,
        /// At most [`MOST_SHOWN`](super::MOST_SHOWN).
        poses: Vec<(ObjectId, Pose)>,
    },
    /// Ends a drag, after its edits. No pose up to this number counts any more.
    Release {
        /// As in `Drag`.
        sequence: u64,
    },
    /// Begins or ends a run of edits that is taken back if this session leaves or loses its role.
    Scrub(bool),
    /// Has the holder save. It is answered at once, and [`RoomUpdate::SaveEnded`] follows.
    Save(SaveOrder),
    /// The holder's word on a Save that it was handed.
    Report {
        /// Which Save.
        serial: u64,
        /// The sentence for whoever asked.
        outcome: Result<String, String>,
    },
    /// Tells the others what this session's Build has changed.
    Built {
        /// In words.
        changes: String,
    },
    /// Allows or forbids cheats.
    Cheats(bool),
    /// Gives or takes a session's world authority.
    Role {
        /// Whose.
        peer: PeerId,
        /// Whether it is to have it.
        admin: bool,
    },
    /// Puts a session out of the room.
    Kick(PeerId),
}

impl RoomRequest {
    /// Whether the server answers it.
    pub(crate) fn is_answered(&self) -> bool {
        matches!(
            self,
            Self::Source { .. }
                | Self::Save(_)
                | Self::Cheats(_)
                | Self::Role { .. }
                | Self::Kick(_)
        )
    }

    /// Whether a transport may lose it, or deliver it out of turn.
    pub fn may_be_lost(&self) -> bool {
        matches!(self, Self::Drag { .. })
    }
}

/// What a Save is to write. It names no file: the holder finds those in its own workspace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SaveOrder {
    /// The map and its own materials.
    Everything,
    /// These properties of objects, or of the map.
    Fields(Vec<(Option<ObjectId>, Property)>),
    /// One material, in place or as a variant.
    Material {
        /// The material.
        material: Barcode,
        /// The fields, if not all.
        only: Option<Vec<Arc<str>>>,
    },
}

/// What the server tells a session about the room.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RoomUpdate {
    /// Somebody came, or has another name, role or state.
    Member(Member),
    /// Somebody left.
    Gone(PeerId),
    /// The cameras that moved in a tick.
    Looked(Arc<[(PeerId, Viewpoint)]>),
    /// Somebody has selected other objects.
    Selected(PeerId, Arc<[ObjectId]>),
    /// Who holds the source, and whose Save is out.
    Holder {
        /// The one session that writes.
        holder: Option<PeerId>,
        /// Who asked.
        saving_for: Option<PeerId>,
    },
    /// This session is the holder, and is to save.
    Write {
        /// What its report repeats.
        serial: u64,
        /// What to save.
        order: SaveOrder,
    },
    /// What came of this session's Save.
    SaveEnded(Result<String, String>),
    /// What a session has in hand, which is nothing once it has let go.
    Held {
        /// Whose hand.
        peer: PeerId,
        /// The number of the drag that took hold.
        grip: u64,
        /// The objects, and where they are shown.
        poses: Arc<[(ObjectId, Pose)]>,
    },
    /// The hands that moved in a tick. It may be lost.
    Moved(Arc<[Movement]>),
    /// A colleague has changed what this session had changed, or deleted what it has selected.
    Overwritten(String),
    /// A colleague's Build has come in.
    Built(String),
    /// This session was put out of the room. Nothing follows.
    Kicked(String),
}

impl RoomUpdate {
    /// Whether a transport may lose it, or deliver it out of turn.
    pub fn may_be_lost(&self) -> bool {
        matches!(self, Self::Moved(_))
    }
}

/// New poses for what a hand holds, in the order of its [`RoomUpdate::Held`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Movement {
    pub(super) peer: PeerId,
    pub(super) grip: u64,
    pub(super) sequence: u64,
    pub(super) poses: Vec<Pose>,
}
