//! The caller's hash function for names.

use std::fmt;
use std::sync::Arc;

/// A function from a name to 64 bits, for [`Options::name_hash`](crate::Options::name_hash).
///
/// ```
/// let mut options = chamfer::Options::default();
/// options.name_hash = Some(chamfer::NameHash::new(|name| name.bytes().map(u64::from).sum()));
/// ```
#[derive(Clone)]
pub struct NameHash(Arc<dyn Fn(&str) -> u64 + Send + Sync>);

impl NameHash {
    /// `hash` must give the same value for a name each time.
    pub fn new(hash: impl Fn(&str) -> u64 + Send + Sync + 'static) -> NameHash {
        NameHash(Arc::new(hash))
    }

    pub(crate) fn of(&self, name: &str) -> u64 {
        (self.0)(name)
    }
}

impl fmt::Debug for NameHash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("NameHash").finish_non_exhaustive()
    }
}
