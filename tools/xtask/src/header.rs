//! The C header.

use anyhow::{Result, anyhow};

use crate::shell::{self, root};

pub const PATH: &str = "include/chuhe.h";

fn generate() -> Result<String> {
    let bindings = root().join("bindings/c");
    let config =
        cbindgen::Config::from_file(bindings.join("cbindgen.toml")).map_err(|cause| anyhow!(cause))?;
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(bindings.join("src/lib.rs"))
        .generate()?
        .write(&mut header);
    Ok(String::from_utf8(header)?)
}

pub fn write() -> Result<()> {
    shell::write(&root().join(PATH), &generate()?)
}

#[test]
fn the_committed_header_is_current() {
    assert!(
        shell::committed(PATH).unwrap() == generate().unwrap(),
        "{PATH} is stale: run `cargo xtask header`"
    );
}
