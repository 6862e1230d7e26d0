//! The envelope of the lab's binary files: a magic, a version, a length and a checksum, then the payload.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use bytemuck::{Pod, Zeroable};

pub struct Format {
    pub name: &'static str,
    pub magic: [u8; 8],
    /// Those that it reads. It writes the last.
    pub versions: RangeInclusive<u32>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    checksum: u32,
    length: u64,
}

impl Format {
    pub fn seal(&self, payload: &[u8]) -> Vec<u8> {
        let (checksum, length) = (crc32fast::hash(payload), payload.len() as u64);
        let header = Header { magic: self.magic, version: *self.versions.end(), checksum, length };
        [bytemuck::bytes_of(&header), payload].concat()
    }

    /// Takes one chunk off the front of `bytes`, and returns its version and its payload.
    pub fn open<'a>(&self, bytes: &mut &'a [u8]) -> Result<(u32, &'a [u8])> {
        let name = self.name;
        let Some(header) = bytes.split_off(..size_of::<Header>()) else { bail!("the {name} is cut short") };
        let Header { magic, version, checksum, length } = bytemuck::pod_read_unaligned(header);
        ensure!(magic == self.magic, "this is not a {name}: its magic number is wrong");
        ensure!(
            self.versions.contains(&version),
            "the {name} has version {version}, and this lab reads {} to {}",
            self.versions.start(),
            self.versions.end()
        );
        let payload = usize::try_from(length).ok().and_then(|length| bytes.split_off(..length));
        let Some(payload) = payload else { bail!("the {name} is cut short") };
        ensure!(crc32fast::hash(payload) == checksum, "the {name} is damaged: its checksum is wrong");
        Ok((version, payload))
    }
}
