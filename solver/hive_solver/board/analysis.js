// The analysis of the position on the board, redrawn as the server improves it.

const percent = (chance) => `${Math.round(100 * chance)}%`;
const turnsOf = (count) => `${count} turn${count === 1 ? "" : "s"}`;

function claim({ verdict, winner, within, least }, sides) {
  if (verdict === "draw") return "nobody can force a win";
  const side = sides.find((players) => players.includes(winner));
  const [name, many] = [side.join(" and "), side.length > 1];
  return within ? `${name} win${many ? "" : "s"} ${least ? "in" : "within"} ${turnsOf(within)}` : `${name} ${many ? "have" : "has"} won`;
}

class AnalysisPanel {
  constructor(desk) {
    Object.assign(this, { desk, stream: new Stream(), found: null });
    part("analysing").onchange = () => this.start();
  }

  stop() {
    this.stream.stop();
    this.draw(null);
    part("thinking").textContent = "";
  }

  async start() {
    this.stop();
    if (!part("analysing").checked) return;
    part("thinking").textContent = "thinking…";
    try {
      if (await this.stream.start("analysis", this.desk.request(), (found) => this.draw(found))) {
        part("thinking").textContent = `done in ${this.found.seconds.toFixed(1)} s`;
      }
    } catch ({ message }) {
      part("thinking").textContent = message;
    }
  }

  draw(found) {
    const { desk } = this;
    // The server sends no chances while it has none, and then the last ones stand.
    this.found = found && { ...found, estimate: found.estimate ?? this.found?.estimate };
    const isProved = Boolean(found) && found.verdict !== "open";
    part("analysis").className = isProved ? "proved" : part("analysing").checked ? "" : "off";
    desk.board?.point(found?.best ?? [], isProved ? "proved" : "estimated");
    const basis = this.found?.estimate ? "An estimate." : "A first guess.";
    part("verdict").textContent = !found ? "" : isProved ? `Proved: ${claim(found, desk.game.sides)}.` : `${basis} ${this.ruledOut(found)}`;
    part("chances").replaceChildren(...(this.found?.estimate ? desk.game.sides : []).map((side) => {
      const chance = this.found.estimate[side[0]];
      return make("div", { class: "chance" }, `${side.join(" and ")} ${isProved ? "" : "~"}${percent(chance)}`,
        make("svg", { "aria-hidden": true }, make("line", { x2: percent(chance) })));
    }));
    const best = found?.best.map(({ text }) => text) ?? [];
    if (part("best").lastChild?.textContent !== best.join(", ")) {
      refill(part("best"), best.length ? ["Best: ", button(best.join(", "), once(() => desk.act(() => desk.play(best))))] : []);
    }
    part("line").textContent = found?.numbered ?? "";
  }

  ruledOut({ safe }) {
    const least = Math.min(...Object.values(safe));
    return least ? `Nobody can force a win within ${turnsOf(least)}.` : "Nothing is proved yet.";
  }
}
