// One puzzle on the screen: its board, its buttons, and the replies played out move by move.

const PAUSE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 450;
const MOODS = { won: "won", refuted: "fails", failed: "fails" };
const folded = (text) => text.toLowerCase().replace(/[\s‐-―-]/g, "");

class Table {
  // `onChange` is told of each attempt that the solver makes.
  constructor(article, puzzle, kit, onChange) {
    Object.assign(this, { article, puzzle, kit, onChange, rules: new Rules(kit.program) });
    this.blank = Attempt.start(this.rules, puzzle);
    this.first = this.blank.after(puzzle.opening).with({ result: puzzle.nodes.length ? "open" : "closed" });
    this.build();
  }

  build() {
    const { article, puzzle } = this;
    this.board = new Board(this.kit, `kit${puzzle.kit}`, (site) => this.touch(site));
    this.picker = new Picker(this.board, {
      play: (move) => this.play(move),
      why: (shape, sites) => this.rules.why(this.attempt.state, shape, sites),
      say: (text) => this.say(text, "fails"),
      redraw: () => this.drawMarks(),
    });
    this.status = make("p", { role: "status" });
    this.log = make("div", { class: "row log", role: "group", "aria-label": "Moves played" });
    this.typed = make("input", {
      "aria-label": "Type a move", placeholder: "or type a move", autocapitalize: "none", autocomplete: "off",
    });
    this.hintButton = button("Hint", () => this.hint());
    this.undoButton = button("Undo", () => this.undo());
    article.querySelector(".diagram").after(this.board.element, this.board.gauges);
    article.append(make("div", { class: "panel" }, this.picker.element, this.status,
      make("div", { class: "row" }, this.hintButton, this.undoButton,
        button("Restart", () => this.change(this.first)), button("Solution", () => this.reveal())),
      make("form", { class: "row typed", onsubmit: (event) => this.submit(event) }, this.typed, make("button", {}, "Play")),
      this.log));
    if (article.closest(".lesson")) return;
    article.lastChild.append(make("details", {}, make("summary", {}, "How to play"),
      document.getElementById(`kit${puzzle.kit}-lesson`).content.cloneNode(true)));
  }

  // Goes on from the solver's earlier moves, as far as they are legal.
  resume(codes) {
    let attempt = this.first;
    for (const code of codes) {
      const move = attempt.result === "open" && this.rules.legalMoves(attempt.state).find((legal) => legal.code === code);
      if (move) attempt = attempt.play(move);
    }
    this.show(attempt);
  }

  change(attempt, upTo) {
    this.show(attempt, PAUSE ? upTo : undefined);
    this.onChange(attempt);
    this.catchUp();
  }

  play(move) {
    this.change(this.attempt.play(move), this.attempt.steps.length + 1);
  }

  catchUp() {
    if (this.upTo === this.attempt.steps.length) return;
    this.timer = setTimeout(() => {
      this.show(this.attempt, this.upTo + 1);
      this.catchUp();
    }, PAUSE);
  }

  undo() {
    if (this.attempt.previous) this.change(this.attempt.previous);
  }

  reveal() {
    const previous = this.attempt.result === "revealed" ? this.attempt.previous : this.attempt;
    this.change(this.blank.after(this.puzzle.line).with({ result: "revealed", previous, own: previous.own }), 0);
  }

  hint() {
    if (this.attempt.result !== "open") return;
    const [hints, move] = [this.hints + 1, this.attempt.hint];
    this.show(this.attempt);
    Object.assign(this, { hints, hinted: move?.sites.slice(0, hints) ?? [] });
    this.drawMarks();
    if (!move) this.say("Hint: undo your last move, and ask again.");
    else if (hints > 1 || !move.sites.length) this.say(`Hint: play ${move.text}.`);
    else this.say(`Hint: look at ${this.kit.names[move.sites[0]]}.`);
  }

  // Play goes on from the end of the log, whichever of its moves is being looked at.
  skipToEnd() {
    if (this.attempt.result === "open" && this.upTo < this.attempt.steps.length) this.show(this.attempt);
  }

  touch(site) {
    this.skipToEnd();
    this.picker.touch(site);
  }

  submit(event) {
    event.preventDefault();
    this.skipToEnd();
    const [{ moves, shapes }, { names }, typed] = [this.picker, this.kit, this.typed.value.trim()];
    const move = moves.find(({ text }) => folded(text) === folded(typed));
    if (move) {
      this.typed.value = "";
      this.play(move);
    } else if (typed && moves.length) {
      const sites = typed.toLowerCase().split(/[^a-z0-9]+/).map((word) => names.indexOf(word)).filter((site) => site >= 0);
      const shape = shapes.find((one) => siteCount(one) === sites.length && folded(spell(one, sites, names)) === folded(typed));
      if (shape) this.picker.refuse([shape], sites);
      else this.say(`That is not a legal move here: ${typed}`, "fails");
    }
  }

  say(text, mood = "") {
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.className = `status ${mood}`;
  }

  get verdict() {
    const { attempt, puzzle } = this;
    if (attempt.result === "revealed") return `Solution: ${puzzle.answer}`;
    if (attempt.result !== "closed") return verdictOn(attempt, this.kit.players);
    return puzzle.line.length ? "This one cannot be played here; see Solution." : "Nothing to play.";
  }

  // Shows the attempt after `upTo` of its steps.
  show(attempt, upTo = attempt.steps.length) {
    clearTimeout(this.timer);
    Object.assign(this, { attempt, upTo, hints: 0, hinted: [] });
    const { state } = attempt.steps[upTo - 1] ?? this.blank;
    const isLive = attempt.result === "open" && upTo === attempt.steps.length;
    this.board.draw(this.rules.tokens(state), this.rules.gauges(state));
    this.picker.offer(isLive ? this.rules.legalMoves(state) : [], this.kit.shapes[this.rules.mover(state)]);
    this.drawMarks();
    refill(this.log, attempt.steps.map(({ move }, at) => button(move.text, () => this.show(attempt, at + 1),
      { class: attempt.isOwn(move.kind.player) ? "" : "reply", "aria-current": at + 1 === upTo })));
    this.hintButton.setAttribute("aria-disabled", attempt.result !== "open");
    this.undoButton.setAttribute("aria-disabled", !attempt.previous);
  }

  drawMarks() {
    const shown = this.attempt.steps.slice(0, this.upTo).map(({ move }) => move);
    const turn = shown.slice(shown.findLastIndex(({ kind }) => kind.player !== shown.at(-1).kind.player) + 1);
    this.board.mark({ recent: turn.flatMap(({ sites }) => sites), ...this.picker.marks, hinted: this.hinted });
    if (!this.hints) this.say(this.verdict, MOODS[this.attempt.result]);
  }
}
