// An endless grid, laid over the finished picture wherever no surface stands before its plane.

const DECADES: u32 = 6u;

struct Grid {
    // The plane's two directions and its normal, in view space. In w, the eye's coordinate along each.
    across: vec4f,
    along: vec4f,
    normal: vec4f,
    // Of the axis that runs across, and of the one that runs along.
    across_color: vec3f,
    line_width: f32,
    along_color: vec3f,
    // Cells of this many line widths are not drawn yet.
    smallest_cell: f32,
    // For each decade, the eye's place within its cell, then the spacing.
    decades: array<vec4f, DECADES>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var depths: texture_depth_multisampled_2d;
@group(0) @binding(3) var radiance: texture_multisampled_2d<f32>;

// An orthographic depth is stored in steps of 0.6 mm.
const ORTHOGRAPHIC_SLACK: f32 = 0.004;

// One if the plane is seen at this sample. A surface that lies in the plane does not hide it.
fn is_clear(pixel: vec2f, sample: i32, offset: vec2f, side: f32) -> f32 {
    let stored = textureLoad(depths, vec2i(pixel), sample);
    let depth = view_depth(stored);
    let height = dot(view_position(pixel + offset, depth), grid.normal.xyz) + grid.normal.w;
    let pixel_size = 2.0 * frame.half_extent.y / frame.size.y * mix(depth, 1.0, frame.orthographic);
    let slack = 0.25 * pixel_size + ORTHOGRAPHIC_SLACK * frame.orthographic;
    return f32(stored == 0.0 || height * side <= slack);
}

fn coverage(pixels_away: vec2f, width: f32) -> vec2f {
    return saturate(0.5 * max(width, 1.0) + 0.5 - pixels_away) * min(width, 1.0);
}

@fragment
fn draw_grid(@builtin(position) fragment: vec4f) -> @location(0) vec4f {
    let pixel = fragment.xy;
    let start = view_position(pixel, 0.0);
    let direction = view_position(pixel, 1.0) - start;
    let slope = dot(direction, grid.normal.xyz);
    let side = select(1.0, -1.0, slope > 0.0);
    let reach = (dot(start, grid.normal.xyz) + grid.normal.w) * side / max(abs(slope), 1e-6);
    let hit = start + direction * reach;

    // Measured from the eye, so that it is as exact far from the origin as near it.
    let offset = vec2f(dot(hit, grid.across.xyz), dot(hit, grid.along.xyz));
    let right = dpdx(offset);
    let down = dpdy(offset);
    let footprint = max(sqrt(right * right + down * down), vec2f(1e-9));

    // A line's strength follows only from the size of its cells here, so no zoom makes one jump.
    var lines = 0.0;
    for (var index = 0u; index < DECADES; index++) {
        let decade = grid.decades[index];
        let cell = decade.z / footprint;
        let pixels_away = abs(fract((decade.xy + offset) / decade.z + 0.5) - 0.5) * cell;
        let roomy = cell / (grid.smallest_cell * max(grid.line_width, 1.0));
        let strength = saturate(log2(sqrt(roomy.x * roomy.y)) / log2(100.0));
        let drawn = coverage(pixels_away, grid.line_width) * smoothstep(vec2f(0.5), vec2f(2.5), roomy);
        lines = max(lines, max(drawn.x, drawn.y) * strength);
    }

    // Dark lines on a bright ground, and bright lines on a dark one.
    let ground = dot(textureLoad(radiance, vec2i(pixel), 0).rgb, vec3f(0.21, 0.72, 0.07));
    var color = select(vec4f(0.3, 0.3, 0.3, 0.5), vec4f(0.0, 0.0, 0.0, 0.75), ground > 0.15) * lines;
    let place = vec2f(grid.across.w, grid.along.w) + offset;
    let axes = coverage(abs(place) / footprint, 1.5 * grid.line_width);
    color = mix(color, vec4f(grid.along_color, 1.0), axes.x);
    color = mix(color, vec4f(grid.across_color, 1.0), axes.y);

    // The offsets are where the four samples lie in a pixel.
    let clear = is_clear(pixel, 0, vec2f(-0.125, -0.375), side) + is_clear(pixel, 1, vec2f(0.375, -0.125), side)
        + is_clear(pixel, 2, vec2f(-0.375, 0.125), side) + is_clear(pixel, 3, vec2f(0.125, 0.375), side);
    let horizon = smoothstep(0.005, 0.08, abs(slope) / length(direction));
    return color * 0.25 * clear * horizon * max(f32(reach > 0.0), frame.orthographic);
}
