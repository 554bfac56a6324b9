// Plays the trees in #data (see tree.py). It knows no rules: a step is only a change of picture.
"use strict";

const [WON, FAILS, WINS_TOO] = [-1, -2, -3];
const PAUSE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 450;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const book = JSON.parse(document.getElementById("data").textContent);

function make(tag, attributes = {}, ...children) {
  const drawn = ["svg", "g", "use", "circle"].includes(tag);
  const element = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

const button = (text, onclick, attributes) => make("button", { type: "button", onclick, ...attributes }, text);
const folded = (text) => text.toLowerCase().replace(/[\s\u2010-\u2015-]/g, "");

class Table {
  constructor(article, puzzle, onSolved) {
    Object.assign(this, { article, puzzle, onSolved, kit: book.kits[puzzle.kit] });
    this.steps = puzzle.steps.map(([notation, player, sites, closes, tokens, counts, result]) => (
      { notation, player, sites, closes, tokens, counts, result }));
    this.build();
    this.restart();
  }

  build() {
    const { kit, article } = this;
    this.things = make("g", { "aria-hidden": true });
    this.sites = kit.centres.map(([cx, cy], site) => make("circle", {
      cx, cy, r: 24, role: "button", tabindex: site ? -1 : 0, "data-site": kit.names[site],
      onclick: () => this.touch(site), onkeydown: (event) => this.press(event, site),
    }));
    const diagram = article.querySelector(".diagram");
    const label = "The board. Arrow keys go from site to site, and Enter chooses one.";
    this.counts = make("p", { class: "counts" });
    article.classList.toggle("counted", kit.gauges.length > 0);
    diagram.after(
      make("svg", { class: "board", viewBox: diagram.getAttribute("viewBox"), role: "group", "aria-label": label },
        make("use", { href: `#kit${this.puzzle.kit}-board`, "aria-hidden": true }), this.things, ...this.sites),
      this.counts);
    this.status = make("p", { role: "status" });
    this.choices = make("div", { class: "row choices", role: "group", "aria-label": "Moves to choose from" });
    this.log = make("div", { class: "row log", role: "group", "aria-label": "Moves played" });
    this.typed = make("input", {
      "aria-label": "Type a move", placeholder: "or type a move", autocapitalize: "none", autocomplete: "off",
    });
    this.hintButton = button("Hint", () => this.hint());
    this.undoButton = button("Undo", () => this.undo());
    article.append(make("div", { class: "panel" }, this.status, this.choices,
      make("div", { class: "row" }, this.hintButton, this.undoButton,
        button("Restart", () => this.restart()), button("Solution", () => this.reveal())),
      make("form", { class: "row", onsubmit: (event) => this.submit(event) }, this.typed, make("button", {}, "Play")),
      this.log));
  }

  // A view is the steps played, the node that they lead to (if play goes on), and what to say about it.
  show(view, upTo = view.played.length) {
    clearTimeout(this.timer);
    Object.assign(this, { view, upTo, chosen: null, hints: 0 });
    this.draw();
  }

  get edges() {
    const live = this.view.node >= 0 && this.upTo === this.view.played.length;
    return live ? this.puzzle.nodes[this.view.node].edges : [];
  }

  restart() {
    const { opening, nodes, line } = this.puzzle;
    this.history = [];
    if (nodes.length) return this.show({ played: opening, node: 0, text: this.replied(opening) + this.prompt(0) });
    this.show({ played: [], text: line.length ? "This one cannot be played here; see Solution." : "Nothing to play." });
  }

  named(player) {
    return this.kit.players[player].replace(/^./, (letter) => letter.toUpperCase());
  }

  prompt(node) {
    const { left } = this.puzzle.nodes[node];
    const name = this.puzzle.side.map((player) => this.kit.players[player]).join(" and ");
    return `Your move, as ${name}: ${left > 1 ? `win within ${left} turns` : "win in this turn"}.`;
  }

  replied(reply) {
    const words = reply.map((index, at) => {
      const { player, notation, closes } = this.steps[index];
      const begins = at === 0 || this.steps[reply[at - 1]].closes;
      return `${begins ? `${this.named(player)} plays ` : ""}${notation}${closes ? ". " : ", "}`;
    });
    return words.join("");
  }

  play([move, node, ...reply]) {
    const played = [...this.view.played, move, ...reply];
    const { notation, closes } = this.steps[move];
    const { result } = this.steps[played.at(-1)];
    const ending = result && `${result[0].toUpperCase()}${result.slice(1)}.`;
    let [text, mood] = ["", "won"];
    if (node >= 0) [text, mood] = [`Good: ${notation}. ${this.replied(reply)}${this.prompt(node)}`, ""];
    else if (node === WON) text = `Solved! ${this.replied(reply)}${ending}`;
    else if (node === WINS_TOO) text = `Solved: ${notation} wins in time too. This page does not follow it further.`;
    else if (node === FAILS) {
      const why = ending ? ending
        : reply.length ? "Now there is no win in time."
        : closes ? "Your turns have run out, or you are out of the game."
        : "No way to finish this turn wins in time.";
      [text, mood] = [`No: ${notation} fails. ${this.replied(reply)}${why} Undo, and try again.`, "fails"];
    }
    if (mood === "won") this.onSolved();
    this.history.push(this.view);
    this.show({ played, node, text, mood }, played.length - (PAUSE ? reply.length : 0));
    this.catchUp();
  }

  catchUp() {
    if (this.upTo === this.view.played.length) return;
    this.timer = setTimeout(() => {
      this.show(this.view, this.upTo + 1);
      this.catchUp();
    }, PAUSE);
  }

  undo() {
    if (this.history.length) this.show(this.history.pop());
  }

  hint() {
    if (!this.edges.length) return;
    this.hints += 1;
    this.chosen = null;
    this.draw();
  }

  reveal() {
    const answer = document.querySelectorAll(".answers li")[book.puzzles.indexOf(this.puzzle)].textContent;
    if (!this.view.revealed) this.history.push(this.view);
    this.show({ played: this.puzzle.line, text: `Solution: ${answer}`, revealed: true }, PAUSE ? 0 : undefined);
    this.catchUp();
  }

  // The edges whose moves name exactly these sites.
  on(...sites) {
    return this.edges.filter(([move]) => this.steps[move].sites.join() === sites.join());
  }

  targets(site) {
    return this.edges.map(([move]) => this.steps[move].sites).filter((sites) => sites[0] === site && sites.length > 1);
  }

  touch(site) {
    this.focus(site);
    if (this.view.node >= 0 && !this.edges.length) this.show(this.view);
    const pair = this.chosen?.length === 1 && this.on(this.chosen[0], site).length;
    const sites = pair ? [this.chosen[0], site] : [site];
    const [moves, goesOn] = [this.on(...sites), !pair && this.targets(site).length];
    if (moves.length === 1 && !goesOn) return this.play(moves[0]);
    const again = this.chosen?.join() === sites.join();
    this.chosen = (moves.length || goesOn) && !again ? sites : null;
    this.draw();
    if (this.chosen && !goesOn) this.choices.firstChild.focus();
  }

  press(event, site) {
    if (event.key === "Enter" || event.key === " ") this.touch(site);
    else if (event.key === "Escape") this.show(this.view, this.upTo);
    else if (event.key in ARROWS) this.focus(this.towards(site, ARROWS[event.key]));
    else return;
    event.preventDefault();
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

  focus(site) {
    this.sites.forEach((element, index) => element.setAttribute("tabindex", index === site ? 0 : -1));
    this.sites[site].focus({ preventScroll: true });
  }

  submit(event) {
    event.preventDefault();
    if (this.view.node >= 0) this.show(this.view);
    const wanted = this.typed.value.trim();
    const edge = this.edges.find(([move]) => folded(this.steps[move].notation) === folded(wanted));
    if (edge) {
      this.typed.value = "";
      this.play(edge);
    } else if (wanted && this.edges.length) {
      this.status.textContent = `That is not a legal move here: ${wanted}`;
    }
  }

  draw() {
    const { kit, view, upTo } = this;
    const [tokens, counts] = [new Map(this.puzzle.tokens), [...this.puzzle.counts]];
    const shown = view.played.slice(0, upTo).map((index) => this.steps[index]);
    for (const step of shown) {
      for (const [site, token] of step.tokens) token < 0 ? tokens.delete(site) : tokens.set(site, token);
      for (const [gauge, amount] of step.counts) counts[gauge] += amount;
    }
    const use = (name, [x, y]) => make("use", { href: `#kit${this.puzzle.kit}-${name}`, x, y });
    this.things.replaceChildren(...[...tokens].flatMap(([site, token]) => (
      [use(`token${token}`, kit.centres[site]), use(`tag${site}`, kit.centres[site])])));
    this.counts.textContent = kit.gauges.map((name, gauge) => `${name} ${counts[gauge]}`).join(", ");

    const hint = this.hints ? this.steps[this.edges[this.puzzle.nodes[view.node].hint][0]] : null;
    const turn = shown.slice(shown.findLastIndex((step) => step.player !== shown.at(-1).player) + 1);
    const marks = {
      recent: turn.flatMap((step) => step.sites),
      chosen: this.chosen ?? [],
      target: this.chosen?.length === 1 ? this.targets(this.chosen[0]).map((sites) => sites[1]) : [],
      hinted: hint ? hint.sites.slice(0, this.hints) : [],
    };
    this.sites.forEach((element, site) => {
      const marked = Object.keys(marks).filter((mark) => marks[mark].includes(site));
      element.setAttribute("class", ["site", ...marked].join(" "));
      const words = [kit.names[site], kit.labels[tokens.get(site)] ?? "empty", ...marked];
      element.setAttribute("aria-label", words.join(", "));
    });
    this.drawPanel(hint);
  }

  drawPanel(hint) {
    const { view, upTo } = this;
    const spelt = hint && (this.hints > 1 || !hint.sites.length);
    const text = !hint ? view.text
      : spelt ? `Hint: play ${hint.notation}.` : `Hint: look at ${this.kit.names[hint.sites[0]]}.`;
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.className = `status ${view.mood ?? ""}`;
    const focused = document.activeElement;
    const [inChoices, inLog] = [this.choices.contains(focused), [...this.log.children].indexOf(focused)];
    const offered = [...(this.chosen ? this.on(...this.chosen) : []), ...this.on()];
    this.choices.replaceChildren(...offered.map((edge) => button(this.steps[edge[0]].notation, () => this.play(edge))));
    this.log.replaceChildren(...view.played.map((index, at) => button(
      this.steps[index].notation, () => this.show(view, at + 1),
      { class: this.puzzle.side.includes(this.steps[index].player) ? "" : "reply", "aria-current": at + 1 === upTo })));
    if (inChoices) this.sites.find((site) => site.tabIndex === 0).focus({ preventScroll: true });
    this.log.children[inLog]?.focus();
    this.hintButton.setAttribute("aria-disabled", !this.edges.length);
    this.undoButton.setAttribute("aria-disabled", !this.history.length);
  }
}

const articles = [...document.querySelectorAll(".puzzle")];
const tables = new Map();
const chooser = make("select", { "aria-label": "Puzzle", onchange: () => turnTo(chooser.selectedIndex) },
  ...articles.map((article) => make("option", {}, article.querySelector("h2").textContent)));

function turnTo(wanted) {
  const index = (wanted + articles.length) % articles.length;
  articles.forEach((article, other) => article.classList.toggle("current", other === index));
  chooser.selectedIndex = index;
  const tick = () => {
    chooser.options[index].textContent = `\u2713 ${articles[index].querySelector("h2").textContent}`;
  };
  if (!tables.has(index)) tables.set(index, new Table(articles[index], book.puzzles[index], tick));
  if (articles.length > 1 && numberInAddress() !== index + 1) location.replace(`#${index + 1}`);
}

function numberInAddress() {
  return Number(/^#(\d{1,6})$/.exec(location.hash)?.[1]) || 1;
}

document.querySelector("header").append(make("nav", {},
  button("\u2039", () => turnTo(chooser.selectedIndex - 1), { "aria-label": "Previous puzzle" }), chooser,
  button("\u203a", () => turnTo(chooser.selectedIndex + 1), { "aria-label": "Next puzzle" })));
document.body.classList.add("playing");
addEventListener("hashchange", () => turnTo(numberInAddress() - 1));
turnTo(numberInAddress() - 1);
