// Turns clicks on a board into moves. A move is {text, sites}, and a shape is its text with {} for each site.
//
// The owner gives `play(move)`, `say(text)`, `redraw()` and `why(shape, sites)`. That last one gives, perhaps
// later, the broken rule as {rule, reason}; or null, if fewer sites than the shape has break none yet.

const siteCount = (shape) => shape.split("{}").length - 1;

function spell(shape, sites, names) {
  const left = [...sites];
  return shape.replaceAll("{}", () => names[left.shift()]);
}

class Picker {
  constructor(board, owner) {
    Object.assign(this, { board, owner });
    this.element = make("div", { class: "choices", role: "group", "aria-label": "Moves to choose from" });
    this.offer([], []);
  }

  offer(moves, shapes) {
    Object.assign(this, { moves, shapes, chosen: [], isPairing: false });
    this.drawChoices();
  }

  get marks() {
    return { chosen: this.chosen, target: this.isPairing ? this.from(this.chosen[0]).map(({ sites }) => sites[1]) : [] };
  }

  on(...sites) {
    return this.moves.filter((move) => move.sites.join() === sites.join());
  }

  from(site) {
    return this.moves.filter(({ sites }) => sites.length === 2 && sites[0] === site);
  }

  shapesOn(count) {
    return this.shapes.filter((shape) => siteCount(shape) === count);
  }

  choose(sites, isPairing = false) {
    Object.assign(this, { chosen: sites, isPairing });
    this.drawChoices();
    this.owner.redraw();
    if (sites.length && !isPairing) this.element.querySelector("[aria-disabled=false]").focus({ preventScroll: true });
  }

  clear() {
    if (this.chosen.length) this.choose([]);
  }

  async touch(site) {
    if (!this.moves.length) return;
    const [first] = this.chosen;
    const pairs = this.isPairing ? this.on(first, site) : [];
    if (pairs.length === 1) return this.owner.play(pairs[0]);
    if (pairs.length) return this.choose([first, site]);
    if (this.chosen.join() === `${site}`) return this.clear();
    if (this.from(site).length) return this.choose([site], true);
    if (this.isPairing) return this.refuse(this.shapesOn(2), [first, site]);
    const singles = this.on(site);
    if (singles.length === 1 && this.liveShapes().length === 1) return this.owner.play(singles[0]);
    if (singles.length) return this.choose([site]);
    return this.refuse([...this.shapesOn(1), ...this.shapesOn(2)], [site]);
  }

  // The one-site shapes that can be played anywhere. With two, a click alone cannot say which is meant.
  liveShapes() {
    const { names } = this.board.kit;
    return this.shapesOn(1).filter((shape) => (
      this.moves.some(({ text, sites }) => sites.length === 1 && text === spell(shape, sites, names))));
  }

  async refuse(shapes, sites) {
    const { moves } = this;
    const broken = await Promise.all(shapes.map((shape) => this.owner.why(shape, sites)));
    if (moves !== this.moves) return;
    // A thing that may move but has nowhere to go: its target will show which rule is in the way.
    if (broken.includes(null)) return this.choose(sites, true);
    this.clear();
    const reasons = new Map(broken.map(({ rule, reason }) => [rule, `${reason} (${rule})`]));
    if (reasons.size) this.owner.say(`Not allowed: ${[...reasons.values()].join("; ")}.`);
  }

  drawChoices() {
    const { chosen, board } = this;
    const choice = (shape, sites) => {
      const text = spell(shape, sites, board.kit.names);
      const move = this.moves.find((legal) => legal.text === text);
      const press = () => (move ? this.owner.play(move) : this.refuse([shape], sites));
      return button(text, once(press), { "aria-disabled": !move, class: sites.length ? "" : "bare" });
    };
    const onSites = chosen.length && this.on(...chosen).length ? this.shapesOn(chosen.length) : [];
    // A move without sites shows only while it is legal, or a game's rare `pass` would always be there.
    const bare = this.shapesOn(0).filter((shape) => this.on().some(({ text }) => text === shape));
    const hadFocus = this.element.contains(document.activeElement);
    this.element.replaceChildren(...onSites.map((shape) => choice(shape, chosen)), ...bare.map((shape) => choice(shape, [])));
    if (hadFocus) board.focus();
  }
}
