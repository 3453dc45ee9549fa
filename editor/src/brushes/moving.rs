//! Moves the selection by its surface, with its least corner on the grid.

use std::fmt;

use dh_engine::Notice;
use dh_world::Handle;
use glam::{DVec3, Vec3};
use halcyon::Ui;

use super::grid::{spelled, steadied};
use super::solids;
use super::steering::Steering;
use super::tool::Hand;
use crate::carry::Carry;
use crate::editing::changes_the_selection;
use crate::history;
use crate::viewport::tools::{Claim, Context, Pen, Pointer};

#[derive(Default)]
pub(super) struct Moving {
    grip: Option<Vec3>,
    held: Option<(Carry, Steering)>,
}

/// Begins a move of the selection, or says why there can be none.
fn take_up(cx: &mut Context) -> Option<Carry> {
    let (scene, selection) = (cx.game.scene(), &cx.editor.selection);
    let mut members = selection.with_subtrees(scene);
    members.retain(|it| scene.get(*it).is_some_and(|it| it.instance().is_none()));
    let carry = Carry::about(scene, &members, Vec3::ZERO);
    let reason = match changes_the_selection(cx.editor, cx.game) {
        Some(obstacle) => obstacle.reason(),
        None if members.is_empty() => "A model's parts move by their handles; press W",
        None if !carry.is_allowed(cx.game) => "Somebody else is moving it",
        None => {
            cx.begin(history::of_act("Move", selection.members(), scene));
            return Some(carry);
        }
    };
    cx.game.notify(Notice::Info, reason);
    None
}

pub(super) fn nudge(cx: &mut Context, offset: DVec3) {
    if let Some(mut carry) = take_up(cx) {
        carry.preview_shifted(cx.game, offset);
        cx.commit(carry.edits_by_hand(cx.game), Vec::new());
    }
}

impl Hand for Moving {
    fn aim(&mut self, cx: &mut Context, pointer: Option<&Pointer>) -> Claim {
        let (scene, selection) = (cx.scene(), &cx.editor.selection);
        let is_selected = |handle: Handle| {
            selection.contains(handle) || scene.ancestors(handle).any(|it| selection.contains(it))
        };
        // Through whatever lies in front: a cutter is often inside what it will cut.
        let hit = pointer.and_then(|it| cx.surface(it, |handle, _| is_selected(handle)));
        let may_move = changes_the_selection(cx.editor, cx.game).is_none();
        self.grip = hit.filter(|_| may_move).map(|hit| hit.point);
        self.grip.map_or(Claim::Nothing, |_| Claim::Drag)
    }

    fn press(&mut self, cx: &mut Context, pointer: &Pointer) {
        let Some((grip, carry)) = self.grip.zip(take_up(cx)) else {
            return cx.cancel();
        };
        let bounds = solids::bounds(cx.editor.viewport.solids.chosen().map(|it| &it.brush));
        let active = (cx.editor.selection.active()).and_then(|it| cx.scene().get(it));
        let pivot = steadied(active.map_or(grip, |it| it.pivot()));
        let steering = Steering::begin(grip, bounds.map_or(pivot, |[min, _]| min), pointer);
        self.held = Some((carry, steering));
    }

    fn drag(&mut self, cx: &mut Context, pointer: &Pointer) {
        let Some((carry, steering)) = &mut self.held else {
            return;
        };
        if !(carry.is_whole(cx.scene()) && carry.is_allowed(cx.game)) {
            let message = "The move was canceled: somebody else is moving it";
            cx.game.notify(Notice::Warning, message);
            cx.cancel();
        } else if steering.follow(pointer) {
            carry.preview_shifted(cx.game, steering.offset);
        }
    }

    fn release(&mut self, cx: &mut Context, _: &Pointer) {
        if let Some((carry, _)) = self.held.take() {
            cx.commit(carry.edits_by_hand(cx.game), Vec::new());
        }
    }

    fn cancelled(&mut self) {
        self.held = None;
    }

    fn keys(&mut self, ui: &mut Ui, _: &mut Context) {
        if let Some((_, steering)) = &mut self.held {
            steering.keys(ui);
        }
    }

    fn draw(&self, pen: &mut Pen, _: &Context) {
        if let Some((_, steering)) = &self.held {
            steering.draw(pen);
        }
    }

    fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let held = self.held.as_ref();
        held.map_or(Ok(()), |(_, it)| write!(out, "{}", spelled(it.offset)))
    }
}
