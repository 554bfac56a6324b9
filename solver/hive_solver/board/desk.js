// The page as a whole: which game is open, where in its lines the board stands, and who is told when that changes.

class Desk {
  constructor() {
    this.busy = 0;
    Object.assign(this, { options: new Options(this), setup: new Setup(this), analysis: new AnalysisPanel(this) });
    Object.assign(this, { opponent: new Opponent(this), review: new ReviewPanel(this), files: new Files(this) });
    const steps = {
      first: () => this.root, back: () => this.point.parent, forward: () => this.point.children[0], last: () => this.point.end,
    };
    const step = (name) => steps[name]() && this.act(() => this.goTo(steps[name]()));
    for (const name of Object.keys(steps)) part(name).onclick = () => step(name);
    part("undo").onclick = () => this.act(() => this.undo());
    part("promote").onclick = () => this.act(() => this.promote());
    part("typing").onsubmit = (event) => {
      event.preventDefault();
      this.act(() => this.playTyped());
    };
    addEventListener("keydown", ({ key, target, altKey }) => {
      if (key === "Escape") this.picker?.clear();
      const name = { ArrowLeft: "back", ArrowRight: "forward" }[key];
      if (name && !altKey && !this.setup.draft && !target.matches("input, textarea, select")) step(name);
    });
    addEventListener("popstate", () => this.act(() => this.resume()));
    this.files.list(settings.opened);
    this.act(() => this.resume());
  }

  // Runs something that asks the server, and shows what goes wrong.
  async act(action) {
    const busy = (change) => document.querySelector("main").setAttribute("aria-busy", (this.busy += change) > 0);
    busy(1);
    try {
      await action();
    } catch (error) {
      this.complain(error);
    }
    busy(-1);
  }

  say(text, mood = "") {
    part("status").textContent = text;
    part("status").className = `status ${mood}`;
  }

  complain({ message }) {
    this.say(`${message}.`, "fails");
    part("status").scrollIntoView({ block: "nearest" });
  }

  async resume() {
    try {
      const held = await Address.read();
      await (held ? this.open(held, false) : this.files.show(0, false));
    } catch (error) {
      if (!this.game) await this.files.show(0);
      throw error;
    }
  }

  request(point = this.point) {
    return { ...this.rules, position: this.position, moves: point.moves };
  }

  get held() {
    const line = Point.line(this.root.children[0], ({ text }) => text);
    return { position: this.position, line, at: this.root.all.indexOf(this.point), draft: this.setup.draft, program: this.opponent.held };
  }

  remember(isNewEntry) {
    clearTimeout(this.retry);
    try {
      Address.write({ game: this.rules.game, packed: this.packed, options: this.rules.options, ...this.held }, isNewEntry);
    } catch { // browsers refuse very many changes of address in a row
      this.retry = setTimeout(() => this.remember(), 1000);
    }
  }

  // Changes nothing unless the server accepts the rules, the position and every line.
  async open({ game: name, spec, options = {}, position = null, line = [], at = 0, draft, program }, isNewEntry = true) {
    const [rules, root] = [{ game: name, spec, options }, Point.from(line)];
    const game = await ask("game", rules);
    for (const end of root.all.filter(({ children }) => !children.length)) {
      end.learn((await ask("position", { ...rules, position, moves: end.moves })).played);
    }
    Object.assign(this, { packed: await Address.pack(spec), rules, game, position, root, point: root.all[at] ?? root });
    this.setup.end();
    this.lay();
    this.opponent.draw(program);
    if (isNewEntry) this.remember(true);
    this.review.restore(history.state?.review);
    await this.goTo(this.point, !this.point.children.length && !draft);
    if (draft) await this.setup.begin(draft);
  }

  // The markup here is the server's own, in which all text from a spec is escaped.
  lay() {
    const { game } = this;
    part("definitions").innerHTML = game.definitions;
    part("lesson").innerHTML = game.lesson;
    document.title = part("title").textContent = game.title;
    this.board = new Board(game, "kit", (site) => this.act(() => (this.setup.draft ? this.setup : this.picker).touch(site)));
    this.picker = new Picker(this.board, {
      play: ({ text }) => this.act(() => this.play([text])),
      why: (shape, sites) => ask("why", { ...this.request(), shape, sites }),
      say: (text) => this.say(text, "fails"),
      redraw: () => this.drawMarks(),
    });
    part("board").replaceChildren(this.board.element, this.board.gauges);
    part("choices").replaceChildren(this.picker.element);
    this.options.draw();
  }

  // Ends whatever is under way for the position on the board. An answer to an earlier `visit` is stale.
  pause() {
    this.analysis.stop();
    this.opponent.stop();
    this.picker.offer([], []);
    return this.visit = {};
  }

  // The program answers a move that is played, but not one that is only looked at.
  async goTo(point, mayReply = false) {
    this.point = point;
    const visit = this.pause();
    this.remember();
    const view = await ask("position", this.request());
    if (visit !== this.visit) return;
    this.view = view;
    point.learn(view.played);
    this.board.draw(view.tokens, view.gauges);
    const isReplying = mayReply && this.opponent.isToMove;
    if (!isReplying) this.picker.offer(view.moves, this.game.shapes[view.mover]);
    this.drawMarks();
    this.drawMoves();
    if (isReplying) this.opponent.move().catch((error) => this.complain(error));
    else if (!this.review.isRunning) this.analysis.start();
  }

  play(moves) {
    return this.goTo(moves.reduce((point, move) => point.child(move), this.point), true);
  }

  async playTyped() {
    const moves = await ask("typed", { ...this.request(), typed: part("typed").value });
    part("typed").value = "";
    await this.play(moves);
  }

  // Takes back the last move of the user's own, with the program's replies and all that followed.
  undo() {
    const last = this.point.path.findLast(({ player }) => !this.opponent.players.includes(player)) ?? this.point;
    return last.parent && this.goTo(last.remove());
  }

  promote() {
    this.point.promote();
    part("undo").focus();
    return this.goTo(this.point);
  }

  drawMarks() {
    const { point, view } = this;
    const turn = point.path.filter((earlier) => earlier.turn === point.turn);
    this.board.mark({ recent: turn.flatMap(({ sites }) => sites ?? []), ...this.picker.marks });
    const played = turn.length ? `${capitalised(point.player)} played ${turn.map(({ text }) => text).join(", ")}. ` : "";
    this.say(`${played}${capitalised(view.caption)}.`);
  }

  drawMoves() {
    drawLines(this.root, this.point, (point) => this.review.signOf(point), (point) => this.act(() => this.goTo(point)));
    part("promote").hidden = this.point.isOnMainLine;
  }
}

new Desk();
