//! `dh` as a value, from which a game makes a development program of its own.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use dh_content::Description;
use dh_engine::{Client, Folders};
use dh_world::logic::Rules;

use super::{Arguments, Status, start_logging};
use crate::extension::{self, Extension};

/// All of `dh`'s command line, with a game's own code in its windows, its runs and its servers.
#[must_use]
pub struct Program {
    pub(super) name: String,
    pub(super) map: Option<PathBuf>,
    pub(super) rules: Option<Rules>,
    components: Vec<(PathBuf, Vec<Description>)>,
    extensions: Vec<Extension>,
    additions: Vec<Box<dyn FnOnce(Client) -> Client>>,
}

impl Program {
    /// The stock program. Its preferences and its layout are kept under this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            map: None,
            rules: None,
            components: Vec::new(),
            extensions: Vec::new(),
            additions: Vec::new(),
        }
    }

    /// The `.dh-map` that opens when the command line names none.
    pub fn map(mut self, file: impl Into<PathBuf>) -> Self {
        self.map = Some(file.into());
        self
    }

    /// The game's components, which each start [writes](dh_content::declare_components) into the
    /// `pallet.dh` of the folder `pallet`.
    pub fn components(
        mut self,
        pallet: impl Into<PathBuf>,
        components: impl IntoIterator<Item = Description>,
    ) -> Self {
        (self.components).push((pallet.into(), components.into_iter().collect()));
        self
    }

    /// The rules of every room that it runs, with a window, with none, or as a dedicated server.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.rules = Some(rules);
        self
    }

    /// Adds commands, panels and tools to its editor.
    pub fn extension(mut self, extension: Extension) -> Self {
        self.extensions.push(extension);
        self
    }

    /// Lets the game add to its client before the first frame, as with [`Client::with_hud`].
    pub fn client(mut self, add: impl FnOnce(Client) -> Client + 'static) -> Self {
        self.additions.push(Box::new(add));
        self
    }

    /// Sets the process's logger, does what its command line says, and gives its exit status.
    /// On Unix it ends the process itself, so nothing may follow it.
    pub fn run(self) -> ExitCode {
        let arguments = Arguments::parse();
        start_logging(&self.name);
        end(self.obey(arguments).unwrap_or_else(|refusal| {
            eprintln!("{}", refusal.to_string().trim_end());
            ExitCode::FAILURE
        }))
    }

    fn obey(mut self, arguments: Arguments) -> Status {
        self.extensions.drain(..).try_for_each(Extension::install)?;
        for (pallet, components) in &self.components {
            if dh_content::declare_components(pallet, components)? {
                let pallet = pallet.display();
                log::info!("{pallet}: pallet.dh now declares the components as the code does");
            }
        }
        arguments.run(self)
    }

    pub(super) fn folders(&self) -> io::Result<Folders> {
        Folders::of_program(&self.name)
    }

    /// Makes the stock client the game's.
    pub(super) fn equip(self, mut client: Client) -> Result<Client, Box<dyn Error>> {
        extension::check_verbs(client.game().verbs())?;
        if let Some(rules) = self.rules {
            client = client.with_rules(rules);
        }
        Ok((self.additions.into_iter()).fold(client, |client, add| add(client)))
    }
}

/// An abandoned thumbnail or bake may still be inside the graphics driver. The C library's exit
/// would run the driver's destructors under it, and crash.
fn end(status: ExitCode) -> ExitCode {
    #[cfg(unix)]
    if let Some(code) = (0..=u8::MAX).find(|&code| ExitCode::from(code) == status) {
        std::io::Write::flush(&mut std::io::stdout()).ok();
        signal_hook::low_level::exit(code.into());
    }
    status
}
