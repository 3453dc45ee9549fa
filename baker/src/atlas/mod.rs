//! A lightmap's pages: from charts to sites, and from the sites' sums to clean texels.

mod box_tree;
mod denoise;
mod finish;
mod links;
mod raster;
mod seams;
mod sheet;
mod sites;
mod stitch;
mod triangle;
mod walls;

pub(crate) use finish::Finished;
pub(crate) use sheet::Sheet;
pub(crate) use stitch::stitch;
pub(crate) use triangle::Surface;

use crate::BakeError;
use crate::gathering::Gatherer;
use crate::progress::Span;
use crate::trace::Sums;

/// The bytes that each texel of a page takes while that page is baked.
pub(crate) const WORKING_BYTES: usize =
    size_of::<sheet::Spot>() + size_of::<Sums>() + 2 * size_of::<denoise::Texel>() + 10;

impl Sheet {
    /// Sites a page's texels, and finds the walls between them.
    pub(crate) fn new(
        surfaces: &[Surface],
        page: usize,
        side: usize,
        gatherer: &Gatherer,
        span: Span,
    ) -> Result<Self, BakeError> {
        let (tracer, control) = (&gatherer.tracer, gatherer.control);
        let first = span.part(0.0, 0.5);
        let mut sheet = raster::rasterise(surfaces, (page, side), tracer, control, first)?;
        links::survey(&mut sheet, tracer, control, span.part(0.5, 1.0))?;
        Ok(sheet)
    }
}
