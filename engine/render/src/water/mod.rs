//! Water: finds what of it a view shows, and keeps the device supplied for the pass that draws it.

mod facets;
mod fields;
mod mesh;
mod numbers;
mod pass;
mod pipelines;

use dh_content::SeaState;
use dh_geometry::water::Sea;
use dh_geometry::{Aabb, Projection};
use dh_world::{Handle, Scene, WaterSample, Waters};
use rustc_hash::FxHashMap;

use self::facets::Facets;
use self::fields::FieldImage;
pub use self::mesh::{WaterLevel, WaterMesh, WaterPatch};
use self::numbers::{Basin, Look, Moment};
pub(crate) use self::pass::{Images, WaterPass};
use crate::gpu::Gpu;
use crate::stage::Stage;
use crate::viewpoint::Viewpoint;
use crate::{DebugView, Quality, View};

/// An eye that is fewer metres over the water may have some of its picture under it.
const WATERLINE: f32 = 0.25;

/// What one frame's water took.
#[derive(Clone, Copy, Default)]
pub(crate) struct Figures {
    pub(crate) patches: u32,
    pub(crate) triangles: u64,
    pub(crate) tiles_written: u32,
    pub(crate) bytes: u64,
}

/// Holds nothing on the device until some water is in view.
pub(crate) struct Water {
    /// The viewpoint's, the lighting's and the bakes'.
    layouts: [wgpu::BindGroupLayout; 3],
    quality: Quality,
    waters: Waters,
    /// By zone.
    fields: FxHashMap<Handle, FieldImage>,
    pass: Option<WaterPass>,
    is_in_view: bool,
    is_submerged: bool,
    pub(crate) figures: Figures,
}

impl Water {
    pub(crate) fn new(layouts: [&wgpu::BindGroupLayout; 3], quality: Quality) -> Self {
        Self {
            layouts: layouts.map(Clone::clone),
            quality,
            waters: Waters::default(),
            fields: FxHashMap::default(),
            pass: None,
            is_in_view: false,
            is_submerged: false,
            figures: Figures::default(),
        }
    }

    /// Without a scene there are no zones, and the eye is in the air.
    pub(crate) fn prepare(
        &mut self,
        gpu: &Gpu,
        stage: &Stage,
        scene: Option<&Scene>,
        view: &View,
        viewpoint: &Viewpoint,
    ) {
        (self.is_in_view, self.is_submerged) = (false, false);
        self.figures = Figures::default();
        if !stage.batches.has_water {
            self.fields.clear();
            self.waters = Waters::default();
            return;
        }
        let mut mesh = WaterMesh::default();
        if let Some(scene) = scene {
            self.waters.follow(scene);
            mesh = WaterMesh::select(&self.waters, view);
        }
        let mut looks = self.looks_of_bodies(stage);
        let sea = Sea::new(SeaState::default().spectrum());
        let near = scene.and_then(|scene| self.at_the_eye(scene, stage, view));
        let around = (near.filter(|it| it.immersion > 0.0)).map(|it| it.object.index());
        let facets = Facets::list(
            stage,
            (viewpoint, view.camera.eye),
            around,
            &sea,
            &mut looks,
        );
        let immersed = near.and_then(|it| Some((it, self.look_of(it.object, &facets)?)));
        self.figures = Figures {
            patches: mesh.patches.len() as u32,
            triangles: mesh.triangles() + facets.triangles(),
            tiles_written: self.send_tiles(gpu, &mesh),
            bytes: self.fields.values().map(FieldImage::bytes).sum(),
        };
        // Water has no baked light to show, and would only hide the ground's.
        let is_left_out = matches!(view.debug, DebugView::Lightmap | DebugView::LightmapTexels);
        self.is_in_view = !is_left_out && (self.figures.triangles > 0 || immersed.is_some());
        self.is_submerged = around.is_some();
        if !self.is_in_view {
            return;
        }
        let pass = self
            .pass
            .get_or_insert_with(|| WaterPass::new(gpu, &self.layouts, self.quality));
        pass.begin(gpu, Moment::new(view, immersed), &looks, immersed.is_some());
        pass.add_facets(gpu, Basin::of_sea(&sea, view), &facets);
        let zones = mesh.patches.chunk_by(|one, next| one.zone == next.zone);
        let zones = zones.map(|patches| {
            let index = patches[0].zone;
            let levels = &mesh.levels[mesh.levels.partition_point(|it| it.zone < index)..];
            let zone = &self.waters.zones()[index];
            pass::Zone {
                basin: Basin::of_zone(&self.waters, &levels[0], view),
                field: &self.fields[&zone.object].view,
                middle: zone.field.grid().center.y,
                levels,
                patches,
            }
        });
        let is_plan = matches!(view.camera.projection, Projection::Orthographic { .. });
        pass.add_zones(gpu, zones, is_plan);
    }

    /// The pass, if this frame has water to draw.
    pub(crate) fn pass(&mut self) -> Option<&mut WaterPass> {
        self.pass.as_mut().filter(|_| self.is_in_view)
    }

    pub(crate) fn is_in_view(&self) -> bool {
        self.is_in_view
    }

    /// Whether a surface lies between the eye and a box, so that the box is drawn before the water.
    pub(crate) fn covers(&self, scene: &Scene, bounds: &Aabb) -> bool {
        let is_sunk = || {
            let column = self.waters.column(scene, bounds.center());
            column.is_some_and(|it| it.level > bounds.max.y)
        };
        self.is_in_view && is_sunk() != self.is_submerged
    }

    /// By number. A body wears what its sheet does, so it is hidden and tried on as any object is.
    fn looks_of_bodies(&self, stage: &Stage) -> Vec<Look> {
        let mut looks = vec![Look::default()];
        for (number, body) in self.waters.bodies() {
            looks.resize(number.into(), Look::default());
            looks.push(
                stage
                    .placed(body.object.index())
                    .map_or(Look::default(), |placed| {
                        let worn = stage.looks[placed.look].surfaces.first();
                        let water = worn.and_then(|it| stage.materials[it.material].water.as_ref());
                        Look::new(water.unwrap_or(&body.water))
                    }),
            );
        }
        looks
    }

    fn at_the_eye(&self, scene: &Scene, stage: &Stage, view: &View) -> Option<WaterSample> {
        let has_an_eye = matches!(view.camera.projection, Projection::Perspective { .. });
        let sample = self
            .waters
            .sample(scene, view.camera.eye, view.water_time)?;
        let is_shown = stage.placed(sample.object.index()).is_some();
        (has_an_eye && is_shown && sample.immersion > -WATERLINE).then_some(sample)
    }

    fn look_of(&self, object: Handle, facets: &Facets) -> Option<u32> {
        let bodies = self.waters.bodies();
        let bodies = bodies.map(|(number, it)| (it.object.index(), u32::from(number)));
        let mut owners = bodies.chain(facets.owners.iter().copied());
        Some(owners.find(|(slot, _)| *slot == object.index())?.1)
    }

    fn send_tiles(&mut self, gpu: &Gpu, mesh: &WaterMesh) -> u32 {
        let zones = self.waters.zones();
        self.fields.retain(|object, image| {
            (zones.iter()).any(|it| it.object == *object && it.field.grid().tiles() == image.tiles)
        });
        let by_zone = mesh.patches.chunk_by(|one, next| one.zone == next.zone);
        let written = by_zone.map(|patches| {
            let zone = &zones[patches[0].zone];
            let image = (self.fields.entry(zone.object))
                .or_insert_with(|| FieldImage::new(gpu, zone.field.grid().tiles()));
            image.follow(gpu, &zone.field, patches)
        });
        written.sum()
    }
}
