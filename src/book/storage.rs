//! A book's bytes. A file is read in pieces and not mapped, since a mapped file that shrinks kills the host.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use parking_lot::Mutex;

use crate::error::{Error, ErrorKind, Result, refuse};

pub enum Storage {
    Memory(Cow<'static, [u8]>),
    File { file: Mutex<File>, size: u64 },
}

impl Storage {
    pub fn of_file(file: File) -> Result<Self> {
        Ok(Self::File { size: file.metadata().map_err(unreadable)?.len(), file: Mutex::new(file) })
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File { size, .. } => *size,
        }
    }

    pub fn read(&self, offset: u64, length: usize) -> Result<Cow<'_, [u8]>> {
        if offset.saturating_add(length as u64) > self.size() {
            refuse!(InvalidBook, "the book is cut short at {} bytes", self.size());
        }
        match self {
            Self::Memory(bytes) => Ok(Cow::Borrowed(&bytes[offset as usize..][..length])),
            Self::File { file, .. } => {
                let (mut bytes, mut file) = (vec![0; length], file.lock());
                file.seek(SeekFrom::Start(offset))
                    .and_then(|_| file.read_exact(&mut bytes))
                    .map_err(unreadable)?;
                Ok(Cow::Owned(bytes))
            }
        }
    }
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read the book: {cause}"))
}
