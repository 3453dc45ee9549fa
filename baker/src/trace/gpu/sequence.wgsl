// The numbers of `sequence.rs`.

const DRAW_BOUNCE: u32 = 0u;
const DRAW_DISTANT: u32 = 1u;
const DRAW_CHOICE: u32 = 2u;
const DRAW_LAMP: u32 = 3u;
const DRAW_START: u32 = 4u;

struct Sequence {
    seed: u32,
    reversed_index: u32,
}

fn hash(value: u32) -> u32 {
    var bits = (value ^ (value >> 16u)) * 0x21f0aaadu;
    bits = (bits ^ (bits >> 15u)) * 0x735a2d97u;
    return bits ^ (bits >> 15u);
}

fn scramble(value: u32, seed: u32) -> u32 {
    var bits = value ^ (value * 0x3d20adeau);
    bits = (bits + seed) * ((seed >> 16u) | 1u);
    bits ^= bits * 0x05526c56u;
    return bits ^ (bits * 0x53a22864u);
}

fn scrambled_share(bits: u32, seed: u32) -> f32 {
    return f32(reverseBits(scramble(bits, (seed << 15u) | (seed >> 17u))) >> 8u) / 16777216.0;
}

fn pair(sequence: Sequence, depth: u32, draw: u32) -> vec2f {
    let seed = hash(sequence.seed + (depth * 8u + draw) * 0x9e3779b9u);
    let first = reverseBits(scramble(sequence.reversed_index, seed));
    var second = first ^ (first >> 16u);
    second ^= (second & 0xff00ff00u) >> 8u;
    second ^= (second & 0xf0f0f0f0u) >> 4u;
    second ^= (second & 0xccccccccu) >> 2u;
    second ^= (second & 0xaaaaaaaau) >> 1u;
    return vec2f(scrambled_share(first, seed * 0x2c1b3c6du), scrambled_share(second, seed * 0x297a2d39u));
}
