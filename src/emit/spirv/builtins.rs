//! Built-in functions, by the recipes that `builtins/functions.txt` gives them.

use super::constants::shape;
use super::emitter::{Emitter, Typed};
use crate::ir::ExprId;
use crate::lang::{Builtin, Overload, OverloadId, Stage, Type};
use spirv::{Capability, GlslStd450Op, MemorySemantics, Op, Scope, Word};

#[derive(Clone, Copy)]
pub enum Opcode {
    Core(Op),
    Extended(GlslStd450Op),
}

#[derive(Clone, Copy)]
enum Recipe {
    /// The arguments as they are.
    Plain(Opcode),
    /// Scalar arguments are repeated to the size of the result.
    Wide(Opcode),
    /// Column by column.
    Columns(Opcode),
    /// The instruction gives two results in a structure, where the function has `out` parameters.
    Pair(Opcode),
    /// Its sign follows the direction of y.
    Upward(Opcode),
    Interpolate(Opcode),
    /// On a variable in a buffer or in shared memory.
    Atomic(Opcode),
    TexelAtomic(Opcode),
    Counter(Opcode),
    Dot,
    /// `mix` by booleans.
    Select,
    Sample,
    Project,
    Fetch,
    Gather,
    Size,
    QueryLod,
    Read,
    Write,
    Barrier,
    Fence,
    EmitVertex,
    /// Its extension is refused before anything is written.
    Refused,
}

include!(concat!(env!("OUT_DIR"), "/spirv_recipes.rs"));

impl Emitter<'_> {
    /// Gives 0 for a function without a result.
    #[inline(never)]
    pub fn builtin(&mut self, result: Typed, id: OverloadId, arguments: &[ExprId]) -> Word {
        let (overload, mark) = (id.get(), self.mark());
        match RECIPES[id.index()] {
            Recipe::Plain(opcode) => {
                self.push_values(arguments);
                self.apply(opcode, result, mark)
            }
            Recipe::Wide(opcode) => {
                for &argument in arguments {
                    let operand = self.operand(argument);
                    let widened = self.widen(operand, shape(result.ty).rows, result.is_relaxed);
                    self.push(widened);
                }
                self.apply(opcode, result, mark)
            }
            Recipe::Columns(opcode) => {
                let operands = [self.operand(arguments[0]), self.operand(arguments[1])];
                self.componentwise(opcode.core(), result, operands)
            }
            Recipe::Dot => {
                let op = if overload.parameters()[0] == Type::FLOAT { Op::FMul } else { Op::Dot };
                let operands = [self.value(arguments[0]), self.value(arguments[1])];
                self.arithmetic(op, result, operands)
            }
            Recipe::Select => self.mix_by_booleans(result, arguments),
            Recipe::Pair(opcode) => self.pair(opcode, result, overload, arguments),
            Recipe::Upward(opcode) => {
                self.push_values(arguments);
                let slope = self.apply(opcode, result, mark);
                self.if_flipped(result, slope, |emitter| emitter.op(Op::FNegate, result, [slope]))
            }
            Recipe::Interpolate(opcode) => self.interpolate(opcode, result, overload, arguments),
            Recipe::Atomic(opcode) => {
                let pointer = self.place(arguments[0]).pointer;
                self.push_values(&arguments[1..]);
                self.atomic(opcode.core(), result.ty, pointer, mark)
            }
            Recipe::Counter(opcode) => self.count(opcode.core(), arguments[0]),
            Recipe::TexelAtomic(opcode) => self.texel_atomic(opcode.core(), result.ty, arguments),
            Recipe::Sample => self.sample(result, overload, arguments, false),
            Recipe::Project => self.sample(result, overload, arguments, true),
            Recipe::Fetch => self.fetch(result, overload, arguments),
            Recipe::Gather => self.gather(result, overload, arguments),
            Recipe::Size => self.texture_size(result.ty, arguments),
            Recipe::QueryLod => self.query_lod(result, arguments),
            Recipe::Read => self.read_image(result, arguments),
            Recipe::Write => self.write_image(arguments),
            Recipe::Barrier | Recipe::Fence => self.barrier(overload.builtin),
            Recipe::EmitVertex => self.emit_vertex(),
            Recipe::Refused => unreachable!("its extension has been refused"),
        }
    }

    /// Applies `opcode` to the operands pushed since `mark`.
    #[inline]
    pub fn apply(&mut self, opcode: Opcode, result: Typed, mark: usize) -> Word {
        let id = match opcode {
            Opcode::Core(op) if result.ty == Type::VOID => {
                self.out.body.add(op, []);
                0
            }
            Opcode::Core(op) => self.gathered_op(op, result, mark),
            Opcode::Extended(op) => self.gathered_extended(op, result, mark),
        };
        if matches!(opcode, Opcode::Extended(GlslStd450Op::Fma) | Opcode::Core(Op::FMod | Op::OuterProduct)) {
            self.keep_precise(id, result.ty);
        }
        id
    }

    #[inline(never)]
    fn mix_by_booleans(&mut self, result: Typed, arguments: &[ExprId]) -> Word {
        let mut sides = [self.value(arguments[0]), self.value(arguments[1])];
        let picks = self.value(arguments[2]);
        if self.options.avoid_mixed_precision_select {
            for (side, &argument) in sides.iter_mut().zip(arguments) {
                if self.typed(argument).is_relaxed != result.is_relaxed {
                    *side = self.op(Op::CopyObject, result, [*side]);
                }
            }
        }
        self.op(Op::Select, result, [picks, sides[1], sides[0]])
    }

    #[inline(never)]
    fn pair(&mut self, opcode: Opcode, result: Typed, overload: &Overload, arguments: &[ExprId]) -> Word {
        let outputs = if result.ty == Type::VOID { 2 } else { 1 };
        let (inputs, outputs) = arguments.split_at(arguments.len() - outputs);
        let mark = self.mark();
        self.push_values(inputs);
        let second_place = self.place(outputs[0]);
        // The extended multiplications name the high bits first, and their instructions last.
        let first_place = outputs.get(1).map(|&low_bits| self.place(low_bits));

        let types = [overload.parameters()[0], overload.parameters()[inputs.len()]];
        let members = types.map(|ty| self.type_id(ty));
        let (pair_type, pair) = (self.out.shared_type(Op::TypeStruct, &members), self.out.fresh_id());
        match opcode {
            Opcode::Core(op) => self.out.body.add_list(op, [pair_type, pair], &self.tables.operands[mark..]),
            Opcode::Extended(op) => {
                let head = [pair_type, pair, self.out.standard_instructions(), op as Word];
                self.out.body.add_list(Op::ExtInst, head, &self.tables.operands[mark..]);
            }
        }
        self.tables.operands.truncate(mark);

        let first = self.op(Op::CompositeExtract, result.with(types[0]), [pair, 0]);
        let second = self.op(Op::CompositeExtract, types[1], [pair, 1]);
        self.store(second_place, second, false);
        first_place.inspect(|&place| self.store(place, first, false));
        first
    }

    #[inline(never)]
    fn interpolate(&mut self, opcode: Opcode, result: Typed, overload: &Overload, arguments: &[ExprId]) -> Word {
        self.out.require(Capability::InterpolationFunction);
        let (place, mark) = (self.place(arguments[0]), self.mark());
        self.push(place.pointer);
        if let Some(&argument) = arguments.get(1) {
            let mut value = self.value(argument);
            if overload.builtin == Builtin::InterpolateAtOffset {
                let ty = self.module[argument].ty;
                value = self.if_flipped(ty.into(), value, |emitter| emitter.mirrored(value, ty, None));
            }
            self.push(value);
        }
        let whole = result.with(place.ty);
        let value = self.apply(opcode, whole, mark);
        place.swizzle.map_or(value, |swizzle| self.swizzle(whole, value, swizzle.components()))
    }

    /// The values are pushed since `mark`, in the order of the function's arguments.
    pub fn atomic(&mut self, op: Op, ty: Type, pointer: Word, mark: usize) -> Word {
        let (scope, relaxed) = (self.uint(Scope::Device as Word), self.uint(MemorySemantics::RELAXED.bits()));
        let operands = &mut self.tables.operands;
        if op == Op::AtomicCompareExchange {
            // It takes the new value before the one to compare with, and semantics for either outcome.
            operands.swap(mark, mark + 1);
            operands.insert(mark, relaxed);
        }
        operands.splice(mark..mark, [pointer, scope, relaxed]);
        self.gathered_op(op, ty.into(), mark)
    }

    #[inline(never)]
    fn count(&mut self, op: Op, counter: ExprId) -> Word {
        let pointer = self.counter(counter);
        let old = self.atomic(op, Type::UINT, pointer, self.mark());
        if op != Op::AtomicIDecrement {
            return old;
        }
        // Unlike all other atomic functions, this one gives the new value.
        let one = self.uint(1);
        self.op(Op::ISub, Type::UINT, [old, one])
    }

    #[inline(never)]
    fn barrier(&mut self, builtin: Builtin) -> Word {
        let (buffers, images) = (MemorySemantics::UNIFORM_MEMORY, MemorySemantics::IMAGE_MEMORY);
        let shared = MemorySemantics::WORKGROUP_MEMORY;
        let (scope, memory) = match builtin {
            Builtin::Barrier if self.module.stage == Stage::TessControl => {
                (Scope::Invocation, MemorySemantics::empty())
            }
            Builtin::Barrier => (Scope::Workgroup, shared),
            Builtin::GroupMemoryBarrier => (Scope::Workgroup, buffers | images | shared),
            Builtin::MemoryBarrierShared => (Scope::Device, shared),
            Builtin::MemoryBarrierImage => (Scope::Device, images),
            Builtin::MemoryBarrierBuffer | Builtin::MemoryBarrierAtomicCounter => (Scope::Device, buffers),
            _ => (Scope::Device, buffers | images | shared),
        };
        let semantics = if memory.is_empty() { memory } else { memory | MemorySemantics::ACQUIRE_RELEASE };
        let (scope, semantics) = (self.uint(scope as Word), self.uint(semantics.bits()));
        if builtin == Builtin::Barrier {
            let group = self.uint(Scope::Workgroup as Word);
            self.out.body.add(Op::ControlBarrier, [group, scope, semantics]);
        } else {
            self.out.body.add(Op::MemoryBarrier, [scope, semantics]);
        }
        0
    }
}

impl Opcode {
    fn core(self) -> Op {
        match self {
            Opcode::Core(op) => op,
            Opcode::Extended(op) => unreachable!("the table gives {op:?} to a recipe for core instructions"),
        }
    }
}
