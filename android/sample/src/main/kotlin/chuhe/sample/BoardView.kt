package chuhe.sample

import android.content.Context
import android.graphics.Canvas
import android.graphics.Color
import android.graphics.Paint
import android.view.MotionEvent
import android.view.View
import chuhe.Side

/** Draws a [Picture] with red at the bottom, and reports the squares that are tapped. */
class BoardView(
    context: Context,
    private val onTap: (String) -> Unit,
) : View(context) {
    var picture = Picture(emptyList(), null, "")
        set(value) {
            field = value
            invalidate()
        }

    private val paint = Paint(Paint.ANTI_ALIAS_FLAG).apply { textAlign = Paint.Align.CENTER }
    private val cell get() = minOf(width / 9f, height / 10f)

    private fun x(file: Int) = (file + 0.5f) * cell

    private fun y(rank: Int) = (9.5f - rank) * cell

    override fun onDraw(canvas: Canvas) {
        paint.color = Color.GRAY
        paint.strokeWidth = cell / 40
        for (rank in 0..9) canvas.drawLine(x(0), y(rank), x(8), y(rank), paint)
        for (file in 0..8) {
            canvas.drawLine(x(file), y(0), x(file), y(if (file % 8 == 0) 5 else 4), paint)
            canvas.drawLine(x(file), y(5), x(file), y(9), paint)
        }
        for (rank in listOf(0, 7)) {
            canvas.drawLine(x(3), y(rank), x(5), y(rank + 2), paint)
            canvas.drawLine(x(5), y(rank), x(3), y(rank + 2), paint)
        }
        paint.textSize = cell * 0.6f
        for (piece in picture.pieces) {
            val (x, y) = x(piece.square[0] - 'a') to y(piece.square[1] - '0')
            val isRed = piece.side == Side.RED
            paint.color = if (piece.square == picture.selected) Color.YELLOW else Color.rgb(240, 220, 180)
            canvas.drawCircle(x, y, cell * 0.45f, paint)
            paint.color = if (isRed) Color.RED else Color.BLACK
            canvas.drawText("${(if (isRed) "帅仕相马车炮兵" else "将士象马车炮卒")[piece.kind.ordinal]}", x, y + cell * 0.2f, paint)
        }
    }

    override fun onTouchEvent(event: MotionEvent): Boolean {
        if (event.action == MotionEvent.ACTION_UP) onTap("${'a' + (event.x / cell).toInt()}${9 - (event.y / cell).toInt()}")
        return true
    }
}
