//! Pages of thumbnails, each of one size, in which the least recently shown makes room.

use dh_content::Digest;
use glam::{UVec2, Vec2};
use halcyon::{Picture, Rect};
use image::RgbaImage;
use rustc_hash::FxHashMap;

/// A page's side in pixels, and so the largest thumbnail's. A page is a mebibyte.
pub(super) const PAGE: u32 = 512;

#[derive(Default)]
pub(super) struct Atlas {
    pages: Vec<Page>,
    /// The page and the cell of each picture.
    places: FxHashMap<Digest, (usize, usize)>,
}

struct Page {
    side: u32,
    picture: Picture,
    cells: Vec<Option<Cell>>,
}

struct Cell {
    key: Digest,
    size: UVec2,
    /// The frame that last showed it.
    shown: u64,
}

impl Page {
    fn new(side: u32) -> Self {
        let clear = vec![0; (PAGE * PAGE * 4) as usize];
        Self {
            side,
            picture: Picture::new([PAGE; 2], clear).expect("a page has a valid size"),
            cells: (0..(PAGE / side).pow(2)).map(|_| None).collect(),
        }
    }

    fn corner(&self, cell: usize) -> UVec2 {
        let across = PAGE / self.side;
        UVec2::new(cell as u32 % across, cell as u32 / across) * self.side
    }

    fn shown(&self) -> u64 {
        let cells = self.cells.iter().flatten();
        cells.map(|cell| cell.shown).max().unwrap_or(0)
    }

    fn write(&mut self, cell: usize, image: &RgbaImage) {
        let (corner, side) = (self.corner(cell), self.side as usize);
        let rows = self.picture.rgba_mut().chunks_exact_mut(PAGE as usize * 4);
        let mut given = image.chunks_exact(image.width() as usize * 4);
        for row in rows.skip(corner.y as usize).take(side) {
            let row = &mut row[corner.x as usize * 4..][..side * 4];
            let bytes = given.next().unwrap_or_default();
            row[..bytes.len()].copy_from_slice(bytes);
            row[bytes.len()..].fill(0);
        }
    }
}

impl Atlas {
    pub(super) fn pages(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn holds(&self, key: &Digest) -> bool {
        self.places.contains_key(key)
    }

    /// A picture's page and its texels there. It counts as shown in `frame`.
    pub(super) fn show(&mut self, key: &Digest, frame: u64) -> Option<(&Picture, Rect)> {
        let &(page, index) = self.places.get(key)?;
        let page = &mut self.pages[page];
        let corner: Vec2 = page.corner(index).as_vec2();
        let cell = page.cells[index].as_mut()?;
        cell.shown = frame;
        let texels = Rect::from_min_size(corner, cell.size.as_vec2());
        Some((&page.picture, texels))
    }

    /// Adds a picture that is at most `side` each way, unless all of `most_pages` are in sight.
    pub(super) fn add(
        &mut self,
        key: Digest,
        (image, side): (&RgbaImage, u32),
        frame: u64,
        most_pages: usize,
    ) -> bool {
        self.remove(&key);
        let Some((page, cell)) = self.room(side, frame, most_pages) else {
            return false;
        };
        self.pages[page].write(cell, image);
        let added = Cell {
            key,
            size: image.dimensions().into(),
            shown: frame,
        };
        if let Some(evicted) = self.pages[page].cells[cell].replace(added) {
            self.places.remove(&evicted.key);
        }
        self.places.insert(key, (page, cell));
        true
    }

    pub(super) fn remove(&mut self, key: &Digest) {
        if let Some((page, cell)) = self.places.remove(key) {
            self.pages[page].cells[cell] = None;
        }
    }

    /// Follows a budget that was lowered.
    pub(super) fn truncate(&mut self, most_pages: usize) {
        if self.pages.len() > most_pages {
            self.pages.truncate(most_pages);
            self.places.retain(|_, (page, _)| *page < most_pages);
        }
    }

    /// A free cell, a new page, or else the cell or the whole page that was shown longest ago.
    fn room(&mut self, side: u32, frame: u64, most_pages: usize) -> Option<(usize, usize)> {
        let pages = || self.pages.iter().enumerate();
        let cells = (pages().filter(|(_, page)| page.side == side)).flat_map(|(index, page)| {
            let shown = |cell: &Option<Cell>| cell.as_ref().map(|it| it.shown);
            (page.cells.iter().enumerate()).map(move |(at, cell)| (shown(cell), index, at))
        });
        let oldest_cell = cells.min();
        if let Some((None, page, cell)) = oldest_cell {
            return Some((page, cell));
        }
        if self.pages.len() < most_pages {
            self.pages.push(Page::new(side));
            return Some((self.pages.len() - 1, 0));
        }
        let others = pages().filter(|(_, page)| page.side != side);
        let oldest_page = others.map(|(index, page)| (Some(page.shown()), index, 0));
        let (shown, page, cell) = oldest_page.chain(oldest_cell).min()?;
        if shown >= Some(frame) {
            return None;
        }
        if self.pages[page].side != side {
            self.pages[page] = Page::new(side);
            self.places.retain(|_, (holder, _)| *holder != page);
        }
        Some((page, cell))
    }
}
