//! The example game's two programs, driven by console lines and real input.

mod editing;
mod harness;
mod playing;
mod reloading;
