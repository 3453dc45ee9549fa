//! The file of reflection cubes, and the sizes that a probe may have.

use std::sync::Arc;

use dh_content::bake::{BakedCube, BakedReflections, CubePlace};
use dh_content::{Described, FaceSize, ReflectionProbe, Registry};
use dh_geometry::Aabb;
use glam::Vec3;

fn cube(id: &str, size: u32, mut texel: impl FnMut(usize) -> u32) -> Arc<BakedCube> {
    let place = CubePlace {
        id: id.into(),
        region: Aabb::new(Vec3::NEG_ONE, Vec3::new(1.0, 2.0, 3.0)),
        eye: Vec3::Y,
        size: FaceSize::new(size).unwrap(),
    };
    let texels = (0..place.texel_count()).map(&mut texel).collect();
    Arc::new(BakedCube { place, texels })
}

#[test]
fn cubes_come_back_as_written_whatever_order_they_were_baked_in() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut cubes = vec![
        cube("attic", 64, |_| random.u32(..)),
        cube("hall", 128, |index| 0x7800_0000 + (index / 9 % 400) as u32),
    ];
    let sorted = BakedReflections {
        cubes: cubes.clone(),
    };
    cubes.reverse();
    let bytes = BakedReflections { cubes }.to_bytes();
    assert!(bytes == sorted.to_bytes());
    assert!(BakedReflections::from_bytes(&bytes).unwrap() == sorted);
}

#[test]
fn a_file_that_is_cut_short_or_changed_anywhere_is_refused() {
    let cubes = vec![cube("hall", 64, |index| (index / 500) as u32)];
    let bytes = BakedReflections { cubes }.to_bytes();
    for at in 0..bytes.len() {
        assert!(BakedReflections::from_bytes(&bytes[..at]).is_err());
        let mut changed = bytes.clone();
        changed[at] ^= 4;
        assert!(BakedReflections::from_bytes(&changed).is_err());
    }
}

#[test]
fn a_resolution_is_one_of_four_numbers() {
    let registry = Registry::standard();
    let check = |size: u32| registry.check_field(ReflectionProbe::KIND, "resolution", &size.into());
    assert_eq!(check(256), Ok(()));
    let expected = "\"resolution\" must be one of 64, 128, 256, 512, not 100";
    assert_eq!(check(100), Err(expected.into()));
}
