// Draws terrain: blends its four layers at a pixel, and hands that to what lights any surface.

// A bit for each layer whose repeats are shuffled.
override SHUFFLED_LAYERS: u32 = 0u;

struct Layers {
    materials: array<Material, 4>,
    tilings: vec4f,
}

// A layer has three pictures. The first ten of the twelve lie where a material's do.
@group(1) @binding(17) var last_normal_map: texture_2d<f32>;
@group(1) @binding(18) var last_metallic_roughness_map: texture_2d<f32>;
@group(1) @binding(19) var<uniform> layers: Layers;

struct GroundVaryings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    // In metres along the terrain's own axes, which follow.
    @location(2) own_position: vec3f,
    @location(3) @interpolate(flat) own_x: vec3f,
    @location(4) @interpolate(flat) own_y: vec3f,
    @location(5) @interpolate(flat) own_z: vec3f,
    @location(6) @interpolate(perspective, centroid) weights: vec4f,
    @location(7) @interpolate(perspective, centroid) texel: vec2f,
    @location(8) even_texel: vec2f,
    @location(9) @interpolate(flat) texel_limits: vec4f,
    @location(10) @interpolate(flat) baked: vec3f,
}

@vertex
fn place_ground(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(4) weights: vec4f,
    @location(11) chart_uv: vec2f,
    @location(12) plot: u32,
    instance: Instance,
) -> GroundVaryings {
    let axes = axes_of(instance);
    let cofactors = cofactors_of(axes);
    let charted = place_in_chart(plot, 0u, chart_uv);

    var out: GroundVaryings;
    out.position = place(instance, position);
    out.clip = project(out.position);
    out.normal = unit(cofactors * normal) * select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    out.own_position = position * vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
    out.own_x = unit(axes[0]);
    out.own_y = unit(axes[1]);
    out.own_z = unit(axes[2]);
    out.weights = weights;
    out.texel = charted.texel;
    out.even_texel = charted.texel;
    out.texel_limits = charted.limits;
    out.baked = vec3f(charted.layer, charted.target_density, f32((instance.flags & DARK) == 0u));
    return out;
}

// A pixel of ground, in the terrain's frame.
struct Spot {
    position: vec3f,
    along_x: vec3f,
    along_y: vec3f,
    normal: vec3f,
    weights: vec4f,
    // How much of a picture is thrown on it along each axis.
    throws: vec3f,
}

// What the layers have given so far, each times its weight.
struct Coats {
    color: vec3f,
    lean: vec3f,
    emission: vec3f,
    roughness: f32,
    metallic: f32,
    weight: f32,
}

fn read_layer(map: texture_2d<f32>, is_shuffled: bool, uv: vec2f, along_x: vec2f, along_y: vec2f) -> vec4f {
    if is_shuffled {
        return read_shuffled(map, base_color_sampler, uv, along_x, along_y);
    }
    return textureSampleGrad(map, base_color_sampler, uv, along_x, along_y);
}

fn with_layer(under: Coats, spot: Spot, index: u32, colors: texture_2d<f32>, normals: texture_2d<f32>, packed: texture_2d<f32>) -> Coats {
    let is_shuffled = ((SHUFFLED_LAYERS >> index) & 1u) != 0u;
    let mapping = layers.materials[index].mappings[0];
    let shows = (spot.throws > vec3f(0.0)) & vec3(spot.weights[index] > 0.002);
    var sum = under;
    // A loop over just the axes that show, since a software adapter runs both sides of a branch.
    for (var left = dot(vec3u(shows), vec3u(1u, 2u, 4u)); left != 0u; left &= left - 1u) {
        let axis = vec3f(vec3u(firstTrailingBit(left)) == vec3u(0u, 1u, 2u));
        let facing = axis * sign(spot.normal);
        let right = box_tangent(facing);
        let up = cross(facing, right);
        let flatten = transpose(mat2x3f(right, -up)) * (1.0 / layers.tilings[index]);
        let uv = mapped(mapping, flatten * spot.position);
        let turn = transpose(mat2x2f(mapping.row_u.xy, mapping.row_v.xy));
        let along_x = turn * (flatten * spot.along_x);
        let along_y = turn * (flatten * spot.along_y);

        var weight = spot.weights[index] * dot(spot.throws, axis);
        var color = vec3f(1.0);
        var numbers = vec4f(1.0);
        var slope = vec2f(0.0);
        if COLOR_MAP {
            color = read_layer(colors, is_shuffled, uv, along_x, along_y).rgb;
            // What is light in a picture mostly stands proud, so it is the first to show through
            // another layer, and borders follow stones and tufts.
            let height = (baked_luminance(color) + 0.01) / (baked_luminance(mean_of(colors).rgb) + 0.01);
            weight *= pow(clamp(height, 0.5, 2.0), 4.0);
        }
        if DETAIL_MAPS {
            numbers = read_layer(packed, is_shuffled, uv, along_x, along_y);
            let bump = read_layer(normals, is_shuffled, uv, along_x, along_y).xy * 2.0 - 1.0;
            let normal_turn = layers.materials[index].normal_turn;
            slope = (normal_turn.xy * bump.x + normal_turn.zw * bump.y) * inverseSqrt(max(1.0 - dot(bump, bump), 0.05));
        }
        sum.color += color * layers.materials[index].tint.rgb * weight;
        sum.lean += (right * slope.x + up * slope.y) * (layers.materials[index].normal_strength * weight);
        sum.emission += layers.materials[index].emission * weight;
        sum.roughness += layers.materials[index].roughness * numbers.g * weight;
        sum.metallic += layers.materials[index].metallic * numbers.b * weight;
        sum.weight += weight;
    }
    return sum;
}

@fragment
fn shade_ground(in: GroundVaryings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let axes = mat3x3f(in.own_x, in.own_y, in.own_z);
    let normal = unit(in.normal * axes);
    let squares = normal * normal;
    let sharp = squares * squares * squares;
    let throws = max(sharp / (sharp.x + sharp.y + sharp.z) - 0.08, vec3f(0.0));
    let spot = Spot(in.own_position, dpdx(in.own_position), dpdy(in.own_position), normal, saturate(in.weights), throws);

    var coats: Coats;
    coats = with_layer(coats, spot, 0u, base_color_map, normal_map, metallic_roughness_map);
    coats = with_layer(coats, spot, 1u, occlusion_map, emission_map, height_map);
    coats = with_layer(coats, spot, 2u, decal_map_0, decal_map_1, decal_map_2);
    coats = with_layer(coats, spot, 3u, decal_map_3, last_normal_map, last_metallic_roughness_map);
    let share = 1.0 / max(coats.weight, 1e-8);
    let lean = (coats.lean - normal * dot(coats.lean, normal)) * share;

    var surface: Varyings;
    surface.clip = in.clip;
    surface.position = in.position;
    surface.normal = in.normal;
    surface.texel = in.texel;
    surface.even_texel = in.even_texel;
    surface.texel_limits = in.texel_limits;
    surface.baked = in.baked;
    let finish = Finish(vec4f(coats.color * share, 1.0), coats.roughness * share, coats.metallic * share, coats.emission * share);
    return lit_surface(surface, front, finish, unit(axes * (normal + lean)), 1.0);
}
