// Choosing the game and its options.

const checkbox = (checked, onchange, attributes) => Object.assign(make("input", { type: "checkbox", onchange, ...attributes }), { checked });

function selection(values, value, onchange, attributes) {
  return Object.assign(make("select", { onchange, ...attributes }, ...values.map((one) => make("option", {}, `${one}`))), { value });
}

class Options {
  constructor(desk) {
    this.desk = desk;
    part("games").onchange = () => desk.act(() => desk.open({ game: part("games").value, spec: this.specs[part("games").value] }));
    part("new-game").onclick = () => desk.act(() => desk.open({ ...desk.rules }));
    this.specs = {};
  }

  draw() {
    const { rules, game } = this.desk;
    if (rules.spec) this.specs[rules.game] = rules.spec;
    const titles = { ...settings.games, ...Object.fromEntries(Object.keys(this.specs).map((name) => [name, name])) };
    part("games").replaceChildren(...Object.entries(titles).map(([value, title]) => make("option", { value }, title)));
    part("games").value = rules.game;
    const focused = document.activeElement.closest("#options [name]")?.name;
    part("options").replaceChildren(...game.options.map((option) => (
      make("div", {}, this.control(option), make("span", { class: "aside" }, option.about)))));
    [...part("options").querySelectorAll("[name]")].find(({ name }) => name === focused)?.focus();
  }

  control({ name, value, values, least, most }) {
    const label = (...parts) => make("label", {}, name.replaceAll("_", " "), ...parts);
    const changed = ({ target }) => this.choose(name, target.type === "checkbox" ? target.checked : target.value);
    if (typeof value === "boolean") return label(checkbox(value, changed, { name }));
    if (!values.length) return label(make("input", { type: "number", name, value, min: least, max: most, onchange: changed }));
    if (!Array.isArray(value)) return label(selection(values, value, changed, { name }));
    const ticked = () => values.filter((_, at) => boxes[at].checked);
    const boxes = values.map((one) => checkbox(value.includes(one), () => this.choose(name, ticked()), { name: `${name} ${one}` }));
    return make("div", { class: "row", role: "group", "aria-label": name }, `${name}:`,
      ...boxes.map((box, at) => make("label", {}, box, values[at])));
  }

  // The position and the moves stay, if they are still possible under the new option.
  choose(name, value) {
    const { desk } = this;
    const rules = { ...desk.rules, options: { ...desk.rules.options, [name]: value } };
    desk.act(() => desk.open({ ...desk.held, ...rules }).catch(async () => {
      await desk.open(rules);
      desk.say("The position does not fit this option, so this is the start. The browser's Back button returns to it.");
    }));
  }
}
