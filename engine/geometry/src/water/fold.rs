//! What several bodies make of one place: which is on top, and how a river joins what it meets.

use glam::{FloatExt, Vec2};

use super::body::Patch;
use super::{Kind, Rest, calm, smooth};

/// Metres into a lake or an ocean over which a river gives way to it.
const MOUTH: f32 = 8.0;
/// Two waters whose levels are more metres apart pass over one another, and do not join.
pub(super) const JOINED: f32 = 1.0;

/// One body's say, or that of several which have joined.
#[derive(Clone, Copy)]
struct Claim {
    rest: Rest,
    wave_scale: f32,
    is_river: bool,
    is_wet: bool,
    /// From 0 at the end of its apron to 1 well inside it.
    weight: f32,
}

/// The water at a place, or on land within `apron` of it. `patches` has rivers last.
pub(super) fn fold(
    patches: &[(u16, Patch)],
    place: Vec2,
    apron: f32,
    ground: &dyn Fn(Vec2) -> Option<f32>,
) -> Option<Rest> {
    let mut known = None;
    let claims = patches.iter().filter_map(|(body, patch)| {
        let reading = patch.at(place)?;
        let ground = *known.get_or_insert_with(|| ground(place));
        let is_river = patch.body.kind() == Kind::River;
        let ramp = [MOUTH, reading.half_width][usize::from(is_river)] + apron;
        let beyond = patch.body.beyond(place);
        let rest = Rest {
            level: reading.level,
            depth: ground.map_or(reading.depth, |ground| reading.level - ground),
            shore: if beyond > 0.0 { -beyond } else { reading.shore },
            flow: reading.flow,
            swell: 0.0,
            body: *body,
        };
        Some(Claim {
            rest,
            wave_scale: patch.body.plan.wave_scale,
            is_river,
            is_wet: rest.is_wet(),
            weight: smooth((rest.shore + apron) / ramp),
        })
    });
    let claim = claims.reduce(meet)?;
    // Where the ground lies far below an edge, the waves would still lift that edge off its shore.
    let room = claim.rest.depth.min(claim.rest.shore);
    Some(Rest {
        swell: claim.wave_scale * calm(room),
        ..claim.rest
    })
}

fn meet(under: Claim, over: Claim) -> Claim {
    let (one, other) = (under.rest, over.rest);
    let gap = (other.level - one.level).abs();
    let is_mouth = over.is_river && !under.is_river;
    let is_drowned = is_mouth && under.is_wet && other.level < one.level;
    if gap > JOINED || (!over.is_river && gap > 0.01) {
        let rank = |it: &Claim| (it.is_wet, it.rest.level);
        return if rank(&over) > rank(&under) {
            over
        } else {
            under
        };
    }
    // A river that is still well above the other water, or well below it, keeps its own level.
    let own = under.weight * smooth(2.0 - 2.0 * gap / JOINED).max(f32::from(is_drowned));
    let theirs = over.weight * if is_mouth { 1.0 - own } else { 1.0 };
    let share = theirs / (own + theirs).max(1e-12);
    let greater = if share > 0.5 { over } else { under };
    let level = one.level.lerp(other.level, share);
    Claim {
        rest: Rest {
            level,
            depth: level - (one.level - one.depth).min(other.level - other.depth),
            shore: one.shore.max(other.shore),
            flow: one.flow.lerp(other.flow, share),
            ..greater.rest
        },
        wave_scale: under.wave_scale.lerp(over.wave_scale, share),
        is_wet: under.is_wet || over.is_wet,
        weight: under.weight.max(over.weight),
        ..greater
    }
}
