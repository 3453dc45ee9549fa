//! Who is let in: by the secret of a role, or as a session that is coming back.
//!
//! An invite is shared, so the only way to keep one holder out is to replace it. The others who
//! came by it are known by their sessions, and need no new one until they start again.

use serde::{Deserialize, Serialize};

use super::{Secret, limits};

#[derive(Serialize, Deserialize)]
pub(super) struct Admission {
    pub admin: Secret,
    pub guest: Secret,
    /// Oldest first.
    passes: Vec<Pass>,
    /// How many times an invite has been replaced in this run.
    #[serde(skip)]
    pub renewals: u32,
}

#[derive(Serialize, Deserialize)]
struct Pass {
    session: Secret,
    invite: Secret,
    admin: bool,
    /// A session's new connection may come before its last has timed out.
    #[serde(skip)]
    connections: u32,
}

impl Admission {
    pub(super) fn new() -> Self {
        Self {
            admin: Secret::random(),
            guest: Secret::random(),
            passes: Vec::new(),
            renewals: 0,
        }
    }

    /// Whether the session is an admin, if it may come in.
    pub(super) fn enter(&mut self, invite: Secret, session: Secret) -> Option<bool> {
        let mut pass = match self.passes.iter().position(|it| it.session == session) {
            Some(index) => self.passes.remove(index),
            None => {
                let (admin, guest) = (invite == self.admin, invite == self.guest);
                (admin | guest).then_some(Pass {
                    session,
                    invite,
                    admin,
                    connections: 0,
                })?
            }
        };
        pass.connections += 1;
        let admin = pass.admin;
        self.passes.push(pass);
        if self.passes.len() > 2 * limits::CONNECTIONS
            && let Some(oldest) = self.passes.iter().position(|it| it.connections == 0)
        {
            self.passes.remove(oldest);
        }
        Some(admin)
    }

    pub(super) fn leave(&mut self, session: Secret) {
        if let Some(pass) = self.passes.iter_mut().find(|it| it.session == session) {
            pass.connections = pass.connections.saturating_sub(1);
        }
    }

    /// Hears that a session has another role, or with `None` that it was put out. An invite that
    /// would give it back what it has lost is replaced.
    pub(super) fn restate(&mut self, session: Secret, role: Option<bool>) {
        let Some(index) = self.passes.iter().position(|it| it.session == session) else {
            return;
        };
        let invite = self.passes[index].invite;
        match role {
            Some(admin) => self.passes[index].admin = admin,
            None => drop(self.passes.remove(index)),
        }
        let spent = match role {
            None | Some(false) if invite == self.admin => &mut self.admin,
            None if invite == self.guest => &mut self.guest,
            _ => return,
        };
        *spent = Secret::random();
        self.renewals += 1;
        // A session that is away could be another of the same person's.
        (self.passes).retain(|it| it.invite != invite || it.connections > 0);
    }
}
