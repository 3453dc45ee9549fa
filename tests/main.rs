//! Black-box tests of `dh`: real processes, real files and real input events.

mod adding;
mod architecture;
mod command_line;
mod console;
mod frames;
mod harness;
mod history;
mod manipulators;
mod navigation;
mod panels;
mod pictures;
mod playing;
mod saving;
mod teams;
#[cfg(target_os = "linux")]
mod window;
