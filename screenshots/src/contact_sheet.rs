//! All of a timeline's frames on one picture, each under its name.

use glam::{UVec2, Vec2};
use halcyon::{Label, Offscreen, Rect, Style, Ui};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use crate::Result;
use crate::timeline::Frame;

const CELL: UVec2 = UVec2::new(640, 440);
const CAPTION: u32 = 24;
const GAP: u32 = 8;
const COLUMNS: u32 = 3;

pub(crate) fn draw(frames: &[Frame]) -> Result<RgbaImage> {
    let count = frames.len().max(1) as u32;
    let step = CELL + UVec2::new(GAP, CAPTION + GAP);
    let corner =
        |index: usize| UVec2::new(index as u32 % COLUMNS, index as u32 / COLUMNS) * step + GAP;

    let mut captions = |ui: &mut Ui| {
        for (index, frame) in frames.iter().enumerate() {
            let place = Rect::from_min_size(
                corner(index).as_vec2(),
                Vec2::new(CELL.x as f32, CAPTION as f32),
            );
            ui.add(Label::new(&frame.name).bold().style(Style::new().at(place)));
        }
    };
    let mut host = Offscreen::new(
        UVec2::new(count.min(COLUMNS), count.div_ceil(COLUMNS)) * step + GAP,
        1.0,
    );
    host.frame(&mut captions, 0.0);
    let mut sheet = host.capture(&mut captions)?;

    for (index, frame) in frames.iter().enumerate() {
        let size = UVec2::from(frame.picture.dimensions()).as_vec2();
        let fitted = (size * (CELL.as_vec2() / size).min_element().min(1.0))
            .as_uvec2()
            .max(UVec2::ONE);
        let small = imageops::resize(&frame.picture, fitted.x, fitted.y, FilterType::Triangle);
        imageops::replace(
            &mut sheet,
            &small,
            corner(index).x.into(),
            (corner(index).y + CAPTION).into(),
        );
    }
    Ok(sheet)
}
