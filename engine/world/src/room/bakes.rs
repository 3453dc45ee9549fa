//! A session's own bakes, which light its replica and nobody else's.

use std::sync::Arc;

use dh_content::bake::{BakedLightmap, BakedProbes, BakedReflections};

use super::Replica;

impl Replica {
    /// Shows this lightmap, or none, in this session alone, until a build brings another.
    pub fn bind_lightmap(&mut self, lightmap: Option<Arc<BakedLightmap>>) {
        self.scene.bind_lightmap(lightmap);
    }

    /// As [`Self::bind_lightmap`], for the probes.
    pub fn bind_probes(&mut self, probes: Option<Arc<BakedProbes>>) {
        self.scene.bind_probes(probes);
    }

    /// As [`Self::bind_lightmap`], for the cubes of the reflection probes.
    pub fn bind_reflections(&mut self, cubes: Option<Arc<BakedReflections>>) {
        self.scene.bind_reflections(cubes);
    }

    /// Logs what is wrong with the build's bakes, unless it was the last thing said of them.
    pub(super) fn warn_of_bakes(&mut self) {
        let warning = self.scene.bake_warning();
        let warning = warning.map(|words| format!("{}: {words}", self.scene.barcode()));
        if let Some(warning) = warning.as_ref().filter(|_| warning != self.bake_warning) {
            log::warn!("{warning}");
        }
        self.bake_warning = warning;
    }
}
