//! Where results go. A file is replaced whole or not at all, and an input never.

use crate::disk::Disk;
use crate::sources::is_standard_stream;
use crate::staged::{Output, write_outputs};
use crate::terminal::{defused, heading, say};
use chamfer::project::Input;
use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

#[derive(PartialEq, Eq, Hash)]
pub struct Product {
    /// The file that it is made of, if that is one.
    pub source: Option<PathBuf>,
    /// Where it would lie beside its source.
    path: PathBuf,
    contents: Contents,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Contents {
    /// Text, and what starts a comment in it.
    Text(String, &'static str),
    Binary(Vec<u8>),
}

impl Product {
    /// It is named as its source is, and then `suffix`. One of a script's shaders is told apart by its line and stage,
    /// and an entry point of a module by its name and stage.
    pub fn new(input: &Input, suffix: &str, contents: Contents) -> Product {
        let mut path = input.unit.path().as_os_str().to_owned();
        if input.unit.is_embedded() {
            path.push(format!(".{}.{}.glsl", input.unit.place(0..0).line, input.stage));
        }
        if let Some(entry_point) = input.unit.entry_point() {
            path.push(entry_point_suffix(entry_point, input, suffix.is_empty()));
        }
        path.push(suffix);
        Product { source: Some(input.unit.path().to_owned()), path: path.into(), contents }
    }

    /// The one result of a whole run.
    pub fn only(name: &str, text: String) -> Product {
        Product { source: None, path: name.into(), contents: Contents::Text(text, "") }
    }

    fn bytes(&self) -> &[u8] {
        match &self.contents {
            Contents::Text(text, _) => text.as_bytes(),
            Contents::Binary(bytes) => bytes,
        }
    }
}

/// What the module's own name says already is left out, unless GLSL would then have no suffix for its stage.
fn entry_point_suffix(name: &str, input: &Input, is_last: bool) -> String {
    let stage = input.stage.suffix();
    let is_named =
        input.unit.path().file_name().is_some_and(|file| file.to_string_lossy().split('.').any(|it| it == stage));
    let name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    let parts = [(name != "main").then_some(name.as_str()), (is_last || !is_named).then_some(stage)];
    parts.into_iter().flatten().flat_map(|part| [".", part]).collect()
}

/// The language that the suffix of a file stands for, as `--to` spells it.
pub fn language_of(file: &Path) -> Option<&'static str> {
    match file.extension().filter(|_| !names_folder(file))?.to_str()? {
        "spv" => Some("spirv"),
        "spvasm" => Some("spirv-asm"),
        "wgsl" => Some("wgsl"),
        "hlsl" => Some("hlsl"),
        "metal" => Some("msl"),
        _ => None,
    }
}

fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub fn write(products: &[Product], output: Option<&Path>, disk: &Disk) -> io::Result<()> {
    // A stage that several programs share is made for each.
    let mut seen = HashSet::new();
    let products: &[&Product] = &products.iter().filter(|product| seen.insert(*product)).collect::<Vec<_>>();
    let is_binary = products.iter().any(|product| matches!(product.contents, Contents::Binary(_)));
    match (output, products) {
        (None, _) if is_binary && (products.len() > 1 || io::stdout().is_terminal()) => {
            let paths = paths_in(&disk.current_folder, products);
            write_files(products, &paths, disk)?;
            paths.iter().for_each(|path| say(&format!("wrote {}", disk.name_of(path))));
            Ok(())
        }
        (Some(dash), [_, _, ..]) if is_binary && is_standard_stream(dash) => {
            Err(io::Error::other("several modules cannot share standard output; give -o a folder"))
        }
        _ if output.is_none_or(is_standard_stream) => print(products, disk),
        (Some(file), [_]) if !names_folder(file) => write_files(products, &[disk.absolute(file)], disk),
        (Some(file), _) if file.is_file() || language_of(file).is_some() => Err(io::Error::other(format!(
            "there are several results, so -o must be a folder, and {} is a file",
            file.display()
        ))),
        _ => write_files(products, &paths_in(&disk.absolute(output.unwrap_or(Path::new("."))), products), disk),
    }
}

fn print(products: &[&Product], disk: &Disk) -> io::Result<()> {
    let mut output = io::stdout().lock();
    for product in products {
        if let (Contents::Text(_, comment), true) = (&product.contents, products.len() > 1) {
            writeln!(output, "{comment} {}", heading(&disk.name_of(&product.path)))?;
        }
        match &product.contents {
            Contents::Text(text, _) => output.write_all(defused(text).as_bytes())?,
            Contents::Binary(bytes) => output.write_all(bytes)?,
        }
        // Minified text has no last line end, and the next heading or the prompt needs one.
        if matches!(&product.contents, Contents::Text(text, _) if !text.is_empty() && !text.ends_with('\n')) {
            writeln!(output)?;
        }
    }
    output.flush()
}

/// The products keep the folders that tell them apart.
fn paths_in(folder: &Path, products: &[&Product]) -> Vec<PathBuf> {
    let mut above_first = products.first().into_iter().flat_map(|first| first.path.ancestors().skip(1));
    let shared = above_first.find(|above| products.iter().all(|product| product.path.starts_with(above)));
    let inner = |product: &&Product| match shared.and_then(|shared| product.path.strip_prefix(shared).ok()) {
        Some(inner) => folder.join(inner),
        None => folder.join(product.path.file_name().unwrap_or_default()),
    };
    products.iter().map(inner).collect()
}

fn write_files(products: &[&Product], paths: &[PathBuf], disk: &Disk) -> io::Result<()> {
    let outputs: Vec<_> = products.iter().zip(paths).map(|(it, path)| Output { path, bytes: it.bytes() }).collect();
    write_outputs(&outputs, disk.take_asked(), |path| disk.name_of(path))
}
