//! Every option, declared once. The Rust API, the batch protocol, the command line and the manual all read this table.

/// One row of the table of switches.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// Its field in [`Options`], and its name in the batch protocol and on the command line.
    pub name: &'static str,
    /// Its field in ANGLE's `ShCompileOptions`, if it has one.
    pub angle_name: Option<&'static str>,
    /// Whether it is on unless the caller says otherwise.
    pub default: bool,
    /// What it does and why, in Markdown.
    pub description: &'static str,
    field: fn(&mut Options) -> &mut bool,
}

impl OptionInfo {
    /// Turns this switch on or off.
    pub fn set(&self, options: &mut Options, value: bool) {
        *(self.field)(options) = value;
    }
}

macro_rules! options {
    ($($(#[doc = $doc:literal])+ $name:ident = $default:literal $(as $angle:ident)?,)*) => {
        /// What to check and rewrite beyond the language's own rules. The defaults are safe for hostile shaders.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub struct Options {
            $($(#[doc = $doc])+ pub $name: bool,)*
            /// Maps each name to `webgl_` and this hash of it in hexadecimal, and not to `_u` and the name.
            pub name_hash: Option<super::NameHash>,
        }

        impl Default for Options {
            fn default() -> Options {
                Options { $($name: $default,)* name_hash: None }
            }
        }

        impl Options {
            /// Every switch, in the order of the manual.
            pub const ALL: &[OptionInfo] = &[$(OptionInfo {
                name: stringify!($name),
                angle_name: [$(Some(stringify!($angle)),)? None][0],
                default: $default,
                description: concat!($($doc),+).trim_ascii(),
                field: |options| &mut options.$name,
            }),*];
        }
    };
}

options! {
    /// Leaves names as they are written, unless the target reserves them.
    keep_names = false,

    // Checks

    /// Refuses a shader that nests deeper than `MaxExpressionComplexity`, or has a function with more than
    /// `MaxFunctionParameters`.
    limit_expression_complexity = true as limitExpressionComplexity,
    /// Refuses a chain of calls longer than `MaxCallStackDepth`.
    limit_call_stack_depth = true as limitCallStackDepth,
    /// Applies WebGL's limits on ESSL 1.00 loops and indices under the other specs too.
    validate_loop_indexing = false as validateLoopIndexing,
    /// Under WebGL, refuses variables larger than `MaxVariableSizeInBytes` and its kin, which crash drivers.
    reject_large_variables = true as rejectWebglShadersWithLargeVariables,
    /// Under WebGL, refuses a loop that plainly never ends, and arrays of external samplers.
    reject_undefined_behavior = true as rejectWebglShadersWithUndefinedBehavior,
    /// Hides `GL_ARB_texture_rectangle` from the shader, though the context has it.
    disable_texture_rectangle = false as disableARBTextureRectangle,
    /// In WebGL 1, lets `#extension … : disable` follow other tokens.
    allow_late_extension_disable = false as allowExtensionDisableAfterNonPPTokensInWebGL,
    /// Refuses a shader whose declared uniforms, samplers included, do not pack into its stage's vectors. Without
    /// it, only the active ones count, and only in a link.
    enforce_packing_restrictions = false as enforcePackingRestrictions,
    /// Refuses a shader that declares more uniform blocks than its stage may use, without waiting for a link.
    limit_uniform_blocks = false as validatePerStageMaxUniformBlocks,

    // Safety

    /// Clamps each run-time index into an array, a vector or a matrix, so that it stays inside.
    clamp_indices = true as clampIndirectArrayBounds,
    /// Starts locals, globals and `out` parameters at zero, so that they cannot show another program's data.
    init_locals = true as initializeUninitializedLocals,
    /// Starts the outputs of every stage at zero, but for `inout` ones.
    init_outputs = true as initOutputVariables,
    /// Starts `gl_Position` at zero in a vertex shader, even if the shader never mentions it.
    init_position = true as initGLPosition,
    /// Starts `shared` variables at zero.
    init_shared = true as initSharedVariables,

    // Work-arounds for drivers

    /// Starts `gl_PointSize` at zero in a vertex shader, even if the shader never mentions it.
    init_point_size = false as initGLPointSize,
    /// Starts the outputs of a fragment shader at zero, even without `init_outputs`.
    init_fragment_outputs = false as initFragmentOutputVariables,
    /// Zeroes an array element by element, and not in a loop.
    init_without_loops = false as dontUseLoopsToInitializeVariables,
}

impl Options {
    /// The switch called `name`.
    pub fn named(name: &str) -> Option<&'static OptionInfo> {
        Self::ALL.iter().find(|option| option.name == name)
    }
}
