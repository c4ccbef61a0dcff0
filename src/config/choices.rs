//! The values of the options that take one of several words. The first of each is its default.

use crate::lang::words;

words! {
    /// What the planes of `ANGLE_shader_pixel_local_storage` become: see
    /// [`Options::pixel_local_storage`](super::Options::pixel_local_storage).
    #[non_exhaustive]
    pub enum PixelLocalStorage {
        Native = "native",
        Images = "images",
        PackedImages = "packed_images",
        FramebufferFetch = "framebuffer_fetch",
    }
}

impl PixelLocalStorage {
    pub(crate) fn uses_images(self) -> bool {
        matches!(self, PixelLocalStorage::Images | PixelLocalStorage::PackedImages)
    }
}

words! {
    /// How the fragments of one pixel take turns at pixel-local storage: see
    /// [`Options::fragment_sync`](super::Options::fragment_sync).
    #[non_exhaustive]
    pub enum FragmentSync {
        None = "none",
        Automatic = "automatic",
        InterlockArb = "interlock_arb",
        InterlockNv = "interlock_nv",
        OrderingIntel = "ordering_intel",
    }
}
