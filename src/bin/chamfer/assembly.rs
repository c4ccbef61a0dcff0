//! SPIR-V as text.

use chamfer::one_line;
use rspirv::binary::Disassemble;
use std::io;

pub fn disassemble(words: &[u32]) -> io::Result<String> {
    let module = rspirv::dr::load_words(words).map_err(|it| io::Error::other(format!("cannot disassemble: {it}")))?;
    Ok(module.disassemble().lines().map(|line| one_line(line) + "\n").collect())
}
