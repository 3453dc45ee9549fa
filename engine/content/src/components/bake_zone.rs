//! The bake zone component.

use std::sync::Arc;

use crate::ObjectId;

crate::component! {
    /// A box whose light is baked at its own density, and once for each of its sets. Its scale is its size in metres.
    "dh.bakeZone" => pub struct BakeZone {
        /// Texels to the metre. Without it, the map's `lighting.lightmap.texelDensity`.
        #[range(0.01..=1024.0)]
        texel_density: Option<f32> = None,
        /// The states of its light, between which logic chooses. The map starts in the first.
        sets: Vec<ZoneSet> = Vec::new(),
    }
    inputs { next, choose: number }
    marker { "selection", Region }
}

crate::component! {
    /// One state of a zone's light.
    "set" => pub struct ZoneSet {
        /// The input that chooses it: `night` is called as `bakeZone.night`.
        name: Arc<str> = "".into(),
        /// The lights and the glowing objects that are dark in it.
        off: Vec<ObjectId> = Vec::new(),
    }
}

impl BakeZone {
    /// The most sets that a zone has.
    pub const MOST_SETS: usize = 16;

    /// Whether each of its sets can be baked, and told from the others.
    pub fn check(&self) -> Result<(), String> {
        if self.sets.len() > Self::MOST_SETS {
            return Err(format!("a zone has at most {} sets", Self::MOST_SETS));
        }
        for (index, ZoneSet { name, .. }) in self.sets.iter().enumerate() {
            if name.contains('.') || ["next", "choose"].contains(&&**name) {
                return Err(format!(
                    "a set cannot be called \"{name}\": its name is an input, so it has no dot and is not next or choose"
                ));
            }
            if !name.is_empty() && self.sets[..index].iter().any(|it| it.name == *name) {
                return Err(format!("two sets are called \"{name}\""));
            }
        }
        Ok(())
    }
}
