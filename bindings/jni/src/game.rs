use chuhe::{Color, Game, Move};
use jni::objects::JString;
use parking_lot::{Mutex, MutexGuard};

use crate::boundary::{Handle, Result, native};

pub fn locked(game: &Handle) -> Result<MutexGuard<'_, Game>> {
    Ok(game.get::<Mutex<Game>>()?.lock())
}

/// Lists of moves cross as one string.
pub fn joined(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

native! {
    fn newGame(env, fen: JString<'local>) -> Handle {
        let start = if fen.is_null() { Default::default() } else { fen.try_to_string(env)?.parse()? };
        Ok(Handle::new(Mutex::new(Game::new(start))))
    }

    fn play(env, game: Handle, text: JString<'local>) -> () {
        Ok(locked(&game)?.play(text.try_to_string(env)?.parse()?)?)
    }

    fn undo(_, game: Handle) -> bool {
        Ok(locked(&game)?.undo().is_some())
    }

    fn fen(env, game: Handle) -> JString<'local> {
        Ok(env.new_string(locked(&game)?.position().to_string())?)
    }

    fn isRedToMove(_, game: Handle) -> bool {
        Ok(locked(&game)?.position().side_to_move() == Color::Red)
    }

    fn inCheck(_, game: Handle) -> bool {
        Ok(locked(&game)?.position().in_check())
    }

    fn legalMoves(env, game: Handle) -> JString<'local> {
        Ok(env.new_string(joined(&locked(&game)?.position().legal_moves()))?)
    }

    fn history(env, game: Handle) -> JString<'local> {
        Ok(env.new_string(joined(locked(&game)?.moves()))?)
    }

    fn outcome(env, game: Handle) -> JString<'local> {
        Ok(env.new_string(locked(&game)?.outcome().map(|outcome| outcome.to_string()).unwrap_or_default())?)
    }
}
