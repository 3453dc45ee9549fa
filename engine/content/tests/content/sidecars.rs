//! Baked light as bytes: its packing, its files, and what a reader refuses.

use dh_content::bake::{
    BakedLightmap, BakedProbes, BakedVolume, ChartRect, Layout, Page, Plot, ProbeGrid, Sidecar,
    pack_light, unpack_light,
};
use dh_geometry::Aabb;
use fastrand::Rng;
use glam::{Vec2, Vec3, vec2, vec3};

/// Two pages of 8 texels a side, the second in a zone with two sets.
fn lightmap(random: &mut Rng) -> BakedLightmap {
    let mut page = || Page {
        irradiance: (0..64).map(|_| random.u32(..)).collect(),
        direction: (0..64).map(|_| [0; 4].map(|_| random.i8(..))).collect(),
    };
    let rect = |page| ChartRect {
        page,
        corner: [5, 6],
        size: [3, 2],
        target_density: 4.0,
    };
    BakedLightmap {
        geometry: [7; 32],
        layout: Layout {
            side: 8,
            pages: vec![None, Some("hall".into())],
            plots: vec![Plot {
                id: "floor".into(),
                rects: 0..2,
            }],
            rects: vec![rect(0), rect(1)],
        },
        pages: vec![vec![page()], vec![page(), page()]],
        lights: vec!["lamp".into()],
        holds_daylight_sun: true,
        holds_sky: false,
    }
}

/// Eight probes in a 2 m box. Each side is as bright as its probe's X, plus ten for each side before it.
fn probes() -> BakedProbes {
    let grid = ProbeGrid::new(Aabb::new(Vec3::ZERO, Vec3::splat(2.0)), 1.0, true);
    let side = |index, side| pack_light(Vec3::splat(grid.position(index).x + 10.0 * side as f32));
    let set = (0..8).map(|index| std::array::from_fn(|which| side(index, which)));
    BakedProbes {
        geometry: [9; 32],
        volumes: vec![BakedVolume {
            id: "room".into(),
            grid,
            zone: None,
            sets: vec![set.collect()],
        }],
        lights: Vec::new(),
        holds_daylight_sun: false,
        holds_sky: true,
    }
}

#[test]
fn packed_light_is_within_half_a_step_of_its_brightest_channel() {
    assert_eq!(pack_light(vec3(1.0, 0.5, 0.0)), 16 << 27 | 128 << 9 | 256);
    let wild = vec3(f32::NAN, -1.0, f32::INFINITY);
    assert_eq!(unpack_light(pack_light(wild)), vec3(0.0, 0.0, 65_408.0));
    let mut random = Rng::with_seed(1);
    for _ in 0..20_000 {
        let light =
            vec3(random.f32(), random.f32(), random.f32()) * 2_f32.powi(random.i32(-30..16));
        let read = unpack_light(pack_light(light));
        let within = (light.max_element() / 511.0).max(2_f32.powi(-25));
        assert!(read.abs_diff_eq(light, within), "{light} became {read}");
        assert_eq!(unpack_light(pack_light(read)), read);
    }
}

#[test]
fn a_bake_reads_back_as_it_was() {
    let lightmap = lightmap(&mut Rng::with_seed(2));
    assert_eq!(
        BakedLightmap::from_bytes(&lightmap.to_bytes()),
        Ok(lightmap)
    );
    assert_eq!(BakedProbes::from_bytes(&probes().to_bytes()), Ok(probes()));
}

#[test]
fn a_file_that_is_cut_short_or_has_a_bit_flipped_is_refused() {
    type Reads = fn(&[u8]) -> bool;
    let files: [(_, Reads); 2] = [
        (lightmap(&mut Rng::with_seed(3)).to_bytes(), |it| {
            BakedLightmap::from_bytes(it).is_ok()
        }),
        (probes().to_bytes(), |it| {
            BakedProbes::from_bytes(it).is_ok()
        }),
    ];
    for (mut bytes, reads) in files {
        assert!(reads(&bytes));
        for at in 0..bytes.len() {
            assert!(!reads(&bytes[..at]), "cut at {at}");
            bytes[at] ^= 1 << (at % 8);
            assert!(!reads(&bytes), "flipped at {at}");
            bytes[at] ^= 1 << (at % 8);
        }
    }
}

#[test]
fn a_newer_file_and_one_of_another_kind_are_refused_in_words() {
    let mut bytes = probes().to_bytes();
    let refusal = BakedLightmap::from_bytes(&bytes).unwrap_err();
    assert_eq!(refusal, "it is not a .dh-lightmap file");
    bytes[8] = 2;
    assert_eq!(
        BakedProbes::from_bytes(&bytes).unwrap_err(),
        "a newer dh wrote it: its format is version 2, and this program reads 1"
    );
}

#[test]
fn wrong_contents_under_a_right_checksum_are_refused_or_safe_to_sample() {
    let mut random = Rng::with_seed(4);
    let files = [
        (Sidecar::Lightmap, lightmap(&mut random).to_bytes()),
        (Sidecar::Probes, probes().to_bytes()),
    ];
    let mut read = 0;
    for (sidecar, bytes) in files.iter().cycle().take(6000) {
        let mut contents = sidecar.open(bytes).unwrap();
        for _ in 0..random.u8(1..3) {
            contents[random.usize(32..100)] = random.u8(..) >> random.u8(..8);
        }
        let bytes = sidecar.seal(&contents);
        if let Ok(lightmap) = BakedLightmap::from_bytes(&bytes) {
            read += 1;
            for index in lightmap.layout.plots.iter().flat_map(|it| it.rects.clone()) {
                let rect = &lightmap.layout.rects[index as usize];
                assert!(lightmap.sample(rect, Vec2::ONE, 1).is_finite());
            }
        }
        for volume in BakedProbes::from_bytes(&bytes)
            .iter()
            .flat_map(|it| &it.volumes)
        {
            assert!(
                volume
                    .sample(volume.grid.bounds.max, Vec3::Y, 1)
                    .is_finite()
            );
        }
    }
    assert!((100..2900).contains(&read), "{read}");
}

#[test]
fn a_lightmap_is_read_between_the_centres_of_its_texels() {
    let mut lightmap = lightmap(&mut Rng::with_seed(5));
    let texel = |index: u32| pack_light(vec3((index % 8) as f32, (index / 8) as f32, 0.0));
    lightmap.pages[1][1].irradiance = (0..64).map(texel).collect();
    let rect = &lightmap.layout.rects[1];
    assert_eq!(lightmap.sample(rect, Vec2::ZERO, 1), vec3(5.0, 6.0, 0.0));
    assert_eq!(lightmap.sample(rect, Vec2::ONE, 1), vec3(7.0, 7.0, 0.0));
    assert_eq!(
        lightmap.sample(rect, vec2(0.25, 0.75), 1),
        vec3(5.5, 6.75, 0.0)
    );
    assert_eq!(
        lightmap.sample(rect, Vec2::ZERO, 9),
        lightmap.sample(rect, Vec2::ZERO, 0)
    );
}

#[test]
fn probes_blend_by_place_and_by_the_squares_of_the_normal() {
    let at = |x, normal| probes().volumes[0].sample(vec3(x, 1.0, 1.0), normal, 0).x;
    assert_eq!([0.0, 0.75, 9.0].map(|x| at(x, Vec3::X)), [0.5, 0.75, 1.5]);
    assert_eq!(at(1.0, Vec3::NEG_Y), 31.0);
    assert!((at(1.0, vec3(0.6, 0.8, 0.0)) - (0.36 + 0.64 * 21.0)).abs() < 1e-4);
}
