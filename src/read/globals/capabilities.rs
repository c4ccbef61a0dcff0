//! The capabilities that can be read, and the extensions that they stand for.

use spirv::Capability;

/// `None` for a capability that is not supported. What a built-in or a number needs is found where it is used.
pub fn extensions_for(capability: Capability) -> Option<&'static [&'static str]> {
    use Capability::*;
    Some(match capability {
        Matrix | Shader | Geometry | Tessellation | TessellationPointSize | GeometryPointSize | GeometryStreams => &[],
        Float64 | Float16 | Int64 | Int16 | Int8 | ReplicatedCompositesEXT | FMAKHR | ExpectAssumeKHR => &[],
        ClipDistance | CullDistance | TransformFeedback | DrawParameters | DeviceGroup | MultiView => &[],
        MultiViewport | ShaderLayer | ShaderViewportIndex | ShaderViewportIndexLayerEXT | StencilExportEXT => &[],
        SampleRateShading | DerivativeControl | InterpolationFunction | InputAttachment | ShaderClockKHR => &[],
        FragmentShadingRateKHR | FragmentFullyCoveredEXT | FragmentDensityEXT => &[],
        ShaderSMBuiltinsNV | CoreBuiltinsARM | CooperativeMatrixLayoutsARM => &[],
        Sampled1D | SampledRect | SampledCubeArray | SampledBuffer | ImageGatherExtended | ImageQuery => &[],
        Image1D | ImageRect | ImageCubeArray | ImageBuffer | ImageMSArray | StorageImageMultisample => &[],
        StorageImageExtendedFormats | StorageImageReadWithoutFormat | StorageImageWriteWithoutFormat => &[],
        UniformBufferArrayDynamicIndexing | UniformBufferArrayNonUniformIndexing => &[],
        StorageBufferArrayDynamicIndexing | StorageBufferArrayNonUniformIndexing => &[],
        SampledImageArrayDynamicIndexing | SampledImageArrayNonUniformIndexing => &[],
        StorageImageArrayDynamicIndexing | StorageImageArrayNonUniformIndexing => &[],
        InputAttachmentArrayDynamicIndexing | InputAttachmentArrayNonUniformIndexing => &[],
        UniformTexelBufferArrayDynamicIndexing | UniformTexelBufferArrayNonUniformIndexing => &[],
        StorageTexelBufferArrayDynamicIndexing | StorageTexelBufferArrayNonUniformIndexing => &[],
        AtomicFloat16AddEXT | AtomicFloat32AddEXT | AtomicFloat64AddEXT => &[],
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => &[],
        DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked => &[],
        // A module may declare these and make no use of them. What uses them is refused where it stands.
        VariablePointers | VariablePointersStorageBuffer => &[],
        // These only narrow what a driver may do with floats.
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve => &[],
        RoundingModeRTE | RoundingModeRTZ | FloatControls2 => &[],
        StorageBuffer16BitAccess | UniformAndStorageBuffer16BitAccess => &["GL_EXT_shader_16bit_storage"],
        StoragePushConstant16 | StorageInputOutput16 => &["GL_EXT_shader_16bit_storage"],
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => {
            &["GL_EXT_shader_8bit_storage"]
        }
        ShaderNonUniform | RuntimeDescriptorArray => &["GL_EXT_nonuniform_qualifier"],
        Int64Atomics => &["GL_EXT_shader_atomic_int64"],
        Int64ImageEXT => &["GL_EXT_shader_image_int64"],
        SparseResidency => &["GL_ARB_sparse_texture2"],
        MinLod => &["GL_ARB_sparse_texture_clamp"],
        GroupNonUniform => &["GL_KHR_shader_subgroup_basic"],
        GroupNonUniformVote => &["GL_KHR_shader_subgroup_vote"],
        GroupNonUniformArithmetic => &["GL_KHR_shader_subgroup_arithmetic"],
        GroupNonUniformBallot => &["GL_KHR_shader_subgroup_ballot"],
        GroupNonUniformShuffle => &["GL_KHR_shader_subgroup_shuffle"],
        GroupNonUniformShuffleRelative => &["GL_KHR_shader_subgroup_shuffle_relative"],
        GroupNonUniformClustered => &["GL_KHR_shader_subgroup_clustered"],
        GroupNonUniformQuad => &["GL_KHR_shader_subgroup_quad"],
        GroupNonUniformRotateKHR => &["GL_KHR_shader_subgroup_rotate"],
        SubgroupBallotKHR => &["GL_ARB_shader_ballot"],
        SubgroupVoteKHR => &["GL_ARB_shader_group_vote"],
        VulkanMemoryModel | VulkanMemoryModelDeviceScope => &["GL_KHR_memory_scope_semantics"],
        PhysicalStorageBufferAddresses => &["GL_EXT_buffer_reference"],
        DemoteToHelperInvocation => &["GL_EXT_demote_to_helper_invocation"],
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => &["GL_ARB_fragment_shader_interlock"],
        SampleMaskPostDepthCoverage => &["GL_ARB_post_depth_coverage"],
        FragmentBarycentricKHR => &["GL_EXT_fragment_shader_barycentric"],
        QuadControlKHR => &["GL_EXT_shader_quad_control"],
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => &["GL_KHR_compute_shader_derivatives"],
        MeshShadingEXT => &["GL_EXT_mesh_shader"],
        RayTracingKHR => &["GL_EXT_ray_tracing"],
        RayQueryKHR => &["GL_EXT_ray_query"],
        RayTraversalPrimitiveCullingKHR => &["GL_EXT_ray_flags_primitive_culling"],
        RayCullMaskKHR => &["GL_EXT_ray_cull_mask"],
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => &["GL_EXT_ray_tracing_position_fetch"],
        CooperativeMatrixKHR => &["GL_KHR_cooperative_matrix", "GL_KHR_memory_scope_semantics"],
        DotProduct => &["GL_EXT_integer_dot_product"],
        WorkgroupMemoryExplicitLayoutKHR
        | WorkgroupMemoryExplicitLayout8BitAccessKHR
        | WorkgroupMemoryExplicitLayout16BitAccessKHR => &["GL_EXT_shared_memory_block"],
        _ => return None,
    })
}
