//! `chamfer translate`.

use super::output::{Contents, Product, language_of};
use super::session::{Common, Session};
use super::target::TargetArguments;
use crate::assembly::disassemble;
use crate::terminal::say;
use chamfer::project::Input;
use chamfer::{Shader, Spec, Translation};
use clap::Args;
use std::collections::BTreeSet;
use std::io;
use std::process::ExitCode;

#[derive(Args)]
pub struct Translate {
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    target: TargetArguments,
}

impl Translate {
    pub fn run(mut self) -> io::Result<ExitCode> {
        self.target.default_to(self.common.output().and_then(language_of));
        let mut unused: BTreeSet<&str> = self.target.chosen_names().collect();
        let code = self.common.run(|session| {
            for mut inputs in session.programs_for(&self.target, self.target.is_beyond_opengl())? {
                let is_module = inputs.iter().all(|input| input.unit.entry_point().is_some());
                let target = self.target.settled(is_module)?;
                inputs.iter_mut().try_for_each(|input| target.apply(input, session.project))?;
                let Some(shaders) = session.check(&inputs) else { continue };
                let keeps_text = is_module && target.wants_plain_vulkan();
                if keeps_text || target.minifies_as_written() {
                    session.link(&inputs.iter().zip(&shaders).collect::<Vec<_>>());
                    inputs
                        .iter()
                        .for_each(|input| if keeps_text { keep(session, input) } else { minify(session, input) });
                    continue;
                }
                for (input, translation) in translate(session, &inputs, &shaders, &mut unused) {
                    session.products.push(product(&target, input, translation)?);
                }
            }
            Ok(())
        })?;
        if code == ExitCode::SUCCESS {
            for name in unused {
                say(&format!("warning: no shader uses `{name}`, so its number was not given"));
            }
        }
        Ok(code)
    }
}

fn product(target: &TargetArguments, input: &Input, translation: Translation) -> io::Result<Product> {
    Ok(match translation.spirv() {
        Some(words) if target.wants_assembly() => {
            Product::new(input, ".spvasm", Contents::Text(disassemble(words)?, ";"))
        }
        Some(words) => {
            Product::new(input, ".spv", Contents::Binary(words.iter().flat_map(|it| it.to_le_bytes()).collect()))
        }
        None => Product::new(
            input,
            &target.text_suffix(),
            Contents::Text(translation.into_text().unwrap_or_default(), "//"),
        ),
    })
}

/// The reader's own text is the nearest to a module.
fn keep(session: &mut Session, input: &Input) {
    session.products.push(Product::new(input, "", Contents::Text(input.unit.text().to_owned(), "//")));
}

fn minify(session: &mut Session, input: &Input) {
    match chamfer::minify::shader(session.project, input, &mut session.compiler) {
        Ok(minified) => {
            if let Some(reason) = minified.stripped_because {
                let name = session.disk.name_of(input.unit.path());
                let hint = if session.compiler.config().spec == Spec::Vulkan { "" } else { "; see --settle-macros" };
                say(&format!("note: {name} keeps its directives and names, since {reason}{hint}"));
            }
            session.products.push(Product::new(input, "", Contents::Text(minified.text, "//")));
        }
        Err(problem) => session.refuse(&problem),
    }
}

/// Takes the names that the program has out of `unused`.
fn translate<'i, 'p>(
    session: &mut Session,
    inputs: &'i [Input<'p>],
    shaders: &[Shader],
    unused: &mut BTreeSet<&str>,
) -> Vec<(&'i Input<'p>, Translation)> {
    let compiled: Vec<_> = inputs.iter().zip(shaders).collect();
    let program = session.link(&compiled);
    let translations = session.translate(&compiled, program.as_ref());
    for binding in translations.iter().flat_map(Translation::bindings) {
        unused.remove(binding.name());
    }
    if !unused.is_empty()
        && !translations.is_empty()
        && let Some(layout) = session.vulkan_layout(&compiled, program.as_ref())
    {
        let variables = [&layout.inputs, &layout.varyings, &layout.outputs].into_iter().flatten().map(|it| &it.name);
        for name in variables.chain(layout.descriptors.iter().map(|it| &it.name)) {
            unused.remove(name.as_str());
        }
    }
    let with_input = |translation: Translation| {
        let &(input, shader) = compiled.iter().find(|(input, _)| input.stage == translation.stage())?;
        session.report(&[(input, shader)], translation.warnings());
        Some((input, translation))
    };
    translations.into_iter().filter_map(with_input).collect()
}
