//! `chuhe analyse`, `explain`, `solve` and `diagram`, and the arguments that the coach's commands share.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use chuhe::coaching::Puzzle;
use chuhe::program::{self, PlayPhrase};
use chuhe::{Coach, Color, Diagram, Engine, Language, Move, Notation, Position};

use crate::inputs::read_game;
use crate::output::{Output, Overwrite};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The language of the answers: en for English, zh for simplified Chinese, zh-Hant for traditional Chinese, or
    /// vi for Vietnamese
    #[arg(long, default_value_t = Language::English)]
    language: Language,
    /// How moves are written: wxf (C2.5), chinese (炮二平五), traditional, vietnamese (P2-5), iccs (H2-E2) or
    /// coordinates (h2e2).
    /// The default is wxf in English, and otherwise the language's own. With traditional, Chinese text is traditional too
    #[arg(long)]
    notation: Option<Notation>,
    /// How many nodes the coach searches for each move of a review. A hint or a single analysis gets ten times
    /// as many
    #[arg(long, value_name = "NODES", default_value_t = Coach::DEFAULT_EFFORT,
        value_parser = clap::value_parser!(u64).range(1000..=1_000_000_000_000))]
    effort: u64,
    /// Set an engine option, such as EvalFile=my.nnue or "Repetition Rule=ChineseRule". It may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
}

impl Args {
    pub fn engine(&self) -> Result<Engine> {
        let engine = Engine::new()?;
        for option in &self.option {
            let (name, value) =
                option.split_once('=').with_context(|| format!("--option {option:?} is not NAME=VALUE"))?;
            engine.set_option(name, value)?;
        }
        Ok(engine)
    }

    pub fn coach(&self, engine: &Engine) -> Result<Coach> {
        Ok(Coach::new(engine)?.language(self.language()).notation(self.notation()).effort(self.effort))
    }

    pub fn say(&self, phrase: PlayPhrase<'_>) -> String {
        program::say(self.language(), phrase)
    }

    pub fn language(&self) -> Language {
        program::voice(self.language, self.notation).0
    }

    pub fn notation(&self) -> Notation {
        program::voice(self.language, self.notation).1
    }

    pub fn board(&self, position: &Position, bottom: Color) -> String {
        let has_letters = self.language == Language::English;
        Diagram::new(position).letters(has_letters).flipped(bottom == Color::Black).to_text()
    }
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Question {
    /// A FEN or `startpos`, moves in any notation, or a FEN and then moves. The default is the start position
    position: Vec<String>,
    /// Print the answer as JSON instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    coach: Args,
}

impl Question {
    fn coach(&self) -> Result<Coach> {
        self.coach.coach(&self.coach.engine()?)
    }

    fn answer(&self, position: &Position, text: String, json: String) -> Result<()> {
        let text = format!(
            "{}{}\n\n{text}",
            self.coach.board(position, Color::Red),
            self.coach.say(PlayPhrase::ToMove(position.side_to_move()))
        );
        Ok(std::io::stdout().write_all(if self.json { json } else { text }.as_bytes())?)
    }
}

#[derive(clap::Args)]
pub struct Analyse {
    /// How many of the best moves to show, each with its principal variation (MultiPV)
    #[arg(long, default_value_t = 3)]
    lines: u32,
    /// Grade this move instead, and say why it is worse than the best
    #[arg(long = "move", value_name = "MOVE")]
    judged: Option<String>,
    #[command(flatten)]
    question: Question,
}

pub fn analyse(Analyse { lines, judged, question }: &Analyse) -> Result<()> {
    let (game, coach) = (read_game(&question.position)?, question.coach()?);
    if let Some(text) = judged {
        let judgement = coach.judge_text(&game, text)?;
        return question.answer(game.position(), judgement.to_text(), judgement.to_json());
    }
    let (hints, threats) = (coach.hints(&game, *lines)?, coach.threats(&game)?);
    // Of a game that is over, both say the same.
    let text = if hints == threats { hints.to_text() } else { hints.to_text() + "\n" + &threats.to_text() };
    let json = format!("{{\"hints\":{},\"threats\":{}}}\n", hints.to_json().trim(), threats.to_json().trim());
    question.answer(game.position(), text, json)
}

pub fn explain(question: &Question) -> Result<()> {
    let game = read_game(&question.position)?;
    let explanation = question.coach()?.explain(game.position())?;
    question.answer(game.position(), explanation.to_text(), explanation.to_json())
}

#[derive(clap::Args)]
pub struct Solve {
    /// Look for a mate in at most this many moves, and name every first move that gives one
    #[arg(long, value_name = "MOVES")]
    mate: Option<u32>,
    /// Accept only mates in which every move of the attacker gives check
    #[arg(long)]
    checks: bool,
    /// Give up after searching about this many nodes
    #[arg(long, default_value_t = Puzzle::DEFAULT_NODES)]
    nodes: u64,
    #[command(flatten)]
    question: Question,
}

pub fn solve(Solve { mate, checks, nodes, question }: &Solve) -> Result<()> {
    let (game, puzzle) = (read_game(&question.position)?, Puzzle::new().checks_only(*checks).nodes(*nodes));
    let solution = question.coach()?.solve(&game, mate.map_or(puzzle, |moves| puzzle.within(moves)))?;
    question.answer(game.position(), solution.to_text(), solution.to_json())
}

#[derive(clap::Args)]
pub struct Draw {
    /// A FEN or `startpos`, moves in any notation, or a FEN and then moves. The default is the start position
    position: Vec<String>,
    /// The file to write, or - for standard output
    #[arg(long, short, default_value = "-")]
    output: PathBuf,
    /// Flip the board, so that black is at the bottom
    #[arg(long)]
    flip: bool,
    /// Put letters on the pieces, in place of Chinese characters
    #[arg(long)]
    letters: bool,
    /// Draw this move as an arrow. It may be repeated
    #[arg(long, value_name = "MOVE")]
    arrow: Vec<String>,
    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn diagram(args: &Draw) -> Result<()> {
    let game = read_game(&args.position)?;
    let mut diagram = Diagram::new(game.position()).flipped(args.flip).letters(args.letters);
    for text in &args.arrow {
        diagram = diagram.arrow(text.parse::<Move>().or_else(|_| game.position().parse_move(text))?);
    }
    Output::create(&args.output, &[], args.overwrite)?.finish_with(diagram.to_svg().as_bytes())
}
