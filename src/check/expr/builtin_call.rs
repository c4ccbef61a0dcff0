//! Calls of built-in functions, and what they ask of their arguments beyond types.

use crate::arena::List;
use crate::check::Checker;
use crate::diagnostic::Code;
use crate::ir::{ExprFlags, ExprId, ExprKind, Length, Storage};
use crate::lang::{Builtin, Feature, Memory, Name, OverloadId, Primitive, Resource, Role, Stage, Type};
use crate::source::Span;

impl Checker<'_> {
    #[inline]
    pub(super) fn exact_builtin(&self, builtin: Builtin, arguments: List<ExprId>, span: Span) -> Option<OverloadId> {
        let arguments = &self.module[arguments];
        let first = arguments.first().map_or(Type::VOID, |&first| self.type_of(first));
        builtin.overloads().find(|id| {
            let overload = id.get();
            let takes = |((&ty, &role), &argument): ((&Type, &Role), &ExprId)| match role {
                Role::Offsets => self.is_four_of(ty, self.type_of(argument)),
                _ => ty == self.type_of(argument),
            };
            overload.first == first
                && overload.parameters().len() == arguments.len()
                && overload.parameters().iter().zip(overload.roles()).zip(arguments).all(takes)
                && self.is_open(overload.gate.get(), span)
        })
    }

    /// Whether `array` can be the offsets of a gather.
    pub(super) fn is_four_of(&self, element: Type, array: Type) -> bool {
        self.module
            .types
            .as_array(array)
            .is_some_and(|array| array.element == element && array.length == Length::Fixed(4))
    }

    pub(super) fn call_builtin(&mut self, id: OverloadId, arguments: List<ExprId>, span: Span) -> Option<ExprId> {
        let (overload, name) = (id.get(), span.first_token());
        self.pass(overload.gate.get(), name);
        let mut is_sound = true;
        for (&role, slot) in overload.roles().iter().zip(arguments.ids()) {
            let argument = self.module[slot];
            is_sound &= self.is_passed_in_place(role, argument)
                || self.pass_argument(argument, self.reads(role), role == Role::Out);
            if role != Role::Value && !self.specialize_argument(role, slot) {
                self.check_role(overload.builtin, role, argument);
            }
        }
        if !is_sound {
            return None;
        }
        if self.is_vulkan() {
            self.check_vulkan_call(overload, arguments, name);
        }
        let expr = self.module.builtin(id, arguments, span);
        match overload.builtin {
            Builtin::Barrier if self.stage == Stage::TessControl => self.check_barrier_place(name),
            #[cfg(feature = "desktop-in")]
            Builtin::Ftransform => {
                for read in crate::lang::BuiltinVariable::FTRANSFORM_READS {
                    self.builtin_value(read.name(), name);
                }
            }
            // The specification makes the derivative of a constant a constant; browsers do not.
            Builtin::DFdx | Builtin::DFdy | Builtin::Fwidth if self.is_webgl => {
                self.module[expr].flags -= ExprFlags::CONSTANT
            }
            Builtin::BeginInvocationInterlockARB if !self.is_essl() => self.check_interlock(0, name),
            Builtin::EndInvocationInterlockARB if !self.is_essl() => self.check_interlock(1, name),
            Builtin::EmitStreamVertex | Builtin::EndStreamPrimitive if !self.is_essl() => {
                self.check_stream(self.module[arguments][0])
            }
            _ if !Feature::ConstantCall.is_in(self.dialect) => self.module[expr].flags -= ExprFlags::CONSTANT,
            _ => {}
        }
        Some(self.after_folding(expr, name))
    }

    /// glslang lets `writeonly` memory be updated in place.
    #[inline]
    fn reads(&self, role: Role) -> bool {
        role != Role::Out && !(self.is_vulkan() && role == Role::Memory)
    }

    fn check_role(&mut self, builtin: Builtin, role: Role, argument: ExprId) {
        let root = self.module.root_variable(argument).map(|id| self.module[id]);
        let storage = self.storage_of(argument);
        let memory = self.memory_of(argument);
        let (code, problem) = match role {
            Role::Offset | Role::Offsets => return self.check_offset(builtin, argument),
            Role::Component if !self.module[argument].is_constant() => {
                return self.report_not_constant(argument, "the component to gather");
            }
            Role::Component if self.module.integer_value(argument).is_some_and(|it| !(0..4).contains(&it)) => {
                (Code::InvalidArgument, "the component to gather must be 0, 1, 2 or 3")
            }
            Role::Constant | Role::Cluster if !self.module[argument].is_constant() => {
                return self.report_not_constant(argument, "this argument");
            }
            Role::Cluster
                if !self.is_essl()
                    && self.module.integer_value(argument).is_some_and(|it| !(it as u64).is_power_of_two()) =>
            {
                (Code::InvalidArgument, "the size of a cluster must be a power of two")
            }
            Role::Memory | Role::Loaded
                if matches!(storage, Some(Storage::Buffer | Storage::Shared | Storage::TaskPayload)) =>
            {
                if role == Role::Memory {
                    self.write(argument);
                }
                return;
            }
            Role::Memory | Role::Loaded => {
                (Code::InvalidArgument, "this function works only on a buffer or shared variable")
            }
            Role::Interpolant if storage != Some(Storage::Input) || !self.is_plain_interpolant(argument) => {
                (Code::InvalidArgument, "this must be an input of the shader, or an element of one, without a `.`")
            }
            Role::Read | Role::Updated if memory.contains(Memory::WRITE_ONLY) => {
                (Code::MemoryAccess, "this image is `writeonly`, and cannot be read")
            }
            Role::Written | Role::Updated if memory.contains(Memory::READ_ONLY) => {
                (Code::MemoryAccess, "this image is `readonly`, and cannot be written")
            }
            Role::Updated
                if root.and_then(|root| root.qualifiers.layout.format).is_some_and(|it| it.channels() > 1) =>
            {
                (Code::InvalidArgument, "an atomic function needs the format `r32i`, `r32ui` or `r32f`")
            }
            _ => return,
        };
        self.report(code, self.span_of(argument), problem);
    }

    /// A variable of the shader's own, a member of a block with no instance name, or an element of either.
    fn is_plain_interpolant(&self, expr: ExprId) -> bool {
        let (span, is_loose) = (self.span_of(expr), Feature::NestedVarying.is_in(self.dialect));
        match self.module[expr].kind {
            ExprKind::Swizzle { base, .. } => {
                self.has(Feature::SwizzledInterpolant, span) && self.is_plain_interpolant(base)
            }
            ExprKind::Variable(_) if is_loose => true,
            ExprKind::Index { base, .. } | ExprKind::Field { base, .. } if is_loose => self.is_plain_interpolant(base),
            ExprKind::Variable(id) => self.module[id].builtin.is_none(),
            ExprKind::Index { base, .. } => self.type_of(base).is_array() && self.is_plain_interpolant(base),
            ExprKind::Field { base, .. } => {
                matches!(self.module[base].kind, ExprKind::Variable(id) if self.module[id].name == Name::EMPTY)
            }
            _ => false,
        }
    }

    fn check_offset(&mut self, builtin: Builtin, offset: ExprId) {
        let span = self.span_of(offset);
        if !self.module[offset].is_constant() {
            if !matches!(builtin, Builtin::TextureGatherOffset | Builtin::SparseTextureGatherOffsetARB)
                || !self.try_feature(Feature::DynamicGatherOffset, span)
            {
                self.report_not_constant(offset, "a texel offset");
            }
            return;
        }
        let [lowest, highest] = match builtin {
            Builtin::TextureGatherOffset | Builtin::TextureGatherOffsets => {
                [Resource::MinProgramTextureGatherOffset, Resource::MaxProgramTextureGatherOffset]
            }
            _ => [Resource::MinProgramTexelOffset, Resource::MaxProgramTexelOffset],
        }
        .map(|resource| self.config.resources[resource]);
        let components = self.module.value(offset).unwrap_or_default().iter();
        if let Some(outside) = components.map(|bits| bits.int()).find(|it| !(lowest..=highest).contains(it)) {
            self.report(Code::InvalidArgument, span, format!("the offset {outside} is not from {lowest} to {highest}"));
        }
    }

    /// `earlier` is how many of the two calls must have come before this one.
    #[cold]
    fn check_interlock(&mut self, earlier: u8, span: Span) {
        self.check_barrier_place(span);
        if std::mem::replace(&mut self.interface.interlock_calls, earlier + 1) != earlier {
            self.report(Code::MisplacedBarrier, span, "an interlock begins once, and then ends once");
        }
    }

    #[cold]
    fn check_stream(&mut self, stream: ExprId) {
        let count = self.config.resources.count(Resource::MaxVertexStreams);
        let problem = match self.module.integer_value(stream).unwrap_or(0) {
            0 => return,
            number if !(0..count.into()).contains(&number) => format!("there are {count} streams, counted from 0"),
            _ if self.is_vulkan() || self.module.layout.output_primitive.is_none_or(|it| it == Primitive::Points) => {
                return;
            }
            _ => "only a shader that gives `points` has other streams than 0".to_owned(),
        };
        self.report_for_link(Code::InvalidArgument, self.span_of(stream), problem);
    }

    fn check_barrier_place(&mut self, span: Span) {
        let problem = match self.function {
            Some(function) if self.module[function.id].name != Name::MAIN => "outside `main`",
            Some(function) if function.first_return.is_some() => "after a `return`",
            _ if self.nesting.control > 0 => "in a branch or a loop",
            _ => return,
        };
        self.report(
            Code::MisplacedBarrier,
            span,
            format!("in this stage, `{}()` cannot stand {problem}", self.spelling(span)),
        );
    }
}
