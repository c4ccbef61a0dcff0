//! The SPIR-V modules that the command line names, and the arguments that say what to take of them.

use crate::sources::Opened;
use chamfer::project::{ModuleEntry, Settings};
use chamfer::reflect::declared::{Constant, Declarations};
use chamfer::{EntryPoint, Reading, Stage, spirv_entry_points};
use clap::Args;
use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Args)]
#[command(next_help_heading = "Reading SPIR-V")]
pub struct ModuleArguments {
    /// Takes only the entry points of this name; --stage narrows them too [default: all]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// Turns a specialization constant, given by its id or its name, into a plain one with this value
    #[arg(long, value_name = "ID=VALUE", value_parser = specialization)]
    constant: Vec<Specialization>,
    /// Moves what has one set and binding to another
    #[arg(long, value_name = "SET:BINDING=SET:BINDING", value_parser = movement)]
    rebind: Vec<([u32; 2], [u32; 2])>,
}

#[derive(Clone)]
struct Specialization {
    /// A `constant_id` or a name.
    key: String,
    value: f64,
}

fn specialization(text: &str) -> Result<Specialization, String> {
    let (key, value) = text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("expected ID=VALUE")?;
    let number = value.parse::<bool>().map(f64::from).or_else(|_| value.parse());
    let number = number.map_err(|_| format!("`{value}` is no number, nor `true` or `false`"))?;
    if value.parse::<i128>().is_ok_and(|integer| integer != number as i128) {
        return Err(format!("{value} has more than 53 significant bits"));
    }
    Ok(Specialization { key: key.to_owned(), value: number })
}

fn movement(text: &str) -> Result<([u32; 2], [u32; 2]), &'static str> {
    let slot =
        |text: &str| text.split_once(':').and_then(|(set, binding)| Some([set.parse().ok()?, binding.parse().ok()?]));
    text.split_once('=').and_then(|(old, new)| slot(old).zip(slot(new))).ok_or("expected SET:BINDING=SET:BINDING")
}

impl Specialization {
    fn is_for(&self, constant: &Constant) -> bool {
        self.key.parse().map_or(self.key == constant.name, |id: u32| id == constant.constant_id)
    }
}

impl ModuleArguments {
    /// Takes the modules out of the paths, and gives their entry points.
    pub fn take_from(&self, opened: &mut Opened) -> io::Result<Vec<ModuleEntry>> {
        let Opened { disk, settings, paths } = opened;
        let mut modules: Vec<PathBuf> = paths.extract_if(.., |path| disk.holds_module(path)).collect();
        let mut seen = HashSet::new();
        modules.retain(|path| seen.insert(path.clone()));
        self.refuse_what_is_idle(!modules.is_empty(), !paths.is_empty(), settings)?;
        let (mut entries, mut declared) = (Vec::new(), Vec::new());
        for path in modules {
            let named = |reason: String| io::Error::other(format!("{}: {reason}", disk.name_of(&path)));
            let bytes: Arc<[u8]> = disk.read_bytes(&path).map_err(|error| named(error.to_string()))?.into();
            let readings = self.readings(&bytes, settings.stage, &mut declared).map_err(named)?;
            let entry = |reading| ModuleEntry { path: path.clone(), bytes: bytes.clone(), reading };
            entries.extend(readings.into_iter().map(entry));
        }
        // What could not be read has an error of its own to come.
        if declared.len() == entries.len() {
            self.refuse_what_matches_nothing(&declared).map_err(io::Error::other)?;
        }
        Ok(entries)
    }

    fn changes_modules(&self) -> bool {
        !self.constant.is_empty() || !self.rebind.is_empty()
    }

    fn refuse_what_is_idle(&self, has_modules: bool, has_sources: bool, settings: &Settings) -> io::Result<()> {
        let is_for_sources = settings.spec.is_some_and(|spec| spec != chamfer::Spec::Vulkan)
            || settings.preludes.is_some()
            || !settings.defines.is_empty()
            || !settings.include_paths.is_empty();
        if !has_modules && (self.entry.is_some() || self.changes_modules()) {
            return Err(io::Error::other("--entry, --constant and --rebind are for SPIR-V modules, and none is named"));
        }
        if !has_sources && is_for_sources {
            return Err(io::Error::other(
                "--spec, --prelude, -D, -U and -I are for source text, not for SPIR-V modules",
            ));
        }
        Ok(())
    }

    /// One for each chosen entry point. A damaged module gets one too, for the reader to say what is wrong.
    fn readings(
        &self,
        module: &[u8],
        stage: Option<Stage>,
        declared: &mut Vec<Declarations>,
    ) -> Result<Vec<Reading>, String> {
        let all = spirv_entry_points(module).unwrap_or_default();
        if all.is_empty() {
            return Ok(vec![Reading::default()]);
        }
        let mut readings = Vec::new();
        for entry_point in choose(&all, self.entry.as_deref(), stage)? {
            let mut reading = Reading::of(entry_point);
            if self.changes_modules() {
                let declarations = Declarations::of(module, entry_point).map_err(|error| error.to_string())?;
                reading.constants = self.values_for(&declarations)?;
                reading.bindings = self.rebind.iter().copied().filter(|&(old, _)| binds(&declarations, old)).collect();
                declared.push(declarations);
            }
            readings.push(reading);
        }
        Ok(readings)
    }

    fn values_for(&self, declarations: &Declarations) -> Result<Vec<(u32, f64)>, String> {
        let mut values = Vec::new();
        for given @ Specialization { key, value } in &self.constant {
            for constant in declarations.constants.iter().filter(|constant| given.is_for(constant)) {
                if !constant.can_be(*value) {
                    return Err(format!("the constant {key} has the type `{}`, and cannot be {value}", constant.ty));
                }
                values.push((constant.constant_id, *value));
            }
        }
        Ok(values)
    }

    fn refuse_what_matches_nothing(&self, declared: &[Declarations]) -> Result<(), String> {
        let constants = || declared.iter().flat_map(|it| &it.constants);
        if let Some(given) = self.constant.iter().find(|given| !constants().any(|constant| given.is_for(constant))) {
            return Err(format!("--constant: no module has the specialization constant {}", given.key));
        }
        match self.rebind.iter().find(|&&(old, _)| !declared.iter().any(|it| binds(it, old))) {
            Some(([set, binding], _)) => Err(format!("--rebind: no module has the binding {binding} in set {set}")),
            None => Ok(()),
        }
    }
}

fn binds(declarations: &Declarations, [set, binding]: [u32; 2]) -> bool {
    declarations.resources.iter().any(|it| it.set.unwrap_or(0) == set && it.binding == Some(binding))
}

/// The entry points with this name and stage, of which there is at least one.
pub fn choose<'a>(
    all: &'a [EntryPoint],
    name: Option<&str>,
    stage: Option<Stage>,
) -> Result<Vec<&'a EntryPoint>, String> {
    let fits =
        |it: &&EntryPoint| name.is_none_or(|name| name == it.name) && stage.is_none_or(|stage| stage == it.stage);
    let chosen: Vec<_> = all.iter().filter(fits).collect();
    match chosen.is_empty() {
        true if all.is_empty() => Err("the module has no entry point".to_owned()),
        true => Err(format!("there is no such entry point; the module has {}", describe(all))),
        false => Ok(chosen),
    }
}

pub fn describe<'a>(entry_points: impl IntoIterator<Item = &'a EntryPoint>) -> String {
    const MOST: usize = 16;
    let described = entry_points.into_iter().take(MOST).map(|it| format!("`{}` ({})", it.name, it.stage.suffix()));
    described.collect::<Vec<_>>().join(", ")
}
