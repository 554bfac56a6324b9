// A solver's attempt at one puzzle, judged by the puzzle's tree (see tree.py). An attempt never changes.
//
// Its `result` is "open", "won", "refuted" (by the tree), "failed" (the turns or the game ended without a win),
// or "unjudged" (the tree has no reply to this turn). Only a game that is won on the board is "won", except under the
// stipulation "save", which ends with the solver's turn. Under "help" the solver moves for everybody.

const MOST_MOVES_IN_A_TURN = 500;

class Attempt {
  static start(rules, puzzle) {
    const blank = Object.assign(new Attempt(), {
      rules, puzzle, nodes: new Map(), state: puzzle.state.map(BigInt), left: puzzle.turns, steps: [], own: [],
    });
    const points = [];
    for (const node of puzzle.nodes) {
      const [parent, edge] = node.via ?? [];
      const [code, , ...reply] = node.via ? puzzle.nodes[parent].edges[edge] : [];
      points.push(node.via ? points[parent].after([code, ...reply]) : blank.after(puzzle.opening));
      blank.nodes.set(points.at(-1).key, node);
    }
    return blank;
  }

  with(changes) {
    return Object.assign(new Attempt(), this, changes);
  }

  after(codes) {
    let { state, left, steps } = this;
    for (const move of codes.map((code) => this.rules.move(code))) {
      state = this.rules.play(state, move);
      left -= move.kind.endsTurn && this.isOwn(move.kind.player);
      steps = [...steps, { move, state }];
    }
    return this.with({ state, left, steps });
  }

  isOwn = (player) => this.puzzle.side.includes(player);

  get key() {
    return `${this.left} ${this.state}`;
  }

  get node() {
    return this.nodes.get(this.key);
  }

  get isWon() {
    return this.rules.winners(this.state).some(this.isOwn);
  }

  get isOver() {
    const { rules, state } = this;
    return this.left <= 0 || this.puzzle.side.every((player) => rules.isOut(state, player)) || !rules.legalMoves(state).length;
  }

  get isOwnTurn() {
    return this.puzzle.stipulation === "help" || this.isOwn(this.rules.mover(this.state));
  }

  play(move) {
    const [, wins, ...reply] = this.node?.edges.find(([code]) => code === move.code) ?? [];
    const next = this.after([move.code, ...reply]).with({ previous: this, own: [...this.own, move.code], isGood: wins });
    if (wins === 0) return (this.puzzle.stipulation === "win" ? next.lastTry() : next).with({ result: "refuted" });
    if (this.puzzle.stipulation === "save") return next.with({ result: !next.isOver ? "open" : wins ? "won" : "unjudged" });
    return next.with({ result: next.isWon ? "won" : next.isOver ? "failed" : next.isOwnTurn ? "open" : "unjudged" });
  }

  // The last turn of a refutation: move by move, whatever comes nearest to a goal.
  lastTry() {
    const lack = ({ state }) => this.rules.gauges(state).reduce((sum, [, , player, missing]) => sum + (this.isOwn(player) ? missing : 0), 0);
    let point = this;
    for (let moves = 0; moves < MOST_MOVES_IN_A_TURN && point.left === 1 && point.isOwnTurn && !point.isOver; moves += 1) {
      const tries = this.rules.legalMoves(point.state).map(({ code }) => point.after([code]));
      point = tries.map((next) => [lack(next), next]).sort(([a, one], [b, other]) => a - b || one.left - other.left)[0][1];
    }
    return point;
  }

  // A move that wins in time, or null if none is known.
  get hint() {
    if (this.node) return this.rules.move(this.node.hint[0]);
    let from = this;
    while (!from.node && from.previous?.left === this.left) from = from.previous;
    if (this.left > 1 || !from.node || this.puzzle.stipulation !== "win") return null;
    // Inside the last turn: what is left of the winning turn, if that still wins.
    const rest = [...from.node.hint];
    for (const code of this.own.slice(from.own.length)) if (rest.includes(code)) rest.splice(rest.indexOf(code), 1);
    let point = this;
    for (const code of rest) {
      if (!point.isOver && this.rules.legalMoves(point.state).some((move) => move.code === code)) point = point.after([code]);
    }
    return point.isWon ? point.steps[this.steps.length].move : null;
  }
}
