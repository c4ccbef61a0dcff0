//! Modules from text, for the forms that only other compilers write.

use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, MAGIC_NUMBER, Op, StorageClass};
use std::collections::HashMap;

/// Instructions end with `;`, and are written as `spirv-dis` does, less the `Op`. An enumerant has its kind before it.
pub fn assemble(text: &str) -> Vec<u8> {
    let opcodes: HashMap<String, u32> =
        (0..7000).filter_map(|code| Some((format!("{:?}", Op::from_u32(code)?), code))).collect();
    let (mut ids, mut words) = (HashMap::new(), vec![MAGIC_NUMBER, 0x0001_0300, 0, 0, 0]);
    for instruction in text.split(';').filter(|instruction| !instruction.trim().is_empty()) {
        let (name, operands): (&str, Vec<&str>) = match &instruction.split_whitespace().collect::<Vec<_>>()[..] {
            [result, "=", name, rest @ ..]
                if name.starts_with("Type") || *name == "ExtInstImport" || rest.is_empty() =>
            {
                (name, [&[*result], rest].concat())
            }
            [result, "=", name, ty, rest @ ..] => (name, [&[*ty, result], rest].concat()),
            [name, rest @ ..] => (name, rest.to_vec()),
            [] => unreachable!(),
        };
        let operands: Vec<u32> = operands.into_iter().flat_map(|operand| encode(operand, &mut ids)).collect();
        words.push((operands.len() as u32 + 1) << 16 | opcodes[name]);
        words.extend(operands);
    }
    words[3] = ids.len() as u32 + 1;
    super::bytes_of(&words)
}

fn encode<'a>(operand: &'a str, ids: &mut HashMap<&'a str, u32>) -> Vec<u32> {
    if let Some(string) = operand.strip_prefix('\'') {
        let padded = [string.as_bytes(), &[0; 4]].concat();
        return padded.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    }
    let next_id = ids.len() as u32 + 1;
    vec![match operand.split_once(':') {
        Some(("Capability", name)) => name.parse::<Capability>().unwrap() as u32,
        Some(("Model", name)) => name.parse::<ExecutionModel>().unwrap() as u32,
        Some(("Mode", name)) => name.parse::<ExecutionMode>().unwrap() as u32,
        Some(("Is", name)) => name.parse::<Decoration>().unwrap() as u32,
        Some(("BuiltIn", name)) => name.parse::<BuiltIn>().unwrap() as u32,
        Some(("In", name)) => name.parse::<StorageClass>().unwrap() as u32,
        _ if operand.starts_with('%') => *ids.entry(operand).or_insert(next_id),
        _ => operand.parse().unwrap_or_else(|_| panic!("`{operand}` is no operand")),
    }]
}

/// A fragment shader with `flat in int i` and `out int o`. `body` ends the block `%start` and adds others.
pub fn fragment(notes: &str, globals: &str, body: &str) -> Vec<u8> {
    assemble(&format!(
        "Capability Capability:Shader; MemoryModel 0 1; EntryPoint Model:Fragment %main 'main %i %o;
        Name %i 'i; Name %o 'o; {notes} Decorate %i Is:Location 0; Decorate %i Is:Flat; Decorate %o Is:Location 0;
        %void = TypeVoid; %signature = TypeFunction %void; %bool = TypeBool; %float = TypeFloat 32;
        %int = TypeInt 32 1; %uint = TypeInt 32 0; %0 = Constant %int 0; %1 = Constant %int 1; %9 = Constant %int 9;
        %input = TypePointer In:Input %int; %output = TypePointer In:Output %int;
        %i = Variable %input In:Input; %o = Variable %output In:Output; {globals}
        %main = Function %void 0 %signature; %start = Label; {body} FunctionEnd;"
    ))
}
