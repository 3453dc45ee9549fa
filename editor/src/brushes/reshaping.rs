//! A drag that reshapes solids as it goes. The last valid shape stays when the next is refused.

use std::fmt;

use dh_content::brush::Brush;
use dh_engine::Notice;
use dh_geometry::solid::Invalid;
use dh_world::{Edit, Handle, Refusal};

use crate::history;
use crate::viewport::tools::Context;

pub(super) struct Reshaping {
    members: Vec<Member>,
    /// Why the pointer is not being followed.
    pub refusal: Option<Invalid>,
    is_released: bool,
}

struct Member {
    handle: Handle,
    start: Brush,
    wanted: Brush,
    sent: Brush,
}

impl Reshaping {
    pub(super) fn begin(cx: &mut Context, verb: &str, solids: Vec<(Handle, Brush)>) -> Self {
        let handles: Vec<Handle> = solids.iter().map(|(handle, _)| *handle).collect();
        cx.begin(history::of_act(verb, &handles, cx.scene()));
        let member = |(handle, start): (Handle, Brush)| Member {
            handle,
            wanted: start.clone(),
            sent: start.clone(),
            start,
        };
        Self {
            members: solids.into_iter().map(member).collect(),
            refusal: None,
            is_released: false,
        }
    }

    /// Each solid as it was at the press.
    pub(super) fn start(&self, index: usize) -> &Brush {
        &self.members[index].start
    }

    /// Each as it is now.
    pub(super) fn shapes(&self) -> impl Iterator<Item = &Brush> {
        self.members.iter().map(|member| &member.wanted)
    }

    /// Makes each anew from what it was at the press: all of them, or none. Says which.
    pub(super) fn attempt(
        &mut self,
        make: impl Fn(usize, &Brush) -> Result<Brush, Invalid>,
    ) -> bool {
        let members = self.members.iter().enumerate();
        let made: Result<Vec<Brush>, _> = members.map(|(at, it)| make(at, &it.start)).collect();
        self.refusal = made.as_ref().err().copied();
        for (member, brush) in self.members.iter_mut().zip(made.unwrap_or_default()) {
            member.wanted = brush;
        }
        self.refusal.is_none()
    }

    pub(super) fn release(&mut self, cx: &mut Context) {
        self.is_released = true;
        if let Some(why) = self.refusal.take() {
            let message = format!("The drag stopped short, because {why}");
            cx.game.notify(Notice::Refusal, message);
        }
    }

    /// Sends the newest shapes, and after the release ends the gesture. Says whether it has ended.
    ///
    /// Edits are differences from the scene, so they wait until the scene has heard the last ones.
    pub(super) fn send(&mut self, cx: &mut Context, selects: bool) -> bool {
        if self.is_released && self.members.iter().all(|it| it.wanted == it.start) {
            cx.cancel();
            return true;
        }
        if self.members.iter().any(|it| it.wanted != it.sent) {
            if cx.game.awaited().is_some() {
                return false;
            }
            match self.edits(cx) {
                Ok(edits) => cx.preview(edits),
                Err(refusal) => {
                    cx.game.notify(Notice::Refusal, refusal.to_string());
                    cx.cancel();
                    return true;
                }
            }
        }
        if self.is_released {
            let ids = self.members.iter().map(|it| cx.scene().id(it.handle));
            let ids = ids.filter(|_| selects).cloned().collect();
            cx.commit(Vec::new(), ids);
        }
        self.is_released
    }

    /// Writes the refusal, after what has been written.
    pub(super) fn explain(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (self.refusal).map_or(Ok(()), |why| write!(out, "  ·  No further: {why}"))
    }

    fn edits(&mut self, cx: &Context) -> Result<Vec<Edit>, Refusal> {
        let mut edits = Vec::new();
        for member in self.members.iter_mut().filter(|it| it.wanted != it.sent) {
            edits.extend(cx.scene().reshaping(member.handle, &member.wanted)?);
            member.sent = member.wanted.clone();
        }
        Ok(edits)
    }
}
