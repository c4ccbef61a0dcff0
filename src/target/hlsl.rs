//! The row of HLSL: what both FXC at shader model 5.0 and DXC take.

use super::{Capabilities, Family, Foreign, Numbering, ResourceKind, Spelling, Supply};
use crate::lang::{
    BinaryOp, Builtin, BuiltinVariable, Dim, Overload, Scalar, Stage, Stages, TextureClass, Type, TypeKind,
};

pub const CAN: Capabilities = Capabilities::FOREIGN
    .union(Capabilities::DIRECT3D)
    .union(Capabilities::Y_UP)
    .union(Capabilities::TOTAL_CONVERSIONS)
    .union(Capabilities::SWIZZLE_STORES)
    .union(Capabilities::MUTABLE_PARAMETERS)
    .union(Capabilities::UNTYPED_ATOMICS)
    .union(Capabilities::LENIENT_CONSTANTS)
    .union(Capabilities::VERTEX_STORES);

pub const HLSL: Foreign = Foreign {
    name: "HLSL",
    stages: Stages::VERTEX
        .union(Stages::FRAGMENT)
        .union(Stages::COMPUTE)
        .union(Stages::GEOMETRY)
        .union(Stages::CONTROL)
        .union(Stages::EVALUATION),
    holds,
    holds_image: |_| true,
    variable,
    function,
    numbering: Numbering { has_groups: false, family },
    reserved: include_str!("../../builtins/writers/hlsl.txt"),
};

/// The letter of the registers that a resource takes one of.
pub fn register_letter(kind: ResourceKind, is_read_only: bool) -> &'static str {
    match kind {
        ResourceKind::UniformBuffer => "b",
        ResourceKind::Sampler => "s",
        _ if is_read_only => "t",
        _ => "u",
    }
}

/// As many as Direct3D 11.1 has.
fn family(kind: ResourceKind, is_read_only: bool) -> Family {
    match register_letter(kind, is_read_only) {
        "b" => Family { kind: ResourceKind::UniformBuffer, name: "constant buffer registers", count: 14 },
        "s" => Family { kind: ResourceKind::Sampler, name: "sampler registers", count: 16 },
        "t" => Family { kind: ResourceKind::Texture, name: "texture registers", count: 128 },
        _ => Family { kind: ResourceKind::Image, name: "registers for unordered access", count: 64 },
    }
}

fn holds(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Numeric(shape) => shape.scalar.bytes() == 4,
        TypeKind::Texture(texture) => match texture.dim {
            Dim::Multisample => texture.class != TextureClass::Image,
            dim => !matches!(dim, Dim::Subpass | Dim::SubpassMultisample),
        },
        _ => false,
    }
}

fn variable(builtin: BuiltinVariable, stage: Stage) -> Supply {
    use BuiltinVariable::*;
    Supply::Port(match builtin {
        Position | FragCoord => "SV_Position",
        VertexID => "SV_VertexID",
        InstanceID => "SV_InstanceID",
        ClipDistance | CullDistance if stage == Stage::Fragment => return Supply::Varying,
        ClipDistance => "SV_ClipDistance",
        CullDistance => "SV_CullDistance",
        FrontFacing => "SV_IsFrontFace",
        PrimitiveID | PrimitiveIDIn => "SV_PrimitiveID",
        InvocationID if stage == Stage::Geometry => "SV_GSInstanceID",
        InvocationID => "SV_OutputControlPointID",
        TessCoord => "SV_DomainLocation",
        TessLevelOuter => "SV_TessFactor",
        TessLevelInner => "SV_InsideTessFactor",
        In | Out | PatchVerticesIn => return Supply::Varying,
        BoundingBox | BoundingBoxEXT | BoundingBoxOES => return Supply::Private,
        Layer => "SV_RenderTargetArrayIndex",
        SampleID => "SV_SampleIndex",
        SampleMaskIn | SampleMask => "SV_Coverage",
        FragDepth | FragDepthEXT => "SV_Depth",
        WorkGroupID => "SV_GroupID",
        LocalInvocationID => "SV_GroupThreadID",
        GlobalInvocationID => "SV_DispatchThreadID",
        LocalInvocationIndex => "SV_GroupIndex",
        NumWorkGroups | DrawID | BaseVertex | BaseInstance | ViewIDOVR => return Supply::Uniform,
        PointSize | PointCoord | HelperInvocation | SamplePosition => return Supply::Private,
        _ => return variable_by_name(builtin),
    })
}

/// For those that a build may leave out.
fn variable_by_name(builtin: BuiltinVariable) -> Supply {
    match builtin.spelling() {
        "gl_VertexIndex" => Supply::Port("SV_VertexID"),
        "gl_InstanceIndex" | "gl_InstanceIDARB" => Supply::Port("SV_InstanceID"),
        "gl_ViewportIndex" => Supply::Port("SV_ViewportArrayIndex"),
        "gl_DrawIDARB" | "gl_BaseVertexARB" | "gl_BaseInstanceARB" | "gl_ViewIndex" => Supply::Uniform,
        _ => Supply::Missing,
    }
}

fn function(overload: &Overload) -> Spelling {
    use Builtin::*;
    let (builtin, last) = (overload.builtin.modern(), overload.parameters().last().and_then(|ty| ty.scalar()));
    Spelling::Call(match builtin {
        Dot | Normalize | Reflect | Refract if overload.first == Type::FLOAT => return Spelling::Library,
        Mix if last == Some(Scalar::Bool) => return Spelling::Library,
        Mod | Inverse | Modf | Frexp | UaddCarry | UsubBorrow | UmulExtended | ImulExtended | Faceforward | Asinh
        | Acosh | Atanh | BitfieldExtract | BitfieldInsert => return Spelling::Library,
        Atan if overload.parameters().len() == 2 => "atan2",
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Pow | Exp | Log | Exp2
        | Log2 | Sqrt | Abs | Floor | Trunc | Round | Ceil | Min | Max | Clamp | Step | Smoothstep | Length
        | Distance | Dot | Cross | Normalize | Reflect | Refract | Transpose | Determinant | Any | All | Fwidth => {
            builtin.spelling()
        }
        Sign => "$T(sign($0))",
        Ldexp => "ldexp($0, $T($1))",
        Mix => "lerp",
        Fract => "frac",
        Fma => "mad",
        Inversesqrt => "rsqrt",
        RoundEven => "round",
        DFdx => "ddx",
        DFdy => "ddy",
        // FXC takes it that no float is either.
        Isnan => "(asuint($0) << 1 > 0xff000000u)",
        Isinf => "(asuint($0) << 1 == 0xff000000u)",
        FloatBitsToInt => "asint",
        FloatBitsToUint => "asuint",
        IntBitsToFloat | UintBitsToFloat => "asfloat",
        QuantizeToF16 => "f16tof32(f32tof16($0))",
        PackHalf2x16 => "dot(f32tof16($0), uint2(1, 0x10000))",
        PackUnorm2x16 => "dot(uint2(round(saturate($0) * 65535)), uint2(1, 0x10000))",
        PackSnorm2x16 => "dot(asuint(int2(round(clamp($0, -1, 1) * 32767))) & 0xffff, uint2(1, 0x10000))",
        PackUnorm4x8 => "dot(uint4(round(saturate($0) * 255)), uint4(1, 0x100, 0x10000, 0x1000000))",
        PackSnorm4x8 => "dot(asuint(int4(round(clamp($0, -1, 1) * 127))) & 0xff, uint4(1, 0x100, 0x10000, 0x1000000))",
        UnpackHalf2x16 => "f16tof32((uint2)($0) >> uint2(0, 16))",
        UnpackUnorm2x16 => "(float2((uint2)($0) >> uint2(0, 16) & 0xffff) / 65535)",
        UnpackSnorm2x16 => "max(float2((int2)($0) << int2(16, 0) >> 16) / 32767, -1)",
        UnpackUnorm4x8 => "(float4((uint4)($0) >> uint4(0, 8, 16, 24) & 0xff) / 255)",
        UnpackSnorm4x8 => "max(float4((int4)($0) << int4(24, 16, 8, 0) >> 24) / 127, -1)",
        BitfieldReverse => "$T(reversebits($U($0)))",
        BitCount => "$T(countbits($U($0)))",
        FindLSB => "$T(firstbitlow($U($0)))",
        FindMSB => "$T(firstbithigh($0))",
        InterpolateAtCentroid => "EvaluateAttributeCentroid",
        InterpolateAtSample => "EvaluateAttributeAtSample($0, uint($1))",
        InterpolateAtOffset => "EvaluateAttributeSnapped($0, int2(floor(16 * ($1))))",
        LessThan => return Spelling::Operator(BinaryOp::Less),
        LessThanEqual => return Spelling::Operator(BinaryOp::LessEqual),
        GreaterThan => return Spelling::Operator(BinaryOp::Greater),
        GreaterThanEqual => return Spelling::Operator(BinaryOp::GreaterEqual),
        Equal => return Spelling::Operator(BinaryOp::Equal),
        NotEqual => return Spelling::Operator(BinaryOp::NotEqual),
        MemoryBarrierAtomicCounter | MemoryBarrierBuffer | MemoryBarrierImage => "DeviceMemoryBarrier",
        MemoryBarrierShared => "GroupMemoryBarrier",
        GroupMemoryBarrier => "AllMemoryBarrier",
        Not | Barrier | MemoryBarrier | EmitVertex | EndPrimitive => return Spelling::Special,
        _ if interlocked(builtin).is_some() => return Spelling::Special,
        // A build may leave these out.
        _ => match builtin.spelling() {
            "dFdxFine" => "ddx_fine",
            "dFdyFine" => "ddy_fine",
            "dFdxCoarse" => "ddx_coarse",
            "dFdyCoarse" => "ddy_coarse",
            "fwidthFine" | "fwidthCoarse" => "fwidth",
            _ => return Spelling::Missing,
        },
    })
}

/// The name of an atomic function.
pub fn interlocked(builtin: Builtin) -> Option<&'static str> {
    use Builtin::*;
    Some(match builtin {
        AtomicAdd | ImageAtomicAdd => "InterlockedAdd",
        AtomicMin | ImageAtomicMin => "InterlockedMin",
        AtomicMax | ImageAtomicMax => "InterlockedMax",
        AtomicAnd | ImageAtomicAnd => "InterlockedAnd",
        AtomicOr | ImageAtomicOr => "InterlockedOr",
        AtomicXor | ImageAtomicXor => "InterlockedXor",
        AtomicExchange | ImageAtomicExchange => "InterlockedExchange",
        AtomicCompSwap | ImageAtomicCompSwap => "InterlockedCompareExchange",
        _ => return None,
    })
}
