//! Files and text, on the real file system.

mod files;
mod toml_file;
