// Plays by a game's ground rules (see program.py), as hive_model/core/interpreter.py does. It knows no game.

class Rules {
  constructor(program) {
    Object.assign(this, { program, routes: program.routes.map((paths) => new Routes(paths)) });
  }

  frame(state, { params = [] } = {}, sites = []) {
    const bound = Object.fromEntries(sites.map((site, at) => [params[at], only(site)]));
    return new Frame(this.program, this.routes, state, bound);
  }

  holds(node, state) {
    return Boolean(this.frame(state).value(node));
  }

  mover = (state) => Number(state[0]);
  isFinished = (state) => this.holds(this.program.finished, state);
  isOut = (state, player) => this.holds(this.program.out[player], state);
  winners = (state) => [...this.program.won.keys()].filter((player) => this.holds(this.program.won[player], state));

  // The move with this number; see `packed_moves`.
  move(code) {
    const { kinds, names } = this.program;
    const [kind, digits] = [kinds[code % kinds.length], Math.floor(code / kinds.length)];
    const sites = [digits % names.length, Math.floor(digits / names.length)].slice(0, kind.params.length);
    return { code, kind, sites, text: spell(kind.shape, sites, names) };
  }

  legalMoves(state) {
    if (this.isFinished(state)) return [];
    const [{ kinds, names }, frame] = [this.program, this.frame(state)];
    return kinds.flatMap(({ player, params, domains, playable }, index) => {
      if (player !== this.mover(state)) return [];
      if (!params.length) return frame.value(playable) ? [index] : [];
      const seconds = (first) => (params[1] ? members(frame.binding(params[0], first).value(domains[1])) : [0]);
      return members(frame.value(domains[0])).flatMap((first) => (
        seconds(first).map((second) => index + kinds.length * (first + names.length * second))));
    }).map((code) => this.move(code));
  }

  play(state, { kind, sites }) {
    const assign = (update, frame) => {
      const values = [...frame.state];
      for (const [variable, node] of update) values[variable] = frame.value(node);
      return values;
    };
    const next = assign(kind.effects, this.frame(state, kind, sites));
    return kind.endsTurn && !this.isFinished(next) ? assign(this.program.handover[kind.player], this.frame(next)) : next;
  }

  // The first rule that the mover's move of this shape breaks, of those that name only the sites given.
  why(state, shape, sites) {
    const kind = this.program.kinds.find((other) => other.shape === shape && other.player === this.mover(state));
    const frame = this.frame(state, kind, sites);
    const broken = kind.needs.find(([, holds, , params]) => params.every((name) => name in frame.sites) && !frame.value(holds));
    return broken ? { rule: broken[0], reason: frame.fill(broken[2]) } : null;
  }

  tokens(state) {
    return this.program.things.flatMap(([variable, owner], thing) => (
      members(state[variable]).map((site) => [site, 2 * thing + (owner !== null && this.isOut(state, owner))])));
  }

  // The gauges that are shown, each as [kind, text, player, lack].
  gauges(state) {
    const frame = this.frame(state);
    return this.program.gauges.filter(([, , shown]) => frame.value(shown))
      .map(([kind, text, , player, lack]) => [kind, frame.fill(text), player, Number(frame.value(lack))]);
  }
}
