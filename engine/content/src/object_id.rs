//! The stable name of a record or a part.

use std::borrow::Borrow;
use std::fmt::{self, Display, Formatter};
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Any non-empty text that is unique in its map. A part's is its path: `world/district/wall`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId(Arc<str>);

/// What a spawn's id begins with.
const SPAWN_MARK: &str = "@spawn/";

impl ObjectId {
    /// A random id for a spawn: a record that a session holds, and no file.
    pub fn mint_spawn() -> Self {
        format!("{SPAWN_MARK}{:010x}", fastrand::u64(..1 << 40)).into()
    }

    /// Whether a text has the form of the id of a spawn, or of a part of one.
    pub fn is_of_a_spawn(text: &str) -> bool {
        text.starts_with(SPAWN_MARK)
    }

    /// A random id, so that two branches of a map never mint the same one.
    pub fn mint() -> Self {
        format!("{:016x}", fastrand::u64(..)).into()
    }

    /// The id's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for ObjectId {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for ObjectId {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<Arc<str>> for ObjectId {
    fn from(text: Arc<str>) -> Self {
        Self(text)
    }
}

impl From<ObjectId> for crate::Value {
    fn from(id: ObjectId) -> Self {
        Self::Text(id.0)
    }
}

impl Deref for ObjectId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for ObjectId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl Display for ObjectId {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.pad(&self.0)
    }
}
