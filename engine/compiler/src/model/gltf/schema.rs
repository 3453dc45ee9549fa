//! The members of a glTF document that we read.
//!
//! The `gltf` crate indexes without checking and reads no quantised data, so a damaged or a merely
//! unusual file would panic. Here every index goes through [`lookup`].

use std::collections::BTreeMap;

use serde::Deserialize;

/// Follows an index, naming the kind of thing in the refusal.
pub(super) fn lookup<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T, String> {
    let count = list.len();
    list.get(index)
        .ok_or_else(|| format!("{kind} {index} is used, but the file has only {count}"))
}

/// Declares a glTF object. A member that the file leaves out takes its type's default.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[$attribute])* pub(super) $field: $type,)*
        }
    )*};
}

objects! {
    Document {
        asset: Asset,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        cameras: Vec<Camera>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        extensions: DocumentExtensions,
    }
    Asset {
        version: String,
    }
    DocumentExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Lights,
    }
    Scene {
        name: Option<String>,
        nodes: Vec<usize>,
    }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mesh: Option<usize>,
        camera: Option<usize>,
        skin: Option<usize>,
        weights: Vec<f32>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
    }
    NodeLight {
        light: usize,
    }
    Instancing {
        attributes: BTreeMap<String, usize>,
    }

    Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }
    Animation {
        name: Option<String>,
        channels: Vec<Channel>,
        samplers: Vec<Keys>,
    }
    Channel {
        sampler: usize,
        target: Target,
    }
    Target {
        node: Option<usize>,
        path: String,
    }
    Keys {
        input: usize,
        output: usize,
        interpolation: Option<String>,
    }

    Mesh {
        extras: serde_json::Value,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
    }
    Primitive {
        extras: serde_json::Value,
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<BTreeMap<String, usize>>,
    }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Sparse>,
    }
    Sparse {
        count: usize,
        indices: SparseRun,
        values: SparseRun,
    }
    SparseRun {
        buffer_view: usize,
        byte_offset: usize,
        component_type: u32,
    }
    View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        extensions: Meshopt,
    }
    Buffer {
        uri: Option<String>,
        extensions: Meshopt,
    }
    Meshopt {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        packing: Option<Packing>,
    }
    Packing {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
        fallback: bool,
    }

    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: [f32; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<serde::de::IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emissive: EmissiveStrength,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        glossy: Option<SpecularGlossiness>,
    }
    EmissiveStrength {
        emissive_strength: Option<f32>,
    }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureUse>,
        glossiness_factor: Option<f32>,
    }
    TextureUse {
        index: usize,
        tex_coord: usize,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureUseExtensions,
    }
    TextureUseExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<usize>,
    }
    Sampler {
        wrap_s: u32,
        wrap_t: u32,
    }
    Texture {
        sampler: Option<usize>,
        source: Option<usize>,
        extensions: TextureExtensions,
    }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")]
        webp: WebpSource,
    }
    WebpSource {
        source: Option<usize>,
    }
    Image {
        uri: Option<String>,
        buffer_view: Option<usize>,
    }

    Camera {
        perspective: Option<Perspective>,
    }
    Perspective {
        yfov: f32,
    }
    Lights {
        lights: Vec<Light>,
    }
    Light {
        #[serde(rename = "type")]
        kind: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }
    Spot {
        inner_cone_angle: f32,
        outer_cone_angle: Option<f32>,
    }
}

impl Buffer {
    /// A buffer that only stands in for compressed data is never read, so its file need not exist.
    pub(super) fn needed_uri(&self) -> Option<&str> {
        let packing = self.extensions.packing.as_ref();
        let fallback = packing.is_some_and(|packing| packing.fallback);
        self.uri.as_deref().filter(|_| !fallback)
    }
}

impl TextureUse {
    /// Which set of texture coordinates it is mapped by.
    pub(super) fn uv_set(&self) -> usize {
        self.extensions
            .transform
            .tex_coord
            .unwrap_or(self.tex_coord)
    }
}
