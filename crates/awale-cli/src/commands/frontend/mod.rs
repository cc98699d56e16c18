//! Commands that bring an agent to people and to other programs.

mod export;
mod play;

use std::path::Path;

use anyhow::{Result, anyhow};
use awale_arena::{check_writable, write_atomically};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a game in the terminal
    Play(play::Args),
    /// Write a model as ONNX, safetensors, a JavaScript module or a page to play on
    Export(export::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Play(args) => play::run(args),
            Self::Export(args) => export::run(args),
        }
    }
}

fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    check_writable(path).and_then(|()| write_atomically(path, bytes)).map_err(|cause| {
        let path = path.display();
        anyhow!("cannot write {path}: {cause}; name a file in a folder that you can write to")
    })
}
