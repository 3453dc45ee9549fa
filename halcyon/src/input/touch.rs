//! Turns fingers into the pointer's events, scrolling and pinches.

use std::collections::VecDeque;

use super::aim::{Aim, Grip, aim};
use super::fling::{Fling, Speedometer};
use super::{Event, Input, PointerButton, Touch, TouchPhase};
use crate::Vec2;
use crate::tree::Tree;

/// How far a finger may wander, in logical pixels, and still be resting.
const WANDER: f32 = 8.0;

/// How the interface answers to fingers. Set it with [`crate::Ui::set_touch_options`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TouchOptions {
    pub(super) target: f32,
    hold_seconds: f64,
}

impl Default for TouchOptions {
    fn default() -> Self {
        Self {
            target: 44.0,
            hold_seconds: 0.5,
        }
    }
}

impl TouchOptions {
    /// A smaller widget answers within a square of this side: 44 by default, at most 200, 0 for off.
    #[must_use]
    pub fn target(mut self, side: f32) -> Self {
        if !side.is_nan() {
            self.target = side.clamp(0.0, 200.0);
        }
        self
    }

    /// How long a finger rests to make a secondary click: 0.5 by default, from 0.05 to 5.
    #[must_use]
    pub fn hold_seconds(mut self, seconds: f64) -> Self {
        if !seconds.is_nan() {
            self.hold_seconds = seconds.clamp(0.05, 5.0);
        }
        self
    }
}

#[derive(Default)]
pub(crate) struct Fingers {
    pub(crate) options: TouchOptions,
    /// What the fingers have made the pointer do, ahead of any event that came after them.
    pub(super) derived: VecDeque<Event>,
    contact: Option<Contact>,
    pub(super) fling: Option<Fling>,
}

/// From the first finger down to the last one up. A finger that makes no pinch with it is ignored.
struct Contact {
    aim: Aim,
    stage: Stage,
    first: (u64, Vec2),
    second: Option<(u64, Vec2)>,
    /// The travel that has moved the pointer or the view, which leaves out a pinch's.
    travel: Vec2,
    since: f64,
    is_pressed: bool,
    /// Whether the widget has asked for this finger alone, and for no hold.
    is_kept: bool,
    speed: Speedometer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// It may yet be a tap or a hold.
    Resting,
    /// It has been a hold or a pinch, so it will be no tap.
    Spent,
    Dragging,
    Scrolling,
}

fn button(button: PointerButton, pressed: bool) -> Event {
    Event::Button { button, pressed }
}

impl Fingers {
    /// The seconds until a hold or a fling needs a frame.
    pub(crate) fn wanted_in(&self, time: f64) -> Option<f64> {
        let resting = (self.contact.as_ref())
            .filter(|contact| contact.stage == Stage::Resting && !contact.is_kept);
        let hold = resting.map(|contact| contact.since + self.options.hold_seconds - time);
        self.fling.as_ref().map(|_| 0.0).or(hold)
    }

    pub(crate) fn keep(&mut self) {
        if let Some(contact) = &mut self.contact {
            contact.is_kept = true;
            contact.second = None;
        }
    }

    pub(super) fn is_resting(&self) -> bool {
        (self.contact.as_ref()).is_some_and(|contact| contact.stage == Stage::Resting)
    }

    /// Does what happens with no event to cause it.
    pub(super) fn pass_time(&mut self, input: &mut Input, time: f64) {
        if let Some(fling) = &mut self.fling {
            input.scroll_widget(fling.view, fling.advance(time));
            self.fling.take_if(|fling| fling.is_spent());
        } else if self.wanted_in(time).is_some_and(|seconds| seconds <= 0.0)
            && let Some(contact) = &mut self.contact
        {
            contact.stage = Stage::Spent;
            contact.cancel_press(&mut self.derived);
            let clicks = [true, false].map(|pressed| button(PointerButton::Secondary, pressed));
            self.derived.extend(clicks);
        }
    }

    /// Drops the fingers that are down, whose lifting the window may never hear of.
    pub(super) fn forget(&mut self) {
        if self.contact.take().is_some() {
            self.derived.push_back(Event::PointerLeft);
        }
    }

    pub(super) fn touch(&mut self, touch: Touch, input: &mut Input, tree: &Tree, time: f64) {
        let finger = (touch.finger, touch.position);
        let Some(contact) = &mut self.contact else {
            if touch.phase == TouchPhase::Started {
                self.land(finger, tree, time);
            }
            return;
        };
        let is_known = contact.first.0 == touch.finger
            || contact.second.is_some_and(|(id, _)| id == touch.finger);
        match touch.phase {
            TouchPhase::Started if !is_known && contact.second.is_none() && !contact.is_kept => {
                contact.second = contact.pairs_with(touch.position, tree).then_some(finger);
                if contact.stage == Stage::Resting {
                    contact.stage = Stage::Spent;
                }
            }
            _ if !is_known => {}
            TouchPhase::Started | TouchPhase::Moved => {
                contact.follow(finger, input, &mut self.derived, time);
            }
            TouchPhase::Ended | TouchPhase::Cancelled => {
                let is_lifted = touch.phase == TouchPhase::Ended;
                if is_lifted {
                    contact.follow(finger, input, &mut self.derived, time);
                }
                match contact.second.take() {
                    Some(second) if contact.first.0 == touch.finger => contact.first = second,
                    Some(_) => {}
                    None => self.lift(is_lifted, time),
                }
            }
        }
    }

    fn land(&mut self, finger: (u64, Vec2), tree: &Tree, time: f64) {
        let aim = aim(tree, finger.1, self.options.target);
        let mut contact = Contact {
            aim,
            stage: Stage::Resting,
            first: finger,
            second: None,
            travel: Vec2::ZERO,
            since: time,
            is_pressed: false,
            is_kept: false,
            speed: Speedometer::new(Vec2::ZERO, time),
        };
        let caught = self.fling.take().map(|fling| fling.view);
        if caught.is_some() && caught == aim.view {
            // Stopping a list is not a tap on whichever row was passing.
            contact.stage = Stage::Scrolling;
        } else {
            self.derived.push_back(Event::PointerWarped(aim.point));
            // In a view the press waits, so that a scroll selects nothing.
            if aim.grip == Grip::Widget {
                contact.press(&mut self.derived);
            }
        }
        self.contact = Some(contact);
    }

    fn lift(&mut self, is_lifted: bool, time: f64) {
        let Some(mut contact) = self.contact.take() else {
            return;
        };
        match (contact.stage, contact.aim.view) {
            (Stage::Resting | Stage::Dragging, _) if is_lifted => {
                contact.press(&mut self.derived);
                self.derived
                    .push_back(button(PointerButton::Primary, false));
            }
            (Stage::Scrolling, Some(view)) if is_lifted => {
                self.fling = contact.speed.release(view, time);
            }
            _ => contact.cancel_press(&mut self.derived),
        }
        self.derived.push_back(Event::PointerLeft);
    }
}

impl Contact {
    /// Whether a finger that lands here makes a pinch with the first. Both must be in one view, and
    /// the first must not be dragging something else in it.
    fn pairs_with(&self, position: Vec2, tree: &Tree) -> bool {
        let is_busy = self.stage == Stage::Dragging && !self.aim.is_on_view;
        self.aim.view.is_some() && !is_busy && aim(tree, position, 0.0).view == self.aim.view
    }

    fn press(&mut self, events: &mut VecDeque<Event>) {
        if !std::mem::replace(&mut self.is_pressed, true) {
            events.push_back(button(PointerButton::Primary, true));
        }
    }

    fn cancel_press(&mut self, events: &mut VecDeque<Event>) {
        if std::mem::take(&mut self.is_pressed) {
            events.push_back(Event::PointerCancelled);
        }
    }

    fn follow(
        &mut self,
        (finger, position): (u64, Vec2),
        input: &mut Input,
        events: &mut VecDeque<Event>,
        time: f64,
    ) {
        let (moved, other) = match &mut self.second {
            Some(second) if second.0 == finger => (&mut second.1, Some(self.first.1)),
            second => (&mut self.first.1, second.map(|(_, position)| position)),
        };
        let before = std::mem::replace(moved, position);
        let step = position - before;
        match (other, self.aim.view) {
            _ if step == Vec2::ZERO => {}
            (Some(other), Some(view)) => {
                let spans = [before, position].map(|end| end.distance(other));
                input.pinch_widget(view, step / 2.0, spans);
                if self.aim.grip != Grip::Widget && !self.is_pressed {
                    self.stage = Stage::Scrolling;
                    input.scroll_widget(view, step / 2.0);
                }
            }
            _ => self.slide(step, input, events, time),
        }
    }

    fn slide(
        &mut self,
        mut step: Vec2,
        input: &mut Input,
        events: &mut VecDeque<Event>,
        time: f64,
    ) {
        self.travel += step;
        self.speed.sample(self.travel, time);
        if matches!(self.stage, Stage::Resting | Stage::Spent) {
            if self.travel.length() <= WANDER {
                return;
            }
            step = self.travel;
            let is_drag = match self.aim.grip {
                Grip::Widget => true,
                Grip::View => false,
                Grip::Row => self.stage == Stage::Spent || step.x.abs() > step.y.abs(),
            };
            if is_drag {
                self.stage = Stage::Dragging;
                self.press(events);
            } else {
                self.stage = Stage::Scrolling;
                events.push_back(Event::PointerLeft);
            }
        }
        match (self.stage, self.aim.view) {
            (Stage::Scrolling, Some(view)) => input.scroll_widget(view, step),
            _ => events.push_back(Event::PointerMoved(self.aim.point + self.travel)),
        }
    }
}
