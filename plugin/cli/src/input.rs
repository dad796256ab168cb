//! The user's files: found, streamed into a session, and written.

use std::{
    fs::File,
    io::{self, Read},
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};
use replicast_core::{
    Error, Result,
    api::{LoadMode, Loaded, Session},
    config::Document,
    loadtest,
};
use walkdir::WalkDir;

const CHUNK_BYTES: usize = 1 << 18;
/// Smaller files load before a progress bar could be read.
const SLOW_BYTES: u64 = 100 << 20;

/// The process ends with the session, and sooner if its data is not freed piece by piece.
pub fn new_session() -> ManuallyDrop<Session> {
    ManuallyDrop::new(Session::default())
}

/// Loads `--data` into a new session, and returns it with the documents of `--config`.
pub fn load(data: &[PathBuf], configs: &[PathBuf]) -> Result<(ManuallyDrop<Session>, Vec<Document>)> {
    check_stdin(data.iter().chain(configs))?;
    let mut session = new_session();
    for path in data {
        if let Loaded::Config { .. } = stream(&mut session, path, LoadMode::Add)? {
            return Err(
                Error::new("This is configuration, not Prometheus data; give it with --config.").in_file(name(path))
            );
        }
    }
    let documents = configs.iter().map(|path| replicast_core::api::document(&name(path), &bytes(path)?));
    Ok((session, documents.collect::<Result<_>>()?))
}

pub fn check_stdin<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    if paths.filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::new("Standard input can be read only once; give the other input as a file."));
    }
    Ok(())
}

/// A file that is read whole.
pub fn text(path: &Path) -> Result<Document> {
    let text = loadtest::text(&bytes(path)?).map_err(|error| error.in_file(name(path)))?;
    Ok(Document { name: name(path), text })
}

fn bytes(path: &Path) -> Result<Vec<u8>> {
    let (source, size) = open(path).map_err(|error| unreadable(path, &error))?;
    loadtest::check_size(size).map_err(|error| error.in_file(name(path)))?;
    let mut bytes = Vec::new();
    source.take(loadtest::MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

pub fn stream(session: &mut Session, path: &Path, mode: LoadMode) -> Result<Loaded> {
    let (source, size) = open(path).map_err(|error| unreadable(path, &error))?;
    let progress = if size > SLOW_BYTES { ProgressBar::new(size) } else { ProgressBar::hidden() };
    if let Ok(style) = ProgressStyle::with_template("Reading {wide_bar} {bytes}/{total_bytes}") {
        progress.set_style(style);
    }
    let mut source = progress.wrap_read(source);
    let mut chunk = vec![0; CHUNK_BYTES];
    session.begin_load(&name(path), mode);
    loop {
        match source.read(&mut chunk).map_err(|error| unreadable(path, &error))? {
            0 => return session.finish_load(),
            length => session.push(&chunk[..length])?,
        }
    }
}

/// Every file below a folder, but the hidden ones.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|it| it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.map_err(|error| unreadable(folder, &error.into()))?.into_path();
        files.extend(path.is_file().then_some(path));
    }
    Ok(files)
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, content).map_err(|cause| Error::new(format!("Cannot write it: {cause}.")).in_file(name(path)))
}

fn open(path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
    if is_stdin(path) {
        return Ok((Box::new(io::stdin()), 0));
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    Ok((Box::new(file), size))
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn name(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("Cannot read it: {error}.")).in_file(name(path))
}
