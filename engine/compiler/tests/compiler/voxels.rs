//! MagicaVoxel files and Minecraft saves, imported and built, and the containers that they become.

use std::fs;
use std::io::{Cursor, Write};
use std::sync::Arc;

use dh_compiler::Progress;
use dh_content::voxels::{
    Block, Chunk, ChunkAddress, Container, Finish, Problem, Purpose, Source, Volume, Writer,
};
use dh_content::{Library, Pallet, VoxelLighting, VoxelVolume};
use dh_geometry::{Aabb, Ray};
use fastnbt::{ByteArray, LongArray, Value, nbt};
use glam::{IVec3, Vec3, ivec3};

use crate::fixture::{Project, assert_says, demo};

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn dictionary(pairs: &[(&str, &str)]) -> Vec<u8> {
    let text = |it: &str| [words(&[it.len() as u32]), it.into()].concat();
    let texts = pairs
        .iter()
        .flat_map(|it| [text(it.0), text(it.1)].concat());
    words(&[pairs.len() as u32])
        .into_iter()
        .chain(texts)
        .collect()
}

fn chunk(id: &str, pieces: &[Vec<u8>]) -> Vec<u8> {
    let content = pieces.concat();
    [id.into(), words(&[content.len() as u32, 0]), content].concat()
}

fn model(size: [u32; 3], voxels: &[[u8; 4]]) -> Vec<u8> {
    let cells = [words(&[voxels.len() as u32]), voxels.concat()];
    [chunk("SIZE", &[words(&size)]), chunk("XYZI", &cells)].concat()
}

fn moved(id: u32, child: u32, own: &[(&str, &str)], frame: &[(&str, &str)]) -> Vec<u8> {
    let links = words(&[child, u32::MAX, 0, 1]);
    chunk(
        "nTRN",
        &[words(&[id]), dictionary(own), links, dictionary(frame)],
    )
}

fn group(id: u32, children: &[u32]) -> Vec<u8> {
    chunk(
        "nGRP",
        &[words(&[id, 0, children.len() as u32]), words(children)],
    )
}

fn shape(id: u32) -> Vec<u8> {
    chunk("nSHP", &[words(&[id, 0, 1, 0, 0])])
}

fn vox(chunks: &[Vec<u8>]) -> Vec<u8> {
    let children = chunks.concat();
    let main = words(&[0, children.len() as u32]);
    ["VOX ".into(), words(&[150]), "MAIN".into(), main, children].concat()
}

/// One cell along each axis from the pivot, in the colours 1 to 3. The second placement is turned
/// a quarter about Z, and hidden.
fn tripods() -> Vec<u8> {
    let colors = (0..=255).flat_map(|index| [index, 20, 30, 255]);
    vox(&[
        model([4; 3], &[[3, 2, 2, 1], [2, 3, 2, 2], [2, 2, 3, 3]]),
        moved(0, 1, &[], &[("_t", "0 0 10")]),
        group(1, &[2, 3]),
        moved(2, 4, &[("_name", "tripod")], &[]),
        moved(
            3,
            4,
            &[("_name", "tripod"), ("_hidden", "1")],
            &[("_t", "100 0 0"), ("_r", "17")],
        ),
        shape(4),
        chunk("RGBA", &[colors.collect()]),
    ])
}

/// The container, and the import's warnings.
fn import(project: &Project, name: &str) -> Result<(Arc<Container>, String), String> {
    let imported = dh_compiler::import(&project.path(name), &project.path("demo"), None);
    let (_, warnings) = imported.map_err(|it| it.to_string())?;
    let path = format!("voxels/{}.dh-vox", name.trim_end_matches(".vox"));
    let library = project.build().unwrap().library;
    Ok((library.voxels(&demo(&path)).unwrap(), warnings.to_string()))
}

fn id_at(container: &Container, grid: u32, cell: IVec3) -> &str {
    let at = cell.div_euclid(IVec3::splat(Chunk::SIDE));
    match (container.chunk(ChunkAddress { grid, at })).map_or(0, |it| it.get(cell)) {
        0 => "",
        block => &container.header.palette[usize::from(block) - 1].id,
    }
}

#[test]
fn each_placement_of_a_model_is_a_grid_and_z_up_becomes_y_up_unmirrored() {
    let project = Project::new();
    let (container, _) = import(project.write("a.vox", tripods()), "a.vox").unwrap();
    let grids = container
        .header
        .grids
        .iter()
        .map(|it| (&*it.name, it.hidden));
    assert!(grids.eq([("tripod", false), ("tripod 2", true)]));
    let plain = [ivec3(1, 10, -1), ivec3(0, 10, -2), ivec3(0, 11, -1)];
    let turned = [ivec3(99, 10, -2), ivec3(98, 10, -1), ivec3(99, 11, -1)];
    for (grid, cells) in (0..).zip([plain, turned]) {
        let ids = cells.map(|cell| id_at(&container, grid, cell));
        assert_eq!(ids, ["color 1", "color 2", "color 3"]);
    }
    assert_eq!(container.look(1).color, [1, 20, 30, 255]);
    assert_eq!((container.header.cell, container.census().voxels), (0.1, 6));
}

#[test]
fn a_bad_vox_file_is_refused_in_words_and_leaves_nothing() {
    let dot = model([1; 3], &[[0, 0, 0, 1]]);
    let doubling = (0..40).map(|id| group(id, &[id + 1, id + 1]));
    let doubling = Vec::from_iter([dot.clone()].into_iter().chain(doubling).chain([shape(40)]));
    let placed = |frame| vox(&[dot.clone(), moved(0, 1, &[], &[frame]), shape(1)]);
    let cases = [
        (b"GIF89a".to_vec(), "not a MagicaVoxel file"),
        (tripods()[..300].to_vec(), "cut short"),
        (vox(&[]), "no voxels"),
        (vox(&[dot.clone(), group(0, &[0])]), "contain themselves"),
        (vox(&[dot.clone(), group(0, &[7])]), "refers to nothing"),
        (vox(&doubling), "more than 262144 nodes"),
        (placed(("_r", "0")), "transform"),
        (placed(("_t", "2147483647 0 0")), "from its origin"),
        (
            vox(&[
                chunk("SIZE", &[words(&[1; 3])]),
                chunk("XYZI", &[words(&[u32::MAX])]),
            ]),
            "cannot be read",
        ),
    ];
    for (bytes, why) in cases {
        let project = Project::new();
        let refusal = import(project.write("a.vox", bytes), "a.vox").unwrap_err();
        assert_says(&refusal, &["a.vox", why]);
        assert!(!project.path("demo/voxels").exists() && !project.path("demo/maps").exists());
    }
}

/// Seventeen kinds of block take five bits each, which do not fill a number evenly.
fn column(version: i32) -> Vec<u8> {
    let name = |index| match index {
        0 => "minecraft:air".to_owned(),
        1 => "minecraft:stone".into(),
        2 => "minecraft:chest".into(),
        _ => format!("mod:ore{index}"),
    };
    let palette = Value::List((0..17).map(|index| nbt!({ "Name": name(index) })).collect());
    let mut data = vec![0_i64; 342];
    for (cell, bit) in (0..4096).flat_map(|cell| (0..5).map(move |bit| (cell, bit))) {
        let first = if version < 2529 {
            cell * 5
        } else {
            cell / 12 * 64 + cell % 12 * 5
        };
        data[(first + bit) / 64] |= ((cell % 17) as i64 >> bit & 1) << ((first + bit) % 64);
    }
    let (data, dusk) = (LongArray::new(data), ByteArray::new(vec![0x33; 2048]));
    let column = match version {
        2844.. => nbt!({ "DataVersion": version, "Status": "minecraft:full", "sections": [
            { "Y": -1_i8, "SkyLight": dusk, "block_states": { "palette": palette, "data": data } },
        ] }),
        _ => nbt!({ "DataVersion": version, "Level": { "Sections": [
            { "Y": -1_i8, "Palette": palette, "BlockStates": data },
        ] } }),
    };
    fastnbt::to_bytes(&column).unwrap()
}

/// Of one column.
const FILLED: u64 = 4096 - 241;

fn region(columns: &[Vec<u8>]) -> Vec<u8> {
    let mut region = fastanvil::Region::create(Cursor::new(Vec::new())).unwrap();
    for (x, column) in columns.iter().enumerate() {
        region.write_chunk(x, 3, column).unwrap();
    }
    region.into_inner().unwrap().into_inner()
}

#[test]
fn a_save_of_any_version_since_the_flattening_keeps_its_blocks_in_place() {
    let project = Project::new();
    let level = nbt!({ "Data": { "LevelName": "Île", "GameType": 1, "RandomSeed": -5_i64, "LastPlayed": 1_709_251_199_000_i64 } });
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed
        .write_all(&fastnbt::to_bytes(&level).unwrap())
        .unwrap();
    project.write("my.world/level.dat", packed.finish().unwrap());
    project.write(
        "my.world/region/r.-1.2.mca",
        region(&[1631, 2586, 3465].map(column)),
    );
    project.write("my.world/DIM-1/region/r.0.0.mca", region(&[column(3465)]));
    let (container, warnings) = import(&project, "my.world").unwrap();
    assert_eq!(warnings, "");

    for x in [0, 16, 32] {
        let corner = ivec3(x - 512, -16, 1024 + 48);
        let cells = [
            ivec3(0, 0, 0),
            ivec3(1, 0, 0),
            ivec3(12, 0, 0),
            ivec3(3, 0, 1),
            ivec3(15, 15, 15),
        ];
        let ids = cells.map(|cell| id_at(&container, 0, corner + cell));
        assert_eq!(
            ids,
            [
                "",
                "minecraft:stone",
                "mod:ore12",
                "minecraft:chest",
                "mod:ore15"
            ]
        );
    }
    let (header, census) = (&container.header, container.census());
    let grids = header.grids.iter().map(|it| (&*it.name, it.hidden));
    assert!(grids.eq([("overworld", false), ("the_nether", true)]));
    let facts = header.source.facts.iter().map(|it| &*it.1);
    assert_eq!(
        Vec::from_iter(facts),
        ["Île", "Creative", "-5", "2024-02-29", "my.world"]
    );
    assert_eq!(
        (census.voxels, header.lighting()),
        (4 * FILLED, VoxelLighting::Hybrid)
    );
    let problems = [0, 1, 2].map(|entry| container.look(entry).problem);
    assert_eq!(
        problems,
        [None, Some(Problem::NoShape), Some(Problem::NoColor)]
    );
    assert_eq!(
        (census.problems.len(), census.problems[0]),
        (15, (1, 4 * 241))
    );

    let darkest = |x| {
        let (grid, at) = (0, ivec3(x, -1, 33));
        let faces = container.faces(
            ChunkAddress { grid, at },
            Purpose::Picture(VoxelLighting::Hybrid),
        );
        let inner = (faces.iter()).filter(|it| it.corners[0].x < (x * 32 + 16) as f32);
        inner.map(|it| it.light[0].x).fold(1.0, f32::min)
    };
    assert!(
        darkest(-16) > 0.3 && darkest(-15) < 0.05,
        "only the third column stores light"
    );
    let map = fs::read_to_string(project.path("demo/maps/my.world.dh-map")).unwrap();
    assert_says(&map, &["\"id\": \"world\"", "dh.spawnPoint"]);
}

#[test]
fn damaged_regions_and_chunks_are_skipped_and_counted() {
    let project = Project::new();
    let nested = [[10, 0, 0].repeat(100_000), vec![0; 100_000]].concat();
    let columns = [
        column(3465),
        column(3465)[..900].to_vec(),
        nested,
        vec![0; 17 << 20],
    ];
    project.write("w/region/r.0.0.mca", region(&columns));
    project.write("w/region/r.1.0.mca", &region(&[column(3465)])[..5000]);
    project.write("w/region/r.2.0.mca", vec![0xab; 20_000]);
    project.write("w/region/r.3.0.mca", "");
    project.write("w/region/r.2147483647.0.mca", region(&[column(3465)]));
    let (container, warnings) = import(&project, "w").unwrap();
    assert_says(
        &warnings,
        &[
            "level.dat",
            "3 chunks are damaged",
            "r.1.0.mca",
            "r.2.0.mca",
        ],
    );
    let source = &container.header.source;
    assert_eq!((source.skipped_regions, source.skipped_chunks), (3, 3));
    assert_eq!(container.census().voxels, FILLED);

    let old =
        nbt!({ "Level": { "Sections": [{ "Y": 0_i8, "Blocks": ByteArray::new(vec![1; 4096]) }] } });
    project.write(
        "old/region/r.0.0.mca",
        region(&[fastnbt::to_bytes(&old).unwrap()]),
    );
    assert_says(
        &import(&project, "old").unwrap_err(),
        &["before Minecraft 1.13"],
    );
}

fn written(cells: impl IntoIterator<Item = (IVec3, &'static str)>) -> Vec<u8> {
    let mut writer = Writer::new(Source::default(), 0.5);
    let grid = writer.grid("all", false).unwrap();
    let cells = cells.into_iter().map(|(cell, id)| {
        let (id, state, paint) = (id.into(), String::new(), None);
        (cell, writer.block(&Block { id, state, paint }).unwrap())
    });
    let cells = Vec::from_iter(cells);
    writer.add_cells(grid, cells).unwrap();
    writer.finish()
}

fn volume(bytes: Vec<u8>) -> Volume {
    Volume::new(
        Arc::new(Container::from_bytes(bytes).unwrap()),
        &VoxelVolume::default(),
    )
}

fn scattered(seed: u64, count: usize, reach: i32) -> Vec<IVec3> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut cells = Vec::from_iter((0..count).map(|_| [0; 3].map(|_| random.i32(-reach..reach))));
    cells.sort_unstable();
    cells.dedup();
    cells.into_iter().map(IVec3::from).collect()
}

#[test]
fn faces_are_merged_and_cover_exactly_what_is_open_across_chunks() {
    let slab = (0..40 * 8).map(|at| (ivec3(at % 40, 0, at / 40), "stone"));
    let mut count = 0;
    volume(written(slab)).each_face(|_| count += 1);
    assert_eq!(count, 10, "five for the piece in each chunk");

    let cells = scattered(1, 700, 5);
    let volume = volume(written(
        (cells.iter()).map(|&it| (it, ["stone", "dirt"][it.y as usize & 1])),
    ));
    let sides = cells
        .iter()
        .flat_map(|&it| IVec3::AXES.map(|way| [it + way, it - way]));
    let open = sides.flatten().filter(|it| !cells.contains(it)).count();
    for purpose in [Purpose::Collision, Purpose::Picture(VoxelLighting::Hybrid)] {
        let (mut area, mut held) = (0.0, 0.0);
        let measure = |address, _: &Aabb| {
            for [a, b, _, d] in volume
                .container
                .faces(address, purpose)
                .iter()
                .map(|it| it.corners)
            {
                area += (b - a).cross(d - a).length();
                held += (b - a).cross(d - a).dot(a) / 3.0;
            }
        };
        volume.each_chunk(|_| true, measure);
        assert_eq!(area, open as f32 * 0.25);
        assert!(
            (held - cells.len() as f32 * 0.125).abs() < 0.01,
            "they face outward"
        );
    }
}

#[test]
fn a_ray_meets_the_cell_that_trying_them_all_finds() {
    let cells = [scattered(2, 200, 6), scattered(3, 12, 400)].concat();
    let volume = volume(written(cells.iter().map(|&it| (it, "stone"))));
    let boxes = Vec::from_iter(
        cells
            .iter()
            .map(|&it| volume.container.metres([it, it + 1])),
    );
    let mut random = fastrand::Rng::with_seed(4);
    for target in boxes.iter().map(Aabb::center) {
        let origin = Vec3::from([0; 3].map(|_| random.f32() * 600.0 - 300.0));
        let ray = Ray::new(origin, (target - origin).normalize());
        let nearest = boxes
            .iter()
            .filter_map(|it| it.hit(&ray))
            .fold(f32::MAX, f32::min);
        let (distance, normal) = volume.hit(&ray, f32::INFINITY).unwrap();
        assert!((distance - nearest).abs() < 0.01 && normal.dot(ray.direction) < 0.0);
        assert!(volume.hit(&ray, nearest - 0.1).is_none());
    }
    let within = Ray::new(boxes[boxes.len() - 1].center(), Vec3::Y);
    assert_eq!(volume.hit(&within, 9.0), Some((0.25, Vec3::Y)));
}

#[test]
fn any_damage_to_a_container_is_refused_or_counted() {
    let bytes = written([(IVec3::ZERO, "stone"), (IVec3::X * 300, "dirt")]);
    for at in (0..bytes.len()).step_by(5) {
        assert!(Container::from_bytes(bytes[..at].to_vec()).is_err());
        let mut hurt = bytes.clone();
        hurt[at] ^= 0x10;
        if let Ok(container) = Container::from_bytes(hurt) {
            let census = container.census();
            assert_eq!(
                (
                    census.voxels,
                    census.damaged_regions + census.damaged_chunks
                ),
                (1, 1)
            );
        }
    }
    let (project, mut newer) = (Project::new(), bytes);
    newer[8] = 2;
    assert_says(
        &project.write("demo/a.dh-vox", newer).refusal(),
        &["a.dh-vox", "version 2"],
    );
}

#[test]
fn a_container_stays_on_disk_whether_it_is_built_cached_or_shipped() {
    let (project, cells) = (Project::new(), scattered(5, 60_000, 32));
    let bytes = written(cells.iter().map(|&it| (it, "stone")));
    assert!(bytes.len() > 64 << 10);
    project.write("demo/a.dh-vox", &bytes);
    let (built, cached) = (project.build().unwrap(), project.build().unwrap());
    let shipped = project.path("demo.pallet");
    dh_compiler::build_to(&project.path("demo"), &shipped, &Progress::new()).unwrap();
    let shipped = Library::new(vec![Pallet::open(&shipped).unwrap()]);
    // What a session has open outlasts its source, and its file in the cache.
    project
        .write("demo/a.dh-vox", written([(IVec3::ZERO, "dirt")]))
        .build()
        .unwrap();
    for library in [built.library, cached.library, shipped] {
        let container = library.voxels(&demo("a.dh-vox")).unwrap();
        assert_eq!(container.census().voxels, cells.len() as u64);
        assert!(container.held_bytes() < 1024);
    }
}

#[test]
fn a_save_names_its_launcher_and_nothing_above_that() {
    let cases = [
        ("profiles/ann/.minecraft", "Minecraft Launcher"),
        (
            "instances/ann/PrismLauncher/instances/Isles/.minecraft",
            "Prism Launcher, Isles",
        ),
    ];
    for (game, launcher) in cases {
        let (project, save) = (Project::new(), format!("{game}/saves/a"));
        project.write(&format!("{save}/region/r.0.0.mca"), region(&[column(3465)]));
        dh_compiler::import(&project.path(&save), &project.path("demo"), None).unwrap();
        let library = project.build().unwrap().library;
        let container = library.voxels(&demo("voxels/a.dh-vox")).unwrap();
        let facts = &container.header.source.facts;
        assert_eq!(facts[0], ("Launcher".into(), launcher.into()));
    }
}

#[test]
fn a_colour_is_metal_glass_or_glowing_as_its_material_says() {
    let material = |id, pairs: &[(&str, &str)]| chunk("MATL", &[words(&[id]), dictionary(pairs)]);
    let file = vox(&[
        model([4; 3], &[1, 2, 3, 4].map(|color| [color - 1, 0, 0, color])),
        material(2, &[("_type", "_metal"), ("_metal", "0.9")]),
        material(3, &[("_type", "_glass"), ("_trans", "0.5")]),
        material(4, &[("_type", "_emit"), ("_emit", "0.5"), ("_flux", "1")]),
    ]);
    let (container, _) = import(Project::new().write("a.vox", file), "a.vox").unwrap();
    let paints = (container.header.palette.iter()).filter_map(|it| it.paint.as_ref());
    assert_eq!(
        Vec::from_iter(paints.map(|it| (it.finish, it.color[3], it.glow))),
        [
            (Finish::Matt, 255, 0),
            (Finish::Metal, 255, 0),
            (Finish::Clear, 127, 0),
            (Finish::Matt, 255, 16)
        ]
    );
}
