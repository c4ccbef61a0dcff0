//! What neighbouring stages must agree on about built-in variables.

use super::Linker;
use crate::diagnostic::Code;
use crate::ir::Usage;
use crate::lang::{BuiltinVariable, Stage, Version};
use crate::reflect::{Reflection, Variable};

impl<'a> Linker<'a, '_> {
    pub(super) fn match_builtins(&mut self) {
        for (producer, consumer) in self.neighbours() {
            if self.version() == Version::Es100 {
                self.match_invariance(producer, BuiltinVariable::Position, consumer, BuiltinVariable::FragCoord);
                self.match_invariance(producer, BuiltinVariable::PointSize, consumer, BuiltinVariable::PointCoord);
            }
            if consumer.stage() == Stage::Fragment {
                self.match_length(producer, consumer, BuiltinVariable::ClipDistance);
                self.match_length(producer, consumer, BuiltinVariable::CullDistance);
            }
        }
    }

    /// ESSL 1.00 §4.6.4.
    fn match_invariance(
        &mut self,
        producer: &'a Reflection<'a>,
        output: BuiltinVariable,
        consumer: &'a Reflection<'a>,
        input: BuiltinVariable,
    ) {
        // Chromium forgets the built-ins that are not active.
        let is_invariant = |variable: &Variable| variable.is_invariant() && (variable.is_active() || !self.is_webgl());
        let is_fed_invariantly = match find(producer, output) {
            Some(output) => is_invariant(&output),
            None => producer.module.layout.invariant_all && !self.is_webgl(),
        };
        if let Some(variable) = find(consumer, input).filter(is_invariant).filter(|_| !is_fed_invariantly) {
            let (input, output) = (input.spelling(), output.spelling());
            let message = format!("`{input}` is invariant, but the vertex shader's `{output}` is not");
            let help = format!("declare `invariant {output};` in the vertex shader, and write to it");
            self.report(Code::BuiltinMismatch, variable, message).help(help);
        }
    }

    /// `EXT_clip_cull_distance` asks this of arrays that a stage declares again; Chromium asks it of all.
    fn match_length(&mut self, producer: &'a Reflection<'a>, consumer: &'a Reflection<'a>, builtin: BuiltinVariable) {
        let Some(input) = find(consumer, builtin) else { return };
        let is_redeclared = |variable: Variable| variable.usage.contains(Usage::REDECLARED);
        let must_agree =
            self.is_webgl() || find(producer, builtin).is_some_and(|it| is_redeclared(it) || is_redeclared(input));
        let (taken, given) = (consumer.builtin_length(builtin), producer.builtin_length(builtin));
        if must_agree && taken != given {
            let (name, stage) = (builtin.spelling(), producer.stage().description());
            let message =
                format!("`{name}` has length {taken} in the fragment shader, but {given} in the {stage} shader");
            let help = format!("declare `highp float {name}[…]` with the same length in both");
            self.report(Code::BuiltinMismatch, input, message).help(help);
        }
    }
}

fn find<'a>(stage: &'a Reflection<'a>, builtin: BuiltinVariable) -> Option<Variable<'a>> {
    stage.module.builtin_variable(builtin).map(|id| Variable::global(stage, id))
}
