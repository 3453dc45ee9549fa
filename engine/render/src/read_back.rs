//! Brings pixels and buffers back from the device.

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

/// A picture on its way back from the device.
pub struct Reading {
    device: wgpu::Device,
    transfer: Transfer,
    /// The bytes of a row, without its padding.
    row: usize,
}

impl Reading {
    /// Sends for the top left corner of a texture of four bytes a pixel.
    pub(crate) fn start(gpu: &Gpu, texture: &wgpu::Texture, size: UVec2) -> Self {
        let row = size.x as usize * 4;
        let transfer = Transfer::start(gpu, padded(row) * size.y as usize, |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(padded(row) as u32),
                rows_per_image: None,
            };
            let extent = wgpu::Extent3d {
                width: size.x,
                height: size.y,
                depth_or_array_layers: 1,
            };
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, extent);
        });
        Self {
            device: gpu.device.clone(),
            transfer,
            row,
        }
    }

    /// Its sRGB red, green, blue and alpha bytes from the top left, once the device has finished.
    /// It never waits. Ask no more after an answer.
    pub fn take(&self) -> Option<Result<Vec<u8>, ReadBackError>> {
        self.device.poll(wgpu::PollType::Poll).ok();
        let mapped = self.transfer.mapped.try_recv().ok()?;
        Some((self.transfer.bytes(mapped)).map(|bytes| self.unpadded(&bytes)))
    }

    fn unpadded(&self, bytes: &[u8]) -> Vec<u8> {
        let rows = bytes.chunks_exact(padded(self.row));
        let rows: Vec<_> = rows.map(|bytes| &bytes[..self.row]).collect();
        rows.concat()
    }
}

fn padded(row: usize) -> usize {
    row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
}

/// Waits for the top left corner of a texture of four bytes a pixel, row by row.
pub(crate) fn pixels(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    size: UVec2,
) -> Result<Vec<u8>, ReadBackError> {
    let reading = Reading::start(gpu, texture, size);
    Ok(reading.unpadded(&reading.transfer.wait(gpu)?))
}

/// Waits for the start of a buffer.
pub(crate) fn bytes(
    gpu: &Gpu,
    source: &wgpu::Buffer,
    length: usize,
) -> Result<Vec<u8>, ReadBackError> {
    let transfer = Transfer::start(gpu, length, |encoder, buffer| {
        encoder.copy_buffer_to_buffer(source, 0, buffer, 0, length as u64);
    });
    transfer.wait(gpu)
}

type Mapped = Result<(), wgpu::BufferAsyncError>;

struct Transfer {
    buffer: wgpu::Buffer,
    mapped: mpsc::Receiver<Mapped>,
}

impl Transfer {
    fn start(
        gpu: &Gpu,
        length: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let buffer = gpu.buffer("read back", length, wgpu::BufferUsages::MAP_READ);
        let mut recording = Recording::new(&gpu.device);
        copy(&mut recording.encoder, &buffer);
        gpu.queue.submit([recording.encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            // Nobody listens if the transfer was given up.
            sender.send(result).ok();
        });
        Self { buffer, mapped }
    }

    fn wait(&self, gpu: &Gpu) -> Result<Vec<u8>, ReadBackError> {
        let wait = wgpu::PollType::wait_indefinitely();
        gpu.device.poll(wait).map_err(failed)?;
        self.bytes(self.mapped.recv().map_err(failed)?)
    }

    fn bytes(&self, mapped: Mapped) -> Result<Vec<u8>, ReadBackError> {
        mapped.map_err(failed)?;
        Ok(self.buffer.get_mapped_range(..).map_err(failed)?.to_vec())
    }
}

fn failed(cause: impl std::fmt::Display) -> ReadBackError {
    ReadBackError::Device(cause.to_string())
}
