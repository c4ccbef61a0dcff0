//! A row for each target: what it can hold. The passes of `lower` close the gap to that, and a writer only spells.
//!
//! Depends on `config`.

#[cfg(feature = "foreign")]
mod foreign;
#[cfg(feature = "hlsl")]
pub mod hlsl;
#[cfg(feature = "msl")]
pub mod msl;
#[cfg(feature = "wgsl")]
pub mod wgsl;

#[cfg(feature = "foreign")]
pub use foreign::{Family, Foreign, Numbering, ResourceKind, Spelling, Supply};

use crate::config::Target;

bitflags::bitflags! {
    /// What a target is or holds. The tables of `lower/mod.rs` and `lower/shape/mod.rs` say which pass each calls for, or makes needless.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Capabilities: u64 {
        /// An OpenGL or OpenGL ES driver compiles the output, and may have the bugs that the options steer around.
        const OPENGL = 1;
        /// It is some version of ESSL.
        const ESSL = 1 << 1;
        /// It is some version of desktop GLSL.
        const DESKTOP_GLSL = 1 << 2;
        /// An operation has no precision of its own, and takes that of its operands.
        const OPERAND_PRECISION = 1 << 3;
        /// A stage may leave a `layout`, such as `max_vertices`, for the link to miss.
        const OPEN_STAGE_LAYOUT = 1 << 4;
        /// It is SPIR-V, to which the options of that group apply.
        const SPIRV = 1 << 5;
        /// A variable that one case of a `switch` declares is in scope in the next.
        const CASE_DECLARATIONS = 1 << 6;
        /// It has `gl_FragColor` and its kin, or passes of its own for them.
        const COLOR_BUILTINS = 1 << 7;
        /// It can leave pixel-local planes to the driver.
        const PLANES = 1 << 8;
        /// Samplers and images may stand in structures, and in arrays of arrays.
        const NESTED_HANDLES = 1 << 9;
        /// A function may take an image, an atomic counter or an array of samplers.
        const HANDLE_PARAMETERS = 1 << 10;
        const ATOMIC_COUNTERS = 1 << 11;
        /// A sampler may take its coordinates in texels.
        const RECTANGLES = 1 << 12;
        /// A division by zero, or a float that no integer holds, gives at worst an undefined value.
        const TOTAL_ARITHMETIC = 1 << 13;
        /// A constructor may take a matrix apart, and make one of other things than its columns.
        const MATRIX_CONSTRUCTORS = 1 << 14;
        /// `==` takes arrays and structures.
        const AGGREGATE_EQUALITY = 1 << 15;
        /// A uniform outside a block is set by itself, and may have an initializer.
        const LOOSE_UNIFORMS = 1 << 16;
        /// A shader chooses the origin of `gl_FragCoord`, and its pixel centres.
        const FRAGMENT_ORIGINS = 1 << 17;

        /// It is text, and not GLSL. It has a [`Foreign`] row, and only such a target is asked for those below.
        const FOREIGN = 1 << 32;
        /// y points up in clip space, and down in the framebuffer.
        const Y_UP = 1 << 33;
        /// It is Metal, which has passes of its own.
        const METAL = 1 << 63;
        /// Each variable starts at zero by itself.
        const ZEROED_VARIABLES = 1 << 34;
        /// Operands and arguments are evaluated from left to right.
        const ORDERED_OPERANDS = 1 << 35;
        /// `&&` and `||` evaluate their right side only if they must.
        const SHORT_CIRCUIT = 1 << 36;
        /// `?:` evaluates one side, and takes any type. Without it, it is left only on scalars and vectors that are cheap.
        const LAZY_SELECT = 1 << 37;
        /// Several components of a vector may be assigned at once.
        const SWIZZLE_STORES = 1 << 38;
        const MUTABLE_PARAMETERS = 1 << 39;
        /// An atomic function may be an operand. Without it, each is a whole statement or a whole initializer.
        const ATOMIC_VALUES = 1 << 40;
        /// An atomic function may touch what is declared as a plain integer.
        const UNTYPED_ATOMICS = 1 << 41;
        /// A sampler reads textures of integers.
        const INTEGER_SAMPLING = 1 << 42;
        /// A comparing lookup takes a bias, a level or slopes.
        const SHADOW_LEVELS = 1 << 43;
        /// It has a like of `textureQueryLod`.
        const DETAIL_QUERY = 1 << 44;
        /// A constant may be infinite, or one with which an operation is undefined.
        const LENIENT_CONSTANTS = 1 << 45;
        /// The members of a block without an instance name are in scope by themselves.
        const NAMELESS_BLOCKS = 1 << 46;
        /// A vertex shader may write buffers and images.
        const VERTEX_STORES = 1 << 47;
        /// It is HLSL, and has the conventions of Direct3D and the quirks of FXC.
        const DIRECT3D = 1 << 56;
        /// A float that no integer holds gives at worst an undefined value, though a division by zero may do more.
        const TOTAL_CONVERSIONS = 1 << 57;
        /// It has constants that a pipeline may give another value.
        const OVERRIDES = 1 << 58;
    }
}

/// What the stages after the checker know of a target.
#[derive(Clone, Copy, Debug)]
pub struct Backend {
    pub can: Capabilities,
    #[cfg(feature = "foreign")]
    foreign: Option<&'static Foreign>,
}

impl Backend {
    const fn new(can: Capabilities) -> Backend {
        Backend {
            can,
            #[cfg(feature = "foreign")]
            foreign: None,
        }
    }

    #[cfg(feature = "foreign")]
    pub fn foreign(self) -> &'static Foreign {
        self.foreign.expect("only a target that has `FOREIGN` is asked for its row")
    }
}

/// What the source languages have, and so every target that is one of them.
const ANY_GLSL: Capabilities = Capabilities::all().difference(
    Capabilities::ESSL
        .union(Capabilities::DESKTOP_GLSL)
        .union(Capabilities::OPERAND_PRECISION)
        .union(Capabilities::SPIRV)
        .union(Capabilities::FOREIGN)
        .union(Capabilities::DIRECT3D)
        .union(Capabilities::Y_UP)
        .union(Capabilities::METAL)
        .union(Capabilities::ZEROED_VARIABLES),
);

const ESSL: Backend = Backend::new(ANY_GLSL.union(Capabilities::ESSL).union(Capabilities::OPERAND_PRECISION));
const DESKTOP_GLSL: Backend = Backend::new(ANY_GLSL.union(Capabilities::DESKTOP_GLSL));
const VULKAN_GLSL: Backend = Backend::new(
    Capabilities::OPERAND_PRECISION
        .union(Capabilities::CASE_DECLARATIONS)
        .union(Capabilities::MATRIX_CONSTRUCTORS)
        .union(Capabilities::AGGREGATE_EQUALITY),
);
const SPIRV: Backend = Backend::new(Capabilities::SPIRV);
const OPENGL_SPIRV: Backend = Backend::new(
    Capabilities::SPIRV
        .union(Capabilities::ATOMIC_COUNTERS)
        .union(Capabilities::RECTANGLES)
        .union(Capabilities::LOOSE_UNIFORMS)
        .union(Capabilities::FRAGMENT_ORIGINS),
);

impl Target {
    pub(crate) fn backend(self) -> Backend {
        match self {
            Target::Essl | Target::Essl300 | Target::Minified => ESSL,
            Target::Glsl | Target::GlslCore(_) => DESKTOP_GLSL,
            Target::Spirv(_) => SPIRV,
            Target::OpenGlSpirv => OPENGL_SPIRV,
            #[cfg(feature = "hlsl")]
            Target::Hlsl => Backend { can: hlsl::CAN, foreign: Some(&hlsl::HLSL) },
            #[cfg(not(feature = "hlsl"))]
            Target::Hlsl => Backend::new(Capabilities::empty()),
            Target::Vulkan => VULKAN_GLSL,
            #[cfg(feature = "wgsl")]
            Target::Wgsl => Backend { can: wgsl::CAN, foreign: Some(&wgsl::WGSL) },
            #[cfg(not(feature = "wgsl"))]
            Target::Wgsl => Backend::new(Capabilities::empty()),
            #[cfg(feature = "msl")]
            Target::Msl => Backend { can: msl::CAN, foreign: Some(&msl::MSL) },
            #[cfg(not(feature = "msl"))]
            Target::Msl => Backend::new(Capabilities::empty()),
        }
    }
}
