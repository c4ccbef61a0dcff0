//! The values of the options that take one of several words. The first of each is its default.

use crate::lang::words;

words! {
    /// What the planes of `ANGLE_shader_pixel_local_storage` become.
    #[non_exhaustive]
    pub enum PixelLocalStorage {
        /// leaves them to a driver that has the extension.
        Native = "native",
        /// makes each an image of its format, at its binding.
        Images = "images",
        /// makes each an image at its binding, with four 8-bit channels packed into `r32ui` or `r32i`.
        PackedImages = "packed_images",
        /// makes each an `inout` output, at the location
        /// `MaxCombinedDrawBuffersAndPixelLocalStoragePlanes - binding - 1`.
        FramebufferFetch = "framebuffer_fetch",
    }
}

impl PixelLocalStorage {
    pub(crate) fn uses_images(self) -> bool {
        matches!(self, PixelLocalStorage::Images | PixelLocalStorage::PackedImages)
    }
}

words! {
    /// How the fragments of one pixel take turns at pixel-local storage.
    #[non_exhaustive]
    pub enum FragmentSync {
        /// leaves that to the application's barriers. Framebuffer fetch is then `noncoherent`.
        None = "none",
        /// relies on the driver, as with coherent framebuffer fetch.
        Automatic = "automatic",
        /// uses `GL_ARB_fragment_shader_interlock` around images.
        InterlockArb = "interlock_arb",
        /// uses `GL_NV_fragment_shader_interlock` around images.
        InterlockNv = "interlock_nv",
        /// uses `GL_INTEL_fragment_shader_ordering` before images.
        OrderingIntel = "ordering_intel",
    }
}
