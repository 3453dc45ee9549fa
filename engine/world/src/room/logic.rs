//! What a room says about its logic.

use dh_content::wiring::Argument;
use dh_content::{FieldType, ObjectId};
use serde::{Deserialize, Serialize};

use super::{Replica, Server, Update};
use crate::animation::Showing;
use crate::logic::{Fired, Rules};
use crate::simulation::Simulation;
use crate::{Applied, ClipPreview, Refusal, TICK};

/// The longest name of a signal that a request may carry, in bytes.
const LONGEST_SIGNAL: usize = 256;

/// Plays the map's logic. It takes world authority, and is no edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LogicRequest {
    /// Calls an input, as a wire would.
    Call {
        /// Whose input.
        object: ObjectId,
        /// `open`, or `mover.open`.
        input: String,
        /// What the input takes, if anything.
        value: Option<Argument>,
    },
    /// Runs the wires of an output, as if it had fired.
    Fire {
        /// Whose output.
        object: ObjectId,
        /// `onPressed`, or `button.onPressed`.
        output: String,
    },
}

/// What the map's logic did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LogicUpdate {
    /// A wired output fired. It is told once, however often it fired since the last telling.
    Fired(Fired),
    /// A loop was stopped. The words name its objects.
    Loop(String),
    /// Something is under way, or all is at rest again.
    Running(bool),
    /// The logic clock is now this many ticks behind the room's.
    Behind(u64),
}

/// What a server has told its room of logic.
#[derive(Default)]
pub(super) struct Told {
    is_running: bool,
    behind: u64,
    news: Vec<LogicUpdate>,
}

impl Told {
    /// What a newcomer must hear.
    pub(super) fn catch_up(&self) -> [Update; 2] {
        let running = LogicUpdate::Running(self.is_running);
        [running, LogicUpdate::Behind(self.behind)].map(Update::Logic)
    }
}

/// What a replica has heard of logic.
#[derive(Default)]
pub(super) struct Heard {
    is_running: bool,
    behind: u64,
    fired: Vec<Fired>,
    loops: Vec<String>,
    showing: Showing,
}

impl Heard {
    /// Forgets what fired before this update.
    pub(super) fn move_on(&mut self) {
        self.fired.clear();
    }

    pub(super) fn follow(&mut self, update: LogicUpdate) {
        match update {
            LogicUpdate::Fired(fired) => self.fired.push(fired),
            LogicUpdate::Loop(message) => self.loops.push(message),
            LogicUpdate::Running(is_running) => self.is_running = is_running,
            LogicUpdate::Behind(ticks) => self.behind = ticks,
        }
    }
}

impl Server {
    /// Starts the level afresh under a game's rules, which hold for every later map too. Do this
    /// before anybody plays.
    pub fn set_rules(&mut self, rules: &Rules) {
        self.simulation = Simulation::new(rules.clone());
        self.scene.clear_played();
    }

    pub(super) fn play_logic(&mut self, request: LogicRequest) -> Result<Applied, Refusal> {
        let (logic, scene) = (&mut self.simulation.logic, &mut self.scene);
        match request {
            LogicRequest::Call { input: name, .. } | LogicRequest::Fire { output: name, .. }
                if name.len() > LONGEST_SIGNAL =>
            {
                return Err(Refusal::invalid("logic", "no signal has so long a name"));
            }
            LogicRequest::Call {
                value: Some(value), ..
            } if Argument::from_value(&value.to_value()).is_none() => {
                let reason = "a number must be finite, and a colour from 0 to 1";
                return Err(Refusal::invalid("logic.call", reason));
            }
            LogicRequest::Call {
                object,
                input,
                value,
            } => logic.call(scene, &object, &input, value)?,
            LogicRequest::Fire { object, output } => logic.fire(scene, &object, &output)?,
        }
        self.simulation.systems.hear_calls(scene, logic);
        self.tell_of_logic();
        self.tell_of_play();
        Ok(Applied::default())
    }

    /// Has logic catch up with the edits, and tells the room what it has done.
    pub(super) fn tell_of_logic(&mut self) {
        let logic = &mut self.simulation.logic;
        logic.follow(&mut self.scene);
        let mut news = std::mem::take(&mut self.told.news);
        logic.take_news(&mut news);
        let is_running = logic.is_running();
        if std::mem::replace(&mut self.told.is_running, is_running) != is_running {
            news.push(LogicUpdate::Running(is_running));
        }
        let behind = self.ticks.saturating_sub(logic.ticks());
        if std::mem::replace(&mut self.told.behind, behind) != behind {
            news.push(LogicUpdate::Behind(behind));
        }
        for update in news.drain(..) {
            self.tell_room(&Update::Logic(update));
        }
        self.told.news = news;
    }
}

impl Replica {
    /// [Sets the rules](Server::set_rules) of a server that is this session's own. Any other keeps its own.
    pub fn set_rules(&mut self, rules: &Rules) {
        self.link.set_rules(rules);
    }

    /// The wired outputs that the last [update](Self::update) heard of.
    pub fn fired(&self) -> &[Fired] {
        &self.logic.fired
    }

    /// The reports of stopped loops that have come since the last call.
    pub fn take_stopped_loops(&mut self) -> Vec<String> {
        std::mem::take(&mut self.logic.loops)
    }

    /// Seconds since the map's logic started, as of what this session shows. Pause holds it, F5 starts
    /// it afresh, and stopping puts it back.
    pub fn logic_time(&self) -> f64 {
        let delay = self.remote.as_ref().map_or(0.0, |_| super::play::DELAY);
        let delay = if self.play.paused { 0.0 } else { delay };
        self.water_time() - (self.logic.behind as f64 + delay) * f64::from(TICK)
    }

    /// Shows a moment of a clip in this session alone, or with `None` what the animator plays again.
    pub fn preview_clip(&mut self, preview: Option<ClipPreview>) {
        if self.logic.showing.preview != preview {
            self.logic.showing.preview = preview;
            self.show_animations();
        }
    }

    /// Poses each animated rig as it is at this moment.
    pub(super) fn show_animations(&mut self) {
        let now = self.logic_time();
        self.logic.showing.show(&mut self.scene, now);
    }

    /// Whether a mover, a timer, a wait or a clip is under way. Frames must keep coming while one is.
    pub fn is_logic_running(&self) -> bool {
        self.logic.is_running || self.logic.showing.is_moving
    }
}
