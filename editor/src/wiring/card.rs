//! The Wiring card: what one object calls, and what calls it.

use dh_content::wiring::{Action, Argument, Wiring, outputs};
use dh_content::{Described, Property};
use dh_world::{Handle, Scene};
use halcyon::{Cursor, Edges, Label, Role, Sense, Style, Ui, icons};

use super::graph::Graph;
use super::outbound::Outbound;
use crate::inspector::rows::{Card, Sheet};

/// Further calls are only counted.
const MOST_INBOUND: usize = 64;

/// The calls that reach an object.
struct Inbound {
    calls: Vec<Call>,
    /// How many sources are not listed.
    left_out: usize,
}

struct Call {
    source: Handle,
    output: String,
    input: String,
}

/// Describes the card, if one object is selected and it can fire or a wire touches it.
pub(crate) fn show(ui: &mut Ui, sheet: &mut Sheet) {
    let (scene, graph) = (sheet.scene, &sheet.editor.viewport.wires.graph);
    let &[Some(handle)] = sheet.owners() else {
        return;
    };
    let Some(object) = scene.get(handle) else {
        return;
    };
    let is_wired = graph.source(handle).is_some();
    let can_fire = !outputs(object.components(), scene.library().registry()).is_empty();
    if !is_wired && !can_fire && graph.callers(object.id()).is_empty() {
        return;
    }
    let whole = [Property::Component(sheet.word(Wiring::KIND))];
    let has_menu = is_wired || can_fire;
    let properties = if has_menu { &whole[..] } else { &[] };
    let card = Card {
        rows_are_marked: false,
        ..Card::new(Wiring::KIND, "Wiring", icons::FLOW_ARROW, properties)
    };
    sheet.card(ui, card, |ui, sheet| {
        if is_wired || can_fire {
            let outbound = sheet.derived(|_| Outbound::of(handle, scene));
            sheet.writing(ui, |ui, sheet| outbound.show(ui, sheet));
        }
        let inbound = sheet.derived(|_| Inbound::of(handle, scene, graph));
        inbound.show(ui, sheet);
    });
}

impl Inbound {
    fn of(handle: Handle, scene: &Scene, graph: &Graph) -> Self {
        let id = scene.id(handle);
        let mut callers = graph.callers(id).iter();
        let mut calls = Vec::new();
        while calls.len() < MOST_INBOUND
            && let Some(&source) = callers.next()
        {
            let connections = graph.source(source).map(|it| &it.wiring.connections);
            for connection in connections.into_iter().flatten() {
                let reaching = |action: &&Action| action.target.as_ref() == Some(id);
                let inputs: Vec<_> = (connection.actions.iter().filter(reaching))
                    .map(spelled)
                    .collect();
                calls.extend((!inputs.is_empty()).then(|| Call {
                    source,
                    output: connection.output.to_string(),
                    input: inputs.join(", "),
                }));
            }
        }
        let left_out = callers.len();
        Self { calls, left_out }
    }

    fn show(&self, ui: &mut Ui, sheet: &mut Sheet) {
        if self.calls.is_empty() {
            return;
        }
        ui.keyed("inbound").container(line(), |ui| {
            ui.add(Label::new("Inbound").dim().bold());
        });
        for (index, call) in self.calls.iter().enumerate() {
            let style = line();
            ui.keyed(("inbound", index)).container(style, |ui| {
                let theme = ui.theme();
                let (size, faint) = (theme.icon_size, theme.dim);
                ui.icon_with(icons::ARROW_LEFT, size, faint);
                link(ui, sheet, call.source);
                ui.add(Label::new(&*call.output).dim());
                ui.spacer();
                ui.label(&*call.input);
            });
        }
        if self.left_out > 0 {
            sheet.note(ui, format_args!("And {} more.", self.left_out));
        }
    }
}

/// `open`, or `setOn true`.
fn spelled(action: &Action) -> String {
    let input = action.input.as_deref().unwrap_or_default();
    match action.value {
        Some(Argument::Boolean(on)) => format!("{input} {on}"),
        Some(Argument::Number(number)) => format!("{input} {number}"),
        Some(Argument::Color(_)) | None => input.to_owned(),
    }
}

/// One line of the card.
pub(super) fn line() -> Style {
    let padding = Edges::new(10.0, 0.0, 0.0, 0.0);
    Style::row().min_height(24.0).gap(4.0).padding(padding)
}

/// An object's name, which selects it.
pub(super) fn link(ui: &mut Ui, sheet: &mut Sheet, handle: Handle) {
    let name = sheet.scene.name(handle);
    let style = Style::row().min_width(0.0).shrink();
    let mut node = ui.node(Role::Button, style, Sense::CLICK | Sense::FOCUS);
    node.set_label(format_args!("Select {name}"));
    let response = node.response();
    let is_lit = response.hovered() || response.focus_visible();
    node.paint(is_lit, |painter, &is_lit| {
        if is_lit {
            let mut rect = painter.rect();
            painter.fill(rect.cut_bottom(1.0), 0.0, painter.theme().accent);
        }
    });
    let accent = node.theme().accent;
    node.add(Label::new(name).color(accent));
    if response.hovered() {
        node.set_cursor(Cursor::Hand);
    }
    if response.clicked() {
        sheet.select(handle);
    }
}
