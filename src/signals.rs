//! Signal queries shared by the explorer and the commands.

/// Returns whether `signal` is ignored, as SIGHUP is under `nohup`. An ignored signal must get no
/// handler. Call this before installing one, which changes the result.
pub(crate) fn is_ignored(signal: i32) -> bool {
    cfg_select! {
        unix => {
            // SAFETY: all zeros is a valid `sigaction`, and with a null action the call only reads.
            unsafe {
                let mut current: libc::sigaction = std::mem::zeroed();
                let status = libc::sigaction(signal, std::ptr::null(), &mut current);
                status == 0 && current.sa_sigaction == libc::SIG_IGN
            }
        }
        // Only Unix processes inherit ignored signals.
        _ => {
            let _ = signal;
            false
        }
    }
}
