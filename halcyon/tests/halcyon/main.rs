//! Halcyon through its public interface.

mod accessibility;
mod bursts;
mod canvas;
mod collections;
mod comparison;
mod controls;
mod dock;
mod drawing;
mod flexbox;
mod graph;
mod input;
mod label;
mod layout;
mod menus;
mod motion;
mod outline;
mod scalar_cell;
mod scales;
mod scrolling;
mod steady;
mod system_windows;
mod text;
mod text_area;
mod text_field;
mod themes;
mod touch;
mod tree;
mod typist;
mod viewers;
mod widgets;
#[cfg(target_os = "linux")]
mod window;
mod window_frame;
