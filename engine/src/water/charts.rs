//! A chart from above of each channel of a zone's field.

use dh_geometry::water::{Area, Rest};
use dh_world::{Handle, Waters, Zone};
use glam::{Vec2, Vec3Swizzles};
use halcyon::{Color, Label, Number, Picture, Role, Sense, Style, Ui};

use crate::Game;

/// Pixels along a chart's side.
const SIDE: u32 = 96;
const DRY: [u8; 4] = [17, 19, 23, 255];
const RAMP: [Color; 3] = [
    Color::hex(0x1b2f7a),
    Color::hex(0x21b5a5),
    Color::hex(0xfdf07a),
];

/// A name, a unit, and what it is of a texel.
type Channel = (&'static str, &'static str, fn(&Rest) -> f32);

const CHANNELS: [Channel; 6] = [
    ("Level", " m", |it| it.level),
    ("Depth", " m", |it| it.depth),
    ("Shore", " m", |it| it.shore),
    ("Flow", " m/s", |it| it.flow.length()),
    ("Swell", "", |it| it.swell),
    ("Body", "", |it| it.body.into()),
];

/// Each channel's picture with its least and greatest values, and what they were made from.
#[derive(Default)]
struct Charts {
    of: Option<(Handle, u64)>,
    all: Vec<(Picture, [f32; 2])>,
}

pub(super) fn show(ui: &mut Ui, game: &Game) {
    let (waters, eye) = (game.waters(), game.view.camera.eye.xz());
    let distance = |zone: &Zone| {
        let Area { min, max } = zone.field.grid().area();
        eye.distance(eye.clamp(min, max))
    };
    let Some(zone) = (waters.zones().iter()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    else {
        ui.add(Label::new("There is no water zone to chart").dim());
        return;
    };
    let mut node = ui.node(Role::Group, Style::column().gap(4.0).hug(), Sense::NONE);
    node.with_state(|ui, charts: &mut Charts| {
        let of = Some((zone.object, waters.version()));
        if std::mem::replace(&mut charts.of, of) != of {
            charts.all = chart(zone, waters);
        }
        ui.add(Label::new(game.scene().name(zone.object)).bold());
        for (channels, charts) in CHANNELS.chunks(3).zip(charts.all.chunks(3)) {
            ui.container(Style::row().gap(6.0).hug(), |ui| {
                for ((name, unit, _), (picture, range)) in channels.iter().zip(charts) {
                    ui.container(Style::column().width(SIDE as f32).gap(0.0), |ui| {
                        let [low, high] = range.map(|it| Number::new(it, 1));
                        ui.add(Label::new(*name).size(11.0));
                        ui.picture(picture, format_args!("{name} chart"));
                        ui.add(
                            Label::new(format_args!("{low} to {high}{unit}"))
                                .size(11.0)
                                .dim(),
                        );
                    });
                }
            });
        }
    });
}

/// They show the square around the zone's water, since a brook would be lost in the whole of it.
fn chart(zone: &Zone, waters: &Waters) -> Vec<(Picture, [f32; 2])> {
    let (grid, whole) = (zone.field.grid(), zone.field.grid().area());
    let areas = waters
        .bodies()
        .filter(|it| grid.holds(&it.1.body))
        .map(|it| it.1.body.area());
    let corners = areas.flat_map(|it| [it.min, it.max]);
    let shown = Area::around(corners.map(|it| it.clamp(whole.min, whole.max)));
    let (middle, side) = (
        shown.min.midpoint(shown.max),
        (shown.max - shown.min).max_element() * 1.05,
    );
    let rests = Vec::from_iter((0..SIDE * SIDE).map(|index| {
        let share = (Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        zone.field
            .at(middle + (share - 0.5) * side)
            .filter(Rest::is_wet)
    }));
    let picture = |(_, _, read): &Channel| {
        let values = rests.iter().flatten().map(read);
        let low = values.clone().reduce(f32::min).unwrap_or(0.0);
        let high = values.fold(low, f32::max);
        let ink = |rest: Rest| {
            let share = 2.0 * (read(&rest) - low) / (high - low).max(1e-2);
            RAMP[0]
                .mix(RAMP[1], share.min(1.0))
                .mix(RAMP[2], (share - 1.0).max(0.0))
                .to_srgb()
        };
        let picture = Picture::from_fn([SIDE; 2], |x, y| {
            rests[(y * SIDE + x) as usize].map_or(DRY, ink)
        });
        (picture.expect("its size is within the limit"), [low, high])
    };
    CHANNELS.iter().map(picture).collect()
}
