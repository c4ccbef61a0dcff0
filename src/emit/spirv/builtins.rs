//! Built-in functions, by the recipes that `builtins/functions.txt` gives them.

use super::constants::shape;
use super::emitter::{Emitter, Typed};
use crate::diagnostic::Code;
use crate::ir::ExprId;
use crate::lang::{Builtin, Overload, OverloadId, Role, Scalar, ScalarKind, Stage, Type};
use crate::source::Span;
use spirv::{Capability, GlslStd450Op, GroupOperation, MemorySemantics, Op, Scope, Word};

#[derive(Clone, Copy)]
pub enum Opcode {
    Core(Op),
    Extended(GlslStd450Op),
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "vulkan-in"), expect(dead_code, reason = "only Vulkan GLSL uses every recipe"))]
enum Recipe {
    /// The arguments as they are.
    Plain(Opcode),
    /// Scalar arguments are repeated to the size of the result.
    Wide(Opcode),
    /// Column by column.
    Columns(Opcode),
    /// The instruction gives two results in a structure, where the function has `out` parameters.
    Pair(Opcode),
    /// It takes only 32-bit floats.
    Derivative(Opcode),
    /// It takes only 32-bit integers.
    Widened(Opcode),
    /// `min3`, `max3` and `mid3`, from the instructions for two operands, which every device has.
    OfThree,
    Interpolate(Opcode),
    /// On a variable in a buffer or in shared memory.
    Atomic(Opcode),
    TexelAtomic(Opcode),
    /// On an atomic counter, which only OpenGL has.
    Counter(Opcode),
    /// It takes an image, without its sampler.
    Query(Opcode),
    /// Across the subgroup, whose scope goes before the arguments.
    Group(Opcode),
    /// The same, with the group operation of that name.
    Reduce(Opcode),
    Inclusive(Opcode),
    Exclusive(Opcode),
    Clustered(Opcode),
    QuadSwap,
    WideBallot,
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
    /// A barrier whose scope and semantics are its arguments.
    ScopedBarrier,
    /// The scope of the device goes before the arguments.
    DeviceWide(Opcode),
    IntegerDot(Opcode),
    /// It loads or stores a cooperative matrix.
    Cooperative(Opcode),
    MultiplyAndAdd,
    RayQuery(Opcode),
    /// The last argument is the location of a payload.
    WithPayload(Opcode),
    /// It ends the invocation.
    Terminate(Opcode),
    Print,
    /// SPIR-V has nothing for it. A call that no pass has replaced is an error.
    Refused,
}

include!(concat!(env!("OUT_DIR"), "/spirv_recipes.rs"));

impl Emitter<'_> {
    /// Gives 0 for a function without a result.
    #[inline(never)]
    pub fn builtin(&mut self, result: Typed, id: OverloadId, arguments: &[ExprId], span: Span) -> Word {
        let (overload, mark) = (id.get(), self.mark());
        match RECIPES[id.index()] {
            Recipe::Plain(opcode) => {
                if let Opcode::Core(op) = opcode {
                    self.require_for_instruction(op, span);
                }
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
                let op = if shape(overload.parameters()[0]).is_scalar() { Op::FMul } else { Op::Dot };
                let operands = [self.value(arguments[0]), self.value(arguments[1])];
                self.arithmetic(op, result, operands)
            }
            Recipe::Select => {
                let [reject, accept, picks] = [0, 1, 2].map(|position| self.value(arguments[position]));
                self.op(Op::Select, result, [picks, accept, reject])
            }
            Recipe::Pair(opcode) => self.pair(opcode, result, overload, arguments),
            Recipe::Derivative(opcode) => {
                self.require_for_instruction(opcode.core(), span);
                let wide = result.with(result.ty.with_scalar(Scalar::Float));
                let value = self.value_as(arguments[0], wide);
                let slope = self.op(opcode.core(), wide, [value]);
                self.convert(slope, wide.ty, result)
            }
            Recipe::Widened(opcode) => {
                let is_signed = shape(overload.first).scalar.is_signed();
                let operand = result.with(result.ty.with_scalar(if is_signed { Scalar::Int } else { Scalar::Uint }));
                let value = self.value_as(arguments[0], operand);
                self.push(value);
                let wide = result.with(result.ty.with_scalar(Scalar::Int));
                let found = self.apply(opcode, wide, mark);
                self.convert(found, wide.ty, result)
            }
            Recipe::OfThree => self.pick_of_three(overload.builtin, result, arguments),
            Recipe::Interpolate(opcode) => self.interpolate(opcode, result, arguments),
            Recipe::Atomic(opcode) => {
                let pointer = self.place(arguments[0]).pointer;
                self.atomic(opcode.core(), overload, pointer, &arguments[1..])
            }
            Recipe::Counter(opcode) => self.count(opcode.core(), overload, arguments),
            Recipe::TexelAtomic(opcode) => self.texel_atomic(opcode.core(), overload, arguments),
            Recipe::Query(opcode) => {
                self.require_for_instruction(opcode.core(), span);
                let texture = self.texture(arguments[0]);
                let image = self.load_image(texture);
                self.op(opcode.core(), result, [image])
            }
            Recipe::Group(opcode) => self.in_subgroup(opcode.core(), None, result, arguments, span),
            Recipe::Reduce(opcode) => {
                self.in_subgroup(opcode.core(), Some(GroupOperation::Reduce), result, arguments, span)
            }
            Recipe::Inclusive(opcode) => {
                self.in_subgroup(opcode.core(), Some(GroupOperation::InclusiveScan), result, arguments, span)
            }
            Recipe::Exclusive(opcode) => {
                self.in_subgroup(opcode.core(), Some(GroupOperation::ExclusiveScan), result, arguments, span)
            }
            Recipe::Clustered(opcode) => {
                self.in_subgroup(opcode.core(), Some(GroupOperation::ClusteredReduce), result, arguments, span)
            }
            Recipe::QuadSwap => self.quad_swap(overload.builtin, result, arguments[0], span),
            Recipe::WideBallot => self.wide_ballot(result, arguments[0], span),
            Recipe::Sample => self.sample(result, overload, arguments, false),
            Recipe::Project => self.sample(result, overload, arguments, true),
            Recipe::Fetch => self.fetch(result, overload, arguments),
            Recipe::Gather => self.gather(result, overload, arguments),
            Recipe::Size => self.texture_size(result.ty, arguments),
            Recipe::QueryLod => self.query_lod(result, arguments),
            Recipe::Read => self.read_image(result, arguments),
            Recipe::Write => self.write_image(arguments),
            Recipe::Barrier | Recipe::Fence => self.barrier(overload.builtin, span),
            Recipe::ScopedBarrier => self.scoped_barrier(overload.builtin, arguments),
            Recipe::DeviceWide(opcode) => {
                self.require_for_instruction(opcode.core(), span);
                let scope = self.scope_id(Some(Scope::Device));
                self.op(opcode.core(), result, [scope])
            }
            Recipe::IntegerDot(opcode) => self.integer_dot(opcode.core(), result, arguments),
            Recipe::Cooperative(opcode) => self.move_cooperative(opcode.core(), result, arguments),
            Recipe::MultiplyAndAdd => self.multiply_and_add(result, arguments),
            Recipe::RayQuery(opcode) => self.ray_query(opcode.core(), result, arguments),
            Recipe::WithPayload(opcode) => self.call_with_payload(opcode.core(), arguments),
            Recipe::Terminate(opcode) => self.terminate(opcode.core(), arguments),
            Recipe::Print => self.print(arguments),
            Recipe::Refused => {
                self.refuse(
                    Code::NotInVulkan,
                    span,
                    format!("Vulkan has nothing that stands for `{}`", overload.builtin.spelling()),
                );
                0
            }
        }
    }

    /// Applies `opcode` to the operands pushed since `mark`.
    #[inline]
    pub fn apply(&mut self, opcode: Opcode, result: Typed, mark: usize) -> Word {
        let id = match opcode {
            Opcode::Core(op) if result.ty == Type::VOID => {
                self.out.body.add_list(op, [], &self.tables.operands[mark..]);
                self.tables.operands.truncate(mark);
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

    pub fn apply_core(&mut self, op: Op, result: Typed, mark: usize) -> Word {
        self.apply(Opcode::Core(op), result, mark)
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
        if let Some(place) = first_place {
            self.store(place, first, false);
        }
        first
    }

    #[inline(never)]
    fn pick_of_three(&mut self, builtin: Builtin, result: Typed, arguments: &[ExprId]) -> Word {
        let (min, max) = match shape(result.ty).scalar.kind() {
            ScalarKind::Float => (GlslStd450Op::FMin, GlslStd450Op::FMax),
            ScalarKind::Signed => (GlslStd450Op::SMin, GlslStd450Op::SMax),
            _ => (GlslStd450Op::UMin, GlslStd450Op::UMax),
        };
        let [a, b, c] = [0, 1, 2].map(|position| self.value(arguments[position]));
        let mut pick = |op, operands: [Word; 2]| {
            let mark = self.mark();
            self.tables.operands.extend(operands);
            self.gathered_extended(op, result, mark)
        };
        if builtin == Builtin::Mid3 {
            let (low, high) = (pick(min, [a, b]), pick(max, [a, b]));
            let capped = pick(min, [high, c]);
            return pick(max, [low, capped]);
        }
        let op = if builtin == Builtin::Min3 { min } else { max };
        let first = pick(op, [a, b]);
        pick(op, [first, c])
    }

    #[inline(never)]
    fn interpolate(&mut self, opcode: Opcode, result: Typed, arguments: &[ExprId]) -> Word {
        self.out.require(Capability::InterpolationFunction);
        // GLSL.std.450 itself only interpolates floats of 32 bits.
        if result.ty.scalar() == Some(Scalar::Float16) {
            self.out.require_extension("SPV_AMD_gpu_shader_half_float");
        }
        let (place, mark) = (self.place(arguments[0]), self.mark());
        self.push(place.pointer);
        self.push_values(&arguments[1..]);
        let whole = result.with(place.ty);
        let value = self.apply(opcode, whole, mark);
        place.swizzle.map_or(value, |swizzle| self.swizzle(whole, value, swizzle.components()))
    }

    /// `rest` are the arguments after those that name the memory: the values, and then any scope and semantics.
    pub fn atomic(&mut self, op: Op, overload: &Overload, pointer: Word, rest: &[ExprId]) -> Word {
        let constants = overload.roles().iter().filter(|&&role| role == Role::Constant).count();
        let ((values, written), mark) = (rest.split_at(rest.len() - constants), self.mark());
        self.require_for_atomic(op, atomic_scalar(overload));
        let [scope, semantics, unequal] = self.atomic_ordering(written);
        self.push_values(values);
        let operands = &mut self.tables.operands;
        if op == Op::AtomicCompareExchange {
            // It takes the new value before the one to compare with, and semantics for either outcome.
            operands.swap(mark, mark + 1);
            operands.insert(mark, unequal);
        }
        operands.splice(mark..mark, [pointer, scope, semantics]);
        self.apply_core(op, overload.result.into(), mark)
    }

    #[inline(never)]
    fn barrier(&mut self, builtin: Builtin, span: Span) -> Word {
        let (buffers, images) = (MemorySemantics::UNIFORM_MEMORY, MemorySemantics::IMAGE_MEMORY);
        let shared = MemorySemantics::WORKGROUP_MEMORY;
        let (scope, memory) = match builtin {
            Builtin::Barrier if self.module.stage == Stage::TessControl && self.has_memory_model() => {
                (Scope::Workgroup, MemorySemantics::OUTPUT_MEMORY)
            }
            Builtin::Barrier if self.module.stage == Stage::TessControl => {
                (Scope::Invocation, MemorySemantics::empty())
            }
            Builtin::Barrier => (Scope::Workgroup, shared),
            Builtin::GroupMemoryBarrier => (Scope::Workgroup, buffers | images | shared),
            Builtin::MemoryBarrierShared => (Scope::Device, shared),
            Builtin::MemoryBarrierImage => (Scope::Device, images),
            Builtin::MemoryBarrierBuffer | Builtin::MemoryBarrierAtomicCounter => (Scope::Device, buffers),
            Builtin::SubgroupBarrier | Builtin::SubgroupMemoryBarrier => (Scope::Subgroup, buffers | images | shared),
            Builtin::SubgroupMemoryBarrierBuffer => (Scope::Subgroup, buffers),
            Builtin::SubgroupMemoryBarrierImage => (Scope::Subgroup, images),
            Builtin::SubgroupMemoryBarrierShared => (Scope::Subgroup, shared),
            _ => (Scope::Device, buffers | images | shared),
        };
        let orders_counters = matches!(
            builtin,
            Builtin::MemoryBarrier | Builtin::GroupMemoryBarrier | Builtin::MemoryBarrierAtomicCounter
        );
        let memory = if orders_counters { memory | self.counter_memory() } else { memory };
        if scope == Scope::Subgroup {
            self.require_at(Capability::GroupNonUniform, span);
        }
        let semantics = if memory.is_empty() { memory } else { memory | MemorySemantics::ACQUIRE_RELEASE };
        let (scope, semantics) =
            (self.scope_id(Some(scope).filter(|&it| it != Scope::Device)), self.uint(semantics.bits()));
        if matches!(builtin, Builtin::Barrier | Builtin::SubgroupBarrier) {
            let group = if builtin == Builtin::Barrier { self.uint(Scope::Workgroup as Word) } else { scope };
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

/// The kind of number that an atomic function works on.
pub fn atomic_scalar(overload: &Overload) -> Scalar {
    match overload.first.as_texture() {
        Some(image) => image.texel.scalar(),
        None if overload.first == Type::ATOMIC_COUNTER => Scalar::Uint,
        None => shape(overload.first).scalar,
    }
}
