// Draws a position from a kit (see kit.py), and reports the site that is clicked or chosen by keyboard.

const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Board {
  constructor(kit, prefix, onSite) {
    Object.assign(this, { kit, prefix, onSite, tokens: new Map() });
    this.things = make("g", { "aria-hidden": true });
    this.arrows = make("g", { class: "arrows", "aria-hidden": true });
    this.sites = kit.centres.map(([cx, cy], site) => make("circle", {
      cx, cy, r: 24, role: "button", tabindex: site ? -1 : 0, "data-site": kit.names[site],
      onclick: once(() => this.choose(site)), onkeydown: (event) => this.press(event, site),
    }));
    this.element = make("svg", {
      class: "board", viewBox: `0 0 ${kit.size.join(" ")}`, role: "group",
      "aria-label": "The board. Arrow keys go from site to site, and Enter chooses one.",
    }, make("use", { href: `#${prefix}-board`, "aria-hidden": true }), this.things, this.arrows, ...this.sites);
    this.gauges = make("p", { class: "gauges" });
  }

  // `tokens` are pairs of a site and a token, and `gauges` pairs of a kind and a text.
  draw(tokens, gauges) {
    this.tokens = new Map(tokens);
    const use = (name, [x, y]) => make("use", { href: `#${this.prefix}-${name}`, x, y });
    const layers = [(site, token) => `token${token}`, (site) => `tag${site}`];
    this.things.replaceChildren(...layers.flatMap((name) => (
      [...this.tokens].map(([site, token]) => use(name(site, token), this.kit.centres[site])))));
    this.gauges.replaceChildren(...gauges.flatMap(([kind, text]) => [make("span", { class: kind }, text), " "]));
  }

  // `marks` gives the sites for each class of mark.
  mark(marks) {
    this.sites.forEach((element, site) => {
      const marked = Object.keys(marks).filter((mark) => marks[mark].includes(site));
      element.setAttribute("class", ["site", ...marked].join(" "));
      const words = [this.kit.names[site], this.kit.labels[this.tokens.get(site)] ?? "empty", ...marked];
      element.setAttribute("aria-label", words.join(", "));
    });
  }

  // Shows a turn: an arrow for each move between two sites, and a ring for each move on one.
  point(moves, kind) {
    this.arrows.setAttribute("class", `arrows ${kind}`);
    this.arrows.replaceChildren(...moves.filter(({ sites }) => sites.length).map(({ sites }) => {
      const [[x, y], [endX, endY]] = [sites[0], sites.at(-1)].map((site) => this.kit.centres[site]);
      const length = Math.hypot(endX - x, endY - y);
      if (!length) return make("circle", { cx: x, cy: y, r: 17 });
      const angle = Math.atan2(endY - y, endX - x) * 180 / Math.PI;
      return make("path", {
        d: `M14 0H${length - 8}M${length - 21} -9l13 9l-13 9`, transform: `translate(${x} ${y}) rotate(${angle})`,
      });
    }));
  }

  choose(site) {
    this.focus(site);
    this.onSite(site);
  }

  press(event, site) {
    if (event.key === "Enter" || event.key === " ") this.choose(site);
    else if (event.key in ARROW_KEYS) this.focus(this.towards(site, ARROW_KEYS[event.key]));
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // Left and right go through the sites in reading order, so that every site can be reached.
  towards(site, [right, down]) {
    const { centres } = this.kit;
    const [x, y] = centres[site];
    const order = [...centres.keys()].sort((a, b) => centres[a][1] - centres[b][1] || centres[a][0] - centres[b][0]);
    if (right) return order[order.indexOf(site) + right] ?? site;
    const cost = (other) => Math.abs(centres[other][1] - y) + 2 * Math.abs(centres[other][0] - x);
    return order.filter((other) => (centres[other][1] - y) * down > 0).sort((a, b) => cost(a) - cost(b))[0] ?? site;
  }

  focus(site = this.sites.findIndex((element) => element.tabIndex === 0)) {
    this.sites.forEach((element, index) => element.setAttribute("tabindex", index === site ? 0 : -1));
    this.sites[site].focus({ preventScroll: true });
  }
}
