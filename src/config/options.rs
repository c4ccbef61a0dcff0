//! Every option, declared once. The Rust API, the batch protocol, the command line and the manual all read this table.

use super::{FragmentSync, PixelLocalStorage};

/// One row of the table of switches.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionInfo {
    /// Its field in [`Options`], and its name in the batch protocol and on the command line.
    pub name: &'static str,
    /// The heading that it stands under in the manual.
    pub group: &'static str,
    /// Its field in ANGLE's `ShCompileOptions`, if it has one.
    pub angle_name: Option<&'static str>,
    /// Whether it is on unless the caller says otherwise.
    pub default: bool,
    /// What it does and why, in Markdown.
    pub description: &'static str,
    read: fn(&Options) -> bool,
    field: fn(&mut Options) -> &mut bool,
}

impl OptionInfo {
    /// Whether this switch is on.
    pub fn get(&self, options: &Options) -> bool {
        (self.read)(options)
    }

    /// Turns this switch on or off.
    pub fn set(&self, options: &mut Options, value: bool) {
        *(self.field)(options) = value;
    }
}

/// One row of the table of options that take one of several words.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ChoiceInfo {
    /// Its field in [`Options`], and its name in the batch protocol and on the command line.
    pub name: &'static str,
    /// Its field in ANGLE's `ShCompileOptions`.
    pub angle_name: &'static str,
    /// What it does and why, in Markdown.
    pub description: &'static str,
    words: fn() -> Vec<&'static str>,
    read: fn(&Options) -> &'static str,
    choose: fn(&mut Options, &str) -> Option<()>,
}

impl ChoiceInfo {
    /// The words that it takes. The first is the default.
    pub fn words(&self) -> Vec<&'static str> {
        (self.words)()
    }

    /// The word that is chosen.
    pub fn get(&self, options: &Options) -> &'static str {
        (self.read)(options)
    }

    /// Sets this option. It returns `false`, and changes nothing, if `word` is none of its [`words`](Self::words).
    #[must_use]
    pub fn set(&self, options: &mut Options, word: &str) -> bool {
        (self.choose)(options, word).is_some()
    }
}

macro_rules! options {
    (
        $(@$group:literal $($(#[doc = $doc:literal])+ $name:ident = $default:literal $(as $angle:ident)?,)*)*
        ;
        $($(#[doc = $choice_doc:literal])+ $choice:ident: $kind:ident as $choice_angle:literal,)*
    ) => {
        /// What to check and rewrite beyond the language's own rules. The defaults are safe for hostile shaders.
        ///
        /// An option that does not apply to the shader or the target has no effect.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub struct Options {
            $($($(#[doc = $doc])+ pub $name: bool,)*)*
            $($(#[doc = $choice_doc])+ pub $choice: $kind,)*
            /// Maps each name to `webgl_` and this hash of it in hexadecimal, and not to `_u` and the name.
            pub name_hash: Option<super::NameHash>,
        }

        impl Default for Options {
            fn default() -> Options {
                Options { $($($name: $default,)*)* $($choice: $kind::ALL[0],)* name_hash: None }
            }
        }

        impl Options {
            /// Every switch, in the order of the manual.
            pub const ALL: &[OptionInfo] = &[$($(OptionInfo {
                group: $group,
                name: stringify!($name),
                angle_name: [$(Some(stringify!($angle)),)? None][0],
                default: $default,
                description: concat!($($doc),+).trim_ascii(),
                read: |options| options.$name,
                field: |options| &mut options.$name,
            },)*)*];

            /// Every option that takes one of several words.
            pub const CHOICES: &[ChoiceInfo] = &[$(ChoiceInfo {
                name: stringify!($choice),
                angle_name: $choice_angle,
                description: concat!($($choice_doc),+).trim_ascii(),
                words: || $kind::ALL.iter().map(|word| word.spelling()).collect(),
                read: |options| options.$choice.spelling(),
                choose: |options, word| $kind::from_spelling(word).map(|value| options.$choice = value),
            }),*];

            /// The switch called `name`. Unlike [`named`](Self::named), it keeps the descriptions out of a program.
            pub fn switch_mut(&mut self, name: &str) -> Option<&mut bool> {
                const NAMES: &[&str] = &[$($(stringify!($name),)*)*];
                let position = NAMES.iter().position(|known| *known == name)?;
                [$($(&mut self.$name,)*)*].into_iter().nth(position)
            }
        }
    };
}

options! {
    @"Names"

    /// Leaves names as they are written, unless the target reserves them.
    keep_names = false,

    @"Checks"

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
    /// Refuses a vertex shader that declares more than 1024 components of outputs, for drivers that crash on it.
    limit_output_varyings = false as limitOutputVaryingsTo256,

    @"Safety"

    /// Clamps each run-time index into an array, a vector or a matrix, and each index into an array that a buffer
    /// sizes, so that it stays inside.
    clamp_indices = true as clampIndirectArrayBounds,
    /// Starts locals, globals and `out` parameters at zero, so that they cannot show another program's data.
    init_locals = true as initializeUninitializedLocals,
    /// Starts the outputs of every stage at zero, but for `inout` ones, and keeps their values past `EmitVertex`.
    init_outputs = true as initOutputVariables,
    /// Starts `gl_Position` at zero in a vertex shader, even if the shader never mentions it.
    init_position = true as initGLPosition,
    /// Starts `shared` variables at zero.
    init_shared = true as initSharedVariables,
    /// Applies this group to Vulkan GLSL that becomes SPIR-V too. Without it that is compiled as written, as glslang does.
    harden_vulkan = false,
    /// Where a target leaves the behaviour undefined, as SPIR-V does, gives a value to an integer division by zero, and to
    /// one that overflows, and clamps a float to the range of the integer that it is converted to.
    guard_arithmetic = true,

    @"Embedding"

    /// Reads `gl_DrawID` from the uniform `int angle_DrawID`.
    emulate_draw_id = false as emulateGLDrawID,
    /// Reads `gl_BaseVertex` and `gl_BaseInstance` from the uniforms `int angle_BaseVertex` and `angle_BaseInstance`.
    emulate_base_vertex_base_instance = false as emulateGLBaseVertexBaseInstance,
    /// Draws the views of `OVR_multiview` as instances. The view is the instance modulo `num_views`, and reaches the
    /// fragment shader as `flat uint ViewID_OVR`; `gl_InstanceID` is the quotient.
    instanced_multiview = false as initializeBuiltinsForInstancedMultiview,
    /// With `instanced_multiview`, also sends each view to its layer: the view plus the uniform
    /// `int multiviewBaseViewLayerIndex`. While that is negative, the view selects the viewport instead.
    select_view_in_vertex_shader = false as selectViewInNvGLSLVertexShader,
    /// Clips only by the distances whose bits are set in the uniform `uint angle_ClipDistanceEnabled`. It needs
    /// ESSL 3.00.
    emulate_clip_distance_state = false as emulateClipDistanceState,
    /// Multiplies `gl_Position.y` by the uniform `float angle_ClipOrigin`, which is 1 or -1.
    emulate_clip_origin = false as emulateClipOrigin,
    /// Turns `#pragma STDGL invariant(all)` into `invariant` on each output, in GLSL 1.20 too. All other text targets
    /// always do.
    flatten_invariant_all = false as flattenPragmaSTDGLInvariantAll,
    /// Leaves out the uniforms, blocks, inputs, `shared` variables and fragment outputs that no reachable code uses.
    remove_inactive_variables = false as removeInactiveVariables,
    /// With `remove_inactive_variables`, spares the fragment outputs.
    retain_inactive_fragment_outputs = false as retainInactiveFragmentOutputs,
    /// Puts `(gl_FragColor` or `(gl_FragData[1]` into the text of an ESSL 1.00 shader that has those outputs. Firefox
    /// searches for them, so ANGLE's defaults have it on.
    mark_fragment_outputs = false,
    /// In ESSL, asks for `GL_NV_draw_buffers` in place of `GL_EXT_draw_buffers`, for drivers that have only the former.
    nv_draw_buffers = false,
    /// In ESSL, asks for `GL_NV_shader_framebuffer_fetch` in place of `GL_EXT_shader_framebuffer_fetch`.
    nv_framebuffer_fetch = false,

    @"From Vulkan GLSL to OpenGL"

    /// Turns uniform blocks into plain uniforms, as push constants always are.
    blocks_as_uniforms = false,
    /// Maps the depth of `gl_Position` from Vulkan's range, 0 to w, to OpenGL's, -w to w.
    widen_depth = false,
    /// Negates the y of `gl_Position`.
    mirror_y = false,

    @"SPIR-V"

    /// Maps the depth of `gl_Position` from OpenGL's range, -w to w, to Vulkan's, 0 to w.
    remap_depth = true as addVulkanDepthCorrection,
    /// Negates the y of `gl_Position`, so that the picture is upright on a Vulkan surface. `gl_FragCoord`,
    /// `gl_PointCoord`, sample positions and `dFdy` keep OpenGL's meaning.
    flip_y = false,
    /// Leaves the flip to a `bool` specialization constant, whose default is `flip_y`.
    flip_y_by_constant = false as useSpecializationConstant,
    /// In WGSL, a specialization constant that sizes no array and no work group is an `override` with its `constant_id`,
    /// and in Metal a function constant. Without this, and in HLSL, each is a constant with its default value.
    override_constants = false,
    /// Leaves `gl_PointCoord` and the tessellator's winding as Vulkan has them, for a shader that is written for Vulkan.
    keep_orientation = false,
    /// Takes the base instance out of `gl_InstanceID`, as in OpenGL. It needs Vulkan's `shaderDrawParameters`; a caller
    /// that always draws from instance 0 can turn it off.
    subtract_base_instance = true,
    /// Leaves each `layout(binding)` in the first set, even where two descriptors then share it, as two views of one
    /// buffer may.
    keep_bindings = false,
    /// Lets a descriptor of Vulkan GLSL, or a block in SPIR-V for OpenGL, lack its `binding`, and gives it a free one.
    assign_bindings = false,
    /// Lets an input, output or loose uniform lack the `location` that Vulkan GLSL or SPIR-V for OpenGL asks for, and gives it a free one.
    assign_locations = false,
    /// Lays out a `buffer` block that is `shared`, as it is by default, or `packed` as `std430`, and not as `std140`.
    std430_buffers = false,
    /// Keeps the source's text and a line for each statement in SPIR-V, and each local in a variable.
    debug_info = false as outputDebugInfo,
    /// Leaves all names out of SPIR-V.
    strip_names = false,
    /// Writes SPIR-V 1.4 for Vulkan 1.1, which needs `VK_KHR_spirv_1_4`.
    spirv_1_4 = false as emitSPIRV14,
    /// Makes `discard` turn the invocation into a helper, so that its neighbours' derivatives stay defined. It needs
    /// Vulkan's `shaderDemoteToHelperInvocation`.
    discard_demotes = false as useDemoteToHelperInvocation,
    /// Computes everything at full precision: SPIR-V gets no `RelaxedPrecision`.
    ignore_precision = false as ignorePrecisionQualifiers,
    /// Lets a fragment shader's `highp` be `RelaxedPrecision` in SPIR-V too.
    relax_high_precision = false as forceShaderPrecisionHighpToMediump,
    /// Rounds each `mediump` or `lowp` scalar and vector to a 16-bit float in SPIR-V, as a phone's GPU would.
    quantize_relaxed_floats = false as castMediumpFloatTo16Bit,
    /// Stores loose `mediump` and `lowp` floats and vectors, outside arrays and structures, as 16-bit floats. It needs
    /// Vulkan's `uniformAndStorageBuffer16BitAccess`.
    half_float_uniforms = false as transformFloatUniformTo16Bits,
    /// Makes a float divided by itself exactly 1 in SPIR-V.
    exact_self_division = false as precisionSafeDivision,
    /// Puts each `switch` of SPIR-V inside an `if (true)`, for drivers that otherwise lose track of where it ends.
    wrap_switch_in_if_true = false as wrapSwitchInIfTrue,
    /// Gives no `OpSelect` operands of different precisions, which some drivers get wrong.
    avoid_mixed_precision_select = false as avoidOpSelectWithMismatchingRelaxedPrecision,
    /// Marks storage buffers and images `Aliased` in SPIR-V, unless they are `restrict`.
    aliased_unless_restrict = false as aliasedUnlessRestrict,
    /// Binds `r32f` images as `r32ui` in SPIR-V, so that `imageAtomicExchange` needs no atomics on floats.
    r32f_as_r32ui = false as emulateR32fImageAtomicExchange,

    @"Work-arounds for drivers"

    /// Starts `gl_PointSize` at zero in a vertex shader, even if the shader never mentions it.
    init_point_size = false as initGLPointSize,
    /// Starts the outputs of a fragment shader at zero, even without `init_outputs`.
    init_fragment_outputs = false as initFragmentOutputVariables,
    /// Zeroes an array element by element, and not in a loop.
    init_without_loops = false as dontUseLoopsToInitializeVariables,
    /// Clamps `gl_PointSize` between `MinPointSize` and `MaxPointSize`, if a vertex shader uses it.
    clamp_point_size = false as clampPointSize,
    /// Clamps `gl_FragDepth` between 0 and 1, if the shader uses it.
    clamp_frag_depth = false as clampFragDepth,
    /// With `emulate_base_vertex_base_instance`, adds `angle_BaseVertex` to `gl_VertexID` in a shader that enables that
    /// extension, for drivers that leave the base out.
    add_base_vertex_to_vertex_id = false as addBaseVertexToVertexID,
    /// Writes `a && b` as `a ? b : false` and `a || b` as `a ? true : b`, for drivers that always evaluate `b`.
    unfold_short_circuit = false as unfoldShortCircuit,
    /// Appends `&& true` to the condition of each `for` and `while`, for drivers that miscompute it.
    add_true_to_loop_conditions = false as addAndTrueToLoopCondition,
    /// Writes each `do` loop as a `while` loop, for drivers that miscompile it.
    rewrite_do_while = false as rewriteDoWhileLoops,
    /// Writes `-x` on a `float` as `0.0 - x`, for drivers that lose the sign.
    rewrite_float_negation = false as rewriteFloatUnaryMinusOperator,
    /// Splits `v.x = z = e;` into two statements, for drivers that miscompile it.
    split_swizzled_assignments = false as rewriteRepeatedAssignToSwizzled,
    /// Writes `v.zx[i]` as `v[ivec2(2, 0)[i]]`, for drivers that cannot assign to the former.
    unswizzle_dynamic_indices = false as removeDynamicIndexingOfSwizzledVector,
    /// Gives the constructors of vectors and matrices only scalars, for drivers that mix up the components of others.
    scalarize_constructors = false as scalarizeVecAndMatConstructorArgs,
    /// Writes `texelFetchOffset` as `texelFetch` with the offset added, for drivers that drop it.
    rewrite_texel_fetch_offset = false as rewriteTexelFetchOffsetToTexelFetch,
    /// In desktop GLSL, computes `abs` of integers without the driver's function.
    emulate_abs_int = false as emulateAbsIntFunction,
    /// In desktop GLSL, backs `isnan` with comparisons, for drivers whose own is always false.
    emulate_isnan = false as emulateIsnanFloatFunction,
    /// Computes `atan(y, x)` from the `atan` with one argument.
    emulate_atan2 = false as emulateAtan2FloatFunction,
    /// In ESSL, hands the `packUnorm…` and `packSnorm…` functions a `highp` value, without which some drivers fail.
    pack_at_high_precision = false as passHighpToPackUnormSnormBuiltins,
    /// Declares the row-major matrices of uniform blocks as their column-major transposes, and turns them back where
    /// they are read, for drivers that ignore `row_major`.
    rewrite_row_major = false as rewriteRowMajorMatrices,
    /// Mentions each member of an unused `std140` or `shared` uniform block, for drivers that take it for inactive.
    use_unused_blocks = false as useUnusedStandardSharedBlocks,
    /// Starts the names of local structures with `_webgl_struct`. They are unique and global without it too.
    regenerate_struct_names = false as regenerateStructNames,
    /// From ESSL 3.00 on, drops `invariant` in vertex shaders, and up to GLSL 4.10 `centroid` everywhere, for drivers
    /// that want them to match between stages.
    remove_invariant_and_centroid = false as removeInvariantAndCentroidForESSL3,
    /// Gives a lone fragment output the location 0 in so many words.
    explicit_fragment_locations = false as explicitFragmentLocations,

    ;

    /// What the planes of `ANGLE_shader_pixel_local_storage` become. `native` leaves them to the driver. `images` makes
    /// each an image at its binding, and `packed_images` one with four 8-bit channels packed into `r32ui` or `r32i`; in
    /// ESSL, both turn every 3.00 shader into 3.10. `framebuffer_fetch` makes each an `inout` output at the location
    /// `MaxCombinedDrawBuffersAndPixelLocalStoragePlanes - binding - 1`.
    pixel_local_storage: PixelLocalStorage as "pls.type",
    /// How the fragments of one pixel take turns at those planes. With `none` the application issues barriers, and
    /// framebuffer fetch is `noncoherent`; with `automatic` the driver keeps the order. Images are guarded by
    /// `interlock_arb`, `interlock_nv` or `ordering_intel`, each through the extension of that name.
    fragment_sync: FragmentSync as "pls.fragmentSyncType",
}

impl Options {
    /// The switch called `name`.
    pub fn named(name: &str) -> Option<&'static OptionInfo> {
        Self::ALL.iter().find(|option| option.name == name)
    }

    /// The option called `name` that takes a word.
    pub fn choice_named(name: &str) -> Option<&'static ChoiceInfo> {
        Self::CHOICES.iter().find(|choice| choice.name == name)
    }
}
