//! All that an engine keeps between searches. A search borrows it whole.

use std::time::Duration;

use web_time::Instant;

use super::books::Books;
use super::eval_config::EvalConfig;
use super::levels::{Levels, Manner};
use super::options::{self, Declaration, DrawChoices, Id, LevelId, Value};
use super::paths::locate;
use super::tables::{self, TableChoice};
use crate::book::Book;
use crate::error::{Result, refuse};
use crate::eval::Knowledge;
use crate::eval::nnue::{Net, NetPool};
use crate::rules::{Game, Rules};
use crate::search::lag::Lag;
use crate::search::time::Allowance;
use crate::search::tt::TtReader;
use crate::search::{
    self, Detour, Job, Limits, Progress, SearchResult, Settings, Signals, TranspositionTable, Worker,
};
use crate::simd::Backend;
use crate::tablebase::Tables;

const LEVEL_HASH_MB: usize = 1;

pub struct State {
    eval_config: EvalConfig,
    tables: TableChoice,
    books: Books,
    levels: Levels,
    draws: DrawChoices,
    nets: NetPool,
    hash_megabytes: usize,
    threads: usize,
    /// Like `workers`, it is absent from a release of memory until the next search.
    tt: Option<TranspositionTable>,
    /// What a level uses in place of `tt`.
    level_tt: Option<TranspositionTable>,
    workers: Vec<Worker>,
    settings: Settings,
    lag: Lag,
    /// The rules that the TT and the workers' histories were filled under.
    learned_under: Rules,
}

impl State {
    pub fn new(nets: NetPool) -> Result<Self> {
        let eval_config = EvalConfig {
            net: Net::built_in()?,
            use_nnue: true,
            knowledge: Knowledge::Full,
            less_pruning: 0,
            backend: Backend::best(),
        };
        let move_overhead = Duration::from_millis(options::DEFAULT_MOVE_OVERHEAD_MS.into());
        let allowance = Allowance { move_overhead, ..Allowance::default() };
        let hash_megabytes = options::DEFAULT_HASH_MB as usize;
        Ok(Self {
            tables: TableChoice::new(),
            books: Books::default(),
            levels: Levels::new(),
            draws: DrawChoices::default(),
            nets,
            hash_megabytes,
            threads: 1,
            tt: Some(TranspositionTable::new(hash_megabytes)?),
            level_tt: None,
            workers: eval_config.workers(1)?,
            eval_config,
            settings: Settings { allowance, ..Settings::default() },
            lag: Lag::default(),
            learned_under: Rules::new(),
        })
    }

    /// Whatever can fail happens before anything changes.
    pub fn set(&mut self, option: &Declaration, value: Value<'_>) -> Result<()> {
        let (eval_config, threads) = (self.eval_config.clone(), self.threads);
        match (option.id, value) {
            (Id::Threads, Value::Spin(count)) if count as usize == threads => {}
            (Id::Threads, Value::Spin(count)) => self.rebuild(eval_config, count as usize)?,
            (Id::Hash, Value::Spin(megabytes)) => {
                self.tt = Some(TranspositionTable::new(megabytes as usize)?);
                self.hash_megabytes = megabytes as usize;
            }
            (Id::ClearHash, _) => self.forget(),
            (Id::Ponder, Value::Check(on)) => self.settings.expects_pondering = on,
            (Id::MultiPv, Value::Spin(lines)) => self.settings.multi_pv = lines as usize,
            (Id::MoveOverhead, Value::Spin(ms)) => {
                self.settings.allowance.move_overhead = Duration::from_millis(ms.into())
            }
            (Id::EvalFile, Value::Path("")) => self.set_net(Net::built_in()?)?,
            (Id::EvalFile, Value::Path(path)) => self.set_net(Net::from_file(locate(path))?)?,
            (Id::UseNnue, Value::Check(use_nnue)) => {
                self.rebuild(EvalConfig { use_nnue, ..eval_config }, threads)?
            }
            (Id::Simd, Value::Combo(_, name)) => {
                self.rebuild(EvalConfig { backend: backend(name)?, ..eval_config }, threads)?
            }
            (Id::TablePath, Value::Path(paths)) => self.set_tables(tables::open(paths)?),
            (Id::UseTables, Value::Check(on)) => {
                self.tables.is_on = on;
                self.forget();
            }
            (Id::Rule(rule), value) => {
                let rules = rule.apply(value, self.rules(), &mut self.draws)?;
                if rules != self.rules() {
                    self.settings.rules = rules;
                    self.learn_under(rules);
                }
            }
            (Id::Book(id), value) => self.books.set(id, value)?,
            (Id::Level(id), value) => {
                self.levels.set(id, value);
                // The TT holds scores that rest on the old worth of a draw.
                if id == LevelId::Style {
                    self.forget();
                }
            }
            (Id::Pruning, Value::Combo(less_pruning, _)) => {
                self.rebuild(EvalConfig { less_pruning, ..eval_config }, threads)?
            }
            (Id::Knowledge, Value::Combo(step, _)) => {
                self.rebuild(EvalConfig { knowledge: Knowledge::ALL[step], ..eval_config }, threads)?
            }
            (Id::Idle, Value::Combo(quarters, _)) => self.settings.idle_quarters = quarters as u32,
            _ => refuse!(InvalidOption, "{} is an option of a session, not of an engine", option.name()),
        }
        Ok(())
    }

    pub fn set_net(&mut self, net: Net) -> Result<()> {
        self.rebuild(EvalConfig { net: self.nets.share(net)?, ..self.eval_config.clone() }, self.threads)
    }

    /// The TT holds scores that rest on the old tablebases.
    pub fn set_tables(&mut self, tables: Option<Tables>) {
        self.tables.set(tables);
        self.forget();
    }

    pub fn set_book(&mut self, book: Book) {
        self.books.play_from(book);
    }

    pub fn set_book_default(&mut self, on: bool) {
        self.books.is_on_by_default = on;
    }

    pub fn eval_config(&self) -> &EvalConfig {
        &self.eval_config
    }

    #[cfg(feature = "coach")]
    pub fn tables(&self) -> &Tables {
        self.tables.in_use()
    }

    /// The tablebases' problems that have come up since the last call, and then what the books said of the
    /// last search.
    pub fn take_notes(&mut self) -> Vec<String> {
        self.tables.news().iter().map(ToString::to_string).chain(self.books.take_notes()).collect()
    }

    /// After a search that no session asked for, so that a later session does not pass its notes on.
    pub fn drop_book_notes(&mut self) {
        self.books.take_notes();
    }

    /// What the rule options say.
    pub fn rules(&self) -> Rules {
        self.settings.rules
    }

    fn learn_under(&mut self, rules: Rules) {
        if std::mem::replace(&mut self.learned_under, rules) != rules {
            self.forget();
        }
    }

    pub fn new_game(&mut self) {
        self.lag.new_game();
        self.forget();
    }

    fn forget(&mut self) {
        self.tt.iter_mut().for_each(TranspositionTable::clear);
        self.workers.iter_mut().for_each(Worker::clear);
    }

    pub fn release_memory(&mut self) {
        (self.tt, self.level_tt, self.workers) = (None, None, Vec::new());
        self.tables.release_memory();
    }

    pub fn tt_reader(&self) -> Option<TtReader> {
        self.tt.as_ref().map(TranspositionTable::reader)
    }

    pub fn search(
        &mut self,
        (game, limits): (&Game, &Limits),
        started: Instant,
        signals: &Signals,
        reporter: &mut dyn FnMut(&Progress),
    ) -> Result<SearchResult> {
        let Manner { skill, nodes, is_in_book } =
            if limits.is_candid { self.levels.candid_manner() } else { self.levels.manner(game) };
        if self.workers.is_empty() {
            self.workers = self.eval_config.workers(self.threads)?;
        }
        let mut limits = limits.clone();
        limits.budget.nodes = limits.budget.nodes.into_iter().chain(nodes).min();
        let side = game.position().side_to_move() as usize;
        let settings = Settings {
            multi_pv: limits.lines.unwrap_or(self.settings.multi_pv),
            allowance: self.lag.begin_turn(side, &limits.budget, self.settings.allowance.move_overhead),
            ..self.settings
        };
        let detour = Detour::of(&mut self.workers[0], (game, &limits), settings, started, signals)?;
        let (game, limits) = detour.as_ref().map_or((game, &limits), |detour| (&detour.game, &detour.limits));
        self.learn_under(game.rules_or(self.rules()));
        let (workers, tt, tables) = if nodes.is_some() {
            // A level starts each move afresh, so that no earlier search, thread or option lends it strength.
            let mut tt = self.level_tt.take().map_or_else(|| TranspositionTable::new(LEVEL_HASH_MB), Ok)?;
            tt.clear();
            self.workers[0].clear();
            (&mut self.workers[..1], self.level_tt.insert(tt), None)
        } else {
            let tt = self.tt.take().map_or_else(|| TranspositionTable::new(self.hash_megabytes), Ok)?;
            (&mut self.workers[..], self.tt.insert(tt), Some(self.tables.in_use()))
        };
        let job = Job {
            game,
            limits,
            tt: tt.begin_search(),
            tables,
            signals,
            settings: Settings { skill, ..settings },
            started,
        };
        let from_book = self.books.consult(&job, self.levels.seed(), is_in_book);
        let for_book = from_book.as_ref().map(|suggestion| suggestion.narrow(limits));
        let job = Job { limits: for_book.as_ref().unwrap_or(limits), ..job };
        let result = match &detour {
            Some(detour) => detour.search(workers, &job, reporter),
            None => search::search(workers, &job, reporter),
        };
        self.lag.end_turn(side, &limits.budget, &job.timer(&workers[0].params));
        Ok(SearchResult { is_from_book: from_book.is_some_and(|found| found.is_move()), ..result })
    }

    /// The TT holds static evals, so it cannot outlive the evaluation that gave them.
    fn rebuild(&mut self, eval_config: EvalConfig, threads: usize) -> Result<()> {
        self.workers = eval_config.workers(threads)?;
        self.tt.iter_mut().for_each(TranspositionTable::clear);
        (self.eval_config, self.threads) = (eval_config, threads);
        Ok(())
    }
}

fn backend(name: &str) -> Result<Backend> {
    match Backend::available().filter(|backend| name == "auto" || backend.name() == name).last() {
        Some(backend) => Ok(backend),
        None => {
            let available: Vec<_> = Backend::available().map(Backend::name).collect();
            refuse!(
                InvalidOption,
                "this CPU cannot run the SIMD back end {name}; it has {}",
                available.join(", ")
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::time::tests::NAPS;

    #[test]
    fn idle_makes_a_search_nap_and_changes_nothing_that_it_finds() {
        let search = |idle| {
            let (mut state, option) =
                (State::new(NetPool::default()).unwrap(), options::find("idle").unwrap());
            state.set(option, option.parse(idle).unwrap()).unwrap();
            // A nap is due at once, however fast the machine is.
            let started = Instant::now() - Duration::from_secs(1);
            let question = (&Game::default(), &Limits::new().depth(5));
            let result = state.search(question, started, &Signals::default(), &mut |_| {}).unwrap();
            (NAPS.take(), (result.nodes, result.lines))
        };
        let (naps, found) = search("none");
        assert_eq!(naps, 0);
        for idle in ["small", "medium", "large"] {
            let (naps, found_idly) = search(idle);
            assert!(naps > 0 && found_idly == found, "{idle}");
        }
    }
}
