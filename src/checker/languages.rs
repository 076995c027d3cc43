//! Turns a source file into a command, by its extension.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{self, Path},
};

use anyhow::{Context, Result};

/// In a command, `SOURCE` is the source file, `PROGRAM` the executable, `CLASS` Java's main class,
/// and `$NAME=default` an environment variable. Commands run in a temporary directory.
struct Language {
    extensions: &'static [&'static str],
    compile: &'static str,
    run: &'static str,
}

#[rustfmt::skip]
const LANGUAGES: [Language; 5] = [
    Language { extensions: &["c"], compile: "$CC=cc -O2 -DONLINE_JUDGE -o PROGRAM SOURCE -lm", run: "PROGRAM" },
    Language { extensions: &["cpp", "cc", "cxx"], compile: "$CXX=c++ -O2 -DONLINE_JUDGE -o PROGRAM SOURCE", run: "PROGRAM" },
    Language { extensions: &["rs"], compile: "rustc -O --edition=2021 --crate-name=solution -o PROGRAM SOURCE", run: "PROGRAM" },
    Language { extensions: &["py"], compile: "", run: "python3 SOURCE" },
    Language { extensions: &["java"], compile: "javac -d . SOURCE", run: "java -Xss256m -XX:+UseSerialGC -cp . CLASS" },
];

/// The commands for one source file. `compile` is empty for a script.
pub struct BuildPlan {
    pub compile: Vec<OsString>,
    pub run: Vec<OsString>,
}

pub fn format_extensions() -> String {
    let extensions = LANGUAGES.iter().flat_map(|language| language.extensions);
    Vec::from_iter(extensions.map(|extension| format!(".{extension}"))).join(" ")
}

/// Returns `None` if the extension of `source` is unknown, or it names its own interpreter.
pub fn plan_build(source: &Path, directory: &Path) -> Result<Option<BuildPlan>> {
    let extension = source.extension().unwrap_or_default().to_ascii_lowercase();
    let has_extension =
        |language: &&Language| language.extensions.iter().any(|&other| extension == other);
    let Some(language) = LANGUAGES.iter().find(has_extension) else {
        return Ok(None);
    };
    let bytes = fs::read(source)?;
    if bytes.starts_with(b"#!/") && is_executable(source) {
        return Ok(None);
    }
    let (mut source, class) = (
        path::absolute(source)?,
        find_main_class(&String::from_utf8_lossy(&bytes)),
    );
    if extension == "java" {
        // javac requires a public class to be in a file of its name.
        source = directory.join(&class).with_extension("java");
        fs::write(&source, bytes).context("cannot copy it to a temporary directory")?;
    }
    let program = directory
        .join("solution")
        .with_extension(env::consts::EXE_EXTENSION);
    let expand_word = |word: &str| match word {
        "SOURCE" => vec![source.clone().into()],
        "PROGRAM" => vec![program.clone().into()],
        "CLASS" => vec![class.clone().into()],
        _ if let Some((name, default)) =
            word.strip_prefix('$').and_then(|word| word.split_once('=')) =>
        {
            let words = env::var(name).ok().and_then(|value| shlex::split(&value));
            let words = words
                .filter(|words| !words.is_empty())
                .unwrap_or_else(|| vec![default.into()]);
            words.into_iter().map(OsString::from).collect()
        }
        _ => vec![word.into()],
    };
    let [compile, run] = [language.compile, language.run]
        .map(|command| command.split_whitespace().flat_map(expand_word).collect());
    Ok(Some(BuildPlan { compile, run }))
}

pub fn is_executable(path: &Path) -> bool {
    cfg_select! {
        unix => path.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0),
        _ => path.extension().is_some_and(|extension| extension == "exe"),
    }
}

/// Returns the last unindented class before the method `main`, or else `Main`.
fn find_main_class(source: &str) -> String {
    let head = source.split("void main").next().unwrap_or_default();
    let declarations = head
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic));
    let tail = declarations
        .filter_map(|line| Some(line.split_once("class ")?.1))
        .next_back();
    let name = tail.and_then(|tail| {
        tail.trim_start()
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .next()
    });
    name.unwrap_or("Main").into()
}
