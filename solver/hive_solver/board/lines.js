// The moves played, as a tree. A point's first child goes on with its line, and the others begin side lines.

class Point {
  constructor(parent = null, text = null) {
    Object.assign(this, { parent, text, children: [] });
  }

  // From a list of moves, in which a list is a side line to the move before it.
  static from(line, root = new Point()) {
    let point = root;
    for (const item of line) {
      if (Array.isArray(item)) Point.from(item, point.parent ?? point);
      else point = point.child(String(item));
    }
    return root;
  }

  // The inverse of `from`, for the line that begins with `first`. Each move is given as `shown` makes it.
  static line(first, shown, side = (items) => items) {
    const items = [];
    for (let point = first; point; [point] = point.children) {
      const [main, ...others] = point.parent.children;
      items.push(shown(point), ...(point === main ? others.map((other) => side(Point.line(other, shown, side))) : []));
    }
    return items;
  }

  child(text) {
    return this.children.find((point) => point.text === text) ?? this.children[this.children.push(new Point(this, text)) - 1];
  }

  // The points from the first move to this one.
  get path() {
    const path = [];
    for (let point = this; point.parent; point = point.parent) path.push(point);
    return path.reverse();
  }

  get moves() {
    return this.path.map(({ text }) => text);
  }

  get end() {
    let point = this;
    while (point.children.length) [point] = point.children;
    return point;
  }

  // This point and all after it, in an order that `from` keeps.
  get all() {
    const found = [this];
    for (const point of found) found.push(...point.children);
    return found;
  }

  get isOnMainLine() {
    return this.path.every((point) => point.parent.children[0] === point);
  }

  promote() {
    for (const point of this.path) point.parent.children = [point, ...point.parent.children.filter((other) => other !== point)];
  }

  remove() {
    this.parent.children = this.parent.children.filter((other) => other !== this);
    return this.parent;
  }

  // Takes the server's word on who made each move of the path, and numbers the turns.
  learn(played) {
    let turn = 0;
    this.path.forEach((point, at) => Object.assign(point, played[at], { turn: turn += played[at].begins }));
  }
}

function drawLines(root, current, signOf, goTo) {
  const shown = (point) => make("span", { class: "move" },
    point.begins ? make("span", { class: "number" }, `${point.turn}.`) : "",
    button(point.text + signOf(point), () => goTo(point), {
      "aria-current": point === current, class: signOf(point) ? "marked" : "",
      // Tab stops only where lines part. Back and Forward do the rest.
      tabindex: point === current || point.parent.children.length > 1 ? 0 : -1,
    }));
  refill(part("moves"), Point.line(root.children[0], shown, (items) => make("span", { class: "side" }, "(", ...items, ")")));
  part("moves").scrollTop = (part("moves").querySelector("[aria-current=true]")?.offsetTop ?? 0) - 36;
}
