//! What an instruction, a type or a capability needs a module to declare.

use super::emitter::Emitter;
use super::writer::SpirvVersion;
use crate::diagnostic::Code;
use crate::lang::Scalar;
use crate::source::Span;
use spirv::{Capability, Op};

impl Emitter<'_> {
    /// For the instructions that `builtins/functions.txt` names.
    #[inline]
    pub fn require_for_instruction(&mut self, op: Op, span: Span) {
        if let Some(capability) = of_instruction(op) {
            self.require_at(capability, span);
        }
    }

    /// Declares a capability, or refuses the code at `span` if this version of SPIR-V cannot have it.
    pub fn require_at(&mut self, capability: Capability, span: Span) {
        if is_of_subgroups(capability) && self.out.version < SpirvVersion(3) {
            self.refuse(Code::NotInVulkan, span, "subgroups need the target `vulkan1.1` or a later one".to_owned());
        }
        self.out.require(capability);
    }
}

#[inline]
fn of_instruction(op: Op) -> Option<Capability> {
    let is_within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    Some(match op {
        Op::DPdxFine | Op::DPdyFine | Op::FwidthFine => Capability::DerivativeControl,
        Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse => Capability::DerivativeControl,
        Op::EmitStreamVertex | Op::EndStreamPrimitive => Capability::GeometryStreams,
        Op::ImageQueryLevels | Op::ImageQuerySamples => Capability::ImageQuery,
        Op::ImageSparseTexelsResident => Capability::SparseResidency,
        Op::IsHelperInvocationEXT => Capability::DemoteToHelperInvocation,
        Op::ReadClockKHR => Capability::ShaderClockKHR,
        Op::ExpectKHR | Op::AssumeTrueKHR => Capability::ExpectAssumeKHR,
        Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => Capability::QuadControlKHR,
        Op::SubgroupAllKHR | Op::SubgroupAnyKHR | Op::SubgroupAllEqualKHR => Capability::SubgroupVoteKHR,
        Op::SubgroupBallotKHR | Op::SubgroupFirstInvocationKHR => Capability::SubgroupBallotKHR,
        Op::SubgroupReadInvocationKHR => Capability::SubgroupBallotKHR,
        Op::GroupNonUniformElect => Capability::GroupNonUniform,
        Op::GroupNonUniformAll | Op::GroupNonUniformAny | Op::GroupNonUniformAllEqual => {
            Capability::GroupNonUniformVote
        }
        Op::GroupNonUniformShuffle | Op::GroupNonUniformShuffleXor => Capability::GroupNonUniformShuffle,
        Op::GroupNonUniformShuffleUp | Op::GroupNonUniformShuffleDown => Capability::GroupNonUniformShuffleRelative,
        Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap => Capability::GroupNonUniformQuad,
        Op::GroupNonUniformRotateKHR => Capability::GroupNonUniformRotateKHR,
        _ if is_within(Op::GroupNonUniformBroadcast, Op::GroupNonUniformBallotFindMSB) => {
            Capability::GroupNonUniformBallot
        }
        _ if is_within(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) => Capability::GroupNonUniformArithmetic,
        _ => return None,
    })
}

fn is_of_subgroups(capability: Capability) -> bool {
    (Capability::GroupNonUniform as u32..=Capability::GroupNonUniformQuad as u32).contains(&(capability as u32))
        || capability == Capability::GroupNonUniformRotateKHR
}

/// To compute with it. A narrow scalar needs another where it is only stored.
pub fn of_scalar(scalar: Scalar) -> Option<Capability> {
    match scalar {
        Scalar::Double => Some(Capability::Float64),
        Scalar::Int64 | Scalar::Uint64 => Some(Capability::Int64),
        Scalar::Float16 => Some(Capability::Float16),
        Scalar::Int16 | Scalar::Uint16 => Some(Capability::Int16),
        Scalar::Int8 | Scalar::Uint8 => Some(Capability::Int8),
        Scalar::Float | Scalar::Int | Scalar::Uint | Scalar::Bool => None,
    }
}

/// The extension that brings a capability, unless `version` has it.
pub fn extension_for(capability: Capability, version: SpirvVersion) -> Option<&'static str> {
    use Capability::*;
    const NEVER: u8 = u8::MAX;
    let is_within = |first: Capability, last: Capability| (first as u32..=last as u32).contains(&(capability as u32));
    let (name, core_from) = match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", 3),
        MultiView => ("SPV_KHR_multiview", 3),
        DeviceGroup => ("SPV_KHR_device_group", 3),
        _ if is_within(StorageBuffer16BitAccess, StorageInputOutput16) => ("SPV_KHR_16bit_storage", 3),
        _ if is_within(StorageBuffer8BitAccess, StoragePushConstant8) => ("SPV_KHR_8bit_storage", 5),
        _ if is_within(ShaderNonUniform, StorageTexelBufferArrayNonUniformIndexing) => {
            ("SPV_EXT_descriptor_indexing", 5)
        }
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", 6),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", NEVER),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => {
            ("SPV_EXT_fragment_shader_interlock", NEVER)
        }
        FragmentDensityEXT => ("SPV_EXT_fragment_invocation_density", NEVER),
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", NEVER),
        GroupNonUniformRotateKHR => ("SPV_KHR_subgroup_rotate", NEVER),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", NEVER),
        ShaderClockKHR => ("SPV_KHR_shader_clock", NEVER),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", NEVER),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", NEVER),
        SubgroupBallotKHR => ("SPV_KHR_shader_ballot", NEVER),
        SubgroupVoteKHR => ("SPV_KHR_subgroup_vote", NEVER),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", 5),
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", 5),
        DotProduct => ("SPV_KHR_integer_dot_product", 6),
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => ("SPV_EXT_shader_atomic_float_add", NEVER),
        AtomicStorageOps => ("SPV_KHR_shader_atomic_counter_ops", NEVER),
        AtomicFloat16AddEXT => ("SPV_EXT_shader_atomic_float16_add", NEVER),
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            ("SPV_EXT_shader_atomic_float_min_max", NEVER)
        }
        CooperativeMatrixLayoutsARM => ("SPV_ARM_cooperative_matrix_layouts", NEVER),
        CoreBuiltinsARM => ("SPV_ARM_core_builtins", NEVER),
        ShaderSMBuiltinsNV => ("SPV_NV_shader_sm_builtins", NEVER),
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
            ("SPV_KHR_compute_shader_derivatives", NEVER)
        }
        CooperativeMatrixKHR => ("SPV_KHR_cooperative_matrix", NEVER),
        ExpectAssumeKHR => ("SPV_KHR_expect_assume", NEVER),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", NEVER),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", NEVER),
        QuadControlKHR => ("SPV_KHR_quad_control", NEVER),
        RayCullMaskKHR => ("SPV_KHR_ray_cull_mask", NEVER),
        RayQueryKHR => ("SPV_KHR_ray_query", NEVER),
        RayTracingKHR => ("SPV_KHR_ray_tracing", NEVER),
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => ("SPV_KHR_ray_tracing_position_fetch", NEVER),
        WorkgroupMemoryExplicitLayoutKHR => ("SPV_KHR_workgroup_memory_explicit_layout", NEVER),
        _ => return None,
    };
    (version < SpirvVersion(core_from)).then_some(name)
}
