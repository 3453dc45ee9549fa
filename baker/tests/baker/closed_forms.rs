//! The tracer against light that can be worked out by hand, on both paths.

use std::f32::consts::PI;
use std::sync::Arc;

use dh_baker::trace::{Device, Site, Sums, Tracer};
use dh_baker::{BakeError, Control, Pace};
use dh_content::bake::{Lamp, Level, Receiver};
use dh_content::{
    AlphaMode, Asset, Assets, Barcode, Color, Library, Light, LightFalloff, LightKind, Material,
    ModelMesh, PalletWriter, Texture, TextureFormat,
};
use dh_geometry::{Mesh, Ray};
use glam::{Affine3A, Quat, Vec3};

const BOTH: [Device; 2] = [Device::Cpu, Device::Gpu];

struct Scene {
    level: Level,
    assets: Vec<(String, Asset)>,
}

impl Scene {
    fn dark(bounces: u32) -> Self {
        let mut level = Level::default();
        level.sky.color = Some(Color::BLACK);
        level.settings.bounces = bounces;
        let assets = Vec::new();
        Self { level, assets }
    }

    fn asset(&mut self, extension: &str, asset: Asset) -> Barcode {
        let path = format!("{}.{extension}", self.assets.len());
        self.assets.push((path.clone(), asset));
        Barcode::new("test", &path)
    }

    fn picture(&mut self, width: u32, format: TextureFormat, texels: &[[u8; 4]]) -> Barcode {
        let texture = Texture {
            width,
            height: texels.len() as u32 / width,
            format,
            levels: vec![texels.concat()],
        };
        self.asset("png", Asset::Texture(texture))
    }

    fn block(&mut self, id: &str, center: [f32; 3], size: [f32; 3], material: Material) {
        let material = self.asset("dh-mat", material.into());
        let world = Affine3A::from_translation(center.into());
        let block = Receiver::of_box(id.into(), size.into(), world, Some(material));
        self.level.receivers.push(block);
    }

    fn floor(&mut self, material: Material) {
        self.block("floor", [0.0, -0.5, 0.0], [4000.0, 1.0, 4000.0], material);
    }

    fn light(&mut self, position: [f32; 3], direction: Vec3, light: Light) -> &mut Lamp {
        let turn = Quat::from_rotation_arc(Vec3::NEG_Z, direction.normalize());
        let world = Affine3A::from_rotation_translation(turn, position.into());
        let id = format!("light{}", self.level.lamps.len());
        let lamp = Lamp::new(Some(id.as_str().into()), light, world);
        self.level.lamps.push(lamp);
        self.level.lamps.last_mut().unwrap()
    }

    fn open(&self, device: Device, control: &Control) -> Result<Tracer, BakeError> {
        let mut writer = PalletWriter::new("test", Vec::new());
        for (path, asset) in &self.assets {
            writer.add(path, asset.clone());
        }
        let assets = Assets::new(Arc::new(Library::new(vec![writer.into_pallet()])));
        Tracer::new(&self.level, &assets, device, control)
    }

    fn tracer(&self, device: Device) -> Tracer {
        let tracer = self.open(device, &Control::default()).unwrap();
        assert_eq!(tracer.is_gpu(), device == Device::Gpu);
        tracer
    }

    /// Each expectation is a point, its normal and its irradiance in green.
    #[track_caller]
    fn check(&self, expected: &[([f32; 3], Vec3, f32)], tolerance: f32) {
        for device in BOTH {
            let mut tracer = self.tracer(device);
            for &(position, normal, wanted) in expected {
                let got = measure(&mut tracer, position, normal);
                assert!(
                    (got - wanted).abs() <= tolerance * wanted,
                    "{device:?} at {position:?}: {got}, not {wanted}"
                );
            }
        }
    }
}

fn site(position: Vec3, normal: Vec3, seed: u32) -> Site {
    Site {
        position: position + normal * 1e-4,
        seed,
        normal,
        face: normal,
        ..Site::default()
    }
}

fn gather(tracer: &mut Tracer, sites: &[Site], samples: u32) -> Vec<Sums> {
    let mut sums = vec![Sums::default(); sites.len()];
    tracer.gather(sites, &mut sums, samples, &|_| ()).unwrap();
    sums
}

fn measure(tracer: &mut Tracer, position: [f32; 3], normal: Vec3) -> f32 {
    let sites: Vec<_> = (0..128)
        .map(|it| site(position.into(), normal, it))
        .collect();
    let sums = gather(tracer, &sites, 64);
    sums.iter().map(|it| it.irradiance().y).sum::<f32>() / 128.0
}

fn matt(albedo: f32) -> Material {
    Material {
        tint: Color::from_linear(Vec3::splat(albedo)),
        ..Material::default()
    }
}

fn glowing(albedo: f32, radiance: f32) -> Material {
    Material {
        emissive: Color::WHITE,
        emissive_intensity: radiance,
        ..matt(albedo)
    }
}

fn light(kind: LightKind, intensity: f32) -> Light {
    Light {
        light: kind,
        intensity,
        range: 1e4,
        ..Light::default()
    }
}

fn furnace(bounces: u32, albedo: f32) -> Scene {
    let mut scene = Scene::dark(bounces);
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.5), (axis, 1.5)]) {
        let (mut center, mut size) = ([0.0; 3], [4.0; 3]);
        (center[axis], size[axis]) = (side, 1.0);
        scene.block(&format!("{axis}{side}"), center, size, glowing(albedo, 1.0));
    }
    scene
}

#[test]
fn a_furnace_holds_the_sum_of_its_bounces() {
    for (bounces, sum) in [(0, 1.0), (2, 1.0 + 0.7 + 0.49), (64, 1.0 / 0.3)] {
        let points = [[0.0, -1.0, 0.0], [0.97, -1.0, -0.97]];
        furnace(bounces, 0.7).check(&points.map(|it| (it, Vec3::Y, PI * sum)), 0.02);
    }
}

#[test]
fn a_lamp_over_a_plane_follows_the_cosine_and_the_square() {
    let mut scene = Scene::dark(4);
    scene.floor(matt(0.8));
    scene.light([0.0, 2.0, 0.0], Vec3::NEG_Y, light(LightKind::Point, 10.0));
    let at = |x: f32| ([x, 0.0, 0.0], Vec3::Y, 20.0 / (4.0 + x * x).powf(1.5));
    scene.check(&[at(0.0), at(1.5), at(9.0)], 1e-3);

    scene.level.lamps[0].light.range = 4.0;
    let fade = (1.0 - 0.5_f32.powi(8)).powi(2);
    scene.check(
        &[
            ([0.0; 3], Vec3::Y, 2.5 * fade),
            ([4.0, 0.0, 0.0], Vec3::Y, 0.0),
        ],
        1e-3,
    );
    scene.level.lamps[0].light.falloff = Some(LightFalloff::Unity);
    scene.check(&[([0.0; 3], Vec3::Y, 10.0 / 7.25 * fade)], 1e-3);
}

#[test]
fn a_spot_lights_only_its_cone() {
    let mut scene = Scene::dark(0);
    scene.light([0.0, 2.0, 0.0], Vec3::NEG_Y, light(LightKind::Spot, 10.0));
    scene.light([9.0, 2.0, 0.0], Vec3::X, light(LightKind::Spot, 10.0));
    let cosine = |degrees: f32| degrees.to_radians().cos();
    let fade = (cosine(30.0) - cosine(35.0)) / (cosine(25.0) - cosine(35.0));
    let rim = 2.5 * cosine(30.0).powi(3) * fade * fade;
    let at = |x: f32, wanted: f32| ([x, 0.0, 0.0], Vec3::Y, wanted);
    scene.check(
        &[at(0.0, 2.5), at(2.0 / 3_f32.sqrt(), rim), at(1.5, 0.0)],
        3e-3,
    );
}

#[test]
fn a_wide_sun_is_half_hidden_at_a_shadows_edge() {
    let mut scene = Scene::dark(0);
    scene.block("roof", [-5.0, 4.0, 0.0], [10.0, 0.001, 10.0], matt(0.0));
    let sun = scene.light([0.0; 3], Vec3::NEG_Y, light(LightKind::Directional, 3.0));
    sun.light.angular_size = 10.0;
    let at = |x: f32, wanted: f32| ([x, 0.0, 0.0], Vec3::Y, wanted);
    let slanted = ([1.0, 0.0, 0.0], Vec3::new(0.8, 0.6, 0.0), 1.8);
    scene.check(&[at(-0.4, 0.0), at(0.0, 1.5), at(0.4, 3.0), slanted], 0.01);
}

#[test]
fn a_textured_floor_bounces_its_colour_and_a_mixed_sun_only_bounces() {
    let mut scene = Scene::dark(1);
    let mut material = matt(0.8);
    let stripes = [[255; 4], [0, 0, 0, 255]];
    material.textures.base_color = Some(scene.picture(2, TextureFormat::Rgba8Srgb, &stripes));
    scene.floor(material);
    scene
        .light([0.0; 3], Vec3::NEG_Y, light(LightKind::Directional, 2.0))
        .direct = false;
    let above = [0.0, 5.0, 0.0];
    scene.check(&[(above, Vec3::NEG_Y, 0.8), (above, Vec3::Y, 0.0)], 0.04);
}

#[test]
fn a_cutout_lets_light_through_its_holes() {
    let mut scene = Scene::dark(0);
    let mut material = matt(0.5);
    material.alpha_mode = AlphaMode::Cutout;
    let slats = [[255; 4], [255, 255, 255, 0]];
    material.textures.base_color = Some(scene.picture(2, TextureFormat::Rgba8Srgb, &slats));
    scene.block("slats", [0.0, 1.0, 0.0], [8.0, 0.01, 8.0], material);
    scene.light([0.0; 3], Vec3::NEG_Y, light(LightKind::Directional, 2.0));
    let at = |x: f32, wanted: f32| ([x, 0.0, 0.0], Vec3::Y, wanted);
    scene.check(&[at(0.25, 0.0), at(0.75, 2.0)], 1e-3);
}

#[test]
fn a_uniform_sky_gives_pi_and_a_sun_in_its_picture_keeps_its_strength() {
    let mut scene = Scene::dark(2);
    (scene.level.sky.color, scene.level.sky.intensity) = (Some(Color::WHITE), 2.0);
    scene.check(&[([0.0; 3], Vec3::Y, 2.0 * PI)], 1e-4);

    // One texel, 45° up and towards -Z, which a quarter turn takes to -X.
    let mut texels = vec![TextureFormat::pack_rgbe(Vec3::splat(0.25)); 256 * 128];
    texels[32 * 256 + 128] = TextureFormat::pack_rgbe(Vec3::splat(8192.0));
    scene.level.sky.texture = Some(scene.picture(256, TextureFormat::Rgbe8, &texels));
    (scene.level.sky.intensity, scene.level.sky.rotation) = (1.0, 90.0);
    let (sine, cosine) = (32.5 * PI / 128.0).sin_cos();
    let sun = 8192.0 * (PI / 128.0).powi(2) * sine;
    let facing = |normal: Vec3, share: f32| ([0.0; 3], normal, 0.25 * PI + sun * share);
    let sides = [
        facing(Vec3::Y, cosine),
        facing(Vec3::NEG_X, sine),
        facing(Vec3::X, 0.0),
    ];
    scene.check(&sides, 0.01);
}

#[test]
fn a_small_bright_emitter_is_found_without_fireflies_and_can_be_switched_off() {
    let mut scene = Scene::dark(0);
    scene.block("sign/bulb", [0.0, 1.005, 0.0], [0.01; 3], glowing(0.0, 1e4));
    for device in BOTH {
        let mut tracer = scene.tracer(device);
        let sites: Vec<_> = (0..128).map(|it| site(Vec3::ZERO, Vec3::Y, it)).collect();
        for sums in gather(&mut tracer, &sites, 128) {
            assert!(
                (sums.irradiance().y - 1.0).abs() < 0.1,
                "{device:?}: {sums:?}"
            );
            assert!(sums.direction().y > 0.98);
        }
        tracer.switch_off(&["sign".into()]);
        assert_eq!(measure(&mut tracer, [0.0; 3], Vec3::Y), 0.0);
    }
}

#[test]
fn five_hundred_lamps_add_up() {
    let (mut scene, mut random) = (Scene::dark(0), fastrand::Rng::with_seed(5));
    let mut wanted = 0.0;
    for _ in 0..500 {
        let position = Vec3::from([(); 3].map(|()| random.f32() * 60.0 - 30.0));
        let intensity = 1.0 + 20.0 * random.f32();
        wanted += intensity * position.y.max(0.0) / position.length().powi(3);
        scene.light(position.into(), Vec3::X, light(LightKind::Point, intensity));
    }
    let sites: Vec<_> = (0..128).map(|it| site(Vec3::ZERO, Vec3::Y, it)).collect();
    for device in BOTH {
        let sums = gather(&mut scene.tracer(device), &sites, 1024);
        let got = sums.iter().map(|it| it.irradiance().y).sum::<f32>() / 128.0;
        assert!((got / wanted - 1.0).abs() < 0.005, "{device:?}: {got}");
    }
}

#[test]
fn a_lamp_shines_out_of_its_lantern_but_not_through_a_wall() {
    let mut scene = Scene::dark(0);
    scene.block("lantern", [0.0, 2.0, 0.0], [0.3, 0.4, 0.3], matt(0.5));
    scene.light([0.0, 2.0, 0.0], Vec3::X, light(LightKind::Point, 4.0));
    scene.check(&[([0.0; 3], Vec3::Y, 1.0)], 1e-3);

    let mut scene = Scene::dark(0);
    scene.block("wall", [0.0; 3], [0.01, 20.0, 20.0], matt(0.5));
    scene
        .light([0.02, 2.0, 0.0], Vec3::X, light(LightKind::Point, 4.0))
        .light
        .radius = 0.5;
    scene.check(&[([-0.3, 0.0, 0.0], Vec3::Y, 0.0)], 0.0);
}

/// A turned clutter of blocks under a sun, lamps and the daylight sky, and sites all through it.
fn clutter(sites: u32) -> (Scene, Vec<Site>) {
    let (mut scene, mut random) = (Scene::dark(4), fastrand::Rng::with_seed(9));
    let mut point = |reach: f32| Vec3::from([(); 3].map(|()| (random.f32() - 0.5) * reach));
    scene.level.sky.color = None;
    scene.light([0.0; 3], Vec3::NEG_ONE, light(LightKind::Directional, 3.0));
    for index in 0..300 {
        let material = glowing(0.6, if index % 50 == 0 { 5.0 } else { 0.0 });
        scene.block(
            &index.to_string(),
            point(20.0).into(),
            point(6.0).into(),
            material,
        );
        let world = &mut scene.level.receivers[index].world;
        *world = Affine3A::from_quat(Quat::from_scaled_axis(point(3.0))) * *world;
        if index % 30 == 0 {
            scene.light(point(20.0).into(), point(1.0), light(LightKind::Spot, 30.0));
        }
    }
    let sites = (0..sites).map(|seed| site(point(20.0), point(1.0).normalize(), seed));
    let sites = sites.collect();
    (scene, sites)
}

#[test]
fn the_two_paths_trace_the_same_paths() {
    let (scene, sites) = clutter(512);
    let [cpu, gpu] = BOTH.map(|device| gather(&mut scene.tracer(device), &sites, 8));
    let differs = |(cpu, gpu): &(&Sums, &Sums)| {
        let error = (cpu.irradiance() - gpu.irradiance()).length();
        error > 2e-3 * cpu.irradiance().length() || cpu.buried() != gpu.buried()
    };
    // Rounding turns the odd ray to the other side of an edge.
    assert!(cpu.iter().zip(&gpu).filter(differs).count() < 10);
    assert!(cpu.iter().filter(|it| it.irradiance().y > 0.1).count() > 256);
    assert!(cpu.iter().any(|it| it.buried() == 1.0));

    let mut tracer = scene.tracer(Device::Gpu);
    let rays: Vec<_> = sites
        .iter()
        .map(|it| Ray::new(it.position, it.normal))
        .collect();
    for (ray, found) in rays.iter().zip(tracer.time_rays(&rays).unwrap().1) {
        let struck = tracer.cast(ray.origin, ray.direction, 1e9);
        assert!((struck.map_or(-1.0, |it| it.distance) - found.unwrap_or(-1.0)).abs() < 1e-3);
    }
}

#[test]
fn slices_passes_and_batches_change_no_bit() {
    // More sites than a software device takes at once.
    let (scene, sites) = clutter(9000);
    for device in BOTH {
        let whole = gather(&mut scene.tracer(device), &sites, 3);
        let control = Control::default();
        control.set_pace(Pace::Gentle);
        control.set_dispatch_time(std::time::Duration::from_millis(1));
        let mut tracer = scene.open(device, &control).unwrap();
        let mut sums = vec![Sums::default(); 1000];
        for until in [1, 3] {
            (tracer.gather(&sites[7000..8000], &mut sums, until, &|_| ())).unwrap();
        }
        assert!(sums == whole[7000..8000], "{device:?}");
    }
}

#[test]
fn more_than_the_devices_memory_is_baked_in_parts_or_refused_with_what_fits() {
    let (scene, sites) = clutter(2000);
    let whole = gather(&mut scene.tracer(Device::Gpu), &sites, 2);
    let control = Control::default();
    control.set_device_memory(1_600_000);
    let mut tracer = scene.open(Device::Gpu, &control).unwrap();
    assert!(gather(&mut tracer, &sites, 2) == whole);

    control.set_device_memory(100_000);
    let refusal = scene.open(Device::Gpu, &control).err().unwrap().to_string();
    let fitting = refusal.split_once("holds about ").unwrap().1;
    let (fitting, rest) = fitting.split_once(' ').unwrap();
    assert!((1..3600).contains(&fitting.parse().unwrap()), "{refusal}");
    assert!(rest.starts_with("of the map's 3600 static triangles"));
    assert!(!scene.open(Device::Auto, &control).unwrap().is_gpu());
}

#[test]
fn a_cancel_ends_a_gather_that_would_take_hours() {
    let (scene, sites) = clutter(4096);
    for device in BOTH {
        let control = Control::default();
        let mut tracer = scene.open(device, &control).unwrap();
        let mut sums = vec![Sums::default(); sites.len()];
        let outcome = std::thread::scope(|scope| {
            let running = scope.spawn(|| tracer.gather(&sites, &mut sums, 1 << 20, &|_| ()));
            std::thread::sleep(std::time::Duration::from_millis(50));
            control.cancel();
            running.join().unwrap()
        });
        assert_eq!(outcome, Err(BakeError::Canceled));
    }
}

#[test]
fn what_cannot_be_read_is_counted_and_left_out() {
    let mut scene = Scene::dark(1);
    let mut mesh = Mesh::unit_box();
    mesh.indices.extend([0, 0, 1, 2, 2, 2]);
    mesh.vertices[23].position.x = f32::NAN;
    let mesh = Arc::new(ModelMesh::new(mesh, Vec::new()));
    let mut receiver = Receiver::of_mesh("cube".into(), mesh, Affine3A::IDENTITY);
    receiver.materials = vec![Some(Barcode::new("test", "gone.dh-mat"))];
    scene.level.receivers.push(receiver);
    let report = scene.tracer(Device::Cpu).report().clone();
    assert_eq!((report.triangles, report.degenerate), (11, 3));
    assert_eq!(report.unresolved, [Barcode::new("test", "gone.dh-mat")]);
}
