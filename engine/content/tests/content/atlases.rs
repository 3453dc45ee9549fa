//! Packing charts onto pages, and the digest of what was packed.

use dh_content::bake::{Layout, Level, LightSet, Receiver, Zone};
use dh_content::limits;
use dh_geometry::{Aabb, Pose};
use glam::{Affine3A, Vec3};

fn block(id: &str, size: Vec3, position: Vec3) -> Receiver {
    Receiver::of_box(id.into(), size, Affine3A::from_translation(position), None)
}

fn level_of(receivers: impl IntoIterator<Item = Receiver>) -> Level {
    let mut level = Level::default();
    level.receivers.extend(receivers);
    level
}

fn scattered(seed: u64, count: usize, largest: f32) -> Level {
    let mut chance = fastrand::Rng::with_seed(seed);
    level_of((0..count).map(|index| {
        let mut draw = || Vec3::new(chance.f32(), chance.f32(), chance.f32());
        let (size, position) = (draw().powf(3.0) * largest, draw() * 100.0);
        block(&format!("box{index}"), size, position)
    }))
}

fn zone(id: &str, side: f32, texel_density: f32, sets: usize) -> Zone {
    let set = |index: usize| LightSet {
        name: index.to_string().into(),
        off: Vec::new(),
    };
    Zone {
        id: id.into(),
        name: id.into(),
        bounds: Aabb::from_center_size(Vec3::ZERO, Vec3::splat(side)),
        texel_density,
        sets: (0..sets).map(set).collect(),
    }
}

/// Holds the rectangles to their pages and apart, and gives the share of each page that they and
/// their padding take.
fn shares(layout: &Layout, padding: u32) -> Vec<f32> {
    let (side, padding) = (layout.side as usize, padding as usize);
    let stride = side + padding;
    let mut taken = vec![vec![0_u8; stride * stride]; layout.pages.len()];
    for rect in &layout.rects {
        let [[x, y], [width, height]] = [rect.corner, rect.size].map(|it| it.map(usize::from));
        assert!(x + width <= side && y + height <= side, "{rect:?}");
        for row in y..y + height + padding {
            let run = &mut taken[usize::from(rect.page)][row * stride + x..][..width + padding];
            assert!(!run.contains(&1), "{rect:?} meets another");
            run.fill(1);
        }
    }
    let share = |page: &Vec<u8>| page.iter().map(|&it| f32::from(it)).sum::<f32>();
    let shares = taken.iter().map(|page| share(page) / page.len() as f32);
    shares.collect()
}

#[test]
fn a_face_has_a_texel_on_each_edge_at_its_density_and_scale() {
    let mut level =
        level_of(["a", "b", "c"].map(|id| block(id, Vec3::new(4.0, 0.01, 2.0), Vec3::ZERO)));
    level.receivers[1].lightmap_scale = 0.0;
    level.receivers[2].lightmap_scale = 0.5;
    let layout = Layout::pack(&level).unwrap();
    let sizes = |plot: usize| [0, 2].map(|face| layout.rects_of(&layout.plots[plot])[face].size);
    assert_eq!(
        [sizes(0), sizes(1)],
        [[[17, 1], [33, 17]], [[9, 1], [17, 9]]]
    );
    assert_eq!((&*layout.plots[1].id, layout.plots.len()), ("c", 2));
    assert_eq!((layout.side, layout.pages.len()), (64, 1));
}

#[test]
fn rectangles_keep_their_padding_and_fill_their_pages() {
    for seed in 0..6 {
        let mut level = scattered(seed, 600, 12.0);
        (level.settings.page_size, level.settings.padding) = (256, seed as u32 % 3);
        let layout = Layout::pack(&level).unwrap();
        let shares = shares(&layout, level.settings.padding);
        let filled = shares.iter().sum::<f32>() / (shares.len() - 1) as f32;
        assert!(layout.side == 256 && filled > 0.92, "{shares:?}");
        assert_eq!(Layout::pack(&level).unwrap(), layout);
    }
}

#[test]
fn a_chart_goes_to_the_pages_of_the_smallest_zone_around_its_middle() {
    let mut level = level_of([block("beam", Vec3::new(4.0, 1.0, 1.0), Vec3::X * 3.0)]);
    level.zones = vec![
        zone("hall", 8.0, 4.0, 1),
        zone("empty", 0.5, 1.0, 1),
        zone("nook", 2.0, 16.0, 2),
    ];
    let layout = Layout::pack(&level).unwrap();
    assert_eq!(
        layout.pages,
        [None, Some("hall".into()), Some("nook".into())]
    );
    let found = [0, 1, 2].map(|face| layout.rects[face]);
    assert_eq!(
        found.map(|it| (it.page, it.size, it.target_density)),
        [(0, [9, 9], 8.0), (2, [17, 17], 16.0), (1, [17, 5], 4.0)]
    );
}

#[test]
fn a_page_grows_for_a_long_chart_and_past_its_limit_the_chart_shrinks() {
    let road = |length| level_of([block("road", Vec3::new(length, 1.0, 1.0), Vec3::ZERO)]);
    let layout = Layout::pack(&road(400.0)).unwrap();
    assert_eq!((layout.side, layout.rects[2].size), (4096, [3201, 9]));
    assert!(
        Layout::pack(&road(1000.0))
            .unwrap()
            .warnings(&road(1000.0))
            .is_empty()
    );
    let layout = Layout::pack(&road(2000.0)).unwrap();
    assert_eq!((layout.side, layout.rects[2].size), (8192, [8192, 9]));
    let [warning] = layout.warnings(&road(2000.0)).try_into().unwrap();
    assert!(warning.starts_with("'road' has a surface 16001 texels long"));
}

#[test]
fn an_atlas_past_the_limit_is_refused_with_densities_that_fit() {
    let mut level = scattered(1, 300, 40.0);
    level.settings.texel_density = 200.0;
    level.zones.push(zone("yard", 120.0, 400.0, 3));
    let refusal = Layout::pack(&level).unwrap_err();
    let after = |words: &str| -> f32 {
        let rest = refusal.split_once(words).expect(&refusal).1;
        rest.split(' ').next().unwrap().parse().unwrap()
    };
    level.settings.texel_density = after("texelDensity of ");
    level.zones[0].texel_density = after("would fit, with ");
    let layout = Layout::pack(&level).expect(&refusal);
    let sets = layout
        .pages
        .iter()
        .map(|zone| 1 + 2 * u32::from(zone.is_some()));
    let texels = sets.sum::<u32>() * layout.side * layout.side;
    assert!((limits::ATLAS_TEXELS / 2..=limits::ATLAS_TEXELS).contains(&texels));

    level.zones[0] = zone("yard", 120.0, 1.0, 300);
    assert!(
        Layout::pack(&level)
            .unwrap_err()
            .contains("no texelDensity would fit")
    );
}

#[test]
fn the_digest_follows_the_geometry_and_nothing_else() {
    let mut level = scattered(2, 5, 4.0);
    level.zones = vec![zone("a", 4.0, 8.0, 1), zone("b", 2.0, 8.0, 1)];
    let after = |change: fn(&mut Level)| {
        let mut changed = level.clone();
        change(&mut changed);
        changed.geometry()
    };
    let harmless: [fn(&mut Level); 6] = [
        |it| it.receivers.reverse(),
        |it| it.zones.reverse(),
        |it| it.zones[0].name = "renamed".into(),
        |it| it.receivers[0].materials.clear(),
        |it| it.receivers[0].world.matrix3.x_axis.y = -1e-7,
        |it| it.settings.samples = 1,
    ];
    for (index, change) in harmless.into_iter().enumerate() {
        assert_eq!(after(change), level.geometry(), "{index}");
    }
    let telling: [fn(&mut Level); 9] = [
        |it| drop(it.receivers.pop()),
        |it| it.receivers[0].id = "other".into(),
        |it| it.receivers[0].world.translation.y += 0.002,
        |it| {
            let rotation = Vec3::splat(5.0);
            it.receivers[0].world *= Pose {
                rotation,
                ..Pose::IDENTITY
            }
            .matrix();
        },
        |it| it.receivers[0].lightmap_scale = 2.0,
        |it| {
            let mut mesh = dh_geometry::Mesh::unit_box();
            mesh.charts.corners[0].place[0] += 1;
            it.receivers[0].mesh = dh_content::ModelMesh::new(mesh, Vec::new()).into();
        },
        |it| it.settings.texel_density = 9.0,
        |it| it.zones[0].bounds.max.x += 1.0,
        |it| it.zones[0] = zone("a", 4.0, 8.0, 2),
    ];
    for (index, change) in telling.into_iter().enumerate() {
        assert_ne!(after(change), level.geometry(), "{index}");
    }
}

#[test]
fn a_zones_sets_may_be_renamed_but_not_reordered() {
    let mut level = scattered(2, 5, 4.0);
    level.zones = vec![zone("a", 4.0, 8.0, 2)];
    level.zones[0].sets[1].off = vec!["lamp".into(), "neon".into()];
    let baked = level.geometry();
    level.zones[0].sets[1].name = "night".into();
    level.zones[0].sets[1].off.reverse();
    assert_eq!(level.geometry(), baked);
    level.zones[0].sets.reverse();
    assert_ne!(level.geometry(), baked);
}
