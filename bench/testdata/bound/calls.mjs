// Prints the nanoseconds that one kind of call takes: node calls.mjs MODULE KIND.
const [file, kind] = process.argv.slice(2);
const loaded = await (await import(file)).default(), isEmbind = !loaded.exports, api = loaded.exports ?? loaded;
const counter = kind === "bare" ? undefined : isEmbind ? new api.Counter(0) : api.Counter.create(0);
const a = { x: 1, y: 2 }, b = { x: 3, y: 4 }, long = "long".repeat(250), numbers = Array.from({ length: 100 }, (_, i) => i);

function sumInEmbind() {
  const vector = new api.Numbers();
  for (const number of numbers) vector.push_back(number);
  const total = api.sum(vector);
  vector.delete();
  return total;
}

const call = {
  bare: (i) => api.__Z3addii(i, 1),
  numbers: (i) => api.add(i, 1),
  method: () => counter.add(1),
  structs: () => api.midpoint(a, b).x,
  string: () => api.greet("world").length,
  long: () => api.greet(long).length,
  vector: isEmbind ? sumInEmbind : () => api.sum(numbers),
  object: isEmbind ? (i) => new api.Counter(i).delete() ?? 0 : (i) => api.Counter.create(i).destroy() ?? 0,
}[kind];

function time(count) {
  const start = performance.now();
  let total = 0;
  for (let i = 0; i < count; i++) total = (total + call(i)) | 0;
  return Number.isInteger(total) ? (performance.now() - start) / count : NaN;
}

const count = Math.ceil(20 / Math.min(time(1e4), time(1e5)));
console.log(1e6 * Math.min(...Array.from({ length: 10 }, () => time(count))));
