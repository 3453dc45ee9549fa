//! Black-box tests of `dh`: real processes, real files and real input events.

mod adding;
mod architecture;
mod building;
mod camera;
mod clashes;
mod command_line;
mod components;
mod console;
mod copies;
mod debug_views;
mod export;
mod frames;
mod git;
mod handle_views;
mod handles;
mod harness;
mod history;
mod imports;
mod inheriting;
mod keeping;
mod manipulators;
mod navigation;
mod one_field;
mod opening;
mod panels;
mod pictures;
mod playing;
mod recovery;
mod saving;
mod side_views;
mod tangles;
mod teams;
mod touch_and_pad;
mod watching;
#[cfg(target_os = "linux")]
mod window;
