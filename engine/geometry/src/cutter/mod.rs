//! Cuts a mesh into lightmap charts, each a flat view of part of a smooth surface.
//!
//! It uses only arithmetic that IEEE 754 fixes to the bit, so every platform cuts the same charts
//! and a bake made on one is good on all.

mod outline;
mod pieces;
mod regions;
mod sheet;

use glam::Vec3;

use self::pieces::Piece;
use self::sheet::{NONE, Sheet};
use crate::{Chart, ChartCorner, Charts, Mesh};

const UNCUT: ChartCorner = ChartCorner {
    chart: NONE,
    place: [0; 2],
};

impl Mesh {
    /// Makes its [`Charts`], copying each vertex that several of them share. Triangles keep their
    /// order, and one that has no area lies on a single point of some chart.
    pub fn cut_charts(&mut self) {
        self.cut_scaled_charts(1.0);
    }

    /// The same, for a mesh that is drawn at about this scale. It weighs seams against empty texels.
    pub fn cut_scaled_charts(&mut self, scale: f32) {
        let metre = if scale.is_normal() {
            scale.abs().recip()
        } else {
            1.0
        };
        self.indices.truncate(self.triangle_count() * 3);
        let mut sheet = Sheet::new(self, metre);
        let all: Vec<u32> = (0..self.triangle_count() as u32).collect();
        self.charts = Charts {
            pieces: Vec::new(),
            corners: vec![UNCUT; self.vertices.len()],
        };
        let mut writer = Writer {
            copies: (0..self.vertices.len() as u32).collect(),
            of_points: vec![UNCUT; sheet.points.len()],
            is_placed: vec![false; all.len()],
            mesh: self,
        };
        let (mut owners, mut pieces) = (vec![NONE; all.len()], Vec::new());
        for surface in sheet.divide(&all, |_, _| 0) {
            for region in regions::regions(&mut sheet, surface, &mut owners) {
                pieces::split(&mut sheet, region, metre, &mut pieces);
                pieces
                    .drain(..)
                    .for_each(|piece| writer.add(&sheet, &piece));
            }
        }
        writer.finish(&sheet);
    }
}

struct Writer<'a> {
    mesh: &'a mut Mesh,
    /// The latest copy of each vertex. Charts come one at a time, so no earlier one is of use.
    copies: Vec<u32>,
    /// Somewhere that each of the sheet's points lies.
    of_points: Vec<ChartCorner>,
    is_placed: Vec<bool>,
}

impl Writer<'_> {
    fn add(&mut self, sheet: &Sheet, Piece { triangles, frame }: &Piece) {
        let chart = self.mesh.charts.pieces.len() as u32;
        self.mesh.charts.pieces.push(Chart {
            across: frame.axes[0] * frame.size.x,
            along: frame.axes[1] * frame.size.y,
        });
        let steps = f32::from(u16::MAX) / frame.size;
        for &triangle in triangles {
            self.is_placed[triangle as usize] = true;
            for (side, point) in sheet.face(triangle).into_iter().enumerate() {
                let known = &mut self.of_points[point as usize];
                if known.chart != chart {
                    let place = frame.place(sheet.points[point as usize]) * steps + 0.5;
                    let place = place.to_array().map(|it| it as u16);
                    *known = ChartCorner { chart, place };
                }
                let corner = *known;
                self.put(triangle as usize * 3 + side, corner);
            }
        }
    }

    fn put(&mut self, index: usize, corner: ChartCorner) {
        let mesh = &mut *self.mesh;
        let original = mesh.indices[index] as usize;
        let copy = &mut self.copies[original];
        let held = &mut mesh.charts.corners[*copy as usize];
        if *held == UNCUT {
            *held = corner;
        } else if *held != corner {
            *copy = mesh.vertices.len() as u32;
            mesh.vertices.push(mesh.vertices[original]);
            mesh.second_uvs
                .extend(mesh.second_uvs.get(original).copied());
            mesh.charts.corners.push(corner);
        }
        mesh.indices[index] = *copy;
    }

    /// Finds a place for the triangles without area, and for the vertices that none uses.
    fn finish(mut self, sheet: &Sheet) {
        let anywhere = ChartCorner { chart: 0, ..UNCUT };
        if self.mesh.charts.pieces.is_empty() && !self.mesh.vertices.is_empty() {
            let (across, along) = (Vec3::ZERO, Vec3::ZERO);
            self.mesh.charts.pieces.push(Chart { across, along });
        }
        for triangle in 0..self.is_placed.len() {
            if !self.is_placed[triangle] {
                let near = sheet
                    .face(triangle as u32)
                    .map(|it| self.of_points[it as usize]);
                let corner = near.into_iter().find(|&it| it != UNCUT).unwrap_or(anywhere);
                (0..3).for_each(|side| self.put(triangle * 3 + side, corner));
            }
        }
        let corners = self.mesh.charts.corners.iter_mut();
        corners
            .filter(|it| **it == UNCUT)
            .for_each(|it| *it = anywhere);
    }
}
