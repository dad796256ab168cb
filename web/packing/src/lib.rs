//! The site's WASM travels as LZMA: a quarter smaller than gzip, the best that GitHub Pages offers, and just as small
//! from a server that compresses nothing.

use std::io::{self, Read, Write};

use lzma_rust2::{LzmaOptions, LzmaReader, LzmaWriter};
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Clone, Copy)]
pub enum Effort {
    Quickest,
    Smallest,
}

pub fn pack(wasm: &[u8], effort: Effort) -> io::Result<Vec<u8>> {
    let options = match effort {
        Effort::Quickest => LzmaOptions::with_preset(0),
        // Instructions have no alignment, so a byte's position (`pb`) says nothing about it.
        Effort::Smallest => LzmaOptions { pb: 0, nice_len: 273, depth_limit: 512, ..LzmaOptions::with_preset(6) },
    };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(wasm.len() as u64))?;
    writer.write_all(wasm)?;
    writer.finish()
}

/// `None` if it is cut off, or is something else, such as a server's error page.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    const MEMORY_LIMIT_KB: u32 = 16 << 10;
    let mut wasm = Vec::new();
    LzmaReader::new_mem_limit(packed, MEMORY_LIMIT_KB, None).ok()?.read_to_end(&mut wasm).ok()?;
    Some(wasm)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_file_unpacks() {
        let original = include_bytes!("lib.rs");
        for effort in [Effort::Quickest, Effort::Smallest] {
            let packed = pack(original, effort).unwrap();
            assert_eq!(unpack(&packed).unwrap(), original);
            assert!((0..packed.len() - 8).all(|length| unpack(&packed[..length]).is_none()));
        }
        assert_eq!(unpack(b"<!doctype html><title>Not found</title>"), None);
    }
}
