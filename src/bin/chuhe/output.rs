//! An output that appears whole or not at all, and never in place of an input.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::Outcome;
use crate::commands::Fallible;
use crate::inputs::is_standard;

pub struct Output {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write>>,
    /// Where the bytes go until they are all there. A device or a pipe has none.
    temporary: Option<NamedTempFile>,
}

impl Output {
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Fallible<Self> {
        if let Some(output) = plain_file(path, Handle::stdout)
            && let Some(input) =
                inputs.iter().find(|input| plain_file(input, Handle::stdin).as_ref() == Some(&output))
        {
            return Err(format!(
                "the output would overwrite the input {}: give another name",
                input.display()
            )
            .into());
        }
        Self::open(path).map_err(|cause| unwritable(path, cause).into())
    }

    pub fn write_whole(path: &Path, inputs: &[PathBuf], text: &str) -> Outcome {
        let mut output = Self::create(path, inputs)?;
        output.write(text.as_bytes())?;
        output.finish()
    }

    /// Fails now if the output would fail after long work, and leaves nothing behind should that be interrupted.
    pub fn rehearse(path: &Path, inputs: &[PathBuf]) -> Outcome {
        // Opening and closing a pipe would end it for its reader.
        let is_special = path.exists() && !path.is_file() && !path.is_dir();
        if is_special { Ok(()) } else { Self::create(path, inputs).map(drop) }
    }

    fn open(path: &Path) -> io::Result<Self> {
        let with = |path, writer: Box<dyn Write>, temporary| {
            Ok(Self { path, writer: BufWriter::with_capacity(64 << 10, writer), temporary })
        };
        if is_standard(path) {
            return with(path.into(), Box::new(io::stdout()), None);
        }
        if path.exists() && !path.is_file() {
            return with(path.into(), Box::new(File::options().write(true).open(path)?), None);
        }
        // A link stays, and the file that it leads to is replaced.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        // `File::create_new` gives the usual permissions, where a plain temporary file would be private.
        let temporary = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
        if let Ok(old) = path.metadata() {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        with(path, Box::new(temporary.as_file().try_clone()?), Some(temporary))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Outcome {
        self.writer.write_all(bytes).map_err(|cause| unwritable(&self.path, cause).into())
    }

    pub fn finish(self) -> Outcome {
        let Self { path, mut writer, temporary } = self;
        let finish = || -> io::Result<()> {
            writer.flush()?;
            drop(writer);
            if let Some(temporary) = temporary {
                temporary.as_file().sync_all()?;
                temporary.persist(&path)?;
            }
            Ok(())
        };
        finish().map_err(|cause| unwritable(&path, cause).into())
    }
}

/// The identity of the plain file at a path, or behind a standard stream. Opening a pipe could block.
fn plain_file(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle =
        if is_standard(path) { standard() } else { Handle::from_path(path.is_file().then_some(path)?) };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

fn unwritable(path: &Path, cause: io::Error) -> String {
    format!("cannot write {}: {cause}", path.display())
}
