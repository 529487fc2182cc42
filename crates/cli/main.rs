//! Starts the `loreport` program. The Python package starts it too, so the rest is a library.

use std::process::ExitCode;

/// Trees are many small allocations, made on one thread and freed on another, which suits the C
/// library's allocator badly.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let typed: Vec<_> = std::env::args_os().collect();
    // On Windows no shell has expanded wildcards. `wild` also takes `[2]` for one, which is part of many a name there.
    let has_wildcard = typed.iter().any(|argument| argument.to_string_lossy().contains(['*', '?']));
    let arguments = if has_wildcard { wild::args_os().collect() } else { typed };
    loreport_cli::run(arguments, std::env::current_exe().unwrap_or_else(|_| "loreport".into()))
        .into()
}
