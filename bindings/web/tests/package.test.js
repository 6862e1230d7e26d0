// The installed package, under Node.js. CHUHE names the program, whose answers it must match.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test } from "node:test";

import { ChuheError, load } from "chuhe";

const chuhe = await load();
const own = (name) => fileURLToPath(import.meta.resolve(`chuhe/${name}`));
const repository = (path) => readFileSync(`${process.env.CHUHE_ROOT}/${path}`);
const program = (args, input) => execFileSync(process.env.CHUHE, args, { input, encoding: "utf8", stdio: "pipe" });
const failure = (kind, message = /./) => ({ name: "ChuheError", kind, message });
const PGN = '[Red "胡荣华"] [Event "😀"]\n1. 炮二平五 {中炮} 马8进7 (1... 炮8平5) 2. 炮五进四 马7进5 0-1';

/** Starts a search, and resolves once it has reached a depth. */
function underWay(engine, options, depth = 8) {
  return new Promise((resolve) => {
    const onProgress = ({ line }) => line.depth >= depth && resolve({ result });
    const result = engine.search(chuhe.game(), { ...options, onProgress });
  });
}

test("a game takes any notation, and a refused move changes nothing", () => {
  const game = chuhe.game();
  assert.deepEqual(["炮二平五", "H8+7"].map((move) => game.play(move)), ["h2e2", "h9g7"]);
  assert.equal(game.formatMove("h0g2", "chinese"), "马二进三");
  assert.throws(() => game.play("a0a5"), failure("InvalidMove", /a0a5/));
  assert.deepEqual(chuhe.game(JSON.parse(JSON.stringify(game))).position, game.position);
  assert.equal(chuhe.game(game).undo(), "h9g7");
  assert.deepEqual(game.moves, ["h2e2", "h9g7"]);
  assert.deepEqual(game.position.pieces.find(({ square }) => square === "e2"), { square: "e2", side: "red", kind: "cannon" });
  assert.throws(() => chuhe.game("9/9/9 w"), failure("InvalidPosition", /rank/));
  assert.throws(() => chuhe.game({ rules: { moveLimt: 3 } }), failure("InvalidArgument", /moveLimt/));
  assert.throws(() => game.play("\ud83d"), ChuheError);
});

test("the referee goes by the game's rules", () => {
  const [start, cycle] = ["3k5/1R7/9/9/9/9/9/9/9/4K4 w", ["b8b9", "d9d8", "b9b8", "d8d9"]];
  const game = chuhe.game({ start, moves: [...cycle, ...cycle] });
  const { winner, reason, cycle: judged } = game.verdict();
  assert.deepEqual([winner, reason, judged[0].conduct], ["black", "perpetual-check", "check"]);
  game.undo();
  game.undo();
  assert.deepEqual([game.verdict(), game.losingMoves()[0].move], [null, "b9b8"]);
  assert.equal(chuhe.game({ start, moves: cycle.slice(0, 2), rules: { moveLimit: 2 } }).verdict().reason, "move-limit");
});

test("records are read from text and bytes, and written", () => {
  const record = chuhe.readRecord(PGN);
  assert.deepEqual([record.tag("red"), record.tag("Event"), record.result], ["胡荣华", "😀", "0-1"]);
  assert.deepEqual([record.nodes[1].comment, record.nodes[1].children.length], ["中炮", 2]);
  for (const file of [record.toXqf(), record.toDhtmlxq(), record.toFenMoves(), new TextEncoder().encode(record.toPgn()).buffer]) {
    assert.deepEqual(chuhe.readRecord(file).game().moves, ["h2e2", "h9g7", "e2e6", "g7e6"]);
  }
  const gbk = Buffer.from("312e20c5dab6fec6bdcee5", "hex");
  assert.deepEqual(chuhe.readRecord(gbk, { encoding: "gbk" }).game().moves, ["h2e2"]);
  const illegal = '[Red "x"]\n1. h2e2 a9a4 *';
  assert.throws(() => chuhe.readRecord(illegal), failure("InvalidMove", /line 2.*a9a4/));
  assert.match(chuhe.readRecord(illegal, { salvage: true }).fault, /a9a4/);
  const [first, bad, last] = chuhe.readRecords([PGN, illegal, PGN].join("\n\n"));
  assert.ok(bad instanceof ChuheError);
  assert.deepEqual([first.nodes, last.toPgn()], [record.nodes, record.toPgn()]);
  assert.equal(chuhe.record(record.game(1), { Red: "李来群" }).toPgn("wxf").match(/李来群|C2\.5/g).length, 2);
  assert.throws(() => chuhe.readRecord(7), failure("InvalidArgument"));
});

test("damaged records are read or refused, and never panic", () => {
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 0x7fffffff) % below;
  const record = chuhe.readRecord(PGN);
  for (const file of [record.toXqf(), Buffer.from(record.toPgn()), Buffer.from(record.toDhtmlxq())]) {
    for (let round = 0; round < 300; round++) {
      const damaged = Uint8Array.from(file);
      for (let count = 0; count < 4; count++) damaged[random(file.length)] = random(256);
      assert.ok(chuhe.readRecords(damaged).every((game) => game.kind !== "Internal"));
    }
  }
});

for (const [name, options] of [
  ["in a worker", {}],
  ["on this thread", { worker: false }],
  ["in the scalar build", { wasm: readFileSync(own("chuhe-scalar.wasm")) }],
]) {
  test(`a search ${name} is the program's, node for node`, async () => {
    const library = await load(options);
    assert.equal(library.simd, !options.wasm);
    const [engine, depths] = [await library.engine(), []];
    const result = await engine.search(library.game(), { depth: 12, onProgress: ({ line }) => depths.push(line.depth) });
    const said = program([], "go depth 12\n").match(/nodes (\d+) .* pv (.*)\nbestmove/);
    assert.deepEqual([result.nodes, result.lines[0].moves.join(" ")], [Number(said[1]), said[2]]);
    assert.deepEqual(depths, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
  });

  test(`a stop and an abort ${name} end the search, and keep the hash`, async () => {
    const engine = await (await load(options)).engine();
    const nodes = async () => (await engine.search(chuhe.game(), { depth: 10 })).nodes;
    const cold = await nodes();
    await engine.newGame();
    const { result } = await underWay(engine, {}, 12);
    engine.stop();
    assert.ok((await result).lines[0].depth >= 12);
    const abort = new AbortController();
    const aborted = await underWay(engine, { signal: abort.signal });
    abort.abort();
    await assert.rejects(aborted.result, { name: "AbortError" });
    // An engine that had started afresh would repeat the first count.
    assert.notEqual(await nodes(), cold);
  });
}

test("calls take their turns, and orders reach a search that is still waiting", async () => {
  const [engine, game, abort] = [await chuhe.engine(), chuhe.game(), new AbortController()];
  const searches = [engine.search(game), engine.search(game, { signal: abort.signal }), engine.search(game, { infinite: true })];
  abort.abort("no need");
  engine.stop();
  const [first, second, third] = await Promise.allSettled(searches);
  assert.ok(first.value.bestMove && third.value.bestMove);
  assert.equal(second.reason, "no need");
  await assert.rejects(engine.search(game, { signal: abort.signal }), (reason) => reason === "no need");

  let isOver = false;
  const { result } = await underWay(engine, { depth: 3, ponder: true }, 3);
  result.then(() => (isOver = true));
  await new Promise((resolve) => setTimeout(resolve, 50));
  assert.ok(!isOver);
  engine.ponderHit();
  assert.equal((await result).lines[0].depth, 3);

  await assert.rejects(engine.search(game, { onProgress: () => assert.fail("the app's own") }), /the app's own/);
  const last = [engine.search(game), engine.evaluate(game)];
  engine.close();
  for (const call of [...last, engine.newGame()]) await assert.rejects(call, failure("Closed"));
});

test("bad limits, options, nets and books are refused, and the engine plays on", async () => {
  const [engine, game] = [await chuhe.engine({ Level: 12, "Level Seed": 7 }), chuhe.game()];
  const before = await engine.search(game);
  await assert.rejects(engine.search(game, { movetime: 5 }), failure("InvalidArgument", /movetime.*moveTime/));
  await assert.rejects(engine.search(game, { moveTime: NaN }), failure("InvalidArgument", /moveTime/));
  await assert.rejects(engine.search(game, { depth: -1 }), failure("InvalidArgument", /depth/));
  await assert.rejects(engine.setOption("Level", 99), failure("InvalidOption", /Level/));
  await assert.rejects(engine.setOption("Hash", 4000), failure("OutOfResources", /4000 MB/));
  await assert.rejects(engine.setOption("EvalFile", "net.nnue"), failure("Io", /net.nnue/));
  await assert.rejects(engine.setNet(repository("nets/chuhe.nnue").subarray(0, 9999)), failure("InvalidNet"));
  await assert.rejects(engine.setBook(Buffer.from("not a book")), failure("InvalidBook"));
  await assert.rejects(chuhe.engine({ Levle: 1 }), failure("InvalidOption", /Levle/));
  await assert.rejects(load({ wasm: "missing.wasm" }), failure("Io", /missing.wasm/));
  await engine.setNet(repository("nets/chuhe.nnue"));
  assert.deepEqual((await engine.search(game)).lines, before.lines);
});

const pikafish = `${process.env.CHUHE_ROOT}/../shared/data/pikafish-small.zip`;
test("another engine's net searches as in the program", { skip: !existsSync(pikafish) }, async () => {
  const engine = await chuhe.engine();
  await engine.setNet(readFileSync(pikafish));
  const said = program([], `setoption name EvalFile value ${pikafish}\ngo depth 10\n`).match(/nodes (\d+) .*\nbestmove/);
  assert.equal((await engine.search(chuhe.game(), { depth: 10 })).nodes, Number(said[1]));
});

test("the book is played from, and levels differ from one load to the next", async () => {
  const [engine, game] = [await chuhe.engine(), chuhe.game()];
  await engine.setBook(repository("books/chuhe.book"));
  const { bestMove, isFromBook } = await engine.search(game, { depth: 5 });
  assert.ok(isFromBook && (await engine.bookMoves(game)).some(({ move }) => move === bestMove));
  const games = new Set();
  for (let visit = 0; visit < 3; visit++) {
    const [fresh, played] = [await chuhe.engine({ Level: 1 }), chuhe.game()];
    while (played.moves.length < 12 && !played.verdict()) played.play((await fresh.search(played)).bestMove);
    games.add(played.position.fen);
    fresh.close();
  }
  assert.ok(games.size > 1);
});

test("the coach answers as the program does, and can be aborted", async () => {
  const engine = await chuhe.engine({ Level: 1 });
  const [coach, record, steps] = [engine.coach({ language: "zh-CN", effort: 2000 }), chuhe.readRecord(PGN), []];
  const { html, pgn, text, ...review } = await coach.review(record, { onProgress: ({ done }) => steps.push(done) });
  program(["review", "-", "--effort", "2000", "--language", "zh", "--force", "--output", "review.json"], PGN);
  assert.deepEqual(review, JSON.parse(readFileSync("review.json")));
  assert.deepEqual(steps, [0, 1, 2, 3, 4]);
  assert.ok([html, pgn, text].every((form) => form.includes("炮五进四")));

  const game = record.game(2);
  assert.equal((await coach.hints(game, { count: 2 })).lines.length, 2);
  assert.equal((await coach.judge(game, "炮五进四")).grade, "blunder");
  assert.equal((await coach.explain(game)).pieces.length, 30);
  assert.ok((await coach.threats(game)).remarks.length > 0);
  await assert.rejects(engine.coach({ language: "tlh" }).hints(game), failure("InvalidOption", /tlh/));
  const endless = engine.coach({ effort: 1e11 });
  for (const ask of [(signal) => endless.review(record, { signal }), (signal) => endless.solve(game, { nodes: 1e12, signal })]) {
    await assert.rejects(ask(AbortSignal.timeout(100)), { name: "TimeoutError" });
    assert.equal((await coach.solve(chuhe.game("3k5/9/9/9/9/9/9/9/R8/4K4 w"))).mates[0].moves, 1);
  }
});

test("a session hears its host during a search", async () => {
  const lines = [];
  const session = await chuhe.session((line) => {
    lines.push(line);
    if (line.startsWith("info depth 9 ")) session.send("isready");
    if (line === "readyok") session.send("stop\nnonsense\nquit");
  });
  session.send("uci\nposition startpos moves h2e2\ngo infinite");
  await session.ended;
  assert.match(lines.join("\n"), /uciok\n.*readyok\n.*bestmove [\w ]+\ninfo string error: unknown command "nonsense"$/s);
  assert.throws(() => session.send("uci"), failure("Closed"));
  await assert.rejects(chuhe.session(assert.fail, { net: new Uint8Array(99) }), failure("InvalidNet"));
});

test("openings, handicaps, stances and puzzles are reached", async () => {
  const [engine, game] = [await chuhe.engine(), chuhe.readRecord(PGN).game()];
  assert.deepEqual([game.opening("en", 0), game.opening("en", 1)], [null, { code: "B00", name: "Central cannon" }]);
  const odds = chuhe.handicap("two-horses", "red");
  assert.deepEqual(odds.formatLine(["h2e2", "h9g7"], "wxf"), ["C2.5", "H8+7"]);
  assert.deepEqual(await engine.stance(odds, "red"), { acceptsDraw: true, shouldResign: false });
  assert.throws(() => chuhe.handicap("two-horses", "green"), /green/);
  const coach = engine.coach({ effort: 2000 });
  const { puzzles, pgn } = await coach.puzzles(chuhe.readRecord("3aka3/9/9/r8/4N4/9/P7P/9/4A4/3K1A3 b moves a6b6"));
  assert.match(pgn, /FEN/);
  const attempt = chuhe.game(puzzles[0].fen);
  attempt.play(puzzles[0].solution[0]);
  assert.equal((await coach.checkAnswer(attempt, puzzles[0].solution)).is_right, true);
  engine.close();
});
