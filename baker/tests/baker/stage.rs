//! Small levels to bake, and their light as the renderer would read it.

use std::sync::Arc;

use dh_baker::{Baked, Control, Device, Request, bake};
use dh_content::bake::{Lamp, Level, LightSet, ProbeGrid, Receiver, Zone};
use dh_content::{
    Assets, Barcode, Color, Library, Light, LightKind, Material, ModelMesh, PalletWriter,
};
use dh_geometry::{Aabb, Chart, ChartCorner, Mesh, Vertex};
use glam::{Affine3A, Quat, Vec2, Vec3};

#[derive(Clone)]
pub(crate) struct Stage {
    pub level: Level,
    pub request: Request,
    /// Of all that is added from now on.
    pub frame: Affine3A,
    materials: Vec<Material>,
}

impl Stage {
    /// An empty level under a black sky.
    pub(crate) fn new(texel_density: f32, samples: u32, bounces: u32) -> Self {
        let (mut level, mut request) = (Level::default(), Request::default());
        level.sky.color = Some(Color::BLACK);
        let settings = &mut level.settings;
        (settings.enabled, settings.texel_density) = (true, texel_density);
        (settings.samples, settings.bounces) = (samples, bounces);
        request.device = Device::Cpu;
        Self {
            level,
            request,
            frame: Affine3A::IDENTITY,
            materials: Vec::new(),
        }
    }

    pub(crate) fn sky(&mut self) {
        self.level.sky.color = Some(Color::WHITE);
    }

    pub(crate) fn block(&mut self, id: &str, min: [f32; 3], max: [f32; 3]) -> &mut Receiver {
        let bounds = Aabb::new(min.into(), max.into());
        let world = self.frame * Affine3A::from_translation(bounds.center());
        self.add(Receiver::of_box(id.into(), bounds.size(), world, None))
    }

    fn add(&mut self, receiver: Receiver) -> &mut Receiver {
        self.level.receivers.push(receiver);
        self.level.receivers.last_mut().unwrap()
    }

    /// A one-sided sheet of one chart, from its point and normal at each U and V.
    pub(crate) fn sheet(&mut self, id: &str, cells: u32, shape: impl Fn(Vec2) -> (Vec3, Vec3)) {
        let mut mesh = Mesh::default();
        let edge = |to: Vec2| shape(to).0 - shape(Vec2::ZERO).0;
        let (across, along) = (edge(Vec2::X), edge(Vec2::Y));
        mesh.charts.pieces.push(Chart { across, along });
        let is_turned = across.cross(along).dot(shape(Vec2::splat(0.5)).1) < 0.0;
        for index in 0..(cells + 1).pow(2) {
            let (x, y) = (index % (cells + 1), index / (cells + 1));
            let uv = Vec2::new(x as f32, y as f32) / cells as f32;
            let (position, normal) = shape(uv);
            mesh.vertices.push(Vertex {
                position,
                normal,
                ..Vertex::default()
            });
            let place = (uv * 65535.0).to_array().map(|it| it as u16);
            mesh.charts.corners.push(ChartCorner { chart: 0, place });
            if x < cells && y < cells {
                let mut corners = [0, 1, cells + 2, 0, cells + 2, cells + 1];
                if is_turned {
                    corners.reverse();
                }
                mesh.indices.extend(corners.map(|it| index + it));
            }
        }
        let mesh = Arc::new(ModelMesh::new(mesh, Vec::new()));
        self.add(Receiver::of_mesh(id.into(), mesh, self.frame));
    }

    /// Makes the last object glow.
    pub(crate) fn glow(&mut self, emissive_intensity: f32) {
        self.paint(Material {
            emissive: Color::WHITE,
            emissive_intensity,
            ..Material::default()
        });
    }

    /// Gives the last object a material.
    pub(crate) fn paint(&mut self, material: Material) {
        let barcode = Barcode::new("test", &format!("{}.dh-mat", self.materials.len()));
        self.materials.push(material);
        self.level.receivers.last_mut().unwrap().materials = vec![Some(barcode)];
    }

    pub(crate) fn sun(&mut self, direction: [f32; 3]) {
        let turn = Quat::from_rotation_arc(Vec3::NEG_Z, Vec3::from(direction).normalize());
        let light = Light {
            light: LightKind::Directional,
            ..Light::default()
        };
        let lamp = Lamp::new(Some("sun".into()), light, Affine3A::from_quat(turn));
        self.level.lamps.push(lamp);
    }

    pub(crate) fn lamp(&mut self, id: &str, position: [f32; 3]) {
        let world = self.frame * Affine3A::from_translation(position.into());
        let lamp = Lamp::new(Some(id.into()), Light::default(), world);
        self.level.lamps.push(lamp);
    }

    pub(crate) fn volume(&mut self, id: &str, min: [f32; 3], max: [f32; 3], spacing: f32) {
        let grid = ProbeGrid::new(Aabb::new(min.into(), max.into()), spacing, false);
        self.level.volumes.push((id.into(), grid));
    }

    /// Each set is a name, and what is off in it.
    pub(crate) fn zone(
        &mut self,
        name: &str,
        min: [f32; 3],
        max: [f32; 3],
        sets: &[(&str, &[&str])],
    ) {
        let set = |(name, off): &(&str, &[&str])| LightSet {
            name: (*name).into(),
            off: off.iter().map(|&it| it.into()).collect(),
        };
        self.level.zones.push(Zone {
            id: name.into(),
            name: name.into(),
            bounds: Aabb::new(min.into(), max.into()),
            texel_density: self.level.settings.texel_density,
            sets: sets.iter().map(set).collect(),
        });
    }

    pub(crate) fn assets(&self) -> Assets {
        let mut writer = PalletWriter::new("test", Vec::new());
        for (index, material) in self.materials.iter().enumerate() {
            writer.add(&format!("{index}.dh-mat"), material.clone().into());
        }
        Assets::new(Arc::new(Library::new(vec![writer.into_pallet()])))
    }

    pub(crate) fn bake(&self) -> Baked {
        bake(
            &self.level,
            &self.assets(),
            &self.request,
            &Control::default(),
        )
        .unwrap()
    }

    /// The green irradiance of an object's surface at a point of the present frame, in one set.
    pub(crate) fn read_set(&self, baked: &Baked, id: &str, point: [f32; 3], set: u32) -> f32 {
        let lightmap = baked.lightmap.as_ref().unwrap();
        let receiver = self
            .level
            .receivers
            .iter()
            .find(|it| it.id.as_str() == id)
            .unwrap();
        let plot = lightmap
            .layout
            .plots
            .iter()
            .find(|it| it.id == receiver.id)
            .unwrap();
        let point = (receiver.world.inverse() * self.frame).transform_point3(point.into());
        let mesh = &receiver.mesh.mesh;
        let nearest = (0..mesh.triangle_count()).map(|triangle| {
            let [a, b, c] = mesh.triangle(triangle);
            let normal = (b - a).cross(c - a);
            let weights = [(b, c), (c, a), (a, b)]
                .map(|(from, to)| (to - from).cross(point - from).dot(normal));
            let weights = Vec3::from(weights).max(Vec3::ZERO);
            let weights = weights / weights.element_sum();
            let distance = point.distance(a * weights.x + b * weights.y + c * weights.z);
            (distance, triangle, weights)
        });
        let nearest = nearest.filter(|it| it.0.is_finite());
        let (_, triangle, weights) = nearest.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let corner = |it: usize| mesh.charts.corners[mesh.indices[triangle * 3 + it] as usize];
        let uv = (0..3).map(|it| corner(it).uv() * weights[it]).sum();
        let rect = &lightmap.layout.rects_of(plot)[corner(0).chart as usize];
        lightmap.sample(rect, uv, set).y
    }

    pub(crate) fn read(&self, baked: &Baked, id: &str, point: [f32; 3]) -> f32 {
        self.read_set(baked, id, point, 0)
    }
}

/// So many evenly spaced numbers, with both ends.
pub(crate) fn steps(from: f32, to: f32, count: u32) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |it| from + (to - from) * it as f32 / (count - 1) as f32)
}

/// Each pair of such numbers.
pub(crate) fn square(from: f32, to: f32, count: u32) -> impl Iterator<Item = (f32, f32)> {
    steps(from, to, count).flat_map(move |x| steps(from, to, count).map(move |y| (x, y)))
}

#[track_caller]
pub(crate) fn assert_near(got: f32, wanted: f32, share: f32, what: impl std::fmt::Debug) {
    assert!(
        (got - wanted).abs() <= share * wanted,
        "{what:?}: {got}, not {wanted}"
    );
}
