// What the page says about an attempt.

function told(steps, players) {
  return steps.map(({ move: { text, kind } }, at) => {
    const begins = at === 0 || steps[at - 1].move.kind.endsTurn;
    const ends = kind.endsTurn || at === steps.length - 1;
    return `${begins ? `${capitalised(players[kind.player])}: ` : ""}${text}${ends ? ". " : ", "}`;
  }).join("");
}

function howItEnded(attempt, players) {
  const { rules, state, puzzle } = attempt;
  const winners = rules.winners(state).map((player) => players[player]);
  if (winners.length) return `${capitalised(winners.join(" and "))} ${winners.length > 1 ? "have" : "has"} won.`;
  if (rules.isFinished(state)) return "The game is drawn.";
  if (puzzle.stipulation === "save") return attempt.result === "won" ? "No other player can force a win in time." : "";
  if (puzzle.side.every((player) => rules.isOut(state, player))) return "You are out of the game.";
  if (!rules.legalMoves(state).length) return "No move is left, and nobody has won.";
  if (attempt.left > 0) return "Now there is no win in time.";
  const goals = rules.gauges(state).filter(([, , player]) => attempt.isOwn(player)).map(([, text]) => text);
  return `Your turns have run out${goals.length ? ` (${goals.join("; ")})` : ""}.`;
}

function verdictOn(attempt, players) {
  const { previous, steps, left, puzzle } = attempt;
  const move = previous && steps[previous.steps.length].move.text;
  const since = told(steps.slice(previous ? previous.steps.length + 1 : 0), players);
  const side = puzzle.side.map((player) => players[player]).join(" and ");
  const task = {
    win: `Your move, as ${side}: ${left > 1 ? `win within ${left} turns` : "win in this turn"}`,
    help: `Your move, as ${players[attempt.rules.mover(attempt.state)]}: ${side} has ${left} turn${left > 1 ? "s" : ""} left to win in`,
    save: `Your move, as ${side}: find a turn that holds`,
  }[puzzle.stipulation];
  switch (attempt.result) {
    case "won": return `Solved! ${since}${howItEnded(attempt, players)}`;
    case "refuted": return `No: ${move} fails. ${since && `For example, ${since}`}${howItEnded(attempt, players)} Undo, and try again.`;
    case "failed": return `No: ${move} does not win. ${howItEnded(attempt, players)} Undo, and try again.`;
    case "unjudged": return "This page cannot tell whether that turn wins. Undo, and leave out any move that you do not need, or ask for a hint.";
    default: return `${attempt.isGood ? `Good: ${move}. ` : ""}${since}${task}.`;
  }
}
