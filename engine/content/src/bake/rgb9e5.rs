//! RGB9E5: three 9-bit mantissas under one 5-bit exponent, as a GPU reads `Rgb9e5Ufloat`.

use glam::{UVec3, Vec3};

const MANTISSA_BITS: i32 = 9;
const BIAS: i32 = 15;
const BRIGHTEST: f32 = 65_408.0;

/// The nearest RGB9E5 to linear light. A channel is held to 0 to 65,408, and one that is no number is 0.
pub fn pack_light(light: Vec3) -> u32 {
    let light = light.map(|it| if it > 0.0 { it.min(BRIGHTEST) } else { 0.0 });
    let peak = light.max_element();
    let mut exponent = ((peak.to_bits() >> 23) as i32 - 127 + 1 + BIAS).max(0);
    if peak / step(exponent) + 0.5 >= 512.0 {
        exponent += 1;
    }
    let mantissas = (light / step(exponent) + 0.5).as_uvec3();
    mantissas.x | mantissas.y << 9 | mantissas.z << 18 | (exponent as u32) << 27
}

/// The linear light that an RGB9E5 stands for.
pub fn unpack_light(packed: u32) -> Vec3 {
    let mantissas = UVec3::new(packed, packed >> 9, packed >> 18) & 511;
    mantissas.as_vec3() * step((packed >> 27) as i32)
}

/// What a mantissa of one is worth.
fn step(exponent: i32) -> f32 {
    f32::from_bits(((exponent - BIAS - MANTISSA_BITS + 127) as u32) << 23)
}
