//! Hands each instruction of a block to the file that knows it.

use super::statements::Statement;
use super::values::{Meaning, Value};
use crate::read::binary::words::{Id, Instruction};
use crate::read::text::text;
use crate::read::{Reader, Result};
use spirv::Op;

impl Reader<'_> {
    /// `next` is the instruction after it.
    pub(super) fn instruction(&mut self, instruction: &Instruction, next: &Instruction) -> Result<()> {
        use Op::*;
        self.spend()?;
        match instruction.op {
            Nop | Line | NoLine | LoopMerge | Undef | AssumeTrueKHR => Ok(()),
            Phi => self.enter_phi(instruction.operand(1)?),
            Variable => self.local_variable(instruction),
            AccessChain | InBoundsAccessChain | PtrAccessChain => self.access_chain(instruction),
            Load => self.load_instruction(instruction),
            Store => {
                self.place(instruction.operand(0)?).and_then(|place| self.store_id(place, instruction.operand(1)?))
            }
            CopyMemory => {
                let (target, source) = (self.place(instruction.operand(0)?)?, self.place(instruction.operand(1)?)?);
                self.load(source).and_then(|value| self.store(target, value))
            }
            CopyObject | ExpectKHR => match self.state(instruction.operand(2)?)?.meaning {
                Meaning::Place(place) => self.define_place(instruction, place),
                _ => self.value(instruction.operand(2)?).and_then(|value| self.define(instruction, value)),
            },
            CompositeExtract | CompositeConstruct if self.is_unused(instruction)? => Ok(()),
            FunctionCall => self.call_function(instruction, next),
            CompositeInsert | VectorInsertDynamic => self.insert(instruction),
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => self.extended_arithmetic(instruction),
            ExtInst | ExtInstWithForwardRefsKHR => self.extended(instruction),
            SampledImage | Image | ImageTexelPointer | ConvertUToAccelerationStructureKHR => {
                self.derive_handle(instruction)
            }
            _ if instruction.is_statement() => self.statement(instruction),
            _ => match self.effect(instruction)? {
                Some(value) => self.define_here(instruction, value),
                None => self.expression(instruction).and_then(|value| self.define(instruction, value)),
            },
        }
    }

    /// A phi in a block that nothing reaches has never been assigned.
    fn enter_phi(&mut self, id: Id) -> Result<()> {
        self.name_local(id)?;
        self.state(id)?.meaning = Meaning::Stored;
        Ok(())
    }

    fn statement(&mut self, instruction: &Instruction) -> Result<()> {
        use Op::*;
        let call = match instruction.op {
            ImageWrite => self.image_write(instruction)?,
            AtomicStore => self.atomic(instruction)?,
            BeginInvocationInterlockEXT | EndInvocationInterlockEXT if self.locks_whole_shader => return Ok(()),
            ControlBarrier | MemoryBarrier => return self.barrier(instruction),
            DemoteToHelperInvocation => {
                let demote = text!(self, "demote");
                self.emit(Statement::Exit(demote));
                return Ok(());
            }
            SetMeshOutputsEXT => self.call_with_uints("SetMeshOutputsEXT", instruction.operands)?,
            TraceRayKHR
            | ExecuteCallableKHR
            | RayQueryInitializeKHR
            | RayQueryTerminateKHR
            | RayQueryGenerateIntersectionKHR
            | RayQueryConfirmIntersectionKHR => self.ray_statement(instruction)?,
            CooperativeMatrixStoreKHR => self.cooperative_access(instruction)?,
            _ => self.tabled_statement(instruction)?,
        };
        self.emit(Statement::Expression(call.text));
        Ok(())
    }

    /// The value of an instruction that must run where it stands, if it is one.
    #[inline]
    fn effect(&mut self, instruction: &Instruction) -> Result<Option<Value>> {
        use Op::*;
        let is_in = |first: Op, last: Op| (first as u32..=last as u32).contains(&(instruction.op as u32));
        Ok(Some(match instruction.op {
            AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => self.atomic(instruction)?,
            _ if is_in(AtomicLoad, AtomicXor) => self.atomic(instruction)?,
            GroupNonUniformQuadAllKHR => {
                self.values(instruction.from(2)).map(|it| self.call("subgroupQuadAll", &it))?
            }
            GroupNonUniformQuadAnyKHR => {
                self.values(instruction.from(2)).map(|it| self.call("subgroupQuadAny", &it))?
            }
            RayQueryGetIntersectionTriangleVertexPositionsKHR => self.vertex_positions(instruction)?,
            GroupNonUniformRotateKHR => self.subgroup(instruction)?,
            _ if is_in(GroupNonUniformElect, GroupNonUniformQuadSwap) => self.subgroup(instruction)?,
            SubgroupBallotKHR
            | SubgroupFirstInvocationKHR
            | SubgroupReadInvocationKHR
            | SubgroupAllKHR
            | SubgroupAnyKHR
            | SubgroupAllEqualKHR => self.early_subgroup(instruction)?,
            ReportIntersectionKHR | RayQueryProceedKHR => self.ray_value(instruction)?,
            IsHelperInvocationEXT => self.call("helperInvocationEXT", &[]),
            ReadClockKHR => self.clock(instruction)?,
            CooperativeMatrixLoadKHR => self.cooperative_access(instruction)?,
            _ => return Ok(None),
        }))
    }

    /// The value of an instruction without an effect.
    pub(in crate::read) fn expression(&mut self, instruction: &Instruction) -> Result<Value> {
        use Op::*;
        let is_in = |first: Op, last: Op| (first as u32..=last as u32).contains(&(instruction.op as u32));
        match instruction.op {
            CompositeExtract | VectorExtractDynamic => self.extract(instruction),
            CompositeConstruct | CompositeConstructReplicateEXT => self.composite(instruction),
            VectorShuffle => self.shuffle(instruction),
            CopyLogical => self.copy_logical(instruction),
            ArrayLength => self.array_length(instruction),
            _ if is_in(ImageSampleImplicitLod, ImageQuerySamples)
                || is_in(ImageSparseSampleImplicitLod, ImageSparseRead) =>
            {
                self.image_value(instruction)
            }
            RayQueryGetIntersectionTypeKHR => self.ray_value(instruction),
            _ if is_in(RayQueryGetRayTMinKHR, RayQueryGetIntersectionWorldToObjectKHR) => self.ray_value(instruction),
            CooperativeMatrixMulAddKHR | CooperativeMatrixLengthKHR => self.cooperative_value(instruction),
            _ => self.operator(instruction),
        }
    }

    pub(super) fn call_with_uints(&mut self, name: &str, operands: &[Id]) -> Result<Value> {
        let arguments = operands.iter().map(|&operand| self.signed(operand, false)).collect::<Result<Vec<Value>>>()?;
        Ok(self.call(name, &arguments))
    }
}
