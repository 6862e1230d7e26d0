//! The source that uniffi generates.

use std::path::Path;

use anyhow::Result;

use crate::shell;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Language {
    Kotlin,
    Swift,
    Python,
}

/// The generator reads the Rust source, so no library needs to be built first.
pub fn generate(language: Language, folder: &Path) -> Result<()> {
    shell::run(
        shell::cargo()
            .args(["run", "--quiet", "--package", "bindgen", "--features", "generator", "--profile", "quick"])
            .args(["--", "generate", "src:chuhe-uniffi", "--no-format", "--metadata-no-deps"])
            .args(crate::features::arguments())
            .args(["--language", &format!("{language:?}").to_lowercase(), "--out-dir"])
            .arg(std::path::absolute(folder)?),
    )
    .map(drop)
}
