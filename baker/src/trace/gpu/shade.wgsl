// Takes each slot's path one vertex on: reads the answers to its rays, and asks the next. A path
// that ends is added to its site's sums, and the next begins at once. It follows `estimator.rs`.

struct Site {
    position: vec3f,
    seed: u32,
    // The normal, the face's normal, and the two half extents, with no gaps between them.
    vectors: array<vec4f, 3>,
}

struct Sums {
    light: vec3f,
    samples: u32,
    toward: vec3f,
    squares: f32,
    // The count of backs, and what rounding has lost.
    rest: vec4u,
}

// A vector and a word. Each slot has one in each plane.
struct Entry {
    vector: vec3f,
    word: u32,
}

// The path's throughput, with its state.
const CARRIED: u32 = 0u;
// Where its last vertex is, with the site's hashed seed.
const POSITION: u32 = 1u;
// The way on, with its density.
const WAY: u32 = 2u;
// What came along the first way, with that way.
const FOUND: u32 = 3u;
// What the two aimed rays offer, each with its direction.
const OFFERS: u32 = 4u;
// What the site's own aimed rays found, with the index of the sample; and the way that it came from.
const DIRECT: u32 = 6u;
const TOWARD: u32 = 7u;

// A state is the depth, above these. A slot starts at zero.
const UNDER_WAY: u32 = 1u;
const DONE: u32 = 2u;
const ASKED_DISTANT: u32 = 4u;
const ASKED_NEAR: u32 = 8u;
const DEPTH_SHIFT: u32 = 4u;

const FIRST_ROULETTE: u32 = 2u;
const SLOTS: u32 = 128u;

@group(0) @binding(13) var<storage> sites: array<Site>;
@group(0) @binding(14) var<storage, read_write> sums: array<Sums>;
@group(0) @binding(15) var<storage, read_write> paths: array<Entry>;

struct Path {
    vertex: Vertex,
    sequence: Sequence,
    carried: vec3f,
    found: vec3f,
    first_way: u32,
    direct: vec3f,
    toward: vec3f,
    // For picking a near light at this vertex.
    choice: f32,
    goes_on: bool,
    met_back: bool,
}

// The rays that a vertex asks. One of no length is not asked.
struct Asked {
    origin: vec3f,
    bounce: vec4f,
    distant: vec4f,
    near: vec4f,
}

fn at(plane: u32, slot: u32) -> u32 {
    return plane * round.capacity + slot;
}

fn take_offer(path: ptr<function, Path>, slot: u32, which: u32) {
    if answers[at(1u + which, slot)].triangle == MISSED {
        let offer = paths[at(OFFERS + which, slot)];
        if (*path).vertex.depth == 0u {
            (*path).direct += offer.vector;
            (*path).toward += unpack4x8snorm(offer.word).xyz * luminance(offer.vector);
        } else {
            (*path).found += (*path).carried * offer.vector;
        }
    }
}

// Reads what the last vertex's rays found, and moves to the next vertex if there is one.
fn resume(slot: u32, carried: Entry) -> Path {
    var path: Path;
    let position = paths[at(POSITION, slot)];
    let way = paths[at(WAY, slot)];
    let found = paths[at(FOUND, slot)];
    let direct = paths[at(DIRECT, slot)];
    let hit = answers[slot];
    let depth = carried.word >> DEPTH_SHIFT;
    path.vertex.depth = depth;
    path.sequence = Sequence(position.word, direct.word);
    path.carried = carried.vector;
    path.found = found.vector;
    path.first_way = found.word;
    path.direct = direct.vector;
    path.toward = paths[at(TOWARD, slot)].vector;
    if (carried.word & ASKED_DISTANT) != 0u {
        take_offer(&path, slot, 0u);
    }
    if (carried.word & ASKED_NEAR) != 0u {
        take_offer(&path, slot, 1u);
    }

    let density = bitcast<f32>(way.word);
    if hit.triangle == MISSED {
        let cell = sky_cell_at(way.vector);
        let share = density / (density + round.sky_share * sky_density(cell));
        path.found += path.carried * sky[cell].rgb * (PI * share);
        return path;
    }
    let facet = facets[hit.triangle];
    let slant = dot(facet.normal, way.vector);
    if slant > 0.0 && !is_two_sided(facet) {
        path.met_back = depth == 0u;
        return path;
    }
    if any(looks[facet.look].emission != vec3f(0.0)) {
        let aimed = facet.picked * hit.distance * hit.distance / max(abs(slant), 1e-6);
        path.found += path.carried * emission(facet, hit.weights) * (PI * density / (density + aimed));
    }
    if depth == round.bounces {
        return path;
    }
    path.carried *= base_color(facet, hit.weights);
    let choice = pair(path.sequence, depth + 1u, DRAW_CHOICE);
    if depth + 1u >= FIRST_ROULETTE {
        let survival = min(sqrt(largest(path.carried)), 1.0);
        if choice.y >= survival {
            return path;
        }
        path.carried /= survival;
    }
    let normal = select(facet.normal, -facet.normal, slant > 0.0);
    let reached = position.vector + way.vector * hit.distance;
    let gap = lift(reached) + hit.distance * 2e-6;
    path.vertex = Vertex(reached - way.vector * min(gap, 0.5 * hit.distance) + normal * gap, normal, normal, depth + 1u);
    path.choice = choice.x;
    path.goes_on = true;
    return path;
}

fn add_sample(slot: u32, path: Path) {
    var totals = sums[slot];
    let light = path.direct + path.found;
    let owed = light + bitcast<vec3f>(totals.rest.yzw);
    // Through its bits, so that no compiler cancels the sum against the difference.
    let total = bitcast<vec3f>(bitcast<vec3u>(totals.light + owed) | vec3u(round.until >> 31u));
    totals.rest = vec4u(totals.rest.x + u32(path.met_back), bitcast<vec3u>(owed - (total - totals.light)));
    totals.light = total;
    totals.toward += path.toward + unpack4x8snorm(path.first_way).xyz * luminance(path.found);
    totals.squares += luminance(light) * luminance(light);
    totals.samples++;
    sums[slot] = totals;
}

fn begin(slot: u32, sample: u32) -> Path {
    let site = sites[slot];
    let a = site.vectors[0];
    let b = site.vectors[1];
    let c = site.vectors[2];
    var path: Path;
    path.sequence = Sequence(hash(site.seed), reverseBits(sample));
    let start = pair(path.sequence, 0u, DRAW_START) * 2.0 - 1.0;
    let position = site.position + vec3f(b.zw, c.x) * start.x + c.yzw * start.y;
    path.vertex = Vertex(position, a.xyz, vec3f(a.w, b.xy), 0u);
    path.carried = vec3f(1.0);
    path.choice = pair(path.sequence, 0u, DRAW_CHOICE).x;
    path.goes_on = true;
    return path;
}

fn packed(direction: vec3f) -> u32 {
    return pack4x8snorm(vec4f(direction, 0.0));
}

fn keep_offer(slot: u32, which: u32, offer: Offer, face: vec3f) -> vec4f {
    if largest(offer.light) > 0.0 && dot(offer.direction, face) > 0.0 {
        paths[at(OFFERS + which, slot)] = Entry(offer.light, packed(offer.direction));
        return vec4f(offer.direction, max(offer.distance, 1e-20));
    }
    return vec4f(0.0);
}

fn ask(slot: u32, path: Path) -> Asked {
    let vertex = path.vertex;
    let distant = keep_offer(slot, 0u, distant_light(vertex, path.sequence), vertex.face);
    let near = keep_offer(slot, 1u, near_light(vertex, path.sequence, path.choice), vertex.face);
    let numbers = pair(path.sequence, vertex.depth, DRAW_BOUNCE);
    let cosine = sqrt(1.0 - numbers.x);
    var way = around(vertex.normal, disc(numbers), cosine);
    way -= vertex.face * (2.0 * min(dot(way, vertex.face), 0.0));

    let asked = select(0u, ASKED_DISTANT, distant.w > 0.0) | select(0u, ASKED_NEAR, near.w > 0.0);
    paths[at(CARRIED, slot)] = Entry(path.carried, UNDER_WAY | asked | (vertex.depth << DEPTH_SHIFT));
    paths[at(POSITION, slot)] = Entry(vertex.position, path.sequence.seed);
    paths[at(WAY, slot)] = Entry(way, bitcast<u32>(cosine / PI));
    paths[at(FOUND, slot)] = Entry(path.found, select(path.first_way, packed(way), vertex.depth == 0u));
    if vertex.depth <= 1u {
        paths[at(DIRECT, slot)] = Entry(path.direct, path.sequence.reversed_index);
        paths[at(TOWARD, slot)] = Entry(path.toward, 0u);
    }
    return Asked(vertex.position, vec4f(way, FAR), distant, near);
}

// A byte each for the group's bounces, distant rays, near rays and finished samples.
var<workgroup> counts: atomic<u32>;
var<workgroup> first_ray: u32;

@compute @workgroup_size(SLOTS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&counts, 0u);
    }
    workgroupBarrier();
    let slot = round.first + id.x;
    var asked: Asked;
    var finished = false;
    if id.x < round.count {
        let carried = paths[at(CARRIED, slot)];
        if carried.word != DONE {
            var path: Path;
            if carried.word != 0u {
                path = resume(slot, carried);
                finished = !path.goes_on;
            }
            if !path.goes_on {
                if finished {
                    add_sample(slot, path);
                }
                let sample = sums[slot].samples;
                if sample < round.until {
                    path = begin(slot, sample);
                }
            }
            if path.goes_on {
                asked = ask(slot, path);
            } else {
                paths[at(CARRIED, slot)].word = DONE;
            }
        }
    }

    // Rays of a kind lie together in the queue, since they go through the tree alike.
    let wanted = vec4<bool>(asked.bounce.w > 0.0, asked.distant.w > 0.0, asked.near.w > 0.0, finished);
    let places = unpack4xU8(atomicAdd(&counts, pack4xU8(vec4u(wanted))));
    workgroupBarrier();
    let totals = unpack4xU8(atomicLoad(&counts));
    if lane == 0u && totals.x + totals.w > 0u {
        first_ray = atomicAdd(&tallies[round.tally].asked, totals.x + totals.y + totals.z);
        atomicAdd(&tallies[round.tally].busy, totals.x);
        atomicAdd(&tallies[round.tally].finished, totals.w);
    }
    workgroupBarrier();
    if wanted.x {
        rays[first_ray + places.x] = Ray(asked.origin, FAR, asked.bounce.xyz, slot);
    }
    if wanted.y {
        rays[first_ray + totals.x + places.y] = Ray(asked.origin, asked.distant.w, asked.distant.xyz, at(1u, slot));
    }
    if wanted.z {
        rays[first_ray + totals.x + totals.y + places.z] = Ray(asked.origin, asked.near.w, asked.near.xyz, at(2u, slot));
    }
}
