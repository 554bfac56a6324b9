// Asking the server (see server.py). A refusal is thrown as an Error with the server's words.

const settings = JSON.parse(document.getElementById("data").textContent);
const part = (id) => document.getElementById(id);

async function post(name, body, signal) {
  const text = JSON.stringify(body);
  if (text.length > settings.mostBytes) throw new Error(`this is larger than the limit of ${settings.mostBytes >> 20} MB`);
  let response;
  try {
    response = await fetch(name, { method: "POST", body: text, signal });
  } catch (error) {
    throw signal?.aborted ? error : new Error("the server does not answer; start `hive-solve serve` again, and reload");
  }
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

const ask = async (name, body) => (await post(name, body)).json();

// One stream of answers at a time. Starting another ends the last, and the server then stops its work.
class Stream {
  stop() {
    this.control?.abort();
  }

  // Resolves to true once the answers have all come, and to false if it was stopped.
  async start(name, body, onAnswer) {
    this.stop();
    const { signal } = this.control = new AbortController();
    try {
      const reader = (await post(name, body, signal)).body.getReader();
      const decoder = new TextDecoder();
      for (let rest = "", chunk; !(chunk = await reader.read()).done && !signal.aborted;) {
        const lines = decoder.decode(chunk.value).split("\n");
        lines[0] = rest + lines[0];
        rest = lines.pop();
        for (const answer of lines.filter(Boolean).map((line) => JSON.parse(line))) {
          if (answer.error) throw new Error(answer.error);
          onAnswer(answer);
        }
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return !signal.aborted;
  }
}
