// What the two kernels share: the round's numbers, the rays that are asked and their answers.

struct Round {
    // The slots that are shaded. A slot is a site, with the one path that it has under way.
    first: u32,
    count: u32,
    // Slots in each plane of `paths` and of `answers`.
    capacity: u32,
    // Which of `tallies` this round counts in.
    tally: u32,
    until: u32,
    bounces: u32,
    suns: u32,
    light_nodes: u32,
    sky_size: vec2u,
    sky_heat: f32,
    sky_share: f32,
}

struct Ray {
    origin: vec3f,
    reach: f32,
    direction: vec3f,
    // Where its answer goes. Past the first plane, any hit will do.
    answer: u32,
}

struct Answer {
    distance: f32,
    triangle: u32,
    weights: vec2f,
}

struct Tally {
    asked: atomic<u32>,
    taken: atomic<u32>,
    busy: atomic<u32>,
    finished: atomic<u32>,
}

const MISSED: u32 = 0xffffffffu;
const FAR: f32 = 1e30;

var<immediate> round: Round;
@group(0) @binding(0) var<storage, read_write> tallies: array<Tally>;
@group(0) @binding(1) var<storage, read_write> rays: array<Ray>;
@group(0) @binding(2) var<storage, read_write> answers: array<Answer>;
