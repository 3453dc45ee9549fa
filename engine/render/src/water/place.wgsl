// Places the vertices of a zone's patches and of a volume's triangles, on one grid of 16 by 16 cells.

const CELLS: u32 = 16u;

struct Placed {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // Where it rests: from the zone's corner, or for a volume in the world.
    @location(1) rest: vec2f,
    // Without the waves.
    @location(2) normal: vec3f,
    @location(3) cell: vec2f,
    @location(4) @interpolate(flat) look: u32,
}

fn grid_point(vertex: u32) -> vec2u {
    return vec2u(vertex % (CELLS + 1u), vertex / (CELLS + 1u));
}

// A coarse cell may hold a river and have its corners on land. They take the nearest water's level.
fn level_near(place: vec2f, is_needed: bool, otherwise: f32) -> f32 {
    let middle = place / basin.grid.metres_per_texel;
    var sum = 0.0;
    var count = 0.0;
    for (var ring = select(7, 1, is_needed); ring < 7 && count == 0.0; ring++) {
        let radius = f32(ring) * (1.0 + 0.35 * f32(ring));
        var way = vec2f(radius, 0.0);
        for (var turn = 0; turn < 8; turn++) {
            let texel = field_texel(vec2i(floor(middle + way)));
            sum += level_of(texel);
            count += f32(body_of(texel) != 0u);
            way = vec2f(way.x - way.y, way.x + way.y) * 0.70710678;
        }
    }
    return select(otherwise, sum / max(count, 1.0), count > 0.0);
}

// `square` is its corner and the side of its cells, in the finest cells, then a height for dry vertices.
// `band` is where it starts to morph and one over the metres that this takes, then the least blur.
@vertex
fn place_patch(@builtin(vertex_index) vertex: u32, @location(0) square: vec4f, @location(1) band: vec3f) -> Placed {
    let point = grid_point(vertex);
    let unmorphed = basin.corner.xz + (square.xy + vec2f(point) * square.z) * basin.cell;
    let morph = saturate((length(vec3f(unmorphed, basin.gap)) - band.x) * band.y);
    let steps = square.xy + (vec2f(point) - vec2f(point & vec2u(1u)) * morph) * square.z;

    // From here on all follows from the place alone, so that two levels agree where they meet.
    let place = min(steps * basin.cell, basin.grid.extent);
    let flat = basin.corner.xz + place;
    let rest = rest_at(place);
    let is_known = rest.body != 0u;
    let level = level_near(place, !is_known, select(square.w, rest.level, is_known));
    let blur = max(length(vec3f(flat, basin.gap)) / 64.0 * f32(band.z == 0.0), band.z);
    let particle = surface(flat + moment.eye.xz, rest.swell * f32(is_known), blur);

    var out: Placed;
    out.position = vec3f(flat.x, basin.corner.y + level, flat.y) + particle.displacement;
    out.clip = project(out.position);
    out.rest = place;
    out.normal = normalize(vec3f(-rest.slope.x, 1.0, -rest.slope.y) * vec3f(f32(is_known), 1.0, f32(is_known)));
    out.cell = vec2f(point);
    return out;
}

struct Facet {
    @location(0) a: vec3f,
    @location(1) b: vec3f,
    @location(2) c: vec3f,
    @location(3) normal_a: vec3f,
    @location(4) normal_b: vec3f,
    @location(5) normal_c: vec3f,
    @location(6) look: u32,
    @location(7) is_divided: u32,
}

// A volume's vertices only rise and fall, by less toward its bottom, so its sides stay where they are.
@vertex
fn place_facet(@builtin(vertex_index) vertex: u32, facet: Facet) -> Placed {
    let point = vec2f(grid_point(vertex)) / f32(CELLS);
    let weights = vec3f(1.0 - point.x - point.y, point.yx);
    let look = looks[facet.look];
    var out: Placed;
    out.position = mat3x3f(facet.a, facet.b, facet.c) * weights;
    out.rest = out.position.xz + moment.eye.xz;
    for (var turn = 0u; turn < facet.is_divided; turn++) {
        let place = out.rest;
        for (var step = 0; step < 2; step++) {
            out.rest = place - surface(out.rest, look.swell, 0.0).displacement.xz;
        }
        let share = 1.0 - (look.top - out.position.y) / max(look.top - look.bottom, 0.01);
        out.position.y += surface(out.rest, look.swell, 0.0).displacement.y * select(1.0, saturate(share), look.top > look.bottom);
    }
    out.clip = project(out.position);
    out.normal = mat3x3f(facet.normal_a, facet.normal_b, facet.normal_c) * weights;
    out.cell = point * select(1.0, f32(CELLS), facet.is_divided != 0u);
    out.look = facet.look;
    return out;
}

@fragment
fn mark_exit(in: Placed) -> @builtin(frag_depth) f32 {
    return stored_exit(-dot(in.position, frame.orientation[2]));
}
