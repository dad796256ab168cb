//! Trunk's last step: packs the components' and the core's WASM, and lists the site's files for its offline copy.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

use base64::prelude::*;
use packing::{Effort, pack};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    env::set_current_dir(env::var("TRUNK_STAGING_DIR")?)?;
    let effort = if env::var("TRUNK_PROFILE")? == "release" { Effort::Smallest } else { Effort::Quickest };
    for name in ["app_bg.wasm", "worker_bg.wasm"] {
        fs::write(format!("{name}.lzma"), pack(&fs::read(name)?, effort)?)?;
        fs::remove_file(name)?;
    }
    let listed = format!("CHECKSUMS = {}", serde_json::to_string(&checksums()?)?);
    Ok(fs::write("offline.js", fs::read_to_string("offline.js")?.replace("CHECKSUMS = {}", &listed))?)
}

/// The page itself has none, since a host may edit it.
fn checksums() -> Result<BTreeMap<String, String>> {
    let mut checksums = BTreeMap::new();
    for entry in WalkDir::new(".") {
        let path = entry?.into_path();
        if path.is_file() && !["./index.html", "./offline.js"].map(Path::new).contains(&&*path) {
            let checksum = BASE64_STANDARD.encode(Sha256::digest(fs::read(&path)?));
            checksums.insert(path.to_string_lossy().into_owned(), format!("sha256-{checksum}"));
        }
    }
    Ok(checksums)
}
