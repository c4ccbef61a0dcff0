//! What the passes ask of a writer in words that GLSL lacks. Each is the call of a function without a body.

use crate::ir::{ExprFlags, ExprId, Function, FunctionId, Module, Qualifiers, Storage, Usage, Variable};
use crate::lang::{Name, Type};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// A filtered lookup. Outside a fragment shader it has a `level` or slopes.
    Sample,
    Gather,
    /// One texel of a texture or an image, at integer coordinates. Of a depth texture it is a `float`.
    Fetch,
    Store,
    /// The extent of one layer, as signed integers.
    Size,
    Layers,
    Levels,
    Samples,
    /// What `textureQueryLod` gives.
    Detail,
    AtomicLoad,
    AtomicStore,
}

impl Operation {
    pub fn takes_sampler(self) -> bool {
        matches!(self, Operation::Sample | Operation::Gather | Operation::Detail)
    }

    pub fn writes(self) -> bool {
        matches!(self, Operation::Store | Operation::AtomicStore)
    }
}

/// The arguments of an intrinsic, in the order that they are evaluated.
#[derive(Clone, Copy)]
pub struct Parts {
    /// A texture or an image; or the scalar in memory that an atomic operation touches.
    pub subject: ExprId,
    /// A `sampler` by itself. Without it, an operation that filters takes the one beside its texture.
    pub sampler: Option<ExprId>,
    /// Without layer, reference or divisor. That of a 1D texture has a second component, as for a 2D one.
    pub coordinate: Option<ExprId>,
    /// An `int`. In a filtered lookup it is not negative.
    pub layer: Option<ExprId>,
    pub reference: Option<ExprId>,
    pub bias: Option<ExprId>,
    pub level: Option<ExprId>,
    pub slope_x: Option<ExprId>,
    pub slope_y: Option<ExprId>,
    /// A constant from -8 to 7. A fetch has none.
    pub offset: Option<ExprId>,
    /// A constant. Every gather but a comparing one has it.
    pub component: Option<ExprId>,
    pub sample: Option<ExprId>,
    /// What is stored.
    pub value: Option<ExprId>,
}

impl Parts {
    pub fn of(subject: ExprId) -> Parts {
        Parts {
            subject,
            sampler: None,
            coordinate: None,
            layer: None,
            reference: None,
            bias: None,
            level: None,
            slope_x: None,
            slope_y: None,
            offset: None,
            component: None,
            sample: None,
            value: None,
        }
    }

    fn optional(&mut self) -> [&mut Option<ExprId>; 12] {
        let Parts {
            sampler,
            coordinate,
            layer,
            reference,
            bias,
            level,
            slope_x,
            slope_y,
            offset,
            component,
            sample,
            value,
            ..
        } = self;
        [sampler, coordinate, layer, reference, bias, level, slope_x, slope_y, offset, component, sample, value]
    }
}

#[derive(Clone, Copy)]
pub struct Intrinsic {
    pub operation: Operation,
    /// A bit for each optional part that it has.
    present: u16,
}

impl Intrinsic {
    pub fn parts(self, arguments: &[ExprId]) -> Parts {
        let mut parts = Parts::of(arguments[0]);
        let present = (0..).zip(parts.optional()).filter(|(bit, _)| self.present >> bit & 1 != 0);
        present.zip(&arguments[1..]).for_each(|((_, part), &argument)| *part = Some(argument));
        parts
    }
}

/// By the index of the function.
#[derive(Default)]
pub struct Intrinsics(Vec<Option<Intrinsic>>);

impl Intrinsics {
    #[inline]
    pub fn get(&self, function: FunctionId) -> Option<Intrinsic> {
        self.0.get(function.index()).copied().flatten()
    }

    #[cfg(feature = "msl")]
    pub fn has(&self, operation: Operation) -> bool {
        self.0.iter().flatten().any(|intrinsic| intrinsic.operation == operation)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn call(&mut self, module: &mut Module, operation: Operation, result: Type, mut parts: Parts) -> ExprId {
        let (mut arguments, mut count, mut present) = ([parts.subject; 13], 1, 0);
        for (bit, part) in parts.optional().into_iter().enumerate() {
            if let Some(argument) = *part {
                (arguments[count], count, present) = (argument, count + 1, present | 1 << bit);
            }
        }
        let (arguments, qualifiers) = (&arguments[..count], Qualifiers::plain(Storage::ParameterIn, None));
        let drafts =
            arguments.iter().map(|&it| Variable::new(Name::EMPTY, module.exprs[it].ty, qualifiers, Span::NONE));
        let function = module.functions.add(Function {
            name: Name::EMPTY,
            result,
            result_precision: None,
            parameters: module.variables.add_list(drafts),
            body: None,
            usage: Usage::GENERATED,
            span: Span::NONE,
        });
        self.0.resize(function.index(), None);
        self.0.push(Some(Intrinsic { operation, present }));
        let has_effects = operation.writes() || arguments.iter().any(|&argument| module[argument].has_side_effects());
        let call = module.call_function(function, arguments);
        module[call].flags.set(ExprFlags::SIDE_EFFECTS, has_effects);
        call
    }
}
