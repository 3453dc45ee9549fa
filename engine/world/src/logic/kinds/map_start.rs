//! Map start fires as the map starts.

use dh_content::MapStart;

use crate::logic::{Behaviour, Context};

pub(super) struct Starter;

impl Behaviour for Starter {
    type Component = MapStart;
    const IS_EAGER: bool = true;

    fn new(_: MapStart) -> Self {
        Self
    }

    fn start(&mut self, context: &mut Context) {
        context.fire("onStart");
    }
}
