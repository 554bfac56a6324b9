// The address holds all that the user has made: the game, the position, the lines, and a spec of their own.

const ADDRESS_FORMAT = 1;

function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

const piped = (data, stream) => new Response(new Blob([data]).stream().pipeThrough(stream));

const Address = {
  async pack(spec) {
    return spec && toBase64(new Uint8Array(await piped(spec, new CompressionStream("deflate")).arrayBuffer()));
  },

  // `packed` is the spec after `pack`. Every other field is JSON, and is left out if it is empty.
  write({ game, packed, ...rest }, isNewEntry) {
    const said = Object.entries(rest).map(([name, value]) => [name, JSON.stringify(value ?? null)])
      .filter(([, text]) => !["null", "{}", "[]", "0"].includes(text));
    const hash = new URLSearchParams([["format", ADDRESS_FORMAT], ["game", game], ...said, ...(packed ? [["spec", packed]] : [])]);
    if (isNewEntry) history.pushState(null, "", `#${hash}`);
    else if (location.hash !== `#${hash}`) history.replaceState(history.state, "", `#${hash}`);
  },

  async read() {
    const { format = 1, game, spec, ...rest } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    if (!game) return null;
    if (Number(format) > ADDRESS_FORMAT) throw new Error("this address is from a later release; upgrade hive-solve");
    try {
      const bytes = spec && Uint8Array.from(atob(spec), (letter) => letter.charCodeAt(0));
      const text = spec && await piped(bytes, new DecompressionStream("deflate")).text();
      return { ...Object.fromEntries(Object.entries(rest).map(([name, value]) => [name, JSON.parse(value)])), game, spec: text };
    } catch {
      throw new Error("this address is damaged; was it cut short?");
    }
  },
};
