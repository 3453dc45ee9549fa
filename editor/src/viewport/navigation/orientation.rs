//! The orientation widget: the world's axes as the camera sees them, to click and to drag.

use dh_engine::Game;
use glam::{Quat, Vec2, Vec3};
use halcyon::{Color, Cursor, Painter, PointerMode, Rect, Response, Role, Sense, Style, Ui};

use super::{Navigation, degrees};
use crate::viewport::camera::{FreeCamera, Side};

const RADIUS: f32 = 44.0;
const MARGIN: f32 = 8.0;
/// From the middle to an axis's end, and the radius of the ball there.
const ARM: f32 = 32.0;
const BALL: f32 = 8.5;
/// Half the side of the cube in the middle.
const CUBE: f32 = 6.5;
const CAPTION: Vec2 = Vec2::new(88.0, 18.0);
/// A view that is smaller than this has no room to spare.
const SMALLEST_VIEW: f32 = 180.0;
/// A ball fades as it comes this close to the middle, which it would otherwise cover.
const FADE: (f32, f32) = (9.0, 16.0);

/// One end of an axis.
#[derive(Clone, Copy)]
struct End {
    side: Side,
    /// From the middle, on the screen.
    offset: Vec2,
    /// From -1 when it points away to 1 when it points at the eye.
    nearness: f32,
    opacity: f32,
    hot: bool,
}

impl End {
    fn new(side: Side, to_view: Quat) -> Self {
        let direction = to_view * side.direction();
        let offset = on_screen(direction) * ARM;
        Self {
            side,
            offset,
            nearness: direction.z,
            opacity: ((offset.length() - FADE.0) / (FADE.1 - FADE.0)).clamp(0.0, 1.0),
            hot: false,
        }
    }
}

impl Navigation {
    /// Shows the widget in the view's top right corner, and does what is asked of it.
    pub(in crate::viewport) fn show_orientation(&mut self, ui: &mut Ui, game: &Game) {
        let view = game.view.rect();
        if view.size().min_element() < SMALLEST_VIEW {
            return;
        }
        let middle = Vec2::new(view.max.x - MARGIN - RADIUS, view.min.y + MARGIN + RADIUS);
        let square = |offset, radius: f32| {
            Rect::from_center_size(middle + offset, Vec2::splat(2.0 * radius))
        };
        let to_view = game.view.camera.rotation.inverse();
        let mut ends = Side::ALL.map(|side| End::new(side, to_view));
        ends.sort_unstable_by(|a, b| a.nearness.total_cmp(&b.nearness));

        let mut awake = false;
        let mut part = |ui: &mut Ui, camera: &mut FreeCamera, label: &str, rect| {
            let response = handle(ui, label, rect);
            if response.dragged() {
                camera.orbit(degrees(response.drag_delta(), ui, game) * DRAG_GAIN);
                ui.set_cursor(Cursor::Grabbing);
                ui.set_pointer_mode(PointerMode::Wrapped);
            }
            if response.clicked() || response.drag_delta() != Vec2::ZERO {
                ui.request_frame();
            }
            awake |= response.hovered() || response.held();
            response
        };
        let is_hot = |response: &Response| response.hovered() && !response.dragged();
        let camera = &mut self.camera;
        part(ui, camera, "Orbit", square(Vec2::ZERO, RADIUS));
        let cube = part(ui, camera, "Projection", square(Vec2::ZERO, CUBE * 1.5));
        for end in &mut ends {
            // A faded end stays a widget, since a drag that began on it goes on.
            let reach = if end.opacity > 0.5 { BALL + 1.0 } else { 0.0 };
            let label = VIEW_LABELS[end.side as usize];
            let response = part(ui, camera, label, square(end.offset, reach));
            end.hot = is_hot(&response);
            if response.clicked() {
                camera.view_from(end.side);
            }
        }
        let plate =
            Rect::from_center_size(middle + Vec2::Y * (RADIUS + CAPTION.y / 2.0 + 2.0), CAPTION);
        let caption = part(ui, camera, caption_of(camera), plate);
        if cube.clicked() || caption.clicked() {
            camera.set_orthographic(!camera.is_orthographic());
        }
        let hint = if camera.is_orthographic() {
            "Switch to perspective"
        } else {
            "Switch to orthographic"
        };
        cube.tooltip(ui, hint);
        caption.tooltip(ui, hint);

        let toggle_hot = is_hot(&cube) || is_hot(&caption);
        ui.canvas(Style::new().at(view), |painter| {
            let theme = painter.theme();
            let backdrop = theme.panel.with_alpha(if awake { 0.9 } else { 0.65 });
            painter.circle(middle, RADIUS, backdrop);
            let (far, near) = ends.split_at(3);
            far.iter().for_each(|end| draw_end(painter, middle, end));
            draw_cube(painter, middle, to_view, toggle_hot);
            near.iter().for_each(|end| draw_end(painter, middle, end));

            let words = caption_of(camera);
            let width = painter.measure(words, theme.small).x + CAPTION.y;
            let pill = Rect::from_center_size(plate.center(), Vec2::new(width, CAPTION.y));
            painter.fill(pill, CAPTION.y / 2.0, theme.panel.with_alpha(0.92));
            let ink = if toggle_hot { theme.accent } else { theme.ink };
            painter.label(words, theme.small, pill.center(), Vec2::splat(0.5), ink);
        });
    }
}

/// The widget is small, so a drag across it turns further than one across the view.
const DRAG_GAIN: f32 = 3.0;

/// In the order of [`Side::ALL`].
const VIEW_LABELS: [&str; 6] = [
    "Right view",
    "Top view",
    "Front view",
    "Left view",
    "Bottom view",
    "Back view",
];

fn caption_of(camera: &FreeCamera) -> &'static str {
    match (camera.is_orthographic(), camera.side()) {
        (false, _) => "Perspective",
        (true, Some(side)) => side.name(),
        (true, None) => "Orthographic",
    }
}

fn handle(ui: &mut Ui, label: &str, rect: Rect) -> Response {
    let style = Style::new().at(rect);
    let mut node = ui
        .keyed(label)
        .node(Role::Button, style, Sense::CLICK | Sense::DRAG);
    node.set_label(label);
    node.response()
}

fn on_screen(direction: Vec3) -> Vec2 {
    Vec2::new(direction.x, -direction.y)
}

fn draw_end(painter: &mut Painter, middle: Vec2, end: &End) {
    if end.opacity == 0.0 {
        return;
    }
    let theme = painter.theme();
    let faded = |color: Color| color.with_alpha(end.opacity);
    let hue = theme.axes[end.side.axis()].mix(theme.panel, 0.2 * (1.0 - end.nearness));
    let (centre, along) = (middle + end.offset, end.offset.normalize_or_zero());
    let radius = BALL + 0.5 * end.nearness;
    if end.side.is_positive() {
        let root = middle + end.offset * CUBE / ARM;
        painter.line(root, centre - along * radius * 0.5, 2.0, faded(hue));
    }
    if end.hot {
        painter.circle(centre, radius + 1.5, faded(theme.bright));
    }
    if end.side.is_positive() || end.hot {
        painter.circle(centre, radius, faded(hue));
        let letter = ["X", "Y", "Z", "-X", "-Y", "-Z"][end.side as usize];
        let style = halcyon::TextStyle {
            size: theme.small.size,
            ..theme.strong
        };
        painter.label(letter, style, centre, Vec2::splat(0.5), faded(Color::BLACK));
    } else {
        painter.circle(centre, radius - 1.5, faded(hue));
        painter.circle(centre, radius - 3.0, faded(theme.panel.mix(hue, 0.15)));
    }
}

fn draw_cube(painter: &mut Painter, middle: Vec2, to_view: Quat, hot: bool) {
    let theme = painter.theme();
    let lit = if hot { theme.accent } else { theme.bright };
    for side in Side::ALL {
        let normal = to_view * side.direction();
        if normal.z < 0.01 {
            continue;
        }
        let [u, v] = [1, 2].map(|step| to_view * Vec3::AXES[(side.axis() + step) % 3]);
        let corners = [u + v, u - v, -u - v, v - u];
        let shade = [0.45, 0.1, 0.7][side.axis()];
        painter.polygon(
            &corners.map(|corner| middle + on_screen(normal + corner) * CUBE),
            lit.mix(theme.panel, shade),
        );
    }
}
