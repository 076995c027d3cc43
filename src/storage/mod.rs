//! Everything that reads or writes files. Each layer uses only those above it in this table.
//!
//! | Layer | Modules | Guarantee |
//! |---|---|---|
//! | Paths | `paths` | A file has one canonical path, and the state directory is private. |
//! | Reading | `input`, `load` | Commands and the explorer interpret an input in the same way. |
//! | Locking | `lock` | One process at a time reads and replaces a file. |
//! | Writing | `temp_file`, `backup`, `atomic_write` | A failed or killed write leaves the old bytes on disk. |
//! | Overwrite policy | `existing_file`, `overwrite` | Text not written by digitwalk is backed up before removal. |
//! | Recovery | `recovery_data`, `recovery_store` | Unsaved grids outlive the process. |
//! | History | `state_file`, `recent_files`, `tutorial_progress` | An unreadable file counts as empty. |

mod atomic_write;
mod backup;
mod existing_file;
mod input;
mod load;
mod lock;
mod overwrite;
mod paths;
mod recent_files;
mod recovery_data;
mod recovery_store;
mod state_file;
mod temp_file;
mod tutorial_progress;

pub use existing_file::{ExistingFile, LockedFile, WriteKind};
pub use load::{LoadOptions, LoadedPuzzles, Puzzle, format_size_report};
pub use overwrite::{PendingWrite, RulesLine, SourceFile, WriteReceipt};
pub use paths::{canonicalize_path, format_path, get_state_directory, is_stream_path};
pub use recent_files::{add_recent_file, read_recent_files};
pub use recovery_data::RecoveryData;
pub use recovery_store::RecoveryStore;
pub use temp_file::{create_new_file, has_contents};
pub use tutorial_progress::TutorialProgress;
