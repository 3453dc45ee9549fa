//! The shaders' surface function and field give what the kernel's do.

use bytemuck::Pod;
use dh_content::{WaterKind, WaterZone};
use dh_geometry::water::{Sea, Spectrum, TILE, Texel};
use dh_world::Waters;
use glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages};

use crate::studio::*;
use crate::water::{body, waterside};

const ASKED: &str = "
    @group(0) @binding(0) var<storage, read_write> rows: array<array<vec4f, 2>>;
    @compute @workgroup_size(1)
    fn main(@builtin(global_invocation_id) id: vec3u) { rows[id.x] = answer(rows[id.x][0]); }";

fn buffer<T: Pod>(items: &[T], usage: BufferUsages) -> wgpu::Buffer {
    DEVICE
        .0
        .create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(items),
            usage,
        })
}

/// What the shader's `answer` makes of each question, with one more resource at binding 1.
fn ask(shader: &str, resource: BindingResource, questions: &[Vec4]) -> Vec<[Vec4; 2]> {
    let (device, queue) = &*DEVICE;
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl([shader, ASKED].concat().into()),
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let rows = Vec::from_iter(questions.iter().map(|it| [*it; 2]));
    let read = buffer(&rows, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let rows = buffer(&rows, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let entries = [(0, rows.as_entire_binding()), (1, resource)];
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(questions.len() as u32, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&rows, 0, &read, 0, rows.size());
    queue.submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    read.map_async(wgpu::MapMode::Read, .., move |it| sender.send(it).unwrap());
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    let bytes = read.get_mapped_range(..).unwrap();
    Vec::from_iter(bytes.chunks(32).map(bytemuck::pod_read_unaligned))
}

#[test]
fn the_shaders_waves_are_the_kernels() {
    let shader = concat!(
        include_str!("../../src/water/waves.wgsl"),
        "@group(0) @binding(1) var<uniform> waves: array<Wave, 8>;
        fn wave_of(index: i32) -> Wave { return waves[index]; }
        fn answer(asked: vec4f) -> array<vec4f, 2> {
            let it = surface(asked.xy, asked.z, 0.0);
            return array(vec4f(it.displacement, 0.0), vec4f(it.normal, 0.0));
        }"
    );
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..4 {
        let sea = Sea::new(Spectrum {
            height: random.f32() * 3.0,
            wavelength: 10.0 + random.f32() * 50.0,
            direction: random.f32() * 360.0,
            choppiness: random.f32(),
        });
        let waves = sea.at(random.f64() * 1e6);
        let mut question = || {
            (Vec4::from([(); 4].map(|()| random.f32())) * 400.0 - 200.0).with_z(random.f32() * 2.0)
        };
        let questions = [(); 200].map(|()| question());
        let uniform = buffer(&[waves], BufferUsages::UNIFORM);
        let answers = ask(shader, uniform.as_entire_binding(), &questions);
        for (asked, [displacement, normal]) in questions.iter().zip(answers) {
            let wanted = waves.surface(asked.xy(), asked.z);
            assert!(
                displacement.xyz().abs_diff_eq(wanted.displacement, 1e-3),
                "{asked}"
            );
            assert!(normal.xyz().abs_diff_eq(wanted.normal, 1e-3), "{asked}");
        }
    }
}

#[test]
fn the_shaders_field_is_the_kernels() {
    let mut set = waterside();
    let zone = WaterZone {
        extent: Vec3::new(48.0, 32.0, 48.0),
        resolution: 64,
        ..WaterZone::default()
    };
    set.holding("zone", [0.0; 3], &zone);
    let shore = [[-15.0, -2.0, -9.0], [-15.0, -2.0, 12.0], [12.0, -2.0, 2.0]];
    set.holding("lake", [0.0; 3], &body(WaterKind::Lake, "lake", &shore));
    // It passes over the lake, and then falls into it.
    let course = [
        [-9.0, 3.0, -20.0],
        [-6.0, 2.0, 8.0],
        [15.0, -1.0, 12.0],
        [5.0, -2.0, 2.0],
    ];
    set.holding("river", [0.0; 3], &body(WaterKind::River, "river", &course));
    let waters = Waters::of(&set.in_daylight());
    let field = &waters.zones()[0].field;

    let texel = |at: u32| {
        let (tile, within) = (
            UVec2::new(at % 64, at / 64) / TILE,
            UVec2::new(at, at / 64) % TILE,
        );
        (field.tile(tile)).map_or(Texel::default(), |it| {
            it[(within.y * TILE + within.x) as usize]
        })
    };
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: 64,
            height: 64,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Uint,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let texels = Vec::from_iter((0..64 * 64).map(texel));
    let bytes = bytemuck::cast_slice(&texels);
    let texture =
        (DEVICE.0).create_texture_with_data(&DEVICE.1, &descriptor, Default::default(), bytes);
    let shader = concat!(
        include_str!("../../src/water/field.wgsl"),
        "@group(0) @binding(1) var field: texture_2d<u32>;
        fn field_grid() -> FieldGrid { return FieldGrid(vec2f(48.0), 0.75, 32.0 / 65536.0); }
        fn answer(asked: vec4f) -> array<vec4f, 2> {
            let it = rest_at(asked.xy);
            return array(vec4f(it.level, it.depth, it.flow), vec4f(it.shore, it.swell, f32(it.body), 0.0));
        }"
    );
    let mut random = fastrand::Rng::with_seed(7);
    let questions = [(); 3000].map(|()| Vec4::new(random.f32(), random.f32(), 0.0, 0.0) * 48.0);
    let view = texture.create_view(&Default::default());
    let mut found = [0; 3];
    let answers = ask(shader, BindingResource::TextureView(&view), &questions);
    for (asked, [first, second]) in questions.iter().zip(answers) {
        let rest = field.at(asked.xy() - Vec2::splat(24.0));
        assert_eq!(second.z, rest.map_or(0.0, |it| it.body.into()), "{asked}");
        found[second.z as usize] += 1;
        if let Some(it) = rest {
            let wanted = Vec4::new(it.level, it.depth, it.flow.x, it.flow.y);
            assert!(first.abs_diff_eq(wanted, 1e-3), "{asked}");
            assert!(
                second.xy().abs_diff_eq(Vec2::new(it.shore, it.swell), 1e-3),
                "{asked}"
            );
        }
    }
    assert!(found.iter().all(|count| *count > 200), "{found:?}");
}
