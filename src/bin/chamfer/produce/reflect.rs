//! `chamfer reflect`.

use super::output::Product;
use super::session::{Common, Session};
use super::table;
use super::target::TargetArguments;
use crate::terminal;
use chamfer::project::{Input, Problem};
use chamfer::{Shader, Spec};
use clap::{Args, ValueEnum};
use serde::Serialize;
use serde_json::Value;
use std::io;
use std::process::ExitCode;

#[derive(Args)]
pub struct Reflect {
    /// How to print it
    #[arg(long, default_value = "table")]
    format: Format,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    target: TargetArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Table,
    Json,
}

/// Only the part for the chosen format is filled in.
#[derive(Default, Serialize)]
struct Listing {
    shaders: Vec<Value>,
    programs: Vec<Value>,
    #[serde(skip)]
    tables: Vec<String>,
}

impl Reflect {
    pub fn run(self) -> io::Result<ExitCode> {
        self.common.run(|session| {
            let mut listing = Listing::default();
            let prefers_vulkan = self.target.settled(true)?.is_beyond_opengl();
            for mut inputs in session.programs_for(&self.target, prefers_vulkan)? {
                let target = self.target.settled(inputs.iter().all(|input| input.config.spec == Spec::Vulkan))?;
                inputs.iter_mut().try_for_each(|input| target.apply(input, session.project))?;
                if let Some(shaders) = session.check(&inputs) {
                    self.list(session, &target, &inputs.iter().zip(&shaders).collect::<Vec<_>>(), &mut listing)?;
                }
            }
            session.products.push(match self.format {
                Format::Table => Product::only("reflection.txt", listing.tables.join("\n")),
                Format::Json => Product::only("reflection.json", terminal::json(&listing)?),
            });
            Ok(())
        })
    }

    fn list(
        &self,
        session: &mut Session,
        target: &TargetArguments,
        compiled: &[(&Input, &Shader)],
        listing: &mut Listing,
    ) -> io::Result<()> {
        let names: Vec<String> = compiled.iter().map(|(input, _)| session.disk.name_of(input.unit.path())).collect();
        let program = session.link(compiled);
        let layout =
            if !target.target().is_for_vulkan() { None } else { session.vulkan_layout(compiled, program.as_ref()) };
        let translations =
            if target.has_bindings() { session.translate(compiled, program.as_ref()) } else { Vec::new() };
        for (&(input, shader), name) in compiled.iter().zip(&names) {
            let bindings = translations.iter().find(|it| it.stage() == shader.stage()).map(|it| it.bindings());
            match session.compiler.reflect(shader) {
                Err(error) => session.refuse(&Problem::new(input.unit.path(), error.to_string())),
                Ok(reflection) if self.format == Format::Json => {
                    let mut fields = serde_json::to_value(&reflection)?;
                    (fields["file"], fields["line"]) = (name.clone().into(), input.unit.place(0..0).line.into());
                    if let Some(bindings) = bindings {
                        fields["bindings"] = serde_json::to_value(bindings)?;
                    }
                    listing.shaders.push(fields);
                }
                Ok(reflection) => {
                    let heading = format!("{name}: {} shader, {}", shader.stage().description(), shader.version());
                    listing.add_table(&heading, table::shader(&reflection));
                    if let Some(bindings) = bindings {
                        listing.add_table(&format!("{name}: what to bind"), table::bindings(bindings));
                    }
                }
            }
        }
        if self.format == Format::Table {
            let names = names.join(" + ");
            if let Some(program) = &program {
                listing.add_table(&format!("{names}: active in the program"), table::program(program));
            }
            if let Some(layout) = &layout {
                listing.add_table(&format!("{names}: in Vulkan"), table::vulkan(layout));
            }
            return Ok(());
        }
        if let Some(program) = &program {
            let mut fields = serde_json::to_value(program)?;
            fields["files"] = names.into();
            listing.programs.push(fields);
        }
        let owner = if program.is_some() { listing.programs.last_mut() } else { listing.shaders.last_mut() };
        if let (Some(layout), Some(owner)) = (layout, owner) {
            owner["vulkan"] = serde_json::to_value(layout)?;
        }
        Ok(())
    }
}

impl Listing {
    fn add_table(&mut self, heading: &str, table: String) {
        self.tables.push(format!("{}\n{table}", terminal::heading(heading)));
    }
}
