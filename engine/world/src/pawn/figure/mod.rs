//! What a body looks like: a rigged figure in its player's colour, posed by how the body moves.

mod gait;
mod shape;

use std::f32::consts::TAU;
use std::sync::{Arc, OnceLock};

use dh_content::{AlphaMode, Barcode, BindVertex, Color, Deformer, Material, ModelMesh, Surface};
use dh_geometry::{Aabb, Mesh, Vertex};
use glam::{Affine3A, Quat, Vec3};

use self::gait::Gait;
use self::shape::{BONES, HEAD, NECK, Paint, Skin, at};
use super::{CROUCHING_HEIGHT, EYE_BELOW_CROWN, PawnState, RADIUS, STANDING_HEIGHT};

/// No pallet has an empty id, so these barcodes are nobody else's.
const SUIT: &str = ":figure/suit";
const VISOR: &str = ":figure/visor";
pub(crate) const STAGE_FLOOR: &str = ":stage/floor";

/// In sRGB, one for each seat. None is near the editor's accent, amber or yellow.
const SUITS: [u32; 8] = [
    0x6cb2ff, 0xff7eb6, 0xb79cff, 0xff9457, 0xa5dd5a, 0x55d7f0, 0xf06a6a, 0xd9c7a3,
];

/// At this many metres a second the stride is at its longest.
const RUN: f32 = 4.5;
/// The metres that two steps cover, at a crawl and at a run.
const CYCLE: [f32; 2] = [0.9, 2.6];

/// Where the figure at rest sees from, as its avatar's `viewPosition` has it.
const VIEW_POSITION: Vec3 = Vec3::new(0.0, 1.65, -0.14);
/// What a folded bone is scaled by. At zero its normals would be lost.
const FOLDED: f32 = 1e-3;

/// The colour of whoever has this seat in a room, as `0xRRGGBB` in sRGB.
pub(crate) fn seat_color(seat: u32) -> u32 {
    SUITS[seat as usize % SUITS.len()]
}

/// The figure of the player in this seat, at rest.
pub(crate) fn figure(seat: u32) -> &'static Arc<ModelMesh> {
    static MADE: [OnceLock<Arc<ModelMesh>>; SUITS.len()] = [const { OnceLock::new() }; SUITS.len()];
    let suit = seat as usize % SUITS.len();
    MADE[suit].get_or_init(|| Arc::new(model(linear(SUITS[suit]))))
}

/// One body's walk. Its steps follow the ground that it covers, so it needs no clock.
#[derive(Default)]
pub(crate) struct Walk {
    feet: Vec3,
    gait: Gait,
    /// For each bone, from the figure at rest to the figure in that gait.
    palette: Vec<Affine3A>,
}

impl Walk {
    /// The palette of a body that is now in this state.
    pub(crate) fn follow(&mut self, state: &PawnState) -> &[Affine3A] {
        let covered = (state.feet - std::mem::replace(&mut self.feet, state.feet)).with_y(0.0);
        let velocity = Quat::from_rotation_y(-state.yaw.to_radians()) * state.velocity.with_y(0.0);
        let pace = (velocity.length() / RUN).min(1.0).sqrt();
        let cycles = covered.length() / (CYCLE[0] + (CYCLE[1] - CYCLE[0]) * pace);
        // In the air the legs hold their stride.
        let steps = pace > 0.0 && (state.grounded || state.swimming) && cycles.is_finite();
        // The eye eases into a crouch, and the body goes with it.
        let sunk = STANDING_HEIGHT - EYE_BELOW_CROWN - (state.eye.y - state.feet.y);
        let crouch = (sunk / (STANDING_HEIGHT - CROUCHING_HEIGHT)).clamp(0.0, 1.0);
        let gait = Gait {
            phase: (self.gait.phase + if steps { TAU * cycles } else { 0.0 }) % TAU,
            stride: velocity.normalize_or_zero() * pace,
            crouch: (crouch * 256.0).round() / 256.0,
            pitch: state.pitch.clamp(-90.0, 90.0).to_radians(),
        };
        if std::mem::replace(&mut self.gait, gait) != gait || self.palette.is_empty() {
            let places = gait.places().into_iter().zip(BONES);
            self.palette.clear();
            (self.palette)
                .extend(places.map(|(it, bone)| it * Affine3A::from_translation(-bone.2)));
        }
        &self.palette
    }

    /// That palette with the head folded into the neck, and the step back, in the body's own frame,
    /// that brings the figure's eye under the lens.
    pub(crate) fn follow_from_within(
        &mut self,
        state: &PawnState,
    ) -> ([Affine3A; BONES.len()], Vec3) {
        let whole = self.follow(state);
        let mut palette: [Affine3A; BONES.len()] = std::array::from_fn(|bone| whole[bone]);
        let eye = palette[HEAD].transform_point3(VIEW_POSITION);
        let fold = Affine3A::from_translation(at(NECK) * (1.0 - FOLDED))
            * Affine3A::from_scale(Vec3::splat(FOLDED));
        palette[NECK] *= fold;
        palette[HEAD] = palette[NECK];
        (palette, -eye.with_y(0.0))
    }
}

/// The box that a body fills in its own frame, whatever its limbs are doing.
pub(crate) fn hull(crouching: bool) -> Aabb {
    let height = [STANDING_HEIGHT, CROUCHING_HEIGHT][usize::from(crouching)];
    Aabb::new(
        Vec3::new(-RADIUS, 0.0, -RADIUS),
        Vec3::new(RADIUS, height, RADIUS),
    )
}

fn linear(color: u32) -> [u8; 4] {
    let [_, red, green, blue] = color.to_be_bytes().map(|it| f32::from(it) / 255.0);
    let linear = Color::new(red, green, blue).linear().extend(1.0);
    (linear * 255.0).round().to_array().map(|it| it as u8)
}

/// The material of a body's surface, or of a stage's floor. It is in no pallet, so that every map can show bodies.
pub fn figure_material(barcode: &Barcode) -> Option<Material> {
    let roughness = match barcode.as_str() {
        SUIT => 0.55,
        VISOR => 0.18,
        STAGE_FLOOR => 0.9,
        _ => return None,
    };
    Some(Material {
        roughness,
        // Only cut-out surfaces are dithered.
        alpha_mode: AlphaMode::Cutout,
        ..Material::default()
    })
}

fn model(suit: [u8; 4]) -> ModelMesh {
    let (mut mesh, mut deformer, mut suit_end) = (Mesh::default(), Deformer::default(), 0);
    for (paint, [red, green, blue]) in Paint::ALL {
        let (skin, first) = (Skin::of(paint), mesh.vertices.len() as u32);
        (mesh.indices).extend(skin.indices.iter().map(|it| first + it));
        if paint != Paint::Visor {
            suit_end = mesh.indices.len() as u32;
        }
        for corner in skin.corners {
            let (position, normal) = (corner.position, corner.normal);
            mesh.vertices.push(Vertex {
                position,
                normal,
                color: if paint == Paint::Suit {
                    suit
                } else {
                    [red, green, blue, 255]
                },
                ..Vertex::default()
            });
            let shares = [1.0 - corner.share, corner.share];
            let [most, least] = if corner.share > 0.5 { [1, 0] } else { [0, 1] };
            deformer.vertices.push(BindVertex {
                position,
                normal,
                tangent: normal.any_orthonormal_vector(),
                joints: [corner.bones[most] as u16, corner.bones[least] as u16, 0, 0],
                weights: [shares[most], shares[least], 0.0, 0.0],
                offsets: [0; 2],
            });
        }
    }
    deformer.rest_palette = vec![Affine3A::IDENTITY; BONES.len()];
    deformer.measure();
    let runs = [
        (0..suit_end, SUIT),
        (suit_end..mesh.indices.len() as u32, VISOR),
    ];
    let surfaces = runs.map(|(indices, barcode)| Surface {
        indices,
        material: Barcode::new("", &barcode[1..]),
    });
    let mut model = ModelMesh::new(mesh, surfaces.into());
    model.deformer = Some(deformer.into());
    model
}
