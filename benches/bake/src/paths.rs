//! The rays of a bake: diffuse paths from the surfaces that have texels, shuffled.

use std::f32::consts::TAU;

use dh_baker::tree::Rays;
use dh_content::bake::{Level, Receiver};
use fastrand::Rng;
use glam::Vec3;
use rayon::prelude::*;

/// The most rays in a path.
const LENGTH: usize = 5;
const RAYS_PER_SEED: usize = 1 << 14;

/// Where a ray starts, and its direction.
pub(crate) type Ray = (Vec3, Vec3);

/// The triangles of some of a level's objects, in the world.
pub(crate) fn triangles(level: &Level, chosen: fn(&Receiver) -> bool) -> Vec<[Vec3; 3]> {
    let mut all = Vec::new();
    for receiver in level.receivers.iter().filter(|receiver| chosen(receiver)) {
        let placed = |corner| receiver.world.transform_point3(corner);
        all.extend(receiver.mesh.mesh.triangles().map(|each| each.map(placed)));
    }
    all
}

fn doubled_area([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

pub(crate) fn bounces(level: &Level, all: &[[Vec3; 3]], tree: &Rays, count: usize) -> Vec<Ray> {
    let starts = triangles(level, |receiver| receiver.lightmap_scale > 0.0);
    let mut area = 0.0;
    let add = |start: &[Vec3; 3]| {
        area += f64::from(doubled_area(*start).length());
        area
    };
    let areas: Vec<f64> = starts.iter().map(add).collect();
    let walk = |random: &mut Rng, rays: &mut Vec<Ray>| {
        let chosen = random.f64() * area;
        let start @ [a, b, c] = starts[areas.partition_point(|sum| *sum < chosen)];
        let mut point = a.lerp(b.lerp(c, random.f32()), random.f32().sqrt());
        let mut normal = doubled_area(start);
        for step in 0..LENGTH {
            let Some(unit) = normal.try_normalize() else {
                return;
            };
            let origin = point + unit * (1e-3 + 1e-5 * point.abs().max_element());
            let direction = cosine_about(unit, random);
            let hit = tree.nearest(origin, direction, f32::INFINITY, |_, _, _| true);
            // A start that is buried in a solid would give short, cheap rays.
            if step == 0 && hit.is_some_and(|hit| hit.back) {
                return;
            }
            rays.push((origin, direction));
            let Some(hit) = hit else { return };
            point = origin + direction * hit.distance;
            normal = doubled_area(all[hit.triangle as usize]) * if hit.back { -1.0 } else { 1.0 };
        }
    };
    let batch = |seed: usize| {
        let (mut random, mut rays) = (Rng::with_seed(seed as u64), Vec::new());
        // Bounded, since a model that is inside out has hardly a start that is not buried.
        for _ in 0..RAYS_PER_SEED * 16 {
            walk(&mut random, &mut rays);
            if rays.len() >= RAYS_PER_SEED {
                break;
            }
        }
        rays.truncate(RAYS_PER_SEED);
        rays
    };
    let seeds = (0..count / RAYS_PER_SEED).into_par_iter();
    let mut rays: Vec<Ray> = seeds.flat_map_iter(batch).collect();
    Rng::with_seed(1).shuffle(&mut rays);
    rays
}

fn cosine_about(normal: Vec3, random: &mut Rng) -> Vec3 {
    let (across, along) = normal.any_orthonormal_pair();
    let (share, (sine, cosine)) = (random.f32(), (random.f32() * TAU).sin_cos());
    (across * cosine + along * sine) * share.sqrt() + normal * (1.0 - share).sqrt()
}
