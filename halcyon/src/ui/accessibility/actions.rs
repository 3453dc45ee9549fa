//! Turns a screen reader's requests into input.

use accesskit::{Action as Asked, ActionData, ActionRequest};

use crate::tree::{Element, Index, Tree};
use crate::{Action, Chord, Event, Id, Key, Layer, Modifiers, PointerButton, Sense, Ui, Vec2};

impl Ui {
    /// Queues what a screen reader asked for, behind the input that is already waiting.
    ///
    /// A request is dropped if its widget is gone, is behind a dialog or did not offer the action.
    pub fn accessibility_action(&mut self, request: &ActionRequest) {
        let events = self.translate_request(request).unwrap_or_default();
        for event in events {
            self.send(event);
        }
    }

    fn translate_request(&self, request: &ActionRequest) -> Option<Vec<Event>> {
        let (widget, node) = self.reader.as_ref()?.told.get(&request.target_node)?;
        let index = self.tree.index_of(*widget)?;
        let element = &self.tree.elements[index];
        let mut above = self.tree.roots.iter().skip(element.rank + 1);
        let is_covered = above.any(|&(layer, _)| layer == Layer::Modal);
        if is_covered || !node.supports_action(request.action) {
            return None;
        }
        let only = |action| vec![act(*widget, action)];
        let page = Vec2::Y * element.rect.height();
        Some(match (request.action, &request.data) {
            (Asked::Click | Asked::Expand | Asked::Collapse, _) => only(Action::Click),
            (Asked::Focus, _) => only(Action::Focus),
            (Asked::Blur, _) => only(Action::Blur),
            (Asked::ScrollUp, _) => only(Action::Scroll(page)),
            (Asked::ScrollDown, _) => only(Action::Scroll(-page)),
            (Asked::ScrollIntoView, _) => reveal(&self.tree, index),
            (Asked::ShowContextMenu, _) if !element.visible.is_empty() => {
                let button = PointerButton::Secondary;
                let clicks = [true, false].map(|pressed| Event::Button { button, pressed });
                let aim = Event::PointerWarped(element.visible.center());
                std::iter::once(aim).chain(clicks).collect()
            }
            (Asked::Increment, _) => self.step_value(element, 1.0, Key::Right),
            (Asked::Decrement, _) => self.step_value(element, -1.0, Key::Left),
            (Asked::SetValue, Some(ActionData::Value(text))) => self.enter_value(element, text),
            (Asked::SetValue, Some(ActionData::NumericValue(number))) => {
                self.enter_value(element, &number.to_string())
            }
            _ => return None,
        })
    }

    fn offered_number(&self, element: &Element) -> Option<&super::Number> {
        self.reader.as_ref()?.numbers.get(&element.id)
    }

    fn step_value(&self, element: &Element, sign: f64, arrow: Key) -> Vec<Event> {
        if let Some(number) = self.offered_number(element) {
            let value = number.value + sign * number.step;
            return vec![act(element.id, Action::SetNumber(value))];
        }
        match element.value().parse::<f64>() {
            Ok(value) if element.sense.contains(Sense::CARET) => {
                let fraction = element.value().split_once('.');
                let decimals = fraction.map_or(0, |(_, digits)| digits.len());
                self.enter_value(element, &format!("{:.decimals$}", value + sign))
            }
            _ => {
                let mut events = vec![act(element.id, Action::Focus)];
                events.extend(self.keystroke(arrow.into()));
                events
            }
        }
    }

    /// A field is typed into and left, so that it checks and commits the text as it always does.
    fn enter_value(&self, element: &Element, text: &str) -> Vec<Event> {
        if let (Some(_), Ok(number)) = (self.offered_number(element), text.trim().parse()) {
            return vec![act(element.id, Action::SetNumber(number))];
        }
        if !element.sense.contains(Sense::CARET) {
            return Vec::new();
        }
        let mut events = vec![act(element.id, Action::Focus)];
        events.extend(self.keystroke(Chord::ctrl(Key::A)));
        match text {
            "" => events.extend(self.keystroke(Key::Backspace.into())),
            _ => events.push(Event::Paste(text.to_owned())),
        }
        events.push(act(element.id, Action::Blur));
        events.extend(self.focused().map(|widget| act(widget, Action::Focus)));
        events
    }

    fn keystroke(&self, Chord { key, modifiers }: Chord) -> [Event; 4] {
        let held: Modifiers = self.input.modifiers();
        let stroke = |pressed| Event::Key {
            key,
            pressed,
            repeat: false,
        };
        [
            Event::Modifiers(modifiers),
            stroke(true),
            stroke(false),
            Event::Modifiers(held),
        ]
    }
}

fn act(widget: Id, action: Action) -> Event {
    Event::Action { widget, action }
}

/// Scrolls each view around an element, from the inside out, by as little as shows it.
fn reveal(tree: &Tree, index: Index) -> Vec<Event> {
    let rect = tree.elements[index].rect;
    let (mut min, mut max) = (rect.min, rect.max);
    let around = tree.ancestry(index).skip(1);
    let views = around.filter(|view| view.sense.contains(Sense::WHEEL));
    let scrolls = views.map(|view| {
        let shift = (view.rect.max - max)
            .min(Vec2::ZERO)
            .max(view.rect.min - min);
        (min, max) = (min + shift, max + shift);
        act(view.id, Action::Scroll(shift))
    });
    scrolls.collect()
}
