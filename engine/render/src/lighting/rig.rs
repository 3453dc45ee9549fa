//! The studio's light, which comes from no scene.

use glam::Vec3;

use super::lights::Sun;
use super::sky::SkyState;
use super::{Features, Lighting, cascades};
use crate::frame::{Frame, padded};
use crate::gpu::Gpu;
use crate::recording::Recording;
use crate::{Rig, Shot};

/// Towards the key light, in the camera's frame.
const SHOULDER: Vec3 = Vec3::new(-0.48, 0.6, 0.64);

impl Lighting {
    /// Writes the frame's buffer. No shadow map is ever drawn, so nothing is in shadow.
    pub(crate) fn set_rig(&mut self, gpu: &Gpu, mut frame: Frame, shot: &Shot) -> Features {
        let (key, fill, daylight) = match shot.rig {
            Rig::Lit { key, fill } => (key, fill, true),
            Rig::Flat(dome) => (0.0, dome, false),
        };
        frame.exposure = 1.0;
        frame.daylight = f32::from(daylight);
        frame.sky_color = Vec3::splat(fill);
        frame.sun_frame = padded(cascades::sun_frame(shot.camera.rotation * SHOULDER));

        // The sky is blurred without the key's glow, so that turning the camera leaves it as it is.
        let sky = SkyState {
            color: frame.sky_color,
            daylight,
            picture: None,
            sun: Sun {
                toward: Vec3::Y,
                color: Vec3::ZERO,
            },
        };
        if self.sky.holds != Some(sky) {
            let mut recording = Recording::new(&gpu.device);
            gpu.write(&self.frame, 0, &[frame]);
            (self.sky).refresh(gpu, &mut recording, &self.frame, &self.sky_picture, sky);
            gpu.queue.submit([recording.encoder.finish()]);
        }
        frame.sun_color = Vec3::splat(key).extend(0.0);
        gpu.write(&self.frame, 0, &[frame]);
        Features {
            sun: true,
            lamps: false,
            lightmap: false,
            probes: false,
            reflections: false,
        }
    }
}
