//! The water zone component, and the sea state that it holds or names.

use dh_geometry::water::{Grid, Spectrum};
use glam::Vec3;

use crate::Barcode;

crate::component! {
    /// The waves of open water. Each material scales them by its own wave height.
    "dh.sea" => pub struct SeaState {
        /// From trough to crest of the larger waves. At 0 the sea is still.
        #[range(0.0..=20.0)]
        #[unit("m")]
        wave_height: f32 = 0.6,
        /// From crest to crest of the dominant wave. At 0 the sea is still.
        #[range(0.0..=500.0)]
        #[unit("m")]
        wavelength: f32 = 18.0,
        /// The way that the waves travel, as a turn about Y: 0 is toward -Z, and 90 toward -X.
        #[range(-360.0..=360.0)]
        #[unit("°")]
        direction: f32 = 0.0,
        /// From 0, round, to 1, with sharp crests.
        #[range(0.0..=1.0)]
        choppiness: f32 = 0.5,
    }
}

crate::component! {
    /// A box in which lakes, rivers and oceans are water. It lies along the world's axes, about its position.
    "dh.waterZone" => pub struct WaterZone {
        /// Its full extents. Rotation and scale do not change them.
        #[range(0.0..=100000.0)]
        #[unit("m")]
        extent: Vec3 = Vec3::new(512.0, 128.0, 512.0),
        /// Texels along its longer side. A river needs to be two of them wide.
        #[range(32.0..=2048.0)]
        resolution: u32 = 512,
        /// A `.dh-sea` file, whose waves are used if it loads.
        #[label("Sea State")]
        #[takes(Sea)]
        sea: Option<Barcode> = None,
        /// Its waves when it names no sea state, or that is missing.
        waves: SeaState = SeaState::default(),
    }
    marker { "waves" }
}

impl SeaState {
    /// The ending of its file.
    pub const EXTENSION: &str = "dh-sea";

    /// What the kernel sums.
    pub fn spectrum(&self) -> Spectrum {
        Spectrum {
            height: self.wave_height,
            wavelength: self.wavelength,
            direction: self.direction,
            choppiness: self.choppiness,
        }
    }

    /// The text of a file that holds it.
    pub fn to_text(&self) -> String {
        let Self {
            wave_height,
            wavelength,
            direction,
            choppiness,
        } = self;
        format!(
            "{{\n  \"$type\": \"dh.sea\",\n  \"waveHeight\": {wave_height},\n  \"wavelength\": {wavelength},\n  \"direction\": {direction},\n  \"choppiness\": {choppiness},\n}}\n"
        )
    }
}

impl WaterZone {
    const COARSEST_TEXEL: f32 = 16.0;
    const COARSEST_HEIGHT: f32 = 0.05;

    /// Its texels about a position, with the figures that follow from them.
    pub fn grid(&self, center: Vec3) -> Grid {
        Grid {
            center,
            extent: self.extent,
            resolution: self.resolution,
        }
    }

    /// Whether it can be folded and drawn. One that cannot is kept, and holds no water.
    pub fn validate(&self) -> Result<(), String> {
        let grid = self.grid(Vec3::ZERO);
        let (texel, quantum) = (grid.metres_per_texel(), grid.height_quantum());
        Err(if !self.extent.cmpge(Vec3::ONE).all() {
            "its extent must be at least 1 m each way".into()
        } else if !(32..=2048).contains(&self.resolution) {
            "its resolution must be from 32 to 2048".into()
        } else if texel > Self::COARSEST_TEXEL {
            let most = Self::COARSEST_TEXEL;
            format!(
                "a texel would be {texel:.1} m wide, and may be {most}: raise its resolution or shrink it"
            )
        } else if quantum > Self::COARSEST_HEIGHT {
            let most = Self::COARSEST_HEIGHT;
            format!(
                "heights would go in steps of {quantum:.3} m, and may in {most}: make it less tall"
            )
        } else {
            return Ok(());
        })
    }
}
