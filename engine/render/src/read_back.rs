//! Brings pixels and buffers back from the device, and waits for them.

use std::sync::mpsc;

use glam::UVec2;

use crate::gpu::Gpu;
use crate::recording::Recording;

/// Why a picture could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadBackError {
    /// No frame has been drawn.
    #[error("there is no picture to read: render a frame first")]
    NothingRendered,
    /// The device was lost or ran out of memory.
    #[error("the graphics device did not hand the picture back: {0}")]
    Device(String),
}

/// The top left corner of a texture of four bytes a pixel, row by row.
pub(crate) fn pixels(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    size: UVec2,
) -> Result<Vec<u8>, ReadBackError> {
    let row = size.x * 4;
    let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let length = padded_row as usize * size.y as usize;
    let padded = fetch(gpu, length, |encoder, buffer| {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded_row),
            rows_per_image: None,
        };
        let extent = wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        };
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, extent);
    })?;
    let rows = padded.chunks_exact(padded_row as usize);
    let rows: Vec<_> = rows.map(|bytes| &bytes[..row as usize]).collect();
    Ok(rows.concat())
}

/// The start of a buffer.
pub(crate) fn bytes(
    gpu: &Gpu,
    source: &wgpu::Buffer,
    length: usize,
) -> Result<Vec<u8>, ReadBackError> {
    fetch(gpu, length, |encoder, buffer| {
        encoder.copy_buffer_to_buffer(source, 0, buffer, 0, length as u64);
    })
}

fn fetch(
    gpu: &Gpu,
    length: usize,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Result<Vec<u8>, ReadBackError> {
    let buffer = gpu.buffer("read back", length, wgpu::BufferUsages::MAP_READ);
    let mut recording = Recording::new(&gpu.device);
    copy(&mut recording.encoder, &buffer);
    gpu.queue.submit([recording.encoder.finish()]);

    let (sender, receiver) = mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| {
        // Nobody listens if the wait below has already failed.
        sender.send(result).ok();
    });
    let wait = wgpu::PollType::wait_indefinitely();
    gpu.device.poll(wait).map_err(failed)?;
    receiver.recv().map_err(failed)?.map_err(failed)?;
    Ok(buffer.get_mapped_range(..).map_err(failed)?.to_vec())
}

fn failed(cause: impl std::fmt::Display) -> ReadBackError {
    ReadBackError::Device(cause.to_string())
}
