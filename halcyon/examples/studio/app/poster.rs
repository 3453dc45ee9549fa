//! The document: regular polygons on a sheet. It knows nothing of the interface.

use std::f32::consts::TAU;
use std::fmt;

use halcyon::{Color, Vec2, vec2};

pub(super) const SHEET: Vec2 = vec2(400.0, 520.0);
pub(super) const PAPER: Color = Color::hex(0xfffaf0);

pub(super) struct Poster {
    /// From back to front.
    pub(super) shapes: Vec<Shape>,
    pub(super) selected: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Shape {
    pub(super) name: String,
    pub(super) center: Vec2,
    pub(super) radius: f32,
    pub(super) sides: f32,
    pub(super) degrees: f32,
    pub(super) ink: Color,
    pub(super) shown: bool,
}

impl Default for Poster {
    fn default() -> Self {
        let shape = |name: &str, center, radius, sides, degrees, ink| Shape {
            name: name.to_owned(),
            center,
            radius,
            sides,
            degrees,
            ink: Color::hex(ink),
            shown: true,
        };
        Self {
            shapes: vec![
                shape("Sun", vec2(255.0, 175.0), 105.0, 64.0, 0.0, 0xe8a23a),
                shape("Far peak", vec2(300.0, 420.0), 210.0, 3.0, 0.0, 0x7fa6a0),
                shape("Near peak", vec2(110.0, 440.0), 250.0, 3.0, 0.0, 0x264653),
                shape("Kite", vec2(105.0, 105.0), 38.0, 4.0, 20.0, 0xc8452c),
            ],
            selected: Some(3),
        }
    }
}

impl Poster {
    pub(super) fn selected_mut(&mut self) -> Option<&mut Shape> {
        self.shapes.get_mut(self.selected?)
    }

    pub(super) fn shape_at(&self, point: Vec2) -> Option<usize> {
        self.shapes.iter().rposition(|shape| {
            shape.shown
                && shape
                    .edges()
                    .all(|(from, to)| (to - from).perp_dot(point - from) >= 0.0)
        })
    }

    pub(super) fn duplicate(&mut self) {
        if let Some(index) = self.selected {
            let mut copy = self.shapes[index].clone();
            copy.center += 16.0;
            self.shapes.insert(index + 1, copy);
            self.selected = Some(index + 1);
        }
    }

    pub(super) fn delete(&mut self) {
        if let Some(index) = self.selected.take() {
            self.shapes.remove(index);
        }
    }
}

impl Shape {
    /// Clockwise, from the top when it is not turned.
    pub(super) fn corners(&self) -> impl Iterator<Item = Vec2> + Clone {
        (0..self.sides as u16).map(|corner| {
            let angle = (self.degrees - 90.0).to_radians() + TAU * f32::from(corner) / self.sides;
            self.center + Vec2::from_angle(angle) * self.radius
        })
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners().zip(self.corners().cycle().skip(1))
    }
}

/// The poster as SVG.
impl fmt::Display for Poster {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}">"#,
            SHEET.x, SHEET.y
        )?;
        for shape in self.shapes.iter().filter(|shape| shape.shown) {
            let [red, green, blue, _] = shape.ink.to_srgb();
            write!(
                out,
                r##"<polygon fill="#{red:02x}{green:02x}{blue:02x}" points=""##
            )?;
            shape
                .corners()
                .try_for_each(|corner| write!(out, "{:.1},{:.1} ", corner.x, corner.y))?;
            writeln!(out, r#""/>"#)?;
        }
        write!(out, "</svg>")
    }
}
