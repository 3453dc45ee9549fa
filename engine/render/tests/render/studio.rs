//! Builds scenes, and photographs them with one renderer that all tests share.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use dh_content::{
    Asset, Barcode, BoxShape, Color, Described, Library, Light, LightKind, Map, Material, Model,
    ModelMesh, Pallet, PalletWriter, Part, Record, RecordKind, Shader, Slot, Surface, Texture,
    TextureFormat, Value,
};
use dh_geometry::{Camera, Mesh, Pose, Projection};
use dh_render::{Renderer, View};
use dh_world::{Edit, Scene};
use glam::{Affine3A, UVec2, Vec3};

pub(crate) const SIZE: UVec2 = UVec2::splat(128);

pub(crate) static DEVICE: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
    let adapter =
        adapter.expect("an adapter: install a Vulkan driver, such as mesa-vulkan-drivers");
    let descriptor = wgpu::DeviceDescriptor {
        required_features: Renderer::FEATURES | wgpu::Features::TIMESTAMP_QUERY,
        required_limits: Renderer::limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).expect("a device")
});

/// Sharing it compiles each shader once, and shows that nothing of one scene leaks into the next.
pub(crate) fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> =
        LazyLock::new(|| Mutex::new(Renderer::new(&DEVICE.0, &DEVICE.1)));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn barcode(path: &str) -> Barcode {
    Barcode::new("test", path)
}

pub(crate) fn matt(linear: Vec3) -> Material {
    Material {
        tint: Color::from_linear(linear),
        ..Material::default()
    }
}

pub(crate) fn unlit(linear: Vec3) -> Material {
    let mut material = matt(linear);
    material.shader = Shader::Unlit;
    material
}

pub(crate) fn light(kind: LightKind, intensity: f32) -> Light {
    Light {
        light: kind,
        intensity,
        ..Light::default()
    }
}

/// A map in the making.
pub(crate) struct Set {
    writer: PalletWriter,
    map: Map,
}

impl Set {
    pub(crate) fn new() -> Self {
        Self {
            writer: PalletWriter::new("test", Vec::new()),
            map: Map::default(),
        }
    }

    /// Binds the slot of the same name.
    pub(crate) fn material(&mut self, name: &str, material: Material) -> &mut Self {
        self.writer.add(name, Asset::from(material));
        self.bind(name)
    }

    pub(crate) fn bind(&mut self, name: &str) -> &mut Self {
        self.map.settings.bind(name, barcode(name));
        self
    }

    /// Each level is a square, in rows from the top.
    pub(crate) fn texture(&mut self, name: &str, levels: &[&[[u8; 4]]]) -> Option<Barcode> {
        let side = levels[0].len().isqrt() as u32;
        let texture = Texture {
            width: side,
            height: side,
            format: TextureFormat::Rgba8,
            levels: levels.iter().map(|level| level.concat()).collect(),
        };
        self.writer.add(name, Asset::Texture(texture));
        Some(barcode(name))
    }

    /// A square picture with all of its levels, from each texel's column and row.
    pub(crate) fn painted(
        &mut self,
        name: &str,
        side: usize,
        mut texel: impl FnMut(usize, usize) -> [u8; 4],
    ) -> Option<Barcode> {
        let first: Vec<_> = (0..side * side)
            .map(|at| texel(at % side, at / side))
            .collect();
        let halved = |level: &Vec<[u8; 4]>| {
            let (side, half) = (level.len().isqrt(), level.len().isqrt() / 2);
            let mean = |at: usize| {
                let corner = at / half * 2 * side + at % half * 2;
                let four = [0, 1, side, side + 1].map(|step| level[corner + step]);
                [0, 1, 2, 3].map(|channel| {
                    (four.iter().map(|it| u32::from(it[channel])).sum::<u32>() / 4) as u8
                })
            };
            (half > 0).then(|| (0..half * half).map(mean).collect())
        };
        let levels: Vec<_> = std::iter::successors(Some(first), halved).collect();
        self.texture(name, &levels.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    /// The texture `sky`, twice as wide as it is high, from each texel's light.
    pub(crate) fn panorama(&mut self, height: u32, light: impl Fn(u32, u32) -> Vec3) {
        let width = height * 2;
        let texels = (0..width * height).map(|index| light(index % width, index / width));
        let texture = Texture {
            width,
            height,
            format: TextureFormat::Rgbe8,
            levels: vec![texels.flat_map(TextureFormat::pack_rgbe).collect()],
        };
        self.writer.add("sky", Asset::Texture(texture));
        let (sky, registry) = (Some(barcode("sky").into()), Library::new(Vec::new()));
        let settings = &mut self.map.settings;
        settings
            .set("lighting.sky.texture", sky, registry.registry())
            .unwrap();
    }

    pub(crate) fn block(
        &mut self,
        id: &str,
        at: [f32; 3],
        size: [f32; 3],
        slot: &str,
    ) -> &mut Pose {
        let shape = BoxShape {
            size: size.into(),
            material: Some(Slot(slot.into())),
        };
        let mut record = Record::new(id, RecordKind::BoxBrush);
        record.properties.components.push(shape.to_component());
        self.add(record, at)
    }

    /// Its top is at height zero.
    pub(crate) fn floor(&mut self, material: Material) {
        self.material("floor", material);
        self.block("floor", [0.0, -0.5, 0.0], [40.0, 1.0, 40.0], "floor");
    }

    /// It points straight down.
    pub(crate) fn light(&mut self, id: &str, at: [f32; 3], light: Light) -> &mut Pose {
        let pose = self.holding(id, at, &light);
        pose.rotation.x = -90.0;
        pose
    }

    /// An object with one component.
    pub(crate) fn holding(
        &mut self,
        id: &str,
        at: [f32; 3],
        component: &impl Described,
    ) -> &mut Pose {
        let mut record = Record::new(id, RecordKind::Object);
        record.properties.components.push(component.to_component());
        self.add(record, at)
    }

    /// Places a model with a part for each mesh.
    pub(crate) fn model(&mut self, id: &str, meshes: Vec<Mesh>, material: &str) -> &mut Pose {
        let mut model = Model::default();
        for (index, mesh) in (0..).zip(meshes) {
            let name: Arc<str> = format!("part{index}").into();
            model.parts.push(Part {
                id: name.clone(),
                name: name.clone(),
                path: name,
                parent: None,
                transform: Affine3A::IDENTITY,
                mesh: Some(index),
                components: Vec::new(),
            });
            let surface = Surface {
                indices: 0..mesh.indices.len() as u32,
                material: barcode(material),
            };
            model
                .meshes
                .push(Arc::new(ModelMesh::new(mesh, vec![surface])));
        }
        self.instance(id, model)
    }

    pub(crate) fn instance(&mut self, id: &str, model: Model) -> &mut Pose {
        self.writer.add(id, Asset::Model(model));
        let mut record = Record::new(id, RecordKind::Instance);
        record.source = Some(barcode(id));
        self.add(record, [0.0; 3])
    }

    /// Moves all that the set holds so far into an object.
    pub(crate) fn pack_as(&mut self, path: &str) {
        self.writer.add(path, Asset::Map(self.map.clone()));
        self.map.records.clear();
    }

    pub(crate) fn add(&mut self, mut record: Record, at: [f32; 3]) -> &mut Pose {
        record.properties.pose.position = at.into();
        &mut self.map.records.push_mut(record).properties.pose
    }

    pub(crate) fn in_daylight(mut self) -> Scene {
        self.writer.add("map.dh-map", Asset::Map(self.map));
        let pallet = Pallet::from_bytes(self.writer.finish()).unwrap();
        Scene::new(barcode("map.dh-map"), Arc::new(Library::new(vec![pallet]))).unwrap()
    }

    /// Under a white dome of this radiance.
    pub(crate) fn under_dome(self, radiance: f32) -> Scene {
        let mut scene = self.in_daylight();
        setting(&mut scene, "lighting.sky.color", Vec3::ONE.into());
        setting(&mut scene, "lighting.sky.intensity", radiance.into());
        scene
    }
}

pub(crate) fn setting(scene: &mut Scene, path: &str, value: Value) {
    let (path, value) = (path.into(), Some(value));
    scene.apply(&Edit::Setting { path, value }).unwrap();
}

/// Applies console lines.
#[track_caller]
pub(crate) fn run(scene: &mut Scene, lines: &str) {
    for line in lines.lines() {
        let edits = dh_world::line::parse(line.trim(), scene).unwrap();
        scene.apply_all(edits).unwrap();
    }
}

/// Straight down on eight metres of floor, sixteen pixels to the metre.
pub(crate) fn from_above() -> View<'static> {
    let mut camera = Camera::looking(Vec3::Y * 10.0, Vec3::ZERO);
    camera.projection = Projection::Orthographic { height: 8.0 };
    View::new(camera, SIZE)
}

pub(crate) fn looking(eye: [f32; 3], target: [f32; 3]) -> View<'static> {
    View::new(Camera::looking(eye.into(), target.into()), SIZE)
}

pub(crate) struct Photograph {
    pub(crate) bytes: Vec<u8>,
    camera: Camera,
    size: UVec2,
}

pub(crate) fn photograph(scene: &Scene, view: &View) -> Photograph {
    photograph_with(&mut renderer(), scene, view)
}

pub(crate) fn photograph_with(renderer: &mut Renderer, scene: &Scene, view: &View) -> Photograph {
    let size = renderer.render(scene, view).size;
    Photograph {
        bytes: renderer.read_back().unwrap(),
        camera: view.camera,
        size,
    }
}

impl Photograph {
    /// Linear. Below the tone map's knee, this is the radiance.
    pub(crate) fn pixel(&self, x: u32, y: u32) -> Vec3 {
        let start = (y * self.size.x + x) as usize * 4;
        let channel = |index: usize| f32::from(self.bytes[start + index]) / 255.0;
        Color::new(channel(0), channel(1), channel(2)).linear()
    }

    /// The pixel that shows a point.
    pub(crate) fn at(&self, point: [f32; 3]) -> Vec3 {
        let pixel = self.camera.project(point.into(), self.size.as_vec2());
        let pixel = pixel.expect("a point in front of the camera").as_uvec2();
        self.pixel(pixel.x, pixel.y)
    }
}

/// Within 5%, which leaves room for eight bits and for a matt surface's faint highlight.
#[track_caller]
pub(crate) fn assert_shows(shown: Vec3, expected: Vec3) {
    let close = (shown - expected).abs().cmple(expected * 0.05 + 0.003);
    assert!(close.all(), "shows {shown}, expected {expected}");
}

pub(crate) fn grey(value: f32) -> Vec3 {
    Vec3::splat(value)
}
