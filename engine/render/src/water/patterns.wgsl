// What is too fine for the mesh: ripples, the rings round bodies, foam, and the net of light on the bed.
//
// A software adapter skips a loop of no turns but never a branch, so what may be absent is in a loop.

fn hashed(cell: vec2f) -> vec2f {
    let bits = bitcast<vec2u>(vec2i(cell)) * vec2u(1597334673u, 3812015801u);
    var mixed = bits.x ^ bits.y;
    mixed = (mixed ^ (mixed >> 15u)) * 2246822519u;
    return vec2f(vec2u(mixed >> 16u, mixed & 0xffffu)) / 65536.0;
}

// Smooth, from 0 to 1.
fn noise(place: vec2f) -> f32 {
    let cell = floor(place);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), place - cell);
    let near = mix(hashed(cell).x, hashed(cell + vec2f(1.0, 0.0)).x, share.x);
    let far = mix(hashed(cell + vec2f(0.0, 1.0)).x, hashed(cell + 1.0).x, share.x);
    return mix(near, far, share.y);
}

// The angle now of what turns at about this many radians a second, and a whole number of times a loop.
fn angle_now(rate: f32) -> f32 {
    return fract(round(rate * LOOP_SECONDS / (2.0 * PI)) * moment.time / LOOP_SECONDS) * 2.0 * PI;
}

// A current that varies would shear a pattern without end. So there are two, and each starts over
// while the other shows.
struct Drift {
    first: vec2f,
    second: vec2f,
    // The second's.
    share: f32,
}

fn drifted(place: vec2f, flow: vec2f) -> Drift {
    let ages = fract(moment.time / 2.0 + vec2f(0.25, 0.75)) - 0.5;
    return Drift(place - flow * 2.0 * ages.x, place - flow * 2.0 * ages.y, abs(2.0 * ages.x));
}

struct Chop {
    slope: vec2f,
    lost: f32,
}

const CHOP_WAVES: i32 = 14;
// Octaves from one of them to the next.
const CHOP_STEP: f32 = 0.36;

// The waves are rungs of one ladder, and the length only says which count, so it can vary over a
// surface. Each bends those after it, and is turned by the golden angle, so that nothing repeats.
fn chop(drift: Drift, look: Look, footprint: f32) -> Chop {
    let start = log2(PI / max(look.chop_length, 0.05)) / CHOP_STEP - 1.0;
    let first = ceil(start);
    var heading = vec2f(cos(first * 2.39996323), sin(first * 2.39996323));
    var number = exp2(first * CHOP_STEP);
    var places = vec4f(drift.first, drift.second);
    var slopes = vec4f(0.0);
    var lost = 0.0;
    for (var index = 0; index < select(0, CHOP_WAVES, look.chop > 0.0); index++) {
        let rung = first + f32(index);
        let rank = rung - start;
        let weight = saturate(rank / 2.0) * saturate((f32(CHOP_WAVES) - rank) / 3.0);
        let kept = saturate(1.7 - 0.7 * number * footprint);
        let angles = vec2f(dot(places.xy, heading), dot(places.zw, heading)) * number + rung * rung * 1.7 - angle_now(1.7 * sqrt(number));
        let steep = cos(angles) * (1.0 + 0.6 * sin(angles)) * weight;
        slopes += heading.xyxy * steep.xxyy * kept;
        places -= (heading.xyxy * 0.25 + vec2f(-heading.y, heading.x).xyxy * 0.2) * steep.xxyy / number;
        lost += 0.5 * weight * weight * (1.0 - kept);
        heading = mat2x2f(-0.737369, 0.67549, -0.67549, -0.737369) * heading;
        number *= exp2(CHOP_STEP);
    }
    let strength = 0.05 * pow(max(look.chop, 1e-6), 0.75);
    return Chop(mix(slopes.xy, slopes.zw, drift.share) * strength, lost * strength * strength);
}

// The slope of the rings that bodies have made, then how much they churn the water.
fn rings(position: vec3f, flow: vec2f, footprint: f32) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; index < moment.ring_count; index++) {
        let ring = moment.rings[index];
        let offset = position.xz - ring.position.xz - flow * ring.seconds;
        let distance = max(length(offset), 1e-3);
        let width = 0.15 + 0.5 * ring.age;
        let inside = (0.6 * ring.radius + 1.1 * ring.seconds - distance) / width;
        let fade = (1.0 - ring.age) * (1.0 - ring.age) * saturate(2.0 - abs(position.y - ring.position.y));
        let height = (0.35 + 0.65 * ring.strength) * fade * exp(-inside * inside) * saturate(2.0 - 6.0 * footprint / width);
        let churn = ring.strength * saturate(1.0 - 2.5 * ring.age) * fade * saturate(inside + 0.5);
        sum += vec3f(offset / distance * (0.55 * height * sin(inside * 6.0)), churn);
    }
    return sum;
}

// How far a place is from the walls between cells that are about 1 across, and that sway with `angle`.
fn wall_distance(place: vec2f, angle: f32) -> f32 {
    let bent = place + 0.17 * sin(place.yx * 2.9 + angle) + 0.09 * sin(place.yx * vec2f(5.3, 6.1) - 2.0 * angle);
    let cell = floor(bent);
    var nearest = vec2f(8.0);
    for (var index = 0; index < 9; index++) {
        let other = cell + vec2f(vec2i(index % 3, index / 3) - 1);
        let offset = other + 0.1 + 0.8 * hashed(other) - bent;
        let squared = dot(offset, offset);
        nearest = vec2f(min(nearest.x, squared), max(nearest.x, min(nearest.y, squared)));
    }
    return sqrt(nearest.y) - sqrt(nearest.x);
}

// The share that foam covers. It is lace where there is little, and closes up toward an `amount` of 1.
fn foam(drift: Drift, amount: f32, size: f32, footprint: f32) -> f32 {
    var froth = 0.0;
    for (var layer = 0; layer < select(0, 2, amount > 0.0); layer++) {
        let place = select(drift.first, drift.second, layer == 1) / size;
        let lace = 1.0 - saturate(1.6 * wall_distance(place, angle_now(0.5)));
        let texture = 0.36 * lace + 0.42 * noise(place * 0.4) + 0.22 * noise(place * 4.3);
        froth += texture * select(1.0 - drift.share, drift.share, layer == 1);
    }
    let sharp = smoothstep(0.0, 0.55, froth - 0.95 + amount);
    return mix(sharp, amount * amount * amount * 0.9, saturate(footprint / size * 2.0 - 0.3));
}

// What the light on a point of the bed, `depth` metres down, is multiplied by. Its mean is about 1.
fn caustics(position: vec3f, depth: f32, look: Look, footprint: f32) -> vec3f {
    let sun = toward_sun();
    let size = 0.55;
    let strength = look.caustics * smoothstep(0.0, 0.35, depth) * exp(-0.12 * depth) * saturate(1.3 - 3.0 * footprint / size);
    // Where the light came through the surface. The second term keeps a wall's net from being stripes.
    let entry = position.xz + moment.eye.xz + (sun.xz * 0.6 + vec2f(0.35, 0.45)) * depth;
    var net = vec3f(0.0);
    for (var layer = 0; layer < select(0, 2, strength > 0.01); layer++) {
        let side = f32(2 * layer - 1);
        let sway = vec2f(sin(angle_now(0.37)), cos(angle_now(0.29))) * side;
        let away = wall_distance(entry / (size * (1.0 + 0.2 * side)) + sway + 17.0 * side, angle_now(1.3) * side);
        let widths = (0.085 + 0.015 * depth + footprint / size) * (1.0 + look.dispersion * vec3f(0.6, 0.0, -0.5));
        net += exp(-away / widths) * (0.085 / widths);
    }
    // Without the sun, other lights make a fainter net.
    var share = 0.3 * f32(strength > 0.01);
    for (var turn = 0; turn < i32(SUN && strength > 0.01); turn++) {
        var point: SurfacePoint;
        point.position = position + vec3f(0.0, 0.05, 0.0);
        point.smooth_normal = sun;
        point.face_normal = sun;
        share = mix(0.12, 1.0, sun_shadow(point, 0) * saturate(sun.y * 4.0) * saturate(frame.sun_color.g));
    }
    return max(1.0 + strength * share * (0.55 * net + 0.6 * net * net - 0.4), vec3f(0.2));
}
