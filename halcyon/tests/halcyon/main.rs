//! Halcyon through its public interface.

mod drawing;
mod scalar_cell;
mod text;
mod text_field;
mod typist;
#[cfg(target_os = "linux")]
mod window;
