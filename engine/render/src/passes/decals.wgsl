// Lays a material's decals over what its own textures gave.

struct Finish {
    base: vec4f,
    roughness: f32,
    metallic: f32,
    emission: vec3f,
}

fn with_decal(under: Finish, decal: Decal, map: texture_2d<f32>, in: Varyings, shift: vec2f) -> Finish {
    let uv = in.uv_sets.xy;
    // A box's V runs down from its faces' lower edges, and a decal's place on one is measured up.
    let offset = shifted(uv, shift) - decal.center * vec2f(1.0, 1.0 - 2.0 * in.anchor.w);
    let rows = mat2x2f(decal.frame.xy, decal.frame.zw);
    let local = (offset - round(offset) * decal.repeat) * rows;
    let along_x = dpdx(uv) * rows;
    let along_y = dpdy(uv) * rows;
    let color = textureSampleGrad(map, decal_sampler, local + 0.5, along_x, along_y) * decal.tint;
    let pixel = max(abs(along_x) + abs(along_y), vec2f(1e-6));
    let inside = saturate(min((decal.reach - abs(local)) / pixel + 0.5, 2.0 * decal.reach / pixel));
    let cover = color.a * inside.x * inside.y;

    // On glass, one that covers is as solid as it is itself.
    let alpha = mix(select(1.0, under.base.a, BLENDED), 1.0, cover * decal.blend.x);
    let share = select(cover, cover / max(alpha, 1e-4), decal.blend.x > 0.0);
    let laid = mat3x3f(color.rgb, under.base.rgb * color.rgb, under.base.rgb + color.rgb) * decal.blend;
    var over: Finish;
    over.base = vec4f(saturate(mix(under.base.rgb, laid, share)), alpha);
    over.roughness = mix(under.roughness, decal.roughness, share);
    over.metallic = mix(under.metallic, decal.metallic, share);
    over.emission = under.emission * (1.0 - share * decal.blend.x) + color.rgb * (decal.glow * share);
    return over;
}

fn with_decals(bare: Finish, in: Varyings, shift: vec2f) -> Finish {
    var finish = with_decal(bare, material.decals[0], decal_map_0, in, shift);
    if DECALS > 1u {
        finish = with_decal(finish, material.decals[1], decal_map_1, in, shift);
    }
    if DECALS > 2u {
        finish = with_decal(finish, material.decals[2], decal_map_2, in, shift);
    }
    if DECALS > 3u {
        finish = with_decal(finish, material.decals[3], decal_map_3, in, shift);
    }
    return finish;
}
