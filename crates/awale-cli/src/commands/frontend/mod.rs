//! Commands that bring an agent to people and to other programs.

mod export;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a model as ONNX, safetensors, a JavaScript module or a page to play on
    Export(export::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Export(args) => export::run(args),
        }
    }
}
