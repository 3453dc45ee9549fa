//! Why the world would not do something.

use dh_content::ObjectId;

/// Why the world would not do something, in words for the person who asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Refusal {
    /// Nothing in the map has this id or name.
    #[error("no object is called `{asked}`{}", suggestion(nearest))]
    NoSuchObject {
        /// The id or name.
        asked: String,
        /// One that is spelled nearly the same.
        nearest: Option<String>,
    },
    /// Several objects share the name.
    #[error("{count} objects are called `{name}`; use the id of the one you mean")]
    Ambiguous {
        /// The name.
        name: String,
        /// How many have it.
        count: usize,
    },
    /// A new record has the id of an object that is in the map.
    #[error("the map already has an object with the id `{0}`")]
    Taken(ObjectId),
    /// The object or setting cannot take the value.
    #[error("{subject}: {reason}")]
    Invalid {
        /// The object's id, or the setting's path.
        subject: String,
        /// What is wrong.
        reason: String,
    },
    /// A map, model or material could not be had from the library.
    #[error("{0}")]
    Unloadable(String),
    /// Changing the map takes world authority.
    #[error("editing this map: requires world authority (admin or server console)")]
    NoAuthority,
    /// Entering the editor takes world authority or cheats.
    #[error("entering the editor: requires world authority, or cheats")]
    NoCheats,
    /// So does a teleport.
    #[error("teleport: requires world authority, or cheats")]
    NoTeleport,
    /// The session is not connected to its server.
    #[error("not done, since this session is out of the room: {0}")]
    Offline(String),
    /// The connection ended between a request and its answer.
    #[error("the connection was lost before the server answered; check whether that was done")]
    Unanswered,
    /// Changing the room's cheats, a role or who is in it takes world authority.
    #[error("managing the room: requires world authority (admin or server console)")]
    NotAdmin,
    /// The colleague of this name has the object in hand.
    #[error("{0} is moving this object")]
    Held(String),
    /// No session in the editor has the map's source.
    #[error("no one holds the source; use Save a Copy…")]
    NoHolder,
    /// The holder has yet to finish another Save.
    #[error("a save is already running")]
    Saving,
    /// This session was put out of the room, for this reason.
    #[error("{0}")]
    Kicked(String),
    /// Making or changing a spawn takes world authority or cheats.
    #[error("spawning: requires world authority, or world.cheats 1")]
    NoSpawning,
}

impl Refusal {
    pub(crate) fn invalid(subject: impl ToString, reason: impl ToString) -> Self {
        Self::Invalid {
            subject: subject.to_string(),
            reason: reason.to_string(),
        }
    }

    pub(crate) fn missing(id: &ObjectId) -> Self {
        Self::NoSuchObject {
            asked: id.to_string(),
            nearest: None,
        }
    }

    pub(crate) fn unloadable(error: impl ToString) -> Self {
        Self::Unloadable(error.to_string())
    }
}

fn suggestion(nearest: &Option<String>) -> String {
    nearest
        .as_ref()
        .map(|nearest| format!("; did you mean `{nearest}`?"))
        .unwrap_or_default()
}
