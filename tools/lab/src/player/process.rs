//! A child process that talks in lines.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

/// A longer line is read as several.
const MAX_LINE_BYTES: u64 = 1 << 16;

/// Dropping it ends the process.
pub struct Process {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(command: &Path) -> Result<Self> {
        let mut child = Command::new(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", command.display()))?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).context("the process has no pipes")?;
        let (sender, lines) = sync_channel(4096);
        std::thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|size| size > 0)
                && sender.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Self { child, input, lines })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn send(&mut self, line: &str) -> Result<()> {
        self.input.write_all(format!("{line}\n").as_bytes()).context("the engine has exited")
    }

    /// The lines up to and including the first that starts with one of `starts`.
    pub fn read_until(&mut self, starts: &[&str], patience: Duration) -> Result<Vec<String>> {
        let (started, mut lines) = (Instant::now(), Vec::new());
        while !lines.last().is_some_and(|line: &String| starts.iter().any(|start| line.starts_with(start))) {
            let left = patience.checked_sub(started.elapsed()).ok_or(RecvTimeoutError::Timeout);
            match left.and_then(|left| self.lines.recv_timeout(left)) {
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Timeout) => bail!("no {} within {patience:.0?}", starts[0]),
                Err(RecvTimeoutError::Disconnected) => bail!("the engine exited before its {}", starts[0]),
            }
        }
        Ok(lines)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
