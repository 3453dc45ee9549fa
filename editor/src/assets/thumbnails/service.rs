//! Knows each thumbnail that was asked for, and sends for those in sight that are missing or old.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use dh_compiler::MapSource;
use dh_content::{Assets, Barcode, Digest};
use dh_engine::Game;
use dh_render::{Easel, Reading, Shot, Studio};
use glam::UVec2;
use halcyon::{Gpu, Picture, Rect, RenderContext, Ui};
use image::RgbaImage;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::json;

use super::atlas::Atlas;
use super::job::{Bench, Effort, Job, Key, Outcome, Report, Shared, Sitting, count};
use super::store::Store;
use super::{DISK, MEMORY, PER_FRAME, RENDERS_MAPS};
use crate::assets::{Kind, preview};
use crate::building::Task;
use crate::open_map::OpenMap;

/// Past this many, the thumbnails that are neither in sight nor in the atlas are forgotten.
const REMEMBERED: usize = 16_384;
/// The most that one task looks for, so that the first of a long folder do not wait for the last.
const FINDS_AT_ONCE: usize = 24;

/// Finding, and then each kind of making.
const LANES: [Option<Effort>; 5] = [
    None,
    Some(Effort::Decode),
    Some(Effort::Draw),
    Some(Effort::CompileAndDraw),
    Some(Effort::Photograph),
];

#[derive(Clone, PartialEq, Eq, Hash)]
struct Subject {
    barcode: Barcode,
    side: u32,
    /// Tells apart the namesakes of different workspaces.
    place: u64,
}

/// While it stays the same, so does a thumbnail.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    files: u64,
    session: u64,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Step {
    #[default]
    Resting,
    Unmade(Effort),
    UnderWay,
}

#[derive(Default)]
struct Entry {
    key: Option<Key>,
    is_broken: bool,
    step: Step,
    /// Of the last job that was sent.
    stamp: Option<Stamp>,
    materials: Vec<Barcode>,
    /// For a map that may be of another workspace than the open one.
    origin: Option<MapSource>,
    shown: u64,
}

pub(super) enum Sight<'a> {
    /// A page, and the texels in it.
    Picture(&'a Picture, Rect),
    Broken,
    Nothing,
}

type Batch = (Vec<Subject>, Task<Vec<Report>>);

#[derive(Default)]
pub(super) struct Service {
    entries: FxHashMap<Subject, Entry>,
    atlas: Atlas,
    /// How many have ended.
    frames: u64,
    /// What this frame showed that needs a job.
    wanted: Vec<(Subject, Stamp)>,
    lanes: [Option<Batch>; LANES.len()],
    sittings: VecDeque<(Subject, Key, Box<Sitting>)>,
    readings: Vec<(Subject, Key, Reading)>,
    developed: Vec<(Subject, Key, RgbaImage)>,
    storing: Vec<Task<()>>,
    easel: Easel,
    has_device: bool,
    /// Whether something in sight is left unmade only because the device is not there yet.
    is_held_up: bool,
    /// Whether the last frame took in what it was too late to show.
    has_news: bool,
    /// Rises when files may have changed.
    pub files: u64,
    said: FxHashSet<String>,
    shared: Arc<Shared>,
    allowance: Arc<AtomicU64>,
    map_gpu: Arc<OnceLock<Option<Gpu>>>,
}

impl Service {
    /// The picture as it is so far. Asking is what sends for it.
    pub(super) fn ask(
        &mut self,
        (barcode, side): (&Barcode, u32),
        origin: Option<&MapSource>,
        assets: &Assets,
    ) -> Sight<'_> {
        let frame = self.frames + 1;
        let subject = Subject {
            barcode: barcode.clone(),
            side,
            place: origin.map_or(0, |map| FxBuildHasher.hash_one(&map.pallet)),
        };
        let entry = self
            .entries
            .entry(subject.clone())
            .or_insert_with(|| Entry {
                origin: origin.cloned(),
                ..Entry::default()
            });
        let cell = (entry.key).and_then(|key| self.atlas.show(&key.digest, frame));
        if cell.is_none() && entry.key.take().is_some() {
            entry.stamp = None;
        }
        let is_live = || {
            assets.kind(barcode).is_some() || assets.tuned().any(|it| entry.materials.contains(it))
        };
        let session = match Kind::of(barcode) {
            Kind::Map => Arc::as_ptr(assets.library()).addr() as u64,
            Kind::Texture => assets
                .fingerprint(barcode)
                .map_or(0, |it| FxBuildHasher.hash_one(it)),
            _ if is_live() => assets.version(),
            _ => 0,
        };
        let files = self.files;
        let stamp = Stamp { files, session };
        let needs_job = match entry.step {
            Step::Resting => entry.stamp != Some(stamp),
            Step::Unmade(_) => true,
            Step::UnderWay => false,
        };
        if std::mem::replace(&mut entry.shown, frame) != frame && needs_job {
            self.wanted.push((subject, stamp));
        }
        match cell {
            Some((page, texels)) => Sight::Picture(page, texels),
            None if entry.is_broken => Sight::Broken,
            None => Sight::Nothing,
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.lanes.iter().any(Option::is_some)
            || !self.storing.is_empty()
            || !self.developed.is_empty()
            || self.has_news
    }

    pub(super) fn awaits_render(&self) -> bool {
        self.is_held_up || !self.sittings.is_empty() || !self.readings.is_empty()
    }

    pub(super) fn report(&self) -> serde_json::Value {
        let read = |counter: &AtomicU64| counter.load(Ordering::Relaxed);
        json!({
            "rendered": read(&self.shared.rendered),
            "compiled": read(&self.shared.compiled),
            "decoded": read(&self.shared.decoded),
            "read": read(&self.shared.read),
            "bytes": self.atlas.pages() << 20,
        })
    }

    /// Sends this frame's jobs, and takes in what has arrived. Returns whether anything has.
    pub(super) fn end_frame(&mut self, ui: &Ui, game: &Game, map: &OpenMap) -> bool {
        self.frames += 1;
        let frame = self.frames;
        let most_pages = game.preferences.number(&MEMORY) as usize;
        self.atlas.truncate(most_pages);
        self.is_held_up = false;
        for (lane, effort) in LANES.into_iter().enumerate() {
            if self.lanes[lane].is_none() {
                self.lanes[lane] = self.send(ui, game, map, effort);
            }
        }
        self.wanted.clear();

        let mut has_news = !self.developed.is_empty();
        for lane in 0..LANES.len() {
            let arrived = (self.lanes[lane].as_ref()).and_then(|(_, task)| task.poll());
            let Some(reports) = arrived else { continue };
            let mut reports = reports.unwrap_or_default().into_iter();
            for subject in self.lanes[lane].take().map(|it| it.0).unwrap_or_default() {
                let stopped = || format!("{}: its thumbnail stopped unexpectedly", subject.barcode);
                let report = (reports.next()).unwrap_or_else(|| Outcome::Broken(stopped()).into());
                self.take_report(subject, report, (frame, most_pages));
            }
            has_news = true;
        }
        let mut lasting: Vec<(Digest, RgbaImage)> = Vec::new();
        for (subject, key, picture) in std::mem::take(&mut self.developed) {
            self.hang(&subject, key, &picture, (frame, most_pages));
            lasting.extend((!key.is_passing).then_some((key.digest, picture)));
        }
        if !lasting.is_empty() {
            let store = self.store(game, map);
            let keep = move || (lasting.iter()).for_each(|(key, it)| store.keep_picture(key, it));
            self.storing.push(Task::start(ui.waker(), keep));
        }
        self.storing.retain(|task| task.poll().is_none());
        if has_news && self.entries.len() > REMEMBERED {
            self.entries.retain(|_, entry| {
                let is_hung = entry.key.is_some_and(|key| self.atlas.holds(&key.digest));
                is_hung || entry.shown == frame || entry.step == Step::UnderWay
            });
        }
        self.has_news = has_news;
        has_news
    }

    /// Collects what the device has finished, and gives it as much more as one frame may.
    pub(super) fn render(
        &mut self,
        context: &RenderContext,
        studio: &mut Option<Studio>,
        budget: usize,
    ) {
        self.has_device = true;
        if !self.awaits_render() {
            return;
        }
        context.ui.waker().wake();
        let Gpu { device, queue, .. } = context.gpu;
        for (subject, key, reading) in std::mem::take(&mut self.readings) {
            let side = subject.side;
            match (reading.take()).map(|bytes| RgbaImage::from_raw(side, side, bytes.ok()?)) {
                None => self.readings.push((subject, key, reading)),
                Some(Some(picture)) => self.developed.push((subject, key, picture)),
                Some(None) => self.start_again(&subject),
            }
        }
        let due = budget.min(self.sittings.len());
        for (subject, key, sitting) in self.sittings.drain(..due) {
            let studio = studio.get_or_insert_with(|| Studio::new(device, queue));
            let size = UVec2::splat(subject.side);
            let shot = Shot::new(sitting.camera, size, preview::PORTRAIT_RIG);
            let picture = studio.draw(&mut self.easel, &sitting.assets, &sitting.pieces, &shot);
            self.readings.push((subject, key, studio.read(&picture)));
            count(&self.shared.rendered);
        }
    }

    /// The atlas is held as bytes, so only what was on its way back is lost.
    pub(super) fn device_lost(&mut self) {
        (self.easel, self.map_gpu) = Default::default();
        // The loss may have cut a draw short, so whatever no task holds starts again.
        for (subject, entry) in &mut self.entries {
            let is_held = (self.lanes.iter().flatten()).any(|(held, _)| held.contains(subject));
            if entry.step == Step::UnderWay && !is_held {
                (entry.step, entry.stamp) = (Step::Resting, None);
            }
        }
        self.sittings.clear();
        self.readings.clear();
        self.developed.clear();
        self.is_held_up = true;
    }

    fn start_again(&mut self, subject: &Subject) {
        if let Some(entry) = self.entries.get_mut(subject) {
            (entry.step, entry.stamp) = (Step::Resting, None);
        }
    }

    fn store(&self, game: &Game, map: &OpenMap) -> Store {
        Store {
            folder: map.workspace.cache().join("thumbnails"),
            most_bytes: (game.preferences.number(&DISK) as u64) << 20,
            allowance: self.allowance.clone(),
        }
    }

    /// Starts a task for what is wanted of one lane.
    fn send(
        &mut self,
        ui: &Ui,
        game: &Game,
        map: &OpenMap,
        effort: Option<Effort>,
    ) -> Option<Batch> {
        // A sitting holds decoded textures, so only a frame's worth or two may wait for the device.
        let budget = game.preferences.number(&PER_FRAME) as usize;
        let room = (2 * budget).saturating_sub(self.sittings.len());
        let most = match effort {
            None => FINDS_AT_ONCE,
            Some(Effort::Draw) => room,
            Some(Effort::CompileAndDraw) => room.min(1),
            Some(Effort::Decode | Effort::Photograph) => 1,
        };
        let (mut subjects, mut jobs) = (Vec::new(), Vec::new());
        for (subject, stamp) in &self.wanted {
            let step = effort.map_or(Step::Resting, Step::Unmade);
            let Some(entry) = self.entries.get_mut(subject).filter(|it| it.step == step) else {
                continue;
            };
            let draws = effort.is_some_and(|it| it != Effort::Decode) && entry.origin.is_none();
            if draws && !self.has_device {
                self.is_held_up = true;
                continue;
            }
            let is_scrubbed = entry.key.is_some() && ui.input().any_button_down();
            if jobs.len() == most || (effort == Some(Effort::CompileAndDraw) && is_scrubbed) {
                continue;
            }
            (entry.step, entry.stamp) = (Step::UnderWay, Some(*stamp));
            subjects.push(subject.clone());
            jobs.push(Job {
                barcode: subject.barcode.clone(),
                side: subject.side,
                origin: entry.origin.as_ref().unwrap_or(&map.source).clone(),
                has: entry.key,
            });
        }
        if jobs.is_empty() {
            return None;
        }
        let bench = Bench {
            workspace: map.workspace.clone(),
            assets: game.scene().assets().clone(),
            store: self.store(game, map),
            shared: self.shared.clone(),
            renders_maps: game.preferences.on(&RENDERS_MAPS),
            map_gpu: self.map_gpu.clone(),
        };
        let work = move || {
            let run =
                |job: &Job| effort.map_or_else(|| job.find(&bench), |it| job.make(&bench, it));
            jobs.iter().map(run).collect()
        };
        Some((subjects, Task::start(ui.waker(), work)))
    }

    fn take_report(&mut self, subject: Subject, report: Report, room: (u64, usize)) {
        let Some(entry) = self.entries.get_mut(&subject) else {
            return;
        };
        (entry.materials, entry.step) = (report.materials, Step::Resting);
        match report.outcome {
            Outcome::Same => {}
            Outcome::Picture(key, picture) => self.hang(&subject, key, &picture, room),
            Outcome::Unmade(effort) => entry.step = Step::Unmade(effort),
            Outcome::Sitting(key, _) if self.atlas.holds(&key.digest) => entry.key = Some(key),
            Outcome::Sitting(key, sitting) => {
                entry.step = Step::UnderWay;
                self.sittings.push_back((subject, key, sitting));
            }
            Outcome::Nothing => (entry.key, entry.is_broken) = (None, false),
            Outcome::Marked => (entry.key, entry.is_broken) = (None, true),
            Outcome::Broken(problem) => {
                (entry.key, entry.is_broken) = (None, true);
                self.say(problem);
            }
        }
    }

    /// Logs a problem, unless that was done already.
    pub(super) fn say(&mut self, problem: String) {
        if !self.said.contains(&problem) {
            log::warn!("{problem}");
            self.said.insert(problem);
        }
    }

    /// Puts a picture on show. With no room for it, it stays a badge until it next changes.
    fn hang(&mut self, subject: &Subject, key: Key, picture: &RgbaImage, room: (u64, usize)) {
        let Some(entry) = self.entries.get_mut(subject) else {
            return;
        };
        if let Some(passed) = entry.key.filter(|old| old.is_passing) {
            self.atlas.remove(&passed.digest);
        }
        let is_hung = (self.atlas).add(key.digest, (picture, subject.side), room.0, room.1);
        (entry.key, entry.is_broken) = (is_hung.then_some(key), false);
        entry.step = Step::Resting;
    }
}
