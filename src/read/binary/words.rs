//! The physical layout of a module: SPIR-V 1.6 §2.3.

use crate::lang::Limits;
use crate::read::{Refusal, Result, refusal, refuse};
use spirv::Op;

pub type Id = u32;

const HEADER_WORDS: usize = 5;

/// The words of a module with a sound header, in this machine's byte order and in the storage of `words`.
pub fn of_bytes(bytes: &[u8], limits: &Limits, mut words: Vec<u32>) -> Result<Vec<u32>> {
    if bytes.len() > limits.source_bytes as usize {
        return refuse(0, format!("the module is longer than {} bytes (limit `source_bytes`)", limits.source_bytes));
    }
    let (chunks, rest) = bytes.as_chunks();
    words.clear();
    words.extend(chunks.iter().map(|&chunk| u32::from_le_bytes(chunk)));
    if words.first() == Some(&spirv::MAGIC_NUMBER.swap_bytes()) {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    if words.first() != Some(&spirv::MAGIC_NUMBER) {
        return refuse(0, "this is no SPIR-V: it does not start with the magic number");
    }
    if !rest.is_empty() || words.len() < HEADER_WORDS {
        return refuse(words.len() as u32, "the module is cut short");
    }
    match words[1].to_be_bytes() {
        [0, 1, 0..=6, 0] => Ok(words),
        [_, major, minor, _] => refuse(1, format!("SPIR-V {major}.{minor} is not one of 1.0 to 1.6")),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It declares, describes or annotates, and has no result.
    Remark,
    /// It has a result without a type.
    Definition,
    /// It has a type and a result.
    Value,
    /// It has an effect and no result.
    Statement,
    EndOfBlock,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Op,
    /// Where it starts.
    pub word: u32,
    /// Asked so often that it is found once for each opcode.
    role: Role,
    /// All that follows the opcode, the result's type and id included.
    pub operands: &'a [u32],
}

/// Visits the instructions that follow the header.
#[inline]
pub fn for_each_instruction<'a>(words: &'a [u32], mut visit: impl FnMut(Instruction<'a>) -> Result<()>) -> Result<()> {
    let mut position = HEADER_WORDS;
    // A module has few opcodes, which seldom share their low byte.
    let mut recent = [(Op::Nop, Role::Remark); 256];
    while let Some(&first) = words.get(position) {
        let (length, opcode, word) = (first as usize >> 16, first & 0xFFFF, position as u32);
        let Some(operands) = words.get(position + 1..position + length) else {
            return refuse(word, if length == 0 { "an instruction has no length" } else { "the module is cut short" });
        };
        let known = &mut recent[opcode as usize % 256];
        if known.0 as u32 != opcode {
            let Some(op) = Op::from_u32(opcode) else { return refuse(word, format!("SPIR-V has no opcode {opcode}")) };
            *known = (op, role_of(op));
        }
        visit(Instruction { op: known.0, word, role: known.1, operands })?;
        position += length;
    }
    Ok(())
}

impl<'a> Instruction<'a> {
    #[inline]
    pub fn operand(&self, position: usize) -> Result<u32> {
        self.operands.get(position).copied().ok_or_else(|| self.lacks_operand())
    }

    /// `N` operands from `position` on.
    #[inline]
    pub fn take<const N: usize>(&self, position: usize) -> Result<[u32; N]> {
        self.from(position).first_chunk().copied().ok_or_else(|| self.lacks_operand())
    }

    #[inline]
    pub fn from(&self, position: usize) -> &'a [u32] {
        self.operands.get(position..).unwrap_or_default()
    }

    #[cold]
    fn lacks_operand(&self) -> Refusal {
        refusal(self.word, format!("`Op{:?}` lacks an operand", self.op))
    }

    /// The operand as a member of an enumeration, which `convert` knows.
    pub fn choice<T>(&self, position: usize, convert: fn(u32) -> Option<T>) -> Result<T> {
        let number = self.operand(position)?;
        convert(number).map_or_else(|| refuse(self.word, format!("`Op{:?}` cannot take {number} here", self.op)), Ok)
    }

    /// The operation of a specialization constant, as an instruction of its own.
    pub fn with_operation<'b>(&self, op: Op, operands: &'b [u32]) -> Instruction<'b> {
        Instruction { op, word: self.word, role: role_of(op), operands }
    }

    /// The bytes of the string that starts at `position`.
    pub fn bytes(&self, position: usize) -> impl Iterator<Item = u8> + use<'a> {
        string_bytes(self.from(position))
    }

    pub fn string(&self, position: usize) -> String {
        String::from_utf8_lossy(&self.bytes(position).collect::<Vec<u8>>()).into_owned()
    }

    /// Where its result's id stands. Past the types, that is after the result's type.
    #[inline]
    pub fn result_position(&self) -> Option<usize> {
        match self.role {
            Role::Definition => Some(0),
            Role::Value => Some(1),
            _ => None,
        }
    }

    #[inline]
    pub fn ends_block(&self) -> bool {
        self.role == Role::EndOfBlock
    }

    /// Whether it has an effect and no result.
    #[inline]
    pub fn is_statement(&self) -> bool {
        self.role == Role::Statement
    }
}

/// Up to the zero that ends a string.
pub fn string_bytes(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

fn role_of(op: Op) -> Role {
    use Op::*;
    match op {
        Label | String | ExtInstImport | DecorationGroup => Role::Definition,
        TypeVoid | TypeBool | TypeInt | TypeFloat | TypeVector | TypeMatrix | TypeCooperativeMatrixKHR => {
            Role::Definition
        }
        TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR | TypeRayQueryKHR => Role::Definition,
        TypeArray | TypeRuntimeArray | TypeStruct | TypePointer | TypeFunction => Role::Definition,
        Nop | Source | SourceContinued | SourceExtension | ModuleProcessed | Line | NoLine | Name | MemberName
        | Capability | Extension | MemoryModel | EntryPoint | ExecutionMode | ExecutionModeId | TypeForwardPointer
        | Decorate | DecorateId | DecorateString | MemberDecorate | MemberDecorateString | GroupDecorate
        | GroupMemberDecorate | FunctionEnd | SelectionMerge | LoopMerge | AssumeTrueKHR => Role::Remark,
        Branch | BranchConditional | Switch | Return | ReturnValue | Kill | Unreachable => Role::EndOfBlock,
        TerminateInvocation | IgnoreIntersectionKHR | TerminateRayKHR | EmitMeshTasksEXT => Role::EndOfBlock,
        Store | CopyMemory | ImageWrite | AtomicStore | CooperativeMatrixStoreKHR => Role::Statement,
        ControlBarrier | MemoryBarrier | BeginInvocationInterlockEXT | EndInvocationInterlockEXT => Role::Statement,
        EmitVertex | EndPrimitive | EmitStreamVertex | EndStreamPrimitive | SetMeshOutputsEXT => Role::Statement,
        DemoteToHelperInvocation | TraceRayKHR | ExecuteCallableKHR => Role::Statement,
        RayQueryInitializeKHR | RayQueryTerminateKHR => Role::Statement,
        RayQueryGenerateIntersectionKHR | RayQueryConfirmIntersectionKHR => Role::Statement,
        _ => Role::Value,
    }
}
