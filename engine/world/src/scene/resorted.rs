//! Which objects a new build has put in another order.

use super::{Handle, Scene};

/// The fewest objects that must move to turn one scene's authored order into the other's: all but a
/// longest run that both have in the same order.
pub(super) fn resorted(old: &Scene, new: &Scene) -> Vec<Handle> {
    let shared = new.objects().map(|(handle, _)| handle);
    let shared: Vec<Handle> = shared.filter(|&handle| old.get(handle).is_some()).collect();
    // For each length, the run of that length that ends earliest in the old order.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(shared.len());
    for (index, &handle) in shared.iter().enumerate() {
        let length =
            ends.partition_point(|&end| old.order_key(shared[end]) < old.order_key(handle));
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut stays = vec![false; shared.len()];
    for index in std::iter::successors(ends.last().copied(), |&index| previous[index]) {
        stays[index] = true;
    }
    let moved = shared.into_iter().zip(stays).filter(|(_, stays)| !stays);
    moved.map(|(handle, _)| handle).collect()
}
