// Places a vertex by its instance. Every pass over geometry shares this, so their depths agree exactly.

const BOX: u32 = 1u;
const ACTIVE: u32 = 2u;
const DARK: u32 = 4u;

struct Instance {
    @location(5) row_x: vec4f,
    @location(6) row_y: vec4f,
    @location(7) row_z: vec4f,
    @location(8) flags: u32,
}

fn axes_of(instance: Instance) -> mat3x3f {
    return transpose(mat3x3f(instance.row_x.xyz, instance.row_y.xyz, instance.row_z.xyz));
}

fn place(instance: Instance, position: vec3f) -> vec3f {
    let translation = vec3f(instance.row_x.w, instance.row_y.w, instance.row_z.w);
    return axes_of(instance) * position + (translation - viewpoint.origin);
}

fn project(position: vec3f) -> vec4f {
    return viewpoint.clip * vec4f(position, 1.0);
}

// The direction of growing u on a face of the unit box. Walls keep their textures upright.
fn box_tangent(normal: vec3f) -> vec3f {
    return vec3f(normal.z + abs(normal.y), 0.0, -normal.x);
}

// A mesh's own coordinates, or for a box, metres from the lower left corner of the face.
fn surface_coordinates(instance: Instance, position: vec3f, normal: vec3f, uv: vec2f) -> vec2f {
    let axes = axes_of(instance);
    let size = vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
    let right = box_tangent(normal);
    let up = cross(normal, right);
    let across = (dot(position, right) + 0.5) * dot(size, abs(right));
    let upward = (dot(position, up) + 0.5) * dot(size, abs(up));
    return select(uv, vec2f(across, -upward), (instance.flags & BOX) != 0u);
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

// Takes a normal into the world. It comes out reversed if the instance is mirrored.
fn cofactors_of(axes: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
}

// Of no set length. An orthographic eye lies the way that depth grows.
fn toward_viewpoint(position: vec3f) -> vec3f {
    let rows = transpose(viewpoint.clip);
    return select(-position, unit(rows[2].xyz), all(rows[3].xyz == vec3f(0.0)));
}
