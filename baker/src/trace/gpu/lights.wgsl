// Aims at lights. It follows `estimator.rs`, `light_tree.rs` and `sky.rs`, which give the reasons.

struct LightNode {
    center: vec3f,
    radius: f32,
    axis: vec3f,
    narrowing: f32,
    power: vec2f,
    softening: f32,
    reach: f32,
    slack: f32,
    gain: f32,
    link: u32,
}

struct Lamp {
    position: vec3f,
    radius: f32,
    color: vec3f,
    range: f32,
    cone: vec3f,
    cone_offset: f32,
    lantern_min: vec3f,
    unity_falloff: u32,
    lantern_max: vec3f,
    direct: f32,
}

struct Sun {
    toward: vec3f,
    spread: f32,
    color: vec3f,
    direct: f32,
}

struct Glow {
    corner: vec3f,
    triangle: u32,
    edge_u: vec3f,
    area: f32,
    edge_v: vec3f,
}

struct Vertex {
    position: vec3f,
    normal: vec3f,
    face: vec3f,
    depth: u32,
}

struct Offer {
    light: vec3f,
    direction: vec3f,
    distance: f32,
}

const PI: f32 = 3.14159265;
const LEAF: u32 = 0x80000000u;
const GLOW: u32 = 0x40000000u;

@group(0) @binding(8) var<storage> light_nodes: array<LightNode>;
@group(0) @binding(9) var<storage> lamps: array<Lamp>;
@group(0) @binding(10) var<storage> suns: array<Sun>;
@group(0) @binding(11) var<storage> glows: array<Glow>;
@group(0) @binding(12) var<storage> sky: array<vec4f>;

fn luminance(light: vec3f) -> f32 {
    return dot(light, vec3f(0.2126, 0.7152, 0.0722));
}

fn largest(values: vec3f) -> f32 {
    return max(max(values.x, values.y), values.z);
}

fn lift(position: vec3f) -> f32 {
    return max(largest(abs(position)) * 4e-6, 1e-4);
}

fn disc(numbers: vec2f) -> vec2f {
    let angle = (numbers.y - 0.5) * 2.0 * PI;
    return vec2f(cos(angle), sin(angle)) * sqrt(numbers.x);
}

fn around(axis: vec3f, aside: vec2f, along: f32) -> vec3f {
    let sign = select(1.0, -1.0, axis.z < 0.0);
    let a = -1.0 / (sign + axis.z);
    let b = axis.x * axis.y * a;
    let first = vec3f(1.0 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x);
    let second = vec3f(b, sign + axis.y * axis.y * a, -axis.y);
    return first * aside.x + second * aside.y + axis * along;
}

fn sky_cell_at(direction: vec3f) -> u32 {
    let turn = atan2(direction.x, select(-direction.z, 1e-9, direction.z == 0.0)) / (2.0 * PI) + 0.5;
    let place = saturate(vec2f(turn, 0.5 - 0.5 * direction.y)) * vec2f(round.sky_size);
    let cell = min(vec2u(place), round.sky_size - 1u);
    return cell.y * round.sky_size.x + cell.x;
}

fn sky_odds_before(cell: u32) -> f32 {
    return select(sky[max(cell, 1u) - 1u].w, 0.0, cell == 0u);
}

fn sky_density(cell: u32) -> f32 {
    return (sky[cell].w - sky_odds_before(cell)) * f32(round.sky_size.x * round.sky_size.y) / (4.0 * PI);
}

fn sky_light(vertex: Vertex, numbers: vec2f, total: f32) -> Offer {
    var cell = 0u;
    for (var span = round.sky_size.x * round.sky_size.y / 2u; span > 0u; span /= 2u) {
        cell += select(0u, span, sky[cell + span - 1u].w <= numbers.x);
    }
    let before = sky_odds_before(cell);
    let within = (numbers.x - before) / max(sky[cell].w - before, 1e-12);
    let corner = vec2f(vec2u(cell % round.sky_size.x, cell / round.sky_size.x));
    let place = (corner + vec2f(numbers.y, within)) / vec2f(round.sky_size);
    let height = 1.0 - 2.0 * place.y;
    let turned = disc(vec2f(max(1.0 - height * height, 0.0), place.x));
    let direction = vec3f(turned.y, height, -turned.x);
    let cosine = max(dot(direction, vertex.normal), 0.0);
    let densities = round.sky_share * sky_density(cell) + cosine / PI + 1e-12;
    return Offer(sky[cell].rgb * (cosine * round.sky_share * total / (round.sky_heat * densities)), direction, FAR);
}

fn sun_weight(sun: Sun, vertex: Vertex) -> f32 {
    let baked = select(1.0, sun.direct, vertex.depth == 0u);
    return baked * luminance(sun.color) * max(dot(sun.toward, vertex.normal) + sun.spread, 0.0);
}

fn distant_light(vertex: Vertex, sequence: Sequence) -> Offer {
    var total = round.sky_heat;
    for (var index = 0u; index < round.suns; index++) {
        total += sun_weight(suns[index], vertex);
    }
    if total <= 0.0 {
        return Offer();
    }
    let numbers = pair(sequence, vertex.depth, DRAW_DISTANT);
    var left = numbers.x * total;
    for (var index = 0u; index < round.suns; index++) {
        let sun = suns[index];
        let weight = sun_weight(sun, vertex);
        if left < weight {
            let leaning = around(sun.toward, disc(vec2f(left / weight, numbers.y)) * sun.spread, 1.0);
            let cosine = max(dot(leaning, vertex.normal), 0.0);
            return Offer(sun.color * (cosine * total / weight), normalize(leaning), FAR);
        }
        left -= weight;
    }
    if left >= round.sky_heat {
        return Offer();
    }
    return sky_light(vertex, vec2f(left / round.sky_heat, numbers.y), total);
}

fn importance(node: LightNode, vertex: Vertex) -> f32 {
    let outward = vertex.position - node.center;
    let squared = max(dot(outward, outward), 1e-12);
    let inverse = inverseSqrt(squared);
    let facing = (node.radius - dot(outward, vertex.normal)) * inverse;
    let along = dot(outward, node.axis);
    let aside = sqrt(max(squared - along * along, 0.0));
    let inside = (along - aside * node.narrowing + node.slack) * node.gain * inverse;
    let power = select(node.power.y, node.power.x, vertex.depth == 0u);
    let reaching = select(0.0, power, squared < node.reach * node.reach);
    return reaching * saturate(facing) * saturate(inside) / (squared + node.softening);
}

fn lamp_light(lamp: Lamp, vertex: Vertex, numbers: vec2f) -> Offer {
    let offset = lamp.position - vertex.position;
    let squared = max(dot(offset, offset), 1e-4);
    let toward = offset * inverseSqrt(squared);
    let reach = min(squared / (lamp.range * lamp.range), 1.0);
    let fade = 1.0 - reach * reach * reach * reach;
    let cone = saturate(lamp.cone_offset - dot(lamp.cone, toward));
    let weakening = select(1.0 + 25.0 * reach, squared, lamp.unity_falloff == 0u);
    let baked = select(1.0, lamp.direct, vertex.depth == 0u);
    let cosine = max(dot(toward, vertex.normal), 0.0);

    let radius = min(lamp.radius, 0.9 * max(dot(offset, vertex.face), 0.0));
    let aim = offset + around(toward, disc(numbers) * radius, 0.0);
    let distance = max(length(aim), 1e-6);
    let walls = select(lamp.lantern_max, -lamp.lantern_min, toward > vec3f(0.0));
    var housed = -largest(-walls / max(abs(toward), vec3f(1e-6)));
    housed += select(0.0, radius, housed > 0.0);
    let light = lamp.color * (baked * cosine * fade * fade * cone * cone / weakening);
    return Offer(light, aim / distance, max(distance - housed - lift(lamp.position), 0.0));
}

fn glow_light(glow: Glow, vertex: Vertex, numbers: vec2f) -> Offer {
    let weights = sqrt(numbers.x) * vec2f(1.0 - numbers.y, numbers.y);
    let point = glow.corner + glow.edge_u * weights.x + glow.edge_v * weights.y;
    let facet = facets[glow.triangle];
    let side = select(1.0, -1.0, dot(facet.normal, vertex.position - point) < 0.0);
    let offset = point + facet.normal * (side * lift(point)) - vertex.position;
    let squared = max(dot(offset, offset), 1e-12);
    let direction = offset * inverseSqrt(squared);
    let shines = (side > 0.0 || is_two_sided(facet)) && is_solid(facet, weights);
    let leaving = select(0.0, abs(dot(facet.normal, direction)), shines);
    let both = max(dot(direction, vertex.normal), 0.0) * leaving;
    let densities = facet.picked * squared + both / PI + 1e-20;
    let light = emission(facet, weights) * (both * facet.picked * glow.area / densities);
    return Offer(light, direction, sqrt(squared) * 0.9999);
}

fn near_light(vertex: Vertex, sequence: Sequence, choice: f32) -> Offer {
    if round.light_nodes == 0u {
        return Offer();
    }
    var number = choice;
    var odds = 1.0;
    var link = light_nodes[0].link;
    while (link & LEAF) == 0u {
        let left = light_nodes[link];
        let right = light_nodes[link + 1u];
        let for_left = importance(left, vertex);
        let for_right = importance(right, vertex);
        if for_left + for_right <= 0.0 {
            return Offer();
        }
        let share = select(for_left / (for_left + for_right), 1.0, for_right == 0.0);
        let goes_left = number < share;
        let span = select(1.0 - share, share, goes_left);
        link = select(right.link, left.link, goes_left);
        number = min((number - select(share, 0.0, goes_left)) / span, 0.9999999);
        odds *= span;
    }
    let numbers = pair(sequence, vertex.depth, DRAW_LAMP);
    var offer: Offer;
    if (link & GLOW) == 0u {
        offer = lamp_light(lamps[link & (GLOW - 1u)], vertex, numbers);
    } else {
        offer = glow_light(glows[link & (GLOW - 1u)], vertex, numbers);
    }
    offer.light /= odds;
    return offer;
}
