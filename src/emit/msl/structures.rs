//! Structures: those of the source, those in buffers with their padding, and those of inputs and outputs.

use super::{Msl, Writer};
use crate::arena::Id;
use crate::ir::{Field, Length, Qualifiers, Storage};
use crate::lang::{BuiltinVariable, DepthLayout, Interpolation, Sampling, Stage, StructId, Type};
use crate::lower::shape::foreign::Holder;
use crate::target::Supply;
use crate::target::msl::MSL;
use hashbrown::HashSet;

impl Writer<'_, Msl<'_>> {
    pub(super) fn structures(&mut self) {
        let (module, record) = (self.module, self.language.record);
        let input = module.globals.first().map(|&id| &module[id]).filter(|first| first.storage() == Storage::Input);
        let type_names: HashSet<_> = module.types.structs().map(|(_, definition)| definition.name).collect();
        for id in self.declared_structs() {
            let (ty, fields) = (Type::from_struct(id), module.types[id].fields);
            self.language.hides_a_type = module[fields].iter().any(|field| type_names.contains(&field.name));
            self.text.push("\nstruct ");
            self.name_struct(id);
            self.text.push(" {\n");
            if record.layouts.sizes.contains_key(&ty) {
                for (field, _) in record.layouts.in_order(module, id) {
                    self.padding(record.msl.gaps.get(&field));
                    self.field(id, field);
                }
                self.padding(record.msl.tails.get(&ty));
            } else if module[module.entry_point()].result == ty {
                fields.ids().for_each(|field| self.port(id, field, true));
            } else if input.is_some_and(|input| input.ty == ty) {
                fields.ids().for_each(|field| self.port(id, field, false));
            } else {
                fields.ids().for_each(|field| self.field(id, field));
            }
            self.text.push("};\n");
        }
        self.language.hides_a_type = false;
    }

    fn padding(&mut self, bytes: Option<&u32>) {
        if let Some(&bytes) = bytes {
            self.text.push("    char ");
            self.name_own("padding");
            self.numbered_piece("[", bytes, "];\n");
        }
    }

    pub(super) fn numbered_piece(&mut self, before: &str, number: u32, after: &str) {
        self.text.push(before);
        self.text.number(number);
        self.text.push(after);
    }

    /// A C array at the end of a structure may be indexed beyond its length.
    fn field(&mut self, owner: StructId, id: Id<Field>) {
        let (ty, record) = (self.module[id].ty, self.language.record);
        let open_end = self.module.types.as_array(ty).filter(|array| array.length == Length::Runtime);
        self.text.indent(1);
        self.text.push_if(record.msl.packed.contains(&id), "packed_");
        self.stored_type(
            open_end.map_or(ty, |array| array.element),
            record.layouts.atomics.contains(&Holder::Field(id)),
        );
        self.text.push(" ");
        self.name_field(owner, id);
        self.text.push(if open_end.is_some() { "[1];\n" } else { ";\n" });
    }

    fn port(&mut self, owner: StructId, id: Id<Field>, is_output: bool) {
        let (Field { ty, qualifiers, builtin, .. }, stage) = (&self.module[id], self.module.stage);
        let is_interpolant = self.language.record.msl.interpolants.contains(&id);
        self.text.push(if is_interpolant { "    interpolant<" } else { "    " });
        self.type_name(self.module.types.innermost(*ty));
        self.text.push(match qualifiers.interpolation {
            _ if !is_interpolant => " ",
            Some(Interpolation::NoPerspective) => ", interpolation::no_perspective> ",
            _ => ", interpolation::perspective> ",
        });
        self.name_field(owner, id);
        self.text.push(" [[");
        let location = qualifiers.layout.location.unwrap_or(0);
        match (builtin, stage, is_output) {
            (Some(builtin), ..) => self.builtin_output(*builtin, qualifiers),
            (None, Stage::Vertex, false) => self.numbered_piece("attribute(", location, ")"),
            (None, Stage::Fragment, true) => self.numbered_piece(
                "color(",
                location,
                if qualifiers.layout.index.is_some() { "), index(1)" } else { ")" },
            ),
            (None, ..) => self.numbered_piece("user(locn", location, ")"),
        }
        if stage == Stage::Fragment && !is_output && !is_interpolant {
            self.text.push(interpolation(qualifiers));
        }
        match ty.is_array() {
            true => self.numbered_piece("]] [", self.module.types.element_count(*ty), "];\n"),
            false => self.text.push("]];\n"),
        }
    }

    fn builtin_output(&mut self, builtin: BuiltinVariable, qualifiers: &Qualifiers) {
        let Supply::Port(attribute) = (MSL.variable)(builtin, self.module.stage) else { return };
        self.text.push(attribute);
        self.text.push(match (attribute, self.module.layout.depth) {
            ("position", _) if qualifiers.is_invariant() => ", invariant",
            ("depth", Some(DepthLayout::Greater)) => "(greater)",
            ("depth", Some(DepthLayout::Less)) => "(less)",
            ("depth", _) => "(any)",
            _ => "",
        });
    }
}

fn interpolation(qualifiers: &Qualifiers) -> &'static str {
    match (qualifiers.interpolation, qualifiers.sampling) {
        (Some(Interpolation::Flat), _) => ", flat",
        (Some(Interpolation::NoPerspective), None) => ", center_no_perspective",
        (Some(Interpolation::NoPerspective), Some(Sampling::Centroid)) => ", centroid_no_perspective",
        (Some(Interpolation::NoPerspective), Some(Sampling::Sample)) => ", sample_no_perspective",
        (_, None) => "",
        (_, Some(Sampling::Centroid)) => ", centroid_perspective",
        (_, Some(Sampling::Sample)) => ", sample_perspective",
    }
}
