//! A folder of files, and runs of the command in it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const VERTEX: &str = "attribute vec4 at;\nvarying vec2 uv;\nvoid main() { uv = at.xy; gl_Position = at; }\n";
pub const FRAGMENT: &str = "precision mediump float;\nvarying vec2 uv;\nvoid main() { gl_FragColor = uv.xyxy; }\n";
/// Its mistake is E0301, at line 2, column 17.
pub const BROKEN: &str = "void main() {\n  gl_Position = corner;\n}\n";

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chamfer"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments), "")
    }

    /// Each finding of `chamfer check`, as `file:line:column code`.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        let run = self.run(&format!("check --format short {arguments}"));
        assert_ne!(run.code, 2, "{run:?}");
        assert_eq!(run.code == 1, run.out.contains(": error["), "{run:?}");
        let brief = |line: &str| Some(format!("{} {}", line.split_once(": ")?.0, line.split(['[', ']']).nth(1)?));
        run.out.lines().map(|line| brief(line).unwrap()).collect()
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &str) -> Run {
        let mut child = command.spawn().unwrap();
        // A command that refuses its arguments reads nothing.
        drop(child.stdin.take().unwrap().write_all(input.as_bytes()));
        let output = child.wait_with_output().unwrap();
        let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Run { code: output.status.code().unwrap(), bytes: output.stdout, out, err }
    }

    /// Its standard output, if it succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn fails(&self, code: i32, words: &str) {
        assert!(self.code == code && self.err.contains(words), "wanted {code} and {words:?}: {self:?}");
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub fn repository_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}
