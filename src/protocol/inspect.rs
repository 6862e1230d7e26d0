//! The commands that look at a position or at the engine: `d`, `eval`, `judge`, `probe`, `go perft` and `bench`.

use std::time::Instant;

use super::commands::{Interpreter, Task};
use super::output::per_second;
use super::scores::ucci_score;
use super::{Event, parse};
use crate::engine::bench;
use crate::error::{Result, refuse};
use crate::eval::classical::{TERM_NAMES, terms};
use crate::notation::diagram;
use crate::search::{Bound, Score, perft};

const MAX_PERFT_DEPTH: u32 = 64;
/// Up to here, a perft takes seconds at most.
const SHORT_PERFT_DEPTH: u32 = 5;

impl Interpreter {
    pub(super) fn draw_board(&mut self) {
        let position = self.game.position();
        for line in diagram(position) {
            self.output.say(&line);
        }
        self.output.say(&format!("Fen: {position}"));
        self.output.say(&format!("Key: {:016X}", position.key()));
    }

    pub(super) fn judge(&mut self) -> Result<()> {
        let mut game = self.game.clone();
        game.set_rules(self.engine.with_state(|state| state.rules())?);
        let verdict = game.outcome().map_or("ongoing".into(), |outcome| outcome.to_string());
        self.output.say(&format!("judge {verdict}"));
        Ok(())
    }

    pub(super) fn explain_eval(&mut self) -> Result<()> {
        let (position, recipe) =
            (self.game.position(), self.engine.with_state(|state| state.recipe.clone())?);
        let [red, black] = terms(position);
        let total = ("classical total", red.iter().sum(), black.iter().sum());
        self.output.say(&format!("{:18} {:>6} {:>6} {:>9}", "term", "red", "black", "red lead"));
        for (name, red, black) in
            (0..red.len()).map(|term| (TERM_NAMES[term], red[term], black[term])).chain([total])
        {
            self.output.say(&format!("{name:18} {red:6} {black:6} {:9}", red - black));
        }
        let (net, mover) = (recipe.net_output(position)?, position.side_to_move());
        self.output.say(&format!(
            "nnue psqt {} positional {} sum {}",
            net.psqt,
            net.positional,
            net.psqt + net.positional
        ));
        self.output.say(&format!(
            "eval {} cp for {mover}, by {}",
            recipe.evaluate(position)?,
            recipe.describe()
        ));
        Ok(())
    }

    pub(super) fn probe(&mut self, arguments: &str) -> Result<()> {
        let position = parse::game(arguments)?.position().clone();
        let entry =
            self.engine.with_state(|state| state.table()?.probe(position.key(), 0))?.unwrap_or_default();
        let mut line = String::from("pophash");
        if let Some(mv) = entry.mv.filter(|&mv| position.play(mv).is_ok()) {
            line += &format!(" bestmove {mv}");
        }
        for (name, bound) in [("lowerbound", Bound::Lower), ("upperbound", Bound::Upper)] {
            if entry.bound == Some(bound) || entry.bound == Some(Bound::Exact) {
                line +=
                    &format!(" {name} {} depth {}", ucci_score(Score::from_search(entry.score)), entry.depth);
            }
        }
        self.output.say(&line);
        Ok(())
    }

    pub(super) fn perft(&mut self, arguments: &str) -> Result<Task> {
        let depth = parse::small_number("perft", arguments.split_whitespace().next())?;
        if depth > MAX_PERFT_DEPTH {
            refuse!(TooLarge, "perft has a limit of depth {MAX_PERFT_DEPTH}, not {depth}");
        }
        let position = self.game.position().clone();
        self.spawn(move |state, signals, send| {
            let (started, mut total) = (Instant::now(), u64::from(depth == 0));
            for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
                let count = perft(state.recipe.backend, &position.after(mv), depth - 1, signals);
                if signals.is_stopped() {
                    send(Event::Text("info string perft was stopped".into()));
                    return Ok(None);
                }
                send(Event::Text(format!("{mv}: {count}")));
                total += count;
            }
            send(Event::Text(format!("Time: {} ms", started.elapsed().as_millis())));
            send(Event::Text(format!("Nodes searched: {total}")));
            Ok(None)
        })?;
        Ok(Task::Count { is_short: depth <= SHORT_PERFT_DEPTH })
    }

    pub(super) fn bench(&mut self, arguments: &str) -> Result<Task> {
        let depth = if arguments.is_empty() {
            bench::DEFAULT_DEPTH
        } else {
            parse::small_number("bench", Some(arguments))?
        };
        self.spawn(move |state, signals, send| {
            send(Event::Text(format!("depth {depth} with {}", state.recipe.describe())));
            let (nodes, elapsed) = bench::run(&state.recipe, state.rules(), depth, signals, &mut |line| {
                send(Event::Text(line))
            })?;
            send(Event::Text(if signals.is_stopped() {
                "info string bench was stopped".into()
            } else {
                format!("{nodes} nodes {} nps", per_second(nodes, elapsed))
            }));
            Ok(None)
        })?;
        Ok(Task::Count { is_short: depth <= bench::DEFAULT_DEPTH })
    }
}
