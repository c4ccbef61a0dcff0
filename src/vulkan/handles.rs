//! Samplers and images inside structures and arrays of arrays, which Vulkan does not have.
//!
//! Each path of fields that ends at an opaque type is one handle, and becomes one descriptor. The arrays along the path
//! are flattened in row-major order, so `s[i].t[j]` is element `i * t.length() + j` of `s.t`. A type's handles are
//! numbered in the order of its fields.

use crate::arena::Id;
use crate::ir::{Contents, Field, Module, Qualifiers, Types, VariableId};
use crate::lang::Type;

/// How a module's structures divide into handles and data. Each is counted once, so no question walks a type's tree.
#[derive(Default)]
pub struct Handles {
    structs: Vec<Split>,
    /// What precedes each field in its structure.
    fields: Vec<Split>,
}

#[derive(Clone, Copy, Default)]
struct Split {
    handles: u32,
    data_members: u32,
}

/// One handle of a variable.
pub struct Handle {
    /// A sampler, image, pixel-local plane or atomic counter.
    pub ty: Type,
    pub qualifiers: Qualifiers,
    /// `None` if there is no array on its path.
    pub length: Option<u32>,
}

impl Handles {
    pub fn measure(&mut self, types: &Types) {
        self.structs.clear();
        self.fields.clear();
        for (id, definition) in types.structs() {
            let mut whole = Split::default();
            let fields = &types.fields[definition.fields];
            if is_opaque(types, Type::from_struct(id)) {
                self.fields.resize(types.fields.all().len(), Split::default());
                for (id, field) in definition.fields.ids().zip(fields) {
                    self.fields[id.index()] = whole;
                    whole.handles = whole.handles.saturating_add(self.count(types, field.ty));
                    whole.data_members += u32::from(self.has_data(types, field.ty));
                }
            }
            self.structs.push(whole);
        }
    }

    /// The number of handles in a type. It saturates.
    pub fn count(&self, types: &Types, ty: Type) -> u32 {
        if !is_opaque(types, ty) {
            return 0;
        }
        types.innermost(ty).as_struct().map_or(1, |id| self.structs[id.0 as usize].handles)
    }

    /// Whether anything is left of a type without its handles.
    #[inline]
    pub fn has_data(&self, types: &Types, ty: Type) -> bool {
        !is_opaque(types, ty)
            || types.innermost(ty).as_struct().is_some_and(|id| self.structs[id.0 as usize].data_members > 0)
    }

    /// The number of handles before a field of a structure that has some.
    pub fn before(&self, field: Id<Field>) -> u32 {
        self.fields[field.index()].handles
    }

    /// The position of field `index` in what is left of a structure without its handles.
    #[inline]
    pub fn member(&self, types: &Types, ty: Type, index: u32) -> u32 {
        if !is_opaque(types, ty) {
            return index;
        }
        self.fields[types.fields_of(ty).id(index as usize).index()].data_members
    }

    /// A variable's handle number `ordinal`. `on_path` sees each field on the way to it.
    pub fn find(&self, module: &Module, id: VariableId, mut ordinal: u32, mut on_path: impl FnMut(&Field)) -> Handle {
        let types = &module.types;
        let mut handle = Handle { ty: module[id].ty, qualifiers: module[id].qualifiers, length: None };
        loop {
            if handle.ty.is_array() {
                handle.length = Some(types.element_count(handle.ty).saturating_mul(handle.length.unwrap_or(1)));
                handle.ty = types.innermost(handle.ty);
            }
            let Some(definition) = types.as_struct(handle.ty) else { return handle };
            let splits = &self.fields[definition.fields.id(0).index()..][..definition.fields.len()];
            let position = splits.partition_point(|split| split.handles <= ordinal) - 1;
            ordinal -= splits[position].handles;
            let field = &module[definition.fields.id(position)];
            on_path(field);
            handle = Handle { ty: field.ty, qualifiers: field.qualifiers, ..handle };
        }
    }

    /// Appends a handle's name, such as `lights.shadow`.
    pub fn write_name(&self, module: &Module, variable: VariableId, ordinal: u32, name: &mut String) {
        name.push_str(module.name(module[variable].name));
        self.find(module, variable, ordinal, |field| name.extend([".", module.name(field.name)]));
    }
}

/// Whether a type is or holds a handle.
#[inline]
pub fn is_opaque(types: &Types, ty: Type) -> bool {
    !ty.is_numeric() && types.contents(ty).intersects(Contents::OPAQUE)
}
