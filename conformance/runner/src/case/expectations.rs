//! Makes a whole program of statements with `EXPECT`s, which draws the line of the first that fails.

use super::ShaderText;
use crate::judge::Judge;
use crate::scene::{Draw, PICTURE_IMAGE, SIDE};
use anyhow::{Result, bail};
use chamfer::Stage;

/// No compiler can fold what depends on these.
const UNIFORMS: [(&str, &str, f64); 6] = [
    ("int", "zero", 0.0),
    ("int", "one", 1.0),
    ("int", "two", 2.0),
    ("float", "unit", 1.0),
    ("bool", "yes", 1.0),
    ("bool", "no", 0.0),
];

const PRELUDE: &str = "
vec4 verdict = vec4(0.0);
void expect(bool holds, int line) {
    verdict.g += 1.0;
    if (!holds && verdict.r == 0.0) verdict.r = float(line);
}
#define EXPECT(condition) expect((condition), __LINE__)
";

pub fn add_uniforms(draw: &mut Draw) {
    UNIFORMS.iter().for_each(|&(_, name, value)| draw.uniforms.set(name, [value]));
}

pub struct Test<'a> {
    pub is_es100: bool,
    /// The stage that runs the statements.
    pub stage: Stage,
    pub globals: &'a str,
    pub main: &'a str,
}

impl Test<'_> {
    pub fn program(&self, header: impl Fn(Stage) -> String) -> Result<(Vec<ShaderText>, Judge)> {
        let (attribute, output, input, target, color) = match self.is_es100 {
            true => ("attribute vec4 position;", "varying", "varying", "", "gl_FragColor"),
            false => ("in vec4 position;", "flat out", "flat in", "out vec4 drawn;", "drawn"),
        };
        let mut test: String = UNIFORMS.iter().map(|(ty, name, _)| format!("uniform {ty} {name};\n")).collect();
        test += &format!("{PRELUDE}{}\nvoid test() {{\n{}\n}}\n", self.globals, self.main);
        let shader = |stage, declarations: &str, main: &str| ShaderText {
            stage,
            source: format!("{}{declarations}\nvoid main() {{ {main} }}\n", header(stage)),
        };
        let shaders = match self.stage {
            Stage::Vertex => vec![
                shader(
                    Stage::Vertex,
                    &format!("{test}{attribute} {output} vec4 carried;"),
                    "test(); carried = verdict; gl_Position = position;",
                ),
                shader(
                    Stage::Fragment,
                    &format!("{input} vec4 carried; {target}"),
                    &format!("{color} = floor(carried + 0.5);"),
                ),
            ],
            Stage::Fragment => vec![
                shader(Stage::Fragment, &format!("{test}{target}"), &format!("test(); {color} = verdict;")),
                shader(Stage::Vertex, attribute, "gl_Position = position;"),
            ],
            Stage::Compute => vec![shader(
                Stage::Compute,
                &format!(
                    "layout(local_size_x = {SIDE}, local_size_y = {SIDE}) in;\n{test}\
                     layout(rgba32f, binding = 0) writeonly uniform highp image2D {PICTURE_IMAGE};"
                ),
                &format!("test(); imageStore({PICTURE_IMAGE}, ivec2(gl_LocalInvocationID.xy), verdict);"),
            )],
            _ => bail!("`main` runs in a vertex, fragment or compute shader"),
        };
        let judge = Judge::Expectations(shaders[0].source.clone());
        Ok((shaders, judge))
    }
}
