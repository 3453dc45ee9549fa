//! The stable name of a record or a part.

use std::borrow::Borrow;
use std::fmt::{self, Display, Formatter};
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Any non-empty text that is unique in its map. A part's is its path: `world/district/wall`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ObjectId(Arc<str>);

impl ObjectId {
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
