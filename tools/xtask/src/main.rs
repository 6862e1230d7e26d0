//! `cargo xtask header` writes `include/chuhe.h`. The tests check it, and run the C program against both libraries.

#[cfg(all(test, unix))]
mod c_library;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

const HEADER: &str = "include/chuhe.h";

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn header() -> Result<Vec<u8>> {
    let bindings = root().join("bindings/c");
    let config =
        cbindgen::Config::from_file(bindings.join("cbindgen.toml")).map_err(|cause| anyhow!(cause))?;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(bindings.join("src/lib.rs"))
        .generate()?
        .write(&mut header);
    Ok(header)
}

fn main() -> Result<()> {
    ensure!(std::env::args().skip(1).eq(["header"]), "usage: cargo xtask header");
    let (path, temporary) = (root().join(HEADER), root().join(HEADER).with_added_extension("tmp"));
    std::fs::write(&temporary, header()?)?;
    Ok(std::fs::rename(temporary, path)?)
}

#[test]
fn the_committed_header_is_current() {
    let committed = std::fs::read_to_string(root().join(HEADER)).unwrap().replace("\r\n", "\n");
    assert!(committed.as_bytes() == header().unwrap(), "{HEADER} is stale: run `cargo xtask header`");
}
