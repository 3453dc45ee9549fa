//! Tries the material in the hand on, in this client's picture alone.

use dh_content::{Assets, Barcode, Pallet};
use dh_engine::Game;
use dh_render::{Dressing, Wearer};
use halcyon::Ui;

use crate::building::task::Task;
use crate::open_map::OpenMap;

#[derive(Default)]
pub(super) struct Fitting {
    wanted: Option<Wanted>,
    /// It lasts as long as the drag, so that crossing the sky compiles nothing again.
    loan: Option<Loan>,
}

struct Wanted {
    wearer: Wearer,
    material: Barcode,
    /// Once it is dropped it stays on until the server has answered, so that nothing blinks.
    is_dropped: bool,
}

/// A material that the session lacks, compiled for the picture alone.
struct Loan {
    material: Barcode,
    compiled: Compiled,
    /// The session's assets with the material among them, and the version that they were made from.
    assets: Option<(Assets, u64)>,
}

enum Compiled {
    NotYet(Task<Result<Vec<Pallet>, String>>),
    Into(Vec<Pallet>),
    Failed(String),
}

impl Fitting {
    /// Holds for this frame.
    pub(super) fn try_on(&mut self, wearer: Wearer, material: &Barcode, is_dropped: bool) {
        self.wanted = Some(Wanted {
            wearer,
            material: material.clone(),
            is_dropped,
        });
    }

    /// Why a material could not be compiled, if that was tried.
    pub(super) fn failure(&self, material: &Barcode) -> Option<&str> {
        let loan = self.loan.as_ref().filter(|it| it.material == *material)?;
        match &loan.compiled {
            Compiled::Failed(why) => Some(why),
            _ => None,
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        (self.loan.as_ref()).is_some_and(|loan| matches!(loan.compiled, Compiled::NotYet(_)))
    }

    /// Tells the picture what is tried on, or that nothing is.
    pub(super) fn end_frame(&mut self, ui: &mut Ui, map: &OpenMap, game: &mut Game) {
        let wanted = (self.wanted.take()).filter(|it| !(it.is_dropped && game.is_settled()));
        if wanted.is_none() && !ui.is_dragging() {
            self.loan = None;
        }
        self.loan.iter_mut().for_each(|loan| loan.poll(ui));
        let dressing = wanted.as_ref().and_then(|wanted| {
            Some(Dressing {
                assets: self.assets_with(ui, map, game.scene().assets(), wanted)?,
                wearer: wanted.wearer.clone(),
                material: wanted.material.clone(),
            })
        });
        game.view.dress(dressing);
        self.wanted = wanted.filter(|it| it.is_dropped);
    }

    fn assets_with(
        &mut self,
        ui: &Ui,
        map: &OpenMap,
        session: &Assets,
        wanted: &Wanted,
    ) -> Option<Assets> {
        if session.kind(&wanted.material).is_some() {
            return Some(session.clone());
        }
        self.loan.take_if(|loan| loan.material != wanted.material);
        if self.loan.is_none() && !wanted.is_dropped {
            let (supplier, need) = (map.supplier(), wanted.material.clone().into());
            self.loan = Some(Loan {
                material: wanted.material.clone(),
                compiled: Compiled::NotYet(Task::start(ui.waker(), move || supplier(&need))),
                assets: None,
            });
        }
        self.loan.as_mut()?.laid_over(session)
    }
}

impl Loan {
    fn poll(&mut self, ui: &mut Ui) {
        if let Compiled::NotYet(task) = &self.compiled
            && let Some(outcome) = task.poll()
        {
            let outcome = outcome.unwrap_or_else(|stopped| Err(stopped.to_string()));
            self.compiled = outcome.map_or_else(Compiled::Failed, Compiled::Into);
            ui.request_frame();
        }
    }

    fn laid_over(&mut self, session: &Assets) -> Option<Assets> {
        let Compiled::Into(pallets) = &self.compiled else {
            return None;
        };
        self.assets
            .take_if(|(_, under)| *under != session.version());
        let (assets, _) = self.assets.get_or_insert_with(|| {
            let mut assets = session.clone();
            assets.supply(pallets);
            (assets, session.version())
        });
        Some(assets.clone())
    }
}
