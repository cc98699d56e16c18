//! What Awale asks of the operating system: text from files, writes that survive a crash, and memory.
//!
//! ```
//! use awale_system::files;
//!
//! # let folder = tempfile::tempdir()?;
//! let file = folder.path().join("notes.txt");
//! files::write_keeping(&file, b"first", "was there before")?;
//! let kept = files::write_keeping(&file, b"second", "was there before")?.unwrap();
//! assert_eq!(awale_system::text::read(&kept.to, 1 << 20)?, "first");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod drive;
mod error;
pub mod files;
mod memory;
pub mod text;
pub mod toml_file;

pub use error::Error;
pub use memory::Memory;
