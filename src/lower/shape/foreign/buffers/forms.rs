//! The type that a value is stored as, so that the target's own layout puts each byte where GLSL's has it.

use crate::arena::Id;
use crate::ir::block_layout::{BlockLayouts, Rules};
use crate::ir::{Field, Length, Module, StructKind, Types, VariableId};
use crate::lang::{Numeric, Scalar, StructId, Type, TypeKind};
use hashbrown::{HashMap, HashSet};

const STD140_STRIDE: u32 = 16;

/// A value of some type, in some kind of memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form {
    pub ty: Type,
    /// `None` in the memory of a work group, which nothing outside sees.
    pub rules: Option<Rules>,
    /// Whether it is an element of an array or a column of a matrix, and so has room up to the next.
    pub is_element: bool,
    pub atomicity: Atomicity,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Atomicity {
    Never,
    /// Those of its fields are atomic that an atomic function touches.
    InFields,
    Throughout,
}

impl Form {
    pub fn is_atomic(self) -> bool {
        self.atomicity == Atomicity::Throughout
    }

    pub fn is_transposed(self) -> bool {
        self.rules.is_some_and(|rules| rules.row_major) && self.ty.as_numeric().is_some_and(Numeric::is_matrix)
    }

    /// That of an element, or of a column that is stored as one.
    pub fn element(self, types: &Types) -> Form {
        Form { ty: types.indexed(self.ty).map_or(self.ty, |(element, _)| element), is_element: true, ..self }
    }

    /// The components that a vector with so many takes. No vector of narrow numbers fills the room of `std140`.
    fn room(self, scalar: Scalar, rows: u8, is_element: bool) -> u8 {
        let filling = (STD140_STRIDE / scalar.bytes().max(4)) as u8;
        let is_padded = is_element && self.rules.is_some_and(|rules| !rules.std430);
        if is_padded && rows.next_power_of_two() < filling { filling } else { rows }
    }

    fn stored_numeric(self, shape: Numeric, types: &mut Types) -> Type {
        let scalar = if shape.scalar == Scalar::Bool && self.rules.is_some() { Scalar::Uint } else { shape.scalar };
        if shape.is_matrix() {
            let (columns, rows) =
                if self.is_transposed() { (shape.rows, shape.columns) } else { (shape.columns, shape.rows) };
            return Type::from_numeric(Numeric { scalar, columns, rows: self.room(scalar, rows, true) });
        }
        let rows = self.room(scalar, shape.rows, self.is_element);
        if !self.is_atomic() || rows == 1 {
            return Type::vector(scalar, rows);
        }
        let length = if self.is_element { rows.next_power_of_two() } else { rows };
        types.array_of(Type::vector(scalar, 1), Length::Fixed(length.into()))
    }
}

/// The bytes of a field, or with the offset 0 those of a whole structure.
#[derive(Clone, Copy, PartialEq)]
pub struct Room {
    pub offset: u32,
    pub size: u32,
}

/// What a writer must know of the structures that lie in memory.
#[derive(Default)]
pub struct Layouts {
    /// By the index of the field.
    rooms: Vec<Option<Room>>,
    /// With their final padding.
    pub sizes: HashMap<Type, u32>,
    /// The fields and variables whose scalars are declared as atomic.
    pub atomics: HashSet<Holder>,
    /// The structures that lie in a uniform buffer.
    pub in_uniforms: HashSet<Type>,
}

impl Layouts {
    /// That of a field of a structure that has been laid out.
    #[inline]
    pub fn room(&self, field: Id<Field>) -> Room {
        self.rooms[field.index()].expect("a structure is laid out as a whole")
    }

    pub fn note_uniform(&mut self, types: &Types, ty: Type) {
        let ty = types.innermost(ty);
        if ty.as_struct().is_some() && self.in_uniforms.insert(ty) {
            types.fields[types.fields_of(ty)].iter().for_each(|field| self.note_uniform(types, field.ty));
        }
    }

    /// The fields of a structure that has been laid out, by their offsets.
    pub fn in_order(&self, module: &Module, id: StructId) -> Vec<(Id<Field>, Room)> {
        let mut fields: Vec<_> = module.types[id].fields.ids().map(|field| (field, self.room(field))).collect();
        fields.sort_by_key(|(_, room)| room.offset);
        fields
    }

    pub fn clear(&mut self) {
        self.rooms.clear();
        self.sizes.clear();
        self.atomics.clear();
        self.in_uniforms.clear();
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Field(Id<Field>),
    Variable(VariableId),
}

#[derive(Default)]
pub struct Forms {
    /// The fields of the source that an atomic function touches.
    pub touched: HashSet<Holder>,
    /// Each structure's size, and the rooms of its fields.
    measures: HashMap<(Type, Rules), (u32, Vec<Room>)>,
    stored_structs: HashMap<Form, Type>,
}

impl Forms {
    /// Measures the structures in a type, which must be done before any type changes.
    pub fn measure(&mut self, types: &Types, layouts: &BlockLayouts, ty: Type, rules: Rules) {
        let ty = types.innermost(ty);
        if ty.as_struct().is_none() || self.measures.contains_key(&(ty, rules)) {
            return;
        }
        let mut rooms = Vec::with_capacity(types.fields_of(ty).len());
        for placed in layouts.fields(ty, rules) {
            let field_type = types.fields[placed.field].ty;
            self.measure(types, layouts, field_type, placed.rules);
            rooms.push(Room { offset: placed.offset, size: layouts.extent(field_type, placed.rules).size });
        }
        self.measures.insert((ty, rules), (layouts.extent(ty, rules).size, rooms));
    }

    pub fn of_field(&self, module: &Module, owner: Form, id: Id<Field>) -> Form {
        let field = &module[id];
        let is_atomic = owner.atomicity != Atomicity::Never && self.touched.contains(&Holder::Field(id));
        Form {
            ty: field.ty,
            rules: owner.rules.map(|rules| rules.of_member(&field.qualifiers)),
            is_element: false,
            atomicity: if is_atomic { Atomicity::Throughout } else { owner.atomicity },
        }
    }

    /// Whether it is stored as it is computed with.
    pub fn is_plain(&mut self, module: &mut Module, layouts: &mut Layouts, form: Form) -> bool {
        let innermost = Form { ty: module.types.innermost(form.ty), ..form };
        self.stored(module, layouts, form) == form.ty && !form.is_atomic() && !innermost.is_transposed()
    }

    pub fn stored(&mut self, module: &mut Module, layouts: &mut Layouts, form: Form) -> Type {
        match form.ty.kind() {
            TypeKind::Numeric(shape) => form.stored_numeric(shape, &mut module.types),
            TypeKind::Array(id) => {
                let element = self.stored(module, layouts, form.element(&module.types));
                module.types.array_of(element, module.types[id].length)
            }
            TypeKind::Struct(_) => {
                let form = Form { is_element: false, ..form };
                let known = self.stored_structs.get(&form).copied();
                let stored = known.unwrap_or_else(|| self.stored_struct(module, layouts, form));
                *self.stored_structs.entry(form).or_insert(stored)
            }
            _ => form.ty,
        }
    }

    /// A structure serves as it is in the first layout that asks only for padding. Any other gets a twin.
    fn stored_struct(&mut self, module: &mut Module, layouts: &mut Layouts, form: Form) -> Type {
        let fields = module.types.fields_of(form.ty);
        let forms: Vec<_> = fields.ids().map(|id| self.of_field(module, form, id)).collect();
        let is_plain = forms.iter().all(|&field| self.is_plain(module, layouts, field));
        if is_plain && self.claim(module, layouts, form, form.ty) {
            return form.ty;
        }
        let stored = |(id, &form): (Id<Field>, &Form)| Field { ty: self.stored(module, layouts, form), ..module[id] };
        let twin_fields: Vec<_> = fields.ids().zip(&forms).map(stored).collect();
        let twin_fields = module.types.fields.add_list(twin_fields);
        let atomics = twin_fields.ids().zip(&forms).filter(|(_, form)| form.is_atomic());
        layouts.atomics.extend(atomics.map(|(id, _)| Holder::Field(id)));
        let Some(&original) = module.types.as_struct(form.ty) else { return form.ty };
        let name = module.names.add(&format!("Stored{}", module.name(original.name)));
        let twin = module.types.add_struct(name, StructKind::Local, twin_fields, original.span);
        self.claim(module, layouts, form, twin);
        twin
    }

    /// Gives `stored` the layout of a structure or block, unless it has another.
    pub fn claim(&self, module: &Module, layouts: &mut Layouts, form: Form, stored: Type) -> bool {
        let Some((size, rooms)) = form.rules.and_then(|rules| self.measures.get(&(form.ty, rules))) else {
            return true;
        };
        let mut fields = module.types.fields_of(stored).ids().zip(rooms.iter().copied());
        match layouts.sizes.get(&stored) {
            Some(known) => known == size && fields.all(|(id, room)| layouts.room(id) == room),
            None => {
                layouts.sizes.insert(stored, *size);
                layouts.rooms.resize(module.types.fields.all().len(), None);
                fields.for_each(|(id, room)| layouts.rooms[id.index()] = Some(room));
                true
            }
        }
    }
}
