//! Vulkan GLSL as the source of a target that is not Vulkan, and as the output.

pub mod constants;
pub mod for_opengl;
pub mod namesakes;
pub mod output;
pub mod samplers;
pub mod varyings;

use crate::ir::{Module, Qualifiers, Storage, StructKind, VariableId};
use crate::lang::Type;
use hashbrown::HashMap;

/// Gives each of these block variables a structure of the same members in the place of its block.
fn make_structures(module: &mut Module, variables: &[VariableId]) {
    let mut structures = HashMap::new();
    for &id in variables {
        let block = module.types.innermost(module[id].ty);
        let Some(definition) = module.types.as_struct(block) else { continue };
        let (name, fields, span) = (definition.name, definition.fields, definition.span);
        for field in &mut module[fields] {
            field.qualifiers = Qualifiers::plain(Storage::Local, field.qualifiers.precision);
        }
        let structure = module.types.add_struct(name, StructKind::Global, fields, span);
        module[id].ty = with_element(module, module[id].ty, structure);
        structures.insert(block, structure);
    }
    for expr in module.exprs.ids() {
        if let Some(&structure) = structures.get(&module.types.innermost(module[expr].ty)) {
            module[expr].ty = with_element(module, module[expr].ty, structure);
        }
    }
}

/// `element`, in the dimensions that `ty` has.
fn with_element(module: &mut Module, ty: Type, element: Type) -> Type {
    let lengths: Vec<_> = module.types.lengths(ty).collect();
    lengths.into_iter().rev().fold(element, |inner, length| module.types.array_of(inner, length))
}
