"use strict";
(() => {
  const STEP = 40;
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const notes = all("#notes section");
  const moves = notes.slice(1).map((note) => note.dataset.move);
  const pieces = all(".pieces g").map((node) => ({ node, home: node.dataset.square, face: node.textContent }));
  // `detour` is the button of a move in the coach's line, which then takes the place of the game's last move.
  const view = { ply: 0, detour: null, turn: 1, letters: false };

  const point = (square) => [
    view.turn * STEP * (square.charCodeAt(0) - "e".charCodeAt(0)),
    view.turn * STEP * (4.5 - Number(square[1])),
  ];

  function arrow(move, kind) {
    const [[x, y], [toX, toY]] = [point(move.slice(0, 2)), point(move.slice(2))];
    const path = document.createElementNS(one("#board svg").namespaceURI, "path");
    path.setAttribute("class", kind);
    path.setAttribute("d", `M10 0H${Math.hypot(toX - x, toY - y) - 14}m-10 -8l10 8l-10 8`);
    path.setAttribute("transform", `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`);
    return path;
  }

  function drawBoard() {
    const line = view.detour?.dataset.line.split(" ");
    const played = line ? [...moves.slice(0, view.ply - 1), ...line] : moves.slice(0, view.ply);
    for (const { node, home, face } of pieces) {
      let square = home;
      for (const move of played) {
        if (move.slice(2) === square) square = "";
        else if (move.slice(0, 2) === square) square = move.slice(2);
      }
      node.dataset.square = square;
      node.style.display = square ? "" : "none";
      if (square) node.style.transform = `translate(${point(square).join("px, ")}px)`;
      node.lastChild.textContent = view.letters ? node.dataset.letter : face;
    }
    const better = !line && notes[view.ply].dataset.better;
    const arrows = played.slice(-1).map((move) => arrow(move, line ? "better" : "played"));
    one(".arrows").replaceChildren(...arrows, ...(better ? [arrow(better, "better")] : []));
    one("#board svg").setAttribute("aria-label", notes[view.ply].firstChild.textContent);
  }

  function show(ply, detour = null) {
    Object.assign(view, { ply: Math.max(0, Math.min(moves.length, ply)), detour });
    drawBoard();
    notes.forEach((note, index) => (note.hidden = index !== view.ply));
    const listed = one(`#moves [data-ply="${view.ply}"]`);
    all("[aria-current]").forEach((button) => button.removeAttribute("aria-current"));
    [listed, detour].forEach((button) => button?.setAttribute("aria-current", "true"));
    one("#moves").scrollTop = listed ? listed.offsetTop - one("#moves").clientHeight / 2 : 0;
    one("#first").disabled = one("#back").disabled = view.ply === 0;
    one("#last").disabled = one("#forward").disabled = view.ply === moves.length && !detour;
    if (moves.length) {
      one("#cursor").setAttribute("transform", `translate(${view.ply})`);
      one("#share").textContent = notes[view.ply].dataset.share;
    }
  }

  const actions = {
    first: () => show(0),
    last: () => show(moves.length),
    back: () => (view.detour ? show(view.ply, view.detour.previousElementSibling) : show(view.ply - 1)),
    forward: () => (view.detour ? show(view.ply, view.detour.nextElementSibling) : show(view.ply + 1)),
    flip() {
      view.turn = -view.turn;
      for (const label of all(".labels text")) {
        ["x", "y"].forEach((axis) => label.setAttribute(axis, -label.getAttribute(axis)));
      }
      one("#flip").setAttribute("aria-pressed", view.turn < 0);
      drawBoard();
    },
    letters() {
      view.letters = !view.letters;
      one("#letters").setAttribute("aria-pressed", view.letters);
      drawBoard();
    },
  };

  document.addEventListener("click", (event) => {
    const [button, graph] = [event.target.closest("button"), event.target.closest("#graph")];
    if (graph) {
      const box = graph.getBoundingClientRect();
      show(Math.round(((event.clientX - box.left) / box.width) * moves.length));
    } else if (button?.id) {
      actions[button.id]();
    } else if (button) {
      if (button.dataset.line) show(view.ply, button);
      else show(Number(button.dataset.ply));
      // On a phone the button may be far below the board.
      one("#board").scrollIntoView({ block: "nearest" });
    }
  });

  document.addEventListener("keydown", (event) => {
    const action = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" }[event.key];
    if (action && !(event.altKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      actions[action]();
    }
  });

  show(0);
})();
