//! Holds a session's requests back, in order, while the assets that they name are compiled.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::JoinHandle;

use dh_content::Pallet;

use super::{Answer, Link, Request, Ticket};
use crate::{Need, Refusal, Scene};

/// Compiles an asset with all that it refers to, or says why it cannot. It runs on a thread of its own.
pub type Supplier = Arc<dyn Fn(&Need) -> Result<Vec<Pallet>, String> + Send + Sync>;

/// What a supply is sent under when it only serves the request behind it. No request has it.
const UNASKED: Ticket = Ticket(0);

/// What could be compiled, and why the rest could not.
type Supplied = (Vec<Pallet>, Vec<String>);

#[derive(Default)]
pub(super) struct Supply {
    pub(super) supplier: Option<Supplier>,
    held: VecDeque<Held>,
    /// The supplier knows better than the server why an asset is missing.
    failures: Vec<(Ticket, String)>,
}

struct Held {
    ticket: Ticket,
    job: Option<JoinHandle<Supplied>>,
    /// There is none when the assets are all that was asked for.
    request: Option<Request>,
}

impl Supply {
    /// What `request` names and `scene` lacks, as far as anybody could supply it.
    pub(super) fn needs(&self, request: &Request, scene: &Scene) -> Vec<Need> {
        let mut needs = Vec::new();
        if let (Request::Edit { edits, .. }, Some(_)) = (request, &self.supplier) {
            for need in edits.iter().flat_map(|edit| scene.needs(edit)) {
                if !needs.contains(&need) {
                    needs.push(need);
                }
            }
        }
        needs
    }

    pub(super) fn hold(&mut self, ticket: Ticket, needs: Vec<Need>, request: Option<Request>) {
        let supplier = self.supplier.clone().filter(|_| !needs.is_empty());
        let job = supplier.map(|supplier| std::thread::spawn(move || compile(&supplier, &needs)));
        self.held.push_back(Held {
            ticket,
            job,
            request,
        });
    }

    /// Sends all that waits for nothing.
    pub(super) fn release(&mut self, link: &mut dyn Link) {
        let is_ready = |held: &mut Held| held.job.as_ref().is_none_or(JoinHandle::is_finished);
        while let Some(held) = self.held.pop_front_if(is_ready) {
            let stopped = |_| {
                (
                    Vec::new(),
                    vec!["compiling stopped unexpectedly".to_owned()],
                )
            };
            let supplied = held.job.map(|job| job.join().unwrap_or_else(stopped));
            let (pallets, failures) = supplied.unwrap_or_default();
            if !failures.is_empty() {
                self.failures.push((held.ticket, failures.join("\n")));
            }
            match held.request {
                Some(request) => {
                    if !pallets.is_empty() {
                        link.send(UNASKED, Request::Supply(pallets.into()));
                    }
                    link.send(held.ticket, request);
                }
                None => link.send(held.ticket, Request::Supply(pallets.into())),
            }
        }
    }

    /// The answer as whoever asked should hear it, if anybody did.
    pub(super) fn explain(&mut self, mut answer: Answer) -> Option<Answer> {
        let failed = (self.failures.iter()).position(|(ticket, _)| *ticket == answer.ticket);
        if let Some((_, why)) = failed.map(|index| self.failures.swap_remove(index))
            && answer
                .result
                .as_ref()
                .ok()
                .is_none_or(|it| it.edits.is_empty())
            && !matches!(
                answer.result,
                Err(Refusal::NoAuthority | Refusal::NoSpawning)
            )
        {
            answer.result = Err(Refusal::Unloadable(why));
        }
        (answer.ticket != UNASKED).then_some(answer)
    }
}

fn compile(supplier: &Supplier, needs: &[Need]) -> Supplied {
    let (mut pallets, mut failures) = Supplied::default();
    for need in needs {
        match supplier(need) {
            Ok(compiled) => pallets.extend(compiled),
            Err(why) => failures.push(why),
        }
    }
    (pallets, failures)
}
