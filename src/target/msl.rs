//! The row of the Metal Shading Language, version 2.3.

use super::{Capabilities, Family, Foreign, Numbering, ResourceKind, Spelling, Supply};
use crate::lang::{
    BinaryOp, Builtin, BuiltinVariable, Dim, Overload, Role, Scalar, Stage, Stages, TextureClass, Type, TypeKind,
};

/// Variables start at zero since the writer gives each an initializer.
pub const CAN: Capabilities = Capabilities::FOREIGN
    .union(Capabilities::METAL)
    .union(Capabilities::Y_UP)
    .union(Capabilities::OVERRIDES)
    .union(Capabilities::ZEROED_VARIABLES)
    .union(Capabilities::SHORT_CIRCUIT)
    .union(Capabilities::LAZY_SELECT)
    .union(Capabilities::SWIZZLE_STORES)
    .union(Capabilities::MUTABLE_PARAMETERS)
    .union(Capabilities::ATOMIC_VALUES)
    .union(Capabilities::INTEGER_SAMPLING)
    .union(Capabilities::SHADOW_LEVELS)
    .union(Capabilities::LENIENT_CONSTANTS)
    .union(Capabilities::VERTEX_STORES);

pub const MSL: Foreign = Foreign {
    // Some of what is refused, such as reading the framebuffer, Metal itself has.
    name: "Metal output",
    stages: Stages::VERTEX.union(Stages::FRAGMENT).union(Stages::COMPUTE),
    holds,
    holds_image: |_| true,
    variable,
    function,
    numbering: Numbering { has_groups: false, family },
    reserved: include_str!("../../builtins/writers/msl.txt"),
};

pub const ATTRIBUTES: u32 = 31;
pub const COLORS: u32 = 8;

fn family(kind: ResourceKind, _is_read_only: bool) -> Family {
    match kind {
        ResourceKind::UniformBuffer | ResourceKind::StorageBuffer => {
            Family { kind: ResourceKind::UniformBuffer, name: "buffers in a stage", count: 31 }
        }
        ResourceKind::Texture | ResourceKind::Image => {
            Family { kind: ResourceKind::Texture, name: "textures in a stage", count: 128 }
        }
        ResourceKind::Sampler => Family { kind: ResourceKind::Sampler, name: "samplers in a stage", count: 16 },
    }
}

fn holds(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Numeric(shape) => shape.scalar != Scalar::Double,
        TypeKind::Texture(texture) if texture.texel.scalar().bytes() == 4 => match texture.dim {
            Dim::Multisample => texture.class != TextureClass::Image,
            dim => !matches!(dim, Dim::ExternalYuv | Dim::Subpass | Dim::SubpassMultisample),
        },
        _ => false,
    }
}

/// A port is an attribute, or with parentheses at its end the function that gives the value.
fn variable(builtin: BuiltinVariable, stage: Stage) -> Supply {
    use BuiltinVariable::*;
    Supply::Port(match builtin {
        Position | FragCoord => "position",
        PointSize => "point_size",
        PointCoord => "point_coord",
        VertexID => "vertex_id",
        InstanceID => "instance_id",
        BaseVertex => "base_vertex",
        BaseInstance => "base_instance",
        ClipDistance if stage == Stage::Fragment => return Supply::Varying,
        ClipDistance => "clip_distance",
        Layer => "render_target_array_index",
        FrontFacing => "front_facing",
        PrimitiveID => "primitive_id",
        SampleID => "sample_id",
        SamplePosition => "get_sample_position()",
        SampleMaskIn | SampleMask => "sample_mask",
        HelperInvocation => "simd_is_helper_thread()",
        FragDepth | FragDepthEXT => "depth",
        NumWorkGroups => "threadgroups_per_grid",
        WorkGroupID => "threadgroup_position_in_grid",
        LocalInvocationID => "thread_position_in_threadgroup",
        GlobalInvocationID => "thread_position_in_grid",
        LocalInvocationIndex => "thread_index_in_threadgroup",
        DrawID | ViewIDOVR => return Supply::Uniform,
        // A build may leave these out.
        _ => match builtin.spelling() {
            "gl_VertexIndex" => "vertex_id",
            "gl_InstanceIndex" | "gl_InstanceIDARB" => "instance_id",
            "gl_BaseVertexARB" => "base_vertex",
            "gl_BaseInstanceARB" => "base_instance",
            "gl_ViewportIndex" => "viewport_array_index",
            "gl_FragStencilRefARB" => "stencil",
            _ if stage == Stage::Vertex && builtin.spelling().starts_with("gl_Sub") => return Supply::Missing,
            "gl_SubgroupSize" | "gl_SubGroupSizeARB" => "threads_per_simdgroup",
            "gl_SubgroupInvocationID" | "gl_SubGroupInvocationARB" => "thread_index_in_simdgroup",
            "gl_NumSubgroups" => "simdgroups_per_threadgroup",
            "gl_SubgroupID" => "simdgroup_index_in_threadgroup",
            name if name.starts_with("gl_Subgroup") && name.ends_with("Mask") => return Supply::Private,
            "gl_DrawIDARB" | "gl_ViewIndex" => return Supply::Uniform,
            _ => return Supply::Missing,
        },
    })
}

fn function(overload: &Overload) -> Spelling {
    use Builtin::*;
    let usual = usual_function(overload);
    let Some(scalar) = overload.first.scalar().filter(|_| !overload.first.is_plain_numeric()) else { return usual };
    let needs_32_bits = usual == Spelling::Library || matches!(overload.builtin, Isnan | Isinf | FindMSB);
    match overload.builtin {
        _ if scalar == Scalar::Double || overload.roles().first() == Some(&Role::Memory) => Spelling::Missing,
        Sign if scalar.is_signed() => Spelling::Call("clamp($0, $T(-1), $T(1))"),
        _ if needs_32_bits && scalar.bytes() < 4 => Spelling::Widened,
        _ if needs_32_bits => Spelling::Missing,
        _ => usual,
    }
}

/// For numbers of 32 bits, and mostly for others too.
fn usual_function(overload: &Overload) -> Spelling {
    use Builtin::*;
    let (builtin, last) = (overload.builtin.modern(), overload.parameters().last().and_then(|ty| ty.scalar()));
    let first = overload.first.as_numeric();
    let takes_scalar = first.is_some_and(|shape| shape.is_scalar() && shape.scalar.is_float());
    let takes_signed = first.is_some_and(|shape| shape.scalar.is_signed());
    Spelling::Call(match builtin {
        Distance | Dot | Normalize | Faceforward | Reflect | Refract if takes_scalar => return Spelling::Library,
        Sign | FindMSB if takes_signed => return Spelling::Library,
        Radians | Degrees | Mod | Inverse | FindLSB | UaddCarry | UsubBorrow | UmulExtended | ImulExtended => {
            return Spelling::Library;
        }
        Length if takes_scalar => "abs",
        Atan if overload.parameters().len() == 2 => "atan2",
        Mix if last == Some(Scalar::Bool) => "select",
        Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Pow | Exp | Log | Exp2
        | Log2 | Sqrt | Abs | Sign | Floor | Trunc | Ceil | Fract | Modf | Min | Max | Clamp | Mix | Step
        | Smoothstep | Fma | Frexp | Ldexp | Length | Distance | Dot | Cross | Normalize | Faceforward | Reflect
        | Refract | Transpose | Determinant | Any | All | Fwidth => builtin.spelling(),
        Inversesqrt => "rsqrt",
        Round | RoundEven => "rint",
        DFdx => "dfdx",
        DFdy => "dfdy",
        // Fast math, which is Metal's default, takes its own `isnan` and `isinf` to be false.
        Isnan => "((as_type<$U>($0) << 1u) > 0xff000000u)",
        Isinf => "((as_type<$U>($0) << 1u) == 0xff000000u)",
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => "as_type<$T>($0)",
        PackSnorm2x16 => "pack_float_to_snorm2x16",
        PackUnorm2x16 => "pack_float_to_unorm2x16",
        PackHalf2x16 => "as_type<uint>(half2($0))",
        PackSnorm4x8 => "pack_float_to_snorm4x8",
        PackUnorm4x8 => "pack_float_to_unorm4x8",
        UnpackSnorm2x16 => "unpack_snorm2x16_to_float",
        UnpackUnorm2x16 => "unpack_unorm2x16_to_float",
        UnpackHalf2x16 => "float2(as_type<half2>($0))",
        UnpackSnorm4x8 => "unpack_snorm4x8_to_float",
        UnpackUnorm4x8 => "unpack_unorm4x8_to_float",
        QuantizeToF16 => match overload.result.as_numeric().map_or(1, |shape| shape.rows) {
            1 => "$T(half($0))",
            2 => "$T(half2($0))",
            3 => "$T(half3($0))",
            _ => "$T(half4($0))",
        },
        BitfieldExtract => "extract_bits($0, uint($1), uint($2))",
        BitfieldInsert => "insert_bits($0, $1, uint($2), uint($3))",
        BitfieldReverse => "reverse_bits",
        BitCount if takes_signed => "popcount",
        BitCount => "$T(popcount($0))",
        FindMSB => "(31 - $T(clz($0)))",
        AtomicAdd | AtomicMin | AtomicMax | AtomicExchange if takes_scalar => return Spelling::Missing,
        AtomicAdd => "atomic_fetch_add_explicit(&$0, $1, memory_order_relaxed)",
        AtomicMin => "atomic_fetch_min_explicit(&$0, $1, memory_order_relaxed)",
        AtomicMax => "atomic_fetch_max_explicit(&$0, $1, memory_order_relaxed)",
        AtomicAnd => "atomic_fetch_and_explicit(&$0, $1, memory_order_relaxed)",
        AtomicOr => "atomic_fetch_or_explicit(&$0, $1, memory_order_relaxed)",
        AtomicXor => "atomic_fetch_xor_explicit(&$0, $1, memory_order_relaxed)",
        AtomicExchange => "atomic_exchange_explicit(&$0, $1, memory_order_relaxed)",
        AtomicCompSwap => "compare_and_swap(&$0, $1, $2)",
        LessThan => return Spelling::Operator(BinaryOp::Less),
        LessThanEqual => return Spelling::Operator(BinaryOp::LessEqual),
        GreaterThan => return Spelling::Operator(BinaryOp::Greater),
        GreaterThanEqual => return Spelling::Operator(BinaryOp::GreaterEqual),
        Equal => return Spelling::Operator(BinaryOp::Equal),
        NotEqual => return Spelling::Operator(BinaryOp::NotEqual),
        Not | Barrier | InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset => return Spelling::Special,
        MemoryBarrier
        | MemoryBarrierAtomicCounter
        | MemoryBarrierBuffer
        | MemoryBarrierImage
        | MemoryBarrierShared
        | GroupMemoryBarrier => return Spelling::Nothing,
        // A build may leave these out.
        _ => match builtin.spelling() {
            "dFdxFine" | "dFdxCoarse" => "dfdx",
            "dFdyFine" | "dFdyCoarse" => "dfdy",
            "fwidthFine" | "fwidthCoarse" => "fwidth",
            "helperInvocationEXT" => "simd_is_helper_thread",
            name if is_bit_cast(name) && overload.result.scalar() != Some(Scalar::Double) => "as_type<$T>($0)",
            _ => return subgroup_function(overload),
        },
    })
}

/// Such as `unpack8`, `packFloat2x16` or `halfBitsToInt16`.
fn is_bit_cast(name: &str) -> bool {
    let packed = name.strip_prefix("un").unwrap_or(name).strip_prefix("pack");
    packed.is_some_and(|what| !what.contains("norm")) || name.contains("BitsTo")
}

/// A subgroup is a SIMD-group. What is `Special`, a pass rewrites.
pub fn subgroup_function(overload: &Overload) -> Spelling {
    let name = overload.builtin.modern().spelling();
    let of_numbers = match name.strip_prefix("subgroup").unwrap_or(name) {
        "Barrier" => {
            return Spelling::Call(
                "simdgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup | mem_flags::mem_texture)",
            );
        }
        "MemoryBarrier" | "MemoryBarrierBuffer" | "MemoryBarrierImage" | "MemoryBarrierShared" => {
            return Spelling::Nothing;
        }
        "Elect" => return Spelling::Call("simd_is_first"),
        "All" | "allInvocations" => return Spelling::Call("simd_all"),
        "Any" | "anyInvocation" => return Spelling::Call("simd_any"),
        "Ballot" => return Spelling::Call("uint4(as_type<uint2>(simd_vote::vote_t(simd_ballot($0))), 0u, 0u)"),
        "ballotARB" => return Spelling::Call("ulong(simd_vote::vote_t(simd_ballot($0)))"),
        "InverseBallot" => return Spelling::Special,
        of_ballot if of_ballot.starts_with("Ballot") => return Spelling::Special,
        "AllEqual" | "allInvocationsEqual" => Spelling::Special,
        "Broadcast" | "readInvocationARB" => Spelling::Call("simd_broadcast($0, ushort($1))"),
        "BroadcastFirst" | "readFirstInvocationARB" => Spelling::Call("simd_broadcast_first"),
        "Shuffle" => Spelling::Call("simd_shuffle($0, ushort($1))"),
        "ShuffleXor" => Spelling::Call("simd_shuffle_xor($0, ushort($1))"),
        "ShuffleUp" => Spelling::Call("simd_shuffle_up($0, ushort($1))"),
        "ShuffleDown" => Spelling::Call("simd_shuffle_down($0, ushort($1))"),
        "QuadBroadcast" => Spelling::Call("quad_broadcast($0, ushort($1))"),
        "QuadSwapHorizontal" => Spelling::Call("quad_shuffle_xor($0, ushort(1))"),
        "QuadSwapVertical" => Spelling::Call("quad_shuffle_xor($0, ushort(2))"),
        "QuadSwapDiagonal" => Spelling::Call("quad_shuffle_xor($0, ushort(3))"),
        "Add" => Spelling::Call("simd_sum"),
        "Mul" => Spelling::Call("simd_product"),
        "Min" => Spelling::Call("simd_min"),
        "Max" => Spelling::Call("simd_max"),
        "And" => Spelling::Call("simd_and"),
        "Or" => Spelling::Call("simd_or"),
        "Xor" => Spelling::Call("simd_xor"),
        "InclusiveAdd" => Spelling::Call("simd_prefix_inclusive_sum"),
        "InclusiveMul" => Spelling::Call("simd_prefix_inclusive_product"),
        "ExclusiveAdd" => Spelling::Call("simd_prefix_exclusive_sum"),
        "ExclusiveMul" => Spelling::Call("simd_prefix_exclusive_product"),
        _ => return Spelling::Missing,
    };
    // Metal passes no `bool` and no number of 64 bits between invocations.
    match overload.first.scalar() {
        Some(Scalar::Bool) if of_numbers != Spelling::Special => Spelling::Widened,
        Some(scalar) if scalar.bytes() == 8 => Spelling::Missing,
        _ => of_numbers,
    }
}
