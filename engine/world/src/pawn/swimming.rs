//! What water does to a pawn: it slows one who wades, and carries one who swims.

use glam::{FloatExt, Quat, Vec2, Vec3};

use super::{PawnInput, PawnState, STEP_HEIGHT, TICK};
use crate::{Scene, WaterSample, Waters};

/// Metres of water over the feet from which it swims. It goes on doing so in less, until it has footing.
const SWUM: f32 = 1.3;
const STILL_SWUM: f32 = 0.8;
/// Metres of water over the feet of one who floats, whose eye is then clear of it.
const FLOATING: f32 = 1.4;
/// Shallower water than this has no waves to a pawn.
const HEAVING: f32 = 0.6;
const SPEED: f32 = 3.0;
const SPRINT_SPEED: f32 = 4.5;
/// Metres a second at which one who does nothing comes up.
const DRIFT_UP: f32 = 1.0;
/// The share of its speed that the deepest wading leaves.
const WADING: f32 = 0.5;
/// How fast the velocity follows what is asked for, and the height the surface. Both are per second.
const DRAG: f32 = 7.0;
const SPRING: f32 = 3.0;
/// Within this many metres of floating, it is at the surface.
const SURFACED: f32 = 0.4;
/// At the surface, one must look this many degrees down to dive.
const DIVING_PITCH: f32 = 30.0;
/// The highest bank that is climbed, in metres above the water.
const HIGHEST_BANK: f32 = 0.9;
/// One who rises faster is climbing out, and the water has let go.
const LEAPING: f32 = SPRINT_SPEED + 1.0;
/// Ticks by which the pawn's waves may differ from the room's before they are set right.
const MOST_DRIFT: u64 = 15;

/// A room's water, at the tick that a pawn is run in.
#[derive(Clone, Copy)]
pub(crate) struct Tide<'a> {
    pub(crate) waters: &'a Waters,
    pub(crate) tick: u64,
    /// Whether the tick is the server's, and not a guess at it.
    pub(crate) is_exact: bool,
}

/// The water at a pawn's feet, for one tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Immersion {
    water: Option<WaterSample>,
    /// Metres of it over the feet.
    depth: f32,
    pub(super) swims: bool,
    /// What [`PawnState::wave_tick`] becomes.
    pub(super) wave_tick: u64,
}

impl Immersion {
    pub(super) fn of(state: &PawnState, scene: &Scene, tide: Tide) -> Self {
        // The feet themselves may be under a volume that only just reaches the floor.
        let Some(column) = (tide.waters).column(scene, state.feet + Vec3::Y * STEP_HEIGHT) else {
            return Self::default();
        };
        let next = state.wave_tick + 1;
        let is_astray = next == 1 || (tide.is_exact && next.abs_diff(tide.tick) > MOST_DRIFT);
        let heaves = column.heaves() && column.level + column.reach() - state.feet.y > HEAVING;
        let wave_tick = u64::from(heaves) * if is_astray { tide.tick.max(1) } else { next };
        let water = match heaves {
            true => column.at(wave_tick as f64 * f64::from(TICK)),
            false => column.level_sample(),
        };
        let depth = (water.surface - state.feet.y).max(0.0);
        let least = [SWUM, STILL_SWUM][usize::from(state.swimming && !state.grounded)];
        Self {
            water: Some(water),
            depth,
            swims: depth > least && state.velocity.y < LEAPING + water.velocity.y.max(0.0),
            wave_tick,
        }
    }

    /// The share of its speed that one who walks has.
    pub(super) fn pace(&self) -> f32 {
        1.0.lerp(WADING, (self.depth / SWUM).min(1.0))
    }

    /// The height of the highest bank in reach, for one who swims at the surface.
    pub(super) fn reach(&self) -> Option<f32> {
        let water = self
            .water
            .filter(|_| self.swims && self.depth < FLOATING + SURFACED)?;
        Some(water.surface + HIGHEST_BANK)
    }

    /// The velocity after a tick of swimming.
    pub(super) fn stroke(&self, velocity: Vec3, input: &PawnInput) -> Vec3 {
        let under = self.depth - FLOATING;
        let is_surfaced = under < SURFACED;
        let keeps_level = is_surfaced && input.pitch * input.walk.y.signum() > -DIVING_PITCH;
        let pitch = if keeps_level { 0.0 } else { input.pitch };
        let facing = Quat::from_rotation_y(input.yaw.to_radians())
            * Quat::from_rotation_x(pitch.to_radians());
        let walk = input.walk.clamp_length_max(1.0);
        let upward = f32::from(input.jump) - f32::from(input.crouch);
        let way = facing * Vec3::new(walk.x, 0.0, -walk.y) + Vec3::Y * upward;
        let speed = if input.sprint { SPRINT_SPEED } else { SPEED };
        let mut wish = way.clamp_length_max(1.0) * speed;
        if wish.y > -0.01 {
            let holds_depth = !is_surfaced && input.walk != Vec2::ZERO;
            let fastest = wish.y.max(if holds_depth { 0.0 } else { DRIFT_UP });
            wish.y = (under * SPRING).clamp(-speed, fastest);
        }
        let wanted = wish + self.water.map_or(Vec3::ZERO, |water| water.velocity);
        let velocity = velocity.lerp(wanted, DRAG * TICK);
        // Or it would creep toward its level for ever, and never rest.
        match wanted.length().max(velocity.length()) < 0.01 {
            true => Vec3::ZERO,
            false => velocity,
        }
    }
}
