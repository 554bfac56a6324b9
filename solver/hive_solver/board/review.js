// The review of the line on the board: a graph of the chances, and a button for each mistake.

const SIGNS = { mistake: "?", blunder: "??" };
const GRAPH = { width: 400, height: 120, margin: 8 };

class ReviewPanel {
  constructor(desk) {
    Object.assign(this, { desk, stream: new Stream() });
    part("depth").append(...Object.entries(settings.depths).map(([value, seconds]) => make("option", { value }, `${seconds} s a turn`)));
    part("depth").selectedIndex = 1;
    part("review").onclick = () => (this.isRunning ? this.stop() : this.start());
  }

  // `kept` is a review that outlasted a reload: the moves that it is of, its turns, and where it was forced.
  restore(kept) {
    this.stop();
    this.review = kept ?? { moves: [], turns: [] };
    if (kept) part("review-panel").open = true;
    this.draw();
  }

  stop() {
    this.stream.stop();
    this.running(false, "");
  }

  running(isRunning, progress) {
    this.isRunning = isRunning;
    part("review").textContent = isRunning ? "Stop" : "Review";
    part("review-progress").textContent = progress;
  }

  async start() {
    const { desk } = this;
    const asked = { ...desk.request(desk.point.end), depth: part("depth").value };
    this.restore({ moves: asked.moves, turns: [] });
    this.running(true, "preparing…");
    desk.analysis.stop(); // it would take half of the cores
    try {
      if (await this.stream.start("review", asked, (answer) => this.add(answer))) this.running(false, "done");
    } catch ({ message }) {
      this.running(false, message);
    }
    if (!desk.setup.draft) desk.analysis.start();
  }

  add(answer) {
    const { review } = this;
    if (answer.turn) review.turns = [answer, ...review.turns.filter(({ turn }) => turn > answer.turn)];
    else review.forced = answer.forced;
    if (answer.turn) this.running(true, `${turnsOf(answer.turn - 1)} to go`);
    history.replaceState({ review }, "");
    this.draw();
    this.desk.drawMoves();
  }

  // The mark of the turn that ends at this point, if it is on the line that was reviewed.
  signOf(point) {
    const { moves, turns } = this.review;
    const turn = turns.find((one) => one.mark && one.turn === point.turn);
    const own = turn && point.moves;
    return turn && own.length === turn.after + turn.played.length && own.every((move, at) => move === moves[at]) ? SIGNS[turn.mark] : "";
  }

  jump(turn) {
    const { desk } = this;
    desk.act(async () => {
      await desk.goTo(this.review.moves.slice(0, turn.after).reduce((point, move) => point.child(move), desk.root));
      if (turn.mark) desk.say(this.told(turn), "fails");
      desk.board.element.scrollIntoView({ block: "nearest" });
    });
  }

  told({ turn, player, played, mark, proved, reason, best }) {
    const basis = proved ? "proved" : "estimated";
    return `${turn}. ${player} ${played.join(", ")}${SIGNS[mark]} ${capitalised(mark)} (${basis}): ${reason}. Better: ${best.join(", ")}.`;
  }

  draw() {
    const { turns, forced } = this.review;
    const first = turns.find(({ turn }) => turn === forced);
    part("graph").replaceChildren(...(turns.length ? [this.graph(turns), make("p", { class: "aside" }, "Filled points are proved, and hollow ones estimated.")] : []));
    part("forced").textContent = forced === undefined ? ""
      : first ? `Proved to be forced from turn ${forced}: ${claim(first, this.desk.game.sides)}.` : "No result was proved to be forced up to the end.";
    refill(part("mistakes"), turns.filter(({ mark }) => mark).map((turn) => (
      make("li", {}, button(this.told(turn), () => this.jump(turn), { class: turn.proved ? "proved" : "estimated" })))));
  }

  // With two sides, one curve says all.
  graph(turns) {
    const [{ width, height, margin }, { sides }] = [GRAPH, this.desk.game];
    const step = width / turns.at(-1).turn;
    const place = ({ turn, estimate }, [player]) => [(turn - 0.5) * step, margin + (1 - estimate[player]) * (height - 2 * margin)];
    const curves = (sides.length > 2 ? sides : sides.slice(0, 1)).map((side, at) => make("g", { class: `side${at % 4}` },
      make("polyline", { points: turns.map((turn) => place(turn, side)).join(" ") }),
      ...turns.map((turn) => {
        const [cx, cy] = place(turn, side);
        return make("circle", { cx, cy, r: 2.5, class: turn.verdict === "open" ? "" : "proved" });
      }),
      make("text", { x: 4, y: 13 * (at + 1), class: "name" }, `${side.join(" and ")}'s chance`)));
    const columns = turns.map((turn) => make("rect", {
      x: (turn.turn - 1) * step, width: step, height, class: turn.mark ? "marked" : "", onclick: () => this.jump(turn),
    }, make("title", {}, `${turn.turn}. ${turn.played.join(", ")}`)));
    return make("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The chances before each turn" },
      make("line", { x2: width, y1: height / 2, y2: height / 2, class: "middle" }), ...curves, ...columns);
  }
}
