// Bends each vertex of each job by its blendshapes and then its bones, as `Deformer::bend` does.

// The words of a `Vertex`, and of a source: that, its bones, their weights and its range of offsets.
const VERTEX: u32 = 15u;
const SOURCE: u32 = 23u;
const OFFSET: u32 = 7u;

struct Job {
    source: u32,
    count: u32,
    palette: u32,
    weights: u32,
    @size(240) output: u32,
}

@group(0) @binding(0) var<storage> jobs: array<Job>;
@group(0) @binding(1) var<storage> sources: array<u32>;
@group(0) @binding(2) var<storage> poses: array<f32>;
@group(0) @binding(3) var<storage, read_write> bent: array<u32>;

fn vector_at(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(sources[at], sources[at + 1u], sources[at + 2u]));
}

fn column_at(at: u32) -> vec3f {
    return vec3f(poses[at], poses[at + 1u], poses[at + 2u]);
}

fn put(at: u32, vector: vec3f) {
    let words = bitcast<vec3u>(vector);
    bent[at] = words.x;
    bent[at + 1u] = words.y;
    bent[at + 2u] = words.z;
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

@compute @workgroup_size(64)
fn bend(@builtin(global_invocation_id) thread: vec3u) {
    let job = jobs[thread.y];
    if thread.x >= job.count {
        return;
    }
    let own = job.source + thread.x * SOURCE;
    var position = vector_at(own);
    var normal = vector_at(own + 3u);
    for (var index = sources[own + 21u]; index < sources[own + 22u]; index++) {
        let at = job.source + job.count * SOURCE + index * OFFSET;
        let weight = poses[job.weights + sources[at]];
        position += vector_at(at + 1u) * weight;
        normal += vector_at(at + 4u) * weight;
    }

    var skin = mat4x3f();
    for (var rank = 0u; rank < 4u; rank++) {
        let weight = bitcast<f32>(sources[own + 17u + rank]);
        if weight > 0.0 {
            let joint = (sources[own + 15u + rank / 2u] >> (rank % 2u * 16u)) & 0xffffu;
            let at = job.palette + joint * 12u;
            skin += mat4x3f(column_at(at), column_at(at + 3u), column_at(at + 6u), column_at(at + 9u)) * weight;
        }
    }
    if sources[own + 17u] == 0u {
        skin = mat4x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), vec3f(0.0));
    }
    let cofactors = mat3x3f(cross(skin[1], skin[2]), cross(skin[2], skin[0]), cross(skin[0], skin[1]));
    let side = select(1.0, -1.0, dot(cofactors[0], skin[0]) < 0.0);
    let tangent = vec4f(unpack2x16snorm(sources[own + 6u]), unpack2x16snorm(sources[own + 7u]));
    let turned = unit(skin * vec4f(tangent.xyz, 0.0));

    let out = (job.output + thread.x) * VERTEX;
    put(out, skin * vec4f(position, 1.0));
    put(out + 3u, unit(cofactors * normal) * side);
    bent[out + 6u] = pack2x16snorm(turned.xy);
    bent[out + 7u] = pack2x16snorm(vec2f(turned.z, tangent.w));
    for (var word = 8u; word < VERTEX; word++) {
        bent[out + word] = sources[own + word];
    }
}
