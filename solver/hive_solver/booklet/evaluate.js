// The meaning of each operation of the intermediate form, as in hive_model/core/evaluate.py. Values are BigInts.

function members(sites) {
  return [...sites.toString(2)].reverse().flatMap((bit, site) => (bit === "1" ? [site] : []));
}

const only = (site) => 1n << BigInt(site);

class Routes {
  constructor(paths) {
    this.from = new Map();
    for (const path of paths) {
      if (!this.from.has(path[0])) this.from.set(path[0], []);
      this.from.get(path[0]).push([path.slice(1, -1).reduce((inner, site) => inner | only(site), 0n), only(path.at(-1))]);
    }
  }

  reach(origins, through) {
    let found = 0n;
    for (const origin of members(origins)) {
      for (const [inner, end] of this.from.get(origin) ?? []) if (!(inner & ~through)) found |= end;
    }
    return found;
  }

  flood(seeds, within) {
    let found = seeds & within;
    for (let fringe = found; fringe; found |= fringe) fringe = this.reach(fringe, 0n) & within & ~found;
    return found;
  }

  // A gauge asks about one set for many sizes, so the last answer is kept.
  largestGroup(sites) {
    if (this.last?.sites !== sites) {
      this.last = { sites, size: 0 };
      for (let rest = sites, group; rest; rest ^= group) {
        group = this.flood(rest & -rest, rest);
        this.last.size = Math.max(this.last.size, members(group).length);
      }
    }
    return this.last.size;
  }
}

// A state, the sites that parameters stand for, and the values worked out so far.
class Frame {
  constructor(program, routes, state, sites = {}) {
    Object.assign(this, { program, routes, state, sites, known: new Map() });
  }

  binding(name, site) {
    return new Frame(this.program, this.routes, this.state, { ...this.sites, [name]: only(site) });
  }

  value(node) {
    if (!this.known.has(node)) this.known.set(node, BigInt(this.compute(...this.program.nodes[node])));
    return this.known.get(node);
  }

  compute(operation, sort, value, ...args) {
    const arg = (at) => this.value(args[at]);
    const fold = (join) => args.map((node) => this.value(node)).reduce(join);
    switch (operation) {
      case "CONST": return value;
      case "VAR": return this.state[value];
      case "PARAM": return this.sites[value];
      case "NOT": return !arg(0);
      case "AND": return args.every((node) => this.value(node));
      case "OR": return args.some((node) => this.value(node));
      case "ITE": return arg(0) ? arg(1) : arg(2);
      case "EQ": return arg(0) === arg(1);
      case "LE": return arg(0) <= arg(1);
      case "ADD": return fold((a, b) => a + b);
      case "SCALE": return BigInt(value) * arg(0);
      case "UNION": return fold((a, b) => a | b);
      case "INTER": return fold((a, b) => a & b);
      case "DIFF": return arg(0) & ~arg(1);
      case "ANY": return arg(0) !== 0n;
      case "COUNT": return members(arg(0)).length;
      case "REACH": return this.routes[value].reach(arg(0), arg(1));
      case "FLOOD": return this.routes[value].flood(arg(0), arg(1));
      case "GROUP": return this.routes[value[0]].largestGroup(arg(0)) >= value[1];
      case "GATHER": return members(arg(0)).reduce((found, site) => found | this.binding(value, site).value(args[1]), 0n);
      default: throw new Error(`unknown operation ${operation}`);
    }
  }

  fill(template) {
    return template.map((part) => (typeof part === "string" ? part : this.describe(part))).join("");
  }

  describe(node) {
    const [value, sort] = [this.value(node), this.program.nodes[node][1]];
    if (sort === "set") return members(value).map((site) => this.program.names[site]).sort().join(", ") || "nothing";
    return String(sort === "bool" ? Boolean(value) : value);
  }
}
