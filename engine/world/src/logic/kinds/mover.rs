//! A mover's travel between closed and open.

use dh_content::wiring::Argument;
use dh_content::{Mover, MoverMotion};
use glam::{Mat3, Quat, Vec3};

use crate::logic::{Behaviour, Context};
use crate::{Displacement, Object, Played, TICK};

/// The share of its duration in which it turns round in mid-travel.
const TURNING: f32 = 0.25;
/// What rounding leaves of a whole travel.
const SLACK: f64 = 1e-6;

pub(super) struct Travel {
    mover: Mover,
    wants_open: bool,
    is_under_way: bool,
    /// From 0 when closed to 1 when open. For a spin, the share of its full speed.
    progress: f64,
    /// From -1 when closing at full rate to 1 when opening.
    heading: f32,
    /// The degrees that it has spun.
    spun: f32,
}

impl Behaviour for Travel {
    type Component = Mover;
    const IS_EAGER: bool = true;

    fn new(mover: Mover) -> Self {
        Self {
            wants_open: mover.start_open,
            is_under_way: false,
            progress: mover.start_open.into(),
            heading: 0.0,
            spun: 0.0,
            mover,
        }
    }

    fn edited(&mut self, mover: Mover) {
        if (mover.start_open, mover.motion) == (self.mover.start_open, self.mover.motion) {
            self.mover = mover;
        } else {
            *self = Self::new(mover);
        }
    }

    fn call(&mut self, input: &str, _: Option<Argument>, _: &mut Context) {
        let opens = input == "open" || (input == "toggle" && !self.wants_open);
        if std::mem::replace(&mut self.wants_open, opens) != opens
            && !std::mem::replace(&mut self.is_under_way, true)
        {
            self.heading = self.wanted_heading();
        }
    }

    fn is_busy(&self) -> bool {
        self.is_under_way || (self.spins() && self.wants_open && self.mover.speed != 0.0)
    }

    fn tick(&mut self, context: &mut Context) {
        if self.is_under_way {
            let step = TICK / self.mover.duration.max(TICK);
            let most = 2.0 * step / TURNING;
            self.heading += (self.wanted_heading() - self.heading).clamp(-most, most);
            self.progress = (self.progress + f64::from(self.heading * step)).clamp(0.0, 1.0);
            let end = f64::from(self.wants_open);
            if (self.progress - end).abs() < SLACK {
                (self.progress, self.is_under_way) = (end, false);
                context.fire(if self.wants_open {
                    "onOpened"
                } else {
                    "onClosed"
                });
            }
        }
        if self.spins() {
            self.spun = (self.spun + self.mover.speed * self.progress as f32 * TICK) % 360.0;
        }
    }

    fn show(&self, object: &Object, played: &mut Played) {
        let state = match (self.wants_open, self.is_under_way) {
            (true, true) => Some("opening"),
            (true, false) => Some("open"),
            (false, true) => Some("closing"),
            (false, false) => None,
        };
        played.state = state.map(Into::into);
        if let Some(mut motion) = self.motion(object) {
            motion.shift += played.motion.unwrap_or_default().shift;
            played.motion = Some(motion);
        }
    }
}

impl Travel {
    fn spins(&self) -> bool {
        self.mover.motion == MoverMotion::Spin
    }

    fn wanted_heading(&self) -> f32 {
        if self.wants_open { 1.0 } else { -1.0 }
    }

    fn motion(&self, object: &Object) -> Option<Displacement> {
        if !self.wants_open && !self.is_under_way && self.spun == 0.0 {
            return None;
        }
        let (mover, frame) = (&self.mover, Mat3::from(object.rest().matrix3));
        // Scale must not bend the direction.
        let [x, y, z] = [0, 1, 2].map(|axis| frame.col(axis).normalize_or_zero());
        let direction = (Mat3::from_cols(x, y, z) * mover.direction).normalize_or(Vec3::Y);
        let turning = |degrees: f32| {
            let turn = Quat::from_axis_angle(direction, degrees.to_radians());
            Displacement::turning(frame * mover.hinge, turn)
        };
        let progress = self.progress as f32;
        let eased = progress * progress * (3.0 - 2.0 * progress);
        Some(match mover.motion {
            MoverMotion::Slide => Displacement::sliding(direction * mover.distance * eased),
            MoverMotion::Rotate => turning(mover.angle * eased),
            MoverMotion::Spin => turning(self.spun),
        })
    }
}
