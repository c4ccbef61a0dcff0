//! Sorts that add little code to the WebAssembly. Depends on nothing.

use std::collections::BinaryHeap;

/// Sorts by two numbers, and keeps equal items in their order.
///
/// `sort_by_key` is compiled anew for each caller, at six kilobytes each, which a page that loads the WebAssembly pays
/// for. Cached keys of one type share their code.
pub fn sort_by_rank<T>(items: &mut [T], rank: impl Fn(&T) -> (usize, usize)) {
    // The cache is an allocation, and most lists come in order.
    if !items.is_sorted_by_key(&rank) {
        items.sort_by_cached_key(rank);
    }
}

/// [`sort_by_rank`] for ranks that all differ, which outside the WebAssembly needs no allocation.
pub fn sort_by_distinct_rank<T>(items: &mut [T], rank: impl Fn(&T) -> (usize, usize)) {
    if cfg!(target_family = "wasm") { sort_by_rank(items, rank) } else { items.sort_unstable_by_key(rank) }
}

/// `sort_unstable`, for a list that is rare or short. In the WebAssembly it is a heap sort, at a tenth of the code.
pub fn sort_rare<T: Ord>(items: &mut Vec<T>) {
    if cfg!(target_family = "wasm") {
        *items = BinaryHeap::from(std::mem::take(items)).into_sorted_vec();
    } else {
        items.sort_unstable();
    }
}
