//! Trunk's last step: replaces the components' and the core's WASM with their packed form.

use std::{env, error::Error, fs, path::PathBuf};

use packing::{Effort, pack};

fn main() -> Result<(), Box<dyn Error>> {
    let site = PathBuf::from(env::var("TRUNK_STAGING_DIR")?);
    let effort = if env::var("TRUNK_PROFILE")? == "release" { Effort::Smallest } else { Effort::Quickest };
    for name in ["app_bg.wasm", "worker_bg.wasm"] {
        let plain = site.join(name);
        fs::write(site.join(format!("{name}.lzma")), pack(&fs::read(&plain)?, effort)?)?;
        fs::remove_file(plain)?;
    }
    Ok(())
}
