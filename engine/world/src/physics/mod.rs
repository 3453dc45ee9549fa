//! What is solid, what falls and what touches what.

mod touches;

pub use self::touches::{Touch, Toucher};
use crate::Scene;
use crate::pawn::Collision;

/// The bodies of a server's scene.
#[derive(Default)]
pub(crate) struct Physics {
    /// Made when the first pawn is simulated.
    collision: Option<Box<Collision>>,
    touches: Vec<Touch>,
}

impl Physics {
    pub(crate) fn tick(&mut self, _scene: &mut Scene, _playing: bool) {
        self.touches.clear();
    }

    /// What pawns run into.
    pub(crate) fn collision(&mut self) -> &mut Collision {
        self.collision.get_or_insert_default()
    }

    /// Who began or ended touching which trigger or pressure plate in the last tick.
    #[allow(dead_code)]
    pub(crate) fn touches(&self) -> &[Touch] {
        &self.touches
    }
}
