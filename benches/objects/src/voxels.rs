//! Flies the length of a voxel world of 1 km, and of one of 10 km, and notes the most memory in use.

use std::fs;
use std::sync::Arc;
use std::time::Instant;

use dh_compiler::{Progress, Workspace};
use dh_content::voxels::{Block, Chunk, ChunkAddress, Source, Writer};
use dh_geometry::Camera;
use dh_render::{Renderer, View};
use dh_world::Scene;
use glam::{IVec3, UVec2, Vec3};
use halcyon::Gpu;
use measure::Report;
use session::{Outcome, ensure};

/// Chunks across the world.
const WIDTH: i32 = 8;
/// Less than the chunks in reach would take, so that it is the budget which bounds them.
const BUDGET: u64 = 24 << 20;
/// Metres between two pictures.
const STEP: usize = 32;
const MAP: &str = r#"{ "$type": "dh.map", "objects": [
  { "$type": "object", "id": "world", "components": [{ "$type": "dh.voxelVolume", "volume": "world.dh-vox" }] },
] }"#;

pub(crate) fn run(report: &mut Report) -> Outcome {
    let gpu = Gpu::open()?;
    for (name, chunks) in [("voxels/1km", 32), ("voxels/10km", 320)] {
        let folder = tempfile::tempdir()?;
        let (pallet, cache) = (folder.path().join("bench"), folder.path().join("cache"));
        fs::create_dir(&pallet)?;
        fs::write(pallet.join("pallet.dh"), r#"{ "id": "bench" }"#)?;
        fs::write(pallet.join("world.dh-vox"), hills(chunks)?)?;
        fs::write(pallet.join("world.dh-map"), MAP)?;
        let workspace = Workspace::new(cache, folder.path().into());
        let source = workspace.locate(&pallet.join("world.dh-map").to_string_lossy())?;
        let library = workspace.load(&source, &Progress::new())?.library;
        let scene = Scene::new(source.barcode, Arc::new(library))?;
        let volume = scene.handle("world").and_then(|it| scene.get(it)?.voxels());
        let container = &volume.ok_or("the volume did not open")?.container;

        let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
        let (mut device, mut host, began) = (0, 0, Instant::now());
        for x in (0..chunks * Chunk::SIDE).step_by(STEP) {
            let eye = Vec3::new(x as f32, 48.0, (WIDTH * Chunk::SIDE / 2) as f32);
            let camera = Camera::looking(eye, eye + Vec3::new(1.0, -0.4, 0.0));
            let mut view = View::new(camera, UVec2::new(320, 180));
            view.streaming.budget = BUDGET;
            renderer.render(&scene, &view);
            renderer.read_back()?;
            let stats = renderer.stats();
            ensure(stats.voxels.held > 0, "no chunk was drawn")?;
            device = device.max(stats.geometry_bytes);
            host = host.max(container.held_bytes());
        }
        let mib = |bytes: u64| bytes as f64 / f64::from(1 << 20);
        report.add(name, "ours", "MiB on disk", mib(container.file_bytes()));
        report.add(name, "ours", "MiB of meshes", mib(device));
        report.add(name, "ours", "MiB of cells", mib(host));
        let seconds = began.elapsed().as_secs_f64() / f64::from(chunks);
        report.add(name, "ours", "seconds", seconds);
    }
    Ok(())
}

/// Rolling ground, which repeats every 256 m along X.
fn hills(length: i32) -> Result<Vec<u8>, String> {
    let mut writer = Writer::new(Source::default(), 1.0);
    writer.header.uses_stored_light = Some(true);
    let mut block = |id: &str| {
        let (id, state, paint) = (id.into(), String::new(), None);
        writer.block(&Block { id, state, paint })
    };
    let (grass, stone) = (block("grass_block")?, block("stone")?);
    let grid = writer.grid("hills", false)?;
    for at in (0..length * WIDTH).map(|index| IVec3::new(index / WIDTH, 0, index % WIDTH)) {
        let mut chunk = Chunk::default();
        for index in 0..Chunk::SIDE * Chunk::SIDE {
            let foot = at * Chunk::SIDE + IVec3::new(index % Chunk::SIDE, 0, index / Chunk::SIDE);
            let turn = (foot % 256).as_vec3() * std::f32::consts::TAU / 256.0;
            let height = 16.0 + 9.0 * (turn.x * 3.0).sin() * (turn.z * 2.0).cos();
            let top = (height + 5.0 * (turn.x * 7.0 + turn.z * 5.0).sin()) as i32;
            for y in 0..=top {
                chunk.set(foot.with_y(y), if y == top { grass } else { stone });
            }
        }
        writer.add(ChunkAddress { grid, at }, &chunk)?;
    }
    Ok(writer.finish())
}
