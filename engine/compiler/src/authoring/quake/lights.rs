//! Gives a Quake light, which has no units, a lamp of ours that lights about as much.

use dh_content::{Color, Light, LightFalloff, LightKind, LightMode};
use glam::{DVec3, Vec3};

use super::syntax::Entity;
use super::{UNITS, direction};

/// Our intensity for each unit of `light`, so that the usual 300 fully lights a wall two metres off.
const STRENGTH: f64 = 0.03;

/// A light, with the rotation that aims it. `aim` is the way to its target, if it has one.
pub(super) fn lamp(entity: &Entity, aim: Option<DVec3>) -> Option<(Light, Vec3)> {
    let class = entity.class();
    if class != "light" && !class.starts_with("light_") {
        return None;
    }
    // Half-Life's `_light` is a colour and then a brightness.
    let stated = entity
        .number("light")
        .or_else(|| entity.numbers("_light").last().copied());
    let value = stated.filter(|it| *it != 0.0).unwrap_or(300.0);
    if value < 0.0 {
        return None;
    }
    let steepness = entity.number("wait").filter(|it| *it > 0.01).unwrap_or(1.0);
    let reach = match entity.number("delay").unwrap_or(0.0) as i32 {
        1 | 2 => 20.0,
        3 | 4 => 40.0,
        5 => 12.0,
        // It fades to nothing at as many units as it is bright. Ours is faint well before its range.
        _ => 1.5 * value / UNITS,
    };
    let changes =
        entity.get("targetname").is_some() || entity.number("style").is_some_and(|it| it != 0.0);
    let mut light = Light {
        color: color(entity, "_color")
            .or(color(entity, "_light"))
            .unwrap_or(Color::WHITE),
        intensity: short(value * STRENGTH),
        range: short(reach / steepness),
        falloff: Some(LightFalloff::Unity),
        mode: if changes {
            LightMode::Realtime
        } else {
            LightMode::Baked
        },
        ..Light::default()
    };
    let aim = aim.or_else(|| entity.vector("mangle").map(heading));
    if entity.number("_sun") == Some(1.0) || class == "light_environment" {
        // Half-Life's sun states a pitch upward, beside a yaw.
        let angles = entity.vector("angles").unwrap_or_default();
        let yaw = entity.number("angle").unwrap_or(angles.y);
        let pitched = entity
            .number("pitch")
            .map(|pitch| heading(DVec3::new(yaw, pitch, 0.0)));
        return Some(sun(value, light.color, aim.or(pitched)));
    }
    if aim.is_some() {
        let half = |key| {
            entity
                .number(key)
                .filter(|it| *it > 0.0)
                .map(|it| (it / 2.0).min(90.0))
        };
        let outer = half("angle").unwrap_or(20.0);
        light.light = LightKind::Spot;
        light.outer_angle = short(outer);
        light.inner_angle = short(half("_softangle").unwrap_or(0.8 * outer).min(outer));
    }
    Some((light, aim.map_or(Vec3::ZERO, rotation)))
}

/// The sun that the world's own keys ask for.
pub(super) fn sun_of_world(world: &Entity) -> Option<(Light, Vec3)> {
    let value = world.number("_sunlight").filter(|it| *it > 0.0)?;
    let aim = world
        .vector("_sun_mangle")
        .or(world.vector("_sunlight_mangle"));
    let color = color(world, "_sunlight_color").unwrap_or(Color::WHITE);
    Some(sun(value, color, aim.map(heading)))
}

fn sun(value: f64, color: Color, aim: Option<DVec3>) -> (Light, Vec3) {
    let light = Light {
        light: LightKind::Directional,
        color,
        intensity: short(value * STRENGTH / 2.0),
        mode: LightMode::Baked,
        ..Light::default()
    };
    (light, rotation(aim.unwrap_or(DVec3::NEG_Y)))
}

/// Maps state colours up to 1 or up to 255.
fn color(entity: &Entity, key: &str) -> Option<Color> {
    let stated = entity.vector(key).filter(|it| it.max_element() > 0.0)?;
    let share = if stated.max_element() > 1.0 {
        stated / 255.0
    } else {
        stated
    };
    Some(Color(
        share
            .clamp(DVec3::ZERO, DVec3::ONE)
            .to_array()
            .map(short)
            .into(),
    ))
}

/// The way that a `mangle` points: a yaw, then a pitch upward.
fn heading(mangle: DVec3) -> DVec3 {
    let [(sy, cy), (sp, cp)] = [mangle.x, mangle.y].map(|it| it.to_radians().sin_cos());
    direction(DVec3::new(cy * cp, sy * cp, sp))
}

/// The rotation that points -Z along `way`.
fn rotation(way: DVec3) -> Vec3 {
    let (pitch, yaw) = (way.y.atan2(way.x.hypot(way.z)), (-way.x).atan2(-way.z));
    Vec3::new(short(pitch.to_degrees()), short(yaw.to_degrees()), 0.0)
}

fn short(number: f64) -> f32 {
    ((number * 100.0).round() / 100.0) as f32 + 0.0
}
