//! What an imported entity said of itself.

use std::sync::Arc;

crate::component! {
    /// One key of an entity.
    "dh.entity.key" => pub struct EntityKey {
        /// Its name.
        key: Arc<str> = "".into(),
        /// What it holds, as the map spelled it.
        value: Arc<str> = "".into(),
    }
}

crate::component! {
    /// The class and keys of an entity from a Quake map, for a game to read. The engine does nothing with them.
    "dh.entity" => pub struct Entity {
        /// What it was, such as `monster_ogre`.
        #[label("Class")]
        classname: Arc<str> = "".into(),
        /// Its other keys, in order.
        keys: Vec<EntityKey> = Vec::new(),
    }
    marker { "tag" }
}
