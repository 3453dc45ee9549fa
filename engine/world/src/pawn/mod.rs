//! The player's body: what drives it, where it is, and the world that it runs into.

mod burial;
mod figure;
mod grip;
mod movement;
mod riding;
mod start;
mod swimming;

use glam::{Vec2, Vec3};

pub use self::figure::figure_material;
pub(crate) use self::{
    figure::{STAGE_FLOOR, Walk, figure, hull, seat_color},
    movement::Pawn,
    swimming::Tide,
};
pub(crate) use crate::physics::Collision;

/// Seconds from one step of the simulation to the next.
pub const TICK: f32 = 1.0 / 60.0;

/// Metres from the feet to the top of the head.
const STANDING_HEIGHT: f32 = 1.8;
const CROUCHING_HEIGHT: f32 = 1.1;
const EYE_BELOW_CROWN: f32 = 0.15;
const RADIUS: f32 = 0.3;
/// The highest ledge that is walked onto.
const STEP_HEIGHT: f32 = 0.4;
/// The cosine of the steepest slope that can be walked: 50°.
const WALKABLE: f32 = 0.642;

/// What the player is pressing.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct PawnInput {
    /// X is to the right and Y is ahead. A length past one counts as one.
    pub walk: Vec2,
    /// Degrees. Zero faces -Z, and positive turns left.
    pub yaw: f32,
    /// Degrees above the horizon.
    pub pitch: f32,
    /// Whether jump is held.
    pub jump: bool,
    /// Whether crouch is held.
    pub crouch: bool,
    /// Whether sprint is held.
    pub sprint: bool,
    /// Whether Use is held. It acts once for each press.
    pub using: bool,
}

/// Where a pawn is.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct PawnState {
    /// The point between its soles.
    pub feet: Vec3,
    /// Where it sees from. This eases over steps and into a crouch.
    pub eye: Vec3,
    /// Degrees, as in [`PawnInput`]: the last input's, or the start's when it has just started.
    pub yaw: f32,
    /// Degrees above the horizon.
    pub pitch: f32,
    /// Metres a second.
    pub velocity: Vec3,
    /// Whether it stands on something.
    pub grounded: bool,
    /// Whether it is crouching, by choice or under a low ceiling.
    pub crouching: bool,
    /// Whether it is in water too deep to walk in.
    pub swimming: bool,
    /// The tick of the waves that it last felt, or zero. It counts its own ticks, so that a
    /// prediction meets the same waves as the server will.
    pub(crate) wave_tick: u64,
    /// How many times it has started. When this changes, the view should turn to `start_yaw`.
    pub lives: u32,
    /// The way that it faced when it last started.
    pub start_yaw: f32,
}

impl PawnState {
    /// Metres from the feet to the eye at rest, in its present stance.
    pub fn eye_height(&self) -> f32 {
        [STANDING_HEIGHT, CROUCHING_HEIGHT][usize::from(self.crouching)] - EYE_BELOW_CROWN
    }

    pub(crate) fn towards(&self, next: &Self, share: f32) -> Self {
        Self {
            feet: self.feet + (next.feet - self.feet) * share,
            eye: self.eye + (next.eye - self.eye) * share,
            ..*next
        }
    }
}

/// The input that stands between ticks.
#[derive(Default)]
pub(crate) struct Controls {
    held: Option<PawnInput>,
    /// A jump that was pressed and let go between two ticks still counts.
    jumped: bool,
    used: bool,
}

impl Controls {
    pub(crate) fn press(&mut self, input: PawnInput) {
        if input.walk.is_finite() && input.yaw.is_finite() && input.pitch.is_finite() {
            self.jumped |= input.jump;
            self.used |= input.using && !self.held.is_some_and(|held| held.using);
            self.held = Some(input);
        }
    }

    /// Whether Use has been pressed since the last call.
    pub(crate) fn take_use(&mut self) -> bool {
        std::mem::take(&mut self.used)
    }

    pub(crate) fn take(&mut self) -> Option<PawnInput> {
        let mut input = self.held?;
        input.jump |= std::mem::take(&mut self.jumped);
        Some(input)
    }
}

impl PawnState {
    /// Metres from the feet to the top of the head, standing.
    pub const HEIGHT: f32 = STANDING_HEIGHT;
    /// The radius of the body's capsule, in metres.
    pub const RADIUS: f32 = RADIUS;
}
