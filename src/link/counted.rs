//! The limits on things of which each stage has some, and the program some in all.

use crate::lang::Resource::{self, *};
use crate::lang::Stage;

/// Something that is counted, with its limit in each [`Stage`] and in all of them together.
pub struct Counted {
    pub noun: &'static str,
    per_stage: [Resource; 6],
    pub combined: Resource,
}

impl Counted {
    /// The stages that only Vulkan has are left to the device's limits.
    pub fn limit_in(&self, stage: Stage) -> Option<Resource> {
        self.per_stage.get(stage as usize).copied()
    }
}

pub const SAMPLERS: Counted = Counted {
    noun: "samplers",
    combined: MaxCombinedTextureImageUnits,
    per_stage: [
        MaxVertexTextureImageUnits,
        MaxTessControlTextureImageUnits,
        MaxTessEvaluationTextureImageUnits,
        MaxGeometryTextureImageUnits,
        MaxTextureImageUnits,
        MaxComputeTextureImageUnits,
    ],
};

pub const IMAGES: Counted = Counted {
    noun: "images",
    combined: MaxCombinedImageUniforms,
    per_stage: [
        MaxVertexImageUniforms,
        MaxTessControlImageUniforms,
        MaxTessEvaluationImageUniforms,
        MaxGeometryImageUniforms,
        MaxFragmentImageUniforms,
        MaxComputeImageUniforms,
    ],
};

pub const COUNTERS: Counted = Counted {
    noun: "atomic counters",
    combined: MaxCombinedAtomicCounters,
    per_stage: [
        MaxVertexAtomicCounters,
        MaxTessControlAtomicCounters,
        MaxTessEvaluationAtomicCounters,
        MaxGeometryAtomicCounters,
        MaxFragmentAtomicCounters,
        MaxComputeAtomicCounters,
    ],
};

pub const COUNTER_BUFFERS: Counted = Counted {
    noun: "atomic counter buffers",
    combined: MaxCombinedAtomicCounterBuffers,
    per_stage: [
        MaxVertexAtomicCounterBuffers,
        MaxTessControlAtomicCounterBuffers,
        MaxTessEvaluationAtomicCounterBuffers,
        MaxGeometryAtomicCounterBuffers,
        MaxFragmentAtomicCounterBuffers,
        MaxComputeAtomicCounterBuffers,
    ],
};

pub const UNIFORM_BLOCKS: Counted = Counted {
    noun: "uniform blocks",
    combined: MaxCombinedUniformBlocks,
    per_stage: [
        MaxVertexUniformBlocks,
        MaxTessControlUniformBlocks,
        MaxTessEvaluationUniformBlocks,
        MaxGeometryUniformBlocks,
        MaxFragmentUniformBlocks,
        MaxComputeUniformBlocks,
    ],
};

pub const STORAGE_BLOCKS: Counted = Counted {
    noun: "storage blocks",
    combined: MaxCombinedShaderStorageBlocks,
    per_stage: [
        MaxVertexShaderStorageBlocks,
        MaxTessControlShaderStorageBlocks,
        MaxTessEvaluationShaderStorageBlocks,
        MaxGeometryShaderStorageBlocks,
        MaxFragmentShaderStorageBlocks,
        MaxComputeShaderStorageBlocks,
    ],
};
