//! What these commands share: they see files as `check` does, report on standard error, and write only if all went well.

use super::output::{self, Product};
use super::target::TargetArguments;
use crate::disk::Disk;
use crate::modules::ModuleArguments;
use crate::search::{module_hint, search};
use crate::sources::Sources;
use crate::terminal::{Colors, FAILED, HAS_ERRORS, counted, say, show};
use crate::threads::Threads;
use chamfer::lint::Level;
use chamfer::project::{Input, ModuleEntry, Problem, Project, Unit, findings};
use chamfer::vulkan::VulkanLayout;
use chamfer::{Compiler, Config, Diagnostic, Program, Shader, ShaderFiles, Spec, Style};
use clap::Args;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

#[derive(Args)]
pub struct Common {
    /// Files, SPIR-V modules and folders; `-` is standard input. A vertex and a fragment file are linked
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The file to write, or for several results the folder [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The variant of chamfer.toml whose defines to use
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    #[command(flatten)]
    colors: Colors,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    modules: ModuleArguments,
}

pub struct Session<'a> {
    pub disk: &'a Disk,
    pub project: &'a Project<'a>,
    pub compiler: Compiler,
    pub products: Vec<Product>,
    programs: Vec<Vec<Arc<Unit>>>,
    modules: &'a [ModuleEntry],
    /// The shaders of the modules, which were checked as they were read.
    read: HashMap<*const Unit, Shader>,
    variant: Option<&'a str>,
    style: Style,
    /// What has been reported, since a chunk's mistake comes up in each shader that includes it.
    told: HashSet<String>,
    exit_code: u8,
}

impl Common {
    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Lets `produce` fill in the session's products, and writes them.
    pub fn run(&self, produce: impl FnOnce(&mut Session) -> io::Result<()>) -> io::Result<ExitCode> {
        let mut opened = self.sources.open(&self.paths)?;
        let modules = self.modules.take_from(&mut opened)?;
        let (project, found) = search(&opened.disk, &opened.settings, &opened.paths);
        let mut plan = project.plan(&found.files, &mut Threads::new());
        let given: HashSet<&Path> =
            found.files.iter().chain(modules.iter().map(|it| &it.path)).map(PathBuf::as_path).collect();
        keep_what_is_asked_for(&mut plan.programs, &given);
        let is_known = |unit: &Arc<Unit>| !unit.is_interpolated();
        let interpolated = plan.programs.iter().flatten().chain(&plan.chunks).filter(|unit| !is_known(unit)).count();
        plan.programs
            .iter_mut()
            .chain([&mut plan.chunks, &mut plan.stageless])
            .for_each(|units| units.retain(is_known));
        plan.programs.retain(|units| !units.is_empty());
        // A chunk is taken only if it is what the user has named.
        let has_shaders = !plan.programs.is_empty();
        plan.chunks.retain(|chunk| found.folders.is_empty() && !(has_shaders && chunk.is_embedded()));
        plan.programs.extend(plan.chunks.into_iter().map(|chunk| vec![chunk]));
        plan.programs.extend(plan.stageless.into_iter().map(|unit| vec![unit]));
        let mut session = Session {
            disk: &opened.disk,
            project: &project,
            compiler: Compiler::new(Spec::WebGl),
            products: Vec::new(),
            programs: plan.programs,
            modules: &modules,
            read: HashMap::new(),
            variant: self.variant.as_deref(),
            style: self.colors.style(&io::stderr()),
            told: HashSet::new(),
            exit_code: 0,
        };
        found.problems.iter().chain(&plan.problems).for_each(|problem| session.refuse(problem));
        if session.exit_code == 0 {
            session.check_request(interpolated, &opened.paths)?;
        }
        produce(&mut session)?;
        // A program that `chamfer.toml` lists is linked whole, even if only one of its stages is asked for.
        session.products.retain(|product| product.source.as_deref().is_none_or(|source| given.contains(source)));
        if session.exit_code == 0 {
            output::write(&session.products, self.output.as_deref(), &opened.disk)?;
        }
        Ok(session.exit_code.into())
    }
}

/// A stage may be in several programs of `chamfer.toml`. If the user has named one of them whole, that one is meant.
fn keep_what_is_asked_for(programs: &mut Vec<Vec<Arc<Unit>>>, given: &HashSet<&Path>) {
    let is_given = |unit: &Arc<Unit>| given.contains(unit.path());
    let whole = programs.iter().filter(|units| units.iter().all(is_given));
    let covered: HashSet<*const Unit> = whole.flatten().map(Arc::as_ptr).collect();
    let is_wanted = |unit: &Arc<Unit>| is_given(unit) && !covered.contains(&Arc::as_ptr(unit));
    programs.retain(|units| units.iter().all(is_given) || units.iter().any(is_wanted));
}

impl<'a> Session<'a> {
    fn check_request(&self, interpolated: usize, paths: &[PathBuf]) -> io::Result<()> {
        if interpolated > 0 {
            let literals = counted(interpolated, "interpolated literal");
            say(&format!("warning: skipped {literals}"));
        }
        if self.programs.is_empty() && self.modules.is_empty() {
            let hint = paths.iter().find_map(|path| module_hint(path, self.disk)).map(|hint| format!("; {hint}"));
            return Err(io::Error::other(format!("found no shaders{}", hint.unwrap_or_default())));
        }
        let known = self.project.variants(&self.programs.concat()).map_err(|problem| io::Error::other(*problem))?;
        match self.variant.filter(|variant| !known.iter().any(|name| name == variant)) {
            Some(variant) => Err(io::Error::other(format!("chamfer.toml gives these shaders no variant `{variant}`"))),
            None => Ok(()),
        }
    }

    /// The stages of each program, ready for the compiler.
    pub fn programs(&mut self) -> Vec<Vec<Input<'a>>> {
        self.prepare(false, &|_, _| Ok(()))
    }

    /// The same, with the modules checked for `target`. A source that suits both APIs is Vulkan's if `prefers_vulkan`.
    pub fn programs_for(&mut self, target: &TargetArguments, prefers_vulkan: bool) -> io::Result<Vec<Vec<Input<'a>>>> {
        if self.modules.is_empty() && !prefers_vulkan {
            return Ok(self.programs());
        }
        let (target, project) = (target.settled(true)?, self.project);
        let configure =
            |path: &Path, config: &mut Config| target.configure(config, path, project).map_err(|it| it.to_string());
        Ok(self.prepare(prefers_vulkan, &configure))
    }

    fn prepare(
        &mut self,
        prefers_vulkan: bool,
        configure: &dyn Fn(&Path, &mut Config) -> Result<(), String>,
    ) -> Vec<Vec<Input<'a>>> {
        let mut prepared = Vec::new();
        for units in std::mem::take(&mut self.programs) {
            let inputs = match prefers_vulkan {
                true => self.project.prepare_preferring_vulkan(&units, self.variant, &mut self.compiler, configure),
                false => self.project.prepare(&units, self.variant),
            };
            match inputs {
                Ok(inputs) => prepared.push(inputs),
                Err(problem) => self.refuse(&problem),
            }
        }
        match self.project.read_modules(self.modules, &mut self.compiler, configure) {
            Ok(programs) => prepared.extend(programs.into_iter().filter_map(|stages| self.sound(stages))),
            Err(problem) => self.refuse(&problem),
        }
        prepared
    }

    /// The inputs of a program's modules, unless one has errors.
    fn sound(&mut self, stages: Vec<(Input<'a>, Shader)>) -> Option<Vec<Input<'a>>> {
        stages.iter().for_each(|(input, shader)| self.report(&[(input, shader)], shader.diagnostics()));
        let keep = |(input, shader): (Input<'a>, Shader)| {
            self.read.insert(Arc::as_ptr(&input.unit), shader);
            input
        };
        stages.iter().all(|(_, shader)| shader.is_valid()).then(|| stages.into_iter().map(keep).collect())
    }

    /// Checks the stages of a program, and gives them if all are valid.
    pub fn check(&mut self, inputs: &[Input]) -> Option<Vec<Shader>> {
        let mut shaders = Vec::new();
        for input in inputs {
            let shader = match self.read.remove(&Arc::as_ptr(&input.unit)) {
                Some(shader) => {
                    self.compiler.config_mut().clone_from(&input.config);
                    shader
                }
                None => input.compile(&mut self.compiler, Compiler::check_in),
            };
            self.report(&[(input, &shader)], shader.diagnostics());
            shaders.push(shader);
        }
        shaders.iter().all(Shader::is_valid).then_some(shaders)
    }

    /// Links the stages, if there are several.
    pub fn link<'s>(&mut self, compiled: &[(&Input, &'s Shader)]) -> Option<Program<'s>> {
        let shaders: Vec<&Shader> = compiled.iter().map(|(_, shader)| *shader).collect();
        if shaders.len() < 2 {
            return None;
        }
        let program = self.compiler.link(&shaders);
        self.report(compiled, program.diagnostics());
        Some(program)
    }

    pub fn vulkan_layout(&mut self, compiled: &[(&Input, &Shader)], program: Option<&Program>) -> Option<VulkanLayout> {
        let layout = match program {
            Some(program) => self.compiler.program_vulkan_layout(program),
            None => self.compiler.vulkan_layout(compiled[0].1),
        };
        if let Err(diagnostics) = &layout {
            self.report(compiled, diagnostics);
        }
        layout.ok()
    }

    /// Those of a program, or that of a lone shader; none after an error.
    pub fn translate(
        &mut self,
        compiled: &[(&Input, &Shader)],
        program: Option<&Program>,
    ) -> Vec<chamfer::Translation> {
        let translations = match program {
            Some(program) => self.compiler.translate_program(program),
            None => self.compiler.translate(compiled[0].1).map(|translation| vec![translation]),
        };
        translations.unwrap_or_else(|error| {
            self.report(compiled, error.diagnostics());
            Vec::new()
        })
    }

    pub fn report<'s>(&mut self, compiled: &[(&Input, impl Into<ShaderFiles<'s>> + Copy)], diagnostics: &[Diagnostic]) {
        if diagnostics.iter().any(Diagnostic::is_error) {
            self.exit_code = self.exit_code.max(HAS_ERRORS);
        }
        let is_allowed = |code| compiled.iter().all(|(input, _)| input.lints.chosen(code) == Some(Level::Allow));
        for finding in findings(compiled, diagnostics).into_iter().filter(|finding| !is_allowed(finding.code)) {
            let key = format!("{:?} {}", finding.place, finding.message);
            self.tell(key, &finding.render(&|path: &Path| self.disk.name_of(path), self.style));
        }
    }

    pub fn refuse(&mut self, problem: &Problem) {
        self.exit_code = FAILED;
        self.tell(problem.to_string(), &problem.render(&|path: &Path| self.disk.name_of(path), self.style));
    }

    fn tell(&mut self, key: String, text: &str) {
        if self.told.insert(key) {
            drop(show(io::stderr(), self.style, text));
        }
    }
}
