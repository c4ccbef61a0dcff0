//! What three.js puts before a `ShaderMaterial`, and how to tell one.

use super::{Engine, Subject, default_define};
use crate::lang::Stage;
use crate::project::Project;
use crate::project::files::folder_of;
use crate::project::names::Naming;
use crate::project::survey::{Surveys, Uses};
use std::path::Path;

/// three.js includes it in the fragment shader of every `ShaderMaterial`.
pub const COLOR_CHUNK: &str = "colorspace_pars_fragment";

/// What a `ShaderMaterial` uses without declaring it, and a `RawShaderMaterial` must declare.
const VERTEX_NAMES: &[&str] = &[
    "modelMatrix",
    "modelViewMatrix",
    "projectionMatrix",
    "viewMatrix",
    "normalMatrix",
    "cameraPosition",
    "isOrthographic",
    "instanceMatrix",
    "position",
    "normal",
    "uv",
];
const FRAGMENT_NAMES: &[&str] =
    &["viewMatrix", "cameraPosition", "isOrthographic", "pc_fragColor", "linearToOutputTexel"];

/// The renderer writes the scene's numbers in their place. One of each light lets the most text through.
const COUNTS: &[(&str, u32)] = &[
    ("NUM_DIR_LIGHTS", 1),
    ("NUM_POINT_LIGHTS", 1),
    ("NUM_SPOT_LIGHTS", 1),
    ("NUM_HEMI_LIGHTS", 1),
    ("NUM_SUN_LIGHTS", 0),
    ("NUM_RECT_AREA_LIGHTS", 0),
    ("NUM_SPOT_LIGHT_MAPS", 0),
    ("NUM_SPOT_LIGHT_COORDS", 0),
    ("NUM_DIR_LIGHT_SHADOWS", 0),
    ("NUM_POINT_LIGHT_SHADOWS", 0),
    ("NUM_SPOT_LIGHT_SHADOWS", 0),
    ("NUM_SPOT_LIGHT_SHADOWS_WITH_MAPS", 0),
    ("NUM_SUN_LIGHT_SHADOWS", 0),
    ("NUM_LIGHT_PROBE_GRIDS", 0),
    ("NUM_CLIPPING_PLANES", 0),
    ("UNION_CLIPPING_PLANES", 0),
];

/// What a material or its mesh switches on, which the shader shows only by using the name.
const IMPLIED_DEFINES: &[(&str, &str)] = &[
    ("instanceMatrix", "USE_INSTANCING"),
    ("instanceColor", "USE_INSTANCING_COLOR"),
    ("color", "USE_COLOR"),
    ("tangent", "USE_TANGENT"),
    ("skinIndex", "USE_SKINNING"),
    ("uv1", "USE_UV1"),
    ("uv2", "USE_UV2"),
    ("uv3", "USE_UV3"),
];

impl Project<'_> {
    pub(super) fn three_material(&self, subject: Subject) -> Engine {
        let Subject { unit, stage, settings } = subject;
        let folder = folder_of(unit.path());
        if self.written_version(unit, settings).is_some() || self.store.three(folder).is_none() {
            return Engine::None;
        }
        let engine = self.material_by_words(subject);
        // A fragment shader need not use any of the names. Without a precision, though, it cannot stand alone.
        if engine != Engine::None
            || stage != Stage::Fragment
            || self.reach(unit, settings).surveys().mentions("precision")
        {
            return engine;
        }
        let names_vertex = |naming: &Naming| naming.stated.or(naming.mentioned) == Some(Stage::Vertex);
        let has_material = |path: &Path| {
            let units = self.store.units(path).ok().flatten().unwrap_or_default();
            let mut shaders = units.iter().filter(|unit| names_vertex(&unit.naming));
            shaders
                .any(|unit| self.material_by_words(Subject { unit, stage: Stage::Vertex, settings }) == Engine::Three)
        };
        let (known, file) = (&self.store.holds_material, unit.file());
        let is_beside_material = known
            .get(file.path(), || file.text().contains("ShaderMaterial") || has_material(file.path()))
            || known.get(folder, || {
                self.store.list(folder).iter().any(|path| names_vertex(&Naming::of_file(path)) && has_material(path))
            });
        if is_beside_material { Engine::Three } else { Engine::None }
    }

    fn material_by_words(&self, Subject { unit, stage, settings }: Subject) -> Engine {
        let reach = self.reach(unit, settings);
        let surveys = reach.surveys();
        let names = if stage == Stage::Vertex { VERTEX_NAMES } else { FRAGMENT_NAMES };
        let relied_on = names.iter().filter(|name| is_undeclared(&surveys, name)).count();
        let declared = names.iter().filter(|name| surveys.uses(name).contains(Uses::INTERFACE)).count()
            + surveys.bracketed().filter(|&name| name == COLOR_CHUNK).count();
        if relied_on > 0 && relied_on >= declared {
            Engine::Three
        } else if declared > 0 {
            Engine::RawThree
        } else if surveys.bracketed().any(|name| self.is_three_chunk(unit.path(), name)) {
            Engine::Three
        } else {
            Engine::None
        }
    }
}

fn is_undeclared(surveys: &Surveys, name: &str) -> bool {
    surveys.mentions(name) && !surveys.uses(name).contains(Uses::DECLARED)
}

/// Whether the material must have been given `glslVersion: GLSL3`.
pub fn is_essl3(surveys: &Surveys) -> bool {
    ["in", "out"].iter().any(|word| surveys.uses(word).contains(Uses::GLOBAL))
}

pub fn prelude(stage: Stage, surveys: &Surveys, has_color_chunk: bool) -> String {
    let mut text: String = COUNTS.iter().map(|&(name, count)| default_define(name, count)).collect();
    text += include_str!("three_common.txt");
    if stage == Stage::Vertex {
        let implied = IMPLIED_DEFINES.iter().filter(|(name, _)| is_undeclared(surveys, name));
        // A shader that tests the define itself is right with and without it.
        text.extend(
            implied.filter(|(_, define)| !surveys.mentions(define)).map(|(_, define)| default_define(define, 1)),
        );
        return text + include_str!("three_vertex.txt");
    }
    let declares_output = surveys.uses("out").contains(Uses::GLOBAL);
    if !declares_output || is_undeclared(surveys, "gl_FragColor") || is_undeclared(surveys, "pc_fragColor") {
        text += "layout(location = 0) out highp vec4 pc_fragColor;\n#define gl_FragColor pc_fragColor\n";
    }
    if has_color_chunk {
        text += &format!("#include <{COLOR_CHUNK}>\n");
    }
    text + include_str!("three_fragment.txt")
}

/// three.js unrolls the loops between two pragmas, and in them `i` may index samplers. This makes each look like its
/// first turn, which will do for a check. Every offset stays.
pub fn unroll_first_turn(text: &str) -> Option<String> {
    const START: &str = "#pragma unroll_loop_start";
    const END: &str = "#pragma unroll_loop_end";
    const INDEX: &str = "UNROLLED_LOOP_INDEX";
    let mut pieces = text.split(START);
    let mut unrolled = pieces.next().filter(|first| first.len() < text.len())?.to_owned();
    for piece in pieces {
        let Some((body, rest)) = piece.split_once(END) else {
            unrolled.extend([START, piece]);
            continue;
        };
        let body =
            body.replace("[ i ]", "[ 0 ]").replace("[i]", "[0]").replace(INDEX, &format!("{:1$}", 0, INDEX.len()));
        unrolled.extend([&" ".repeat(START.len()), &body, &" ".repeat(END.len()), rest]);
    }
    Some(unrolled)
}
