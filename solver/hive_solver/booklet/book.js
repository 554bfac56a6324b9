// Turning the pages. The address names one: #12 for a puzzle, #learn for a game's lesson.

const book = JSON.parse(document.getElementById("data").textContent);
const pages = [...document.querySelectorAll("[data-page]")];
const tables = new Map();
const puzzleOn = (page) => book.puzzles[page.dataset.page];
const numbered = pages.filter((page) => page.matches(".puzzle"));
const isSolved = (page) => Boolean(puzzleOn(page)) && Progress.of(puzzleOn(page)).solved;

const chooser = make("select", { "aria-label": "Puzzle", onchange: () => turnTo(chooser.selectedIndex) },
  ...pages.map(() => make("option")));
const score = make("span", { class: "score" });
const missing = make("p", { class: "status fails missing", role: "alert" });

function drawList() {
  pages.forEach((page, index) => {
    const grade = puzzleOn(page)?.grade;
    chooser.options[index].textContent =
      `${isSolved(page) ? "✓ " : ""}${page.querySelector("h2").textContent}${grade ? ` (${grade})` : ""}`;
  });
  score.textContent = `${numbered.filter(isSolved).length} of ${numbered.length} solved`;
}

function layTable(page, puzzle) {
  const table = new Table(page.querySelector(".practice") ?? page, puzzle, book.kits[puzzle.kit], (attempt) => {
    Progress.keep(puzzle, attempt);
    drawList();
  });
  table.resume(Progress.of(puzzle).moves);
  tables.set(page, table);
}

function turnTo(index) {
  location.replace(`#${pages.at(index % pages.length).dataset.page}`);
  showAddress();
}

// Without a page in the address, a newcomer gets the lesson and anybody else the first puzzle not yet solved.
function firstPage() {
  const isNew = pages.every((page) => !puzzleOn(page) || !(isSolved(page) || Progress.of(puzzleOn(page)).moves.length));
  return isNew && numbered.length > 1 ? pages[0] : numbered.find((page) => !isSolved(page)) ?? numbered[0];
}

function showAddress() {
  const name = location.hash.slice(1);
  if (!name) return turnTo(pages.indexOf(firstPage()));
  const current = pages.find((page) => page.dataset.page === name);
  for (const page of pages) page.classList.toggle("current", page === current);
  chooser.selectedIndex = pages.indexOf(current);
  missing.hidden = Boolean(current);
  missing.textContent = current ? "" : `There is no puzzle ${name}: the last is number ${numbered.length}. Choose one above.`;
  if (current && puzzleOn(current) && !tables.has(current)) layTable(current, puzzleOn(current));
}

document.querySelector("header").append(score, make("nav", {},
  button("‹", () => turnTo(Math.max(0, chooser.selectedIndex) - 1), { "aria-label": "Previous puzzle" }), chooser,
  button("›", () => turnTo(chooser.selectedIndex + 1), { "aria-label": "Next puzzle" })));
document.querySelector("main").prepend(missing);
document.body.classList.add("playing");
addEventListener("hashchange", showAddress);
addEventListener("keydown", ({ key }) => key === "Escape" && tables.get(pages[chooser.selectedIndex])?.picker.clear());
drawList();
showAddress();
