//! Opens each saved map anew from its files, and compares it with the live one.

use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dh_compiler::{MapSource, Progress, Workspace};
use dh_content::{Barcode, Record, Settings};
use dh_world::Scene;

use crate::desk::Desk;
use crate::fault::{Checked, Fault};

/// How long a difference may last. Renaming an asset writes the map before the world hears of it.
const GRACE: Duration = Duration::from_secs(3);

/// What a map's file decides.
#[derive(PartialEq)]
pub(crate) struct Contents {
    settings: Settings,
    records: Vec<Record>,
}

impl Contents {
    pub(crate) fn of(scene: &Scene) -> Self {
        let mut scene = scene.clone();
        if scene.overlay().next().is_some() {
            scene.set_overlay(&[]);
            // A record that the overlay deleted has come back with the edits that it then had.
            scene.discard().ok();
        }
        let records = scene.map_objects().filter_map(|(it, _)| scene.record(it));
        let mut records: Vec<Record> = records.collect();
        // A removed part keeps its edits for an undo, and owes the file its removal alone.
        let parts = records.iter_mut().flat_map(|it| &mut it.overrides);
        for part in parts.filter(|it| it.properties.removed) {
            part.properties = Default::default();
            part.properties.removed = true;
        }
        Self {
            records,
            settings: scene.settings().clone(),
        }
    }

    /// It shares neither memory nor a cache with the editor.
    pub(crate) fn on_disk(desk: &Desk, source: &MapSource) -> Checked<Self> {
        let sources = desk.workspace.default_workspace().to_owned();
        let workspace = Workspace::new(desk.root.join("reopened"), sources);
        let library = workspace.load(source, &Progress::new())?.library;
        let scene = Scene::new(source.barcode.clone(), Arc::new(library))?;
        Ok(Self::of(&scene))
    }

    fn must_equal(&self, saved: &Self) -> Checked {
        let count = self.records.len().max(saved.records.len());
        let mut pairs = (0..count).map(|it| (self.records.get(it), saved.records.get(it)));
        let (live, saved) = match pairs.find(|(live, saved)| live != saved) {
            Some((live, saved)) => (format!("{live:?}"), format!("{saved:?}")),
            None if self.settings == saved.settings => return Ok(()),
            None => (
                format!("{:?}", self.settings),
                format!("{:?}", saved.settings),
            ),
        };
        Err(format!("\n  live  {live:.3000}\n  saved {saved:.3000}").into())
    }
}

/// Follows the file of the map in front.
#[derive(Default)]
pub(crate) struct Reopening(Option<Followed>);

struct Followed {
    arrival: (Barcode, u64),
    source: Option<MapSource>,
    bytes: Option<Vec<u8>>,
    /// A map opens as it was last built. If its file was newer, a Save rightly keeps the difference.
    began_as_its_file: bool,
    /// Whether a Save has yet to be compared, because something was still unsaved after it.
    is_due: bool,
}

impl Reopening {
    pub(crate) fn check(&mut self, desk: &mut Desk) -> Checked {
        if !desk.game().is_settled() {
            return Ok(());
        }
        let Some(followed) = self.0.as_mut().filter(|it| it.arrival == arrival(desk)) else {
            self.0 = Some(Followed::arrive(desk));
            return Ok(());
        };
        let (Some(source), Some(bytes)) = (&followed.source, read(&followed.source)) else {
            return Ok(());
        };
        let is_new = followed.bytes.as_ref() != Some(&bytes);
        followed.bytes = Some(bytes);
        followed.is_due |= is_new;
        desk.tally.saves += u64::from(is_new);

        let began = Instant::now();
        while followed.arrival == arrival(desk) {
            let compares = followed.is_due && followed.began_as_its_file && is_at_rest(desk);
            if !compares && !is_new {
                break;
            }
            let outcome = Contents::on_disk(desk, source).and_then(|saved| match compares {
                true => Contents::of(desk.game().scene()).must_equal(&saved),
                false => Ok(()),
            });
            match outcome {
                Ok(()) => {
                    desk.tally.reopened += u64::from(compares);
                    followed.is_due &= !compares;
                    break;
                }
                Err(Fault(how)) if began.elapsed() > GRACE => {
                    let map = &source.barcode;
                    return Err(format!("{map} does not reopen as the live map: {how}").into());
                }
                Err(_) => (0..20).try_for_each(|_| desk.idle())?,
            }
        }
        Ok(())
    }
}

impl Followed {
    fn arrive(desk: &mut Desk) -> Self {
        let arrival = arrival(desk);
        let source = desk.workspace.locate(arrival.0.as_str()).ok();
        let mut baseline = desk.game().scene().clone();
        let saved = source.as_ref().filter(|it| it.file.is_some());
        let saved = saved.and_then(|source| Contents::on_disk(desk, source).ok());
        Self {
            began_as_its_file: baseline.discard().is_ok() && saved == Some(Contents::of(&baseline)),
            bytes: read(&source),
            is_due: false,
            arrival,
            source,
        }
    }
}

fn is_at_rest(desk: &mut Desk) -> bool {
    desk.game().is_settled() && desk.game().scene().pending_count() == 0
}

fn arrival(desk: &mut Desk) -> (Barcode, u64) {
    let game = desk.game();
    (game.scene().barcode().clone(), game.switches())
}

fn read(source: &Option<MapSource>) -> Option<Vec<u8>> {
    fs::read(source.as_ref()?.file.as_ref()?).ok()
}
