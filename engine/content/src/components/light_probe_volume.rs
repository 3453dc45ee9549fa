//! The light probe volume component.

use dh_geometry::Aabb;

use crate::GiVolume;
use crate::bake::ProbeGrid;

crate::component! {
    /// A box of probes, whose baked light falls on whatever has no lightmap. Its scale is its size in metres.
    "dh.lightProbeVolume" => pub struct LightProbeVolume {
        /// Metres from one probe to the next. Without it, the map's `lighting.giVolume.probeSpacing`.
        #[range(0.05..=1000.0)]
        #[label("Spacing")]
        #[unit("m")]
        probe_spacing: Option<f32> = None,
        /// Whether the probes stand at the centres of the box's cells. If not, the outermost are on its faces.
        #[label("Inset")]
        inset_probes: bool = true,
    }
    inputs { turnOn, turnOff, toggle, setIntensity: number, setTint: color }
    marker { "dots-nine", Region }
}

impl LightProbeVolume {
    /// Where its probes stand in this box, in a map with these settings.
    pub fn grid(&self, bounds: Aabb, map: &GiVolume) -> ProbeGrid {
        let spacing = self.probe_spacing.unwrap_or(map.probe_spacing);
        ProbeGrid::new(bounds, spacing, self.inset_probes)
    }
}
