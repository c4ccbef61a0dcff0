//! Keeps the code of a list in one place.

/// An iterator that its users only call.
///
/// A chain of adapters is otherwise compiled into each loop over it. A link has dozens of loops over the same few lists,
/// and a page that loads the WebAssembly pays for each copy.
pub struct Outlined<I>(pub I);

impl<I: Iterator> Iterator for Outlined<I> {
    type Item = I::Item;

    #[inline(never)]
    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }
}
