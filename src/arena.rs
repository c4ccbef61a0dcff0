//! Flat storage for trees: nodes have typed ids, and lists are ranges. Depends on nothing else in the crate.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// The position of a `T` in its arena, with the top bit set, so that `Option<Id<T>>` is free.
pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

const TOP_BIT: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();

impl<T> Id<T> {
    /// The limits on source size and macro expansion keep every arena far below 2³¹ nodes.
    pub(crate) fn new(index: usize) -> Self {
        Id(TOP_BIT | index as u32, PhantomData)
    }

    /// The position in the arena, for tables that run beside it.
    pub fn index(self) -> usize {
        (self.0.get() - TOP_BIT.get()) as usize
    }
}

/// A run of neighbouring `T`s in their arena.
pub struct List<T> {
    start: u32,
    len: u32,
    element: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    /// The list of nothing.
    pub const EMPTY: Self = List { start: 0, len: 0, element: PhantomData };

    pub(crate) fn between(start: usize, end: usize) -> Self {
        List { start: start as u32, len: (end - start) as u32, element: PhantomData }
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The id of each element. Unlike a slice, this does not borrow the arena.
    pub fn ids(self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator + Clone + use<T> {
        self.range().map(Id::new)
    }

    /// The id of the element at `position`, which must be inside the list.
    pub fn id(self, position: usize) -> Id<T> {
        debug_assert!(position < self.len());
        Id::new(self.start as usize + position)
    }

    /// The list of its first `count` elements, which it must have.
    #[cfg(feature = "tools")]
    pub(crate) fn first(self, count: usize) -> Self {
        debug_assert!(count <= self.len());
        List { len: count as u32, ..self }
    }

    /// All its elements but the last.
    #[cfg(feature = "foreign")]
    pub(crate) fn without_last(self) -> Self {
        List { len: self.len.saturating_sub(1), ..self }
    }

    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Nodes of one type, which are only ever added.
pub struct Arena<T>(Vec<T>);

impl<T> Arena<T> {
    #[inline]
    pub(crate) fn add(&mut self, node: T) -> Id<T> {
        let id = Id::new(self.0.len());
        self.0.push(node);
        id
    }

    pub(crate) fn add_list(&mut self, nodes: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.0.len();
        self.0.extend(nodes);
        List::between(start, self.0.len())
    }

    /// Adds to the list that was added last, or starts one.
    #[inline]
    pub(crate) fn append(&mut self, list: Option<List<T>>, node: T) -> List<T> {
        let List { start, len, element } = list.unwrap_or(List::between(self.0.len(), self.0.len()));
        debug_assert_eq!((start + len) as usize, self.0.len());
        self.0.push(node);
        List { start, len: len + 1, element }
    }

    /// Moves the top of `stack`, from `start` on, into a list. Lists that nest are gathered on a stack first, so that
    /// each ends up in one piece.
    #[inline]
    pub(crate) fn add_from(&mut self, stack: &mut Vec<T>, start: usize) -> List<T>
    where
        T: Copy,
    {
        let first = self.0.len();
        // Most lists are short and read at once, which stalls after `memcpy`.
        stack[start..].iter().for_each(|&node| self.0.push(node));
        stack.truncate(start);
        List::between(first, self.0.len())
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator + use<T> {
        (0..self.0.len()).map(Id::new)
    }

    pub(crate) fn entries(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &T)> {
        self.ids().zip(&self.0)
    }

    /// Room that is not used costs no memory, unlike the copies that growing leaves behind.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Every node, in the order they were added.
    pub fn all(&self) -> &[T] {
        &self.0
    }

    pub(crate) fn all_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;
    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.index()]
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<T> Index<List<T>> for Arena<T> {
    type Output = [T];
    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.range()]
    }
}

impl<T> IndexMut<List<T>> for Arena<T> {
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut self.0[list.range()]
    }
}

/// Lets a struct of arenas be indexed by any of their ids and lists.
macro_rules! index_by_id {
    ($owner:ty { $($($field:ident).+: $node:ty),* $(,)? }) => {$(
        $crate::arena::index_by_id!(@key $owner, $($field).+, $crate::arena::Id<$node>, $node);
        $crate::arena::index_by_id!(@key $owner, $($field).+, $crate::arena::List<$node>, [$node]);
    )*};
    (@key $owner:ty, $($field:ident).+, $key:ty, $output:ty) => {
        impl std::ops::Index<$key> for $owner {
            type Output = $output;
            #[inline]
            fn index(&self, key: $key) -> &$output {
                &self.$($field).+[key]
            }
        }
        impl std::ops::IndexMut<$key> for $owner {
            #[inline]
            fn index_mut(&mut self, key: $key) -> &mut $output {
                &mut self.$($field).+[key]
            }
        }
    };
}
pub(crate) use index_by_id;

/// Storage that can be emptied or overwritten while it keeps its capacity, so that a warm compile hardly allocates.
pub(crate) trait Reuse {
    fn reset(&mut self);
    fn copy_from(&mut self, other: &Self);
}

impl<T: Clone> Reuse for Vec<T> {
    fn reset(&mut self) {
        self.clear();
    }
    fn copy_from(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

impl<T: Clone> Reuse for Arena<T> {
    fn reset(&mut self) {
        self.clear();
    }
    fn copy_from(&mut self, other: &Self) {
        // The copy is made to be added to, and growing would move all of it.
        self.0.clear();
        self.0.reserve(other.0.len() + other.0.len() / 4);
        self.0.extend_from_slice(&other.0);
    }
}

impl Reuse for String {
    fn reset(&mut self) {
        self.clear();
    }
    fn copy_from(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

impl<K: Clone, V: Clone> Reuse for hashbrown::HashMap<K, V> {
    fn reset(&mut self) {
        self.clear();
    }
    fn copy_from(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

impl<T: Clone> Reuse for hashbrown::HashSet<T> {
    fn reset(&mut self) {
        self.clear();
    }
    fn copy_from(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

/// Implements [`Reuse`] field by field: `storage` keeps its capacity, and `values` are plain data.
/// The pattern in `reset` makes a forgotten field a compile error.
macro_rules! reusable {
    ($owner:ty { storage: $($storage:ident),* ; values: $($value:ident),* $(;)? }) => {
        impl $crate::arena::Reuse for $owner {
            fn reset(&mut self) {
                let Self { $($storage,)* $($value,)* } = self;
                $($crate::arena::Reuse::reset($storage);)*
                $(*$value = Default::default();)*
            }
            fn copy_from(&mut self, other: &Self) {
                $($crate::arena::Reuse::copy_from(&mut self.$storage, &other.$storage);)*
                $(self.$value.clone_from(&other.$value);)*
            }
        }
    };
}
pub(crate) use reusable;

// Derives would demand these traits of `T`, which an id does not hold.

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Arena(Vec::new())
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}
impl<T> Copy for List<T> {}
impl<T> Eq for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{}", self.index())
    }
}

impl<T> fmt::Debug for List<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{:?}", self.range())
    }
}
