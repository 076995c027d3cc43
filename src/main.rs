//! The `digitwalk` program.

fn main() -> std::process::ExitCode {
    digitwalk::cli::main()
}
