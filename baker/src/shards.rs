//! A bake shared out among machines.
//!
//! A shard holds the sums of every Nth block of sites, in the order that a whole bake traces them:
//! a tag, a digest of what was baked, its index and the count, the sums, and a digest of all that.

use std::io::Write;
use std::ops::Range;

use dh_content::bake::Level;
use dh_content::{Assets, Digest};

use crate::atlas::{Sheet, Surface};
use crate::gathering::Sites;
use crate::pipeline::{Bake, Baked};
use crate::probes::{self, Slab};
use crate::progress::{Phase, Span};
use crate::request::{Request, check, materials};
use crate::tasks::Task;
use crate::trace::{Device, Sums};
use crate::{BakeError, Control};

const TAG: &[u8; 8] = b"DHSHARD1";
const MOST_SHARDS: u32 = 1 << 16;

/// Traces one of `count` equal shares of a bake. `index` counts from 0, and messages from 1.
pub fn bake_shard(
    level: &Level,
    assets: &Assets,
    request: &Request,
    control: &Control,
    index: u32,
    count: u32,
) -> Result<Vec<u8>, BakeError> {
    if index >= count || count > MOST_SHARDS {
        return Err(BakeError::Refused(format!(
            "there is no shard {}/{count}: K runs from 1 to N, and N to {MOST_SHARDS}",
            index.wrapping_add(1)
        )));
    }
    let (mut bake, layout) = Bake::open(level, assets, request, control)?;
    let identity = identity(level, assets, request);
    let mut share = Share {
        bytes: [
            &TAG[..],
            &identity,
            &index.to_le_bytes(),
            &count.to_le_bytes(),
        ]
        .concat(),
        index: index as usize,
        count: count as usize,
        blocks: 0,
    };
    if let Some(layout) = &layout {
        control.begin(Phase::Baking);
        let (surfaces, side) = (Surface::all(level, layout), layout.side as usize);
        for task in Task::pages(level, layout, Span::WHOLE) {
            let (siting, rest) = (task.span.part(0.0, 0.04), task.span.part(0.04, 1.0));
            let sheet = Sheet::new(&surfaces, task.index, side, &bake.gatherer, siting)?;
            for set in 0..task.sets {
                bake.enter(&task, set);
                share.trace(
                    &mut bake,
                    &sheet,
                    level.settings.samples,
                    rest.share(set, task.sets),
                )?;
            }
        }
    }
    if bake.wants_probes() {
        control.begin(Phase::Probes);
        let samples = probes::samples(level.settings.samples);
        for task in Task::volumes(level) {
            let slabs = Slab::all(&level.volumes[task.index].1);
            for set in 0..task.sets {
                bake.enter(&task, set);
                for (index, slab) in slabs.iter().enumerate() {
                    let span = task.span.share(set, task.sets).share(index, slabs.len());
                    share.trace(&mut bake, slab, samples, span)?;
                }
            }
        }
    }
    let seal = seal(&share.bytes, control)?;
    share.bytes.extend(seal);
    Ok(share.bytes)
}

/// Finishes a bake from all of its shards, in any order. It needs no GPU, and gives the bytes that
/// [`crate::bake`] gives on the kind of device that traced them.
pub fn gather_shards(
    level: &Level,
    assets: &Assets,
    request: &Request,
    control: &Control,
    shards: &[Vec<u8>],
) -> Result<Baked, BakeError> {
    check(level, request)?;
    let shards = Shards::open(shards, identity(level, assets, request), control)?;
    let request = Request {
        device: Device::Cpu,
        previews: false,
        ..*request
    };
    let (mut bake, layout) = Bake::open(level, assets, &request, control)?;
    bake.shards = Some(shards);
    bake.run(layout)
}

/// A shard that is being written.
struct Share {
    bytes: Vec<u8>,
    index: usize,
    count: usize,
    /// The blocks so far, its own and the others'.
    blocks: usize,
}

impl Share {
    fn trace(
        &mut self,
        bake: &mut Bake,
        source: &impl Sites,
        samples: u32,
        span: Span,
    ) -> Result<(), BakeError> {
        let mut blocks: Vec<_> = source.blocks().collect();
        blocks.retain(|_| {
            self.blocks += 1;
            (self.blocks - 1) % self.count == self.index
        });
        let mut sums: Vec<Sums> = bytemuck::zeroed_vec(blocks.iter().map(Range::len).sum());
        (bake.gatherer).gather(source, &blocks, &mut sums, samples, span)?;
        self.bytes.extend_from_slice(bytemuck::cast_slice(&sums));
        Ok(())
    }
}

/// A whole set of shards that is being read.
pub(crate) struct Shards<'a> {
    /// The sums that are left in each.
    unread: Vec<&'a [u8]>,
    blocks: usize,
}

impl<'a> Shards<'a> {
    fn open(files: &'a [Vec<u8>], identity: Digest, control: &Control) -> Result<Self, BakeError> {
        let refuse = |reason: String| Err(BakeError::Refused(reason));
        let mut found: Vec<Option<&[u8]>> = Vec::new();
        for (place, file) in (1..).zip(files) {
            let shard = match Shard::parse(file) {
                Some(shard) if shard.seal == seal(shard.sealed, control)? => shard,
                _ => {
                    let given = files.len();
                    return refuse(format!(
                        "file {place} of the {given} given is damaged, or is no shard: bake it again"
                    ));
                }
            };
            let name = format!("shard {}/{}", shard.index + 1, shard.count);
            if shard.identity != identity {
                return refuse(format!(
                    "{name} is of another map, other settings or another version: bake it again"
                ));
            }
            if found.is_empty() {
                found.resize(shard.count, None);
            } else if found.len() != shard.count {
                return refuse(format!("{name} does not go with shards of {}", found.len()));
            }
            if found[shard.index].replace(shard.sums).is_some() {
                return refuse(format!("{name} was given twice"));
            }
        }
        let missing: Vec<usize> = (1..=found.len())
            .filter(|it| found[it - 1].is_none())
            .collect();
        match missing[..] {
            _ if found.is_empty() => refuse("there are no shards to gather".to_owned()),
            [only] => refuse(format!("shard {only}/{} is missing", found.len())),
            [first, ref more @ ..] => refuse(format!(
                "shard {first}/{} is missing, and {} more",
                found.len(),
                more.len()
            )),
            [] => Ok(Self {
                unread: found.into_iter().flatten().collect(),
                blocks: 0,
            }),
        }
    }

    pub(crate) fn read(
        &mut self,
        blocks: &[Range<usize>],
        sums: &mut [Sums],
        control: &Control,
    ) -> Result<(), BakeError> {
        for block in blocks {
            control.check()?;
            let (count, wanted) = (self.unread.len(), &mut sums[block.clone()]);
            let index = self.blocks % count;
            let Some(bytes) = self.unread[index].split_off(..size_of_val(wanted)) else {
                return Err(BakeError::Refused(format!(
                    "shard {}/{count} has too few texels: bake it again with this program",
                    index + 1
                )));
            };
            bytemuck::cast_slice_mut(wanted).copy_from_slice(bytes);
            self.blocks += 1;
        }
        Ok(())
    }
}

struct Shard<'a> {
    identity: Digest,
    index: usize,
    count: usize,
    sums: &'a [u8],
    sealed: &'a [u8],
    seal: Digest,
}

impl<'a> Shard<'a> {
    fn parse(file: &'a [u8]) -> Option<Self> {
        let (sealed, &seal) = file.split_last_chunk()?;
        let (&identity, rest) = sealed.strip_prefix(TAG)?.split_first_chunk()?;
        let (&index, rest) = rest.split_first_chunk()?;
        let (&count, sums) = rest.split_first_chunk()?;
        let [index, count] = [index, count].map(u32::from_le_bytes);
        (index < count && count <= MOST_SHARDS).then_some(Self {
            identity,
            index: index as usize,
            count: count as usize,
            sums,
            sealed,
            seal,
        })
    }
}

fn seal(bytes: &[u8], control: &Control) -> Result<Digest, BakeError> {
    let mut hasher = blake3::Hasher::new();
    for piece in bytes.chunks(1 << 22) {
        control.check()?;
        hasher.update(piece);
    }
    Ok(hasher.finalize().into())
}

/// A digest of all that decides the sums, except the device.
fn identity(level: &Level, assets: &Assets, request: &Request) -> Digest {
    let mut hasher = blake3::Hasher::new();
    let mut add = |fact: &dyn std::fmt::Debug| {
        writeln!(hasher, "{fact:?}").expect("a hasher takes any bytes");
    };
    let picture = |it: &Option<_>| it.as_ref().map(|it| assets.fingerprint(it));
    add(&(env!("CARGO_PKG_VERSION"), level.geometry()));
    add(&(request.lightmap, request.probes, request.seed));
    add(&(&level.settings, &level.lamps, &level.zones, &level.volumes));
    add(&(&level.sky, picture(&level.sky.texture)));
    level.receivers.iter().for_each(|it| add(&it.materials));
    for material in materials(level)
        .into_iter()
        .map(|it| assets.textured(it).ok())
    {
        let textures = material.as_ref().map(|it| &it.textures);
        add(&textures.map(|it| [&it.base_color, &it.emissive].map(picture)));
        add(&material);
    }
    hasher.finalize().into()
}
