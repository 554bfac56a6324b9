// The program as a player, for any of the players, or all.

const REPLY_PAUSE = 300;

class Opponent {
  constructor(desk) {
    Object.assign(this, { desk, stream: new Stream(), players: [] });
    part("strength").append(...settings.strengths.map((name) => make("option", {}, name)));
    part("strength").onchange = () => desk.remember();
  }

  get held() {
    return this.players.length ? { players: this.players, strength: part("strength").value } : null;
  }

  draw(held) {
    const { desk } = this;
    this.players = desk.game.players.filter((player) => held?.players?.includes(player));
    part("strength").value = held?.strength ?? settings.strengths[1];
    const boxes = desk.game.players.map((player) => checkbox(this.players.includes(player), () => {
      this.players = desk.game.players.filter((_, at) => boxes[at].checked);
      desk.act(() => desk.goTo(desk.point, true));
    }, { name: player }));
    part("opponents").replaceChildren("It plays", ...boxes.map((box) => make("label", {}, box, box.name)));
  }

  get isToMove() {
    const { view, game } = this.desk;
    return view.moves.length > 0 && this.players.includes(game.players[view.mover]);
  }

  stop() {
    this.stream.stop();
  }

  async move() {
    const { desk } = this;
    desk.say(`${capitalised(desk.game.players[desk.view.mover])} is thinking…`);
    let turn = [];
    const asked = { ...desk.request(), strength: part("strength").value };
    const { visit } = desk;
    const pause = new Promise((resolve) => { setTimeout(resolve, REPLY_PAUSE); });
    await Promise.all([this.stream.start("reply", asked, (answer) => ({ turn } = answer)), pause]);
    if (turn.length && visit === desk.visit) await desk.play(turn);
  }
}
