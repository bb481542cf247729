//! A temporary folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// The digest of [`Sandbox::demo`], from the package format's manual.
pub const DEMO_DIGEST: &str =
    "sha256:6515a97819d159e100aa72ced322846929c8723485febb5cc58731e0cb15a772";

pub fn skill_md(name: &str) -> String {
    described(name, "Drafts release notes. Use when a release is near.")
}

/// `description` may include further lines of frontmatter.
pub fn described(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\nList the changes.\n")
}

pub fn in_repository(path: &str) -> PathBuf {
    // Under Wine the path needs its drive.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)).unwrap()
}

/// A working folder, with a home folder beside it.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sandbox.0.path().join("work")).unwrap();
        fs::create_dir(sandbox.path("../home")).unwrap();
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("work").join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// A valid skill that is named after its folder.
    pub fn skill(&self, folder: &str) -> &Self {
        self.write(&format!("{folder}/SKILL.md"), skill_md(folder.rsplit('/').next().unwrap()))
    }

    pub fn demo(&self) -> &Self {
        self.write("demo/SKILL.md", "---\nname: demo\ndescription: Demo.\n---\nBody.\n")
            .write("demo/references/a.md", "Ref.\n")
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillpin"));
        let home = self.0.path().join("home");
        command.args(words.split_whitespace()).current_dir(self.path("")).stdin(Stdio::null());
        command.env_clear().env("HOME", &home).env("USERPROFILE", &home);
        command.env("LOCALAPPDATA", home.join(".cache")).env("APPDATA", home.join(".config"));
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    pub fn run(&self, words: &str) -> Run {
        Run::of(&mut self.command(words))
    }

    pub fn run_in(&self, folder: &str, words: &str) -> Run {
        Run::of(self.command(words).current_dir(self.path(folder)))
    }

    /// Runs `git` in `folder`, and returns what it prints.
    pub fn git(&self, folder: &str, words: &str) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@localhost"]);
        git.args(words.split(' ')).current_dir(self.path(folder)).env("HOME", self.path(".."));
        Run::of(&mut git).exits(0).stdout.trim().into()
    }

    /// Commits everything in `folder`, in a new repository if there is none. Returns the commit.
    pub fn commit(&self, folder: &str) -> String {
        ["init -b main", "add -A", "commit -m change", "rev-parse HEAD"]
            .map(|it| self.git(folder, it))[3]
            .clone()
    }

    pub fn lock(&self) -> Value {
        serde_json::from_str(&self.read("skills-lock.json")).unwrap()
    }

    /// Runs one of the repository's Python scripts here, and returns what it prints.
    pub fn python(&self, script: &str, argument: &str) -> String {
        let mut python = Command::new("python3");
        python.arg(in_repository(script)).arg(argument).current_dir(self.path(""));
        Run::of(&mut python).exits(0).stdout.trim().into()
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: status.code(), stdout: text(stdout), stderr: text(stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "{text:?} is not in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn tells(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    #[track_caller]
    pub fn skills(&self) -> Vec<Value> {
        self.json()["skills"].as_array().unwrap().clone()
    }

    /// One field of every skill.
    #[track_caller]
    pub fn each(&self, field: &str) -> Value {
        self.skills().iter().map(|skill| skill[field].clone()).collect()
    }
}
