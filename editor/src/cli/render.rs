//! `dh render`: one picture of a map, with no interface on it.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dh_content::{CameraLens, Described};
use dh_engine::{Folders, camera_of};
use dh_geometry::Camera;
use dh_render::{DebugView, Headroom, Renderer, View};
use dh_world::{Replica, Scene};
use glam::{UVec2, Vec3};
use halcyon::Gpu;

use super::{Status, parse_size, print, session};

const USUAL_SIZE: UVec2 = UVec2::new(1600, 900);

#[derive(Args)]
pub(super) struct Render {
    /// A .dh-map file or a barcode
    map: String,
    /// The PNG file to write
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// The picture's size, in pixels [default: a thumbnail camera's, else the camera's shape within 1600x900]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// The camera to look through [default: the map's thumbnail camera, else its first, else its spawn point, else the view that shows the most]
    #[arg(long, value_name = "OBJ", conflicts_with = "look")]
    camera: Option<String>,
    /// An eye and the point that it faces
    #[arg(long, num_args = 6, value_names = ["EX", "EY", "EZ", "TX", "TY", "TZ"], allow_negative_numbers = true)]
    look: Option<Vec<f32>>,
    /// A diagnostic picture, in place of the lit one
    #[arg(long, value_name = "VIEW", default_value = "off", value_parser = debug_views())]
    debug_view: DebugView,
    /// Rings what the Use key would act on from there, as in play
    #[arg(long)]
    highlight: bool,
}

fn size_of(lens: &CameraLens) -> UVec2 {
    if lens.takes_thumbnail() {
        return lens.thumbnail_pixels();
    }
    let room = USUAL_SIZE.as_vec2();
    let ratio = lens.ratio(room);
    let size = room.min(glam::vec2(room.y * ratio, room.x / ratio));
    size.round().as_uvec2().max(UVec2::ONE)
}

fn debug_views() -> impl TypedValueParser<Value = DebugView> {
    PossibleValuesParser::new(DebugView::NAMES)
        .map(|name| DebugView::named(&name).unwrap_or_default())
}

impl Render {
    pub(super) fn run(self) -> Status {
        let (_, replica) = session::world(&session::workspace(&Folders::of_user()?), &self.map)?;
        let lens = self.lens(replica.scene());
        let size = (self.size).unwrap_or_else(|| lens.as_ref().map_or(USUAL_SIZE, size_of));
        let mut view = View::new(self.point_of_view(&replica, size)?, size);
        if let Some(lens) = lens {
            view.depths = lens.depths();
        }
        view.headroom = Headroom::NONE;
        view.debug = self.debug_view;
        let (eye, turn) = (view.camera.eye, view.camera.rotation);
        let (yaw, pitch, _) = turn.to_euler(glam::EulerRot::YXZ);
        let (scene, aim) = (replica.scene(), [yaw, pitch].map(f32::to_degrees));
        let usable = self.highlight.then(|| scene.usable(eye, aim[0], aim[1]));
        let ringed = usable
            .flatten()
            .into_iter()
            .flat_map(|it| scene.subtree(it));
        let ringed: Vec<_> = ringed.collect();
        view.outlines.selected = &ringed;
        let gpu = Gpu::open()?;
        let limit = gpu.device.limits().max_texture_dimension_2d;
        if size.max_element() > limit {
            return Err(format!("this adapter draws at most {limit} pixels on a side").into());
        }
        log::info!("Drawing on {}", gpu.info().name);
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        renderer.render(replica.scene(), &view);
        let (pixels, format) = (renderer.read_back()?, image::ImageFormat::Png);
        image::save_buffer_with_format(
            &self.out,
            &pixels,
            size.x,
            size.y,
            image::ColorType::Rgba8,
            format,
        )
        .map_err(|error| format!("{}: {error}", self.out.display()))?;
        print(self.out.display())?;
        Ok(ExitCode::SUCCESS)
    }

    /// That of the camera which it looks through, if it does.
    fn lens(&self, scene: &Scene) -> Option<CameraLens> {
        match (&self.look, &self.camera) {
            (Some(_), _) => None,
            (_, Some(name)) => scene.get(scene.find(name).ok()?)?.component(),
            _ => scene.main_camera().map(|(_, lens)| lens),
        }
    }

    fn point_of_view(&self, replica: &Replica, size: UVec2) -> Result<Camera, Box<dyn Error>> {
        let scene = replica.scene();
        if let Some(look) = &self.look {
            if !look.iter().all(|number| number.is_finite()) {
                return Err("--look takes finite numbers".into());
            }
            return Ok(Camera::looking(
                Vec3::from_slice(&look[..3]),
                Vec3::from_slice(&look[3..]),
            ));
        }
        if let Some(name) = &self.camera {
            let camera = scene.get(scene.find(name)?).and_then(camera_of);
            return Ok(
                camera.ok_or_else(|| format!("`{name}` has no {} component", CameraLens::KIND))?
            );
        }
        Ok(crate::maps::viewpoint::choose(replica, size.as_vec2()))
    }
}
