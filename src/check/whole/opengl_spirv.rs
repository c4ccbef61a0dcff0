//! What GL_ARB_gl_spirv takes from GLSL, and the numbers that it asks for, since a module has no names to look up.

use crate::check::Checker;
use crate::diagnostic::{Code, Place};
use crate::ir::{Contents, ExprKind, Storage, Variable};
use crate::lang::{BuiltinVariable, Feature, Packing, Profile};

/// How the names start that GLSL 1.30 deprecated.
const OLD_LOOKUPS: [&str; 5] = ["texture1D", "texture2D", "texture3D", "textureCube", "shadow"];

impl Checker<'_> {
    pub(super) fn check_whole_for_opengl_spirv(&mut self) {
        let version = self.dialect.version();
        if !Feature::OpenGlSpirvSource.is_in(self.dialect) {
            let message =
                format!("SPIR-V for OpenGL is made of GLSL 3.30 or ESSL 3.10 and later, and this is {version}");
            self.report(Code::UnsupportedVersion, Place::Nowhere, message);
            return;
        }
        if self.module.profile == Profile::Compatibility {
            self.report(Code::UnsupportedVersion, Place::Nowhere, "SPIR-V for OpenGL has no compatibility profile");
            return;
        }
        if self.stage.has_work_groups() {
            self.settle_local_size();
        }
        for (feature, span) in self.module.notes.unportable.clone() {
            let what = if feature == Feature::Subroutine { "subroutines" } else { "bindless handles" };
            self.report(Code::Unavailable, span, format!("SPIR-V for OpenGL has no {what}"));
        }
        self.refuse_deprecated_functions();
        for position in 0..self.module.globals.len() {
            let variable = self.module[self.module.globals[position]];
            match variable.builtin {
                Some(builtin @ (BuiltinVariable::DepthRange | BuiltinVariable::NumSamples)) => {
                    let place = self.first_use(builtin).map_or(Place::Nowhere, Place::from);
                    self.report(Code::Unavailable, place, format!("SPIR-V for OpenGL has no `{}`", builtin.spelling()));
                }
                Some(_) => {}
                None if variable.ty.is_error() || variable.span.is_empty() => {}
                None => self.check_has_numbers(&variable),
            }
        }
    }

    fn refuse_deprecated_functions(&mut self) {
        for id in self.module.exprs.ids() {
            let ExprKind::Builtin { overload, .. } = self.module[id].kind else { continue };
            let (builtin, name) = (overload.get().builtin, overload.get().builtin.spelling());
            let is_old_lookup = OLD_LOOKUPS.iter().any(|start| name.starts_with(start));
            if is_old_lookup || name.starts_with("noise") {
                let help = is_old_lookup.then(|| format!("call `{}`", builtin.modern().spelling()));
                self.report(Code::Unavailable, self.span_of(id), format!("SPIR-V for OpenGL has no `{name}`"))
                    .help_if(help);
            }
        }
    }

    fn check_has_numbers(&mut self, variable: &Variable) {
        let (types, layout, options) = (&self.module.types, variable.qualifiers.layout, &self.config.options);
        let members = &self.module[types.fields_of(types.innermost(variable.ty))];
        let is_located = layout.location.is_some()
            || members.first().is_some_and(|first| first.qualifiers.layout.location.is_some())
            || options.assign_locations;
        let (subject, word) = match variable.storage() {
            Storage::Input | Storage::Output if !is_located => ("an input or output", "location"),
            Storage::Uniform | Storage::Buffer if types.is_block(variable.ty) => {
                if matches!(layout.packing, Some(Packing::Shared | Packing::Packed)) {
                    let message = "SPIR-V for OpenGL has no layout `shared` or `packed`";
                    self.report(Code::InvalidLayout, variable.span, message).help("write `std140` or `std430`");
                }
                if layout.binding.is_some() || self.config.options.assign_bindings {
                    return;
                }
                ("a block", "binding")
            }
            Storage::Uniform if !is_located && !types.contents(variable.ty).intersects(Contents::OPAQUE) => {
                ("a uniform outside a block", "location")
            }
            _ => return,
        };
        let message = format!("in SPIR-V for OpenGL, {subject} needs `layout({word} = N)`");
        self.report_missing_layout(variable.name, variable.span, message);
    }
}
