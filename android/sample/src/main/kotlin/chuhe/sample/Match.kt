package chuhe.sample

import chuhe.ChuheException
import chuhe.Engine
import chuhe.Game
import chuhe.Limits
import chuhe.Net
import chuhe.Piece
import chuhe.Side
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.launch

/** All that the screen shows. */
data class Picture(
    val pieces: List<Piece>,
    val selected: String?,
    val status: String,
)

/** A game in which the user plays red against the engine. Call it on the thread of [scope]. */
class Match(
    private val scope: CoroutineScope,
    private val limits: Limits,
    private val show: (Picture) -> Unit,
) : AutoCloseable {
    private val engine = Engine()
    private val game = Game()
    private var selected: String? = null
    private var thinking: Job? = null

    /** Selects a piece, or moves the selected one to this square, such as "e2". */
    fun tap(square: String) {
        if (game.sideToMove() != Side.RED || game.outcome() != null) return
        val moves = game.legalMoves()
        if ("$selected$square" in moves) game.play("$selected$square")
        selected = square.takeIf { moves.any { move -> move.startsWith(square) } }
        resume()
    }

    /** Switches to the net in [bytes], or with null to the built-in one. A bad net leaves the old one in use. */
    fun useNet(bytes: ByteArray?) {
        interrupt {
            (if (bytes == null) Net.builtIn() else Net.fromBytes(bytes)).use(engine::setNet)
        }
    }

    fun useClassicalEvaluation(on: Boolean) = interrupt { engine.setOption("Use NNUE", (!on).toString()) }

    fun restart() =
        interrupt {
            repeat(game.history().size) { game.undo() }
            selected = null
            engine.newGame()
        }

    /** For the background: uses no CPU and little memory until [resume]. */
    fun pause() {
        stopThinking()
        engine.releaseMemory()
    }

    /** Shows the game, and lets the engine move if it is its turn. */
    fun resume(problem: String? = null) {
        val outcome = game.outcome()
        val isEnginesTurn = outcome == null && game.sideToMove() == Side.BLACK
        val verdict = outcome?.let { "${it.winner ?: "Nobody"} wins: ${it.reason}".lowercase() }
        show(Picture(game.pieces(), selected, problem ?: verdict ?: if (isEnginesTurn) "Thinking" else "Your move"))
        if (isEnginesTurn && thinking == null) {
            thinking =
                scope.launch {
                    engine.searchAsync(game, limits).bestMove?.let(game::play)
                    thinking = null
                    resume()
                }
        }
    }

    override fun close() {
        stopThinking()
        engine.close()
        game.close()
    }

    private fun stopThinking() {
        thinking?.cancel()
        thinking = null
        // The cancellation reaches the engine only when this thread is next free.
        engine.stop()
    }

    private fun interrupt(change: () -> Unit) {
        stopThinking()
        try {
            change()
            resume()
        } catch (failure: ChuheException) {
            resume(failure.message)
        }
    }
}
