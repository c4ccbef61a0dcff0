//! A unit with all that a compiler needs to read it, and the way back from the compiler's locations to files.

use super::Project;
use super::engine::Engine;
use super::files::{Place, SourceFile, relative_name};
use super::finding::Problem;
use super::includes::{Search, prelude_files};
use super::reading::{Api, Reading};
use super::rewrite::{drop_includes_with_arguments, enclose, fill_placeholders};
use super::role::{Role, Subject, unknown_stage};
use super::settings::{Define, Settings};
use super::survey::{Survey, Surveys};
use super::unit::Unit;
use crate::compiler::Compiler;
use crate::config::Config;
use crate::lang::{Spec, Stage, Version};
use crate::lint::{self, Level, Rule};
use crate::preprocess::{Include, NamedText, Surroundings};
use crate::shader::{Shader, ShaderFiles};
use crate::source::Location;
use hashbrown::HashMap;
use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

/// A [`Unit`], ready for a compiler. It comes from [`Project::prepare`].
#[non_exhaustive]
pub struct Input<'a> {
    /// What is compiled.
    pub unit: Arc<Unit>,
    /// The stage that it is compiled as.
    pub stage: Stage,
    /// What [`compile`](Self::compile) gives the compiler. Change it to choose a target and its options.
    pub config: Config,
    /// The levels of the lint rules.
    pub lints: lint::Settings,
    /// Whether it will be translated. A check may stand in for text that is not known, but then none must.
    pub is_for_output: bool,
    pub(super) subject: Arc<Subject<'a>>,
    pub(super) reading: Reading,
    project: &'a Project<'a>,
    variant: Option<String>,
    preludes: Vec<NamedText>,
    /// The unit as the compiler reads it.
    rewritten: OnceCell<Arc<Unit>>,
    read: RefCell<Read>,
}

/// What the compiles of an input have read besides its unit.
#[derive(Default)]
struct Read {
    /// As the compiler reads them, by the name that it knows each by.
    by_name: HashMap<String, Arc<Unit>>,
    /// The answer to each `#include`, by its includer and its path.
    answers: HashMap<(String, String, bool), NamedText>,
    originals: Vec<Arc<Unit>>,
    /// The paths that a check does without, since its host may know them.
    missing: Vec<String>,
    missing_modules: Vec<String>,
}

impl<'a> Project<'a> {
    /// Makes the stages of one program, or one shader, ready for a compiler: in a variant of
    /// [`variants`](Self::variants), or in none. A chunk gets the likeliest stage.
    ///
    /// # Errors
    ///
    /// If a stage cannot be told, or a prelude or `chamfer.toml` cannot be read.
    pub fn prepare(&'a self, units: &[Arc<Unit>], variant: Option<&str>) -> Result<Vec<Input<'a>>, Box<Problem>> {
        let subjects = units.iter().map(|unit| self.subject(unit)).collect::<Result<Vec<_>, _>>()?;
        if let Some(subject) = subjects.iter().find(|subject| matches!(subject.role, Role::Stageless)) {
            return Err(unknown_stage(&subject.unit));
        }
        let stands_alone = |subject: &Arc<Subject>| {
            let is_stated = self.stated_version(subject).is_some() && !subject.unit.is_embedded();
            (is_stated || subject.is_part()) && self.evident_engine(subject).is_none()
        };
        let readings: Vec<Reading> = if subjects.iter().all(stands_alone) {
            let readings = subjects.iter().map(|subject| self.plain_or_vulkan_reading(subject, variant));
            let mut readings: Vec<Reading> = readings.collect::<Result<_, _>>()?;
            if readings.iter().any(|reading| reading.api == Api::Vulkan) {
                readings.iter_mut().filter(|it| it.version.suits_vulkan()).for_each(|it| it.api = Api::Vulkan);
            }
            readings
        } else {
            let trials = self.best_trials(&subjects, variant, &mut Compiler::new(Spec::WebGl))?;
            trials.into_iter().map(|trial| trial.input.reading).collect()
        };
        subjects.iter().zip(readings).map(|(subject, reading)| self.input(subject, reading, variant)).collect()
    }

    /// Makes a chunk ready for a compiler, in the version in which it has the fewest errors.
    ///
    /// # Errors
    ///
    /// If a prelude or `chamfer.toml` cannot be read.
    pub fn prepare_chunk(&'a self, unit: &Arc<Unit>, compiler: &mut Compiler) -> Result<Input<'a>, Box<Problem>> {
        Ok(self.best_trial(&self.subject(unit)?, None, compiler)?.input)
    }

    /// The names of the variants that some units have.
    ///
    /// # Errors
    ///
    /// If `chamfer.toml` cannot be read.
    pub fn variants(&self, units: &[Arc<Unit>]) -> Result<Vec<String>, Box<Problem>> {
        let mut names = Vec::new();
        for unit in units {
            for variant in self.settings_for(unit.path())?.variants.iter().flatten() {
                if !names.contains(&variant.name) {
                    names.push(variant.name.clone());
                }
            }
        }
        Ok(names)
    }

    pub(super) fn input(
        &'a self,
        subject: &Arc<Subject<'a>>,
        reading: Reading,
        variant: Option<&str>,
    ) -> Result<Input<'a>, Box<Problem>> {
        let Subject { unit, settings, .. } = &**subject;
        Ok(Input {
            unit: unit.clone(),
            stage: reading.stage,
            config: settings.config(reading.spec()).map_err(|message| Problem::new(unit.path(), message))?,
            lints: lints_for(unit, settings),
            is_for_output: false,
            preludes: self.preamble(subject, &reading, variant)?,
            subject: subject.clone(),
            reading,
            project: self,
            variant: variant.map(str::to_owned),
            rewritten: OnceCell::new(),
            read: RefCell::default(),
        })
    }
}

/// What one stage of a text does not use, another may.
fn lints_for(unit: &Unit, settings: &Settings) -> lint::Settings {
    let mut lints = settings.lints();
    if unit.section.is_some() {
        let is_unchosen = |rule: &Rule| settings.rules.iter().all(|(chosen, _)| chosen != rule);
        let of_unused = Rule::all().filter(|rule| rule.name().starts_with("unused-"));
        of_unused.filter(is_unchosen).for_each(|rule| lints.set(rule, Level::Allow));
    }
    lints
}

impl Input<'_> {
    /// Gives `compiler` this input's [`config`](Self::config), and calls one of its `…_in` methods, such as
    /// [`Compiler::check_in`].
    pub fn compile<T>(
        &self,
        compiler: &mut Compiler,
        run: impl FnOnce(&mut Compiler, Stage, &str, &Surroundings) -> T,
    ) -> T {
        compiler.config_mut().clone_from(&self.config);
        let (name, resolver) = (self.name_of(&self.unit), |include: &Include| self.resolve(include));
        let surroundings = Surroundings {
            name: &name,
            version: self.reading.version,
            preludes: &self.preludes,
            hoists_extensions: self.reading.engine.is_none_or(Engine::hoists_extensions),
            resolver: Some(&resolver),
            includes_freely: true,
        };
        run(compiler, self.stage, self.own_text().text(), &surroundings)
    }

    /// Where a location in `shader`, which came from [`compile`](Self::compile), lies in the files.
    pub fn place<'s>(&self, shader: impl Into<ShaderFiles<'s>>, location: &Location) -> Place {
        let shader = shader.into().0;
        match self.unit_of(shader, location.file) {
            Some(unit) => unit.place(location.bytes.clone()),
            None => {
                let (name, text) = (shader.file_name(location.file), shader.file_text(location.file));
                SourceFile::generated(name.unwrap_or_default(), text.unwrap_or_default()).place(location.bytes.clone())
            }
        }
    }

    /// The text that `shader`, which came from [`compile`](Self::compile), read as its `file`. A built-in prelude is none.
    pub fn unit_of(&self, shader: &Shader, file: usize) -> Option<Arc<Unit>> {
        shader.file_name(file).map_or_else(|| Some(self.own_text().clone()), |name| self.unit_named(name))
    }

    /// The preludes, the included files and the modules that its compiles have read.
    pub(super) fn dependencies(&self) -> Vec<Arc<Unit>> {
        let preludes =
            prelude_files(&self.subject.settings).filter_map(|path| self.project.included_unit(path).ok()?);
        preludes.chain(self.read.borrow().originals.iter().cloned()).collect()
    }

    /// Whether its version or its prelude is a guess. It is none that a shader in the words of ESSL 1.00 is in that.
    pub(super) fn rests_on_guess(&self) -> bool {
        match self.reading.engine {
            Some(_) => self.subject.settings.preludes.is_none(),
            None if self.has_stated_version() => false,
            None => self.reading.version != Version::Es100 || self.subject.reach.surveys().is_modern(),
        }
    }

    pub(super) fn prelude_surveys(&self) -> Vec<Survey> {
        self.preludes.iter().map(|prelude| Survey::of(&prelude.text)).collect()
    }

    /// The first path that its compiles have done without.
    pub(super) fn missing_path(&self) -> Option<String> {
        self.read.borrow().missing.first().cloned()
    }

    /// The first of glslify's modules that is not found. Only the name that it was required as is unknown.
    pub(super) fn missing_module(&self) -> Option<String> {
        self.read.borrow().missing_modules.first().cloned()
    }

    pub(super) fn has_stated_version(&self) -> bool {
        self.project.stated_version(&self.subject).is_some() || self.subject.settings.spec.is_some()
    }

    fn unit_named(&self, name: &str) -> Option<Arc<Unit>> {
        let included = self.read.borrow().by_name.get(name).cloned();
        let prelude =
            || prelude_files(&self.subject.settings).find(|path| relative_name(path, self.unit.path()) == name);
        included.or_else(|| self.project.included_unit(prelude()?).ok()?)
    }

    fn resolve(&self, include: &Include) -> Result<NamedText, String> {
        let key = (include.includer.to_owned(), include.path.to_owned(), include.is_bracketed);
        if let Some(known) = self.read.borrow().answers.get(&key) {
            return Ok(known.clone());
        }
        let answer = self.find(include)?;
        self.read.borrow_mut().answers.insert(key, answer.clone());
        Ok(answer)
    }

    fn find(&self, include: &Include) -> Result<NamedText, String> {
        let includer = self.unit_named(include.includer);
        let search = Search {
            path: include.path,
            is_bracketed: include.is_bracketed,
            includer: includer.as_ref().unwrap_or(&self.unit).path(),
            shader: self.unit.path(),
            settings: &self.subject.settings,
        };
        let Some(unit) = self.project.find_include(search)? else { return self.do_without(search, include) };
        let name = self.name_of(&unit);
        let known = self.read.borrow().by_name.get(&name).cloned();
        let rewritten = known.unwrap_or_else(|| {
            self.read.borrow_mut().originals.push(unit.clone());
            self.rewrite(&unit)
        });
        let mut file = NamedText::new(name.clone(), rewritten.shared_text());
        file.is_foreign = unit.path().iter().any(|folder| folder == "node_modules");
        self.read.borrow_mut().by_name.insert(name, rewritten);
        Ok(file)
    }

    /// An empty file, if the engine's prelude stands in for what is not found, or the host may have it.
    fn do_without(&self, search: Search, include: &Include) -> Result<NamedText, String> {
        let is_from_engine =
            include.includer.starts_with('<') && self.preludes.iter().any(|it| it.name == include.includer);
        if !is_from_engine && !self.reading.engine.is_some_and(|engine| engine.stands_in_for(search.path)) {
            if self.is_for_output || !self.project.host_may_keep(search, &self.unit) {
                return Err(self.project.include_failure(search));
            }
            self.read.borrow_mut().missing.push(search.path.to_owned());
        }
        Ok(NamedText::new(format!("<{}>", search.path), ""))
    }

    /// Output may hold these names, and must not depend on where the project lies.
    fn name_of(&self, unit: &Unit) -> String {
        match self.is_for_output {
            true => relative_name(unit.path(), self.unit.path()),
            false => unit.path().to_string_lossy().into_owned(),
        }
    }

    fn own_text(&self) -> &Arc<Unit> {
        self.rewritten.get_or_init(|| {
            let unit = self.rewrite(&self.unit);
            match (self.subject.role, self.reading.engine) {
                (Role::PlugIn(stage), Some(engine)) => {
                    let epilogue = engine.epilogue(stage, &self.subject.reach.surveys());
                    unit.rewritten(enclose("", unit.spliced(), &format!("\n{epilogue}")))
                }
                (Role::Chunk(_), _) if !self.is_for_output && unit.survey().is_run_of_statements() => {
                    unit.rewritten(enclose("void main() {\n", unit.spliced(), "\n}"))
                }
                _ => unit,
            }
        })
    }

    /// A text as its host would give it to the compiler, with stand-ins for what is not known.
    fn rewrite(&self, original: &Arc<Unit>) -> Arc<Unit> {
        let mut unit = original.clone();
        if self.reading.fills_placeholders && !self.is_for_output {
            unit = fill_placeholders(&unit).map_or_else(|| unit.clone(), |text| unit.rewritten(text));
        }
        if !self.is_for_output
            && let Some(text) = drop_includes_with_arguments(&unit)
            && self.project.is_hosted(&self.unit)
        {
            self.read.borrow_mut().missing.push(original.survey().includes[0].path.clone());
            unit = unit.rewritten(text);
        }
        if original.survey().mentions("#glslify") {
            let bundle = self.project.glslify(&unit);
            let mut read = self.read.borrow_mut();
            read.originals.extend(bundle.modules);
            let lost = bundle.missing_modules.iter().chain(&bundle.missing_files).next().filter(|_| self.is_for_output);
            let refusal = lost.map(|path| format!("\n#error the glslify module {path} is not found\n"));
            read.missing.extend(bundle.missing_files);
            read.missing_modules.extend(bundle.missing_modules);
            unit = unit.rewritten(enclose("", &bundle.text, &refusal.unwrap_or_default()));
        }
        let count_of = |name: &str| {
            let defines = self.subject.settings.final_defines(self.variant.as_deref());
            defines.into_iter().find(|define| define.name() == name).and_then(Define::body)?.parse().ok()
        };
        let edited =
            self.reading.engine.and_then(|it| it.edit(unit.spliced(), &Surveys(vec![original.survey()]), &count_of));
        edited.map_or_else(|| unit.clone(), |text| unit.rewritten(text))
    }
}
