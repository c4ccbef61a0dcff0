//! Constants, variables and functions.

use super::{Msl, Writer};
use crate::emit::text::{ASSIGNMENT, Piece};
use crate::ir::{Bits, Expr, ExprKind, FunctionId, Module, Storage, Variable, VariableId};
use crate::lang::Memory;

/// Whether a global can stand at program scope.
pub fn is_constant(module: &Module, id: VariableId) -> bool {
    let Variable { qualifiers, initializer, .. } = &module[id];
    qualifiers.storage == Storage::Global
        && (qualifiers.is_const() || qualifiers.layout.constant_id.is_some())
        && initializer.is_some_and(|value| module[value].value.is_some())
}

impl Writer<'_, Msl<'_>> {
    /// Each is written as its value, since no code may run at program scope.
    pub(super) fn constants(&mut self) {
        let module = self.module;
        for &id in module.globals.iter().filter(|&&id| is_constant(module, id)) {
            let Variable { ty, initializer, qualifiers, .. } = module[id];
            let Some(value) = initializer.and_then(|value| module[value].value) else { continue };
            let given = qualifiers.layout.constant_id.map(|number| self.function_constant(id, number));
            self.text.push("constant ");
            self.typed_name(id);
            self.text.push(" = ");
            if let Some(given) = given {
                for before in ["is_function_constant_defined(", ") ? "] {
                    self.text.push(before);
                    self.text.repeat(given);
                }
                self.text.push(" : ");
            }
            self.literal(ty, value, ASSIGNMENT);
            self.text.push(";\n");
        }
    }

    /// Declares what a pipeline may set in the place of a constant's default, and gives its name.
    #[cold]
    fn function_constant(&mut self, constant: VariableId, number: u32) -> Piece {
        self.text.push("constant ");
        self.type_name(self.module[constant].ty);
        self.text.push(" ");
        let name = self.name_own_global(&format!("constant_{number}"));
        self.numbered_piece(" [[function_constant(", number, ")]];\n");
        name
    }

    fn typed_name(&mut self, id: VariableId) {
        self.type_name(self.module[id].ty);
        self.text.push(" ");
        self.name_variable(id);
    }

    /// A local or a private global, without its semicolon.
    pub(super) fn variable(&mut self, id: VariableId) {
        let (module, Variable { ty, qualifiers, initializer, .. }) = (self.module, &self.module[id]);
        if qualifiers.memory.contains(Memory::VOLATILE) {
            self.text.push("volatile ");
        } else if qualifiers.is_const() && qualifiers.storage == Storage::Local {
            self.text.push("const ");
        }
        self.typed_name(id);
        self.text.push(" = ");
        match (*initializer, ty.as_numeric().filter(|shape| shape.is_scalar())) {
            (Some(value), _) => match module[value] {
                Expr { kind: ExprKind::Construct(arguments), .. } if !ty.is_numeric() => {
                    self.braced_arguments(*ty, &module[arguments])
                }
                _ => self.expr(value, ASSIGNMENT),
            },
            (None, Some(shape)) => self.number(shape.scalar, Bits(0), ASSIGNMENT),
            (None, None) => self.text.push("{}"),
        }
    }

    /// It is a method of `Shader` if it is indented.
    pub(super) fn function(&mut self, id: FunctionId) {
        let (function, is_method) = (&self.module[id], self.depth > 0);
        self.start_function(id);
        self.text.push(if is_method { "\n    " } else { "\nstatic " });
        self.type_name(function.result);
        self.text.push(" ");
        if self.module.main == Some(id) {
            self.text.push("run");
        } else {
            self.name_function(id);
        }
        self.text.push("(");
        self.list(function.parameters.ids(), Self::parameter);
        self.text.push(if is_method { ") thread " } else { ") " });
        self.braces(function.body.unwrap_or_default());
        self.text.push("\n");
    }

    fn parameter(&mut self, id: VariableId) {
        if self.module[id].storage().is_written_back() {
            self.text.push("thread ");
            self.type_name(self.module[id].ty);
            self.text.push("& ");
            return self.name_variable(id);
        }
        self.typed_name(id);
        if self.has_sampler(id) {
            self.text.push(", sampler ");
            self.name_sampler(id);
        }
    }
}
