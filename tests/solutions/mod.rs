//! Builds `solution.rs`, which is a program and not a module.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

/// Returns the path of the executable, which the first call compiles.
pub fn get_solution_path() -> &'static Path {
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/solutions/solution.rs");
        let path = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("solution")
            .with_extension(env::consts::EXE_EXTENSION);
        // Test processes may run at once, and rustc writes its temporary files beside its output.
        let build_directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let output_path = build_directory.path().join(path.file_name().unwrap());
        let status = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
            .args(["--edition=2024", "-Copt-level=2", source, "-o"])
            .arg(&output_path)
            .status()
            .unwrap();
        assert!(status.success(), "rustc failed on {source}");
        fs::rename(output_path, &path).unwrap();
        path
    });
    &PATH
}
