//! The verb that carves water into the terrain.

use super::Verb;
use super::arguments::exactly;
use crate::Waters;
use crate::terrain::{carving, channels};

pub(super) const CARVE: Verb = Verb {
    name: "water.carve",
    usage: "",
    help: "Makes every terrain's Water layer anew, from the beds of all lakes, rivers and oceans.",
    parse: |words, scene| {
        let [] = exactly(words, CARVE.name)?;
        let channels = channels(scene, &Waters::of(scene));
        carving(scene, &channels, None).map_err(|refusal| refusal.to_string())
    },
    value_at: None,
};
