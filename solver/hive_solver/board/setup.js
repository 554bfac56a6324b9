// Setting a position up. The draft is a position as a puzzle file writes it, and the server says if it is valid.

class Setup {
  constructor(desk) {
    Object.assign(this, { desk, draft: null });
    const on = (id, action) => { part(id).onclick = () => desk.act(action); };
    on("set-up", () => this.begin(desk.view.written));
    on("setup-start", () => this.begin(desk.game.start));
    on("setup-clear", () => this.begin({ to_move: this.draft.to_move }));
    on("setup-cancel", () => this.leave(() => desk.goTo(desk.point)));
    on("setup-done", async () => {
      await ask("position", { ...desk.rules, position: this.draft });
      const position = this.draft;
      await this.leave(() => desk.open({ ...desk.rules, position }));
    });
  }

  async leave(next) {
    this.end();
    await next();
    this.desk.board.focus();
  }

  end() {
    this.draft = null;
    [part("setup").hidden, part("playing").hidden] = [true, false];
  }

  async begin(written) {
    const { desk } = this;
    const isNew = !this.draft;
    this.draft = structuredClone(written);
    for (const field of desk.game.fields) this.set(field, this.get(field));
    [part("setup").hidden, part("playing").hidden] = [false, true];
    desk.pause();
    this.drawPalette();
    this.drawFields();
    if (isNew) part("palette").firstChild.focus({ preventScroll: true });
    await this.changed();
  }

  get({ player, name, default: usual }) {
    return (player ? this.draft[player] : this.draft)?.[name] ?? usual;
  }

  set({ player, name }, value) {
    (player ? this.draft[player] ??= {} : this.draft)[name] = value;
  }

  sitesOf = (field) => [this.get(field) ?? []].flat();

  get things() {
    return this.desk.game.fields.filter(({ token }) => token !== null);
  }

  drawPalette(brush = this.things[0]) {
    this.brush = brush;
    const choice = (field, ...face) => make("button", {
      type: "button", "aria-pressed": field === brush, onclick: () => this.drawPalette(field),
    }, ...face);
    const icon = (token) => make("svg", { viewBox: "-25 -25 50 50", "aria-hidden": true }, make("use", { href: `#kit-token${token}` }));
    const named = (field) => make("span", {}, this.desk.game.labels[field.token]);
    refill(part("palette"), [
      ...this.things.map((field) => Object.assign(choice(field, icon(field.token), named(field)), { ariaLabel: named(field).textContent })),
      choice(null, "Remove"),
    ]);
  }

  drawFields() {
    const { desk } = this;
    const setter = (field, read) => ({ target }) => desk.act(() => {
      this.set(field, read(target));
      return this.changed();
    });
    const control = (field, name) => {
      if (field.type === "flag") return checkbox(this.get(field), setter(field, (box) => box.checked), { name });
      if (field.type !== "count") return make("input", { name, value: this.sitesOf(field).join(" "), oninput: setter(field, (box) => box.value) });
      return make("input", { type: "number", name, min: 0, value: this.get(field), oninput: setter(field, (box) => box.value || 0) });
    };
    part("fields").replaceChildren(
      make("label", {}, "to move", selection(desk.game.players, this.draft.to_move, setter({ name: "to_move" }, (box) => box.value), { name: "to_move" })),
      ...desk.game.fields.filter(({ token }) => token === null).map((field) => {
        const name = [field.player, field.name.replaceAll("_", " ")].filter(Boolean).join(" ");
        return make("label", {}, name, control(field, name));
      }));
  }

  // Puts the chosen thing on the site, in place of any other; or takes it off, if it is there already.
  touch(site) {
    const [name, { brush }] = [this.desk.game.names[site], this];
    const wasThere = brush && this.sitesOf(brush).includes(name);
    for (const field of this.things) {
      const sites = [...this.sitesOf(field).filter((other) => other !== name), ...(field === brush && !wasThere ? [name] : [])];
      this.set(field, field.type === "site" ? sites.at(-1) ?? null : sites);
    }
    return this.changed();
  }

  async changed() {
    const { board, game, rules } = this.desk;
    board.draw(this.things.flatMap((field) => this.sitesOf(field).map((name) => [game.names.indexOf(name), field.token])), []);
    board.mark({});
    this.desk.remember();
    const asked = JSON.stringify(this.draft);
    const [fault, view] = await ask("position", { ...rules, position: this.draft }).then((found) => [null, found], ({ message }) => [message]);
    if (asked !== JSON.stringify(this.draft)) return;
    this.desk.say(fault ? `Not valid: ${fault}.` : `Valid: ${view.caption}.`, fault ? "fails" : "");
    part("setup-done").setAttribute("aria-disabled", Boolean(fault));
  }
}
