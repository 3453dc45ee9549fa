//! What stands over the listing: the breadcrumb, the kind chips and the search box.

use halcyon::{
    Align, Chip, Chord, Edges, Key, Response, Role, Sense, Style, TextField, Ui, icons, vec2,
};

use super::look::plural;
use super::pane::{Ground, Pane};
use crate::assets::Kind;
use crate::assets::listing::{leaf_of, parent_of, place};

const CHIPS: [Option<Kind>; 7] = [
    None,
    Some(Kind::Map),
    Some(Kind::Material),
    Some(Kind::Texture),
    Some(Kind::Model),
    Some(Kind::Object),
    Some(Kind::Avatar),
];
/// In less room than this, the chips take a line of their own.
const ONE_LINE: f32 = 520.0;
/// In less room than this, a kind's icon stands for its name, so that the breadcrumb can be read.
const ROOMY: f32 = 760.0;
/// With this much room, every kind has a chip, whether or not there is any of it.
const AMPLE: f32 = 900.0;
/// How many steps of the breadcrumb are spelled out beside the chips, in less room than [`ROOMY`].
const CRAMPED_STEPS: usize = 3;

impl Pane {
    pub(super) fn show_header(&mut self, ui: &mut Ui, ground: Ground, width: f32) {
        let has_chips = self.query.only.len() != 1;
        let style = Style::column().padding(Edges::new(4.0, 5.0, 8.0, 5.0));
        let mut header = ui.node(Role::Group, style.gap(4.0), Sense::NONE);
        header.container(Style::row().gap(6.0), |ui| {
            self.breadcrumb(ui, ground, (ONE_LINE..ROOMY).contains(&width));
            if has_chips && width >= ONE_LINE {
                self.chips(ui, width < ROOMY, width < AMPLE);
            }
            self.search_box(ui, (width * 0.2).clamp(90.0, 170.0).round());
        });
        if has_chips && width < ONE_LINE {
            self.chips(&mut header, false, true);
        }
    }

    fn breadcrumb(&mut self, ui: &mut Ui, ground: Ground, is_cramped: bool) {
        let at = self.query.at.clone();
        let trail = || std::iter::successors(Some(at.as_str()), |it| parent_of(it));
        let style = Style::row().grow(1.0).min_width(0.0).gap(0.0).clip();
        ui.container(style, |ui| {
            for steps_up in (0..trail().count()).rev() {
                let step = trail().nth(steps_up).unwrap_or_default();
                // On a long trail, the steps farthest back leave their room to the nearest.
                let is_elided = is_cramped && steps_up >= CRAMPED_STEPS;
                let response = crumb(ui, leaf_of(step), steps_up == 0, is_elided);
                if steps_up > 0 {
                    self.take_drops(ui, ground, &response, step);
                }
                if response.clicked() {
                    self.enter(place(step), steps_up == 0 && self.query.is_model);
                }
                if steps_up > 0 {
                    ui.icon_with(icons::CARET_RIGHT, 10.0, ui.theme().faint);
                }
            }
        });
    }

    fn chips(&mut self, ui: &mut Ui, is_brief: bool, is_short: bool) {
        let mut row = ui.node(Role::Group, Style::row().gap(4.0), Sense::NONE);
        for kind in CHIPS {
            if kind.is_some_and(|kind| self.is_picking() && !self.query.only.contains(&kind)) {
                continue;
            }
            // Where room is short, these two wait until there is something of their kind.
            let is_rare = matches!(kind, Some(Kind::Object | Kind::Avatar));
            if is_rare
                && is_short
                && self.query.chip != kind
                && self.rows.count(kind).unwrap_or(0) == 0
            {
                continue;
            }
            let brief = kind.filter(|_| is_brief);
            let words = std::fmt::from_fn(|out| {
                if brief.is_some() {
                    // An ellipsis in place of a count yet to be made would read as a clipped name.
                    return match self.rows.count(kind) {
                        Some(count) => write!(out, "{count}"),
                        None => out.write_str("–"),
                    };
                }
                out.write_str(kind.map_or("All", Kind::label))?;
                match self.rows.count(kind) {
                    Some(count @ 1..) => write!(out, " {count}"),
                    _ => Ok(()),
                }
            });
            let is_lit = self.query.chip == kind;
            let words = format_args!("{words}");
            let chip = Chip::new(words).selected(is_lit);
            let chip = match brief {
                Some(kind) => (row.add(chip.icon(kind.icon()).spoken(plural(kind))))
                    .tooltip(&mut row, plural(kind)),
                None => row.add(chip.spoken("Show")),
            };
            // Counting the whole workspace reads all of it, so that waits for a sign of interest.
            self.rows.wants_census |= chip.contains_pointer() || chip.has_focus();
            if chip.clicked() {
                self.query.chip = kind.filter(|_| !is_lit);
                self.rows.sift_anew();
                self.scrolls = true;
                row.request_frame();
            }
        }
    }

    fn search_box(&mut self, ui: &mut Ui, width: f32) {
        let is_in_view = ui.focused().is_some() && self.views.contains(&ui.focused());
        let takes_caret = std::mem::take(&mut self.takes_caret)
            || (is_in_view && ui.take_key(Chord::ctrl(Key::F)));
        let field = TextField::bound(&mut self.query.search)
            .label("Search assets")
            .placeholder("Search")
            .icon(icons::MAGNIFYING_GLASS)
            .style(Style::new().width(width))
            .select_all_on_focus()
            .focus(takes_caret);
        let field = ui.add(field);
        let goes_on = field.submitted().is_some() || (field.has_focus() && ui.take_key(Key::Down));
        let (cancelled, changed) = (field.cancelled(), field.changed().is_some());
        if cancelled {
            self.query.search.clear();
        }
        if cancelled || changed {
            self.rows.ask_anew(&self.query);
            self.scrolls = true;
            ui.request_frame();
        }
        if goes_on && self.rows.len() > 0 {
            self.select(self.current.or(Some(0)));
            self.takes_keys = true;
        }
    }
}

/// One step of the trail. Those before the last give way when there is no room.
pub(crate) fn crumb(ui: &mut Ui, name: &str, is_last: bool, is_elided: bool) -> Response {
    let style = Style::new().padding((4.0, 0.0)).min_width(22.0);
    let style = match is_last {
        true => style.max_width(180.0),
        false => style.shrink(),
    };
    let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
    let (response, theme) = (node.response(), node.theme());
    let (font, height) = (theme.body, theme.control_height);
    node.text(if is_elided { "…" } else { name }, font);
    node.set_label(format_args!("Go to {name}"));
    node.set_content_size(vec2(node.shaped(0).natural_width().ceil(), height));
    let look = (is_last, response.hovered(), response.focus_visible());
    node.paint(look, |painter, &(is_last, is_hovered, is_ringed)| {
        let theme = painter.theme();
        if is_hovered {
            painter.fill(painter.rect(), theme.radius, theme.hover);
        }
        if is_ringed {
            painter.focus_ring(painter.rect(), theme.radius);
        }
        let ink = if is_last { theme.bright } else { theme.dim };
        painter.text(0, painter.content(), Align::Start, ink);
    });
    response
}
