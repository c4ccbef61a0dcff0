// The C interface of chamfer, a GLSL ES validator and translator. Generated from bindings/c/src; do not edit.
//
// Ownership. A handle is yours from its `create` or `link` call until its `destroy` call. Whatever a getter points
// at belongs to the handle: it is read-only, and stays valid until that compiler is cleared, compiles again, has a
// setting changed or is destroyed, or until that program is destroyed. The library keeps no pointer that you pass,
// other than the hash function. Strings are UTF-8 and end in a NUL.
//
// Threads. There is no global state. A handle may move between threads, but only one may use it at a time, even to
// read. Separate handles need no lock.
//
// Errors. Every call that can fail returns a ChamferStatus, and then leaves its output untouched. A null pointer is
// an error wherever the documentation does not allow it. No panic or exception leaves the library.


#ifndef CHAMFER_H
#define CHAMFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A flag of `chamfer_compile` and `chamfer_link`: gives the verdict, and no code.
#define CHAMFER_CHECK_ONLY 1

// A flag of `chamfer_compile`, for desktop GLSL: each string is a shader of its own, as in a program that has several
// of one stage attached. They give one result, and `chamfer_link` tells whether they agree.
#define CHAMFER_SEVERAL_SHADERS 4

// A flag of `chamfer_link`: the shaders may be any part of a pipeline.
#define CHAMFER_SEPARABLE 2

// An ordinary GPU with every extension of the spec, and the safe options.
#define CHAMFER_DEFAULTS_ORDINARY 0

// The least that the spec guarantees with no extension, and the safe options.
#define CHAMFER_DEFAULTS_MINIMUM 1

// ANGLE's: the limits of `InitBuiltInResources` with no extension, and every option off, the safety options too.
#define CHAMFER_DEFAULTS_ANGLE 2

// `GL_VERTEX_SHADER`
#define CHAMFER_VERTEX_SHADER 35633

// `GL_TESS_CONTROL_SHADER`
#define CHAMFER_TESS_CONTROL_SHADER 36488

// `GL_TESS_EVALUATION_SHADER`
#define CHAMFER_TESS_EVALUATION_SHADER 36487

// `GL_GEOMETRY_SHADER`
#define CHAMFER_GEOMETRY_SHADER 36313

// `GL_FRAGMENT_SHADER`
#define CHAMFER_FRAGMENT_SHADER 35632

// `GL_COMPUTE_SHADER`
#define CHAMFER_COMPUTE_SHADER 37305

// `GL_TASK_SHADER_EXT`
#define CHAMFER_TASK_SHADER 38234

// `GL_MESH_SHADER_EXT`
#define CHAMFER_MESH_SHADER 38233

// `VK_SHADER_STAGE_RAYGEN_BIT_KHR`
#define CHAMFER_RAYGEN_SHADER 256

// `VK_SHADER_STAGE_ANY_HIT_BIT_KHR`
#define CHAMFER_ANY_HIT_SHADER 512

// `VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR`
#define CHAMFER_CLOSEST_HIT_SHADER 1024

// `VK_SHADER_STAGE_MISS_BIT_KHR`
#define CHAMFER_MISS_SHADER 2048

// `VK_SHADER_STAGE_INTERSECTION_BIT_KHR`
#define CHAMFER_INTERSECTION_SHADER 4096

// `VK_SHADER_STAGE_CALLABLE_BIT_KHR`
#define CHAMFER_CALLABLE_SHADER 8192

// How a call went.
typedef enum ChamferStatus {
    // It did what was asked. A shader or a program with errors is a result like any other.
    CHAMFER_STATUS_OK = 0,
    // A pointer is null.
    CHAMFER_STATUS_NULL_ARGUMENT = 1,
    // A number or a name is not among those that the call takes.
    CHAMFER_STATUS_OUT_OF_RANGE = 2,
    // The option exists in ANGLE and would change the result, but is not implemented.
    CHAMFER_STATUS_UNSUPPORTED = 3,
    // The compiler holds no such result: it has not compiled, or has been cleared, or the shader is not valid.
    CHAMFER_STATUS_NO_RESULT = 4,
    // The shader's structures unfold to more variables than the limits allow.
    CHAMFER_STATUS_TOO_LARGE = 5,
    // A bug in the library. The handle may still be destroyed.
    CHAMFER_STATUS_INTERNAL_ERROR = 6,
} ChamferStatus;

// How a varying changes across a primitive.
typedef enum ChamferInterpolation {
    // `smooth`, or nothing.
    CHAMFER_INTERPOLATION_SMOOTH,
    // `flat`
    CHAMFER_INTERPOLATION_FLAT,
    // `noperspective`
    CHAMFER_INTERPOLATION_NOPERSPECTIVE,
    // `pervertexEXT`
    CHAMFER_INTERPOLATION_PER_VERTEX,
} ChamferInterpolation;

// Where in the pixel a varying is evaluated.
typedef enum ChamferSampling {
    // Nothing is declared.
    CHAMFER_SAMPLING_CENTER,
    // `centroid`
    CHAMFER_SAMPLING_CENTROID,
    // `sample`
    CHAMFER_SAMPLING_SAMPLE,
} ChamferSampling;

// How a block's members are laid out.
typedef enum ChamferLayout {
    // `std140`
    CHAMFER_LAYOUT_STD140,
    // `std430`
    CHAMFER_LAYOUT_STD430,
    // `packed`, with the offsets of `std140`.
    CHAMFER_LAYOUT_PACKED,
    // `shared`, with the offsets of `std140`.
    CHAMFER_LAYOUT_SHARED,
    // `scalar`
    CHAMFER_LAYOUT_SCALAR,
} ChamferLayout;

// The promise about `gl_FragDepth`.
typedef enum ChamferDepth {
    // None is declared.
    CHAMFER_DEPTH_UNDECLARED,
    // `depth_any`
    CHAMFER_DEPTH_ANY,
    // `depth_greater`
    CHAMFER_DEPTH_GREATER,
    // `depth_less`
    CHAMFER_DEPTH_LESS,
    // `depth_unchanged`
    CHAMFER_DEPTH_UNCHANGED,
} ChamferDepth;

// The settings of a context, and the results of its latest compile.
typedef struct ChamferCompiler ChamferCompiler;

// The results of a link. It does not depend on the compilers that it came from.
typedef struct ChamferProgram ChamferProgram;

// A range of source text.
typedef struct ChamferLocation {
    // The stage of its shader, such as `CHAMFER_VERTEX_SHADER`.
    uint32_t stage;
    // Which source string, from 0.
    size_t string;
    // The first byte within that string.
    size_t start;
    // The byte after the last.
    size_t end;
    // The line of `start`, from 1, whatever `#line` says.
    size_t line;
    // The column of `start`, from 1.
    size_t column;
} ChamferLocation;

// An edit that mends a diagnostic.
typedef struct ChamferFix {
    // The text to replace; empty for an insertion.
    struct ChamferLocation location;
    // What to put there.
    const char *replacement;
    // Whether it is surely what the author meant.
    bool is_certain;
} ChamferFix;

// A second place that explains a diagnostic.
typedef struct ChamferLabel {
    // The place, which for a link error may lie in another stage.
    struct ChamferLocation location;
    // What stands there.
    const char *message;
} ChamferLabel;

// One error or warning.
typedef struct ChamferDiagnostic {
    // Its stable code, such as `"E0301"`.
    const char *code;
    // False for a warning.
    bool is_error;
    // What is wrong, in one line.
    const char *message;
    // What to do about it, or empty.
    const char *help;
    // Null if the whole shader or program is wrong.
    const struct ChamferLocation *location;
    // Null if there is none.
    const struct ChamferFix *fix;
    // Other places that explain it.
    const struct ChamferLabel *labels;
    // The number of `labels`.
    size_t label_count;
} ChamferDiagnostic;

// One stage's translation.
typedef struct ChamferCode {
    // Such as `CHAMFER_VERTEX_SHADER`.
    uint32_t stage;
    // The code of a text target, or empty.
    const char *text;
    // The bytes of `text` before its NUL.
    size_t text_length;
    // The words of a SPIR-V module, or null.
    const uint32_t *spirv;
    // The number of words.
    size_t spirv_count;
} ChamferCode;

// The outcome of a compile.
typedef struct ChamferShader {
    // Whether it compiled, and was translated if that was asked for. There may still be warnings.
    bool is_valid;
    // The number in its `#version`, such as 300 or 450.
    uint32_t version;
    // The diagnostics as a browser's `getShaderInfoLog` gives them.
    const char *log;
    // Its errors and warnings.
    const struct ChamferDiagnostic *diagnostics;
    // The number of `diagnostics`.
    size_t diagnostic_count;
    // Its translation, if there is one.
    struct ChamferCode code;
} ChamferShader;

// A variable, a field or a block member. A signed number is -1 where it does not apply.
typedef struct ChamferVariable {
    // Its name in the source, without `[0]`.
    const char *name;
    // Its name in translated code.
    const char *mapped_name;
    // The name of its structure or block type, or empty.
    const char *struct_name;
    // That name in translated code.
    const char *mapped_struct_name;
    // Its array dimensions, outermost first. One that the bound buffer sizes is 0.
    const uint32_t *array_sizes;
    // The number of `array_sizes`.
    size_t array_size_count;
    // The fields of its structure or block type.
    const struct ChamferVariable *fields;
    // The number of `fields`.
    size_t field_count;
    // The `GLenum` of its type without array dimensions, or 0 for a structure, a block or a pixel-local plane.
    uint32_t gl_type;
    // The `GLenum` of its precision, such as `GL_HIGH_FLOAT`, or 0 if it holds no numbers.
    uint32_t gl_precision;
    // The `GLenum` of an image's or a pixel-local plane's format, or 0.
    uint32_t gl_format;
    // Its `location`. Every member of an input or output block has one.
    int32_t location;
    // Its `binding`.
    int32_t binding;
    // The blend input that a fragment output feeds.
    int32_t index;
    // In bytes, from the start of its block or of its atomic counter buffer.
    int32_t offset;
    // In a block, the bytes between the elements of its outermost dimension.
    int32_t array_stride;
    // In a block, the bytes between a matrix's columns, or its rows if it is row-major.
    int32_t matrix_stride;
    // How a varying changes across a primitive.
    enum ChamferInterpolation interpolation;
    // Where in the pixel a varying is evaluated.
    enum ChamferSampling sampling;
    // Whether any expression mentions it, even in dead code.
    bool is_statically_used;
    // Whether it is still used once dead code is gone.
    bool is_active;
    // Whether the language declares it.
    bool is_builtin;
    // Whether `location` only counts the members of a block that has none.
    bool has_implicit_location;
    // Whether it is or holds a matrix that is stored by rows.
    bool is_row_major;
    // `readonly`
    bool is_read_only;
    // `writeonly`
    bool is_write_only;
    // `invariant`, declared or by the pragma.
    bool is_invariant;
    // `patch`
    bool is_patch;
    // Whether it is an input or output block.
    bool is_io_block;
    // Whether it is a fragment output declared `inout`.
    bool is_inout;
    // `yuv`
    bool is_yuv;
    // Whether it is a sampler that some `texelFetch` reads.
    bool reaches_texel_fetch;
    // `noncoherent`
    bool is_noncoherent;
} ChamferVariable;

// Some variables.
typedef struct ChamferVariables {
    // Null if there is none.
    const struct ChamferVariable *items;
    // The number of `items`.
    size_t count;
} ChamferVariables;

// A uniform or storage block, or an array of them.
typedef struct ChamferBlock {
    // The name that the API knows it by.
    const char *name;
    // Its name in translated code.
    const char *mapped_name;
    // Empty if it has none.
    const char *instance_name;
    // Its members.
    struct ChamferVariables fields;
    // 0 if it is no array.
    uint32_t array_size;
    // The bytes that its buffer must have.
    uint32_t size;
    // Its `binding`, or -1.
    int32_t binding;
    // Its layout, written or default.
    enum ChamferLayout layout;
    // Whether its matrices are stored by rows, unless a member says otherwise.
    bool is_row_major;
    // Whether any expression mentions it, even in dead code.
    bool is_statically_used;
    // Whether it is still used once dead code is gone.
    bool is_active;
    // Whether all its members are `readonly`.
    bool is_read_only;
} ChamferBlock;

// Some blocks.
typedef struct ChamferBlocks {
    // Null if there is none.
    const struct ChamferBlock *items;
    // The number of `items`.
    size_t count;
} ChamferBlocks;

// What a shader says about its stage as a whole. A signed number is -1 if the source does not give it.
typedef struct ChamferStageInfo {
    // A compute shader's work-group size. Axes that it leaves out are 1.
    int32_t local_size[3];
    // The bytes of all `shared` variables, without padding.
    uint32_t shared_memory_size;
    // `num_views`
    int32_t num_views;
    // The length of `gl_ClipDistance`, or 0.
    uint32_t clip_distances;
    // The length of `gl_CullDistance`, or 0.
    uint32_t cull_distances;
    // The `GLenum` of what a geometry shader takes, or of what the tessellator makes.
    int32_t input_primitive;
    // The `GLenum` of what a geometry shader gives.
    int32_t output_primitive;
    // A geometry shader's `max_vertices`.
    int32_t max_vertices;
    // A geometry shader's `invocations`.
    int32_t invocations;
    // A tessellation control shader's `vertices`.
    int32_t patch_vertices;
    // The `GLenum` of the tessellator's spacing.
    int32_t spacing;
    // `GL_CW` or `GL_CCW`.
    int32_t winding;
    // The promise about `gl_FragDepth`.
    enum ChamferDepth depth;
    // The advanced blend equations that it supports, in the order of `KHR_blend_equation_advanced`: bits 6 to 14
    // from multiply to softlight, 16 for difference, and 18 to 22 from exclusion to hsl_luminosity.
    uint32_t blend_equations;
    // A bit for each colour attachment that it reads back.
    uint32_t fetched_attachments;
    // Whether it reads back the depth attachment.
    bool fetches_depth;
    // Whether it reads back the stencil attachment.
    bool fetches_stencil;
    // `point_mode`
    bool point_mode;
    // `early_fragment_tests`
    bool early_fragment_tests;
    // Whether it has a `discard`.
    bool has_discard;
    // Whether it must run once for each sample.
    bool runs_per_sample;
} ChamferStageInfo;

// What a shader declares. The lists have its own variables, used or not, and the active built-in ones.
typedef struct ChamferReflection {
    // A vertex shader's inputs, or the built-in inputs of a compute shader.
    struct ChamferVariables attributes;
    // What it takes from the stage before it.
    struct ChamferVariables input_varyings;
    // What it gives to the stage after it.
    struct ChamferVariables output_varyings;
    // A fragment shader's outputs.
    struct ChamferVariables outputs;
    // The uniforms outside blocks.
    struct ChamferVariables uniforms;
    // The `uniform` blocks.
    struct ChamferBlocks uniform_blocks;
    // The `buffer` blocks.
    struct ChamferBlocks storage_blocks;
    // What it says about its stage as a whole.
    struct ChamferStageInfo stage_info;
} ChamferReflection;

// A name that the shader declares.
typedef struct ChamferName {
    // In the source.
    const char *name;
    // In translated code.
    const char *mapped_name;
} ChamferName;

// So many variables of one type and one length.
typedef struct ChamferPackingItem {
    // The `GLenum` of a basic type.
    uint32_t gl_type;
    // The elements of each; 1 for no array.
    uint32_t elements;
    // How many such variables there are: more than one for a field of an array of structures.
    uint32_t copies;
} ChamferPackingItem;

// One line of what `glGetActiveUniform` and its kin return. A signed number is -1 where it does not apply.
typedef struct ChamferEntry {
    // Its path, such as `"lights[1].color"`. That of an array ends in `[0]`.
    const char *name;
    // That path in translated code.
    const char *mapped_name;
    // The `GLenum` of one element's type.
    uint32_t gl_type;
    // The number of elements: 1 for no array, and 0 for one that the bound buffer sizes.
    uint32_t size;
    // Written in some stage, or for an attribute or a fragment output the first that is free.
    int32_t location;
    // Written in some stage.
    int32_t binding;
    // In bytes, from the start of its block or of its atomic counter buffer.
    int32_t offset;
    // In a storage block, the outermost dimension of the member that holds it.
    int32_t top_level_array_size;
    // In a storage block, the bytes between the elements of that dimension.
    int32_t top_level_array_stride;
    // The innermost variable or field, with its qualifiers and strides.
    struct ChamferVariable variable;
} ChamferEntry;

// Some entries.
typedef struct ChamferEntries {
    // Null if there is none.
    const struct ChamferEntry *items;
    // The number of `items`.
    size_t count;
} ChamferEntries;

// One block of a program. Each element of an array of blocks is one.
typedef struct ChamferActiveBlock {
    // Its block name, with the index for an element of an array.
    const char *name;
    // That name in translated code.
    const char *mapped_name;
    // The bytes that its buffer must have.
    uint32_t size;
    // Its own binding, or -1.
    int32_t binding;
    // All its members, flattened.
    struct ChamferEntries members;
} ChamferActiveBlock;

// Some blocks of a program.
typedef struct ChamferActiveBlocks {
    // Null if there is none.
    const struct ChamferActiveBlock *items;
    // The number of `items`.
    size_t count;
} ChamferActiveBlocks;

// The outcome of a link. The lists of a program that did not link are empty.
typedef struct ChamferLink {
    // Whether it linked, and was translated if that was asked for.
    bool is_valid;
    // The diagnostics as text, for `getProgramInfoLog`.
    const char *log;
    // Its errors and warnings.
    const struct ChamferDiagnostic *diagnostics;
    // The number of `diagnostics`.
    size_t diagnostic_count;
    // The active attributes.
    struct ChamferEntries attributes;
    // The active fragment outputs.
    struct ChamferEntries outputs;
    // The active uniforms outside blocks.
    struct ChamferEntries uniforms;
    // The `uniform` blocks.
    struct ChamferActiveBlocks uniform_blocks;
    // The `buffer` blocks.
    struct ChamferActiveBlocks storage_blocks;
    // The stages in the order of the pipeline, translated so that their names, locations and bindings agree.
    const struct ChamferCode *code;
    // The number of stages in `code`.
    size_t code_count;
    // Where SPIR-V or Vulkan GLSL has its sets, bindings and locations, as JSON, or empty.
    const char *vulkan_layout;
    // For WGSL, HLSL and Metal, a JSON array with what to bind for each of `code`. Otherwise it is empty.
    const char *bindings;
} ChamferLink;

// A specialization constant that becomes a plain one.
typedef struct ChamferConstant {
    // Its `constant_id`.
    uint32_t id;
    // Its value. A `bool` is 0 or 1.
    double value;
} ChamferConstant;

// A resource that gets another set and binding.
typedef struct ChamferMove {
    // Its set in the module.
    uint32_t set;
    // Its binding in the module.
    uint32_t binding;
    // The set that it is to have.
    uint32_t new_set;
    // The binding that it is to have.
    uint32_t new_binding;
} ChamferMove;

// How to read a module. All zeroes read its one entry point as it stands.
typedef struct ChamferReading {
    // The stage of the entry point, or 0 for any.
    uint32_t stage;
    // The name of the entry point, or null for any.
    const char *entry_point;
    // Null if there is none.
    const struct ChamferConstant *constants;
    // The number of `constants`.
    size_t constant_count;
    // Null if there is none.
    const struct ChamferMove *moves;
    // The number of `moves`.
    size_t move_count;
} ChamferReading;

// From a name and its length to 64 bits. It must always give the same value for a name,
// must not unwind, and must not call the library.
typedef uint64_t (*ChamferHash)(const char *name, size_t length);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The name of a status, such as `"null argument"`. The string is static, and any number is allowed.
const char *chamfer_status_text(uint32_t status);

// The library's version, such as `"0.1.0"`. The string is static.
const char *chamfer_version(void);

// Frees a compiler and its results. Null is allowed.
void chamfer_compiler_destroy(struct ChamferCompiler *compiler);

// Forgets the results of the latest compile, and keeps the settings.
enum ChamferStatus chamfer_compiler_clear(struct ChamferCompiler *compiler);

// Checks `count` strings as one shader, and translates it.
//
// `flags` is any of `CHAMFER_CHECK_ONLY` and `CHAMFER_SEVERAL_SHADERS`.
//
// `lengths` gives the bytes of each string, or is null if each ends in a NUL. Bytes that are not UTF-8 are allowed in
// comments; each counts as U+FFFD in the offsets of diagnostics.
enum ChamferStatus chamfer_compile(struct ChamferCompiler *compiler,
                                   uint32_t stage,
                                   const char *const *strings,
                                   const size_t *lengths,
                                   size_t count,
                                   uint32_t flags,
                                   const struct ChamferShader **shader);

// The variable lists and stage facts of the latest compile, which must be valid.
enum ChamferStatus chamfer_get_reflection(struct ChamferCompiler *compiler,
                                          const struct ChamferReflection **reflection);

// The same as JSON, which also has what only desktop and Vulkan GLSL declare, such as the initial values of uniforms.
enum ChamferStatus chamfer_get_reflection_json(struct ChamferCompiler *compiler, const char **json);

// Each name that the latest compile declares, sorted by its bytes. The compile must be valid.
enum ChamferStatus chamfer_get_names(struct ChamferCompiler *compiler, const struct ChamferName **names, size_t *count);

// Where the code of the latest compile has its sets, bindings and locations, as JSON. The compile must be valid,
// and its target SPIR-V or Vulkan GLSL.
enum ChamferStatus chamfer_get_vulkan_layout(struct ChamferCompiler *compiler, const char **json);

// What to bind for the code of the latest compile, as a JSON array. The compile must be valid, and translated to
// WGSL, HLSL or Metal.
enum ChamferStatus chamfer_get_bindings(struct ChamferCompiler *compiler, const char **json);

// The latest compile's source, settings and results as one blob, for a cache. The compile must be valid.
//
// `ShaderBinary::read` in the crate `chamfer-c` reads it back.
enum ChamferStatus chamfer_get_binary(struct ChamferCompiler *compiler, const uint8_t **bytes, size_t *size);

// Whether the variables pack into `vectors` rows by Appendix A of ESSL 1.00. An opaque type counts as a scalar.
enum ChamferStatus chamfer_fits_packing(uint32_t vectors,
                                        const struct ChamferPackingItem *items,
                                        size_t count,
                                        bool *fits);

// The columns and rows of a basic type as GLSL counts them: 1 and 3 for `vec3`, and 1 and 1 for an opaque type.
enum ChamferStatus chamfer_type_shape(uint32_t gl_type, uint32_t *columns, uint32_t *rows);

// Links the latest shaders of `count` compilers, with the settings of the first, and translates them.
//
// `flags` is any of `CHAMFER_CHECK_ONLY` and `CHAMFER_SEPARABLE`. A shader that is not valid makes the link fail.
enum ChamferStatus chamfer_link(struct ChamferCompiler *const *compilers,
                                size_t count,
                                uint32_t flags,
                                struct ChamferProgram **program);

// The outcome of the link that made a program.
enum ChamferStatus chamfer_get_link(const struct ChamferProgram *program, const struct ChamferLink **link);

// Frees a program. Null is allowed.
void chamfer_program_destroy(struct ChamferProgram *program);

// As `chamfer_compile`, for one entry point of a SPIR-V module of `size` bytes. The compiler's spec must be `"vulkan"`.
//
// `reading` may be null, and `flags` is 0 or `CHAMFER_CHECK_ONLY`. A module that cannot be read is an invalid shader.
enum ChamferStatus chamfer_read_spirv(struct ChamferCompiler *compiler,
                                      const uint8_t *module,
                                      size_t size,
                                      const struct ChamferReading *reading,
                                      uint32_t flags,
                                      const struct ChamferShader **shader);

// Makes a compiler.
//
// `spec` is `"webgl"`, `"webgl2"`, `"gles2"`, `"gles3"`, `"gles31"`, `"gles32"`, `"gl"` for desktop GLSL, or
// `"vulkan"`.
//
// `target` is `"essl"`, `"essl300"`, `"minified"`, `"glsl"`, one of `"glsl130"` to `"glsl450"`, `"wgsl"`, `"hlsl"`,
// `"msl"`, `"vulkan"` for Vulkan GLSL, or for SPIR-V one of `"vulkan1.0"` to `"vulkan1.4"`,
// the first of which is also called `"spirv"`. `"spirv-opengl"` is SPIR-V for OpenGL.
//
// `defaults` is a `CHAMFER_DEFAULTS_` constant.
enum ChamferStatus chamfer_compiler_create(const char *spec,
                                           const char *target,
                                           uint32_t defaults,
                                           struct ChamferCompiler **compiler);

// Sets a limit, named as in `ShBuiltInResources`. The three axes of a work-group limit end in `X`, `Y` and `Z`.
enum ChamferStatus chamfer_set_resource(struct ChamferCompiler *compiler, const char *name, int32_t value);

// Reads a limit.
enum ChamferStatus chamfer_get_resource(const struct ChamferCompiler *compiler, const char *name, int32_t *value);

// Sets a bound on the work that one shader can cause, such as `"source_bytes"`.
enum ChamferStatus chamfer_set_limit(struct ChamferCompiler *compiler, const char *name, uint32_t value);

// Chooses the sets, bindings and locations of SPIR-V, with JSON such as `{"set": 1, "locations": {"position": 3}}`.
enum ChamferStatus chamfer_set_vulkan_choices(struct ChamferCompiler *compiler, const char *json);

// Offers an extension or takes it away. It is named as in `#extension`, such as `"GL_EXT_frag_depth"`.
enum ChamferStatus chamfer_set_extension(struct ChamferCompiler *compiler, const char *name, bool is_offered);

// Turns an option such as `"keep_names"` on or off.
enum ChamferStatus chamfer_set_option(struct ChamferCompiler *compiler, const char *name, bool is_on);

// Sets an option that takes one of several words, such as `"pixel_local_storage"` to `"images"`.
enum ChamferStatus chamfer_set_choice(struct ChamferCompiler *compiler, const char *name, const char *word);

// Turns an option on or off by its field in ANGLE's `ShCompileOptions`, such as `"initGLPosition"`.
//
// One that concerns only other targets has no effect. Turning on one that applies and is not implemented gives
// `CHAMFER_STATUS_UNSUPPORTED`.
enum ChamferStatus chamfer_set_angle_option(struct ChamferCompiler *compiler, const char *name, bool is_on);

// Maps each name to `webgl_` and its hash in hexadecimal. With null, a name becomes `_u` and the name again.
enum ChamferStatus chamfer_set_name_hash(struct ChamferCompiler *compiler, ChamferHash hash);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CHAMFER_H */
