//! The extensions of Vulkan GLSL that have types, stages or instructions of their own.

use super::vulkan::shader;
use crate::outputs::case::Case;
use chamfer::Stage;

const LIST: &str = "layout(buffer_reference) buffer Node;
    layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; int value; };
    layout(push_constant) uniform P { Node first; };
    void main() { first.next.value = first[2].value; }";
const TRACE: &str =
    "layout(binding = 0) uniform accelerationStructureEXT scene; layout(location = 2) rayPayloadEXT vec4 seen;
    void main() { traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(gl_LaunchIDEXT), 0.0, vec3(1), 9.0, 2); }";
const QUERY: &str = "layout(binding = 0) uniform accelerationStructureEXT scene;
    void main() { rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 255, vec3(0), 0.0, vec3(1), 9.0); while (rayQueryProceedEXT(q)) {} }";
const HIT: &str =
    "hitAttributeEXT vec2 at; void main() { if (at.x > float(gl_InstanceID)) { ignoreIntersectionEXT; } }";
const MESH: &str =
    "layout(triangles, max_vertices = 3, max_primitives = 1) out; layout(location = 0) perprimitiveEXT out vec4 tint[];
    void main() { SetMeshOutputsEXT(3, 1); gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2); tint[0] = vec4(1);
    gl_MeshPrimitivesEXT[0].gl_CullPrimitiveEXT = false; }";
const TASK: &str = "taskPayloadSharedEXT uint part; void main() { part = 1; EmitMeshTasksEXT(1, 1, 1); }";
const MATRIX: &str = "layout(constant_id = 0) const int n = 16; layout(binding = 0) buffer B { float all[]; };
    void main() { coopmat<float, gl_ScopeSubgroup, n, n, gl_MatrixUseAccumulator> m;
    coopMatLoad(m, all, 0, n, gl_CooperativeMatrixLayoutRowMajor); coopMatStore(m * 2.0, all, 0, n, gl_CooperativeMatrixLayoutRowMajor); }";
const ORDERED: &str = "#pragma use_vulkan_memory_model\nlayout(binding = 0) coherent buffer B { uint a, b; };
    void main() { b = atomicLoad(a, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire); }";
const HOISTED: &str = "layout(constant_id = 0) const int n = 8; shared int sum;
    void main() { const int two = 2; const int part = n / two; int row[n * two]; row[0] = part; sum = row[0]; }";
const COUNTED: &str = "shared int sum;
    void main() { [[unroll, peel_count(3), min_iterations(4)]] for (int i = 0; i < sum; i++) { sum--; } }";
const EXTREMES: &str = "layout(binding = 0) buffer B { float a; float16_t b; };
    void main() { atomicMin(a, 1.0); atomicMax(b, 1.0hf); atomicAdd(b, 1.0hf); }";
const NARROW_BITS: &str = "shared i16vec2 a; shared uint8_t b;
    void main() { a = findMSB(a) + findLSB(a); b = uint8_t(findMSB(b)); }";
const OF_THREE: &str = "shared uvec2 a; void main() { a = mid3(a, uvec2(gl_SMIDNV), uvec2(gl_CoreIDARM)); }";

/// Each shader, with what its module must hold.
pub fn samples() -> Vec<(Case, &'static [&'static str])> {
    let compute = |extensions, body| shader(Stage::Compute, extensions, body);
    let samples: [(Case, &[&str]); 15] = [
        (
            compute("EXT_buffer_reference2", LIST),
            &["PhysicalStorageBuffer64", "OpTypeForwardPointer", "OpConvertUToPtr"],
        ),
        (shader(Stage::RayGeneration, "EXT_ray_tracing", TRACE), &["OpTraceRayKHR", "RayPayloadKHR"]),
        (shader(Stage::AnyHit, "EXT_ray_tracing", HIT), &["OpIgnoreIntersectionKHR", "BuiltIn InstanceId;"]),
        (compute("EXT_ray_query", QUERY), &["OpRayQueryInitializeKHR", "OpRayQueryProceedKHR"]),
        (
            shader(Stage::Mesh, "EXT_mesh_shader", MESH),
            &["OpSetMeshOutputsEXT", "PerPrimitiveEXT", "OutputTrianglesEXT", "CullPrimitiveEXT"],
        ),
        (shader(Stage::Task, "EXT_mesh_shader", TASK), &["OpEmitMeshTasksEXT", "TaskPayloadWorkgroupEXT"]),
        (
            compute("KHR_cooperative_matrix KHR_memory_scope_semantics", MATRIX),
            &["OpCooperativeMatrixLoadKHR", "OpMatrixTimesScalar"],
        ),
        (compute("KHR_memory_scope_semantics", ORDERED), &["VulkanMemoryModel", "OpAtomicLoad"]),
        (compute("EXT_debug_printf", r#"void main() { debugPrintfEXT("%d", 1); }"#), &["NonSemantic.DebugPrintf"]),
        (compute("EXT_null_initializer", "shared int sum = {}; void main() { sum++; }"), &["OpConstantNull"]),
        (compute("EXT_control_flow_attributes2", COUNTED), &["Unroll|MinIterations|PeelCount 4 3"]),
        (
            compute("EXT_shader_atomic_float2 AMD_gpu_shader_half_float", EXTREMES),
            &["OpAtomicFMinEXT", "AtomicFloat16MinMaxEXT", "AtomicFloat16AddEXT"],
        ),
        (compute("EXT_shader_explicit_arithmetic_types", NARROW_BITS), &["FindSMsb", "FindUMsb", "OpSConvert"]),
        (
            compute("AMD_shader_trinary_minmax NV_shader_sm_builtins ARM_shader_core_builtins", OF_THREE),
            &["UMin", "UMax", "SMIDNV", "CoreIDARM"],
        ),
        (compute("", HOISTED), &["%part = OpSpecConstantOp"]),
    ];
    samples.map(|(case, pieces)| (case.changed(|config| config.target = NEWEST), pieces)).into()
}

const NEWEST: chamfer::Target = chamfer::Target::Spirv(chamfer::VulkanVersion::V1_3);
