//! Makes a program from a seed. It has defined behaviour only, and draws a hash of what it computes.
//!
//! - Every variable starts with a value, every index is masked into range, and every loop has a counter.
//! - No operand writes what another, with no sequence point between them, reads or writes (see `scope`).
//! - Integers wrap; divisors, remainders and shifts are masked to where they are defined.
//! - Floats are whole numbers of at most [`FLOAT_BOUND`], and arithmetic on them stays below 2^24 until it is brought
//!   back there. So it is exact, however a driver fuses or regroups it.

mod arithmetic;
mod dialect;
mod expressions;
mod places;
mod scope;
mod statements;
mod syntax;
mod types;

pub use dialect::Dialect;

use crate::case::{Case, Executable, Settings, ShaderText};
use crate::judge::Judge;
use crate::scene::{Draw, PIXELS, Scene, Values};
use chamfer::Stage;
use chamfer::reflect::Scalar;
use fastrand::Rng;
use scope::{Access, Scopes};
use statements::Surroundings;
use std::ops::Range;
use std::rc::Rc;
use types::{Struct, Type};

const FLOAT_BOUND: i32 = 16;

/// Each pixel is a point of its own, so that the lanes that llvmpipe runs together never part ways. It can lose the
/// values of a lane that leaves a loop before its neighbours.
const VERTEX_SHADER: &str = "LOCATED flat out ivec2 pixel;
void main() {
    pixel = ivec2(VERTEX % 4, VERTEX / 4);
    gl_Position = vec4(vec2(pixel) * 0.5 - 0.75, 0, 1);
    gl_PointSize = 1.0;
}
";
const GLOBALS: &str = "LOCATED out vec4 color;
uvec4 trace = uvec4(1, 2, 3, 4);
LOCATED flat in ivec2 pixel;
";
const MAIN: &str = "void main() {
    run();
    color = vec4((trace ^ trace >> 12) & 0xFFFFFFu);
}
";

#[derive(Clone)]
pub struct Generated {
    seed: u64,
    dialect: Dialect,
    pub source: String,
    pub uniforms: Values,
    /// Where the statements stand that it can do without, inner ones first.
    optional: Vec<Range<usize>>,
}

impl Generated {
    pub fn new(seed: u64, dialect: Dialect) -> Generated {
        let mut generator = Generator { random: Rng::with_seed(seed), dialect, ..Generator::default() };
        Generated {
            seed,
            dialect,
            source: generator.program(),
            uniforms: generator.uniforms,
            optional: generator.optional,
        }
    }

    pub fn case(&self) -> Case {
        let shaders = vec![
            ShaderText { stage: Stage::Fragment, source: self.source.clone() },
            ShaderText { stage: Stage::Vertex, source: [self.dialect.header(), VERTEX_SHADER].concat() },
        ];
        let draw = Draw { uniforms: self.uniforms.clone(), parts: vec![(0, PIXELS as u32)], ..Draw::default() };
        let scene = Scene { points: true, ..Scene::of_runs([draw]) };
        let executable = Executable { scene, judge: Judge::LikeSource, leaves_out: Vec::new() };
        let settings = Settings { spec: self.dialect.spec().to_owned(), ..Settings::default() };
        Case::drawn(format!("seed {}", self.seed), settings, shaders, executable)
    }

    /// Leaves out each statement without which the program still fails.
    pub fn shrunk(mut self, mut fails: impl FnMut(&Case) -> bool) -> Generated {
        let optional = std::mem::take(&mut self.optional);
        // A declaration can go only after its uses, so it takes a second round.
        for statement in optional.iter().rev().cycle().take(2 * optional.len()) {
            let mut smaller = self.clone();
            smaller.source.replace_range(statement.start..statement.end - 1, &" ".repeat(statement.len() - 1));
            if !self.source[statement.clone()].trim().is_empty() && fails(&smaller.case()) {
                self = smaller;
            }
        }
        self.source =
            self.source.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| [line, "\n"]).collect();
        self
    }
}

#[derive(Default)]
struct Generator {
    random: Rng,
    dialect: Dialect,
    /// The few types that this program's variables have, so that they often meet.
    palette: Vec<Type>,
    scopes: Scopes,
    functions: Vec<Function>,
    uniforms: Values,
    has_block: bool,
    /// The lines so far.
    text: String,
    indent: usize,
    optional: Vec<Range<usize>>,
    statements_left: u32,
    /// A driver inlines every call, so they are what makes a program slow to compile.
    calls_left: u32,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Type>,
    parameters: Vec<(Direction, Type)>,
    globals: Access,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    In,
    Out,
    InOut,
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn line(&mut self, text: &str) {
        self.text.extend([&"    ".repeat(self.indent), text, "\n"]);
    }

    /// Writes lines that the program would be defined without.
    fn optionally(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.text.len();
        write(self);
        self.optional.push(start..self.text.len());
    }

    fn program(&mut self) -> String {
        self.text = [self.dialect.header(), GLOBALS].concat();
        self.scopes.declare("pixel", Type::Vector(Scalar::Int, 2), false);
        self.choose_palette();
        self.declare_uniforms();
        if self.dialect == Dialect::Vulkan {
            let value = self.literal(&Type::INT).text;
            self.line(&format!("SPECIALIZED const int setting = {value};"));
            self.scopes.declare("setting", Type::INT, false);
        }
        for _ in 0..self.random.u32(1..=2) {
            let (ty, name, is_const) = (self.any_type(), self.fresh_name(), self.one_in(3));
            let value = self.initializer(&ty, 0, |generator, ty, _| generator.literal(ty)).text;
            self.line(&format!("{}{ty} {name} = {value};", if is_const { "const " } else { "" }));
            self.scopes.declare(name, ty, !is_const);
        }
        for number in 0..self.random.u32(1..=2) {
            (self.statements_left, self.calls_left) = (self.random.u32(1..=3), 1);
            let result = (!self.one_in(4)).then(|| self.any_type());
            let directions = [Direction::In, Direction::In, Direction::Out, Direction::InOut];
            let parameters = (0..self.random.u32(..=3)).map(|_| (self.pick(&directions), self.any_type())).collect();
            self.function(Function { name: format!("f{number}"), result, parameters, globals: Access::default() });
        }
        (self.statements_left, self.calls_left) = (self.random.u32(4..=7), 2);
        self.function(Function {
            name: "run".to_owned(),
            result: None,
            parameters: Vec::new(),
            globals: Access::default(),
        });
        std::mem::take(&mut self.text) + MAIN
    }

    fn choose_palette(&mut self) {
        let vector = self.any_vector();
        self.palette = vec![Type::INT, vector, Type::Vector(Scalar::Float, self.random.u8(1..=4))];
        if self.one_in(3) {
            self.palette.push(Type::Matrix(self.random.u8(2..=3), self.random.u8(2..=3)));
        }
        for number in 0..self.random.u32(1..=2) {
            let small: Vec<_> = self.palette.iter().filter(|ty| ty.components() <= 6).cloned().collect();
            let part = self.pick(&small);
            let ty = if self.random.bool() && !matches!(part, Type::Array(..)) {
                Type::Array(Rc::new(part), self.random.u8(2..=3))
            } else {
                let mut names = vec!["y", "noise1", "row_major"];
                names.retain(|name| !self.dialect.reserves(name));
                let fields = vec![("x", part), (self.pick(&names), self.any_vector())];
                let members: String = fields.iter().map(|(name, ty)| format!(" {ty} {name};")).collect();
                self.line(&format!("struct S{number} {{{members} }};"));
                Type::Struct(Rc::new(Struct { name: format!("S{number}"), fields }))
            };
            self.palette.push(ty);
        }
    }

    fn any_type(&mut self) -> Type {
        self.palette[self.random.usize(..self.palette.len())].clone()
    }

    fn any_scalar(&mut self) -> Scalar {
        self.pick(&[Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Bool])
    }

    fn any_vector(&mut self) -> Type {
        Type::Vector(self.any_scalar(), self.random.u8(1..=4))
    }

    fn declare_uniforms(&mut self) {
        let mut members = Vec::new();
        for name in ["u", "w"] {
            let ty = self.any_type();
            members.push(format!("{ty} {name};"));
            self.choose_values(name, &ty);
            self.scopes.declare(name, ty, false);
        }
        let orders = [None, None, Some("column_major"), Some("row_major")];
        let order = self.pick(&orders[if self.dialect == Dialect::Vulkan { 2 } else { 0 }..]);
        self.has_block = order.is_some();
        match order {
            Some(order) => {
                self.line(&format!("BOUND layout(std140, {order}) uniform Block {{ {} }};", members.join(" ")))
            }
            None => members.iter().for_each(|member| self.line(&format!("uniform {member}"))),
        }
    }

    fn choose_values(&mut self, path: &str, ty: &Type) {
        match (ty, ty.scalar()) {
            (_, Some(scalar)) => {
                let range = match scalar {
                    Scalar::Bool => 0..=1,
                    Scalar::Uint => 0..=FLOAT_BOUND,
                    _ => -FLOAT_BOUND..=FLOAT_BOUND,
                };
                self.uniforms.set(path, (0..ty.components()).map(|_| self.random.i32(range.clone()).into()));
            }
            (Type::Array(element, length), _) => {
                (0..*length).for_each(|index| self.choose_values(&format!("{path}[{index}]"), element));
            }
            _ => ty.fields().iter().for_each(|(name, ty)| self.choose_values(&format!("{path}.{name}"), ty)),
        }
    }

    fn fresh_name(&mut self) -> &'static str {
        let mut free = self.scopes.free_names();
        free.retain(|name| !self.dialect.reserves(name));
        self.pick(&free)
    }

    fn function(&mut self, mut function: Function) {
        self.scopes.begin_function();
        let (mut declarations, mut unset) = (Vec::new(), Vec::new());
        for (direction, ty) in &function.parameters {
            let name = self.fresh_name();
            let variable = self.scopes.declare(name, ty.clone(), true);
            declarations.push(format!("{}{ty} {name}", ["", "out ", "inout "][*direction as usize]));
            unset.extend((*direction == Direction::Out).then_some(variable));
        }
        let result = function.result.as_ref().map_or("void".to_owned(), Type::to_string);
        self.line(&format!("{result} {}({}) {{", function.name, declarations.join(", ")));
        self.indent += 1;
        while let Some(variable) = unset.pop() {
            self.scopes.end_expression();
            unset.iter().chain([&variable]).for_each(|unset| self.scopes.write(unset));
            let value = self.expression(&variable.ty, 1).assignable();
            self.line(&format!("{} = {value};", variable.name));
        }
        let surroundings = Surroundings::of_function(function.result.as_ref());
        self.optionally(Self::declaration);
        if !self.one_in(3) {
            self.optionally(Self::call_statement);
        }
        while self.statements_left > 0 {
            self.optionally(|generator| generator.statement(surroundings));
        }
        if function.result.is_none() {
            self.scopes.writable().iter().for_each(|variable| self.observe(variable));
        } else {
            // Two functions that write `trace` cannot be operands of one operator, so some must leave it alone.
            if self.random.bool() {
                self.observe_one();
            }
            self.leave_function(surroundings);
        }
        self.indent -= 1;
        self.line("}");
        function.globals = self.scopes.end_function();
        self.functions.push(function);
    }
}
