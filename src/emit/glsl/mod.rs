//! Writes a lowered module as ESSL or desktop GLSL: indented, and with only the parentheses that it needs.
//!
//! The order is: directives, stage layout, stand-ins for built-ins, structures, globals, and then the functions that
//! the shader can reach, callees first. So there are no prototypes, and everything is declared before its first use.
//!
//! Depends on `lower`'s result, `naming`, `ir` and `lang`.

mod declarations;
mod expressions;
mod header;
mod literals;
mod names;
mod qualifiers;
mod statements;
mod text;

use crate::ir::Module;
use crate::lower::{Dialect, Header, Lowered};
use crate::naming::Naming;
use names::Declared;
use text::Text;

/// The writer's storage. It lives on the compiler's handle, and keeps its capacity.
#[derive(Default)]
pub struct Buffers {
    text: Text,
    declared: Declared,
}

struct Writer<'a> {
    module: &'a Module,
    header: &'a Header,
    dialect: Dialect,
    naming: &'a Naming,
    text: Text,
    declared: &'a mut Declared,
    /// Levels of indentation.
    depth: usize,
    limit: usize,
}

/// The code, unless it is longer than `limit` bytes.
pub fn write(lowered: &Lowered, naming: &Naming, limit: usize, buffers: &mut Buffers) -> Option<String> {
    let (module, header) = (&lowered.module, &lowered.header);
    buffers.text.clear();
    buffers.declared.start(module, naming);
    let (text, declared) = (std::mem::take(&mut buffers.text), &mut buffers.declared);
    let mut writer = Writer { module, header, dialect: header.dialect, naming, text, declared, depth: 0, limit };
    writer.directives();
    writer.paragraph(Writer::stage_layout);
    header.stand_ins.iter().for_each(|&(function, body)| writer.stand_in(function, body));
    writer.structures();
    writer.paragraph(Writer::globals);
    module.call_order.iter().for_each(|&function| writer.function(function));
    let code = (!writer.is_full()).then(|| writer.text.to_code());
    buffers.text = writer.text;
    code
}

impl Writer<'_> {
    /// Once it is, nothing that can repeat without bound is written any more.
    #[inline]
    fn is_full(&self) -> bool {
        self.text.len() > self.limit
    }

    /// Puts an empty line before what `lines` writes, if that is anything.
    fn paragraph(&mut self, lines: impl FnOnce(&mut Self)) {
        let before = self.text.len();
        self.text.push("\n");
        lines(self);
        if self.text.len() == before + 1 {
            self.text.truncate(before);
        }
    }
}
