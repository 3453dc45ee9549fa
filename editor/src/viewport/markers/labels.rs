//! The dots, and the name plates that are placed beside them nearest first.

use dh_engine::Game;
use glam::Vec2;
use halcyon::{Color, Painter, Rect, TextStyle};

use super::mark::Naming;
use super::reach::opacity;
use super::{KINDS, Mark, settings};

/// A dot's radius with its dark rim, in the interface's pixels.
pub(super) const DOT_RADIUS: f32 = 5.5;
const RIM: f32 = 1.25;
const PLATE_HEIGHT: f32 = 18.0;
const PLATE_PADDING: f32 = 6.0;
/// From the middle of a dot to its plate.
const PLATE_OFFSET: f32 = 10.0;
/// How much farther the plate of a ringed dot stands.
const RING_ROOM: f32 = 12.0;
/// The most names that a frame measures.
const MOST_LABELS: usize = 256;
/// A name is cut after this many characters.
const LONGEST_NAME: usize = 40;

/// Draws the farthest first, so that the nearest lies on top.
pub(super) fn dots(painter: &mut Painter, marks: &[Mark], game: &Game) {
    let size = game.preferences.number(&settings::SIZE);
    for mark in marks.iter().rev() {
        let Some(at) = mark.pixel else { continue };
        let size = size * mark.size;
        let rim = Color::BLACK.with_alpha(0.85 * mark.opacity);
        painter.circle(at, DOT_RADIUS * size, rim);
        let ink = mark.color.with_alpha(mark.color.alpha * mark.opacity);
        painter.circle(at, (DOT_RADIUS - RIM) * size, ink);
    }
}

/// Gives a plate to each mark that has room for one, and draws them. `placed` is scratch.
pub(super) fn names(
    painter: &mut Painter,
    marks: &mut [Mark],
    placed: &mut Vec<Rect>,
    game: &Game,
) {
    let (preferences, theme) = (&game.preferences, painter.theme());
    let size = preferences.number(&settings::SIZE);
    let limit = preferences.number(&settings::LABELS_WITHIN);
    let gap = preferences.number(&settings::LABEL_GAP);
    let declutters = preferences.on(&settings::DECLUTTER);
    // Those that yield to none come first. They are drawn backwards, so that the first is on top.
    let fixed = marks
        .iter()
        .take_while(|it| it.naming != Naming::IfRoom)
        .count();
    let (front, rest) = marks.split_at_mut(fixed);
    let named = front.iter_mut().rev().chain(rest).filter_map(|mark| {
        let wanted = KINDS[mark.row]
            .label
            .is_some_and(|label| preferences.on(label));
        let left = match (mark.naming, mark.ring) {
            (Naming::Never, _) => 0.0,
            (Naming::IfRoom, None) => opacity(mark.distance, limit, preferences).min(mark.opacity),
            _ => 1.0,
        };
        let (at, object) = (mark.pixel?, game.scene().get(mark.handle)?);
        let name = match mark.naming {
            Naming::Titled(title) => title,
            _ => object.name(),
        };
        (wanted && left > 0.0).then_some((mark, at, name, left))
    });
    placed.clear();
    for (mark, at, name, left) in named.take(fixed + MOST_LABELS) {
        let (size, yields) = (size * mark.size, mark.naming == Naming::IfRoom);
        // Whole sizes, so that a drag of the slider does not fill the atlas with glyphs.
        let font = TextStyle::new((theme.small.size * size).round(), theme.small.face);
        let ink = if yields { theme.ink } else { mark.color };
        let end = name.char_indices().nth(LONGEST_NAME).map(|(end, _)| end);
        let (start, ellipsis) = end.map_or((name, ""), |end| (&name[..end], "…"));
        let name = format_args!("{start}{ellipsis}");
        let width = painter.measure(name, font).x + 2.0 * PLATE_PADDING * size;
        let ring = if mark.ring.is_some() { RING_ROOM } else { 0.0 };
        let offset = PLATE_OFFSET * size + ring + width / 2.0;
        let fits = at.x + offset + width / 2.0 <= game.view.rect().max.x;
        let center = at + Vec2::X * if fits { offset } else { -offset };
        let plate = Rect::from_center_size(center, Vec2::new(width, PLATE_HEIGHT * size));
        let crowds = |other: &Rect| !other.intersect(plate.expand(gap)).is_empty();
        if declutters && yields && placed.iter().any(crowds) {
            continue;
        }
        placed.push(plate);
        mark.plate = Some(plate);
        painter.fill(
            plate,
            theme.radius * size,
            theme.well.with_alpha(0.92 * left),
        );
        painter.label(name, font, center, Vec2::splat(0.5), ink.with_alpha(left));
    }
}
