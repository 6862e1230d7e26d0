//! The GPU's program, as a child process. `tools/gpu/README.md` gives the messages.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use chuhe::internals::{format, pieces, rule60};
use chuhe::{Game, Move, Net, Score, Square};
use parking_lot::Mutex;

use crate::files;
use crate::player::Reply;
use crate::train::MAX_NET_BYTES;

const POLICY: &[u8] = include_bytes!("../../../../nets/chuhe.policy");
const EMPTY: u8 = 14;
/// The program's mates and wins by rule lie beyond this.
const MAX_CENTIPAWNS: i16 = 20_000;

#[derive(clap::Args)]
#[group(id = "gpu")]
pub struct Settings {
    /// The program that tools/gpu/README.md says how to build
    pub program: PathBuf,
    /// The net to search with, in Chuhe's format
    #[arg(long, default_value = "nets/chuhe.nnue")]
    pub net: PathBuf,
}

pub enum Message {
    Seats,
    Policy,
    Net,
    Search,
    Plan,
    Values,
    Samples,
    Steps,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Request {
    pub seat: u32,
    pub nodes: u32,
    ply: u16,
    idle_plies: u16,
    mover: u16,
    codes: [[u8; 9]; 10],
}

impl Request {
    /// A seat keeps a table and histories. It knows a game's earlier positions only if it has searched them.
    pub fn new(seat: usize, game: &Game, nodes: u32) -> Self {
        let (position, mut codes) = (game.position(), [[EMPTY; 9]; 10]);
        pieces(position).for_each(|(code, square)| codes.as_flattened_mut()[square] = code as u8);
        let (ply, mover) = (game.moves().len() as u16, position.side_to_move() as u16);
        Self { seat: seat as u32, nodes, ply, idle_plies: rule60(position), mover, codes }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Answer {
    pub nodes: u32,
    pub score: i16,
    squares: [u8; 2],
}

impl Answer {
    pub fn reply(self) -> Result<Reply> {
        let [from, to] = self.squares.map(|square| Square::new(square % 9, square / 9));
        let (from, to) = from.zip(to).context("the GPU's move is off the board")?;
        let is_forced = self.score.saturating_abs() > MAX_CENTIPAWNS;
        let score = if is_forced {
            Score::Mate(self.score.signum().into())
        } else {
            Score::Centipawns(self.score.into())
        };
        Ok(Reply { mv: Move::new(from, to), score: Some(score) })
    }
}

/// Dropping it ends the process.
pub struct Program {
    child: Child,
    input: Mutex<ChildStdin>,
    output: Mutex<ChildStdout>,
}

impl Program {
    pub fn start(path: &Path) -> Result<Self> {
        let child = Command::new(path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot start {}", path.display()))?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).context("the process has no pipes")?;
        Ok(Self { child, input: input.into(), output: output.into() })
    }

    /// It has room for `seats` games at once, and no net yet.
    pub fn with_seats(path: &Path, seats: usize) -> Result<Self> {
        let program = Self::start(path)?;
        program.tell(Message::Seats, &[seats as u32])?;
        program.tell(Message::Policy, POLICY)?;
        Ok(program)
    }

    /// Returns the net as the engine reads it.
    pub fn load_net(&self, path: &Path) -> Result<Net> {
        let (file, name) = (files::read(path, MAX_NET_BYTES)?, path.display());
        let header = format::Sections::of(&file).with_context(|| name.to_string())?.header;
        ensure!(
            header.version == format::VERSION,
            "{name} has an older format, which `learn` brings up to date"
        );
        self.tell(Message::Net, &file)?;
        Ok(Net::from_bytes(&file)?)
    }

    /// Two threads' batches run at once, and must not share a seat.
    pub fn search(&self, requests: &[Request]) -> Result<Vec<Answer>> {
        let mut answers = vec![Answer::zeroed(); requests.len()];
        self.ask(Message::Search, requests, &mut answers).map(|()| answers)
    }

    pub fn tell(&self, message: Message, items: &[impl Pod]) -> Result<()> {
        send(&mut self.input.lock(), message, bytemuck::cast_slice(items))
    }

    pub fn ask(&self, message: Message, items: &[impl Pod], answers: &mut [impl Pod]) -> Result<()> {
        let mut input = self.input.lock();
        send(&mut input, message, bytemuck::cast_slice(items))?;
        // The answers come in order, so this thread must be next to read before another may send.
        let mut output = self.output.lock();
        drop(input);
        output.read_exact(bytemuck::cast_slice_mut(answers)).context("the GPU's program has exited")
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn send(input: &mut ChildStdin, message: Message, payload: &[u8]) -> Result<()> {
    let header = [message as u32, payload.len() as u32];
    (input.write_all(bytemuck::bytes_of(&header)).and_then(|()| input.write_all(payload)))
        .context("the GPU's program has exited")
}
