//! Casts short rays along the surfaces, to learn which neighbouring texels have a wall between them.

use std::sync::Mutex;

use glam::Vec3;

use super::sheet::{BAND, DOWN, LEFT, RIGHT, Sheet, Spot, UP, Way};
use crate::progress::Span;
use crate::trace::Tracer;
use crate::{BakeError, Control};

/// Opens the links that nothing blocks, and finds the pockets between the others.
pub(super) fn survey(
    sheet: &mut Sheet,
    tracer: &Tracer,
    control: &Control,
    span: Span,
) -> Result<(), BakeError> {
    let side = sheet.side;
    let mut links = vec![0; sheet.spots.len()];
    let pockets = Mutex::new(Vec::new());
    let bands = links.chunks_mut(BAND * side).enumerate();
    control.each_within(span, bands, |(band, links)| {
        if sheet.band(band).is_empty() {
            return;
        }
        let (first, rows) = (band * BAND * side, links.len() / side);
        let mut survey = Survey {
            sheet,
            tracer,
            first,
            links,
            pockets: Vec::new(),
        };
        let going = |_: &usize| !control.is_canceled();
        for row in (0..rows).take_while(going) {
            survey.line(first + row * side, side, RIGHT);
        }
        for column in (0..side).take_while(going) {
            survey.line(first + column, rows, DOWN);
        }
        let mut pockets = pockets.lock().expect("adding pockets never panics");
        pockets.append(&mut survey.pockets);
    })?;
    sheet.links = links;
    sheet.pockets = pockets.into_inner().expect("adding pockets never panics");
    sheet.pockets.sort_unstable();
    Ok(())
}

struct Survey<'a> {
    sheet: &'a Sheet,
    tracer: &'a Tracer,
    /// The texel that `links` starts at.
    first: usize,
    links: &'a mut [Way],
    pockets: Vec<(u32, u32)>,
}

impl Survey<'_> {
    /// Tests the links that leave each of `count` texels of a row or a column.
    fn line(&mut self, start: usize, count: usize, way: Way) {
        let stride = self.sheet.step(0, way);
        let mut done = 0;
        while done < count {
            let texel = start + done * stride;
            let has_link = |it: &usize| self.sheet.neighbour(texel + it * stride, way).is_some();
            let run = (0..(count - done).min(32)).take_while(has_link).count();
            self.run(texel, run, way);
            done += run.max(1);
        }
    }

    /// One ray serves for several links that lie in a straight line.
    fn run(&mut self, start: usize, count: usize, way: Way) {
        let stride = self.sheet.step(0, way);
        let spot = |index: usize| &self.sheet.spots[start + index * stride];
        let is_open = match count {
            0 => return,
            1 => sees(self.tracer, spot(0), spot(1)),
            _ => {
                let (from, to) = (spot(0).position, spot(count).position);
                let direction = (to - from).normalize_or_zero();
                let slack = (self.tracer.lift(from) / 4.0).powi(2);
                let aside = |it| (spot(it).position - from).cross(direction).length_squared();
                (1..count).all(|it| aside(it) < slack) && is_clear(self.tracer, from, to)
            }
        };
        if is_open {
            (0..count).for_each(|it| self.links[start + it * stride - self.first] |= way);
        } else if count == 1 {
            self.find_pocket(start, way);
        } else {
            self.run(start, count / 2, way);
            self.run(start + count / 2 * stride, count - count / 2, way);
        }
    }

    /// A room's corner may poke through a blocked link, into a cell none of whose texels is in that
    /// room. Those texels must answer for it all the same.
    fn find_pocket(&mut self, texel: usize, way: Way) {
        let (sheet, tracer) = (self.sheet, self.tracer);
        let ends = [texel, sheet.step(texel, way)];
        let [from, to] = ends.map(|it| sheet.spots[it].position);
        let Some(gap) = gap_between(tracer, from, to) else {
            return;
        };
        let flanks = if way == RIGHT {
            [UP, DOWN]
        } else {
            [LEFT, RIGHT]
        };
        let around = || {
            let beside = move |end| flanks.map(|flank| sheet.neighbour(end, flank));
            ends.into_iter().flat_map(beside).flatten()
        };
        let witness = around().find(|&it| is_clear(tracer, gap, sheet.spots[it].position));
        if let Some(witness) = witness {
            let pairs = around().chain(ends).map(|it| (it as u32, witness as u32));
            self.pockets.extend(pairs);
        }
    }
}

/// The middle of a stretch of open air that lies between two walls on the way.
fn gap_between(tracer: &Tracer, from: Vec3, to: Vec3) -> Option<Vec3> {
    let (direction, length) = (to - from).normalize_and_length();
    let past = tracer.lift(from);
    let mut reached = tracer.cast(from, direction, length)?.distance + past;
    for _ in 0..6 {
        let left = Some(length - reached).filter(|it| *it > 0.0)?;
        let struck = tracer.cast(from + direction * reached, direction, left)?;
        if !struck.back {
            return Some(from + direction * (reached + struck.distance / 2.0));
        }
        reached += struck.distance + past;
    }
    None
}

fn is_clear(tracer: &Tracer, from: Vec3, to: Vec3) -> bool {
    let (direction, length) = (to - from).normalize_and_length();
    length == 0.0 || tracer.cast(from, direction, length).is_none()
}

/// Whether there is a way between two neighbours. On a bulge the straight one runs under the
/// surface, so the way over the top is tried too.
fn sees(tracer: &Tracer, a: &Spot, b: &Spot) -> bool {
    let (from, to) = (a.position, b.position);
    let rises = [(to - from).dot(a.face()), (from - to).dot(b.face())];
    let slack = tracer.lift(from) / 2.0;
    let straight = || is_clear(tracer, from, to);
    let over = || {
        let up = (a.face() + b.face()).normalize_or(a.face());
        let top = from.midpoint(to) + up * from.distance(to) * 0.4;
        is_clear(tracer, from, top) && is_clear(tracer, top, to)
    };
    match rises {
        _ if rises.iter().all(|it| it.abs() < slack) => straight(),
        _ if rises.iter().all(|it| *it > -slack) => straight() || over(),
        _ => over() || straight(),
    }
}
