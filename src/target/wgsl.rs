//! The row of WGSL.

use super::{Capabilities, Family, Foreign, Numbering, ResourceKind, Spelling, Supply};
use crate::lang::{
    BinaryOp, Builtin, BuiltinVariable, Dim, Format, Overload, Scalar, Stage, Stages, TextureClass, Type, TypeKind,
};

pub const CAN: Capabilities = Capabilities::FOREIGN
    .union(Capabilities::Y_UP)
    .union(Capabilities::OVERRIDES)
    .union(Capabilities::TOTAL_ARITHMETIC)
    .union(Capabilities::ZEROED_VARIABLES)
    .union(Capabilities::ORDERED_OPERANDS)
    .union(Capabilities::SHORT_CIRCUIT)
    .union(Capabilities::ATOMIC_VALUES);

pub const WGSL: Foreign = Foreign {
    name: "WGSL",
    stages: Stages::VERTEX.union(Stages::FRAGMENT).union(Stages::COMPUTE),
    holds,
    holds_image: |format| format.is_some(),
    variable,
    function,
    // WebGPU's `maxBindingsPerBindGroup`.
    numbering: Numbering {
        has_groups: true,
        family: |_, _| Family { kind: ResourceKind::UniformBuffer, name: "bindings in a group", count: 1000 },
    },
    reserved: include_str!("../../builtins/writers/wgsl.txt"),
};

fn holds(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Numeric(shape) => shape.scalar.bytes() == 4,
        TypeKind::Texture(texture) => match texture.dim {
            Dim::Multisample => !texture.arrayed && texture.class != TextureClass::Image,
            dim => matches!(dim, Dim::D1 | Dim::D2 | Dim::D3 | Dim::Cube | Dim::Rectangle | Dim::External),
        },
        _ => false,
    }
}

fn variable(builtin: BuiltinVariable, stage: Stage) -> Supply {
    use BuiltinVariable::*;
    Supply::Port(match builtin {
        Position | FragCoord => "position",
        VertexID => "vertex_index",
        InstanceID => "instance_index",
        ClipDistance if stage == Stage::Fragment => return Supply::Varying,
        ClipDistance => "clip_distances",
        FrontFacing => "front_facing",
        PrimitiveID => "primitive_index",
        SampleID => "sample_index",
        SampleMaskIn | SampleMask => "sample_mask",
        FragDepth | FragDepthEXT => "frag_depth",
        NumWorkGroups => "num_workgroups",
        WorkGroupID => "workgroup_id",
        LocalInvocationID => "local_invocation_id",
        GlobalInvocationID => "global_invocation_id",
        LocalInvocationIndex => "local_invocation_index",
        DrawID | BaseVertex | BaseInstance | ViewIDOVR => return Supply::Uniform,
        PointSize | PointCoord | HelperInvocation => return Supply::Private,
        _ => return variable_by_name(builtin),
    })
}

/// For those that a build may leave out.
fn variable_by_name(builtin: BuiltinVariable) -> Supply {
    match builtin.spelling() {
        "gl_VertexIndex" => Supply::Port("vertex_index"),
        "gl_InstanceIndex" | "gl_InstanceIDARB" => Supply::Port("instance_index"),
        "gl_DrawIDARB" | "gl_BaseVertexARB" | "gl_BaseInstanceARB" | "gl_ViewIndex" => Supply::Uniform,
        _ => Supply::Missing,
    }
}

fn function(overload: &Overload) -> Spelling {
    use Builtin::*;
    let (builtin, last) = (overload.builtin.modern(), overload.parameters().last().and_then(|ty| ty.scalar()));
    let (takes_scalar, takes_unsigned) = (overload.first == Type::FLOAT, overload.first.scalar() == Some(Scalar::Uint));
    Spelling::Call(match builtin {
        Dot | Normalize | Faceforward | Reflect | Refract if takes_scalar => return Spelling::Library,
        Mod | Inverse | Modf | Frexp | UaddCarry | UsubBorrow | UmulExtended | ImulExtended => {
            return Spelling::Library;
        }
        Atan if overload.parameters().len() == 2 => "atan2",
        Mix if last == Some(Scalar::Bool) => "select",
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Pow
        | Exp | Log | Exp2 | Log2 | Sqrt | Abs | Sign | Floor | Trunc | Round | Ceil | Fract | Min | Max | Clamp
        | Mix | Step | Smoothstep | Fma | Ldexp | Length | Distance | Dot | Cross | Normalize | Reflect | Refract
        | Transpose | Determinant | Any | All | Fwidth | QuantizeToF16 => builtin.spelling(),
        Inversesqrt => "inverseSqrt",
        RoundEven => "round",
        Faceforward => "faceForward",
        DFdx => "dpdx",
        DFdy => "dpdy",
        Isnan => "((bitcast<$U>($0) << $U(1u)) > $U(0xff000000u))",
        Isinf => "((bitcast<$U>($0) << $U(1u)) == $U(0xff000000u))",
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => "bitcast<$T>($0)",
        PackSnorm2x16 => "pack2x16snorm",
        PackUnorm2x16 => "pack2x16unorm",
        PackHalf2x16 => "pack2x16float",
        PackSnorm4x8 => "pack4x8snorm",
        PackUnorm4x8 => "pack4x8unorm",
        UnpackSnorm2x16 => "unpack2x16snorm",
        UnpackUnorm2x16 => "unpack2x16unorm",
        UnpackHalf2x16 => "unpack2x16float",
        UnpackSnorm4x8 => "unpack4x8snorm",
        UnpackUnorm4x8 => "unpack4x8unorm",
        BitfieldExtract => "extractBits($0, u32($1), u32($2))",
        BitfieldInsert => "insertBits($0, $1, u32($2), u32($3))",
        BitfieldReverse => "reverseBits",
        BitCount if takes_unsigned => "$T(countOneBits($0))",
        FindLSB if takes_unsigned => "$T(firstTrailingBit($0))",
        FindMSB if takes_unsigned => "$T(firstLeadingBit($0))",
        BitCount => "countOneBits",
        FindLSB => "firstTrailingBit",
        FindMSB => "firstLeadingBit",
        AtomicAdd => "atomicAdd(&$0, $1)",
        AtomicMin => "atomicMin(&$0, $1)",
        AtomicMax => "atomicMax(&$0, $1)",
        AtomicAnd => "atomicAnd(&$0, $1)",
        AtomicOr => "atomicOr(&$0, $1)",
        AtomicXor => "atomicXor(&$0, $1)",
        AtomicExchange => "atomicExchange(&$0, $1)",
        LessThan => return Spelling::Operator(BinaryOp::Less),
        LessThanEqual => return Spelling::Operator(BinaryOp::LessEqual),
        GreaterThan => return Spelling::Operator(BinaryOp::Greater),
        GreaterThanEqual => return Spelling::Operator(BinaryOp::GreaterEqual),
        Equal => return Spelling::Operator(BinaryOp::Equal),
        NotEqual => return Spelling::Operator(BinaryOp::NotEqual),
        Not | AtomicCompSwap | Barrier => return Spelling::Special,
        MemoryBarrier
        | MemoryBarrierAtomicCounter
        | MemoryBarrierBuffer
        | MemoryBarrierImage
        | MemoryBarrierShared
        | GroupMemoryBarrier => return Spelling::Nothing,
        // A build may leave these out.
        _ => match builtin.spelling() {
            "dFdxFine" => "dpdxFine",
            "dFdyFine" => "dpdyFine",
            "dFdxCoarse" => "dpdxCoarse",
            "dFdyCoarse" => "dpdyCoarse",
            name @ ("fwidthFine" | "fwidthCoarse") => name,
            _ => return Spelling::Missing,
        },
    })
}

/// The texel format, in two pieces: its channels, and what they hold.
pub fn format_name(format: Format) -> [&'static str; 2] {
    let spelling = format.spelling();
    let suffixes = [("_snorm", "snorm"), ("ui", "uint"), ("i", "sint"), ("f", "float")];
    let split = suffixes.into_iter().find_map(|(suffix, kind)| Some([spelling.strip_suffix(suffix)?, kind]));
    match format {
        Format::R11fG11fB10f => ["rg11b10", "ufloat"],
        Format::Rgb10A2 => ["rgb10a2", "unorm"],
        Format::Rgb10A2ui => ["rgb10a2", "uint"],
        _ => split.unwrap_or([spelling, "unorm"]),
    }
}
