//! Built-in variables, found by the SPIR-V column of `builtins/variables.txt`, read backwards.
//!
//! SPIR-V has each as a variable or as a member of a block, with or without a sign. GLSL has one form of each.

use super::blocks::Line;
use super::qualifiers::Layout;
use crate::lang::{
    BuiltinVariable, Dialect, Element, Extension, Gate, Profile, QualifierWord, Stage, VariableForm, Version,
};
use crate::read::binary::notes::Subject;
use crate::read::binary::shapes::Shape;
use crate::read::binary::words::Id;
use crate::read::code::places::{Form, Place, Step};
use crate::read::code::values::{Traits, Value};
use crate::read::text::{put, text};
use crate::read::{Reader, Result};
use spirv::{BuiltIn, Decoration, StorageClass};

include!(concat!(env!("OUT_DIR"), "/spirv_builtins.rs"));

const DIALECT: Dialect = Dialect::new(Version::Gl460, Profile::Vulkan);

/// A built-in that the code mentions.
#[derive(Clone, Copy)]
pub struct Used {
    variable: BuiltinVariable,
    subject: Subject,
    root: Id,
    ty: Id,
    class: StorageClass,
}

impl Reader<'_> {
    fn builtin_of(&self, subject: Subject) -> Option<BuiltIn> {
        self.module.decoration(subject, Decoration::BuiltIn).and_then(BuiltIn::from_u32)
    }

    /// The array of blocks that has the built-in, or all those of a block, in this stage.
    fn vertex_array(&self, place: &Place, subject: Subject) -> Result<Option<&'static str>> {
        use BuiltIn::*;
        let first = Subject::member(self.innermost(place.ty)?, 0);
        let is_of_vertex = match self.builtin_of(subject).or(self.builtin_of(first)) {
            Some(Position | PointSize | ClipDistance | CullDistance) => true,
            Some(PrimitiveId | Layer | ViewportIndex | CullPrimitiveEXT | PrimitiveShadingRateKHR)
                if self.stage == Stage::Mesh =>
            {
                false
            }
            _ => return Ok(None),
        };
        Ok(match (self.stage, place.class) {
            _ if !self.is_sized_by_stage(place.root, place.class) || !place.path.text.is_empty() => None,
            (Stage::Mesh, _) => Some(if is_of_vertex { "gl_MeshVerticesEXT" } else { "gl_MeshPrimitivesEXT" }),
            (_, StorageClass::Input) => Some("gl_in"),
            _ => Some("gl_out"),
        })
    }

    /// A vertex of an array, or a member of a block. `None` for a part of the built-in itself.
    pub(in crate::read) fn builtin_part(
        &mut self,
        place: Place,
        subject: Subject,
        step: Step,
    ) -> Result<Option<Place>> {
        Ok(match (self.shape(place.ty)?, self.vertex_array(&place, subject)?, step) {
            (Shape::Array { element, .. }, Some(array), _) => {
                let array = Value::atom(text!(self, array), Traits::empty());
                Some(Place { path: self.indexed(array, step), ty: element, ..place })
            }
            (Shape::Struct(members), _, Step::Fixed(member)) if (member as usize) < members.len() => {
                let form = Form::Builtin(Subject::member(place.ty, member as usize));
                Some(Place { ty: members[member as usize], form, ..place })
            }
            _ => None,
        })
    }

    /// The place with the built-in's name, unless it is still a block or an array of vertices.
    pub(in crate::read) fn named_builtin(&mut self, place: Place, subject: Subject) -> Result<Place> {
        if self.vertex_array(&place, subject)?.is_some() || matches!(self.shape(place.ty)?, Shape::Struct(_)) {
            return Ok(place);
        }
        let Some(builtin) = self.builtin_of(subject) else {
            return self.lack("a block with both built-in members and others");
        };
        let Some(form) = self.form_of(builtin, &place) else {
            return self.refuse(format!(
                "the built-in `{builtin:?}` is not supported in a {} shader",
                self.stage.description()
            ));
        };
        if !self.builtins.iter().any(|used| (used.variable, used.class) == (form.variable, place.class)) {
            self.builtins.push(Used {
                variable: form.variable,
                subject,
                root: place.root,
                ty: place.ty,
                class: place.class,
            });
        }
        let gate = form.gate.get();
        if let Some(extension) = gate.extensions_in(DIALECT).iter().next().filter(|_| !gate.core.has(DIALECT)) {
            // Vulkan GLSL has one extension for the two of GLSL ES.
            if !self.has_opened(gate) {
                let name = extension.spelling().replace("shading_rate_primitive", "shading_rate");
                self.require(Extension::from_spelling(&name).unwrap_or(extension).spelling());
            }
        }
        let text =
            text!(self, place.path.text, if place.path.text.is_empty() { "" } else { "." }, form.variable.spelling());
        let (own, Element::Plain(ty)) = (self.numeric(self.innermost(place.ty)?)?, form.element) else {
            return Ok(place);
        };
        let is_array = matches!(self.shape(place.ty)?, Shape::Array { .. });
        let traits = if builtin == BuiltIn::HelperInvocation { Traits::READS } else { place.path.traits };
        let form = ty.scalar().filter(|&scalar| scalar != own.scalar || is_array).map_or(Form::Plain, Form::Retyped);
        Ok(Place { path: Value::atom(text, traits), form, ..place })
    }

    /// The form that needs no extension, or else one that the capabilities have opened, or else the newest.
    fn form_of(&self, builtin: BuiltIn, place: &Place) -> Option<&'static VariableForm> {
        let is_member = !place.path.text.is_empty();
        let direction = if place.class == StorageClass::Input { QualifierWord::In } else { QualifierWord::Out };
        let fits = |form: &&VariableForm| {
            let gate = form.gate.get();
            is_member || gate.exists_in(DIALECT) && gate.stages.has(self.stage) && form.qualifiers.contains(&direction)
        };
        // The stages of a ray have the instance under the name that OpenGL gives it.
        let builtin = if builtin == BuiltIn::InstanceId { BuiltIn::InstanceIndex } else { builtin };
        let forms = variables_of(builtin).iter().flat_map(|variable| variable.forms()).filter(fits);
        forms.min_by_key(|form| {
            let gate = form.gate.get();
            let is_early = gate.extensions.iter().all(|it| matches!(&it.spelling()[..6], "GL_ARB" | "GL_OVR"));
            let is_misnamed = form.variable == BuiltinVariable::PrimitiveIDIn && is_member;
            (!gate.core.has(DIALECT), !self.has_opened(gate), is_early, is_misnamed)
        })
    }

    fn has_opened(&self, gate: &Gate) -> bool {
        gate.extensions.iter().any(|extension| self.extensions.contains(&extension.spelling()))
    }

    /// `gl_PerVertex` is declared again where a member has a length or is captured.
    pub(in crate::read) fn redeclare_builtins(&mut self) -> Result<()> {
        for class in [StorageClass::Input, StorageClass::Output] {
            let is_member = |used: &&Used| used.class == class && BuiltinVariable::PER_VERTEX.contains(&used.variable);
            let mut members: Vec<Used> = self.builtins.iter().filter(is_member).copied().collect();
            members.sort_by_key(|used| BuiltinVariable::PER_VERTEX.iter().position(|&member| member == used.variable));
            let mut lines = Vec::new();
            for used in &members {
                let ((layout, words), name) =
                    (self.port_qualifiers(used.subject), text!(self, used.variable.spelling()));
                lines.push(Line { layout, words, declaration: self.declaration(used.ty, name)? });
            }
            let says_more = |line: &Line| {
                !line.declaration.dimensions.is_empty()
                    || !line.layout.is_empty()
                    || line.words.has(Decoration::Invariant)
            };
            if lines.iter().any(says_more) {
                self.redeclare_block(members[0], lines);
            }
        }
        Ok(())
    }

    fn redeclare_block(&mut self, first: Used, lines: Vec<Line>) {
        let (block, instance) = match (self.stage, first.class) {
            (Stage::Fragment, _) => {
                return lines
                    .iter()
                    .for_each(|line| put!(self.declarations, line.words, "in ", line.declaration, ";\n"));
            }
            (Stage::Mesh, _) => ("out gl_MeshPerVertexEXT", " gl_MeshVerticesEXT[]"),
            (_, StorageClass::Input) => ("in gl_PerVertex", " gl_in[]"),
            (Stage::TessControl, _) => ("out gl_PerVertex", " gl_out[]"),
            _ => ("out gl_PerVertex", ""),
        };
        let is_whole = first.subject == first.root.into();
        let layout = if is_whole { Layout::default() } else { self.port_qualifiers(first.root.into()).0 };
        put!(self.declarations, layout, block, " {\n", &lines, "}", instance, ";\n");
    }
}
