//! One block of memory for the nodes and the packets, on huge pages where the system has them.
//!
//! Incoherent rays spend most of their time waiting for memory, and on small pages most of that
//! goes to translating addresses.

use bytemuck::Pod;
use memmap2::MmapMut;

/// The bytes that places are counted in. Each item's size is a multiple, and its alignment no more.
const UNIT: usize = 32;
const HUGE_PAGE: usize = 2 << 20;

pub(super) struct Arena(MmapMut);

impl Arena {
    /// The places that an item takes.
    pub(super) const fn places<T>() -> u32 {
        (size_of::<T>() / UNIT) as u32
    }

    /// Zeroed room for some places.
    pub(super) fn new(places: u32) -> Self {
        let bytes = (places as usize * UNIT).next_multiple_of(HUGE_PAGE);
        let memory = MmapMut::map_anon(bytes).expect("there is memory for the tree");
        // Only advice: small pages give the same hits.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Self(memory)
    }

    /// Cuts it into runs of so many places, each of which can be filled on a thread of its own.
    pub(super) fn runs(&mut self, lengths: impl Iterator<Item = u32>) -> Vec<&mut [u8]> {
        let mut rest = &mut self.0[..];
        let cut = |length| rest.split_off_mut(..length as usize * UNIT);
        lengths.map_while(cut).collect()
    }

    #[inline(always)]
    pub(super) fn get<T: Pod>(&self, place: u32) -> &T {
        let start = place as usize * UNIT;
        bytemuck::from_bytes(&self.0[start..start + size_of::<T>()])
    }

    /// An address to prefetch from.
    #[inline(always)]
    pub(super) fn address(&self, place: u32) -> *const u8 {
        self.0.as_ptr().wrapping_add(place as usize * UNIT)
    }
}
