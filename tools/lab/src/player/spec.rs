//! A player as the command line describes it: `key=value` pairs joined by commas.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};
use chuhe::Net;
use chuhe::internals::Params;

#[derive(Clone, Debug)]
pub struct Spec {
    pub kind: Kind,
    pub control: Control,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// This build's search, inside the lab.
    Local {
        eval: Eval,
        params: Box<Params>,
    },
    /// This build's engine with these options, inside the lab.
    Configured(Vec<(String, String)>),
    External(Program),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Eval {
    BuiltIn,
    Classical,
    File(PathBuf),
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub command: PathBuf,
    pub speaks_ucci: bool,
    /// The number that the engine gives red's back rank: 0, or 1 for Fairy-Stockfish.
    pub first_rank: u8,
    pub options: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Clock {
        base: Duration,
        increment: Duration,
    },
    Nodes(u64),
    /// The iteration that passes this many nodes is finished, which wastes none of them.
    SoftNodes(u64),
}

impl Spec {
    pub fn local(eval: Eval, control: Control) -> Self {
        Self { kind: Kind::Local { eval, params: Box::default() }, control }
    }
}

impl Eval {
    pub fn net(&self) -> Result<Option<Net>> {
        Ok(match self {
            Self::BuiltIn => Some(Net::built_in()?),
            Self::Classical => None,
            Self::File(path) => Some(Net::from_file(path)?),
        })
    }
}

pub fn set_param(params: &mut Params, name: &str, value: &str) -> Result<()> {
    let param = params.by_name(name).with_context(|| format!("the search has no parameter {name:?}"))?;
    *param = value.parse().with_context(|| format!("{name} needs a whole number, not {value:?}"))?;
    Ok(())
}

impl FromStr for Eval {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text {
            "built-in" => Self::BuiltIn,
            "classical" => Self::Classical,
            path => Self::File(path.into()),
        })
    }
}

impl FromStr for Control {
    type Err = Error;

    /// `2+0.02` is a clock in seconds, and `5000n` is nodes a move.
    fn from_str(text: &str) -> Result<Self> {
        let parse = || -> Result<Self> {
            if let Some(nodes) = text.strip_suffix('n') {
                return Ok(Self::Nodes(nodes.parse::<u32>()?.into()));
            }
            let seconds = |text: &str| anyhow::Ok(Duration::try_from_secs_f32(text.parse()?)?);
            let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
            Ok(Self::Clock { base: seconds(base)?, increment: seconds(increment)? })
        };
        parse().with_context(|| format!("{text:?} is neither a clock like 2+0.02 nor nodes like 5000n"))
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut eval, mut params, mut program) =
            (Eval::BuiltIn, Box::<Params>::default(), Program::default());
        let (mut control, mut has_local_keys, mut has_program_keys) = (None, false, false);
        for pair in text.split(',') {
            let (key, value) = pair.split_once('=').with_context(|| format!("{pair:?} is not key=value"))?;
            let (family, name) = key.split_once('.').unwrap_or((key, ""));
            match (family, value) {
                ("tc", _) => control = Some(value.parse()?),
                ("net", _) => eval = value.parse()?,
                ("param", _) => set_param(&mut params, name, value)?,
                ("cmd", _) => program.command = value.into(),
                ("protocol", "uci" | "ucci") => program.speaks_ucci = value == "ucci",
                ("first-rank", "0" | "1") => program.first_rank = value.parse()?,
                ("option", _) => program.options.push((name.into(), value.into())),
                _ => bail!(
                    "{pair:?} is none of tc, net, param.NAME, cmd, protocol=uci|ucci, first-rank=0|1, option.NAME"
                ),
            }
            has_local_keys |= matches!(family, "net" | "param");
            has_program_keys |= matches!(family, "protocol" | "first-rank");
        }
        let is_program = !program.command.as_os_str().is_empty();
        ensure!(
            !has_local_keys || (!is_program && program.options.is_empty()),
            "net and param are for the lab's bare search; give a program or an engine options"
        );
        ensure!(is_program || !has_program_keys, "protocol and first-rank need a cmd");
        let kind = if is_program {
            Kind::External(program)
        } else if program.options.is_empty() {
            Kind::Local { eval, params }
        } else {
            Kind::Configured(program.options)
        };
        Ok(Self { kind, control: control.context("a player needs tc=2+0.02 or tc=5000n")? })
    }
}
