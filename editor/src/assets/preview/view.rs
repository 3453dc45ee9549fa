//! One preview: its pickers, its picture, and the drawing of that when it has changed.

use std::time::Duration;

use dh_content::Barcode;
use dh_engine::{Preference, Preferences, preferences};
use dh_render::{Easel, Headroom, Piece, Rig, Shot, Studio};
use glam::Vec2;
use halcyon::{Align, Color, Rect, RenderContext, Role, Sense, Style, TextureId, Ui};

use super::bodies::{Body, RESTING, Stand};
use super::sitter::Sitter;
use super::turntable::{Framing, Turntable};
use crate::assets::pictures;

preferences! {
    pub(super) const PREFERENCES;
    /// The body that a material is previewed on.
    SHAPE: str = Preference::choice("client.editor.materialPreviewShape", &["sphere", "cube", "plane"]);
    /// The body that water is previewed in.
    WATER_SHAPE: str = Preference::choice("client.editor.materialPreviewWaterShape", &["tub", "pond"]);
    /// Whether a preview is under a key light and a sky, or under a white dome.
    LIGHTING: str = Preference::choice("client.editor.materialPreviewLighting", &["lit", "flat"]);
    /// How bright a flat preview's dome is. At 1.6 a matt surface shows its own colour.
    FLAT_AMBIENT: f32 = Preference::number("client.editor.materialPreviewFlatAmbient", 1.6, 0.0, 8.0);
    /// How bright a lit preview's key light is.
    KEY: f32 = Preference::number("client.editor.materialPreviewKeyIntensity", 2.4, 0.0, 20.0);
    /// How bright a lit preview's sky and ground are.
    AMBIENT: f32 = Preference::number("client.editor.materialPreviewAmbient", 0.7, 0.0, 8.0);
    /// The linear grey behind a preview's body.
    BACKGROUND: f32 = Preference::number("client.editor.materialPreviewBackground", 0.05, 0.0, 1.0);
    /// How far a preview's plane leans back from the camera, in degrees.
    PLANE_TILT: f32 = Preference::number("client.editor.materialPreviewPlaneTilt", 18.0, -80.0, 80.0);
    /// How far a preview's cube is turned, in degrees.
    CUBE_YAW: f32 = Preference::number("client.editor.materialPreviewCubeYaw", 30.0, -180.0, 180.0);
    /// How much higher the camera rests over a tub than over a ball, in degrees.
    TUB_ELEVATION: f32 = Preference::number("client.editor.materialPreviewWaterElevation", 22.0, -80.0, 80.0);
    /// How much higher the camera rests over a pond than over a ball, in degrees.
    POND_ELEVATION: f32 = Preference::number("client.editor.materialPreviewPondElevation", 55.0, -80.0, 80.0);
    /// The moment of the waves that a preview of water shows, in seconds.
    WAVE_PHASE: f32 = Preference::number("client.editor.materialPreviewWavePhase", 8.3, 0.0, 3600.0);
    /// The room between a preview's two pickers, in pixels.
    GROUP_GAP: f32 = Preference::number("client.editor.materialPreviewGroupGap", 12.0, 0.0, 64.0);
    /// The most pixels that a preview is drawn at, each way. A larger one is stretched.
    MAX_SIZE: f32 = Preference::number("client.editor.materialPreviewMaxSize", 2048.0, 64.0, 8192.0);
    /// The spare room in a preview's images, as a fraction of its size.
    HEADROOM: f32 = Preference::number("client.editor.materialPreviewHeadroom", 0.25, 0.0, 2.0);
    /// By what fraction a preview's images may exceed it before the memory is given back.
    SHRINK_SLACK: f32 = Preference::number("client.editor.materialPreviewShrinkSlack", 0.35, 0.0, 4.0);
    /// How many seconds a preview's images may stay that much too large.
    SETTLE: f32 = Preference::number("client.editor.materialPreviewResizeSettle", 0.1, 0.0, 2.0);
    /// The step in pixels that the size of a preview's images is rounded up to.
    QUANTUM: f32 = Preference::number("client.editor.materialPreviewResizeQuantum", 8.0, 1.0, 256.0);
}

/// The value of [`FLAT_AMBIENT`] at which the dome is just white.
const WHITE_DOME: f32 = 1.6;

pub(super) struct View {
    pub sitter: Sitter,
    /// Whether this frame has shown the picture.
    pub is_shown: bool,
    pub texture: TextureId,
    turntable: Turntable,
    stand: Option<(Stand, Vec<Piece>)>,
    easel: Easel,
    /// What the picture shows, with the version of the assets.
    drawn: Option<(Shot, Stand, u64)>,
    /// Its size in the last two frames that showed it.
    sizes: [Vec2; 2],
    draws: u64,
}

impl View {
    pub(super) fn new(barcode: &Barcode) -> Self {
        Self {
            sitter: Sitter::new(barcode),
            is_shown: false,
            texture: TextureId::unique(),
            turntable: Turntable::default(),
            stand: None,
            easel: Easel::default(),
            drawn: None,
            sizes: [Vec2::ZERO; 2],
            draws: 0,
        }
    }

    /// Goes over to another material, which is seen from where the last one was.
    pub(super) fn seat(&mut self, barcode: &Barcode) {
        if self.sitter.barcode != *barcode {
            (self.sitter, self.stand, self.drawn) = (Sitter::new(barcode), None, None);
        }
    }

    pub(super) fn report(&self, preferences: &Preferences) -> serde_json::Value {
        let camera = self.turntable.camera(self.framing(preferences), 1.0);
        serde_json::json!({
            "material": self.sitter.barcode.as_str(),
            "body": self.body(preferences).word(),
            "eye": camera.eye.to_array(),
            "height": camera.metres_per_pixel(glam::Vec3::ZERO, Vec2::ONE),
            "drawn": self.draws,
            "allocated": self.easel.allocations(),
        })
    }

    /// The choices of body and of light, side by side in a row.
    pub(super) fn pickers(&self, ui: &mut Ui, preferences: &mut Preferences, widest_gap: f32) {
        let gap = preferences.number(&GROUP_GAP).min(widest_gap);
        ui.container(Style::row().gap(gap), |ui| {
            let (bodies, remembered) = self.bodies();
            let mut body = self.body(preferences);
            if ui.segmented(&mut body, bodies).changed() {
                preferences.set(remembered, body.word());
            }
            let mut is_flat = preferences.text(&LIGHTING) == "flat";
            let rigs = [(false, "Lit"), (true, "Flat")];
            if ui.segmented(&mut is_flat, &rigs).changed() {
                preferences.set(&LIGHTING, if is_flat { "flat" } else { "lit" });
            }
        });
    }

    /// Takes the room that there is.
    pub(super) fn picture(&mut self, ui: &mut Ui, preferences: &Preferences) {
        let style = Style::column().grow(1.0).align_self(Align::Stretch).clip();
        let mut node = ui.node(Role::Image, style, Sense::DRAG | Sense::WHEEL);
        node.set_label("Material preview");
        let response = node.response();
        let framing = self.framing(preferences);
        (self.turntable).follow(&mut node, &response, framing, preferences);

        let texture = self.sitter.assets.as_ref().map(|_| self.texture);
        node.paint(texture, |painter, &texture| {
            let (rect, well) = (painter.rect(), painter.theme().well);
            match texture {
                Some(texture) => painter.image(rect, texture, Rect::UNIT, 0.0, Color::WHITE),
                None => painter.fill(rect, 0.0, well),
            }
        });
        if texture.is_none() {
            pictures::notice(&mut node, self.sitter.problem());
        }
        self.is_shown = true;

        // Memory goes back in a frame, and after a resize nothing else may ask for one.
        self.sizes = [response.rect.size(), self.sizes[0]];
        if self.sizes[0] != self.sizes[1] || self.easel.oversized_for().is_some() {
            node.request_frame_after(f64::from(preferences.number(&SETTLE)).max(0.02));
        }
    }

    pub(super) fn render(
        &mut self,
        context: &mut RenderContext,
        studio: &mut Option<Studio>,
        preferences: &Preferences,
    ) {
        let bounds = context.ui.image_bounds(self.texture);
        let Some((assets, bounds)) = self.sitter.assets.as_ref().zip(bounds) else {
            return;
        };
        let shot = self.shot(bounds.size().round().max(Vec2::ONE), preferences);
        let stand = Stand {
            body: self.body(preferences),
            cube_yaw: preferences.number(&CUBE_YAW),
            plane_tilt: preferences.number(&PLANE_TILT),
        };
        let wanted = Some((shot, stand, assets.version()));
        let is_settled = (self.easel.oversized_for()).is_some_and(|it| it >= shot.headroom.settle);
        if self.drawn == wanted && !is_settled {
            return;
        }
        self.stand.take_if(|(known, _)| *known != stand);
        let (_, pieces) =
            (self.stand).get_or_insert_with(|| (stand, stand.pieces(&self.sitter.barcode)));
        let gpu = context.gpu;
        let studio = studio.get_or_insert_with(|| Studio::new(&gpu.device, &gpu.queue));
        let picture = studio.draw(&mut self.easel, assets, pieces, &shot);
        context.backend.set_texture(self.texture, &picture.view);
        let used = Rect::from_min_size(Vec2::ZERO, picture.uv);
        context.ui.set_image_uv(self.texture, used);
        (self.drawn, self.draws) = (wanted, self.draws + 1);
    }

    /// Lets go of its images, and says whether it had any. The next picture is made afresh.
    pub(super) fn release(&mut self) -> bool {
        let had_images = self.easel.allocations() > 0;
        (self.easel, self.drawn) = (Easel::default(), None);
        had_images
    }

    fn bodies(&self) -> (&'static [(Body, &'static str)], &'static Preference<str>) {
        match self.sitter.is_water {
            true => (Body::WATER, &WATER_SHAPE),
            false => (Body::SOLID, &SHAPE),
        }
    }

    fn body(&self, preferences: &Preferences) -> Body {
        let (bodies, remembered) = self.bodies();
        let word = preferences.text(remembered);
        let chosen = bodies.iter().find(|(body, _)| body.word() == word);
        chosen.unwrap_or(&bodies[0]).0
    }

    fn framing(&self, preferences: &Preferences) -> Framing {
        let body = self.body(preferences);
        let higher = match body {
            Body::Tub => preferences.number(&TUB_ELEVATION),
            Body::Pond => preferences.number(&POND_ELEVATION),
            Body::Sphere | Body::Cube | Body::Plane => 0.0,
        };
        Framing::preferred(preferences, body.radius(), RESTING + higher)
    }

    fn shot(&self, size: Vec2, preferences: &Preferences) -> Shot {
        let number = |preference| preferences.number(preference);
        let camera = (self.turntable).camera(self.framing(preferences), size.x / size.y);
        let shrink = (number(&MAX_SIZE) / size.max_element()).min(1.0);
        let rig = match preferences.text(&LIGHTING) {
            "flat" => Rig::Flat(number(&FLAT_AMBIENT) / WHITE_DOME),
            _ => Rig::Lit {
                key: number(&KEY),
                fill: number(&AMBIENT),
            },
        };
        let mut shot = Shot::new(camera, (size * shrink).round().as_uvec2(), rig);
        shot.background = Some(number(&BACKGROUND));
        shot.water_time = number(&WAVE_PHASE);
        shot.headroom = Headroom::default();
        let room = number(&MAX_SIZE) / (size.max_element() * shrink) - 1.0;
        shot.headroom.spare = number(&HEADROOM).min(room.max(0.0));
        shot.headroom.shrink_slack = number(&SHRINK_SLACK).max(number(&HEADROOM));
        shot.headroom.settle = Duration::from_secs_f32(number(&SETTLE));
        shot.headroom.quantum = number(&QUANTUM) as u32;
        shot
    }
}
