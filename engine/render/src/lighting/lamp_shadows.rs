//! Gives the most important lamps six tiles each of one atlas, as fine as each lamp is large on
//! the screen. A tile is drawn again only when what it shows has changed.

use std::cmp::Reverse;

use dh_geometry::Aabb;
use dh_world::Handle;
use glam::{Mat4, UVec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::Subject;
use super::atlas::{Atlas, CELL, Plot};
use super::lights::Chosen;
use super::shadow_maps::ShadowJob;
use crate::Quality;
use crate::gpu::{DEPTH_FORMAT, Gpu, image};
use crate::viewpoint::Viewpoint;

pub(super) const SIDES: usize = 6;

/// A lamp's tiles lie three across and two down, so the image is the atlas stretched by as much.
const BLOCK: UVec2 = UVec2::new(3, 2);
/// `LAMP_NEAR` and `LAMP_MARGIN` in `shadows.wgsl`.
const NEAR: f32 = 0.3;
const MARGIN: f32 = 3.5;
/// A mesh up to this many metres across with a lamp inside it is that lamp's fitting, and casts no
/// shadow from it. A point of light would draw a lantern's bracket as a hard line up the whole wall.
const FITTING: f32 = 1.5;
/// A tile keeps its size while the size that it wants is within these shares of it.
const TOLERANCE: std::ops::RangeInclusive<f32> = 0.35..=1.25;
/// Radians from a side's axis to its corner, and some for the lookup's offset.
const SIDE_ANGLE: f32 = 1.1;

/// In a hurried frame, the most sides that are redrawn because something moved in them.
const HURRIED_SIDES: usize = 6;

struct Holding {
    plot: Plot,
    /// Where each side was drawn from.
    drawn: [Option<Viewpoint>; SIDES],
    /// The first frame since each side was drawn in which something moved in it.
    disturbed: [Option<u64>; SIDES],
    /// Whether the lamp has a shadow in this frame. If not, it keeps its plot until that is needed.
    in_use: bool,
}

impl Holding {
    fn draw(&mut self, side: usize, viewpoint: Viewpoint, atlas: &wgpu::TextureView) -> ShadowJob {
        (self.drawn[side], self.disturbed[side]) = (Some(viewpoint), None);
        let step = UVec2::new(side as u32 / 2, side as u32 % 2);
        ShadowJob {
            viewpoint,
            view: atlas.clone(),
            corner: Some(self.plot.corner() * BLOCK + step * self.plot.side),
            size: UVec2::splat(self.plot.side),
        }
    }
}

/// A lamp that has a shadow in this frame.
struct Claim {
    handle: Handle,
    /// Its place among the chosen.
    index: usize,
    position: Vec3,
    /// Its range, in pixels.
    pixels: f32,
    held: Option<u32>,
    side: u32,
}

pub(super) struct LampShadows {
    /// One texel, until a lamp needs it.
    pub(super) view: wgpu::TextureView,
    atlas: Atlas,
    holdings: FxHashMap<Handle, Holding>,
    claims: Vec<Claim>,
    /// The sides in view that something has moved in: since when, which claim's, and which.
    overdue: Vec<(u64, usize, usize)>,
    frame: u64,
    quality: Quality,
}

impl LampShadows {
    pub(super) fn new(gpu: &Gpu, quality: &Quality) -> Self {
        Self {
            view: depth_image(gpu, UVec2::ONE),
            atlas: Atlas::new(quality.lamp_atlas_size),
            holdings: FxHashMap::default(),
            claims: Vec::new(),
            overdue: Vec::new(),
            frame: 0,
            quality: *quality,
        }
    }

    /// Gives the first lamps their tiles, and adds those that are in view and out of date to `jobs`.
    /// The scene has `lamp_count` lamps in all.
    pub(super) fn assign(
        &mut self,
        gpu: &Gpu,
        subject: &Subject,
        chosen: &mut [Chosen],
        lamp_count: usize,
        jobs: &mut Vec<ShadowJob>,
    ) {
        self.frame += 1;
        let regions = &subject.stage.disturbed;
        for holding in self.holdings.values_mut() {
            holding.in_use = false;
            for (drawn, since) in holding.drawn.iter().zip(&mut holding.disturbed) {
                if since.is_none()
                    && drawn.is_some_and(|it| regions.iter().any(|region| it.sees(region)))
                {
                    *since = Some(self.frame);
                }
            }
        }
        self.claim(subject, chosen);
        self.choose_sides();
        self.settle();
        if !self.claims.is_empty() && self.view.texture().width() == 1 {
            self.view = depth_image(gpu, BLOCK * self.quality.lamp_atlas_size);
        }

        // Where lamps compete, the last quarter of the shadows fade, so that none comes or goes at once.
        let limit = self.quality.shadowed_lamps as usize;
        let fading = if lamp_count > limit { limit / 4 } else { 0 };
        for (rank, claim) in self.claims.iter().enumerate() {
            let holding = self.holdings.get_mut(&claim.handle);
            let holding = holding.expect("every claim is settled");
            let plot = holding.plot;
            let (lamp, corner) = (&mut chosen[claim.index].lamp, plot.corner() * BLOCK);
            lamp.shadow = ((limit - rank) as f32 / (fading + 1) as f32).min(1.0);
            lamp.tiles = corner.extend(plot.side).as_vec3();
            for side in 0..SIDES {
                let forward = axis_of(side, 0).truncate() * sign_of(side);
                if !lamp.shines_within(SIDE_ANGLE, forward)
                    || !subject
                        .viewpoint
                        .sees(&reach_of(claim.position, forward, lamp.range))
                {
                    continue;
                }
                let viewpoint = side_of(claim.position, lamp.range, side, plot.side);
                if holding.drawn[side] != Some(viewpoint) {
                    jobs.push(holding.draw(side, viewpoint, &self.view));
                } else if let Some(since) = holding.disturbed[side] {
                    self.overdue.push((since, rank, side));
                }
            }
        }
        self.catch_up(subject.hurried, jobs);
    }

    /// Redraws the sides in which something moved. In a hurry they take turns.
    fn catch_up(&mut self, hurried: bool, jobs: &mut Vec<ShadowJob>) {
        self.overdue.sort_unstable();
        let most = if hurried { HURRIED_SIDES } else { usize::MAX };
        for (_, rank, side) in self.overdue.drain(..).take(most) {
            let holding = self.holdings.get_mut(&self.claims[rank].handle);
            let holding = holding.expect("every claim is settled");
            let viewpoint = holding.drawn[side].expect("only a drawn side is disturbed");
            jobs.push(holding.draw(side, viewpoint, &self.view));
        }
    }

    fn claim(&mut self, subject: &Subject, chosen: &[Chosen]) {
        let claims = chosen.iter().enumerate().filter_map(|(index, each)| {
            let (position, range) = (each.position?, each.lamp.range);
            let distance = position.distance(subject.camera.eye).max(range / 4.0);
            Some(Claim {
                handle: each.handle,
                index,
                position,
                pixels: range * subject.frame.pixels_per_metre(distance),
                held: self.holdings.get(&each.handle).map(|it| it.plot.side),
                side: CELL,
            })
        });
        self.claims.clear();
        self.claims
            .extend(claims.take(self.quality.shadowed_lamps as usize));
    }

    /// Coarsens all lamps alike until they fit, with room left so that one can move without the rest.
    fn choose_sides(&mut self) {
        let largest = self.quality.lamp_shadow_size as f32;
        let room = u64::from(self.quality.lamp_atlas_size).pow(2) / 8 * 7;
        for step in 0..64 {
            let scale = (step as f32 / -4.0).exp2();
            let mut area = 0;
            for claim in &mut self.claims {
                let wanted = (claim.pixels.min(8.0 * largest) * scale).clamp(1.0, largest);
                let near_enough = |&held: &u32| TOLERANCE.contains(&(wanted / held as f32));
                let fresh = (wanted as u32).next_power_of_two().max(CELL);
                claim.side = claim.held.filter(near_enough).unwrap_or(fresh);
                area += u64::from(claim.side).pow(2);
            }
            if area <= room {
                break;
            }
        }
    }

    /// Finds each claim a plot: in free room, else in that of idle lamps, else by starting afresh.
    fn settle(&mut self) {
        for claim in &self.claims {
            if let Some(holding) = self.holdings.get_mut(&claim.handle) {
                holding.in_use = true;
                if holding.plot.side != claim.side {
                    self.atlas.give_back(holding.plot);
                    self.holdings.remove(&claim.handle);
                }
            }
        }
        if self.holdings.len() > 2 * self.quality.shadowed_lamps as usize || !self.place() {
            self.evict(|holding| !holding.in_use);
            if !self.place() {
                self.evict(|_| true);
                self.place();
            }
        }
    }

    /// Whether there was room for every claim that had no plot.
    fn place(&mut self) -> bool {
        let claims = self.claims.iter();
        let mut waiting: Vec<_> = claims
            .filter(|it| !self.holdings.contains_key(&it.handle))
            .collect();
        waiting.sort_by_key(|claim| Reverse(claim.side));
        for claim in waiting {
            let Some(plot) = self.atlas.take(claim.side) else {
                return false;
            };
            let holding = Holding {
                plot,
                drawn: [None; SIDES],
                disturbed: [None; SIDES],
                in_use: true,
            };
            self.holdings.insert(claim.handle, holding);
        }
        true
    }

    fn evict(&mut self, goes: impl Fn(&Holding) -> bool) {
        for (_, holding) in self.holdings.extract_if(|_, holding| goes(holding)) {
            self.atlas.give_back(holding.plot);
        }
    }
}

fn depth_image(gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
    let texture = (gpu.device).create_texture(&image("lamp shadows", size, DEPTH_FORMAT));
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    })
}

/// Holds every point that may look its shadow up on one side.
fn reach_of(position: Vec3, forward: Vec3, range: f32) -> Aabb {
    let size = Vec3::splat(2.0) - forward.abs() * 0.9;
    Aabb::from_center_size(position + forward * range * 0.5, size * range)
}

fn sign_of(side: usize) -> f32 {
    if side.is_multiple_of(2) { 1.0 } else { -1.0 }
}

fn axis_of(side: usize, offset: usize) -> Vec4 {
    Vec4::AXES[(side / 2 + offset) % 3]
}

/// Sides are +X, -X, +Y, -Y, +Z and -Z, turned as `on_side` in `shadows.wgsl` turns them.
fn side_of(position: Vec3, range: f32, side: usize, texels: u32) -> Viewpoint {
    let sign = sign_of(side);
    let forward = axis_of(side, 0) * sign;
    let inner = 1.0 - 2.0 * MARGIN / texels as f32;
    let rows = Mat4::from_cols(
        axis_of(side, 1) * -sign * inner,
        axis_of(side, 2) * inner,
        Vec4::W * NEAR,
        forward,
    );
    Viewpoint::new(position, rows.transpose())
        .ending_at(Vec4::W * range - forward)
        .inside_a_fitting(FITTING)
}
