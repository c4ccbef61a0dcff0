//! Declarations, control flow, and the observations that fold values into `trace`.

use super::arithmetic::bounded;
use super::scope::Variable;
use super::syntax::Expr;
use super::types::Type;
use super::{Direction, Generator};
use chamfer::reflect::Scalar;

const DEPTH: u32 = 2;
/// One for each level of nesting. No other variable takes these names, so no loop loses sight of its counter.
const COUNTERS: [&str; 3] = ["k", "m", "n"];

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    result: Option<&'a Type>,
    nesting: usize,
    may_break: bool,
    may_continue: bool,
    /// Whether a `break` would leave a `switch`.
    is_in_switch: bool,
}

impl<'a> Surroundings<'a> {
    pub fn of_function(result: Option<&'a Type>) -> Surroundings<'a> {
        Surroundings { result, nesting: 0, may_break: false, may_continue: false, is_in_switch: false }
    }
}

impl Generator {
    pub fn statement(&mut self, around: Surroundings) {
        self.statements_left = self.statements_left.saturating_sub(1);
        self.scopes.end_expression();
        let may_nest = around.nesting < COUNTERS.len() && self.statements_left > 0;
        let inside = Surroundings { nesting: around.nesting + 1, ..around };
        match self.random.u32(..20) {
            0..2 if may_nest => self.branch(inside),
            2..5 if may_nest => {
                self.repeat(Surroundings { may_break: true, may_continue: true, is_in_switch: false, ..inside })
            }
            5..7 if may_nest => {
                // Mesa takes a `continue` inside two switches for a restart of the outer one.
                let may_continue = around.may_continue && !around.is_in_switch;
                self.switch(Surroundings { may_break: true, may_continue, is_in_switch: true, ..inside });
            }
            7..10 => self.declaration(),
            10..14 if around.nesting > 0 || self.one_in(3) => self.conditional_jump(around),
            14..16 => self.update_floats(),
            16 => self.call_statement(),
            _ => self.effect_statement(),
        }
        self.scopes.end_expression();
    }

    pub fn declaration(&mut self) {
        self.scopes.end_expression();
        let ty = self.any_type();
        let value = self.initializer(&ty, DEPTH, Self::convertible);
        self.declare(ty, value);
    }

    /// The initializer, made before, still sees what the name meant before.
    fn declare(&mut self, ty: Type, value: Expr) {
        let name = self.fresh_name();
        self.line(&format!("{ty} {name} = {};", value.assignable()));
        self.scopes.declare(name, ty, true);
        self.scopes.end_expression();
    }

    fn effect_statement(&mut self) {
        let effect = self.effect(DEPTH);
        self.line(&format!("{};", effect.text));
    }

    /// A call, after the declarations that its `out` and `inout` arguments need.
    pub fn call_statement(&mut self) {
        let function = self.functions.last().filter(|_| self.calls_left > 0);
        let Some(function) = function.cloned() else { return self.effect_statement() };
        for (_, ty) in function.parameters.iter().filter(|(direction, _)| *direction != Direction::In) {
            if self.reserve(ty).is_none() {
                let value = self.expression(ty, 0);
                self.declare(ty.clone(), value);
            }
        }
        self.scopes.end_expression();
        match (self.call(|it| it.name == function.name, 1), function.result) {
            (Some(call), Some(ty)) => self.declare(ty, call),
            (Some(call), None) => self.line(&format!("{};", call.text)),
            (None, _) => self.effect_statement(),
        }
    }

    /// A compound assignment, and what brings its result back within the bound.
    fn update_floats(&mut self) {
        let has_floats = |it: &&Type| matches!(it, Type::Vector(Scalar::Float, _) | Type::Matrix(..));
        let types: Vec<_> = self.palette.iter().filter(has_floats).cloned().collect();
        let ty = self.pick(&types);
        let Some(variable) = self.reserve(&ty) else { return self.effect_statement() };
        let place = self.place(&variable, &ty, 0);
        let (operator, operand) = match (&ty, self.random.u32(..3)) {
            (&(Type::Vector(_, size @ 2..=3) | Type::Matrix(size, _)), 0) => ("*=", Type::Matrix(size, size)),
            (_, 1) => (self.pick(&["+=", "-=", "*="]), Type::Vector(Scalar::Float, 1)),
            _ => (self.pick(&["+=", "-="]), ty.clone()),
        };
        let update = match self.one_in(4) {
            true => self.step(place.clone()),
            false => place.clone().binary(operator, self.convertible(&operand, 1)),
        };
        self.scopes.write(&variable);
        self.line(&format!("{};", update.text));
        for (vector, _) in vectors_of(place, &ty) {
            self.line(&format!("{};", vector.clone().binary("=", bounded(vector)).text));
        }
    }

    /// Statements in the scope that the caller has entered, which this leaves.
    fn body(&mut self, opening: &str, around: Surroundings, closing: &str) {
        self.line(opening);
        self.indent += 1;
        for _ in 0..self.random.u32(1..=3).min(self.statements_left.max(1)) {
            self.optionally(|generator| generator.statement(around));
        }
        self.observe_one();
        self.indent -= 1;
        self.scopes.leave();
        self.line(closing);
    }

    fn block(&mut self, opening: &str, around: Surroundings) {
        self.scopes.enter();
        self.body(opening, around, "}");
    }

    fn branch(&mut self, inside: Surroundings) {
        let condition = self.condition(1).text;
        self.block(&format!("if ({condition}) {{"), inside);
        if self.random.bool() {
            self.block("else {", inside);
        }
    }

    fn repeat(&mut self, inside: Surroundings) {
        let counter = COUNTERS[inside.nesting - 1];
        if self.random.bool() {
            self.scopes.enter();
            self.scopes.declare(counter, Type::INT, false);
            let test = self.loop_test(Expr::atom(counter));
            let mut step = Expr::atom(counter).postfix("++");
            if self.random.bool() {
                step = step.binary(",", self.effect(1));
            }
            return self.body(&format!("for (int {counter} = 0; {test}; {}) {{", step.text), inside, "}");
        }
        self.line(&format!("{{ int {counter} = 0;"));
        self.scopes.enter();
        self.scopes.declare(counter, Type::INT, false);
        let test = self.loop_test(Expr::atom(counter).postfix("++"));
        self.scopes.enter();
        match self.random.u32(..3) {
            0 => self.body(&format!("while ({test}) {{"), inside, "} }"),
            1 => self.body(&format!("while (bool goes = {test}) {{"), inside, "} }"),
            // Mesa lets the condition see what the outermost braces declare.
            _ => self.body("do { {", inside, &format!("}} }} while ({test}); }}")),
        }
        self.scopes.leave();
    }

    /// It holds at most three times. A limit that differs from pixel to pixel keeps a driver from unrolling the loop.
    fn loop_test(&mut self, count: Expr) -> String {
        let limit = self.pick(&["pixel.x", "pixel.y"]);
        let mut test = count.binary("<", Expr::atom(limit));
        if self.one_in(3) {
            test = test.binary("&&", self.condition(1));
        }
        self.scopes.end_expression();
        test.assignable()
    }

    fn switch(&mut self, inside: Surroundings) {
        let (ty, suffix) = self.pick(&[(Type::INT, ""), (Type::Vector(Scalar::Uint, 1), "u")]);
        let selector = self.expression(&ty, DEPTH).binary("&", Expr::atom(format!("3{suffix}")));
        self.line(&format!("switch ({}) {{", selector.text));
        let mut labels: Vec<_> = (0..4).map(|value| format!("case {value}{suffix}:")).collect();
        labels.push("default:".to_owned());
        self.random.shuffle(&mut labels);
        labels.truncate(self.random.usize(2..=4));
        while let Some(label) = labels.pop() {
            if !labels.is_empty() && self.one_in(4) {
                self.line(&label);
                continue;
            }
            if self.statements_left > 0 && self.random.bool() {
                self.block(&format!("{label} {{"), inside);
            } else {
                self.line(&label);
                self.observe_one();
            }
            match self.random.u32(..5) {
                0..2 => self.line("break;"),
                2 => self.jump(inside),
                _ => {}
            }
        }
        self.line("}");
    }

    fn conditional_jump(&mut self, around: Surroundings) {
        let condition = self.condition(1).text;
        self.line(&format!("if ({condition})"));
        self.indent += 1;
        self.jump(around);
        self.indent -= 1;
    }

    fn jump(&mut self, around: Surroundings) {
        match self.random.u32(..20) {
            0..9 if around.may_continue => self.line("continue;"),
            0..15 if around.may_break => self.line("break;"),
            19 => self.line("discard;"),
            _ => self.leave_function(around),
        }
    }

    pub fn leave_function(&mut self, around: Surroundings) {
        self.scopes.end_expression();
        let value = around.result.map(|ty| format!(" {}", self.convertible(ty, DEPTH).text));
        self.line(&format!("return{};", value.unwrap_or_default()));
    }

    /// Observes a variable of the innermost scope, or failing that any.
    pub fn observe_one(&mut self) {
        self.scopes.end_expression();
        let own = self.random.choice(self.scopes.innermost()).cloned();
        let variable = own.or_else(|| self.random.choice(self.scopes.readable())).expect("`pixel` is always in sight");
        self.observe(&variable);
    }

    pub fn observe(&mut self, variable: &Variable) {
        self.scopes.read(variable);
        self.scopes.write_trace();
        for (vector, (scalar, size)) in vectors_of(Expr::atom(variable.name), &variable.ty) {
            let signed =
                if scalar == Scalar::Float { Expr::call(Type::Vector(Scalar::Int, size), [vector]) } else { vector };
            let unsigned = Expr::call(Type::Vector(Scalar::Uint, size), [signed]).text;
            let first = self.random.usize(..=4 - usize::from(size));
            let lanes = &"xyzw"[first..][..size.into()];
            self.optionally(|it| it.line(&format!("trace.{lanes} = trace.{lanes} * 31u + {unsigned};")));
        }
        self.scopes.end_expression();
    }
}

/// All the scalars and vectors in a value, each with its type.
fn vectors_of(value: Expr, ty: &Type) -> Vec<(Expr, (Scalar, u8))> {
    let suffix =
        |position: usize| ty.fields().get(position).map_or(format!("[{position}]"), |(name, _)| format!(".{name}"));
    match *ty {
        Type::Vector(scalar, size) => vec![(value, (scalar, size))],
        _ => {
            (0..).zip(ty.parts()).flat_map(|(at, part)| vectors_of(value.clone().postfix(suffix(at)), &part)).collect()
        }
    }
}
