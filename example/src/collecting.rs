//! The system: on the server, it steps every coin and shows the room what came of that.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use coins_gameplay::{CoinState, Step, Surroundings, coins_step};
use dh_content::{Described, ObjectId};
use dh_world::logic::{Call, Rules, System, SystemContext};
use dh_world::{Displacement, PawnState, Played, Query, TICK};
use glam::{Quat, Vec3};

use crate::{COLLECTED, Coin};

/// The game's rules, which run on `gameplay`.
pub fn rules(gameplay: Gameplay) -> Rules {
    Rules::new().system(move || Collecting {
        gameplay: gameplay.clone(),
        coins: Query::default(),
        states: HashMap::new(),
    })
}

/// The gameplay code in force: that which is linked in, until it is replaced. Its clones share it.
#[derive(Clone)]
pub struct Gameplay(Arc<Mutex<Step>>);

impl Default for Gameplay {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(coins_step)))
    }
}

impl Gameplay {
    /// Runs other code from now on.
    pub fn replace(&self, step: Step) {
        *self.code() = step;
    }

    fn step(&self, coin: &mut CoinState, around: &Surroundings) {
        let mut code = self.code();
        if !code(coin, around) {
            log::error!("The gameplay code panicked, so the code that is linked in runs instead");
            *code = coins_step;
        }
    }

    fn code(&self) -> MutexGuard<'_, Step> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Collecting {
    gameplay: Gameplay,
    coins: Query<Coin>,
    /// By id, since a Build may give the server's objects other handles.
    states: HashMap<ObjectId, CoinState>,
}

impl System for Collecting {
    fn tick(&mut self, context: &mut SystemContext) {
        for (handle, coin) in self.coins.find(context.scene()) {
            let Some(object) = context.scene().get(*handle) else {
                continue;
            };
            let place = object.rest().translation.into();
            let distances = (context.players().iter()).map(|(_, body)| distance(body, place));
            let around = Surroundings {
                tick: TICK,
                nearest_player: distances.fold(f32::INFINITY, f32::min),
                spin: coin.spin,
                reach: coin.reach,
            };
            let state = self.states.entry(object.id().clone()).or_default();
            let was_collected = state.is_collected;
            self.gameplay.step(state, &around);
            context.show(*handle, played(state));
            if state.is_collected
                && !was_collected
                && let Err(refusal) = context.fire(*handle, "coin.onCollected")
            {
                log::warn!("{refusal}");
            }
        }
    }

    fn call(&mut self, context: &mut SystemContext, call: Call) {
        if (call.component, call.input) == (Coin::KIND, "putBack") {
            self.states.remove(context.scene().id(call.object));
            context.show(call.object, Played::default());
        }
    }
}

/// From a point to the line between a body's feet and its eye.
fn distance(body: &PawnState, point: Vec3) -> f32 {
    let height = point.y.min(body.eye.y).max(body.feet.y);
    point.distance(body.feet.with_y(height))
}

fn played(coin: &CoinState) -> Played {
    Played {
        motion: (!coin.is_gone).then(|| Displacement {
            shift: Vec3::Y * coin.lift,
            turn: Quat::from_rotation_y(coin.turn.to_radians()),
        }),
        hidden: coin.is_gone,
        state: coin.is_collected.then_some(COLLECTED.into()),
        ..Played::default()
    }
}
