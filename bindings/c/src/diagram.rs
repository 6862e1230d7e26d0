//! Pictures of a position.

use std::ffi::c_char;

use engine::Diagram;

use crate::boundary::{attempt, fill_text, growable, optional_text, read_sized};
use crate::game::{chuhe_game, with_game};
use crate::limits::move_list;
use crate::status::{chuhe_error, chuhe_status};

/// How to draw a position.
#[repr(C)]
pub struct chuhe_diagram {
    pub size: u32,
    /// Puts black at the bottom.
    pub flipped: bool,
    /// Puts letters on the pieces, in place of Chinese characters.
    pub letters: bool,
    /// Unless null, moves to draw as arrows, with spaces between.
    pub arrows: *const c_char,
}
growable!(chuhe_diagram, arrows);

/// Writes the game's position as SVG into your buffer, as `chuhe_game_fen` does. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn chuhe_game_diagram(
    game: *const chuhe_game,
    diagram: *const chuhe_diagram,
    buffer: *mut c_char,
    capacity: usize,
    needed: *mut usize,
    error: *mut chuhe_error,
) -> chuhe_status {
    // SAFETY: the header's rules.
    unsafe {
        attempt(error, || {
            let chuhe_diagram { flipped, letters, arrows, .. } = read_sized(diagram, "diagram")?;
            let arrows = move_list(optional_text(arrows, "arrows")?.unwrap_or_default())?;
            let diagram =
                with_game(game, |game| Diagram::new(game.position()))?.flipped(flipped).letters(letters);
            fill_text(&arrows.into_iter().fold(diagram, Diagram::arrow).to_svg(), buffer, capacity, needed)
        })
    }
}
