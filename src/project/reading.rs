//! The ways in which a shader's host may compile it, and the choice among them: the one in which it has the fewest errors.
//!
//! A shader is first read as it stands. Only if that fails is the project asked what a host may add.

use super::Project;
use super::doubt::{is_for_lack_of_a_name, is_mistake_of_types};
use super::engine::{Engine, Fit, default_define};
use super::finding::Problem;
use super::input::Input;
use super::preamble::stated_engine;
use super::role::Subject;
use super::survey::{Marks, Uses};
use crate::compiler::Compiler;
use crate::diagnostic::{Code, Diagnostic};
use crate::lang::{Spec, Stage, Version};
use crate::shader::Shader;
use std::sync::Arc;

/// Most errors of a text that lacks its context are dropped, and must not use up the usual limit.
const MOST_RAW_DIAGNOSTICS: u32 = 2000;

/// What a shader is given to.
#[derive(Clone, Copy, PartialEq)]
pub enum Api {
    /// WebGL, where that has the version.
    Browser,
    /// OpenGL or OpenGL ES, without WebGL's own rules.
    Driver,
    Vulkan,
}

#[derive(Clone, PartialEq)]
pub struct Reading {
    pub stage: Stage,
    pub version: Version,
    pub api: Api,
    pub engine: Option<&'static Engine>,
    /// Whether what looks like a placeholder is taken for one.
    pub fills_placeholders: bool,
    /// Further directives.
    pub defines: String,
}

impl Reading {
    pub fn spec(&self) -> Spec {
        match (self.api, Spec::usual_for(self.version)) {
            (Api::Vulkan, _) => Spec::Vulkan,
            (Api::Driver, Spec::WebGl) => Spec::Gles2,
            (Api::Driver, Spec::WebGl2) => Spec::Gles3,
            (_, usual) => usual,
        }
    }
}

/// A shader, compiled in one reading.
pub struct Trial<'a> {
    pub input: Input<'a>,
    pub shader: Shader,
}

impl Trial<'_> {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.shader.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).chain(self.shader.link_errors())
    }

    /// Whether it is valid, and needs no other shader of its stage.
    pub fn is_sound(&self) -> bool {
        self.errors().next().is_none()
    }

    /// Whether it has no error that a host could mend, so that the project need not be asked.
    pub fn needs_no_host(&self) -> bool {
        let survey = self.input.unit.survey();
        let is_for_es = survey.has(Marks::FLOAT_PRECISION) && !survey.mentions("GL_ES");
        let is_settled = self.input.has_stated_version() || is_for_es;
        self.is_sound()
            || is_settled && !self.input.subject.reach.has_placeholders() && self.errors().all(is_mistake_of_types)
    }

    /// The errors that no declaration would mend. Of a part, only those count that may be reported.
    fn faults(&self) -> usize {
        let counts = |error: &&Diagnostic| match self.input.subject.is_part() {
            true => is_mistake_of_types(error) || matches!(error.code, Code::Syntax | Code::ReservedWord),
            false => !is_for_lack_of_a_name(error),
        };
        self.errors().filter(counts).count()
    }

    /// Lower is better. What follows a wrong `#version` is not read, so nothing is worse.
    fn badness(&self) -> (bool, usize, usize) {
        let is_unread = self.errors().any(|error| error.code == Code::UnsupportedVersion);
        (is_unread, self.faults(), self.errors().count())
    }
}

/// Keeps the best of the trials that it is offered, and of equals the first.
struct Contest<'a, 'c> {
    project: &'a Project<'a>,
    subject: &'c Arc<Subject<'a>>,
    variant: Option<&'c str>,
    compiler: &'c mut Compiler,
    best: Option<Trial<'a>>,
}

impl<'a> Contest<'a, '_> {
    fn offer(&mut self, trial: Trial<'a>) {
        let is_better = self.best.as_ref().is_none_or(|best| trial.badness() < best.badness());
        let loser = if is_better { self.best.replace(trial) } else { Some(trial) };
        if let Some(loser) = loser {
            self.compiler.recycle(loser.shader);
        }
    }

    /// Tries each in turn, until one lacks nothing but names.
    fn run(&mut self, readings: impl IntoIterator<Item = Reading>) -> Result<(), Box<Problem>> {
        for reading in readings {
            if self.best.as_ref().is_some_and(|best| best.faults() == 0) {
                break;
            }
            let trial = self.project.trial(self.subject, reading, self.variant, self.compiler)?;
            self.offer(trial);
        }
        Ok(())
    }
}

impl<'a> Project<'a> {
    pub(super) fn trial(
        &'a self,
        subject: &Arc<Subject<'a>>,
        reading: Reading,
        variant: Option<&str>,
        compiler: &mut Compiler,
    ) -> Result<Trial<'a>, Box<Problem>> {
        let mut input = self.input(subject, reading, variant)?;
        if subject.is_part()
            || subject.unit.is_interpolated()
            || input.reading.engine.is_some_and(Engine::is_known_in_part)
        {
            input.config.limits.diagnostics = MOST_RAW_DIAGNOSTICS;
        }
        let shader = input.compile(compiler, Compiler::check_in);
        Ok(Trial { input, shader })
    }

    /// The stages of a program, each in its best reading, and in one that they share if that is no worse.
    pub(super) fn best_trials(
        &'a self,
        subjects: &[Arc<Subject<'a>>],
        variant: Option<&str>,
        compiler: &mut Compiler,
    ) -> Result<Vec<Trial<'a>>, Box<Problem>> {
        let trials = subjects.iter().map(|subject| self.best_trial(subject, variant, compiler));
        let mut trials: Vec<Trial> = trials.collect::<Result<_, _>>()?;
        if trials.iter().any(|trial| trial.input.reading.api == Api::Vulkan) {
            for trial in trials
                .iter_mut()
                .filter(|it| it.input.reading.api != Api::Vulkan && it.input.reading.version.suits_vulkan())
            {
                let reading = Reading { api: Api::Vulkan, ..trial.input.reading.clone() };
                *trial = self.trial(&trial.input.subject, reading, variant, compiler)?;
            }
        }
        let readings = || trials.iter().map(|trial| &trial.input.reading);
        let leader = readings().find(|it| it.engine.is_some_and(|engine| engine != Engine::unknown()));
        let Some(leader) = leader.or_else(|| readings().find(|it| it.engine.is_some())).cloned() else {
            return Ok(trials);
        };
        for trial in &mut trials {
            let Input { subject, reading: own, .. } = &trial.input;
            let is_free = subject.settings.preludes.is_none()
                && self.stated_version(subject).is_none()
                && !subject.unit.is_sealed();
            if is_free && (own.engine != leader.engine || own.version != leader.version) {
                let Reading { version, api, engine, .. } = leader;
                let shared = self.trial(subject, Reading { version, api, engine, ..own.clone() }, variant, compiler)?;
                // A stand-in would leave a whole shader's mistakes in doubt.
                if shared.badness() <= trial.badness()
                    && (shared.shader.is_valid() || engine != Some(Engine::unknown()))
                {
                    *trial = shared;
                }
            }
        }
        Ok(trials)
    }

    pub(super) fn best_trial(
        &'a self,
        subject: &Arc<Subject<'a>>,
        variant: Option<&str>,
        compiler: &mut Compiler,
    ) -> Result<Trial<'a>, Box<Problem>> {
        let mut contest = Contest { project: self, subject, variant, compiler, best: None };
        if let Some(engine) = self.evident_engine(subject) {
            contest.run(self.readings_for(engine, subject))?;
        } else if subject.is_part() {
            contest.run(self.readings_of_part(subject))?;
        } else {
            let plain = self.trial(subject, self.plain_reading(subject), variant, contest.compiler)?;
            let plain = self.or_for_vulkan(plain, variant, contest.compiler)?;
            if plain.needs_no_host() || subject.settings.preludes.is_some() || !self.is_hosted(&subject.unit) {
                return Ok(plain);
            }
            self.try_hosts(plain, &mut contest)?;
        }
        let best =
            contest.best.map_or_else(|| self.trial(subject, self.plain_reading(subject), variant, compiler), Ok)?;
        self.with_cube_channels(best, variant, compiler)
    }

    fn try_hosts(&'a self, plain: Trial<'a>, contest: &mut Contest<'a, '_>) -> Result<(), Box<Problem>> {
        let subject = contest.subject;
        let engines = self.likely_engines(subject);
        if let Some(&(Fit::Sure, engine)) = engines.first() {
            return contest.run(self.readings_for(engine, subject));
        }
        let others = self.readings_for_unknown_host(&plain);
        // A shader with a header of its own is held to that, unless an engine does better.
        let lacks_header = others.iter().any(|reading| reading.engine.is_some())
            || plain.errors().any(|it| it.code == Code::MissingPrecision);
        let of_engines = engines.iter().flat_map(|(_, engine)| self.readings_for(engine, subject));
        if lacks_header || !subject.unit.survey().includes.is_empty() {
            contest.run(of_engines)?;
            contest.offer(plain);
        } else {
            contest.offer(plain);
            contest.run(of_engines)?;
        }
        contest.run(others)
    }

    /// The engine that the settings name, or else that the shader's own words do.
    pub(super) fn evident_engine(&self, subject: &Subject) -> Option<&'static Engine> {
        match subject.settings.preludes {
            Some(_) => stated_engine(&subject.settings),
            None if subject.unit.is_sealed() => None,
            None => self.shown_engine(subject),
        }
    }

    pub(super) fn stated_version(&self, subject: &Subject) -> Option<Version> {
        let Subject { unit, settings, .. } = subject;
        let written = self.written_version(unit, settings).or_else(|| Version::from_number(unit.survey().version?));
        written.or(settings.version).or_else(|| self.prelude_version(settings))
    }

    /// As a browser would read it, or a driver if no browser has its version.
    pub(super) fn plain_reading(&self, subject: &Subject) -> Reading {
        let stated = self.stated_version(subject);
        let is_for_vulkan = self.is_for_vulkan(subject, stated);
        let usual = subject.settings.spec.map_or(Version::Es100, Spec::default_version);
        Reading {
            stage: subject.stage(),
            version: stated.unwrap_or(if is_for_vulkan { Version::Gl460 } else { usual }),
            api: if is_for_vulkan { Api::Vulkan } else { Api::Browser },
            engine: None,
            fills_placeholders: subject.unit.is_interpolated(),
            defines: String::new(),
        }
    }

    /// By its own words, or in the versions that are usual there, by those of its project.
    fn is_for_vulkan(&self, subject: &Subject, version: Option<Version>) -> bool {
        if let Some(spec) = subject.settings.spec {
            return spec == Spec::Vulkan && (version.is_some() || subject.is_part());
        }
        let surveys = subject.reach.surveys();
        let is_usual = version.map_or(subject.is_part(), |version| version.is_at_least(Version::Gl450));
        let may_be =
            || version.map_or_else(|| subject.is_part() || self.is_hosted(&subject.unit), Version::suits_vulkan);
        (surveys.is_for_vulkan() || !Stage::OF_OPENGL.contains(&subject.stage())) && may_be()
            || is_usual && self.habits(subject.unit.path()).is_for_vulkan(surveys.has(Marks::LOOSE_UNIFORM))
    }

    /// The plain reading in some versions, or only in the one that is stated.
    fn in_versions(&self, subject: &Subject, versions: impl Iterator<Item = Version>) -> impl Iterator<Item = Reading> {
        let mut versions: Vec<Version> =
            self.stated_version(subject).map_or_else(|| versions.collect(), |stated| vec![stated]);
        if let Some(spec) = subject.settings.spec.filter(|spec| versions.iter().any(|&version| spec.takes(version))) {
            versions.retain(|&version| spec.takes(version));
        }
        let plain = self.plain_reading(subject);
        if plain.api == Api::Vulkan {
            versions = vec![plain.version];
        }
        let distinct: Vec<_> =
            versions.iter().enumerate().filter(|&(at, it)| !versions[..at].contains(it)).map(|(_, it)| *it).collect();
        distinct.into_iter().map(move |version| Reading { version, ..plain.clone() })
    }

    fn readings_for(&self, engine: &'static Engine, subject: &Subject) -> Vec<Reading> {
        let fills_placeholders =
            subject.unit.is_interpolated() || subject.reach.has_placeholders() && self.is_hosted(&subject.unit);
        let api = if engine.is_native() { Api::Driver } else { Api::Browser };
        let reading = |plain| Reading { engine: Some(engine), api, fills_placeholders, ..plain };
        self.in_versions(subject, engine.versions()).map(reading).collect()
    }

    fn readings_of_part(&self, subject: &Subject) -> impl Iterator<Item = Reading> {
        let path = subject.unit.path().to_owned();
        let is_old_stage = matches!(subject.stage(), Stage::Vertex | Stage::Fragment);
        let surveys = subject.reach.surveys();
        let has_old_words = ["attribute", "varying", "texture2D", "gl_FragColor"]
            .iter()
            .any(|word| subject.unit.survey().mentions(word));
        let of_es: &[u32] = match is_old_stage {
            true if has_old_words && !surveys.is_modern() => &[100, 300, 320],
            true => &[300, 100, 320],
            false => &[320],
        };
        let is_stated = subject.settings.preludes.as_ref().is_some_and(|preludes| !preludes.is_empty());
        let engine = Some(Engine::unknown()).filter(|_| !is_stated);
        let versions = of_es.iter().chain(&[460, 120]).filter_map(|&number| Version::from_number(number));
        let is_free = self.stated_version(subject).is_none() && subject.settings.spec.is_none();
        let readings = self.in_versions(subject, versions).filter(move |it| {
            it.version.is_es() || !is_free || it.api == Api::Vulkan || self.habits(&path).is_for_desktop()
        });
        let api = |plain: &Reading| if plain.api == Api::Vulkan { Api::Vulkan } else { Api::Driver };
        readings.map(move |plain| Reading { engine, api: api(&plain), fills_placeholders: true, ..plain })
    }

    /// What the project's habits allow for a shader that fails as it stands.
    fn readings_for_unknown_host(&self, plain: &Trial) -> Vec<Reading> {
        let subject = &plain.input.subject;
        let (surveys, habits) = (subject.reach.surveys(), self.habits(subject.unit.path()));
        let lacks_extension = plain.errors().any(|error| error.code == Code::UnsupportedExtension);
        let is_native = habits.is_native() || lacks_extension && !habits.is_for_web();
        let own = plain.input.reading.api;
        let api = if is_native && own == Api::Browser { Api::Driver } else { own };
        let base = Reading { api, fills_placeholders: true, ..plain.input.reading.clone() };
        let mut readings = Vec::new();
        if base.spec() != plain.input.reading.spec() || subject.reach.has_placeholders() {
            readings.push(base.clone());
        }
        let is_free = self.stated_version(subject).is_none();
        if api != Api::Vulkan && base.version.suits_vulkan() && habits.is_for_vulkan(surveys.has(Marks::LOOSE_UNIFORM))
        {
            readings.push(Reading { api: Api::Vulkan, ..base.clone() });
        }
        let is_only_for_es = surveys.has(Marks::FLOAT_PRECISION) && !surveys.uses("GL_ES").contains(Uses::TESTED);
        let may_be_desktop = is_free && habits.is_for_desktop() && (!is_only_for_es || surveys.is_modern());
        let is_new = surveys.is_modern() || !matches!(base.stage, Stage::Vertex | Stage::Fragment);
        let lacks_version = is_free
            && (is_new
                || subject.unit.is_interpolated()
                || habits.header_versions.iter().any(|&it| it != Version::Es100));
        let lacks_precision = plain.errors().any(|error| error.code == Code::MissingPrecision)
            && habits.adds_precision(subject.unit.path());

        let numbers = |numbers: &'static [u32]| numbers.iter().filter_map(|&number| Version::from_number(number));
        let with_header = |version| Reading { version, engine: Some(Engine::unknown()), ..base.clone() };
        if may_be_desktop && !is_new {
            readings.extend(numbers(&[120]).map(|version| Reading { version, ..base.clone() }));
        }
        if lacks_precision && !(is_free && is_new) {
            readings.push(with_header(base.version));
        }
        let needs_more = |error: &Diagnostic| {
            !is_for_lack_of_a_name(error) && !is_mistake_of_types(error) && error.code != Code::MissingPrecision
        };
        if lacks_version && (is_new || plain.errors().any(needs_more)) || is_free && lacks_precision {
            let of_es = numbers(if habits.is_native() || is_new { &[300, 320] } else { &[300] });
            let versions = habits.header_versions.iter().copied().filter(|&it| it != Version::Es100).chain(of_es);
            let versions = versions.chain(numbers(&[330, 460]).filter(|_| may_be_desktop));
            readings.extend(self.in_versions(subject, versions).map(|reading| with_header(reading.version)));
        }
        readings
    }

    /// An engine's channel that cannot be sampled as it is, is taken for a cube map if that does better.
    fn with_cube_channels(
        &'a self,
        mut best: Trial<'a>,
        variant: Option<&str>,
        compiler: &mut Compiler,
    ) -> Result<Trial<'a>, Box<Problem>> {
        for (channel, type_macro) in best.input.reading.engine.into_iter().flat_map(Engine::channels) {
            let Input { subject, reading, .. } = &best.input;
            let is_stated = subject.settings.final_defines(variant).iter().any(|define| define.name() == type_macro);
            if !is_stated
                && subject.reach.surveys().mentions(channel)
                && best.errors().any(|it| it.code == Code::NoMatchingOverload)
            {
                let defines = reading.defines.clone() + &default_define(type_macro, "samplerCube");
                let cube = self.trial(subject, Reading { defines, ..reading.clone() }, variant, compiler)?;
                if cube.badness() < best.badness() {
                    best = cube;
                }
            }
        }
        Ok(best)
    }
}
