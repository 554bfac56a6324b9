// Opening what the user pastes or picks, and saving puzzles, records and proofs.

function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

class Files {
  constructor(desk) {
    Object.assign(this, { desk, proving: new Stream() });
    const on = (id, event, action) => part(id).addEventListener(event, () => desk.act(action));
    on("open", "click", () => this.open(new File([part("pasted").value], "pasted.yaml")));
    on("file", "change", () => this.open(part("file").files[0]).finally(() => { part("file").value = ""; }));
    on("puzzles", "change", () => this.show(part("puzzles").selectedIndex));
    on("save-puzzle", "click", () => this.save("puzzle", { ...desk.request(), ...this.win }));
    on("save-record", "click", () => this.save("record", desk.request(desk.point.end)));
    part("save-proof").onclick = () => this.prove().catch((error) => desk.complain(error));
  }

  // Takes a listing from the server; see opening.py.
  list(listing) {
    this.listing = listing;
    part("puzzles").replaceChildren(...listing.puzzles.map(({ name }) => make("option", {}, name)));
    part("puzzles").hidden = listing.puzzles.length < 2;
  }

  show(index, isNewEntry) {
    const { game, options, position, moves } = this.listing.puzzles[index];
    return this.desk.open({ game, spec: this.listing.specs[game], options, position, line: moves, at: moves.length }, isNewEntry);
  }

  async open(file) {
    const { desk } = this;
    if (file.size > settings.mostBytes / 2) throw new Error(`the file is larger than ${settings.mostBytes >> 21} MB; name it on the command line`);
    const base64 = toBase64(new Uint8Array(await file.arrayBuffer()));
    this.list(await ask("open", { ...desk.rules, name: file.name, base64 }));
    await this.show(0);
    if (this.listing.note) desk.say(`Some of it is left out: ${this.listing.note}.`, "fails");
    if (this.listing.puzzles.length === 1 && desk.point.turn > 1) desk.review.start();
  }

  get win() {
    const { winner, within } = this.desk.analysis.found ?? {};
    return winner ? { winner, within } : null;
  }

  async save(kind, asked) {
    const file = await ask(kind, asked);
    download(file);
    this.desk.say(`Saved as ${file.name}.${asked.spec ? ` Keep it beside ${asked.game}.` : ""}`);
  }

  async prove() {
    const { desk } = this;
    if (!this.win) throw new Error("the analysis has proved no win here yet");
    desk.say("Writing the proof…");
    await this.proving.start("proof", { ...desk.request(), ...this.win }, (file) => {
      download(file);
      desk.say(`Saved as ${file.name}, for \`hive-solve check\`. Proved ${file.claim}.`, "won");
    });
  }
}
