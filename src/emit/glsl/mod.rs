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
mod words;

use crate::ir::Module;
use crate::lower::{Dialect, Header, Lowered};
use crate::naming::Naming;
use names::Declared;
use text::{SLACK, Text};

/// The room to start with, for each expression and variable of the module. Hardly any shader needs more.
const BYTES_PER_NODE: usize = 24;
const LEAST_ROOM: usize = 1024;

/// The writer's storage. It lives on the compiler's handle, and keeps its capacity.
#[derive(Default)]
pub struct Buffers {
    text: Vec<u8>,
    declared: Declared,
}

struct Writer<'a> {
    module: &'a Module,
    header: &'a Header,
    dialect: Dialect,
    naming: &'a Naming,
    text: Text<'a>,
    declared: &'a mut Declared,
    /// Levels of indentation.
    depth: usize,
}

/// The code, unless it is longer than `limit` bytes.
pub fn write(lowered: &Lowered, naming: &Naming, limit: usize, buffers: &mut Buffers) -> Option<String> {
    let nodes = lowered.module.exprs.all().len() + lowered.module.variables.all().len();
    let most = limit.min(i32::MAX as usize - SLACK);
    let mut room = (LEAST_ROOM + nodes * BYTES_PER_NODE).max(buffers.text.len().saturating_sub(SLACK)).min(most);
    loop {
        let code = write_within(lowered, naming, room, buffers);
        if code.is_some() || room == most {
            return code;
        }
        room = room.saturating_mul(4).min(most);
    }
}

fn write_within(lowered: &Lowered, naming: &Naming, room: usize, buffers: &mut Buffers) -> Option<String> {
    let (Lowered { module, header, .. }, Buffers { text, declared }) = (lowered, buffers);
    if text.len() < room + SLACK {
        // New zeroed pages cost nothing until they are written.
        *text = vec![0; room + SLACK];
    }
    declared.start(module, naming);
    let text = Text::new(&mut text[..room + SLACK]);
    let mut writer = Writer { module, header, dialect: header.dialect, naming, text, declared, depth: 0 };
    writer.directives();
    writer.paragraph(Writer::stage_layout);
    header.stand_ins.iter().for_each(|&(function, body)| writer.stand_in(function, body));
    writer.structures();
    writer.paragraph(Writer::globals);
    module.call_order.iter().for_each(|&function| writer.function(function));
    (!writer.text.has_overflowed()).then(|| writer.text.to_code())
}

impl Writer<'_> {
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
