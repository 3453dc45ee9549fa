//! Takes the six pictures of a probe's cube, and blurs them.

use dh_content::bake::{BakedCube, CubePlace};
use dh_geometry::{Camera, Projection};
use dh_world::{Handle, Scene};
use glam::{Mat3, Quat, UVec2, Vec3};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{BufferUsages, TextureUsages, TextureViewDimension};

use crate::gpu::{Gpu, image};
use crate::read_back::{self, ReadBackError};
use crate::recording::Recording;
use crate::targets::{RADIANCE_FORMAT, Targets};
use crate::wgsl::wgsl;
use crate::{Headroom, Hidden, View, frame};

/// Where each face looks, and its up.
const FACES: [(Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::Y),
    (Vec3::NEG_X, Vec3::Y),
    (Vec3::Y, Vec3::NEG_Z),
    (Vec3::NEG_Y, Vec3::Z),
    (Vec3::Z, Vec3::Y),
    (Vec3::NEG_Z, Vec3::Y),
];

/// What a renderer keeps for capturing, from the first time that it is asked to.
pub(crate) struct Capture {
    resolve: wgpu::ComputePipeline,
    halve: wgpu::ComputePipeline,
    blur: wgpu::ComputePipeline,
    /// A face's own, so that the view's picture is left as it is.
    pub(crate) targets: Option<Targets>,
    under_way: Option<UnderWay>,
    faces_taken: u64,
}

struct UnderWay {
    place: CubePlace,
    cube: wgpu::Texture,
    face: u32,
}

impl Capture {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let resolve = [frame::SHADER, wgsl!("resolve.wgsl")];
        Self {
            resolve: gpu.compute("resolve a face", &resolve, None),
            halve: gpu.compute("halve a cube", &[wgsl!("halve.wgsl")], None),
            blur: gpu.compute("blur a cube", &[wgsl!("blur.wgsl")], None),
            targets: None,
            under_way: None,
            faces_taken: 0,
        }
    }

    /// What no cube shows: whoever stands there will not for long.
    pub(crate) fn bodies(scene: &Scene) -> Vec<Handle> {
        scene.visitors().collect()
    }

    /// The view of the next face at `place`. A cube that was begun elsewhere is given up.
    pub(crate) fn next_view<'a>(
        &mut self,
        gpu: &Gpu,
        place: &CubePlace,
        bodies: &'a [Handle],
    ) -> View<'a> {
        let size = UVec2::splat(place.size.texels());
        self.under_way.take_if(|it| it.place != *place);
        let under_way = self.under_way.get_or_insert_with(|| {
            let mut descriptor = image("captured cube", size, RADIANCE_FORMAT);
            descriptor.size.depth_or_array_layers = 6;
            descriptor.mip_level_count = place.levels() + 1;
            descriptor.usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
            UnderWay {
                place: place.clone(),
                cube: gpu.device.create_texture(&descriptor),
                face: 0,
            }
        });
        let (forward, up) = FACES[under_way.face as usize];
        let camera = Camera {
            eye: place.eye,
            rotation: Quat::from_mat3(&Mat3::from_cols(forward.cross(up), up, -forward)),
            projection: Projection::Perspective { fov_y: 90.0 },
        };
        self.faces_taken += 1;
        let mut view = View::new(camera, size);
        view.reflects = false;
        view.headroom = Headroom::NONE;
        view.hidden = Hidden {
            objects: bodies,
            // Counted from the far end, so that it is no caller's.
            version: u64::MAX - self.faces_taken,
        };
        view
    }

    /// Forgets the faces that have been taken so far.
    pub(crate) fn give_up(&mut self) {
        (self.under_way, self.targets) = (None, None);
    }

    /// Keeps the face that was just drawn. After the sixth, it waits for the finished cube.
    pub(crate) fn keep_face(
        &mut self,
        gpu: &Gpu,
        frame: &wgpu::Buffer,
    ) -> Result<Option<BakedCube>, ReadBackError> {
        let (Some(under_way), Some(targets)) = (&mut self.under_way, &self.targets) else {
            return Err(ReadBackError::NothingRendered);
        };
        let face = layers(&under_way.cube, 0, under_way.face..under_way.face + 1);
        let resources = [
            (0, frame.as_entire_binding()),
            (1, TextureView(&targets.radiance)),
            (2, TextureView(&face)),
        ];
        let mut recording = Recording::new(&gpu.device);
        let group = gpu.group(&self.resolve.get_bind_group_layout(0), resources);
        let mut pass = recording.compute("resolve a face", &self.resolve);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(targets.size.x / 8, targets.size.y / 8, 1);
        drop(pass);
        gpu.queue.submit([recording.encoder.finish()]);

        under_way.face += 1;
        let Some(whole) = self.under_way.take_if(|it| it.face == 6) else {
            return Ok(None);
        };
        self.targets = None;
        self.finish(gpu, whole).map(Some)
    }

    fn finish(&self, gpu: &Gpu, whole: UnderWay) -> Result<BakedCube, ReadBackError> {
        let UnderWay { place, cube, .. } = whole;
        let mut recording = Recording::new(&gpu.device);
        for level in 1..cube.mip_level_count() {
            let [finer, coarser] = [level - 1, level].map(|level| layers(&cube, level, 0..6));
            let resources = [(0, TextureView(&finer)), (1, TextureView(&coarser))];
            let group = gpu.group(&self.halve.get_bind_group_layout(0), resources);
            let groups = (cube.width() >> level) / 4;
            let mut pass = recording.compute("halve a cube", &self.halve);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(groups, groups, 6);
        }

        let (count, usage) = (
            place.texel_count(),
            BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        );
        let blurred = gpu.buffer("blurred cube", count * 4, usage);
        let source = cube.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::Cube),
            usage: Some(TextureUsages::TEXTURE_BINDING),
            ..Default::default()
        });
        let sampler = super::trilinear(gpu);
        let resources = [
            (0, TextureView(&source)),
            (1, Sampler(&sampler)),
            (2, blurred.as_entire_binding()),
        ];
        let group = gpu.group(&self.blur.get_bind_group_layout(0), resources);
        let mut pass = recording.compute("blur a cube", &self.blur);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(count as u32 / 64, 1, 1);
        drop(pass);
        gpu.queue.submit([recording.encoder.finish()]);

        let bytes = read_back::bytes(gpu, &blurred, count * 4)?;
        let texels = bytes.chunks_exact(4).map(bytemuck::pod_read_unaligned);
        Ok(BakedCube {
            place,
            texels: texels.collect(),
        })
    }
}

fn layers(cube: &wgpu::Texture, level: u32, faces: std::ops::Range<u32>) -> wgpu::TextureView {
    cube.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2Array),
        base_mip_level: level,
        mip_level_count: Some(1),
        base_array_layer: faces.start,
        array_layer_count: Some(faces.end - faces.start),
        ..Default::default()
    })
}
