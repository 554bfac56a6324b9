// What the reader has played and solved, kept in the browser under each puzzle's fingerprint.

const Progress = {
  // A browser may forbid storage. Progress then lasts as long as the page.
  unsaved: new Map(),

  of({ fingerprint }) {
    try {
      const { solved, moves } = this.unsaved.get(fingerprint) ?? JSON.parse(localStorage.getItem(`hive-solve 1 ${fingerprint}`));
      return { solved: Boolean(solved), moves: [...moves] };
    } catch {
      return { solved: false, moves: [] };
    }
  },

  keep(puzzle, attempt) {
    const record = { solved: this.of(puzzle).solved || attempt.result === "won", moves: attempt.own };
    try {
      localStorage.setItem(`hive-solve 1 ${puzzle.fingerprint}`, JSON.stringify(record));
    } catch {
      this.unsaved.set(puzzle.fingerprint, record);
    }
  },
};
