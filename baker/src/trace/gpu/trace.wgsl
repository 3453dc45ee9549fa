// Answers the queue's rays from the compressed eight-wide tree of `nodes.rs`.
//
// A lane that finishes takes the next ray. Ballots only decide when a lane waits, never the order
// in which it visits the tree, so an answer does not depend on the rays beside it.

struct Node {
    origin: vec3f,
    // Three bits for each slot's triangles, and above them a bit for each slot that is a node.
    holds: u32,
    first_node: u32,
    first_triangle: u32,
    steps_xy: u32,
    step_z: f32,
    // For each axis, a byte for each slot: eight low planes, then eight high.
    x: vec4u,
    y: vec4u,
    z: vec4u,
}

struct Triangle {
    corner: vec3f,
    index: u32,
    edge_u: vec3f,
    has_holes: u32,
    edge_v: vec3f,
}

// As whole vectors, since a driver loads a structure's members one by one.
@group(0) @binding(6) var<storage> nodes: array<array<vec4u, 5>>;
@group(0) @binding(7) var<storage> triangles: array<array<vec4u, 3>>;

const LANES: u32 = 64u;
// One less than `Wide::MOST_DEPTH`. Deeper stacks would leave room for fewer groups at once.
const DEPTH: u32 = 13u;
// `RAYS_PER_LANE` in `mod.rs`: a lane takes at least this many, if there are any left.
const RAYS_PER_LANE: u32 = 4u;
// Steps after which a lane takes no more. Mesa's software device cuts a lane off at 65,535.
const LIFETIME: u32 = 4096u;
// The lanes, in 32nds of a subgroup, that must be idle before they take rays.
const REFILL: u32 = 6u;
// Triangles overlap by this share, so that no ray slips between two.
const OVERLAP: f32 = 4e-6;

fn node_at(index: u32) -> Node {
    let a = nodes[index][0];
    let b = nodes[index][1];
    return Node(bitcast<vec3f>(a.xyz), a.w, b.x, b.y, b.z, bitcast<f32>(b.w), nodes[index][2], nodes[index][3], nodes[index][4]);
}

fn triangle_at(index: u32) -> Triangle {
    let a = triangles[index][0];
    let b = triangles[index][1];
    let c = triangles[index][2];
    return Triangle(bitcast<vec3f>(a.xyz), a.w, bitcast<vec3f>(b.xyz), b.w, bitcast<vec3f>(c.xyz));
}

fn lanes_that(holds: bool) -> u32 {
    let ballot = subgroupBallot(holds);
    return countOneBits(ballot.x) + countOneBits(ballot.y);
}

// Each byte plus 1024. Going through half floats keeps off the slow unit that converts integers.
const BIAS: f32 = 1024.0;
fn planes(bytes: u32) -> vec4f {
    let even = unpack2x16float((bytes & 0x00ff00ffu) | 0x64006400u);
    let odd = unpack2x16float(((bytes >> 8u) & 0x00ff00ffu) | 0x64006400u);
    return vec4f(even.x, odd.x, even.y, odd.y);
}

// The bits of `holds` for those of four slots that the ray enters.
fn enter(near: vec3u, far: vec3u, step: vec3f, start: vec3f, reach: f32, bits: vec4u) -> u32 {
    let near_x = bitcast<vec4i>(planes(near.x) * step.x + start.x);
    let near_y = bitcast<vec4i>(planes(near.y) * step.y + start.y);
    let near_z = bitcast<vec4i>(planes(near.z) * step.z + start.z);
    let far_x = bitcast<vec4i>(planes(far.x) * step.x + start.x);
    let far_y = bitcast<vec4i>(planes(far.y) * step.y + start.y);
    let far_z = bitcast<vec4i>(planes(far.z) * step.z + start.z);
    // Floats that matter here are positive, so they order as integers, whose three-way extremes are one step.
    let enters = max(max(max(near_x, near_y), near_z), vec4i(0));
    let leaves = min(min(min(far_x, far_y), far_z), vec4i(bitcast<i32>(reach)));
    let hit = select(vec4u(0u), bits, enters <= leaves);
    return hit.x | hit.y | hit.z | hit.w;
}

// Moves the top eight bits so that the highest is the nearest slot for a ray of this octant.
fn nearest_first(slots: u32, octant: u32) -> u32 {
    var bits = slots;
    bits = select(bits, ((bits & 0x55000000u) << 1u) | ((bits >> 1u) & 0x55000000u), (octant & 1u) != 0u);
    bits = select(bits, ((bits & 0x33000000u) << 2u) | ((bits >> 2u) & 0x33000000u), (octant & 2u) != 0u);
    return select(bits, (bits << 4u) | ((bits >> 4u) & 0x0f000000u), (octant & 4u) != 0u);
}

const SLOTS_LOW: vec4u = vec4u(0x01000007u, 0x02000038u, 0x040001c0u, 0x08000e00u);
const SLOTS_HIGH: vec4u = vec4u(0x10007000u, 0x20038000u, 0x401c0000u, 0x80e00000u);

var<workgroup> stacks: array<array<vec2u, LANES>, DEPTH>;

@compute @workgroup_size(LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
    let asked = atomicLoad(&tallies[round.tally].asked);
    let width = lanes_that(true);
    var height = 0u;
    var ray: Ray;
    var inverse: vec3f;
    var octant = 0u;
    var found = MISSED;
    var weights: vec2f;
    // The first of some sibling nodes; then the top eight bits for those to visit, and the low eight for all.
    var siblings = vec2u(0u);
    // The first of a node's triangles, the bits of those to test, and the bits of all.
    var leaves = vec3u(0u);
    var busy = false;
    var taken = 0u;
    var retired = false;

    for (var steps = 0u; ; steps++) {
        let working = lanes_that(busy);
        if (width - working) * 32u >= REFILL * width && !busy && !retired {
            retired = steps > LIFETIME && taken >= RAYS_PER_LANE;
            if !retired {
                let index = atomicAdd(&tallies[round.tally].taken, 1u);
                retired = index >= asked;
                if !retired {
                    ray = rays[index];
                    let forward = ray.direction >= vec3f(0.0);
                    inverse = select(vec3f(-1.0), vec3f(1.0), forward) / max(abs(ray.direction), vec3f(1e-12));
                    octant = select(0u, 1u, forward.x) | select(0u, 2u, forward.y) | select(0u, 4u, forward.z);
                    siblings = vec2u(0u, 0x80000000u);
                    found = MISSED;
                    busy = true;
                    taken++;
                }
            }
        }
        if lanes_that(!retired) == 0u {
            break;
        }

        if busy && leaves.y == 0u {
            let bit = firstLeadingBit(siblings.y);
            siblings.y ^= 1u << bit;
            let slot = (bit - 24u) ^ octant;
            let node = node_at(siblings.x + countOneBits(siblings.y & ((1u << slot) - 1u)));
            if siblings.y > 0x00ffffffu {
                stacks[height][lane] = siblings;
                height++;
            }
            let sizes = vec3f(bitcast<f32>(node.steps_xy & 0xffff0000u), bitcast<f32>(node.steps_xy << 16u), node.step_z);
            let step = sizes * inverse;
            let start = (node.origin - ray.origin) * inverse - BIAS * step;
            let x = select(node.x.zwxy, node.x, inverse.x > 0.0);
            let y = select(node.y.zwxy, node.y, inverse.y > 0.0);
            let z = select(node.z.zwxy, node.z, inverse.z > 0.0);
            let low = enter(vec3u(x.x, y.x, z.x), vec3u(x.z, y.z, z.z), step, start, ray.reach, SLOTS_LOW);
            let high = enter(vec3u(x.y, y.y, z.y), vec3u(x.w, y.w, z.w), step, start, ray.reach, SLOTS_HIGH);
            let entered = (low | high) & node.holds;
            siblings = vec2u(node.first_node, nearest_first(entered & 0xff000000u, octant) | (node.holds >> 24u));
            leaves = vec3u(node.first_triangle, entered & 0x00ffffffu, node.holds);
        }

        if leaves.y != 0u {
            let rest = leaves.y & (leaves.y - 1u);
            let triangle = triangle_at(leaves.x + countOneBits(leaves.z & ((leaves.y ^ rest) - 1u)));
            leaves.y = rest;
            let across = cross(ray.direction, triangle.edge_v);
            let scale = 1.0 / dot(triangle.edge_u, across);
            let offset = ray.origin - triangle.corner;
            let along = cross(offset, triangle.edge_u);
            let at = vec2f(dot(offset, across), dot(ray.direction, along)) * scale;
            let distance = dot(triangle.edge_v, along) * scale;
            let inside = (at.x >= -OVERLAP) & (at.y >= -OVERLAP) & (at.x + at.y <= 1.0 + OVERLAP);
            if inside & (distance > 0.0) & (distance < ray.reach) {
                if triangle.has_holes == 0u || is_solid(facets[triangle.index], at) {
                    ray.reach = distance;
                    found = triangle.index;
                    weights = at;
                    if ray.answer >= round.capacity {
                        leaves.y = 0u;
                        siblings.y = 0u;
                        height = 0u;
                    }
                }
            }
        }

        if busy && leaves.y == 0u && siblings.y <= 0x00ffffffu {
            if height == 0u {
                answers[ray.answer] = Answer(ray.reach, found, weights);
                busy = false;
            } else {
                height--;
                siblings = stacks[height][lane];
            }
        }
    }
}
