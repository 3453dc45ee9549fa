// A perfect mirror ball, traced sample by sample inside the box that holds it.

struct Ball {
    center: vec3f,
    radius: f32,
    cube: Shelved,
}

@group(1) @binding(0) var<storage> balls: array<Ball>;

// A ball has no relief to cast shadows of its own.
const PARALLAX: bool = false;
fn relief_shadow(toward_light: vec3f) -> f32 {
    return 1.0;
}

struct BallCorner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, sample) position: vec3f,
    @location(1) @interpolate(flat) ball: u32,
}

struct BallSample {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn place_ball(@builtin(vertex_index) index: u32, @builtin(instance_index) ball: u32) -> BallCorner {
    var square = array(vec2f(-1.0, -1.0), vec2f(1.0, -1.0), vec2f(1.0, 1.0), vec2f(-1.0, -1.0), vec2f(1.0, 1.0), vec2f(-1.0, 1.0));
    let side = select(vec3f(1.0, square[index % 6u]), vec3f(-1.0, square[index % 6u].yx), index >= 18u);
    var turned = array(side.xyz, side.zxy, side.yzx);
    let position = balls[ball].center + balls[ball].radius * turned[index / 6u % 3u];
    return BallCorner(viewpoint.clip * vec4f(position, 1.0), position, ball);
}

// The highlights of the sun and the lamps. A baked light has no shadow map to say whether it arrives.
fn ball_highlights(point: SurfacePoint) -> vec3f {
    var baked: BakedLight;
    baked.lightmapped = 1.0;
    let sunlit = sun_shadow(point, 0) * unbaked_share(baked, bake.sun_holders);
    var radiance = frame.sun_color * reflected(point, toward_sun()) * sunlit;
    let start = cluster_start(cluster_at(point.pixel, point.depth));
    for (var word = 0u; word * 32u < frame.lamp_count; word++) {
        for (var bits = clusters[start + word]; bits != 0u; bits &= bits - 1u) {
            radiance += lamp_light(lamps[word * 32u + firstTrailingBit(bits)], point, baked);
        }
    }
    return radiance;
}

@fragment
fn shade_ball(in: BallCorner) -> BallSample {
    let ball = balls[in.ball];
    let forward = -frame.orientation[2];
    let ray = mix(normalize(in.position), forward, frame.orthographic);
    let nearest = in.position + ray * dot(ball.center - in.position, ray);
    let inside = ball.radius * ball.radius - dot(nearest - ball.center, nearest - ball.center);

    var point: SurfacePoint;
    point.pixel = in.clip.xy;
    point.position = nearest - ray * sqrt(max(inside, 0.0));
    point.depth = dot(point.position, forward);
    point.toward_eye = -ray;
    point.normal = normalize(point.position - ball.center);
    point.smooth_normal = point.normal;
    point.face_normal = point.normal;
    point.reflectance = vec3f(1.0);
    point.roughness = 0.06;
    let mirror = cube_light(ball.cube, reflect(ray, point.normal), 0.0) + ball_highlights(point);
    let grey = vec3f(0.14 + 0.06 * point.normal.y + 0.1 * dot(point.normal, point.toward_eye));

    let terms = frame.depth_terms;
    let stored = (terms.y - point.depth * terms.w) / (point.depth * terms.z - terms.x);
    if inside < 0.0 || point.depth <= 0.0 || stored > 1.0 {
        discard;
    }
    let color = select(grey, min(mirror * frame.exposure, vec3f(6e4)), ball.cube.roughest > 0.0);
    return BallSample(vec4f(color, 1.0), stored);
}
